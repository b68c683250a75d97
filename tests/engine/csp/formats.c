// What the formats mean, against counts worked out by hand; and constraints as people type them.
#include "tests/engine/csp/common.h"

#include "engine/csp/generate.h"
#include "engine/csp/infix.h"

static void assert_count(const char *text, guint count) {
    g_autoptr(SvCspProblem) problem = read_text(text);
    g_assert_cmpuint(count_by_brute_force(problem), ==, count);
    assert_solves(problem, SV_BACKEND_CPU, (SvCspOptions){SV_CSP_COUNT}, count);
}

static void test_meanings(void) {
    static const struct {
        const char *constraint;
        guint count; // on a, b, c in 0..2
    } cases[] = {
        {"<circuit>a b c</circuit>", 5},
        {"<circuit><list>a b c</list><size>3</size></circuit>", 2},
        {"<channel>a b c</channel>", 4},
        {"<precedence>a b c</precedence>", 5},
        {"<nValues><list>a b c</list><condition>(eq,2)</condition></nValues>", 18},
        {"<ordered><list>a b c</list><operator>le</operator></ordered>", 10},
        {"<lex><list>a b</list><list>b c</list><operator>lt</operator></lex>", 12},
        {"<noOverlap><origins>a b c</origins><lengths>2 1 0</lengths></noOverlap>", 12},
        {"<cumulative><origins>a b "
         "c</origins><lengths>1x3</lengths><heights>1x3</heights><condition>(le,2)</condition></"
         "cumulative>",
         24},
        {"<binPacking><list>a b c</list><sizes>2 2 "
         "1</sizes><condition>(le,3)</condition></binPacking>",
         18},
        {"<cardinality><list>a b c</list><values>0 1</values><occurs>1 1..2</occurs></cardinality>",
         9},
        {"<element><list startIndex='1'>b c</list><index>a</index><value>2</value></element>", 6},
        {"<slide circular='true'><list>a b c</list><intension>ne(%0,%1)</intension></slide>", 6},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text =
            g_strdup_printf("<instance><variables><var id='a'>0..2</var><var id='b' as='a'/><var "
                            "id='c' as='a'/></variables><constraints>%s</constraints></instance>",
                            cases[i].constraint);
        assert_count(text, cases[i].count);
    }
}

static void test_xcsp2_globals(void) {
    static const struct {
        const char *name, *parameters;
        guint count;
    } cases[] = {{"weightedSum", "[ { 1 A } { 2 B } ] <ge/> 5", 2},
                 {"element", "A [ B 2 ] 2", 4},
                 {"cumulative", "[ { A 2 <nil/> 1 } { <nil/> 1 B 1 } ] 1", 6}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text =
            g_strdup_printf("<instance><presentation/><domains><domain "
                            "name='D'>0..2</domain></domains><variables><variable name='A' "
                            "domain='D'/><variable name='B' domain='D'/></variables>"
                            "<constraints><constraint scope='A B' "
                            "reference='global:%s'><parameters>%s</parameters></constraint></"
                            "constraints></instance>",
                            cases[i].name, cases[i].parameters);
        assert_count(text, cases[i].count);
    }
}

static void test_flatzinc(void) {
    static const struct {
        const char *constraint;
        guint count; // on x, y in 0..2 and p
    } cases[] = {
        {"int_lin_le([1,-1],[x,y],-1)", 6},
        {"int_lin_eq_reif([1,1],[x,y],2,p)", 9},
        {"int_le_imp(x,y,p)", 15},
        {"int_div(2,x,y)", 4},
        {"int_mod(x,2,y)", 6},
        {"array_int_element(x,[2,0],y)", 4},
        {"set_in_reif(x,{0,2},p)", 9},
        {"bool_clause([],[p])", 9},
        {"bool2int(p,x)", 6},
        {"array_int_maximum(1,[x,y])", 6},
        {"solvarium_table([x,1,y],[0,1,2,1,0,1,2,1,2])", 4},
        {"solvarium_regular([x,y],2,[2,1,0,2],1,2..2)", 4},
        {"solvarium_circuit([x,y],1)", 2},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strdup_printf(
            "%% a comment\r\nvar 0..2: x :: output_var;\nvar {0,1,2}: y :: odd(\"a;b\", 1.5);\nvar "
            "bool: p;\nconstraint %s :: domain;\nsolve satisfy;\n",
            cases[i].constraint);
        assert_count(text, cases[i].count);
    }
}

static void test_unbounded_variables(void) {
    g_autoptr(SvCspProblem) implied =
        read_text("var 1..3: x; var int: y; var int: z;\nconstraint int_times(y,y,z);constraint "
                  "int_lin_eq([2,-1],[x,y],0);solve maximize z;");
    g_auto(Solved) best = solve(implied, SV_BACKEND_CPU, (SvCspOptions){SV_CSP_FIRST});
    g_assert_cmpint(best.answer->status, ==, SV_CSP_OPTIMUM);
    g_assert_cmpint(best.cost, ==, 36);
    g_autoptr(SvCspProblem) open = read_text("var int: x;\nsolve maximize x;");
    g_auto(Solved) unproved = solve(open, SV_BACKEND_CPU, (SvCspOptions){SV_CSP_FIRST});
    g_assert_cmpint(unproved.answer->status, ==, SV_CSP_SATISFIABLE);
    g_assert_true(unproved.answer->hit_assumed_bounds);
}

