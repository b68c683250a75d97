// What a workbench gives the frame, and what its page offers in return. The page owns the document
// with its undo, file and recovery; the job with its run bar and timeline; the side panel, the
// source view and export. All calls are on the main thread unless they say otherwise.
// Text in a table is marked with N_() and the frame translates it; text in a call goes through _().
#pragma once

#include "engine/core/job.h"
#include "ui/canvas.h"

#define SV_TYPE_PAGE (sv_page_get_type())
G_DECLARE_FINAL_TYPE(SvPage, sv_page, SV, PAGE, AdwBin)

typedef struct {
    const char *title;   // NULL ends a list; the start page shows the first three
    const char *file;    // in the resource folder examples/ID/, or if `make` is given, just a name
    double pace;         // steps a second; 0 is full speed
    const char *options; // "name=value name=value" for the workbench's table, or NULL
    gpointer (*make)(void);
    // Optional: a design such as "runs=100;budget=;populations=1,2", which opens the Experiment
    // view; and the success in per cent that a publication found for each of its settings.
    const char *experiment;
    const double *published;
} SvExample;

typedef struct {
    const char *label, *suffix;          // a NULL label ends a list
    gboolean (*is_ready)(gpointer self); // optional
    // With `prepare`, `write` runs on another thread on what that gave; without, here on `self`.
    gboolean (*write)(gpointer data, FILE *file, GError **error);
    gpointer (*prepare)(gpointer self);
    GDestroyNotify free_prepared;
} SvExport;

// What the command line needs to repeat a run, besides the job's options.
typedef struct {
    GString *arguments; // add to them with sv_command_add()
    gpointer part;      // a document to give in place of the page's, which the page then frees
    gboolean reads_nothing;
    GBytes *attachment; // text that the arguments may name as SV_ATTACHMENT
} SvRecipe;

#define SV_ATTACHMENT "/dev/fd/3"

typedef struct {
    const char *id, *title, *summary;
    const char *explanation; // for F1, in Pango markup
    const SvExample *examples;
    void (*draw_card)(SvPaint *paint); // into paint->visible, with the real drawing code

    // A document never changes: an edit commits a new one, and undo goes back to the old. Share
    // what is large between them. These five may run on any thread. `name` is a file's name without
    // a compression suffix, or "" for pasted text; bytes are followed by a NUL.
    gboolean (*recognises)(const char *name, GBytes *bytes);
    gpointer (*read)(const char *name, GBytes *bytes, GError **error);
    GBytes *(*write)(const char *name, gconstpointer document,
                     GError **error); // in the suffix's format
    gpointer (*create)(void);
    GDestroyNotify free_document;
    const char *suffix; // of a new file, with its dot
    const char *(*suffix_of)(
        gconstpointer document); // optional, where that depends on the document
    // Optional, for a format that refers to other files: the bytes to read in place of the file's.
    GBytes *(*gather)(const char *path, GBytes *bytes, GError **error);
    // Optional: adds to a document just read what the files beside its own say about it.
    gboolean (*read_beside)(const char *path, gpointer document, GError **error);
    // Optional, for files that come by the thousand: whether a path is one such, or a folder of
    // them; and reading many as one document.
    gboolean (*comes_in_bulk)(const char *path);
    gpointer (*read_bulk)(char *const *paths, GError **error);
    // Save only replaces a file that writing gives back byte for byte, or that this vouches for.
    gboolean (*loses_nothing)(const char *name, gconstpointer document);
    // Optional: whether the name's format can hold the document. If not, Save asks for a new name.
    gboolean (*fits)(const char *name, gconstpointer document);
    // GtkSourceView's name for the language of `write`, "" for plain text, or NULL for no source
    // view.
    const char *(*source_language)(const char *name);

    const SvOptionTable *options;
    double pace; // for documents other than examples

    // `open` builds the views and gives `self`, which `close` frees after the widgets are gone.
    gpointer (*open)(SvPage *page);
    GDestroyNotify close;
    // After `open`, and after each commit, undo and redo. The old document may be gone.
    void (*document_changed)(gpointer self);
    void (*option_changed)(gpointer self, const SvOption *option); // optional

    // Clears what the last run left and makes a job, not yet started; or says why not.
    SvJob *(*start)(gpointer self, const SvJobOptions *common, gconstpointer options,
                    GError **error);
    void (*describe)(gpointer self, SvRecipe *recipe); // just after `start`
    // Shows the newest snapshot, or an older one when the timeline is scrubbed; NULL when there is
    // none. The bytes last until the next call.
    void (*show)(gpointer self, GBytes *snapshot);
    // Optional. Each sees everything of its kind once, in order: for plots, tables and trees.
    void (*record)(gpointer self, GBytes *snapshot);
    void (*take_result)(gpointer self, GBytes *result);
    void (*take_events)(gpointer self, const SvEvent *events, guint count);
    // After all of those, unless the job failed or an edit cut it off. It sets the Result row.
    void (*finish)(gpointer self, SvJob *job);

    const SvExport *exports;
} SvWorkbench;

