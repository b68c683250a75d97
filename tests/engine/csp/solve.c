// The solver against brute force, on seeded random problems.
#include "tests/engine/csp/common.h"

static void add_random_term(GRand *random, GArray *nodes, guint variables, int depth) {
    if (depth == 0 || below(random, 4) == 0) {
        gboolean constant = below(random, 4) == 0;
        sv_csp_nodes_add(nodes, constant ? SV_OP_CONSTANT : SV_OP_VARIABLE, 0,
                         constant ? (int)below(random, 5) - 1 : (int)below(random, variables));
        return;
    }
    SvCspOperator op = SV_OP_NEG + below(random, SV_OP_COUNT - SV_OP_NEG);
    const SvCspOperatorInfo *info = sv_csp_operator_info(op);
    guint extra = below(random, 3), count = MIN(info->least_operands + extra, info->most_operands);
    for (guint i = 0; i < count; i++)
        add_random_term(random, nodes, variables, op == SV_OP_POW ? 0 : depth - 1);
    sv_csp_nodes_add(nodes, op, count, 0);
}

static SvCspConstraint *random_table(GRand *random, const SvCspProblem *problem, guint width) {
    guint scope[4], cases = 1;
    for (guint i = 0; i < width; i++)
        cases *= sv_csp_variable(problem, scope[i] = below(random, problem->variables->len))
                     ->domain->size;
    gboolean conflicts = below(random, 2), starred = below(random, 3) == 0;
    guint rows = MIN(cases, 3000) * (conflicts ? 1 : 6) / (starred ? 12 : 4);
    g_autofree gint64 *values = g_new(gint64, rows * width);
    for (guint i = 0; i < rows * width; i++) {
        const SvDomain *domain = sv_csp_variable(problem, scope[i % width])->domain;
        values[i] =
            starred && below(random, 9) == 0
                ? SV_CSP_ANY
                : sv_domain_value(domain, below(random, domain->size)) + (below(random, 20) == 0);
    }
    g_autoptr(SvCspTable) table = sv_csp_table_new(values, rows, width, conflicts);
    return sv_csp_constraint_on_list(scope, width, table);
}

static SvCspConstraint *random_constraint(GRand *random, const SvCspProblem *problem,
                                          gboolean binary) {
    guint kind = binary ? 0 : below(random, 4), count = problem->variables->len;
    if (kind < 2)
        return random_table(random, problem, binary ? 2 : 1 + below(random, 4));
    g_autoptr(GArray) nodes = sv_csp_nodes_new();
    guint width = 1 + below(random, 2), terms = kind == 2 ? 1 : width * (2 + below(random, 2));
    for (guint i = 0; i < terms; i++)
        add_random_term(random, nodes, count, kind == 2 ? 3 : (int)below(random, 2));
    g_autoptr(SvCspTable) except = kind == 3 && width == 1 && below(random, 2)
                                       ? sv_csp_table_new((gint64[]){0, 2}, 2, 1, FALSE)
                                       : NULL;
    return sv_csp_constraint_new((SvCspDraft){kind == 2 ? SV_CSP_EXPRESSION : SV_CSP_ALL_DIFFERENT,
                                              (SvCspNode *)nodes->data, nodes->len,
                                              kind == 2 ? 1 : width, except});
}

// Every third problem is binary. Some have a domain of two planes, or of several words.
static SvCspProblem *random_problem(guint seed) {
    static const guint large_sizes[] = {31, 32, 63, 64, 150};
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    SvCspProblem *problem = sv_csp_problem_new();
    guint count = 3 + below(random, 4);
    for (guint i = 0; i < count; i++) {
        guint size = i == 1 && seed % 2 ? large_sizes[seed / 6 % 5] : 1 + below(random, 4);
        gint64 first = (int)below(random, 3) - 2;
        g_autoptr(SvDomain) domain =
            sv_domain_new((SvRange[]){{first, first}, {first + 2, first + size}}, 2);
        sv_csp_add_variable(problem, (char[]){(char)('a' + i), 0}, domain);
    }
    for (guint wanted = (seed % 3 ? 1 : 3) + below(random, count);
         problem->constraints->len < wanted;) {
        g_autoptr(SvCspConstraint) constraint = random_constraint(random, problem, seed % 3 == 0);
        if (sv_csp_check_arithmetic(problem, constraint, NULL))
            sv_csp_add_constraint(problem, g_steal_pointer(&constraint));
    }
    return problem;
}

