// Sliding tiles for kernels/astar/search.h. Define SV_ASTAR_WORDS first.
#pragma once

#include "kernels/tiles/packing.h"

#define SV_ASTAR_NUMBERED 0

typedef SvTileAstarProblem SvAstarProblem;
typedef SvTileAstarQuery SvAstarQuery;

SV_INLINE SvAstarState sv_astar_start(const SvAstarProblem *problem, const SvAstarQuery *query) {
    return query->start;
}

SV_INLINE SvAstarState sv_astar_goal(const SvAstarProblem *problem, const SvAstarQuery *query) {
    return problem->goal;
}

SV_INLINE uint32_t sv_astar_move_count(const SvAstarProblem *problem, const SvAstarQuery *query,
                                       SvAstarState state) {
    return SV_TILES_MOVES;
}

SV_INLINE bool sv_astar_move(const SvAstarProblem *problem, const SvAstarQuery *query,
                             const SvAstarNode *from, uint32_t move, bool backwards,
                             SvAstarState *to, uint64_t *cost) {
    const SvTileGuide *guide = problem->guide;
    SvTileNode parent = sv_tiles_unpack(from->state, SV_ASTAR_WORDS);
    uint32_t blank = parent.places[guide->blank], cell = blank + guide->strides[move];
    if ((move ^ 1) == from->move || !(guide->legal_moves[blank] >> move & 1))
        return false;
    // Changing whole words, not bytes, keeps the node in registers.
    uint32_t tile = sv_tiles_tile_at(&parent, cell);
    SV_UNROLLED_FOR (i, 4) {
        uint64_t change = blank ^ cell;
        parent.words[i] ^= (tile / 8 == (uint32_t)i ? change << tile % 8 * 8 : 0) |
                           (guide->blank / 8 == (uint32_t)i ? change << guide->blank % 8 * 8 : 0);
    }
    *to = sv_tiles_pack(&parent, SV_ASTAR_WORDS);
    *cost = SV_TILES_MOVE_COST;
    return true;
}

SV_INLINE uint64_t sv_astar_estimate(const SvAstarProblem *problem, const SvAstarQuery *query,
                                     SvAstarState state, const SvAstarNode *parent, uint32_t move) {
    if (!parent)
        return query->estimate;
    SvTileNode before = sv_tiles_unpack(parent->state, SV_ASTAR_WORDS), after;
    sv_tiles_unpack_estimate(&before, parent->h);
    sv_tiles_move_and_estimate(problem->guide, &before, move, &after);
    return sv_tiles_pack_estimate(&after);
}

#include "kernels/astar/search.h"
