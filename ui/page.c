// A page's layout: views, drawer and run bar in the middle, a list on the left, the panel on the
// right.
#include "ui/page_private.h"

#include "ui/experiment.h"

#include <unistd.h>

enum { DRAWER_HEIGHT = 170, LIST_WIDTH = 230, PRESENTED_SENTENCE_HEIGHT = 72 };

G_DEFINE_FINAL_TYPE(SvPage, sv_page, ADW_TYPE_BIN)

void sv_page_notify(SvPage *page) {
    g_signal_emit_by_name(page, "changed");
}

const SvWorkbench *sv_page_workbench(SvPage *page) {
    return page->workbench;
}
const char *sv_page_name(SvPage *page) {
    return page->name;
}
const char *sv_page_path(SvPage *page) {
    return page->path;
}
gpointer sv_page_self(SvPage *page) {
    return page->self;
}
AdwViewStack *sv_page_views(SvPage *page) {
    return page->views;
}
AdwFlap *sv_page_flap(SvPage *page) {
    return page->flap;
}
GActionGroup *sv_page_actions(SvPage *page) {
    return G_ACTION_GROUP(page->actions);
}

void sv_page_add_picture(SvPage *page, SvCanvas *canvas) {
    g_ptr_array_add(page->pictures, canvas);
}

SvCanvas *sv_page_canvas(SvPage *page) {
    GtkWidget *view = adw_view_stack_get_visible_child(page->views);
    for (guint i = 0; view && i < page->pictures->len; i++) {
        GtkWidget *canvas = page->pictures->pdata[i];
        if (canvas == view ||
            (gtk_widget_is_ancestor(canvas, view) && gtk_widget_is_visible(canvas) &&
             gtk_widget_get_child_visible(canvas)))
            return SV_CANVAS(canvas);
    }
    return NULL;
}

void sv_page_add_view(SvPage *page, const char *title, const char *icon, GtkWidget *view) {
    adw_view_stack_add_titled_with_icon(page->views, view, title, title, icon);
    if (SV_IS_CANVAS(view))
        sv_page_add_picture(page, SV_CANVAS(view));
}

void sv_page_show_view(SvPage *page, const char *title) {
    adw_view_stack_set_visible_child_name(page->views, title);
}

void sv_page_set_view_visible(SvPage *page, const char *title, gboolean visible) {
    gtk_widget_set_visible(adw_view_stack_get_child_by_name(page->views, title), visible);
    adw_view_stack_page_set_visible(
        adw_view_stack_get_page(page->views, adw_view_stack_get_child_by_name(page->views, title)),
        visible);
}

void sv_page_add_drawer(SvPage *page, const char *title, GtkWidget *content) {
    gtk_stack_add_titled(GTK_STACK(page->drawer_stack), content, title, title);
    gtk_widget_set_visible(page->drawer_toggle, TRUE);
    if (SV_IS_CANVAS(content))
        sv_page_add_picture(page, SV_CANVAS(content));
}

void sv_page_show_drawer(SvPage *page, const char *title) {
    gtk_stack_set_visible_child_name(GTK_STACK(page->drawer_stack), title);
}

void sv_page_open_drawer(SvPage *page, gboolean is_open) {
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(page->drawer_toggle), is_open);
}

void sv_page_add_plot(SvPage *page, SvCanvas *plot) {
    if (!page->plots)
        sv_page_add_drawer(page, _("Plots"),
                           page->plots = g_object_new(GTK_TYPE_BOX, "homogeneous", TRUE, NULL));
    gtk_box_append(GTK_BOX(page->plots), GTK_WIDGET(plot));
    sv_page_add_picture(page, plot);
}

void sv_page_set_list(SvPage *page, GtkWidget *list) {
    if (list)
        adw_bin_set_child(ADW_BIN(page->list_holder), list);
    gtk_widget_set_visible(page->list_holder, page->has_list = list != NULL);
}

GActionMap *sv_page_add_actions(SvPage *page, const GActionEntry *entries, int count,
                                gpointer self) {
    g_action_map_add_action_entries(G_ACTION_MAP(page->actions), entries, count, self);
    return G_ACTION_MAP(page->actions);
}

void sv_page_add_shortcut(SvPage *page, const char *trigger, const char *action) {
    gtk_shortcut_controller_add_shortcut(
        GTK_SHORTCUT_CONTROLLER(page->shortcuts),
        gtk_shortcut_new(gtk_shortcut_trigger_parse_string(trigger), gtk_named_action_new(action)));
}

