#include "engine/path/regions.h"

#include <string.h>

// Until the regions are numbered, a run's `region` is an earlier run of it, or the run itself.
static guint32 find_root(SvPathRun *runs, guint32 run) {
    while (runs[run].region != run)
        run = runs[run].region = runs[runs[run].region].region;
    return run;
}

static void join_rows(SvPathRun *runs, guint32 above, guint32 below, guint32 end) {
    for (guint32 above_end = below; above < above_end && below < end;) {
        if (runs[above].left < runs[below].right && runs[below].left < runs[above].right) {
            guint32 one = find_root(runs, above), other = find_root(runs, below);
            runs[MAX(one, other)].region = MIN(one, other);
        }
        *(runs[above].right < runs[below].right ? &above : &below) += 1;
    }
}

static gsize count_runs(const SvPathMap *map) {
    guint32 count = 0;
    for (gsize cell = 1, end = sv_path_cell_count(map); cell < end; cell++)
        count += !map->costs[cell - 1] & !!map->costs[cell];
    return count;
}

// Gives the number of runs so far.
static guint32 cut_row(const SvPathMap *map, int y, SvPathRun *runs, guint32 count) {
    const guint8 *row = sv_path_row(map, y);
    for (int x = 0; x < map->width; x++) {
        if (row[x] == SV_PATH_WALL)
            continue;
        int right = (int)strlen((const char *)row + x) + x;
        runs[count] = (SvPathRun){x, right, count};
        count++;
        x = right;
    }
    return count;
}

static void number_regions(SvPathRegions *regions, guint32 run_count) {
    regions->sizes = g_new0(guint32, run_count);
    for (guint32 i = 0; i < run_count; i++) {
        SvPathRun *run = regions->runs + i;
        run->region = run->region == i ? regions->count++ : regions->runs[run->region].region;
        regions->sizes[run->region] += run->right - run->left;
    }
}

SvPathRegions *sv_path_regions_new(const SvPathMap *map) {
    SvPathRegions *regions = g_new(SvPathRegions, 1);
    *regions = (SvPathRegions){g_new0(SvPathRun, count_runs(map) + 1),
                               g_new0(guint32, map->height + 1), .height = map->height};
    guint32 *firsts = regions->first_runs;
    for (int y = 0; y < map->height; y++) {
        firsts[y + 1] = cut_row(map, y, regions->runs, firsts[y]);
        if (y)
            join_rows(regions->runs, firsts[y - 1], firsts[y], firsts[y + 1]);
    }
    number_regions(regions, firsts[map->height]);
    return regions;
}

void sv_path_regions_free(SvPathRegions *regions) {
    g_free(regions->runs);
    g_free(regions->first_runs);
    g_free(regions->sizes);
    g_free(regions);
}

const SvPathRun *sv_path_run_from(const SvPathRegions *regions, SvPathPoint point) {
    guint32 low = regions->first_runs[point.y], high = regions->first_runs[point.y + 1];
    while (low < high) {
        guint32 middle = low + (high - low) / 2;
        if (regions->runs[middle].right > point.x)
            high = middle;
        else
            low = middle + 1;
    }
    return regions->runs + low;
}

guint32 sv_path_region_at(const SvPathRegions *regions, SvPathPoint point) {
    const SvPathRun *run = sv_path_run_from(regions, point);
    return run < sv_path_row_end(regions, point.y) && run->left <= point.x ? run->region
                                                                           : SV_PATH_NO_REGION;
}

guint32 sv_path_largest_region(const SvPathRegions *regions) {
    guint32 largest = 0;
    for (guint32 region = 1; region < regions->count; region++)
        largest = regions->sizes[region] > regions->sizes[largest] ? region : largest;
    return regions->count ? largest : SV_PATH_NO_REGION;
}

typedef struct {
    SvPathPoint cell;
    int squared_gap;
} Nearest;

static void approach_in_row(const SvPathRegions *regions, guint32 region, SvPathPoint point, int y,
                            Nearest *nearest) {
    SV_PATH_FOR_RUNS (run, regions, y) {
        int x = CLAMP(point.x, run->left, run->right - 1);
        int squared_gap = (x - point.x) * (x - point.x) + (y - point.y) * (y - point.y);
        if (run->region == region && squared_gap < nearest->squared_gap)
            *nearest = (Nearest){{x, y}, squared_gap};
    }
}

SvPathPoint sv_path_nearest_cell(const SvPathRegions *regions, guint32 region, SvPathPoint point) {
    Nearest nearest = {point, G_MAXINT};
    for (int rows = 0; rows < regions->height && rows * rows < nearest.squared_gap; rows++) {
        if (point.y - rows >= 0)
            approach_in_row(regions, region, point, point.y - rows, &nearest);
        if (rows && point.y + rows < regions->height)
            approach_in_row(regions, region, point, point.y + rows, &nearest);
    }
    return nearest.cell;
}
