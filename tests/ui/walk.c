// A seeded random walk of clicks and keys in each workbench. It must raise no critical, and undoing
// everything must give back the document byte for byte. With -m thorough the walk is long.
#include "tests/ui/harness.h"

#include "ui/page_private.h"

#include <X11/extensions/XTest.h>
#include <gdk/x11/gdkx.h>

enum { SHORT_WALK = 200, LONG_WALK = 5000, STEPS_ON_ONE_DOCUMENT = 500, MOST_STEPS_UNHEARD = 250 };

static GRand *dice;

static int roll(int count) {
    return g_rand_int_range(dice, 0, count);
}

// xdotool would take longer to start than the window takes to answer.
static Display *display(void) {
    return gdk_x11_display_get_xdisplay(gdk_display_get_default());
}

static void press_keys(const char *combination) {
    g_auto(GStrv) names = g_strsplit(combination, "+", -1);
    for (int is_down = TRUE; is_down >= FALSE; is_down--)
        for (char **name = names; *name; name++)
            XTestFakeKeyEvent(display(), XKeysymToKeycode(display(), XStringToKeysym(*name)),
                              is_down, 0);
}

static void press_any_key(void) {
    static const char *const keys[] = {"1",
                                       "2",
                                       "3",
                                       "5",
                                       "9",
                                       "0",
                                       "a",
                                       "c",
                                       "n",
                                       "o",
                                       "x",
                                       "period",
                                       "minus",
                                       "equal",
                                       "space",
                                       "Up",
                                       "Down",
                                       "Left",
                                       "Right",
                                       "Shift_L+Right",
                                       "Home",
                                       "End",
                                       "Next",
                                       "Tab",
                                       "Return",
                                       "Return",
                                       "Escape",
                                       "Escape",
                                       "Delete",
                                       "BackSpace",
                                       "F5",
                                       "F5",
                                       "Shift_L+F5",
                                       "F9",
                                       "bracketright",
                                       "bracketright",
                                       "bracketleft",
                                       "Shift_L+bracketright",
                                       "Control_L+z",
                                       "Control_L+Shift_L+z",
                                       "Control_L+a",
                                       "Control_L+c",
                                       "Control_L+d",
                                       "Control_L+u",
                                       "Control_L+0",
                                       "Control_L+equal",
                                       "Control_L+1",
                                       "Control_L+2",
                                       "Control_L+3",
                                       "Control_L+4",
                                       "Control_L+5",
                                       "Control_L+6",
                                       "Control_L+Shift_L+c"};
    press_keys(keys[roll(G_N_ELEMENTS(keys))]);
}

// Not the window's own buttons and menus, which would end the walk.
static void find_controls(GtkWidget *widget, GPtrArray *found) {
    if (!gtk_widget_get_mapped(widget) || !gtk_widget_is_sensitive(widget))
        return;
    if (GTK_IS_BUTTON(widget) || GTK_IS_CHECK_BUTTON(widget) || GTK_IS_SWITCH(widget) ||
        GTK_IS_TEXT(widget) || GTK_IS_SCALE(widget) || GTK_IS_POPOVER(widget) ||
        GTK_IS_DRAWING_AREA(widget) || g_str_equal(gtk_widget_get_css_name(widget), "expander"))
        g_ptr_array_add(found, widget);
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        find_controls(child, found);
}

// FALSE if the place has been scrolled out of the page.
static gboolean point_into(SvPage *page, GtkWidget *widget) {
    GtkNative *native = gtk_widget_get_native(widget);
    graphene_point_t point = {(float)(g_rand_double(dice) * gtk_widget_get_width(widget)),
                              (float)(g_rand_double(dice) * gtk_widget_get_height(widget))},
                     in_page, at;
    if (!gtk_widget_compute_point(widget, GTK_WIDGET(native), &point, &at) ||
        (GTK_IS_WINDOW(native) &&
         !(gtk_widget_compute_point(widget, GTK_WIDGET(page), &point, &in_page) &&
           gtk_widget_contains(GTK_WIDGET(page), in_page.x, in_page.y))))
        return FALSE;
    double dx, dy;
    gtk_native_get_surface_transform(native, &dx, &dy);
    XWarpPointer(display(), None, gdk_x11_surface_get_xid(gtk_native_get_surface(native)), 0, 0, 0,
                 0, (int)(at.x + dx), (int)(at.y + dy));
    return TRUE;
}

