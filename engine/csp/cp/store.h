// The state of a propagation search: domains, what watches them, and a trail that undoes every
// change. It is for one thread.
#pragma once

#include "engine/csp/flat/flat.h"

typedef struct SvStore SvStore;
typedef struct SvVar SvVar;
typedef struct SvPropagator SvPropagator;

// What may happen to a domain. A literal can only become false by the event that has its test's
// number.
typedef enum { SV_ON_ANY, SV_ON_FIX, SV_ON_LOW, SV_ON_HIGH, SV_EVENTS } SvDomainEvent;

typedef enum {
    SV_COST_TINY,
    SV_COST_LINEAR,
    SV_COST_LARGE,
    SV_COST_OPTIONAL,
    SV_COSTS
} SvPropagatorCost;

// Each kind's own state starts with this. An optional one only adds strength, and is run less often
// while it finds nothing.
struct SvPropagator {
    bool (*run)(SvStore *store, SvPropagator *self); // false on a failure
    SvPropagator *next;
    guint64 is_entailed;
    SvPropagatorCost cost;
    bool is_queued, is_idempotent;
    guint16 idle_runs, skips;
    const SvFlatConstraint *constraint;
};

typedef struct {
    guint32 count;
    SvLiteral literals[]; // the first two are watched
} SvClause;

typedef struct {
    gint64 value;
    SvLiteral other;  // while this holds, the clause need not be looked at
    SvClause *clause; // NULL when those two are all
} SvWatch;

typedef struct {
    SvVar *target;
    const guint64 *rows, *columns; // by this variable's value, and by the target's
    guint32 most_conflicts;
} SvArc;

// A place in a constraint that says its members differ.
typedef struct {
    const SvFlatConstraint *group;
    guint32 place;
} SvMembership;

#define SV_LIST_OF(type)     \
    struct {                 \
        type *at;            \
        guint32 count, room; \
    }
#define SV_LIST_ADD(list, item)                                                               \
    do {                                                                                      \
        if ((list).count == (list).room)                                                      \
            (list).at =                                                                       \
                g_realloc_n((list).at, (list).room = 2 * (list).room + 2, sizeof *(list).at); \
        (list).at[(list).count++] = (item);                                                   \
    } while (0)

typedef struct {
    gint64 low, high;
    guint64 size, word; // a small domain's bits are here
} SvExtent;

// A bit stands for the value of that rank in the first domain. A variable without bits is an
// interval, and keeps a value that is removed from its inside.
struct SvVar {
    SvExtent now;
    guint64 *bits;
    const gint64 *values; // NULL when the first domain has no gaps
    gint64 base;
    guint32 words, events;
    guint64 saved_at;
    const SvPropagator *cause; // of all the waiting events, or NULL
    const SvFlatDomain *domain;
    SV_LIST_OF(SvWatch) watches[SV_EVENTS];
    SV_LIST_OF(SvPropagator *) subscribers[SV_EVENTS];
    SV_LIST_OF(SvArc) arcs;
    SV_LIST_OF(SvMembership) groups;
};

typedef struct {
    SvVar *variable;
    SvExtent old;
} SvSavedExtent;

typedef struct {
    guint64 *cell, old;
} SvSavedCell;

typedef struct {
    guint32 extents, cells;
} SvMarkOfTrail;

struct SvStore {
    const SvFlat *flat;
    SvVar *variables, **queue;
    guint32 variable_count, queue_mask, queue_head, queue_tail;
    guint64 moment; // changes with every mark and every undo
    SV_LIST_OF(SvSavedExtent) extents;
    SV_LIST_OF(SvSavedCell) cells;
    SvPropagator *first[SV_COSTS], *last[SV_COSTS], *running;
    guint64 changes;
    GPtrArray *blocks;
    guint64 *scratch; // room for the bits of any domain

    // After a failure: the variables of what failed.
    const guint32 *culprits;
    const SvLiteral *culprit_literals;
    guint32 culprit_count, culprit_pair[2];

    SvPoll *poll;
    gpointer poll_data;
    int steps_to_poll;
    bool is_stopped; // every propagation fails from then on
};

// Nothing has been propagated yet.
SvStore *sv_store_new(const SvFlat *flat, SvPoll *poll, gpointer data);
void sv_store_free(SvStore *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvStore, sv_store_free)

