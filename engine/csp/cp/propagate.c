// The fixed point. A changed variable deals with its clauses, differences and arcs at once, and
// wakes the other propagators, of which the cheapest runs first.
#include "engine/csp/cp/store.h"

enum { STEPS_BETWEEN_POLLS = 2000, MOST_IDLE_RUNS = 512, IDLE_RUNS_FOR_A_SKIP = 8 };

static bool blame_pair(SvStore *store, const SvVar *one, const SvVar *other) {
    store->culprit_pair[0] = one - store->variables;
    store->culprit_pair[1] = other - store->variables;
    store->culprits = store->culprit_pair;
    store->culprit_count = 2;
    return false;
}

// Moves a watch from a literal that is false to one that is not. False if there is none.
static inline bool move_watch(SvStore *store, SvClause *clause) {
    SvLiteral *literals = clause->literals;
    for (guint32 i = 2; i < clause->count; i++) {
        SvLiteral next = literals[i];
        if (sv_is_false_now(store, next))
            continue;
        literals[i] = literals[1];
        literals[1] = next;
        SV_LIST_ADD(store->variables[next.variable].watches[next.test],
                    ((SvWatch){next.value, literals[0], clause}));
        return true;
    }
    return false;
}

SV_INLINE bool visit_watches(SvStore *store, SvVar *x, const SvTest test) {
    guint32 index = x - store->variables;
    for (guint32 i = 0; i < x->watches[test].count; i++) {
        SvWatch *watch = x->watches[test].at + i;
        if (!sv_is_false_now(store, (SvLiteral){index, test, watch->value}) ||
            sv_is_true_now(store, watch->other))
            continue;
        SvClause *clause = watch->clause;
        if (clause) {
            SvLiteral first = clause->literals[0];
            if (first.variable == index && first.test == test && first.value == watch->value) {
                clause->literals[0] = clause->literals[1];
                clause->literals[1] = first;
            }
            if (sv_is_true_now(store, watch->other = clause->literals[0]))
                continue;
            if (move_watch(store, clause)) {
                x->watches[test].at[i--] = x->watches[test].at[--x->watches[test].count];
                continue;
            }
        }
        if (sv_enforce(store, watch->other))
            continue;
        blame_pair(store, x, store->variables + watch->other.variable);
        store->culprit_literals = clause ? clause->literals : NULL;
        store->culprit_count = clause ? clause->count : 2;
        return false;
    }
    return true;
}

static bool keep_different(SvStore *store, const SvVar *x) {
    for (guint32 g = 0; g < x->groups.count; g++) {
        SvMembership own = x->groups.at[g];
        gint64 value = x->now.low + own.group->numbers[own.place];
        if (own.group->except && sv_csp_table_has(own.group->except, &value))
            continue;
        for (guint32 i = 0; i < own.group->count; i++)
            if (i != own.place &&
                !sv_remove(store, sv_var(store, own.group, i), value - own.group->numbers[i]))
                return blame_pair(store, x, sv_var(store, own.group, i));
    }
    return true;
}

// Gathers what the source's values allow if they are few, and otherwise looks for a support of each
// of the target's.
static bool revise_wide(SvStore *store, const SvVar *x, const SvArc *arc) {
    SvVar *target = arc->target;
    guint64 *kept = memset(store->scratch, 0, target->words * sizeof *kept);
    if (x->now.size * target->words <= 2 * target->now.size) {
        SV_FOR_RANKS (rank, x)
            for (guint32 word = 0; word < target->words; word++)
                kept[word] |= arc->rows[(gsize)rank * target->words + word];
        return sv_keep(store, target, kept);
    }
    guint32 first = sv_rank_of(x, x->now.low) / 64, last = sv_rank_of(x, x->now.high) / 64;
    SV_FOR_RANKS (rank, target) {
        const guint64 *column = arc->columns + (gsize)rank * x->words;
        guint32 word = first;
        while (word < last && !(column[word] & x->bits[word]))
            word++;
        kept[rank / 64] |= column[word] & x->bits[word] ? SV_BIT(rank) : 0;
    }
    return sv_keep(store, target, kept);
}

