// solvarium-cli csp, as a user runs it.
#include "tests/support.h"

#include <json-glib/json-glib.h>

#define XCSP3(variables, constraints)                             \
    "<instance format='XCSP3' type='CSP'>\n<variables>" variables \
    "</variables>\n<constraints>" constraints "</constraints></instance>"
#define XYZ "<var id='x'>0..2</var><var id='y' as='x'/><var id='z' as='x'/>"
#define XCSP2(definitions, constraints)                                                 \
    "<instance><presentation format='XCSP 2.1'/><domains><domain name='D'>-1 "          \
    "1..2</domain></domains>\n<variables>"                                              \
    "<variable name='A' domain='D'/><variable name='B' domain='D'/><variable name='C' " \
    "domain='D'/></variables>\n" definitions "<constraints>" constraints                \
    "</constraints></instance>"
#define FIVE_CYCLE "c a ring\np edge 5 5\ne 1 2\ne 2 3\ne 3 4\ne 4 5\ne 5 1\n"

// The counts were worked out on paper.
static void test_formats(void) {
    static const char *const cases[][2] = {
        {XCSP3(XYZ, "<allDifferent>x y z</allDifferent>"), "6"},
        {XCSP3(XYZ, "<allDifferent><list>x y z</list><except>0</except></allDifferent>"), "13"},
        {XCSP3(XYZ, "<block><intension><function>lt(x,y)</function></intension></block>"), "9"},
        {XCSP3(XYZ, "<intension>in(add(x,y,z),set(0,6))</intension>"), "2"},
        {XCSP3(XYZ, "<intension>or(eq(y,0),eq(div(x,y),2))</intension>"), "12"},
        {XCSP3(XYZ, "<extension><list>x y z</list><supports>(0,*,1)(0,0,*)</supports></extension>"),
         "5"},
        {XCSP3(XYZ,
               "<extension><list>x y z</list><conflicts>(0,*,1)(0,0,*)</conflicts></extension>"),
         "22"},
        {XCSP3(XYZ, "<extension><list>x</list><supports>-5..0 2</supports></extension>"), "18"},
        {XCSP3(XYZ, "<extension><list>x y</list><supports/></extension>"), "0"},
        {XCSP3("<array id='m' size='[3][3]'>1..3</array>",
               "<allDifferent><matrix>m[][]</matrix></allDifferent>"),
         "12"},
        {XCSP3("<array id='m' size='[2][2]'>0 1</array>",
               "<allDifferent><list>m[0][]</list><list>m[1][]</list></allDifferent>"),
         "12"},
        {XCSP3("<array id='a' size='[4]'><domain for='a[0..1]'>1..4</domain><domain "
               "for='others'>0..9</domain></array>",
               "<group><intension>eq(%0,add(%...))</intension><args>3 a[0..1]</args></group>"),
         "2"},
        {XCSP3(
             "<var id='p' type='symbolic'>red green blue</var><var id='q' as='p' type='symbolic'/>",
             "<intension>ne(p,q)</intension><intension>ne(p,red)</intension>"),
         "4"},
        {XCSP2("<relations><relation name='R' arity='2' semantics='supports'>-1 1|1 2|7 "
               "7</relation></relations>",
               "<constraint scope='A B' reference='R'/><constraint scope='B C' reference='R'/>"),
         "1"},
        {XCSP2("<predicates><predicate name='P'><parameters>int X int Y int "
               "K</parameters><expression><functional>eq(sub(X,Y),K)</functional></expression></"
               "predicate></predicates>",
               "<constraint scope='A B' reference='P'><parameters>B A 3</parameters></constraint>"),
         "3"},
        {XCSP2("", "<constraint scope='A B' reference='global:allDifferent'><parameters>[A B "
                   "2]</parameters></constraint>"),
         "6"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(SvTestRun) run = sv_test_cli(cases[i][0], "csp", "-", "--count", NULL);
        g_autofree char *line = g_strdup_printf("d FOUND SOLUTIONS %s\n", cases[i][1]);
        g_assert_cmpstr(run.err, ==, "");
        sv_assert_contains(run.out, line);
        g_assert_cmpint(run.status, ==, 0);
    }
}

static void test_bad_input_leaves_no_output(void) {
    static const char *const cases[][2] = {
        {XCSP3(XYZ, "<intension>lt(x,w)</intension>"), ":3:30: there is no variable \"w\""},
        {XCSP3(XYZ, "<intension>lt(x)</intension>"), ":3:25: \"lt\" takes 2 operands, not 1"},
        {XCSP3(XYZ, "<sum><list>x y</list></sum>"), ":3:14: <sum> needs <condition>"},
        {XCSP3(XYZ, "<stretch/>"), ":3:14: the constraint \"stretch\" is not supported"},
        {XCSP3(XYZ, "<sum><list>x y</list><coeffs>1</coeffs><condition>(le,1)</condition></sum>"),
         "has 1 items, and should have 2"},
        {"var 1..3: x;\nvar set of 1..3: s;\nsolve satisfy;",
         ":2:1: set variables are not supported"},
        {"var 1..3: x;\nconstraint int_le(x,z);", ":2:21: there is no variable \"z\""},
        {"var 1..3: x;\nconstraint int_le(x,2);", "expected a solve item"},
        {XCSP3(XYZ, "<extension><list>x y</list><supports>(0,1,2)</supports></extension>"),
         ":3:55: this tuple should have 2 values"},
        {XCSP3(XYZ, "<intension>eq(pow(x,99),1)</intension>"), "could overflow"},
        {XCSP3(XYZ, "<group><intension>lt(%0,%2)</intension><args>x y</args></group>"),
         "needs more than these 2 arguments"},
        {XCSP3("<var id='p' type='symbolic'>a b</var>", "<intension>lt(p,a)</intension>"),
         "needs numbers"},

        {XCSP3("<var id='x'>1.5</var>", ""), ":2:24: expected a whole number"},
        {XCSP3(XYZ XYZ, ""), "declared twice"},
        {"<instance type='COP'><variables/><objectives/></instance>",
         "needs <minimize> or <maximize>"},
        {XCSP2("", "<constraint scope='A' reference='global:among'/>"),
         "\"among\" is not supported"},
        {"<instance>\n<variables>", ":2:"},
        {"p edge 3 3\ne 1 2\ne 2 4\n", ":3:5: vertices are numbered from 1 to 3"},
        {"p edge 3 3\ne 1 2\n", "ends after 1 of the 3 edges"},
        {"var 1..3: x;\ninclude \"globals.mzn\";\n", ":2:1: this is not FlatZinc"},
    };
    const char *output = sv_test_path("out.txt");
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(SvTestRun) run =
            sv_test_cli(NULL, "csp", sv_test_write("bad.xml", cases[i][0], -1), "-o", output, NULL);
        sv_assert_contains(run.err, "bad.xml:");
        sv_assert_contains(run.err, cases[i][1]);
        g_assert_cmpint(run.status, ==, 1);
        g_assert_false(g_file_test(output, G_FILE_TEST_EXISTS));
    }
}

