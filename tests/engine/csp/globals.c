// Every global constraint and objective, with every search, against brute force on seeded random
// instances.
#include "tests/engine/csp/common.h"

enum { VARIABLES = 6 };

// In these, V is a variable, T a term, N a number, P one that is not negative, H a term that is
// not, C a condition, O an order, B true or false, S a state and E a formula.
static const char *const templates[] = {
    "<intension>$E</intension>",
    "<intension>eq($V,$T)</intension>",
    "<intension>or($E,$E)</intension>",
    "<intension>iff($E,$E)</intension>",
    "<allDifferent>$T $T $T $T</allDifferent>",
    "<allDifferent>a b c d e</allDifferent>",
    "<allDifferent><list>$V $V $T</list><except>$N</except></allDifferent>",
    "<allDifferent><list>$V $V</list><list>$V $V</list><list>$V "
    "$V</list><except>($P,$P)</except></allDifferent>",
    "<allEqual>$T $T $T</allEqual>",
    "<allEqual><list>$V $V $T</list><except>$N $N</except></allEqual>",
    "<ordered><list>$V $V $T</list><operator>$O</operator></ordered>",
    "<ordered><list>$V $V $V</list><lengths>$N $V</lengths><operator>$O</operator></ordered>",
    "<lex><list>$V $V $T</list><list>$V $V $V</list><operator>$O</operator></lex>",
    "<lex><matrix>(a,b,c)(d,e,$V)</matrix><operator>$O</operator></lex>",
    "<precedence><list>$V $V $V $V</list><values covered='$B'>0 2 1</values></precedence>",
    "<precedence>$V $V $V</precedence>",
    "<sum><list>$T $T $T $V $V</list><coeffs>$N $N $N $N "
    "$V</coeffs><condition>$C</condition></sum>",
    "<sum><list>a b c d e f</list><condition>$C</condition></sum>",
    "<count><list>$V $V $T $V</list><values>$N $V</values><condition>$C</condition></count>",
    "<nValues><list>$V $V $T $V</list><condition>$C</condition></nValues>",
    "<nValues><list>$V $T $V</list><condition>(gt,1)</condition></nValues>",
    "<nValues><list>$V mul($V,9) $V</list><except>$N</except><condition>$C</condition></nValues>",
    "<cardinality><list>$V $V $V $V</list><values closed='$B'>0 1 $V</values><occurs>$V 0..$P "
    "$P</occurs></cardinality>",
    "<minimum><list>$T $V $V</list><condition>$C</condition></minimum>",
    "<maximum><list>$T $V $V</list><condition>$C</condition></maximum>",
    "<element><list startIndex='$N'>$V $T $N $V</list><index>$V</index><value>$V</value></element>",
    "<element><list>$N $N $N</list><index>$V</index><value>$V</value></element>",
    "<element><list>$V $V $V</list><index>$V</index><condition>$C</condition></element>",
    "<element><list>$V $V $V</list><value>$V</value></element>",
    "<element><matrix startRowIndex='1'>($V,$V,$N)($V,$N,$V)</matrix><index>$V "
    "$V</index><value>$V</value></element>",
    "<element><matrix startColIndex='1'>($N,$N)($N,$N)</matrix><index>$V "
    "$V</index><value>$V</value></element>",
    "<channel>a b c $V</channel>",
    "<channel><list startIndex='1'>a b c</list><list>d e f</list></channel>",
    "<channel><list>a b</list><list>d e $V</list></channel>",
    "<channel><list>$V $V $V</list><value>$V</value></channel>",
    "<noOverlap zeroIgnored='$B'><origins>a b c d</origins><lengths>1 $P 1 "
    "$V</lengths></noOverlap>",
    "<noOverlap "
    "zeroIgnored='$B'><origins>(a,b)(c,d)($V,$V)</origins><lengths>($P,1)(2,$H)($H,$P)</lengths></"
    "noOverlap>",
    "<cumulative><origins>a b c $V</origins><lengths>$P $P 2 $V</lengths><heights>$P 2 $H "
    "1</heights><condition>(le,$V)</condition></cumulative>",
    "<cumulative><origins>a b c d</origins><lengths>1 2 $P 1</lengths><ends>$V add(b,2) $T "
    "add(d,1)</ends><heights>2 2 $P 2</heights><condition>(lt,4)</condition></cumulative>",
    "<cumulative><origins>a b c d e</origins><lengths>1 2 $P 1 $P</lengths><heights>1 2 $P 1 "
    "$P</heights><condition>(le,3)</condition></cumulative>",
    "<binPacking><list>$V $V $V $V</list><sizes>$P 1 2 "
    "$P</sizes><condition>$C</condition></binPacking>",
    "<binPacking><list>$V $V $V</list><sizes>$P 1 2</sizes><loads>$V $V</loads></binPacking>",
    "<binPacking><list>$V $V $V</list><sizes>$P 1 2</sizes><limits>$P $V 2 "
    "$P</limits></binPacking>",
    "<binPacking><list>$V $V $V</list><sizes>$P 1 2</sizes><conditions "
    "startIndex='1'>$C$C</conditions></binPacking>",
    "<knapsack><list>$V $V $V</list><weights>$P $P 1</weights><condition>$C</condition><profits>$P "
    "2 $P</profits><condition>$C</condition></knapsack>",
    "<circuit>a b c d</circuit>",
    "<circuit><list startIndex='-1'>a b c d e</list><size>$V</size></circuit>",
    "<instantiation><list>$V $V</list><values>$Px2</values></instantiation>",
    "<clause>$V not($V) not($V)</clause>",
    "<regular><list>$V $V $V "
    "$V</list><transitions>(p,0,$S)(p,1,$S)(p,$N,$S)(q,1,$S)(q,$N,$S)(q,2,$S)(r,0,$S)(r,$P,$S)</"
    "transitions><start>p</start><final>$S q</final></regular>",
    "<mdd><list>$V $V "
    "$V</list><transitions>(r,0,m)(r,$P,n)(m,$P,x)(m,1,y)(n,2,y)(x,$P,t)(y,$P,t)(y,1,t)</"
    "transitions></mdd>",
    "<slide circular='$B'><list offset='2'>a b c d e "
    "f</list><intension>$O(add(%0,%1),add(%2,$P))</intension></slide>",
    "<extension><list>$V $V "
    "$V</list><supports>($P,*,$P)(1,$P,$P)(*,2,$N)(0,0,*)</supports></extension>",
    "<extension><list>$V $V $V</list><conflicts>($P,*,$P)(1,$P,$P)(*,2,$N)</conflicts></extension>",
};

