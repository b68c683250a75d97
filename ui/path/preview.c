// The route and the level check that follow every edit. Each has one job at a time, which is never
// cut short, so that a drag that outruns the search still sees answers.
#include "ui/path/bench.h"

enum { POLL_MILLISECONDS = 4 };

static const SvJobOptions one_thread = {SV_BACKEND_CPU, .threads = 1};

GArray *sv_path_routes_new(void) {
    GArray *routes = g_array_new(FALSE, FALSE, sizeof(SvPathRoute));
    g_array_set_clear_func(routes, (GDestroyNotify)sv_path_route_clear);
    return routes;
}

void sv_path_routes_add(GArray *routes, gconstpointer more, gsize size) {
    for (const SvPathRoute *route = more; size; size -= sizeof *route, route++) {
        g_array_append_vals(routes, route, 1);
        if (route->turns)
            g_array_ref(route->turns);
    }
}

static SvJob *new_route_job(const SvPathBench *bench) {
    const SvPathWorld *world = sv_path_bench_world(bench);
    SvPathOptions options = {.ways = bench->options.ways,
                             .cuts_corners = bench->options.cuts_corners,
                             .unit_size = bench->options.unit_size,
                             .offers_nearest = TRUE};
    g_autoptr(GArray) trips = sv_path_world_trips(world);
    return bench->options.method == SV_PATH_FLOW
               ? sv_path_flow_job(world, &one_thread, &options)
               : sv_path_route_job(world->map, trips, TRUE, &one_thread, &options);
}

static gboolean take_routes(SvPathBench *bench, SvJob *job) {
    SvPathPreview *preview = &bench->preview;
    const SvPathSummary *summary = sv_job_answer(job);
    gboolean was_in_scene = sv_path_preview_is_in_scene(bench);
    g_array_set_size(preview->routes, 0);
    for (GBytes *result; (result = sv_job_take_result(job, 0)); g_bytes_unref(result))
        sv_path_routes_add(preview->routes, g_bytes_get_data(result, NULL),
                           g_bytes_get_size(result));
    g_clear_pointer(&preview->field, sv_path_field_unref);
    if (summary && summary->field)
        preview->field = sv_path_field_ref(summary->field);
    return was_in_scene || sv_path_preview_is_in_scene(bench);
}

static SvJob *new_level_job(const SvPathBench *bench) {
    g_autoptr(SvPathWorld) world = sv_path_document_to_check(sv_path_bench_document(bench));
    return sv_path_level_job(world, &one_thread, &bench->options);
}

static gboolean take_level(SvPathBench *bench, SvJob *job) {
    g_autoptr(SvPathLevel) old = bench->preview.level;
    const SvPathLevel *level = sv_job_answer(job);
    bench->preview.level = level ? sv_path_level_ref(level) : NULL;
    sv_path_bench_follow_level(bench);
    return !old || !level || old->map != level->map ||
           memcmp(old->reach, level->reach, sv_path_cell_count(level->map)) != 0;
}

static void start(SvPathErrand *errand) {
    errand->job = errand->new_job(errand->bench);
    errand->is_stale = FALSE;
    sv_job_start(errand->job);
}

static gboolean poll_job(gpointer data) {
    SvPathErrand *errand = data;
    SvPathBench *bench = errand->bench;
    if (sv_job_state(errand->job) != SV_JOB_ENDED)
        return G_SOURCE_CONTINUE;
    (errand->take(bench, errand->job) ? sv_canvas_invalidate : sv_canvas_redraw)(bench->canvas);
    g_clear_pointer(&errand->job, sv_job_discard);
    if (errand->is_stale)
        start(errand);
    else
        errand->poll = 0;
    sv_path_bench_tell(bench);
    return errand->job != NULL;
}

static void request(SvPathErrand *errand) {
    errand->is_stale = TRUE;
    if (errand->job)
        return;
    start(errand);
    errand->poll = g_timeout_add(POLL_MILLISECONDS, poll_job, errand);
}

static void cancel(SvPathErrand *errand) {
    g_clear_handle_id(&errand->poll, g_source_remove);
    g_clear_pointer(&errand->job, sv_job_discard);
}

void sv_path_preview_init(SvPathBench *bench) {
    bench->preview = (SvPathPreview){{bench, new_route_job, take_routes},
                                     {bench, new_level_job, take_level},
                                     sv_path_routes_new()};
}

void sv_path_preview_request(SvPathBench *bench) {
    request(&bench->preview.finding);
    request(&bench->preview.checking);
}

void sv_path_preview_clear(SvPathPreview *preview) {
    cancel(&preview->finding);
    cancel(&preview->checking);
    g_clear_pointer(&preview->field, sv_path_field_unref);
    g_clear_pointer(&preview->level, sv_path_level_unref);
    g_array_set_size(preview->routes, 0);
}

const SvPathRoute *sv_path_preview_offer(const SvPathPreview *preview) {
    for (guint i = 0; i < preview->routes->len; i++)
        if (g_array_index(preview->routes, SvPathRoute, i).has_nearest)
            return &g_array_index(preview->routes, SvPathRoute, i);
    return NULL;
}
