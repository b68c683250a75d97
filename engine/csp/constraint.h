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
    // The rest are XCSP3's global constraints of these names, and divide their terms into parts.
    SV_CSP_ALL_EQUAL,
    SV_CSP_ORDERED,
    SV_CSP_LEX,
    SV_CSP_PRECEDENCE,
    SV_CSP_SUM,
    SV_CSP_OCCURRENCES,
    SV_CSP_N_VALUES,
    SV_CSP_CARDINALITY,
    SV_CSP_MINIMUM,
    SV_CSP_MAXIMUM,
    SV_CSP_ELEMENT,
    SV_CSP_CHANNEL,
    SV_CSP_NO_OVERLAP,
    SV_CSP_CUMULATIVE,
    SV_CSP_BIN_PACKING,
    SV_CSP_KNAPSACK,
    SV_CSP_CIRCUIT,
    SV_CSP_INSTANTIATION,
    SV_CSP_CLAUSE,
    SV_CSP_REGULAR, // also an MDD; `table` has the transitions as state, value, state
    SV_CSP_KINDS,
} SvCspKind;

// What a part is for: the XCSP3 element that holds it.
typedef enum {
    SV_PART_LIST,
    SV_PART_MATRIX,
    SV_PART_EXCEPT,
    SV_PART_COEFFS,
    SV_PART_VALUES,
    SV_PART_OCCURS, // the least and the most of each
    SV_PART_LENGTHS,
    SV_PART_INDEX,
    SV_PART_VALUE,
    SV_PART_ORIGINS,
    SV_PART_ENDS,
    SV_PART_HEIGHTS,
    SV_PART_SIZES,
    SV_PART_LIMITS,
    SV_PART_LOADS,
    SV_PART_WEIGHTS,
    SV_PART_PROFITS,
    SV_PART_SIZE,
    SV_PART_START,
    SV_PART_FINAL,
    SV_PART_OPERATOR,
    SV_PART_CONDITION, // one term to compare with; or for in and notin, the ends of each range
    SV_PART_ROLES,
} SvCspRole;

typedef struct {
    SvCspRole role;
    guint first, count; // among the terms
    guint width;        // of a row or a tuple; otherwise 1
    SvCspOperator op;   // of a condition or an operator
    // Values that are "closed" or "covered", origins whose zero lengths are not ignored, and a
    // condition for one bin.
    gboolean flag;
    gint64 start, column_start; // the first index
} SvCspPart;

// Every kind is a condition on a list of terms, which are expressions over the scope.
typedef struct {
    SvCspKind kind;
    guint arity, node_count, term_count, width;
    const guint *scope;     // distinct variables, in order of appearance
    const SvCspNode *nodes; // the terms in postfix form, one after another
    SvCspTable *table;
    SvPlace place; // in the file it came from
    guint part_count;
    const SvCspPart *parts;
} SvCspConstraint;

// What a constraint is made from. Here a variable's node holds its index in the problem.
typedef struct {
    SvCspKind kind;
    const SvCspNode *nodes;
    guint node_count, width;
    SvCspTable *table;
    SvPlace place;
    guint part_count;
    const SvCspPart *parts;
} SvCspDraft;

// All but the nodes of a constraint, to make a like one from.
SvCspDraft sv_csp_draft_like(const SvCspConstraint *constraint, const SvCspNode *nodes,
                             guint node_count);

// As XCSP3 writes them.
const char *sv_csp_kind_name(SvCspKind kind);
const char *sv_csp_role_name(SvCspRole role);

// The first part in a role, and the next in the same role; NULL when there is none.
const SvCspPart *sv_csp_part(const SvCspConstraint *constraint, SvCspRole role);
const SvCspPart *sv_csp_next_part(const SvCspConstraint *constraint, const SvCspPart *part);

// Adds nodes `first` to `end` to an array, with variables as their indices in the problem.
void sv_csp_copy_nodes(GArray *out, const SvCspConstraint *from, guint first, guint end);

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