static const char *const objectives[] = {
    ">$T",
    " type='sum'><list>$V $T $V $V</list><coeffs>$N $N $N $N</coeffs>",
    " type='maximum'>$T $V $V",
    " type='minimum'><list>$V $V $V</list><coeffs>$N 2 $N</coeffs>",
    " type='nValues'>$V $V $V $T",
    " type='product'>$V $V $V"};

#define PICK(...) \
    pick(random, (const char *[]){__VA_ARGS__}, G_N_ELEMENTS(((const char *[]){__VA_ARGS__})))

static const char *pick(GRand *random, const char *const *choices, guint count) {
    return choices[below(random, count)];
}

static const char *choice_for(GRand *random, char letter) {
    switch (letter) {
    case 'V': return PICK("a", "b", "c", "d", "e", "f");
    case 'N': return PICK("-2", "-1", "0", "1", "2", "3");
    case 'P': return PICK("0", "1", "2", "3");
    case 'H': return PICK("abs($V)", "$P");
    case 'T':
        return PICK("$V", "$V", "$V", "$V", "add($V,$N)", "sub($V,$V)", "mul($V,$V)", "dist($V,$V)",
                    "lt($V,$V)", "div($V,$V)", "mod(add($V,$V),$V)", "if(eq($V,$N),$V,$N)",
                    "min($V,$V,$N)", "sqr($V)", "pow($V,3)",
                    "div(mul($V,$V,$V,$V,5000),add($V,$N))", "mod(mul($V,$V,9000),7)",
                    "abs(sub(mul($V,7000),mul($V,$V,$V)))");
    case 'E':
        return PICK("$O($T,$T)", "eq($T,$T)", "ne($T,$T)", "ne($V,$V,$V)", "eq($V,$V,$V)",
                    "in($T,set($N,$V))", "notin($V,set($N,$N))", "and($O($V,$V),ne($V,$N))",
                    "xor($V,eq($V,$V),$O($V,$V))", "imp(eq($V,$N),$O(add($V,$V),$V))", "not($E)",
                    "iff($V,$V,$O($V,$N))");
    case 'C':
        return PICK("($O,$N)", "($O,$V)", "(eq,$V)", "(eq,$P)", "(ne,$V)", "(in,1..3)",
                    "(notin,{0,2})");
    case 'O': return PICK("lt", "le", "ge", "gt");
    case 'S': return PICK("p", "q", "r");
    default: return PICK("true", "false");
    }
}

