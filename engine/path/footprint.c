#include "engine/path/footprint.h"

#include <string.h>

// Each value becomes the greatest of `size` that lie `step` apart, starting with itself.
static void slide(guint8 *values, gsize count, gsize step, int size) {
    for (int covered = 1; covered < size; covered *= 2) {
        gsize ahead = MIN(covered, size - covered) * step;
        for (gsize i = 0; i + ahead < count; i++)
            values[i] = MAX(values[i], values[i + ahead]);
    }
}

// For each cell, the greatest value in the square that begins `back` cells above and left of it.
static guint8 *greatest_in_squares(const SvPathMap *map, const guint8 *values, int size, int back) {
    gsize shift = (gsize)back * (map->stride + 1), count = sv_path_cell_count(map) + shift;
    guint8 *greatest = g_malloc0(count);
    memcpy(greatest + shift, values, count - shift);
    slide(greatest, count, 1, size);
    slide(greatest, count, map->stride, size);
    return greatest;
}

// One less than a wall's cost wraps round, and so is greater than any other.
SvPathMap *sv_path_map_for_unit(const SvPathMap *map, int size) {
    if (size <= 1)
        return sv_path_map_ref(map);
    SvPathMap *fitted = sv_path_map_new(map->width, map->height, SV_PATH_WALL, NULL);
    gsize count = sv_path_cell_count(map);
    guint8 *costs = fitted->costs;
    for (gsize cell = 0; cell < count; cell++)
        costs[cell] = map->costs[cell] - 1;
    g_autofree guint8 *dearest = greatest_in_squares(map, costs, size, (size - 1) / 2);
    for (gsize cell = 0; cell < count; cell++)
        costs[cell] = dearest[cell] + 1;
    return fitted;
}

guint8 *sv_path_cover(const SvPathMap *map, const guint8 *values, int size) {
    return greatest_in_squares(map, values, size, size / 2);
}

SvPathArea sv_path_area_around(SvPathArea area, int size) {
    return (SvPathArea){area.left - size / 2, area.top - size / 2, area.right + (size - 1) / 2,
                        area.bottom + (size - 1) / 2};
}
