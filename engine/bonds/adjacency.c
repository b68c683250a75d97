#include "engine/bonds/adjacency.h"

SvAdjacency sv_adjacency_make(guint32 count, gconstpointer edges, guint32 edge_count,
                              gsize stride) {
    SvAdjacency graph = {count, g_new0(guint32, count + 2),
                         g_new(SvLink, 2 * (gsize)edge_count + 1)};
    // Counting two places on leaves each start in its own place once the links are dealt out.
    for (guint32 edge = 0; edge < edge_count; edge++) {
        const guint32 *ends = (const guint32 *)((const char *)edges + edge * stride);
        graph.first[ends[0] + 2]++;
        graph.first[ends[1] + 2]++;
    }
    for (guint32 vertex = 0; vertex < count; vertex++)
        graph.first[vertex + 2] += graph.first[vertex + 1];
    for (guint32 edge = 0; edge < edge_count; edge++) {
        const guint32 *ends = (const guint32 *)((const char *)edges + edge * stride);
        graph.links[graph.first[ends[0] + 1]++] = (SvLink){ends[1], edge};
        graph.links[graph.first[ends[1] + 1]++] = (SvLink){ends[0], edge};
    }
    return graph;
}

void sv_adjacency_clear(SvAdjacency *graph) {
    g_clear_pointer(&graph->first, g_free);
    g_clear_pointer(&graph->links, g_free);
}

guint32 sv_adjacency_edge(const SvAdjacency *graph, guint32 from, guint32 to) {
    SV_FOR_LINKS (link, graph, from)
        if (link->to == to)
            return link->edge;
    return SV_NOBODY;
}

guint32 sv_adjacency_flood(const SvAdjacency *graph, guint32 start, guint8 *marks, guint8 from,
                           guint8 to, guint32 *found) {
    guint32 count = 0;
    found[count++] = start;
    marks[start] = to;
    for (guint32 next = 0; next < count; next++)
        SV_FOR_LINKS (link, graph, found[next])
            if (marks[link->to] == from) {
                marks[link->to] = to;
                found[count++] = link->to;
            }
    return count;
}
