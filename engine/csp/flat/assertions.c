// Expressions that must be true: as a clause, a sum or a table where they are one, and otherwise in
// pieces.
#include "engine/csp/flat/builder.h"

enum {
    FEW_PAIRS = 1 << 12,
    MOST_PAIRS = 1 << 22,
    MOST_CASES = 1 << 16,
    MOST_ROWS = 2500,
    MOST_NODES = 512
};

typedef enum { FIXED, SINGLE, LINEAR, OTHER } Shape;

// Of a sum: whether it has no variable, one, several, or anything but variables.
static Shape shape_of_sum(const SvTerms *t, guint node) {
    SvCspOperator op = t->nodes[node].op;
    guint shape = op == SV_OP_VARIABLE, unknown = 0;
    if (op > SV_OP_NEG && op != SV_OP_ADD && op != SV_OP_SUB && op != SV_OP_MUL &&
        !sv_terms_is_comparison(t, node))
        return OTHER;
    SV_FOR_OPERANDS (operand, t, node) {
        Shape own = t->nodes[operand].op >= SV_OP_LT ? OTHER : shape_of_sum(t, operand);
        unknown += own != FIXED;
        shape = MAX(shape, own);
    }
    return unknown < 2 ? shape : op == SV_OP_MUL ? OTHER : MAX(shape, LINEAR);
}

// The most involved of the tests that a formula joins by and, or and not.
static Shape shape_of_formula(const SvTerms *t, guint node) {
    SvCspOperator op = t->nodes[node].op;
    if (op < SV_OP_NOT || op == SV_OP_XOR || op == SV_OP_IF)
        return shape_of_sum(t, node);
    Shape shape = FIXED;
    SV_FOR_OPERANDS (operand, t, node) {
        Shape own = shape_of_formula(t, operand);
        shape = MAX(shape, own);
    }
    return shape;
}

static gboolean tabulate(const SvTerms *t, guint node, guint64 most_pairs, guint64 most_cases) {
    guint count = node + 1 - t->starts[node], variables = 0;
    gint64 seen[3] = {-1, -1, -1};
    for (const SvCspNode *n = t->nodes + t->starts[node]; n <= t->nodes + node && variables < 3;
         n++)
        if (n->op == SV_OP_VARIABLE && n->value != seen[0] && n->value != seen[1])
            seen[variables++] = n->value;
    return (variables < 3 || count <= MOST_NODES) &&
           sv_flat_tabulate(t->f, t->nodes + t->starts[node], count,
                            variables < 3 ? most_pairs : most_cases, MOST_ROWS);
}

// Whether some value may be undefined without the whole being so.
static gboolean may_hide_undefined(const SvTerms *t, guint node, gboolean is_hidden) {
    SvCspOperator op = t->nodes[node].op;
    if (is_hidden && op >= SV_OP_DIV && op <= SV_OP_POW &&
        (op == SV_OP_POW ? t->ranges[node - 1].first < 0
                         : t->ranges[node - 1].first <= 0 && t->ranges[node - 1].last >= 0))
        return TRUE;
    SV_FOR_OPERANDS (operand, t, node)
        if (may_hide_undefined(t, operand,
                               is_hidden || op == SV_OP_AND || op == SV_OP_OR || op == SV_OP_IMP ||
                                   op == SV_OP_IF))
            return TRUE;
    return FALSE;
}

static gboolean is_plain_comparison(const SvTerms *t, guint node) {
    return sv_terms_is_comparison(t, node) && shape_of_sum(t, node) > SINGLE;
}

// A comparison needs no variable of its own when one literal decides whether it must hold.
static void assert_if(const SvTerms *t, SvLiteral condition, guint node) {
    if (sv_terms_is_comparison(t, node)) {
        g_auto(SvSum) sum = sv_sum_new();
        SvTest test = sv_terms_compare(t, node, &sum);
        sv_sum_post(t->f, &sum, test, condition);
    } else if (t->nodes[node].op == SV_OP_AND) {
        SV_FOR_OPERANDS (operand, t, node)
            assert_if(t, condition, operand);
    } else {
        g_autoptr(GArray) ways = g_array_new(FALSE, FALSE, sizeof(SvLiteral));
        g_array_append_vals(ways, (SvLiteral[]){sv_negation(condition)}, 1);
        sv_terms_add_ways(t, node, FALSE, ways);
        sv_flat_clause(t->f, (SvLiteral *)ways->data, ways->len);
    }
}