static void test_typed_constraints(void) {
    static const struct {
        const char *text;
        guint count; // on a, b, c in 0..2
    } cases[] = {{"a + b <= c", 10},
                 {"abs(a - b) != 2", 21},
                 {"a - (b - c) = 0", 6},
                 {"a < b -> b < c", 19},
                 {"not a = b and c in {0, 2}", 12},
                 {"-a * 2 + b % 2 > -c ^ 2", 11},
                 {"allDifferent(a, b, c + 1)", 10},
                 {"sum(2 * a, b, c) <= 2", 7},
                 {"[b, c, 1][a] = 1", 15},
                 {"(a, b, c) in {(0, *, 1), (2, 2, 2)}", 4},
                 {"(a, b) notin {(0, 1)}", 24}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(SvCspProblem) problem =
            read_model("<var id='a'>0..2</var><var id='b'>0..2</var><var id='c'>0..2</var>", "");
        sv_csp_add_constraint(problem, sv_csp_parse_constraint(problem, cases[i].text, NULL));
        g_assert_cmpuint(count_by_brute_force(problem), ==, cases[i].count);
        g_autofree char *described = sv_csp_describe(problem, sv_csp_constraint(problem, 0));
        sv_csp_replace_constraint(problem, 0, sv_csp_parse_constraint(problem, described, NULL));
        g_assert_cmpuint(count_by_brute_force(problem), ==, cases[i].count);
    }
}

// Version 1 kept them in an element, at which other solvers stop.
static void test_notes_of_each_version(void) {
    g_autoptr(SvCspProblem) old =
        read_text("<instance format='XCSP3' type='CSP'><variables><var id='a'>1..2</var><var "
                  "id='b'>1..2</var>"
                  "</variables><constraints><intension>ne(a,b)</intension></constraints>\n"
                  "<solvarium version='1' colours='fewest'>\n a -1.5 20\n</solvarium></instance>");
    g_autoptr(GString) text = sv_csp_write(old);
    sv_assert_contains(text->str, "</constraints>\n</instance>\n<!-- solvarium version=\"2\"");
    g_autoptr(SvCspProblem) new = read_text(text->str);
    g_assert_true(new->wants_fewest_colours && !sv_csp_variable(new, 1)->placed);
    g_assert_cmpfloat(sv_csp_variable(new, 0)->x, ==, -1.5);
    g_assert_cmpfloat(sv_csp_variable(new, 0)->y, ==, 20);
}

// Solvarium 0.1.0 saved this file. Nothing changes but the form of its notes.
static void test_version_1_opens_whole(void) {
    g_autofree char *saved =
        sv_test_read(g_test_get_filename(G_TEST_DIST, "data", "csp", "version-1.xml", NULL));
    g_autoptr(SvCspProblem) problem = read_text(saved);
    g_autoptr(GString) written = sv_csp_write(problem);
    g_auto(GStrv) parts = g_strsplit(saved, "  <solvarium version=\"1\">\n", 2);
    g_autoptr(GString) notes = g_string_new(parts[1]);
    g_string_replace(notes, "  </solvarium>\n</instance>", "-->", 1);
    g_string_replace(notes, "    ", "  ", 0);
    g_autofree char *expected =
        g_strconcat(parts[0], "</instance>\n<!-- solvarium version=\"2\"\n", notes->str, NULL);
    g_assert_cmpstr(written->str, ==, expected);
}

static void test_names_that_xcsp3_forbids(void) {
    g_autoptr(SvCspProblem) problem =
        read_model("<var id='Zürich'>0 1</var><var id='Zurich'>0 1</var><var id='東'>0 1</var><var "
                   "id='西'>0 1</var>"
                   "<array id='a&lt;b' size='[2]'>0 1</array>",
                   "<allDifferent>Zürich Zurich 東 西 a&lt;b[1]</allDifferent>");
    g_autoptr(GString) text = sv_csp_write(problem);
    sv_assert_contains(text->str, "<allDifferent> Zurich_2 Zurich v_ v__2 a_b[1] <");
}

static void test_generators(void) {
    g_autoptr(SvCspProblem) queens = sv_csp_queens(6);
    g_assert_cmpuint(count_by_brute_force(queens), ==, 4);
    g_autoptr(SvCspProblem) network = sv_csp_random(10, 4, 0.4, 0.25, 1);
    g_assert_cmpuint(network->constraints->len, ==, 18);
    g_assert_cmpuint(sv_csp_constraint(network, 0)->table->rows, ==, 4);
}

void add_format_tests(void) {
    g_test_add_func("/csp/meanings", test_meanings);
    g_test_add_func("/csp/xcsp2-globals", test_xcsp2_globals);
    g_test_add_func("/csp/flatzinc", test_flatzinc);
    g_test_add_func("/csp/unbounded", test_unbounded_variables);
    g_test_add_func("/csp/typed", test_typed_constraints);
    g_test_add_func("/csp/notes", test_notes_of_each_version);
    g_test_add_func("/csp/version-1", test_version_1_opens_whole);
    g_test_add_func("/csp/forbidden-names", test_names_that_xcsp3_forbids);
    g_test_add_func("/csp/generators", test_generators);
}
