// The Constraints workbench, by mouse and keyboard.
#include "engine/csp/formats.h"
#include "engine/csp/generate.h"
#include "tests/ui/harness.h"
#include "ui/csp/bench.h"

#include <json-glib/json-glib.h>

#define GRAPH "Constraint Graph"

static SvCspBench *bench(void) {
    return sv_page_self(sv_ui_page());
}
static const SvCspProblem *problem(void) {
    return sv_page_document(sv_ui_page());
}
static SvPoint centre(const char *name) {
    return sv_csp_centre(bench()->graph, sv_csp_find_variable(problem(), name));
}

static void click_variable(const char *name) {
    sv_ui_click_at(GRAPH, centre(name).x, centre(name).y - 14, 1, 1);
}

static void open_example(const char *title) {
    sv_ui_click(title);
    SV_UI_WAIT(sv_ui_page());
}

static void run_to_end(SvResult expected) {
    sv_page_set_pace(sv_ui_page(), 0);
    sv_ui_click("Run");
    SV_UI_WAIT(!sv_page_job(sv_ui_page()));
    g_assert_cmpint(sv_page_result(sv_ui_page()), ==, expected);
}

static void step(void) {
    g_autoptr(GBytes) before = bench()->shown ? g_bytes_ref(bench()->shown) : NULL;
    sv_ui_click("Step");
    SV_UI_WAIT(bench()->shown && bench()->shown != before);
}

static guint count_lines(const char *path) {
    g_autofree char *text = sv_test_read(path);
    guint lines = 0;
    for (const char *c = text; *c; c++)
        lines += *c == '\n';
    return lines;
}

static void draw_australia(void) {
    static const struct {
        const char *name;
        double x, y;
    } states[] = {{"WA", -230, -30}, {"NT", -60, -120}, {"SA", -40, 10}, {"Q", 150, -110},
                  {"NSW", 200, 10},  {"V", 130, 110},   {"T", -120, 120}};
    static const char *const borders[][2] = {{"WA", "NT"}, {"WA", "SA"}, {"NT", "SA"},
                                             {"NT", "Q"},  {"SA", "Q"},  {"SA", "NSW"},
                                             {"SA", "V"},  {"Q", "NSW"}, {"NSW", "V"}};
    sv_ui_click("New Constraints");
    sv_ui_screenshot("csp-empty", FALSE);
    for (gsize i = 0; i < G_N_ELEMENTS(states); i++) {
        sv_ui_click_at(GRAPH, states[i].x, states[i].y, 1, 2);
        sv_ui_type(states[i].name);
        if (i == 0) {
            sv_ui_keys("Tab");
            sv_ui_type("red green blue");
        }
        sv_ui_keys("Return");
    }
    for (gsize i = 0; i < G_N_ELEMENTS(borders); i++)
        sv_ui_drag(GRAPH, centre(borders[i][0]).x, centre(borders[i][0]).y, centre(borders[i][1]).x,
                   centre(borders[i][1]).y);
    g_assert_cmpuint(problem()->variables->len, ==, 7);
    g_assert_cmpuint(problem()->constraints->len, ==, 9);
}

