// solvarium-cli enps
#include "tests/support.h"

#include <json-glib/json-glib.h>

static const char DOUBLER[] = "s = { H = {m}; structure = [m ]m;\n"
                              "m = { E = {e}; E0 = (100); var = {x, y}; var0 = (1);\n"
                              "pr = {3*x [e ->] 2|x + 1|y}; }; }";

static const char *example(const char *name) {
    return g_test_get_filename(G_TEST_DIST, "..", "resources", "examples", "enps", name, NULL);
}

static void assert_answers(SvTestRun run, const char *out) {
    g_assert_cmpstr(run.err, ==, "");
    g_assert_cmpstr(run.out, ==, out);
    g_assert_cmpint(run.status, ==, 0);
    sv_test_run_clear(&run);
}

static void assert_complains(SvTestRun run, int status, const char *message) {
    sv_assert_contains(run.err, message);
    g_assert_cmpint(run.status, ==, status);
    sv_test_run_clear(&run);
}

#define ON_DOUBLER(...) sv_test_cli(DOUBLER, "enps", "-", __VA_ARGS__, NULL)

static void test_trajectories(void) {
    assert_answers(ON_DOUBLER("--steps", "2"), "step,x,y,e\n0,1,0,100\n1,2,1,100\n2,4,3,100\n");
    assert_answers(ON_DOUBLER("--steps", "1e6", "--last"), "step,x,y,e\n1000000,128,127,100\n");
    assert_answers(ON_DOUBLER("--steps", "0", "--last"), "step,x,y,e\n0,1,0,100\n");
    assert_answers(ON_DOUBLER("--steps", "99", "--every", "2", "--record", "y,x", "--set", "x=-1",
                              "--until", "y < -5"),
                   "step,y,x\n0,0,-1\n2,-3,-4\n3,-7,-8\n");
    assert_answers(
        ON_DOUBLER("--inputs", sv_test_write("in.csv", "e\n0\n9\n", -1), "--record", "x"),
        "step,x\n0,1\n1,1\n2,2\n");
}

static void test_sweep(void) {
    assert_answers(
        ON_DOUBLER("--steps", "3", "--sweep", "x=1:2:2", "--sweep", "e=0,50", "--record", "x",
                   "--until", "x > 7"),
        "instance,initial x,initial e,step,x,status\n0,1,0,3,1,done\n1,1,50,3,8,condition met\n"
        "2,2,0,3,2,done\n3,2,50,2,8,condition met\n");
    g_auto(SvTestRun) run = ON_DOUBLER("--steps", "1", "--sweep", "x=-1e308,1", "--record", "x");
    sv_assert_contains(
        run.out,
        "\n0,-1e+308,1,,\"error: step 1, program 1 of membrane m: overflow\"\n1,1,1,2,done\n");
    sv_assert_contains(run.err, "<stdin>:3:7: instance 0, step 1");
    g_assert_cmpint(run.status, ==, 1);
}

static void test_json(void) {
    g_auto(SvTestRun) run = ON_DOUBLER("--steps", "3", "--json");
    g_autoptr(JsonNode) root = json_from_string(run.out, NULL);
    JsonArray *rows = json_object_get_array_member(json_node_get_object(root), "rows");
    g_assert_cmpuint(json_array_get_length(rows), ==, 4);
    g_assert_cmpint(json_array_get_int_element(json_array_get_array_element(rows, 3), 1), ==, 8);
}

static void test_conversion(void) {
    g_auto(SvTestRun) xml = ON_DOUBLER("--to", "xml");
    g_auto(SvTestRun) pep = sv_test_cli(xml.out, "enps", "-", "--to", "pep", NULL);
    sv_assert_contains(xml.out, "<enzyme>e</enzyme>");
    assert_answers(sv_test_cli(pep.out, "enps", "-", "--steps", "3", "--last", NULL),
                   "step,x,y,e\n3,8,7,100\n");
    assert_complains(
        sv_test_cli("s={H={m};structure=[m]m;m={var={cost};};}", "enps", "-", "--to", "pep", NULL),
        0, "PeP misreads");
}

