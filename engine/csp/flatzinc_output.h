// What a FlatZinc file asks to have printed of each solution.
#pragma once

#include "engine/csp/problem.h"

typedef struct SvFznOutput SvFznOutput;

SvFznOutput *sv_fzn_output_new(void);
void sv_fzn_output_free(SvFznOutput *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvFznOutput, sv_fzn_output_free)

// A variable or a constant; or, with `dimensions`, an array of them.
void sv_fzn_output_add(SvFznOutput *output, const char *name, gboolean is_boolean,
                       const GArray *terms, const SvRange *indices, guint dimensions);

// Ends with the line of dashes.
void sv_fzn_append_solution(GString *out, const SvFznOutput *output, const gint64 *values);
