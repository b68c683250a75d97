#include "engine/csp/ranges.h"

#include <math.h>

SvRange sv_domain_range(const SvDomain *domain) {
    return domain->count
               ? (SvRange){domain->ranges[0].first, domain->ranges[domain->count - 1].last}
               : (SvRange){0, 0};
}

static gboolean is_boundless(gint64 value) {
    return ABS(value) >= SV_CSP_BOUNDLESS;
}

static gint64 clamp(__int128 value) {
    return (gint64)CLAMP(value, -SV_CSP_BOUNDLESS, SV_CSP_BOUNDLESS);
}

static SvRange plus(SvRange a, SvRange b) {
    return (SvRange){
        is_boundless(a.first) || is_boundless(b.first) ? -SV_CSP_BOUNDLESS
                                                       : clamp((__int128)a.first + b.first),
        is_boundless(a.last) || is_boundless(b.last) ? SV_CSP_BOUNDLESS
                                                     : clamp((__int128)a.last + b.last)};
}

static SvRange negated(SvRange a) {
    return (SvRange){-a.last, -a.first};
}

static SvRange absolute(SvRange a) {
    return (SvRange){MAX(MAX(a.first, -a.last), 0), MAX(-a.first, a.last)};
}

static SvRange times(SvRange a, SvRange b) {
    SvRange product = {G_MAXINT64, G_MININT64};
    for (int corner = 0; corner < 4; corner++) {
        gint64 value =
            clamp((__int128)(corner & 1 ? a.first : a.last) * (corner & 2 ? b.first : b.last));
        product = (SvRange){MIN(product.first, value), MAX(product.last, value)};
    }
    return product;
}

static SvRange raised(SvRange base, SvRange exponent) {
    gint64 most = 1;
    for (gint64 i = 0; i < MIN(exponent.last, 64); i++)
        most = clamp((__int128)most * MAX(absolute(base).last, 1));
    return (SvRange){base.first < 0 ? -most : 0, most};
}

static SvRange quotient(SvRange a, SvRange b) {
    if (b.first <= 0 || is_boundless(absolute(a).last))
        return (SvRange){a.first >= 0 && b.first >= 0 ? 0 : -absolute(a).last, absolute(a).last};
    return (SvRange){MIN(a.first / b.first, a.first / b.last),
                     MAX(a.last / b.first, a.last / b.last)};
}

static SvRange combine(SvCspOperator op, SvRange a, SvRange b) {
    gint64 most_left = MAX(absolute(b).last - !is_boundless(absolute(b).last), 0);
    switch (op) {
    case SV_OP_ADD: return plus(a, b);
    case SV_OP_SUB: return plus(a, negated(b));
    case SV_OP_DIST: return absolute(plus(a, negated(b)));
    case SV_OP_MUL: return times(a, b);
    case SV_OP_DIV: return quotient(a, b);
    case SV_OP_MOD: return (SvRange){CLAMP(a.first, -most_left, 0), CLAMP(a.last, 0, most_left)};
    case SV_OP_POW: return raised(a, b);
    case SV_OP_MIN: return (SvRange){MIN(a.first, b.first), MIN(a.last, b.last)};
    default: return (SvRange){MAX(a.first, b.first), MAX(a.last, b.last)};
    }
}

SvRange sv_csp_range_after(SvCspOperator op, const SvRange *x, guint count) {
    if (op == SV_OP_IF)
        return (SvRange){MIN(x[1].first, x[2].first), MAX(x[1].last, x[2].last)};
    if (op >= SV_OP_LT)
        return (SvRange){0, 1};
    SvRange result = op == SV_OP_NEG   ? negated(*x)
                     : op == SV_OP_ABS ? absolute(*x)
                     : op == SV_OP_SQR ? times(absolute(*x), absolute(*x))
                                       : *x;
    for (guint i = 1; i < count; i++)
        result = combine(op, result, x[i]);
    return result;
}

static SvRange range_of_node(const SvCspProblem *problem, const SvCspConstraint *constraint,
                             const SvCspNode *node, const SvRange *operands) {
    return node->op == SV_OP_VARIABLE
               ? sv_domain_range(sv_csp_variable(problem, constraint->scope[node->value])->domain)
           : node->op == SV_OP_CONSTANT ? (SvRange){node->value, node->value}
                                        : sv_csp_range_after(node->op, operands, node->operands);
}

