// The window's header bar, its tabs and their closing.
#include "ui/window_private.h"

#include "ui/start.h"

#include <gtksourceview/gtksource.h>

constexpr guint FIRST_FRAME_MILLISECONDS = 300;

G_DEFINE_FINAL_TYPE(SvWindow, sv_window, ADW_TYPE_APPLICATION_WINDOW)

SvPage *sv_window_page(SvWindow *self) {
    AdwTabPage *tab = self->is_gone ? NULL : adw_tab_view_get_selected_page(self->tabs);
    gboolean is_shown =
        tab && gtk_stack_get_visible_child(GTK_STACK(self->stack)) == GTK_WIDGET(self->tabs);
    return is_shown ? SV_PAGE(adw_tab_page_get_child(tab)) : NULL;
}

static void update_header(SvWindow *self) {
    if (self->is_gone)
        return;
    SvPage *page = sv_window_page(self);
    g_autofree char *title =
        page ? g_strdup_printf("%s%s – Solvarium", sv_page_is_modified(page) ? "• " : "",
                               sv_page_name(page))
             : g_strdup("Solvarium");
    gtk_window_set_title(GTK_WINDOW(self), title);
    gtk_stack_set_visible_child_name(GTK_STACK(self->titles), page ? "views" : "title");
    adw_view_switcher_set_stack(ADW_VIEW_SWITCHER(self->switcher),
                                page ? sv_page_views(page) : NULL);
    g_binding_group_set_source(self->panel_binding, page ? sv_page_flap(page) : NULL);
    gtk_widget_set_visible(self->export_button, page != NULL);
    gtk_widget_set_visible(self->panel_toggle, page != NULL);
    for (int redo = 0; redo < 2; redo++) {
        const char *label = page ? sv_page_undo_label(page, redo) : NULL;
        g_autofree char *tip =
            g_strchomp(g_strdup_printf(redo ? _("Redo %s") : _("Undo %s"), label ? label : ""));
        g_object_set(self->undo_buttons[redo], "tooltip-text", tip, "visible", page != NULL, NULL);
    }
    sv_window_update_actions(self);
}

static void on_page_changed(SvPage *page, SvWindow *self) {
    if (self->is_gone || !gtk_widget_is_ancestor(GTK_WIDGET(page), GTK_WIDGET(self->tabs)))
        return;
    g_autofree char *title =
        g_strconcat(sv_page_is_modified(page) ? "• " : "", sv_page_name(page), NULL);
    g_autofree char *tip = g_markup_escape_text(sv_page_name(page), -1);
    g_object_set(adw_tab_view_get_page(self->tabs, GTK_WIDGET(page)), "title", title, "tooltip",
                 tip, "loading", sv_page_is_running(page), NULL);
    update_header(self);
}

static void show_tabs(SvWindow *self) {
    if (self->is_gone)
        return;
    gboolean has_tabs = adw_tab_view_get_selected_page(self->tabs) != NULL;
    gtk_stack_set_visible_child_name(GTK_STACK(self->stack), has_tabs ? "tabs" : "start");
    gtk_widget_set_visible(self->tab_bar, has_tabs && !sv_window_presents(self));
    update_header(self);
}

void sv_window_show_start(SvWindow *self) {
    if (!sv_window_page(self)) {
        show_tabs(self);
        return;
    }
    gtk_stack_set_visible_child_name(GTK_STACK(self->stack), "start");
    update_header(self);
}

SvPage *sv_window_add(SvWindow *self, SvOpened *opened, const SvExample *example) {
    SvPage *page = sv_page_new(opened, example);
    adw_tab_view_set_selected_page(self->tabs, adw_tab_view_append(self->tabs, GTK_WIDGET(page)));
    if (sv_window_presents(self))
        sv_page_present(page, TRUE);
    g_signal_connect_object(page, "changed", G_CALLBACK(on_page_changed), self, 0);
    show_tabs(self);
    on_page_changed(page, self);
    if (sv_page_canvas(page))
        gtk_widget_grab_focus(GTK_WIDGET(sv_page_canvas(page)));
    return page;
}

static void close_window(gpointer window) {
    if (!SV_WINDOW(window)->is_gone)
        gtk_window_close(window);
    g_object_unref(window);
}

static void finish_closing(SvPage *page, gboolean closes) {
    SvWindow *self = SV_WINDOW(gtk_widget_get_root(GTK_WIDGET(page)));
    if (closes)
        sv_page_drop_draft(page);
    adw_tab_view_close_page_finish(self->tabs, adw_tab_view_get_page(self->tabs, GTK_WIDGET(page)),
                                   closes);
    if (closes && self->is_closing)
        g_idle_add_once(close_window, g_object_ref(self));
    self->is_closing = FALSE;
}

