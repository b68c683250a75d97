// Rankings, against the same scenes run one at a time.
#include "engine/enps/tuning.h"
#include "tests/engine/enps/helpers.h"

#define PILOT                                                                                      \
    "pilot = { H = {m}; structure = [m]m; m = { var = {near, angle, shy, keen, l, r}; var0 = (0, " \
    "0, 1, 2);"                                                                                    \
    "pr = {12 -> 1|l + 1|r}; pr = {shy*near - keen*angle -> 1|l}; pr = {keen*angle - shy*near -> " \
    "1|r}; }; }"
#define WIRES                                                                                   \
    "model = pilot; reset; input near = (ps7 + ps6 - ps0 - ps1) / 200; input angle = bearing; " \
    "left = l; right = r;"

static const char CHASE[] =
    "arena = { size = (0.8, 0.6); post = (0.4, 0.3, 0.05);"
    "group hares = {" WIRES "scatter = 2; target = (0.7, 0.5); };"
    "group hounds = {" WIRES
    "input keen = -1; robot = (0.1, 0.1); scatter = 2; follow = hares; }; }" PILOT;

enum { ROBOTS = 5, FIRST_HOUND = 2, TICKS = 150 };

static SvEnpsProblem *problem_of(const char *text, guint group) {
    g_autoptr(GError) error = NULL;
    g_autoptr(SvEnpsScene) scene = sv_enps_read_scene(text, strlen(text), NULL, &error);
    g_assert_no_error(error);
    SvEnpsProblem *problem = sv_enps_problem_new_arena(scene);
    problem->group = group;
    return problem;
}

static GArray *tune(SvEnpsProblem *problem, SvBackend backend, SvEnpsOptions options) {
    SvJobOptions common = sv_test_job_options(backend);
    common.threads = 1;
    g_autoptr(SvJob) job = sv_job_new(&sv_enps_tuning_solver, problem, NULL, &common, &options);
    g_autoptr(GPtrArray) results = sv_test_run_job(job);
    g_assert_no_error(sv_job_error(job));
    if (backend == SV_BACKEND_GPU)
        sv_test_assert_kernels_ran(job, "simulate");
    GArray *verdicts = g_array_new(FALSE, FALSE, sizeof(SvEnpsVerdict));
    for (guint i = 0; i < results->len; i++)
        g_array_append_vals(verdicts, g_bytes_get_data(results->pdata[i], NULL),
                            g_bytes_get_size(results->pdata[i]) / sizeof(SvEnpsVerdict));
    g_assert_cmpuint(verdicts->len, ==, sv_enps_problem_points(problem));
    return verdicts;
}

static double apart(const Outcome *run, gsize one, gsize other) {
    const double *a = row_at(run, one)->values, *b = row_at(run, other)->values;
    return hypot(a[0] - b[0], a[1] - b[1]);
}

static void add_lone_run(const SvEnpsProblem *tuned, guint64 point, gint64 repeat,
                         SvEnpsOptions options, double *distance, double *ticks) {
    SvEnpsProblem *problem = problem_of(CHASE, 1);
    for (guint i = 0; i < tuned->axes->len; i++) {
        g_autofree char *setting =
            g_strdup_printf("%s=%.17g", i ? "keen" : "shy", sv_enps_problem_point(tuned, point, i));
        g_assert_true(sv_enps_problem_set(problem, setting, NULL));
    }
    SvJobOptions common = sv_test_job_options(SV_BACKEND_CPU);
    common.seed += repeat;
    g_auto(Outcome) run = run_with(&sv_enps_arena_solver, problem, common, options);
    for (gsize robot = FIRST_HOUND; robot < ROBOTS; robot++) {
        gsize arrival = TICKS;
        for (gsize tick = TICKS; tick > 0; tick--) {
            *distance += apart(&run, tick * ROBOTS + robot, (tick - 1) * ROBOTS + robot);
            if (apart(&run, tick * ROBOTS + robot, tick * ROBOTS + (robot - FIRST_HOUND) % 2) <=
                0.1)
                arrival = tick;
        }
        *ticks += (double)arrival;
    }
}

