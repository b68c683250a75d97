// Subexpressions as sums, variables and literals.
#include "engine/csp/flat/builder.h"

#include "engine/csp/ranges.h"

// A function of a few small variables becomes a table, which prunes values where its own propagator
// would only move bounds.
enum { MOST_FUNCTION_CASES = 1 << 19, MOST_FUNCTION_ROWS = 2500 };

SvTerms sv_terms_new(SvFlattener *f, const SvCspConstraint *constraint) {
    guint count = constraint->node_count;
    SvTerms terms = {f, g_new0(SvCspNode, count + 1), sv_csp_subtree_starts(constraint),
                     sv_csp_term_starts(constraint), g_new0(SvRange, count + 1)};
    g_autofree SvRange *stack = g_new0(SvRange, count + 1);
    SvRange *top = stack;
    for (guint i = 0; i < count; top++, i++) {
        SvCspNode node = constraint->nodes[i];
        if (node.op == SV_OP_VARIABLE) {
            const SvFlatDomain *domain = sv_flat_domain(
                f, (guint32)(node.value = f->flat->images[constraint->scope[node.value]]));
            *top = (SvRange){domain->low, domain->high};
            node = domain->size == 1 ? (SvCspNode){SV_OP_CONSTANT, 0, domain->low} : node;
        } else {
            top -= node.operands;
            *top = node.operands ? sv_csp_range_after(node.op, top, node.operands)
                                 : (SvRange){node.value, node.value};
        }
        terms.nodes[i] = node;
        terms.ranges[i] = *top;
    }
    for (guint i = 0; i < constraint->term_count; i++)
        terms.ends[i] = terms.ends[i + 1] - 1;
    return terms;
}

void sv_terms_clear(SvTerms *terms) {
    g_free(terms->nodes);
    g_free(terms->starts);
    g_free(terms->ends);
    g_free(terms->ranges);
}

static gboolean is_truth(SvCspOperator op) {
    return op >= SV_OP_LT && op != SV_OP_IF;
}

static gboolean is_constant(const SvTerms *t, guint node) {
    return t->nodes[node].op == SV_OP_CONSTANT;
}

static guint count_unknown(const SvTerms *t, guint node) {
    guint count = 0;
    SV_FOR_OPERANDS (operand, t, node)
        count += !is_constant(t, operand);
    return count;
}

static gboolean is_linear(const SvTerms *t, guint node) {
    SvCspOperator op = t->nodes[node].op;
    return op <= SV_OP_NEG || op == SV_OP_ADD || op == SV_OP_SUB || is_truth(op) ||
           (op == SV_OP_MUL && count_unknown(t, node) <= 1);
}

void sv_terms_add_to(const SvTerms *t, guint node, SvSum *sum, gint64 factor) {
    SvCspOperator op = t->nodes[node].op;
    if (op == SV_OP_CONSTANT) {
        sum->constant += factor * t->nodes[node].value;
    } else if (op == SV_OP_VARIABLE || !is_linear(t, node)) {
        sv_sum_add(t->f, sum, sv_terms_variable(t, node), factor);
    } else if (is_truth(op)) {
        sv_sum_add_truth(t->f, sum, sv_terms_literal(t, node), factor);
    } else if (op == SV_OP_MUL) {
        guint unknown = node - 1;
        SV_FOR_OPERANDS (operand, t, node)
            unknown = is_constant(t, operand) ? unknown : operand;
        SV_FOR_OPERANDS (operand, t, node)
            factor *= operand == unknown ? 1 : t->nodes[operand].value;
        sv_terms_add_to(t, unknown, sum, factor);
    } else {
        SV_FOR_OPERANDS (operand, t, node)
            sv_terms_add_to(t, operand, sum,
                            op != SV_OP_ADD && operand == node - 1 ? -factor : factor);
    }
}

// If the condition holds, `result` is the subtree times `sign`.
static void copy_if(const SvTerms *t, SvLiteral condition, guint32 result, guint node,
                    gint64 sign) {
    g_auto(SvSum) sum = sv_sum_new();
    sv_terms_add_to(t, node, &sum, sign);
    sv_sum_add(t->f, &sum, result, -1);
    sv_sum_post(t->f, &sum, SV_TEST_EQ, condition);
}

static SvRange range_of(const SvFlattener *f, guint32 variable) {
    return (SvRange){sv_flat_domain(f, variable)->low, sv_flat_domain(f, variable)->high};
}

