// A tab, as the window sees it.
#pragma once

#include "ui/workbench.h"

// Tells one state of a file from another. Zeros for a file that is not there.
typedef struct {
    gint64 inode, size, nanoseconds;
} SvStamp;

// A file as it was read, on any thread. With an `error` and a `workbench`, `bytes` are there to
// mend.
typedef struct {
    const SvWorkbench *workbench;
    char *path, *name;
    GBytes *bytes;
    gpointer document;
    gboolean may_overwrite;
    GError *error;
    SvStamp stamp;
    GKeyFile *memory; // the options that the document had last time, or NULL
    gboolean is_draft;
    char **bulk; // in place of `path`, the files or the folder that make one document
} SvOpened;

// Reads `bytes` if there are any and otherwise `path`, with whichever workbench knows them unless
// one is set.
void sv_opened_read(SvOpened *opened);
void sv_opened_free(SvOpened *opened);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvOpened, sv_opened_free)

const SvWorkbench *sv_workbench_find(const char *id);

// Takes the document out of `opened`. The page emits "changed" when any answer below may differ.
SvPage *sv_page_new(SvOpened *opened, const SvExample *example);

const SvWorkbench *sv_page_workbench(SvPage *page);
const char *sv_page_path(SvPage *page);
AdwViewStack *sv_page_views(SvPage *page);
AdwFlap *sv_page_flap(SvPage *page);
GActionGroup *sv_page_actions(SvPage *page);
// The canvas of the view in sight, or NULL.
SvCanvas *sv_page_canvas(SvPage *page);
void sv_page_toggle_source(SvPage *page);

gboolean sv_page_is_modified(SvPage *page);
// The label of the edit that undo, or redo, would act on; or NULL.
const char *sv_page_undo_label(SvPage *page, gboolean redo);
void sv_page_undo(SvPage *page, gboolean redo);

// With an experiment too, which sv_page_job() leaves out.
gboolean sv_page_has_job(SvPage *page);
gboolean sv_page_can_step(SvPage *page);
gboolean sv_page_is_running(SvPage *page);
gboolean sv_page_can_go_back(SvPage *page);
void sv_page_go_back(SvPage *page);
void sv_page_stop(SvPage *page);
void sv_page_set_pace(SvPage *page, double pace);
void sv_page_nudge_pace(SvPage *page, int direction);

// Puts on the clipboard a command that repeats the last run, or else makes the next.
void sv_page_copy_command(SvPage *page);
// Hides all but the views and the run bar, or shows them again.
void sv_page_present(SvPage *page, gboolean presents);

typedef void SvSaved(SvPage *page, gboolean saved);
// Asks for a name when it `asks`, or when the page has no file that it may replace. `done` may be
// NULL.
void sv_page_save(SvPage *page, gboolean asks, SvSaved *done);

// What can be exported now, as items for the action "page.export".
GMenuModel *sv_page_export_menu(SvPage *page);

// Unsaved work is kept in a draft until it is saved or knowingly dropped.
void sv_page_drop_draft(SvPage *page);
// The drafts that no running window holds, as paths; and giving one to the page opened from it.
GStrv sv_drafts_find(void);
const SvWorkbench *sv_draft_workbench(const char *path);
void sv_page_adopt_draft(SvPage *page, const char *path);
