// Bounds for FlatZinc's "var int".
#include "engine/csp/flatzinc.h"

#include "engine/csp/expand.h"
#include "engine/csp/ranges.h"

enum { MOST_PASSES = 64, ASSUMED_BOUND = G_MAXINT32 };

static const SvRange ANY = {-SV_CSP_BOUNDLESS, SV_CSP_BOUNDLESS};

static SvRange join(SvCspOperator op, SvRange one, SvRange other) {
    return sv_csp_range_after(op, (SvRange[]){one, other}, 2);
}

// Only gives a bound where there was none, and says whether it did.
static gboolean limit(SvCspProblem *problem, guint variable, SvRange range) {
    const SvDomain *domain = sv_csp_variable(problem, variable)->domain;
    SvRange old = sv_domain_range(domain), new = {old.first == ANY.first ? range.first : old.first,
                                                  old.last == ANY.last ? range.last : old.last};
    if (new.first == old.first && new.last == old.last)
        return FALSE;
    g_autoptr(SvDomain) hull = sv_domain_new(&new, 1);
    g_autoptr(SvDomain) both = sv_domain_intersect(domain, hull);
    sv_csp_set_domain(problem, variable, both);
    return TRUE;
}

static gboolean limit_node(SvCspProblem *problem, const SvCspConstraint *constraint, guint node,
                           SvRange range) {
    return constraint->nodes[node].op == SV_OP_VARIABLE &&
           limit(problem, constraint->scope[constraint->nodes[node].value], range);
}

// Hands the range that a node's value must be in down through sums and constant factors.
static gboolean push_down(SvCspProblem *problem, const SvCspConstraint *sum, const guint *starts,
                          const SvRange *ranges, guint node, SvRange range) {
    SvCspOperator op = sum->nodes[node].op;
    if (op == SV_OP_MUL && sum->nodes[node].operands == 2 &&
        sum->nodes[node - 1].op == SV_OP_CONSTANT && sum->nodes[node - 1].value) {
        gint64 factor = sum->nodes[node - 1].value;
        range = factor < 0 ? (SvRange){-range.last, -range.first} : range;
        return push_down(problem, sum, starts, ranges, node - 2,
                         (SvRange){range.first == ANY.first ? ANY.first : range.first / ABS(factor),
                                   range.last == ANY.last ? ANY.last : range.last / ABS(factor)});
    }
    if (op != SV_OP_ADD && op != SV_OP_EQ && op != SV_OP_LE && op != SV_OP_LT)
        return limit_node(problem, sum, node, range);
    guint count = sum->nodes[node].operands;
    g_autofree guint *ends = sv_csp_operand_ends(sum, starts, node);
    if (op != SV_OP_ADD) {
        SvRange left = ranges[ends[0]], right = ranges[ends[1]];
        gboolean holds = node == sum->node_count - 1;
        return holds &&
               (push_down(problem, sum, starts, ranges, ends[0],
                          (SvRange){op == SV_OP_EQ ? right.first : ANY.first, right.last}) +
                push_down(problem, sum, starts, ranges, ends[1],
                          (SvRange){left.first, op == SV_OP_EQ ? left.last : ANY.last}));
    }
    g_autofree SvRange *later = g_new0(SvRange, count + 1);
    for (guint i = count; i-- > 0;)
        later[i] = join(SV_OP_ADD, later[i + 1], ranges[ends[i]]);
    gboolean changed = FALSE;
    for (guint i = 0; i < count; range = join(SV_OP_SUB, range, ranges[ends[i++]]))
        changed |=
            push_down(problem, sum, starts, ranges, ends[i], join(SV_OP_SUB, range, later[i + 1]));
    return changed;
}

typedef struct {
    SvCspProblem *problem;
    gboolean changed;
} Pass;

static gboolean infer_from_expression(gpointer data, const SvCspConstraint *expression) {
    Pass *pass = data;
    g_autofree guint *starts = sv_csp_subtree_starts(expression);
    g_autofree SvRange *ranges = sv_csp_node_ranges(pass->problem, expression);
    pass->changed |=
        push_down(pass->problem, expression, starts, ranges, expression->node_count - 1, ANY);
    return TRUE;
}

// In FlatZinc each term of a global constraint is one node.
static void infer_from_element(Pass *pass, const SvCspConstraint *element) {
    g_autofree SvRange *ranges = sv_csp_term_ranges(pass->problem, element);
    guint count = element->parts->count;
    SvRange hull = ranges[0];
    for (guint i = 1; i < count; i++)
        hull = (SvRange){MIN(hull.first, ranges[i].first), MAX(hull.last, ranges[i].last)};
    pass->changed |= limit_node(pass->problem, element, count, (SvRange){1, count});
    pass->changed |= limit_node(pass->problem, element, count + 1, hull);
}

static gboolean is_open(const SvCspProblem *problem, guint variable) {
    SvRange range = sv_domain_range(sv_csp_variable(problem, variable)->domain);
    return range.first == ANY.first || range.last == ANY.last;
}

// Passes change direction, so that a chain of definitions takes two in either order.
static gboolean infer(SvCspProblem *problem, gboolean goes_back) {
    Pass pass = {problem};
    for (guint i = 0, count = problem->constraints->len; i < count; i++) {
        const SvCspConstraint *constraint =
            sv_csp_constraint(problem, goes_back ? count - 1 - i : i);
        SvCspKind kind = constraint->kind;
        guint bounded = 0;
        while (bounded < constraint->arity && !is_open(problem, constraint->scope[bounded]))
            bounded++;
        if (bounded == constraint->arity)
            continue;
        if (kind == SV_CSP_EXPRESSION)
            infer_from_expression(&pass, constraint);
        else if (kind == SV_CSP_ELEMENT)
            infer_from_element(&pass, constraint);
        else if (kind == SV_CSP_SUM || kind == SV_CSP_MINIMUM || kind == SV_CSP_MAXIMUM ||
                 kind == SV_CSP_OCCURRENCES)
            sv_csp_expand(problem, constraint, infer_from_expression, &pass);
    }
    return pass.changed;
}

void sv_fzn_bound_variables(SvCspProblem *problem) {
    int passes = 0;
    while (passes < MOST_PASSES && infer(problem, passes % 2))
        passes++;
    problem->assumes_only_worst_cost = problem->objective && problem->objective->arity;
    for (guint i = 0; i < problem->variables->len; i++) {
        if (!is_open(problem, i))
            continue;
        SvRange range = sv_domain_range(sv_csp_variable(problem, i)->domain);
        problem->assumes_only_worst_cost &=
            problem->assumes_only_worst_cost && i == *problem->objective->scope &&
            (problem->maximises ? range.last != ANY.last : range.first != ANY.first);
        problem->has_assumed_bounds = TRUE;
        limit(problem, i,
              (SvRange){MIN(range.last, 0) - ASSUMED_BOUND, MAX(range.first, 0) + ASSUMED_BOUND});
    }
}
