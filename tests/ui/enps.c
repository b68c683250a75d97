// The Membranes workbench, through real clicks and keys.
#include "tests/ui/harness.h"
#include "ui/enps/bench.h"

static const char DIAGRAM[] = "Membrane Diagram", FLOOR[] = "Arena Floor";

static SvEnpsBench *bench(void) {
    return sv_page_self(sv_ui_page());
}

static const SvEnpsModel *model(void) {
    return sv_enps_shown_model(bench());
}

static void open_example(const char *name) {
    sv_ui_open(g_test_get_filename(G_TEST_DIST, "..", "resources", "examples", "enps", name, NULL));
}

static SvRect box_of(SvEnpsPartKind kind, guint32 index) {
    return sv_enps_diagram_box(bench()->membranes.diagram, (SvEnpsPart){kind, index});
}

static void click_part(SvEnpsPartKind kind, guint32 index, int clicks) {
    SvRect box = box_of(kind, index);
    sv_ui_click_at(DIAGRAM, box.x + 30, box.y + 14, 1, clicks);
}

static guint32 declaration_of(const char *name) {
    return model()->variables[sv_enps_model_find(model(), name)].declaration;
}

static void define(const char *text) {
    sv_ui_find("Definition");
    sv_ui_type(text);
    sv_ui_keys("Return");
    SV_UI_WAIT(!sv_ui_sees("Definition"));
}

static void enter(const char *name, const char *text) {
    sv_ui_click(name);
    sv_ui_keys("ctrl+a");
    sv_ui_type(text);
    sv_ui_keys("Return");
}

static void step_to(guint64 step, SvEnpsPhase phase) {
    for (;;) {
        const SvEnpsStep *shown = sv_enps_shown_step(bench());
        guint64 place = shown && shown->step ? 5 * (shown->step - 1) + shown->phase : 0;
        if (place == 5 * (step - 1) + phase)
            return;
        sv_ui_click("Step");
        SV_UI_WAIT((shown = sv_enps_shown_step(bench())) && shown->step &&
                   5 * (shown->step - 1) + shown->phase > place);
    }
}

static double shown(const char *name) {
    SvEnpsMembranePicture picture = sv_enps_membrane_picture(bench());
    return sv_enps_shown_value(&picture, sv_enps_model_find(model(), name));
}

static void run_to_end(gint64 steps) {
    sv_page_set_option(sv_ui_page(), "steps", (double)steps);
    sv_page_set_pace(sv_ui_page(), 0);
    sv_ui_click("Run");
    SV_UI_WAIT(sv_page_result(sv_ui_page()) == SV_RESULT_FINISHED);
}

// x = 6 and y = 1. The skin sends x/2 to each, and the cell triples y into x while e = 4 exceeds y.
static void test_build_step_and_save(void) {
    sv_ui_click("New Membranes");
    sv_ui_find(DIAGRAM);
    sv_ui_click("Add Membrane");
    click_part(SV_ENPS_PART_MEMBRANE, 0, 1);
    sv_ui_keys("Return");
    define("cell");
    sv_ui_keys("v");
    define("y = 1");
    sv_ui_keys("e");
    define("e = 4");
    sv_ui_click("Add Variable");
    click_part(SV_ENPS_PART_MEMBRANE, 0, 1);
    define("x = 6");
    sv_ui_keys("p");
    sv_ui_find("Definition");
    sv_ui_type("x -> 1|x + 1|z");
    sv_ui_keys("Return");
    sv_assert_contains(sv_ui_text("Mistake"), "\"z\" is not declared");
    sv_ui_keys("BackSpace");
    define("y");
    click_part(SV_ENPS_PART_MEMBRANE, 1, 1);
    sv_ui_keys("p");
    define("3*y [e ->] 1|x");

    step_to(1, SV_ENPS_PHASE_SELECT);
    sv_assert_contains(sv_ui_text("Sentence"), "2 of 2 programs fire");
    step_to(1, SV_ENPS_PHASE_SHARE);
    sv_assert_contains(sv_ui_text("Sentence"), "sent 3 to x, 3 to y, 3 to x");
    step_to(2, SV_ENPS_PHASE_ADD);
    g_assert_cmpfloat(shown("x"), ==, 3 + 3 * 3);
    g_assert_cmpfloat(shown("y"), ==, 3);
    step_to(4, SV_ENPS_PHASE_ADD); // y is 6 after the third, so the cell is idle
    g_assert_false(sv_enps_step_fired(sv_enps_shown_step(bench()), 1));
    g_assert_cmpfloat(shown("x"), ==, 7.5);
    g_assert_cmpfloat(shown("y"), ==, 13.5);

    const char *path = sv_test_path("two.pep");
    sv_ui_keys("ctrl+s");
    sv_ui_choose_file(path);
    SV_UI_WAIT(!sv_page_is_modified(sv_ui_page()));
    sv_ui_restart();
    sv_ui_open(path);
    g_assert_cmpstr(model()->membranes[1].name, ==, "cell");
    run_to_end(4);
    const char *table = sv_test_path("two.csv");
    sv_ui_export("Trajectory as CSV", NULL, table);
    g_autofree char *rows = sv_test_read(table);
    g_assert_cmpstr(rows, ==, "step,x,y,e\n0,6,1,4\n1,6,3,4\n2,12,3,4\n3,15,6,4\n4,7.5,13.5,4\n");
}