// Into a new variable, when `result` is SV_NONE.
static guint32 multiply(SvFlattener *f, guint32 result, guint32 one, guint32 other) {
    SvRange ranges[] = {range_of(f, one), range_of(f, other)};
    result =
        result != SV_NONE ? result : sv_flat_add_range(f, sv_csp_range_after(SV_OP_MUL, ranges, 2));
    gboolean swaps = sv_flat_domain(f, one)->size > sv_flat_domain(f, other)->size;
    const SvFlatDomain *small = sv_flat_domain(f, swaps ? other : one);
    if (small->size > 2) {
        sv_flat_post(f, (SvFlatConstraint){SV_FLAT_PRODUCT, 3, (guint32[]){result, one, other}});
        return result;
    }
    for (guint i = 0; i < small->size; i++) {
        g_auto(SvSum) sum = sv_sum_new();
        sv_sum_add(f, &sum, swaps ? one : other, i ? small->high : small->low);
        sv_sum_add(f, &sum, result, -1);
        sv_sum_post(f, &sum, SV_TEST_EQ,
                    (SvLiteral){swaps ? other : one, SV_TEST_EQ, i ? small->high : small->low});
    }
    if (small->size == 2 && small->low == 0 && small->high == 1 && ranges[!swaps].first >= 0) {
        g_auto(SvSum) sum = sv_sum_new();
        sv_sum_add(f, &sum, swaps ? one : other, -1);
        sv_sum_add(f, &sum, result, 1);
        sv_sum_post(f, &sum, SV_TEST_LE, SV_ALWAYS);
    }
    return result;
}

static void equate_product(const SvTerms *t, guint node, guint32 result) {
    guint32 product = SV_NONE;
    SV_FOR_OPERANDS (operand, t, node)
        product = product == SV_NONE ? sv_terms_variable(t, operand)
                                     : multiply(t->f, operand_left ? SV_NONE : result, product,
                                                sv_terms_variable(t, operand));
}

static void equate_extreme(const SvTerms *t, guint node, guint32 result) {
    g_autoptr(GArray) variables =
        g_array_append_val(g_array_new(FALSE, FALSE, sizeof(guint32)), result);
    SV_FOR_OPERANDS (operand, t, node)
        g_array_append_vals(variables, &(guint32){sv_terms_variable(t, operand)}, 1);
    sv_flat_post(t->f,
                 (SvFlatConstraint){SV_FLAT_MAXIMUM, variables->len, (guint32 *)variables->data,
                                    .constant = t->nodes[node].op == SV_OP_MAX ? 1 : -1});
}

// The distance of two subtrees; or from zero, when they are the same one.
static void equate_distance(const SvTerms *t, guint one, guint other, guint32 result) {
    guint32 variables[] = {result, 0, 0};
    for (int side = 1; side <= 2; side++) {
        g_auto(SvSum) sum = sv_sum_new();
        sv_terms_add_to(t, one, &sum, side == 1 ? 1 : -1);
        if (other != one)
            sv_terms_add_to(t, other, &sum, side == 1 ? -1 : 1);
        variables[side] = sv_sum_variable(t->f, &sum);
    }
    sv_flat_clause(t->f, &(SvLiteral){result, SV_TEST_GE, 0}, 1);
    sv_flat_post(t->f, (SvFlatConstraint){SV_FLAT_MAXIMUM, 3, variables, .constant = 1});
}

// The dividend is the quotient times the divisor plus a remainder, which has its sign and is
// smaller than the divisor.
static void equate_division(const SvTerms *t, guint node, guint32 result) {
    SvFlattener *f = t->f;
    guint left = sv_terms_before(t, node - 1);
    SvRange ranges[] = {t->ranges[left], t->ranges[node - 1]};
    gboolean divides = t->nodes[node].op == SV_OP_DIV;
    guint32 dividend = sv_terms_variable(t, left), divisor = sv_terms_variable(t, node - 1);
    guint32 spare =
        sv_flat_add_range(f, sv_csp_range_after(divides ? SV_OP_MOD : SV_OP_DIV, ranges, 2));
    guint32 quotient = divides ? result : spare, remainder = divides ? spare : result;
    g_auto(SvSum) whole = sv_sum_new();
    if (is_constant(t, node - 1))
        sv_sum_add(f, &whole, quotient, ranges[1].first);
    else
        sv_sum_add(
            f, &whole,
            multiply(
                f, sv_flat_add_range(f, (SvRange){MIN(ranges[0].first, 0), MAX(ranges[0].last, 0)}),
                quotient, divisor),
            1);
    sv_sum_add(f, &whole, remainder, 1);
    sv_sum_add(f, &whole, dividend, -1);
    sv_sum_post(f, &whole, SV_TEST_EQ, SV_ALWAYS);
    sv_flat_clause(f, &(SvLiteral){divisor, SV_TEST_NE, 0}, 1);
    for (SvTest side = SV_TEST_LE; side <= SV_TEST_GE; side++) {
        gint64 sign = side == SV_TEST_GE ? 1 : -1;
        sv_flat_imply(f, (SvLiteral){dividend, side, 0}, (SvLiteral){remainder, side, 0});
        for (gint64 remainder_sign = -1; remainder_sign <= 1; remainder_sign += 2) {
            g_auto(SvSum) gap = sv_sum_new();
            gap.constant = 1;
            sv_sum_add(f, &gap, remainder, remainder_sign);
            sv_sum_add(f, &gap, divisor, -sign);
            sv_sum_post(f, &gap, SV_TEST_LE, (SvLiteral){divisor, side, sign});
        }
    }
}