static void click(int button, int times) {
    for (int i = 0; i < 2 * times; i++)
        XTestFakeButtonEvent(display(), button, i % 2 == 0, 0);
}

static void let_it_answer(void) {
    gdk_display_sync(gdk_display_get_default());
    sv_ui_idle(roll(8) ? 8 : 40);
}

static void use_canvas(SvPage *page, GtkWidget *canvas) {
    int kind = roll(10);
    if (!point_into(page, canvas))
        return;
    if (kind < 7) {
        click(kind == 0 ? Button3 : kind == 1 ? Button5 : Button1, kind == 2 ? 2 : 1);
        return;
    }
    XTestFakeButtonEvent(display(), Button1, TRUE, 0);
    g_autoptr(GtkWidget) held = g_object_ref(canvas);
    for (int i = 0; i < 2; i++) {
        let_it_answer();
        // A key in the middle of a drag may undo or delete what is being dragged.
        if (!roll(6))
            press_any_key();
        if (gtk_widget_get_mapped(held))
            point_into(page, held);
    }
    XTestFakeButtonEvent(display(), Button1, FALSE, 0);
}

static void take_step(SvPage *page) {
    g_autoptr(GPtrArray) controls = g_ptr_array_new();
    g_autoptr(GtkSelectionModel) views = adw_view_stack_get_pages(page->views);
    find_controls(GTK_WIDGET(page), controls);
    int kind = roll(100);
    if (kind < 35) {
        press_any_key();
    } else if (kind < 40) {
        // The first view is the main one, and gets the most of the walk.
        guint index = roll(2) ? 0 : roll((int)g_list_model_get_n_items(G_LIST_MODEL(views)));
        g_autoptr(AdwViewStackPage) view = g_list_model_get_item(G_LIST_MODEL(views), index);
        if (adw_view_stack_page_get_visible(view))
            gtk_selection_model_select_item(views, index, TRUE);
    } else if (kind < 75 && sv_page_canvas(page) &&
               gtk_widget_get_mapped(GTK_WIDGET(sv_page_canvas(page)))) {
        use_canvas(page, GTK_WIDGET(sv_page_canvas(page)));
    } else if (point_into(page, controls->pdata[roll((int)controls->len)])) {
        click(Button1, 1);
    }
    let_it_answer();
}

// From a timer, since a print dialog has a main loop of its own.
static gboolean dismiss_dialogs(gpointer unused) {
    GListModel *windows = gtk_window_get_toplevels();
    for (guint i = g_list_model_get_n_items(windows); i-- > 0;) {
        g_autoptr(GtkWindow) window = g_list_model_get_item(windows, i);
        if (window && !SV_IS_WINDOW(window) && gtk_widget_get_mapped(GTK_WIDGET(window)))
            gtk_window_close(window);
    }
    return G_SOURCE_CONTINUE;
}

static void return_to(SvPage *page) {
    AdwTabView *tabs = ADW_TAB_VIEW(gtk_widget_get_ancestor(GTK_WIDGET(page), ADW_TYPE_TAB_VIEW));
    adw_tab_view_set_selected_page(tabs, adw_tab_view_get_page(tabs, GTK_WIDGET(page)));
    GdkSurface *surface = gtk_native_get_surface(GTK_NATIVE(sv_ui_window()));
    if (!gtk_window_is_active(GTK_WINDOW(sv_ui_window())))
        XSetInputFocus(display(), gdk_x11_surface_get_xid(surface), RevertToParent, CurrentTime);
}

static gboolean on_event(GtkEventController *listener, GdkEvent *event, int *steps_unheard) {
    if (gdk_event_get_event_type(event) == GDK_BUTTON_PRESS)
        *steps_unheard = 0;
    return FALSE;
}

