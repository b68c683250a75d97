#include "engine/csp/cp/chooser.h"

// A larger domain is split rather than tried value by value.
enum { MOST_TRIED_VALUES = 256, MOST_BLAMED = 200 };

static void add_degrees(SvChooser *chooser) {
    const SvFlat *flat = chooser->store->flat;
    for (guint i = 0; i < flat->constraints->len; i++) {
        const SvFlatConstraint *c = sv_flat_constraint(flat, i);
        for (guint32 place = 0; place < c->count; place++) {
            guint32 variable =
                c->kind == SV_FLAT_CLAUSE ? c->literals[place].variable : c->variables[place];
            chooser->records[sv_flat_variable(flat, variable)->owner].scores[SV_BY_CULPRITS] +=
                1e-3;
        }
    }
}

void sv_chooser_init(SvChooser *chooser, SvStore *store, guint64 seed) {
    guint32 count = store->variable_count;
    *chooser = (SvChooser){store, .records = sv_store_alloc(store, count * sizeof(SvRecord)),
                           sv_store_alloc(store, count * sizeof(guint32)),
                           sv_store_alloc(store, count * sizeof(guint32)), .conflict = SV_NONE};
    add_degrees(chooser);
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)seed);
    for (guint32 i = 0; i < count; i++) {
        SvRecord *record = chooser->records + i;
        double start =
            (1e-3 + record->scores[SV_BY_CULPRITS]) * (seed ? 1 + g_rand_double(random) : 1);
        *record = (SvRecord){{start, start, 0.5},
                             .trials = 1,
                             .failures = 0.5 + 1e-3 * MIN(start, 1),
                             .failed_at = -1e9,
                             .saved = G_MAXINT64};
        if (sv_flat_variable(store->flat, i)->is_decision)
            chooser->candidates[chooser->open++] = i;
        else
            chooser->others[chooser->other_count++] = i;
    }
}

static bool is_open(const SvChooser *chooser, guint32 variable) {
    return !sv_is_fixed(chooser->store->variables + variable) &&
           chooser->records[variable].part == chooser->part;
}

SV_INLINE double merit(const SvChooser *chooser, guint32 variable, const SvStrategy strategy) {
    const SvRecord *record = chooser->records + variable;
    switch (strategy) {
    case SV_BY_RATE:
        return record->failures / record->trials + 1 / (chooser->failures - record->failed_at + 1);
    case SV_BY_SIZE: return 1;
    case SV_BY_ORDER: return (double)chooser->store->variables[variable].now.size;
    default: return record->scores[strategy];
    }
}

// The most merit for each value, and among equals the earliest.
SV_INLINE guint32 best_candidate(SvChooser *chooser, const SvStrategy strategy) {
    guint32 best = SV_NONE, *candidates = chooser->candidates;
    guint64 open = chooser->open;
    double best_merit = -1, best_size = 1;
    for (guint64 i = open; i-- > 0;) {
        guint32 variable = candidates[i];
        if (!is_open(chooser, variable)) {
            candidates[i] = candidates[--open];
            candidates[open] = variable;
            continue;
        }
        if (chooser->is_shown &&
            sv_flat_variable(chooser->store->flat, variable)->origin == SV_NONE)
            continue;
        double own = merit(chooser, variable, strategy),
               size = (double)(gint64)chooser->store->variables[variable].now.size;
        if (own * best_size > best_merit * size ||
            (own * best_size == best_merit * size && variable < best)) {
            best = variable;
            best_merit = own;
            best_size = size;
        }
    }
    if (open != chooser->open)
        sv_store_set(chooser->store, &chooser->open, open);
    return best == SV_NONE && open ? *candidates : best;
}

static const SvCspBranching *next_branching(const SvChooser *chooser) {
    const SvFlat *flat = chooser->store->flat;
    const SvCspBranching *all = (SvCspBranching *)flat->problem->branchings->data, *best = NULL;
    gint64 least = 0;
    for (guint i = 0; i < flat->problem->branchings->len &&
                      (!best || (all[i].stage == best->stage && best->pick != SV_PICK_FIRST));
         i++) {
        const SvExtent *now = &chooser->store->variables[flat->images[all[i].variable]].now;
        gint64 key = all[i].pick == SV_PICK_SMALLEST  ? now->low
                     : all[i].pick == SV_PICK_LARGEST ? -now->high
                                                      : (gint64)now->size;
        if (is_open(chooser, flat->images[all[i].variable]) && (!best || key < least)) {
            best = all + i;
            least = key;
        }
    }
    return best;
}

