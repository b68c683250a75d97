// What makes the window a desktop application: settings, recent files, About and shortcuts.
#include "tests/ui/harness.h"

#define G_SETTINGS_ENABLE_BACKEND
#include <gio/gsettingsbackend.h>

static char *store;

static void restart(void) {
    sv_ui_restart();
    sv_window_use_settings(sv_ui_window(), g_test_get_filename(G_TEST_BUILT, "..", "app", NULL));
    gtk_widget_activate_action(GTK_WIDGET(sv_ui_window()), "win.new", "s", "tiles");
    sv_ui_idle(100);
}

static int default_width(void) {
    int width, height;
    gtk_window_get_default_size(GTK_WINDOW(sv_ui_window()), &width, &height);
    return width;
}

static void test_settings_outlive_the_window_and_their_damage(void) {
    AdwStyleManager *style = adw_style_manager_get_default();
    restart();
    g_assert_cmpint(default_width(), ==, 1280);
    g_assert_true(adw_flap_get_reveal_flap(sv_page_flap(sv_ui_page())));
    g_assert_false(adw_style_manager_get_dark(style));

    gtk_window_set_default_size(GTK_WINDOW(sv_ui_window()), 1200, 750);
    sv_ui_keys("F9");
    sv_ui_click("Main Menu");
    sv_ui_click("Dark Style");
    SV_UI_WAIT(adw_style_manager_get_dark(style));
    g_autofree char *stored = sv_test_read(store);
    sv_assert_contains(stored, "style='dark'");

    adw_style_manager_set_color_scheme(style, ADW_COLOR_SCHEME_DEFAULT);
    restart();
    g_assert_cmpint(default_width(), ==, 1200);
    g_assert_false(adw_flap_get_reveal_flap(sv_page_flap(sv_ui_page())));
    g_assert_true(adw_style_manager_get_dark(style));
    gtk_widget_activate_action(GTK_WIDGET(sv_ui_window()), "win.style", "s", "system");
}

static void test_about_and_shortcuts(void) {
    sv_ui_click("Main Menu");
    sv_ui_click("About Solvarium");
    sv_ui_click("Credits");
    sv_ui_find("Nikhil Haldar-Sinha and Dan Marino");
    sv_ui_keys("Escape Escape");
    SV_UI_WAIT(!sv_ui_sees("Credits"));
    sv_ui_keys("ctrl+question");
    sv_ui_find("Run or Pause");
    sv_ui_keys("Escape");
}

static void test_recent_files_are_documents(void) {
    const char *board = sv_test_path("board.tiles");
    g_assert_true(g_file_set_contents(board, "1 2 3 4 5 6 7 0 8\n", -1, NULL));
    sv_ui_open(board);
    sv_ui_export("Board", "SVG", sv_test_path("board.svg"));
    sv_ui_keys("ctrl+w");
    SV_UI_WAIT(!sv_ui_page());
    sv_ui_find("Recent");
    g_assert_false(sv_ui_sees("board.svg"));
    sv_ui_click("board.tiles");
    SV_UI_WAIT(sv_ui_page());
}

int main(int count, char **arguments) {
    // The store starts out damaged: a size out of range, a wrong type, and a style that is none.
    g_autofree char *folder =
        g_build_filename(g_getenv("XDG_CONFIG_HOME"), "glib-2.0", "settings", NULL);
    store = g_build_filename(folder, "keyfile", NULL);
    g_mkdir_with_parents(folder, 0700);
    g_file_set_contents(
        store,
        "[io/github/solvarium/Solvarium]\nwidth=-7\nheight=1e99\nside-panel='x\nstyle='pink'\n", -1,
        NULL);
    g_setenv("GSETTINGS_BACKEND", "keyfile", TRUE);
    g_object_unref(g_settings_backend_get_default());
    sv_ui_init(&count, &arguments);
    sv_ui_add_test("/desktop/settings", test_settings_outlive_the_window_and_their_damage);
    sv_ui_add_test("/desktop/about-and-shortcuts", test_about_and_shortcuts);
    sv_ui_add_test("/desktop/recent", test_recent_files_are_documents);
    return g_test_run();
}
