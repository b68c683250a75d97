#include "engine/csp/constraint.h"

#include <stdlib.h>
#include <string.h>

static int compare_rows(const void *one, const void *other, void *width) {
    const gint64 *a = one, *b = other;
    for (guint i = 0; i < *(guint *)width; i++)
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    return 0;
}

SvCspTable *sv_csp_table_new(const gint64 *values, gsize rows, guint width, gboolean conflicts) {
    gsize row_bytes = width * sizeof *values;
    SvCspTable *table = g_atomic_rc_box_alloc(sizeof *table + rows * row_bytes);
    *table = (SvCspTable){conflicts, FALSE, width, rows};
    for (gsize i = 0; i < rows * width; i++)
        table->starred |= (table->values[i] = values[i]) == SV_CSP_ANY;
    gsize rising = 1;
    while (rising < rows &&
           compare_rows(values + (rising - 1) * width, values + rising * width, &width) < 0)
        rising++;
    if (rising >= rows)
        return table;
    qsort_r(table->values, rows, row_bytes, compare_rows, &width);
    table->rows = 1;
    for (gint64 *row = table->values + width; row < table->values + rows * width; row += width)
        if (memcmp(row, table->values + (table->rows - 1) * width, row_bytes) != 0)
            memmove(table->values + table->rows++ * width, row, row_bytes);
    return table;
}

void sv_csp_table_unref(SvCspTable *table) {
    g_atomic_rc_box_release(table);
}

gboolean sv_csp_table_has(const SvCspTable *table, const gint64 *tuple) {
    guint width = table->width;
    for (gsize row = 0; table->starred && row < table->rows; row++) {
        const gint64 *values = table->values + row * width;
        guint i = 0;
        while (i < width && (values[i] == tuple[i] || values[i] == SV_CSP_ANY))
            i++;
        if (i == width)
            return TRUE;
    }
    for (gsize low = 0, high = table->starred ? 0 : table->rows; low < high;) {
        gsize middle = (low + high) / 2;
        int order = compare_rows(tuple, table->values + middle * width, &width);
        if (order == 0)
            return TRUE;
        *(order < 0 ? &high : &low) = middle + (order > 0);
    }
    return FALSE;
}

// Turns the problem's indices into positions in the scope, and gives the arity.
static guint gather_scope(SvCspNode *nodes, guint count, guint *scope) {
    enum { MOST_SCANNED = 64 };
    g_autoptr(GHashTable) positions = count > MOST_SCANNED ? g_hash_table_new(NULL, NULL) : NULL;
    guint arity = 0;
    for (SvCspNode *node = nodes; node < nodes + count; node++) {
        if (node->op != SV_OP_VARIABLE)
            continue;
        guint variable = (guint)node->value, position = 0;
        gpointer known;
        if (!positions)
            for (scope[arity] = variable; scope[position] != variable;)
                position++;
        else if (g_hash_table_lookup_extended(positions, GUINT_TO_POINTER(variable), NULL, &known))
            position = GPOINTER_TO_UINT(known);
        else
            g_hash_table_insert(positions, GUINT_TO_POINTER(variable),
                                GUINT_TO_POINTER(position = arity));
        scope[position] = variable;
        arity += position == arity;
        node->value = position;
    }
    return arity;
}

SvCspConstraint *sv_csp_constraint_new(SvCspDraft draft) {
    guint count = draft.node_count, terms = count;
    SvCspConstraint *constraint =
        g_atomic_rc_box_alloc(sizeof *constraint + draft.part_count * sizeof(SvCspPart) +
                              count * (sizeof(SvCspNode) + sizeof(guint)));
    SvCspPart *parts = (SvCspPart *)(constraint + 1);
    for (guint i = 0; i < draft.part_count; i++)
        parts[i] = draft.parts[i];
    SvCspNode *nodes = (SvCspNode *)(parts + draft.part_count);
    guint *scope = (guint *)(nodes + count);
    for (guint i = 0; i < count; i++)
        terms -= (nodes[i] = draft.nodes[i]).operands;
    guint arity = gather_scope(nodes, count, scope);
    *constraint = (SvCspConstraint){draft.kind,
                                    arity,
                                    count,
                                    terms,
                                    MAX(draft.width, 1),
                                    scope,
                                    nodes,
                                    draft.table ? g_atomic_rc_box_acquire(draft.table) : NULL,
                                    draft.place,
                                    draft.part_count,
                                    parts};
    return constraint;
}

