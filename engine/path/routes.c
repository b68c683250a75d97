// The job that answers queries.
#include "engine/path/check.h"
#include "engine/path/finder.h"
#include "engine/path/footprint.h"
#include "engine/path/graph.h"

#include "kernels/runtime/cpu.h"
#include "kernels/runtime/pool.h"

enum {
    LEAST_QUERIES_FOR_CORNERS = 100,
    LEAST_QUERIES_FOR_A_GRAPH_OF_CELLS = 1000,
    MOST_NODES_FOR_QUICK_JUMPS = 150,
    TRIPS_FOR_A_THREAD = 128,
    TRIPS_FOR_THE_GPU = 1 << 14,
    TRIPS_IN_A_PART = 8,
    // Beyond this, more searches at once cost more to set up than they gain.
    MOST_SEARCHES = 2048,
};

typedef struct {
    SvPathMap *map;
    GArray *queries;
    gboolean keeps_turns;
} Problem;

// One method's way through the queries.
typedef struct {
    SvPathMethod method;
    SvPathFinder *finder;
    SvPathRoute *routes; // of the batch at hand
    SvPathTrip *trips;   // those that need a search
    guint route_count, trip_count, unsettled;
} Runner;

typedef struct {
    SvJob *job;
    const Problem *problem;
    const SvPathOptions *options;
    const SvPathMap *map; // as the unit finds it
    Runner runners[2];
    guint runner_count;
    gboolean shows_search;
    SvPathSummary *summary;
    SvPathRegions *regions; // once they are needed
    guint delivered;        // of the batch at hand
} Run;

void sv_path_route_clear(SvPathRoute *route) {
    g_clear_pointer(&route->turns, g_array_unref);
}

// A graph of every cell is slow to make, and pays only where there are no jump points.
static SvPathMethod choose_method(const SvPathGrid *grid, gboolean is_uniform, guint count) {
    if (!is_uniform)
        return count >= LEAST_QUERIES_FOR_A_GRAPH_OF_CELLS ? SV_PATH_GRAPH : SV_PATH_ASTAR;
    return count >= LEAST_QUERIES_FOR_CORNERS && sv_path_bends_at_corners(grid) ? SV_PATH_GRAPH
                                                                                : SV_PATH_JUMPS;
}

// On open ground a search by jumps is over before one on the graph has got going.
static SvPathFinder *jump_finder_if_quick(const SvPathFinder *base, const GArray *queries) {
    SvPathFinder *finder = sv_path_jump_finder_new(base);
    if (sv_path_jumps_are_few(finder, queries, MOST_NODES_FOR_QUICK_JUMPS))
        return finder;
    finder->free(finder);
    return NULL;
}

static gboolean make_finder(Run *run, Runner *runner, GError **error) {
    guint cheapest, dearest, count = run->problem->queries->len;
    sv_path_map_cost_range(run->map, &cheapest, &dearest);
    gboolean is_chosen = runner->method == SV_PATH_AUTO;
    SvPathFinder base = {run->job, run->map, sv_path_grid(run->map, run->options),
                         run->shows_search ? 1 : CLAMP(count, 1, MOST_SEARCHES)};
    if (is_chosen)
        runner->method = choose_method(&base.grid, cheapest == dearest, count);
    if (is_chosen && runner->method == SV_PATH_GRAPH && cheapest == dearest &&
        (runner->finder = jump_finder_if_quick(&base, run->problem->queries)))
        runner->method = SV_PATH_JUMPS;
    if (runner->finder)
        return TRUE;
    if (runner->method == SV_PATH_GRAPH) {
        g_autoptr(GError) failure = NULL;
        runner->finder = sv_path_graph_finder_new(&base, count, &failure);
        if (!failure)
            return runner->finder != NULL;
        if (!is_chosen) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return FALSE;
        }
        runner->method = cheapest == dearest ? SV_PATH_JUMPS : SV_PATH_ASTAR;
    }
    if (runner->method == SV_PATH_JUMPS && cheapest != dearest)
        return sv_fail(error, SV_ERROR_UNSUPPORTED,
                       "jump point search needs all ground to cost the same, and here it costs %u "
                       "to %u; use A*",
                       cheapest, dearest);
    runner->finder = runner->method == SV_PATH_JUMPS
                         ? sv_path_jump_finder_new(&base)
                         : sv_path_cell_finder_new(&base, runner->method == SV_PATH_DIJKSTRA);
    return TRUE;
}

