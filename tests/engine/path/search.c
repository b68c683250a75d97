// Every method against a plain Dijkstra in floating point, which shares no code with them.
#include "tests/engine/path/shared.h"

#include "engine/path/check.h"
#include "engine/path/generate.h"
#include "engine/path/snapshot.h"

#include <math.h>

static int cost_at(const SvPathMap *map, int x, int y) {
    return x < 0 || y < 0 || x >= map->width || y >= map->height ? 0 : sv_path_row(map, y)[x];
}

static double step_length(const SvPathMap *map, const SvPathOptions *options, SvPathPoint from,
                          int dx, int dy) {
    int here = cost_at(map, from.x, from.y), there = cost_at(map, from.x + dx, from.y + dy);
    int open = !!cost_at(map, from.x + dx, from.y) + !!cost_at(map, from.x, from.y + dy);
    if (!here || !there ||
        (dx && dy &&
         (options->ways == SV_PATH_FOUR_WAYS || open < (options->cuts_corners ? 1 : 2))))
        return INFINITY;
    return hypot(dx, dy) * (here + there) / 2;
}

double *plain_dijkstra(const SvPathMap *map, const SvPathOptions *options,
                       const SvPathPoint *sources, guint count) {
    double *lengths = g_new0(double, sv_path_cell_count(map));
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(SvPathPoint));
    for (gsize i = 0; i < sv_path_cell_count(map); i++)
        lengths[i] = INFINITY;
    for (guint i = 0; i < count; i++) {
        if (cost_at(map, sources[i].x, sources[i].y)) {
            lengths[sv_path_cell(map, sources[i])] = 0;
            g_array_append_val(open, sources[i]);
        }
    }
    while (open->len) {
        guint nearest = 0;
        for (guint i = 0; i < open->len; i++)
            if (lengths[sv_path_cell(map, g_array_index(open, SvPathPoint, i))] <
                lengths[sv_path_cell(map, g_array_index(open, SvPathPoint, nearest))])
                nearest = i;
        SvPathPoint here = g_array_index(open, SvPathPoint, nearest);
        g_array_remove_index_fast(open, nearest);
        for (int i = 0; i < 9; i++) {
            SvPathPoint next = {here.x + i % 3 - 1, here.y + i / 3 - 1};
            double length = lengths[sv_path_cell(map, here)] +
                            step_length(map, options, here, i % 3 - 1, i / 3 - 1);
            double *known = lengths + sv_path_cell(map, next);
            if (isinf(*known) && !isinf(length))
                g_array_append_val(open, next);
            *known = MIN(*known, length);
        }
    }
    return lengths;
}

SvPathPoint random_point(GRand *random, const SvPathMap *map) {
    return (SvPathPoint){g_rand_int_range(random, 0, map->width),
                         g_rand_int_range(random, 0, map->height)};
}

// Sides pass 32 and 64, where tiles and words end. Walls are scattered or come in blocks.
SvPathMap *random_map(GRand *random, gboolean has_terrain) {
    SvPathMap *map =
        sv_path_map_new(g_rand_int_range(random, 1, 72), g_rand_int_range(random, 1, 72),
                        g_rand_int_range(random, 1, 4), NULL);
    int side = g_rand_boolean(random) ? 1 : g_rand_int_range(random, 2, 7);
    int blocks =
        (int)(g_rand_double_range(random, 0, 0.55) * map->width * map->height / side / side);
    for (int i = 0; i < (has_terrain ? 3 : 1) * blocks; i++) {
        SvPathPoint corner = random_point(random, map);
        int cost =
            i < (has_terrain ? 2 : 0) * blocks ? g_rand_int_range(random, 1, i % 2 ? 5 : 256) : 0;
        for (int y = corner.y; y < MIN(corner.y + side, map->height); y++)
            for (int x = corner.x; x < MIN(corner.x + side, map->width); x++)
                sv_path_row(map, y)[x] = cost;
    }
    return map;
}

static SvPathOptions rules(guint number) {
    return (SvPathOptions){.ways = number % 4 == 3 ? SV_PATH_FOUR_WAYS : SV_PATH_EIGHT_WAYS,
                           .cuts_corners = number % 4 == 2};
}

