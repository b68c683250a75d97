// One pattern database on the host. kernels/tiles/table.h has its layout.
#pragma once

#include "engine/core/solver.h"
#include "kernels/tiles/launch.h"

// What tells one database from another.
typedef struct {
    guint32 width, height;
    guint32 filled; // by the group, in the goal
    guint32 blank;  // the lowest cell of the blank's region there
} SvTilePattern;

typedef struct {
    SvTilePattern pattern;
    SvTileTable table;
    SvTileShape *shapes;
    guint32 shape_count, layout_count;
    guint32 beside[SV_TILES_MOST_CELLS];
} SvTileDatabase;

SvTilePattern sv_tiles_pattern(guint width, guint height, guint32 filled, guint blank);
// A guess, for planning.
double sv_tiles_pattern_words(const SvTilePattern *pattern);

// With its index made and its bits all zero. NULL when memory is short.
SvTileDatabase *sv_tiles_database_new(const SvTilePattern *pattern, GError **error);
void sv_tiles_database_free(SvTileDatabase *database);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvTileDatabase, sv_tiles_database_free)

gsize sv_tiles_database_bytes(const SvTileDatabase *database);
// Zeroed memory for a table, on huge pages where the system has them. NULL when memory is short.
guint32 *sv_tiles_map_words(gsize bytes, GError **error);

typedef struct {
    guint32 filled, word, bit; // the word within its shape
} SvTileOrder;

// `cells` has the place of each tile of the group.
SvTileOrder sv_tiles_order_of(const guint8 *cells, guint count);
guint sv_tiles_database_value(const SvTileDatabase *database, const guint8 *cells, guint blank);

// The table on the GPU, with its bits or with room for them.
SvTileTable sv_tiles_database_upload(const SvTileDatabase *database, SvStream *gpu,
                                     gboolean with_bits);

// Fills the bits, and calls `goes_on` with the share done after each slice. FALSE with no error
// means that it was stopped.
typedef gboolean SvTileProgress(SvJob *job, double share, gpointer data);
gboolean sv_tiles_database_fill(SvTileDatabase *database, SvJob *job, SvTileProgress *goes_on,
                                gpointer data, GError **error);
double sv_tiles_fill_seconds(const SvTilePattern *pattern, int threads, gboolean on_gpu);

// The cache, under the user's cache folder. A file that is damaged or of another version does not
// load, and one that cannot be written is done without.
gboolean sv_tiles_cache_has(const SvTilePattern *pattern);
gboolean sv_tiles_cache_load(SvTileDatabase *database);
gboolean sv_tiles_cache_save(const SvTileDatabase *database, GError **error);
