// The Experiment view's layout, its table of settings, and its part as the client of a job.
#include "ui/experiment.h"

#include "engine/core/output.h"
#include "kernels/runtime/portable.h"
#include "ui/page_private.h"

#include <math.h>

enum { REFRESH_MILLISECONDS = 250, SCORE_POINTS = 48, MOST_RUNS_IN_CURVES = 200 };

typedef enum { COST_AUTO, COST_WORK, COST_TIME } CostChoice;

static void clear_curves(gpointer data) {
    SvCurves *curves = data;
    g_array_unref(curves->successes);
    g_array_unref(curves->scores);
}

// The points are evenly spread over a logarithmic axis.
static void add_curves(SvExperiment *self, guint setting) {
    const SvFindings *findings = self->findings;
    SvCurves curves = {setting, sv_findings_successes(findings, setting, self->cost),
                       g_array_new(FALSE, FALSE, sizeof(SvScorePoint))};
    double most = MAX(sv_findings_statistics(findings, setting, SV_COST_WORK).most, 1);
    for (int i = 0; findings->score_name && findings->unit && i <= SCORE_POINTS; i++) {
        SvScorePoint point = {round(pow(most, (double)i / SCORE_POINTS))};
        if (sv_findings_scores_at(findings, setting, MOST_RUNS_IN_CURVES, (guint64)point.work,
                                  point.quartiles))
            g_array_append_val(curves.scores, point);
    }
    g_array_append_val(self->curves, curves);
}

// Work says nothing where every run does the same amount, or where it is counted in two ways.
static SvCost choose_cost(const SvExperiment *self) {
    CostChoice choice = gtk_drop_down_get_selected(GTK_DROP_DOWN(self->cost_choice));
    gboolean by_work = choice == COST_WORK || (choice == COST_AUTO && self->findings->work_varies);
    return by_work && self->findings->unit ? SV_COST_WORK : SV_COST_SECONDS;
}

enum {
    COLUMN_RUNS,
    COLUMN_SOLVED,
    COLUMN_INTERVAL,
    COLUMN_PUBLISHED,
    COLUMN_EXPECTED,
    COLUMN_MEDIAN,
    COLUMN_QUARTILES,
    COLUMN_MEAN,
    COLUMNS
};

static void refresh(SvExperiment *self) {
    g_clear_handle_id(&self->refresh, g_source_remove);
    const SvFindings *findings = self->findings;
    if (!findings)
        return;
    guint count = MIN(sv_design_setting_count(findings->design), findings->trials->len);
    self->cost = choose_cost(self);
    g_array_set_size(self->statistics, count);
    g_array_set_size(self->curves, 0);
    for (guint setting = 0; setting < count; setting++) {
        g_array_index(self->statistics, SvStatistics, setting) =
            sv_findings_statistics(findings, setting, self->cost);
        if (setting % SV_DIVIDE_UP(count, SV_MOST_CURVES) == 0 || (int)setting == self->selected)
            add_curves(self, setting);
    }
    sv_table_set_size(self->table, count,
                      findings->design->axes->len + COLUMNS - !self->shows_published);
    for (int i = 0; i < SV_EXPERIMENT_PLOTS; i++)
        sv_canvas_redraw(self->plots[i]);
}

static void append_cost(const SvExperiment *self, GString *text, double cost) {
    g_autofree char *shown = isinf(cost)                     ? g_strdup("∞")
                             : self->cost == SV_COST_SECONDS ? sv_format_seconds(cost)
                             : cost < 1e6                    ? g_strdup_printf("%.0f", cost)
                                                             : sv_format_quantity(cost);
    g_string_append(text, shown);
}

static void write_heading(const SvExperiment *self, guint column, GString *text) {
    static const char *const headings[COLUMNS] = {
        N_("Runs"),     N_("Success"), N_("95% Interval"), N_("Published"),
        N_("Expected"), N_("Median"),  N_("Quartiles"),    N_("Mean")};
    g_string_append(text, _(headings[column]));
    if (column == COLUMN_EXPECTED)
        g_string_append_printf(text, " (%s)",
                               self->cost == SV_COST_WORK ? self->findings->unit : _("time"));
}

