// The drawer: solutions and their export, and the runs on one problem side by side.
#include "ui/csp/bench.h"

#include "engine/core/output.h"
#include "engine/csp/formats.h"
#include "engine/csp/solutions.h"
#include "ui/plot.h"

enum { MOST_STORED_VALUES = 1 << 27, WRITTEN_AT_ONCE = 1 << 16 };

constexpr double RATE_SECONDS = 0.1;
static const char *const run_headings[] = {N_("Run"),         N_("Search"), N_("Order"),
                                           N_("Consistency"), N_("Device"), N_("Result"),
                                           N_("Nodes"),       N_("Checks"), N_("Time")};

const gint64 *sv_csp_solution_at(const SvCspBench *bench, gint64 row) {
    return &g_array_index(bench->solutions, gint64, row * bench->graph->problem->variables->len);
}

void sv_csp_show_solution(SvCspBench *bench, gint64 row) {
    sv_table_select(bench->solution_table, row);
    sv_csp_paint(bench, sv_csp_solution_snapshot(bench->graph, sv_csp_solution_at(bench, row)));
    sv_page_say(bench->page, _("Solution %" PRId64 " of the %" PRId64 " in the table."), row + 1,
                bench->solution_count);
}

gboolean sv_csp_is_improving(const SvCspBench *bench) {
    const SvCspProblem *problem = bench->graph->problem;
    return bench->options.goal == SV_CSP_FIRST &&
           (problem->objective || (problem->wants_fewest_colours && !bench->assumptions->len));
}

// The columns before the variables': the row's number, and its score if it has one.
static guint leading_columns(const SvCspBench *bench) {
    return 1 + sv_csp_is_improving(bench);
}

static void solution_cell(gpointer data, gint64 row, guint column, GString *text) {
    const SvCspBench *bench = data;
    const SvCspProblem *problem = bench->graph->problem;
    int variable = (int)column - (int)leading_columns(bench);
    if (row == SV_TABLE_HEADING)
        g_string_append(text, variable >= 0        ? sv_csp_variable(problem, variable)->name
                              : !column            ? "#"
                              : problem->objective ? _("Objective")
                                                   : _("Colours"));
    else
        sv_csp_append_value(text, problem,
                            variable >= 0 ? sv_csp_solution_at(bench, row)[variable]
                            : column      ? sv_csp_score(problem, sv_csp_solution_at(bench, row))
                                          : row + 1);
}

static void on_solution_selected(gpointer bench, gint64 row) {
    sv_csp_show_solution(bench, row);
}

static void run_cell(gpointer bench, gint64 row, guint column, GString *text) {
    g_string_append(text, row == SV_TABLE_HEADING
                              ? _(run_headings[column])
                              : ((char **)((SvCspBench *)bench)->runs->pdata[row])[column]);
}

void sv_csp_add_results(SvCspBench *bench) {
    static const SvTableSource solutions = {N_("Solution Table"), solution_cell,
                                            on_solution_selected},
                               runs = {N_("Run Table"), run_cell};
    sv_page_add_plot(bench->page, bench->cost_plot = sv_plot_new(_("Best So Far"), _("seconds")));
    sv_page_add_plot(bench->page,
                     bench->rate_plot = sv_plot_new(_("Nodes a Second"), _("seconds")));
    sv_page_add_plot(bench->page,
                     bench->share_plot = sv_plot_new(_("Tree Done (%)"), _("seconds")));
    sv_page_add_drawer(bench->page, _("Solutions"),
                       GTK_WIDGET(bench->solution_table = sv_table_new(&solutions, bench)));
    sv_page_add_drawer(bench->page, _("Runs"),
                       GTK_WIDGET(bench->run_table = sv_table_new(&runs, bench)));
    sv_page_add_drawer(bench->page, _("Matrices"),
                       GTK_WIDGET(bench->triple = sv_csp_triple_view_new(bench)));
    sv_table_set_placeholder(bench->solution_table, _("Solutions appear here as they are found"));
    sv_table_set_placeholder(bench->run_table,
                             _("Run again with another method or device to compare them"));
}

void sv_csp_clear_solutions(SvCspBench *bench) {
    g_array_unref(bench->solutions);
    bench->solutions = g_array_new(FALSE, FALSE, sizeof(gint64));
    bench->solution_count = bench->is_full = 0;
    sv_table_set_size(bench->solution_table, 0, 0);
}

