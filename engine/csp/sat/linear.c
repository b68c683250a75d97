// Linear sums as a tree of partial sums, each with a literal for every bound: the generalised
// totalizer of Joshi et al. (2015).
#include "engine/csp/sat/encoding.h"

#include <stdlib.h>

enum { MOST_MATCHED_VALUES = 100 };

// A term less its least value, so that it starts at 0.
static SvInteger scale(SvEncoding *e, guint32 variable, gint64 factor, gint64 *slack) {
    SvInteger *x = sv_integer(e, variable);
    const int *bounds = sv_integer_bounds(e, x);
    guint count = x->count;
    SvInteger term = {count, sv_encoding_alloc(e, count * sizeof(gint64)),
                      sv_encoding_alloc(e, (count + 1) * sizeof(int))};
    gint64 least = factor * x->values[factor > 0 ? 0 : count - 1];
    for (guint i = 0; i <= count; i++)
        term.at_least[i] = factor > 0 ? bounds[i] : -bounds[count - i];
    for (guint i = 0; i < count; i++)
        term.values[i] = factor * x->values[factor > 0 ? i : count - 1 - i] - least;
    *slack -= least;
    return term;
}

static int compare_values(const void *one, const void *other) {
    return (*(const gint64 *)one > *(const gint64 *)other) -
           (*(const gint64 *)one < *(const gint64 *)other);
}

static int compare_terms(const void *one, const void *other) {
    const SvInteger *a = one, *b = other;
    return compare_values(&a->values[a->count - 1], &b->values[b->count - 1]);
}

// How many values are worth a look: those within the slack, and the first beyond it.
static guint reach(const SvInteger *x, gint64 slack) {
    return MIN(sv_integer_rank(x, slack + 1) + 1, x->count);
}

// An integer that is at least the sum of two. All sums beyond the slack are one value.
static SvInteger add(SvEncoding *e, const SvInteger *a, const SvInteger *b, gint64 slack) {
    if (!sv_encoding_affords(e, 4.0 * reach(a, slack) * reach(b, slack)))
        return *a;
    g_autoptr(GArray) sums = g_array_new(FALSE, FALSE, sizeof(gint64));
    for (guint i = 0, rows = reach(a, slack); i < rows; i++)
        for (guint j = 0, columns = reach(b, slack - a->values[i]); j < columns; j++)
            g_array_append_vals(sums, &(gint64){MIN(a->values[i] + b->values[j], slack + 1)}, 1);
    g_array_sort(sums, compare_values);
    gint64 *values = (gint64 *)sums->data;
    SvInteger sum = {1};
    for (guint i = 1; i < sums->len; i++)
        if (values[i] != values[sum.count - 1])
            values[sum.count++] = values[i];
    sum.values = memcpy(sv_encoding_alloc(e, sum.count * sizeof *values), values,
                        sum.count * sizeof *values);
    const int *bounds = sv_integer_bounds(e, &sum);
    for (guint i = 2; i < sum.count; i++)
        sv_clause_of(e, -bounds[i], bounds[i - 1], SV_SAT_FALSE);
    for (guint i = 0, rows = reach(a, slack); i < rows; i++)
        for (guint j = 0, columns = reach(b, slack - a->values[i]); j < columns; j++)
            sv_clause_of(
                e, -a->at_least[i], -b->at_least[j],
                bounds[sv_integer_rank(&sum, MIN(a->values[i] + b->values[j], slack + 1))]);
    return sum;
}

// Three terms add up to the slack at most. The last one's bound follows from each pair of the
// others'.
static void bound(SvEncoding *e, const SvInteger *terms, gint64 slack, int condition) {
    for (guint i = 0, rows = reach(terms, slack); i < rows && !e->is_given_up; i++) {
        for (guint j = 0, columns = reach(terms + 1, slack - terms[0].values[i]); j < columns;
             j++) {
            sv_clause_add(e, -condition);
            sv_clause_add(e, -terms[0].at_least[i]);
            sv_clause_add(e, -terms[1].at_least[j]);
            sv_clause_add(e, -terms[2].at_least[sv_integer_rank(
                                 terms + 2, slack - terms[0].values[i] - terms[1].values[j] + 1)]);
            sv_clause_end(e);
        }
    }
}

// If the condition holds, `sign` times the sum is at most `slack`.
static void at_most(SvEncoding *e, const SvFlatConstraint *c, gint64 sign, gint64 slack,
                    int condition) {
    g_autofree SvInteger *terms = g_new(SvInteger, 2 * (gsize)c->count + 3);
    const SvInteger zero = {1, (gint64[]){0}, (int[]){SV_SAT_TRUE, SV_SAT_FALSE}};
    guint first = 0, end = 0;
    for (guint i = 0; i < c->count; i++)
        end += (terms[end] = scale(e, c->variables[i], sign * c->numbers[i], &slack)).count > 1;
    qsort(terms, end, sizeof *terms, compare_terms);
    // The widest term, which is often the total, stays out of the tree.
    SvInteger widest = end ? terms[--end] : zero;
    for (; end - first > 2 && slack >= 0 && !e->is_given_up; first += 2)
        terms[end++] = add(e, terms + first, terms + first + 1, slack);
    while (end - first < 2)
        terms[end++] = zero;
    terms[first + 2] = widest;
    if (sv_encoding_affords(e, 2.0 * reach(terms + first, slack) * reach(terms + first + 1, slack)))
        bound(e, terms + first, slack, condition);
}

// With two variables, a value of either decides the other's.
static void match_values(SvEncoding *e, const SvFlatConstraint *c, int condition, guint own) {
    SvInteger *x = sv_integer(e, c->variables[own]);
    for (guint i = 0; i < x->count; i++) {
        gint64 rest = c->constant - c->numbers[own] * x->values[i], factor = c->numbers[!own];
        int partner = rest % factor
                          ? SV_SAT_FALSE
                          : sv_encoding_literal(
                                e, (SvLiteral){c->variables[!own], SV_TEST_EQ, rest / factor});
        sv_clause_of(e, -condition, -sv_integer_values(e, x)[i],
                     c->test == SV_TEST_EQ ? partner : -partner);
    }
}

void sv_encode_linear(SvEncoding *e, const SvFlatConstraint *c) {
    int condition = sv_encoding_literal(e, c->condition);
    if (condition == SV_SAT_FALSE)
        return;
    if (c->count == 2 && (c->test == SV_TEST_NE ||
                          (c->test == SV_TEST_EQ &&
                           MAX(sv_integer(e, c->variables[0])->count,
                               sv_integer(e, c->variables[1])->count) <= MOST_MATCHED_VALUES))) {
        for (guint own = 0; own < (c->test == SV_TEST_EQ ? 2 : 1); own++)
            match_values(e, c, condition, own);
    } else if (c->test == SV_TEST_NE) {
        int below = sv_encoding_new_variable(e), above = sv_encoding_new_variable(e);
        sv_clause_of(e, -condition, below, above);
        at_most(e, c, 1, c->constant - 1, below);
        at_most(e, c, -1, -c->constant - 1, above);
    } else {
        at_most(e, c, 1, c->constant, condition);
        if (c->test == SV_TEST_EQ)
            at_most(e, c, -1, -c->constant, condition);
    }
}
