// A graph as each vertex's list of links, for molecules and for the matchers alike.
#pragma once

#include "kernels/bonds/tutte.h"

#include <glib.h>

#define SV_NOBODY G_MAXUINT32

typedef SvTutteLink SvLink;

typedef struct {
    guint32 count;
    guint32 *first; // where each vertex's links start, and where the last one's end
    SvLink *links;  // in the order of the edges
} SvAdjacency;

// Each edge is a struct of `stride` bytes that starts with its two vertices, as guint32.
SvAdjacency sv_adjacency_make(guint32 count, gconstpointer edges, guint32 edge_count, gsize stride);
void sv_adjacency_clear(SvAdjacency *graph);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SvAdjacency, sv_adjacency_clear)

#define SV_FOR_LINKS(link, graph, vertex)                                          \
    for (const SvLink *link = (graph)->links + (graph)->first[vertex],             \
                      *link##_end = (graph)->links + (graph)->first[(vertex) + 1]; \
         link < link##_end; link++)

static inline guint sv_adjacency_degree(const SvAdjacency *graph, guint32 vertex) {
    return graph->first[vertex + 1] - graph->first[vertex];
}

// The edge between two vertices, or SV_NOBODY.
guint32 sv_adjacency_edge(const SvAdjacency *graph, guint32 from, guint32 to);

// Appends to `found`, breadth first, the vertices that `start` reaches through those whose mark is
// `from`, and marks them `to`. Gives how many.
guint32 sv_adjacency_flood(const SvAdjacency *graph, guint32 start, guint8 *marks, guint8 from,
                           guint8 to, guint32 *found);