static void on_close_response(AdwMessageDialog *dialog, const char *response, SvPage *page) {
    if (g_str_equal(response, "save"))
        sv_page_save(page, FALSE, finish_closing);
    else
        finish_closing(page, g_str_equal(response, "discard"));
}

static gboolean on_close_page(AdwTabView *tabs, AdwTabPage *tab, SvWindow *self) {
    SvPage *page = SV_PAGE(adw_tab_page_get_child(tab));
    if (!sv_page_is_modified(page)) {
        finish_closing(page, TRUE);
        return GDK_EVENT_STOP;
    }
    AdwMessageDialog *dialog =
        ADW_MESSAGE_DIALOG(adw_message_dialog_new(GTK_WINDOW(self), _("Save Changes?"), NULL));
    adw_message_dialog_format_body(
        dialog, _("“%s” has changes that will be lost unless they are saved."), sv_page_name(page));
    adw_message_dialog_add_responses(dialog, "cancel", _("_Cancel"), "discard", _("_Discard"),
                                     "save", _("_Save"), NULL);
    adw_message_dialog_set_response_appearance(dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
    adw_message_dialog_set_response_appearance(dialog, "save", ADW_RESPONSE_SUGGESTED);
    g_object_set(dialog, "default-response", "save", "close-response", "cancel", NULL);
    g_signal_connect_object(dialog, "response", G_CALLBACK(on_close_response), page, 0);
    gtk_window_present(GTK_WINDOW(dialog));
    return GDK_EVENT_STOP;
}

// Asks about one changed tab at a time.
static gboolean close_request(GtkWindow *window) {
    SvWindow *self = SV_WINDOW(window);
    for (int i = 0; i < adw_tab_view_get_n_pages(self->tabs); i++) {
        AdwTabPage *tab = adw_tab_view_get_nth_page(self->tabs, i);
        if (sv_page_is_modified(SV_PAGE(adw_tab_page_get_child(tab)))) {
            self->is_closing = TRUE;
            adw_tab_view_set_selected_page(self->tabs, tab);
            adw_tab_view_close_page(self->tabs, tab);
            return TRUE;
        }
    }
    return GTK_WINDOW_CLASS(sv_window_parent_class)->close_request(window);
}

static void fill_export_menu(GtkMenuButton *button, gpointer window) {
    SvPage *page = sv_window_page(window);
    g_autoptr(GMenuModel) menu = page ? sv_page_export_menu(page) : NULL;
    gtk_widget_insert_action_group(GTK_WIDGET(button), "page", page ? sv_page_actions(page) : NULL);
    gtk_menu_button_set_menu_model(button, menu);
}

static GtkWidget *new_header(SvWindow *self) {
    AdwHeaderBar *header = ADW_HEADER_BAR(adw_header_bar_new());
    self->switcher =
        g_object_new(ADW_TYPE_VIEW_SWITCHER, "policy", ADW_VIEW_SWITCHER_POLICY_WIDE, NULL);
    self->titles = g_object_new(GTK_TYPE_STACK, "hhomogeneous", FALSE, NULL);
    gtk_stack_add_named(GTK_STACK(self->titles), adw_window_title_new("Solvarium", NULL), "title");
    gtk_stack_add_named(GTK_STACK(self->titles), self->switcher, "views");
    adw_header_bar_set_title_widget(header, self->titles);

    self->export_button =
        g_object_new(GTK_TYPE_MENU_BUTTON, "label", _("Export"), "name", "Export", NULL);
    gtk_menu_button_set_create_popup_func(GTK_MENU_BUTTON(self->export_button), fill_export_menu,
                                          self, NULL);
    self->panel_toggle =
        g_object_new(GTK_TYPE_TOGGLE_BUTTON, "icon-name", "sidebar-show-right-symbolic",
                     "tooltip-text", _("Side Panel (F9)"), "focus-on-click", FALSE, NULL);
    sv_widget_name(self->panel_toggle, _("Side Panel"));
    self->panel_binding = g_binding_group_new();
    g_binding_group_bind(self->panel_binding, "reveal-flap", self->panel_toggle, "active",
                         G_BINDING_BIDIRECTIONAL);
    g_autoptr(GMenuModel) menu = sv_window_main_menu();
    GtkWidget *menu_button =
        g_object_new(GTK_TYPE_MENU_BUTTON, "icon-name", "open-menu-symbolic", "menu-model", menu,
                     "primary", TRUE, "tooltip-text", _("Main Menu"), NULL);
    sv_widget_name(menu_button, _("Main Menu"));

    adw_header_bar_pack_start(header, g_object_new(GTK_TYPE_BUTTON, "label", _("Open"), "name",
                                                   "Open", "action-name", "win.open", NULL));
    adw_header_bar_pack_start(header,
                              sv_icon_button_new("tab-new-symbolic", _("Start Page"), "win.start"));
    adw_header_bar_pack_start(header, self->undo_buttons[0] = sv_icon_button_new(
                                          "edit-undo-symbolic", _("Undo"), "win.undo"));
    adw_header_bar_pack_start(header, self->undo_buttons[1] = sv_icon_button_new(
                                          "edit-redo-symbolic", _("Redo"), "win.redo"));
    adw_header_bar_pack_start(header, self->spinner = g_object_new(GTK_TYPE_SPINNER, "visible",
                                                                   FALSE, "spinning", TRUE, NULL));
    adw_header_bar_pack_end(header, menu_button);
    adw_header_bar_pack_end(header, self->panel_toggle);
    adw_header_bar_pack_end(header, self->export_button);
    return GTK_WIDGET(header);
}

static void dispose(GObject *object) {
    SvWindow *self = SV_WINDOW(object);
    if (!self->is_gone)
        adw_view_switcher_set_stack(ADW_VIEW_SWITCHER(self->switcher), NULL);
    self->is_gone = TRUE;
    g_clear_object(&self->panel_binding);
    G_OBJECT_CLASS(sv_window_parent_class)->dispose(object);
}

static void sv_window_class_init(SvWindowClass *class) {
    G_OBJECT_CLASS(class)->dispose = dispose;
    GTK_WINDOW_CLASS(class)->close_request = close_request;
}

static void sv_window_init(SvWindow *self) {
    self->tabs = adw_tab_view_new();
    adw_tab_view_remove_shortcuts(self->tabs, ADW_TAB_VIEW_SHORTCUT_CONTROL_HOME |
                                                  ADW_TAB_VIEW_SHORTCUT_CONTROL_END |
                                                  ADW_TAB_VIEW_SHORTCUT_CONTROL_SHIFT_HOME |
                                                  ADW_TAB_VIEW_SHORTCUT_CONTROL_SHIFT_END);
    self->stack = g_object_new(GTK_TYPE_STACK, "vexpand", TRUE, "hhomogeneous", FALSE,
                               "vhomogeneous", FALSE, NULL);
    self->tab_bar = g_object_new(ADW_TYPE_TAB_BAR, "view", self->tabs, "autohide", FALSE,
                                 "expand-tabs", FALSE, NULL);
    sv_window_add_actions(self);
    gtk_stack_add_named(GTK_STACK(self->stack), sv_start_page_new(), "start");
    gtk_stack_add_named(GTK_STACK(self->stack), GTK_WIDGET(self->tabs), "tabs");
    GtkWidget *column = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    gtk_box_append(GTK_BOX(column), self->header = new_header(self));
    gtk_box_append(GTK_BOX(column), self->tab_bar);
    gtk_box_append(GTK_BOX(column), self->stack);
    adw_application_window_set_content(ADW_APPLICATION_WINDOW(self), column);
    g_signal_connect(self->tabs, "close-page", G_CALLBACK(on_close_page), self);
    g_signal_connect_swapped(self->tabs, "notify::selected-page", G_CALLBACK(show_tabs), self);
    // From the start page, a click on the tab that was left goes back to it.
    GtkEventController *click =
        g_object_new(GTK_TYPE_GESTURE_CLICK, "propagation-phase", GTK_PHASE_CAPTURE, NULL);
    g_signal_connect_swapped(click, "pressed", G_CALLBACK(show_tabs), self);
    gtk_widget_add_controller(self->tab_bar, click);
    sv_window_accept_drops(self);
    sv_window_add_presenter_keys(self);
    show_tabs(self);
}

SvWindow *sv_window_new(GtkApplication *application) {
    SvWindow *self = g_object_new(SV_TYPE_WINDOW, "application", application, "default-width", 1280,
                                  "default-height", 800, NULL);
    sv_window_recover_drafts(self);
    return self;
}

// Reading these lists is a third of the first tab's work, and the start page has the time.
static void prepare_source_view(gpointer unused) {
    gtk_source_language_manager_get_language_ids(gtk_source_language_manager_get_default());
    gtk_source_style_scheme_manager_get_scheme_ids(gtk_source_style_scheme_manager_get_default());
}

static void on_startup(GApplication *application) {
    gtk_source_init();
    gtk_source_language_manager_append_search_path(gtk_source_language_manager_get_default(),
                                                   "resource://" SV_RESOURCES "/languages");
    g_timeout_add_once(FIRST_FRAME_MILLISECONDS, prepare_source_view, NULL);
    gtk_window_set_default_icon_name(SV_APP_ID);
}

AdwApplication *sv_application_new(GApplicationFlags flags) {
    AdwApplication *application = adw_application_new(SV_APP_ID, flags);
    g_set_application_name("Solvarium");
    g_signal_connect_after(application, "startup", G_CALLBACK(on_startup), NULL);
    return application;
}