static void clear_batch(Runner *runner) {
    for (guint i = 0; i < runner->route_count; i++)
        sv_path_route_clear(runner->routes + i);
    for (guint i = 0; i < runner->trip_count; i++)
        g_clear_pointer(&runner->trips[i].states, g_array_unref);
    g_clear_pointer(&runner->routes, g_free);
    g_clear_pointer(&runner->trips, g_free);
    runner->route_count = runner->trip_count = runner->unsettled = 0;
}

static guint32 region_at(Run *run, SvPathPoint point) {
    if (!run->regions)
        run->regions = sv_path_regions_new(run->map);
    return sv_path_region_at(run->regions, point);
}

// Until it is delivered, a route to the nearest cell has that as its goal.
static void aim_at_nearest(Run *run, SvPathRoute *route) {
    guint32 home = region_at(run, route->query.start);
    route->has_nearest = home != SV_PATH_NO_REGION && home != region_at(run, route->query.goal);
    if (route->has_nearest)
        route->query.goal = route->nearest =
            sv_path_nearest_cell(run->regions, home, route->query.goal);
}

static void begin_batch(Run *run, Runner *runner, guint count, SvStream *stream) {
    const SvPathMap *map = run->map;
    clear_batch(runner);
    runner->routes = g_new0(SvPathRoute, runner->route_count = count);
    runner->trips = g_new0(SvPathTrip, count);
    for (guint i = 0; i < count; i++) {
        SvPathRoute *route = runner->routes + i;
        route->query =
            g_array_index(run->problem->queries, SvPathQuery, run->summary->answered + i);
        if (run->options->offers_nearest)
            aim_at_nearest(run, route);
        if (map->costs[sv_path_cell(map, route->query.start)] &&
            map->costs[sv_path_cell(map, route->query.goal)])
            runner->trips[runner->trip_count++].route = route;
    }
    runner->finder->begin(runner->finder, stream, runner->trips, runner->trip_count);
}

typedef struct {
    const Run *run;
    const Runner *runner;
    GPtrArray *trips;
    gint has_failed;
} Settling;

static void settle_part(gpointer data, gsize begin, gsize end, int worker) {
    Settling *settling = data;
    const Run *run = settling->run;
    g_autoptr(GArray) turns = g_array_new(FALSE, FALSE, sizeof(SvPathPoint));
    for (gsize i = begin; i < end; i++) {
        SvPathTrip *trip = settling->trips->pdata[i];
        trip->route->turns = g_array_set_size(turns, 0);
        settling->runner->finder->unfold(settling->runner->finder, trip);
        if (!sv_path_check_route(run->map, run->options, trip->route) ||
            !sv_path_check_clearance(run->problem->map, sv_path_unit_size(run->options), turns))
            g_atomic_int_set(&settling->has_failed, TRUE);
        trip->route->turns = run->problem->keeps_turns ? g_array_copy(turns) : NULL;
        g_clear_pointer(&trip->states, g_array_unref);
    }
}

