// A* on the core of a prepared graph, guided by landmarks (Goldberg and Harrelson, 2005).
#pragma once

#include "kernels/path/problems.h"

#define SV_ASTAR_WORDS 1
#define SV_ASTAR_NUMBERED 1
typedef SvPathCore SvAstarProblem;
typedef SvPathCoreQuery SvAstarQuery;

SV_INLINE SvAstarState sv_astar_start(const SvPathCore *core, const SvPathCoreQuery *query) {
    SvAstarState state = {{core->node_count}};
    return state;
}

SV_INLINE SvAstarState sv_astar_goal(const SvPathCore *core, const SvPathCoreQuery *query) {
    SvAstarState state = {{core->node_count + 1}};
    return state;
}

// A node's first move is to the end of the query that lies ahead.
SV_INLINE uint32_t sv_astar_move_count(const SvPathCore *core, const SvPathCoreQuery *query,
                                       SvAstarState state) {
    uint32_t node = (uint32_t)state.words[0], moves = (uint32_t)(state.words[0] >> 48);
    if (moves)
        return moves;
    if (node >= core->node_count)
        return node == core->node_count ? query->start.link_count : query->goal.link_count;
    return 1 + core->nodes[node + 1].first_edge - core->nodes[node].first_edge;
}

SV_INLINE uint64_t sv_path_link_cost(const SvPathCore *core, const SvPathEnd *end, uint64_t node) {
    for (uint32_t i = 1; i < end->link_count; i++)
        if (core->links[end->first_link + i].to == node)
            return core->links[end->first_link + i].cost;
    return SV_PATH_FAR;
}

SV_INLINE bool sv_astar_move(const SvPathCore *core, const SvPathCoreQuery *query,
                             const SvAstarNode *from, uint32_t move, bool backwards,
                             SvAstarState *to, uint64_t *cost) {
    uint32_t node = (uint32_t)from->state.words[0];
    if (node < core->node_count && move > 0) {
        uint32_t first = core->nodes[node].first_edge, end = core->nodes[node + 1].first_edge;
        uint32_t at = first + (uint16_t)(from->state.words[0] >> 32) + move - 1;
        SvPathArc arc = core->arcs[at < end ? at : at - (end - first)];
        to->words[0] = backwards ? (uint32_t)arc.arrival : arc.arrival;
        *cost = arc.cost;
        return true;
    }
    if (node < core->node_count) {
        const SvPathEnd *end = backwards ? &query->start : &query->goal;
        to->words[0] = core->node_count + !backwards;
        *cost = (backwards ? from->g : from->h) > end->dearest ? SV_PATH_FAR
                                                               : sv_path_link_cost(core, end, node);
    } else {
        const SvPathEdge *link =
            core->links + (backwards ? query->goal.first_link : query->start.first_link) + move;
        to->words[0] = link->to;
        *cost = link->cost;
    }
    return *cost != SV_PATH_FAR;
}

SV_INLINE uint64_t sv_astar_estimate(const SvPathCore *core, const SvPathCoreQuery *query,
                                     SvAstarState state, const SvAstarNode *parent, uint32_t move) {
    uint32_t node = (uint32_t)state.words[0];
    if (node >= core->node_count)
        return 0;
#ifndef __CUDACC__
    __builtin_prefetch(core->arcs + core->nodes[node].first_edge +
                       (uint16_t)(state.words[0] >> 32));
#endif
    return core->bearings ? sv_path_core_estimate(core, query, node) : 0;
}

#include "kernels/astar/search.h"
