// The nodes and edges of a graph. On corners it is the simple subgoal graph of Uras, Koenig and
// Hernández (2013): two corners are joined if every octile way between them is free and passes no
// other corner.
#include "engine/path/graph.h"

#include "kernels/runtime/pool.h"

enum { NODES_IN_A_PART = 1024 };

// As bits, the directions whose edges lead to later nodes. The rest are those reversed.
enum { ALL_DIRECTIONS = 0xff, ONWARD_DIRECTIONS = 0x33 };

typedef struct {
    guint32 from, to;
} Pair;

static guint64 corners_in(const SvPathBits *walls, int line, int word) {
    guint64 corners = 0;
    for (int side = line - 1; side <= line + 1; side += 2) {
        guint64 open = ~sv_path_bits_word(walls, side, word, 0);
        for (int by = -1; open && by <= 1; by += 2)
            corners |= open & sv_path_bits_word(walls, side, word, by) &
                       ~sv_path_bits_word(walls, line, word, by);
    }
    return corners;
}

static void mark_nodes(SvPathGraph *graph) {
    SvPathBits *stops = graph->stops, walls = sv_path_bits_of_walls(graph->map);
    int count = walls.line_words * walls.lines;
    graph->marked = sv_path_bits_copy(&walls);
    graph->ranks = g_new(guint32, count);
    for (int i = 0; i < count; i++) {
        guint64 nodes = ~walls.words[i];
        if (nodes && graph->is_of_corners)
            nodes &= corners_in(&walls, i / walls.line_words, i % walls.line_words);
        graph->marked.words[i] = nodes;
        graph->ranks[i] = graph->node_count;
        graph->node_count += sv_popcount64(nodes);
    }
    for (int i = 0; i < count; i++)
        walls.words[i] |= graph->marked.words[i];
    stops[0] = walls;
    stops[1] = sv_path_bits_transposed(&walls);
}

static void place_nodes(SvPathGraph *graph) {
    const SvPathBits *marked = &graph->marked;
    SvPathNode *node = graph->nodes = g_new0(SvPathNode, graph->node_count + 1);
    for (int line = 0; line < marked->lines; line++)
        for (int word = 0; word < marked->line_words; word++)
            for (guint64 bits = sv_path_bits_word(marked, line, word, 0); bits; bits &= bits - 1)
                *node++ = (SvPathNode){0, word * 64 + sv_lowest_bit64(bits) - 1, line - 1};
}

static inline guint32 node_at(const SvPathGraph *graph, SvPathPoint point) {
    int word = (point.y + 1) * graph->marked.line_words + (point.x + 1) / 64;
    guint64 bits = graph->marked.words[word], bit = (guint64)1 << (point.x + 1) % 64;
    return bits & bit ? graph->ranks[word] + sv_popcount64(bits & (bit - 1)) : SV_PATH_NO_NODE;
}

static inline gboolean join(const SvPathGraph *graph, guint32 from, SvPathPoint to, GArray *pairs) {
    Pair pair = {from, node_at(graph, to)};
    if (pair.to != SV_PATH_NO_NODE)
        g_array_append_val(pairs, pair);
    return pair.to != SV_PATH_NO_NODE;
}

static inline int clearance(const SvPathGraph *graph, SvPathPoint from, guint direction) {
    return sv_path_bits_look(&graph->stops[direction & 1], from, direction);
}

// Walks along a diagonal and looks to both sides, never further than from the cell before.
SV_INLINE void scan_quadrant(const SvPathGraph *graph, guint32 from, SvPathPoint point, guint side,
                             const int *clear, GArray *pairs) {
    guint sides[] = {side, (side + 1) % SV_PATH_SIDES}, diagonal = SV_PATH_SIDES + side;
    int reach[] = {clear[sides[0]], clear[sides[1]]};
    while (sv_path_step(&graph->grid, sv_path_cell(graph->map, point), diagonal)) {
        point = sv_path_moved(point, diagonal, 1);
        if (join(graph, from, point, pairs))
            return;
        SV_UNROLLED_FOR (i, 2) {
            int steps = reach[i] > 1 ? clearance(graph, point, sides[i]) : 1;
            if (steps < reach[i]) {
                join(graph, from, sv_path_moved(point, sides[i], steps), pairs);
                reach[i] = steps;
            }
        }
    }
}

static void scan_around(const SvPathGraph *graph, guint32 from, SvPathPoint point, guint directions,
                        GArray *pairs) {
    int clear[SV_PATH_SIDES];
    for (guint side = 0; side < SV_PATH_SIDES; side++) {
        clear[side] = clearance(graph, point, side);
        if (directions >> side & 1)
            join(graph, from, sv_path_moved(point, side, clear[side]), pairs);
    }
    SV_UNROLLED_FOR (side, SV_PATH_SIDES)
        if (directions >> (SV_PATH_SIDES + side) & 1)
            scan_quadrant(graph, from, point, side, clear, pairs);
}

static void join_neighbours(const SvPathGraph *graph, guint32 from, SvPathPoint point,
                            GArray *pairs) {
    for (guint direction = 0; direction < graph->grid.directions; direction++)
        if (ONWARD_DIRECTIONS >> direction & 1 &&
            sv_path_step(&graph->grid, sv_path_cell(graph->map, point), direction))
            join(graph, from, sv_path_moved(point, direction, 1), pairs);
}

