// Experiments, changes in mid-run and run records, through the command line.
#include "tests/support.h"

#include <json-glib/json-glib.h>
#include <math.h>

static const char *const backends[] = {"auto", "cpu", "gpu"};

static G_GNUC_PRINTF(1, 2) GStrv lines_of(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_auto(SvTestRun) run = sv_test_shell(command);
    if (run.status != 0 && run.status != 3)
        g_error("%s: status %d: %s", command, run.status, run.err);
    return g_strsplit(g_strchomp(run.out), "\n", -1);
}

static double cell(GStrv lines, guint row, const char *name) {
    g_auto(GStrv) names = g_strsplit(lines[0], ",", -1), cells = g_strsplit(lines[row], ",", -1);
    guint column = 0;
    while (!g_str_equal(names[column], name))
        column++;
    return *cells[column] ? g_ascii_strtod(cells[column], NULL) : INFINITY;
}

static JsonObject *read_record(const char *path) {
    g_autofree char *text = sv_test_read(path);
    g_autoptr(JsonNode) node = json_from_string(text, NULL);
    return json_node_dup_object(node);
}

#define EVOLVE "solvarium-cli sudoku $EXAMPLES/sudoku/easy.sdk --method ga --migration 7 "

static void test_trials_equal_lone_runs(SvBackend backend) {
    g_auto(GStrv) rows = lines_of(EVOLVE "--backend %s --seed 5 --runs 4 --vary populations=2,9 "
                                         "--vary individuals=10,40 --budget 150",
                                  backends[backend]);
    g_assert_cmpstr(rows[0], ==,
                    "populations,individuals,seed,success,work,unit,seconds,score,device");
    g_assert_cmpuint(g_strv_length(rows), ==, 17);
    int successes = 0;
    for (guint row = 1; rows[row]; row++) {
        g_assert_cmpfloat(cell(rows, row, "seed"), ==, 5 + (int)((row - 1) / 4));
        g_assert_true(g_str_has_suffix(rows[row], backends[backend]));
        g_auto(GStrv) answer =
            lines_of(EVOLVE "--backend cpu --generations 150 --run-record ~/run.json --seed %.0f "
                            "--populations %.0f --individuals %.0f",
                     cell(rows, row, "seed"), cell(rows, row, "populations"),
                     cell(rows, row, "individuals"));
        g_autoptr(JsonObject) record = read_record(sv_test_path("run.json"));
        gboolean is_solved = !g_str_equal(answer[0], "unsolved");
        g_assert_cmpfloat(cell(rows, row, "success"), ==, is_solved);
        g_assert_cmpint(cell(rows, row, "score") == 162, ==, is_solved);
        g_assert_cmpfloat(cell(rows, row, "work"), ==, json_object_get_int_member(record, "work"));
        successes += is_solved;
    }
    g_assert_true(successes > 0 && successes < 16);
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void test_summary_follows_from_the_rows(void) {
    enum { RUNS = 41 };
    const char *command = EVOLVE "--backend cpu --populations 16 --runs 41 --budget 300";
    g_auto(GStrv) rows = lines_of("%s", command), summary = lines_of("%s --summary", command);
    double costs[RUNS], spent = 0, successes = 0;
    for (guint i = 0; i < RUNS; i++) {
        spent += cell(rows, i + 1, "work");
        successes += cell(rows, i + 1, "success");
        costs[i] = cell(rows, i + 1, "success") ? cell(rows, i + 1, "work") : INFINITY;
    }
    qsort(costs, RUNS, sizeof *costs, compare);
    g_assert_true(isfinite(costs[10]) && isinf(costs[RUNS - 1]));
    g_assert_cmpfloat(cell(summary, 1, "successes"), ==, successes);
    g_assert_cmpfloat_with_epsilon(cell(summary, 1, "expected_work"), spent / successes, 1e-3);
    g_assert_cmpfloat(cell(summary, 1, "q1_work"), ==, costs[10]);
    g_assert_cmpfloat(cell(summary, 1, "median_work"), ==, costs[20]);
    g_assert_cmpfloat(cell(summary, 1, "q3_work"), ==, costs[30]);
    // Each end of Wilson's interval is 1.96 of its own standard errors from the rate.
    for (int end = 0; end < 2; end++) {
        double bound = cell(summary, 1, end ? "rate_high" : "rate_low");
        g_assert_cmpfloat_with_epsilon((bound - successes / RUNS) /
                                           sqrt(bound * (1 - bound) / RUNS),
                                       end ? 1.96 : -1.96, 1e-3);
    }
}

static void test_every_command_takes_part(SvBackend backend) {
    static const struct {
        const char *command, *unit;
    } cases[] = {
        {"csp $EXAMPLES/csp/zebra.xml --vary method=fc,fla", "nodes"},
        {"csp $EXAMPLES/csp/golomb.xml --method sat --vary threads=1,2", "conflicts"},
        {"sudoku - <$EXAMPLES/sudoku/sixty-puzzles.sdm --vary first=no,yes", "puzzles"},
        {"bonds $EXAMPLES/bonds/imatinib.xyz --vary method=auto,tutte", "atoms"},
        {"bonds - <$EXAMPLES/bonds/imatinib.xyz --vary method=auto,tutte", "atoms"},
        {"enps $EXAMPLES/enps/seek.arena --steps 20 --vary noise=0:2:2", "ticks"},
        {"path ~/open.map --from 0,0 --to 2,1 --vary method=astar,dijkstra", "nodes"},
        {"tiles $EXAMPLES/tiles/eight.tiles --vary method=auto,astar", "nodes"},
    };
    sv_test_write("open.map", "type octile\nheight 2\nwidth 3\nmap\n...\n...\n", -1);
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(GStrv) rows =
            lines_of("solvarium-cli %s --runs 2 --backend %s", cases[i].command, backends[backend]);
        g_assert_cmpuint(g_strv_length(rows), ==, 5);
        for (guint row = 1; rows[row]; row++) {
            g_assert_cmpfloat(cell(rows, row, "success"), ==, 1);
            g_assert_cmpfloat(cell(rows, row, "work"), >, 0);
            sv_assert_contains(rows[row], cases[i].unit);
        }
    }
}

