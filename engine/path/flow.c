// The job that makes a flow field and lets it be followed.
#include "engine/path/flow.h"

#include "engine/path/bits.h"
#include "engine/path/check.h"
#include "engine/path/footprint.h"

enum { ROWS_IN_A_PART = 16 };
constexpr double CPU_CELLS_A_SECOND = 3e7;

SvPathField *sv_path_field_ref(const SvPathField *field) {
    return g_atomic_rc_box_acquire((SvPathField *)field);
}

static void clear_field(gpointer data) {
    SvPathField *field = data;
    sv_path_map_unref(field->map);
    g_free(field->distances);
    g_free(field->arrows);
}

void sv_path_field_unref(SvPathField *field) {
    g_atomic_rc_box_release_full(field, clear_field);
}

static SvPathField *new_field(const SvPathMap *map) {
    SvPathField *field = g_atomic_rc_box_new0(SvPathField);
    *field = (SvPathField){sv_path_map_ref(map), g_new(guint64, sv_path_cell_count(map)),
                           g_malloc(sv_path_cell_count(map))};
    return field;
}

static GArray *free_goal_cells(const SvPathMap *map, const GArray *goals) {
    GArray *cells = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < goals->len; i++) {
        guint32 cell = sv_path_cell(map, g_array_index(goals, SvPathPoint, i));
        if (map->costs[cell] && g_hash_table_add(seen, GUINT_TO_POINTER(cell)))
            g_array_append_val(cells, cell);
    }
    return cells;
}

typedef struct {
    const SvPathField *field;
    const SvPathOptions *options;
    gint has_failed;
    guint32 goals, reached;
    guint64 below_farthest; // the complement, so that a minimum finds it
} Inspection;

static void inspect_rows(gpointer data, gsize begin, gsize end, int worker) {
    Inspection *inspection = data;
    const SvPathField *field = inspection->field;
    if (!sv_path_check_field(field, inspection->options, (int)begin, (int)end))
        g_atomic_int_set(&inspection->has_failed, TRUE);
    guint32 goals = 0, reached = 0;
    guint64 farthest = 0;
    for (gsize cell = (begin + 1) * field->map->stride; cell < (end + 1) * field->map->stride;
         cell++) {
        goals += field->arrows[cell] == SV_PATH_AT_GOAL;
        reached += field->arrows[cell] != SV_PATH_NO_WAY;
        farthest =
            MAX(farthest, field->arrows[cell] == SV_PATH_NO_WAY ? 0 : field->distances[cell]);
    }
    sv_atomic_add32(&inspection->goals, goals);
    sv_atomic_add32(&inspection->reached, reached);
    sv_atomic_min64(&inspection->below_farthest, ~farthest);
}

static gboolean inspect(SvJob *job, SvPathField *field, const GArray *goal_cells) {
    Inspection inspection = {field, sv_job_options(job), .below_farthest = G_MAXUINT64};
    sv_pool_for(sv_job_threads(job), field->map->height, ROWS_IN_A_PART, inspect_rows, &inspection);
    for (guint i = 0; i < goal_cells->len; i++)
        inspection.has_failed |= field->distances[g_array_index(goal_cells, guint32, i)] != 0;
    field->reached = inspection.reached;
    field->farthest = ~inspection.below_farthest;
    return !inspection.has_failed && inspection.goals == goal_cells->len;
}

SvPathRoute sv_path_field_follow(const SvPathField *field, SvPathPoint point) {
    guint32 cell = sv_path_cell(field->map, point);
    SvPathRoute route = {
        {point, point}, field->arrows[cell] != SV_PATH_NO_WAY, .cost = field->distances[cell]};
    if (!route.is_found)
        return route;
    route.turns = g_array_new(FALSE, FALSE, sizeof point);
    sv_path_turn_to(route.turns, point);
    for (guint arrow; (arrow = field->arrows[sv_path_cell(field->map, point)]) != SV_PATH_AT_GOAL;)
        sv_path_turn_to(route.turns, point = sv_path_moved(point, arrow, 1));
    route.query.goal = point;
    return route;
}

static gboolean deliver_route(SvJob *job, const SvPathWorld *world, SvPathSummary *summary) {
    SvPathRoute route = sv_path_field_follow(summary->field, world->start);
    if (!route.is_found && world->goals->len)
        route.query.goal = g_array_index(world->goals, SvPathPoint, 0);
    const SvPathOptions *options = sv_job_options(job);
    gboolean holds = !route.is_found ||
                     (sv_path_check_route(summary->field->map, options, &route) &&
                      sv_path_check_clearance(world->map, sv_path_unit_size(options), route.turns));
    if (holds)
        sv_job_deliver(job, sv_path_result_new(&route, 1));
    summary->answered = 1;
    summary->found = route.is_found;
    sv_path_route_clear(&route);
    return holds;
}

static SvOutcome spread(SvJob *job, SvPathField *field, const GArray *goal_cells, GError **error) {
    const SvPathOptions *options = sv_job_options(job);
    double cpu_seconds =
        sv_job_is_followed(job) ? 0 : (double)sv_path_cell_count(field->map) / CPU_CELLS_A_SECOND;
    SvStream *stream = sv_job_gpu(job, cpu_seconds);
    sv_job_begin_phase(job, "spread the field");
    if (options->spread ? options->spread == SV_PATH_SPREAD_TILES : stream != NULL)
        return sv_path_spread_by_tiles(job, stream, field, goal_cells);
    return sv_path_spread_by_dijkstra(job, stream, field, goal_cells, error);
}

static void free_summary(gpointer data) {
    g_clear_pointer(&((SvPathSummary *)data)->field, sv_path_field_unref);
    g_free(data);
}

static SvOutcome run_job(SvJob *job, GError **error) {
    const SvPathWorld *world = sv_job_problem(job);
    const SvPathOptions *options = sv_job_options(job);
    SvPathSummary *summary = g_new0(SvPathSummary, 1);
    summary->method = SV_PATH_FLOW;
    sv_job_set_answer(job, summary, free_summary);
    g_autoptr(SvPathMap) map = sv_path_map_for_unit(world->map, sv_path_unit_size(options));
    g_autoptr(GArray) goal_cells = free_goal_cells(map, world->goals);
    g_autoptr(SvPathField) field = new_field(map);
    SvOutcome outcome = spread(job, field, goal_cells, error);
    if (outcome != SV_OUTCOME_DONE)
        return outcome;
    sv_job_begin_phase(job, "check");
    summary->field = sv_path_field_ref(field);
    if (!inspect(job, field, goal_cells) ||
        (world->has_start && !deliver_route(job, world, summary))) {
        sv_error_set(error, SV_ERROR_CHECK, (SvPlace){}, "the flow field failed its check");
        return SV_OUTCOME_FAILED;
    }
    sv_job_set_work(job, "cells", field->reached);
    sv_job_note(job, "cells that reach a goal", "%u", field->reached);
    if (sv_job_is_watched(job))
        sv_job_publish(job,
                       sv_path_snapshot_wrap(&(SvPathSnapshot){.field = sv_path_field_ref(field)}));
    if (!options->units || !field->reached)
        return SV_OUTCOME_DONE;
    sv_job_begin_phase(job, "move the units");
    return sv_path_march_units(job, summary);
}

SvJob *sv_path_flow_job(const SvPathWorld *world, const SvJobOptions *common,
                        const SvPathOptions *options) {
    static const SvSolver solver = {&sv_path_option_table, run_job};
    return sv_job_new(&solver, sv_path_world_copy(world), (GDestroyNotify)sv_path_world_free,
                      common, options);
}
