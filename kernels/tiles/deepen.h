// A round of the bounded depth-first search of IDA*, for any number of boards at once.
//
// A team has a stack, and each step expands up to 32 nodes from its top: a lane for each on the
// GPU, and on the CPU as many table loads in flight. It tops up from a pool that all teams share,
// and spills what it has left into the next round's pool. Stacks keep the first route on top, and
// only routes before a board's best go on, so the answer is the first of the shortest whoever finds
// it.
#pragma once

#include "kernels/runtime/team.h"
#include "kernels/tiles/estimate.h"
#include "kernels/tiles/launch.h"

#define SV_TILES_LANE_CHILDREN (SV_TILES_MOST_CHILDREN / SV_TEAM_SIZE)

// A warp's other loads already hide the wait.
#ifdef __CUDACC__
#define SV_TILES_PREFETCH(address)
#else
#define SV_TILES_PREFETCH(address) __builtin_prefetch(address)
#endif

typedef struct {
    SvTileNode nodes[SV_TILES_MOST_CHILDREN];
    uint8_t moved[SV_TILES_MOST_CHILDREN];
    uint8_t live[SV_TILES_MOST_CHILDREN]; // those still within their bound
} SvTileBrood;

SV_INLINE uint32_t sv_tiles_board_of(const SvTileNode *node) {
    return (uint32_t)(node->route >> 2 * SV_TILES_ROUTE_MOVES);
}

// Gives each lane up to seven places in a list, in lane order.
SV_INLINE uint32_t sv_tiles_reserve(uint32_t *length, uint32_t wanted) {
    uint32_t first = *length;
    SV_UNROLLED_FOR (bit, 3) {
        uint32_t votes = 0;
        first += sv_team_append(&votes, wanted >> bit & 1) << bit;
        *length += votes << bit;
    }
    return first;
}

// Gives how many of the parents were expanded.
SV_INLINE uint32_t sv_tiles_spawn(const SvTileRound *round, const SvTileNode *parents,
                                  uint32_t count, SvTileBrood *__restrict__ brood, uint32_t *born) {
    const SvTileGuide *guide = round->guide;
    uint32_t expanded = 0;
    for (uint32_t first = 0; first < count; first += SV_TEAM_SIZE) {
        const SvTileNode *parent = parents + first + sv_team_lane();
        uint32_t moves = 0;
        if (parent < parents + count &&
            parent->route < sv_atomic_load64(&round->best_routes[sv_tiles_board_of(parent)]))
            moves = round->useful_moves[parent->state] &
                    guide->legal_moves[parent->places[guide->blank]];
        uint32_t slot = sv_tiles_reserve(born, sv_popcount32(moves)) + sv_popcount32(moves);
        sv_team_append(&expanded, moves);
        for (; moves; moves &= moves - 1) {
            uint32_t move = sv_lowest_bit32(moves), depth = parent->depth + 1;
            SvTileNode *child = &brood->nodes[--slot];
            brood->moved[slot] = (uint8_t)sv_tiles_move(guide, parent, move, child);
            brood->live[slot] = (uint8_t)slot;
            child->depth = (uint8_t)depth;
            child->state = round->next_states[parent->state * SV_TILES_MOVES + move];
            if (depth <= SV_TILES_ROUTE_MOVES)
                child->route = parent->route | (uint64_t)move << 2 * (SV_TILES_ROUTE_MOVES - depth);
        }
    }
    return expanded;
}

