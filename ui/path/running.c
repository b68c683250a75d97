// A run: its job, its plots, and what is said about it.
#include "engine/core/output.h"
#include "ui/path/bench.h"
#include "ui/plot.h"

#include <math.h>

SvJob *sv_path_bench_start(gpointer self, const SvJobOptions *common, gconstpointer chosen,
                           GError **error) {
    SvPathBench *bench = self;
    const SvPathWorld *world = sv_path_bench_world(bench);
    SvPathOptions options = *(const SvPathOptions *)chosen;
    g_array_set_size(bench->routes, 0);
    for (gsize i = 0; i < G_N_ELEMENTS(bench->plots); i++)
        sv_plot_remove_series(bench->plots[i]);
    bench->series = 0;
    bench->runs_scenario = bench->wants_scenario;
    bench->runs_check = options.method == SV_PATH_CHECK && !bench->runs_scenario;
    options.units = options.method == SV_PATH_FLOW && !bench->runs_scenario ? options.units : 0;
    if (bench->runs_scenario) {
        g_array_set_size(bench->answers, 0);
        options.method = options.method >= SV_PATH_FLOW ? SV_PATH_AUTO : options.method;
        options.rival = SV_PATH_AUTO;
        return sv_path_route_job(world->map, world->queries, TRUE, common, &options);
    }
    if (options.method == SV_PATH_FLOW)
        return sv_path_flow_job(world, common, &options);
    if (bench->runs_check) {
        g_autoptr(SvPathWorld) level = sv_path_document_to_check(sv_path_bench_document(bench));
        return sv_path_level_job(level, common, &options);
    }
    // For watching, the quickest method is the least telling.
    if (options.method == SV_PATH_AUTO && sv_page_pace(bench->page) > 0)
        options.method = SV_PATH_ASTAR;
    g_autoptr(GArray) trips = sv_path_world_trips(world);
    return sv_path_route_job(world->map, trips, TRUE, common, &options);
}

void sv_path_bench_describe(gpointer self, SvRecipe *recipe) {
    SvPathBench *bench = self;
    g_autoptr(SvPathWorld) world = bench->runs_check
                                       ? sv_path_document_to_check(sv_path_bench_document(bench))
                                       : sv_path_world_copy(sv_path_bench_world(bench));
    if (!bench->runs_check)
        sv_command_add(recipe->arguments, "--paths");
    else if (world->queries->len) // its file may be a scenario, which a check does not take
        recipe->part = sv_path_document_copy(sv_path_bench_document(bench));
    if (bench->runs_scenario)
        return;
    if (world->has_start)
        g_string_append_printf(recipe->arguments, " --from %d,%d", world->start.x, world->start.y);
    for (guint i = 0; i < world->goals->len; i++) {
        SvPathPoint goal = g_array_index(world->goals, SvPathPoint, i);
        g_string_append_printf(recipe->arguments, " --to %d,%d", goal.x, goal.y);
    }
}

void sv_path_bench_take_result(gpointer self, GBytes *result) {
    SvPathBench *bench = self;
    sv_path_routes_add(bench->runs_scenario ? bench->answers : bench->routes,
                       g_bytes_get_data(result, NULL), g_bytes_get_size(result));
    sv_path_bench_follow_scenario(bench);
    if (bench->runs_scenario)
        sv_path_bench_tell(bench);
}

void sv_path_bench_record(gpointer self, GBytes *bytes) {
    SvPathBench *bench = self;
    const SvPathSnapshot *snapshot = g_bytes_get_data(bytes, NULL);
    for (guint i = 0; i < snapshot->sight_count && !bench->runs_scenario; i++) {
        const SvPathSight *sight = snapshot->sights + i;
        if (isnan(sight->lowest_f) || !sight->reached)
            continue;
        for (; bench->series <= i; bench->series++)
            for (gsize plot = 0; plot < G_N_ELEMENTS(bench->plots); plot++)
                sv_plot_add_series(bench->plots[plot],
                                   _(sv_path_methods[snapshot->sights[bench->series].method].label),
                                   sv_category(bench->series));
        sv_plot_append(bench->plots[0], i, (double)sight->expanded, sight->open);
        sv_plot_append(bench->plots[1], i, (double)sight->expanded, sight->lowest_f);
    }
}

void sv_path_bench_show(gpointer self, GBytes *bytes) {
    SvPathBench *bench = self;
    bench->snapshot = bench->runs_scenario ? NULL : bytes;
    const SvPathSnapshot *snapshot = sv_path_bench_snapshot(bench);
    double expanded = NAN;
    for (guint i = 0; snapshot && !sv_page_is_live(bench->page) && i < snapshot->sight_count; i++)
        expanded = fmax(expanded, (double)snapshot->sights[i].expanded);
    for (gsize i = 0; i < G_N_ELEMENTS(bench->plots); i++)
        sv_plot_set_cursor(bench->plots[i], expanded);
    sv_canvas_invalidate(bench->canvas);
    sv_path_bench_tell(bench);
}