static GArray *equation_of(const SvTerms *t, guint node, guint32 result) {
    GArray *nodes = g_array_append_vals(sv_csp_nodes_new(), t->nodes + t->starts[node],
                                        node + 1 - t->starts[node]);
    return g_array_append_vals(nodes, (SvCspNode[]){{SV_OP_VARIABLE, 0, result}, {SV_OP_EQ, 2}}, 2);
}

static void equate_power(const SvTerms *t, guint node, guint32 result) {
    gint64 exponent = is_constant(t, node - 1) ? t->nodes[node - 1].value : 0;
    if (exponent < 2 || exponent > 62) {
        g_autoptr(GArray) equation = equation_of(t, node, result);
        sv_flat_evaluate(t->f, (SvCspNode *)equation->data, equation->len);
        return;
    }
    guint32 base = sv_terms_variable(t, sv_terms_before(t, node - 1));
    for (guint32 power = base; --exponent > 0;)
        power = multiply(t->f, exponent > 1 ? SV_NONE : result, power, base);
}

static gboolean equate_by_table(const SvTerms *t, guint node, guint32 result) {
    enum { MOST_NODES = 64 };
    if (node - t->starts[node] > MOST_NODES)
        return FALSE;
    g_autoptr(GArray) equation = equation_of(t, node, result);
    return sv_flat_tabulate(t->f, (SvCspNode *)equation->data, equation->len, MOST_FUNCTION_CASES,
                            MOST_FUNCTION_ROWS);
}

void sv_terms_equate(const SvTerms *t, guint node, guint32 result) {
    SvCspOperator op = t->nodes[node].op;
    if (is_linear(t, node)) {
        copy_if(t, SV_ALWAYS, result, node, 1);
    } else if (op == SV_OP_MIN || op == SV_OP_MAX) {
        equate_extreme(t, node, result);
    } else if (op == SV_OP_IF) {
        guint first = sv_terms_before(t, node - 1);
        SvLiteral condition = sv_terms_literal(t, sv_terms_before(t, first));
        copy_if(t, condition, result, first, 1);
        copy_if(t, sv_negation(condition), result, node - 1, 1);
    } else if (equate_by_table(t, node, result)) {
        return;
    } else if (op == SV_OP_ABS || op == SV_OP_DIST) {
        equate_distance(t, node - 1, op == SV_OP_ABS ? node - 1 : sv_terms_before(t, node - 1),
                        result);
    } else if (op == SV_OP_SQR) {
        multiply(t->f, result, sv_terms_variable(t, node - 1), sv_terms_variable(t, node - 1));
    } else {
        (op == SV_OP_MUL   ? equate_product
         : op == SV_OP_POW ? equate_power
                           : equate_division)(t, node, result);
    }
}

guint32 sv_terms_variable(const SvTerms *t, guint node) {
    if (t->nodes[node].op == SV_OP_VARIABLE)
        return t->nodes[node].value;
    if (is_linear(t, node)) {
        g_auto(SvSum) sum = sv_sum_new();
        sv_terms_add_to(t, node, &sum, 1);
        return sv_sum_variable(t->f, &sum);
    }
    gboolean is_new;
    guint32 *variable =
        sv_flat_memo(t->f, 'v', t->nodes + t->starts[node],
                     (node + 1 - t->starts[node]) * sizeof *t->nodes, NULL, 0, &is_new);
    if (is_new) {
        sv_terms_equate(t, node, *variable = sv_flat_add_range(t->f, t->ranges[node]));
        sv_flat_variable(t->f->flat, *variable)->is_decision =
            sv_flat_domain(t->f, *variable)->size <= SV_FLAT_MOST_TRACKED;
    }
    return *variable;
}

