// Turns one constraint into bits. Constraints that differ only in their variables share the result.
#pragma once

#include "engine/csp/compile.h"

typedef struct {
    SvJob *job;
    const SvCspProblem *problem;
    SvCspCompiled *compiled;
    GHashTable *relations; // GBytes to SvCspRelation
    GHashTable *pairs;     // two variables to their index + 1
    guint64
        wide_cases_left; // that tabulating constraints on three or more variables may still cost
    guint origin;        // the problem's constraint in hand
    GError **error;
} SvCspCompiler;

typedef enum { SV_RELATION_UNARY, SV_RELATION_MATRIX, SV_RELATION_WIDE } SvCspRelationForm;

typedef struct {
    SvCspRelationForm form;
    guint32 bits, backward; // a set of values, two matrices, or the first column's masks
    SvCspWide wide;         // its kind, and its tuples or nodes
} SvCspRelation;

// For an expression or a table on at least one variable. The starred rows of a wide table of
// conflicts are left out. NULL after an error.
const SvCspRelation *sv_csp_relate(SvCspCompiler *compiler, const SvCspConstraint *constraint);

// For a comparison of two sums whose terms have one variable each. FALSE if it is not one.
gboolean sv_csp_relate_sum(SvCspCompiler *compiler, const SvCspConstraint *constraint,
                           SvCspRelation *relation);

// The expression's nodes with two operands for each associative operator, as the kernels need them.
GArray *sv_csp_lower(const SvCspConstraint *expression);
// The stack that postfix nodes need.
guint sv_csp_stack_depth(const SvCspNode *nodes, guint count);