// Each problem meets every method and consistency; orders and goals take turns.
static void test_against_brute_force(SvBackend backend) {
    guint solvable = 0, problems = g_test_thorough() ? 3000 : backend == SV_BACKEND_GPU ? 30 : 180;
    for (guint seed = 0; seed < problems; seed++) {
        g_autoptr(SvCspProblem) problem = random_problem(seed);
        guint expected = count_by_brute_force(problem), turn = seed;
        solvable += expected > 0;
        for (SvCspGoal goal = SV_CSP_FIRST; goal <= SV_CSP_COUNT && backend == SV_BACKEND_CPU;
             goal++) {
            assert_solves(problem, backend, (SvCspOptions){goal, SV_CSP_METHOD_CP, seed % 5},
                          expected);
            assert_solves(problem, backend, (SvCspOptions){goal}, expected);
        }
        for (SvCspMethod method = SV_CSP_METHOD_FC; method <= SV_CSP_METHOD_BT; method++)
            for (SvCspConsistency level = SV_CSP_CONSISTENCY_NONE; level <= SV_CSP_CONSISTENCY_PATH;
                 level++, turn += 1 + seed % 5)
                assert_solves(
                    problem, backend,
                    (SvCspOptions){turn / 4 % 3, method, 1 + turn % 4, level, turn % 7 == 0},
                    expected);
    }
    g_assert_cmpuint(solvable, >, problems / 4);
    g_assert_cmpuint(solvable, <, problems);
}

static void test_written_problems_count_alike(void) {
    for (guint seed = 0; seed < 200; seed++) {
        g_autoptr(SvCspProblem) problem = random_problem(seed);
        g_autoptr(GString) text = sv_csp_write(problem);
        g_autoptr(SvCspProblem) again = read_text(text->str);
        g_assert_cmpuint(count_by_brute_force(again), ==, count_by_brute_force(problem));
    }
}

static guint64 total_size(const SvCspProblem *problem) {
    guint64 size = 0;
    for (guint i = 0; problem && i < problem->variables->len; i++)
        size += sv_csp_variable(problem, i)->domain->size;
    return size;
}

// Stepping reaches the same fixed point by another route, which makes it a second opinion.
static void test_reduction(SvBackend backend) {
    for (guint seed = 0; seed < 60; seed++) {
        g_autoptr(SvCspProblem) problem = random_problem(seed % 2 ? seed : 3 * seed);
        for (SvCspConsistency level = SV_CSP_CONSISTENCY_ARC; level <= SV_CSP_CONSISTENCY_PATH;
             level++) {
            SvCspOptions options = {SV_CSP_REDUCE, .consistency = level};
            g_auto(Solved) fast = solve(problem, backend, options);
            const SvCspProblem *reduced = fast.answer->reduced;
            g_assert_cmpuint(reduced ? count_by_brute_force(reduced) : 0, ==,
                             count_by_brute_force(problem));
            if (backend == SV_BACKEND_GPU && reduced)
                sv_test_assert_kernels_ran(fast.job, level == SV_CSP_CONSISTENCY_ARC
                                                         ? "arc consistency"
                                                         : "path consistency");
            g_autoptr(SvJob) stepped =
                sv_csp_job_new(problem, &(SvJobOptions){SV_BACKEND_CPU}, &options);
            sv_job_set_pace(stepped, 1e9);
            g_ptr_array_unref(sv_test_run_job(stepped));
            g_assert_cmpuint(total_size(((const SvCspAnswer *)sv_job_answer(stepped))->reduced), ==,
                             total_size(reduced));
        }
    }
}

static void test_path_consistency_is_stronger(SvBackend backend) {
    g_autoptr(SvCspProblem) triangle =
        read_model("<array id='x' size='[3]'>0 1</array>", "<allDifferent>x[]</allDifferent>");
    g_auto(Solved) arcs = solve(
        triangle, backend, (SvCspOptions){SV_CSP_REDUCE, .consistency = SV_CSP_CONSISTENCY_ARC});
    g_auto(Solved) paths = solve(
        triangle, backend, (SvCspOptions){SV_CSP_REDUCE, .consistency = SV_CSP_CONSISTENCY_PATH});
    g_assert_cmpuint(total_size(arcs.answer->reduced), ==, 6);
    g_assert_cmpint(paths.answer->status, ==, SV_CSP_UNSATISFIABLE);
}

