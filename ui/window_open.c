// Every way in which a document reaches a tab: a file, an example, a drop, pasted text, a draft.
#include "ui/window_private.h"

#include "engine/core/input.h"
#include "ui/start.h"

typedef struct {
    SvOpened *opened;
    const SvExample *example;
    gboolean runs;
} Request;

static void free_request(gpointer request) {
    sv_opened_free(((Request *)request)->opened);
    g_free(request);
}

static void read_request(GTask *task, gpointer window, gpointer data, GCancellable *cancellable) {
    const Request *request = data;
    if (request->example && request->example->make)
        request->opened->document = request->example->make();
    else if (request->opened->bulk)
        request->opened->document =
            request->opened->workbench->read_bulk(request->opened->bulk, &request->opened->error);
    else
        sv_opened_read(request->opened);
    g_task_return_boolean(task, TRUE);
}

static void on_read(GObject *object, GAsyncResult *result, gpointer unused) {
    SvWindow *self = SV_WINDOW(object);
    const Request *request = g_task_get_task_data(G_TASK(result));
    SvOpened *opened = request->opened;
    if (self->is_gone)
        return;
    gtk_widget_set_visible(self->spinner, --self->loading > 0);
    g_autofree char *shown_name =
        *opened->name ? g_filename_display_name(opened->name) : g_strdup(_("Pasted"));
    g_free(opened->name);
    opened->name = g_strdup(shown_name);
    if (opened->error && (!opened->workbench || !opened->bytes)) {
        g_autofree char *message = sv_error_describe(opened->error, shown_name);
        sv_show_failure(GTK_WIDGET(self), _("Could Not Open"), message);
        return;
    }
    SvPage *page = sv_window_add(self, opened, request->example);
    if (opened->is_draft)
        sv_page_adopt_draft(page, opened->path);
    else if (opened->path)
        sv_start_page_remember(opened->path);
    if (request->runs && !opened->error)
        sv_page_run(page);
}

static void begin(SvWindow *self, SvOpened opened, Request request) {
    request.opened = g_memdup2(&opened, sizeof opened);
    g_autoptr(GTask) task = g_task_new(self, NULL, on_read, NULL);
    g_task_set_task_data(task, g_memdup2(&request, sizeof request), free_request);
    gtk_widget_set_visible(self->spinner, ++self->loading > 0);
    g_task_run_in_thread(task, read_request);
}

// A folder, or more files than anyone wants tabs for, may be one document of some workbench.
static gboolean open_in_bulk(SvWindow *self, char *const *paths, gboolean runs) {
    enum { MOST_TABS = 10 };
    guint count = g_strv_length((char **)paths);
    gboolean is_folder = count == 1 && g_file_test(*paths, G_FILE_TEST_IS_DIR);
    for (const SvWorkbench *const *workbench = sv_workbenches; *workbench; workbench++) {
        gboolean takes_all = (*workbench)->read_bulk && (is_folder || count > MOST_TABS);
        for (guint i = 0; i < count && takes_all; i++)
            takes_all = (*workbench)->comes_in_bulk(paths[i]);
        if (!takes_all)
            continue;
        g_autofree char *first = g_canonicalize_filename(*paths, NULL);
        g_autofree char *folder = is_folder ? g_strdup(first) : g_path_get_dirname(first);
        char **bulk = g_new0(char *, count + 1);
        for (guint i = 0; i < count; i++)
            bulk[i] = g_canonicalize_filename(paths[i], NULL);
        begin(self, (SvOpened){*workbench, .name = g_path_get_basename(folder), .bulk = bulk},
              (Request){.runs = runs});
        return TRUE;
    }
    return FALSE;
}

void sv_window_open_all(SvWindow *self, char *const *paths, gboolean runs) {
    if (!open_in_bulk(self, paths, runs))
        for (; *paths; paths++)
            sv_window_open(self, *paths, runs);
}

void sv_window_open(SvWindow *self, const char *path, gboolean runs) {
    if (open_in_bulk(self, (char *[]){(char *)path, NULL}, runs))
        return;
    begin(
        self,
        (SvOpened){.path = g_canonicalize_filename(path, NULL), .name = sv_input_plain_name(path)},
        (Request){.runs = runs});
}

void sv_window_open_example(SvWindow *self, const SvWorkbench *workbench, guint index) {
    const SvExample *example = &workbench->examples[index];
    g_autofree char *resource =
        g_strdup_printf(SV_RESOURCES "/examples/%s/%s", workbench->id, example->file);
    GBytes *bytes = example->make
                        ? NULL
                        : g_resources_lookup_data(resource, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
    g_return_if_fail(bytes || example->make);
    begin(self, (SvOpened){workbench, .name = g_strdup(example->file), .bytes = bytes},
          (Request){.example = example});
}

void sv_window_open_text(SvWindow *self, const char *text) {
    begin(self,
          (SvOpened){.name = g_strdup(""), .bytes = g_bytes_new_take(g_strdup(text), strlen(text))},
          (Request){});
}

void sv_window_recover_drafts(SvWindow *self) {
    g_auto(GStrv) drafts = sv_drafts_find();
    for (char **path = drafts; *path; path++)
        begin(self,
              (SvOpened){sv_draft_workbench(*path), g_strdup(*path), g_path_get_basename(*path),
                         .is_draft = TRUE},
              (Request){});
}

void sv_page_open_beside(SvPage *page, const char *workbench_id, const char *name,
                         gpointer document) {
    SvOpened opened = {sv_workbench_find(workbench_id), .name = (char *)name, .document = document};
    sv_window_add(SV_WINDOW(gtk_widget_get_root(GTK_WIDGET(page))), &opened, NULL);
}

static gboolean on_drop(GtkDropTarget *target, const GValue *value, double x, double y,
                        SvWindow *self) {
    if (G_VALUE_HOLDS_STRING(value)) {
        sv_window_open_text(self, g_value_get_string(value));
        return TRUE;
    }
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const GSList *file = g_value_get_boxed(value); file; file = file->next)
        if (g_file_peek_path(file->data))
            g_strv_builder_add(builder, g_file_peek_path(file->data));
    g_auto(GStrv) paths = g_strv_builder_end(builder);
    sv_window_open_all(self, paths, FALSE);
    return TRUE;
}

void sv_window_accept_drops(SvWindow *self) {
    GtkDropTarget *target = gtk_drop_target_new(G_TYPE_INVALID, GDK_ACTION_COPY);
    gtk_drop_target_set_gtypes(target, (GType[]){GDK_TYPE_FILE_LIST, G_TYPE_STRING}, 2);
    g_signal_connect(target, "drop", G_CALLBACK(on_drop), self);
    gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(target));
}
