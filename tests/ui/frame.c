// What all workbenches share, tried on each of them.
#include "tests/ui/harness.h"

static void test_every_example_opens_and_runs(void) {
    sv_ui_screenshot("start", TRUE);
    for (const SvWorkbench *const *workbench = sv_workbenches; *workbench; workbench++) {
        for (guint i = 0; (*workbench)->examples[i].title; i++) {
            gtk_widget_activate_action(GTK_WIDGET(sv_ui_window()), "win.example", "(su)",
                                       (*workbench)->id, i);
            SV_UI_WAIT(sv_ui_page());
            sv_ui_keys("F5");
            sv_ui_keys("shift+F5");
            SV_UI_WAIT(!sv_page_job(sv_ui_page()));
            if (sv_page_result(sv_ui_page()) == SV_RESULT_FAILED)
                g_error("%s failed: %s", sv_page_name(sv_ui_page()), sv_ui_text("Result Detail"));
            g_assert_cmpint(sv_page_result(sv_ui_page()), !=, SV_RESULT_NONE);
            sv_ui_keys("ctrl+w");
            SV_UI_WAIT(!sv_ui_page());
        }
    }
}

static void test_unknown_file_is_refused(void) {
    sv_ui_click("Open");
    sv_ui_choose_file(sv_test_write("letter.odd", "Dear <reader>,\n", -1));
    sv_ui_find("Could Not Open");
    sv_ui_click("Close");
    g_assert_null(sv_ui_page());
}

int main(int count, char **arguments) {
    sv_ui_init(&count, &arguments);
    sv_ui_add_test("/frame/examples", test_every_example_opens_and_runs);
    sv_ui_add_test("/frame/unknown-file", test_unknown_file_is_refused);
    return g_test_run();
}