// To the fixed point. False on a failure or a stop.
bool sv_store_propagate(SvStore *store);
// Drops what was waiting when a change failed.
void sv_store_drop_queues(SvStore *store);
SvMarkOfTrail sv_store_mark(SvStore *store);
void sv_store_undo(SvStore *store, SvMarkOfTrail mark);

// At the root only. False if the clause cannot hold.
bool sv_store_add_clause(SvStore *store, const SvLiteral *literals, guint count);

// For the propagators' set-up. Memory is cleared, and lasts as long as the store.
gpointer sv_store_alloc(SvStore *store, gsize bytes);
gpointer sv_propagator_new(SvStore *store, gsize bytes, const SvFlatConstraint *constraint,
                           bool (*run)(SvStore *, SvPropagator *), SvPropagatorCost cost);
void sv_subscribe(SvPropagator *propagator, SvVar *variable, SvDomainEvent event);
void sv_subscribe_to_bounds(SvPropagator *propagator, SvVar *variable);

static inline SvVar *sv_var(const SvStore *store, const SvFlatConstraint *constraint,
                            guint32 place) {
    return store->variables + constraint->variables[place];
}

// Changes a cell until the next undo.
static inline void sv_store_set(SvStore *store, guint64 *cell, guint64 value) {
    SV_LIST_ADD(store->cells, ((SvSavedCell){cell, *cell}));
    *cell = value;
}

static inline bool sv_entail(SvStore *store, SvPropagator *propagator) {
    sv_store_set(store, &propagator->is_entailed, true);
    return true;
}

static inline bool sv_is_fixed(const SvVar *x) {
    return x->now.size == 1;
}

static inline gint64 sv_value_at(const SvVar *x, guint64 rank) {
    return x->values ? x->values[rank] : x->base + (gint64)rank;
}

// How many of the first domain's values are below one that is within its bounds.
static inline guint64 sv_rank_of(const SvVar *x, gint64 value) {
    return !x->values         ? (guint64)(value - x->base)
           : x->domain->ranks ? x->domain->ranks[value - x->base]
                              : sv_domain_rank(x->domain->set, value);
}

static inline bool sv_has(const SvVar *x, gint64 value) {
    if (value < x->now.low || value > x->now.high)
        return false;
    guint64 rank = sv_rank_of(x, value);
    return !x->bits || (SV_HAS_BIT(x->bits, rank) && (!x->values || x->values[rank] == value));
}

static inline bool sv_is_true_now(const SvStore *store, SvLiteral literal) {
    const SvVar *x = store->variables + literal.variable;
    return literal.test == SV_TEST_LE   ? x->now.high <= literal.value
           : literal.test == SV_TEST_GE ? x->now.low >= literal.value
           : literal.test == SV_TEST_EQ ? sv_is_fixed(x) && x->now.low == literal.value
                                        : !sv_has(x, literal.value);
}

static inline bool sv_is_false_now(const SvStore *store, SvLiteral literal) {
    return sv_is_true_now(store, sv_negation(literal));
}

// Each of these is false, and changes nothing, if it would leave no value.
bool sv_raise_low(SvStore *store, SvVar *x, gint64 low);
bool sv_lower_high(SvStore *store, SvVar *x, gint64 high);
bool sv_fix(SvStore *store, SvVar *x, gint64 value);
bool sv_remove_present(SvStore *store, SvVar *x, gint64 value);
// Keeps the values whose bit is set.
bool sv_keep(SvStore *store, SvVar *x, const guint64 *kept);
bool sv_enforce(SvStore *store, SvLiteral literal);

static inline bool sv_at_least(SvStore *store, SvVar *x, gint64 low) {
    return low <= x->now.low || sv_raise_low(store, x, low);
}
static inline bool sv_at_most(SvStore *store, SvVar *x, gint64 high) {
    return high >= x->now.high || sv_lower_high(store, x, high);
}
static inline bool sv_remove(SvStore *store, SvVar *x, gint64 value) {
    return !sv_has(x, value) || sv_remove_present(store, x, value);
}

// For a variable with bits. The body may remove the value in hand.
#define SV_FOR_RANKS(rank, x) SV_FOR_BITS (rank, (x)->bits, (x)->words)
