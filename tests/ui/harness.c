#include "tests/ui/harness.h"

#include <gdk/x11/gdkx.h>

static AdwApplication *application;
static SvWindow *window;

SvWindow *sv_ui_window(void) {
    return window;
}
SvPage *sv_ui_page(void) {
    return sv_window_page(window);
}

void sv_ui_pump(gint64 deadline, const char *awaited) {
    if (g_get_monotonic_time() > deadline) {
        sv_ui_screenshot("timed-out", FALSE);
        g_error("timed out waiting for %s", awaited);
    }
    if (!g_main_context_iteration(NULL, FALSE))
        g_usleep(1000);
}

void sv_ui_idle(int milliseconds) {
    gint64 until = g_get_monotonic_time() + milliseconds * 1000;
    SV_UI_WAIT(g_get_monotonic_time() >= until);
}

static void count_frame(int *frames) {
    ++*frames;
}

// Events are handled, and widgets take their places, with the frame clock.
static void settle(void) {
    gdk_display_sync(gdk_display_get_default());
    GdkFrameClock *clock = gtk_widget_get_frame_clock(GTK_WIDGET(window));
    int frames = 0;
    gulong handler =
        g_signal_connect_swapped(clock, "after-paint", G_CALLBACK(count_frame), &frames);
    gdk_frame_clock_begin_updating(clock);
    SV_UI_WAIT(frames >= 2);
    gdk_frame_clock_end_updating(clock);
    g_signal_handler_disconnect(clock, handler);
}

static void run_xdotool(char **words) {
    g_autoptr(GSubprocess) process =
        g_subprocess_newv((const char *const *)words, G_SUBPROCESS_FLAGS_NONE, NULL);
    g_assert_nonnull(process);
    SV_UI_WAIT(!g_subprocess_get_identifier(process));
    settle();
}

void sv_ui_xdotool(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *line = g_strconcat("xdotool ", command, NULL);
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    run_xdotool(words);
}

static gulong xid_of(gpointer native) {
    return gdk_x11_surface_get_xid(gtk_native_get_surface(native));
}

// The newest window in sight: a dialog, if there is one.
static GtkWindow *top_window(void) {
    GListModel *all = gtk_window_get_toplevels();
    for (guint i = g_list_model_get_n_items(all); i-- > 0;) {
        g_autoptr(GtkWindow) candidate = g_list_model_get_item(all, i);
        if (gtk_widget_get_mapped(GTK_WIDGET(candidate)))
            return candidate;
    }
    return GTK_WINDOW(window);
}

// Without a window manager, nothing has the focus after a dialog closes.
static void take_focus(void) {
    if (!gtk_window_is_active(top_window()))
        sv_ui_xdotool("windowfocus %lu", xid_of(top_window()));
}

void sv_ui_keys(const char *keys) {
    take_focus();
    sv_ui_xdotool("key --delay 5 %s", keys);
}

void sv_ui_type(const char *text) {
    take_focus();
    run_xdotool((char *[]){"xdotool", "type", "--delay", "5", "--", (char *)text, NULL});
}

// Later widgets lie on top, so they are tried first.
static GtkWidget *search(GtkWidget *widget, const char *name, gboolean by_label) {
    if (!gtk_widget_get_mapped(widget))
        return NULL;
    if (g_str_equal(by_label && GTK_IS_LABEL(widget) ? gtk_label_get_text(GTK_LABEL(widget))
                                                     : gtk_widget_get_name(widget),
                    name))
        return widget;
    GtkWidget *found = NULL;
    for (GtkWidget *child = gtk_widget_get_last_child(widget); child && !found;
         child = gtk_widget_get_prev_sibling(child))
        found = search(child, name, by_label);
    return found;
}

static GtkWidget *look_for(const char *name) {
    GtkWidget *found = search(GTK_WIDGET(top_window()), name, FALSE);
    return found ? found : search(GTK_WIDGET(top_window()), name, TRUE);
}

gboolean sv_ui_sees(const char *name) {
    return look_for(name) != NULL;
}

GtkWidget *sv_ui_find(const char *name) {
    for (gint64 deadline = g_get_monotonic_time() + 30 * G_USEC_PER_SEC; !sv_ui_sees(name);)
        sv_ui_pump(deadline, name);
    return look_for(name);
}

