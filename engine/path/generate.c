#include "engine/path/generate.h"

#include "engine/path/bits.h"
#include "engine/path/regions.h"
#include "kernels/runtime/random.h"

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

static const SvChoice kinds[] = {{"maze", N_("Maze")},
                                 {"rooms", N_("Rooms")},
                                 {"caves", N_("Caves")},
                                 {"terrain", N_("Terrain")},
                                 {"noise", N_("Scattered Walls")},
                                 {"empty", N_("Empty")},
                                 {NULL}};

static const SvOption rows[] = {
    {"kind", N_("Kind"), N_("What kind of map to make"), SV_OPTION_CHOICE,
     offsetof(SvPathRecipe, kind), .choices = kinds},
    {"width", N_("Width"), N_("The columns of a generated map"), SV_OPTION_INTEGER,
     offsetof(SvPathRecipe, width), .initial = 63, .least = 4, .most = SV_PATH_MOST_SIDE},
    {"height", N_("Height"), N_("The rows of a generated map"), SV_OPTION_INTEGER,
     offsetof(SvPathRecipe, height), .initial = 41, .least = 4, .most = SV_PATH_MOST_SIDE},
    {"scale", N_("Scale"), N_("The width of a generated map's corridors and doors"),
     SV_OPTION_INTEGER, offsetof(SvPathRecipe, scale), .initial = 1, .least = 1, .most = 256},
};

const SvOptionTable sv_path_recipe_table = SV_OPTION_TABLE(rows, SvPathRecipe);

typedef struct {
    SvPathMap *map;
    int scale;
    guint64 seed, drawn;
} Maker;

static int draw_below(Maker *maker, int bound) {
    return (int)sv_random_below(sv_random_at(maker->seed, maker->drawn++), MAX(bound, 1));
}

static void fill(Maker *maker, int left, int top, int width, int height, guint8 cost) {
    SvPathMap *map = maker->map;
    for (int y = top; y < MIN(top + height, map->height) && left < map->width; y++)
        memset(sv_path_row(map, y) + left, cost, MIN(width, map->width - left));
}

// A random depth-first walk over a lattice of chambers.
static void make_maze(Maker *maker) {
    SvPathMap *map = maker->map;
    int wall = SV_DIVIDE_UP(maker->scale, 4), pitch = maker->scale + wall;
    int across = MAX((map->width - wall) / pitch, 1), down = MAX((map->height - wall) / pitch, 1);
    g_autofree guint8 *is_seen = g_malloc0((gsize)across * down);
    g_autoptr(GArray) trail = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(SvPathPoint)), 1);
    fill(maker, 0, 0, map->width, map->height, SV_PATH_WALL);
    fill(maker, wall, wall, maker->scale, maker->scale, 1);
    is_seen[0] = TRUE;
    while (trail->len) {
        SvPathPoint here = g_array_index(trail, SvPathPoint, trail->len - 1),
                    choices[SV_PATH_SIDES];
        int count = 0;
        for (guint side = 0; side < SV_PATH_SIDES; side++) {
            SvPathPoint next = choices[count] = sv_path_moved(here, side, 1);
            count += next.x >= 0 && next.y >= 0 && next.x < across && next.y < down &&
                     !is_seen[next.y * across + next.x];
        }
        if (!count) {
            g_array_set_size(trail, trail->len - 1);
            continue;
        }
        SvPathPoint next = choices[draw_below(maker, count)];
        is_seen[next.y * across + next.x] = TRUE;
        fill(maker, wall + MIN(here.x, next.x) * pitch, wall + MIN(here.y, next.y) * pitch,
             maker->scale + ABS(here.x - next.x) * pitch,
             maker->scale + ABS(here.y - next.y) * pitch, 1);
        g_array_append_val(trail, next);
    }
}