// Unfolds and checks the trips whose search has ended since the last call.
static gboolean settle(Run *run, Runner *runner, GError **error) {
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    Settling settling = {run, runner, found};
    for (guint i = runner->unsettled; i < runner->trip_count; i++) {
        SvPathTrip *trip = runner->trips + i;
        runner->unsettled += i == runner->unsettled && trip->is_searched;
        if (trip->states && trip->route->is_found) {
            g_ptr_array_add(found, trip);
        } else if (trip->states) {
            settling.has_failed |=
                region_at(run, trip->route->query.start) == region_at(run, trip->route->query.goal);
            g_clear_pointer(&trip->states, g_array_unref);
        }
    }
    if (found->len) {
        sv_job_begin_phase(run->job, "unfold and check");
        sv_pool_for(sv_job_threads(run->job), found->len, TRIPS_IN_A_PART, settle_part, &settling);
        sv_job_begin_phase(run->job, "search");
    }
    return !settling.has_failed ||
           sv_fail(error, SV_ERROR_CHECK, "an answer of %s failed its check",
                   sv_path_methods[runner->method].label);
}

GBytes *sv_path_result_new(const SvPathRoute *routes, guint count) {
    GArray *copies = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *routes), routes, count);
    g_array_set_clear_func(copies, (GDestroyNotify)sv_path_route_clear);
    for (guint i = 0; i < count; i++)
        if (routes[i].turns)
            g_array_ref(routes[i].turns);
    return g_bytes_new_with_free_func(copies->data, count * sizeof *routes,
                                      (GDestroyNotify)g_array_unref, copies);
}

static gboolean is_busy(const Runner *runner) {
    return runner->unsettled < runner->trip_count;
}

static void deliver(Run *run) {
    const Runner *runner = run->runners;
    guint end = is_busy(runner) ? runner->trips[runner->unsettled].route - runner->routes
                                : runner->route_count;
    for (guint i = run->delivered; i < end; i++) {
        runner->routes[i].is_found &= !runner->routes[i].has_nearest;
        runner->routes[i].query = g_array_index(run->problem->queries, SvPathQuery,
                                                run->summary->answered + i - run->delivered);
    }
    if (end > run->delivered)
        sv_job_deliver(run->job,
                       sv_path_result_new(runner->routes + run->delivered, end - run->delivered));
    for (; run->delivered < end; run->delivered++) {
        run->summary->answered++;
        run->summary->found += runner->routes[run->delivered].is_found;
    }
    sv_job_set_work(run->job, "nodes", runner->finder->expanded(runner->finder));
    sv_job_set_share(run->job, (double)run->summary->answered / run->problem->queries->len);
}

static void publish(Run *run) {
    SvPathSnapshot snapshot = {.answered = run->summary->answered};
    for (guint i = 0; run->shows_search && i < run->runner_count; i++) {
        const Runner *runner = run->runners + i;
        SvPathSight *sight = snapshot.sights + snapshot.sight_count++;
        *sight = (SvPathSight){runner->method, runner->routes->query, !is_busy(runner),
                               runner->finder->expanded(runner->finder), runner->routes->length};
        if (runner->trip_count)
            runner->finder->look(runner->finder, sight);
        if (runner->routes->turns)
            sight->turns = g_array_ref(runner->routes->turns);
    }
    sv_job_publish(run->job, sv_path_snapshot_wrap(&snapshot));
}

// Side by side, the method that has expanded fewer nodes goes next.
static Runner *next_runner(Run *run) {
    Runner *first = run->runners, *second = first + run->runner_count - 1;
    if (is_busy(first) && is_busy(second))
        return second->finder->expanded(second->finder) < first->finder->expanded(first->finder)
                   ? second
                   : first;
    return is_busy(first) ? first : is_busy(second) ? second : NULL;
}

static SvOutcome finish_batch(Run *run, GError **error) {
    SvJob *job = run->job;
    for (Runner *runner; (runner = next_runner(run));) {
        gboolean is_followed = sv_job_is_followed(job), steps = is_followed && run->shows_search;
        if (!(steps ? sv_job_await_step(job) : sv_job_checkpoint(job)))
            return SV_OUTCOME_STOPPED;
        if (!runner->finder->advance(runner->finder, steps, error) || !settle(run, runner, error))
            return SV_OUTCOME_FAILED;
        deliver(run);
        if (sv_job_wants_snapshot(job) && next_runner(run))
            publish(run);
    }
    deliver(run);
    const SvPathRoute *ours = run->runners[0].routes, *theirs = run->runners[1].routes;
    if (theirs && ours->is_found && ours->cost != theirs->cost) {
        sv_error_set(error, SV_ERROR_CHECK, (SvPlace){}, "the two methods disagree");
        return SV_OUTCOME_FAILED;
    }
    return SV_OUTCOME_DONE;
}

