// What the parts of a page share: page.c lays it out, and page_*.c each run one part.
#pragma once

#include "engine/core/design.h"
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

typedef struct SvOrigin SvOrigin;

typedef struct {
    SvOrigin *origin; // NULL if there has been no run
    SvJournal *journal;
    gboolean is_rehearsal; // of a job that was never started
} SvLastRun;

typedef struct {
    SvJob *job;
    gboolean is_experiment;
    SvLastRun last[2]; // the workbench's own, and the experiment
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

typedef struct {
    SvStamp stamp; // of the file as it was read or saved
    GFileMonitor *monitor;
    guint delay;
    GtkWidget *bar, *message;
} SvWatch;

struct _SvPage {
    AdwBin parent;
    const SvWorkbench *workbench;
    gpointer self, options;
    SvJobOptions common;
    gboolean is_ready, is_closed;

    char *name, *path;
    char **bulk; // as in SvOpened
    gboolean may_overwrite;
    char *draft_folder, *draft_path;
    int draft_lock;
    guint draft_delay;
    gboolean is_drafting, is_saving, adds_record;
    guint memory_delay;
    SvWatch watch;
    struct SvExperiment *experiment;
    gboolean has_list, had_panel, had_drawer; // before the presentation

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
typedef enum {
    SV_START_PACED = 0,
    SV_START_BY_A_STEP = 1 << 0,
    SV_START_AT_FULL_SPEED = 1 << 1,
    SV_START_EXPERIMENT = 1 << 2,
} SvStart;

void sv_run_start(SvPage *page, SvStart how);
// Notes as the last run what starting would do now.
gboolean sv_run_rehearse(SvPage *page, gboolean as_experiment, GError **error);
// Pauses, and moves the timeline there.
void sv_run_show_step(SvPage *page, guint position);
// Drops the job and the timeline, and leaves the Result row as it is.
void sv_run_abandon(SvPage *page);

gboolean sv_page_shows_experiment(SvPage *page);

// Just after the workbench has made the job. `design` may be NULL.
void sv_last_run_begin(SvPage *page, SvLastRun *last, SvJob *job, const SvDesign *design);
void sv_last_run_clear(SvLastRun *last);
// Writes the run's record to a path or, without one, copies its command.
void sv_page_describe_run(SvPage *page, gboolean of_experiment, const char *record_path);

// For any thread. NULL if nothing is remembered.
GKeyFile *sv_memory_load(const char *path, gboolean is_draft);
char *sv_memory_text(GKeyFile *memory, const char *key);
char *sv_draft_memory(const char *folder);
// Soon, or at once.
void sv_page_remember(SvPage *page);
void sv_page_write_memory(SvPage *page);

SvStamp sv_stamp_of(const char *path);
gboolean sv_stamp_holds(SvStamp stamp, const char *path);
GtkWidget *sv_watch_bar_new(SvPage *page);
void sv_watch_start(SvPage *page, SvStamp stamp);
void sv_watch_stop(SvWatch *watch);
gboolean sv_page_file_has_changed(SvPage *page);
// The page's file holds that revision, and has that stamp.
void sv_page_mark_saved(SvPage *page, const SvRevision *revision, SvStamp stamp);

GtkWidget *sv_panel_new(SvPage *page);
void sv_panel_clear(SvPanel *panel);

void sv_source_add(SvPage *page);
void sv_source_follow_document(SvPage *page);
void sv_source_show_broken(SvPage *page, GBytes *bytes, const GError *error);
// Drops any text that does not read.
void sv_source_forget_text(SvPage *page);
// The text in the source view, if no revision has it; otherwise NULL.
GBytes *sv_source_loose_text(SvPage *page);

// The page's name with another suffix.
char *sv_page_name_with(SvPage *page, const char *suffix);
// The name whose suffix says in which format the source view and the draft are.
char *sv_page_format_name(SvPage *page);
void sv_page_schedule_draft(SvPage *page);
void sv_page_add_export_action(SvPage *page);
void sv_page_export_steps(SvPage *page);
// Tells how an export went, and adds its run record if those are wanted.
void sv_page_report_export(SvPage *page, const char *path, gboolean of_experiment,
                           const GError *error);

// Writes the page's text to a path on another thread. The task's result is a boolean.
void sv_page_write(SvPage *page, const char *path, GAsyncReadyCallback done, gpointer data);