void sv_page_toast(SvPage *page, const char *text) {
    GtkWidget *overlay = gtk_widget_get_ancestor(GTK_WIDGET(page->views), ADW_TYPE_TOAST_OVERLAY);
    g_autofree char *markup = g_markup_escape_text(text, -1);
    adw_toast_overlay_add_toast(ADW_TOAST_OVERLAY(overlay),
                                g_object_new(ADW_TYPE_TOAST, "title", markup, "timeout", 2, NULL));
}

gboolean sv_page_shows_experiment(SvPage *page) {
    return page->experiment && !page->is_closed &&
           adw_view_stack_get_visible_child(page->views) == page->experiment->view;
}

// The drawer holds what the workbench's own run has shown.
static void follow_view(SvPage *page) {
    if (page->is_closed)
        return;
    gboolean is_experiment = sv_page_shows_experiment(page);
    gtk_widget_set_sensitive(page->drawer_toggle, !is_experiment);
    gtk_widget_set_visible(
        page->drawer,
        !is_experiment && gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(page->drawer_toggle)));
    sv_page_notify(page);
}

static GtkWidget *new_drawer(SvPage *page) {
    page->drawer = g_object_new(GTK_TYPE_BOX, "height-request", DRAWER_HEIGHT, "css-classes",
                                (const char *[]){"drawer", NULL}, NULL);
    page->drawer_stack = g_object_new(GTK_TYPE_STACK, "hexpand", TRUE, "hhomogeneous", FALSE, NULL);
    gtk_box_append(GTK_BOX(page->drawer),
                   g_object_new(GTK_TYPE_STACK_SWITCHER, "stack", page->drawer_stack, "orientation",
                                GTK_ORIENTATION_VERTICAL, "valign", GTK_ALIGN_START, "vexpand",
                                FALSE, NULL));
    gtk_box_append(GTK_BOX(page->drawer), page->drawer_stack);
    gtk_widget_set_visible(page->drawer, FALSE);
    g_signal_connect_swapped(page->drawer_toggle, "toggled", G_CALLBACK(follow_view), page);
    return page->drawer;
}

static void lay_out(SvPage *page) {
    page->views = g_object_new(ADW_TYPE_VIEW_STACK, "vexpand", TRUE, "hexpand", TRUE,
                               "hhomogeneous", FALSE, "vhomogeneous", FALSE, NULL);
    GtkWidget *stage = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    gtk_box_append(GTK_BOX(stage), sv_watch_bar_new(page));
    gtk_box_append(GTK_BOX(stage),
                   g_object_new(ADW_TYPE_TOAST_OVERLAY, "child", page->views, NULL));
    gtk_box_append(GTK_BOX(stage), sv_run_bar_new(page));
    GtkWidget *middle =
        g_object_new(GTK_TYPE_PANED, "orientation", GTK_ORIENTATION_VERTICAL, "start-child", stage,
                     "end-child", new_drawer(page), "resize-end-child", FALSE, "shrink-start-child",
                     FALSE, "shrink-end-child", FALSE, "width-request", 660, NULL);
    page->list_holder = g_object_new(ADW_TYPE_BIN, "width-request", LIST_WIDTH, "visible", FALSE,
                                     "hexpand", FALSE, NULL);
    GtkWidget *content = g_object_new(GTK_TYPE_PANED, "start-child", page->list_holder, "end-child",
                                      middle, "resize-start-child", FALSE, "shrink-start-child",
                                      FALSE, "shrink-end-child", FALSE, "hexpand", TRUE, NULL);
    page->flap =
        g_object_new(ADW_TYPE_FLAP, "content", content, "flap", sv_panel_new(page), "separator",
                     gtk_separator_new(GTK_ORIENTATION_VERTICAL), "flap-position", GTK_PACK_END,
                     "swipe-to-open", FALSE, "swipe-to-close", FALSE, NULL);
    adw_bin_set_child(ADW_BIN(page), GTK_WIDGET(page->flap));
}

void sv_page_present(SvPage *page, gboolean presents) {
    if (presents) {
        page->had_panel = adw_flap_get_reveal_flap(page->flap);
        page->had_drawer = gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(page->drawer_toggle));
    }
    sv_page_open_drawer(page, !presents && page->had_drawer);
    adw_flap_set_reveal_flap(page->flap, !presents && page->had_panel);
    gtk_widget_set_visible(page->list_holder, !presents && page->has_list);
    g_object_set(page->run.sentence, "wrap", presents, "lines", presents ? 2 : -1, "height-request",
                 presents ? PRESENTED_SENTENCE_HEIGHT : -1, NULL);
}