static void test_nesting_keeps_comments(void) {
    open_example("tanks.pep");
    SvRect roof = box_of(SV_ENPS_PART_MEMBRANE, 1), barrel = box_of(SV_ENPS_PART_MEMBRANE, 2);
    sv_ui_drag(DIAGRAM, roof.x + 90, roof.y + 12, barrel.x + 120, barrel.y + 12);
    g_assert_cmpuint(model()->membranes[1].parent, ==, 2);
    click_part(SV_ENPS_PART_DECLARATION, declaration_of("pond"), 2);
    sv_ui_find("Definition");
    sv_ui_keys("ctrl+a");
    define("lake = 7");
    sv_assert_contains(bench()->document->text, "pr = {lake -> 9|lake + 1|high};    # a pump");
    sv_ui_keys("Delete");
    sv_assert_contains(sv_ui_text("Sentence"), "Nothing was changed");
    sv_ui_keys("ctrl+z ctrl+z");
    g_assert_cmpuint(model()->membranes[1].parent, ==, 0);
    sv_ui_keys("ctrl+u");
    sv_ui_click("Source Text");
    sv_ui_keys("ctrl+End");
    sv_ui_type("oops");
    SV_UI_WAIT(sv_ui_sees("Source Message"));
    sv_assert_contains(sv_ui_text("Source Message"), "column 1: expected nothing after");
    sv_ui_keys("BackSpace BackSpace BackSpace BackSpace");
    SV_UI_WAIT(!sv_ui_sees("Source Message"));
}

static void test_change_in_mid_run(void) {
    open_example("thermostat.pep");
    sv_page_set_option(sv_ui_page(), "phases", FALSE);
    sv_page_set_option(sv_ui_page(), "steps", 400);
    for (guint64 step = 1; step <= 14; step++) {
        sv_ui_click("Step");
        SV_UI_WAIT(sv_enps_shown_step(bench()) && sv_enps_shown_step(bench())->step == step);
    }
    sv_page_set_option(sv_ui_page(), "phases", TRUE);
    step_to(15, SV_ENPS_PHASE_SHARE);
    sv_ui_screenshot("enps-editor", TRUE);
    click_part(SV_ENPS_PART_DECLARATION, declaration_of("wanted"), 2);
    define("0");
    sv_page_set_pace(sv_ui_page(), 0);
    sv_ui_click("Run");
    SV_UI_WAIT(sv_page_result(sv_ui_page()) == SV_RESULT_FINISHED);
    g_assert_cmpfloat_with_epsilon(shown("room"), 8, 1e-6);
    g_assert_cmpfloat(sv_enps_history_row(bench()->history, 14)->values[0], >, 17);
    sv_assert_contains(bench()->document->text, "E0 = (0);");
}

static void test_fault_is_shown(void) {
    sv_ui_open(
        sv_test_write("fault.xml",
                      "<membraneSystem><!-- kept --><membrane "
                      "name='m'><region><memory><variable>x</variable></memory><rulesList><rule>"
                      "<repartitionProtocol><repartitionVariable "
                      "contribution='1'>x</repartitionVariable></repartitionProtocol>"
                      "<productionFunction><math><apply><div/><cn>1</cn><ci>x</ci></apply></math></"
                      "productionFunction>"
                      "</rule></rulesList></region></membrane></membraneSystem>",
                      -1));
    sv_ui_click("Run");
    SV_UI_WAIT(sv_page_result(sv_ui_page()) == SV_RESULT_FAILED);
    sv_assert_contains(sv_ui_text("Result Detail"), "1, program 1 of membrane m: division by zero");
}

