#include "tests/support.h"

static void test_batch_goes_on(void) {
    g_auto(SvTestRun) run = sv_test_cli("1 2 3 4 5 6 0 7 8\n"
                                        "2 1 3 4 5 6 7 8 0\n"
                                        "1 2 3 4 5 6 7 7 0\n"
                                        "1 2 3 0\n"
                                        "0 2 / 1 4 / 3 5\n",
                                        "tiles", "-", NULL);
    g_assert_cmpstr(run.out, ==, "2\tRR\nunsolvable\nerror\n0\t\n3\tDDR\n");
    g_assert_cmpstr(run.err, ==, "<stdin>:3:15: 7 is on this board twice\n");
    g_assert_cmpint(run.status, ==, 1);
}

static void test_goals_and_formats(void) {
    const char *board = "goal: last\n1 0 2 3 4 5 6 7 8\n";
    const char *goal = sv_test_write("goal.txt", "1 4 2\n3 0 5\n6 7 8\n", -1);
    g_auto(SvTestRun) first = sv_test_cli(board, "tiles", "-", "--goal", "first", "--csv", NULL);
    g_assert_cmpstr(first.out, ==,
                    "number,board,status,length,moves\n1,1 0 2 3 4 5 6 7 8,solved,1,L\n");
    g_auto(SvTestRun) own = sv_test_cli(board, "tiles", "-", "--goal", goal, "--json", NULL);
    g_assert_cmpstr(own.out, ==,
                    "{\"number\": 1, \"status\": \"solved\", \"width\": 3, \"board\": "
                    "[1, 0, 2, 3, 4, 5, 6, 7, 8], \"length\": 1, \"moves\": \"D\"}\n");
    g_auto(SvTestRun) two = sv_test_cli("0 1 2 3\n1 2 3 0\n", "tiles", goal, "--goal", "-", NULL);
    sv_assert_contains(two.err, "only one board");
    g_assert_cmpint(two.status, ==, 1);
}

// More boards than one batch holds.
static void test_random_boards(SvBackend backend) {
    const char *path = sv_test_path("boards.txt");
    g_auto(SvTestRun) made = sv_test_cli(NULL, "tiles", "--random", "9000", "--size", "3x3",
                                         "--goal", "first", "-o", path, NULL);
    g_assert_cmpint(made.status, ==, 0);
    g_auto(SvTestRun) run = sv_test_cli(NULL, "tiles", path, "--backend",
                                        backend == SV_BACKEND_GPU ? "gpu" : "cpu", NULL);
    g_assert_cmpint(run.status, ==, 0);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(run.out), "\n", -1);
    double sum = 0;
    for (char **line = lines; *line; line++)
        sum += g_ascii_strtod(*line, NULL);
    // Reinefeld (1993) gives a mean of 21.97 moves over all boards.
    g_assert_cmpuint(g_strv_length(lines), ==, 9000);
    g_assert_cmpfloat_with_epsilon(sum / 9000, 21.97, 0.15);
}

static void test_timeout(void) {
    g_auto(SvTestRun) made = sv_test_cli(NULL, "tiles", "--random", "2", "--size", "5x5", NULL);
    g_auto(SvTestRun) run = sv_test_cli(made.out, "tiles", "-", "--heuristic", "manhattan",
                                        "--timeout", "0.5", "--backend", "cpu", NULL);
    g_assert_cmpstr(run.out, ==, "unsolved\nunsolved\n");
    g_assert_cmpint(run.status, ==, 3);
}

static void test_out_of_memory(void) {
    g_auto(SvTestRun) run =
        sv_test_cli("14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3\n1 0 2 3 4 5 6 7 8 9 10 11 12 13 14 15",
                    "tiles", "-", "--goal", "first", "--method", "astar", "--heuristic",
                    "manhattan", "--memory", "4", NULL);
    sv_assert_contains(run.err, "<stdin>:1:1: A* ran out of memory");
    g_assert_cmpstr(run.out, ==, "error\n1\tL\n");
    g_assert_cmpint(run.status, ==, 1);
}

int main(int count, char **arguments) {
    sv_test_init(&count, &arguments);
    g_test_add_func("/cli/tiles/batch-goes-on", test_batch_goes_on);
    g_test_add_func("/cli/tiles/goals-and-formats", test_goals_and_formats);
    sv_test_add_on_backends("/cli/tiles/random-boards", test_random_boards);
    g_test_add_func("/cli/tiles/timeout", test_timeout);
    g_test_add_func("/cli/tiles/out-of-memory", test_out_of_memory);
    return g_test_run();
}