static void write_figure(const SvExperiment *self, guint setting, guint column, GString *text) {
    const SvStatistics *found = &g_array_index(self->statistics, SvStatistics, setting);
    switch (column) {
    case COLUMN_RUNS: g_string_printf(text, "%u", found->runs); break;
    case COLUMN_SOLVED: g_string_printf(text, "%.3g%%", 100 * found->rate); break;
    case COLUMN_INTERVAL:
        g_string_printf(text, "%.0f – %.0f%%", 100 * found->rate_low, 100 * found->rate_high);
        break;
    case COLUMN_PUBLISHED:
        g_string_printf(text, "%.3g%%", sv_experiment_published(self, setting));
        break;
    case COLUMN_EXPECTED: append_cost(self, text, found->expected); break;
    case COLUMN_MEDIAN: append_cost(self, text, found->quartiles[1]); break;
    case COLUMN_MEAN: append_cost(self, text, found->mean); break;
    default:
        append_cost(self, text, found->quartiles[0]);
        append_cost(self, g_string_append(text, " – "), found->quartiles[2]);
    }
}

static void write_cell(gpointer data, gint64 row, guint column, GString *text) {
    const SvExperiment *self = data;
    const SvDesign *design = self->findings->design;
    if (column < design->axes->len) {
        const SvOption *option = sv_design_axis(design, column)->option;
        g_autofree char *shown =
            row == SV_TABLE_HEADING
                ? g_strdup(_(option->label))
                : sv_option_format(option, sv_design_value(design, row, column));
        g_string_append(text, shown);
        return;
    }
    column -= design->axes->len;
    column += column >= COLUMN_PUBLISHED && !self->shows_published;
    if (row == SV_TABLE_HEADING)
        write_heading(self, column, text);
    else
        write_figure(self, row, column, text);
}

static void on_selected(gpointer data, gint64 row) {
    SvExperiment *self = data;
    self->selected = (int)row;
    refresh(self);
}

static void show_figures(SvExperiment *self, SvJob *job) {
    const SvFindings *findings = self->findings;
    double seconds = job ? sv_job_progress(job).seconds : 0;
    g_autofree char *time = sv_format_seconds(seconds);
    sv_page_set_quantity(self->page, 0, _("runs"), findings->trials->len);
    sv_page_set_quantity(self->page, 1, _("successes"), findings->successes);
    sv_page_set_figure(self->page, 2, _("time"), time);
    sv_page_set_quantity(self->page, 3, _("runs a second"),
                         seconds ? findings->trials->len / seconds : 0);
    sv_page_say(self->page, _("Finished %u of %u runs"), findings->trials->len,
                sv_design_trial_count(findings->design));
}

static void on_refresh_due(gpointer data) {
    SvExperiment *self = data;
    self->refresh = 0;
    refresh(self);
    if (self->page->run.is_experiment && self->page->run.job)
        show_figures(self, self->page->run.job);
}

// The published figures are of the example's puzzle and options, and of no others.
static gboolean is_as_published(const SvExperiment *self) {
    SvPage *page = self->page;
    const SvOptionTable *table = page->workbench->options;
    if (!self->example || !self->example->published || sv_page_undo_label(page, FALSE))
        return FALSE;
    g_autofree gpointer options = g_malloc(table->struct_bytes);
    g_autofree char *design = sv_design_form_text(self);
    sv_options_reset(table, options);
    sv_options_read_all(table, options, self->example->options);
    return memcmp(options, page->options, table->struct_bytes) == 0 &&
           g_str_equal(strchr(design, ';'), strchr(self->example->experiment, ';'));
}

void sv_experiment_begin(SvExperiment *self, const SvDesign *design) {
    g_clear_pointer(&self->findings, sv_findings_free);
    self->findings = sv_findings_new(design);
    self->selected = -1;
    self->shows_published = is_as_published(self);
    gtk_widget_set_visible(self->notice, FALSE);
    sv_table_set_placeholder(self->table, _("Waiting for the first run to end"));
    refresh(self);
    show_figures(self, NULL);
}

void sv_experiment_take_trial(SvExperiment *self, GBytes *trial) {
    sv_findings_add(self->findings, trial);
    if (!self->refresh)
        self->refresh = g_timeout_add_once(REFRESH_MILLISECONDS, on_refresh_due, self);
}

void sv_experiment_finish(SvExperiment *self, SvJob *job) {
    const SvFindings *findings = self->findings;
    sv_table_set_placeholder(self->table, _("No run came to its end"));
    refresh(self);
    show_figures(self, job);
    g_autofree char *detail =
        g_strdup_printf(_("%u of %u runs succeeded."), findings->successes, findings->trials->len);
    if (!sv_job_error(job))
        sv_page_set_result(self->page, sv_page_result(self->page), detail);
}

void sv_experiment_outdate(SvExperiment *self) {
    if (self && self->findings)
        gtk_widget_set_visible(self->notice, TRUE);
}

static gboolean has_trials(gpointer data) {
    const SvExperiment *self = data;
    return self->findings && self->findings->trials->len;
}

static gpointer copy_findings(gpointer data) {
    return sv_findings_copy(((SvExperiment *)data)->findings);
}

