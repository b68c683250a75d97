#include "engine/enps/layout.h"

#include "kernels/enps/swarm.h"
#include "kernels/runtime/random.h"

#include <string.h>

enum { SIDES = 4, MAP_CELLS = 1 << 16, MOST_LISTED = 1 << 26, MOST_LATTICE_CELLS = 1 << 26 };
// Between scattered robots, and between them and obstacles.
static const float CLEARANCE = 0.004f;

// Lists the obstacle in the cells near it, or with no list yet only counts.
static gsize enter_obstacle(SvEnpsMap *map, guint32 index) {
    SvEnpsObstacle shape = map->obstacles[index];
    SvEnpsGrid grid = map->grid;
    float side = 1 / grid.cells_per_metre, margin = shape.radius + SV_ENPS_REACH;
    guint32 low = sv_enps_grid_cell(grid, (SvEnpsVector){MIN(shape.from.x, shape.to.x) - margin,
                                                         MIN(shape.from.y, shape.to.y) - margin});
    guint32 high = sv_enps_grid_cell(grid, (SvEnpsVector){MAX(shape.from.x, shape.to.x) + margin,
                                                          MAX(shape.from.y, shape.to.y) + margin});
    gsize visited = 0;
    for (guint32 row = low / grid.columns; row <= high / grid.columns; row++) {
        for (guint32 column = low % grid.columns; column <= high % grid.columns;
             column++, visited++) {
            SvEnpsVector centre = {(column + 0.5f) * side, (row + 0.5f) * side};
            if (sv_enps_gap_to(shape, centre) > SV_ENPS_REACH + side * (float)M_SQRT1_2)
                continue;
            guint32 *start = &map->starts[row * grid.columns + column];
            if (map->listed)
                map->listed[--*start] = index;
            else
                ++*start;
        }
    }
    return visited;
}

static gboolean make_map(SvEnpsMap *map, const SvEnpsScene *scene, GError **error) {
    SvEnpsVector corners[SIDES] = {{0, 0}, {scene->size.x, 0}, scene->size, {0, scene->size.y}};
    map->grid = sv_enps_grid_over(scene->size, 2 * SV_ENPS_REACH, MAP_CELLS);
    map->obstacle_count = scene->obstacles->len + SIDES;
    map->obstacles = g_new(SvEnpsObstacle, map->obstacle_count);
    guint32 cells = map->grid.columns * map->grid.rows;
    map->starts = g_new0(guint32, cells + 1);
    gsize visited = 0;
    for (guint32 i = 0; i < map->obstacle_count; i++) {
        map->obstacles[i] =
            i < SIDES ? (SvEnpsObstacle){corners[i], corners[(i + 1) % SIDES]}
                      : g_array_index(scene->obstacles, SvEnpsSceneObstacle, i - SIDES).shape;
        if ((visited += enter_obstacle(map, i)) > MOST_LISTED)
            return sv_fail(error, SV_ERROR_LIMIT, "the arena has too many large obstacles");
    }
    for (guint32 i = 1; i <= cells; i++)
        map->starts[i] += map->starts[i - 1];
    map->listed = g_new(guint32, map->starts[cells] + 1);
    for (guint32 i = 0; i < map->obstacle_count; i++)
        enter_obstacle(map, i);
    return TRUE;
}

static gboolean is_clear(const SvEnpsMap *map, SvEnpsVector at, float gap) {
    const guint32 *starts = &map->starts[sv_enps_grid_cell(map->grid, at)];
    for (guint32 i = starts[0]; i < starts[1]; i++)
        if (sv_enps_gap_to(map->obstacles[map->listed[i]], at) < gap)
            return FALSE;
    return TRUE;
}

static SvEnpsPose pose_at(SvEnpsVector at, double heading) {
    return (SvEnpsPose){at, {(float)cos(heading), (float)sin(heading)}};
}

// Each cell of a lattice offers one random spot, far enough inside it to clear the others' spots.
// Robots then come in rows, so that neighbours in the arena are neighbours in memory.
typedef struct {
    SvEnpsVector origin, pitch;
    guint32 columns, rows;
    guint64 seed;
} Lattice;

static const float SPACING = 2 * SV_ENPS_ROBOT_RADIUS + CLEARANCE;

static SvEnpsVector spot_in(const Lattice *lattice, guint32 cell) {
    guint64 bits = sv_random_at(lattice->seed, cell);
    float across = (float)(bits & 0xffff) / 0x10000, up = (float)(bits >> 16 & 0xffff) / 0x10000;
    guint32 column = cell % lattice->columns, row = cell / lattice->columns;
    return (SvEnpsVector){lattice->origin.x + column * lattice->pitch.x + SPACING / 2 +
                              across * (lattice->pitch.x - SPACING),
                          lattice->origin.y + row * lattice->pitch.y + SPACING / 2 +
                              up * (lattice->pitch.y - SPACING)};
}

