// The state that the files of the Paths workbench share.
#pragma once

#include "engine/path/generate.h"
#include "ui/path/document.h"
#include "ui/path/scene.h"
#include "ui/table.h"
#include "ui/workbench.h"

typedef enum {
    SV_PATH_TOOL_WALL,
    SV_PATH_TOOL_TERRAIN,
    SV_PATH_TOOL_ERASE,
    SV_PATH_TOOL_START,
    SV_PATH_TOOL_GOAL
} SvPathTool;

// An end is the start, or a goal by its index.
enum { SV_PATH_NO_END = -2, SV_PATH_START = -1 };

typedef struct {
    SvPathColouring colouring;
    gboolean has_arrows, shows_reach;
    gint64 brush, cost;
} SvPathSettings;

typedef struct {
    SvPathDocument *draft; // what the gesture has made so far, or NULL
    const char *label;     // of its edit, once it has changed anything
    int end;               // that it holds
    gboolean paints;
    guint8 cost;
    SvPathPoint last;
} SvPathGesture;

typedef struct SvPathBench SvPathBench;

// A job that is made anew after every edit.
typedef struct {
    SvPathBench *bench;
    SvJob *(*new_job)(const SvPathBench *bench);
    gboolean (*take)(SvPathBench *bench, SvJob *job); // gives whether the scene has changed
    SvJob *job;
    guint poll;
    gboolean is_stale;
} SvPathErrand;

// The answer to what is on the canvas now, found at full speed and without being asked for.
typedef struct {
    SvPathErrand finding, checking;
    GArray *routes;     // of SvPathRoute
    SvPathField *field; // or NULL
    SvPathLevel *level; // or NULL
} SvPathPreview;

struct SvPathBench {
    SvPage *page;
    SvCanvas *canvas, *plots[2];
    SvLegendEntry legend[16];
    guint series; // in each plot
    SvTable *table, *level_table;
    GtkWidget *cell_label, *settings_form, *scenario_button, *nearest_button;
    GCancellable *closing;
    SvPathSettings settings;
    SvPathRecipe recipe;
    SvPathOptions options; // as last seen

    SvPathGesture gesture;
    SvPathPoint cursor;
    SvPathPoint target; // of the menu's actions: the pointer moves on before they come
    guint cursor_pane;
    gboolean has_cursor;
    SvPathPreview preview;

    GBytes *snapshot; // that the timeline stands at, or NULL
    GArray *routes;   // of the run
    gboolean runs_scenario, wants_scenario, runs_check;
    GArray *answers;    // routes, for the scenario's queries so far
    SvPathWorld *known; // as the document last was
};

extern const SvView sv_path_view;
extern const SvExample sv_path_examples[];
extern const SvExport sv_path_exports[];

// With the gesture under way.
static inline const SvPathDocument *sv_path_bench_document(const SvPathBench *bench) {
    return bench->gesture.draft ? bench->gesture.draft : sv_page_document(bench->page);
}

static inline const SvPathWorld *sv_path_bench_world(const SvPathBench *bench) {
    return sv_path_bench_document(bench)->world;
}

// NULL while a gesture is changing what it was of.
static inline const SvPathSnapshot *sv_path_bench_snapshot(const SvPathBench *bench) {
    return bench->snapshot && !bench->gesture.label ? g_bytes_get_data(bench->snapshot, NULL)
                                                    : NULL;
}

// view.c
const SvPathField *sv_path_bench_field(const SvPathBench *bench);
// If not, it is all drawn on top, and a drag need not wait for the scene.
gboolean sv_path_preview_is_in_scene(const SvPathBench *bench);
// Not while a search is still to find that there is no route.
gboolean sv_path_bench_offers_nearest(const SvPathBench *bench);
void sv_path_bench_choose_legend(SvPathBench *bench);

// examples.c
gpointer sv_path_blank_document(void);
void sv_path_draw_card(SvPaint *paint);

// editing.c
void sv_path_bench_on_pointer(gpointer self, const SvPointer *pointer);
gboolean sv_path_bench_on_key(gpointer self, guint key, GdkModifierType modifiers);
void sv_path_bench_add_editing_actions(SvPathBench *bench);
void sv_path_bench_drop_gesture(SvPathBench *bench);
// Moves the cursor to a cell and brings that into sight.
void sv_path_bench_point_at(SvPathBench *bench, SvPathPoint point);

// level.c
void sv_path_draw_markers(SvPaint *paint, const SvPathLevel *level, gboolean are_reached);
void sv_path_bench_add_level_table(SvPathBench *bench);
void sv_path_bench_follow_level(SvPathBench *bench);
// The sentence and the figures; and the Result row.
void sv_path_tell_of_level(SvPage *page, const SvPathLevel *level);
void sv_path_show_verdict(SvPage *page, const SvPathLevel *level);

// preview.c
void sv_path_preview_init(SvPathBench *bench);
// The first route that goes to the nearest reachable cell in place of its goal, or NULL.
const SvPathRoute *sv_path_preview_offer(const SvPathPreview *preview);
void sv_path_preview_request(SvPathBench *bench);
void sv_path_preview_clear(SvPathPreview *preview);
GArray *sv_path_routes_new(void);
// Appends the routes in `size` bytes, and shares their turns.
void sv_path_routes_add(GArray *routes, gconstpointer more, gsize size);

// panel.c
void sv_path_bench_build_panel(SvPathBench *bench);
void sv_path_bench_describe_cell(SvPathBench *bench);
// The routes of the table and the exports: the scenario's, once it has been run.
const GArray *sv_path_bench_answers(const SvPathBench *bench);
void sv_path_bench_follow_scenario(SvPathBench *bench);

// running.c
void sv_path_bench_describe(gpointer self, SvRecipe *recipe);
SvJob *sv_path_bench_start(gpointer self, const SvJobOptions *common, gconstpointer chosen,
                           GError **error);
void sv_path_bench_show(gpointer self, GBytes *bytes);
void sv_path_bench_record(gpointer self, GBytes *bytes);
void sv_path_bench_take_result(gpointer self, GBytes *result);
void sv_path_bench_finish(gpointer self, SvJob *job);
// The figures and the sentence, for the snapshot or else for the preview.
void sv_path_bench_tell(SvPathBench *bench);