static void test_australia_from_nothing(void) {
    draw_australia();
    sv_ui_screenshot("csp-drawing", FALSE);
    sv_ui_keys("Escape");
    sv_ui_click("New Rule");
    sv_ui_type("WA = rde");
    g_assert_cmpstr(sv_ui_text("Mistake"), ==, "There is no variable or value \"rde\"");
    sv_ui_keys("BackSpace BackSpace e d Return Escape");

    sv_ui_choose("Find", "All Solutions");
    sv_ui_choose("Consistency", "Arc");
    step();
    g_assert_cmpstr(sv_ui_text("Sentence"), ==, "Every value of WA has support in NT. 17 waiting.");
    SvPoint from, to;
    sv_csp_arc_ends(bench()->graph, 2, 0, &from, &to);
    sv_ui_click_at(GRAPH, (from.x + to.x) / 2, (from.y + to.y) / 2, 1, 1);
    SV_UI_WAIT(g_str_has_prefix(sv_ui_text("Sentence"), "Removed red from SA: no support in WA."));
    sv_ui_screenshot("csp-arcs", TRUE);
    run_to_end(SV_RESULT_SOLVED);
    sv_assert_contains(sv_ui_text("Result Detail"), "6 solutions");

    sv_ui_keys("ctrl+z");
    g_assert_cmpint(sv_page_result(sv_ui_page()), ==, SV_RESULT_OUT_OF_DATE);
    sv_ui_keys("ctrl+z ctrl+shift+z");
    run_to_end(SV_RESULT_SOLVED);
    sv_assert_contains(sv_ui_text("Result Detail"), "18 solutions");
    sv_ui_screenshot("csp-solved", FALSE);

    const char *csv = sv_test_path("a.csv"), *json = sv_test_path("a.json"),
               *xml = sv_test_path("a-solutions.xml"), *saved = sv_test_path("australia.xml");
    sv_ui_export("Solutions as CSV", NULL, csv);
    g_assert_cmpuint(count_lines(csv), ==, 19);
    sv_ui_export("Solutions as XCSP", NULL, xml);
    g_assert_cmpuint(count_lines(xml), ==, 20);
    sv_ui_export("Solutions as JSON", NULL, json);
    g_autofree char *json_text = sv_test_read(json);
    g_autoptr(JsonNode) parsed = json_from_string(json_text, NULL);
    g_assert_cmpuint(json_array_get_length(
                         json_object_get_array_member(json_node_get_object(parsed), "solutions")),
                     ==, 18);
    sv_ui_export(GRAPH, "SVG", sv_test_path("a.svg"));
    g_autofree char *svg = sv_test_read(sv_test_path("a.svg"));
    sv_assert_contains(svg, "</svg>");

    g_autoptr(GString) drawn = sv_csp_write(problem());
    sv_ui_keys("ctrl+s");
    sv_ui_choose_file(saved);
    SV_UI_WAIT(!sv_page_is_modified(sv_ui_page()));
    sv_ui_keys("ctrl+w");
    SV_UI_WAIT(!sv_ui_page());
    sv_ui_open(saved);
    g_autoptr(GString) reopened = sv_csp_write(problem());
    g_assert_cmpstr(reopened->str, ==, drawn->str);
    g_assert_cmpfloat_with_epsilon(centre("NSW").x, 200, 1.5);
}

static void test_editing(void) {
    open_example("Colour the Map of Australia");
    sv_ui_drag(GRAPH, -360, -190, 60, -20);
    g_assert_cmpuint(bench()->selected->len, ==, 2);
    sv_ui_keys("ctrl+c ctrl+v");
    SV_UI_WAIT(problem()->variables->len == 9);
    g_assert_cmpuint(problem()->constraints->len, ==, 10);
    sv_ui_keys("Delete");
    g_assert_cmpuint(problem()->variables->len, ==, 7);

    sv_ui_drag(GRAPH, centre("T").x, centre("T").y, -250, 100);
    g_assert_cmpfloat_with_epsilon(centre("T").x, -250, 2);
    sv_ui_xdotool("keydown shift");
    click_variable("WA");
    sv_ui_xdotool("keyup shift");
    sv_ui_click("Allowed Pairs");
    sv_ui_click_at("Matrix", 60, 55, 1, 1);
    g_assert_cmpuint(sv_csp_constraint(problem(), 9)->table->rows, ==, 8);
    sv_ui_screenshot("csp-matrix", FALSE);
    run_to_end(SV_RESULT_SOLVED);
    sv_assert_contains(sv_ui_text("Result Detail"), "16 solutions");

    // Unsaved work outlives a crash.
    sv_ui_idle(1300);
    sv_ui_restart();
    SV_UI_WAIT(sv_ui_page());
    g_assert_cmpuint(problem()->constraints->len, ==, 10);
    g_assert_true(sv_page_is_modified(sv_ui_page()));
}

