// Repeating a run: its command line, and the record that goes with an export.
#include "ui/page_private.h"

#include "engine/core/output.h"

// What a run was made of. It does not change, so another thread may write it out.
struct SvOrigin {
    const SvWorkbench *workbench;
    SvRecipe recipe;
    SvRevision *revision;
    char *name;
    char *path; // of a file that held the document, or NULL
    SvStamp stamp;
    char **bulk; // or of many
};

static void clear_origin(gpointer data) {
    SvOrigin *origin = data;
    g_string_free(origin->recipe.arguments, TRUE);
    g_clear_pointer(&origin->recipe.part, origin->workbench->free_document);
    g_clear_pointer(&origin->recipe.attachment, g_bytes_unref);
    sv_revision_unref(origin->revision);
    g_free(origin->name);
    g_free(origin->path);
    g_strfreev(origin->bulk);
}

static void unref_origin(SvOrigin *origin) {
    g_atomic_rc_box_release_full(origin, clear_origin);
}

void sv_last_run_clear(SvLastRun *last) {
    g_clear_pointer(&last->origin, unref_origin);
    g_clear_pointer(&last->journal, sv_journal_free);
    last->is_rehearsal = FALSE;
}

void sv_last_run_begin(SvPage *page, SvLastRun *last, SvJob *job, const SvDesign *design) {
    sv_last_run_clear(last);
    SvOrigin *origin = last->origin = g_atomic_rc_box_new(SvOrigin);
    *origin = (SvOrigin){page->workbench,
                         {g_string_new(page->workbench->id)},
                         sv_revision_ref(sv_page_revision(page)),
                         sv_page_format_name(page),
                         sv_page_is_modified(page) ? NULL : g_strdup(page->path),
                         page->watch.stamp,
                         sv_page_is_modified(page) || page->path ? NULL : g_strdupv(page->bulk)};
    page->workbench->describe(page->self, &origin->recipe);
    if (design)
        sv_command_add_design(origin->recipe.arguments, design);
    last->journal = sv_job_journal(job);
}

typedef struct {
    SvLastRun run;
    char *record_path; // NULL for the command alone
} Request;

static void free_request(gpointer data) {
    Request *request = data;
    sv_last_run_clear(&request->run);
    g_free(request->record_path);
    g_free(request);
}

// In the document's own format, if that holds it and is text.
static GBytes *write_input(const SvOrigin *origin, GError **error) {
    const SvWorkbench *workbench = origin->workbench;
    gconstpointer document = origin->recipe.part ?: origin->revision->document;
    g_autoptr(GBytes) own = workbench->write(origin->name, document, NULL);
    if (own && g_utf8_validate_len(g_bytes_get_data(own, NULL), g_bytes_get_size(own), NULL))
        return g_steal_pointer(&own);
    return workbench->write(
        workbench->suffix_of ? workbench->suffix_of(document) : workbench->suffix, document, error);
}

// A here-document, whose end is marked by a word that its text lacks.
static void attach(GString *command, GString *below, const char *descriptor, GBytes *bytes) {
    g_autofree char *text = g_strndup(g_bytes_get_data(bytes, NULL) ?: "", g_bytes_get_size(bytes));
    g_autoptr(GString) mark = g_string_new("END");
    while (strstr(text, mark->str))
        g_string_append_c(mark, '_');
    g_string_append_printf(command, " %s<<'%s'", descriptor, mark->str);
    g_string_append_printf(below, "\n%s%s%s", text, g_str_has_suffix(text, "\n") ? "" : "\n",
                           mark->str);
}

static char *compose(const SvLastRun *run, GError **error) {
    const SvOrigin *origin = run->origin;
    const SvRecipe *recipe = &origin->recipe;
    gboolean has_file =
                 origin->path && !recipe->part && sv_stamp_holds(origin->stamp, origin->path),
             has_bulk = origin->bulk && !recipe->part,
             has_text = !has_file && !has_bulk && !recipe->reads_nothing;
    g_autoptr(GBytes) input = has_text ? write_input(origin, error) : NULL;
    if (has_text && !input)
        return NULL;
    g_autoptr(GString) below = g_string_new(NULL);
    GString *command = g_string_new("solvarium-cli");
    g_string_append_printf(command, " %s", recipe->arguments->str);
    sv_command_add_journal(command, run->journal);
    for (char **path = origin->bulk; has_bulk && *path; path++)
        sv_command_add(command, *path);
    if (!recipe->reads_nothing && !has_bulk)
        sv_command_add(command, has_file ? origin->path : "-");
    if (input)
        attach(command, below, "", input);
    if (recipe->attachment)
        attach(command, below, "3", recipe->attachment);
    return g_string_free(g_string_append(command, below->str), FALSE);
}

static void fulfil(GTask *task, gpointer page, gpointer data, GCancellable *cancellable) {
    const Request *request = data;
    GError *error = NULL;
    g_autofree char *command = compose(&request->run, &error);
    g_autofree char *record =
        command && request->record_path ? sv_journal_record(request->run.journal, command) : NULL;
    if (record)
        sv_output_save(request->record_path, record, strlen(record), &error);
    if (error)
        g_task_return_error(task, error);
    else
        g_task_return_pointer(task, g_steal_pointer(&command), g_free);
}

static void on_fulfilled(GObject *object, GAsyncResult *result, gpointer unused) {
    SvPage *page = SV_PAGE(object);
    const Request *request = g_task_get_task_data(G_TASK(result));
    g_autoptr(GError) error = NULL;
    g_autofree char *command = g_task_propagate_pointer(G_TASK(result), &error);
    g_application_release(g_application_get_default());
    if (page->is_closed)
        return;
    if (error) {
        sv_show_failure(GTK_WIDGET(page), _("Could Not Describe the Run"), error->message);
    } else if (!request->record_path) {
        gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(page)), command);
        sv_page_toast(page, _("Copied the command line"));
    }
}

void sv_page_describe_run(SvPage *page, gboolean of_experiment, const char *record_path) {
    g_autoptr(GError) error = NULL;
    SvLastRun *last = &page->run.last[of_experiment];
    if (page->run.job && page->run.is_experiment == of_experiment) {
        sv_journal_free(last->journal);
        last->journal = sv_job_journal(page->run.job);
    } else if (!last->origin && !sv_run_rehearse(page, of_experiment, &error)) {
        sv_show_failure(GTK_WIDGET(page), _("Could Not Describe the Run"), error->message);
        return;
    }
    Request request = {{g_atomic_rc_box_acquire(last->origin), sv_journal_copy(last->journal)},
                       g_strdup(record_path)};
    if (last->is_rehearsal)
        sv_last_run_clear(last);
    g_autoptr(GTask) task = g_task_new(page, NULL, on_fulfilled, NULL);
    g_task_set_task_data(task, g_memdup2(&request, sizeof request), free_request);
    g_application_hold(g_application_get_default());
    g_task_run_in_thread(task, fulfil);
}

void sv_page_copy_command(SvPage *page) {
    sv_page_describe_run(page, sv_page_shows_experiment(page), NULL);
}
