// The Paths workbench: how its parts are put together.
#include "engine/path/formats.h"
#include "ui/form.h"
#include "ui/path/bench.h"
#include "ui/plot.h"

extern const SvWorkbench sv_path_workbench;

enum { FIRST_UNITS = 10000, CELLS_FOR_A_BRUSH = 128 };

static const char explanation[] = N_(
    "<b>The problem.</b> Find the shortest way from the start to the "
    "goal. A straight step is 1 long and a diagonal "
    "one √2, times the mean cost of its two cells. Draw walls, paint "
    "dearer ground and drag the ends: the route follows "
    "at once. Run shows how it is found.\n\n"
    "<b>A*</b> keeps an open set of cells that it has reached but "
    "not yet looked beyond. Each has g, the length from "
    "the start, and h, a guess at the rest that is never too high. A "
    "step expands all open cells with the lowest "
    "f = g + h, which is what lets a GPU take thousands at once. The "
    "search ends when no open cell could match the "
    "goal. Zoom in to read the values.\n\n"
    "<b>Dijkstra’s algorithm</b> is the same with h = 0, so it "
    "spreads evenly in all directions.\n\n"
    "<b>Jump points</b> skip over open ground and stop only where a "
    "wall forces a turn. They need all ground to cost "
    "the same.\n\n"
    "<b>The corner graph</b> joins the corners of the walls "
    "beforehand and measures them from a few landmarks. That "
    "pays for hundreds of queries on one map.\n\n"
    "<b>A flow field</b> spreads from the goals and leaves an arrow "
    "in every cell. Any number of units can then find "
    "their way by reading one arrow each.\n\n"
    "<b>The level check</b> tests that a unit of the chosen size can get to every marker, which "
    "is an object with a name in Tiled. Hatched ground is cut off, and yellow ground too tight.");

static const SvTool tools[] = {
    [SV_PATH_TOOL_WALL] = {"sv-path-wall-symbolic", N_("Walls")},
    [SV_PATH_TOOL_TERRAIN] = {"sv-path-terrain-symbolic", N_("Terrain")},
    [SV_PATH_TOOL_ERASE] = {"sv-path-erase-symbolic", N_("Erase")},
    [SV_PATH_TOOL_START] = {"sv-path-start-symbolic", N_("Place the Start")},
    [SV_PATH_TOOL_GOAL] = {"sv-path-goal-symbolic", N_("Add or Remove Goals")},
    {NULL},
};

static void follow_options(SvPathBench *bench) {
    bench->options = *(const SvPathOptions *)sv_page_options(bench->page);
    gboolean flows = bench->options.method == SV_PATH_FLOW;
    gboolean checks = bench->options.method == SV_PATH_CHECK;
    sv_page_show_option(bench->page, "rival", !flows && !checks);
    sv_page_show_option(bench->page, "units", flows);
    sv_page_show_option(bench->page, "spread", flows);
    sv_page_show_option(bench->page, "cut-corners", bench->options.ways == SV_PATH_EIGHT_WAYS);
    sv_form_show_row(bench->settings_form, "colouring", !flows && !checks);
    sv_form_show_row(bench->settings_form, "arrows", flows);
}

static void option_changed(gpointer self, const SvOption *option) {
    SvPathBench *bench = self;
    SvPathOptions old = bench->options;
    follow_options(bench);
    const SvPathOptions *options = &bench->options;
    gboolean has_new_rules = old.ways != options->ways ||
                             old.cuts_corners != options->cuts_corners ||
                             old.unit_size != options->unit_size;
    if (!has_new_rules && old.method == options->method && old.rival == options->rival)
        return;
    bench->runs_scenario = FALSE;
    g_array_set_size(bench->routes, 0);
    if (has_new_rules)
        g_array_set_size(bench->answers, 0);
    sv_page_reset(bench->page);
    sv_path_preview_clear(&bench->preview);
    sv_path_preview_request(bench);
    sv_canvas_invalidate(bench->canvas);
    if (sv_path_pane_count(&old) != sv_path_pane_count(options))
        sv_canvas_fit(bench->canvas);
    if (options->method == SV_PATH_CHECK && old.method != SV_PATH_CHECK)
        sv_page_show_drawer(bench->page, _("Level"));
    if (options->method == SV_PATH_FLOW && old.method != SV_PATH_FLOW && !options->units)
        sv_page_set_option(bench->page, "units", FIRST_UNITS);
}