static void strike_spots_near(const Lattice *lattice, SvEnpsVector at, bool *is_free) {
    SvEnpsVector offset = sv_enps_minus(at, lattice->origin);
    guint32 column = sv_enps_grid_step(offset.x, 1 / lattice->pitch.x, lattice->columns);
    guint32 row = sv_enps_grid_step(offset.y, 1 / lattice->pitch.y, lattice->rows);
    for (guint32 y = row - (row > 0); y <= row + 1 && y < lattice->rows; y++)
        for (guint32 x = column - (column > 0); x <= column + 1 && x < lattice->columns; x++)
            if (sv_enps_apart_squared(spot_in(lattice, y * lattice->columns + x), at) <
                SPACING * SPACING)
                is_free[y * lattice->columns + x] = false;
}

// Robots that have no place yet face nowhere.
static gboolean is_placed(SvEnpsPose pose) {
    return pose.facing.x != 0 || pose.facing.y != 0;
}

static gboolean fill_lattice(SvEnpsLayout *layout, guint32 robot_count, const Lattice *lattice,
                             SvEnpsPose *poses, guint32 wanted) {
    guint32 cells = lattice->columns * lattice->rows, left = 0;
    g_autofree bool *is_free = g_new0(bool, cells);
    for (guint32 i = 0; i < cells; i++)
        is_free[i] =
            is_clear(&layout->map, spot_in(lattice, i), SV_ENPS_ROBOT_RADIUS + CLEARANCE / 2);
    for (guint32 i = 0; i < robot_count; i++)
        if (is_placed(layout->poses[i]))
            strike_spots_near(lattice, layout->poses[i].at, is_free);
    for (guint32 i = 0; i < cells; i++)
        left += is_free[i];
    if (left < wanted)
        return FALSE;
    for (guint32 i = 0; wanted; i++) {
        guint64 bits = sv_random_at(~lattice->seed, i);
        if (is_free[i] && sv_random_below(bits, left--) < wanted) {
            *poses++ = pose_at(spot_in(lattice, i), (double)(bits & 0xffff) * (2 * G_PI / 0x10000));
            wanted--;
        }
    }
    return TRUE;
}

static gboolean scatter(SvEnpsLayout *layout, const SvEnpsScene *scene,
                        const SvEnpsPlacement *placement, guint32 first, guint64 seed,
                        GError **error) {
    SvEnpsVector a = placement->from, b = placement->to;
    Lattice lattice = {{MAX(MIN(a.x, b.x), 0), MAX(MIN(a.y, b.y), 0)},
                       .seed = sv_random_at(seed, first)};
    float width = MIN(MAX(a.x, b.x), scene->size.x) - lattice.origin.x;
    float height = MIN(MAX(a.y, b.y), scene->size.y) - lattice.origin.y;
    float side = sqrtf(width * height / (1.3f * (float)placement->count));
    for (gboolean is_finest = width < SPACING || height < SPACING; !is_finest; side *= 0.85f) {
        is_finest = side <= SPACING;
        lattice.columns = MAX((guint32)(width / MAX(side, SPACING)), 1);
        lattice.rows = MAX((guint32)(height / MAX(side, SPACING)), 1);
        lattice.pitch = (SvEnpsVector){width / lattice.columns, height / lattice.rows};
        if (lattice.columns * lattice.rows > MOST_LATTICE_CELLS)
            break;
        if (lattice.columns * lattice.rows >= placement->count &&
            fill_lattice(layout, scene->robot_count, &lattice, layout->poses + first,
                         placement->count))
            return TRUE;
    }
    return sv_fail_at(error, SV_ERROR_INPUT, placement->place,
                      "there is no room here for %u robots", placement->count);
}

static gboolean put_down(SvEnpsLayout *layout, const SvEnpsScene *scene,
                         const SvEnpsPlacement *placement, guint32 robot, GError **error) {
    SvEnpsVector at = placement->from;
    const float touch = 0.001f; // the first tick pushes it clear
    if (at.x < 0 || at.y < 0 || at.x > scene->size.x || at.y > scene->size.y)
        return sv_fail_at(error, SV_ERROR_INPUT, placement->place,
                          "this robot is outside the arena");
    if (!is_clear(&layout->map, at, SV_ENPS_ROBOT_RADIUS - touch))
        return sv_fail_at(error, SV_ERROR_INPUT, placement->place,
                          "this robot overlaps a wall or a post");
    layout->poses[robot] = pose_at(at, placement->heading);
    return TRUE;
}

