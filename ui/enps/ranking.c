// Tuning a robot's controller: sets of weights, ranked, to replay or adopt.
#include "engine/enps/digits.h"
#include "engine/enps/table.h"
#include "ui/enps/bench.h"
#include "ui/widgets.h"

enum { MOST_SETS = 200000 };

static const SvEnpsVerdict *verdict_at(const SvEnpsBench *self, gint64 row) {
    return &g_array_index(self->ranking.verdicts, SvEnpsVerdict, row);
}

static const char *weight_name(const SvEnpsProblem *problem, guint axis) {
    return sv_enps_problem_model(problem)
        ->variables[g_array_index(problem->axes, SvEnpsAxis, axis).variable]
        .name;
}

static void write_cell(gpointer data, gint64 row, guint column, GString *text) {
    static const struct {
        const char *heading;
        double scale;
        int decimals;
    } measures[SV_ENPS_MEASURES] = {{N_("Collisions"), 1, 2},
                                    {N_("Bumping (s)"), 1, 2},
                                    {N_("Distance (m)"), 1, 3},
                                    {N_("Arrived (%)"), 100, 0},
                                    {N_("To Goal (s)"), 1, 2}};
    const SvEnpsBench *self = data;
    const SvEnpsProblem *problem = self->ranking.problem;
    int measure = (int)column - 1 - (int)problem->axes->len;
    if (row == SV_TABLE_HEADING)
        g_string_append(text, column == 0   ? _("Rank")
                              : measure < 0 ? weight_name(problem, column - 1)
                                            : _(measures[measure].heading));
    else if (column == 0)
        g_string_append_printf(text, "%" G_GINT64_FORMAT, row + 1);
    else if (measure < 0)
        g_string_append_printf(
            text, "%.5g", sv_enps_problem_point(problem, verdict_at(self, row)->point, column - 1));
    else if (verdict_at(self, row)->halt != SV_ENPS_RUNNING)
        g_string_append(text, measure ? "" : _("failed"));
    else
        g_string_append_printf(text, "%.*f", measures[measure].decimals,
                               measures[measure].scale * verdict_at(self, row)->measures[measure]);
}

static void choose_row(SvEnpsBench *self, gint64 row) {
    self->ranking.chosen = row;
    sv_table_select(self->ranking.table, row);
    gtk_widget_set_sensitive(self->ranking.adopt, row >= 0 && self->ranking.problem->axes->len);
}

static void start_task(SvEnpsBench *self, SvEnpsTask task) {
    self->next_task = task;
    sv_page_restart(self->page, task == SV_ENPS_TASK_RANK);
    self->next_task = SV_ENPS_TASK_RUN;
}

static void on_row_selected(gpointer data, gint64 row) {
    SvEnpsBench *self = data;
    if (self->task == SV_ENPS_TASK_RANK && sv_page_job(self->page))
        return;
    choose_row(self, row);
    sv_page_show_view(self->page, _("Arena"));
    start_task(self, SV_ENPS_TASK_REPLAY);
}

// "NAME=X"
static GString *chosen_weight(const SvEnpsBench *self, guint axis) {
    const SvEnpsProblem *ranked = self->ranking.problem;
    GString *setting = g_string_append_c(g_string_new(weight_name(ranked, axis)), '=');
    sv_enps_append_number(
        setting,
        sv_enps_problem_point(ranked, verdict_at(self, self->ranking.chosen)->point, axis));
    return setting;
}

void sv_enps_describe_ranking(const SvEnpsBench *self, GString *arguments) {
    const SvEnpsProblem *ranked = self->ranking.problem;
    if (self->task != SV_ENPS_TASK_RANK && self->task != SV_ENPS_TASK_REPLAY)
        return;
    sv_command_add(g_string_append(arguments, " --group"),
                   sv_enps_scene_group(ranked->scene, ranked->group)->name);
    for (guint i = 0; self->task == SV_ENPS_TASK_REPLAY && i < ranked->axes->len; i++) {
        g_autoptr(GString) setting = chosen_weight(self, i);
        sv_command_add(g_string_append(arguments, " --set"), setting->str);
    }
    g_auto(GStrv) sweeps = g_strsplit(sv_enps_note(self, SV_ENPS_NOTE_TUNE), ";", -1);
    for (char **sweep = sweeps; self->task == SV_ENPS_TASK_RANK && *sweep; sweep++)
        if (*g_strstrip(*sweep))
            sv_command_add(g_string_append(arguments, " --sweep"), *sweep);
}