// Queens, after `fixed` variables of one value that push the dense kernel into wider shapes.
static SvCspProblem *queens(int size, int fixed, int spare_values) {
    g_autoptr(GString) rules = g_string_new("<allDifferent>q[]</allDifferent>");
    for (int i = 0; i < size; i++) {
        g_string_append_printf(rules, "<intension>ge(q[%d],0)</intension>", i);
        for (int j = 0; j < i; j++)
            g_string_append_printf(rules, "<intension>ne(dist(q[%d],q[%d]),%d)</intension>", i, j,
                                   i - j);
    }
    for (int i = 0; i < fixed; i++)
        g_string_append_printf(rules, "<intension>ge(q[0],f[%d])</intension>", i);
    g_autofree char *variables = g_strdup_printf(
        "<array id='f' size='[%d]'>0</array><array id='q' size='[%d]'>%d..%d</array>", fixed, size,
        -spare_values, size - 1);
    return read_model(variables, rules->str);
}

// The published counts. Trees this large are split, and every kernel must visit the same nodes.
static void test_queens(SvBackend backend) {
    for (SvCspMethod method = SV_CSP_METHOD_FC; method <= SV_CSP_METHOD_FLA; method++) {
        SvCspOptions options = {SV_CSP_COUNT, method, SV_CSP_ORDER_DOM};
        for (int fixed = 1; fixed < 150; fixed += 16) {
            g_autoptr(SvCspProblem) problem = queens(9, fixed, fixed % 3 ? 0 : 40);
            g_auto(Solved) fast = solve(problem, backend, options);
            g_auto(Solved) traced = solve(
                problem, SV_BACKEND_CPU,
                (SvCspOptions){SV_CSP_COUNT, method, SV_CSP_ORDER_DOM, .counts_checks = TRUE});
            g_assert_cmpstr(fast.answer->count, ==, "352");
            g_assert_cmpuint(fast.answer->nodes, ==, traced.answer->nodes);
            if (backend == SV_BACKEND_GPU)
                sv_test_assert_kernels_ran(fast.job, "search");
        }
        g_autoptr(SvCspProblem) larger = queens(11, 1, 0);
        assert_solves(larger, backend, (SvCspOptions){SV_CSP_ALL, method}, 2680);
        assert_solves(larger, backend, (SvCspOptions){SV_CSP_COUNT, method, SV_CSP_ORDER_DOMWDEG},
                      2680);
    }
}

// All solutions of 4 queens in the given order, as Haralick and Elliott (1980) count them.
static void test_textbook_checks(void) {
    g_autoptr(SvCspProblem) problem =
        read_model("<array id='q' size='[4]'>0..3</array>",
                   "<allDifferent>q[]</allDifferent><allDifferent>q[0] add(q[1],1) add(q[2],2) "
                   "add(q[3],3)</allDifferent>"
                   "<allDifferent>q[0] sub(q[1],1) sub(q[2],2) sub(q[3],3)</allDifferent>");
    g_auto(Solved) back = solve(
        problem, SV_BACKEND_CPU,
        (SvCspOptions){SV_CSP_ALL, SV_CSP_METHOD_BT, SV_CSP_ORDER_GIVEN, .counts_checks = TRUE});
    g_auto(Solved) forward = solve(
        problem, SV_BACKEND_CPU,
        (SvCspOptions){SV_CSP_ALL, SV_CSP_METHOD_FC, SV_CSP_ORDER_GIVEN, .counts_checks = TRUE});
    g_assert_cmpuint(back.answer->checks, ==, 84);
    g_assert_cmpuint(forward.answer->checks, ==, 76);
}

static void test_large_shapes(SvBackend backend) {
    g_autoptr(GString) chain =
        g_string_new("<group><intension>eq(mod(add(%0,7),500),%1)</intension>");
    for (int i = 1; i < 1000; i++)
        g_string_append_printf(chain, "<args>x[%d] x[%d]</args>", i - 1, i);
    g_autoptr(SvCspProblem) sparse =
        read_model("<array id='x' size='[1000]'>0..499</array>",
                   g_string_append(chain, "</group><intension>lt(x[0],40)</intension>")->str);
    assert_solves(sparse, backend, (SvCspOptions){SV_CSP_COUNT}, 40);

    // Too wide to tabulate. Seven digits sum to 3 in C(9, 3) ways.
    g_autoptr(SvCspProblem) wide =
        read_model("<array id='x' size='[7]'>0..9</array>",
                   "<group><intension>eq(add(%...),3)</intension><args>x[]</args></group>"
                   "<intension>lt(add(x[0],x[1],x[2]),5)</"
                   "intension><intension>lt(add(x[3],x[4],x[5]),5)</intension>");
    assert_solves(wide, backend, (SvCspOptions){SV_CSP_ALL, SV_CSP_METHOD_FC}, 84);
    assert_solves(wide, backend, (SvCspOptions){SV_CSP_COUNT, SV_CSP_METHOD_FLA}, 84);
}

