// The step, in both shapes of work, against values worked out by hand and the plain evaluator.
#include "engine/enps/snapshot.h"
#include "tests/engine/enps/helpers.h"

static void test_semantics(SvBackend backend) {
    static const struct {
        const char *items;
        double after[4];
    } cases[] = {
        {"var={x,y,z}; var0=(6,1,1); pr={2*x -> 3|y + 1|z};", {0, 10, 4}},
        // Both programs get all of x, and read it before the step.
        {"var={x,y}; var0=(2,5); pr={x -> 1|y}; pr={x+y -> 1|x};", {7, 2}},
        {"var={x,y}; var0=(9,1); pr={0*x -> 1|y};", {0, 1}},
        // The enzyme must be strictly above the least variable, sign and all.
        {"var={x,y}; E={e}; var0=(3); E0=(3); pr={x [e->] 1|y};", {3, 0, 3}},
        {"var={x,z,y}; E={e}; var0=(-5,9); E0=(-4); pr={x*z [e->] 1|y};", {0, 0, -45, -4}},
        {"var={y}; E={e}; E0=(-1); pr={7 [e->] 1|y};", {7, -1}},
        {"var={x,y}; E={e}; var0=(1); E0=(2); pr={x+e [e->] 1|y};", {0, 3, 0}},
        {"var={x,y}; E={e}; var0=(0,5); pr={1/x [e->] 1|y};", {0, 5, 0}},
        // A product of minus zero is not an idle program.
        {"var={x,y}; E={e}; var0=(-2,1); pr={0*x [e->] 1|y};", {0, 1, 0}},
        {"var={a,b,c,d}; pr={~2^2->1|a}; pr={-2^2->1|b}; pr={2^3^2->1|c}; pr={1+1e17-1e17->1|d};",
         {4, -4, 64, 1}},
        {"var={x,y}; var0=(3); pr={x*(0-8) - 2*x - (0-0-1) - (1-x) -> 1|y};", {0, -27}},
        {"var={a,b,c,d}; pr={2*3 min 5->1|a}; pr={max((1)(2))->1|b}; pr={7%4*2->1|c}; "
         "pr={sign(0)->1|d};",
         {6, 2, 6, 1}},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(SvEnpsModel) model = model_with(cases[i].items);
        g_auto(Outcome) outcome = run_model(model, backend, options_for(1));
        g_assert_no_error(sv_job_error(outcome.job));
        for (guint32 v = 0; v < model->variable_count; v++)
            g_assert_cmpfloat(row_at(&outcome, 1)->values[v], ==, cases[i].after[v]);
    }
}

static double *plain_run(const SvEnpsChecker *checker, double *values, guint64 steps) {
    for (guint32 v = 0; v < checker->model->variable_count && checker->rules.precision; v++)
        values[v] = (float)values[v];
    for (guint64 step = 1; step <= steps; step++)
        sv_enps_plain_step(checker, step, values);
    return values;
}

static SvEnpsRules rules_for(guint32 seed) {
    return (SvEnpsRules){seed % 2, seed / 2 % 2};
}

static void assert_run_is_plain(SvBackend backend, guint32 seed, int programs, gint64 steps) {
    g_autofree char *text = random_model(seed, programs, FALSE);
    g_autoptr(SvEnpsModel) model = model_of(text);
    SvEnpsOptions options = options_for(steps);
    options.rules = rules_for(seed);
    options.last = TRUE;
    SvJobOptions common = sv_test_job_options(backend);
    common.threads = 3;
    g_auto(Outcome) outcome =
        run_with(&sv_enps_run_solver, sv_enps_problem_new(model), common, options);
    g_assert_no_error(sv_job_error(outcome.job));
    g_autofree double *expected = plain_run(&(SvEnpsChecker){model, options.rules, common.seed},
                                            sv_enps_model_initial_values(model), steps);
    gsize bytes = model->variable_count * sizeof(double);
    g_assert_cmpuint(outcome.count, ==, 1);
    g_assert_cmpmem(row_at(&outcome, 0)->values, bytes, expected, bytes);
}

