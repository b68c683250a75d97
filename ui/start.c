#include "ui/start.h"

#include "ui/widgets.h"
#include "ui/workbench.h"

enum { SHOWN_EXAMPLES = 3, MOST_RECENT = 6 };

static void draw_card(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data) {
    SvTheme theme = sv_theme_current();
    SvPaint paint;
    sv_paint_begin(&paint, cr, &theme, 1, (SvRect){0, 0, width, height});
    sv_paint_source(&paint, SV_ROLE_CANVAS, 1);
    cairo_paint(cr);
    ((const SvWorkbench *)data)->draw_card(&paint);
    sv_paint_end(&paint);
}

static GtkWidget *new_link(const char *label, const char *action, GVariant *target) {
    GtkWidget *text = g_object_new(GTK_TYPE_LABEL, "label", label, "xalign", 0.0F, "ellipsize",
                                   PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 24, NULL);
    return g_object_new(GTK_TYPE_BUTTON, "child", text, "name", label, "action-name", action,
                        "action-target", target, "css-classes",
                        (const char *[]){"flat", "example", NULL}, NULL);
}

static void add_examples(GtkWidget *body, GtkWidget *heading, const SvWorkbench *workbench) {
    g_autoptr(GMenu) more = g_menu_new();
    for (guint i = 0; workbench->examples[i].title; i++) {
        GVariant *target = g_variant_new("(su)", workbench->id, i);
        if (i < SHOWN_EXAMPLES) {
            gtk_box_append(GTK_BOX(body),
                           new_link(_(workbench->examples[i].title), "win.example", target));
            continue;
        }
        g_autoptr(GMenuItem) item = g_menu_item_new(_(workbench->examples[i].title), NULL);
        g_menu_item_set_action_and_target_value(item, "win.example", target);
        g_menu_append_item(more, item);
    }
    if (g_menu_model_get_n_items(G_MENU_MODEL(more)) == 0)
        return;
    GtkWidget *button =
        g_object_new(GTK_TYPE_MENU_BUTTON, "icon-name", "view-more-symbolic", "menu-model", more,
                     "has-frame", FALSE, "tooltip-text", _("More Examples"), NULL);
    g_autofree char *name = g_strdup_printf(_("More %s"), _(workbench->title));
    sv_widget_name(button, name);
    gtk_box_append(GTK_BOX(heading), button);
}

static GtkWidget *new_card(const SvWorkbench *workbench) {
    GtkWidget *picture =
        g_object_new(GTK_TYPE_DRAWING_AREA, "content-height", 124, "content-width", 290,
                     "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(picture), draw_card, (gpointer)workbench, NULL);
    g_signal_connect_object(adw_style_manager_get_default(), "notify",
                            G_CALLBACK(gtk_widget_queue_draw), picture, G_CONNECT_SWAPPED);
    GtkWidget *create = g_object_new(GTK_TYPE_BUTTON, "label", _("New"), "action-name", "win.new",
                                     "action-target", g_variant_new_string(workbench->id), NULL);
    g_autofree char *name = g_strdup_printf(_("New %s"), _(workbench->title));
    sv_widget_name(create, name);
    GtkWidget *heading = g_object_new(GTK_TYPE_BOX, "spacing", 6, "margin-start", 6, NULL),
              *summary = sv_label_new(_(workbench->summary), "dim-label");
    GtkWidget *body = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL,
                                   "css-classes", (const char *[]){"card-body", NULL}, NULL);
    g_object_set(summary, "margin-start", 6, "margin-bottom", 6, NULL);
    gtk_box_append(GTK_BOX(heading), sv_label_new(_(workbench->title), "title-3"));
    gtk_box_append(GTK_BOX(body), heading);
    gtk_box_append(GTK_BOX(body), summary);
    add_examples(body, heading, workbench);
    gtk_box_append(GTK_BOX(heading), create);
    GtkWidget *card =
        g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "overflow",
                     GTK_OVERFLOW_HIDDEN, "css-classes", (const char *[]){"card", NULL}, NULL);
    gtk_box_append(GTK_BOX(card), picture);
    gtk_box_append(GTK_BOX(card), body);
    return card;
}

// The file chooser adds exports too, so the documents are a group of their own.
void sv_start_page_remember(const char *path) {
    g_autofree char *uri = g_filename_to_uri(path, NULL, NULL);
    g_autofree char *type = g_content_type_guess(path, NULL, 0, NULL);
    if (uri)
        gtk_recent_manager_add_full(gtk_recent_manager_get_default(), uri,
                                    &(GtkRecentData){.mime_type = type,
                                                     .app_name = "Solvarium",
                                                     .app_exec = "solvarium %u",
                                                     .groups = (char *[]){SV_APP_ID, NULL}});
}

static int compare_recency(gconstpointer one, gconstpointer other) {
    return g_date_time_compare(gtk_recent_info_get_modified((GtkRecentInfo *)other),
                               gtk_recent_info_get_modified((GtkRecentInfo *)one));
}

static void list_recent(GtkWidget *row) {
    sv_box_clear(row);
    GList *items = g_list_sort(gtk_recent_manager_get_items(gtk_recent_manager_get_default()),
                               compare_recency);
    int shown = 0;
    for (const GList *item = items; item && shown < MOST_RECENT; item = item->next) {
        if (!gtk_recent_info_has_group(item->data, SV_APP_ID) ||
            !gtk_recent_info_exists(item->data))
            continue;
        if (!shown++)
            gtk_box_append(GTK_BOX(row),
                           g_object_new(GTK_TYPE_LABEL, "label", _("Recent"), "margin-end", 12,
                                        "css-classes", (const char *[]){"heading", NULL}, NULL));
        gtk_box_append(GTK_BOX(row),
                       new_link(gtk_recent_info_get_display_name(item->data), "win.open-uri",
                                g_variant_new_string(gtk_recent_info_get_uri(item->data))));
    }
    g_list_free_full(items, (GDestroyNotify)gtk_recent_info_unref);
}

GtkWidget *sv_start_page_new(void) {
    GtkWidget *cards =
        g_object_new(GTK_TYPE_FLOW_BOX, "selection-mode", GTK_SELECTION_NONE, "homogeneous", TRUE,
                     "max-children-per-line", 3, "row-spacing", 12, "column-spacing", 12, NULL);
    for (const SvWorkbench *const *workbench = sv_workbenches; *workbench; workbench++)
        gtk_flow_box_append(GTK_FLOW_BOX(cards),
                            g_object_new(GTK_TYPE_FLOW_BOX_CHILD, "child", new_card(*workbench),
                                         "focusable", FALSE, NULL));
    GtkWidget *recent = g_object_new(GTK_TYPE_BOX, "margin-start", 6, NULL);
    g_signal_connect(recent, "map", G_CALLBACK(list_recent), NULL);
    GtkWidget *column =
        g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 12, "valign",
                     GTK_ALIGN_CENTER, "css-classes", (const char *[]){"padded", NULL}, NULL);
    gtk_box_append(GTK_BOX(column), cards);
    gtk_box_append(GTK_BOX(column), recent);
    GtkWidget *clamp = g_object_new(ADW_TYPE_CLAMP, "child", column, "maximum-size", 1080,
                                    "tightening-threshold", 1000, NULL);
    return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", clamp, "hscrollbar-policy",
                        GTK_POLICY_NEVER, "vexpand", TRUE, NULL);
}