static void test_complaints(void) {
    assert_complains(ON_DOUBLER("--last"), 2, "--steps N");
    assert_complains(ON_DOUBLER("--steps", "1", "--record", "z"), 2, "no variable \"z\"");
    assert_complains(ON_DOUBLER("--steps", "1", "--sweep", "x=1:2"), 2, "how many values");
    assert_complains(ON_DOUBLER("--steps", "1", "--set", "x=1e300", "--precision", "single"), 1,
                     "too large for single");
    assert_complains(ON_DOUBLER("--inputs", sv_test_write("in.csv", "x\n1\nmany\n", -1)), 1,
                     "in.csv:3:1: expected a number");
    assert_complains(ON_DOUBLER("--steps", "3e10", "--last", "--timeout", "0.05"), 3,
                     "stopped early");
    const char *kept = sv_test_write("kept.csv", "before", -1);
    assert_complains(ON_DOUBLER("--steps", "9", "--set", "x=-1e307", "-o", kept), 1,
                     "step 4, program 1 of membrane m: overflow");
    g_autofree char *contents = sv_test_read(kept);
    g_assert_cmpstr(contents, ==, "before");
}

static void test_scene_with_a_model_file(void) {
    sv_test_write("doubler.pep", DOUBLER, -1);
    const char *scene = sv_test_write(
        "one.arena", "arena = { group g = { model = \"doubler.pep\"; robot = (0.25, 0.5); }; }",
        -1);
    assert_answers(
        sv_test_cli(NULL, "enps", scene, "--steps", "1", "--record", "y", NULL),
        "tick,robot,group,x,y,heading,variable y\n0,0,g,0.25,0.5,0,0\n1,0,g,0.25,0.5,0,1\n");
}

// The last column of every row must lie in the range.
static void assert_example_ends_within(const char *name, const char *steps, const char *variable,
                                       double least, double most) {
    g_auto(SvTestRun) run = sv_test_cli(NULL, "enps", example(name), "--steps", steps, "--last",
                                        "--record", variable, NULL);
    g_assert_cmpstr(run.err, ==, "");
    g_auto(GStrv) lines = g_strsplit_set(g_strchomp(run.out), "\n", -1);
    g_assert_nonnull(lines[1]);
    for (char **line = lines + 1; *line; line++)
        g_assert_cmpfloat_with_epsilon(g_ascii_strtod(strrchr(*line, ',') + 1, NULL),
                                       (least + most) / 2, (most - least) / 2);
}

static void test_examples(void) {
    assert_example_ends_within("tanks.pep", "300", "pond", 1000 / 19.0 - 1e-6, 1000 / 19.0 + 1e-6);
    assert_example_ends_within("thermostat.pep", "300", "room", 17, 23.5);
    assert_example_ends_within("mandelbrot.pep", "50", "x", -2, 2);
    assert_example_ends_within("avoid41.pep", "3", "lw", 0.119, 0.121);
    assert_example_ends_within("avoider.arena", "2000", "cruise", 3.9, 4.1);
    assert_example_ends_within("follow.arena", "900", "lw", -7, 7);
    assert_example_ends_within("seek.arena", "800", "lw", -4.1, 4.1);
    assert_example_ends_within("swarm.arena", "5", "gain", 0.7, 0.9);
    assert_example_ends_within("crowd.arena", "1", "cruise", 4.4, 4.6);
}

static void test_ranking(void) {
    const char *scene = sv_test_write(
        "ahead.arena",
        "arena = { group a = { model = s; robot = (0.5, 0.2); };"
        "group b = { model = s; robot = (0.5, 0.5); input u = ps0; left = v; right = v; }; }"
        "s = { H = {m}; structure = [m]m; m = { var = {u, v}; }; }",
        -1);
    assert_answers(sv_test_cli(NULL, "enps", scene, "--steps", "10", "--group", "b", "--sweep",
                               "v=0.01:0.06:6", "--repeats", "2", "--turn", "90", "-o",
                               sv_test_path("ranks.csv"), NULL),
                   "");
    g_autofree char *ranks = sv_test_read(sv_test_path("ranks.csv"));
    sv_assert_contains(
        ranks, "rank,initial v,collisions,seconds bumping,distance,status\n1,0.06,0,0,0.00039");
    sv_assert_contains(ranks, "\n3,0.04,");
    assert_answers(sv_test_cli(NULL, "enps", scene, "--steps", "10", "--group", "b", "--set", "v=1",
                               "--last", NULL),
                   "tick,robot,group,x,y,heading\n10,0,a,0.5,0.2,0\n10,1,b,0.50656,0.5,0\n");
    assert_complains(
        sv_test_cli(NULL, "enps", scene, "--steps", "1", "--group", "b", "--sweep", "u=1,2", NULL),
        2, "a sensor sets \"u\"");
    assert_complains(
        sv_test_cli(NULL, "enps", scene, "--steps", "1", "--repeats", "2", "--rank", "time", NULL),
        1, "needs a group with a target");
}

