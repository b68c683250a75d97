// The window's side of the benchmarks. It measures a file, or each example of a workbench, and ends
// with "worst: SECONDS" on standard error. Times are of the CPU, so a busy machine adds little.
//
//   bench-window first-frame         exits once the start page is drawn
//   bench-window open WHAT           all threads, until it is read, laid out and drawn
//   bench-window idle WHAT           all threads, in a second at rest after a run
//   bench-window frame WHAT          the main view at 1280x800, off screen, in mid-run
//   bench-window stall WHAT          the main loop's longest turn: opening, running, views, undo
//   bench-window export WHAT         the main thread's part of the slowest export
//   bench-window scroll FILE TABLE   the main loop's turn as that table scrolls, after a run
//   bench-window watch FILE NAME=X.. the wall time of a run at full speed
#include "kernels/runtime/cpu.h"
#include "tests/ui/harness.h"
#include "ui/canvas_private.h"

#include <math.h>
#include <time.h>
#include <unistd.h>

constexpr int SETTLE_MILLISECONDS = 250;
constexpr int RUN_MILLISECONDS = 700;
constexpr int FRAMES = 9;
constexpr int WIDTH = 1280;
constexpr int HEIGHT = 800;

static char **words;
static double longest_turn, woke_at, opened_at;

static double cpu_seconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static double thread_seconds(void) {
    return cpu_seconds(CLOCK_THREAD_CPUTIME_ID);
}

static double process_seconds(void) {
    return cpu_seconds(CLOCK_PROCESS_CPUTIME_ID);
}

static int timed_poll(GPollFD *descriptors, guint count, int timeout) {
    longest_turn = MAX(longest_turn, thread_seconds() - woke_at);
    int ready = g_poll(descriptors, count, timeout);
    woke_at = thread_seconds();
    return ready;
}

static void ring(gpointer has_rung) {
    *(gboolean *)has_rung = TRUE;
}

// Unlike the harness's waits, this sleeps as the real main loop does.
static void rest(int milliseconds) {
    gboolean has_rung = FALSE;
    g_timeout_add_once(milliseconds, ring, &has_rung);
    while (!has_rung)
        g_main_context_iteration(NULL, TRUE);
}

static void run_briefly(SvPage *page) {
    sv_page_run(page);
    rest(RUN_MILLISECONDS);
    sv_page_stop(page);
    SV_UI_WAIT(!sv_page_job(page));
}

static double cpu_in_rest(int milliseconds) {
    double before = process_seconds();
    rest(milliseconds);
    return process_seconds() - before;
}

static double measure_open(SvPage *page) {
    while (cpu_in_rest(SETTLE_MILLISECONDS) > 0.002)
        continue;
    return process_seconds() - opened_at;
}

static double measure_idle(SvPage *page) {
    run_briefly(page);
    measure_open(page);
    return cpu_in_rest(1000);
}

static int compare_times(gconstpointer one, gconstpointer other) {
    return (*(double *)one > *(double *)other) - (*(double *)one < *(double *)other);
}

// The median of frames that are spread over the start of a run at the example's own pace.
static double measure_frame(SvPage *page) {
    SvCanvas *canvas = sv_page_canvas(page);
    if (!canvas)
        return 0;
    gtk_widget_set_size_request(canvas->area, WIDTH, HEIGHT);
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
    double times[FRAMES];
    sv_page_run(page);
    for (int i = 0; i < FRAMES; i++) {
        rest(i ? RUN_MILLISECONDS / FRAMES : SETTLE_MILLISECONDS);
        cairo_t *cr = cairo_create(image);
        double before = thread_seconds();
        GtkSnapshot *snapshot = gtk_snapshot_new();
        GTK_WIDGET_GET_CLASS(canvas->area)->snapshot(canvas->area, snapshot);
        g_autoptr(GskRenderNode) node = gtk_snapshot_free_to_node(snapshot);
        gsk_render_node_draw(node, cr);
        times[i] = thread_seconds() - before;
        cairo_destroy(cr);
    }
    cairo_surface_destroy(image);
    qsort(times, FRAMES, sizeof *times, compare_times);
    return times[FRAMES / 2];
}

static double end_phase(const char *name) {
    rest(SETTLE_MILLISECONDS);
    double longest = longest_turn;
    printf(" %s %.0f ms,", name, 1000 * longest);
    longest_turn = 0;
    return longest;
}

// The edit puts a copy in the document's place, so that every workbench has one.
static double stall_of_undo(SvPage *page) {
    const SvWorkbench *workbench = sv_page_workbench(page);
    g_autoptr(GBytes) bytes = workbench->write(sv_page_name(page), sv_page_document(page), NULL);
    gpointer copy = bytes ? workbench->read(sv_page_name(page), bytes, NULL) : NULL;
    if (!copy)
        return 0;
    woke_at = thread_seconds();
    sv_page_commit(page, copy, "Copy", SV_EDIT_PLAIN);
    double edit = end_phase("edit");
    sv_page_undo(page, FALSE);
    return fmax(edit, end_phase("undo"));
}

static double measure_stall(SvPage *page) {
    measure_open(page);
    double worst = end_phase("open");
    sv_page_set_pace(page, 0);
    run_briefly(page);
    worst = fmax(worst, end_phase("run"));
    g_autoptr(GtkSelectionModel) views = adw_view_stack_get_pages(sv_page_views(page));
    for (guint i = g_list_model_get_n_items(G_LIST_MODEL(views)); i-- > 0;) {
        g_autoptr(AdwViewStackPage) view = g_list_model_get_item(G_LIST_MODEL(views), i);
        if (!adw_view_stack_page_get_visible(view))
            continue;
        sv_page_show_view(page, adw_view_stack_page_get_title(view));
        worst = fmax(worst, end_phase(adw_view_stack_page_get_title(view)));
    }
    return fmax(worst, stall_of_undo(page));
}

