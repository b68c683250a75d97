// A graph that is prepared once for many queries. Its nodes are the corners of the walls, or every
// free cell if the rules or the costs let a shortest route bend elsewhere. Nodes with few edges are
// then contracted away, and landmarks are measured on the core that is left.
#pragma once

#include "engine/core/solver.h"
#include "engine/path/bits.h"
#include "kernels/path/problems.h"

enum { SV_PATH_MOST_NODES = 1 << 22 };

typedef struct {
    const SvPathMap *map;
    SvPathGrid grid;
    gboolean is_of_corners;
    SvPathBits marked;   // the cells that are nodes, by rows
    guint32 *ranks;      // how many nodes come before each word of those
    SvPathBits stops[2]; // walls and corners, by rows and by columns

    // Until the contraction, nodes are in row order. After it the core comes first, and the edges
    // of any other node lead to lower numbers only.
    guint32 node_count, core_count;
    SvPathNode *nodes; // one more ends the last node's edges
    SvPathEdge *edges;
    guint32 *renumbered; // from row order
    guint32 most_edges;  // of a node of the core

    SvPathArc *arcs;
    guint32 *components; // of the core's nodes
    SvPathBearings *bearings;
    guint32 shift;
} SvPathGraph;

// Whether, on ground of one cost, a shortest route need bend only at the corners of walls.
static inline gboolean sv_path_bends_at_corners(const SvPathGrid *grid) {
    return grid->directions == SV_PATH_DIRECTIONS && grid->open_sides == 2;
}

// The stages, in order. The first fails if there are too many nodes. Each gives FALSE with no
// error if the job is stopped.
gboolean sv_path_graph_connect(SvPathGraph *graph, SvJob *job, GError **error);
gboolean sv_path_graph_contract(SvPathGraph *graph, SvJob *job);
void sv_path_graph_sort_arcs(SvPathGraph *graph, SvJob *job);
gboolean sv_path_graph_survey(SvPathGraph *graph, SvJob *job, guint landmarks, GError **error);

// Appends an SvPathEdge to each node that a shortest route from a free cell may reach first.
void sv_path_graph_links(const SvPathGraph *graph, SvPathPoint point, GArray *links);

// Where the way with all its diagonal steps first turns; and whether it is free and so shortest.
SvPathPoint sv_path_bend(SvPathPoint from, SvPathPoint to);
gboolean sv_path_graph_sees(const SvPathGraph *graph, SvPathPoint from, SvPathPoint to);

static inline SvPathPoint sv_path_node_point(const SvPathGraph *graph, guint32 node) {
    return (SvPathPoint){graph->nodes[node].x, graph->nodes[node].y};
}

// After the contraction. There must be one.
static inline const SvPathEdge *sv_path_edge_between(const SvPathGraph *graph, guint32 a,
                                                     guint32 b) {
    const SvPathEdge *edge = graph->edges + graph->nodes[MAX(a, b)].first_edge;
    while (edge->to != MIN(a, b))
        edge++;
    return edge;
}

#define SV_PATH_FOR_EDGES(edge, graph, node)                                        \
    for (const SvPathEdge *edge = (graph)->edges + (graph)->nodes[node].first_edge; \
         edge < (graph)->edges + (graph)->nodes[(node) + 1].first_edge; edge++)
