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

// The rows that can match a list of variables and constants, as tuples of guint32 over its scope:
// each value's index in its domain, or SV_NONE for a star. Starred rows may be left out instead.
GArray *sv_csp_index_rows(const SvCspConstraint *list, const SvDomain *const *domains,
                          const SvCspTable *table, gboolean keeps_stars);
// Sets, in a bit set for each value of each column in turn, the tuples that hold that value.
void sv_csp_fill_masks(const GArray *tuples, guint arity, const guint32 *sizes, guint64 *masks);

// The expression's nodes with two operands for each associative operator, as the kernels need them.
GArray *sv_csp_lower(const SvCspConstraint *expression);
// The stack that postfix nodes need.
guint sv_csp_stack_depth(const SvCspNode *nodes, guint count);
