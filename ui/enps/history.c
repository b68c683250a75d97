// The rows of a run: their plot, their table and their export.
#include "engine/enps/formats.h"
#include "engine/enps/table.h"
#include "kernels/runtime/cpu.h"
#include "ui/enps/bench.h"
#include "ui/plot.h"

enum { MOST_TABLE_COLUMNS = 250, MOST_PLOTTED = SV_CATEGORIES, PLOTTED_UNASKED = 4 };

static void clear_history(gpointer data) {
    sv_enps_problem_free(((SvEnpsHistory *)data)->problem);
    g_byte_array_unref(((SvEnpsHistory *)data)->rows);
}

void sv_enps_history_unref(gpointer history) {
    g_atomic_rc_box_release_full(history, clear_history);
}

static void plot_rows(SvEnpsBench *self, gsize first) {
    const SvEnpsHistory *history = self->history;
    if (!history || history->is_sweep || history->problem->scene)
        return;
    for (gsize i = first; i < sv_enps_history_length(history); i++) {
        const SvEnpsRow *row = sv_enps_history_row(history, i);
        for (guint s = 0; s < self->plotted->len; s++)
            sv_plot_append(self->plot, s, (double)row->step,
                           row->values[g_array_index(self->plotted, guint32, s)]);
    }
}

// Unasked, it shows a robot's wheels, or a model's first variables.
static void choose_plotted(SvEnpsBench *self, const SvEnpsModel *model) {
    const SvEnpsScene *scene = self->document->scene;
    g_auto(GStrv) names = g_strsplit_set(sv_enps_note(self, SV_ENPS_NOTE_PLOT), ", ", -1);
    for (char **name = names; *name && self->plotted->len < MOST_PLOTTED; name++) {
        guint32 variable = sv_enps_model_find(model, *name);
        if (variable != SV_ENPS_NONE)
            g_array_append_val(self->plotted, variable);
    }
    const GArray *wheels = scene ? sv_enps_scene_group(scene, self->group)->motor_variables : NULL;
    if (!self->plotted->len && wheels)
        g_array_append_vals(self->plotted, wheels->data, MIN(wheels->len, MOST_PLOTTED));
    for (guint32 i = self->plotted->len ? PLOTTED_UNASKED : 0;
         i < MIN(model->variable_count, PLOTTED_UNASKED); i++)
        g_array_append_val(self->plotted, i);
}

void sv_enps_replot(SvEnpsBench *self) {
    const SvEnpsModel *model = sv_enps_shown_model(self);
    g_strlcpy(self->plot_unit, self->document->scene ? _("tick") : _("step"),
              sizeof self->plot_unit);
    sv_plot_remove_series(self->plot);
    g_array_set_size(self->plotted, 0);
    if (model)
        choose_plotted(self, model);
    for (guint i = 0; model && i < self->plotted->len; i++)
        sv_plot_add_series(self->plot,
                           model->variables[g_array_index(self->plotted, guint32, i)].name,
                           sv_category(i));
    plot_rows(self, 0);
}

void sv_enps_begin_history(SvEnpsBench *self, SvEnpsProblem *problem, gboolean is_sweep) {
    g_clear_pointer(&self->history, sv_enps_history_unref);
    g_ptr_array_set_size(self->arena.trails, 0);
    if (problem) {
        self->history = g_atomic_rc_box_new(SvEnpsHistory);
        *self->history =
            (SvEnpsHistory){problem, g_byte_array_new(), sv_enps_row_bytes(problem), is_sweep};
    }
    sv_enps_replot(self);
    sv_enps_update_table(self);
}

void sv_enps_take_result(gpointer data, GBytes *result) {
    SvEnpsBench *self = data;
    if (self->task == SV_ENPS_TASK_RANK) {
        sv_enps_take_verdicts(self, result);
        return;
    }
    gsize first = sv_enps_history_length(self->history);
    g_byte_array_append(self->history->rows, g_bytes_get_data(result, NULL),
                        g_bytes_get_size(result));
    plot_rows(self, first);
}

// The table starts with the robot or the swept values, and then the step.
static guint leading_columns(const SvEnpsHistory *history) {
    return history->problem->scene ? 1 : history->problem->axes->len;
}

static void write_heading(const SvEnpsProblem *problem, int column, GString *text) {
    static const char *const arena_headings[] = {"robot", "tick", "x", "y", "heading"};
    if (problem->scene)
        g_string_append(text, arena_headings[column + 1]);
    else if (column < 0)
        g_string_append_printf(
            text, "initial %s",
            problem->model
                ->variables[g_array_index(problem->axes, SvEnpsAxis, column + problem->axes->len)
                                .variable]
                .name);
    else
        g_string_append(text, column == 0         ? "step"
                              : problem->recorded ? problem->recorded->pdata[column - 1]
                                                  : problem->model->variables[column - 1].name);
}

