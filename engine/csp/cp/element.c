// Element: the value is the cell that the index picks.
#include "engine/csp/cp/propagators.h"

#include "engine/csp/compile.h"

// Sets the bit in `shared` of each of the target's values that `x` has too, and says whether there
// is any. A target without bits goes by its bounds.
static inline bool share(const SvVar *x, const SvVar *target, guint64 *shared) {
    if (x->now.high < target->now.low || x->now.low > target->now.high)
        return false;
    if (!target->bits)
        return !sv_is_fixed(target) || sv_has(x, target->now.low);
    guint64 any = 0;
    if (x->bits && x->base == target->base && x->values == target->values) {
        for (guint32 word = 0; word < MIN(x->words, target->words); word++) {
            shared[word] |= x->bits[word] & target->bits[word];
            any |= x->bits[word] & target->bits[word];
        }
    } else if (sv_is_fixed(x)) {
        if ((any = sv_has(target, x->now.low)))
            shared[sv_rank_of(target, x->now.low) / 64] |= SV_BIT(sv_rank_of(target, x->now.low));
    } else {
        SV_FOR_RANKS (rank, target)
            if (sv_has(x, sv_value_at(target, rank)))
                any = shared[rank / 64] |= SV_BIT(rank);
    }
    return any != 0;
}

static bool narrow(SvStore *store, SvVar *x, SvRange range) {
    return (!x->bits || sv_keep(store, x, store->scratch)) && sv_at_least(store, x, range.first) &&
           sv_at_most(store, x, range.last);
}

static bool run_element(SvStore *store, SvPropagator *self) {
    const SvFlatConstraint *c = self->constraint;
    SvVar *index = sv_var(store, c, 0), *value = sv_var(store, c, 1);
    if (!sv_at_least(store, index, c->constant) ||
        !sv_at_most(store, index, c->constant + c->count - 3))
        return false;
    SvRange hull = {G_MAXINT64, G_MININT64};
    memset(store->scratch, 0, value->words * sizeof(guint64));
    SV_FOR_RANKS (rank, index) {
        const SvVar *cell = sv_var(store, c, 2 + sv_value_at(index, rank) - c->constant);
        if (share(cell, value, store->scratch))
            hull = (SvRange){MIN(hull.first, cell->now.low), MAX(hull.last, cell->now.high)};
        else if (!sv_remove(store, index, sv_value_at(index, rank)))
            return false;
    }
    if (!narrow(store, value, hull))
        return false;
    if (!sv_is_fixed(index))
        return true;
    SvVar *cell = sv_var(store, c, 2 + index->now.low - c->constant);
    memset(store->scratch, 0, cell->words * sizeof(guint64));
    return share(value, cell, store->scratch) &&
           narrow(store, cell, (SvRange){value->now.low, value->now.high}) &&
           (!sv_is_fixed(value) || sv_entail(store, self));
}

void sv_post_element(SvStore *store, const SvFlatConstraint *constraint) {
    SvPropagator *propagator =
        sv_propagator_new(store, sizeof *propagator, constraint, run_element, SV_COST_LINEAR);
    for (guint32 i = 0; i < constraint->count; i++)
        sv_subscribe(propagator, sv_var(store, constraint, i), SV_ON_ANY);
}
