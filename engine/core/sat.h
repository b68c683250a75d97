// Clause learning, by CaDiCaL. A variable is a number from 1 and its negation is the negative.
// Clauses may be added between solves. One thread uses a solver at a time.
#pragma once

#include <glib.h>

typedef struct SvSat SvSat;

typedef enum { SV_SAT_STOPPED, SV_SAT_SATISFIABLE, SV_SAT_UNSATISFIABLE } SvSatVerdict;

// Polled during a solve, on its thread.
typedef gboolean SvSatShouldStop(gpointer data);

// `should_stop` may be NULL.
SvSat *sv_sat_new(SvSatShouldStop *should_stop, gpointer data);
void sv_sat_free(SvSat *sat);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvSat, sv_sat_free)

// Adds to `count` for as long as the solver lives.
void sv_sat_count_conflicts(SvSat *sat, guint64 *count);

// The first of `count` new variables, which are consecutive.
int sv_sat_new_variables(SvSat *sat, int count);

void sv_sat_add_clause(SvSat *sat, const int *literals, gsize count);
void sv_sat_add_at_most_one(SvSat *sat, const int *literals, gsize count);
void sv_sat_add_exactly_one(SvSat *sat, const int *literals, gsize count);

// Holds for the next solve only.
void sv_sat_assume(SvSat *sat, int literal);

// A solve that would need more than `most_conflicts`, unless that is 0, is SV_SAT_STOPPED too.
SvSatVerdict sv_sat_solve(SvSat *sat, int most_conflicts);

// After SV_SAT_SATISFIABLE, and before anything more is added or assumed.
gboolean sv_sat_is_true(SvSat *sat, int literal);