SvCspDraft sv_csp_draft_like(const SvCspConstraint *old, const SvCspNode *nodes, guint node_count) {
    return (SvCspDraft){old->kind,  nodes,      node_count,      old->width,
                        old->table, old->place, old->part_count, old->parts};
}

static const SvCspPart *find_part(const SvCspConstraint *constraint, const SvCspPart *part,
                                  SvCspRole role) {
    for (; part < constraint->parts + constraint->part_count; part++)
        if (part->role == role)
            return part;
    return NULL;
}

const SvCspPart *sv_csp_part(const SvCspConstraint *constraint, SvCspRole role) {
    return find_part(constraint, constraint->parts, role);
}

const SvCspPart *sv_csp_next_part(const SvCspConstraint *constraint, const SvCspPart *part) {
    return find_part(constraint, part + 1, part->role);
}

void sv_csp_copy_nodes(GArray *out, const SvCspConstraint *from, guint first, guint end) {
    for (const SvCspNode *node = from->nodes + first; node < from->nodes + end; node++)
        sv_csp_nodes_add(out, node->op, node->operands,
                         node->op == SV_OP_VARIABLE ? from->scope[node->value] : node->value);
}

SvCspConstraint *sv_csp_constraint_remap(const SvCspConstraint *old, const guint *renamed) {
    g_autofree SvCspNode *nodes = g_new(SvCspNode, old->node_count);
    for (guint i = 0; i < old->node_count; i++) {
        nodes[i] = old->nodes[i];
        if (nodes[i].op == SV_OP_VARIABLE)
            nodes[i].value = renamed[old->scope[nodes[i].value]];
    }
    return sv_csp_constraint_new(sv_csp_draft_like(old, nodes, old->node_count));
}

SvCspConstraint *sv_csp_constraint_ref(const SvCspConstraint *constraint) {
    return g_atomic_rc_box_acquire((SvCspConstraint *)constraint);
}

static void clear_constraint(gpointer constraint) {
    g_clear_pointer(&((SvCspConstraint *)constraint)->table, sv_csp_table_unref);
}

void sv_csp_constraint_unref(SvCspConstraint *constraint) {
    g_atomic_rc_box_release_full(constraint, clear_constraint);
}

SvCspConstraint *sv_csp_constraint_compare(SvCspOperator op, guint one, guint other) {
    const SvCspNode nodes[] = {{SV_OP_VARIABLE, 0, one}, {SV_OP_VARIABLE, 0, other}, {op, 2}};
    return sv_csp_constraint_new((SvCspDraft){SV_CSP_EXPRESSION, nodes, G_N_ELEMENTS(nodes)});
}

SvCspConstraint *sv_csp_constraint_on_list(const guint *variables, guint count, SvCspTable *table) {
    g_autofree SvCspNode *nodes = g_new(SvCspNode, count);
    for (guint i = 0; i < count; i++)
        nodes[i] = (SvCspNode){SV_OP_VARIABLE, 0, variables[i]};
    return sv_csp_constraint_new(
        (SvCspDraft){table ? SV_CSP_TABLE : SV_CSP_ALL_DIFFERENT, nodes, count, .table = table});
}

guint *sv_csp_term_starts(const SvCspConstraint *constraint) {
    guint *starts = g_new(guint, constraint->node_count + 1), depth = 0;
    for (guint i = 0; i < constraint->node_count; i++) {
        if (constraint->nodes[i].operands == 0)
            starts[depth] = i;
        depth += 1 - constraint->nodes[i].operands;
    }
    starts[depth] = constraint->node_count;
    return starts;
}