// Brings one view's estimates up to date, and gives how many children are still within the bound.
SV_INLINE uint32_t sv_tiles_cull(const SvTileRound *round, SvTileBrood *__restrict__ brood,
                                 uint32_t count, uint32_t view) {
    const SvTileGuide *guide = round->guide;
    const bool has_tables = guide->views;
    SvTileProbe probes[SV_TILES_LANE_CHILDREN];
    for (uint32_t turn = 0; turn < SV_TILES_LANE_CHILDREN && has_tables; turn++) {
        uint32_t i = turn * SV_TEAM_SIZE + sv_team_lane();
        if (i >= count)
            break;
        uint32_t slot = brood->live[i];
        probes[turn] = sv_tiles_probe(guide, &brood->nodes[slot], view, brood->moved[slot]);
        SV_TILES_PREFETCH(probes[turn].word);
    }
    uint32_t kept = 0;
    for (uint32_t turn = 0; turn < SV_TILES_LANE_CHILDREN && turn * SV_TEAM_SIZE < count; turn++) {
        uint32_t i = turn * SV_TEAM_SIZE + sv_team_lane(), slot = 0;
        bool fits = false;
        if (i < count) {
            slot = brood->live[i];
            SvTileNode *child = &brood->nodes[slot];
            if (has_tables)
                sv_tiles_take_probe(child, view, probes[turn]);
            fits = child->depth + child->estimates[view] <= round->bounds[sv_tiles_board_of(child)];
        }
        uint32_t place = sv_team_append(&kept, fits);
        sv_team_sync();
        // One thread alone may write regardless, which spares it a branch that it cannot predict.
        if (fits || SV_TEAM_SIZE == 1)
            brood->live[place] = (uint8_t)slot;
    }
    sv_team_sync();
    return kept;
}

// Gives the height of the stack.
SV_INLINE uint32_t sv_tiles_push(const SvTileRound *round, SvTileBrood *brood, uint32_t count,
                                 SvTileNode *stack, uint32_t height) {
    count = sv_tiles_cull(round, brood, count, 0);
    if (round->guide->views > 1)
        count = sv_tiles_cull(round, brood, count, 1);
    SV_TEAM_FOR (i, count) {
        const SvTileNode *child = &brood->nodes[brood->live[i]];
        stack[height + i] = *child;
        if (!child->estimates[0])
            sv_atomic_min64(&round->best_routes[sv_tiles_board_of(child)], child->route);
    }
    sv_team_sync();
    return height + count;
}

SV_INLINE uint32_t sv_tiles_count_up(uint32_t *counter, uint32_t by) {
    return sv_team_broadcast(sv_team_leads() ? sv_atomic_add32(counter, by) : 0, 0);
}

SV_INLINE void sv_tiles_round(const SvTileRound *round, uint32_t team, SvTileBrood *brood) {
    enum { STEPS_BETWEEN_LOOKS = 8 };
    SvTileNode *stack = round->stacks + (size_t)team * SV_TILES_STACK_NODES;
    uint32_t height = 0, expanded = 0, last_step = round->most_steps, taken = 0;
    for (uint32_t step = 0;
         step < last_step && height + SV_TILES_MOST_CHILDREN <= SV_TILES_STACK_NODES; step++) {
        uint32_t own = SV_MIN(height, round->width), borrowed = 0, born = 0;
        if (taken < round->pool_count && own < round->width) {
            borrowed = SV_MIN(round->width - own, round->share);
            taken = sv_tiles_count_up(&round->tally->taken, borrowed);
            taken = SV_MIN(taken, round->pool_count);
            borrowed = SV_MIN(borrowed, round->pool_count - taken);
            taken += borrowed;
            expanded += sv_tiles_spawn(round, round->pool + (round->pool_count - taken), borrowed,
                                       brood, &born);
        } else if (taken < round->pool_count && step % STEPS_BETWEEN_LOOKS == 0) {
            taken = sv_team_read(&round->tally->taken);
        }
        if (!own && !borrowed)
            break;
        // Other teams may now be idle, so the round ends soon and the work is dealt again.
        if (taken >= round->pool_count)
            last_step = SV_MIN(last_step, step + round->steps_when_dry);
        height -= own;
        expanded += sv_tiles_spawn(round, stack + height, own, brood, &born);
        sv_team_sync();
        height = sv_tiles_push(round, brood, born, stack, height);
    }
    if (!expanded)
        return;
    SvTileNode *spill = round->spill + sv_tiles_count_up(&round->tally->spilled, height);
    SV_TEAM_FOR (i, height)
        spill[i] = stack[i];
    if (sv_team_leads())
        sv_atomic_add64(&round->tally->expanded, expanded);
}
