// How large and small the values of terms can be.
#pragma once

#include "engine/csp/problem.h"

// A bound that would pass this, on either side, stays at it.
#define SV_CSP_BOUNDLESS (SV_CSP_FIRST_SYMBOL - 1)

// 0..0 for an empty domain.
SvRange sv_domain_range(const SvDomain *domain);
SvRange sv_csp_range_after(SvCspOperator op, const SvRange *operands, guint count);
// One for each node, and one for each term.
SvRange *sv_csp_node_ranges(const SvCspProblem *problem, const SvCspConstraint *constraint);
SvRange *sv_csp_term_ranges(const SvCspProblem *problem, const SvCspConstraint *constraint);

// Refuses a constraint or an objective whose arithmetic could pass 2^62, or that calculates with a
// symbol.
gboolean sv_csp_check_arithmetic(const SvCspProblem *problem, const SvCspConstraint *constraint,
                                 GError **error);
// The same, and refuses a cumulative with a height that may be negative.
gboolean sv_csp_check_constraint(const SvCspProblem *problem, const SvCspConstraint *constraint,
                                 GError **error);
