// Opening and saving.
#include "ui/page_private.h"

#include "engine/core/input.h"
#include "engine/core/output.h"

enum { MOST_COMPARED_BYTES = 32 << 20 };

const SvWorkbench *sv_workbench_find(const char *id) {
    const SvWorkbench *const *workbench = sv_workbenches;
    while (*workbench && !g_str_equal((*workbench)->id, id))
        workbench++;
    return *workbench;
}

static gboolean survives_saving(const SvOpened *opened) {
    const SvWorkbench *workbench = opened->workbench;
    g_autofree char *file_name = g_path_get_basename(opened->path);
    if (!g_str_equal(file_name, opened->name))
        return FALSE; // it is compressed
    if (workbench->loses_nothing && workbench->loses_nothing(opened->name, opened->document))
        return TRUE;
    g_autoptr(GBytes) again = g_bytes_get_size(opened->bytes) <= MOST_COMPARED_BYTES
                                  ? workbench->write(opened->name, opened->document, NULL)
                                  : NULL;
    return again && g_bytes_equal(again, opened->bytes);
}

static gpointer read_document(SvOpened *opened) {
    const SvWorkbench *workbench = opened->workbench;
    g_autoptr(GBytes) whole = workbench->gather && opened->path
                                  ? workbench->gather(opened->path, opened->bytes, &opened->error)
                                  : g_bytes_ref(opened->bytes);
    return whole ? workbench->read(opened->name, whole, &opened->error) : NULL;
}

// A workbench is asked first about its own suffix, since others may know the content too.
static const SvWorkbench *recognise(const char *name, GBytes *bytes) {
    for (int by_suffix = TRUE; by_suffix >= FALSE; by_suffix--)
        for (const SvWorkbench *const *workbench = sv_workbenches; *workbench; workbench++)
            if (g_str_has_suffix(name, (*workbench)->suffix) == by_suffix &&
                (*workbench)->recognises(name, bytes))
                return *workbench;
    return NULL;
}

void sv_opened_read(SvOpened *opened) {
    if (!opened->bytes && !(opened->bytes = sv_input_load(opened->path, &opened->error)))
        return;
    if (!opened->workbench)
        opened->workbench = recognise(opened->name, opened->bytes);
    if (!opened->workbench)
        sv_error_set(&opened->error, SV_ERROR_UNSUPPORTED, (SvPlace){0},
                     _("this is not a kind of problem that Solvarium knows"));
    else
        opened->document = read_document(opened);
    opened->may_overwrite = opened->path && opened->document && survives_saving(opened);
}

void sv_opened_free(SvOpened *opened) {
    if (opened->document)
        opened->workbench->free_document(opened->document);
    g_clear_pointer(&opened->bytes, g_bytes_unref);
    g_clear_error(&opened->error);
    g_free(opened->path);
    g_free(opened->name);
    g_free(opened);
}

char *sv_page_name_with(SvPage *page, const char *suffix) {
    const char *dot = strrchr(page->name, '.');
    return g_strdup_printf(
        "%.*s%s", dot && dot > page->name ? (int)(dot - page->name) : (int)strlen(page->name),
        page->name, suffix);
}

char *sv_page_format_name(SvPage *page) {
    return strchr(page->name, '.') ? g_strdup(page->name)
                                   : sv_page_name_with(page, page->workbench->suffix);
}

typedef struct {
    const SvWorkbench *workbench;
    SvRevision *revision;
    GBytes *text; // as the user typed it
    char *path;
} Writing;

static void free_writing(gpointer data) {
    Writing *writing = data;
    sv_revision_unref(writing->revision);
    g_clear_pointer(&writing->text, g_bytes_unref);
    g_free(writing->path);
    g_free(writing);
}

static void write_file(GTask *task, gpointer page, gpointer data, GCancellable *cancellable) {
    const Writing *writing = data;
    GError *error = NULL;
    g_autofree char *name = g_path_get_basename(writing->path);
    g_autoptr(GBytes) bytes =
        writing->text ? g_bytes_ref(writing->text)
                      : writing->workbench->write(name, writing->revision->document, &error);
    if (bytes && sv_output_save(writing->path, g_bytes_get_data(bytes, NULL),
                                g_bytes_get_size(bytes), &error))
        g_task_return_boolean(task, TRUE);
    else
        g_task_return_error(task, error);
}

void sv_page_write(SvPage *page, const char *path, GAsyncReadyCallback done, gpointer data) {
    Writing writing = {page->workbench, sv_revision_ref(sv_page_revision(page)),
                       sv_source_loose_text(page), g_strdup(path)};
    g_autofree char *own_name = sv_page_format_name(page);
    if (!writing.text && writing.revision->text && g_str_has_suffix(path, strrchr(own_name, '.')))
        writing.text = g_bytes_ref(writing.revision->text);
    g_autoptr(GTask) task = g_task_new(page, NULL, done, data);
    g_task_set_task_data(task, g_memdup2(&writing, sizeof writing), free_writing);
    g_task_run_in_thread(task, write_file);
}

static void on_saved(GObject *object, GAsyncResult *result, gpointer done) {
    SvPage *page = SV_PAGE(object);
    const Writing *writing = g_task_get_task_data(G_TASK(result));
    g_autoptr(GError) error = NULL;
    gboolean saved = g_task_propagate_boolean(G_TASK(result), &error);
    if (page->is_closed)
        return;
    if (saved) {
        g_free(page->path);
        g_free(page->name);
        page->path = g_strdup(writing->path);
        page->name = g_filename_display_basename(page->path);
        page->may_overwrite = TRUE;
        page->history.saved_serial = writing->revision->serial;
        page->history.may_merge = FALSE;
        g_autoptr(GBytes) loose = sv_source_loose_text(page);
        if (loose && writing->text && g_bytes_equal(loose, writing->text))
            gtk_text_buffer_set_modified(page->source.buffer, FALSE);
        g_autofree char *uri = g_filename_to_uri(page->path, NULL, NULL);
        gtk_recent_manager_add_item(gtk_recent_manager_get_default(), uri);
        sv_page_schedule_draft(page);
        sv_page_notify(page);
    } else {
        sv_show_failure(GTK_WIDGET(page), _("Could Not Save"), error->message);
    }
    if (done)
        ((SvSaved *)done)(page, saved);
}

static void on_name_chosen(GtkWidget *page, const char *path, gpointer done) {
    if (path)
        sv_page_write(SV_PAGE(page), path, on_saved, done);
    else if (done)
        ((SvSaved *)done)(SV_PAGE(page), FALSE);
}

void sv_page_save(SvPage *page, gboolean asks, SvSaved *done) {
    const SvWorkbench *workbench = page->workbench;
    gboolean fits = !workbench->fits || workbench->fits(page->name, sv_page_document(page));
    if (page->path && page->may_overwrite && fits && !asks) {
        sv_page_write(page, page->path, on_saved, (gpointer)done);
        return;
    }
    gboolean would_lose = page->path && !page->may_overwrite;
    const char *suffix =
        workbench->suffix_of ? workbench->suffix_of(sv_page_document(page)) : workbench->suffix;
    g_autofree char *ending = g_strconcat(would_lose ? "-edited" : "", suffix, NULL);
    g_autofree char *name =
        page->path && fits && !would_lose ? g_strdup(page->name) : sv_page_name_with(page, ending);
    sv_choose_file(GTK_WIDGET(page),
                   would_lose ? _("Save Under a New Name, to Keep All of the Original")
                              : _("Save As"),
                   name, on_name_chosen, (gpointer)done);
}
