// The clause-learning wrapper, on problems whose answers follow from counting.
#include "engine/core/sat.h"
#include "tests/support.h"

enum { MOST = 40 };

static int count_choices(int literal_count) {
    g_autoptr(SvSat) sat = sv_sat_new(NULL, NULL);
    int literals[MOST], first = sv_sat_new_variables(sat, literal_count), found = 0;
    for (int i = 0; i < literal_count; i++)
        literals[i] = i % 2 ? first + i : -(first + i);
    sv_sat_add_exactly_one(sat, literals, literal_count);
    for (; sv_sat_solve(sat, 0) == SV_SAT_SATISFIABLE; found++) {
        int other[MOST];
        for (int i = 0; i < literal_count; i++)
            other[i] = sv_sat_is_true(sat, literals[i]) ? -literals[i] : literals[i];
        sv_sat_add_clause(sat, other, literal_count);
    }
    return found;
}

static void test_exactly_one(void) {
    for (int count = 0; count <= MOST; count++)
        g_assert_cmpint(count_choices(count), ==, count);
}

static void add_pigeons(SvSat *sat, int holes) {
    int literals[MOST], first = sv_sat_new_variables(sat, holes * (holes + 1));
    for (int pigeon = 0; pigeon <= holes; pigeon++) {
        for (int hole = 0; hole < holes; hole++)
            literals[hole] = first + pigeon * holes + hole;
        sv_sat_add_clause(sat, literals, holes);
    }
    for (int hole = 0; hole < holes; hole++) {
        for (int pigeon = 0; pigeon <= holes; pigeon++)
            literals[pigeon] = first + pigeon * holes + hole;
        sv_sat_add_at_most_one(sat, literals, holes + 1);
    }
}

static gboolean count_down(gpointer polls) {
    return --*(int *)polls <= 0;
}

static void test_stops(void) {
    int polls = 3;
    g_autoptr(SvSat) stopped = sv_sat_new(count_down, &polls);
    add_pigeons(stopped, 20);
    g_assert_cmpint(sv_sat_solve(stopped, 0), ==, SV_SAT_STOPPED);
    g_autoptr(SvSat) limited = sv_sat_new(NULL, NULL);
    add_pigeons(limited, 6);
    g_assert_cmpint(sv_sat_solve(limited, 2), ==, SV_SAT_STOPPED);
    g_assert_cmpint(sv_sat_solve(limited, 0), ==, SV_SAT_UNSATISFIABLE);
}

static void test_assumptions(void) {
    g_autoptr(SvSat) sat = sv_sat_new(NULL, NULL);
    int variable = sv_sat_new_variables(sat, 1);
    sv_sat_add_clause(sat, &variable, 1);
    sv_sat_assume(sat, -variable);
    g_assert_cmpint(sv_sat_solve(sat, 0), ==, SV_SAT_UNSATISFIABLE);
    g_assert_cmpint(sv_sat_solve(sat, 0), ==, SV_SAT_SATISFIABLE);
}

int main(int count, char **arguments) {
    sv_test_init(&count, &arguments);
    g_test_add_func("/sat/exactly-one", test_exactly_one);
    g_test_add_func("/sat/stops", test_stops);
    g_test_add_func("/sat/assumptions", test_assumptions);
    return g_test_run();
}
