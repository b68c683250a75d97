// A group's binding of variables to sensors and wheels, as a row for each.
#include "ui/enps/bench.h"
#include "ui/widgets.h"

// Rows are numbered: the wheels, then the inputs, then one for a new input.
static const SvEnpsWire *wire_at(const SvEnpsGroup *group, guint row) {
    if (row < SV_ENPS_MOTORS)
        return &group->motors[row];
    return row - SV_ENPS_MOTORS < group->inputs->len
               ? &g_array_index(group->inputs, SvEnpsWire, row - SV_ENPS_MOTORS)
               : NULL;
}

static void on_entered(GtkWidget *entry, SvEnpsBench *self) {
    guint row = gtk_list_box_row_get_index(
        GTK_LIST_BOX_ROW(gtk_widget_get_ancestor(entry, GTK_TYPE_LIST_BOX_ROW)));
    const SvEnpsWire *wire = wire_at(sv_enps_scene_group(self->document->scene, self->group), row);
    const char *text = gtk_editable_get_text(GTK_EDITABLE(entry));
    g_auto(SvEnpsEdit) edit = sv_enps_edit(self->document->text);
    if (wire && wire->text.end && *text)
        sv_enps_replace(&edit, wire->formula, "%s", text);
    else if (wire && wire->text.end)
        sv_enps_remove_item(&edit, wire->text);
    else if (*text)
        sv_enps_add_item(
            &edit, sv_enps_scene_group(self->document->scene, self->group)->text.items.end,
            wire ? "%s = %s;" : "%s %s;", wire ? sv_enps_motor_names[row] : "input", text);
    g_autoptr(GError) error = NULL;
    sv_show_mistake(entry, self->wiring.mistake, NULL);
    // A commit may build the rows anew, so the entry is only touched again when it failed.
    if (!sv_enps_commit(self, &edit, _("Edit Wiring"), SV_EDIT_PLAIN, &error))
        sv_show_mistake(entry, self->wiring.mistake, error->message);
}

static void add_row(SvEnpsBench *self, const char *label, const char *placeholder,
                    const char *help) {
    GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "placeholder-text", placeholder, "width-chars",
                                    8, "max-width-chars", 16, "tooltip-text", help, NULL);
    g_signal_connect(entry, "activate", G_CALLBACK(on_entered), self);
    sv_rows_add(self->wiring.rows, label, entry);
}

static void build_rows(SvEnpsBench *self, const SvEnpsGroup *group) {
    const char *senses = _("A formula of ps0 to ps7, d0 to d7, x, y, heading, range, "
                           "bearing, bumped, time and number");
    const char *speeds = _("Radians a second, as a formula of the controller's variables");
    gtk_expander_set_child(GTK_EXPANDER(self->wiring.holder), self->wiring.rows = sv_rows_new());
    gtk_widget_set_margin_top(self->wiring.rows, 6);
    add_row(self, _("Left Wheel"), "0", speeds);
    add_row(self, _("Right Wheel"), "0", speeds);
    for (guint i = 0; i < group->inputs->len; i++)
        add_row(self,
                group->model->variables[g_array_index(group->inputs, SvEnpsWire, i).variable].name,
                _("Not wired"), senses);
    add_row(self, _("New Input"), "variable = ps0", senses);
}

static void on_group_chosen(GtkDropDown *chooser, GParamSpec *property, SvEnpsBench *self) {
    sv_enps_choose_group(self, gtk_drop_down_get_selected(chooser));
}

void sv_enps_update_wiring_panel(SvEnpsBench *self) {
    const SvEnpsScene *scene = self->document->scene;
    gtk_widget_set_visible(self->wiring.section, scene && scene->groups->len);
    if (!scene || !scene->groups->len)
        return;
    const SvEnpsGroup *group = sv_enps_scene_group(scene, self->group);
    g_autoptr(GString) shape = g_string_new(NULL);
    g_autoptr(GtkStringList) names = gtk_string_list_new(NULL);
    for (guint i = 0; i < scene->groups->len; i++) {
        gtk_string_list_append(names, sv_enps_scene_group(scene, i)->name);
        g_string_append_printf(shape, "%s,", sv_enps_scene_group(scene, i)->name);
    }
    g_string_append_c(shape, ':');
    gboolean has_other_groups =
        !self->wiring.shape || !g_str_has_prefix(self->wiring.shape, shape->str);
    for (guint i = 0; i < group->inputs->len; i++)
        g_string_append_printf(
            shape, "%s,",
            group->model->variables[g_array_index(group->inputs, SvEnpsWire, i).variable].name);
    g_signal_handlers_block_by_func(self->wiring.chooser, on_group_chosen, self);
    if (has_other_groups)
        gtk_drop_down_set_model(GTK_DROP_DOWN(self->wiring.chooser), G_LIST_MODEL(names));
    gtk_drop_down_set_selected(GTK_DROP_DOWN(self->wiring.chooser), self->group);
    g_signal_handlers_unblock_by_func(self->wiring.chooser, on_group_chosen, self);
    if (g_strcmp0(self->wiring.shape, shape->str) != 0)
        build_rows(self, group);
    g_free(self->wiring.shape);
    self->wiring.shape = g_strdup(shape->str);
    const SvEnpsWire *wire;
    for (guint row = 0; (wire = wire_at(group, row)); row++) {
        GtkWidget *line = gtk_list_box_row_get_child(
            gtk_list_box_get_row_at_index(GTK_LIST_BOX(self->wiring.rows), (int)row));
        g_autofree char *formula = sv_enps_span_text(self->document->text, wire->formula);
        gtk_editable_set_text(GTK_EDITABLE(gtk_widget_get_last_child(line)), formula);
    }
}

void sv_enps_add_wiring_panel(SvEnpsBench *self) {
    GtkWidget *section = self->wiring.section = sv_section_new(_("Robots")), *rows = sv_rows_new();
    self->wiring.chooser = gtk_drop_down_new(NULL, NULL);
    self->wiring.holder = gtk_expander_new(_("Wiring"));
    self->wiring.mistake = sv_label_new("", "error");
    sv_rows_add(rows, _("Group"), self->wiring.chooser);
    g_signal_connect(self->wiring.chooser, "notify::selected", G_CALLBACK(on_group_chosen), self);
    gtk_widget_set_visible(self->wiring.mistake, FALSE);
    gtk_box_append(GTK_BOX(section), rows);
    gtk_box_append(GTK_BOX(section), self->wiring.mistake);
    gtk_box_append(GTK_BOX(section), self->wiring.holder);
    sv_page_add_section(self->page, section);
}
