// The Constraints workbench.
#include "ui/csp/bench.h"

#include "engine/csp/formats.h"
#include "engine/csp/generate.h"

static gboolean recognises(const char *name, GBytes *bytes) {
    return sv_csp_recognises(bytes) || g_str_has_suffix(name, ".col") ||
           g_str_has_suffix(name, ".fzn") || g_str_has_suffix(name, ".mzn");
}
static gpointer read_problem(const char *name, GBytes *bytes, GError **error) {
    return sv_csp_read(bytes, error);
}
static GBytes *write_problem(const char *name, gconstpointer problem, GError **error) {
    return g_string_free_to_bytes(sv_csp_write(problem));
}
static gpointer create(void) {
    return sv_csp_problem_new();
}
static const char *source_language(const char *name) {
    return "xml";
}

static gpointer open_bench(SvPage *page) {
    SvCspBench *bench = g_new0(SvCspBench, 1);
    *bench = (SvCspBench){page,
                          .closing = g_cancellable_new(),
                          .selected = g_array_new(FALSE, FALSE, sizeof(guint)),
                          .selected_constraint = -1,
                          .assumptions = g_array_new(FALSE, FALSE, sizeof(SvCspAssumption)),
                          .solutions = g_array_new(FALSE, FALSE, sizeof(gint64)),
                          .runs = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev)};
    sv_csp_add_graph_view(bench);
    sv_csp_add_picture_view(bench);
    bench->tree = sv_csp_add_tree_view(bench);
    sv_csp_add_edit_actions(bench);
    bench->inspector = sv_csp_inspector_new(bench);
    sv_csp_add_results(bench);
    static const char *const figures[] = {N_("nodes"), N_("nodes a second"), N_("solutions"),
                                          N_("of the tree done")};
    for (guint i = 0; i < G_N_ELEMENTS(figures); i++)
        sv_page_set_figure(page, i, _(figures[i]), NULL);
    return bench;
}

static void close_bench(gpointer data) {
    SvCspBench *bench = data;
    g_cancellable_cancel(bench->closing);
    g_object_unref(bench->closing);
    g_clear_handle_id(&bench->table_update, g_source_remove);
    sv_csp_forget_run(bench);
    sv_csp_tree_free(bench->tree);
    g_clear_pointer(&bench->shown, g_bytes_unref);
    g_clear_pointer(&bench->dragged_graph, sv_csp_graph_unref);
    sv_csp_graph_unref(bench->graph);
    g_array_unref(bench->selected);
    g_array_unref(bench->assumptions);
    g_array_unref(bench->solutions);
    g_ptr_array_unref(bench->runs);
    g_free(bench->inspector);
    g_free(bench);
}

// Copies share their parts, so whatever was not edited is the very same.
static gboolean only_moved(const SvCspProblem *old, const SvCspProblem *new) {
    gboolean same = old->variables->len == new->variables->len &&
                    old->constraints->len == new->constraints->len &&
                    old->wants_fewest_colours == new->wants_fewest_colours &&
                    old->objective == new->objective;
    for (guint i = 0; same && i < old->variables->len; i++)
        same = sv_csp_variable(old, i)->domain == sv_csp_variable(new, i)->domain &&
               sv_csp_variable(old, i)->name == sv_csp_variable(new, i)->name;
    for (guint i = 0; same && i < old->constraints->len; i++)
        same = sv_csp_constraint(old, i) == sv_csp_constraint(new, i);
    return same;
}

static void forget_results(SvCspBench *bench) {
    g_array_set_size(bench->assumptions, 0);
    sv_csp_forget_run(bench);
    sv_csp_clear_solutions(bench);
    sv_csp_clear_runs(bench);
    sv_csp_tree_clear(bench->tree);
    sv_csp_update_picture(bench);
    sv_csp_paint(bench, NULL);
}

static void document_changed(gpointer data) {
    SvCspBench *bench = data;
    const SvCspProblem *problem = sv_page_document(bench->page);
    g_autoptr(SvCspGraph) old = bench->graph;
    bench->graph = sv_csp_graph_new(sv_csp_problem_copy(problem));
    g_clear_pointer(&bench->dragged_graph, sv_csp_graph_unref);
    bench->hovered = bench->hovered_constraint = bench->pressed = -1;
    bench->drag = SV_DRAG_NONE;
    if (!old || old->problem->variables->len != problem->variables->len)
        g_array_set_size(bench->selected, 0);
    if (!old || old->problem->constraints->len != problem->constraints->len)
        bench->selected_constraint = -1;
    if (!old || !only_moved(old->problem, problem))
        forget_results(bench);
    sv_canvas_set_hint(
        bench->canvas,
        problem->variables->len
            ? NULL
            : _("Double-click to add a variable.\nDrag one onto another to add a constraint."));
    sv_canvas_invalidate(bench->canvas);
    sv_csp_selection_changed(bench);
    gboolean has_places = FALSE;
    for (guint i = 0; i < problem->variables->len; i++)
        has_places |= sv_csp_variable(problem, i)->placed;
    if (!has_places && problem->variables->len) {
        sv_canvas_refit(bench->canvas);
        if (!old || !only_moved(old->problem, problem))
            sv_csp_lay_out(bench, SV_EDIT_UNSEEN);
    } else if (old && old->problem->variables->len < problem->variables->len) {
        sv_canvas_hold(bench->canvas);
    }
}

