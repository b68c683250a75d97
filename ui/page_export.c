// Export: the data and the pictures of the workbench, or of the experiment while that is in sight.
#include "ui/page_private.h"

#include "engine/core/output.h"
#include "ui/experiment.h"

// A menu item's target is an export's number, or this plus a picture's; for the experiment's, with
// the second added.
enum { FIRST_PICTURE = 1000, OF_EXPERIMENT = 1 << 16 };

static const char *const picture_suffixes[] = {".png", ".svg", ".pdf"};
enum { FORMATS = G_N_ELEMENTS(picture_suffixes) };

typedef struct {
    const SvExport *exports;
    gpointer self;
    SvCanvas *const *pictures;
    guint picture_count;
} Offer;

static Offer offer_of(SvPage *page, gboolean of_experiment) {
    if (of_experiment)
        return (Offer){sv_experiment_exports, page->experiment, page->experiment->plots,
                       SV_EXPERIMENT_PLOTS};
    return (Offer){page->workbench->exports, page->self, (SvCanvas **)page->pictures->pdata,
                   page->pictures->len};
}

static gboolean is_ready(Offer offer, int index) {
    return !offer.exports[index].is_ready || offer.exports[index].is_ready(offer.self);
}

static void add_item(GMenu *menu, const char *label, int target) {
    g_autoptr(GMenuItem) item = g_menu_item_new(label, NULL);
    g_menu_item_set_action_and_target(item, target < 0 ? "page.not-ready" : "page.export", "i",
                                      target);
    g_menu_append_item(menu, item);
}

GMenuModel *sv_page_export_menu(SvPage *page) {
    g_autoptr(GMenu) data = g_menu_new();
    g_autoptr(GMenu) pictures = g_menu_new();
    g_autoptr(GMenu) repeating = g_menu_new();
    int base = sv_page_shows_experiment(page) ? OF_EXPERIMENT : 0;
    Offer offer = offer_of(page, base != 0);
    for (int i = 0; offer.exports && offer.exports[i].label; i++)
        add_item(data, _(offer.exports[i].label), is_ready(offer, i) ? base + i : -1);
    for (guint i = 0; i < offer.picture_count; i++) {
        g_autoptr(GMenu) formats = g_menu_new();
        for (guint format = 0; format < FORMATS; format++) {
            g_autofree char *label = g_ascii_strup(picture_suffixes[format] + 1, -1);
            add_item(formats, label, (int)(base + FIRST_PICTURE + i * FORMATS + format));
        }
        if (gtk_widget_get_visible(GTK_WIDGET(offer.pictures[i])))
            g_menu_append_submenu(pictures, _(sv_canvas_view(offer.pictures[i])->name),
                                  G_MENU_MODEL(formats));
    }
    if (!base)
        g_menu_append(pictures, _("Steps as PDF…"),
                      page->run.snapshots.length ? "page.export-steps" : "page.not-ready");
    g_menu_append(repeating, _("Add a Run Record"), "page.add-record");
    g_menu_append(repeating, _("Copy as Command Line"), "win.copy-command");
    GMenu *menu = g_menu_new();
    g_menu_append_section(menu, NULL, G_MENU_MODEL(data));
    g_menu_append_section(menu, _("Pictures"), G_MENU_MODEL(pictures));
    g_menu_append_section(menu, _("To Repeat It"), G_MENU_MODEL(repeating));
    return G_MENU_MODEL(menu);
}

void sv_page_report_export(SvPage *page, const char *path, gboolean of_experiment,
                           const GError *error) {
    if (error) {
        sv_show_failure(GTK_WIDGET(page), _("Could Not Export"), error->message);
        return;
    }
    gboolean adds_record = page->adds_record && page->run.last[of_experiment].origin;
    g_autofree char *name = g_filename_display_basename(path);
    g_autofree char *record = g_strconcat(path, ".run.json", NULL);
    g_autofree char *message =
        g_strdup_printf(adds_record ? _("Exported %s and its run record") : _("Exported %s"), name);
    sv_page_toast(page, message);
    if (adds_record)
        sv_page_describe_run(page, of_experiment, record);
}