static void set_length(SvPage *page, guint index, const char *caption, double length) {
    g_autofree char *text =
        isnan(length) ? NULL : g_strdup_printf("%.*f", length < 1e4 ? 2 : 0, length);
    sv_page_set_figure(page, index, caption, text);
}

static void set_count(SvPage *page, guint index, const char *caption, double count) {
    g_autofree char *text = isnan(count) ? NULL : sv_format_quantity(count);
    sv_page_set_figure(page, index, caption, text);
}

static const SvPathRoute *shortest_of(const GArray *routes) {
    const SvPathRoute *shortest = NULL;
    for (guint i = 0; i < routes->len; i++) {
        const SvPathRoute *route = &g_array_index(routes, SvPathRoute, i);
        if (route->is_found && (!shortest || route->length < shortest->length))
            shortest = route;
    }
    return shortest;
}

static void tell_of_preview(SvPathBench *bench) {
    const SvPathRoute *route = shortest_of(bench->preview.routes);
    gboolean has_many = sv_path_bench_world(bench)->goals->len > 1;
    set_length(bench->page, 0, _("length"), route ? route->length : NAN);
    set_count(bench->page, 1, _("steps"), route ? (double)route->steps : NAN);
    const SvPathRoute *offer = sv_path_preview_offer(&bench->preview);
    if (offer)
        sv_page_say(
            bench->page,
            _("No route to %d, %d. The nearest reachable cell is %d, %d, by a route of %.2f"),
            offer->query.goal.x, offer->query.goal.y, offer->nearest.x, offer->nearest.y,
            offer->length);
    else if (route)
        sv_page_say(bench->page,
                    _("The shortest route%s is %.2f long. Drag its ends or paint the map, or press "
                      "Run to watch the search"),
                    has_many ? _(" to a goal") : "", route->length);
    else if (bench->preview.routes->len && bench->options.method != SV_PATH_FLOW)
        sv_page_say(bench->page, _("No route: the unit does not fit at the start"));
    else if (bench->preview.routes->len)
        sv_page_say(bench->page, has_many ? _("No route: walls part the start from every goal")
                                          : _("No route: walls part the start from the goal"));
    sv_page_set_figure(bench->page, 2, _("expanded"), NULL);
    sv_page_set_figure(bench->page, 3, _("open"), NULL);
}

static void append_sight(GString *text, const SvPathSight *sight) {
    guint count = sight->in_hand ? sight->in_hand->len : 0;
    g_string_append_printf(text, "%s%s ", text->len ? ". " : "",
                           _(sv_path_methods[sight->method].label));
    if (sight->is_done && sight->turns)
        g_string_append_printf(text, _("found a route of %.2f after %" PRIu64 " nodes"),
                               sight->length, sight->expanded);
    else if (sight->is_done)
        g_string_append(text, _("found no route"));
    else if (count == 1)
        g_string_append_printf(text, _("next expands %d, %d, with f = %.2f"),
                               g_array_index(sight->in_hand, SvPathPoint, 0).x,
                               g_array_index(sight->in_hand, SvPathPoint, 0).y, sight->lowest_f);
    else if (count)
        g_string_append_printf(text, _("next expands %u nodes, from f = %.2f"), count,
                               sight->lowest_f);
    else
        g_string_append(text, sight->open ? _("passes over nodes since reached more cheaply")
                                          : _("is searching"));
}

static void tell_of_search(SvPathBench *bench, const SvPathSnapshot *snapshot) {
    const SvPathSight *first = snapshot->sights, *second = first + 1;
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < snapshot->sight_count; i++)
        append_sight(text, first + i);
    sv_page_say(bench->page, "%s", text->str);
    set_length(bench->page, 0, _("length"),
               first->turns                                 ? first->length
               : snapshot->sight_count > 1 && second->turns ? second->length
                                                            : NAN);
    if (first->turns && snapshot->answered && snapshot->answered <= bench->routes->len)
        set_count(bench->page, 1, _("steps"),
                  g_array_index(bench->routes, SvPathRoute, snapshot->answered - 1).steps);
    else
        set_length(bench->page, 1, _("lowest f"), first->open ? first->lowest_f : NAN);
    for (guint i = 0; snapshot->sight_count > 1 && i < snapshot->sight_count; i++) {
        g_autofree char *caption =
            g_strdup_printf(_("nodes, %s"), _(sv_path_methods[first[i].method].label));
        set_count(bench->page, 2 + i, caption, (double)first[i].expanded);
    }
    if (snapshot->sight_count == 1) {
        set_count(bench->page, 2, _("expanded"), (double)first->expanded);
        set_count(bench->page, 3, _("open"), first->open);
    }
}