static GArray *take_routes(SvJob *job) {
    g_autoptr(GPtrArray) results = sv_test_run_job(job);
    g_assert_no_error((GError *)sv_job_error(job));
    GArray *routes = g_array_new(FALSE, FALSE, sizeof(SvPathRoute));
    g_array_set_clear_func(routes, (GDestroyNotify)sv_path_route_clear);
    for (guint i = 0; i < results->len; i++) {
        gsize size;
        for (const SvPathRoute *route = g_bytes_get_data(results->pdata[i], &size); size;
             size -= sizeof *route, route++) {
            g_array_append_vals(routes, route, 1);
            if (route->turns)
                g_array_ref(route->turns);
        }
    }
    return routes;
}

GArray *solve(const SvPathMap *map, GArray *queries, SvBackend backend, int threads,
              const SvPathOptions *options) {
    SvJobOptions common = sv_test_job_options(backend);
    common.threads = threads;
    g_autoptr(SvJob) job = sv_path_route_job(map, queries, TRUE, &common, options);
    GArray *routes = take_routes(job);
    g_assert_cmpuint(routes->len, ==, queries->len);
    if (backend == SV_BACKEND_GPU && options->method != SV_PATH_JUMPS &&
        ((SvPathSummary *)sv_job_answer(job))->found)
        sv_test_assert_kernels_ran(job, "search");
    return routes;
}

static void assert_route(const SvPathMap *map, const SvPathOptions *options,
                         const SvPathRoute *route, double expected) {
    g_assert_cmpint(route->is_found, ==, !isinf(expected));
    if (!route->is_found)
        return;
    SvPathPoint at = route->query.start;
    double walked = 0;
    for (guint i = 0; i < route->turns->len; i++) {
        for (SvPathPoint to = g_array_index(route->turns, SvPathPoint, i); !sv_path_same(at, to);) {
            int dx = CLAMP(to.x - at.x, -1, 1), dy = CLAMP(to.y - at.y, -1, 1);
            walked += step_length(map, options, at, dx, dy);
            at = (SvPathPoint){at.x + dx, at.y + dy};
        }
    }
    g_assert_true(sv_path_same(at, route->query.goal));
    g_assert_cmpfloat_with_epsilon(walked, expected, 1e-6);
    g_assert_cmpfloat_with_epsilon(route->length, expected, 1e-6);
}

static void test_random_maps(SvBackend backend) {
    enum { STARTS = 3, GOALS = 12 };
    for (guint seed = 0; seed < (g_test_thorough()           ? 20000
                                 : backend == SV_BACKEND_GPU ? 48
                                                             : 240);
         seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        gboolean has_terrain = seed % 3 == 2;
        g_autoptr(SvPathMap) map = random_map(random, has_terrain);
        SvPathOptions options = rules(seed);
        g_autoptr(GArray) queries = g_array_new(FALSE, FALSE, sizeof(SvPathQuery));
        double expected[STARTS * GOALS];
        for (int i = 0; i < STARTS; i++) {
            SvPathPoint start = random_point(random, map);
            g_autofree double *lengths = plain_dijkstra(map, &options, &start, 1);
            for (int k = 0; k < GOALS; k++) {
                SvPathQuery query = {start, k ? random_point(random, map) : start};
                expected[queries->len] = lengths[sv_path_cell(map, query.goal)];
                g_array_append_val(queries, query);
            }
        }
        for (options.method = SV_PATH_ASTAR; options.method <= SV_PATH_GRAPH; options.method++) {
            if (has_terrain && options.method == SV_PATH_JUMPS)
                continue;
            g_autoptr(GArray) routes = solve(map, queries, backend, 1 + (seed % 5 == 0), &options);
            for (guint i = 0; i < routes->len; i++)
                assert_route(map, &options, &g_array_index(routes, SvPathRoute, i), expected[i]);
        }
    }
}

static SvPathWorld *generate(SvPathKind kind, int side, int scale) {
    return sv_path_generate(&(SvPathRecipe){kind, side, side, scale}, 7);
}

// More queries than a table has epochs, on one search.
static void test_routes_repeat(SvBackend backend) {
    g_autoptr(SvPathWorld) world = generate(SV_PATH_CAVES, 90, 1);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 900; i++) {
        SvPathQuery query = {random_point(random, world->map), random_point(random, world->map)};
        g_array_append_val(world->queries, query);
    }
    for (SvPathMethod method = SV_PATH_ASTAR; method <= SV_PATH_GRAPH; method++) {
        g_autoptr(GArray) first =
            solve(world->map, world->queries, SV_BACKEND_CPU, 1, &(SvPathOptions){method});
        g_autoptr(GArray) second =
            solve(world->map, world->queries, backend, 3, &(SvPathOptions){method, .band = 5});
        for (guint i = 0; i < first->len; i++) {
            const GArray *ours = g_array_index(first, SvPathRoute, i).turns,
                         *theirs = g_array_index(second, SvPathRoute, i).turns;
            g_assert_cmpint(!ours, ==, !theirs);
            if (ours && theirs)
                g_assert_cmpmem(ours->data, ours->len * sizeof(SvPathPoint), theirs->data,
                                theirs->len * sizeof(SvPathPoint));
        }
    }
}

