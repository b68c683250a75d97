// A problem laid out as boxes and links, and its drawing. A graph never changes, and any thread may
// draw it.
#pragma once

#include "engine/csp/solve.h"
#include "ui/paint.h"

typedef struct {
    SvRect box;
    guint first_word; // of its domain, in a snapshot
    guint columns;    // of value chips, or 0 when there are too many values to show
    double chip_width;
} SvCspBox;

typedef struct {
    double x, y;
} SvPoint;

typedef struct {
    SvCspProblem *problem;
    SvCspBox *boxes;
    SvPoint *hubs; // where each constraint's label is, and its links meet
    guint domain_words, link_count;
    SvRect bounds;
} SvCspGraph;

// Takes over the problem, and gives a place to each variable that has none.
SvCspGraph *sv_csp_graph_new(SvCspProblem *problem);
SvCspGraph *sv_csp_graph_ref(const SvCspGraph *graph);
void sv_csp_graph_unref(SvCspGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvCspGraph, sv_csp_graph_unref)

SvRect sv_csp_chip(const SvCspBox *box, guint value);
SvPoint sv_csp_centre(const SvCspGraph *graph, guint variable);
// Where the line from the variable's centre towards a point leaves its box.
SvPoint sv_csp_edge_towards(const SvCspGraph *graph, guint variable, SvPoint point);
// The half of the link from `source` that ends on `target`'s box.
void sv_csp_arc_ends(const SvCspGraph *graph, guint target, guint source, SvPoint *from,
                     SvPoint *to);
double sv_distance_to_segment(SvPoint point, SvPoint from, SvPoint to);

// What is at a point, or -1.
int sv_csp_variable_at(const SvCspGraph *graph, double x, double y);
int sv_csp_value_at(const SvCspGraph *graph, guint variable, double x, double y);
int sv_csp_constraint_at(const SvCspGraph *graph, double x, double y, double reach);

// A snapshot with every value present and nothing assigned, to change and then wrap; and one that
// shows a solution.
SvCspSnapshot *sv_csp_blank_snapshot(const SvCspGraph *graph);
GBytes *sv_csp_wrap_snapshot(SvCspSnapshot *snapshot);
GBytes *sv_csp_solution_snapshot(const SvCspGraph *graph, const gint64 *solution);
void sv_csp_snapshot_assign(const SvCspGraph *graph, SvCspSnapshot *snapshot, guint variable,
                            guint64 value);

// How a variable and its values stand in a snapshot, which may be NULL.
typedef struct {
    const guint64 *left, *removed; // NULL without a snapshot; not bits for a vast domain
    guint64 count;
    guint64 value; // the lowest that is left
    SvRole role;
    gboolean is_fixed; // assigned, or part of a solution
} SvCspStanding;

SvCspStanding sv_csp_standing(const SvCspGraph *graph, const SvCspSnapshot *snapshot,
                              guint variable);

// `conflict` has a flag for each constraint, or is NULL.
void sv_csp_draw_graph(SvPaint *paint, const SvCspGraph *graph, const SvCspSnapshot *snapshot,
                       const guint8 *conflict);
// Adds a constraint's links to the path.
void sv_csp_path_links(SvPaint *paint, const SvCspGraph *graph, guint constraint);

char *sv_csp_value_text(const SvCspProblem *problem, guint variable, guint64 index);
