// What the parts of a page share: page.c lays it out, and page_*.c each run one part.
#pragma once

#include "ui/page.h"
#include "ui/widgets.h"

enum { SV_FIGURES = 4 };

// A document in the undo history. Other threads may hold it.
typedef struct {
    gpointer document;
    GDestroyNotify free_document;
    GBytes *text; // what the user typed, if it came from the source view
    const char *label;
    gboolean keeps_results;
    guint serial;
} SvRevision;

typedef struct {
    GPtrArray *revisions;
    guint at, next_serial, saved_serial;
    gboolean may_merge;
} SvHistory;

typedef struct {
    SvJob *job;
    guint poll;
    gboolean is_paused, skips_pace;
    double pace;
    GQueue snapshots; // of GBytes, oldest first
    gsize snapshot_bytes;
    guint position;
    GBytes *shown;
    GtkWidget *sentence, *run_button, *timeline, *pace_scale, *pace_label, *device_label;
} SvRunBar;

typedef struct {
    SvResult result;
    GtkWidget *result_icon, *result_title, *result_detail, *sections, *form, *figure_grid;
    GtkWidget *values[SV_FIGURES], *captions[SV_FIGURES];
    char *pending[SV_FIGURES];
    guint refresh;
} SvPanel;

typedef struct {
    GtkWidget *view, *message;
    GtkTextBuffer *buffer;
    guint shown_serial, delay, edits;
    gboolean is_filling, is_ahead; // ahead: it holds text that no revision has
} SvSource;

struct _SvPage {
    AdwBin parent;
    const SvWorkbench *workbench;
    gpointer self, options;
    SvJobOptions common;
    gboolean is_closed;

    char *name, *path;
    gboolean may_overwrite;
    char *draft_folder, *draft_path;
    int draft_lock;
    guint draft_delay;
    gboolean is_drafting;

    SvHistory history;
    SvRunBar run;
    SvPanel panel;
    SvSource source;
    AdwViewStack *views;
    AdwFlap *flap;
    GtkWidget *list_holder, *drawer, *drawer_stack, *drawer_toggle, *plots;
    GPtrArray *pictures;
    GSimpleActionGroup *actions;
    GtkEventController *shortcuts;
};

void sv_page_notify(SvPage *page);

void sv_history_init(SvPage *page, gpointer document);
SvRevision *sv_page_revision(SvPage *page);
SvRevision *sv_revision_ref(SvRevision *revision);
void sv_revision_unref(SvRevision *revision);
void sv_page_commit_text(SvPage *page, gpointer document, GBytes *text);

GtkWidget *sv_run_bar_new(SvPage *page);
// Drops the job and the timeline, and leaves the Result row as it is.
void sv_run_abandon(SvPage *page);

GtkWidget *sv_panel_new(SvPage *page);
void sv_panel_clear(SvPanel *panel);

void sv_source_add(SvPage *page);
void sv_source_follow_document(SvPage *page);
void sv_source_show_broken(SvPage *page, GBytes *bytes, const GError *error);
// The text in the source view, if no revision has it; otherwise NULL.
GBytes *sv_source_loose_text(SvPage *page);

// The page's name with another suffix.
char *sv_page_name_with(SvPage *page, const char *suffix);
// The name whose suffix says in which format the source view and the draft are.
char *sv_page_format_name(SvPage *page);
void sv_page_schedule_draft(SvPage *page);
void sv_page_add_export_action(SvPage *page);

// Writes the page's text to a path on another thread. The task's result is a boolean.
void sv_page_write(SvPage *page, const char *path, GAsyncReadyCallback done, gpointer data);
