// A benchmark, not a test: tests/ui/headless ui-stalls FILE... opens each file, visits its views,
// runs it at full speed, and prints the most main-thread time that one turn of the main loop took
// in each of those phases.
// $SOLVARIUM_PACE, $SOLVARIUM_SECONDS and $SOLVARIUM_OPTIONS, such as "goal=1", change the run.
#include "tests/ui/harness.h"

#include <time.h>

enum { IDLE_MILLISECONDS = 400, RUN_MILLISECONDS = 1000 };

static char **files;
static double longest, woke_at;

static double thread_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static int timed_poll(GPollFD *descriptors, guint count, int timeout) {
    if (g_main_context_is_owner(g_main_context_default()))
        longest = MAX(longest, thread_seconds() - woke_at);
    int ready = g_poll(descriptors, count, timeout);
    woke_at = thread_seconds();
    return ready;
}

static void report(const char *phase, int milliseconds) {
    sv_ui_idle(milliseconds);
    printf("  %s %.0f ms", phase, 1000 * longest);
    longest = 0;
}

static void visit_views(void) {
    AdwViewStack *views = sv_page_views(sv_ui_page());
    g_autoptr(GtkSelectionModel) pages = adw_view_stack_get_pages(views);
    for (guint i = g_list_model_get_n_items(G_LIST_MODEL(pages)); i-- > 0;) {
        g_autoptr(AdwViewStackPage) view = g_list_model_get_item(G_LIST_MODEL(pages), i);
        if (!adw_view_stack_page_get_visible(view))
            continue;
        sv_page_show_view(sv_ui_page(), adw_view_stack_page_get_title(view));
        report(adw_view_stack_page_get_title(view), IDLE_MILLISECONDS);
        g_autofree char *name = g_strconcat("stalls-", adw_view_stack_page_get_title(view), NULL);
        sv_ui_screenshot(name, FALSE);
        woke_at = thread_seconds();
        longest = 0;
    }
}

static void measure(void) {
    const char *pace = g_getenv("SOLVARIUM_PACE"), *seconds = g_getenv("SOLVARIUM_SECONDS");
    g_auto(GStrv) settings = g_strsplit_set(
        g_getenv("SOLVARIUM_OPTIONS") ? g_getenv("SOLVARIUM_OPTIONS") : "", "= ", -1);
    g_main_context_set_poll_func(NULL, timed_poll);
    for (char **file = files; *file; file++) {
        sv_ui_idle(50);
        longest = 0;
        sv_ui_open(*file);
        printf("%s:", *file);
        report("open", IDLE_MILLISECONDS);
        for (char **setting = settings; setting[0] && setting[1]; setting += 2)
            sv_page_set_option(sv_ui_page(), setting[0], g_ascii_strtod(setting[1], NULL));
        sv_page_set_pace(sv_ui_page(), pace ? g_ascii_strtod(pace, NULL) : 0);
        sv_page_run(sv_ui_page());
        report("run", seconds ? (int)(1000 * g_ascii_strtod(seconds, NULL)) : RUN_MILLISECONDS);
        sv_page_stop(sv_ui_page());
        visit_views();
        printf("\n");
        fflush(stdout);
        sv_ui_keys("ctrl+w");
        SV_UI_WAIT(!sv_ui_page());
    }
}

int main(int count, char **arguments) {
    sv_ui_init(&count, &arguments);
    files = arguments + 1;
    sv_ui_add_test("/stalls", measure);
    return g_test_run();
}