static void fill(GString *out, GRand *random, const char *template) {
    for (const char *c = template; *c; c++)
        if (*c == '$')
            fill(out, random, choice_for(random, *++c));
        else
            g_string_append_c(out, *c);
}

// Each seed has its own kind of constraint; and most, one or two others.
static char *random_instance(guint seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    GString *text = g_string_new("<instance><variables>");
    for (int i = 0; i < VARIABLES; i++)
        g_string_append_printf(
            text, "<var id='%c'>%s</var>", 'a' + i,
            PICK("0..3", "0..3", "0..3", "-1..3", "0 1", "-2 0 1 3", "1..2", "0..2"));
    fill(g_string_append(text, "</variables><constraints>"), random,
         templates[seed % G_N_ELEMENTS(templates)]);
    for (guint more = below(random, 3); more > 0; more--)
        fill(text, random, pick(random, templates, G_N_ELEMENTS(templates)));
    const char *sense = PICK("minimize", "maximize");
    g_string_append_printf(text, "</constraints><objectives><%s", sense);
    fill(text, random, pick(random, objectives, G_N_ELEMENTS(objectives)));
    g_string_append_printf(text, "</%s></objectives></instance>", sense);
    return g_string_free(text, FALSE);
}

// Clause learning refuses large products, and what can only be evaluated.
static gboolean takes(SvCspMethod method, const char *text) {
    if (method == SV_CSP_METHOD_SAT)
        return !strstr(text, "000") &&
               !(strstr(text, "<intension>") && (strstr(text, "div(") || strstr(text, "mod(")));
    return method != SV_CSP_METHOD_FLA ||
           !(strstr(text, "<circuit>") || strstr(text, "<transitions>"));
}

static void test_against_brute_force(SvBackend backend) {
    guint solvable = 0, instances = G_N_ELEMENTS(templates) * (g_test_thorough()           ? 100
                                                               : backend == SV_BACKEND_GPU ? 2
                                                                                           : 8);
    for (guint seed = 0; seed < instances; seed++) {
        g_autofree char *text = random_instance(seed);
        if (g_test_verbose())
            g_test_message("%s", text);
        g_autoptr(SvCspProblem) problem = read_text(text);
        g_autoptr(GString) written = sv_csp_write(problem);
        g_autoptr(SvCspProblem) again = read_text(written->str);
        gint64 best = 0;
        guint with_cost = count_and_optimise(problem, &best);
        sv_csp_set_objective(problem, NULL, FALSE);
        guint count = count_by_brute_force(problem);
        solvable += count > 0;
        const SvCspMethod methods[] = {SV_CSP_METHOD_FLA, SV_CSP_METHOD_CP, SV_CSP_METHOD_SAT};
        for (gsize i = 0; i < (backend == SV_BACKEND_GPU ? 1 : G_N_ELEMENTS(methods)); i++) {
            if (!takes(methods[i], text))
                continue;
            assert_solves(problem, backend,
                          (SvCspOptions){seed % 2 ? SV_CSP_COUNT : SV_CSP_ALL, methods[i]}, count);
            g_auto(Solved) solved = solve(again, backend, (SvCspOptions){SV_CSP_FIRST, methods[i]});
            g_assert_cmpint(solved.answer->status, ==,
                            with_cost ? SV_CSP_OPTIMUM : SV_CSP_UNSATISFIABLE);
            g_assert_cmpint(solved.cost, ==, best);
        }
    }
    g_assert_cmpuint(solvable, >, instances / 2);
}

