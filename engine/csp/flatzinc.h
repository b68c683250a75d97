// What the parts of the FlatZinc reader share.
#pragma once

#include "engine/csp/readers.h"

// An argument, a declared value or an annotation. Booleans are 0 and 1.
typedef struct SvFznValue {
    enum { SV_FZN_TERM, SV_FZN_SET, SV_FZN_ARRAY, SV_FZN_ANNOTATION, SV_FZN_OTHER } kind;
    guint count; // of an array's items, or an annotation's arguments
    union {
        SvCspNode term;
        SvDomain *set;
        struct {
            struct SvFznValue *items;
            const char *name; // of an annotation; it ends where the letters do
        };
    };
} SvFznValue;

// Adds a constraint item, as yet unchecked.
gboolean sv_fzn_add_builtin(SvCspReader *reader, const char *name, const SvFznValue *arguments,
                            guint count, SvPlace place);

// Gives bounds to the variables that were declared without: those that the constraints imply, and
// otherwise assumed ones.
void sv_fzn_bound_variables(SvCspProblem *problem);