// Splits a room in two, again and again. Walls stand on a lattice and doors lie between its lines,
// so no later wall shuts a door. The room is in lattice units.
static void divide(Maker *maker, int left, int top, int width, int height) {
    enum { LEAST_SIDE = 2, MOST_SIDE = 6, SIDE_FOR_A_DOOR = 7 };
    int wall = SV_DIVIDE_UP(maker->scale, 4), pitch = 2 * maker->scale + wall;
    gboolean is_upright = width > height;
    int length = MAX(width, height), span = MIN(width, height);
    if (length < 2 * LEAST_SIDE || length <= MOST_SIDE - draw_below(maker, 3))
        return;
    int cut = LEAST_SIDE + (draw_below(maker, length - 2 * LEAST_SIDE + 1) +
                            draw_below(maker, length - 2 * LEAST_SIDE + 1)) /
                               2;
    int x = (left + (is_upright ? cut : 0)) * pitch, y = (top + (is_upright ? 0 : cut)) * pitch;
    int reach = (is_upright ? top + height : left + width) ==
                        (is_upright ? maker->map->height : maker->map->width) / pitch
                    ? SV_PATH_MOST_SIDE
                    : span * pitch + wall;
    fill(maker, x, y, is_upright ? wall : reach, is_upright ? reach : wall, SV_PATH_WALL);
    for (int doors = 1 + span / SIDE_FOR_A_DOOR; doors--;) {
        int along = draw_below(maker, span) * pitch + wall;
        fill(maker, x + (is_upright ? 0 : along), y + (is_upright ? along : 0),
             is_upright ? wall : pitch - wall, is_upright ? pitch - wall : wall, 1);
    }
    divide(maker, left, top, is_upright ? cut : width, is_upright ? height : cut);
    divide(maker, left + (is_upright ? cut : 0), top + (is_upright ? 0 : cut),
           width - (is_upright ? cut : 0), height - (is_upright ? 0 : cut));
}

static double lattice_level(guint64 seed, int x, int y) {
    return (double)(sv_random_at(seed, (guint64)y << 32 | (guint32)x) >> 40) / (1 << 24);
}

// Value noise from 0 to 1, in three octaves.
static double level_at(guint64 seed, double x, double y) {
    double sum = 0;
    for (int weight = 4; weight; weight /= 2, x *= 2, y *= 2) {
        int left = (int)x, top = (int)y;
        double u = x - left, v = y - top;
        u *= u * (3 - 2 * u);
        v *= v * (3 - 2 * v);
        seed++;
        sum += weight * ((1 - v) * ((1 - u) * lattice_level(seed, left, top) +
                                    u * lattice_level(seed, left + 1, top)) +
                         v * ((1 - u) * lattice_level(seed, left, top + 1) +
                              u * lattice_level(seed, left + 1, top + 1)));
    }
    return sum / 7;
}

static guint8 natural_cost(const Maker *maker, SvPathKind kind, int x, int y) {
    static const double tops[] = {0.44, 0.52, 0.60, 0.69};
    static const guint8 costs[] = {1, 2, 4, 8, SV_PATH_WALL};
    if (kind == SV_PATH_NOISE)
        return lattice_level(maker->seed, x / maker->scale, y / maker->scale) > 0.25;
    double size = (kind == SV_PATH_CAVES ? 7.0 : 11.0) * maker->scale;
    double level = level_at(maker->seed, x / size, y / size);
    if (kind == SV_PATH_CAVES)
        return level < 0.6;
    gsize band = 0;
    while (band < G_N_ELEMENTS(tops) && level >= tops[band])
        band++;
    return costs[band];
}

SvPathQuery sv_path_pick_ends(const SvPathMap *map) {
    g_autoptr(SvPathRegions) regions = sv_path_regions_new(map);
    guint32 largest = sv_path_largest_region(regions);
    SvPathPoint left = {map->width / 12, map->height / 4},
                right = {map->width * 11 / 12, map->height * 3 / 4};
    return (SvPathQuery){sv_path_nearest_cell(regions, largest, left),
                         sv_path_nearest_cell(regions, largest, right)};
}

SvPathWorld *sv_path_generate(const SvPathRecipe *recipe, guint64 seed) {
    SvPathMap *map = sv_path_map_new(recipe->width, recipe->height, 1, NULL);
    Maker maker = {map, (int)recipe->scale, seed};
    int pitch = 2 * maker.scale + SV_DIVIDE_UP(maker.scale, 4);
    if (recipe->kind == SV_PATH_MAZE)
        make_maze(&maker);
    else if (recipe->kind == SV_PATH_ROOMS)
        divide(&maker, 0, 0, map->width / pitch, map->height / pitch);
    else if (recipe->kind != SV_PATH_EMPTY)
        for (int y = 0; y < map->height; y++)
            for (int x = 0; x < map->width; x++)
                sv_path_row(map, y)[x] = natural_cost(&maker, recipe->kind, x, y);
    SvPathWorld *world = sv_path_world_new(map);
    SvPathQuery ends = sv_path_pick_ends(map);
    world->has_start = TRUE;
    world->start = ends.start;
    g_array_append_val(world->goals, ends.goal);
    return world;
}
