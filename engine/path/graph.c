// Queries on a prepared graph. Each end climbs to the core, A* crosses the core, and the shortcuts
// of the route are then unfolded.
#include "engine/path/graph.h"

#include "engine/path/finder.h"
#include "kernels/runtime/pool.h"

enum { TRIPS_IN_A_PART = 32, QUERIES_FOR_A_LANDMARK = 16, GPU_THREADS = 64 };

// What one end reaches by climbing, as an SvPathEdge to each node: `cost` is from the end, and
// `via` is the index of the visit before.
typedef GArray Climb;

typedef struct {
    Climb *climbs[2];   // from the start and from the goal
    guint32 meeting[2]; // the visits at which they meet below the core, if they do
    guint64 direct;     // the cost of that way, or of one in plain sight, or SV_PATH_FAR
    gboolean is_in_sight;
} Approach;

typedef struct {
    SvPathAstarFinder base;
    SvPathGraph graph;
    SvPathCore core;
    GArray *approaches, *queries, *links;
} GraphFinder;

static SvPathEdge *visit_at(const Climb *climb, guint32 index) {
    return &g_array_index(climb, SvPathEdge, index);
}

static guint32 find_visit(const Climb *climb, guint32 node) {
    for (guint32 i = 0; i < climb->len; i++)
        if (visit_at(climb, i)->to == node)
            return i;
    return SV_PATH_NO_NODE;
}

// Edges lead to lower numbers, so the highest node that is left has its final cost.
static Climb *climb_from(const SvPathGraph *graph, SvPathPoint point) {
    Climb *climb = g_array_sized_new(FALSE, FALSE, sizeof(SvPathEdge), 32);
    sv_path_graph_links(graph, point, climb);
    for (guint32 ceiling = SV_PATH_NO_NODE;;) {
        guint32 highest = SV_PATH_NO_NODE, least_wanted = graph->core_count;
        for (guint32 i = 0; i < climb->len; i++) {
            guint32 node = visit_at(climb, i)->to;
            if (node < ceiling && node >= least_wanted) {
                highest = i;
                least_wanted = node;
            }
        }
        if (highest == SV_PATH_NO_NODE)
            return climb;
        ceiling = least_wanted;
        SV_PATH_FOR_EDGES (edge, graph, ceiling) {
            SvPathEdge visit = {edge->to, highest, visit_at(climb, highest)->cost + edge->cost};
            guint32 known = find_visit(climb, edge->to);
            if (known == SV_PATH_NO_NODE)
                g_array_append_val(climb, visit);
            else if (visit.cost < visit_at(climb, known)->cost)
                *visit_at(climb, known) = visit;
        }
    }
}

static void approach(const SvPathGraph *graph, SvPathQuery query, Approach *out) {
    *out = (Approach){.direct = SV_PATH_FAR,
                      .is_in_sight = sv_path_graph_sees(graph, query.start, query.goal)};
    if (out->is_in_sight) {
        out->direct = sv_path_least_cost(&graph->grid, query.start.x - query.goal.x,
                                         query.start.y - query.goal.y);
        return;
    }
    out->climbs[0] = climb_from(graph, query.start);
    out->climbs[1] = climb_from(graph, query.goal);
    for (guint32 i = 0; i < out->climbs[0]->len; i++) {
        const SvPathEdge *visit = visit_at(out->climbs[0], i);
        guint32 other =
            visit->to < graph->core_count ? SV_PATH_NO_NODE : find_visit(out->climbs[1], visit->to);
        if (other != SV_PATH_NO_NODE &&
            visit->cost + visit_at(out->climbs[1], other)->cost < out->direct) {
            out->direct = visit->cost + visit_at(out->climbs[1], other)->cost;
            out->meeting[0] = i;
            out->meeting[1] = other;
        }
    }
}

static void approach_part(gpointer data, gsize begin, gsize end, int worker) {
    GraphFinder *self = data;
    for (gsize i = begin; i < end; i++)
        approach(&self->graph, self->base.trips[i].route->query,
                 &g_array_index(self->approaches, Approach, i));
}

static void clear_approach(gpointer data) {
    Approach *approach = data;
    g_clear_pointer(&approach->climbs[0], g_array_unref);
    g_clear_pointer(&approach->climbs[1], g_array_unref);
}

static SvPathEnd add_links(GraphFinder *self, const Approach *approach, guint which) {
    const Climb *climb = approach->climbs[which];
    SvPathEnd end = {self->links->len};
    SvPathEdge across = {self->graph.core_count + !which, .cost = approach->direct};
    g_array_append_val(self->links, across);
    for (guint32 i = 0; climb && i < climb->len; i++) {
        if (visit_at(climb, i)->to < self->graph.core_count) {
            g_array_append_vals(self->links, visit_at(climb, i), 1);
            end.dearest = MAX(end.dearest, visit_at(climb, i)->cost);
        }
    }
    end.link_count = self->links->len - end.first_link;
    return end;
}

