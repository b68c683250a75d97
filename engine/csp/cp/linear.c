// Linear sums, by their bounds. Each may hold only under a condition.
#include "engine/csp/cp/propagators.h"

typedef struct {
    SvVar *x;
    gint64 factor;
} Term;

// Fixed terms move behind the open ones, and into the bound.
typedef struct {
    SvPropagator base;
    SvLiteral condition;
    guint64 open, bound;
    Term terms[];
} Linear;

typedef struct {
    gint64 least, most, widest, bound;
} Totals;

static inline Totals add_up(SvStore *store, Linear *linear) {
    Totals totals = {.bound = (gint64)linear->bound};
    guint64 open = linear->open;
    for (guint64 i = open; i-- > 0;) {
        Term term = linear->terms[i];
        gint64 low = term.factor * term.x->now.low, high = term.factor * term.x->now.high;
        if (low == high) {
            totals.bound -= low;
            linear->terms[i] = linear->terms[--open];
            linear->terms[open] = term;
            continue;
        }
        totals.least += MIN(low, high);
        totals.most += MAX(low, high);
        totals.widest = MAX(totals.widest, ABS(high - low));
    }
    if (open != linear->open) {
        sv_store_set(store, &linear->open, open);
        sv_store_set(store, &linear->bound, totals.bound);
    }
    return totals;
}

// Lets no term rise by more than `slack` above its least; or with a negative `sign`, fall below its
// most.
static inline bool share_slack(SvStore *store, Term term, gint64 sign, gint64 slack) {
    SvVar *x = term.x;
    gint64 size = ABS(term.factor);
    if (size * (x->now.high - x->now.low) <= slack)
        return true;
    gint64 reach = size == 1 ? slack : slack / size;
    return term.factor * sign > 0 ? sv_lower_high(store, x, x->now.low + reach)
                                  : sv_raise_low(store, x, x->now.high - reach);
}

static bool refute_condition(SvStore *store, Linear *linear) {
    return sv_enforce(store, sv_negation(linear->condition));
}

static bool run_at_most(SvStore *store, SvPropagator *self) {
    Linear *linear = (Linear *)self;
    if (sv_is_false_now(store, linear->condition))
        return sv_entail(store, self);
    Totals totals = add_up(store, linear);
    gint64 slack = totals.bound - totals.least;
    if (slack < 0)
        return refute_condition(store, linear);
    if (totals.most <= totals.bound)
        return sv_entail(store, self);
    if (totals.widest > slack && sv_is_true_now(store, linear->condition))
        for (guint64 i = 0; i < linear->open; i++)
            share_slack(store, linear->terms[i], 1, slack);
    return true;
}

// x - y is at most the bound: the hot case of schedules.
static bool run_difference(SvStore *store, SvPropagator *self) {
    Linear *linear = (Linear *)self;
    SvVar *x = linear->terms[0].x, *y = linear->terms[1].x;
    gint64 bound = (gint64)linear->bound;
    if (sv_is_true_now(store, linear->condition))
        return sv_at_most(store, x, y->now.high + bound) &&
               sv_at_least(store, y, x->now.low - bound);
    if (sv_is_false_now(store, linear->condition))
        return sv_entail(store, self);
    return x->now.low - y->now.high <= bound || refute_condition(store, linear);
}

// With two terms left, each value needs its partner.
static bool match_values(SvStore *store, Term one, Term other, gint64 bound) {
    enum { MOST_MATCHED = 64 };
    if (!one.x->bits || one.x->now.size > MOST_MATCHED || ABS(other.factor) != 1)
        return true;
    SV_FOR_RANKS (rank, one.x) {
        gint64 value = sv_value_at(one.x, rank);
        if (!sv_has(other.x, (bound - one.factor * value) * other.factor) &&
            !sv_remove(store, one.x, value))
            return false;
    }
    return true;
}

static bool run_equal(SvStore *store, SvPropagator *self) {
    Linear *linear = (Linear *)self;
    const Term *terms = linear->terms;
    if (sv_is_false_now(store, linear->condition))
        return sv_entail(store, self);
    Totals totals = add_up(store, linear);
    if (totals.least > totals.bound || totals.most < totals.bound ||
        (linear->open == 1 &&
         (totals.bound % terms->factor || !sv_has(terms->x, totals.bound / terms->factor))))
        return refute_condition(store, linear);
    if (!sv_is_true_now(store, linear->condition))
        return true;
    gint64 above = totals.bound - totals.least, below = totals.most - totals.bound;
    for (guint64 i = 0; i < linear->open && totals.widest > MIN(above, below); i++) {
        SvVar *x = terms[i].x;
        gint64 size = MAX(ABS(terms[i].factor), 1), low = x->now.low, high = x->now.high;
        if (size * (high - low) <= MIN(above, below))
            continue;
        gint64 rise = (terms[i].factor > 0 ? above : below) / size,
               fall = (terms[i].factor > 0 ? below : above) / size;
        if (!sv_at_most(store, x, low + MIN(rise, high - low)) ||
            !sv_at_least(store, x, high - MIN(fall, high - low)))
            return false;
    }
    return linear->open != 2 || (match_values(store, terms[0], terms[1], totals.bound) &&
                                 match_values(store, terms[1], terms[0], totals.bound));
}

static bool run_unequal(SvStore *store, SvPropagator *self) {
    Linear *linear = (Linear *)self;
    const Term *last = linear->terms;
    Totals totals = add_up(store, linear);
    if (totals.least > totals.bound || totals.most < totals.bound ||
        sv_is_false_now(store, linear->condition))
        return sv_entail(store, self);
    if (linear->open == 0)
        return refute_condition(store, linear);
    return linear->open > 1 || totals.bound % last->factor ||
           !sv_is_true_now(store, linear->condition) ||
           sv_remove(store, last->x, totals.bound / last->factor);
}

void sv_post_linear(SvStore *store, const SvFlatConstraint *constraint) {
    const gint64 *factors = constraint->numbers;
    guint count = constraint->count;
    SvTest test = constraint->test;
    bool is_difference =
        test == SV_TEST_LE && count == 2 && ABS(factors[0]) == 1 && factors[1] == -factors[0];
    Linear *linear = sv_propagator_new(store, sizeof *linear + count * sizeof(Term), constraint,
                                       is_difference        ? run_difference
                                       : test == SV_TEST_LE ? run_at_most
                                       : test == SV_TEST_EQ ? run_equal
                                                            : run_unequal,
                                       count <= 3 ? SV_COST_TINY : SV_COST_LINEAR);
    linear->base.is_idempotent = test == SV_TEST_LE && !is_difference;
    linear->condition = constraint->condition;
    linear->open = count;
    linear->bound = constraint->constant;
    sv_subscribe(&linear->base, store->variables + constraint->condition.variable,
                 (SvDomainEvent)(constraint->condition.test ^ 1));
    for (guint i = 0; i < count; i++) {
        SvVar *x = sv_var(store, constraint, i);
        linear->terms[is_difference ? factors[i] < 0 : i] = (Term){x, factors[i]};
        linear->base.is_idempotent &= constraint->variables[i] != constraint->condition.variable;
        if (test == SV_TEST_LE)
            sv_subscribe(&linear->base, x, factors[i] > 0 ? SV_ON_LOW : SV_ON_HIGH);
        else if (test == SV_TEST_NE)
            sv_subscribe(&linear->base, x, SV_ON_FIX);
        else if (count <= 3 || x->domain->size == 2)
            sv_subscribe(&linear->base, x, SV_ON_ANY);
        else
            sv_subscribe_to_bounds(&linear->base, x);
    }
}
