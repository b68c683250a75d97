#include "ui/widgets.h"

void sv_widget_name(GtkWidget *widget, const char *name) {
    gtk_widget_set_name(widget, name);
    gtk_accessible_update_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

GtkWidget *sv_icon_button_new(const char *icon, const char *name, const char *action) {
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "icon-name", icon, "tooltip-text", name,
                                     "action-name", action, "has-frame", FALSE, "focus-on-click",
                                     FALSE, "valign", GTK_ALIGN_CENTER, NULL);
    sv_widget_name(button, name);
    return button;
}

GtkWidget *sv_label_new(const char *text, const char *style) {
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0F, "wrap", TRUE, "wrap-mode",
                     PANGO_WRAP_WORD_CHAR, "max-width-chars", 1, "hexpand", TRUE, NULL);
    if (style)
        gtk_widget_add_css_class(label, style);
    return label;
}

GtkWidget *sv_section_new(const char *heading) {
    GtkWidget *section = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
    gtk_box_append(GTK_BOX(section), sv_label_new(heading, "heading"));
    return section;
}

GtkWidget *sv_rows_new(void) {
    return g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, "css-classes",
                        (const char *[]){"boxed-list", "compact", NULL}, NULL);
}

GtkWidget *sv_rows_add(GtkWidget *rows, const char *label, GtkWidget *control) {
    GtkWidget *line = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6), *text = sv_label_new(label, NULL);
    gtk_label_set_wrap_mode(GTK_LABEL(text), PANGO_WRAP_WORD);
    gtk_widget_set_valign(control, GTK_ALIGN_CENTER);
    sv_widget_name(control, label);
    gtk_box_append(GTK_BOX(line), text);
    gtk_box_append(GTK_BOX(line), control);
    GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", line, "activatable", FALSE,
                                  "focusable", FALSE, NULL);
    gtk_list_box_append(GTK_LIST_BOX(rows), row);
    return row;
}

void sv_box_clear(GtkWidget *box) {
    for (GtkWidget *child; (child = gtk_widget_get_first_child(box));)
        gtk_box_remove(GTK_BOX(box), child);
}

GMenuModel *sv_menu_new(const char *const *table, gsize sections, gsize row_length) {
    GMenu *menu = g_menu_new();
    for (gsize i = 0; i < sections; i++) {
        g_autoptr(GMenu) section = g_menu_new();
        for (const char *const *item = table + i * row_length; *item; item += 2)
            g_menu_append(section, _(item[0]), item[1]);
        g_menu_append_section(menu, NULL, G_MENU_MODEL(section));
    }
    return G_MENU_MODEL(menu);
}

void sv_show_mistake(GtkWidget *entry, GtkWidget *label, const char *cause) {
    (cause ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(entry, "error");
    gtk_label_set_text(GTK_LABEL(label), cause ? cause : "");
    gtk_widget_set_visible(label, cause != NULL);
}

typedef struct {
    GtkWidget *parent;
    SvFileChosen *chosen;
    gpointer data;
} Choice;

static void on_file_chosen(GtkFileChooser *chooser, int response, Choice *choice) {
    g_autoptr(GFile) file =
        response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(chooser) : NULL;
    if (choice->parent)
        choice->chosen(choice->parent, file ? g_file_peek_path(file) : NULL, choice->data);
    g_clear_weak_pointer(&choice->parent);
    g_free(choice);
    g_object_unref(chooser);
}

static void choose(GtkWidget *parent, const char *title, GtkFileChooserAction action,
                   const char *name, SvFileChosen *chosen, gpointer data) {
    GtkFileChooserNative *chooser = gtk_file_chooser_native_new(
        title, GTK_WINDOW(gtk_widget_get_root(parent)), action, NULL, NULL);
    Choice *choice = g_new0(Choice, 1);
    *choice = (Choice){NULL, chosen, data};
    g_set_weak_pointer(&choice->parent, parent);
    if (name)
        gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(chooser), name);
    g_signal_connect(chooser, "response", G_CALLBACK(on_file_chosen), choice);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(chooser), TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

void sv_choose_file(GtkWidget *parent, const char *title, const char *name, SvFileChosen *chosen,
                    gpointer data) {
    choose(parent, title, name ? GTK_FILE_CHOOSER_ACTION_SAVE : GTK_FILE_CHOOSER_ACTION_OPEN, name,
           chosen, data);
}

void sv_choose_folder(GtkWidget *parent, const char *title, SvFileChosen *chosen, gpointer data) {
    choose(parent, title, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, NULL, chosen, data);
}

void sv_show_failure(GtkWidget *parent, const char *heading, const char *message) {
    GtkWidget *dialog =
        adw_message_dialog_new(GTK_WINDOW(gtk_widget_get_root(parent)), heading, message);
    adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", _("_Close"));
    gtk_window_present(GTK_WINDOW(dialog));
}
