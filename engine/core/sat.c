#include "engine/core/sat.h"

#include <ccadical.h>

enum { CADICAL_SATISFIABLE = 10, CADICAL_UNSATISFIABLE = 20 };
// Pairs propagate fastest, but their number grows with the square.
enum { MOST_PAIRWISE = 32 };

struct SvSat {
    CCaDiCaL *solver;
    int variables;
};

SvSat *sv_sat_new(SvSatShouldStop *should_stop, gpointer data) {
    SvSat *sat = g_new0(SvSat, 1);
    sat->solver = ccadical_init();
    ccadical_set_option(sat->solver, "quiet", 1);
    if (should_stop)
        ccadical_set_terminate(sat->solver, data, should_stop);
    return sat;
}

void sv_sat_free(SvSat *sat) {
    ccadical_release(sat->solver);
    g_free(sat);
}

static void count_conflict(void *count, int *clause) {
    ++*(guint64 *)count;
}

// Each conflict teaches one clause.
void sv_sat_count_conflicts(SvSat *sat, guint64 *count) {
    ccadical_set_learn(sat->solver, count, G_MAXINT, count_conflict);
}

int sv_sat_new_variables(SvSat *sat, int count) {
    sat->variables += count;
    return sat->variables - count + 1;
}

void sv_sat_add_clause(SvSat *sat, const int *literals, gsize count) {
    for (gsize i = 0; i < count; i++)
        ccadical_add(sat->solver, literals[i]);
    ccadical_add(sat->solver, 0);
}

static void add_implication(SvSat *sat, int premise, int conclusion) {
    sv_sat_add_clause(sat, (int[]){-premise, conclusion}, 2);
}

// Sinz's sequential encoding: variable `seen + i` follows from any of the literals up to i.
static void add_ladder(SvSat *sat, const int *literals, int count) {
    int seen = sv_sat_new_variables(sat, count - 1);
    for (int i = 0; i < count - 1; i++) {
        add_implication(sat, literals[i], seen + i);
        add_implication(sat, seen + i, -literals[i + 1]);
        if (i > 0)
            add_implication(sat, seen + i - 1, seen + i);
    }
}

void sv_sat_add_at_most_one(SvSat *sat, const int *literals, gsize count) {
    if (count > MOST_PAIRWISE) {
        add_ladder(sat, literals, (int)count);
        return;
    }
    for (gsize i = 0; i < count; i++)
        for (gsize j = 0; j < i; j++)
            add_implication(sat, literals[i], -literals[j]);
}

void sv_sat_add_exactly_one(SvSat *sat, const int *literals, gsize count) {
    sv_sat_add_clause(sat, literals, count);
    sv_sat_add_at_most_one(sat, literals, count);
}

void sv_sat_assume(SvSat *sat, int literal) {
    ccadical_assume(sat->solver, literal);
}

SvSatVerdict sv_sat_solve(SvSat *sat, int most_conflicts) {
    if (most_conflicts > 0)
        ccadical_limit(sat->solver, "conflicts", most_conflicts);
    switch (ccadical_solve(sat->solver)) {
    case CADICAL_SATISFIABLE: return SV_SAT_SATISFIABLE;
    case CADICAL_UNSATISFIABLE: return SV_SAT_UNSATISFIABLE;
    default: return SV_SAT_STOPPED;
    }
}

// Versions of CaDiCaL disagree on the value of a negative literal, so only variables are asked for.
gboolean sv_sat_is_true(SvSat *sat, int literal) {
    return (ccadical_val(sat->solver, ABS(literal)) > 0) == (literal > 0);
}
