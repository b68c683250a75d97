// Robots, against geometry worked out here and against brute force.
#include "engine/enps/layout.h"
#include "tests/engine/enps/helpers.h"

constexpr double RADIUS = 0.0355;
constexpr double TICK = 0.032;
constexpr double WHEEL = 0.0205;

// A controller that does nothing, so that its variables show what the robot senses.
#define IDLE "idle = { H = {m}; structure = [m]m; m = { var = {a, b, c, d, e, f, g, h}; }; }"
#define RAYS                                                                                       \
    "input a = d0; input b = d1; input c = d2; input d = d3; input e = d4; input f = d5; input g " \
    "= d6; input h = d7;"
#define SHY                                                                                       \
    "shy = { H = {m}; structure = [m]m; m = { var = {near, l, r}; pr = {0*l + 0*r + 12 -> 1|l + " \
    "1|r}; pr = {near -> 1|l}; pr = {-near -> 1|r}; }; }"
#define SHY_WIRES "model = shy; input near = (ps7 + ps6 - ps0 - ps1) / 200; left = l; right = r;"

static SvEnpsScene *scene_of(const char *text) {
    g_autoptr(GError) error = NULL;
    SvEnpsScene *scene = sv_enps_read_scene(text, strlen(text), ".", &error);
    g_assert_no_error(error);
    return scene;
}

static Outcome run_scene(const char *text, const char *recorded, SvJobOptions common,
                         SvEnpsOptions options) {
    g_autoptr(SvEnpsScene) scene = scene_of(text);
    SvEnpsProblem *problem = sv_enps_problem_new_arena(scene);
    g_assert_true(sv_enps_problem_record(problem, recorded, NULL));
    Outcome outcome = run_with(&sv_enps_arena_solver, problem, common, options);
    g_assert_no_error(sv_job_error(outcome.job));
    return outcome;
}

static Outcome run_to_end(const char *text, const char *recorded, SvBackend backend, gint64 ticks) {
    SvEnpsOptions options = options_for(ticks);
    options.last = TRUE;
    return run_scene(text, recorded, sv_test_job_options(backend), options);
}

static void test_driving(SvBackend backend) {
    g_auto(Outcome) outcome = run_to_end(
        "arena = { size = (3, 3);"
        "group straight = { model = idle; robot = (1, 2.5, 0); left = 100; right = 100; };"
        "group round = { model = idle; robot = (1, 1, 90); left = 2; right = 4; };"
        "group stuck = { model = idle; robot = (2.9, 1, 45); left = 6; right = 6; input a = "
        "bumped; }; }" IDLE,
        "a", backend, 100);
    g_assert_cmpfloat_with_epsilon(row_at(&outcome, 0)->values[0], 1 + 6.28 * WHEEL * 100 * TICK,
                                   1e-4);
    double turn = WHEEL * 2 / 0.052 * 100 * TICK, radius = 0.052 / 2 * 6 / 2;
    const double *round = row_at(&outcome, 1)->values, *stuck = row_at(&outcome, 2)->values;
    g_assert_cmpfloat_with_epsilon(round[0], 1 - radius + radius * cos(turn), 1e-4);
    g_assert_cmpfloat_with_epsilon(round[1], 1 + radius * sin(turn), 1e-4);
    g_assert_cmpfloat_with_epsilon(round[2], remainder(G_PI_2 + turn, 2 * G_PI), 1e-4);
    // It slides along the side of the arena.
    g_assert_cmpfloat_with_epsilon(stuck[0], 3 - RADIUS, 1e-4);
    g_assert_cmpfloat_with_epsilon(stuck[1], 1 + 6 * WHEEL * 100 * TICK * M_SQRT1_2, 1e-4);
    g_assert_cmpfloat(stuck[3], ==, 1);
}

static void test_goals_and_steps(SvBackend backend) {
    g_auto(Outcome) outcome = run_to_end(
        "arena = { size = (9, 9);"
        "group lead = { model = idle; robot = (1, 1, 90); target = (4, 5); input a = range; input "
        "b = bearing; input c = time; };"
        "group file = { model = idle; robot = (2, 1, 0); robot = (2, 3, 0); follow = lead; chain; "
        "input a = range; input b = bearing; input c = number; };"
        "group kept = { model = count; robot = (5, 5); steps = 3; start a = 100; };"
        "group fresh = { model = count; robot = (6, 6); steps = 3; start a = 100; reset; }; }" IDLE
        "count = { H = {m}; structure = [m]m; m = { var = {a}; pr = {1 -> 1|a}; }; }",
        "a,b,c", backend, 11);
    const double expected[][3] = {
        {5, atan2(4, 3) - G_PI_2, 10 * TICK}, {1, G_PI, 0}, {2, -G_PI_2, 1}};
    for (gsize robot = 0; robot < 3; robot++)
        for (int i = 0; i < 3; i++)
            g_assert_cmpfloat_with_epsilon(row_at(&outcome, robot)->values[3 + i],
                                           expected[robot][i], 1e-5);
    g_assert_cmpfloat(row_at(&outcome, 3)->values[3], ==, 133);
    g_assert_cmpfloat(row_at(&outcome, 4)->values[3], ==, 103);
    g_assert_true(isnan(row_at(&outcome, 4)->values[4]));
}

