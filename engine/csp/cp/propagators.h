// Each of these sets up the propagators of one kind of constraint.
#pragma once

#include "engine/csp/cp/store.h"

typedef void SvPostPropagator(SvStore *store, const SvFlatConstraint *constraint);

SvPostPropagator sv_post_linear, sv_post_table, sv_post_different, sv_post_element, sv_post_maximum,
    sv_post_product, sv_post_evaluated, sv_post_cumulative, sv_post_disjunctive, sv_post_circuit,
    sv_post_regular, sv_post_lex;

static inline gint64 sv_floor_div(gint64 a, gint64 b) {
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}
static inline gint64 sv_ceil_div(gint64 a, gint64 b) {
    return -sv_floor_div(-a, b);
}