// The route outgrows the first piles, and several of them the outbox.
static void test_long_routes(SvBackend backend) {
    enum { SIDE = 601, COPIES = 7 };
    g_autoptr(SvPathMap) map = sv_path_map_new(SIDE, SIDE, 1, NULL);
    for (int y = 1; y < SIDE; y += 2)
        memset(sv_path_row(map, y) + (y % 4 == 3), SV_PATH_WALL, SIDE - 1);
    g_autoptr(GArray) queries = g_array_new(FALSE, FALSE, sizeof(SvPathQuery));
    for (int i = 0; i < COPIES; i++)
        g_array_append_vals(queries, &(SvPathQuery){{i, 0}, {SIDE - 1, SIDE - 1}}, 1);
    g_autoptr(GArray) routes =
        solve(map, queries, backend, COPIES, &(SvPathOptions){SV_PATH_ASTAR});
    for (int i = 0; i < COPIES; i++)
        g_assert_cmpfloat(g_array_index(routes, SvPathRoute, i).length, ==, 301 * 600 + 600 - i);
}

static void test_memory_runs_out(SvBackend backend) {
    g_autoptr(SvPathWorld) world = generate(SV_PATH_EMPTY, 500, 1);
    g_autoptr(GArray) queries = sv_path_world_trips(world);
    SvJobOptions common = sv_test_job_options(backend);
    g_autoptr(SvJob) job = sv_path_route_job(world->map, queries, FALSE, &common,
                                             &(SvPathOptions){SV_PATH_ASTAR, .megabytes = 1});
    g_autoptr(GPtrArray) results = sv_test_run_job(job);
    g_assert_error((GError *)sv_job_error(job), SV_ERROR, SV_ERROR_LIMIT);
    sv_assert_contains(sv_job_error(job)->message, "ran out of memory");
    g_assert_cmpuint(results->len, ==, 0);
}

static void test_flow_fields(SvBackend backend) {
    SvJobOptions common = sv_test_job_options(backend);
    for (guint seed = 0; seed < (g_test_thorough() ? 5000 : 48); seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(SvPathWorld) world = sv_path_world_new(random_map(random, seed % 3 == 2));
        for (guint i = 0; i <= (seed % 5 ? seed % 3 : 40); i++)
            g_array_append_vals(world->goals, (SvPathPoint[]){random_point(random, world->map)}, 1);
        world->has_start = TRUE;
        world->start = random_point(random, world->map);
        SvPathOptions options = rules(seed);
        g_autofree double *lengths = plain_dijkstra(
            world->map, &options, (SvPathPoint *)world->goals->data, world->goals->len);
        for (options.spread = SV_PATH_SPREAD_DIJKSTRA; options.spread <= SV_PATH_SPREAD_TILES;
             options.spread++) {
            g_autoptr(SvJob) job = sv_path_flow_job(world, &common, &options);
            g_autoptr(GArray) routes = take_routes(job);
            const SvPathField *field = ((SvPathSummary *)sv_job_answer(job))->field;
            for (gsize cell = 0; cell < sv_path_cell_count(world->map); cell++) {
                g_assert_cmpint(field->arrows[cell] == SV_PATH_NO_WAY, ==,
                                isinf(lengths[cell]) != 0);
                if (!isinf(lengths[cell]))
                    g_assert_cmpfloat_with_epsilon((double)field->distances[cell] / SV_PATH_UNIT,
                                                   lengths[cell], 1e-6);
            }
            assert_route(world->map, &options, (SvPathRoute *)routes->data,
                         lengths[sv_path_cell(world->map, world->start)]);
            if (backend == SV_BACKEND_GPU)
                sv_test_assert_kernels_ran(job, "spread the field");
        }
    }
}