static void test_sweep(void) {
    open_example("mandelbrot.pep");
    run_to_end(40);
    g_assert_cmpuint(sv_enps_history_length(bench()->history), ==, 650 * 500);
    enter("Up", "b=0,1");
    enter("Across", "a=-1,1");
    SV_UI_WAIT(sv_page_result(sv_ui_page()) == SV_RESULT_FINISHED &&
               sv_enps_history_length(bench()->history) == 4);
    static const guint64 escapes[] = {40, 3, 3, 2}; // of -1, -1 + i, 1 and 1 + i
    for (gsize i = 0; i < G_N_ELEMENTS(escapes); i++)
        g_assert_cmpuint(sv_enps_history_row(bench()->history, i)->step, ==, escapes[i]);
    sv_assert_contains(bench()->document->text, "#@ across a=-1,1\n");
    sv_ui_export("Sweep Plot", "PNG", sv_test_path("sweep.png"));
}

static void test_avoider(void) {
    open_example("avoid41.pep");
    step_to(2, SV_ENPS_PHASE_SHARE);
    sv_ui_click("Drive a Robot with This Model");
    sv_ui_find(FLOOR);
    sv_ui_click("Add Post");
    sv_ui_drag(FLOOR, 0.7, -0.52, 0.78, -0.52);
    sv_ui_click("Draw Wall");
    sv_ui_drag(FLOOR, 0.5, -0.05, 0.5, -0.25);
    sv_ui_click("Add Robot");
    sv_ui_drag(FLOOR, 1, -0.2, 1, -0.3);
    const SvEnpsScene *scene = bench()->document->scene;
    g_assert_cmpuint(scene->obstacles->len, ==, 2);
    g_assert_cmpuint(scene->robot_count, ==, 2);
    sv_ui_click("Wiring");
    enter("Left Wheel", "lw + speed");
    sv_assert_contains(gtk_label_get_text(GTK_LABEL(bench()->wiring.mistake)),
                       "no variable \"speed\"");
    enter("Left Wheel", "1.01*lw");
    sv_assert_contains(bench()->document->text, "left = 1.01*lw;");
    sv_ui_click("Select");
    sv_ui_click_at(FLOOR, 1, -0.2, 1, 1);
    sv_page_set_option(sv_ui_page(), "steps", 900);
    sv_page_set_pace(sv_ui_page(), g_getenv("SOLVARIUM_SCREENSHOTS") ? 500 : 0);
    sv_ui_click("Run");
    SV_UI_WAIT(sv_page_result(sv_ui_page()) == SV_RESULT_FINISHED);
    sv_ui_screenshot("enps-avoider", FALSE);

    // The first robot was heading for the post. It must have kept clear and kept going.
    SvEnpsObstacle post =
        g_array_index(bench()->document->scene->obstacles, SvEnpsSceneObstacle, 0).shape;
    double travelled = 0, nearest = 1;
    for (gsize i = 2; i < sv_enps_history_length(bench()->history); i += 2) {
        const double *now = sv_enps_history_row(bench()->history, i)->values;
        const double *before = sv_enps_history_row(bench()->history, i - 2)->values;
        travelled += hypot(now[0] - before[0], now[1] - before[1]);
        nearest = MIN(nearest,
                      sv_enps_gap_to(post, (SvEnpsVector){now[0], now[1]}) - SV_ENPS_ROBOT_RADIUS);
    }
    g_assert_cmpfloat(travelled, >, 1.5);
    g_assert_cmpfloat_with_epsilon(nearest, 0.03, 0.028);
    g_assert_cmpuint(sv_enps_shown_arena(bench())->inspected, ==, 1);
    sv_ui_click("Robot's Membranes");
    sv_ui_find(DIAGRAM);
    g_assert_cmpfloat(shown("s0"), >=, 67);
}

