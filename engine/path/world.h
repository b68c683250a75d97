// A map of cells, and what stands on it.
#pragma once

#include "engine/core/error.h"

enum { SV_PATH_MOST_SIDE = 8192, SV_PATH_WALL = 0, SV_PATH_MOST_COST = 255 };

// x is the column, and 0,0 is at the top left.
typedef struct {
    int x, y;
} SvPathPoint;

// Shared between threads, so never changed once it is.
typedef struct {
    int width, height, stride;
    guint8 *costs;   // by cell, with a ring of walls
    GBytes *letters; // row by row as a .map had them, or NULL
} SvPathMap;

// All of one cost. Fails on a size that is out of bounds.
SvPathMap *sv_path_map_new(gint64 width, gint64 height, guint8 cost, GError **error);
SvPathMap *sv_path_map_copy(const SvPathMap *map);
SvPathMap *sv_path_map_ref(const SvPathMap *map);
void sv_path_map_unref(SvPathMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvPathMap, sv_path_map_unref)

// The least and greatest cost of a free cell; 1 for both if there is none.
void sv_path_map_cost_range(const SvPathMap *map, guint *cheapest, guint *dearest);

static inline gsize sv_path_cell_count(const SvPathMap *map) {
    return (gsize)map->stride * (map->height + 2);
}

static inline guint32 sv_path_cell(const SvPathMap *map, SvPathPoint point) {
    return (point.y + 1) * map->stride + point.x + 1;
}

static inline SvPathPoint sv_path_point_of(const SvPathMap *map, guint32 cell) {
    return (SvPathPoint){(int)(cell % map->stride) - 1, (int)(cell / map->stride) - 1};
}

static inline guint8 *sv_path_row(const SvPathMap *map, int y) {
    return map->costs + (y + 1) * map->stride + 1;
}

static inline gboolean sv_path_map_has(const SvPathMap *map, SvPathPoint point) {
    return point.x >= 0 && point.y >= 0 && point.x < map->width && point.y < map->height;
}

static inline gboolean sv_path_same(SvPathPoint a, SvPathPoint b) {
    return a.x == b.x && a.y == b.y;
}

// Fails at `place` for a point outside the map. `what` is a word such as "start".
gboolean sv_path_need_inside(const SvPathMap *map, SvPathPoint point, const char *what,
                             SvPlace place, GError **error);

// From text such as "3,7". `what` is as above.
gboolean sv_path_parse_point(const SvPathMap *map, const char *text, const char *what,
                             SvPathPoint *point, GError **error);

// Cells, short of `right` and `bottom`.
typedef struct {
    int left, top, right, bottom;
} SvPathArea;

static inline SvPathArea sv_path_area_of(SvPathPoint point) {
    return (SvPathArea){point.x, point.y, point.x + 1, point.y + 1};
}

static inline SvPathPoint sv_path_area_middle(SvPathArea area) {
    return (SvPathPoint){area.left + (area.right - area.left - 1) / 2,
                         area.top + (area.bottom - area.top - 1) / 2};
}

// The part that is on the map. It has no rows if it has no cells.
SvPathArea sv_path_area_within(const SvPathMap *map, SvPathArea area);

// A named place that a unit must be able to get onto. It may lie outside the map.
typedef struct {
    char *name;
    SvPathArea area;
    SvPlace place; // in its file
} SvPathMarker;

// One short line of UTF-8.
char *sv_path_marker_name(const char *text, gsize length);
void sv_path_marker_clear(gpointer marker);

typedef struct {
    SvPathPoint start, goal;
} SvPathQuery;

typedef struct {
    SvPathMap *map;
    gboolean has_start;
    SvPathPoint start;
    GArray *goals;   // of SvPathPoint
    GArray *queries; // of SvPathQuery: a scenario, which copies of the world share
    GArray *markers; // of SvPathMarker, shared likewise
} SvPathWorld;

// Takes over the map.
SvPathWorld *sv_path_world_new(SvPathMap *map);
SvPathWorld *sv_path_world_copy(const SvPathWorld *world);
void sv_path_world_free(SvPathWorld *world);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvPathWorld, sv_path_world_free)

// Whether there are two places that might fail to reach one another.
static inline gboolean sv_path_world_can_be_checked(const SvPathWorld *world) {
    return world->has_start + world->goals->len + world->markers->len > 1;
}

// A query from the start to each goal.
GArray *sv_path_world_trips(const SvPathWorld *world);

// From text such as "exit=3,7", before the world is shared.
gboolean sv_path_world_add_marker(SvPathWorld *world, const char *text, GError **error);