static gboolean place_robots(SvEnpsLayout *layout, const SvEnpsScene *scene, gboolean scattered,
                             guint64 seed, GError **error) {
    guint32 robot = 0;
    for (guint g = 0; g < scene->groups->len; g++) {
        const GArray *placements = sv_enps_scene_group(scene, g)->placements;
        for (guint i = 0; i < placements->len; i++) {
            const SvEnpsPlacement *placement = &g_array_index(placements, SvEnpsPlacement, i);
            if (placement->is_scatter == scattered && placement->count &&
                !(scattered ? scatter(layout, scene, placement, robot, seed, error)
                            : put_down(layout, scene, placement, robot, error)))
                return FALSE;
            robot += placement->count;
        }
    }
    return TRUE;
}

// Lists of the robots that have places of their own, by where the file puts them. Cells are so wide
// that a robot can only be shifted against those of the cells around its own.
typedef struct {
    SvEnpsGrid grid;
    guint32 *heads, *next; // count robots from 1
} Neighbours;

static gboolean has_room(const SvEnpsLayout *layout, const SvEnpsScene *scene,
                         const Neighbours *neighbours, guint32 robot, SvEnpsVector at) {
    SvEnpsGrid grid = neighbours->grid;
    guint32 cell = sv_enps_grid_cell(grid, at), row = cell / grid.columns,
            column = cell % grid.columns;
    for (guint32 y = row - (row > 0); y <= row + 1 && y < grid.rows; y++)
        for (guint32 x = column - (column > 0); x <= column + 1 && x < grid.columns; x++)
            for (guint32 i = neighbours->heads[y * grid.columns + x]; i; i = neighbours->next[i])
                if (i - 1 != robot &&
                    sv_enps_apart_squared(at, layout->poses[i - 1].at) < SPACING * SPACING)
                    return FALSE;
    return at.x > 0 && at.y > 0 && at.x < scene->size.x && at.y < scene->size.y &&
           is_clear(&layout->map, at, SV_ENPS_ROBOT_RADIUS);
}

// From -1 to 1.
static double draw_share(guint64 key, guint position) {
    return (double)(sv_random_at(key, position) >> 11) * 0x1p-52 - 1;
}

// A robot that finds no room in a few tries stays where it is.
static void shake(SvEnpsLayout *layout, const SvEnpsScene *scene, const Neighbours *neighbours,
                  guint32 robot, guint64 seed, SvEnpsJitter jitter) {
    enum { TRIES = 20 };
    SvEnpsPose *pose = &layout->poses[robot];
    guint64 key = sv_random_at(seed, robot);
    pose->facing = sv_enps_turned(
        pose->facing, pose_at(pose->at, draw_share(key, 0) * jitter.degrees * (G_PI / 180)).facing);
    for (guint i = 0; i < TRIES && jitter.metres > 0; i++) {
        SvEnpsVector shift = {(float)draw_share(key, 2 * i + 1), (float)draw_share(key, 2 * i + 2)};
        SvEnpsVector at = sv_enps_along(pose->at, shift, (float)jitter.metres);
        if (sv_enps_dot(shift, shift) <= 1 && has_room(layout, scene, neighbours, robot, at)) {
            pose->at = at;
            return;
        }
    }
}

static void shake_all(SvEnpsLayout *layout, const SvEnpsScene *scene, guint64 seed,
                      SvEnpsJitter jitter) {
    SvEnpsGrid grid =
        sv_enps_grid_over(scene->size, 2 * SPACING + (float)jitter.metres, scene->robot_count + 1);
    g_autofree guint32 *heads = g_new0(guint32, grid.columns * grid.rows);
    g_autofree guint32 *next = g_new(guint32, scene->robot_count + 1);
    for (guint32 robot = 0; robot < scene->robot_count; robot++) {
        if (!is_placed(layout->poses[robot]))
            continue;
        guint32 *head = &heads[sv_enps_grid_cell(grid, layout->poses[robot].at)];
        next[robot + 1] = *head;
        *head = robot + 1;
    }
    for (guint32 robot = 0; robot < scene->robot_count; robot++)
        if (is_placed(layout->poses[robot]))
            shake(layout, scene, &(Neighbours){grid, heads, next}, robot, seed, jitter);
}

SvEnpsLayout *sv_enps_lay_out(const SvEnpsScene *scene, guint64 seed, SvEnpsJitter jitter,
                              GError **error) {
    g_autoptr(SvEnpsLayout) layout = g_new0(SvEnpsLayout, 1);
    layout->poses = g_new0(SvEnpsPose, scene->robot_count);
    if (!make_map(&layout->map, scene, error) || !place_robots(layout, scene, FALSE, seed, error))
        return NULL;
    shake_all(layout, scene, seed, jitter);
    return place_robots(layout, scene, TRUE, seed, error) ? g_steal_pointer(&layout) : NULL;
}

void sv_enps_layout_free(SvEnpsLayout *layout) {
    g_free(layout->map.obstacles);
    g_free(layout->map.starts);
    g_free(layout->map.listed);
    g_free(layout->poses);
    g_free(layout);
}