static void test_scene_takes_in_its_controllers(void) {
    sv_test_write(
        "go.pep",
        "# Full ahead\ns = { H = {m}; structure = [m ]m; m = { var = {v}; var0 = (2); }; }", -1);
    sv_ui_open(sv_test_write("go.arena",
                             "arena = { group g = { model = \"go.pep\"; robot = (0.1, 0.5); reset; "
                             "left = v; right = v; }; }",
                             -1));
    sv_assert_contains(bench()->document->text, "# Full ahead");
    sv_page_set_option(sv_ui_page(), "steps", 100);
    sv_ui_click("Step");
    SV_UI_WAIT(sv_enps_shown_arena(bench()) && sv_enps_shown_arena(bench())->ticks == 1);
    sv_ui_click_at(FLOOR, 0.1, -0.5, 1, 1);
    sv_ui_keys("Return");
    sv_ui_find(DIAGRAM);
    click_part(SV_ENPS_PART_DECLARATION, 0, 2);
    define("5");
    sv_page_set_pace(sv_ui_page(), 0);
    sv_ui_click("Run");
    SV_UI_WAIT(sv_page_result(sv_ui_page()) == SV_RESULT_FINISHED);
    g_assert_cmpfloat_with_epsilon(sv_enps_shown_arena(bench())->poses[0].at.x,
                                   0.1 + (2 + 99 * 5) * 0.0205 * 0.032, 1e-4);
}

static void test_swarms(void) {
    open_example("swarm.arena");
    sv_ui_click_at(FLOOR, bench()->document->layout->poses[100].at.x,
                   -bench()->document->layout->poses[100].at.y, 1, 1);
    g_assert_cmpuint(bench()->arena.selected.index, ==, 100);
    sv_page_set_option(sv_ui_page(), "steps", 1500);
    sv_page_set_pace(sv_ui_page(), g_getenv("SOLVARIUM_SCREENSHOTS") ? 200 : 0);
    sv_ui_click("Run");
    SV_UI_WAIT(sv_page_result(sv_ui_page()) == SV_RESULT_FINISHED);
    sv_ui_screenshot("enps-swarm", TRUE);
    open_example("crowd.arena");
    run_to_end(5);
    g_assert_cmpuint(sv_enps_shown_arena(bench())->robot_count, ==, 100000);
    sv_ui_export(FLOOR, "SVG", sv_test_path("crowd.svg"));
}

static void test_inputs_menu_and_exports(void) {
    open_example("tanks.pep");
    sv_ui_click("Inputs");
    sv_ui_choose_file(sv_test_write("rain.csv", "step,high\n1,400\n", -1));
    SV_UI_WAIT(bench()->settings.inputs);
    enter("Stop When", "pond > 10");
    SvRect box = box_of(SV_ENPS_PART_DECLARATION, declaration_of("high"));
    sv_ui_click_at(DIAGRAM, box.x + 30, box.y + 14, 3, 1);
    sv_ui_click("Plot, or Stop Plotting");
    SV_UI_WAIT(bench()->plotted->len == 2);
    sv_assert_contains(bench()->document->text, "#@ plot pond, middle\n");
    run_to_end(100);
    sv_assert_contains(sv_ui_text("Result Detail"), "met after 2 steps");
    g_assert_cmpfloat(shown("pond"), ==, 400.0 / 4 / 5);
    sv_ui_click("History");
    g_assert_false(sv_ui_sees("Robot"));
    const char *path = sv_test_path("tanks.xml");
    sv_ui_export("Model as XML", NULL, path);
    sv_ui_open(path);
    g_assert_cmpuint(model()->program_count, ==, 3);
}

static void test_arena_tools(void) {
    open_example("seek.arena");
    sv_ui_click("Scatter Robots");
    sv_ui_drag(FLOOR, 1.2, -0.75, 1.55, -0.95);
    g_assert_cmpuint(bench()->document->scene->robot_count, ==, 5);
    sv_ui_click("Set Target");
    sv_ui_click_at(FLOOR, 1.4, -0.15, 1, 1);
    sv_ui_click("Select");
    sv_ui_drag(FLOOR, 0.5, -0.3, 0.12, -0.2);
    sv_assert_contains(sv_ui_text("Sentence"), "overlaps");
    sv_ui_keys("Delete n Up");
    g_assert_cmpuint(bench()->document->scene->obstacles->len, ==, 3);
    sv_assert_contains(bench()->document->text, "robot = (0.12, 0.21, 0);");
    sv_page_set_option(sv_ui_page(), "steps", 900);
    sv_page_set_pace(sv_ui_page(), g_getenv("SOLVARIUM_SCREENSHOTS") ? 500 : 0);
    sv_ui_click("Run");
    SV_UI_WAIT(sv_page_result(sv_ui_page()) == SV_RESULT_FINISHED);
    SvEnpsVector at = sv_enps_shown_arena(bench())->poses[0].at;
    g_assert_cmpfloat(hypot(at.x - 1.4, at.y - 0.15), <, 0.25);
}