const char *sv_ui_text(const char *name) {
    GtkWidget *widget = sv_ui_find(name);
    return GTK_IS_LABEL(widget) ? gtk_label_get_text(GTK_LABEL(widget))
                                : gtk_editable_get_text(GTK_EDITABLE(widget));
}

static void move_to(GtkWidget *widget, graphene_point_t point, const char *then) {
    GtkNative *native = gtk_widget_get_native(widget);
    graphene_point_t within;
    double dx, dy;
    g_assert_true(gtk_widget_compute_point(widget, GTK_WIDGET(native), &point, &within));
    gtk_native_get_surface_transform(native, &dx, &dy);
    sv_ui_xdotool("mousemove --window %lu %.0f %.0f%s", xid_of(native), within.x + dx,
                  within.y + dy, then);
}

static void click_widget(GtkWidget *widget) {
    settle();
    move_to(widget,
            (graphene_point_t){(float)gtk_widget_get_width(widget) / 2,
                               (float)gtk_widget_get_height(widget) / 2},
            " click --delay 1 1");
}

// A control far down the side panel is scrolled into sight first.
void sv_ui_click(const char *name) {
    GtkWidget *widget = sv_ui_find(name),
              *scroller = gtk_widget_get_ancestor(widget, GTK_TYPE_SCROLLED_WINDOW);
    graphene_rect_t bounds;
    settle();
    if (scroller && gtk_widget_compute_bounds(widget, scroller, &bounds)) {
        GtkAdjustment *down = gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(scroller));
        double top = gtk_adjustment_get_value(down) + bounds.origin.y;
        gtk_adjustment_clamp_page(down, top, top + bounds.size.height);
    }
    click_widget(widget);
}

void sv_ui_choose(const char *name, const char *item) {
    sv_ui_click(name);
    GtkWidget *popover = gtk_widget_get_last_child(sv_ui_find(name));
    SV_UI_WAIT(search(popover, item, TRUE));
    click_widget(search(popover, item, TRUE));
    SV_UI_WAIT(!gtk_widget_get_mapped(popover));
    // A press that comes as the list gives up its grab is cancelled.
    sv_ui_idle(200);
}

static void move_within(const char *name, double x, double y, const char *then) {
    GtkWidget *widget = sv_ui_find(name);
    move_to(widget,
            SV_IS_CANVAS(widget) ? sv_canvas_to_widget(SV_CANVAS(widget), x, y)
                                 : (graphene_point_t){(float)x, (float)y},
            then);
}

void sv_ui_click_at(const char *name, double x, double y, int button, int clicks) {
    g_autofree char *then = g_strdup_printf(" click --repeat %d --delay 10 %d", clicks, button);
    move_within(name, x, y, then);
}

void sv_ui_drag(const char *name, double from_x, double from_y, double to_x, double to_y) {
    move_within(name, from_x, from_y, " mousedown 1");
    move_within(name, (from_x + to_x) / 2, (from_y + to_y) / 2, "");
    move_within(name, to_x, to_y, "");
    sv_ui_xdotool("mouseup 1");
}

// Typing a path races with the chooser's completion, so it is pasted.
void sv_ui_choose_file(const char *path) {

    SV_UI_WAIT(GTK_IS_FILE_CHOOSER(top_window()));
    gboolean saves =
        gtk_file_chooser_get_action(GTK_FILE_CHOOSER(top_window())) == GTK_FILE_CHOOSER_ACTION_SAVE;
    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(window)), path);
    sv_ui_idle(100);
    sv_ui_keys(saves ? "ctrl+a ctrl+v" : "ctrl+l ctrl+v");
    while (GTK_IS_FILE_CHOOSER(top_window())) {
        sv_ui_keys("Return");
        for (int i = 0; i < 50 && GTK_IS_FILE_CHOOSER(top_window()); i++)
            sv_ui_idle(20);
    }
}

void sv_ui_open(const char *path) {
    const SvPage *before = sv_ui_page();
    sv_window_open(window, path, FALSE);
    SV_UI_WAIT(sv_ui_page() != before);
    settle();
}

void sv_ui_open_example(const char *workbench_id, const char *title) {
    const SvPage *before = sv_ui_page();
    guint index = 0;
    while (!g_str_equal(sv_workbench_find(workbench_id)->examples[index].title, title))
        index++;
    gtk_widget_activate_action(GTK_WIDGET(window), "win.example", "(su)", workbench_id, index);
    SV_UI_WAIT(sv_ui_page() != before);
    settle();
}

