// Undo and redo, as a list of whole documents.
#include "ui/page_private.h"

#include "ui/experiment.h"

enum { MOST_REVISIONS = 200 };

static void clear_revision(gpointer data) {
    SvRevision *revision = data;
    revision->free_document(revision->document);
    g_clear_pointer(&revision->text, g_bytes_unref);
}

SvRevision *sv_revision_ref(SvRevision *revision) {
    return g_atomic_rc_box_acquire(revision);
}
void sv_revision_unref(SvRevision *revision) {
    g_atomic_rc_box_release_full(revision, clear_revision);
}

SvRevision *sv_page_revision(SvPage *page) {
    return page->history.revisions->pdata[page->history.at];
}
gconstpointer sv_page_document(SvPage *page) {
    return sv_page_revision(page)->document;
}

static SvRevision *new_revision(SvPage *page, gpointer document, const char *label) {
    SvRevision *revision = g_atomic_rc_box_new(SvRevision);
    *revision = (SvRevision){document, page->workbench->free_document, NULL, label,
                             FALSE,    ++page->history.next_serial};
    return revision;
}

void sv_history_init(SvPage *page, gpointer document) {
    page->history.revisions = g_ptr_array_new_with_free_func((GDestroyNotify)sv_revision_unref);
    g_ptr_array_add(page->history.revisions, new_revision(page, document, NULL));
    page->history.saved_serial = sv_page_revision(page)->serial;
}

gboolean sv_page_is_modified(SvPage *page) {
    return sv_page_revision(page)->serial != page->history.saved_serial ||
           (page->source.is_ahead && gtk_text_buffer_get_modified(page->source.buffer));
}

// Before the document changes, while the workbench can still read the old one.
static void outdate_results(SvPage *page) {
    sv_experiment_outdate(page->experiment);
    if (page->panel.result == SV_RESULT_NONE)
        return;
    sv_run_abandon(page);
    sv_last_run_clear(&page->run.last[FALSE]);
    sv_page_set_result(page, SV_RESULT_OUT_OF_DATE, _("The problem has changed since this run."));
}

static void announce(SvPage *page) {
    page->workbench->document_changed(page->self);
    sv_source_follow_document(page);
    sv_page_schedule_draft(page);
    sv_page_notify(page);
}

static void push(SvPage *page, SvRevision *revision, SvEdit edit) {
    SvHistory *history = &page->history;
    SvRevision *old = sv_revision_ref(sv_page_revision(page));
    gboolean merges = (edit & SV_EDIT_MERGES) && history->may_merge &&
                      g_strcmp0(old->label, revision->label) == 0;
    revision->keeps_results = (edit & SV_EDIT_KEEPS_RESULTS) != 0;
    if (!revision->keeps_results)
        outdate_results(page);
    if (edit & SV_EDIT_UNSEEN) {
        revision->label = old->label;
        revision->keeps_results = old->keeps_results;
        revision->text = old->text ? g_bytes_ref(old->text) : NULL;
        history->saved_serial =
            history->saved_serial == old->serial ? revision->serial : history->saved_serial;
        page->source.shown_serial = old->text && page->source.shown_serial == old->serial
                                        ? revision->serial
                                        : page->source.shown_serial;
        sv_revision_unref(old);
        history->revisions->pdata[history->at] = revision;
    } else {
        g_ptr_array_set_size(history->revisions, (int)history->at + !merges);
        // The oldest edits become one, so that undoing all still gives the document as it was
        // opened.
        if (history->revisions->len > MOST_REVISIONS) {
            SvRevision **oldest = (SvRevision **)history->revisions->pdata + 1;
            oldest[1]->keeps_results &= oldest[0]->keeps_results;
            g_ptr_array_remove_index(history->revisions, 1);
        }
        history->at = history->revisions->len;
        history->may_merge = TRUE;
        g_ptr_array_add(history->revisions, revision);
    }
    announce(page);
    sv_revision_unref(old);
}

void sv_page_commit(SvPage *page, gpointer document, const char *label, SvEdit edit) {
    push(page, new_revision(page, document, label), edit);
}

void sv_page_commit_text(SvPage *page, gpointer document, GBytes *text) {
    SvRevision *revision = new_revision(page, document, _("Edit Source"));
    revision->text = g_bytes_ref(text);
    page->source.shown_serial = revision->serial;
    push(page, revision, SV_EDIT_MERGES);
}

const char *sv_page_undo_label(SvPage *page, gboolean redo) {
    const SvHistory *history = &page->history;
    guint edit = history->at + redo;
    return edit > 0 && edit < history->revisions->len
               ? ((SvRevision *)history->revisions->pdata[edit])->label
               : NULL;
}

void sv_page_undo(SvPage *page, gboolean redo) {
    SvHistory *history = &page->history;
    if (!sv_page_undo_label(page, redo))
        return;
    if (!((SvRevision *)history->revisions->pdata[history->at + redo])->keeps_results)
        outdate_results(page);
    history->at += redo ? 1 : -1;
    history->may_merge = FALSE;
    announce(page);
}
