// Large units, nearest cells and the level check, against brute force.
#include "tests/engine/path/shared.h"

#include "engine/path/level.h"

#include <math.h>

#define FOR_CELLS(point, map)                                        \
    for (SvPathPoint point = {}; point.y < (map)->height; point.y++) \
        for (point.x = 0; point.x < (map)->width; point.x++)

static SvPathPoint under(SvPathPoint point, int size, int part) {
    return (SvPathPoint){point.x - (size - 1) / 2 + part % size,
                         point.y - (size - 1) / 2 + part / size};
}

static SvPathMap *plain_fit(const SvPathMap *map, int size) {
    SvPathMap *fitted = sv_path_map_new(map->width, map->height, 1, NULL);
    FOR_CELLS (point, map) {
        guint8 *cost = fitted->costs + sv_path_cell(map, point);
        for (int part = 0; *cost && part < size * size; part++) {
            SvPathPoint cell = under(point, size, part);
            guint8 ground = sv_path_map_has(map, cell) ? map->costs[sv_path_cell(map, cell)] : 0;
            *cost = ground ? MAX(*cost, ground) : 0;
        }
    }
    return fitted;
}

static double gap(SvPathPoint a, SvPathPoint b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

static void assert_nearest(const SvPathMap *map, const double *lengths, SvPathPoint goal,
                           SvPathPoint nearest) {
    g_assert_false(isinf(lengths[sv_path_cell(map, nearest)]));
    FOR_CELLS (point, map)
        g_assert_true(isinf(lengths[sv_path_cell(map, point)]) ||
                      gap(point, goal) >= gap(nearest, goal));
}

static void assert_routes(const SvPathWorld *world, const SvPathOptions *options,
                          const double *lengths) {
    g_autoptr(GArray) trips = sv_path_world_trips(world);
    g_autoptr(GArray) routes = solve(world->map, trips, SV_BACKEND_CPU, 1, options);
    for (guint i = 0; i < routes->len; i++) {
        const SvPathRoute *route = &g_array_index(routes, SvPathRoute, i);
        SvPathPoint goal = g_array_index(world->goals, SvPathPoint, i);
        g_assert_true(sv_path_same(route->query.goal, goal));
        g_assert_cmpint(route->is_found, ==, !isinf(lengths[sv_path_cell(world->map, goal)]));
        g_assert_cmpint(route->has_nearest, !=, route->is_found);
        if (route->has_nearest)
            assert_nearest(world->map, lengths, goal, route->nearest);
        g_assert_cmpfloat_with_epsilon(
            route->length,
            lengths[sv_path_cell(world->map, route->is_found ? goal : route->nearest)], 1e-6);
    }
}

static void assert_level(const SvPathWorld *world, const SvPathOptions *options,
                         const SvPathMap *fitted, const double *lengths) {
    const SvPathMap *map = world->map;
    int size = sv_path_unit_size(options);
    g_autofree guint8 *reach = g_malloc0(sv_path_cell_count(map));
    guint cut_off = 0;
    FOR_CELLS (point, map) {
        guint32 cell = sv_path_cell(map, point);
        reach[cell] = MAX(reach[cell], map->costs[cell] ? SV_PATH_TOO_TIGHT : SV_PATH_IN_WALL);
        cut_off += fitted->costs[cell] && isinf(lengths[cell]);
        for (int part = 0; fitted->costs[cell] && part < size * size; part++) {
            guint8 *covered = reach + sv_path_cell(map, under(point, size, part));
            *covered = MAX(*covered, isinf(lengths[cell]) ? SV_PATH_CUT_OFF : SV_PATH_REACHED);
        }
    }
    SvJobOptions common = sv_test_job_options(SV_BACKEND_CPU);
    g_autoptr(SvJob) job = sv_path_level_job(world, &common, options);
    g_ptr_array_unref(sv_test_run_job(job));
    const SvPathLevel *level = sv_job_answer(job);
    FOR_CELLS (point, map)
        g_assert_cmpint(level->reach[sv_path_cell(map, point)], ==,
                        reach[sv_path_cell(map, point)]);
    for (guint i = 0; i < level->findings->len; i++) {
        const SvPathFinding *finding = &g_array_index(level->findings, SvPathFinding, i);
        cut_off -= finding->cells;
        if (i < level->markers)
            g_assert_cmpint(finding->reach, ==, reach[sv_path_cell(map, finding->point)]);
        if (finding->has_nearest)
            assert_nearest(map, lengths, finding->point, finding->nearest);
    }
    g_assert_cmpuint(cut_off, ==, 0);
}

static void test_random_levels(void) {
    guint tried = 0;
    for (guint seed = 0; seed < 300; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(SvPathWorld) world = sv_path_world_new(random_map(random, seed % 3 == 0));
        SvPathOptions options = {seed % 2 ? SV_PATH_AUTO : SV_PATH_GRAPH,
                                 .cuts_corners = seed % 7 == 0, .unit_size = 1 + seed % 5,
                                 .offers_nearest = TRUE};
        g_autoptr(SvPathMap) fitted = plain_fit(world->map, (int)options.unit_size);
        for (int i = 0; i < 8; i++) {
            SvPathPoint point = random_point(random, fitted);
            g_array_append_val(world->goals, point);
            if (fitted->costs[sv_path_cell(fitted, point)] && !world->has_start) {
                world->start = point;
                world->has_start = TRUE;
            }
        }
        if (!world->has_start)
            continue;
        g_autofree double *lengths = plain_dijkstra(fitted, &options, &world->start, 1);
        assert_routes(world, &options, lengths);
        assert_level(world, &options, fitted, lengths);
        tried++;
    }
    g_assert_cmpuint(tried, >, 150);
}

// A checkerboard of lone cells, but for one region of five, and one of three that is more marked.
static void test_many_regions(void) {
    g_autoptr(SvPathWorld) world = sv_path_world_new(sv_path_map_new(100, 100, 1, NULL));
    FOR_CELLS (point, world->map)
        sv_path_row(world->map, point.y)[point.x] = (point.x + point.y) % 2;
    sv_path_row(world->map, 90)[90] = sv_path_row(world->map, 0)[0] = 1;
    const char *const markers[] = {"a=90,90", "b=0,1", "c=1,0"};
    for (gsize i = 0; i < G_N_ELEMENTS(markers); i++)
        g_assert_true(sv_path_world_add_marker(world, markers[i], NULL));
    SvJobOptions common = sv_test_job_options(SV_BACKEND_CPU);
    g_autoptr(SvJob) job = sv_path_level_job(world, &common, &(SvPathOptions){});
    g_ptr_array_unref(sv_test_run_job(job));
    const SvPathLevel *level = sv_job_answer(job);
    const SvPathFinding *findings = (SvPathFinding *)level->findings->data;
    g_assert_cmpint(findings[0].reach, ==, SV_PATH_CUT_OFF);
    g_assert_cmpuint(level->reached_markers, ==, 2);
    g_assert_cmpuint(level->cut_off_regions, ==, 5000 - 3 - 1 - 1);
    g_assert_cmpuint(level->findings->len, ==, 3 + SV_PATH_MOST_LISTED_REGIONS);
    g_assert_cmpuint(findings[3].cells, ==, 5);
}

void add_level_tests(void) {
    g_test_add_func("/path/levels/random", test_random_levels);
    g_test_add_func("/path/levels/many-regions", test_many_regions);
}