static void assert_says(GDataInputStream *answers, const char *expected) {
    g_autofree char *line = g_data_input_stream_read_line(answers, NULL, NULL, NULL);
    g_assert_cmpstr(line, ==, expected);
}

// Each row is only sent once the last has been answered, as a simulator would.
static void drive_through_a_pipe(gboolean numbers_rows) {
    const char *model = sv_test_write("doubler.pep", DOUBLER, -1);
    g_autoptr(GSubprocess) process =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE, NULL,
                         g_test_get_filename(G_TEST_BUILT, "..", "app", "solvarium-cli", NULL),
                         "enps", model, "--inputs", "-", "--record", "x", NULL);
    GOutputStream *rows = g_subprocess_get_stdin_pipe(process);
    g_autoptr(GDataInputStream) answers =
        g_data_input_stream_new(g_subprocess_get_stdout_pipe(process));
    g_output_stream_printf(rows, NULL, NULL, NULL, numbers_rows ? "step,x\n" : "x\n");
    assert_says(answers, "step,x");
    g_output_stream_printf(rows, NULL, NULL, NULL, numbers_rows ? "0,1\n" : "# ready\n");
    assert_says(answers, "0,1");
    for (int step = 1; step <= 3; step++) {
        g_autofree char *expected = g_strdup_printf("%d,%d", step, 20 * step);
        if (numbers_rows)
            g_output_stream_printf(rows, NULL, NULL, NULL, "%d,", step);
        g_output_stream_printf(rows, NULL, NULL, NULL, "%d\r\n", 10 * step);
        assert_says(answers, expected);
    }
    g_output_stream_close(rows, NULL, NULL);
    assert_says(answers, NULL);
    g_assert_true(g_subprocess_wait_check(process, NULL, NULL));
}

static void test_driven_through_a_pipe(void) {
    drive_through_a_pipe(FALSE);
    drive_through_a_pipe(TRUE);
    const char *model = sv_test_path("doubler.pep");
    assert_answers(sv_test_cli("step;x\n0;5\n3;0,5", "enps", model, "--inputs", "-", "--record",
                               "x", "--every", "2", NULL),
                   "step,x\n0,5\n2,20\n3,1\n");
    assert_answers(sv_test_cli("x\n3\n", "enps", model, "--inputs", "-", "--record", "x", "--steps",
                               "3", "--last", NULL),
                   "step,x\n3,24\n");
    assert_complains(sv_test_cli("x\n3\nmany\n", "enps", model, "--inputs", "-", NULL), 1,
                     "<stdin>:3:1: expected a number");
}

int main(int count, char **arguments) {
    sv_test_init(&count, &arguments);
    g_test_add_func("/cli/enps/trajectories", test_trajectories);
    g_test_add_func("/cli/enps/sweep", test_sweep);
    g_test_add_func("/cli/enps/json", test_json);
    g_test_add_func("/cli/enps/conversion", test_conversion);
    g_test_add_func("/cli/enps/complaints", test_complaints);
    g_test_add_func("/cli/enps/scene-with-a-model-file", test_scene_with_a_model_file);
    g_test_add_func("/cli/enps/examples", test_examples);
    g_test_add_func("/cli/enps/ranking", test_ranking);
    g_test_add_func("/cli/enps/driven-through-a-pipe", test_driven_through_a_pipe);
    return g_test_run();
}