static void test_counts_pass_64_bits(SvBackend backend) {
    g_autoptr(GString) pairs = g_string_new(NULL);
    for (int i = 0; i < 60; i += 2)
        g_string_append_printf(pairs, "<intension>lt(x[%d],x[%d])</intension>", i, i + 1);
    g_autoptr(SvCspProblem) problem =
        read_model("<array id='x' size='[61]'>1..5</array><var id='y'>1..7</var>", pairs->str);
    g_auto(Solved) solved = solve(problem, backend, (SvCspOptions){SV_CSP_COUNT});
    g_assert_cmpstr(solved.answer->count, ==, "7000000000000000000000000000000");
}

// Work passes between the followed team and the others without a solution lost or found twice.
static void test_changing_pace(SvBackend backend) {
    g_autoptr(SvCspProblem) problem = queens(12, 1, 0);
    const SvCspOptions searches[] = {{SV_CSP_COUNT, SV_CSP_METHOD_FLA, SV_CSP_ORDER_DOMDEG},
                                     {SV_CSP_COUNT, SV_CSP_METHOD_FLA, SV_CSP_ORDER_DOMWDEG},
                                     {SV_CSP_COUNT, SV_CSP_METHOD_CP}};
    for (gsize i = 0; i < G_N_ELEMENTS(searches); i++) {
        g_autoptr(SvJob) job = sv_csp_job_new(problem, &(SvJobOptions){backend, 2}, &searches[i]);
        g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(SvEvent));
        sv_job_watch(job);
        sv_job_step(job);
        sv_job_start(job);
        while (sv_job_wait(job, 60) != SV_JOB_ENDED) {
            sv_job_resume(job);
            sv_job_wait(job, 0.002);
            sv_job_step(job);
        }
        sv_job_take_events(job, events);
        g_assert_cmpuint(events->len, >, 1);
        g_assert_cmpstr(((const SvCspAnswer *)sv_job_answer(job))->count, ==, "14200");
    }
}

static void test_conflict_is_minimal(void) {
    g_autoptr(SvCspProblem) problem =
        read_model("<array id='x' size='[4]'>0..9</array>",
                   "<intension>lt(x[0],x[1])</intension><intension>ne(x[0],x[3])</"
                   "intension><intension>lt(x[1],x[2])</intension>"
                   "<intension>gt(x[3],2)</intension><intension>lt(x[2],x[0])</intension>");
    g_auto(Solved) solved = solve(problem, SV_BACKEND_CPU, (SvCspOptions){SV_CSP_EXPLAIN});
    const guint cycle[] = {0, 2, 4};
    g_assert_cmpmem(solved.answer->conflict->data, solved.answer->conflict->len * sizeof(guint),
                    cycle, sizeof cycle);
}

static void test_editing(void) {
    g_autoptr(SvCspProblem) problem =
        read_model("<var id='a'>1..3</var><var id='b'>1..3</var><var id='c'>1..3</var>",
                   "<allDifferent>a b c</allDifferent><intension>lt(a,b)</intension>");
    g_autoptr(SvCspProblem) before = sv_csp_problem_copy(problem);
    sv_csp_remove_variables(problem, (gboolean[]){TRUE, FALSE, FALSE});
    assert_solves(problem, SV_BACKEND_CPU, (SvCspOptions){SV_CSP_COUNT}, 6);
    sv_csp_remove_constraint(problem, 0);
    assert_solves(problem, SV_BACKEND_CPU, (SvCspOptions){SV_CSP_COUNT}, 9);
    assert_solves(before, SV_BACKEND_CPU, (SvCspOptions){SV_CSP_COUNT}, 3);
}

int main(int count, char **arguments) {
    sv_test_init(&count, &arguments);
    sv_test_add_on_backends("/csp/brute-force", test_against_brute_force);
    sv_test_add_on_backends("/csp/reduction", test_reduction);
    sv_test_add_on_backends("/csp/path-is-stronger", test_path_consistency_is_stronger);
    sv_test_add_on_backends("/csp/queens", test_queens);
    sv_test_add_on_backends("/csp/large-shapes", test_large_shapes);
    sv_test_add_on_backends("/csp/large-counts", test_counts_pass_64_bits);
    sv_test_add_on_backends("/csp/changing-pace", test_changing_pace);
    g_test_add_func("/csp/written-problems", test_written_problems_count_alike);
    g_test_add_func("/csp/textbook-checks", test_textbook_checks);
    g_test_add_func("/csp/conflict", test_conflict_is_minimal);
    g_test_add_func("/csp/editing", test_editing);
    add_global_tests();
    add_format_tests();
    return g_test_run();
}
