// Writing solutions, one after another.
#pragma once

#include "engine/csp/problem.h"

typedef enum {
    SV_CSP_AS_LINES, // the competitions' "v <instantiation>..." lines
    SV_CSP_AS_XML,   // instantiations in one <solutions> element
    SV_CSP_AS_CSV,
    SV_CSP_AS_JSON, // the members "variables" and "solutions" of an object that the caller opens
} SvCspSolutionFormat;

typedef struct SvCspSolutionWriter SvCspSolutionWriter;

// Each call appends to `out`, which the caller may write and empty at any time.
SvCspSolutionWriter *sv_csp_solutions_begin(const SvCspProblem *problem, SvCspSolutionFormat format,
                                            GString *out);
void sv_csp_solutions_add(SvCspSolutionWriter *writer, const gint64 *solution);
// Also frees the writer.
void sv_csp_solutions_end(SvCspSolutionWriter *writer);
