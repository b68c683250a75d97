// The source view: the document as text, kept in step both ways. Reading and writing run on other
// threads, and text that does not read stays in the view, marked, until it is mended.
#include "ui/page_private.h"

#include "engine/core/input.h"

#include <gtksourceview/gtksource.h>

// GtkTextView blocks for too long on more, or on longer lines.
enum { MOST_BYTES = 1 << 20, LONGEST_LINE = 20000, LINES_IN_SIGHT = 15, TYPING_MILLISECONDS = 300 };

typedef struct {
    const SvWorkbench *workbench;
    char *name;
    SvRevision *revision; // to write
    GBytes *text;         // to read
    guint edits;
} Work;

static void free_work(gpointer data) {
    Work *work = data;
    g_free(work->name);
    g_clear_pointer(&work->revision, sv_revision_unref);
    g_clear_pointer(&work->text, g_bytes_unref);
    g_free(work);
}

static void start_work(SvPage *page, Work work, GTaskThreadFunc run, GAsyncReadyCallback done) {
    work.workbench = page->workbench;
    work.name = sv_page_format_name(page);
    work.edits = page->source.edits;
    g_autoptr(GTask) task = g_task_new(page, NULL, done, NULL);
    g_task_set_task_data(task, g_memdup2(&work, sizeof work), free_work);
    g_task_run_in_thread(task, run);
}

static void show_message(SvSource *source, const char *message) {
    gtk_label_set_text(GTK_LABEL(source->message), message ? message : "");
    gtk_widget_set_visible(source->message, message != NULL);
}

static GtkTextIter mark_mistake(SvSource *source, const GError *error) {
    GtkTextIter start, end;
    gtk_text_buffer_get_bounds(source->buffer, &start, &end);
    gtk_text_buffer_remove_tag_by_name(source->buffer, "mistake", &start, &end);
    SvPlace place = error ? sv_error_place(error) : (SvPlace){};
    g_autofree char *message = place.line ? g_strdup_printf(_("Line %u, column %u: %s"), place.line,
                                                            place.column, error->message)
                                          : g_strdup(error ? error->message : NULL);
    show_message(source, message);
    if (place.line) {
        gtk_text_buffer_get_iter_at_line_offset(source->buffer, &start, (int)place.line - 1,
                                                (int)MAX(place.column, 1) - 1);
        end = start;
        if (gtk_text_iter_ends_line(&start))
            gtk_text_iter_set_line_offset(&start, 0);
        else
            gtk_text_iter_forward_to_line_end(&end);
        gtk_text_buffer_apply_tag_by_name(source->buffer, "mistake", &start, &end);
    }
    return start;
}

static gboolean fits(const char *text, gsize length) {
    gsize line = 0;
    for (gsize i = 0; i < length && length <= MOST_BYTES && line <= LONGEST_LINE; i++)
        line = text[i] == '\n' ? 0 : line + 1;
    return length <= MOST_BYTES && line <= LONGEST_LINE;
}

static gboolean fill(SvSource *source, GBytes *bytes) {
    gsize length = 0;
    const char *raw = bytes ? g_bytes_get_data(bytes, &length) : NULL;
    gboolean is_shown = bytes && fits(raw, length);
    g_autofree char *text =
        g_utf8_make_valid(raw && is_shown ? raw : "", is_shown ? (gssize)length : 0);
    source->is_filling = TRUE;
    gtk_text_buffer_begin_irreversible_action(source->buffer);
    gtk_text_buffer_set_text(source->buffer, text, -1);
    gtk_text_buffer_end_irreversible_action(source->buffer);
    gtk_text_buffer_set_modified(source->buffer, FALSE);
    source->is_filling = FALSE;
    GtkTextIter start;
    gtk_text_buffer_get_start_iter(source->buffer, &start);
    gtk_text_buffer_place_cursor(source->buffer, &start);
    gtk_text_view_set_editable(GTK_TEXT_VIEW(source->view), is_shown);
    show_message(source, is_shown ? NULL : _("This document is too large to edit as text here."));
    return is_shown;
}