static void assert_either(const SvTerms *t, guint node) {
    guint one = sv_terms_before(t, node - 1), other = node - 1;
    if (t->nodes[node].op == SV_OP_IMP)
        assert_if(t, sv_terms_literal(t, one), other);
    else if (shape_of_formula(t, other) <= SINGLE && t->nodes[other].op != SV_OP_AND &&
             is_plain_comparison(t, one))
        assert_if(t, sv_negation(sv_terms_literal(t, other)), one);
    else if (is_plain_comparison(t, other) || t->nodes[other].op == SV_OP_AND)
        assert_if(t, sv_negation(sv_terms_literal(t, one)), other);
    else
        assert_if(t, SV_ALWAYS, node);
}

static void assert_equivalent(const SvTerms *t, guint one, guint other) {
    SvLiteral result = sv_terms_literal(t, one);
    if (sv_terms_is_comparison(t, other)) {
        g_auto(SvSum) sum = sv_sum_new();
        SvTest test = sv_terms_compare(t, other, &sum);
        sv_sum_equate(t->f, &sum, test, result);
        return;
    }
    gboolean is_negated = t->nodes[other].op == SV_OP_AND;
    g_autoptr(GArray) ways = g_array_new(FALSE, FALSE, sizeof(SvLiteral));
    sv_terms_add_ways(t, other, is_negated, ways);
    sv_flat_equate_any(t->f, is_negated ? sv_negation(result) : result, (SvLiteral *)ways->data,
                       ways->len);
}

static gboolean is_truth(const SvTerms *t, guint node) {
    return t->ranges[node].first >= 0 && t->ranges[node].last <= 1;
}

static void assert_in_pieces(const SvTerms *t, guint node) {
    SvCspOperator op = t->nodes[node].op;
    if (t->nodes[node].operands != 2) {
        assert_if(t, SV_ALWAYS, node);
        return;
    }
    guint left = sv_terms_before(t, node - 1), right = node - 1;
    gboolean swaps = t->nodes[left].operands > 0 && !t->nodes[right].operands;
    guint simple = swaps ? right : left, compound = swaps ? left : right;
    if (op == SV_OP_OR || op == SV_OP_IMP)
        assert_either(t, node);
    else if (op == SV_OP_IFF || (op == SV_OP_EQ && is_truth(t, left) && is_truth(t, right) &&
                                 t->nodes[compound].op >= SV_OP_LT))
        assert_equivalent(t, simple, compound);
    else if (op == SV_OP_EQ && t->nodes[simple].op == SV_OP_VARIABLE)
        sv_terms_equate(t, compound, t->nodes[simple].value);
    else
        assert_if(t, SV_ALWAYS, node);
}

// Tests of one variable that are joined at most once are clauses as they stand.
static gboolean is_clausal(const SvTerms *t, guint node, Shape shape) {
    SV_FOR_OPERANDS (operand, t, node)
        if (t->nodes[operand].op > SV_OP_NOT && t->nodes[node].op != SV_OP_IFF)
            return FALSE;
    return shape <= SINGLE;
}

static gboolean is_worth_a_table(const SvTerms *t, guint node) {
    SvCspOperator op = t->nodes[node].op;
    Shape shape = shape_of_formula(t, node);
    if (is_clausal(t, node, shape) || (shape == LINEAR && sv_terms_is_comparison(t, node)))
        return FALSE;
    // A choice between orders is better branched on than tabulated.
    if (shape == LINEAR)
        return op != SV_OP_IFF && tabulate(t, node, FEW_PAIRS, FEW_PAIRS / 4);
    return tabulate(t, node, MOST_PAIRS, op == SV_OP_EQ || op == SV_OP_NE ? MOST_CASES : FEW_PAIRS);
}

static void assert_node(const SvTerms *t, guint node) {
    guint first = t->starts[node];
    if (t->nodes[node].op == SV_OP_AND && !tabulate(t, node, FEW_PAIRS, 0)) {
        SV_FOR_OPERANDS (operand, t, node)
            assert_node(t, operand);
    } else if (t->nodes[node].op == SV_OP_AND) {
        return;
    } else if (may_hide_undefined(t, node, FALSE)) {
        if (!tabulate(t, node, MOST_PAIRS, MOST_CASES))
            sv_flat_evaluate(t->f, t->nodes + first, node + 1 - first);
    } else if (!is_worth_a_table(t, node)) {
        assert_in_pieces(t, node);
    }
}

gboolean sv_flat_assert(gpointer flattener, const SvCspConstraint *expression) {
    g_auto(SvTerms) terms = sv_terms_new(flattener, expression);
    assert_node(&terms, expression->node_count - 1);
    return sv_flat_goes_on(flattener);
}

gboolean sv_terms_may_hide_undefined(const SvTerms *terms, guint node) {
    return may_hide_undefined(terms, node, FALSE);
}
