// The Membranes workbench's state in one page, and how its parts call one another.
#pragma once

#include "engine/enps/tuning.h"
#include "ui/enps/pictures.h"
#include "ui/table.h"
#include "ui/workbench.h"

typedef enum {
    SV_ENPS_NOTE_PLOT,
    SV_ENPS_NOTE_UNTIL,
    SV_ENPS_NOTE_ACROSS,
    SV_ENPS_NOTE_UP,
    SV_ENPS_NOTE_SHOW,
    SV_ENPS_NOTE_TUNE,
    SV_ENPS_NOTES
} SvEnpsNote;

typedef enum {
    SV_ENPS_THING_NONE,
    SV_ENPS_THING_ROBOT,
    SV_ENPS_THING_OBSTACLE,
    SV_ENPS_THING_TARGET
} SvEnpsThingKind;

typedef struct {
    SvEnpsThingKind kind;
    guint32 index; // a target's is its group's
} SvEnpsThing;

// The rows of the last run, with the problem that says what they hold. Counted by reference.
typedef struct {
    SvEnpsProblem *problem;
    GByteArray *rows;
    gsize row_bytes;
    gboolean is_sweep;
} SvEnpsHistory;

typedef enum { SV_ENPS_TASK_RUN, SV_ENPS_TASK_RANK, SV_ENPS_TASK_REPLAY } SvEnpsTask;

typedef struct {
    SvPage *page;
    SvEnpsTask next_task, task;
    SvEnpsDocument *document;
    guint group; // of a scene: whose controller and wiring are shown
    GBytes *snapshot;
    gboolean was_held_back; // by a pace or a pause, in this run

    struct {
        SvCanvas *canvas;
        SvEnpsDiagram *diagram; // NULL in a scene without groups
        SvEnpsPart selected, hovered;
        SvPointer drag;
        AdwAnimation *flow;
    } membranes;

    struct {
        SvCanvas *canvas, *inset;
        SvEnpsThing selected;
        SvPointer drag;
        GPtrArray *trails; // of snapshots, oldest first
        SvLegendEntry legend[SV_CATEGORIES + 4];
    } arena;

    struct {
        GtkWidget *section, *chooser, *rows, *holder, *mistake;
        char *shape; // of what the rows were built for
    } wiring;

    struct {
        GtkWidget *view;
        SvCanvas *canvas;
    } sweep;

    struct {
        GtkWidget *entries[SV_ENPS_NOTES], *mistake, *model_only[3], *inputs_button;
        GBytes *inputs;
    } settings;

    // The last ranking outlives edits and other runs, so that its rows can be tried in turn.
    struct {
        SvEnpsProblem *problem; // NULL before the first
        GArray *verdicts;
        gint64 chosen; // a row, or -1
        SvTable *table;
        GtkWidget *section, *drawer, *adopt, *mistake;
    } ranking;

    SvEnpsHistory *history;
    SvTable *table;
    SvCanvas *plot;
    char plot_unit[32];
    GArray *plotted; // variables
} SvEnpsBench;

// workbench.c
// Reads the edited text and commits it; or tells why it does not read.
gboolean sv_enps_commit(SvEnpsBench *self, SvEnpsEdit *edit, const char *label, SvEdit kind,
                        GError **error);
// The same, with the cause in the sentence above the run bar.
gboolean sv_enps_commit_or_say(SvEnpsBench *self, SvEnpsEdit *edit, const char *label, SvEdit kind);
void sv_enps_choose_group(SvEnpsBench *self, guint group);
// The model in the Membranes view, or NULL.
SvEnpsModel *sv_enps_shown_model(const SvEnpsBench *self);

// running.c
void sv_enps_describe(gpointer self, SvRecipe *recipe);
void sv_enps_describe_ranking(const SvEnpsBench *self, GString *arguments);
SvJob *sv_enps_start(gpointer data, const SvJobOptions *common, gconstpointer given,
                     GError **error);
void sv_enps_show(gpointer data, GBytes *snapshot);
void sv_enps_record(gpointer data, GBytes *snapshot);
void sv_enps_finish(gpointer data, SvJob *job);
// What the shown snapshot holds; each may be NULL.
const SvEnpsStep *sv_enps_shown_step(const SvEnpsBench *self);
const SvEnpsArenaView *sv_enps_shown_arena(const SvEnpsBench *self);