// Ends with NULL.
extern const SvWorkbench *const sv_workbenches[];

// Building the page, from `open`. The first view is the main one. A view's canvas, and a drawer's,
// gets into the Export menu and takes the zoom keys; so does any other that is registered.
void sv_page_add_view(SvPage *page, const char *title, const char *icon, GtkWidget *view);
void sv_page_add_drawer(SvPage *page, const char *title, GtkWidget *content);
void sv_page_add_plot(SvPage *page, SvCanvas *plot); // side by side, in the drawer "Plots"
void sv_page_add_picture(SvPage *page, SvCanvas *canvas);
void sv_page_set_list(SvPage *page, GtkWidget *list); // of records, on the left; NULL hides it
void sv_page_add_section(SvPage *page, GtkWidget *section); // in the side panel, above Method
// Actions named "page.NAME", whose callbacks get `self`; and keys for them, such as "<Control>d".
GActionMap *sv_page_add_actions(SvPage *page, const GActionEntry *entries, int count,
                                gpointer self);
void sv_page_add_shortcut(SvPage *page, const char *trigger, const char *action);

void sv_page_show_view(SvPage *page, const char *title);
void sv_page_show_drawer(SvPage *page, const char *title);
// The drawer starts open; close it from `document_changed` or later.
void sv_page_open_drawer(SvPage *page, gboolean is_open);
void sv_page_set_view_visible(SvPage *page, const char *title, gboolean visible);

gconstpointer sv_page_document(SvPage *page);
const char *sv_page_name(SvPage *page);
// What `open` gave.
gpointer sv_page_self(SvPage *page);

typedef enum {
    SV_EDIT_PLAIN = 0,              // stops the run and puts its results out of date
    SV_EDIT_KEEPS_RESULTS = 1 << 0, // as moving a node does
    SV_EDIT_MERGES = 1 << 1,        // with the last edit, if that had the same label
    SV_EDIT_UNSEEN = 1 << 2,        // neither an undo step nor an unsaved change, as a first layout
} SvEdit;

// Takes over the document. One gesture is one commit; `label` is a static string such as "Move".
void sv_page_commit(SvPage *page, gpointer document, const char *label, SvEdit edit);

// Opens a document of any workbench in a new tab, and takes it over.
void sv_page_open_beside(SvPage *page, const char *workbench_id, const char *name,
                         gpointer document);

gconstpointer sv_page_options(SvPage *page);
void sv_page_set_option(SvPage *page, const char *name, double value);
void sv_page_show_option(SvPage *page, const char *name, gboolean shown);

// Frees a job without waiting for its thread and the device, which the window must not.
void sv_job_discard(SvJob *job);

// The workbench's job under way, or NULL.
SvJob *sv_page_job(SvPage *page);
// As the run bar's buttons do. Restarting drops the job under way first.
void sv_page_run(SvPage *page);
void sv_page_step(SvPage *page);
void sv_page_restart(SvPage *page, gboolean at_full_speed);
// Drops the job, the timeline and the Result row.
void sv_page_reset(SvPage *page);
double sv_page_pace(SvPage *page);
// Whether a change of state should be eased rather than just drawn.
gboolean sv_page_animates(SvPage *page);
// Whether the timeline is at its newest snapshot.
gboolean sv_page_is_live(SvPage *page);

typedef enum {
    SV_RESULT_NONE,
    SV_RESULT_RUNNING,
    SV_RESULT_PAUSED,
    SV_RESULT_SOLVED,   // and checked
    SV_RESULT_FINISHED, // for a run that has nothing to check
    SV_RESULT_NO_SOLUTION,
    SV_RESULT_STOPPED,
    SV_RESULT_FAILED,
    SV_RESULT_OUT_OF_DATE,
} SvResult;

SvResult sv_page_result(SvPage *page);
// `detail` is plain text, or NULL.
void sv_page_set_result(SvPage *page, SvResult result, const char *detail);
// The sentence above the run bar.
void sv_page_say(SvPage *page, const char *format, ...) G_GNUC_PRINTF(2, 3);
// One of the four live figures; NULL is a dash. While running they change four times a second.
void sv_page_set_figure(SvPage *page, guint index, const char *caption, const char *value);
void sv_page_set_quantity(SvPage *page, guint index, const char *caption, double value);
// Only to confirm. Plain text.
void sv_page_toast(SvPage *page, const char *text);