// More goals than the first piles have room for.
static void test_many_goals(SvBackend backend) {
    g_autoptr(SvPathWorld) world = sv_path_world_new(sv_path_map_new(200, 100, 1, NULL));
    for (int i = 0; i < 100 * 100; i++)
        g_array_append_vals(world->goals, &(SvPathPoint){i % 100, i / 100}, 1);
    SvJobOptions common = sv_test_job_options(backend);
    g_autoptr(SvJob) job =
        sv_path_flow_job(world, &common, &(SvPathOptions){.spread = SV_PATH_SPREAD_DIJKSTRA});
    g_array_unref(take_routes(job));
    g_assert_cmpuint(((SvPathSummary *)sv_job_answer(job))->field->farthest, ==,
                     100 * SV_PATH_UNIT);
}

static GBytes *last_snapshot(SvJob *job) {
    GBytes *last = NULL;
    for (GBytes *next; (next = sv_job_take_snapshot(job)); last = next)
        g_clear_pointer(&last, g_bytes_unref);
    return last;
}

// At full speed on the backend, and tick by tick on the CPU, all arrive in the same time.
static void test_units(SvBackend backend) {
    g_autoptr(SvPathWorld) world = generate(SV_PATH_TERRAIN, 60, 1);
    SvPathOptions options = {SV_PATH_FLOW, .units = 2000};
    guint64 ticks[2];
    for (int is_paced = 0; is_paced < 2; is_paced++) {
        SvJobOptions common = sv_test_job_options(is_paced ? SV_BACKEND_CPU : backend);
        g_autoptr(SvJob) job = sv_path_flow_job(world, &common, &options);
        sv_job_watch(job);
        sv_job_set_pace(job, is_paced * 1e9);
        g_array_unref(take_routes(job));
        const SvPathSummary *summary = sv_job_answer(job);
        double farthest = (double)summary->field->farthest / SV_PATH_UNIT;
        g_assert_cmpuint(summary->arrived, ==, 2000);
        g_assert_cmpfloat(summary->ticks, >, farthest);
        g_assert_cmpfloat(summary->ticks, <=, 2 * farthest + 1);
        ticks[is_paced] = summary->ticks;
        g_autoptr(GBytes) bytes = last_snapshot(job);
        const SvPathSnapshot *snapshot = g_bytes_get_data(bytes, NULL);
        for (guint i = 0; i < snapshot->units; i++)
            g_assert_true(sv_path_same(
                (SvPathPoint){snapshot->spots[i].x * 60 / 65535, snapshot->spots[i].y * 60 / 65535},
                g_array_index(world->goals, SvPathPoint, 0)));
        if (common.backend == SV_BACKEND_GPU)
            sv_test_assert_kernels_ran(job, "move the units");
    }
    g_assert_cmpuint(ticks[0], ==, ticks[1]);
}

static void test_steps(SvBackend backend) {
    g_autoptr(SvPathWorld) world = generate(SV_PATH_ROOMS, 40, 1);
    g_autoptr(GArray) queries = sv_path_world_trips(world);
    SvJobOptions common = sv_test_job_options(backend);
    for (SvPathMethod rival = SV_PATH_DIJKSTRA; rival <= SV_PATH_GRAPH; rival++) {
        g_autoptr(SvJob) job = sv_path_route_job(world->map, queries, TRUE, &common,
                                                 &(SvPathOptions){SV_PATH_ASTAR, rival});
        sv_job_watch(job);
        sv_job_step(job);
        sv_job_start(job);
        guint steps = 0, reached = 0;
        for (double lowest_f = 0; sv_job_wait(job, 30) == SV_JOB_RESTING;
             sv_job_step(job), steps++) {
            g_autoptr(GBytes) bytes = last_snapshot(job);
            const SvPathSight *sight =
                ((const SvPathSnapshot *)g_bytes_get_data(bytes, NULL))->sights;
            g_assert_cmpuint(sight->reached, >=, reached);
            reached = sight->reached;
            // The goal is reached but never opened. Nothing else is expanded twice or left out.
            if (!sight->is_done && sight->open) {
                g_assert_cmpuint(sight->reached - sight->open - sight->expanded, <=, 3);
                g_assert_cmpfloat(sight->lowest_f, >=, lowest_f);
                lowest_f = sight->lowest_f;
            }
        }
        g_autoptr(GBytes) bytes = last_snapshot(job);
        const SvPathSight *sights = ((const SvPathSnapshot *)g_bytes_get_data(bytes, NULL))->sights;
        g_assert_cmpuint(steps, >, 20);
        g_assert_cmpfloat(sights[0].length, >, 30);
        g_assert_cmpfloat(sights[0].length, ==, sights[1].length);
        g_assert_cmpint(sights[1].expanded > sights[0].expanded, ==, rival == SV_PATH_DIJKSTRA);
    }
}

