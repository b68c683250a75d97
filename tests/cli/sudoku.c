// solvarium-cli sudoku, as a user runs it.
#include "tests/engine/sudoku/common.h"

#define EMPTY_SMALL "................\n"

static void test_lines(void) {
    g_autofree char *input =
        g_strconcat(ESCARGOT "\n", &ESCARGOT[1], "\n11..............\n" EMPTY_SMALL, NULL);
    g_auto(SvTestRun) run = sv_test_cli(input, "sudoku", "-", NULL);
    g_assert_cmpint(run.status, ==, 1);
    g_assert_true(g_regex_match_simple(
        "^" ESCARGOT_SOLUTION "\nerror\nunsolvable\n[1-4]{16}\tmultiple\n$", run.out, 0, 0));
    sv_assert_contains(run.err, "<stdin>:2:1: this line has 80 cells");
}

// Several batches, each read while the last is solved.
static void test_long_file(void) {
    enum { LINES = 50000, FAULTY = 40000 };
    g_autoptr(GString) input = g_string_new(NULL), expected = g_string_new(NULL);
    for (int i = 1; i <= LINES; i++) {
        g_string_append(input, ESCARGOT_SOLUTION "\n");
        input->str[input->len - 2 - i % 81] = i == FAULTY ? '?' : '.';
        g_string_append(expected, i == FAULTY ? "error\n" : ESCARGOT_SOLUTION "\n");
    }
    const char *path = sv_test_write("long.txt", input->str, -1);
    g_auto(SvTestRun) run = sv_test_cli(NULL, "sudoku", path, "--threads=2", NULL);
    g_assert_true(g_str_equal(run.out, expected->str));
    sv_assert_contains(run.err, "long.txt:40000:");
}

static void test_first_count_and_rate(void) {
    g_auto(SvTestRun) first = sv_test_cli(EMPTY_SMALL, "sudoku", "-", "--first", NULL);
    g_assert_cmpuint(strlen(first.out), ==, 17);
    g_auto(SvTestRun) count = sv_test_cli(EMPTY_SMALL ESCARGOT, "sudoku", "-", "--count", NULL);
    g_assert_cmpstr(count.out, ==, "288\n1\n");
    g_auto(SvTestRun) capped =
        sv_test_cli(EMPTY_SMALL, "sudoku", "-", "--count", "--limit=9", NULL);
    g_assert_cmpstr(capped.out, ==, "at least 9\n");
    g_auto(SvTestRun) rated = sv_test_cli(ESCARGOT, "sudoku", "-", "--rate", "--explain", NULL);
    sv_assert_contains(rated.out,
                       ESCARGOT_SOLUTION "\textreme\tchains or trial\n# hidden single: ");
}

static void test_conversions(void) {
    static const char *const names[] = {"a.sdk", "a.csv", "a.ss", "a.txt"};
    const char *input = ESCARGOT " =cmd()\n" ESCARGOT_SOLUTION "\n";
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *path = sv_test_path(names[i]);
        g_auto(SvTestRun) to = sv_test_cli(input, "sudoku", "-", "--convert", "-o", path, NULL);
        g_auto(SvTestRun) back = sv_test_cli(NULL, "sudoku", path, "--convert", NULL);
        g_assert_cmpstr(back.out, ==, ESCARGOT "\n" ESCARGOT_SOLUTION "\n");
    }
    g_auto(SvTestRun) csv = sv_test_cli(ESCARGOT " @sum", "sudoku", "-", "--format=csv", NULL);
    sv_assert_contains(csv.out, ESCARGOT "," ESCARGOT_SOLUTION ",unique,,,,\"'@sum\"\n");
    g_auto(SvTestRun) grid = sv_test_cli(ESCARGOT, "sudoku", "-", "--format=grid", NULL);
    sv_assert_contains(grid.out, "7 8 9 | 6 4 3 | 5 2 1\n------+-------+------\n");
    g_auto(SvTestRun) json = sv_test_cli(ESCARGOT " AI", "sudoku", "-", "--json", NULL);
    g_assert_cmpstr(
        json.out, ==,
        "{\"status\": \"unique\", \"line\": 1, \"name\": \"AI\", \"puzzle\": \"" ESCARGOT
        "\", \"solution\": \"" ESCARGOT_SOLUTION "\"}\n");
}

// Every build of the vector kernels must make, shuffle and evolve the same.
static void test_instruction_sets_agree(void) {
    static const char *const sets[] = {"baseline", "avx2", "avx512"};
    g_autofree char *expected = NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(sets); i++) {
        g_setenv("SOLVARIUM_ISA", sets[i], TRUE);
        g_auto(SvTestRun) made = sv_test_cli(NULL, "sudoku", "--generate=3", "--symmetry=full",
                                             "--difficulty=easy", NULL);
        g_auto(SvTestRun) solved = sv_test_cli(made.out, "sudoku", "-", "--shuffle", NULL);
        g_assert_cmpuint(strlen(solved.out), ==, 3 * 82);
        g_auto(SvTestRun) evolved =
            sv_test_cli("3..4............\n"
                        "1....7.9..3..2...8"
                        "...............................................................\n",
                        "sudoku", "-", "--method=ga", "--populations=2", NULL);
        g_assert_cmpint(evolved.status, ==, 0);
        g_autofree char *all = g_strconcat(made.out, solved.out, evolved.out, NULL);
        expected = expected ? expected : g_strdup(all);
        g_assert_cmpstr(all, ==, expected);
    }
    g_unsetenv("SOLVARIUM_ISA");
}