void sv_csp_clear_runs(SvCspBench *bench) {
    g_ptr_array_set_size(bench->runs, 0);
    bench->run_count = 0;
    sv_table_set_size(bench->run_table, 0, 0);
    gtk_widget_set_visible(GTK_WIDGET(bench->cost_plot),
                           sv_csp_is_optimised(bench->graph->problem));
    sv_plot_remove_series(bench->cost_plot);
    sv_plot_remove_series(bench->rate_plot);
    sv_plot_remove_series(bench->share_plot);
}

void sv_csp_begin_results(SvCspBench *bench) {
    sv_csp_clear_solutions(bench);
    bench->rate = bench->rate_seconds = bench->rate_nodes = 0;
    if (bench->is_propagating)
        return;
    g_autofree char *label = g_strdup_printf(_("Run %u"), bench->run_count + 1);
    sv_plot_add_series(bench->cost_plot, label, sv_category(bench->run_count));
    sv_plot_add_series(bench->rate_plot, label, sv_category(bench->run_count));
    sv_plot_add_series(bench->share_plot, label, sv_category(bench->run_count));
    sv_plot_append(bench->share_plot, bench->run_count++, 0, 0);
}

void sv_csp_record(gpointer self, GBytes *bytes) {
    SvCspBench *bench = self;
    const SvCspSnapshot *snapshot = g_bytes_get_data(bytes, NULL);
    if (bench->is_propagating)
        return;
    sv_plot_append(bench->share_plot, bench->run_count - 1, snapshot->seconds,
                   100 * snapshot->share);
    gboolean is_first = bench->rate_seconds == 0;
    if (snapshot->seconds - bench->rate_seconds < RATE_SECONDS &&
        !(is_first && snapshot->step == SV_CSP_STEP_END))
        return;
    bench->rate =
        ((double)snapshot->nodes - bench->rate_nodes) / (snapshot->seconds - bench->rate_seconds);
    bench->rate_nodes = (double)snapshot->nodes;
    bench->rate_seconds = snapshot->seconds;
    if (is_first)
        sv_plot_append(bench->rate_plot, bench->run_count - 1, 0, bench->rate);
    sv_plot_append(bench->rate_plot, bench->run_count - 1, snapshot->seconds, bench->rate);
}

static gboolean resize_table(gpointer data) {
    SvCspBench *bench = data;
    bench->table_update = 0;
    sv_table_set_size(bench->solution_table, bench->solution_count,
                      bench->graph->problem->variables->len + leading_columns(bench));
    return G_SOURCE_REMOVE;
}

// As a staircase: the score before holds until this moment.
static void plot_score(SvCspBench *bench, gint64 row, double seconds) {
    for (gint64 i = MAX(row - 1, 0); i <= row; i++)
        sv_plot_append(bench->cost_plot, bench->run_count - 1, seconds,
                       (double)sv_csp_score(bench->graph->problem, sv_csp_solution_at(bench, i)));
}

// A full table stops the run, so that no solution goes missing unnoticed.
void sv_csp_take_result(gpointer self, GBytes *result) {
    SvCspBench *bench = self;
    g_array_append_vals(bench->solutions, g_bytes_get_data(result, NULL),
                        g_bytes_get_size(result) / sizeof(gint64));
    bench->solution_count = bench->solutions->len / bench->graph->problem->variables->len;
    if (sv_csp_is_improving(bench))
        plot_score(bench, bench->solution_count - 1,
                   sv_job_progress(sv_page_job(bench->page)).seconds);
    if (!bench->table_update)
        bench->table_update = g_idle_add_full(G_PRIORITY_HIGH_IDLE, resize_table, bench, NULL);
    if ((bench->is_full = bench->solutions->len > MOST_STORED_VALUES))
        sv_job_stop(sv_page_job(bench->page));
}

static char *choice_label(const char *option, int value) {
    return g_strdup(_(sv_options_find(&sv_csp_option_table, option)->choices[value].label));
}

