// The connected regions of a map's free cells, kept as runs along the rows. A diagonal step always
// has a free cell beside it, so the regions are the same under all rules of movement.
#pragma once

#include "engine/path/world.h"

constexpr guint32 SV_PATH_NO_REGION = G_MAXUINT32;

typedef struct {
    guint16 left, right; // the second is past the last cell
    guint32 region;
} SvPathRun;

// Regions count from 0, in the order of their first cells.
typedef struct {
    SvPathRun *runs;
    guint32 *first_runs; // of each row, and one more
    guint32 *sizes;      // in cells
    guint32 count;
    int height;
} SvPathRegions;

SvPathRegions *sv_path_regions_new(const SvPathMap *map);
void sv_path_regions_free(SvPathRegions *regions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvPathRegions, sv_path_regions_free)

// The first run of the point's row that ends beyond it, or else the row's end.
const SvPathRun *sv_path_run_from(const SvPathRegions *regions, SvPathPoint point);

static inline const SvPathRun *sv_path_row_end(const SvPathRegions *regions, int y) {
    return regions->runs + regions->first_runs[y + 1];
}

#define SV_PATH_FOR_RUNS(run, regions, y)                          \
    for (const SvPathRun *run = sv_path_row_end(regions, (y) - 1); \
         run < sv_path_row_end(regions, y); run++)

// Both give SV_PATH_NO_REGION where there is no free cell.
guint32 sv_path_region_at(const SvPathRegions *regions, SvPathPoint point);
guint32 sv_path_largest_region(const SvPathRegions *regions);

// The region's cell that is nearest to a point of the map in a straight line. Of two as near, the
// one in the nearer row, then the upper, then the left.
SvPathPoint sv_path_nearest_cell(const SvPathRegions *regions, guint32 region, SvPathPoint point);