// There are more trials than one batch takes, and one set lies across two batches.
static void test_copies_run_as_if_alone(SvBackend backend) {
    g_autoptr(SvEnpsProblem) problem = problem_of(CHASE, 1);
    g_assert_true(sv_enps_problem_sweep(problem, "shy=0:2:12", NULL));
    g_assert_true(sv_enps_problem_sweep(problem, "keen=-1:5:12", NULL));
    SvEnpsOptions options = options_for(TICKS);
    options.repeats = 3;
    options.noise = 3;
    options.jitter = (SvEnpsJitter){0.05, 120};
    g_autoptr(GArray) verdicts = tune(problem, backend, options);
    for (guint point = 0; point < verdicts->len; point += 17) {
        const double *measures = g_array_index(verdicts, SvEnpsVerdict, point).measures;
        double distance = 0, ticks = 0;
        for (gint64 repeat = 0; repeat < options.repeats; repeat++)
            add_lone_run(problem, point, repeat, options, &distance, &ticks);
        g_assert_cmpfloat_with_epsilon(measures[SV_ENPS_MEASURE_DISTANCE], distance / 9, 2e-6);
        g_assert_cmpfloat_with_epsilon(measures[SV_ENPS_MEASURE_TIME], ticks / 9 * 0.032, 2e-6);
    }
}

// A robot drives at a wall 0.4645 m away, past a target that is in range after 0.15 m.
static void test_measures_and_order(SvBackend backend) {
    g_autoptr(SvEnpsProblem) problem =
        problem_of("arena = { group g = { model = s; robot = (0.5, 0.5); target = (0.75, 0.5); "
                   "left = 12/v; right = 12/v; }; }"
                   "s = { H = {m}; structure = [m]m; m = { var = {v}; }; }",
                   0);
    g_assert_true(sv_enps_problem_sweep(problem, "v=0,12,2,4", NULL));
    g_autoptr(GArray) verdicts = tune(problem, backend, options_for(200));
    const SvEnpsVerdict *rows = (SvEnpsVerdict *)verdicts->data;
    const double stride = 6 * 0.0205 * 0.032;
    const double expected[] = {1, (201 - ceil(0.4645 / stride)) * 0.032, 0.4645, 1,
                               ceil(0.15 / stride) * 0.032};
    for (int i = 0; i < SV_ENPS_MEASURES; i++)
        g_assert_cmpfloat_with_epsilon(rows[2].measures[i], expected[i], 1e-4);
    g_assert_cmpfloat(rows[1].measures[SV_ENPS_MEASURE_ARRIVED], ==, 0);
    g_autoptr(GError) fault = sv_enps_explain_verdict(problem, &rows[0]);
    sv_assert_contains(fault->message, "seed 1, robot 0 (group g), tick 1, wheel left: division");
    static const guint64 orders[][4] = {{2, 3, 1, 0}, {3, 1, 2, 0}, {2, 3, 1, 0}};
    for (SvEnpsRank rank = SV_ENPS_RANK_AUTO; rank <= SV_ENPS_RANK_DISTANCE; rank++) {
        sv_enps_rank(problem, verdicts, rank);
        for (int i = 0; i < 4; i++)
            g_assert_cmpuint(rows[i].point, ==, orders[rank][i]);
    }
}

static void test_noise(void) {
    SvEnpsProblem *problem =
        problem_of("arena = { group g = { model = s; robot = (0.5, 0.0705); input v = d2; }; }"
                   "s = { H = {m}; structure = [m]m; m = { var = {v}; }; }",
                   0);
    g_assert_true(sv_enps_problem_record(problem, "v", NULL));
    SvEnpsOptions options = options_for(4000);
    options.noise = 4;
    g_auto(Outcome) run =
        run_with(&sv_enps_arena_solver, problem, sv_test_job_options(SV_BACKEND_CPU), options);
    double sum = 0, squares = 0;
    for (gsize i = 1; i < run.count; i++) {
        double error = row_at(&run, i)->values[SV_ENPS_POSE_COLUMNS] - 0.035;
        sum += error;
        squares += error * error;
    }
    g_assert_cmpfloat_with_epsilon(sum / 4000, 0, 2e-4);
    g_assert_cmpfloat_with_epsilon(sqrt(squares / 4000), 0.004, 2e-4);
}

void add_tuning_tests(void) {
    sv_test_add_on_backends("/enps/tuning/as-if-alone", test_copies_run_as_if_alone);
    sv_test_add_on_backends("/enps/tuning/measures-and-order", test_measures_and_order);
    g_test_add_func("/enps/tuning/noise", test_noise);
}