static gboolean write_runs(gpointer data, FILE *file, GError **error) {
    const SvFindings *findings = data;
    g_autoptr(GString) text = g_string_new(NULL);
    sv_findings_write_heading(text, findings->design, SV_TABLE_AS_CSV);
    for (guint i = 0; i < findings->trials->len; i++)
        sv_findings_write_trial(text, findings->design,
                                g_bytes_get_data(findings->trials->pdata[i], NULL),
                                SV_TABLE_AS_CSV);
    fputs(text->str, file);
    return TRUE;
}

static gboolean write_summary(gpointer findings, FILE *file, GError **error) {
    g_autoptr(GString) text = g_string_new(NULL);
    sv_findings_write_summary(text, findings, SV_TABLE_AS_CSV);
    fputs(text->str, file);
    return TRUE;
}

const SvExport sv_experiment_exports[] = {
    {N_("Runs as CSV"), "-runs.csv", has_trials, write_runs, copy_findings,
     (GDestroyNotify)sv_findings_free},
    {N_("Statistics as CSV"), "-statistics.csv", has_trials, write_summary, copy_findings,
     (GDestroyNotify)sv_findings_free},
    {NULL},
};

static GtkWidget *new_head(SvExperiment *self) {
    GtkWidget *form = sv_design_form_new(self);
    self->cost_choice = gtk_drop_down_new_from_strings(
        (const char *[]){_("Automatic"), _("Work"), _("Time"), NULL});
    sv_widget_name(self->cost_choice, _("Cost"));
    gtk_widget_set_tooltip_text(self->cost_choice,
                                _("Compare runs by the method’s own steps, or by time"));
    g_signal_connect_swapped(self->cost_choice, "notify::selected", G_CALLBACK(refresh), self);
    gtk_grid_attach(
        GTK_GRID(form),
        g_object_new(GTK_TYPE_LABEL, "label", _("Cost"), "margin-start", 12, "xalign", 0.0F, NULL),
        5, 0, 1, 1);
    gtk_grid_attach(GTK_GRID(form), self->cost_choice, 5, 1, 1, 1);
    gtk_widget_set_margin_start(self->cost_choice, 12);
    return form;
}

SvExperiment *sv_experiment_new(SvPage *page) {
    static const SvTableSource source = {N_("Settings"), write_cell, on_selected};
    SvExperiment *self = g_new(SvExperiment, 1);
    *self = (SvExperiment){page, gtk_box_new(GTK_ORIENTATION_VERTICAL, 0), .selected = -1,
                           .statistics = g_array_new(FALSE, FALSE, sizeof(SvStatistics)),
                           .curves = g_array_new(FALSE, FALSE, sizeof(SvCurves))};
    g_array_set_clear_func(self->curves, clear_curves);
    self->notice = sv_label_new(_("The problem has changed since this experiment."), "notice-bar");
    gtk_widget_set_visible(self->notice, FALSE);
    self->table = sv_table_new(&source, self);
    sv_table_set_placeholder(self->table, _("Choose an option to vary, and press Run.\nEach of its "
                                            "values is run from the same seeds, with the other "
                                            "options as in the side panel."));
    sv_experiment_add_plots(self);
    GtkWidget *plots = g_object_new(GTK_TYPE_BOX, "homogeneous", TRUE, "height-request", 170, NULL);
    for (int i = 0; i < SV_EXPERIMENT_PLOTS; i++)
        gtk_box_append(GTK_BOX(plots), GTK_WIDGET(self->plots[i]));
    gtk_widget_set_size_request(GTK_WIDGET(self->table), -1, 120);
    GtkWidget *parts[] = {
        new_head(self), gtk_separator_new(GTK_ORIENTATION_HORIZONTAL), self->notice,
        g_object_new(GTK_TYPE_PANED, "orientation", GTK_ORIENTATION_VERTICAL, "start-child", plots,
                     "end-child", self->table, "shrink-start-child", FALSE, "shrink-end-child",
                     FALSE, "vexpand", TRUE, NULL)};
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        gtk_box_append(GTK_BOX(self->view), parts[i]);
    sv_design_form_offer(self);
    g_signal_connect_swapped(self->view, "map", G_CALLBACK(sv_design_form_offer), self);
    sv_page_add_view(page, _("Experiment"), "sv-experiment-symbolic", self->view);
    return self;
}

void sv_experiment_free(SvExperiment *self) {
    g_clear_handle_id(&self->refresh, g_source_remove);
    g_clear_pointer(&self->findings, sv_findings_free);
    g_array_unref(self->statistics);
    g_array_unref(self->curves);
    for (int i = 0; i < SV_VARIED_ROWS; i++)
        g_ptr_array_unref(self->form.varied[i].choices);
    g_free(self);
}