static void test_by_hand_and_conflict(void) {
    open_example("Colour the Map of Australia");
    click_variable("WA");
    sv_ui_keys("a");
    SV_UI_WAIT(!sv_page_job(sv_ui_page()));
    g_assert_cmpuint(sv_csp_standing(bench()->graph, sv_csp_shown(bench()), 1).count, ==, 2);
    sv_ui_click("Take Back");
    g_assert_null(sv_csp_shown(bench()));

    sv_ui_drag(GRAPH, centre("WA").x, centre("WA").y, centre("Q").x, centre("Q").y);
    run_to_end(SV_RESULT_NO_SOLUTION);
    SV_UI_WAIT(bench()->conflict);
    sv_assert_contains(sv_ui_text("Sentence"), "The 6 marked constraints");
    sv_ui_screenshot("csp-conflict", FALSE);

    sv_ui_open(
        sv_test_write("triangle.xml",
                      "<instance><variables><array id='x' size='[3]'>1..4</array></variables>"
                      "<constraints><intension>eq(dist(x[0],x[1]),1)</"
                      "intension><intension>eq(dist(x[1],x[2]),1)</intension>"
                      "<intension>ne(x[0],x[2])</intension></constraints></instance>",
                      -1));
    sv_ui_choose("Consistency", "Path");
    step();
    sv_assert_contains(sv_ui_text("Sentence"), "goes with both");
    sv_ui_screenshot("csp-paths", FALSE);
}

static void test_tree_and_comparison(void) {
    open_example("Eight Queens");
    sv_ui_click("Tree");
    for (int i = 0; i < 3; i++)
        step();
    g_assert_cmpstr(sv_ui_text("nodes"), ==, "3");
    sv_ui_click("Back");
    g_assert_cmpstr(sv_ui_text("nodes"), ==, "2");
    sv_page_set_pace(sv_ui_page(), 500);
    sv_ui_click("Run");
    SV_UI_WAIT(bench()->solution_count >= 6);
    sv_ui_click("Run");
    sv_ui_screenshot("csp-tree", TRUE);
    sv_ui_click("Picture");
    sv_ui_screenshot("csp-board", FALSE);
    sv_page_set_pace(sv_ui_page(), 1e5);
    sv_ui_click("Run");
    SV_UI_WAIT(!sv_page_job(sv_ui_page()));

    sv_ui_click("Tree");
    gtk_widget_grab_focus(sv_ui_find("Search Tree"));
    sv_ui_keys("Down Down Right");
    g_assert_true(g_str_has_prefix(sv_ui_text("Sentence"), "q[0] = 2 removes"));
    g_assert_cmpuint(sv_csp_standing(bench()->graph, sv_csp_shown(bench()), 1).count, ==, 5);

    sv_ui_choose("Search", "Full Look-Ahead");
    run_to_end(SV_RESULT_SOLVED);
    g_assert_cmpuint(bench()->runs->len, ==, 2);
    g_assert_cmpint(bench()->solution_count, ==, 92);
    sv_ui_idle(300);
    sv_ui_click_at("Solution Table", 30, 60, 1, 1);
    SV_UI_WAIT(strstr(sv_ui_text("Sentence"), "Solution 2 of the 92"));
    sv_ui_click("Runs");
    sv_ui_screenshot("csp-runs", FALSE);
}

static void test_source_both_ways(void) {
    sv_ui_open(sv_test_write("typo.xml",
                             "<instance format='XCSP3' type='CSP'><variables><var "
                             "id='x'>1..3</var></variables>\n<constraints><intension>lt(z,3)</"
                             "intension></constraints></instance>",
                             -1));
    g_assert_cmpstr(sv_ui_text("Source Message"), ==,
                    "Line 2, column 28: there is no variable \"z\"");
    sv_ui_screenshot("csp-error", FALSE);
    gtk_widget_grab_focus(sv_ui_find("Source Text"));
    sv_ui_keys("Delete x");
    SV_UI_WAIT(problem()->constraints->len == 1);
    sv_ui_keys("ctrl+u n Return ctrl+u");
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(GTK_TEXT_VIEW(sv_ui_find("Source Text")));
    SV_UI_WAIT(gtk_text_buffer_get_line_count(buffer) > 2);
    g_autofree char *text = NULL;
    g_object_get(buffer, "text", &text, NULL);
    sv_assert_contains(text, "<var id=\"A\"> 1..3 </var>");
}

static void enter(const char *text) {
    sv_ui_type(text);
    sv_ui_keys("Return");
}

