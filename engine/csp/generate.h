// Problems of any size.
#pragma once

#include "engine/csp/problem.h"

// q[i] is the column of the queen in row i.
SvCspProblem *sv_csp_queens(guint size);

// Model B: the share `density` of all pairs of variables each forbid the share `tightness` of their
// pairs of values.
SvCspProblem *sv_csp_random(guint variables, guint values, double density, double tightness,
                            guint64 seed);