typedef struct {
    const SvExport *export;
    gpointer data;
    char *path;
    gboolean of_experiment;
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
        sv_page_report_export(SV_PAGE(page), exporting->path, exporting->of_experiment,
                              exporting->error);
    if (exporting->export->free_prepared)
        exporting->export->free_prepared(exporting->data);
    g_clear_error(&exporting->error);
    g_free(exporting->path);
    g_application_release(g_application_get_default());
}

static void start_export(SvPage *page, Exporting what) {
    Exporting *exporting = g_memdup2(&what, sizeof what);
    g_autoptr(GTask) task = g_task_new(page, NULL, on_exported, exporting);
    g_task_set_task_data(task, exporting, NULL);
    g_application_hold(g_application_get_default());
    if (what.export->free_prepared)
        g_task_run_in_thread(task, write_export);
    else
        write_export(task, page, exporting, NULL);
}

static void export_data(SvPage *page, gboolean of_experiment, int index, const char *path) {
    Offer offer = offer_of(page, of_experiment);
    const SvExport *export = &offer.exports[index];
    // The file may have been reloaded while the name was being chosen.
    if (!is_ready(offer, index)) {
        sv_show_failure(GTK_WIDGET(page), _("Could Not Export"),
                        _("The problem has changed. Run it again."));
        return;
    }
    start_export(page,
                 (Exporting){export, export->prepare ? export->prepare(offer.self) : offer.self,
                             g_strdup(path), of_experiment});
}

static void export_picture(SvPage *page, gboolean of_experiment, int index, const char *path) {
    static const SvExport export = {.write = sv_picture_write, .free_prepared = sv_picture_free};
    g_autoptr(GError) error = NULL;
    gpointer picture =
        sv_canvas_take_picture(offer_of(page, of_experiment).pictures[index], path, &error);
    if (picture)
        start_export(page, (Exporting){&export, picture, g_strdup(path), of_experiment});
    else
        sv_page_report_export(page, path, of_experiment, error);
}

static void on_path_chosen(GtkWidget *widget, const char *path, gpointer data) {
    SvPage *page = SV_PAGE(widget);
    gboolean of_experiment = GPOINTER_TO_INT(data) >= OF_EXPERIMENT;
    int target = GPOINTER_TO_INT(data) % OF_EXPERIMENT;
    if (path && target < FIRST_PICTURE)
        export_data(page, of_experiment, target, path);
    else if (path)
        export_picture(page, of_experiment, (target - FIRST_PICTURE) / FORMATS, path);
}

static void on_export(GSimpleAction *action, GVariant *parameter, gpointer data) {
    SvPage *page = data;
    int whole = g_variant_get_int32(parameter), target = whole % OF_EXPERIMENT;
    const char *suffix = target < FIRST_PICTURE
                             ? offer_of(page, whole >= OF_EXPERIMENT).exports[target].suffix
                             : picture_suffixes[(target - FIRST_PICTURE) % FORMATS];
    g_autofree char *name = sv_page_name_with(page, suffix);
    // The focus would stay in the closed submenu, where no key reaches the window.
    if (sv_page_canvas(page))
        gtk_widget_grab_focus(GTK_WIDGET(sv_page_canvas(page)));
    else
        gtk_widget_child_focus(GTK_WIDGET(page->views), GTK_DIR_TAB_FORWARD);
    sv_choose_file(GTK_WIDGET(page), _("Export"), name, on_path_chosen, GINT_TO_POINTER(whole));
}

static void on_export_steps(GSimpleAction *action, GVariant *unused, gpointer page) {
    if (SV_PAGE(page)->run.snapshots.length)
        sv_page_export_steps(page);
}

static void on_add_record(GSimpleAction *action, GVariant *state, gpointer data) {
    SvPage *page = data;
    g_simple_action_set_state(action, state);
    page->adds_record = g_variant_get_boolean(state);
    sv_page_remember(page);
}

void sv_page_add_export_action(SvPage *page) {
    const GActionEntry entries[] = {
        {"export", on_export, "i"},
        {"export-steps", on_export_steps},
        {"add-record", .state = page->adds_record ? "true" : "false", on_add_record}};
    sv_page_add_actions(page, entries, G_N_ELEMENTS(entries), page);
}