// The document may have changed since the ranking, so its group and weights are found by name.
gboolean sv_enps_replay_weights(const SvEnpsBench *self, SvEnpsProblem *problem, GError **error) {
    const SvEnpsProblem *ranked = self->ranking.problem;
    if (!sv_enps_problem_choose_group(
            problem, sv_enps_scene_group(ranked->scene, ranked->group)->name, error))
        return FALSE;
    for (guint i = 0; i < ranked->axes->len; i++) {
        g_autoptr(GString) setting = chosen_weight(self, i);
        if (!sv_enps_problem_set(problem, setting->str, error))
            return FALSE;
    }
    return TRUE;
}

static void on_adopt(SvEnpsBench *self) {
    g_autoptr(SvEnpsProblem) problem = sv_enps_problem_new_arena(self->document->scene);
    g_autoptr(GError) error = NULL;
    if (!sv_enps_replay_weights(self, problem, &error)) {
        sv_page_say(self->page, _("Nothing was adopted, since %s"), error->message);
        return;
    }
    // Each weight is written into the text that the last one left, and all make one step of undo.
    SvEdit kind = SV_EDIT_PLAIN;
    for (guint i = 0; i < problem->weights->len; i++) {
        const SvEnpsChange *change = &g_array_index(problem->weights, SvEnpsChange, i);
        const SvEnpsDocument *before = self->document;
        g_auto(SvEnpsEdit) edit = sv_enps_edit(before->text);
        sv_enps_set_weight(&edit, before->scene, change->group, change->variable, change->value);
        sv_enps_commit_or_say(self, &edit, _("Adopt Weights"), kind);
        kind = self->document == before ? kind : SV_EDIT_MERGES;
    }
    sv_page_toast(self->page, _("The controller now has these weights"));
}

// "a=0:1:11; b=2,3"
static SvEnpsProblem *make_problem(const SvEnpsBench *self, GError **error) {
    g_autoptr(SvEnpsProblem) problem = sv_enps_problem_new_arena(self->document->scene);
    g_auto(GStrv) sweeps = g_strsplit(sv_enps_note(self, SV_ENPS_NOTE_TUNE), ";", -1);
    problem->group = self->group;
    for (char **sweep = sweeps; *sweep; sweep++)
        if (*g_strstrip(*sweep) && !sv_enps_problem_sweep(problem, *sweep, error))
            return NULL;
    if (sv_enps_problem_points(problem) <= MOST_SETS)
        return g_steal_pointer(&problem);
    sv_error_set(error, SV_ERROR_LIMIT, (SvPlace){},
                 _("the window ranks %d sets at most; the command line takes more"), MOST_SETS);
    return NULL;
}

void sv_enps_rank_weights(SvEnpsBench *self) {
    g_autoptr(GError) error = NULL;
    g_autoptr(SvEnpsProblem) problem = make_problem(self, &error);
    sv_show_mistake(self->settings.entries[SV_ENPS_NOTE_TUNE], self->ranking.mistake,
                    error ? error->message : NULL);
    if (error)
        return;
    sv_enps_keep_notes(self);
    start_task(self, SV_ENPS_TASK_RANK);
    sv_page_show_drawer(self->page, _("Ranking"));
    sv_page_open_drawer(self->page, TRUE);
}

SvJob *sv_enps_start_ranking(SvEnpsBench *self, const SvJobOptions *common,
                             const SvEnpsOptions *options, GError **error) {
    SvEnpsProblem *problem = make_problem(self, error);
    if (!problem)
        return NULL;
    sv_enps_clear_ranking(self);
    self->ranking.problem = make_problem(self, error);
    self->ranking.verdicts = g_array_new(FALSE, FALSE, sizeof(SvEnpsVerdict));
    choose_row(self, -1);
    sv_enps_update_ranking(self);
    sv_enps_begin_history(self, NULL, FALSE);
    sv_page_say(self->page, _("Running each set of weights in arenas of its own"));
    return sv_job_new(&sv_enps_tuning_solver, problem, (GDestroyNotify)sv_enps_problem_free, common,
                      options);
}

void sv_enps_take_verdicts(SvEnpsBench *self, GBytes *result) {
    g_array_append_vals(self->ranking.verdicts, g_bytes_get_data(result, NULL),
                        g_bytes_get_size(result) / sizeof(SvEnpsVerdict));
    sv_enps_update_ranking(self);
    sv_page_say(self->page, _("Ranked %u of %" PRIu64 " sets of weights"),
                self->ranking.verdicts->len, sv_enps_problem_points(self->ranking.problem));
}

