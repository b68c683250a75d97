// A* on many nodes at a time, for any problem whose moves can be undone at the same cost.
//
// A round expands every open node whose f is within a bound. When there is none, the bound rises to
// the lowest f and `band` more, and the nodes within it are selected (the near and far piles of
// Davidson, Baxter, Garland and Owens, 2014). A state that is reached more cheaply is opened again,
// so the heuristic need only be admissible. The search ends once no open node has an f at or below
// the goal's cost. By then every state on a shortest route has its true g, whatever the order of
// the threads, and the route is read back from the goal by the lowest move that fits. So it is the
// same on every backend.
//
// A search belongs to one thread on the CPU, and to one block or a crew of blocks on the GPU.
//
// Before including this, include layout.h and define:
//
//   SV_ASTAR_WORDS      1 to 3: the words of a state
//   SV_ASTAR_NUMBERED   1 if words[0] counts the states from 0, so that no hashing is needed. Its
//                       upper half may then tell how a state was reached, to rule moves out.
//   SV_ASTAR_USUAL_MOVES  optional: a count of moves for which their loop is unrolled
//   SvAstarProblem      what all queries share
//   SvAstarQuery
//
// and, all SV_INLINE and with (const SvAstarProblem *, const SvAstarQuery *) first:
//
//   SvAstarState sv_astar_start(...)
//   SvAstarState sv_astar_goal(...)
//   uint32_t sv_astar_move_count(..., SvAstarState state)
//   bool sv_astar_move(..., const SvAstarNode *from, uint32_t move, bool backwards,
//                      SvAstarState *to, uint64_t *cost)
//       False for a move that cannot be made, or that only undoes `from->move`. While the route is
//       read `backwards`, `from->move` is SV_ASTAR_NO_MOVE and `from->h` is 0.
//   uint64_t sv_astar_estimate(..., SvAstarState state, const SvAstarNode *parent, uint32_t move)
//       `parent` is NULL at the start.
//
// Then a .c file has SV_ASTAR_DEFINE(name), and a .cu file has SV_ASTAR_DEFINE(name_kernel).
// engine/astar/astar.h runs them.
#pragma once

#include "kernels/astar/store.h"
#include "kernels/runtime/team.h"

#ifndef __CUDACC__
#include "kernels/runtime/cpu.h"
#endif

enum {
    SV_ASTAR_TRACED_AT_ONCE = 256,
    SV_ASTAR_CLEARED_FOR_A_NODE = 32,
    SV_ASTAR_SELECTED_FOR_A_NODE = 8,
    SV_ASTAR_MOST_WIDENING = 256,
    SV_ASTAR_PREFETCH_DISTANCE = 6,
};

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

// The rest is for one thread, between rounds.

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

SV_INLINE SvAstarHand sv_astar_hand(const SvAstarRun *run, uint32_t index, SvAstarSearch *search) {
    SvAstarHand hand = {run,
                        (const SvAstarProblem *)run->problem,
                        search,
                        sv_astar_store_of(run->stores[SV_ASTAR_TABLE], SV_ASTAR_TABLE, index),
                        sv_astar_store_of(run->stores[SV_ASTAR_NEAR], SV_ASTAR_NEAR, index),
                        sv_astar_store_of(run->stores[SV_ASTAR_FAR], SV_ASTAR_FAR, index)};
    return hand;
}

// Plans the next round, and says whether this slice should do it.
SV_INLINE bool sv_astar_goes_on(const SvAstarHand *hand, uint32_t nanoseconds_gone) {
    SvAstarSearch *search = hand->search;
    search->take = sv_astar_plan(hand);
    return search->take && (hand->run->nanoseconds ? nanoseconds_gone < hand->run->nanoseconds
                                                   : search->phase != SV_ASTAR_EXPANDING);
}

#ifdef __CUDACC__

// A crew does one round in a launch. Its last block to finish plans the next, and carries on alone
// for as long as the rounds are small.
SV_INLINE void sv_astar_slice(const SvAstarRun *run) {
    __shared__ SvAstarSearch held;
    __shared__ bool goes_on;
    uint32_t index = blockIdx.x / run->crew, threads = run->crew * blockDim.x;
    uint32_t thread = blockIdx.x % run->crew * blockDim.x + threadIdx.x;
    uint32_t began = sv_team_nanoseconds();
    if (run->old.words)
        return sv_astar_move_items(run, index, thread, threads);
    SvAstarSearch *home = run->searches + index;
    SvAstarHand hand = sv_astar_hand(run, index, home);
    sv_astar_work(&hand, thread, threads);
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence();
        goes_on = sv_atomic_add32(&home->arrived, 1) == run->crew - 1;
        __threadfence();
        if (goes_on)
            held = *home;
    }
    __syncthreads();
    if (!goes_on)
        return;
    for (hand.search = &held;; sv_astar_work(&hand, threadIdx.x, blockDim.x)) {
        uint32_t gone = sv_team_nanoseconds() - began;
        __syncthreads();
        if (threadIdx.x == 0)
            goes_on = sv_astar_goes_on(&hand, gone) &&
                      (run->crew == 1 || held.take <= blockDim.x || !run->nanoseconds);
        __syncthreads();
        if (!goes_on)
            break;
    }
    if (threadIdx.x == 0) {
        held.arrived = 0;
        *home = held;
    }
}

#define SV_ASTAR_DEFINE(name)                                                 \
    SV_KERNEL __launch_bounds__(SV_ASTAR_MOST_THREADS) name(SvAstarRun run) { \
        sv_astar_slice(&run);                                                 \
    }

#else

SV_INLINE void sv_astar_slice(const SvAstarRun *run, uint32_t index) {
    enum { ITEMS_BETWEEN_CLOCKS = 4096 };
    if (run->old.words) {
        sv_astar_move_items(run, index, 0, 1);
        return;
    }
    SvAstarSearch held = run->searches[index];
    SvAstarHand hand = sv_astar_hand(run, index, &held);
    double began = sv_now();
    uint32_t items = 0, gone = 0;
    do {
        sv_astar_work(&hand, 0, 1);
        if ((items += held.take) >= ITEMS_BETWEEN_CLOCKS) {
            gone = (uint32_t)(1e9 * SV_MIN(sv_now() - began, 1));
            items = 0;
        }
    } while (sv_astar_goes_on(&hand, gone));
    run->searches[index] = held;
}

#define SV_ASTAR_DEFINE(name)                          \
    void name(const SvAstarRun *run, uint32_t index) { \
        sv_astar_slice(run, index);                    \
    }

#endif
