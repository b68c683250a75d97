// What to plot, when to stop and which inputs to give. The entries are kept in the document's
// notes.
#include "engine/core/input.h"
#include "ui/enps/bench.h"
#include "ui/widgets.h"

static const char *const keys[SV_ENPS_NOTES] = {"plot", "until", "across", "up", "show", "tune"};

const char *sv_enps_note(const SvEnpsBench *self, SvEnpsNote note) {
    return gtk_editable_get_text(GTK_EDITABLE(self->settings.entries[note]));
}

void sv_enps_keep_notes(SvEnpsBench *self) {
    g_auto(SvEnpsEdit) edit = sv_enps_edit(self->document->text);
    for (SvEnpsNote note = 0; note < SV_ENPS_NOTES; note++)
        sv_enps_note_set(&edit, keys[note], sv_enps_note(self, note));
    sv_enps_commit_or_say(self, &edit, _("Change Setting"), SV_EDIT_KEEPS_RESULTS);
}

static void on_entered(GtkWidget *entry, SvEnpsBench *self) {
    if (entry == self->settings.entries[SV_ENPS_NOTE_TUNE]) {
        sv_enps_rank_weights(self);
        return;
    }
    SvEnpsModel *model = sv_enps_shown_model(self);
    gboolean is_plot = entry == self->settings.entries[SV_ENPS_NOTE_PLOT];
    const char *text = gtk_editable_get_text(GTK_EDITABLE(entry));
    g_autoptr(GError) error = NULL;
    if (model && *text && (is_plot || entry == self->settings.entries[SV_ENPS_NOTE_UNTIL])) {
        g_autoptr(SvEnpsProblem) trial = sv_enps_problem_new(model);
        (is_plot ? sv_enps_problem_record : sv_enps_problem_stop_when)(trial, text, &error);
    }
    sv_show_mistake(entry, self->settings.mistake, error ? error->message : NULL);
    if (error)
        return;
    sv_enps_keep_notes(self);
    if (is_plot)
        sv_enps_replot(self);
    else if (gtk_widget_is_ancestor(entry, self->sweep.view))
        sv_page_restart(self->page, TRUE);
}

GtkWidget *sv_enps_note_entry(SvEnpsBench *self, SvEnpsNote note, const char *placeholder) {
    GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "placeholder-text", placeholder, "width-chars",
                                    8, "max-width-chars", 16, NULL);
    g_signal_connect(entry, "activate", G_CALLBACK(on_entered), self);
    return self->settings.entries[note] = entry;
}

void sv_enps_toggle_plotted(SvEnpsBench *self, guint32 variable) {
    const SvEnpsModel *model = sv_enps_shown_model(self);
    g_autoptr(GString) names = g_string_new(NULL);
    gboolean was_plotted = FALSE;
    for (guint i = 0; i < self->plotted->len; i++) {
        guint32 plotted = g_array_index(self->plotted, guint32, i);
        was_plotted |= plotted == variable;
        if (plotted != variable)
            g_string_append_printf(names, ", %s", model->variables[plotted].name);
    }
    if (!was_plotted)
        g_string_prepend(g_string_prepend(names, model->variables[variable].name), ", ");
    gtk_editable_set_text(GTK_EDITABLE(self->settings.entries[SV_ENPS_NOTE_PLOT]),
                          names->str + MIN(names->len, 2));
    on_entered(self->settings.entries[SV_ENPS_NOTE_PLOT], self);
}

// An entry follows the document only when its note changes, so that typing is not lost.
void sv_enps_update_settings(SvEnpsBench *self, const SvEnpsDocument *old) {
    for (SvEnpsNote note = 0; note < SV_ENPS_NOTES; note++) {
        g_autofree char *before = sv_enps_note_get(old ? old->text : "", keys[note]);
        g_autofree char *now = sv_enps_note_get(self->document->text, keys[note]);
        if (!g_str_equal(before, now) && !g_str_equal(now, sv_enps_note(self, note)))
            gtk_editable_set_text(GTK_EDITABLE(self->settings.entries[note]), now);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(self->settings.model_only); i++)
        gtk_widget_set_visible(self->settings.model_only[i], self->document->model != NULL);
}

static void set_inputs(SvEnpsBench *self, GBytes *bytes, const char *label) {
    g_clear_pointer(&self->settings.inputs, g_bytes_unref);
    self->settings.inputs = bytes;
    gtk_button_set_label(GTK_BUTTON(self->settings.inputs_button), label);
    gtk_label_set_ellipsize(
        GTK_LABEL(gtk_button_get_child(GTK_BUTTON(self->settings.inputs_button))),
        PANGO_ELLIPSIZE_MIDDLE);
}

static void on_inputs_chosen(GtkWidget *button, const char *path, gpointer data) {
    SvEnpsBench *self = data;
    if (!path || !self->document->model)
        return;
    g_autoptr(GError) error = NULL;
    g_autofree char *name = g_filename_display_basename(path);
    g_autoptr(GBytes) bytes = sv_input_load(path, &error);
    g_autoptr(SvEnpsInputs) inputs =
        bytes ? sv_enps_read_inputs(bytes, self->document->model, &error) : NULL;
    g_autofree char *text =
        inputs ? g_strconcat(_("Remove "), name, NULL) : sv_error_describe(error, name);
    sv_show_mistake(button, self->settings.mistake, inputs ? NULL : text);
    if (inputs)
        set_inputs(self, g_steal_pointer(&bytes), text);
}

static void on_inputs_clicked(GtkWidget *button, SvEnpsBench *self) {
    if (self->settings.inputs)
        set_inputs(self, NULL, _("Choose CSV…"));
    else
        sv_choose_file(button, _("Inputs"), NULL, on_inputs_chosen, self);
}

static void on_arena_clicked(SvEnpsBench *self) {
    sv_page_open_beside(self->page, "enps", "Robots.arena",
                        sv_enps_document_in_arena(self->document));
}

void sv_enps_add_settings(SvEnpsBench *self) {
    GtkWidget *section = sv_section_new(_("Plot and Inputs")), *rows = sv_rows_new();
    GtkWidget *arena = gtk_button_new_with_label(_("Drive a Robot with This Model"));
    self->settings.inputs_button = gtk_button_new_with_label(_("Choose CSV…"));
    self->settings.mistake = sv_label_new("", "error");
    sv_rows_add(rows, _("Plot"), sv_enps_note_entry(self, SV_ENPS_NOTE_PLOT, "x, y"));
    self->settings.model_only[0] =
        sv_rows_add(rows, _("Stop When"), sv_enps_note_entry(self, SV_ENPS_NOTE_UNTIL, "x > 100"));
    self->settings.model_only[1] = sv_rows_add(rows, _("Inputs"), self->settings.inputs_button);
    self->settings.model_only[2] = arena;
    g_signal_connect(self->settings.inputs_button, "clicked", G_CALLBACK(on_inputs_clicked), self);
    g_signal_connect_swapped(arena, "clicked", G_CALLBACK(on_arena_clicked), self);
    gtk_widget_set_visible(self->settings.mistake, FALSE);
    gtk_box_append(GTK_BOX(section), rows);
    gtk_box_append(GTK_BOX(section), self->settings.mistake);
    gtk_box_append(GTK_BOX(section), arena);
    sv_page_add_section(self->page, section);
}
