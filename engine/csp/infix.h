// Constraints and domains as people write them: "abs(a - b) != 2", "x + y <= z", "red green blue".
// An error's column is where the mistake is.
#pragma once

#include "engine/csp/problem.h"

SvCspConstraint *sv_csp_parse_constraint(const SvCspProblem *problem, const char *text,
                                         GError **error);

// "minimize x + y", or nothing for none.
gboolean sv_csp_parse_objective(SvCspProblem *problem, const char *text, GError **error);
char *sv_csp_describe_objective(const SvCspProblem *problem);

// New symbols join the problem.
SvDomain *sv_csp_parse_domain(SvCspProblem *problem, const char *text, GError **error);

// Whether a variable may take this name; `self` is its index, or -1 for a new one.
gboolean sv_csp_check_name(const SvCspProblem *problem, int self, const char *name, GError **error);

// Text that parses back to the constraint, if sv_csp_is_typable(); otherwise a summary.
char *sv_csp_describe(const SvCspProblem *problem, const SvCspConstraint *constraint);
gboolean sv_csp_is_typable(const SvCspConstraint *constraint);
