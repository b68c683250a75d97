// The core's edges as A* takes them. A shortest route is taut: at a corner it bends by at most 45
// degrees, or by 90 around the wall itself. So a node's arcs are sorted by angle, and each arc
// names the range of them that may follow it.
#include "engine/path/graph.h"

#include "kernels/runtime/pool.h"

// Sectors run clockwise from east: the even ones are the eight directions, and the odd ones lie
// between them.
enum { SECTORS = 16, SECTORS_IN_A_QUARTER = 4, NODES_IN_A_PART = 2048 };

typedef struct {
    SvPathGraph *graph;
    guint16 (*starts)[SECTORS + 1]; // of each sector among a node's arcs
} Sorting;

static int sector_of(int dx, int dy) {
    int quarter = dx > 0 && dy >= 0 ? 0 : dy > 0 ? 1 : dx < 0 ? 2 : 3;
    int along = ABS(quarter & 1 ? dy : dx), aside = ABS(quarter & 1 ? dx : dy);
    return quarter * SECTORS_IN_A_QUARTER + (aside > 0) + (aside >= along) + (aside > along);
}

// In which the edge between two nodes leaves the first.
static int leaving_sector(const SvPathGraph *graph, guint32 from, guint32 to, guint32 via) {
    for (; via != SV_PATH_NO_NODE; via = sv_path_edge_between(graph, from, to)->via)
        to = via;
    return sector_of(graph->nodes[to].x - graph->nodes[from].x,
                     graph->nodes[to].y - graph->nodes[from].y);
}

static gboolean has_wall(const SvPathGraph *graph, guint32 node, int diagonal_sector) {
    guint direction = SV_PATH_SIDES + (diagonal_sector & (SECTORS - 1)) / SECTORS_IN_A_QUARTER;
    return !graph->grid.costs[sv_path_cell(graph->map, sv_path_node_point(graph, node)) +
                              sv_path_offset(&graph->grid, direction)];
}

// How many sectors a route that comes heading this way may turn to one side, which is -1 or 1.
static int most_turn(const SvPathGraph *graph, guint32 node, int heading, int side) {
    int straight = heading - side * (heading & 1);
    gboolean rounds_wall =
        straight % SECTORS_IN_A_QUARTER == 0 && has_wall(graph, node, straight + side * 6);
    return (rounds_wall ? 4 : 2) - (heading & 1);
}

static void count_sectors(gpointer data, gsize begin, gsize end, int worker) {
    const Sorting *sorting = data;
    for (guint32 node = begin; node < end; node++) {
        guint16 *starts = sorting->starts[node];
        SV_PATH_FOR_EDGES (edge, sorting->graph, node)
            starts[leaving_sector(sorting->graph, node, edge->to, edge->via) + 1]++;
        for (int sector = 0; sector < SECTORS; sector++)
            starts[sector + 1] += starts[sector];
    }
}

static SvPathArc make_arc(const Sorting *sorting, guint32 from, const SvPathEdge *edge) {
    const guint16 *starts = sorting->starts[edge->to];
    int heading =
        (leaving_sector(sorting->graph, edge->to, from, edge->via) + SECTORS / 2) % SECTORS;
    int first = (heading + SECTORS - most_turn(sorting->graph, edge->to, heading, -1)) % SECTORS;
    int last = (heading + most_turn(sorting->graph, edge->to, heading, 1)) % SECTORS;
    guint count = starts[last + 1] - starts[first] + (last < first ? starts[SECTORS] : 0);
    return (SvPathArc){SV_PATH_ARRIVAL(edge->to, starts[first], count), edge->cost};
}

static void place_arcs(gpointer data, gsize begin, gsize end, int worker) {
    const Sorting *sorting = data;
    const SvPathGraph *graph = sorting->graph;
    for (guint32 node = begin; node < end; node++) {
        guint placed[SECTORS] = {};
        SV_PATH_FOR_EDGES (edge, graph, node) {
            int sector = leaving_sector(graph, node, edge->to, edge->via);
            graph->arcs[graph->nodes[node].first_edge + sorting->starts[node][sector] +
                        placed[sector]++] = make_arc(sorting, node, edge);
        }
    }
}

void sv_path_graph_sort_arcs(SvPathGraph *graph, SvJob *job) {
    gsize count = graph->nodes[graph->core_count].first_edge;
    graph->arcs = g_new(SvPathArc, count + 1);
    if (!graph->is_of_corners) {
        for (gsize i = 0; i < count; i++)
            graph->arcs[i] = (SvPathArc){graph->edges[i].to, graph->edges[i].cost};
        return;
    }
    Sorting sorting = {graph, g_malloc0_n(graph->core_count, sizeof *sorting.starts)};
    sv_pool_for(sv_job_threads(job), graph->core_count, NODES_IN_A_PART, count_sectors, &sorting);
    sv_pool_for(sv_job_threads(job), graph->core_count, NODES_IN_A_PART, place_arcs, &sorting);
    g_free(sorting.starts);
}
