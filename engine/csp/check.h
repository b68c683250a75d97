// Checks against the problem as it was read. Nothing here is shared with the solver.
#pragma once

#include "engine/csp/problem.h"

typedef struct SvCspChecker SvCspChecker;

// For one thread. The problem must outlive it.
SvCspChecker *sv_csp_checker_new(const SvCspProblem *problem);
void sv_csp_checker_free(SvCspChecker *checker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvCspChecker, sv_csp_checker_free)

// `values` has one for every variable of the problem.
gboolean sv_csp_holds(SvCspChecker *checker, const SvCspConstraint *constraint,
                      const gint64 *values);

// Whether the values are in their domains and satisfy every constraint.
gboolean sv_csp_is_solution(SvCspChecker *checker, const gint64 *values);

// The objective's value in a solution.
gint64 sv_csp_cost(SvCspChecker *checker, const gint64 *values);