static guint32 choose_variable(SvChooser *chooser) {
    if (chooser->conflict != SV_NONE && chooser->strategy < SV_BY_FILE &&
        is_open(chooser, chooser->conflict) && !chooser->is_shown)
        return chooser->conflict;
    guint32 best;
    switch (chooser->strategy) {
    case SV_BY_CHANGES: best = best_candidate(chooser, SV_BY_CHANGES); break;
    case SV_BY_RATE: best = best_candidate(chooser, SV_BY_RATE); break;
    case SV_BY_SIZE: best = best_candidate(chooser, SV_BY_SIZE); break;
    case SV_BY_ORDER: best = best_candidate(chooser, SV_BY_ORDER); break;
    default: best = best_candidate(chooser, SV_BY_CULPRITS);
    }
    for (guint32 i = 0; i < chooser->other_count && best == SV_NONE; i++)
        if (is_open(chooser, chooser->others[i]))
            best = chooser->others[i];
    return best;
}

static SvLiteral try_value(const SvVar *x, guint32 variable, gboolean is_high, gboolean splits) {
    gint64 middle = x->now.low + (gint64)(((guint64)x->now.high - x->now.low) / 2);
    return is_high ? (SvLiteral){variable, splits ? SV_TEST_GE : SV_TEST_EQ,
                                 splits ? middle + 1 : x->now.high}
                   : (SvLiteral){variable, splits ? SV_TEST_LE : SV_TEST_EQ,
                                 splits ? middle : x->now.low};
}

bool sv_choose(SvChooser *chooser, SvLiteral *decision) {
    const SvFlat *flat = chooser->store->flat;
    const SvCspBranching *given = chooser->strategy == SV_BY_FILE ? next_branching(chooser) : NULL;
    guint32 variable = given ? flat->images[given->variable] : choose_variable(chooser);
    if (variable == SV_NONE)
        return false;
    const SvVar *x = chooser->store->variables + variable;
    gint64 saved = chooser->records[variable].saved;
    gboolean splits = x->now.size > MOST_TRIED_VALUES && !x->bits;
    if (chooser->is_shown)
        *decision = try_value(x, variable, FALSE, FALSE);
    else if (given)
        *decision = try_value(x, variable,
                              given->value == SV_TRY_HIGHEST || given->value == SV_TRY_UPPER_HALF,
                              given->value >= SV_TRY_LOWER_HALF);
    else if (!sv_has(x, saved))
        *decision = try_value(x, variable, sv_flat_variable(flat, variable)->prefers_high, splits);
    else if (x->bits || sv_flat_variable(flat, variable)->prefers_high ? saved == x->now.low
                                                                       : saved == x->now.high)
        *decision = (SvLiteral){variable, SV_TEST_EQ, saved};
    else
        *decision = (SvLiteral){variable,
                                x->bits                                          ? SV_TEST_EQ
                                : sv_flat_variable(flat, variable)->prefers_high ? SV_TEST_GE
                                                                                 : SV_TEST_LE,
                                saved};
    return true;
}

static SvRecord *owner_of(const SvChooser *chooser, guint32 variable) {
    return chooser->records + sv_flat_variable(chooser->store->flat, variable)->owner;
}

static void blame_culprits(SvChooser *chooser) {
    const SvStore *store = chooser->store;
    guint32 blamed[MOST_BLAMED], count = 0;
    for (guint32 i = 0; i < store->culprit_count && count < MOST_BLAMED; i++) {
        blamed[count] = sv_flat_variable(store->flat, store->culprit_literals
                                                          ? store->culprit_literals[i].variable
                                                          : store->culprits[i])
                            ->owner;
        count += store->culprit_count <= 3 || store->culprit_literals ||
                 !sv_is_fixed(store->variables + blamed[count]) ||
                 store->variables[blamed[count]].saved_at == store->moment;
    }
    for (guint32 i = 0; i < count; i++)
        chooser->records[blamed[i]].scores[SV_BY_CULPRITS] +=
            1 / ((double)count * (double)store->variables[blamed[i]].now.size);
}

void sv_chooser_learn(SvChooser *chooser, SvLiteral literal, bool is_trial, bool holds,
                      SvMarkOfTrail mark) {
    SvRecord *record = chooser->records + literal.variable;
    record->trials += is_trial;
    if (holds)
        return;
    const SvStore *store = chooser->store;
    chooser->failures++;
    if (is_trial) {
        record->failures++;
        record->failed_at = chooser->failures;
        chooser->conflict = sv_flat_variable(store->flat, literal.variable)->is_decision
                                ? literal.variable
                                : SV_NONE;
    }
    blame_culprits(chooser);
    double each = 1.0 / MAX(store->extents.count - mark.extents, 1);
    for (guint32 i = mark.extents; i < store->extents.count; i++)
        owner_of(chooser, store->extents.at[i].variable - store->variables)
            ->scores[SV_BY_CHANGES] += each;
}

void sv_chooser_save(SvChooser *chooser, const gint64 *solution) {
    const SvStore *store = chooser->store;
    for (guint32 i = 0; i < store->variable_count; i++)
        if (sv_is_fixed(store->variables + i))
            chooser->records[i].saved = store->variables[i].now.low;
    for (guint i = 0; solution && i < store->flat->problem->variables->len; i++)
        chooser->records[store->flat->images[i]].saved = solution[i];
}