static void test_competition_lines(void) {
    g_auto(SvTestRun) run = sv_test_cli(
        XCSP3("<array id='a' size='[2]'>4 9</array>", "<intension>gt(a[0],a[1])</intension>"),
        "csp", "--all", "-", NULL);
    g_assert_cmpstr(run.out, ==,
                    "v <instantiation type=\"solution\"> <list> a[] </list> <values> 9 4 </values> "
                    "</instantiation>\ns SATISFIABLE\nd FOUND SOLUTIONS 1\n");
}

static void test_colouring(void) {
    g_auto(SvTestRun) fewest = sv_test_cli(FIVE_CYCLE, "csp", "-", NULL);
    g_assert_true(g_str_has_prefix(fewest.out, "o 3\nv "));
    g_assert_true(g_str_has_suffix(fewest.out, "s OPTIMUM FOUND\n"));
    g_auto(SvTestRun) two = sv_test_cli(FIVE_CYCLE, "csp", "-", "--colors", "2", NULL);
    g_assert_cmpstr(two.out, ==, "s UNSATISFIABLE\n");
    g_auto(SvTestRun) three =
        sv_test_cli(FIVE_CYCLE, "csp", "-", "--colors", "3", "--all", "--json", NULL);
    g_autoptr(JsonNode) json = json_from_string(three.out, NULL);
    g_assert_cmpstr(json_object_get_string_member(json_node_get_object(json), "count"), ==, "30");
    g_assert_cmpuint(json_array_get_length(
                         json_object_get_array_member(json_node_get_object(json), "solutions")),
                     ==, 30);
}

static void test_reduce(void) {
    g_auto(SvTestRun) run =
        sv_test_cli(XCSP3(XYZ, "<intension>lt(x,y)</intension>"), "csp", "-", "--reduce", NULL);
    sv_assert_contains(run.out, "<var id=\"x\"> 0 1 </var>\n    <var id=\"y\"> 1 2 </var>");
}