#define CLUTTER                                                                                    \
    "size = (2, 1.5); post = (0.5, 0.5, 0.1); wall = (1, 0.2, 1.6, 0.9, 0.05); wall = (0.2, 1.1, " \
    "0.9, 1.1, 0);"

static double gap_to_segment(double x, double y, double x1, double y1, double x2, double y2) {
    double along = ((x - x1) * (x2 - x1) + (y - y1) * (y2 - y1)) / pow(hypot(x2 - x1, y2 - y1), 2);
    along = CLAMP(along, 0, 1);
    return hypot(x - x1 - along * (x2 - x1), y - y1 - along * (y2 - y1));
}

// From a point to the nearest surface in CLUTTER, but for one robot's own.
static double gap_at(const Outcome *outcome, gsize first_row, gsize robots, gsize own, double x,
                     double y) {
    double gap = MIN(MIN(x, 2 - x), MIN(y, 1.5 - y));
    gap = MIN(gap, hypot(x - 0.5, y - 0.5) - 0.1);
    gap = MIN(gap, gap_to_segment(x, y, 1, 0.2, 1.6, 0.9) - 0.025);
    gap = MIN(gap, gap_to_segment(x, y, 0.2, 1.1, 0.9, 1.1));
    for (gsize i = 0; i < robots; i++) {
        const double *other = row_at(outcome, first_row + i)->values;
        if (i != own && fabs(other[0] - x) < 0.2)
            gap = MIN(gap, hypot(other[0] - x, other[1] - y) - RADIUS);
    }
    return gap;
}

// Each ray is marched in steps as long as the gap to the nearest surface.
static void test_rays(SvBackend backend) {
    static const double degrees[] = {-17, -46, -90, -151, 151, 90, 46, 17};
    static const double places[][2] = {{30, -10}, {22, -25}, {0, -31}, {-30, -15},
                                       {-30, 15}, {0, 31},   {22, 25}, {30, 10}};
    g_auto(Outcome) outcome = run_to_end(
        "arena = { " CLUTTER " group g = { model = idle; scatter = 150; " RAYS "}; }" IDLE,
        "a,b,c,d,e,f,g,h", backend, 1);
    int hits = 0;
    for (gsize robot = 0; robot < outcome.count; robot++) {
        const double *values = row_at(&outcome, robot)->values;
        for (int ray = 0; ray < 8; ray++) {
            double c = cos(values[2]), s = sin(values[2]),
                   angle = values[2] + degrees[ray] * G_PI / 180;
            double x = (places[ray][0] * c - places[ray][1] * s) / 1000,
                   y = (places[ray][0] * s + places[ray][1] * c) / 1000;
            double ahead = x * cos(angle) + y * sin(angle);
            double rim = sqrt(ahead * ahead + RADIUS * RADIUS - x * x - y * y) - ahead, marched = 0,
                   gap = 1;
            for (; marched < 0.07 && gap > 1e-7; marched += gap)
                gap = gap_at(&outcome, 0, outcome.count, robot,
                             values[0] + x + (rim + marched) * cos(angle),
                             values[1] + y + (rim + marched) * sin(angle));
            g_assert_cmpfloat_with_epsilon(values[3 + ray], MIN(marched, 0.07), 3e-4);
            hits += marched < 0.07;
        }
    }
    g_assert_cmpint(hits, >, 300);
}

static void test_nothing_overlaps(SvBackend backend) {
    enum { ROBOTS = 160 };
    SvEnpsOptions options = options_for(400);
    options.every = 10;
    g_auto(Outcome) outcome = run_scene(
        "arena = { " CLUTTER
        " tick = 0.1; group blind = { model = idle; scatter = 80; left = 6.28; right = 6; };"
        "group shy = { " SHY_WIRES " scatter = 80; }; }" IDLE SHY,
        "", sv_test_job_options(backend), options);
    g_assert_cmpuint(outcome.count, ==, 41 * ROBOTS);
    double least = 1;
    for (gsize i = 0; i < outcome.count; i++) {
        const double *pose = row_at(&outcome, i)->values;
        least = MIN(least, gap_at(&outcome, i - i % ROBOTS, ROBOTS, i % ROBOTS, pose[0], pose[1]));
    }
    g_assert_cmpfloat_with_epsilon(least, RADIUS, 3e-4);
}

