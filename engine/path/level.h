// Checking a game level: whether a unit can get to every marker, and what it cannot get to.
#pragma once

#include "engine/path/path.h"

// From the worst to the best.
typedef enum {
    SV_PATH_OUTSIDE,
    SV_PATH_IN_WALL,
    SV_PATH_TOO_TIGHT, // free, but the unit does not fit
    SV_PATH_CUT_OFF,
    SV_PATH_REACHED,
    SV_PATH_REACH_COUNT,
} SvPathReach;

// For files, and marked for translation.
extern const char *const sv_path_reach_names[SV_PATH_REACH_COUNT];

// A marker, or a region that is cut off, which has no name.
typedef struct {
    SvPathMarker marker;
    SvPathPoint point; // the middle of a marker, and the first cell of a region
    SvPathReach reach; // the best of its cells
    guint cells;       // of a region, where the unit can stand
    gboolean has_nearest;
    SvPathPoint nearest; // that the unit can get to, for a marker that it cannot
} SvPathFinding;

enum { SV_PATH_MOST_LISTED_REGIONS = 1000 };

// The unit is where the start is. Without one, it is in the region with the most markers, and of
// several such in the largest. The start and the goals count as markers.
typedef struct {
    SvPathMap *map;
    guint8 *reach;    // an SvPathReach for each cell
    GArray *findings; // the markers in order, and then the regions from the largest down
    guint ends;       // how many of the first are the start and the goals
    guint markers, reached_markers, cut_off_regions;
    guint cells[SV_PATH_REACH_COUNT];
} SvPathLevel;

SvPathLevel *sv_path_level_ref(const SvPathLevel *level);
void sv_path_level_unref(SvPathLevel *level);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvPathLevel, sv_path_level_unref)

// Its answer is an SvPathLevel, unless it is stopped.
SvJob *sv_path_level_job(const SvPathWorld *world, const SvJobOptions *common,
                         const SvPathOptions *options);
