// Constraints. They never change, so copies of a problem share them.
#pragma once

#include "engine/core/error.h"
#include "kernels/csp/expression.h"

// In a table, stands for any value.
#define SV_CSP_ANY G_MAXINT64

typedef struct {
    gboolean conflicts, starred;
    guint width;
    gsize rows;
    gint64 values[]; // sorted rows, without repeats
} SvCspTable;

SvCspTable *sv_csp_table_new(const gint64 *values, gsize rows, guint width, gboolean conflicts);
void sv_csp_table_unref(SvCspTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvCspTable, sv_csp_table_unref)
gboolean sv_csp_table_has(const SvCspTable *table, const gint64 *tuple);

typedef enum {
    SV_CSP_EXPRESSION,    // its one term is true
    SV_CSP_TABLE,         // its terms, which are variables, form an allowed tuple
    SV_CSP_ALL_DIFFERENT, // its terms differ, taken as lists of `width`, unless they are in `table`
} SvCspKind;

// Every kind is a condition on a list of terms, which are expressions over the scope.
typedef struct {
    SvCspKind kind;
    guint arity, node_count, term_count, width;
    const guint *scope;     // distinct variables, in order of appearance
    const SvCspNode *nodes; // the terms in postfix form, one after another
    SvCspTable *table;
    SvPlace place; // in the file it came from
} SvCspConstraint;

// What a constraint is made from. Here a variable's node holds its index in the problem.
typedef struct {
    SvCspKind kind;
    const SvCspNode *nodes;
    guint node_count, width;
    SvCspTable *table;
    SvPlace place;
} SvCspDraft;

SvCspConstraint *sv_csp_constraint_new(SvCspDraft draft);
// The same constraint on other variables: variable v becomes `renamed[v]`.
SvCspConstraint *sv_csp_constraint_remap(const SvCspConstraint *constraint, const guint *renamed);
SvCspConstraint *sv_csp_constraint_ref(const SvCspConstraint *constraint);
void sv_csp_constraint_unref(SvCspConstraint *constraint);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvCspConstraint, sv_csp_constraint_unref)

// `one` OP `other`, on two variables.
SvCspConstraint *sv_csp_constraint_compare(SvCspOperator op, guint one, guint other);
// A table, or all different when `table` is NULL, on a list of variables.
SvCspConstraint *sv_csp_constraint_on_list(const guint *variables, guint count, SvCspTable *table);

// Where each term starts among the nodes, and after them the number of nodes.
guint *sv_csp_term_starts(const SvCspConstraint *constraint);

// For walking the postfix form as a tree: where each node's subtree starts; and, given those, the
// last node of each of one node's operands.
guint *sv_csp_subtree_starts(const SvCspConstraint *constraint);
guint *sv_csp_operand_ends(const SvCspConstraint *constraint, const guint *starts, guint node);

// Arrays of SvCspNode.
GArray *sv_csp_nodes_new(void);
void sv_csp_nodes_add(GArray *nodes, SvCspOperator op, guint operands, gint64 value);

typedef struct {
    const char *name; // as XCSP writes it
    guint least_operands, most_operands;
} SvCspOperatorInfo;

const SvCspOperatorInfo *sv_csp_operator_info(SvCspOperator op);
// SV_OP_COUNT for an unknown name.
SvCspOperator sv_csp_operator_named(const char *name, gsize length);
