// Reading XCSP 2.0, 2.1, XCSP3, FlatZinc and DIMACS graphs, and writing XCSP3.
#pragma once

#include "engine/csp/flatzinc_output.h"

// Recognises the format by its content. The bytes must be followed by a NUL.
SvCspProblem *sv_csp_read(GBytes *bytes, GError **error);

// With an `output`, the bytes must be FlatZinc, and what they ask to print goes there.
SvCspProblem *sv_csp_read_with_output(GBytes *bytes, SvFznOutput *output, GError **error);

// The bytes to read for a file: its own; or for a .mzn, what minizinc makes of it and of any .dzn
// of the same name.
GBytes *sv_csp_gather(const char *path, GBytes *bytes, GError **error);

// Whether sv_csp_read() would know the format, judging by the start alone.
gboolean sv_csp_recognises(GBytes *bytes);

// Positions and the wish for the fewest colours go into a comment.
GString *sv_csp_write(const SvCspProblem *problem);