static void meet_map(SvPathBench *bench, const SvPathWorld *world) {
    sv_path_preview_clear(&bench->preview);
    bench->cursor = bench->target = world->start;
    bench->settings.brush = MAX(MAX(world->map->width, world->map->height) / CELLS_FOR_A_BRUSH, 1);
    sv_form_refresh(bench->settings_form);
    sv_canvas_fit(bench->canvas);
}

static void document_changed(gpointer self) {
    SvPathBench *bench = self;
    sv_path_bench_drop_gesture(bench);
    const SvPathWorld *world = sv_path_bench_world(bench);
    g_autoptr(SvPathWorld) old = g_steal_pointer(&bench->known);
    bench->known = sv_path_world_copy(world);
    if (!old || old->map->width != world->map->width || old->map->height != world->map->height)
        meet_map(bench, world);
    if (!old || old->map != world->map || old->queries != world->queries)
        g_array_set_size(bench->answers, 0);
    // Choosing a query keeps the results, and those are good only if they are the scenario's.
    if (bench->snapshot)
        sv_page_reset(bench->page);
    bench->runs_scenario &= sv_page_job(bench->page) != NULL;
    g_array_set_size(bench->routes, 0);
    if (!old && world->queries->len)
        sv_page_show_drawer(bench->page, _("Routes"));
    else if (!old && world->markers->len)
        sv_page_show_drawer(bench->page, _("Level"));
    else if (!old)
        sv_page_open_drawer(bench->page, FALSE);
    sv_path_bench_follow_scenario(bench);
    sv_path_bench_choose_legend(bench);
    sv_path_preview_request(bench);
    sv_canvas_invalidate(bench->canvas);
}

static gpointer open_bench(SvPage *page) {
    SvPathBench *bench = g_new0(SvPathBench, 1);
    bench->page = page;
    bench->closing = g_cancellable_new();
    bench->routes = sv_path_routes_new();
    bench->answers = sv_path_routes_new();
    sv_path_preview_init(bench);
    bench->canvas = sv_canvas_new(&sv_path_view, bench);
    sv_canvas_set_tools(bench->canvas, tools);
    sv_page_add_view(page, _("Map"), "view-grid-symbolic", GTK_WIDGET(bench->canvas));
    g_signal_connect(bench->canvas, "map", G_CALLBACK(gtk_widget_grab_focus), NULL);
    bench->plots[0] = sv_plot_new(_("Open Nodes"), _("nodes expanded"));
    bench->plots[1] = sv_plot_new(_("Lowest f"), _("nodes expanded"));
    for (gsize i = 0; i < G_N_ELEMENTS(bench->plots); i++)
        sv_page_add_plot(page, bench->plots[i]);
    sv_path_bench_build_panel(bench);
    sv_path_bench_add_editing_actions(bench);
    follow_options(bench);
    return bench;
}

static void close_bench(gpointer self) {
    SvPathBench *bench = self;
    sv_path_preview_clear(&bench->preview);
    g_cancellable_cancel(bench->closing);
    sv_path_bench_drop_gesture(bench);
    g_object_unref(bench->closing);
    g_array_unref(bench->preview.routes);
    g_array_unref(bench->routes);
    g_array_unref(bench->answers);
    g_clear_pointer(&bench->known, sv_path_world_free);
    g_free(bench);
}

// Only TMX holds all that can be edited.
static const char *source_language(const char *name) {
    return sv_path_format_of_name(name) == SV_PATH_FORMAT_TMX ? "xml" : NULL;
}

const SvWorkbench sv_path_workbench = {
    .id = "path",
    .title = N_("Paths"),
    .summary = N_("Draw a map and watch A* find the way"),
    .explanation = explanation,
    .examples = sv_path_examples,
    .draw_card = sv_path_draw_card,
    .recognises = sv_path_document_recognises,
    .read = sv_path_document_read,
    .write = sv_path_document_write,
    .create = sv_path_blank_document,
    .free_document = sv_path_document_free,
    .suffix = ".tmx",
    .gather = sv_path_document_gather,
    .loses_nothing = sv_path_document_loses_nothing,
    .fits = sv_path_document_fits,
    .source_language = source_language,
    .options = &sv_path_option_table,
    .pace = 50,
    .open = open_bench,
    .close = close_bench,
    .document_changed = document_changed,
    .option_changed = option_changed,
    .start = sv_path_bench_start,
    .describe = sv_path_bench_describe,
    .show = sv_path_bench_show,
    .record = sv_path_bench_record,
    .take_result = sv_path_bench_take_result,
    .finish = sv_path_bench_finish,
    .exports = sv_path_exports,
};
