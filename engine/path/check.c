#include "engine/path/check.h"

#include <string.h>

static int sign(int value) {
    return (value > 0) - (value < 0);
}

static inline gboolean may_pass(const guint8 *from, int dx, int down,
                                const SvPathOptions *options) {
    return options->ways == SV_PATH_EIGHT_WAYS &&
           (options->cuts_corners ? from[dx] || from[down] : from[dx] && from[down]);
}

gboolean sv_path_check_route(const SvPathMap *map, const SvPathOptions *options,
                             SvPathRoute *route) {
    const SvPathPoint *turns = (SvPathPoint *)route->turns->data;
    guint count = route->turns->len, steps = 0;
    if (!count || !sv_path_same(turns[0], route->query.start) ||
        !sv_path_same(turns[count - 1], route->query.goal))
        return FALSE;
    const guint8 *cell = map->costs + sv_path_cell(map, turns[0]);
    guint64 straight = 0, diagonal = 0;
    gboolean is_legal = *cell != SV_PATH_WALL;
    for (guint i = 1; i < count; i++) {
        int across = turns[i].x - turns[i - 1].x, down = turns[i].y - turns[i - 1].y;
        int dx = sign(across), dy = sign(down) * map->stride, length = MAX(ABS(across), ABS(down));
        gboolean is_diagonal = across && down;
        if (!sv_path_map_has(map, turns[i]) || (is_diagonal && ABS(across) != ABS(down)))
            return FALSE;
        guint64 halves = 0;
        for (steps += length; length--; cell += dx + dy) {
            is_legal &= cell[dx + dy] && (!is_diagonal || may_pass(cell, dx, dy, options));
            halves += cell[0] + cell[dx + dy];
        }
        diagonal += is_diagonal ? halves : 0;
        straight += is_diagonal ? 0 : halves;
    }
    route->steps = steps;
    route->length = ((double)straight + (double)diagonal * G_SQRT2) / 2;
    return is_legal && route->cost == straight * SV_PATH_STRAIGHT + diagonal * SV_PATH_DIAGONAL;
}

static gboolean fits(const SvPathMap *map, int size, SvPathPoint point) {
    SvPathPoint first = {point.x - (size - 1) / 2, point.y - (size - 1) / 2};
    gboolean is_clear = sv_path_map_has(map, first) &&
                        sv_path_map_has(map, (SvPathPoint){first.x + size - 1, first.y + size - 1});
    for (int y = first.y; is_clear && y < first.y + size; y++)
        is_clear = !memchr(sv_path_row(map, y) + first.x, SV_PATH_WALL, size);
    return is_clear;
}

gboolean sv_path_check_clearance(const SvPathMap *map, int size, const GArray *turns) {
    SvPathPoint at = g_array_index(turns, SvPathPoint, 0);
    gboolean is_clear = fits(map, size, at);
    for (guint i = 1; size > 1 && i < turns->len; i++) {
        for (SvPathPoint to = g_array_index(turns, SvPathPoint, i); !sv_path_same(at, to);) {
            at = (SvPathPoint){at.x + sign(to.x - at.x), at.y + sign(to.y - at.y)};
            is_clear &= fits(map, size, at);
        }
    }
    return is_clear;
}

// Walls in all that the seed reaches, a stretch of a row at a time, and gives how many cells.
static gsize flood(guint8 *cells, int stride, guint32 seed) {
    g_autoptr(GArray) waiting = g_array_new(FALSE, FALSE, sizeof seed);
    g_array_append_val(waiting, seed);
    gsize count = 0;
    while (waiting->len) {
        guint32 first = g_array_index(waiting, guint32, --waiting->len);
        while (cells[first] && cells[first - 1])
            first--;
        for (guint32 cell = first; cells[cell]; cells[cell++] = SV_PATH_WALL, count++)
            for (int down = -stride; down <= stride; down += 2 * stride)
                if (cells[cell + down] && (cell == first || !cells[cell + down - 1]))
                    g_array_append_vals(waiting, &(guint32){cell + down}, 1);
    }
    return count;
}

gboolean sv_path_check_region(const SvPathMap *map, const SvPathRegions *regions, guint32 region) {
    g_autofree guint8 *dry = g_memdup2(map->costs, sv_path_cell_count(map));
    gsize flooded = 0, claimed = 0;
    for (int y = 0; y < map->height; y++) {
        SV_PATH_FOR_RUNS (run, regions, y) {
            if (run->region != region)
                continue;
            guint32 first = sv_path_cell(map, (SvPathPoint){run->left, y});
            flooded = flooded ? flooded : flood(dry, map->stride, first);
            for (int i = 0; i < run->right - run->left; i++, claimed++)
                if (dry[first + i] || !map->costs[first + i])
                    return FALSE;
        }
    }
    return flooded == claimed;
}

static inline gboolean is_settled(const SvPathField *field, const SvPathOptions *options,
                                  guint32 cell) {
    const guint8 *from = field->map->costs + cell;
    guint64 distance = field->distances[cell], least = SV_PATH_FAR, by_arrow = SV_PATH_FAR;
    if (!*from || distance == 0)
        return field->arrows[cell] == (*from ? SV_PATH_AT_GOAL : SV_PATH_NO_WAY);
    SV_UNROLLED_FOR (direction, SV_PATH_DIRECTIONS) {
        int dx = sv_path_dx(direction), down = sv_path_dy(direction) * field->map->stride;
        gboolean is_diagonal = direction >= SV_PATH_SIDES;
        guint64 there = field->distances[cell + dx + down];
        if (!from[dx + down] || there == SV_PATH_FAR ||
            (is_diagonal && !may_pass(from, dx, down, options)))
            continue;
        there += (guint64)(*from + from[dx + down]) *
                 (is_diagonal ? SV_PATH_DIAGONAL : SV_PATH_STRAIGHT);
        least = MIN(least, there);
        by_arrow = direction == field->arrows[cell] ? there : by_arrow;
    }
    return distance == least && by_arrow == least;
}

gboolean sv_path_check_field(const SvPathField *field, const SvPathOptions *options, int first_row,
                             int end_row) {
    gboolean holds = TRUE;
    for (int y = first_row; y < end_row; y++)
        for (int x = 0; x < field->map->width; x++)
            holds &= is_settled(field, options, sv_path_cell(field->map, (SvPathPoint){x, y}));
    return holds;
}