static SvPathCoreQuery pose(GraphFinder *self, const Approach *approach, SvPathPoint goal) {
    const SvPathGraph *graph = &self->graph;
    SvPathCoreQuery query = {.x = goal.x, .y = goal.y, .start = add_links(self, approach, 0)};
    query.goal = add_links(self, approach, 1);
    const SvPathEdge *entries = visit_at(self->links, query.start.first_link);
    const SvPathEdge *exits = visit_at(self->links, query.goal.first_link);
    if (query.start.link_count == 1 || query.goal.link_count == 1 ||
        graph->components[entries[1].to] != graph->components[exits[1].to])
        query.start.link_count = 1;
    for (guint i = 0; i < SV_PATH_LANDMARKS; i++) {
        guint64 least = G_MAXINT16;
        for (guint32 k = 1; k < query.goal.link_count; k++)
            least =
                MIN(least, graph->bearings[exits[k].to].costs[i] + (exits[k].cost >> graph->shift));
        query.bearings.costs[i] = (gint16)least;
    }
    return query;
}

static void share_core(GraphFinder *self) {
    const SvPathGraph *graph = &self->graph;
    SvAstar *astar = self->base.astar;
    gsize count = graph->core_count;
    self->core = (SvPathCore){graph->grid, .node_count = count, .shift = graph->shift};
    self->core.nodes = sv_astar_share(astar, graph->nodes, (count + 1) * sizeof(SvPathNode), FALSE);
    self->core.arcs = sv_astar_share(astar, graph->arcs,
                                     graph->nodes[count].first_edge * sizeof(SvPathArc), FALSE);
    self->core.bearings =
        sv_astar_share(astar, graph->bearings, count * sizeof(SvPathBearings), FALSE);
}

static void begin(SvPathFinder *finder, SvStream *stream, SvPathTrip *trips, guint count) {
    GraphFinder *self = (GraphFinder *)finder;
    if (sv_path_astar_begin(&self->base, stream, trips))
        share_core(self);
    g_array_set_size(self->approaches, 0);
    g_array_set_size(self->approaches, count);
    sv_pool_for(sv_job_threads(finder->job), count, TRIPS_IN_A_PART, approach_part, self);
    g_array_set_size(self->links, 0);
    g_array_set_size(self->queries, count);
    for (guint i = 0; i < count; i++)
        g_array_index(self->queries, SvPathCoreQuery, i) =
            pose(self, &g_array_index(self->approaches, Approach, i), trips[i].route->query.goal);
    self->core.links = sv_astar_share(self->base.astar, self->links->data,
                                      self->links->len * sizeof(SvPathEdge), TRUE);
    sv_astar_begin(self->base.astar, &self->core, self->queries->data, count);
}

// Every octile way along an edge or a link is free.
static inline void walk_to(GArray *turns, SvPathPoint point) {
    SvPathPoint from = g_array_index(turns, SvPathPoint, turns->len - 1);
    if (from.x != point.x && from.y != point.y && ABS(from.x - point.x) != ABS(from.y - point.y))
        sv_path_turn_to(turns, sv_path_bend(from, point));
    sv_path_turn_to(turns, point);
}

static void unfold_edge(const SvPathGraph *graph, guint32 from, guint32 to, GArray *turns) {
    const SvPathEdge *edge = sv_path_edge_between(graph, from, to);
    if (edge->via == SV_PATH_NO_NODE) {
        walk_to(turns, sv_path_node_point(graph, to));
    } else {
        unfold_edge(graph, from, edge->via, turns);
        unfold_edge(graph, edge->via, to, turns);
    }
}

static void unfold_ascent(const SvPathGraph *graph, const Climb *climb, guint32 index,
                          GArray *turns) {
    const SvPathEdge *visit = visit_at(climb, index);
    if (visit->via == SV_PATH_NO_NODE) {
        walk_to(turns, sv_path_node_point(graph, visit->to));
    } else {
        unfold_ascent(graph, climb, visit->via, turns);
        unfold_edge(graph, visit_at(climb, visit->via)->to, visit->to, turns);
    }
}

