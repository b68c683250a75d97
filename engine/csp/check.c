#include "engine/csp/check.h"

#include "engine/csp/check_globals.h"

#include <stdlib.h>

struct SvCspChecker {
    const SvCspProblem *problem;
    gint64 *stack;
    guint stack_size;
};

SvCspChecker *sv_csp_checker_new(const SvCspProblem *problem) {
    SvCspChecker *checker = g_new0(SvCspChecker, 1);
    checker->problem = problem;

    return checker;
}

void sv_csp_checker_free(SvCspChecker *checker) {

    g_free(checker->stack);
    g_free(checker);
}

static guint count_equal(const gint64 *values, guint count, gint64 wanted) {
    guint found = 0;
    for (guint i = 0; i < count; i++)
        found += values[i] == wanted;
    return found;
}

static gint64 fold(SvCspOperator op, const gint64 *x, guint count) {
    gint64 result = x[0];
    for (guint i = 1; i < count; i++)
        result = op == SV_OP_ADD   ? result + x[i]
                 : op == SV_OP_MUL ? result * x[i]
                 : op == SV_OP_MIN ? MIN(result, x[i])
                                   : MAX(result, x[i]);
    return result;
}

static gint64 power(gint64 base, gint64 exponent) {
    gint64 result = 1;
    for (exponent = llabs(base) <= 1 && exponent > 2 ? 2 + exponent % 2 : exponent; exponent > 0;
         exponent--)
        result *= base;
    return result;
}

static gboolean all_differ(const gint64 *x, guint count) {
    for (guint i = 1; i < count; i++)
        if (count_equal(x, i, x[i]))
            return FALSE;
    return TRUE;
}

static gint64 apply_to_defined(SvCspOperator op, const gint64 *x, guint count) {
    switch (op) {
    case SV_OP_NEG: return -x[0];
    case SV_OP_ABS: return llabs(x[0]);
    case SV_OP_SQR: return x[0] * x[0];
    case SV_OP_SUB: return x[0] - x[1];
    case SV_OP_DIV: return x[1] ? x[0] / x[1] : SV_UNDEFINED;
    case SV_OP_MOD: return x[1] ? x[0] % x[1] : SV_UNDEFINED;
    case SV_OP_POW: return x[1] >= 0 ? power(x[0], x[1]) : SV_UNDEFINED;
    case SV_OP_DIST: return llabs(x[0] - x[1]);
    case SV_OP_LT: return x[0] < x[1];
    case SV_OP_LE: return x[0] <= x[1];
    case SV_OP_GT: return x[0] > x[1];
    case SV_OP_GE: return x[0] >= x[1];
    case SV_OP_EQ: return count_equal(x, count, x[0]) == count;
    case SV_OP_NE: return all_differ(x, count);
    case SV_OP_IN: return count_equal(x, count, x[0]) > 1;
    case SV_OP_NOTIN: return count_equal(x, count, x[0]) == 1;
    case SV_OP_NOT: return !x[0];
    case SV_OP_AND: return !count_equal(x, count, 0);
    case SV_OP_OR: return count_equal(x, count, 0) < count;
    case SV_OP_XOR: return (count - count_equal(x, count, 0)) % 2;
    case SV_OP_IFF: return count_equal(x, count, 0) == (x[0] ? 0 : count);
    case SV_OP_IMP: return !x[0] || x[1];
    case SV_OP_IF: return x[0] ? x[1] : x[2];
    default: return fold(op, x, count);
    }
}

static gint64 apply(SvCspOperator op, const gint64 *x, guint count) {
    guint undefined = count_equal(x, count, SV_UNDEFINED);
    if (!undefined)
        return apply_to_defined(op, x, count);
    switch (op) {
    case SV_OP_AND: return count_equal(x, count, 0) ? 0 : SV_UNDEFINED;
    case SV_OP_OR: return count_equal(x, count, 0) + undefined < count ? 1 : SV_UNDEFINED;
    case SV_OP_IMP: return x[0] == 0 || (x[1] && x[1] != SV_UNDEFINED) ? 1 : SV_UNDEFINED;
    case SV_OP_IF: return x[0] == SV_UNDEFINED ? x[0] : x[x[0] ? 1 : 2];
    default: return SV_UNDEFINED;
    }
}

static gboolean lists_differ(const SvCspConstraint *constraint, const gint64 *one,
                             const gint64 *other) {
    for (guint i = 0; i < constraint->width; i++)
        if (one[i] != other[i] && one[i] != SV_UNDEFINED && other[i] != SV_UNDEFINED)
            return TRUE;
    return constraint->table &&
           (sv_csp_table_has(constraint->table, one) || sv_csp_table_has(constraint->table, other));
}

static const gint64 *evaluate_terms(SvCspChecker *checker, const SvCspConstraint *constraint,
                                    const gint64 *values) {
    if (checker->stack_size <= constraint->node_count) {
        checker->stack_size = constraint->node_count + 1;
        g_free(checker->stack);
        checker->stack = g_new0(gint64, checker->stack_size);
    }
    gint64 *terms = checker->stack, *top = terms;
    for (const SvCspNode *node = constraint->nodes;
         node < constraint->nodes + constraint->node_count; node++, top++) {
        top -= node->operands;
        *top = node->op == SV_OP_VARIABLE   ? values[constraint->scope[node->value]]
               : node->op == SV_OP_CONSTANT ? node->value
                                            : apply(node->op, top, node->operands);
    }
    return terms;
}

gboolean sv_csp_holds(SvCspChecker *checker, const SvCspConstraint *constraint,
                      const gint64 *values) {
    const gint64 *terms = evaluate_terms(checker, constraint, values),
                 *top = terms + constraint->term_count;
    if (constraint->kind > SV_CSP_ALL_DIFFERENT)
        return !count_equal(terms, constraint->term_count, SV_UNDEFINED) &&
               sv_csp_global_holds(constraint, terms);
    if (constraint->kind == SV_CSP_EXPRESSION)
        return *terms && *terms != SV_UNDEFINED;
    if (constraint->kind == SV_CSP_TABLE)
        return sv_csp_table_has(constraint->table, terms) != constraint->table->conflicts;
    for (const gint64 *one = terms; one < top; one += constraint->width)
        for (const gint64 *other = terms; other < one; other += constraint->width)
            if (!lists_differ(constraint, one, other))
                return FALSE;
    return TRUE;
}

gint64 sv_csp_cost(SvCspChecker *checker, const gint64 *values) {
    const SvCspConstraint *objective = checker->problem->objective;
    const gint64 *terms = evaluate_terms(checker, objective, values);
    return count_equal(terms, objective->term_count, SV_UNDEFINED) ? SV_UNDEFINED
           : objective->kind == SV_CSP_EXPRESSION ? *terms
                                                  : sv_csp_global_value(objective, terms);
}

gboolean sv_csp_is_solution(SvCspChecker *checker, const gint64 *values) {
    const SvCspProblem *problem = checker->problem;
    for (guint i = 0; i < problem->variables->len; i++)
        if (sv_domain_index(sv_csp_variable(problem, i)->domain, values[i]) < 0)
            return FALSE;
    for (guint i = 0; i < problem->constraints->len; i++)
        if (!sv_csp_holds(checker, sv_csp_constraint(problem, i), values))
            return FALSE;
    return !problem->objective || sv_csp_cost(checker, values) != SV_UNDEFINED;
}