static void test_stopped_count_says_so(void) {
    g_auto(SvTestRun) run = sv_test_cli(
        XCSP3("<array id='a' size='[40]'>1..40</array>", "<allDifferent>a[]</allDifferent>"), "csp",
        "-", "--count", "--timeout", "0.1", NULL);
    g_assert_cmpint(run.status, ==, 3);
    g_assert_null(strstr(run.out, "FOUND SOLUTIONS"));
    sv_assert_contains(run.out, "d INCOMPLETE");
}

static void test_usage(void) {
    static const char *const cases[][2] = {{"--method", "best"},
                                           {"--count", "--all"},
                                           {"--threads", "-1"},
                                           {"--count", "--stats"},
                                           {"--colors", "0"}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(SvTestRun) run = sv_test_cli(NULL, "csp", sv_test_write("ring.col", FIVE_CYCLE, -1),
                                            cases[i][0], cases[i][1], NULL);
        g_assert_cmpint(run.status, ==, 2);
    }
    g_auto(SvTestRun) devices = sv_test_cli(NULL, "devices", NULL);
    sv_assert_contains(devices.out, "\nGPU");
}

static char *run_minizinc(const char *model, const char *flag, const char *library) {
    char *out = NULL;
    int status;
    const char *command[] = {
        "minizinc", "--solver", "solvarium", sv_test_write("model.mzn", model, -1),
        flag,       library,    NULL};
    g_assert_true(g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out,
                               NULL, &status, NULL));
    g_assert_cmpint(status, ==, 0);
    return out;
}

// Each of the library's globals must have as many solutions as MiniZinc's own decomposition. They
// are all as long.
static void test_minizinc(void) {
    static const char *const globals[] = {
        "alldifferent(x)",
        "alldifferent_except_0(x)",
        "count_eq(x, x[0], x[1])",
        "nvalue(x[0], x)",
        "x[0] = max(x) - min(x)",
        "circuit(x)",
        "inverse([x[0] + 1, x[1] + 1], [x[2] + 1, x[3] + 1])",
        "lex_less([x[0], x[1]], [x[2], x[3], 1])",
        "lex_lesseq([x[0], x[1]], [x[2], x[3]])",
        "cumulative(array1d(x), [1, 2, 2, x[0]], [1, 1, 2, 1], 2)",
        "disjunctive([x[0], x[1], x[2]], [2, 1, x[3]])",
        "disjunctive_strict([x[0], x[1], x[2]], [2, 1, x[3]])",
        "diffn([x[0], x[1]], [x[2], x[3]], [2, x[0]], [1, 2])",
        "table([x[0], x[3]], [| 0, 1 | 2, 2 |])",
        "regular(x, 2, 3, [| 1, 2, 0 | 0, 2, 1 |], 1, {2})"};
    for (gsize i = 0; i < G_N_ELEMENTS(globals); i++) {
        g_autofree char *model = g_strdup_printf(
            "include \"globals.mzn\"; array[0..3] of var 0..3: x; constraint %s;", globals[i]);
        g_autofree char *ours = run_minizinc(model, "-a", NULL);
        g_autofree char *theirs = run_minizinc(model, "-a", "-Gstd");
        g_assert_true(g_str_has_suffix(ours, "----------\n==========\n"));
        g_assert_cmpuint(strlen(ours), ==, strlen(theirs));
    }
    g_autofree char *best = run_minizinc(
        "var 1..9: a; var bool: p; constraint p <-> a mod 4 = 0; solve maximize a + 5 * p;", NULL,
        NULL);
    g_assert_cmpstr(best, ==, "a = 8;\np = true;\n----------\n==========\n");
    g_autofree char *none = run_minizinc(
        "include \"alldifferent.mzn\"; array[1..3] of var 1..2: x; constraint alldifferent(x);",
        NULL, NULL);
    g_assert_cmpstr(none, ==, "=====UNSATISFIABLE=====\n");
}

int main(int count, char **arguments) {
    sv_test_init(&count, &arguments);
    g_test_add_func("/csp/formats", test_formats);
    g_test_add_func("/csp/bad-input", test_bad_input_leaves_no_output);
    g_test_add_func("/csp/competition-lines", test_competition_lines);
    g_test_add_func("/csp/colouring", test_colouring);
    g_test_add_func("/csp/reduce", test_reduce);
    g_test_add_func("/csp/stopped", test_stopped_count_says_so);
    g_test_add_func("/csp/usage", test_usage);
    g_test_add_func("/cli/csp/minizinc", test_minizinc);
    return g_test_run();
}
