// The cheap bottom of a contraction hierarchy (Geisberger and others, 2008). A node goes if joining
// its neighbours takes no more edges than it frees. Each pass leaves the neighbours of what it took
// alone, so that corridors and dead ends shrink by halves and the way up from any node is short.
#include "engine/path/graph.h"

#include <string.h>

enum { MOST_DEGREE = 4, SPARE_EDGES = 2, LEAST_PER_THOUSAND_IN_A_PASS = 30 };

typedef struct {
    guint32 first, count, room;
    guint32 pass; // the last in which it or a neighbour went
} Vertex;

typedef struct {
    Vertex *vertices;
    SvPathEdge *edges;
} Shrinking;

static SvPathEdge *edge_between(const Shrinking *work, guint32 from, guint32 to) {
    const Vertex *vertex = work->vertices + from;
    for (SvPathEdge *edge = work->edges + vertex->first, *end = edge + vertex->count; edge < end;
         edge++)
        if (edge->to == to)
            return edge;
    return NULL;
}

static gboolean may_go(const Shrinking *work, const Vertex *vertex) {
    const SvPathEdge *edges = work->edges + vertex->first;
    guint gains[MOST_DEGREE] = {}, added = 0;
    if (vertex->count <= 2)
        return TRUE;
    for (guint a = 0; a < vertex->count; a++) {
        for (guint b = a + 1; b < vertex->count; b++) {
            guint is_new = !edge_between(work, edges[a].to, edges[b].to);
            gains[a] += is_new;
            gains[b] += is_new;
            added += is_new;
        }
        const Vertex *neighbour = work->vertices + edges[a].to;
        if (added > vertex->count || neighbour->count - 1 + gains[a] > neighbour->room)
            return FALSE;
    }
    return TRUE;
}

static void add_shortcut(Shrinking *work, guint32 from, SvPathEdge shortcut) {
    SvPathEdge *edge = edge_between(work, from, shortcut.to);
    if (!edge)
        work->edges[work->vertices[from].first + work->vertices[from].count++] = shortcut;
    else if (shortcut.cost < edge->cost)
        *edge = shortcut;
}

// The node keeps its own edges, which are its way up.
static void take_out(Shrinking *work, guint32 node, guint32 pass) {
    const Vertex *vertex = work->vertices + node;
    const SvPathEdge *edges = work->edges + vertex->first;
    for (guint a = 0; a < vertex->count; a++) {
        Vertex *neighbour = work->vertices + edges[a].to;
        SvPathEdge *back = edge_between(work, edges[a].to, node);
        *back = work->edges[neighbour->first + --neighbour->count];
        neighbour->pass = pass;
        for (guint b = 0; b < vertex->count; b++)
            if (b != a)
                add_shortcut(work, edges[a].to,
                             (SvPathEdge){edges[b].to, node, edges[a].cost + edges[b].cost});
    }
}

static Shrinking spread_out(const SvPathGraph *graph) {
    gsize count = graph->node_count;
    Shrinking work = {g_new(Vertex, count + 1),
                      g_new(SvPathEdge, graph->nodes[count].first_edge + SPARE_EDGES * count + 1)};
    for (guint32 node = 0; node < count; node++) {
        guint32 first = graph->nodes[node].first_edge,
                degree = graph->nodes[node + 1].first_edge - first;
        work.vertices[node] = (Vertex){first + SPARE_EDGES * node, degree, degree + SPARE_EDGES};
        memcpy(work.edges + work.vertices[node].first, graph->edges + first,
               degree * sizeof(SvPathEdge));
    }
    return work;
}

// `order` has the old numbers by the new.
static void renumber(SvPathGraph *graph, const Shrinking *work, const guint32 *order) {
    guint32 *numbers = graph->renumbered = g_new(guint32, graph->node_count + 1);
    gsize edge_count = 0;
    for (guint32 node = 0; node < graph->node_count; node++) {
        numbers[order[node]] = node;
        edge_count += work->vertices[node].count;
    }
    SvPathNode *nodes = g_new0(SvPathNode, graph->node_count + 1);
    SvPathEdge *edge = graph->edges = g_renew(SvPathEdge, graph->edges, edge_count + 1);
    for (guint32 node = 0; node < graph->node_count; node++) {
        const Vertex *vertex = work->vertices + order[node];
        nodes[node] = graph->nodes[order[node]];
        nodes[node].first_edge = edge - graph->edges;
        for (const SvPathEdge *old = work->edges + vertex->first, *end = old + vertex->count;
             old < end; old++)
            *edge++ =
                (SvPathEdge){numbers[old->to],
                             old->via == SV_PATH_NO_NODE ? old->via : numbers[old->via], old->cost};
        if (node < graph->core_count)
            graph->most_edges = MAX(graph->most_edges, vertex->count);
    }
    nodes[graph->node_count].first_edge = edge_count;
    g_free(graph->nodes);
    graph->nodes = nodes;
}

gboolean sv_path_graph_contract(SvPathGraph *graph, SvJob *job) {
    Shrinking work = spread_out(graph);
    g_autofree guint32 *order = g_new(guint32, graph->node_count + 1);
    g_autofree guint32 *gone = g_new(guint32, graph->node_count + 1);
    guint32 left = graph->node_count, gone_count;
    for (guint32 node = 0; node < left; node++)
        order[node] = node;
    guint32 pass = 0;
    do {
        guint32 kept = gone_count = 0;
        pass++;
        for (guint32 i = 0; i < left; i++) {
            const Vertex *vertex = work.vertices + order[i];
            if (vertex->pass != pass && vertex->count <= MOST_DEGREE && may_go(&work, vertex))
                take_out(&work, gone[gone_count++] = order[i], pass);
            else
                order[kept++] = order[i];
        }
        memcpy(order + kept, gone, gone_count * sizeof *gone);
        left = kept;
    } while ((guint64)gone_count * 1000 > (guint64)left * LEAST_PER_THOUSAND_IN_A_PASS &&
             !sv_job_should_stop(job));
    graph->core_count = left;
    renumber(graph, &work, order);
    g_free(work.vertices);
    g_free(work.edges);
    return !sv_job_should_stop(job);
}
