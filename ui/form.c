#include "ui/form.h"

#include "ui/widgets.h"

typedef struct {
    const SvOptionTable *table;
    void *values;
    SvOptionChanged *changed;
    gpointer data;
    GtkWidget *controls[]; // for each row of the table
} Form;

static const SvOption *option_of(const Form *form, gconstpointer control) {
    gsize i = 0;
    while (form->controls[i] != control)
        i++;
    return &form->table->rows[i];
}

static void on_edited(GObject *control, GParamSpec *property, Form *form) {
    const SvOption *option = option_of(form, control);
    double value = option->type == SV_OPTION_FLAG ? gtk_switch_get_active(GTK_SWITCH(control))
                   : option->type == SV_OPTION_CHOICE
                       ? gtk_drop_down_get_selected(GTK_DROP_DOWN(control))
                       : gtk_spin_button_get_value(GTK_SPIN_BUTTON(control));
    if (value == sv_option_get(option, form->values))
        return;
    sv_option_set(option, form->values, value);
    if (form->changed)
        form->changed(option, value, form->data);
}

static gboolean on_output(GtkSpinButton *spin, const SvOption *option) {
    double value = gtk_spin_button_get_value(spin);
    g_autofree char *text =
        value == 0 && option->zero_means
            ? g_strdup(_(option->zero_means))
            : g_strdup_printf(option->type == SV_OPTION_REAL ? "%.6g" : "%.0f", value);
    gtk_editable_set_text(GTK_EDITABLE(spin), text);
    return TRUE;
}

static int on_input(GtkSpinButton *spin, double *value, const SvOption *option) {
    *value = 0;
    return option->zero_means &&
           g_str_equal(gtk_editable_get_text(GTK_EDITABLE(spin)), _(option->zero_means));
}

static GtkWidget *new_control(const SvOption *option) {
    if (option->type == SV_OPTION_FLAG)
        return gtk_switch_new();
    if (option->type == SV_OPTION_CHOICE) {
        GtkStringList *labels = gtk_string_list_new(NULL);
        for (const SvChoice *choice = option->choices; choice->name; choice++)
            gtk_string_list_append(labels, _(choice->label));
        return gtk_drop_down_new(G_LIST_MODEL(labels), NULL);
    }
    gboolean is_fine = option->type == SV_OPTION_REAL && option->most - option->least <= 10;
    GtkWidget *spin =
        gtk_spin_button_new(gtk_adjustment_new(option->least, option->least, option->most,
                                               is_fine ? 0.05 : 1, is_fine ? 0.25 : 10, 0),
                            1, option->type == SV_OPTION_REAL ? 6 : 0);
    g_object_set(spin, "width-chars", 6, "max-width-chars", 6, "update-policy", GTK_UPDATE_IF_VALID,
                 NULL);
    g_object_connect(spin, "signal::output", on_output, option, "signal::input", on_input, option,
                     NULL);
    on_output(GTK_SPIN_BUTTON(spin), option);
    return spin;
}

void sv_form_refresh(GtkWidget *widget) {
    const Form *form = g_object_get_data(G_OBJECT(widget), "form");
    for (gsize i = 0; i < form->table->count; i++) {
        double value = sv_option_get(&form->table->rows[i], form->values);
        if (form->table->rows[i].type == SV_OPTION_FLAG)
            gtk_switch_set_active(GTK_SWITCH(form->controls[i]), value != 0);
        else if (form->table->rows[i].type == SV_OPTION_CHOICE)
            gtk_drop_down_set_selected(GTK_DROP_DOWN(form->controls[i]), (guint)value);
        else
            gtk_spin_button_set_value(GTK_SPIN_BUTTON(form->controls[i]), value);
    }
}

static GtkWidget *row_named(GtkWidget *widget, const char *name) {
    const Form *form = g_object_get_data(G_OBJECT(widget), "form");
    GtkWidget *control = form->controls[sv_options_find(form->table, name) - form->table->rows];
    return gtk_widget_get_ancestor(control, GTK_TYPE_LIST_BOX_ROW);
}

gboolean sv_form_shows_row(GtkWidget *widget, const char *name) {
    return gtk_widget_get_visible(row_named(widget, name));
}

void sv_form_show_row(GtkWidget *widget, const char *name, gboolean shown) {
    gtk_widget_set_visible(row_named(widget, name), shown);
    GtkWidget *expander = gtk_widget_get_last_child(widget);
    GtkWidget *row = gtk_widget_get_first_child(gtk_expander_get_child(GTK_EXPANDER(expander)));
    while (row && !gtk_widget_get_visible(row))
        row = gtk_widget_get_next_sibling(row);
    gtk_widget_set_visible(expander, row != NULL);
}

GtkWidget *sv_form_new(const SvOptionTable *table, void *values, SvOptionChanged *changed,
                       gpointer data) {
    static const char *const signals[] = {"notify::active", "notify::selected", "notify::value",
                                          "notify::value"};
    Form *form = g_malloc0(sizeof *form + table->count * sizeof(GtkWidget *));
    *form = (Form){table, values, changed, data};
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6), *rows = sv_rows_new(),
              *advanced = sv_rows_new();
    GtkWidget *expander = g_object_new(GTK_TYPE_EXPANDER, "label", _("Advanced"), "child", advanced,
                                       "visible", FALSE, NULL);
    gtk_widget_set_margin_top(advanced, 6);
    gtk_box_append(GTK_BOX(box), rows);
    gtk_box_append(GTK_BOX(box), expander);
    g_object_set_data_full(G_OBJECT(box), "form", form, g_free);
    for (gsize i = 0; i < table->count; i++) {
        const SvOption *option = &table->rows[i];
        gboolean is_advanced = (option->traits & SV_OPTION_ADVANCED) != 0;
        form->controls[i] = new_control(option);
        gtk_widget_set_tooltip_text(
            sv_rows_add(is_advanced ? advanced : rows, _(option->label), form->controls[i]),
            _(option->help));
        gtk_widget_set_visible(expander, is_advanced || gtk_widget_get_visible(expander));
        g_signal_connect(form->controls[i], signals[option->type], G_CALLBACK(on_edited), form);
    }
    sv_form_refresh(box);
    return box;
}