guint *sv_csp_subtree_starts(const SvCspConstraint *constraint) {
    guint *starts = g_new0(guint, constraint->node_count);
    for (guint i = 0; i < constraint->node_count; i++) {
        starts[i] = i;
        for (guint operand = 0; operand < constraint->nodes[i].operands; operand++)
            starts[i] = starts[starts[i] - 1];
    }
    return starts;
}

guint *sv_csp_operand_ends(const SvCspConstraint *constraint, const guint *starts, guint node) {
    guint count = constraint->nodes[node].operands, *ends = g_new(guint, count);
    for (guint next = node; count-- > 0; next = starts[next - 1])
        ends[count] = next - 1;
    return ends;
}

GArray *sv_csp_nodes_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(SvCspNode));
}

void sv_csp_nodes_add(GArray *nodes, SvCspOperator op, guint operands, gint64 value) {
    g_array_append_vals(nodes, &(SvCspNode){op, operands, value}, 1);
}

const char *sv_csp_kind_name(SvCspKind kind) {
    static const char *const names[SV_CSP_KINDS] = {
        "intension",  "extension", "allDifferent",  "allEqual",  "ordered",     "lex",
        "precedence", "sum",       "count",         "nValues",   "cardinality", "minimum",
        "maximum",    "element",   "channel",       "noOverlap", "cumulative",  "binPacking",
        "knapsack",   "circuit",   "instantiation", "clause",    "regular"};
    return names[kind];
}

const char *sv_csp_role_name(SvCspRole role) {
    static const char *const names[SV_PART_ROLES] = {
        "list",    "matrix",  "except", "coeffs",  "values",   "occurs",   "lengths", "index",
        "value",   "origins", "ends",   "heights", "sizes",    "limits",   "loads",   "weights",
        "profits", "size",    "start",  "final",   "operator", "condition"};
    return names[role];
}

#define MANY G_MAXUINT

static const SvCspOperatorInfo operators[SV_OP_COUNT] = {
    [SV_OP_NEG] = {"neg", 1, 1},    [SV_OP_ABS] = {"abs", 1, 1},
    [SV_OP_SQR] = {"sqr", 1, 1},    [SV_OP_ADD] = {"add", 1, MANY},
    [SV_OP_SUB] = {"sub", 2, 2},    [SV_OP_MUL] = {"mul", 1, MANY},
    [SV_OP_DIV] = {"div", 2, 2},    [SV_OP_MOD] = {"mod", 2, 2},
    [SV_OP_POW] = {"pow", 2, 2},    [SV_OP_MIN] = {"min", 1, MANY},
    [SV_OP_MAX] = {"max", 1, MANY}, [SV_OP_DIST] = {"dist", 2, 2},
    [SV_OP_LT] = {"lt", 2, 2},      [SV_OP_LE] = {"le", 2, 2},
    [SV_OP_GT] = {"gt", 2, 2},      [SV_OP_GE] = {"ge", 2, 2},
    [SV_OP_EQ] = {"eq", 2, MANY},   [SV_OP_NE] = {"ne", 2, MANY},
    [SV_OP_IN] = {"in", 1, MANY},   [SV_OP_NOTIN] = {"notin", 1, MANY},
    [SV_OP_NOT] = {"not", 1, 1},    [SV_OP_AND] = {"and", 1, MANY},
    [SV_OP_OR] = {"or", 1, MANY},   [SV_OP_XOR] = {"xor", 2, MANY},
    [SV_OP_IFF] = {"iff", 2, MANY}, [SV_OP_IMP] = {"imp", 2, 2},
    [SV_OP_IF] = {"if", 3, 3},
};

const SvCspOperatorInfo *sv_csp_operator_info(SvCspOperator op) {
    return &operators[op];
}

SvCspOperator sv_csp_operator_named(const char *name, gsize length) {
    SvCspOperator op = SV_OP_NEG;
    while (op < SV_OP_COUNT &&
           (*operators[op].name != *name || strncmp(operators[op].name, name, length) != 0 ||
            operators[op].name[length]))
        op++;
    return op;
}
