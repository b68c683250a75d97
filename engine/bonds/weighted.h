// The cheapest matching of a general graph, where an edge has a cost and a vertex has a price for
// staying single. Either may be negative.
#pragma once

#include "engine/bonds/matching.h"

typedef struct {
    guint32 ends[2];
    gint32 cost;
} SvPricedEdge;

typedef struct {
    guint32 vertex_count, edge_count;
    const gint32 *prices;
    const SvPricedEdge *edges;
} SvPricedGraph;

// `matched` has each vertex's edge or SV_NOBODY. What it holds on entry is a hint, which saves time
// when it is near the answer. FALSE if it was stopped.
gboolean sv_match_cheapest(const SvPricedGraph *graph, guint32 *matched,
                           const SvMatchContext *context);