static bool revise_arcs(SvStore *store, const SvVar *x) {
    for (const SvArc *arc = x->arcs.at; arc < x->arcs.at + x->arcs.count; arc++) {
        if (x->now.size > arc->most_conflicts)
            continue;
        SvVar *target = arc->target;
        if (target->words > 1 || x->words > 1) {
            if (!revise_wide(store, x, arc))
                return blame_pair(store, x, target);
            continue;
        }
        guint64 lost = target->now.word;
        for (guint64 rest = x->now.word; rest && lost; rest &= rest - 1)
            lost &= ~arc->rows[sv_lowest_bit64(rest)];
        if (lost && !sv_keep(store, target, &(guint64){~lost}))
            return blame_pair(store, x, target);
    }
    return true;
}

SV_INLINE bool handle(SvStore *store, SvVar *x, guint32 events, const SvPropagator *cause,
                      const SvDomainEvent event) {
    if (!(events >> event & 1))
        return true;
    for (guint32 i = 0; i < x->subscribers[event].count; i++) {
        SvPropagator *woken = x->subscribers[event].at[i];
        if (woken->is_queued || woken->is_entailed || woken == cause)
            continue;
        woken->is_queued = true;
        woken->next = NULL;
        *(store->first[woken->cost] ? &store->last[woken->cost]->next
                                    : &store->first[woken->cost]) = woken;
        store->last[woken->cost] = woken;
    }
    return visit_watches(store, x, (SvTest)event);
}

static bool handle_next_variable(SvStore *store) {
    SvVar *x = store->queue[store->queue_head++ & store->queue_mask];
    guint32 events = x->events;
    const SvPropagator *cause = x->cause;
    x->events = 0;
    return (!(events >> SV_ON_FIX & 1) || keep_different(store, x)) &&
           handle(store, x, events, cause, SV_ON_FIX) &&
           handle(store, x, events, cause, SV_ON_LOW) &&
           handle(store, x, events, cause, SV_ON_HIGH) &&
           handle(store, x, events, cause, SV_ON_ANY) && (!x->arcs.count || revise_arcs(store, x));
}

static bool run(SvStore *store, SvPropagator *propagator) {
    propagator->is_queued = false;
    if (propagator->is_entailed || (propagator->skips && propagator->skips--))
        return true;
    guint64 changes = store->changes;
    store->running = propagator->is_idempotent ? propagator : NULL;
    bool holds = propagator->run(store, propagator);
    store->running = NULL;
    store->steps_to_poll -= (int)(propagator->constraint->count / 8);
    if (propagator->cost == SV_COST_OPTIONAL) {
        propagator->idle_runs = !holds ? 0
                                : store->changes != changes
                                    ? propagator->idle_runs / 2
                                    : MIN(propagator->idle_runs + 1, MOST_IDLE_RUNS);
        propagator->skips = propagator->idle_runs / IDLE_RUNS_FOR_A_SKIP;
    }
    if (!holds) {
        store->culprits = propagator->constraint->variables;
        store->culprit_count = propagator->constraint->count;
    }
    return holds;
}

void sv_store_drop_queues(SvStore *store) {
    while (store->queue_head != store->queue_tail)
        store->queue[store->queue_head++ & store->queue_mask]->events = 0;
    for (int cost = 0; cost < SV_COSTS; cost++)
        for (; store->first[cost]; store->first[cost] = store->first[cost]->next)
            store->first[cost]->is_queued = false;
}

bool sv_store_propagate(SvStore *store) {
    store->culprit_count = 0;
    store->culprit_literals = NULL;
    for (bool holds = true; holds && !store->is_stopped;) {
        int cost = 0;
        if (--store->steps_to_poll < 0) {
            store->steps_to_poll = STEPS_BETWEEN_POLLS;
            store->is_stopped = !store->poll(store->poll_data);
        } else if (store->queue_head != store->queue_tail) {
            holds = handle_next_variable(store);
        } else {
            while (!store->first[cost])
                if (++cost == SV_COSTS)
                    return true;
            SvPropagator *next = store->first[cost];
            store->first[cost] = next->next;
            holds = run(store, next);
        }
    }
    sv_store_drop_queues(store);
    return false;
}
