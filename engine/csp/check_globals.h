// What the global constraints mean, given the values of their terms.
#pragma once

#include "engine/csp/constraint.h"

gboolean sv_csp_global_holds(const SvCspConstraint *constraint, const gint64 *terms);

// What a sum, count, number of values, minimum or maximum compares in its condition.
gint64 sv_csp_global_value(const SvCspConstraint *constraint, const gint64 *terms);
