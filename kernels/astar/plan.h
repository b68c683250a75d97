// What one thread of a search decides between rounds. Part of search.h.
#pragma once

#include "kernels/astar/round.h"

enum {
    SV_ASTAR_TRACED_AT_ONCE = 256,
    SV_ASTAR_CLEARED_FOR_A_NODE = 32,
    SV_ASTAR_SELECTED_FOR_A_NODE = 8,
    SV_ASTAR_MOST_WIDENING = 256,
};

SV_INLINE void sv_astar_seed(const SvAstarHand *hand) {
    SvAstarSearch *search = hand->search;
    const SvAstarQuery *query = sv_astar_query(hand);
    SvAstarNode start = {sv_astar_start(hand->problem, query), 0, 0, SV_ASTAR_NO_MOVE};
    bool is_goal = sv_astar_same(start.state, sv_astar_goal(hand->problem, query));
    start.h = sv_astar_estimate(hand->problem, query, start.state, NULL, 0);
    search->epoch--;
    *sv_astar_find(hand->table, start.state, true) = sv_astar_stamp(search);
    sv_astar_save(hand->near, 0, &start);
    SV_UNROLLED_FOR (array, SV_ASTAR_ARRAYS)
        search->heads[array] = search->tails[array] = 0;
    search->tails[SV_ASTAR_TABLE] = search->widening = 1;
    search->taken_before = 0;
    search->tails[SV_ASTAR_NEAR] = !is_goal;
    search->bound = start.h + hand->run->band;
    search->least = SV_ASTAR_NONE;
    search->best = is_goal ? 0 : SV_ASTAR_NONE;
    search->phase = SV_ASTAR_EXPANDING;
}

// Cuts a round down to what the array has room for, when each item may add `each`. Rather than go
// on in ever smaller rounds, it gives 0 and asks for a larger array.
SV_INLINE uint32_t sv_astar_fit(const SvAstarHand *hand, uint32_t array, uint32_t size,
                                uint32_t take, uint32_t each) {
    uint32_t length = sv_astar_length(hand->search, array), room = size - SV_MIN(length, size);
    if ((uint64_t)take * each <= room)
        return take;
    if (room >= SV_MAX(size / 8, each))
        return room / each;
    sv_atomic_or32(&hand->run->common->wanted, 1u << array);
    return 0;
}

SV_INLINE uint32_t sv_astar_fit_piles(const SvAstarHand *hand, uint32_t take, uint32_t each) {
    take = sv_astar_fit(hand, SV_ASTAR_NEAR, hand->near.size, SV_MIN(take, hand->run->most_take),
                        each);
    return sv_astar_fit(hand, SV_ASTAR_FAR, hand->far.size, take, each);
}

SV_INLINE uint32_t sv_astar_fit_expansions(const SvAstarHand *hand) {
    const SvAstarQuery *query = sv_astar_query(hand);
    uint32_t each =
        hand->search->expanded
            ? hand->run->most_moves
            : sv_astar_move_count(hand->problem, query, sv_astar_start(hand->problem, query));
    uint32_t take = sv_astar_fit_piles(hand, sv_astar_length(hand->search, SV_ASTAR_NEAR), each);
    return SV_ASTAR_NUMBERED
               ? take
               : sv_astar_fit(hand, SV_ASTAR_TABLE, hand->table.size / 4 * 3, take, each);
}

// A selection reads the whole far pile, so the band widens while that outweighs the expansions.
SV_INLINE uint64_t sv_astar_next_band(const SvAstarHand *hand) {
    SvAstarSearch *search = hand->search;
    uint32_t taken = search->heads[SV_ASTAR_NEAR] - search->taken_before;
    search->taken_before = search->heads[SV_ASTAR_NEAR];
    if (!hand->run->nanoseconds)
        search->widening = 1;
    else if (taken < sv_astar_length(search, SV_ASTAR_FAR) / SV_ASTAR_SELECTED_FOR_A_NODE)
        search->widening = SV_MIN(search->widening * 2, SV_ASTAR_MOST_WIDENING);
    else
        search->widening -= (search->widening + 2) / 4;
    return hand->run->band * search->widening;
}

// With the near pile empty: raises the bound, or ends the search.
SV_INLINE void sv_astar_move_on(const SvAstarHand *hand) {
    SvAstarSearch *search = hand->search;
    search->left = 1;
    if (search->least != SV_ASTAR_NONE && search->least <= search->best) {
        search->bound = search->least + sv_astar_next_band(hand);
        search->least = SV_ASTAR_NONE;
        search->left = sv_astar_length(search, SV_ASTAR_FAR);
        search->phase = SV_ASTAR_SELECTING;
    } else if (search->best != SV_ASTAR_NONE) {
        SvAstarNode goal = {sv_astar_goal(hand->problem, sv_astar_query(hand)), search->best, 0,
                            SV_ASTAR_NO_MOVE};
        sv_astar_save(hand->near, search->tails[SV_ASTAR_NEAR]++, &goal);
        search->phase = SV_ASTAR_TRACING;
    } else {
        search->phase = SV_ASTAR_DELIVERING;
    }
}

SV_INLINE bool sv_astar_take_query(const SvAstarHand *hand) {
    SvAstarSearch *search = hand->search;
    uint32_t *next = &hand->run->common->next_query, count = hand->run->query_count;
    uint32_t query = sv_atomic_load32(next) < count ? sv_atomic_add32(next, 1) : count;
    if (query >= count)
        return false;
    search->query = query;
    search->expanded = search->left = 0;
    if (!SV_ASTAR_NUMBERED || search->epoch == 0) {
        search->left = hand->table.size;
        search->epoch = SV_ASTAR_NONE >> SV_ASTAR_COST_BITS;
    }
    search->phase = SV_ASTAR_CLEARING;
    return true;
}

// Books the round just done, and gives the size of the next: 0 when only the host can help.
SV_INLINE uint32_t sv_astar_plan(const SvAstarHand *hand) {
    SvAstarSearch *search = hand->search;
    const SvAstarRun *run = hand->run;
    for (uint32_t done = search->take;; done = 0) {
        if (search->phase == SV_ASTAR_EXPANDING) {
            search->heads[SV_ASTAR_NEAR] += done;
            if (sv_astar_length(search, SV_ASTAR_NEAR))
                return sv_astar_fit_expansions(hand);
            sv_astar_move_on(hand);
        } else if (search->phase == SV_ASTAR_SELECTING) {
            search->heads[SV_ASTAR_FAR] += done;
            if (search->left -= done)
                return sv_astar_fit_piles(hand, search->left, 1);
            search->phase = SV_ASTAR_EXPANDING;
        } else if (search->phase == SV_ASTAR_CLEARING) {
            if (search->left -= done)
                return SV_MIN(search->left, run->most_take * SV_ASTAR_CLEARED_FOR_A_NODE);
            sv_astar_seed(hand);
        } else if (search->phase == SV_ASTAR_TRACING) {
            if (search->left)
                return sv_astar_fit(hand, SV_ASTAR_NEAR, hand->near.size, SV_ASTAR_TRACED_AT_ONCE,
                                    1);
            search->left = 1;
            search->phase = SV_ASTAR_DELIVERING;
        } else if (search->phase == SV_ASTAR_DELIVERING) {
            if (search->left)
                return !done;
            search->phase = SV_ASTAR_IDLE;
        } else if (!sv_astar_take_query(hand)) {
            return 0;
        }
    }
}
