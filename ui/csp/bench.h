// The Constraints workbench: what its parts share. Its document is an SvCspProblem.
#pragma once

#include "ui/csp/graph.h"
#include "ui/table.h"
#include "ui/widgets.h"
#include "ui/workbench.h"

typedef struct SvCspTree SvCspTree;
typedef struct SvCspInspector SvCspInspector;

// A domain narrowed by hand to the values with these indices.
typedef struct {
    guint variable;
    guint64 first, last;
} SvCspAssumption;

typedef enum { SV_DRAG_NONE, SV_DRAG_MOVE, SV_DRAG_CONNECT, SV_DRAG_REGION } SvCspDrag;

typedef struct {
    SvPage *page;
    SvCspGraph *graph; // of the document
    GCancellable *closing;

    // Editing.
    SvCanvas *canvas;
    SvCspInspector *inspector;
    GArray *selected;        // of guint variables, in the order in which they were picked
    int selected_constraint; // or -1
    int hovered, hovered_constraint, pressed;
    SvCspDrag drag;
    SvPointer pointer;
    SvCspGraph *dragged_graph;
    GActionMap *actions;

    // Watching.
    GBytes *shown;    // the snapshot on the graph
    guint8 *conflict; // a flag for each constraint, or NULL
    GArray *assumptions;
    gboolean only_propagates, is_propagating; // the run that is starting, and the one under way
    SvCspOptions options;                     // of that run
    SvJob *explainer;
    guint explainer_poll;
    SvCspTree *tree;
    SvCanvas *picture, *triple;

    // Results.
    GArray *solutions; // of gint64
    gint64 solution_count;
    gboolean is_full;
    SvCspProblem *reduced;
    SvTable *solution_table, *run_table;
    GPtrArray *runs; // of GStrv
    SvCanvas *rate_plot, *share_plot, *cost_plot;
    guint run_count, table_update;
    double rate, rate_seconds, rate_nodes;
} SvCspBench;

static inline const SvCspSnapshot *sv_csp_shown(const SvCspBench *bench) {
    return bench->shown ? g_bytes_get_data(bench->shown, NULL) : NULL;
}
static inline guint sv_csp_selected(const SvCspBench *bench, guint i) {
    return g_array_index(bench->selected, guint, i);
}

// graph_view.c
void sv_csp_add_graph_view(SvCspBench *bench);
// The same graph, only to look at.
SvCanvas *sv_csp_graph_inset_new(SvCspBench *bench);
// Replaces the selection; -1 for none of that kind.
void sv_csp_select(SvCspBench *bench, int variable, int constraint);
void sv_csp_selection_changed(SvCspBench *bench);

// edits.c. An edit starts from a copy that has every variable's place.
SvCspProblem *sv_csp_begin_edit(const SvCspBench *bench);
void sv_csp_commit(SvCspBench *bench, SvCspProblem *problem, const char *label);
void sv_csp_commit_move(SvCspBench *bench, SvCspProblem *problem, const char *label, SvEdit edit);
void sv_csp_add_variable_at(SvCspBench *bench, double x, double y);
// Replaces the selected constraint, or adds one, and selects it.
void sv_csp_put_constraint(SvCspBench *bench, SvCspConstraint *constraint, gboolean replaces);
void sv_csp_add_edit_actions(SvCspBench *bench);
void sv_csp_update_edit_actions(SvCspBench *bench);

// layout.c: asks Graphviz for places, and commits them when they come.
void sv_csp_lay_out(SvCspBench *bench, SvEdit edit);

// inspector.c
SvCspInspector *sv_csp_inspector_new(SvCspBench *bench);
void sv_csp_inspector_update(SvCspInspector *inspector);
void sv_csp_inspector_focus(SvCspInspector *inspector);

// matrix.c: the selected constraint's pairs, to click; and a step of path consistency.
SvCanvas *sv_csp_matrix_editor_new(SvCspBench *bench);
// The height that the editor needs, or 0 if the selection has no matrix.
int sv_csp_matrix_height(const SvCspBench *bench);
SvCanvas *sv_csp_triple_view_new(SvCspBench *bench);

// picture.c
void sv_csp_add_picture_view(SvCspBench *bench);
void sv_csp_update_picture(SvCspBench *bench);

// generators.c
void sv_csp_ask_for_generator(SvCspBench *bench);

// watch.c
void sv_csp_describe_run(gpointer self, SvRecipe *recipe);
SvJob *sv_csp_start(gpointer self, const SvJobOptions *common, gconstpointer options,
                    GError **error);
void sv_csp_show(gpointer self, GBytes *snapshot);
void sv_csp_finish(gpointer self, SvJob *job);
// Puts a snapshot, or none, on the graph and the picture, and takes it over.
void sv_csp_paint(SvCspBench *bench, GBytes *snapshot);
void sv_csp_forget_run(SvCspBench *bench);
void sv_csp_assume(SvCspBench *bench, SvCspAssumption assumption);
void sv_csp_take_back(SvCspBench *bench);

// narrate.c
char *sv_csp_narrate(const SvCspGraph *graph, const SvCspSnapshot *snapshot);
char *sv_csp_assumption_text(const SvCspProblem *problem, SvCspAssumption assumption);

// results.c
extern const SvExport sv_csp_exports[];
void sv_csp_add_results(SvCspBench *bench);
void sv_csp_begin_results(SvCspBench *bench);
void sv_csp_clear_solutions(SvCspBench *bench);
void sv_csp_clear_runs(SvCspBench *bench);
void sv_csp_record(gpointer self, GBytes *snapshot);
void sv_csp_take_result(gpointer self, GBytes *result);
void sv_csp_add_run(SvCspBench *bench, SvJob *job, const char *outcome);
const gint64 *sv_csp_solution_at(const SvCspBench *bench, gint64 row);
// Whether each solution of the run is better than the last.
gboolean sv_csp_is_improving(const SvCspBench *bench);
void sv_csp_show_solution(SvCspBench *bench, gint64 row);

// tree_view.c
SvCspTree *sv_csp_add_tree_view(SvCspBench *bench);
void sv_csp_tree_free(SvCspTree *tree);
void sv_csp_tree_clear(SvCspTree *tree);
void sv_csp_take_events(gpointer self, const SvEvent *events, guint count);
// Marks the snapshot's node, or gives way to its profile.
void sv_csp_tree_follow(SvCspTree *tree, const SvCspSnapshot *snapshot);

// profile.c
void sv_csp_draw_profile(SvPaint *paint, const SvCspSnapshot *snapshot);