void sv_csp_add_run(SvCspBench *bench, SvJob *job, const char *outcome) {
    const SvCspAnswer *answer = sv_job_answer(job);
    SvProgress progress = sv_job_progress(job);
    g_autofree char *time = sv_format_seconds(progress.seconds);
    char *cells[] = {
        g_strdup_printf("%u", bench->run_count),
        choice_label("method", answer->method),
        choice_label("order", answer->order),
        choice_label("consistency", bench->options.consistency),
        g_strdup(progress.used_gpu ? _("GPU") : _("CPU")),
        g_strdup(outcome),
        g_strdup_printf("%" G_GUINT64_FORMAT, answer->nodes),
        answer->counted_checks ? g_strdup_printf("%" G_GUINT64_FORMAT, answer->checks)
                               : g_strdup("–"),
        g_strconcat(time, sv_page_pace(bench->page) > 0 ? _(", paced") : "", NULL),
        NULL,
    };
    g_ptr_array_add(bench->runs, g_memdup2(cells, sizeof cells));
    sv_table_set_size(bench->run_table, bench->runs->len, G_N_ELEMENTS(run_headings));
}

typedef struct {
    SvCspGraph *graph;
    GArray *solutions;
    gboolean is_complete;
} Export;

static gboolean has_solutions(gpointer bench) {
    return ((SvCspBench *)bench)->solution_count > 0;
}

static gpointer prepare(gpointer data) {
    const SvCspBench *bench = data;
    // A run under way may still move the array.
    Export export = {sv_csp_graph_ref(bench->graph),
                     (sv_page_job(bench->page) ? g_array_copy : g_array_ref)(bench->solutions),
                     sv_page_result(bench->page) == SV_RESULT_SOLVED};
    return g_memdup2(&export, sizeof export);
}

static void free_export(gpointer export) {
    sv_csp_graph_unref(((Export *)export)->graph);
    g_array_unref(((Export *)export)->solutions);
    g_free(export);
}

static gboolean write_solutions(const Export *export, FILE *file, SvCspSolutionFormat format) {
    g_autoptr(GString) text = g_string_new(format == SV_CSP_AS_JSON ? "{" : "");
    SvCspSolutionWriter *writer = sv_csp_solutions_begin(export->graph->problem, format, text);
    for (guint at = 0; at < export->solutions->len; at += export->graph->problem->variables->len) {
        sv_csp_solutions_add(writer, &g_array_index(export->solutions, gint64, at));
        if (text->len > WRITTEN_AT_ONCE) {
            fputs(text->str, file);
            g_string_truncate(text, 0);
        }
    }
    sv_csp_solutions_end(writer);
    if (format == SV_CSP_AS_JSON)
        g_string_append_printf(text, ",\n\"complete\": %s}\n",
                               export->is_complete ? "true" : "false");
    fputs(text->str, file);
    return TRUE;
}

static gboolean write_csv(gpointer export, FILE *file, GError **error) {
    return write_solutions(export, file, SV_CSP_AS_CSV);
}
static gboolean write_json(gpointer export, FILE *file, GError **error) {
    return write_solutions(export, file, SV_CSP_AS_JSON);
}
static gboolean write_xml(gpointer export, FILE *file, GError **error) {
    return write_solutions(export, file, SV_CSP_AS_XML);
}

static gboolean has_reduced(gpointer bench) {
    return ((SvCspBench *)bench)->reduced != NULL;
}
static gpointer copy_reduced(gpointer bench) {
    return has_reduced(bench) ? sv_csp_problem_copy(((SvCspBench *)bench)->reduced)
                              : sv_csp_begin_edit(bench);
}

static gboolean write_problem(gpointer problem, FILE *file, GError **error) {
    g_autoptr(GString) text = sv_csp_write(problem);
    fputs(text->str, file);
    return TRUE;
}

const SvExport sv_csp_exports[] = {
    {N_("Solutions as CSV"), "-solutions.csv", has_solutions, write_csv, prepare, free_export},
    {N_("Solutions as JSON"), "-solutions.json", has_solutions, write_json, prepare, free_export},
    {N_("Solutions as XCSP"), "-solutions.xml", has_solutions, write_xml, prepare, free_export},
    {N_("Reduced Problem"), "-reduced.xml", has_reduced, write_problem, copy_reduced,
     (GDestroyNotify)sv_csp_problem_free},
    {NULL},
};