static void test_random_models(SvBackend backend) {
    for (guint32 seed = 0; seed < 40; seed++)
        assert_run_is_plain(backend, seed, 1 + (int)seed, 30);
}

static void test_large_model(SvBackend backend) {
    assert_run_is_plain(backend, 1, 20000, 5);
}

static void test_library_functions(SvBackend backend) {
    for (guint32 seed = 0; seed < 10; seed++) {
        g_autofree char *text = random_model(seed, 24, TRUE);
        g_autoptr(SvEnpsModel) model = model_of(text);
        g_auto(Outcome) outcome = run_model(model, backend, options_for(2));
        g_autofree double *expected =
            plain_run(&(SvEnpsChecker){model}, sv_enps_model_initial_values(model), 2);
        for (guint32 v = 0; v < model->variable_count; v++)
            g_assert_cmpfloat_with_epsilon(row_at(&outcome, 2)->values[v], expected[v], 1e-9);
    }
}

// The sizes reach tiles in shared memory, tiles too large for it, and models too large for tiles.
static void test_sweeps(SvBackend backend) {
    static const int sizes[] = {1, 7, 41, 41, 90, 1200, 1200, 34000};
    for (guint32 seed = 0; seed < G_N_ELEMENTS(sizes); seed++) {
        g_autofree char *text = random_model(seed, sizes[seed], FALSE);
        g_autoptr(SvEnpsModel) model = model_of(text);
        gboolean is_small = sizes[seed] < 2000;
        SvEnpsProblem *problem = sv_enps_problem_new(model);
        g_assert_true(sv_enps_problem_sweep(problem, is_small ? "v0=-2:2:5" : "v0=-2", NULL));
        g_assert_true(sv_enps_problem_sweep(problem, is_small ? "v1=0,1,2,3,4,5,6" : "v1=0", NULL));
        SvEnpsOptions options = options_for(is_small ? 6 : 2);
        options.rules = rules_for(seed);
        options.repeats = 2;
        g_auto(Outcome) outcome =
            run_with(&sv_enps_sweep_solver, problem, sv_test_job_options(backend), options);
        g_assert_no_error(sv_job_error(outcome.job));
        g_assert_cmpuint(outcome.count, ==, is_small ? 70 : 2);
        for (guint i = 0; i < outcome.count; i++) {
            g_autofree double *values = sv_enps_model_initial_values(model);
            values[sv_enps_model_find(model, "v0")] =
                (int)(i / 14) - 2; // NOLINT(bugprone-integer-division)
            values[sv_enps_model_find(model, "v1")] = i / 2 % 7;
            plain_run(&(SvEnpsChecker){model, options.rules, 1, i}, values, options.steps);
            gsize bytes = model->variable_count * sizeof(double);
            g_assert_cmpmem(row_at(&outcome, i)->values, bytes, values, bytes);
        }
    }
}

static void test_draws_are_fair(SvBackend backend) {
    g_autoptr(SvEnpsModel) model =
        model_with("var={a,b,c}; pr={1->1|a}; pr={1->1|b}; pr={1->1|c};");
    SvEnpsOptions options = options_for(3000);
    options.rules.method = SV_ENPS_FIRE_ONE_AT_RANDOM;
    options.last = TRUE;
    g_auto(Outcome) outcome = run_model(model, backend, options);
    const double *counts = row_at(&outcome, 0)->values;
    g_assert_cmpfloat(counts[0] + counts[1] + counts[2], ==, 3000);
    for (int i = 0; i < 3; i++)
        g_assert_cmpfloat_with_epsilon(counts[i], 1000, 110);
}