static void tell_of_flow(SvPathBench *bench, const SvPathSnapshot *snapshot) {
    guint reached = snapshot->field ? snapshot->field->reached : snapshot->sights->reached;
    const SvPathRoute *route = snapshot->field ? shortest_of(bench->routes) : NULL;
    set_length(bench->page, 0, _("length from the start"), route ? route->length : NAN);
    set_count(bench->page, 1, _("cells reached"), reached);
    set_count(bench->page, 2, _("units under way"),
              snapshot->spots ? (double)(snapshot->units - snapshot->arrived) : NAN);
    set_count(bench->page, 3, _("arrived"), snapshot->spots ? (double)snapshot->arrived : NAN);
    if (snapshot->spots)
        sv_page_say(bench->page,
                    _("Tick %" PRIu64 ": %u of %u units have followed the arrows to a goal"),
                    snapshot->ticks, snapshot->arrived, snapshot->units);
    else if (snapshot->field)
        sv_page_say(bench->page,
                    _("Each of %u cells points along a shortest route to its nearest goal"),
                    reached);
    else
        sv_page_say(bench->page,
                    _("The field is spreading from the goals, and has reached %u cells"), reached);
}

static void tell_of_scenario(SvPathBench *bench) {
    guint found = 0, count = bench->answers->len;
    double sum = 0, expanded = 0;
    for (const SvPathRoute *route = (SvPathRoute *)bench->answers->data; count--; route++) {
        found += route->is_found;
        sum += route->length;
        expanded += (double)route->expanded;
    }
    set_count(bench->page, 0, _("queries answered"), bench->answers->len);
    set_length(bench->page, 1, _("mean length"), found ? sum / found : NAN);
    set_count(bench->page, 2, _("expanded"), expanded);
    set_count(bench->page, 3, _("without a route"), bench->answers->len - found);
    sv_page_say(bench->page, _("Answered %u of %u queries. Click one in the table to see it"),
                bench->answers->len, sv_path_bench_world(bench)->queries->len);
}

void sv_path_bench_tell(SvPathBench *bench) {
    const SvPathSnapshot *snapshot = sv_path_bench_snapshot(bench);
    if (bench->runs_scenario && bench->answers->len && !bench->gesture.label)
        tell_of_scenario(bench);
    else if (bench->options.method == SV_PATH_CHECK && bench->preview.level)
        sv_path_tell_of_level(bench->page, bench->preview.level);
    else if (!snapshot)
        tell_of_preview(bench);
    else if (snapshot->field || snapshot->sights->method == SV_PATH_FLOW)
        tell_of_flow(bench, snapshot);
    else if (snapshot->sight_count)
        tell_of_search(bench, snapshot);
    if (!snapshot)
        sv_path_bench_follow_scenario(bench);
    gtk_widget_set_visible(bench->nearest_button, sv_path_bench_offers_nearest(bench));
    sv_path_bench_choose_legend(bench);
    sv_path_bench_describe_cell(bench);
}

static void show_summary(SvPathBench *bench, SvJob *job) {
    const SvPathSummary *summary = sv_job_answer(job);
    const SvPathRoute *offer = sv_path_preview_offer(&bench->preview);
    const SvPathRoute *route = shortest_of(bench->routes);
    g_autofree char *time = sv_format_seconds(sv_job_progress(job).seconds);
    g_autoptr(GString) detail = g_string_new(NULL);
    if (summary->field && summary->units)
        g_string_printf(detail, _("All %u units arrived within %" PRIu64 " ticks"), summary->units,
                        summary->ticks);
    else if (summary->field)
        g_string_printf(detail, _("%u cells reach a goal"), summary->field->reached);
    else if (summary->answered > 1 || bench->runs_scenario)
        g_string_printf(detail, _("Routes for %u of %u %s"), summary->found, summary->answered,
                        bench->runs_scenario ? _("queries") : _("goals"));
    else if (route)
        g_string_printf(detail, _("A shortest route of %u steps"), route->steps);
    else if (offer)
        g_string_printf(detail,
                        _("No route reaches the goal. The nearest reachable cell is %d, %d"),
                        offer->nearest.x, offer->nearest.y);
    else
        g_string_assign(detail, _("No route reaches the goal"));
    if (sv_page_pace(bench->page) == 0 && (summary->found || !offer))
        g_string_append_printf(detail, _(", in %s"), time);
    gboolean has_answer = summary->field ? summary->field->reached : summary->found;
    sv_page_set_result(bench->page, has_answer ? SV_RESULT_SOLVED : SV_RESULT_NO_SOLUTION,
                       g_string_append_c(detail, '.')->str);
}

void sv_path_bench_finish(gpointer self, SvJob *job) {
    SvPathBench *bench = self;
    if (!sv_job_answer(job) || sv_job_outcome(job) != SV_OUTCOME_DONE)
        return;
    if (bench->runs_check)
        sv_path_show_verdict(bench->page, sv_job_answer(job));
    else
        show_summary(bench, job);
    sv_canvas_invalidate(bench->canvas);
    sv_path_bench_tell(bench);
}