static SvOutcome answer_all(Run *run, GError **error) {
    SvJob *job = run->job;
    guint total = run->problem->queries->len, threads = sv_job_threads(job);
    SvOutcome outcome = SV_OUTCOME_DONE;
    double began = sv_now();
    sv_job_begin_phase(job, "search");
    for (guint done; outcome == SV_OUTCOME_DONE && (done = run->summary->answered) < total;) {
        double seconds_left = done ? (sv_now() - began) / done * (total - done) : 0;
        SvStream *stream = run->summary->method == SV_PATH_JUMPS && run->runner_count == 1
                               ? NULL
                               : sv_job_gpu(job, run->shows_search ? 0 : seconds_left);
        // Batches on the CPU start small, so that a slow search soon learns that the GPU pays.
        guint count = run->shows_search ? 1
                      : stream          ? TRIPS_FOR_THE_GPU
                                        : CLAMP(done, 2 * threads, TRIPS_FOR_A_THREAD * threads);
        run->delivered = 0;
        for (guint i = 0; i < run->runner_count; i++)
            begin_batch(run, run->runners + i, MIN(count, total - done), stream);
        outcome = finish_batch(run, error);
        if (sv_job_is_watched(job) && outcome != SV_OUTCOME_FAILED)
            publish(run);
    }
    return outcome;
}

static SvOutcome run_job(SvJob *job, GError **error) {
    const SvPathOptions *options = sv_job_options(job);
    const Problem *problem = sv_job_problem(job);
    g_autoptr(SvPathMap) map = sv_path_map_for_unit(problem->map, sv_path_unit_size(options));
    Run run = {job, problem, options, map, {{options->method}, {options->rival}}};
    run.shows_search = sv_job_is_watched(job) && run.problem->queries->len <= SV_PATH_MOST_SHOWN;
    run.runner_count = run.shows_search && options->rival ? 2 : 1;
    run.summary = g_new0(SvPathSummary, 1);
    sv_job_set_answer(job, run.summary, g_free);
    sv_job_begin_phase(job, "prepare");
    gboolean is_ready = TRUE;
    for (guint i = 0; is_ready && i < run.runner_count; i++)
        is_ready = make_finder(&run, run.runners + i, error);
    run.summary->method = run.runners[0].method;
    SvOutcome outcome = is_ready ? answer_all(&run, error)
                        : *error ? SV_OUTCOME_FAILED
                                 : SV_OUTCOME_STOPPED;
    sv_job_begin_phase(job, "tidy up");
    for (guint i = 0; i < run.runner_count && run.runners[i].finder; i++) {
        SvPathFinder *finder = run.runners[i].finder;
        run.summary->expanded[i] = finder->expanded(finder);
        finder->free(finder);
        clear_batch(run.runners + i);
    }
    g_clear_pointer(&run.regions, sv_path_regions_free);
    sv_job_note(job, "method", "%s", sv_path_methods[run.summary->method].name);
    sv_job_note(job, "nodes expanded", "%" G_GUINT64_FORMAT, run.summary->expanded[0]);
    return outcome;
}

static void free_problem(gpointer data) {
    Problem *problem = data;
    sv_path_map_unref(problem->map);
    g_array_unref(problem->queries);
    g_free(problem);
}

SvJob *sv_path_route_job(const SvPathMap *map, GArray *queries, gboolean keeps_turns,
                         const SvJobOptions *common, const SvPathOptions *options) {
    static const SvSolver solver = {&sv_path_option_table, run_job};
    Problem problem = {sv_path_map_ref(map), g_array_ref(queries), keeps_turns};
    return sv_job_new(&solver, g_memdup2(&problem, sizeof problem), free_problem, common, options);
}
