// The shared library, through its public header alone, on problems whose answers are well known.
#include "engine/public/solvarium.h"

#include <string.h>

static const char three_colours[] =
    "<instance format='XCSP3' type='CSP'><variables><array id='x' size='[3]'>0..2</array>"
    "</variables><constraints><allDifferent>x[]</allDifferent></constraints></instance>";

static gboolean take_two(const SolvariumAssignment *variables, gsize count, gpointer seen) {
    g_assert_cmpuint(count, ==, 3);
    g_assert_cmpstr(variables[2].name, ==, "x[2]");
    g_assert_cmpint(variables[0].value + variables[1].value + variables[2].value, ==, 3);
    return ++*(int *)seen < 2;
}

static void test_constraints(void) {
    int seen = 0;
    g_assert_cmpint(solvarium_solve_constraints(three_colours, "goal=all", take_two, &seen, NULL),
                    ==, SOLVARIUM_STOPPED);
    g_assert_cmpint(seen, ==, 2);
    g_autofree char *count = NULL;
    g_assert_cmpint(solvarium_count_solutions(three_colours, "method=fc  threads=1", &count, NULL),
                    ==, SOLVARIUM_SOLVED);
    g_assert_cmpstr(count, ==, "6");
}

static void test_mistakes(void) {
    char *answer;
    g_autoptr(GError) error = NULL;
    g_assert_cmpint(solvarium_count_solutions("<instance>\n<oops", NULL, &answer, &error), ==,
                    SOLVARIUM_FAILED);
    g_assert_true(g_str_has_prefix(error->message, "2:"));
    g_clear_error(&error);
    g_assert_cmpint(solvarium_solve_tiles("1 2 3 0", "colour=red", &answer, &error), ==,
                    SOLVARIUM_FAILED);
    g_assert_nonnull(strstr(error->message, "colour=red"));
    g_assert_null(answer);
    g_assert_cmpint(solvarium_solve_sudoku("", NULL, &answer, NULL, NULL), ==, SOLVARIUM_FAILED);
}

static void test_sudoku(void) {
    g_autofree char *solution = NULL;
    gboolean has_others = TRUE;
    g_assert_cmpint(solvarium_solve_sudoku("11..\n....\n....\n....", NULL, &solution, NULL, NULL),
                    ==, SOLVARIUM_NO_SOLUTION);
    g_assert_cmpint(
        solvarium_solve_sudoku(".234\n3.12\n21.3\n432.", NULL, &solution, &has_others, NULL), ==,
        SOLVARIUM_SOLVED);
    g_assert_cmpstr(solution, ==, "1234341221434321");
    g_assert_false(has_others);
}

static void test_bonds(void) {
    g_autofree char *sdf = NULL;
    g_assert_cmpint(solvarium_find_bonds("2\nnitrogen\nN 0 0 0\nN 0 0 1.1\n", NULL, &sdf, NULL), ==,
                    SOLVARIUM_SOLVED);
    g_assert_nonnull(strstr(sdf, "  1  2  3"));
}

static gboolean check_doubling(guint64 step, const char *const *names, const double *values,
                               gsize count, gpointer last) {
    g_assert_cmpstr(names[0], ==, "x");
    g_assert_cmpfloat(values[0], ==, 1 << step);
    *(guint64 *)last = step;
    return TRUE;
}

static void test_membranes(void) {
    static const char model[] =
        "s = { H = {m}; structure = [m ]m; m = { var = {x}; var0 = (1); pr = {2*x -> 1|x}; }; }";
    guint64 last = 0;
    g_assert_cmpint(solvarium_simulate(model, "steps=10", check_doubling, &last, NULL), ==,
                    SOLVARIUM_SOLVED);
    g_assert_cmpuint(last, ==, 10);
}

static void test_route(void) {
    static const guint8 costs[] = {1, 0, 1, 0, 1, 1, 1, 1, 0, 1};
    g_autofree SolvariumRoute *route = NULL;
    SolvariumCell start = {0, 0};
    g_assert_cmpint(
        solvarium_find_route(costs, 5, 2, start, (SolvariumCell){4, 0}, NULL, &route, NULL), ==,
        SOLVARIUM_NO_SOLUTION);
    g_assert_cmpint(
        solvarium_find_route(costs, 5, 2, start, (SolvariumCell){2, 0}, NULL, &route, NULL), ==,
        SOLVARIUM_SOLVED);
    g_assert_cmpfloat(route->length, ==, 4);
    g_assert_cmpint(route->turns[route->count - 1].x, ==, 2);
}

static void test_tiles(void) {
    g_autofree char *moves = NULL;
    g_assert_cmpint(solvarium_solve_tiles("2 1 3 4 5 6 7 8 0", NULL, &moves, NULL), ==,
                    SOLVARIUM_NO_SOLUTION);
    g_assert_cmpint(solvarium_solve_tiles("8 6 7 2 5 4 3 0 1", "heuristic=conflict", &moves, NULL),
                    ==, SOLVARIUM_SOLVED);
    g_assert_cmpuint(strlen(moves), ==, 31);
}

int main(int count, char **arguments) {
    g_test_init(&count, &arguments, NULL);
    g_test_add_func("/library/constraints", test_constraints);
    g_test_add_func("/library/mistakes", test_mistakes);
    g_test_add_func("/library/sudoku", test_sudoku);
    g_test_add_func("/library/bonds", test_bonds);
    g_test_add_func("/library/membranes", test_membranes);
    g_test_add_func("/library/route", test_route);
    g_test_add_func("/library/tiles", test_tiles);
    return g_test_run();
}