static void test_tuning(void) {
    gtk_widget_activate_action(GTK_WIDGET(sv_ui_window()), "win.example", "(su)", "enps", 6);
    sv_ui_find(FLOOR);
    enter("Weights to Try", "far=1,2");
    sv_assert_contains(gtk_label_get_text(GTK_LABEL(bench()->ranking.mistake)), "a sensor sets");
    enter("Weights to Try", "gain=0,5; wary=0.02:0.04:3");
    SV_UI_WAIT(sv_page_result(sv_ui_page()) == SV_RESULT_FINISHED);
    sv_assert_contains(sv_ui_text("Sentence"), "Ranked 6 sets");
    sv_page_set_pace(sv_ui_page(), g_getenv("SOLVARIUM_SCREENSHOTS") ? 300 : 0);
    sv_ui_click_at("Ranked Weights", 30, 36, 1, 1);
    SV_UI_WAIT(sv_enps_shown_arena(bench()) && sv_page_result(sv_ui_page()) == SV_RESULT_FINISHED);
    sv_assert_contains(sv_ui_text("Sentence"), "Replaying rank 1");
    sv_ui_screenshot("enps-tuning", TRUE);
    SvEnpsVector replayed = sv_enps_shown_arena(bench())->poses[0].at;
    sv_ui_export("Ranking as CSV", NULL, sv_test_path("ranks.csv"));
    g_autofree char *ranks = sv_test_read(sv_test_path("ranks.csv"));
    sv_assert_contains(ranks, "seconds to goal,status\n1,5,");

    sv_ui_click("Adopt");
    sv_assert_contains(bench()->document->text, "var0 = (0, 0, 5, 0.08);");
    run_to_end(700);
    g_assert_cmpmem(&sv_enps_shown_arena(bench())->poses[0].at, sizeof replayed, &replayed,
                    sizeof replayed);
    sv_ui_click("Undo");
    sv_assert_contains(bench()->document->text, "var0 = (0, 0, 3, 0.08);");
    sv_assert_contains(bench()->document->text, "var0 = (0, 0.03);");
}

static void test_examples(void) {
    const SvWorkbench *workbench = sv_workbench_find("enps");

    for (guint i = 0; workbench->examples[i].title; i++) {
        gtk_widget_activate_action(GTK_WIDGET(sv_ui_window()), "win.example", "(su)", "enps", i);
        SV_UI_WAIT(sv_ui_page() &&
                   g_str_equal(sv_page_name(sv_ui_page()), workbench->examples[i].file));
        run_to_end(3);
        g_assert_cmpuint(sv_enps_history_length(bench()->history), >, 3);
    }
}

int main(int count, char **arguments) {
    sv_ui_init(&count, &arguments);
    sv_ui_add_test("/ui/enps/build-step-and-save", test_build_step_and_save);
    sv_ui_add_test("/ui/enps/nesting-keeps-comments", test_nesting_keeps_comments);
    sv_ui_add_test("/ui/enps/change-in-mid-run", test_change_in_mid_run);
    sv_ui_add_test("/ui/enps/fault-is-shown", test_fault_is_shown);
    sv_ui_add_test("/ui/enps/sweep", test_sweep);
    sv_ui_add_test("/ui/enps/avoider", test_avoider);
    sv_ui_add_test("/ui/enps/scene-takes-in-its-controllers", test_scene_takes_in_its_controllers);
    sv_ui_add_test("/ui/enps/swarms", test_swarms);
    sv_ui_add_test("/ui/enps/inputs-menu-and-exports", test_inputs_menu_and_exports);
    sv_ui_add_test("/ui/enps/arena-tools", test_arena_tools);
    sv_ui_add_test("/ui/enps/tuning", test_tuning);
    sv_ui_add_test("/ui/enps/examples", test_examples);
    return g_test_run();
}