// Only bounds are kept of these, and a step of one would never end.
static void test_vast_domains(void) {
    g_autoptr(SvCspProblem) problem = read_text(
        "<instance><variables><var id='x'>0..1000000000000</var><var id='y'>-5..-1 "
        "70000..1000000000000</var><var id='z'>1..900000</var></variables>"
        "<constraints><sum><list>x y</list><coeffs>1 "
        "2</coeffs><condition>(le,1000000000000)</condition></sum><intension>ge(y,0)</intension>"
        "<allDifferent>z "
        "y</allDifferent><intension>eq(div(z,7),10000)</intension></"
        "constraints><objectives><maximize>sub(x,z)</maximize></objectives></instance>");
    g_auto(Solved) solved = solve(problem, SV_BACKEND_CPU, (SvCspOptions){SV_CSP_FIRST});
    g_assert_cmpint(solved.answer->status, ==, SV_CSP_OPTIMUM);
    g_assert_cmpint(solved.cost, ==, 1000000000000 - 140000 - 70001);
}

// The shortest ruler with nine marks is 44 long. The rivals get to start, and with one thread they
// take turns.
static void test_portfolio(void) {
    g_autoptr(GString) text = g_string_new(
        "<instance><variables><array id='x' size='[9]'>0..60</array></variables><constraints>"
        "<ordered><list>x[]</list><operator>lt</operator></ordered><intension>eq(x[0],0)</"
        "intension>"
        "<intension>lt(x[1],sub(x[8],x[7]))</intension><allDifferent>");
    for (int i = 0; i < 9; i++)
        for (int j = 0; j < i; j++)
            g_string_append_printf(text, " sub(x[%d],x[%d])", i, j);
    g_autoptr(SvCspProblem) problem =
        read_text(g_string_append(text, "</allDifferent></constraints><objectives><minimize>x[8]</"
                                        "minimize></objectives></instance>")
                      ->str);
    for (int threads = 1; threads <= 3; threads += 2) {
        g_autoptr(SvJob) job = sv_csp_job_new(problem, &(SvJobOptions){SV_BACKEND_AUTO, threads, 1},
                                              &(SvCspOptions){SV_CSP_FIRST});
        g_autoptr(GPtrArray) results = sv_test_run_job(job);
        g_assert_cmpint(((const SvCspAnswer *)sv_job_answer(job))->status, ==, SV_CSP_OPTIMUM);
        g_assert_cmpint(
            sv_csp_score(problem, g_bytes_get_data(results->pdata[results->len - 1], NULL)), ==,
            44);
    }
}

// A sum of fewer than three terms is padded with zeros for the clauses.
static void test_short_sums_as_clauses(void) {
    g_autoptr(SvCspProblem) problem = read_text(
        "<instance><variables><array id='x' size='[3]'>0..20</array></variables><constraints>"
        "<allDifferent>sub(x[1],x[0]) sub(x[2],x[0]) sub(x[2],x[1])</allDifferent>"
        "<ordered><list>x[]</list><operator>lt</operator></ordered></constraints></instance>");
    g_auto(Solved) solved =
        solve(problem, SV_BACKEND_CPU, (SvCspOptions){SV_CSP_COUNT, SV_CSP_METHOD_SAT});
    g_assert_cmpstr(solved.answer->count, ==, "1230"); // 1,330 triples, less 100 evenly spaced
}

void add_global_tests(void) {
    g_test_add_func("/csp/short-sums-as-clauses", test_short_sums_as_clauses);
    sv_test_add_on_backends("/csp/globals", test_against_brute_force);
    g_test_add_func("/csp/vast-domains", test_vast_domains);
    g_test_add_func("/csp/portfolio", test_portfolio);
}
