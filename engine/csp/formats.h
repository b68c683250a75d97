// Reading XCSP 2.0, 2.1, XCSP3 and DIMACS graphs, and writing XCSP3.
#pragma once

#include "engine/csp/problem.h"

// Recognises the format by its content. The bytes must be followed by a NUL.
SvCspProblem *sv_csp_read(GBytes *bytes, GError **error);

// Whether sv_csp_read() would know the format, judging by the start alone.
gboolean sv_csp_recognises(GBytes *bytes);

// Positions and the wish for the fewest colours go into an element that other readers ignore.
GString *sv_csp_write(const SvCspProblem *problem);