static void draw_card(SvPaint *paint) {
    static const struct {
        const char *name;
        SvPoint at;
    } places[] = {{"A", {-112, 6}}, {"B", {-20, -30}}, {"C", {14, 32}}, {"D", {112, -8}}};
    static const guint links[][2] = {{0, 1}, {0, 2}, {1, 2}, {1, 3}, {2, 3}};
    SvCspProblem *problem = sv_csp_problem_new();
    g_autoptr(SvDomain) domain = sv_domain_new_range(1, 3);
    for (guint i = 0; i < G_N_ELEMENTS(places); i++) {
        SvCspVar *variable =
            sv_csp_variable(problem, sv_csp_add_variable(problem, places[i].name, domain));
        *variable = (SvCspVar){variable->name,        variable->domain,     -1, 0, TRUE,
                               places[i].at.x * 1.15, places[i].at.y * 1.15};
    }
    for (guint i = 0; i < G_N_ELEMENTS(links); i++)
        sv_csp_add_constraint(problem,
                              sv_csp_constraint_compare(SV_OP_NE, links[i][0], links[i][1]));
    g_autoptr(SvCspGraph) graph = sv_csp_graph_new(problem);
    cairo_translate(paint->cr, paint->visible.width / 2, paint->visible.height / 2);
    cairo_scale(paint->cr, paint->scale = 0.85, 0.85);
    paint->visible = graph->bounds;
    sv_csp_draw_graph(paint, graph, NULL, NULL);
}

static gpointer make_eight_queens(void) {
    return sv_csp_queens(8);
}
static gpointer make_many_queens(void) {
    return sv_csp_queens(17);
}
static gpointer make_random(void) {
    return sv_csp_random(30, 8, 0.2, 0.46, 2);
}

static const SvExample examples[] = {
    {N_("Colour the Map of Australia"), "australia.xml", 5, "goal=all consistency=ac"},
    {N_("Eight Queens"), "queens-8", 50, "goal=all", make_eight_queens},
    {N_("The Zebra Puzzle"), "zebra.xml", 20, "consistency=ac"},
    {N_("Send More Money"), "send-more-money.xml", 10, "goal=all consistency=ac"},
    {N_("An Exam Timetable"), "timetable.xml", 2, "method=fc order=given"},
    {N_("The Shortest Golomb Ruler"), "golomb.xml", 10},
    {N_("A Random Network"), "random-30", 500, "goal=all", make_random},
    {N_("Count 17 Queens at Full Speed"), "queens-17", 0, "goal=count", make_many_queens},
    {NULL},
};

const SvWorkbench sv_csp_workbench = {
    .id = "csp",
    .title = N_("Constraints"),
    .summary = N_("Draw variables and rules, and watch the search"),
    .explanation = N_(
        "A <b>constraint problem</b> has variables, each with a set of values, and constraints "
        "that say which values go together. A solution gives every variable a value and breaks no "
        "constraint.\n\n"
        "<b>Arc consistency</b> removes a value when some neighbour has nothing left that goes "
        "with it. <b>Path consistency</b> removes a pair of values when some third variable has "
        "nothing that goes with both.\n\n"
        "<b>Search</b> gives one variable a value after another, and goes back when it fails. "
        "<i>Backtracking</i> only checks against what is assigned. <i>Forward checking</i> also "
        "removes what each assignment rules out. <i>Full look-ahead</i> restores arc consistency "
        "every time. The lowest value goes first, and among equal variables the earliest. "
        "<i>Propagation</i> does the same with an algorithm for each global constraint, and "
        "restarts. <i>Clause learning</i> remembers why it failed, and has no steps to show.\n\n"
        "<b>Drawing.</b> Double-click or press N to add a variable. Drag one onto another to join "
        "them, or type a rule such as <tt>x + y &lt;= z</tt>. Arrows move the selection, C goes "
        "through the constraints, Enter edits, and L lays the graph out.\n\n"
        "<b>By hand.</b> Click a value with the pin tool to assign it and see what follows. A "
        "assigns the selected variable's lowest value, S keeps the lower half, Shift+S the upper, "
        "and U takes the last choice back. While arc consistency is paused, click a waiting arc to "
        "revise it."),
    .examples = examples,
    .draw_card = draw_card,
    .recognises = recognises,
    .read = read_problem,
    .write = write_problem,
    .create = create,
    .free_document = (GDestroyNotify)sv_csp_problem_free,
    .suffix = ".xml",
    .gather = sv_csp_gather,
    .source_language = source_language,
    .options = &sv_csp_option_table,
    .open = open_bench,
    .close = close_bench,
    .document_changed = document_changed,
    .start = sv_csp_start,
    .describe = sv_csp_describe_run,
    .show = sv_csp_show,
    .record = sv_csp_record,
    .take_result = sv_csp_take_result,
    .take_events = sv_csp_take_events,
    .finish = sv_csp_finish,
    .exports = sv_csp_exports,
};
