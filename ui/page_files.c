// Opening and saving.
#include "ui/page_private.h"

#include "engine/core/input.h"
#include "engine/core/output.h"
#include "ui/start.h"

enum { MOST_COMPARED_BYTES = 32 << 20, WAIT_MILLISECONDS = 50 };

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
    gpointer document = whole ? workbench->read(opened->name, whole, &opened->error) : NULL;
    if (document && workbench->read_beside && opened->path &&
        !workbench->read_beside(opened->path, document, &opened->error))
        g_clear_pointer(&document, workbench->free_document);
    return document;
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
    if (opened->path) {
        opened->stamp = sv_stamp_of(opened->path);
        opened->memory = sv_memory_load(opened->path, opened->is_draft);
    }
    if (!opened->bytes && !(opened->bytes = sv_input_load(opened->path, &opened->error)))
        return;
    if (!opened->workbench)
        opened->workbench = recognise(opened->name, opened->bytes);
    if (!opened->workbench)
        sv_error_set(&opened->error, SV_ERROR_UNSUPPORTED, (SvPlace){},
                     _("this is not a kind of problem that Solvarium knows"));
    else
        opened->document = read_document(opened);
    opened->may_overwrite = opened->path && opened->document && survives_saving(opened);
}

void sv_opened_free(SvOpened *opened) {
    if (opened->document)
        opened->workbench->free_document(opened->document);
    g_clear_pointer(&opened->bytes, g_bytes_unref);
    g_clear_pointer(&opened->memory, g_key_file_unref);
    g_clear_error(&opened->error);
    g_free(opened->path);
    g_free(opened->name);
    g_strfreev(opened->bulk);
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
    SvStamp stamp; // once it is written
} Writing;

static void free_writing(gpointer data) {
    Writing *writing = data;
    sv_revision_unref(writing->revision);
    g_clear_pointer(&writing->text, g_bytes_unref);
    g_free(writing->path);
    g_free(writing);
}

static void write_file(GTask *task, gpointer page, gpointer data, GCancellable *cancellable) {
    Writing *writing = data;
    GError *error = NULL;
    g_autofree char *name = g_path_get_basename(writing->path);
    g_autoptr(GBytes) bytes =
        writing->text ? g_bytes_ref(writing->text)
                      : writing->workbench->write(name, writing->revision->document, &error);
    if (bytes && sv_output_save(writing->path, g_bytes_get_data(bytes, NULL),
                                g_bytes_get_size(bytes), &error)) {
        writing->stamp = sv_stamp_of(writing->path);
        g_task_return_boolean(task, TRUE);
    } else {
        g_task_return_error(task, error);
    }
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

void sv_page_mark_saved(SvPage *page, const SvRevision *revision, SvStamp stamp) {
    page->history.saved_serial = revision->serial;
    page->history.may_merge = FALSE;
    sv_watch_start(page, stamp);
    sv_page_schedule_draft(page);
    sv_page_notify(page);
}

static void on_saved(GObject *object, GAsyncResult *result, gpointer done) {
    SvPage *page = SV_PAGE(object);
    const Writing *writing = g_task_get_task_data(G_TASK(result));
    g_autoptr(GError) error = NULL;
    gboolean saved = g_task_propagate_boolean(G_TASK(result), &error);
    page->is_saving = FALSE;
    g_application_release(g_application_get_default());
    if (page->is_closed)
        return;
    if (saved) {
        g_free(page->path);
        g_free(page->name);
        page->path = g_strdup(writing->path);
        page->name = g_filename_display_basename(page->path);
        page->may_overwrite = TRUE;
        g_autoptr(GBytes) loose = sv_source_loose_text(page);
        if (loose && writing->text && g_bytes_equal(loose, writing->text))
            gtk_text_buffer_set_modified(page->source.buffer, FALSE);
        sv_start_page_remember(page->path);
        sv_page_mark_saved(page, writing->revision, writing->stamp);
        sv_page_write_memory(page);
    } else {
        sv_show_failure(GTK_WIDGET(page), _("Could Not Save"), error->message);
    }
    if (done)
        ((SvSaved *)done)(page, saved);
}

static void save_to(SvPage *page, const char *path, SvSaved *done) {
    page->is_saving = TRUE;
    g_application_hold(g_application_get_default());
    sv_page_write(page, path, on_saved, (gpointer)done);
}

static void on_name_chosen(GtkWidget *page, const char *path, gpointer done) {
    if (path)
        save_to(SV_PAGE(page), path, done);
    else if (done)
        ((SvSaved *)done)(SV_PAGE(page), FALSE);
}

static void on_conflict_answered(GObject *dialog, const char *response, SvPage *page) {
    SvSaved *done = g_object_get_data(dialog, "done");
    if (g_str_equal(response, "replace"))
        save_to(page, page->path, done);
    else if (g_str_equal(response, "save-as"))
        sv_page_save(page, TRUE, done);
    else if (done)
        done(page, FALSE);
}

static void ask_before_replacing(SvPage *page, SvSaved *done) {
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(adw_message_dialog_new(
        GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(page))), _("Replace the Changed File?"), NULL));
    adw_message_dialog_format_body(
        dialog, _("Another program has changed “%s”. Replacing it loses those changes."),
        page->name);
    adw_message_dialog_add_responses(dialog, "cancel", _("_Cancel"), "replace", _("_Replace"),
                                     "save-as", _("Save _As…"), NULL);
    adw_message_dialog_set_response_appearance(dialog, "replace", ADW_RESPONSE_DESTRUCTIVE);
    g_object_set(dialog, "default-response", "save-as", "close-response", "cancel", NULL);
    g_object_set_data(G_OBJECT(dialog), "done", (gpointer)done);
    g_signal_connect_object(dialog, "response", G_CALLBACK(on_conflict_answered), page, 0);
    gtk_window_present(GTK_WINDOW(dialog));
}

typedef struct {
    SvPage *page;
    gboolean asks;
    SvSaved *done;
} Waiting;

static void on_turn_to_save(gpointer data) {
    g_autofree Waiting *waiting = data;
    g_autoptr(SvPage) page = waiting->page;
    if (!page->is_closed)
        sv_page_save(page, waiting->asks, waiting->done);
}

void sv_page_save(SvPage *page, gboolean asks, SvSaved *done) {
    // Of two saves at once, the older might be the last to land.
    if (page->is_saving) {
        Waiting waiting = {g_object_ref(page), asks, done};
        g_timeout_add_once(WAIT_MILLISECONDS, on_turn_to_save, g_memdup2(&waiting, sizeof waiting));
        return;
    }
    const SvWorkbench *workbench = page->workbench;
    gboolean fits = !workbench->fits || workbench->fits(page->name, sv_page_document(page));
    if (page->path && page->may_overwrite && fits && !asks) {
        if (sv_page_file_has_changed(page))
            ask_before_replacing(page, done);
        else
            save_to(page, page->path, done);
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
