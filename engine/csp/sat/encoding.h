// A flat model as clauses for CaDiCaL. An integer has a literal for each bound, as in Tamura et al.
// (2009), or one for each value, or both: whichever its constraints ask for.
#pragma once

#include "engine/csp/cp/store.h"

enum { SV_SAT_TRUE = 1, SV_SAT_FALSE = -1 };

typedef struct {
    guint count;
    gint64 *values; // rising
    int *at_least;  // for each value, and then SV_SAT_FALSE
    int *equals;
} SvInteger;

typedef struct {
    const SvStore *store; // whose domains are the ones encoded
    SvInteger *integers;
    GArray *clauses; // of int, each ended by 0
    guint clause_start;
    int variable_count;
    GPtrArray *blocks;
    gsize most_literals;
    gboolean is_satisfied; // the clause in hand
    gboolean is_given_up;  // too large, or stopped
} SvEncoding;

// NULL when the model has no encoding of a useful size, or the store's poll said to stop.
SvEncoding *sv_encode(const SvStore *store, gsize most_literals);
void sv_encoding_free(SvEncoding *encoding);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvEncoding, sv_encoding_free)

// Once the encoding is made, only for the forms that the variable has: bounds always for the cost.
int sv_encoding_literal(SvEncoding *encoding, SvLiteral literal);

// For its parts.
SvInteger *sv_integer(SvEncoding *encoding, guint32 variable);
const int *sv_integer_bounds(SvEncoding *encoding, SvInteger *integer);
const int *sv_integer_values(SvEncoding *encoding, SvInteger *integer);
// How many of its values are below this one.
guint sv_integer_rank(const SvInteger *integer, gint64 value);
int sv_encoding_new_variable(SvEncoding *encoding);
gpointer sv_encoding_alloc(SvEncoding *encoding, gsize bytes);
// Whether so many more literals are within the limit.
gboolean sv_encoding_affords(SvEncoding *encoding, double literals);

void sv_clause_add(SvEncoding *encoding, int literal);
void sv_clause_end(SvEncoding *encoding);
// Unused places are SV_SAT_FALSE.
void sv_clause_of(SvEncoding *encoding, int a, int b, int c);

void sv_encode_linear(SvEncoding *encoding, const SvFlatConstraint *constraint);
void sv_encode_constraint(SvEncoding *encoding, const SvFlatConstraint *constraint);
