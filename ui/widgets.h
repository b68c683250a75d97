// Small pieces that the frame and the workbenches build with.
#pragma once

#include <adwaita.h>
#include <glib/gi18n.h>

// Gives a widget its accessible name, by which tests find it too.
void sv_widget_name(GtkWidget *widget, const char *name);

// A flat button with a tooltip and a name. `action` may be NULL.
GtkWidget *sv_icon_button_new(const char *icon, const char *name, const char *action);
// Plain text, left-aligned, with an optional style class.
GtkWidget *sv_label_new(const char *text, const char *style);
// A column of widgets under a heading, for the side panel.
GtkWidget *sv_section_new(const char *heading);
// A boxed list, and a compact row of it with a control at the end.
GtkWidget *sv_rows_new(void);
GtkWidget *sv_rows_add(GtkWidget *rows, const char *label, GtkWidget *control);
void sv_box_clear(GtkWidget *box);

// A menu from a table with a row for each section: label, action, label, action, ..., NULL.
GMenuModel *sv_menu_new(const char *const *table, gsize sections, gsize row_length);

// Marks an entry as wrong and shows the cause in `label`; NULL clears both.
void sv_show_mistake(GtkWidget *entry, GtkWidget *label, const char *cause);

// `path` is NULL when the user cancelled. Nothing is called once the parent is gone.
typedef void SvFileChosen(GtkWidget *parent, const char *path, gpointer data);
// Asks for a file to open, or with a suggested `name`, for one to write.
void sv_choose_file(GtkWidget *parent, const char *title, const char *name, SvFileChosen *chosen,
                    gpointer data);

void sv_choose_folder(GtkWidget *parent, const char *title, SvFileChosen *chosen, gpointer data);

void sv_show_failure(GtkWidget *parent, const char *heading, const char *message);