static double report_since(const char *name, double before) {
    double seconds = thread_seconds() - before;
    printf(" %s %.0f ms,", name, 1000 * seconds);
    return seconds;
}

static double measure_export(SvPage *page) {
    sv_page_set_pace(page, 0);
    run_briefly(page);
    double worst = 0;
    gpointer self = sv_page_self(page);
    FILE *nowhere = fopen("/dev/null", "w");
    g_assert_nonnull(nowhere);
    for (const SvExport *export = sv_page_workbench(page)->exports; export && export->label;
         export++) {
        if (export->is_ready && !export->is_ready(self))
            continue;
        double before = thread_seconds();
        if (export->prepare)
            export->free_prepared(export->prepare(self));
        else
            export->write(self, nowhere, NULL);
        worst = fmax(worst, report_since(export->suffix, before));
    }
    fclose(nowhere);
    double before = thread_seconds();
    if (sv_page_canvas(page))
        sv_picture_free(sv_canvas_take_picture(sv_page_canvas(page), "view.png", NULL));
    return fmax(worst, report_since("picture", before));
}

static double measure_watch(SvPage *page) {
    for (char **word = words + 2; *word; word++) {
        g_auto(GStrv) pair = g_strsplit(*word, "=", 2);
        double value;
        g_assert_true(sv_option_read(sv_options_find(sv_page_workbench(page)->options, pair[0]),
                                     pair[1], &value, NULL));
        sv_page_set_option(page, pair[0], value);
    }
    rest(SETTLE_MILLISECONDS);
    sv_page_set_pace(page, 0);
    double start = sv_now();
    sv_page_run(page);
    while (sv_page_job(page))
        g_main_context_iteration(NULL, TRUE);
    return sv_now() - start;
}

// The median. It includes GTK's drawing of the whole window.
static double measure_scroll(SvPage *page) {
    sv_page_set_pace(page, 0);
    sv_page_run(page);
    SV_UI_WAIT(!sv_page_job(page));
    sv_ui_click_at(words[2], 20, 40, 1, 1);
    double times[FRAMES];
    for (int i = 0; i < FRAMES; i++) {
        rest(SETTLE_MILLISECONDS);
        longest_turn = 0;
        sv_ui_xdotool("click 5");
        rest(SETTLE_MILLISECONDS);
        times[i] = longest_turn;
    }
    qsort(times, FRAMES, sizeof *times, compare_times);
    return times[FRAMES / 2];
}

static double measure_page(const char *name) {
    static const struct {
        const char *name;
        double (*measure)(SvPage *page);
    } modes[] = {{"open", measure_open},    {"idle", measure_idle},     {"frame", measure_frame},
                 {"stall", measure_stall},  {"export", measure_export}, {"watch", measure_watch},
                 {"scroll", measure_scroll}};
    gsize mode = 0;
    while (!g_str_equal(modes[mode].name, words[0]))
        g_assert_cmpuint(++mode, <, G_N_ELEMENTS(modes));
    while (!sv_ui_page())
        g_main_context_iteration(NULL, TRUE);
    printf("%s:", name);
    double seconds = modes[mode].measure(sv_ui_page());
    printf(" %.2f ms\n", 1000 * seconds);
    gtk_widget_activate_action(GTK_WIDGET(sv_ui_window()), "win.close-tab", NULL);
    rest(SETTLE_MILLISECONDS);
    longest_turn = 0;
    opened_at = process_seconds();
    return seconds;
}

static void measure(void) {
    rest(2 * SETTLE_MILLISECONDS);
    woke_at = thread_seconds();
    opened_at = process_seconds();
    g_main_context_set_poll_func(NULL, timed_poll);
    const SvWorkbench *workbench = sv_workbench_find(words[1]);
    double worst = 0;
    for (guint i = 0; workbench && workbench->examples[i].title; i++) {
        gtk_widget_activate_action(GTK_WIDGET(sv_ui_window()), "win.example", "(su)", workbench->id,
                                   i);
        worst = fmax(worst, measure_page(workbench->examples[i].title));
        if (g_str_equal(words[0], "idle"))
            break;
    }
    if (!workbench) {
        sv_window_open(sv_ui_window(), words[1], FALSE);
        worst = measure_page(words[1]);
    }
    fprintf(stderr, "worst: %f\n", worst);
}

static void on_first_frame(GdkFrameClock *clock) {
    _exit(0);
}

static void show_first_frame(void) {
    GtkApplication *application = GTK_APPLICATION(sv_application_new(G_APPLICATION_NON_UNIQUE));
    g_application_register(G_APPLICATION(application), NULL, NULL);
    GtkWindow *window = GTK_WINDOW(sv_window_new(application));
    gtk_window_present(window);
    g_signal_connect(gtk_widget_get_frame_clock(GTK_WIDGET(window)), "after-paint",
                     G_CALLBACK(on_first_frame), NULL);
    rest(G_MAXINT);
}

int main(int count, char **arguments) {
    if (count == 2 && g_str_equal(arguments[1], "first-frame"))
        show_first_frame();
    sv_ui_init(&count, &arguments);
    g_assert_cmpint(count, >=, 3);
    words = arguments + 1;
    sv_ui_add_test("/measure", measure);
    return g_test_run();
}