// A grab that nobody gives up would leave the window deaf.
static void listen(int *steps_unheard) {
    GtkEventController *listener = gtk_event_controller_legacy_new();
    gtk_event_controller_set_propagation_phase(listener, GTK_PHASE_CAPTURE);
    g_signal_connect(listener, "event", G_CALLBACK(on_event), steps_unheard);
    gtk_widget_add_controller(GTK_WIDGET(sv_ui_window()), listener);
}

static GBytes *as_bytes(SvPage *page) {
    g_autofree char *name = sv_page_format_name(page);
    return page->workbench->write(name, sv_page_document(page), NULL);
}

// A drop-down that is open when its window is destroyed never gives up its grab.
static void close_popovers(SvPage *page) {
    g_autoptr(GPtrArray) controls = g_ptr_array_new();
    find_controls(GTK_WIDGET(page), controls);
    for (guint i = controls->len; i-- > 0;)
        if (GTK_IS_POPOVER(controls->pdata[i]))
            gtk_popover_popdown(controls->pdata[i]);
}

static void walk(const char *workbench_id, const char *title, int steps) {
    sv_ui_open_example(workbench_id, title);
    SvPage *page = sv_ui_page();
    g_autoptr(GBytes) before = as_bytes(page);
    guint timer = g_timeout_add(100, dismiss_dialogs, NULL), undone = 0;
    int steps_unheard = 0;
    listen(&steps_unheard);
    for (int i = 0; i < steps; i++) {
        if (++steps_unheard > MOST_STEPS_UNHEARD)
            g_error("the window has heard no click since step %d", i - steps_unheard);
        return_to(page);
        take_step(page);
    }
    SV_UI_WAIT(!page->source.delay);
    sv_ui_idle(200);
    g_source_remove(timer);
    for (; sv_page_undo_label(page, FALSE); undone++)
        sv_page_undo(page, FALSE);
    g_autoptr(GBytes) after = as_bytes(page);
    g_assert_true(g_bytes_equal(before, after));
    g_test_message("%s: %u edits undone", title, undone);
    close_popovers(page);
    sv_ui_forget_drafts();
}

static const char *const walks[][5] = {
    {"csp", "Colour the Map of Australia", "An Exam Timetable", "Send More Money"},
    {"sudoku", "An Expert Puzzle, with Hints", "Breeding, Step by Step", "A Killer Puzzle",
     "Sixty Puzzles"},
    {"bonds", "Imatinib", "Six Medicines", "Buckminsterfullerene"},
    {"enps", "Thermostat: Enzymes at Work", "Seeking a Target", "Three Tanks: A First System"},
    {"path", "A Maze", "A* Beside Dijkstra", "Across the Hills"},
    {"tiles", "Eight, Node by Node", "The Hardest Eight, by A*"},
};

static void test_walk(void) {
    g_autofree char *id = g_path_get_basename(g_test_get_path());
    const char *const *row = *walks;
    for (gsize i = 0; i < G_N_ELEMENTS(walks); i++)
        row = g_str_equal(walks[i][0], id) ? walks[i] : row;
    g_autoptr(GRand) own_dice = dice = g_rand_new_with_seed(g_str_hash(id));
    int steps = g_test_thorough() ? LONG_WALK : SHORT_WALK;
    for (gsize example = 1; steps > 0; steps -= STEPS_ON_ONE_DOCUMENT) {
        walk(id, row[example], MIN(steps, STEPS_ON_ONE_DOCUMENT));
        example = example + 1 < G_N_ELEMENTS(*walks) && row[example + 1] ? example + 1 : 1;
    }
}

int main(int count, char **arguments) {
    sv_ui_init(&count, &arguments);
    // GTK 4.8 warns of its own accounting when a menu opens over a pressed button.
    g_log_set_always_fatal(G_LOG_LEVEL_ERROR | G_LOG_LEVEL_CRITICAL);
    g_object_set(gtk_settings_get_default(), "gtk-print-backends", "file", NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(walks); i++) {
        g_autofree char *path = g_strconcat("/walk/", walks[i][0], NULL);
        sv_ui_add_test(path, test_walk);
    }
    return g_test_run();
}
