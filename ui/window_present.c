// Presentation mode: the canvas and a large sentence on the whole screen, stepped by a presenter's
// remote control, which sends Page Down and Page Up.
#include "ui/window_private.h"

gboolean sv_window_presents(SvWindow *self) {
    return gtk_widget_has_css_class(GTK_WIDGET(self), "presenting");
}

void sv_window_present(SvWindow *self, gboolean presents) {
    SvPage *page = sv_window_page(self);
    if (presents == sv_window_presents(self))
        return;
    (presents ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(GTK_WIDGET(self),
                                                                        "presenting");
    gtk_widget_set_visible(self->header, !presents);
    gtk_widget_set_visible(self->tab_bar, !presents && adw_tab_view_get_n_pages(self->tabs) > 0);
    g_object_set(self, "fullscreened", presents, NULL);
    for (int i = 0; i < adw_tab_view_get_n_pages(self->tabs); i++)
        sv_page_present(SV_PAGE(adw_tab_page_get_child(adw_tab_view_get_nth_page(self->tabs, i))),
                        presents);
    if (presents && page)
        sv_page_toast(page, _("Page Down and Page Up step; Esc leaves"));
}

static gboolean on_key(GtkEventControllerKey *keys, guint key, guint code,
                       GdkModifierType modifiers, SvWindow *self) {
    GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(self));
    if (!sv_window_presents(self) || (modifiers & GDK_CONTROL_MASK) ||
        (focus && gtk_widget_get_ancestor(focus, GTK_TYPE_POPOVER)))
        return FALSE;
    if (key == GDK_KEY_Escape)
        sv_window_present(self, FALSE);
    else if (key == GDK_KEY_Page_Down || key == GDK_KEY_Page_Up)
        gtk_widget_activate_action(GTK_WIDGET(self),
                                   key == GDK_KEY_Page_Down ? "win.step" : "win.back", NULL);
    else
        return FALSE;
    return TRUE;
}

void sv_window_add_presenter_keys(SvWindow *self) {
    GtkEventController *keys = gtk_event_controller_key_new();
    gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
    g_signal_connect(keys, "key-pressed", G_CALLBACK(on_key), self);
    gtk_widget_add_controller(GTK_WIDGET(self), keys);
}
