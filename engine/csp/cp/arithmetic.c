// Maximum, product and lex by their bounds, and the expressions that can only be evaluated.
#include "engine/csp/cp/propagators.h"

#include "engine/csp/ranges.h"
#include "engine/csp/relation.h"

// A minimum is the maximum of the negations.
static inline gint64 top(const SvVar *x, gint64 sign) {
    return sign > 0 ? x->now.high : -x->now.low;
}
static inline bool cap(SvStore *store, SvVar *x, gint64 sign, gint64 most) {
    return sign > 0 ? sv_at_most(store, x, most) : sv_at_least(store, x, -most);
}

static bool run_maximum(SvStore *store, SvPropagator *self) {
    const SvFlatConstraint *c = self->constraint;
    SvVar *result = sv_var(store, c, 0), *reacher = NULL;
    gint64 sign = c->constant, least = G_MININT64, most = G_MININT64;
    guint reachers = 0;
    for (guint32 i = 1; i < c->count; i++) {
        SvVar *x = sv_var(store, c, i);
        if (!cap(store, x, sign, top(result, sign)))
            return false;
        least = MAX(least, -top(x, -sign));
        most = MAX(most, top(x, sign));
        if (top(x, sign) >= -top(result, -sign)) {
            reacher = x;
            reachers++;
        }
    }
    return cap(store, result, sign, most) && cap(store, result, -sign, -least) &&
           (reachers != 1 || cap(store, reacher, -sign, top(result, -sign)));
}

static SvRange bounds_of(const SvVar *x) {
    return (SvRange){x->now.low, x->now.high};
}

static bool divide(SvStore *store, SvVar *x, const SvVar *product, const SvVar *y) {
    if (!sv_has(product, 0) && !sv_remove(store, x, 0))
        return false;
    if (y->now.low <= 0 && y->now.high >= 0)
        return true;
    SvRange range = {G_MAXINT64, G_MININT64};
    for (int corner = 0; corner < 4; corner++) {
        gint64 a = corner & 1 ? product->now.low : product->now.high,
               b = corner & 2 ? y->now.low : y->now.high;
        range = (SvRange){MIN(range.first, sv_ceil_div(a, b)), MAX(range.last, sv_floor_div(a, b))};
    }
    return sv_at_least(store, x, range.first) && sv_at_most(store, x, range.last);
}

static bool run_product(SvStore *store, SvPropagator *self) {
    SvVar *product = sv_var(store, self->constraint, 0), *x = sv_var(store, self->constraint, 1),
          *y = sv_var(store, self->constraint, 2);
    SvRange range = sv_csp_range_after(x == y ? SV_OP_SQR : SV_OP_MUL,
                                       (SvRange[]){bounds_of(x), bounds_of(y)}, x == y ? 1 : 2);
    return sv_at_least(store, product, range.first) && sv_at_most(store, product, range.last) &&
           divide(store, x, product, y) && divide(store, y, product, x);
}

// At the first place that is not tied, x is at most y; and less, if what follows could not make up
// for a tie.
static bool run_lex(SvStore *store, SvPropagator *self) {
    const SvFlatConstraint *c = self->constraint;
    for (guint32 at = 0; at < c->count; at += 2) {
        SvVar *x = sv_var(store, c, at), *y = sv_var(store, c, at + 1);
        if (x->now.high < y->now.low)
            return sv_entail(store, self);
        if (sv_is_fixed(x) && sv_is_fixed(y) && x->now.low == y->now.low)
            continue;
        guint32 next = at + 2;
        while (next < c->count &&
               sv_var(store, c, next)->now.low == sv_var(store, c, next + 1)->now.high)
            next += 2;
        gint64 gap = next < c->count
                         ? sv_var(store, c, next)->now.low > sv_var(store, c, next + 1)->now.high
                         : c->constant;
        return sv_at_most(store, x, y->now.high - gap) && sv_at_least(store, y, x->now.low + gap);
    }
    return !c->constant;
}

static void post_on_bounds(SvStore *store, const SvFlatConstraint *constraint,
                           bool (*run)(SvStore *, SvPropagator *)) {
    SvPropagator *propagator =
        sv_propagator_new(store, sizeof *propagator, constraint, run,
                          constraint->count <= 3 ? SV_COST_TINY : SV_COST_LINEAR);
    for (guint32 i = 0; i < constraint->count; i++)
        sv_subscribe_to_bounds(propagator, sv_var(store, constraint, i));
}

void sv_post_maximum(SvStore *store, const SvFlatConstraint *constraint) {
    post_on_bounds(store, constraint, run_maximum);
}
void sv_post_product(SvStore *store, const SvFlatConstraint *constraint) {
    post_on_bounds(store, constraint, run_product);
}
void sv_post_lex(SvStore *store, const SvFlatConstraint *constraint) {
    post_on_bounds(store, constraint, run_lex);
}

typedef struct {
    SvPropagator base;
    gint64 *inputs, *stack;
} Evaluated;

static bool is_satisfied(const Evaluated *evaluated) {
    sv_evaluate(evaluated->base.constraint->nodes, evaluated->base.constraint->constant,
                evaluated->inputs, evaluated->stack, 1);
    return sv_is_true(*evaluated->stack);
}

// Waits until one variable at most is open.
static bool run_evaluated(SvStore *store, SvPropagator *self) {
    Evaluated *evaluated = (Evaluated *)self;
    SvVar *open = NULL;
    gint64 *input = NULL;
    for (gsize i = 0; i < self->constraint->count; i++) {
        SvVar *x = sv_var(store, self->constraint, i);
        evaluated->inputs[i * SV_BATCH] = x->now.low;
        if (sv_is_fixed(x))
            continue;
        if (open || !x->bits)
            return true;
        open = x;
        input = evaluated->inputs + i * SV_BATCH;
    }
    if (!open)
        return is_satisfied(evaluated);
    SV_FOR_RANKS (rank, open) {
        *input = sv_value_at(open, rank);
        if (!is_satisfied(evaluated) && !sv_remove(store, open, *input))
            return false;
    }
    return true;
}

void sv_post_evaluated(SvStore *store, const SvFlatConstraint *constraint) {
    Evaluated *evaluated =
        sv_propagator_new(store, sizeof *evaluated, constraint, run_evaluated, SV_COST_LARGE);
    evaluated->inputs = sv_store_alloc(store, constraint->count * sizeof(gint64[SV_BATCH]));
    evaluated->stack =
        sv_store_alloc(store, sv_csp_stack_depth(constraint->nodes, constraint->constant) *
                                  sizeof(gint64[SV_BATCH]));
    for (guint32 i = 0; i < constraint->count; i++)
        sv_subscribe(&evaluated->base, sv_var(store, constraint, i), SV_ON_FIX);
}