static void test_same_paths_everywhere(SvBackend backend) {
    const char *text = "arena = { size = (14, 14); post = (5, 5, 1); group g = { " SHY_WIRES
                       " scatter = 5000; }; }" SHY;
    for (SvEnpsPrecision precision = SV_ENPS_DOUBLE; precision <= SV_ENPS_SINGLE_PRECISION;
         precision++) {
        SvEnpsOptions options = options_for(40);
        options.last = TRUE;
        options.rules.precision = precision;
        SvJobOptions one = sv_test_job_options(SV_BACKEND_CPU), many = sv_test_job_options(backend);
        one.threads = 1;
        many.threads = 3;
        g_auto(Outcome) first = run_scene(text, "l", one, options);
        g_auto(Outcome) second = run_scene(text, "l", many, options);
        g_assert_cmpmem(first.bytes->data, first.bytes->len, second.bytes->data, second.bytes->len);
    }
}

static void test_a_fault_stops_one_robot(SvBackend backend) {
    g_auto(Outcome) outcome =
        run_to_end("arena = { group g = { model = idle; robot = (0.2, 0.2); robot = (0.2, 0.6);\n"
                   "input a = 5 / number; left = a; right = a; }; }" IDLE,
                   "a", backend, 10);
    g_assert_cmpfloat(row_at(&outcome, 0)->values[0], ==, 0.2f);
    g_assert_cmpfloat_with_epsilon(row_at(&outcome, 1)->values[0], 0.2 + 50 * WHEEL * TICK, 1e-5);
    const SvEnpsSummary *summary = sv_job_answer(outcome.job);
    g_assert_cmpuint(summary->failures, ==, 1);
    assert_error_has(summary->first_failures->pdata[0],
                     "2:1: robot 0 (group g), tick 1, input a: division by zero");
}

#define GROUP(items) \
    "arena = { post = (0.5, 0.5, 0.1); group g = { model = idle;\n" items " }; }" IDLE

static void test_bad_scenes(void) {
    static const char *const cases[][2] = {
        {GROUP("input z = ps0;"), "2:7: the model has no variable \"z\""},
        {GROUP("input a = ps8;"), "2:11: a robot has no sensor \"ps8\""},
        {GROUP("left = ps0;"), "no variable \"ps0\""},
        {GROUP("input a = 1; input a = 2;"), "has an input already"},
        {GROUP("follow = h;"), "no group \"h\""},
        {GROUP("robot = (1, 2, 3, 4, 5, 6, 7);"), "robot takes (x, y"},
        {GROUP("robot = (2, 0.5);"), "2:1: this robot is outside"},
        {GROUP("robot = (0.45, 0.5);"), "overlaps"},
        {GROUP("scatter = 500;"), "no room here for 500"},
        {GROUP("scatter = 1e9;"), "not between"},
        {GROUP("speed = 3;"), "expected robot"},
        {"arena = { version = 2; }", "newer Solvarium"},
        {"arena = { tick = 1; }", "not between"},
        {"arena = { group g = { model = \"absent.pep\"; }; }", "absent.pep"},
        {"arena = { group g = { model = other; }; }" IDLE, "no system \"other"},
        {"arena = { group g = { model = idle; ", "no system"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(SvEnpsScene) scene =
            sv_enps_read_scene(cases[i][0], strlen(cases[i][0]), ".", &error);
        g_assert_null(scene ? sv_enps_lay_out(scene, 1, (SvEnpsJitter){}, &error) : NULL);
        assert_error_has(error, cases[i][1]);
    }
}

void add_arena_tests(void) {
    sv_test_add_on_backends("/enps/arena/driving", test_driving);
    sv_test_add_on_backends("/enps/arena/goals-and-steps", test_goals_and_steps);
    sv_test_add_on_backends("/enps/arena/rays", test_rays);
    sv_test_add_on_backends("/enps/arena/nothing-overlaps", test_nothing_overlaps);
    sv_test_add_on_backends("/enps/arena/same-paths", test_same_paths_everywhere);
    sv_test_add_on_backends("/enps/arena/fault", test_a_fault_stops_one_robot);
    g_test_add_func("/enps/arena/bad-scenes", test_bad_scenes);
}