static void write_text(GTask *task, gpointer page, gpointer data, GCancellable *cancellable) {
    const Work *work = data;
    GError *error = NULL;
    GBytes *text = work->revision->text
                       ? g_bytes_ref(work->revision->text)
                       : work->workbench->write(work->name, work->revision->document, &error);
    if (text)
        g_task_return_pointer(task, text, (GDestroyNotify)g_bytes_unref);
    else
        g_task_return_error(task, error);
}

static void on_written(GObject *object, GAsyncResult *result, gpointer unused) {
    SvPage *page = SV_PAGE(object);
    const Work *work = g_task_get_task_data(G_TASK(result));
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) text = g_task_propagate_pointer(G_TASK(result), &error);
    if (page->is_closed || work->revision->serial != page->source.shown_serial ||
        work->edits != page->source.edits)
        return;
    fill(&page->source, text);
    if (error)
        show_message(&page->source, error->message);
}

// Text that does not read yet is never replaced by a change elsewhere.
void sv_source_follow_document(SvPage *page) {
    SvSource *source = &page->source;
    if (!source->buffer || source->is_ahead || !gtk_widget_get_mapped(source->view) ||
        source->shown_serial == sv_page_revision(page)->serial)
        return;
    source->shown_serial = sv_page_revision(page)->serial;
    gtk_text_view_set_editable(GTK_TEXT_VIEW(source->view), FALSE);
    start_work(page, (Work){.revision = sv_revision_ref(sv_page_revision(page))}, write_text,
               on_written);
}

void sv_source_forget_text(SvPage *page) {
    SvSource *source = &page->source;
    if (!source->is_ahead)
        return;
    source->is_ahead = FALSE;
    source->edits++;
    g_clear_handle_id(&source->delay, g_source_remove);
    mark_mistake(source, NULL);
}

GBytes *sv_source_loose_text(SvPage *page) {
    char *text = NULL;
    if (page->source.is_ahead)
        g_object_get(page->source.buffer, "text", &text, NULL);
    return text ? g_bytes_new_take(text, strlen(text)) : NULL;
}

static void read_text(GTask *task, gpointer page, gpointer data, GCancellable *cancellable) {
    const Work *work = data;
    GError *error = NULL;
    gpointer document = work->workbench->read(work->name, work->text, &error);
    if (document)
        g_task_return_pointer(task, document, work->workbench->free_document);
    else
        g_task_return_error(task, error);
}

static void on_read(GObject *object, GAsyncResult *result, gpointer unused) {
    SvPage *page = SV_PAGE(object);
    const Work *work = g_task_get_task_data(G_TASK(result));
    if (page->is_closed || work->edits != page->source.edits)
        return;
    g_autoptr(GError) error = NULL;
    gpointer document = g_task_propagate_pointer(G_TASK(result), &error);
    mark_mistake(&page->source, error);
    page->source.is_ahead = !document;
    if (document && page->panel.result == SV_RESULT_FAILED)
        sv_page_set_result(page, SV_RESULT_NONE, NULL);
    if (document)
        sv_page_commit_text(page, document, work->text);
}

static void on_typing_paused(gpointer data) {
    SvPage *page = data;
    page->source.delay = 0;
    start_work(page, (Work){.text = sv_source_loose_text(page)}, read_text, on_read);
}

static void on_typed(SvPage *page) {
    SvSource *source = &page->source;
    if (source->is_filling || page->is_closed)
        return;
    source->edits++;
    source->is_ahead = TRUE;
    gtk_text_buffer_set_modified(source->buffer, TRUE);
    g_clear_handle_id(&source->delay, g_source_remove);
    source->delay = g_timeout_add_once(TYPING_MILLISECONDS, on_typing_paused, page);
    sv_page_schedule_draft(page);
    sv_page_notify(page);
}

