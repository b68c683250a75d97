// The files of maps and queries: Moving AI's .map and .scen, PNG images, and Tiled's TMX.
#pragma once

#include "engine/path/path.h"

typedef enum {
    SV_PATH_FORMAT_UNKNOWN,
    SV_PATH_FORMAT_MAP,
    SV_PATH_FORMAT_SCENARIO,
    SV_PATH_FORMAT_PNG,
    SV_PATH_FORMAT_TMX,
} SvPathFormat;

// Bytes must be followed by a NUL, here and below.
SvPathFormat sv_path_format_of_content(GBytes *bytes);
SvPathFormat sv_path_format_of_name(const char *name);

// A map in any format. `folder` is where the files that it refers to are, or NULL if it has none.
SvPathWorld *sv_path_read(GBytes *bytes, const char *folder, GError **error);
SvPathWorld *sv_path_load(const char *path, GError **error);

// Fails rather than leave out a cost. Only TMX has the start, the goals, the queries and the
// markers.
GBytes *sv_path_write(const SvPathWorld *world, SvPathFormat format, GError **error);

// A line of a scenario, or why it cannot be used.
typedef struct {
    SvPathQuery query;
    GError *error;
} SvPathRecord;

// An array of SvPathRecord.
GArray *sv_path_read_scenario(GBytes *bytes, const SvPathMap *map, GError **error);
// The path of the map that lies beside a scenario's file.
char *sv_path_find_map(const char *scenario_path, GBytes *bytes, GError **error);
// The format has no length for a route that was not found, so that is -1.
void sv_path_write_scenario(GString *out, const SvPathRoute *route, const SvPathMap *map,
                            const char *map_name);
#define SV_PATH_SCENARIO_HEADER "version 1\n"

// Each format's own part.
SvPathMap *sv_path_read_map(GBytes *bytes, GError **error);
GBytes *sv_path_write_map(const SvPathMap *map);
SvPathMap *sv_path_read_png(GBytes *bytes, GError **error);
GBytes *sv_path_write_png(const SvPathMap *map, GError **error);
SvPathWorld *sv_path_read_tmx(GBytes *bytes, const char *folder, GError **error);
GBytes *sv_path_write_tmx(const SvPathWorld *world);
