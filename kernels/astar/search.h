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

#include "kernels/astar/plan.h"

#ifndef __CUDACC__
#include "kernels/runtime/cpu.h"
#endif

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