static void test_stops(void) {
    g_autoptr(SvPathWorld) world = generate(SV_PATH_NOISE, 300, 1);
    for (int i = 0; i < 100000; i++)
        g_array_append_vals(
            world->queries,
            &(SvPathQuery){world->start, g_array_index(world->goals, SvPathPoint, 0)}, 1);
    SvJobOptions common = sv_test_job_options(SV_BACKEND_CPU);
    for (SvPathOptions options = {SV_PATH_ASTAR, .units = 1e6}; options.method <= SV_PATH_FLOW;
         options.method++) {
        for (int i = 0; i < 2; i++) {
            common.timeout = i ? 0.05 : 0.002;
            g_autoptr(SvJob) job =
                options.method == SV_PATH_FLOW
                    ? sv_path_flow_job(world, &common, &options)
                    : sv_path_route_job(world->map, world->queries, FALSE, &common, &options);
            g_array_unref(take_routes(job));
            g_assert_cmpint(sv_job_outcome(job), ==, SV_OUTCOME_STOPPED);
        }
    }
}

static void test_checker(void) {
    g_autoptr(SvPathMap) map = sv_path_map_new(3, 2, 1, NULL);
    sv_path_row(map, 0)[1] = SV_PATH_WALL;
    const guint64 diagonal = 2 * SV_PATH_DIAGONAL;
    const struct {
        SvPathPoint turns[4];
        guint64 cost;
        gboolean cuts_corners, holds;
    } cases[] = {
        {{{0, 0}, {0, 1}, {2, 1}, {2, 0}}, 4 * SV_PATH_UNIT, FALSE, TRUE},
        {{{0, 0}, {0, 1}, {2, 1}, {2, 0}}, 3 * SV_PATH_UNIT, FALSE, FALSE},
        {{{0, 0}, {0, 1}, {2, 1}, {2, 1}}, 3 * SV_PATH_UNIT, FALSE, FALSE},
        {{{0, 0}, {0, 0}, {0, 0}, {2, 0}}, SV_PATH_UNIT, FALSE, FALSE},
        {{{0, 0}, {0, 0}, {1, 1}, {2, 0}}, 2 * diagonal, FALSE, FALSE},
        {{{0, 0}, {0, 0}, {1, 1}, {2, 0}}, 2 * diagonal, TRUE, TRUE},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GArray) turns =
            g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(SvPathPoint)), cases[i].turns, 4);
        SvPathRoute route = {{{0, 0}, {2, 0}}, TRUE, .cost = cases[i].cost, .turns = turns};
        g_assert_cmpint(sv_path_check_route(
                            map, &(SvPathOptions){.cuts_corners = cases[i].cuts_corners}, &route),
                        ==, cases[i].holds);
    }
}

static void test_generated_maps(void) {
    for (guint seed = 0; seed < 90; seed++) {
        SvPathRecipe recipe = {seed % 6, 4 + seed * 7 % 61, 4 + seed * 5 % 47, 1 + seed % 5};
        g_autoptr(SvPathWorld) world = sv_path_generate(&recipe, seed);
        g_autoptr(SvPathRegions) regions = sv_path_regions_new(world->map);
        g_assert_cmpuint(sv_path_region_at(regions, g_array_index(world->goals, SvPathPoint, 0)),
                         ==, sv_path_region_at(regions, world->start));
        g_assert_true(recipe.kind > SV_PATH_ROOMS || regions->count == 1);
    }
}

void add_search_tests(void) {
    sv_test_add_on_backends("/path/random-maps", test_random_maps);
    sv_test_add_on_backends("/path/routes-repeat", test_routes_repeat);
    sv_test_add_on_backends("/path/long-routes", test_long_routes);
    sv_test_add_on_backends("/path/memory-runs-out", test_memory_runs_out);
    sv_test_add_on_backends("/path/flow-fields", test_flow_fields);
    sv_test_add_on_backends("/path/many-goals", test_many_goals);
    sv_test_add_on_backends("/path/units", test_units);
    sv_test_add_on_backends("/path/steps", test_steps);
    g_test_add_func("/path/stops", test_stops);
    g_test_add_func("/path/checker", test_checker);
    g_test_add_func("/path/generated-maps", test_generated_maps);
}