void sv_enps_finish_ranking(SvEnpsBench *self) {
    guint count = self->ranking.verdicts->len;
    g_autofree char *text = g_strdup_printf("%u", count);
    sv_page_set_figure(self->page, 0, _("sets of weights"), text);
    sv_page_set_figure(self->page, 2, _("bumping"), NULL);
    sv_page_say(self->page,
                ngettext("Ranked %u set of weights. Click its row to replay its first start.",
                         "Ranked %u sets of weights. Click a row to replay its first start.",
                         count),
                count);
}

void sv_enps_update_ranking(SvEnpsBench *self) {
    const SvEnpsProblem *problem = self->ranking.problem;
    const SvEnpsScene *scene = self->document->scene;
    GtkWidget *drawer = self->ranking.drawer;
    gtk_widget_set_visible(self->ranking.section, scene && scene->groups->len);
    gtk_stack_page_set_visible(gtk_stack_get_page(GTK_STACK(gtk_widget_get_parent(drawer)), drawer),
                               scene && problem);
    if (!problem)
        return;
    guint count = self->ranking.verdicts->len;
    guint64 chosen =
        self->ranking.chosen < 0 ? G_MAXUINT64 : verdict_at(self, self->ranking.chosen)->point;
    sv_enps_rank(problem, self->ranking.verdicts,
                 ((const SvEnpsOptions *)sv_page_options(self->page))->rank);
    sv_table_set_size(self->ranking.table, count,
                      count ? 1 + problem->axes->len + sv_enps_measure_count(problem) : 0);
    for (guint row = 0; row < count; row++)
        if (verdict_at(self, row)->point == chosen)
            choose_row(self, row);
}

void sv_enps_clear_ranking(SvEnpsBench *self) {
    g_clear_pointer(&self->ranking.problem, sv_enps_problem_free);
    g_clear_pointer(&self->ranking.verdicts, g_array_unref);
}

gboolean sv_enps_has_ranking(gpointer data) {
    const GArray *verdicts = ((SvEnpsBench *)data)->ranking.verdicts;
    return verdicts && verdicts->len;
}

gboolean sv_enps_write_ranking(gpointer data, FILE *file, GError **error) {
    const SvEnpsBench *self = data;
    sv_enps_table_write_ranking(&(SvEnpsTable){self->ranking.problem}, self->ranking.verdicts,
                                file);
    return TRUE;
}

static void add_drawer(SvEnpsBench *self) {
    static const SvTableSource source = {N_("Ranked Weights"), write_cell, on_row_selected};
    self->ranking.table = sv_table_new(&source, self);
    self->ranking.drawer = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
    self->ranking.adopt =
        g_object_new(GTK_TYPE_BUTTON, "label", _("Adopt"), "valign", GTK_ALIGN_START, "margin-top",
                     6, "margin-start", 6, "margin-end", 12, "tooltip-text",
                     _("Write this row’s weights into the document"), NULL);
    g_signal_connect_swapped(self->ranking.adopt, "clicked", G_CALLBACK(on_adopt), self);
    sv_table_set_placeholder(self->ranking.table, _("The best weights appear here"));
    gtk_widget_set_hexpand(GTK_WIDGET(self->ranking.table), TRUE);
    gtk_box_append(GTK_BOX(self->ranking.drawer), GTK_WIDGET(self->ranking.table));
    gtk_box_append(GTK_BOX(self->ranking.drawer), self->ranking.adopt);
    sv_page_add_drawer(self->page, _("Ranking"), self->ranking.drawer);
}

void sv_enps_add_ranking(SvEnpsBench *self) {
    GtkWidget *section = self->ranking.section = sv_section_new(_("Tuning"));
    GtkWidget *line =
        g_object_new(GTK_TYPE_BOX, "css-classes", (const char *[]){"linked", NULL}, NULL);
    GtkWidget *entry = sv_enps_note_entry(self, SV_ENPS_NOTE_TUNE, "a=0:1:11; b=2,5");
    GtkWidget *rank = gtk_button_new_with_label(_("Rank"));
    g_object_set(
        entry, "hexpand", TRUE, "tooltip-text",
        _("The weights to try, as name=from:to:count or name=x,y, with semicolons between"), NULL);
    sv_widget_name(entry, _("Weights to Try"));
    g_signal_connect_swapped(rank, "clicked", G_CALLBACK(sv_enps_rank_weights), self);
    self->ranking.mistake = sv_label_new("", "error");
    gtk_widget_set_visible(self->ranking.mistake, FALSE);
    gtk_box_append(GTK_BOX(line), entry);
    gtk_box_append(GTK_BOX(line), rank);
    gtk_box_append(GTK_BOX(section), line);
    gtk_box_append(GTK_BOX(section), self->ranking.mistake);
    sv_page_add_section(self->page, section);
    add_drawer(self);
}
