// What the window remembers between runs: its size, its side panel and its style. GSettings gives
// the default for a stored value that is damaged or out of the schema's range.
#include "ui/window_private.h"

// Before it is installed, the schema lies beside the program.
static GSettings *open_settings(const char *installed_folder) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *beside = g_path_get_dirname(program ? program : ".");
    g_autoptr(GSettingsSchemaSource) source =
        g_settings_schema_source_new_from_directory(beside, NULL, FALSE, NULL)
            ?: g_settings_schema_source_new_from_directory(installed_folder, NULL, FALSE, NULL);
    g_autoptr(GSettingsSchema) schema =
        source ? g_settings_schema_source_lookup(source, SV_APP_ID, FALSE) : NULL;
    return schema ? g_settings_new_full(schema, NULL, NULL) : NULL;
}

static gboolean read_style(GValue *scheme, GVariant *stored, gpointer unused) {
    const char *style = g_variant_get_string(stored, NULL);
    g_value_set_enum(scheme, g_str_equal(style, "dark")    ? ADW_COLOR_SCHEME_FORCE_DARK
                             : g_str_equal(style, "light") ? ADW_COLOR_SCHEME_FORCE_LIGHT
                                                           : ADW_COLOR_SCHEME_DEFAULT);
    return TRUE;
}

// A narrow window and a presentation hide the panel too, which is no wish of the user's.
static void on_panel_toggled(AdwFlap *flap, GParamSpec *property, GSettings *settings) {
    GtkRoot *window = gtk_widget_get_root(GTK_WIDGET(flap));
    if (window && !adw_flap_get_folded(flap) && gtk_widget_get_visible(SV_WINDOW(window)->header))
        g_settings_set_boolean(settings, "side-panel", adw_flap_get_reveal_flap(flap));
}

static void on_tab_added(AdwTabView *tabs, AdwTabPage *tab, int position, GSettings *settings) {
    AdwFlap *flap = sv_page_flap(SV_PAGE(adw_tab_page_get_child(tab)));
    adw_flap_set_reveal_flap(flap, g_settings_get_boolean(settings, "side-panel"));
    g_signal_connect_object(flap, "notify::reveal-flap", G_CALLBACK(on_panel_toggled), settings, 0);
}

void sv_window_use_settings(SvWindow *self, const char *schema_folder) {
    g_autoptr(GSettings) settings = open_settings(schema_folder);
    if (!settings)
        return;
    g_settings_bind(settings, "width", self, "default-width", G_SETTINGS_BIND_DEFAULT);
    g_settings_bind(settings, "height", self, "default-height", G_SETTINGS_BIND_DEFAULT);
    g_settings_bind(settings, "maximized", self, "maximized", G_SETTINGS_BIND_DEFAULT);
    g_settings_bind_with_mapping(settings, "style", adw_style_manager_get_default(), "color-scheme",
                                 G_SETTINGS_BIND_GET, read_style, NULL, NULL, NULL);
    g_autoptr(GAction) style = g_settings_create_action(settings, "style");
    g_action_map_add_action(G_ACTION_MAP(self), style);
    g_signal_connect_object(self->tabs, "page-attached", G_CALLBACK(on_tab_added), settings, 0);
}
