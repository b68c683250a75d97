// Export: the workbench's data, and any of its canvases as a picture.
#include "ui/page_private.h"

#include "engine/core/output.h"

// A menu item's target is one of the workbench's exports, or this plus a picture's number.
enum { FIRST_PICTURE = 1000 };

static const char *const picture_suffixes[] = {".png", ".svg", ".pdf"};

static void add_item(GMenu *menu, const char *label, int target) {
    g_autoptr(GMenuItem) item = g_menu_item_new(label, NULL);
    g_menu_item_set_action_and_target(item, target < 0 ? "page.not-ready" : "page.export", "i",
                                      target);
    g_menu_append_item(menu, item);
}

GMenuModel *sv_page_export_menu(SvPage *page) {
    g_autoptr(GMenu) data = g_menu_new();
    g_autoptr(GMenu) pictures = g_menu_new();
    const SvExport *exports = page->workbench->exports;
    for (int i = 0; exports && exports[i].label; i++)
        add_item(data, _(exports[i].label),
                 !exports[i].is_ready || exports[i].is_ready(page->self) ? i : -1);
    for (guint i = 0; i < page->pictures->len; i++) {
        g_autoptr(GMenu) formats = g_menu_new();
        for (guint format = 0; format < G_N_ELEMENTS(picture_suffixes); format++) {
            g_autofree char *label = g_ascii_strup(picture_suffixes[format] + 1, -1);
            add_item(formats, label,
                     (int)(FIRST_PICTURE + i * G_N_ELEMENTS(picture_suffixes) + format));
        }
        if (gtk_widget_get_visible(page->pictures->pdata[i]))
            g_menu_append_submenu(pictures, _(sv_canvas_view(page->pictures->pdata[i])->name),
                                  G_MENU_MODEL(formats));
    }
    GMenu *menu = g_menu_new();
    g_menu_append_section(menu, NULL, G_MENU_MODEL(data));
    g_menu_append_section(menu, _("Pictures"), G_MENU_MODEL(pictures));
    return G_MENU_MODEL(menu);
}

static void report(SvPage *page, const char *path, const GError *error) {
    g_autofree char *name = g_filename_display_basename(path);
    g_autofree char *message = g_strdup_printf(_("Exported %s"), name);
    if (error)
        sv_show_failure(GTK_WIDGET(page), _("Could Not Export"), error->message);
    else
        sv_page_toast(page, message);
}

typedef struct {
    const SvExport *export;
    gpointer data;
    char *path;
    GError *error;
} Exporting;

static void write_export(GTask *task, gpointer page, gpointer data, GCancellable *cancellable) {
    Exporting *exporting = data;
    g_autoptr(SvOutput) output = sv_output_open(exporting->path, &exporting->error);
    if (output &&
        exporting->export->write(exporting->data, sv_output_file(output), &exporting->error))
        sv_output_commit(output, &exporting->error);
    g_task_return_boolean(task, TRUE);
}

static void on_exported(GObject *page, GAsyncResult *result, gpointer data) {
    g_autofree Exporting *exporting = data;
    if (!SV_PAGE(page)->is_closed)
        report(SV_PAGE(page), exporting->path, exporting->error);
    if (exporting->export->prepare)
        exporting->export->free_prepared(exporting->data);
    g_clear_error(&exporting->error);
    g_free(exporting->path);
    g_application_release(g_application_get_default());
}

static void export_data(SvPage *page, const SvExport *export, const char *path) {
    Exporting *exporting = g_new(Exporting, 1);
    *exporting = (Exporting){export, export->prepare ? export->prepare(page->self) : page->self,
                             g_strdup(path)};
    g_autoptr(GTask) task = g_task_new(page, NULL, on_exported, exporting);
    g_task_set_task_data(task, exporting, NULL);
    g_application_hold(g_application_get_default());
    if (export->prepare)
        g_task_run_in_thread(task, write_export);
    else
        write_export(task, page, exporting, NULL);
}

static SvCanvas *picture_of(SvPage *page, int target) {
    return page->pictures->pdata[(target - FIRST_PICTURE) / G_N_ELEMENTS(picture_suffixes)];
}

static void on_path_chosen(GtkWidget *widget, const char *path, gpointer data) {
    SvPage *page = SV_PAGE(widget);
    int target = GPOINTER_TO_INT(data);
    g_autoptr(GError) error = NULL;
    if (path && target < FIRST_PICTURE) {
        export_data(page, &page->workbench->exports[target], path);
    } else if (path) {
        sv_canvas_export(picture_of(page, target), path, &error);
        report(page, path, error);
    }
}

static void on_export(GSimpleAction *action, GVariant *parameter, gpointer data) {
    SvPage *page = data;
    int target = g_variant_get_int32(parameter);
    const char *suffix =
        target < FIRST_PICTURE
            ? page->workbench->exports[target].suffix
            : picture_suffixes[(target - FIRST_PICTURE) % G_N_ELEMENTS(picture_suffixes)];
    g_autofree char *name = sv_page_name_with(page, suffix);
    // The focus would stay in the closed submenu, where no key reaches the window.
    if (sv_page_canvas(page))
        gtk_widget_grab_focus(GTK_WIDGET(sv_page_canvas(page)));
    sv_choose_file(GTK_WIDGET(page), _("Export"), name, on_path_chosen, GINT_TO_POINTER(target));
}

void sv_page_add_export_action(SvPage *page) {
    sv_page_add_actions(page, &(GActionEntry){"export", on_export, "i"}, 1, page);
}
