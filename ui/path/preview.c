// The route that follows every edit. One job runs at a time and is never cut short, so that a drag
// that outruns the search still sees answers.
#include "ui/path/bench.h"

enum { POLL_MILLISECONDS = 4 };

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

static void start_job(SvPathBench *bench) {
    const SvPathWorld *world = sv_path_bench_world(bench);
    SvPathOptions options = {.ways = bench->options.ways,
                             .cuts_corners = bench->options.cuts_corners};
    SvJobOptions common = {SV_BACKEND_CPU, .threads = 1};
    g_autoptr(GArray) trips = sv_path_world_trips(world);
    bench->preview.job = bench->options.method == SV_PATH_FLOW
                             ? sv_path_flow_job(world, &common, &options)
                             : sv_path_route_job(world->map, trips, TRUE, &common, &options);
    bench->preview.is_stale = FALSE;
    sv_job_start(bench->preview.job);
}

static void take_answer(SvPathPreview *preview) {
    const SvPathSummary *summary = sv_job_answer(preview->job);
    g_array_set_size(preview->routes, 0);
    for (GBytes *result; (result = sv_job_take_result(preview->job, 0)); g_bytes_unref(result))
        sv_path_routes_add(preview->routes, g_bytes_get_data(result, NULL),
                           g_bytes_get_size(result));
    g_clear_pointer(&preview->field, sv_path_field_unref);
    if (summary && summary->field)
        preview->field = sv_path_field_ref(summary->field);
    g_clear_pointer(&preview->job, sv_job_discard);
}

static gboolean poll_job(gpointer self) {
    SvPathBench *bench = self;
    SvPathPreview *preview = &bench->preview;
    if (sv_job_state(preview->job) != SV_JOB_ENDED)
        return G_SOURCE_CONTINUE;
    gboolean was_in_scene = sv_path_preview_is_in_scene(bench);
    take_answer(preview);
    if (preview->is_stale)
        start_job(bench);
    else
        preview->poll = 0;
    (was_in_scene || sv_path_preview_is_in_scene(bench) ? sv_canvas_invalidate
                                                        : sv_canvas_redraw)(bench->canvas);
    sv_path_bench_tell(bench);
    return preview->job != NULL;
}

void sv_path_preview_request(SvPathBench *bench) {
    bench->preview.is_stale = TRUE;
    if (bench->preview.job)
        return;
    start_job(bench);
    bench->preview.poll = g_timeout_add(POLL_MILLISECONDS, poll_job, bench);
}

void sv_path_preview_clear(SvPathPreview *preview) {
    g_clear_handle_id(&preview->poll, g_source_remove);
    g_clear_pointer(&preview->job, sv_job_discard);
    g_clear_pointer(&preview->field, sv_path_field_unref);
    g_array_set_size(preview->routes, 0);
}