static void test_faults(SvBackend backend) {
    static const struct {
        const char *items, *message;
        gsize rows;
    } cases[] = {
        {"var={x,y}; var0=(3); pr={x-1->1|x}; pr={1/x->1|y};",
         "1:81: step 4, program 2 of membrane m: division by zero", 4},
        {"var={x,y}; pr={min(1/x, 2) > 0 -> 1|y};",
         "step 1, program 1 of membrane m: division by zero", 1},
        {"var={x}; var0=(10); pr={x^2->1|x};", "step 9, program 1 of membrane m: overflow", 9},
        {"var={x}; pr={sqrt(x-1)->1|x};", "no value for its argument", 1},
        {"var={x}; var0=(1e200); pr={1/(1e200*x)->1|x};",
         "step 1, program 1 of membrane m: overflow", 1},
        {"var={x}; pr={log(x)->1|x};", "no value for its argument", 1},
        {"var={x}; pr={1->1|x}; pr={1e308->1|x};",
         "step 2, program 2 of membrane m: overflow on adding", 2},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(SvEnpsModel) model = model_with(cases[i].items);
        g_auto(Outcome) outcome = run_model(model, backend, options_for(100));
        assert_error_has(sv_job_error(outcome.job), cases[i].message);
        g_assert_cmpuint(outcome.count, ==, cases[i].rows);
    }
}

// x counts down to a division by zero, unless the condition stops it at 10.5.
static void test_instances_halt_alone(SvBackend backend) {
    g_autoptr(SvEnpsModel) model = model_with("var={x,y}; pr={x-1->1|x}; pr={1/x->1|y};");
    SvEnpsProblem *problem = sv_enps_problem_new(model);
    g_assert_true(sv_enps_problem_sweep(problem, "x=0:49.5:100", NULL));
    g_assert_true(sv_enps_problem_stop_when(problem, "x == 10.5", NULL));
    g_auto(Outcome) outcome =
        run_with(&sv_enps_sweep_solver, problem, sv_test_job_options(backend), options_for(30));
    for (guint i = 0; i < 100; i++) {
        const SvEnpsRow *row = row_at(&outcome, i);
        gboolean fails = i % 2 == 0 && i / 2 < 30, stops = i % 2 && i / 2 > 10 && i / 2 <= 40;
        g_assert_cmpuint(row->step, ==, fails ? i / 2 + 1 : stops ? i / 2 - 10 : 30);
        g_assert_cmpint(SV_ENPS_HALT_FAULT(row->halt), ==, fails ? SV_ENPS_DIVISION_BY_ZERO : 0);
        if (!fails)
            g_assert_cmpfloat(row->values[0], ==, stops ? 10.5 : i * 0.5 - 30);
    }
    const SvEnpsSummary *summary = sv_job_answer(outcome.job);
    g_assert_cmpuint(summary->failures, ==, 30);
    assert_error_has(summary->first_failures->pdata[1],
                     "instance 2, step 2, program 2 of membrane m");
}

static void test_inputs_and_condition(SvBackend backend) {
    static const char table[] = "step,x\n0,100\n2,1\n3,\n5,10\n";
    g_autoptr(SvEnpsModel) model = model_with("var={x,sum}; pr={2*x->1|x+1|sum};");
    g_autoptr(GBytes) bytes = g_bytes_new_static(table, strlen(table));
    SvEnpsProblem *problem = sv_enps_problem_new(model);
    problem->inputs = sv_enps_read_inputs(bytes, model, NULL);
    g_assert_true(sv_enps_problem_record(problem, "sum", NULL));
    g_assert_true(sv_enps_problem_stop_when(problem, "sum > 130", NULL));
    SvEnpsOptions options = options_for(1000);
    options.every = 4;
    g_auto(Outcome) outcome =
        run_with(&sv_enps_run_solver, problem, sv_test_job_options(backend), options);
    g_assert_cmpuint(outcome.count, ==, 3);
    g_assert_cmpfloat(row_at(&outcome, 1)->values[0], ==, 103);
    g_assert_cmpuint(row_at(&outcome, 2)->step, ==, 7);
    g_assert_cmpfloat(row_at(&outcome, 2)->values[0], ==, 133);
}