static void write_cell(gpointer data, gint64 index, guint place, GString *text) {
    const SvEnpsHistory *history = ((SvEnpsBench *)data)->history;
    const SvEnpsProblem *problem = history->problem;
    int column = (int)place - (int)leading_columns(history);
    if (index == SV_TABLE_HEADING) {
        write_heading(problem, column, text);
        return;
    }
    const SvEnpsRow *row = sv_enps_history_row(history, index);
    if (column == 0 || (column < 0 && problem->scene))
        g_string_append_printf(text, "%" G_GUINT64_FORMAT, column ? row->instance : row->step);
    else if (column > 0 && !problem->scene && SV_ENPS_HALT_FAULT(row->halt))
        g_string_append(text, sv_enps_fault_text(SV_ENPS_HALT_FAULT(row->halt)));
    else
        g_string_append_printf(text, "%.7g",
                               column < 0 ? sv_enps_problem_point(problem, row->instance, place)
                                          : row->values[column - 1]);
}

void sv_enps_update_table(SvEnpsBench *self) {
    const SvEnpsHistory *history = self->history;
    gsize values = history ? (history->row_bytes - sizeof(SvEnpsRow)) / sizeof(double) : 0;
    gsize length = sv_enps_history_length(history);
    sv_table_set_size(self->table, (gint64)length,
                      history ? MIN(leading_columns(history) + 1 + values, MOST_TABLE_COLUMNS) : 0);
    if (length && sv_page_job(self->page) && sv_page_is_live(self->page))
        sv_table_select(self->table, (gint64)length - 1);
}

void sv_enps_add_history(SvEnpsBench *self) {
    static const SvTableSource source = {N_("History"), write_cell};
    self->plotted = g_array_new(FALSE, FALSE, sizeof(guint32));
    self->plot = sv_plot_new(_("Values"), self->plot_unit);
    self->table = sv_table_new(&source, self);
    sv_table_set_placeholder(self->table, _("Each step's values appear here"));
    sv_page_add_plot(self->page, self->plot);
    sv_page_add_drawer(self->page, _("History"), GTK_WIDGET(self->table));
}

typedef struct {
    SvEnpsHistory *history;
    GBytes *rows; // as they were, since the run may go on
} Export;

static gboolean has_rows(gpointer data) {
    return sv_enps_history_length(((SvEnpsBench *)data)->history) > 0;
}

static gpointer prepare_rows(gpointer data) {
    SvEnpsHistory *history = ((SvEnpsBench *)data)->history;
    Export export = {history ? g_atomic_rc_box_acquire(history) : NULL,
                     history ? g_bytes_new(history->rows->data, history->rows->len) : NULL};
    return g_memdup2(&export, sizeof export);
}

static void free_export(gpointer data) {
    g_clear_pointer(&((Export *)data)->history, sv_enps_history_unref);
    g_bytes_unref(((Export *)data)->rows);
    g_free(data);
}

static gboolean write_rows(gpointer data, FILE *file, GError **error) {
    const Export *export = data;
    if (!export->history)
        return sv_fail(error, SV_ERROR_USAGE, _("there is no run to export"));
    SvEnpsTable table = {export->history->problem, export->history->is_sweep, FALSE, 1,
                         sv_cpu_count()};
    sv_enps_table_write_head(&table, file);
    sv_enps_table_write_rows(&table, export->rows, file);
    return TRUE;
}

static gboolean has_model(gpointer data) {
    return sv_enps_shown_model(data) != NULL;
}

static gpointer take_model(gpointer data) {
    return sv_enps_model_ref(sv_enps_shown_model(data));
}

static gboolean write_xml(gpointer model, FILE *file, GError **error) {
    g_autofree char *text = sv_enps_write_xml(model, error);
    if (text)
        fputs(text, file);
    return text != NULL;
}

// What PeP would not run alike is named at the top of the file, and above the run bar.
static gboolean write_for_pep(gpointer data, FILE *file, GError **error) {
    g_autoptr(GPtrArray) remarks = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *text = sv_enps_write_pep(sv_enps_shown_model(data), remarks);
    for (guint i = 0; i < remarks->len; i++)
        fprintf(file, "# Warning: %s\n", (char *)remarks->pdata[i]);
    if (remarks->len)
        sv_page_say(((SvEnpsBench *)data)->page, _("Warning: %s"), (char *)remarks->pdata[0]);
    fputs(text, file);
    return TRUE;
}

const SvExport sv_enps_exports[] = {
    {N_("Trajectory as CSV"), ".csv", has_rows, write_rows, prepare_rows, free_export},
    {N_("Ranking as CSV"), "-ranking.csv", sv_enps_has_ranking, sv_enps_write_ranking},
    {N_("Model as XML"), ".xml", has_model, write_xml, take_model,
     (GDestroyNotify)sv_enps_model_unref},
    {N_("Model for PeP"), "-plain.pep", has_model, write_for_pep},
    {NULL},
};