// An example gives the options, or else the document remembers them.
static void take_options(SvPage *page, GKeyFile *memory, const SvExample *example) {
    const SvOptionTable *table = page->workbench->options;
    g_autofree char *options = sv_memory_text(memory, "options");
    g_autofree char *device = sv_memory_text(memory, "device");
    page->options = g_malloc(table->struct_bytes);
    sv_options_reset(table, page->options);
    sv_options_reset(&sv_job_option_table, &page->common);
    sv_options_read_all(&sv_job_option_table, &page->common, device);
    if (!sv_options_read_all(table, page->options, example ? example->options : options) && example)
        g_critical("the example \"%s\" has a bad option", example->title);
}

static double first_pace(const SvPage *page, GKeyFile *memory, const SvExample *example) {
    g_autofree char *text = sv_memory_text(memory, "pace");
    double pace = text ? g_ascii_strtod(text, NULL) : -1;
    return example                                     ? example->pace
           : pace == 0 || (pace >= 0.1 && pace <= 1e6) ? pace
                                                       : page->workbench->pace;
}

static void add_experiment(SvPage *page, GKeyFile *memory, const SvExample *example) {
    g_autofree char *design =
        example ? g_strdup(example->experiment) : sv_memory_text(memory, "experiment");
    page->experiment = sv_experiment_new(page);
    page->experiment->example = example;
    if (design)
        sv_design_form_fill(page->experiment, design);
    g_signal_connect_swapped(page->views, "notify::visible-child", G_CALLBACK(follow_view), page);
}

SvPage *sv_page_new(SvOpened *opened, const SvExample *example) {
    const SvWorkbench *workbench = opened->workbench;
    SvPage *page = g_object_new(SV_TYPE_PAGE, NULL);
    page->workbench = workbench;
    page->name = g_strdup(opened->name);
    page->path = g_strdup(opened->path);
    page->bulk = g_steal_pointer(&opened->bulk);
    page->may_overwrite = opened->may_overwrite;
    g_autofree char *adds_record = sv_memory_text(opened->memory, "run-record");
    page->adds_record = g_strcmp0(adds_record, "true") == 0;
    take_options(page, opened->memory, example);
    sv_history_init(page,
                    opened->document ? g_steal_pointer(&opened->document) : workbench->create());
    lay_out(page);
    sv_page_set_pace(page, first_pace(page, opened->memory, example));
    sv_page_add_export_action(page);
    page->self = workbench->open(page);
    sv_source_add(page);
    add_experiment(page, opened->memory, example);
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(page->drawer_toggle),
                                 gtk_widget_get_visible(page->drawer_toggle));
    workbench->document_changed(page->self);
    if (opened->error)
        sv_source_show_broken(page, opened->bytes, opened->error);
    if (example && example->experiment)
        sv_page_show_view(page, _("Experiment"));
    sv_watch_start(page, opened->stamp);
    page->is_ready = TRUE;
    return page;
}

static void dispose(GObject *object) {
    SvPage *page = SV_PAGE(object);
    if (!page->is_closed) {
        if (page->memory_delay)
            sv_page_write_memory(page);
        page->is_closed = TRUE;
        sv_watch_stop(&page->watch);
        sv_run_abandon(page);
        sv_panel_clear(&page->panel);
        g_clear_handle_id(&page->source.delay, g_source_remove);
        g_clear_handle_id(&page->draft_delay, g_source_remove);
        adw_bin_set_child(ADW_BIN(page), NULL);
        page->workbench->close(page->self);
        sv_experiment_free(page->experiment);
        sv_last_run_clear(&page->run.last[FALSE]);
        sv_last_run_clear(&page->run.last[TRUE]);
    }
    G_OBJECT_CLASS(sv_page_parent_class)->dispose(object);
}

static void finalize(GObject *object) {
    SvPage *page = SV_PAGE(object);
    if (page->draft_folder)
        close(page->draft_lock);
    g_ptr_array_unref(page->history.revisions);
    g_ptr_array_unref(page->pictures);
    g_object_unref(page->actions);
    g_free(page->options);
    g_free(page->name);
    g_free(page->path);
    g_strfreev(page->bulk);
    g_free(page->draft_folder);
    g_free(page->draft_path);
    G_OBJECT_CLASS(sv_page_parent_class)->finalize(object);
}

static void sv_page_class_init(SvPageClass *class) {
    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->finalize = finalize;
    g_signal_new("changed", SV_TYPE_PAGE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void sv_page_init(SvPage *page) {
    page->pictures = g_ptr_array_new();
    page->actions = g_simple_action_group_new();
    page->shortcuts = gtk_shortcut_controller_new();
    gtk_widget_insert_action_group(GTK_WIDGET(page), "page", G_ACTION_GROUP(page->actions));
    gtk_widget_add_controller(GTK_WIDGET(page), page->shortcuts);
}