static GBytes *last_snapshot(SvJob *job) {
    GBytes *last = NULL;
    while (sv_job_wait(job, 1) == SV_JOB_RUNNING) {
    }
    for (GBytes *next; (next = sv_job_take_snapshot(job)); last = next)
        g_clear_pointer(&last, g_bytes_unref);
    return last;
}

static void test_followed_run(SvBackend backend) {
    g_autoptr(SvEnpsModel) model =
        model_with("var={x,y}; E={e}; var0=(4); pr={x+1->1|x}; pr={x [e->] 1|y};");
    SvEnpsProblem *problem = sv_enps_problem_new(model);
    g_assert_true(sv_enps_problem_stop_when(problem, "x == 500", NULL));
    SvEnpsOptions options = options_for(100000);
    options.last = TRUE;
    SvJobOptions common = sv_test_job_options(backend);
    g_autoptr(SvJob) job = sv_job_new(&sv_enps_run_solver, problem,
                                      (GDestroyNotify)sv_enps_problem_free, &common, &options);
    sv_job_watch(job);
    sv_job_pause(job);
    sv_job_start(job);
    for (int phase = 0; phase < 10; phase++) {
        if (phase == 5)
            sv_job_change(job, (SvChange){.name = "e", 6});
        sv_job_step(job);
        g_autoptr(GBytes) snapshot = last_snapshot(job);
        const SvEnpsStep *step = g_bytes_get_data(snapshot, NULL);
        g_assert_cmpuint(step->step, ==, phase / 5 + 1);
        g_assert_cmpint(step->phase, ==, phase % 5 + 1);
        g_assert_cmpfloat(sv_enps_step_product(step, 0), ==, phase < 5 ? 5 : 6);
        g_assert_cmpint(sv_enps_step_fired(step, 1), ==, phase >= 5);
    }
    sv_job_resume(job);
    g_autoptr(GBytes) snapshot = last_snapshot(job);
    const SvEnpsStep *step = g_bytes_get_data(snapshot, NULL);
    g_assert_cmpuint(step->step, ==, 496);
    g_assert_cmpfloat(step->cells[0], ==, 499);
}

static void test_checker_refuses(void) {
    g_autoptr(SvEnpsModel) model = model_with("var={x,y}; pr={x->1|y};");
    g_autoptr(GError) error = NULL;
    g_assert_true(
        sv_enps_check_step(&(SvEnpsChecker){model}, 1, (double[]){2, 1}, (double[]){0, 3}, NULL));
    g_assert_false(
        sv_enps_check_step(&(SvEnpsChecker){model}, 1, (double[]){2, 1}, (double[]){2, 3}, &error));
    assert_error_has(error, "x is 2, not 0");
}

void add_step_tests(void) {
    sv_test_add_on_backends("/enps/step/semantics", test_semantics);
    sv_test_add_on_backends("/enps/step/random-models", test_random_models);
    sv_test_add_on_backends("/enps/step/large-model", test_large_model);
    sv_test_add_on_backends("/enps/step/library-functions", test_library_functions);
    sv_test_add_on_backends("/enps/step/sweeps", test_sweeps);
    sv_test_add_on_backends("/enps/step/fair-draws", test_draws_are_fair);
    sv_test_add_on_backends("/enps/step/faults", test_faults);
    sv_test_add_on_backends("/enps/step/instances-halt-alone", test_instances_halt_alone);
    sv_test_add_on_backends("/enps/step/inputs-and-condition", test_inputs_and_condition);
    sv_test_add_on_backends("/enps/step/followed", test_followed_run);
    g_test_add_func("/enps/step/checker-refuses", test_checker_refuses);
}