static void test_paper_preset(void) {
    g_auto(SvTestRun) run =
        sv_test_cli(ESCARGOT, "sudoku", "-", "--generations=5", "--preset=paper", NULL);
    g_assert_cmpstr(run.out, ==, "unsolved\n");
    g_assert_cmpstr(run.err, ==, "populations: 7\n");
    g_assert_cmpint(run.status, ==, 3);
}

static void test_misuse(void) {
    static const char *const flags[] = {"--generate=1", "--size=16", "--preset=x", "--format=xml",
                                        "--mutation=2"};
    for (gsize i = 0; i < G_N_ELEMENTS(flags); i++) {
        g_auto(SvTestRun) run = sv_test_cli(NULL, "sudoku", "-", flags[i], NULL);
        g_assert_cmpint(run.status, ==, 2);
    }
    const char *kept = sv_test_write("kept.txt", "old", -1);
    g_auto(SvTestRun) run = sv_test_cli("no puzzle", "sudoku", "-", "-o", kept, NULL);
    g_assert_cmpint(run.status, ==, 1);
    g_autofree char *content = sv_test_read(kept);
    g_assert_cmpstr(content, ==, "old");
}

static void test_setting(void) {
    g_auto(SvTestRun) analysed =
        sv_test_cli("1234341221.3....\n", "sudoku", "-", "--analyse", NULL);
    sv_assert_contains(analysed.out, "1234341221434321\n# solutions: 1\n# redundant: r1c1=1 ");
    g_auto(SvTestRun) open =
        sv_test_cli("12343412........\n", "sudoku", "-", "--analyse", "--diagonal", "--json", NULL);
    sv_assert_contains(open.out, "\"analysis\": {\"solutions\": 1,");
    sv_assert_contains(open.out, "1234341243212143");
    g_auto(SvTestRun) made =
        sv_test_cli(NULL, "sudoku", "--generate", "3", "--technique", "x-wing", NULL);
    g_auto(SvTestRun) explained = sv_test_cli(made.out, "sudoku", "-", "--explain", NULL);
    g_assert_true(g_regex_match_simple("^(\\d{81}\n(#.*\n)*# X-wing: .*\n(#.*\n)*){3}$",
                                       explained.out, 0, 0));
    g_assert_null(strstr(explained.out, "XY-wing"));

    const char *killer = g_test_get_filename(G_TEST_DIST, "..", "resources", "examples", "sudoku",
                                             "killer.sdk", NULL);
    g_auto(SvTestRun) solved = sv_test_cli(NULL, "sudoku", killer, "--rate", NULL);
    g_assert_true(g_regex_match_simple("^\\d{81}\n$", solved.out, 0, 0));
    g_auto(SvTestRun) converted = sv_test_cli(NULL, "sudoku", killer, "--convert", NULL);
    g_auto(SvTestRun) again = sv_test_cli(converted.out, "sudoku", "-", NULL);
    g_assert_cmpstr(again.out, ==, solved.out);
    g_auto(SvTestRun) evolved = sv_test_cli(NULL, "sudoku", killer, "--method", "ga", NULL);
    sv_assert_contains(evolved.err, "only the classic rules");
    g_assert_cmpint(evolved.status, ==, 1);
}

static void test_word_in_a_row(void) {
    g_auto(SvTestRun) run =
        sv_test_cli("1,0,0,0,0,7,0,9,0\n0,3,NaN,0,2,0,0,0,8\n0,0,9,6,0,0,5,0,0\n0,0,5,3,0,0,9,0,"
                    "0\n0,1,0,0,8,0,0,0,2\n"
                    "6,0,0,0,0,4,0,0,0\n3,0,0,0,0,0,0,1,0\n0,4,0,0,0,0,0,0,7\n0,0,7,0,0,0,3,0,0\n",
                    "sudoku", "-", NULL);
    sv_assert_contains(run.err, "<stdin>:2:5: this cell is neither");
    g_assert_cmpstr(run.out, ==, "error\n");
}

int main(int count, char **arguments) {
    sv_test_init(&count, &arguments);
    g_test_add_func("/cli/sudoku/lines", test_lines);
    g_test_add_func("/cli/sudoku/first-count-and-rate", test_first_count_and_rate);
    g_test_add_func("/cli/sudoku/long-file", test_long_file);
    g_test_add_func("/cli/sudoku/conversions", test_conversions);
    g_test_add_func("/cli/sudoku/instruction-sets-agree", test_instruction_sets_agree);
    g_test_add_func("/cli/sudoku/paper-preset", test_paper_preset);
    g_test_add_func("/cli/sudoku/misuse", test_misuse);
    g_test_add_func("/cli/sudoku/setting", test_setting);
    g_test_add_func("/cli/sudoku/word-in-a-row", test_word_in_a_row);
    return g_test_run();
}