// history.c
void sv_enps_add_history(SvEnpsBench *self);
// Takes over the problem; NULL clears the history.
void sv_enps_begin_history(SvEnpsBench *self, SvEnpsProblem *problem, gboolean is_sweep);
void sv_enps_history_unref(gpointer history);
void sv_enps_take_result(gpointer data, GBytes *result);
void sv_enps_update_table(SvEnpsBench *self);
// Makes the plot anew, for the variables that the setting names.
void sv_enps_replot(SvEnpsBench *self);
extern const SvExport sv_enps_exports[];

static inline gsize sv_enps_history_length(const SvEnpsHistory *history) {
    return history ? history->rows->len / history->row_bytes : 0;
}
static inline const SvEnpsRow *sv_enps_history_row(const SvEnpsHistory *history, gsize index) {
    return (const SvEnpsRow *)(history->rows->data + index * history->row_bytes);
}

// settings.c
void sv_enps_add_settings(SvEnpsBench *self);
GtkWidget *sv_enps_note_entry(SvEnpsBench *self, SvEnpsNote note, const char *placeholder);
const char *sv_enps_note(const SvEnpsBench *self, SvEnpsNote note);
void sv_enps_keep_notes(SvEnpsBench *self);
void sv_enps_update_settings(SvEnpsBench *self, const SvEnpsDocument *old);
void sv_enps_toggle_plotted(SvEnpsBench *self, guint32 variable);

// membrane_view.c, and prompt.c, which edits a part in place or adds one to a membrane
void sv_enps_add_membrane_view(SvEnpsBench *self);
void sv_enps_update_membrane_view(SvEnpsBench *self);
SvEnpsMembranePicture sv_enps_membrane_picture(const SvEnpsBench *self);
void sv_enps_prompt_edit(SvEnpsBench *self, SvEnpsPart part);
void sv_enps_prompt_add(SvEnpsBench *self, guint32 membrane, SvEnpsPartKind part, SvEnpsKind kind);

// arena_view.c, and arena_edits.c, whose points are in the arena's own metres
void sv_enps_add_arena_view(SvEnpsBench *self);
void sv_enps_update_arena_view(SvEnpsBench *self);
void sv_enps_add_obstacle(SvEnpsBench *self, SvEnpsObstacle shape);
void sv_enps_add_robot(SvEnpsBench *self, SvEnpsPose pose);
void sv_enps_add_scatter(SvEnpsBench *self, SvEnpsVector from, SvEnpsVector to);
void sv_enps_set_target(SvEnpsBench *self, guint group, SvEnpsVector at);
void sv_enps_move_thing(SvEnpsBench *self, SvEnpsThing thing, SvEnpsVector by);
void sv_enps_remove_thing(SvEnpsBench *self, SvEnpsThing thing);

// ranking.c
void sv_enps_add_ranking(SvEnpsBench *self);
void sv_enps_clear_ranking(SvEnpsBench *self);
// Sorts it as the options say, and shows it if the document is a scene.
void sv_enps_update_ranking(SvEnpsBench *self);
void sv_enps_rank_weights(SvEnpsBench *self);
SvJob *sv_enps_start_ranking(SvEnpsBench *self, const SvJobOptions *common,
                             const SvEnpsOptions *options, GError **error);
void sv_enps_take_verdicts(SvEnpsBench *self, GBytes *result);
void sv_enps_finish_ranking(SvEnpsBench *self);
// Gives the chosen row's weights to a run that is about to start.
gboolean sv_enps_replay_weights(const SvEnpsBench *self, SvEnpsProblem *problem, GError **error);
gboolean sv_enps_has_ranking(gpointer data);
gboolean sv_enps_write_ranking(gpointer data, FILE *file, GError **error);

// wiring_panel.c and sweep_view.c
void sv_enps_add_wiring_panel(SvEnpsBench *self);
void sv_enps_update_wiring_panel(SvEnpsBench *self);
void sv_enps_add_sweep_view(SvEnpsBench *self);