static SvTest compare(const SvTerms *t, SvCspOperator op, guint left, guint right, SvSum *sum) {
    sv_terms_add_to(t, left, sum, 1);
    sv_terms_add_to(t, right, sum, -1);
    sum->constant += (op == SV_OP_LT) - (op == SV_OP_GT);
    return op == SV_OP_EQ   ? SV_TEST_EQ
           : op == SV_OP_NE ? SV_TEST_NE
           : op <= SV_OP_LE ? SV_TEST_LE
                            : SV_TEST_GE;
}

gboolean sv_terms_is_comparison(const SvTerms *t, guint node) {
    return t->nodes[node].op >= SV_OP_LT && t->nodes[node].op <= SV_OP_NE &&
           t->nodes[node].operands == 2;
}

SvTest sv_terms_compare(const SvTerms *t, guint node, SvSum *sum) {
    return compare(t, t->nodes[node].op, sv_terms_before(t, node - 1), node - 1, sum);
}

static SvLiteral comparison(const SvTerms *t, SvCspOperator op, guint left, guint right) {
    g_auto(SvSum) sum = sv_sum_new();
    SvTest test = compare(t, op, left, right, &sum);
    return sv_sum_literal(t->f, &sum, test);
}

static SvLiteral differ(SvFlattener *f, SvLiteral one, SvLiteral other) {
    return sv_flat_any(f,
                       (SvLiteral[]){sv_flat_both(f, one, sv_negation(other)),
                                     sv_flat_both(f, sv_negation(one), other)},
                       2);
}

// Whether the subtree is true, or if it `is_negated` false, in any of several ways.
static gboolean has_ways(const SvTerms *t, guint node, gboolean is_negated) {
    SvCspOperator op = t->nodes[node].op;
    return is_negated ? op == SV_OP_AND || op == SV_OP_NOTIN || op == SV_OP_IFF ||
                            ((op == SV_OP_EQ || op == SV_OP_NE) && t->nodes[node].operands > 2)
                      : op == SV_OP_OR || op == SV_OP_IMP || op == SV_OP_IN;
}

void sv_terms_add_ways(const SvTerms *t, guint node, gboolean is_negated, GArray *literals) {
    SvCspOperator op = t->nodes[node].op;
    if (op == SV_OP_NOT) {
        sv_terms_add_ways(t, node - 1, !is_negated, literals);
        return;
    }
    if (!has_ways(t, node, is_negated)) {
        SvLiteral literal = sv_terms_literal(t, node);
        g_array_append_vals(literals, (SvLiteral[]){is_negated ? sv_negation(literal) : literal},
                            1);
        return;
    }
    guint first = node - 1;
    SV_FOR_OPERANDS (operand, t, node)
        first = operand;
    SV_FOR_OPERANDS (operand, t, node) {
        if (op == SV_OP_AND || op == SV_OP_OR || op == SV_OP_IMP)
            sv_terms_add_ways(t, operand, op == SV_OP_AND || (op == SV_OP_IMP && operand == first),
                              literals);
        else if (op == SV_OP_IFF && operand != first)
            g_array_append_vals(literals,
                                (SvLiteral[]){differ(t->f, sv_terms_literal(t, first),
                                                     sv_terms_literal(t, operand))},
                                1);
        else
            for (guint other = operand; other != first;)
                g_array_append_vals(
                    literals,
                    (SvLiteral[]){comparison(
                        t, op == SV_OP_EQ ? SV_OP_NE : SV_OP_EQ,
                        other = op == SV_OP_NE ? sv_terms_before(t, other) : first, operand)},
                    1);
    }
}

SvLiteral sv_terms_literal(const SvTerms *t, guint node) {
    SvCspOperator op = t->nodes[node].op;
    if (op == SV_OP_NOT)
        return sv_negation(sv_terms_literal(t, node - 1));
    if (sv_terms_is_comparison(t, node))
        return comparison(t, op, sv_terms_before(t, node - 1), node - 1);
    if (!is_truth(op))
        return sv_flat_literal(t->f, sv_terms_variable(t, node), SV_TEST_NE, 0);
    SvLiteral result = SV_NEVER;
    if (op == SV_OP_XOR) {
        SV_FOR_OPERANDS (operand, t, node)
            result = differ(t->f, result, sv_terms_literal(t, operand));
        return result;
    }
    gboolean is_negated = has_ways(t, node, TRUE);
    g_autoptr(GArray) ways = g_array_new(FALSE, FALSE, sizeof(SvLiteral));
    sv_terms_add_ways(t, node, is_negated, ways);
    result = sv_flat_any(t->f, (SvLiteral *)ways->data, ways->len);
    return is_negated ? sv_negation(result) : result;
}