static void unfold(SvPathFinder *finder, SvPathTrip *trip) {
    const GraphFinder *self = (GraphFinder *)finder;
    const SvPathGraph *graph = &self->graph;
    const Approach *approach = &g_array_index(self->approaches, Approach, trip - self->base.trips);
    GArray *turns = trip->route->turns;
    sv_path_turn_to(turns, trip->route->query.start);
    if (!approach->is_in_sight) {
        const guint64 *core = &g_array_index(trip->states, guint64, 1);
        guint count = trip->states->len - 2;
        const Climb *ascent = approach->climbs[0], *descent = approach->climbs[1];
        unfold_ascent(graph, ascent, count ? find_visit(ascent, core[0]) : approach->meeting[0],
                      turns);
        for (guint i = 1; i < count; i++)
            unfold_edge(graph, core[i - 1], core[i], turns);
        for (const SvPathEdge *visit = visit_at(
                 descent, count ? find_visit(descent, core[count - 1]) : approach->meeting[1]);
             visit->via != SV_PATH_NO_NODE; visit = visit_at(descent, visit->via))
            unfold_edge(graph, visit->to, visit_at(descent, visit->via)->to, turns);
    }
    walk_to(turns, trip->route->query.goal);
}

static void look(SvPathFinder *finder, SvPathSight *sight) {
    GraphFinder *self = (GraphFinder *)finder;
    const SvPathGraph *graph = &self->graph;
    g_autofree SvPathPoint *points = g_new0(SvPathPoint, graph->core_count + 1);
    for (guint32 node = 0; node < graph->core_count; node++)
        points[node] = sv_path_node_point(graph, node);
    sv_path_astar_look(&self->base, sight, points, graph->core_count);
    const SvPathCore core = {graph->grid, graph->nodes, .bearings = graph->bearings,
                             .shift = graph->shift};
    const SvPathCoreQuery *query =
        &g_array_index(self->queries, SvPathCoreQuery, sv_astar_search(self->base.astar)->query);
    sight->h = g_new0(float, (gsize)sight->width * sight->height);
    for (guint32 node = 0; node < graph->core_count; node++) {
        gssize index = sv_path_sight_index(sight, points[node]);
        if (index >= 0)
            sight->h[index] = sv_path_rough_length(sv_path_core_estimate(&core, query, node));
    }
}

static void clear(SvPathFinder *finder) {
    GraphFinder *self = (GraphFinder *)finder;
    SvPathGraph *graph = &self->graph;
    const gpointer arrays[] = {graph->marked.words, graph->stops[0].words, graph->stops[1].words,
                               graph->ranks,        graph->arcs,           graph->nodes,
                               graph->edges,        graph->renumbered,     graph->components,
                               graph->bearings};
    for (gsize i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_free(arrays[i]);
    g_array_unref(self->approaches);
    g_array_unref(self->queries);
    g_array_unref(self->links);
}

static gboolean prepare(SvPathGraph *graph, SvJob *job, guint query_count, GError **error) {
    sv_job_begin_phase(job, "make the graph");
    if (!sv_path_graph_connect(graph, job, error) || !sv_path_graph_contract(graph, job))
        return FALSE;
    sv_job_note(job, "graph", "%u nodes, of which %u with %u edges are the core", graph->node_count,
                graph->core_count, graph->nodes[graph->core_count].first_edge / 2);
    sv_path_graph_sort_arcs(graph, job);
    sv_job_begin_phase(job, "measure from landmarks");
    return sv_path_graph_survey(
        graph, job, CLAMP(query_count / QUERIES_FOR_A_LANDMARK / 4 * 4, 4, SV_PATH_LANDMARKS),
        error);
}

SvPathFinder *sv_path_graph_finder_new(const SvPathFinder *base, guint query_count,
                                       GError **error) {
    static const SvPathAstarKind kind = {
        sizeof(GraphFinder), .cpu_band = 0.125, .gpu_band = 1, begin, unfold, look, clear};
    GraphFinder *self = sv_path_astar_new(base, &kind);
    SvPathFinder *finder = &self->base.finder;
    self->approaches = g_array_new(FALSE, FALSE, sizeof(Approach));
    g_array_set_clear_func(self->approaches, clear_approach);
    self->queries = g_array_new(FALSE, FALSE, sizeof(SvPathCoreQuery));
    self->links = g_array_new(FALSE, FALSE, sizeof(SvPathEdge));
    self->graph = (SvPathGraph){base->map, base->grid};
    if (!prepare(&self->graph, base->job, query_count, error)) {
        finder->free(finder);
        return NULL;
    }
    self->base.setup = (SvAstarSetup){SV_ISA_PICK(sv_path_core_slice),
                                      SV_KERNEL_OF(sv_path_core_kernel),
                                      .numbered_states = self->graph.core_count + 2,
                                      .most_moves = self->graph.most_edges + 1,
                                      .problem_bytes = sizeof self->core,
                                      .query_bytes = sizeof(SvPathCoreQuery),
                                      .block_threads = GPU_THREADS};
    return finder;
}
