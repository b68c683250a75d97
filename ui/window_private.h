// What window.c, the layout and tabs, shares with the other window_*.c.
#pragma once

#include "ui/widgets.h"
#include "ui/window.h"

struct _SvWindow {
    AdwApplicationWindow parent;
    AdwTabView *tabs;
    GtkWidget *stack, *header, *tab_bar, *titles, *switcher, *spinner, *export_button,
        *panel_toggle, *undo_buttons[2];
    GBindingGroup *panel_binding;
    gboolean is_closing, is_gone;
    int loading;
};

// Takes the document out of `opened`.
SvPage *sv_window_add(SvWindow *window, SvOpened *opened, const SvExample *example);
void sv_window_show_start(SvWindow *window);

void sv_window_open_example(SvWindow *window, const SvWorkbench *workbench, guint index);
void sv_window_open_text(SvWindow *window, const char *text);
void sv_window_recover_drafts(SvWindow *window);
void sv_window_accept_drops(SvWindow *window);

gboolean sv_window_presents(SvWindow *window);
void sv_window_present(SvWindow *window, gboolean presents);
void sv_window_add_presenter_keys(SvWindow *window);

void sv_window_add_actions(SvWindow *window);
void sv_window_update_actions(SvWindow *window);
GMenuModel *sv_window_main_menu(void);