void sv_ui_export(const char *item, const char *format, const char *path) {
    sv_ui_click("Export");
    GtkWidget *menu = sv_ui_find("Export");
    const char *steps[] = {item, format};
    for (int i = 0; i < 2 && steps[i]; i++) {
        SV_UI_WAIT(search(menu, steps[i], TRUE));
        click_widget(search(menu, steps[i], TRUE));
    }
    sv_ui_choose_file(path);
    SV_UI_WAIT(g_file_test(path, G_FILE_TEST_EXISTS));
}

static void save_window(const char *folder, const char *name, const char *suffix) {
    sv_ui_idle(300);
    GtkWidget *widget = GTK_WIDGET(window);
    g_autoptr(GdkPaintable) paintable = gtk_widget_paintable_new(widget);
    g_autoptr(GskRenderNode) node = NULL;
    while (!node) {
        settle();
        GtkSnapshot *snapshot = gtk_snapshot_new();
        gdk_paintable_snapshot(paintable, snapshot, gdk_paintable_get_intrinsic_width(paintable),
                               gdk_paintable_get_intrinsic_height(paintable));
        node = gtk_snapshot_free_to_node(snapshot);
    }
    g_autoptr(GdkTexture) texture =
        gsk_renderer_render_texture(gtk_native_get_renderer(GTK_NATIVE(window)), node, NULL);
    g_autofree char *path = g_strdup_printf("%s/%s%s.png", folder, name, suffix);
    g_assert_true(gdk_texture_save_to_png(texture, path));
}

void sv_ui_screenshot(const char *name, gboolean both) {
    const char *folder = g_getenv("SOLVARIUM_SCREENSHOTS");
    if (!folder)
        return;
    save_window(folder, name, "");
    if (!both)
        return;
    adw_style_manager_set_color_scheme(adw_style_manager_get_default(),
                                       ADW_COLOR_SCHEME_FORCE_DARK);
    save_window(folder, name, "-dark");
    adw_style_manager_set_color_scheme(adw_style_manager_get_default(), ADW_COLOR_SCHEME_DEFAULT);
}

static void open_window(void) {
    window = sv_window_new(GTK_APPLICATION(application));
    gtk_window_present(GTK_WINDOW(window));
    SV_UI_WAIT(gtk_widget_get_width(GTK_WIDGET(window)) > 0);
    settle();
}

static void close_window(void) {
    gtk_window_destroy(GTK_WINDOW(window));
    window = NULL;
    sv_ui_idle(50);
}

void sv_ui_restart(void) {
    close_window();
    open_window();
}

// What one test leaves unsaved must not open in the next. The whole folder moves aside, since a
// draft may still be locked or being written.
static void set_drafts_aside(void) {
    g_autofree char *drafts = g_build_filename(g_get_user_state_dir(), "solvarium", "drafts", NULL);
    g_autofree char *aside =
        g_strdup_printf("%s-%" G_GINT64_FORMAT, drafts, g_get_monotonic_time());
    g_assert_true(rename(drafts, aside) == 0 || errno == ENOENT);
}

void sv_ui_forget_drafts(void) {
    close_window();
    set_drafts_aside();
    open_window();
}

static void run_test(gconstpointer test) {
    open_window();
    ((void (*)(void))test)();
    close_window();
    set_drafts_aside();
}

void sv_ui_add_test(const char *path, void (*test)(void)) {
    g_test_add_data_func(path, (gconstpointer)test, run_test);
}

// Now and then GTK 4.8 warns of its own scrollbar while a source view is typed in. Every other
// warning stays fatal.
static GLogWriterOutput write_log(GLogLevelFlags level, const GLogField *fields, gsize count,
                                  gpointer unused) {
    for (gsize i = 0; i < count; i++)
        if (g_str_equal(fields[i].key, "MESSAGE") &&
            g_str_has_prefix(fields[i].value, "Trying to snapshot GtkGizmo"))
            return G_LOG_WRITER_HANDLED;
    return g_log_writer_default(level, fields, count, NULL);
}

void sv_ui_init(int *count, char ***arguments) {
    g_log_set_writer_func(write_log, NULL, NULL);
    g_test_init(count, arguments, NULL);
    application = sv_application_new(G_APPLICATION_NON_UNIQUE);
    g_assert_true(g_application_register(G_APPLICATION(application), NULL, NULL));
    g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE, "gtk-cursor-blink",
                 FALSE, "gtk-font-name", "Cantarell 11", NULL);
}