void sv_source_show_broken(SvPage *page, GBytes *bytes, const GError *error) {
    SvSource *source = &page->source;
    g_autofree char *message = sv_error_describe(error, page->name);
    g_autoptr(GBytes) text = sv_input_decode(bytes, NULL);
    sv_page_set_result(page, SV_RESULT_FAILED, message);
    if (!source->buffer || !fill(source, text))
        return;
    source->is_ahead = TRUE;
    GtkTextIter place = mark_mistake(source, error);
    gtk_text_buffer_place_cursor(source->buffer, &place);
    // Scrolling before the view has a size would push its first lines out of sight.
    if (gtk_text_iter_get_line(&place) >= LINES_IN_SIGHT)
        gtk_text_view_scroll_to_mark(GTK_TEXT_VIEW(source->view),
                                     gtk_text_buffer_get_insert(source->buffer), 0.2, FALSE, 0, 0);
    sv_page_show_view(page, _("Source"));
}

void sv_page_toggle_source(SvPage *page) {
    if (!page->source.buffer)
        return;
    g_autoptr(GtkSelectionModel) views = adw_view_stack_get_pages(page->views);
    if (gtk_widget_get_mapped(page->source.view))
        gtk_selection_model_select_item(views, 0, TRUE);
    else
        sv_page_show_view(page, _("Source"));
    gtk_widget_grab_focus(sv_page_canvas(page) ? GTK_WIDGET(sv_page_canvas(page))
                                               : page->source.view);
}

static void follow_theme(GtkSourceBuffer *buffer) {
    const char *scheme =
        adw_style_manager_get_dark(adw_style_manager_get_default()) ? "Adwaita-dark" : "Adwaita";
    gtk_source_buffer_set_style_scheme(buffer,
                                       gtk_source_style_scheme_manager_get_scheme(
                                           gtk_source_style_scheme_manager_get_default(), scheme));
}

void sv_source_add(SvPage *page) {
    SvSource *source = &page->source;
    g_autofree char *name = sv_page_format_name(page);
    const char *language =
        page->workbench->source_language ? page->workbench->source_language(name) : NULL;
    if (!language)
        return;
    g_autoptr(GtkSourceBuffer) buffer =
        g_object_new(GTK_SOURCE_TYPE_BUFFER, "language",
                     gtk_source_language_manager_get_language(
                         gtk_source_language_manager_get_default(), language),
                     NULL);
    source->buffer = GTK_TEXT_BUFFER(buffer);
    gtk_text_buffer_create_tag(source->buffer, "mistake", "underline", PANGO_UNDERLINE_ERROR,
                               "background-rgba", &(GdkRGBA){0.96F, 0.44F, 0.27F, 0.18F}, NULL);
    source->view =
        g_object_new(GTK_SOURCE_TYPE_VIEW, "buffer", buffer, "monospace", TRUE, "show-line-numbers",
                     TRUE, "auto-indent", TRUE, "tab-width", 2, "wrap-mode", GTK_WRAP_WORD_CHAR,
                     "top-margin", 12, "bottom-margin", 12, "left-margin", 6, NULL);
    sv_widget_name(source->view, _("Source Text"));
    source->message = sv_label_new("", "mistake-bar");
    g_object_set(source->message, "visible", FALSE, "name", "Source Message", NULL);
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    gtk_box_append(GTK_BOX(box), g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", source->view,
                                              "vexpand", TRUE, NULL));
    gtk_box_append(GTK_BOX(box), source->message);
    sv_page_add_view(page, _("Source"), "sv-source-symbolic", box);
    follow_theme(buffer);
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark",
                            G_CALLBACK(follow_theme), buffer, G_CONNECT_SWAPPED);
    g_signal_connect_object(buffer, "changed", G_CALLBACK(on_typed), page, G_CONNECT_SWAPPED);
    g_signal_connect_object(source->view, "map", G_CALLBACK(sv_source_follow_document), page,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}
