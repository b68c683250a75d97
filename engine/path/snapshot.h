// What a watched job shows of itself.
#pragma once

#include "engine/path/path.h"

// One method's search so far.
typedef struct {
    SvPathMethod method;
    SvPathQuery query;
    gboolean is_done;
    guint64 expanded;
    double length; // of the route, once it is found
    guint open, reached;
    double lowest_f; // of the open nodes; NAN if there are none

    // For the cells of a box, row by row: the length from the start, with the sign bit set while
    // the cell is open; NAN if it has not been reached.
    int left, top, width, height;
    float *g;
    float *h;        // NULL if it is sv_path_least_cost(), or 0 for a search without a heuristic
    GArray *in_hand; // of SvPathPoint: what the next step expands
    GArray *turns;   // of the route, once it is found
} SvPathSight;

typedef struct {
    guint sight_count;
    SvPathSight sights[2];
    guint answered; // queries

    SvPathField *field; // once it is whole
    SvPathSpot *spots;
    guint units, arrived;
    guint64 ticks;
} SvPathSnapshot;

// Takes over what the snapshot points to. The bytes begin with a copy of it, and their size counts
// all that it holds.
GBytes *sv_path_snapshot_wrap(const SvPathSnapshot *snapshot);

// Sets the box, the lengths and the count from the costs of `count` nodes. `points` says where they
// are, or is NULL if they are the map's cells.
void sv_path_sight_fill(SvPathSight *sight, const SvPathMap *map, const guint64 *costs,
                        const SvPathPoint *points, gsize count);
// Marks a cell as open, unless it has been reached for less than `g`.
void sv_path_sight_open(SvPathSight *sight, SvPathPoint point, guint64 g, guint64 h,
                        gboolean is_in_hand);

// Where a cell's values are, or -1 outside the box.
static inline gssize sv_path_sight_index(const SvPathSight *sight, SvPathPoint point) {
    int x = point.x - sight->left, y = point.y - sight->top;
    return x >= 0 && y >= 0 && x < sight->width && y < sight->height ? y * sight->width + x : -1;
}

static inline float sv_path_rough_length(guint64 cost) {
    return (float)(gint64)cost * (1.f / SV_PATH_UNIT);
}