static void test_budgets_end_runs(void) {
    const char *endless =
        "solvarium-cli enps $EXAMPLES/enps/tanks.pep --steps 1e10 --last --runs 2";
    g_auto(GStrv) by_work = lines_of("%s --budget 500", endless),
                  by_time = lines_of("%s --budget 20ms", endless);
    g_assert_cmpfloat(cell(by_work, 2, "work"), ==, 500);
    g_assert_cmpfloat(cell(by_time, 2, "seconds"), ==, 0.02);
    g_assert_cmpfloat(cell(by_work, 2, "success") + cell(by_time, 2, "success"), ==, 0);
}

static void test_a_record_repeats_its_run(SvBackend backend) {
    sv_test_write("count.pep",
                  "num_ps={H={m};structure=[m ]m;m={var={x};var0=(0);pr={x+1->1|x};};}", -1);
    g_auto(GStrv) changed =
        lines_of("solvarium-cli enps ~/count.pep --steps 6 --last --change 4:x=100 --backend %s",
                 backends[backend]);
    g_assert_cmpstr(changed[1], ==, "6,102");

    g_auto(GStrv) answer = lines_of(EVOLVE "--individuals 4 --change 3:mutation=0.1 --backend %s "
                                           "--run-record ~/first.json",
                                    backends[backend]);
    g_autoptr(JsonObject) first = read_record(sv_test_path("first.json"));
    g_assert_cmpstr(json_object_get_string_member(first, "version"), ==, SV_VERSION);
    JsonObject *change =
        json_array_get_object_element(json_object_get_array_member(first, "changes"), 0);
    g_assert_cmpint(json_object_get_int_member(change, "after"), ==, 3);
    // The number of populations was left to the device, so the CPU must be told.
    g_auto(GStrv) again = lines_of("%s --backend cpu --run-record ~/second.json",
                                   json_object_get_string_member(first, "command"));
    g_autoptr(JsonObject) second = read_record(sv_test_path("second.json"));
    g_assert_cmpstrv(answer, again);
    g_assert_cmpint(json_object_get_int_member(first, "work"), ==,
                    json_object_get_int_member(second, "work"));
}

static void test_mistakes_are_named(void) {
    static const char *const cases[][2] = {
        {"--vary colour=1,2", "no option \"colour\""},
        {"--vary mutation=0.1,7", "from 0 to 1"},
        {"--vary mutation=", "some values"},
        {"--vary seed=1,2", "no option \"seed\""},
        {"--vary mutation=0:1:9000 --vary crossover=0,1", "at most 10000 settings"},
        {"--runs 0", "from 1 to"},
        {"--runs 2 --budget 1min", "a time such as"},
        {"--budget 10", "go with --runs"},
        {"--change 5:individuals=9", "\"individuals\""},
        {"--change mutation=0.1", "AFTER:NAME=VALUE"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *command = g_strconcat(EVOLVE, cases[i][0], NULL);
        g_auto(SvTestRun) run = sv_test_shell(command);
        g_assert_cmpint(run.status, ==, 2);
        sv_assert_contains(run.err, cases[i][1]);
    }
}

int main(int count, char **arguments) {
    sv_test_init(&count, &arguments);
    sv_test_add_on_backends("/experiment/side-by-side", test_trials_equal_lone_runs);
    g_test_add_func("/experiment/summary", test_summary_follows_from_the_rows);
    sv_test_add_on_backends("/experiment/every-command", test_every_command_takes_part);
    g_test_add_func("/experiment/budgets", test_budgets_end_runs);
    sv_test_add_on_backends("/experiment/record", test_a_record_repeats_its_run);
    g_test_add_func("/experiment/mistakes", test_mistakes_are_named);
    return g_test_run();
}
