#include "engine/csp/check.h"

#include <math.h>
#include <stdlib.h>

struct SvCspChecker {
    const SvCspProblem *problem;
    gint64 *values, *stack;
    guint stack_size;
};

SvCspChecker *sv_csp_checker_new(const SvCspProblem *problem) {
    SvCspChecker *checker = g_new0(SvCspChecker, 1);
    checker->problem = problem;
    checker->values = g_new(gint64, problem->variables->len);
    return checker;
}

void sv_csp_checker_free(SvCspChecker *checker) {
    g_free(checker->values);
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

gboolean sv_csp_holds(SvCspChecker *checker, const SvCspConstraint *constraint,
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

gboolean sv_csp_is_solution(SvCspChecker *checker, const guint16 *indices) {
    const SvCspProblem *problem = checker->problem;
    for (guint i = 0; i < problem->variables->len; i++) {
        const SvDomain *domain = sv_csp_variable(problem, i)->domain;
        if (indices[i] >= domain->size)
            return FALSE;
        checker->values[i] = sv_domain_value(domain, indices[i]);
    }
    for (guint i = 0; i < problem->constraints->len; i++)
        if (!sv_csp_holds(checker, sv_csp_constraint(problem, i), checker->values))
            return FALSE;
    return TRUE;
}

// Bounds on the size of values. Symbols are infinite, and only tests of equality make them finite.
static double size_of(gint64 value) {
    return value >= SV_CSP_FIRST_SYMBOL ? INFINITY : fabs((double)value);
}

static double size_after(SvCspOperator op, const double *x, guint count) {
    double sum = 0, product = 1, most = 0;
    for (guint i = 0; i < count; i++) {
        sum += x[i];
        product *= MAX(x[i], 1);
        most = MAX(most, x[i]);
    }
    if (op >= SV_OP_EQ && op <= SV_OP_NOTIN)
        return 1;
    if (op == SV_OP_IF && isfinite(x[0]))
        return MAX(x[1], x[2]);
    if (isinf(most))
        return NAN;
    switch (op) {
    case SV_OP_ADD:
    case SV_OP_SUB:
    case SV_OP_DIST: return sum;
    case SV_OP_MUL: return MIN(product, G_MAXDOUBLE);
    case SV_OP_SQR: return most * most;
    case SV_OP_POW: return MIN(pow(MAX(x[0], 1), x[1]), G_MAXDOUBLE);
    case SV_OP_DIV: return x[0];
    case SV_OP_MOD: return MIN(x[0], x[1]);
    default: return op >= SV_OP_LT ? 1 : most;
    }
}

gboolean sv_csp_check_arithmetic(const SvCspProblem *problem, const SvCspConstraint *constraint,
                                 GError **error) {
    g_autofree double *sizes = g_new0(double, constraint->node_count + 1);
    double *top = sizes;
    for (const SvCspNode *node = constraint->nodes;
         node < constraint->nodes + constraint->node_count; node++, top++) {
        top -= node->operands;
        if (node->op == SV_OP_VARIABLE) {
            const SvDomain *domain =
                sv_csp_variable(problem, constraint->scope[node->value])->domain;
            *top = domain->count ? MAX(size_of(domain->ranges[0].first),
                                       size_of(domain->ranges[domain->count - 1].last))
                                 : 0;
            continue;
        }
        *top = node->op == SV_OP_CONSTANT ? size_of(node->value)
                                          : size_after(node->op, top, node->operands);
        if (isnan(*top))
            return sv_fail_at(error, SV_ERROR_INPUT, constraint->place,
                              "\"%s\" needs numbers, and is given a symbolic value",
                              sv_csp_operator_info(node->op)->name);
        if (node->op != SV_OP_CONSTANT && isfinite(*top) && *top >= (double)SV_CSP_FIRST_SYMBOL)
            return sv_fail_at(error, SV_ERROR_LIMIT, constraint->place,
                              "the result of \"%s\" could overflow 64-bit arithmetic",
                              sv_csp_operator_info(node->op)->name);
    }
    if (constraint->kind == SV_CSP_EXPRESSION && isinf(*sizes))
        return sv_fail_at(error, SV_ERROR_INPUT, constraint->place,
                          "a symbolic value is neither true nor false");
    return TRUE;
}
