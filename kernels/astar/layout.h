// The memory of the A* in search.h, as the host and the kernels both see it.
#pragma once

#include "kernels/runtime/portable.h"

// No cost, and no state: no word of a state may have this value.
#define SV_ASTAR_NONE (~(uint64_t)0)
// Costs and estimates stay below 2 to this power.
#define SV_ASTAR_COST_BITS 56
#define SV_ASTAR_COST_MASK (((uint64_t)1 << SV_ASTAR_COST_BITS) - 1)

enum { SV_ASTAR_MOST_THREADS = 256, SV_ASTAR_NO_MOVE = 255 };

// Words past the problem's own count are ignored.
typedef struct {
    uint64_t words[3];
} SvAstarState;

typedef struct {
    SvAstarState state;
    uint64_t g, h;
    uint32_t move; // the low 8 bits of the move that led here; SV_ASTAR_NO_MOVE at the start
} SvAstarNode;

// The three arrays of a search. The table has the best g of every state seen. The near pile has the
// open nodes whose f is within the bound, and the far pile has the rest; both are rings.
typedef enum { SV_ASTAR_TABLE, SV_ASTAR_NEAR, SV_ASTAR_FAR, SV_ASTAR_ARRAYS } SvAstarArray;

typedef struct {
    uint64_t *words;
    uint32_t size; // items for each search: a power of two, except for a table of numbered states
} SvAstarStore;

// A table slot is the state, unless states are numbered, and then g. A pile's entry is the state,
// g, and h with the move above it.
#define SV_ASTAR_ITEM_WORDS(array, state_words, is_numbered) \
    ((array) != SV_ASTAR_TABLE ? (state_words) + 2 : (is_numbered) ? 1 : (state_words) + 1)

typedef enum {
    SV_ASTAR_IDLE,
    SV_ASTAR_CLEARING,
    SV_ASTAR_EXPANDING,
    SV_ASTAR_SELECTING,
    SV_ASTAR_TRACING,
    SV_ASTAR_DELIVERING,
} SvAstarPhase;

typedef struct {
    uint64_t bound;    // on the f of the near pile
    uint64_t least;    // f in the far pile
    uint64_t best;     // g of the goal so far
    uint64_t expanded; // for this query
    uint32_t phase, query;
    uint32_t take; // the items of the round that is planned and not yet done
    uint32_t left; // of a phase that takes several rounds
    uint32_t heads[SV_ASTAR_ARRAYS], tails[SV_ASTAR_ARRAYS]; // the table's tail counts its states
    // Stands above each g in the table and falls with each query, so old values lose to new ones.
    uint32_t epoch;
    uint32_t widening, taken_before; // of the band; and the near pile's head when it last moved
    uint32_t arrived;                // blocks that have done their share of the round
} SvAstarSearch;

// What the searches of a run share.
typedef struct {
    uint32_t next_query;
    uint32_t wanted; // a bit for each array that must grow before some search can go on
    uint32_t outbox_used, outbox_end; // words asked for, and where the first that did not fit began
} SvAstarCommon;

// In the outbox, each is followed by the states of its route, from the start.
typedef struct {
    uint64_t cost; // SV_ASTAR_NONE when the goal cannot be reached
    uint64_t expanded;
    uint32_t query, stored;
    uint64_t state_count;
} SvAstarAnswer;

#define SV_ASTAR_ANSWER_WORDS (sizeof(SvAstarAnswer) / sizeof(uint64_t))

typedef struct {
    const void *problem, *queries;
    uint32_t query_count;
    uint32_t most_moves;
    uint64_t band;
    SvAstarSearch *searches;
    SvAstarCommon *common;
    SvAstarStore stores[SV_ASTAR_ARRAYS];
    uint64_t *outbox;
    uint32_t outbox_words;
    uint32_t crew;        // blocks on each search
    uint32_t most_take;   // keeps a round short
    uint32_t nanoseconds; // for the slice; 0 ends it when the next round of expansions is planned

    // With `old.words`, the slice only moves some items of one array into their larger store.
    SvAstarStore old;
    uint32_t moved_array, moved_begin, moved_end;
} SvAstarRun;