// `each` gets every node's range on the way, unless it is NULL.
static SvRange *find_ranges(const SvCspProblem *problem, const SvCspConstraint *constraint,
                            SvRange *each) {
    SvRange *stack = g_new0(SvRange, constraint->node_count + 1), *top = stack;
    for (guint i = 0; i < constraint->node_count; i++, top++) {
        top -= constraint->nodes[i].operands;
        *top = range_of_node(problem, constraint, &constraint->nodes[i], top);
        if (each)
            each[i] = *top;
    }
    return stack;
}

SvRange *sv_csp_node_ranges(const SvCspProblem *problem, const SvCspConstraint *constraint) {
    SvRange *each = g_new0(SvRange, constraint->node_count + 1);
    g_free(find_ranges(problem, constraint, each));
    return each;
}

SvRange *sv_csp_term_ranges(const SvCspProblem *problem, const SvCspConstraint *constraint) {
    return find_ranges(problem, constraint, NULL);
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

// The most that a global constraint may add up; or nothing, for one that only compares its values.
static double size_of_global(const SvCspConstraint *constraint, const double *sizes) {
    const SvCspPart *list = sv_csp_part(constraint, SV_PART_LIST),
                    *condition = sv_csp_part(constraint, SV_PART_CONDITION);
    SvCspKind kind = constraint->kind;
    if (kind == SV_CSP_ALL_EQUAL || kind == SV_CSP_PRECEDENCE || kind == SV_CSP_OCCURRENCES ||
        kind == SV_CSP_N_VALUES || kind == SV_CSP_CARDINALITY || kind == SV_CSP_INSTANTIATION ||
        kind == SV_CSP_REGULAR || (kind == SV_CSP_ELEMENT && condition->op >= SV_OP_EQ))
        return 0;
    double total = 0;
    for (const SvCspPart *part = constraint->parts;
         part < constraint->parts + constraint->part_count; part++) {
        gboolean multiplies = part->role == SV_PART_COEFFS || part->role == SV_PART_WEIGHTS ||
                              part->role == SV_PART_PROFITS;
        for (guint i = 0; i < part->count; i++)
            total += sizes[part->first + i] * (multiplies ? MAX(sizes[list->first + i], 1) : 1);
    }
    return isinf(total) ? NAN : total;
}

static gboolean check_size(const SvCspConstraint *constraint, const char *name, double size,
                           GError **error) {
    if (isnan(size))
        return sv_fail_at(error, SV_ERROR_INPUT, constraint->place,
                          "\"%s\" needs numbers, and is given a symbolic value", name);
    return isinf(size) || size < (double)SV_CSP_FIRST_SYMBOL ||
           sv_fail_at(error, SV_ERROR_LIMIT, constraint->place,
                      "the result of \"%s\" could overflow 64-bit arithmetic", name);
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
        if (node->op != SV_OP_CONSTANT &&
            !check_size(constraint, sv_csp_operator_info(node->op)->name, *top, error))
            return FALSE;
    }
    if (constraint->kind > SV_CSP_ALL_DIFFERENT)
        return check_size(constraint, sv_csp_kind_name(constraint->kind),
                          size_of_global(constraint, sizes), error);
    if (constraint->kind == SV_CSP_EXPRESSION && isinf(*sizes))
        return sv_fail_at(error, SV_ERROR_INPUT, constraint->place,
                          "a symbolic value is neither true nor false");
    return TRUE;
}

gboolean sv_csp_check_constraint(const SvCspProblem *problem, const SvCspConstraint *constraint,
                                 GError **error) {
    const SvCspPart *heights = sv_csp_part(constraint, SV_PART_HEIGHTS);
    g_autofree SvRange *ranges = heights ? sv_csp_term_ranges(problem, constraint) : NULL;
    for (guint i = 0; heights && i < heights->count; i++)
        if (ranges[heights->first + i].first < 0)
            return sv_fail_at(error, SV_ERROR_UNSUPPORTED, constraint->place,
                              "negative heights are not supported");
    return sv_csp_check_arithmetic(problem, constraint, error);
}