static void test_optimising(void) {
    sv_ui_open(sv_test_write(
        "load.xml",
        "<instance><variables><var id='a'>0..4</var><var id='b'>0..4</var><var id='c'>0..4</var>"
        "<var id='worth'>0..1000000</var></variables></instance>",
        -1));
    sv_ui_click("New Rule");
    enter("sum(2 * a, 3 * b, 4 * c) <= 11");
    enter("sum(30 * a, 50 * b, 61 * c) = worth");
    enter("[b, c, 0][a] = 3");
    sv_ui_keys("Escape");
    sv_ui_click("Objective");
    enter("maximize worth");
    g_assert_cmpint(sv_csp_constraint(problem(), 2)->kind, ==, SV_CSP_ELEMENT);
    sv_ui_keys("c c c Return");
    enter("[b, c, b][a] >= 2");
    sv_ui_keys("Escape");
    sv_ui_click("Tree");
    step();
    g_assert_true(g_str_has_prefix(sv_ui_text("Sentence"), "a = 0 removes"));
    sv_page_set_pace(sv_ui_page(), 20);
    sv_ui_click("Run");
    SV_UI_WAIT(!sv_page_job(sv_ui_page()));
    sv_assert_contains(sv_ui_text("Result Detail"), "161 is the maximum");
    sv_ui_screenshot("csp-optimum", FALSE);
}

static void test_minizinc_model(void) {
    sv_test_write("queens.dzn", "n = 6;", -1);
    sv_ui_open(sv_test_write("queens.mzn",
                             "include \"alldifferent.mzn\"; int: n; array[1..n] of var 1..n: q;\n"
                             "constraint alldifferent(q) /\\ forall(i, j in 1..n where i < "
                             "j)(abs(q[i] - q[j]) != j - i);",
                             -1));
    sv_ui_choose("Find", "Their Number");
    run_to_end(SV_RESULT_SOLVED);
    sv_assert_contains(sv_ui_text("Result Detail"), "4 solutions");
}

static void test_large_network(void) {
    sv_ui_click("New Constraints");
    sv_ui_click("Generate");
    sv_ui_click("Create");
    SV_UI_WAIT(problem()->variables->len == 12);
    sv_page_open_beside(sv_ui_page(), "csp", "large", sv_csp_random(1000, 5, 0.02, 0.2, 1));
    SV_UI_WAIT(sv_csp_variable(problem(), 0)->placed);
    g_assert_false(sv_page_is_modified(sv_ui_page()));
    sv_ui_click("Run");
    SV_UI_WAIT(bench()->shown);
    sv_ui_screenshot("csp-large", FALSE);
    sv_ui_keys("shift+F5");
    SV_UI_WAIT(!sv_page_job(sv_ui_page()));
    g_assert_cmpint(sv_page_result(sv_ui_page()), !=, SV_RESULT_FAILED);
}

// Nineteen queens take a GPU long enough to be seen at work.
static void test_on_the_gpu(void) {
    if (!sv_test_has_gpu())
        return;
    sv_ui_click("New Constraints");
    sv_page_open_beside(sv_ui_page(), "csp", "queens-19", sv_csp_queens(19));
    sv_ui_choose("Find", "Their Number");
    sv_ui_click("Picture");
    sv_ui_click("Run");
    SV_UI_WAIT(bench()->shown && sv_csp_shown(bench())->share > 0.3);
    g_assert_cmpstr(sv_ui_text("Device"), ==, "GPU");
    sv_ui_screenshot("csp-gpu", FALSE);
    sv_ui_click("Tree");
    sv_ui_screenshot("csp-gpu-profile", FALSE);
    sv_ui_click("Stop");
    SV_UI_WAIT(!sv_page_job(sv_ui_page()));
    g_assert_cmpint(sv_page_result(sv_ui_page()), ==, SV_RESULT_STOPPED);
}

int main(int count, char **arguments) {
    sv_ui_init(&count, &arguments);
    sv_ui_add_test("/csp/australia", test_australia_from_nothing);
    sv_ui_add_test("/csp/editing", test_editing);
    sv_ui_add_test("/csp/by-hand", test_by_hand_and_conflict);
    sv_ui_add_test("/csp/tree", test_tree_and_comparison);
    sv_ui_add_test("/csp/source", test_source_both_ways);
    sv_ui_add_test("/csp/optimising", test_optimising);
    sv_ui_add_test("/csp/minizinc", test_minizinc_model);
    sv_ui_add_test("/csp/large", test_large_network);
    sv_ui_add_test("/csp/gpu", test_on_the_gpu);
    return g_test_run();
}
