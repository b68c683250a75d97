// Global constraints stated as plain expressions on the same variables.
#pragma once

#include "engine/csp/problem.h"

// FALSE ends the expansion.
typedef gboolean SvCspTakePiece(gpointer data, const SvCspConstraint *piece);

// All but circuit and regular.
gboolean sv_csp_can_expand(const SvCspConstraint *constraint);
// For all different and the global constraints. Whether every piece was taken.
gboolean sv_csp_expand(const SvCspProblem *problem, const SvCspConstraint *constraint,
                       SvCspTakePiece *take, gpointer data);
// Only the pieces which say that no term divides by zero.
gboolean sv_csp_expand_definedness(const SvCspConstraint *constraint, SvCspTakePiece *take,
                                   gpointer data);

// The problem's objective as one expression that is to be least: negated, if it was to be greatest.
SvCspConstraint *sv_csp_cost_expression(const SvCspProblem *problem);
// A copy of the problem without its objective, in which that expression is at most `most`.
SvCspProblem *sv_csp_bounded_problem(const SvCspProblem *problem, gint64 most);

// Each two vectors that a lex constraint compares: their first terms, their length, and the step
// between their terms.
typedef void SvCspLexPair(gpointer data, guint one, guint other, guint count, guint stride);
void sv_csp_for_lex_pairs(const SvCspConstraint *lex, SvCspLexPair *visit, gpointer data);
