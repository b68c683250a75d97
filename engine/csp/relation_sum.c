// Sums for the bit-set kernels. A term may be any function of one variable, so counts and loads are
// sums too.
#include "engine/csp/relation.h"

typedef struct {
    const SvCspCompiled *compiled;
    const SvCspConstraint *constraint;
    const guint *starts;
    gsize *firsts; // of each column, in `adds`
    gint64 *adds, constant;
} Sum;

// Tabulates a subtree that has one variable at most. FALSE if it has more, or may be undefined.
static gboolean add_function(Sum *sum, guint node, gint64 factor) {
    const SvCspConstraint *whole = sum->constraint;
    gint64 column = -1;
    for (const SvCspNode *part = whole->nodes + sum->starts[node]; part <= whole->nodes + node;
         part++) {
        if (part->op == SV_OP_VARIABLE && column >= 0 && column != part->value)
            return FALSE;
        column = part->op == SV_OP_VARIABLE ? part->value : column;
    }
    g_autoptr(SvCspConstraint) term = sv_csp_constraint_new((SvCspDraft){
        SV_CSP_EXPRESSION, whole->nodes + sum->starts[node], node + 1 - sum->starts[node]});
    g_autoptr(GArray) nodes = sv_csp_lower(term);
    g_autofree gint64 *stack =
        g_new0(gint64, (gsize)sv_csp_stack_depth((SvCspNode *)nodes->data, nodes->len) * SV_BATCH);
    const SvCspVariable *variable = sv_csp_slot(sum->compiled, whole->scope[MAX(column, 0)]);
    for (guint first = 0, size = column < 0 ? 1 : variable->size; first < size; first += SV_BATCH) {
        guint width = MIN(size - first, SV_BATCH);
        sv_evaluate((SvCspNode *)nodes->data, nodes->len,
                    &g_array_index(sum->compiled->values, gint64, variable->first_value + first),
                    stack, width);
        for (guint i = 0; i < width; i++) {
            if (stack[i] == SV_UNDEFINED || stack[i] >= SV_CSP_FIRST_SYMBOL)
                return FALSE;
            *(column < 0 ? &sum->constant : &sum->adds[sum->firsts[column] + first + i]) +=
                factor * stack[i];
        }
    }
    return TRUE;
}

static gboolean add_terms(Sum *sum, guint node, gint64 factor) {
    const SvCspNode *nodes = sum->constraint->nodes;
    SvCspOperator op = nodes[node].op;
    if (op == SV_OP_MUL && nodes[node].operands == 2 && nodes[node - 1].op == SV_OP_CONSTANT)
        return add_terms(sum, node - 2, factor * nodes[node - 1].value);
    if (op != SV_OP_ADD && op != SV_OP_SUB && op != SV_OP_NEG &&
        node + 1 < sum->constraint->node_count)
        return add_function(sum, node, factor);
    for (guint left = nodes[node].operands, operand = node - 1; left-- > 0;
         operand = sum->starts[operand] - 1)
        if (!add_terms(sum, operand, op != SV_OP_ADD && operand == node - 1 ? -factor : factor))
            return FALSE;
    return TRUE;
}

gboolean sv_csp_relate_sum(SvCspCompiler *compiler, const SvCspConstraint *constraint,
                           SvCspRelation *relation) {
    const SvCspNode *root = constraint->nodes + constraint->node_count - 1;
    if (root->op < SV_OP_LT || root->op > SV_OP_EQ || root->operands != 2)
        return FALSE;
    g_autofree guint *starts = sv_csp_subtree_starts(constraint);
    g_autofree gsize *firsts = g_new0(gsize, constraint->arity + 1);
    for (guint c = 0; c < constraint->arity; c++)
        firsts[c + 1] = firsts[c] + sv_csp_slot(compiler->compiled, constraint->scope[c])->size;
    g_autofree gint64 *adds = g_new0(gint64, firsts[constraint->arity] + 1);
    Sum sum = {compiler->compiled, constraint, starts, firsts, adds};
    if (!add_terms(&sum, constraint->node_count - 1, 1))
        return FALSE;
    // The side that is free gets a bound that no values reach.
    SvRange reach = {0, 0};
    for (guint c = 0; c < constraint->arity; c++) {
        SvRange own = {adds[firsts[c]], adds[firsts[c]]};
        for (gsize i = firsts[c]; i < firsts[c + 1]; i++)
            own = (SvRange){MIN(own.first, adds[i]), MAX(own.last, adds[i])};
        reach = (SvRange){reach.first + own.first, reach.last + own.last};
    }
    relation->wide = (SvCspWide){
        SV_WIDE_SUM,
        .least = root->op <= SV_OP_LE ? reach.first : (root->op == SV_OP_GT) - sum.constant,
        .most = root->op == SV_OP_GT || root->op == SV_OP_GE
                    ? reach.last
                    : -(root->op == SV_OP_LT) - sum.constant};
    if (sv_csp_reserve(compiler->compiled, firsts[constraint->arity], &relation->bits,
                       compiler->error))
        memcpy(sv_csp_bits(compiler->compiled, relation->bits), adds,
               firsts[constraint->arity] * sizeof *adds);
    return TRUE;
}
