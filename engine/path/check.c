#include "engine/path/check.h"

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

// A diagonal step always has a free cell beside it, so straight steps reach all that any can.
guint32 *sv_path_regions(const SvPathMap *map) {
    gsize count = sv_path_cell_count(map);
    guint32 *regions = g_new0(guint32, count);
    g_autofree guint32 *waiting = g_new(guint32, count);
    const int offsets[] = {map->stride, -map->stride, 1, -1};
    for (guint32 seed = 0; seed < count; seed++) {
        if (!map->costs[seed] || regions[seed])
            continue;
        waiting[0] = regions[seed] = seed;
        for (gsize length = 1; length;) {
            guint32 cell = waiting[--length];
            for (gsize i = 0; i < G_N_ELEMENTS(offsets); i++) {
                guint32 next = cell + offsets[i];
                if (map->costs[next] && !regions[next]) {
                    regions[next] = seed;
                    waiting[length++] = next;
                }
            }
        }
    }
    return regions;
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