static guint64 edge_cost(const SvPathGraph *graph, SvPathPoint a, SvPathPoint b) {
    if (graph->is_of_corners)
        return sv_path_least_cost(&graph->grid, a.x - b.x, a.y - b.y);
    const guint8 *costs = graph->map->costs;
    return (guint64)(costs[sv_path_cell(graph->map, a)] + costs[sv_path_cell(graph->map, b)]) *
           (a.x != b.x && a.y != b.y ? SV_PATH_DIAGONAL : SV_PATH_STRAIGHT);
}

typedef struct {
    const SvPathGraph *graph;
    SvJob *job;
    GPtrArray *parts; // arrays of Pair
} Scan;

static void scan_part(gpointer data, gsize begin, gsize end, int worker) {
    const Scan *scan = data;
    const SvPathGraph *graph = scan->graph;
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(Pair));
    scan->parts->pdata[begin / NODES_IN_A_PART] = pairs;
    if (sv_job_should_stop(scan->job))
        return;
    for (guint32 node = begin; node < end; node++) {
        if (graph->is_of_corners)
            scan_around(graph, node, sv_path_node_point(graph, node), ONWARD_DIRECTIONS, pairs);
        else
            join_neighbours(graph, node, sv_path_node_point(graph, node), pairs);
    }
}

// Counts each node's edges, finds where they end, and fills them in backwards.
static void lay_out_edges(SvPathGraph *graph, const GPtrArray *parts) {
    SvPathNode *nodes = graph->nodes;
    for (guint i = 0; i < parts->len; i++) {
        const GArray *pairs = parts->pdata[i];
        for (guint k = 0; k < pairs->len; k++) {
            nodes[g_array_index(pairs, Pair, k).from].first_edge++;
            nodes[g_array_index(pairs, Pair, k).to].first_edge++;
        }
    }
    for (guint32 node = 0; node < graph->node_count; node++)
        nodes[node + 1].first_edge += nodes[node].first_edge;
    graph->edges = g_new(SvPathEdge, nodes[graph->node_count].first_edge + 1);
    for (guint i = 0; i < parts->len; i++) {
        const GArray *pairs = parts->pdata[i];
        for (guint k = 0; k < pairs->len; k++) {
            Pair pair = g_array_index(pairs, Pair, k);
            guint64 cost = edge_cost(graph, sv_path_node_point(graph, pair.from),
                                     sv_path_node_point(graph, pair.to));
            graph->edges[--nodes[pair.from].first_edge] =
                (SvPathEdge){pair.to, SV_PATH_NO_NODE, cost};
            graph->edges[--nodes[pair.to].first_edge] =
                (SvPathEdge){pair.from, SV_PATH_NO_NODE, cost};
        }
    }
}

gboolean sv_path_graph_connect(SvPathGraph *graph, SvJob *job, GError **error) {
    guint cheapest, dearest;
    sv_path_map_cost_range(graph->map, &cheapest, &dearest);
    graph->is_of_corners = cheapest == dearest && sv_path_bends_at_corners(&graph->grid);
    mark_nodes(graph);
    if (graph->node_count > SV_PATH_MOST_NODES)
        return sv_fail(error, SV_ERROR_LIMIT,
                       "the graph of this map would have %u nodes, and the most is %d; use A*",
                       graph->node_count, SV_PATH_MOST_NODES);
    place_nodes(graph);
    guint part_count = SV_DIVIDE_UP(graph->node_count, NODES_IN_A_PART);
    g_autoptr(GPtrArray) parts = g_ptr_array_new_full(part_count, (GDestroyNotify)g_array_unref);
    g_ptr_array_set_size(parts, (int)part_count);
    sv_pool_for(sv_job_threads(job), graph->node_count, NODES_IN_A_PART, scan_part,
                &(Scan){graph, job, parts});
    lay_out_edges(graph, parts);
    return !sv_job_should_stop(job);
}

void sv_path_graph_links(const SvPathGraph *graph, SvPathPoint point, GArray *links) {
    g_autoptr(GArray) pairs = g_array_sized_new(FALSE, FALSE, sizeof(Pair), 32);
    if (!join(graph, 0, point, pairs))
        scan_around(graph, 0, point, ALL_DIRECTIONS, pairs);
    for (guint i = 0; i < pairs->len; i++) {
        guint32 node = graph->renumbered[g_array_index(pairs, Pair, i).to];
        SvPathEdge link = {node, SV_PATH_NO_NODE,
                           sv_path_least_cost(&graph->grid, point.x - graph->nodes[node].x,
                                              point.y - graph->nodes[node].y)};
        g_array_append_val(links, link);
    }
}

static guint direction_towards(int dx, int dy) {
    static const guint8 directions[3][3] = {{6, 3, 7}, {2, 0, 0}, {5, 1, 4}};
    return directions[1 + (dy > 0) - (dy < 0)][1 + (dx > 0) - (dx < 0)];
}

SvPathPoint sv_path_bend(SvPathPoint from, SvPathPoint to) {
    int dx = to.x - from.x, dy = to.y - from.y, steps = MIN(ABS(dx), ABS(dy));
    return (SvPathPoint){from.x + (dx < 0 ? -steps : steps), from.y + (dy < 0 ? -steps : steps)};
}

gboolean sv_path_graph_sees(const SvPathGraph *graph, SvPathPoint from, SvPathPoint to) {
    while (graph->is_of_corners && !sv_path_same(from, to)) {
        guint direction = direction_towards(to.x - from.x, to.y - from.y);
        if (!sv_path_step(&graph->grid, sv_path_cell(graph->map, from), direction))
            return FALSE;
        from = sv_path_moved(from, direction, 1);
    }
    return sv_path_same(from, to);
}
