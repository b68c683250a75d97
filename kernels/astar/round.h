// What the threads of a search do in one round. Part of search.h.
#pragma once

#include "kernels/astar/store.h"
#include "kernels/runtime/team.h"

enum { SV_ASTAR_PREFETCH_DISTANCE = 6 };

// One search, as a thread holds it.
typedef struct {
    const SvAstarRun *run;
    const SvAstarProblem *problem;
    SvAstarSearch *search;
    SvAstarStore table, near, far;
} SvAstarHand;

SV_INLINE const SvAstarQuery *sv_astar_query(const SvAstarHand *hand) {
    return (const SvAstarQuery *)hand->run->queries + hand->search->query;
}

SV_INLINE uint64_t sv_astar_stamp(const SvAstarSearch *search) {
    return (uint64_t)search->epoch << SV_ASTAR_COST_BITS;
}

SV_INLINE uint32_t sv_astar_length(const SvAstarSearch *search, uint32_t array) {
    return search->tails[array] - search->heads[array];
}

// Whether the table has the node's state at the node's g.
SV_INLINE bool sv_astar_is_current(const SvAstarHand *hand, uint64_t stamp,
                                   const SvAstarNode *node) {
    const uint64_t *known = sv_astar_find(hand->table, node->state, false);
    return known && sv_astar_peek(known) == stamp + node->g;
}

// What a thread learns in a round, and adds to the search once at its end.
typedef struct {
    uint64_t bound, best, least;
    uint32_t expanded, stored;
} SvAstarTally;

SV_INLINE void sv_astar_open(const SvAstarHand *hand, SvAstarTally *tally,
                             const SvAstarNode *node) {
    uint64_t f = node->g + node->h;
    if (f <= SV_MIN(tally->bound, tally->best)) {
        sv_astar_save(hand->near, sv_astar_count(&hand->search->tails[SV_ASTAR_NEAR]), node);
    } else {
        sv_astar_save(hand->far, sv_astar_count(&hand->search->tails[SV_ASTAR_FAR]), node);
        tally->least = SV_MIN(tally->least, f);
    }
}

SV_INLINE void sv_astar_try(const SvAstarHand *hand, const SvAstarQuery *query, uint64_t stamp,
                            SvAstarTally *tally, const SvAstarNode *node, uint32_t move) {
    SvAstarNode next = {{{0}}, 0, 0, move & SV_ASTAR_NO_MOVE};
    if (!sv_astar_move(hand->problem, query, node, move, false, &next.state, &next.g))
        return;
    next.g += node->g;
    uint64_t old = sv_astar_lower(sv_astar_find(hand->table, next.state, true), stamp + next.g);
    if (old <= stamp + next.g)
        return;
    tally->stored += old - stamp > SV_ASTAR_COST_MASK;
    if (sv_astar_same(next.state, sv_astar_goal(hand->problem, query))) {
        tally->best = SV_MIN(tally->best, next.g);
    } else {
        next.h = sv_astar_estimate(hand->problem, query, next.state, node, move);
        sv_astar_open(hand, tally, &next);
    }
}

SV_INLINE void sv_astar_expand(const SvAstarHand *hand, const SvAstarQuery *query, uint64_t stamp,
                               SvAstarTally *tally, const SvAstarNode *node) {
    if (!sv_astar_is_current(hand, stamp, node))
        return;
    if (node->g + node->h > tally->best) {
        sv_astar_open(hand, tally, node);
        return;
    }
    tally->expanded++;
    uint32_t moves = sv_astar_move_count(hand->problem, query, node->state);
#ifdef SV_ASTAR_USUAL_MOVES
    if (moves == SV_ASTAR_USUAL_MOVES) {
        SV_UNROLLED_FOR (move, SV_ASTAR_USUAL_MOVES)
            sv_astar_try(hand, query, stamp, tally, node, move);
        return;
    }
#endif
    for (uint32_t move = 0; move < moves; move++)
        sv_astar_try(hand, query, stamp, tally, node, move);
}

// The GPU hides the wait for a hashed slot behind other threads. One CPU thread asks ahead.
SV_INLINE void sv_astar_prefetch(const SvAstarHand *hand, uint32_t position) {
#if !defined(__CUDACC__) && !SV_ASTAR_NUMBERED
    const SvAstarQuery *query = sv_astar_query(hand);
    SvAstarNode node = sv_astar_load(hand->near, position), next = node;
    __builtin_prefetch(sv_astar_slot(hand->table, sv_astar_hash(node.state)));
    for (uint32_t move = sv_astar_move_count(hand->problem, query, node.state); move--;)
        if (sv_astar_move(hand->problem, query, &node, move, false, &next.state, &next.g))
            __builtin_prefetch(sv_astar_slot(hand->table, sv_astar_hash(next.state)));
#endif
}

// Expands nodes of the near pile, or sorts those of the far pile by the new bound.
SV_INLINE void sv_astar_take_nodes(const SvAstarHand *hand, uint32_t thread, uint32_t threads) {
    SvAstarSearch *search = hand->search;
    const SvAstarQuery *query = sv_astar_query(hand);
    uint64_t stamp = sv_astar_stamp(search);
    uint32_t take = search->take;
    SvAstarTally tally = {search->bound, sv_astar_peek(&search->best), SV_ASTAR_NONE, 0, 0};
    if (search->phase == SV_ASTAR_EXPANDING) {
        for (uint32_t i = thread, head = search->heads[SV_ASTAR_NEAR]; i < take; i += threads) {
            SvAstarNode node = sv_astar_load(hand->near, head + i);
            if (i + SV_ASTAR_PREFETCH_DISTANCE < take)
                sv_astar_prefetch(hand, head + i + SV_ASTAR_PREFETCH_DISTANCE);
            sv_astar_expand(hand, query, stamp, &tally, &node);
        }
    } else {
        for (uint32_t i = thread, head = search->heads[SV_ASTAR_FAR]; i < take; i += threads) {
            SvAstarNode node = sv_astar_load(hand->far, head + i);
            if (!SV_ASTAR_NUMBERED || sv_astar_is_current(hand, stamp, &node))
                sv_astar_open(hand, &tally, &node);
        }
    }
    sv_astar_lower(&search->best, tally.best);
    sv_astar_lower(&search->least, tally.least);
    uint32_t expanded = sv_team_sum(tally.expanded), stored = sv_team_sum(tally.stored);
    if (sv_team_leads() && expanded) {
        if (SV_TEAM_SIZE == 1)
            search->expanded += expanded;
        else
            sv_atomic_add64(&search->expanded, expanded);
        sv_team_add_to(&search->tails[SV_ASTAR_TABLE], stored);
    }
}

// Whether `move` leads back along a shortest route, and if so to which node.
SV_INLINE bool sv_astar_retreat(const SvAstarHand *hand, const SvAstarNode *node, uint32_t move,
                                SvAstarNode *before) {
    uint64_t cost = 0;
    if (!sv_astar_move(hand->problem, sv_astar_query(hand), node, move, true, &before->state,
                       &cost) ||
        cost > node->g)
        return false;
    before->g = node->g - cost;
    return sv_astar_is_current(hand, sv_astar_stamp(hand->search), before);
}

// One team adds to the route, which grows from the goal in the near pile. `left` stays set until
// the route can go no further.
SV_INLINE void sv_astar_trace(const SvAstarHand *hand, uint32_t steps) {
    const SvAstarQuery *query = sv_astar_query(hand);
    uint32_t tail = hand->search->tails[SV_ASTAR_NEAR];
    SvAstarNode node = sv_astar_load(hand->near, tail - 1), before = node;
    for (; steps; steps--) {
        uint32_t moves = sv_astar_move_count(hand->problem, query, node.state), chosen = ~0u;
        if (sv_astar_same(node.state, sv_astar_start(hand->problem, query)))
            break;
        for (uint32_t move = sv_team_lane(); move < moves && chosen == ~0u; move += SV_TEAM_SIZE)
            chosen = sv_astar_retreat(hand, &node, move, &before) ? move : ~0u;
        uint32_t lowest = sv_team_min(chosen);
        if (lowest == ~0u)
            break;
        if (chosen == lowest)
            sv_astar_save(hand->near, tail, &before);
        sv_team_sync();
        node = sv_astar_load(hand->near, tail++);
    }
    sv_team_sync();
    if (sv_team_leads()) {
        hand->search->tails[SV_ASTAR_NEAR] = tail;
        hand->search->left = steps == 0;
    }
}

// One team writes the answer. `left` stays set if the outbox has no room.
SV_INLINE void sv_astar_deliver(const SvAstarHand *hand) {
    SvAstarSearch *search = hand->search;
    SvAstarCommon *common = hand->run->common;
    uint32_t count = sv_astar_length(search, SV_ASTAR_NEAR),
             last = search->tails[SV_ASTAR_NEAR] - 1;
    uint32_t words = SV_ASTAR_ANSWER_WORDS + count * SV_ASTAR_WORDS;
    if (sv_team_read(&common->outbox_end) != ~0u)
        return;
    uint32_t at =
        sv_team_broadcast(sv_team_leads() ? sv_atomic_add32(&common->outbox_used, words) : 0, 0);
    if ((uint64_t)at + words > hand->run->outbox_words) {
        sv_atomic_min32(&common->outbox_end, at);
        return;
    }
    uint64_t *states = hand->run->outbox + at + SV_ASTAR_ANSWER_WORDS;
    SV_TEAM_FOR (i, count)
        SV_UNROLLED_FOR (word, SV_ASTAR_WORDS)
            states[(size_t)i * SV_ASTAR_WORDS + word] = sv_astar_entry(hand->near, last - i)[word];
    if (sv_team_leads()) {
        SvAstarAnswer answer = {search->best, search->expanded, search->query,
                                search->tails[SV_ASTAR_TABLE], count};
        *(SvAstarAnswer *)(hand->run->outbox + at) = answer;
        search->left = 0;
    }
}

// This thread's share of the planned round.
SV_INLINE void sv_astar_work(const SvAstarHand *hand, uint32_t thread, uint32_t threads) {
    const SvAstarSearch *search = hand->search;
    uint32_t phase = search->phase, take = search->take;
    if (take == 0 || thread - sv_team_lane() >= (phase < SV_ASTAR_TRACING ? take : 1))
        return;
    if (phase == SV_ASTAR_CLEARING) {
        uint64_t *words =
            hand->table.words + (size_t)(search->left - take) * SV_ASTAR_WORDS_OF(SV_ASTAR_TABLE);
        for (size_t i = thread; i < (size_t)take * SV_ASTAR_WORDS_OF(SV_ASTAR_TABLE);
             i += SV_MIN(threads, SV_ROUND_UP(take, SV_TEAM_SIZE)))
            words[i] = SV_ASTAR_NONE;
    } else if (phase == SV_ASTAR_TRACING) {
        sv_astar_trace(hand, take);
    } else if (phase == SV_ASTAR_DELIVERING) {
        sv_astar_deliver(hand);
    } else {
        sv_astar_take_nodes(hand, thread, threads);
    }
}
