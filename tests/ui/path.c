// The Paths workbench, through real clicks and keys.
#include "tests/ui/harness.h"
#include "ui/path/bench.h"

#include <math.h>

#define YARD                        \
    "type octile\nheight 6\nwidth " \
    "9\nmap\n.........\n....T....\n....T....\n.........\n.......@@\n.......@.\n"
#define WAIT_FOR_TEXT(name, part) SV_UI_WAIT(strstr(sv_ui_text(name), part))
#define WAIT_FOR_RESULT(result) SV_UI_WAIT(sv_page_result(sv_ui_page()) == (result))
#define WAIT_FOR_LENGTH(expected) SV_UI_WAIT(fabs(length() - (expected)) < 1e-6)

static SvPathBench *bench(void) {
    return sv_page_self(sv_ui_page());
}

static const SvPathWorld *world(void) {
    return sv_path_bench_world(bench());
}

static const SvPathSnapshot *snapshot(void) {
    static const SvPathSnapshot none;
    return bench()->snapshot ? sv_path_bench_snapshot(bench()) : &none;
}

// Of the route on the canvas: -1 if there is none, and NAN while it is being found.
static double length(void) {
    const SvPathRoute *route = (SvPathRoute *)bench()->preview.routes->data;
    return bench()->preview.finding.job ? NAN : route->is_found ? route->length : -1;
}

static void drag(int from_x, int from_y, int to_x, int to_y) {
    sv_ui_drag("Map", from_x + 0.5, from_y + 0.5, to_x + 0.5, to_y + 0.5);
}

static void open_new(const char *button) {
    sv_ui_click(button);
    SV_UI_WAIT(sv_ui_page() && !isnan(length()));
    sv_ui_find("Map");
}

static void pause_run(void) {
    sv_ui_keys("F5");
    SV_UI_WAIT(sv_job_state(sv_page_job(sv_ui_page())) == SV_JOB_RESTING);
    sv_ui_idle(50);
}

static void finish_run(void) {
    sv_page_set_pace(sv_ui_page(), 0);
    sv_ui_click("Run");
    WAIT_FOR_RESULT(SV_RESULT_SOLVED);
}

static void assert_exports(const char *item, const char *name, const char *part) {
    sv_ui_export(item, NULL, sv_test_path(name));
    g_autofree char *text = sv_test_read(sv_test_path(name));
    sv_assert_contains(text, part);
}

static void test_draw_a_wall(void) {
    open_new("New Paths");
    sv_ui_screenshot("path-empty", FALSE);
    SvPathPoint goal = g_array_index(world()->goals, SvPathPoint, 0);
    drag(world()->start.x, world()->start.y, 10, 12);
    drag(goal.x, goal.y, 30, 12);
    WAIT_FOR_LENGTH(20);

    drag(20, 8, 20, 16);
    WAIT_FOR_LENGTH(10 + 10 * G_SQRT2);
    sv_ui_choose("Directions", "Four");
    WAIT_FOR_LENGTH(30);
    // A drag that begins just as the list closes is sometimes cut off.
    sv_ui_idle(300);
    drag(20, 0, 20, 25);
    WAIT_FOR_LENGTH(-1);
    WAIT_FOR_TEXT("Sentence", "No route");
    sv_ui_click("Run");
    WAIT_FOR_RESULT(SV_RESULT_NO_SOLUTION);
    sv_ui_keys("ctrl+z");
    WAIT_FOR_RESULT(SV_RESULT_OUT_OF_DATE);
    WAIT_FOR_LENGTH(30);

    sv_ui_click("Terrain");
    drag(25, 0, 25, 25);
    WAIT_FOR_LENGTH(34);
    sv_ui_choose("Method", "Jump Points");
    sv_ui_click("Run");
    WAIT_FOR_TEXT("Result Detail", "needs all ground to cost the same");
    sv_ui_screenshot("path-error", FALSE);
    sv_ui_choose("Method", "A*");
    finish_run();
    assert_exports("Routes as CSV", "routes.csv", "10,12,30,12,34.00000000,30,\"10,12 ");
    assert_exports("Routes as JSON", "routes.json", "\"length\":34.00000000");
    assert_exports("Walls as Moving AI Map", "walls.map",
                   "\n....................@...................\n");
    sv_ui_export("Map", "SVG", sv_test_path("map.svg"));
}

static void test_route_follows_the_drag(void) {
    open_new("New Paths");
    double before = length();
    sv_ui_click_at("Map", world()->start.x + 0.5, world()->start.y + 0.5, 1, 1);
    sv_ui_xdotool("mousedown 1 mousemove_relative 60 0 mousemove_relative 60 0");
    SV_UI_WAIT(length() < before - 3);
    g_assert_false(sv_page_is_modified(sv_ui_page()));
    sv_ui_keys("Escape");
    sv_ui_xdotool("mouseup 1");
    WAIT_FOR_LENGTH(before);

    sv_ui_click_at("Map", 5.5, 5.5, 3, 1);
    sv_ui_click("Add a Goal Here");
    SV_UI_WAIT(world()->goals->len == 2);
    g_assert_true(sv_path_same(g_array_index(world()->goals, SvPathPoint, 1), (SvPathPoint){5, 5}));
}

static void test_keys(void) {
    open_new("New Paths");
    SvPathPoint start = world()->start, goal = {start.x + 11, start.y + 1};
    sv_ui_click_at("Map", start.x + 0.5, start.y + 0.5, 1, 1);
    sv_ui_keys("Down s Right Return shift+Right g");
    g_assert_cmpint(world()->start.y, ==, start.y + 1);
    g_assert_true(sv_path_same(g_array_index(world()->goals, SvPathPoint, 0), goal));
    WAIT_FOR_LENGTH(11 + G_SQRT2);
}

static void test_two_methods(void) {
    open_new("A* Beside Dijkstra");
    sv_ui_click("Step");
    SV_UI_WAIT(snapshot()->sight_count == 2);
    WAIT_FOR_TEXT("Sentence", "A* next expands");
    sv_page_set_pace(sv_ui_page(), 300);
    sv_ui_click("Run");
    SV_UI_WAIT(snapshot()->sights[0].expanded > 330);
    pause_run();
    sv_ui_screenshot("path-search", TRUE);
    guint64 expanded = snapshot()->sights[0].expanded + snapshot()->sights[1].expanded;
    sv_ui_keys("bracketleft bracketleft bracketleft");
    g_assert_cmpuint(snapshot()->sights[0].expanded + snapshot()->sights[1].expanded, <, expanded);
    sv_ui_choose("Colour By", "Open or Closed");
    finish_run();
    g_assert_cmpfloat(snapshot()->sights[0].length, ==, length());
    g_assert_cmpfloat(snapshot()->sights[1].length, ==, length());
    g_assert_cmpuint(snapshot()->sights[0].expanded, <, snapshot()->sights[1].expanded);
    sv_ui_click("Plots and Results");
    sv_ui_screenshot("path-compared", FALSE);
}

static void test_units(void) {
    open_new("100,000 Units in a Flow Field");
    sv_page_set_pace(sv_ui_page(), 200);
    sv_ui_click("Run");
    SV_UI_WAIT(snapshot()->ticks >= 25);
    pause_run();
    g_assert_cmpuint(snapshot()->units, ==, 100000);
    g_assert_cmpuint(snapshot()->arrived, <, 50000);
    sv_ui_screenshot("path-flow", TRUE);
    finish_run();
    WAIT_FOR_TEXT("Result Detail", "All 100000 units arrived");
    assert_exports("Flow Field as CSV", "field.csv", ",0.00000000,0,0\n");
}

static void test_generate(void) {
    open_new("New Paths");
    sv_ui_click("Generate");
    sv_ui_choose("Kind", "Rooms");
    sv_ui_click("Replace Map");
    SV_UI_WAIT(world()->map->width == 63 && length() > 50);
    sv_ui_keys("ctrl+z");
    g_assert_cmpint(world()->map->width, ==, 40);
}

static void test_save(void) {
    const char *path = sv_test_write("yard.map", YARD, -1), *richer = sv_test_path("yard.tmx");
    sv_ui_open(path);
    sv_ui_click_at("Map", 2.5, 5.5, 1, 1);
    sv_ui_keys("ctrl+s");
    SV_UI_WAIT(!sv_page_is_modified(sv_ui_page()));
    g_autofree char *saved = sv_test_read(path);
    sv_assert_contains(saved, "....T....\n.........\n.......@@\n..@....@.\n");

    drag(world()->start.x, world()->start.y, 2, 2);
    sv_ui_keys("ctrl+s");
    sv_ui_choose_file(richer);
    SV_UI_WAIT(!sv_page_is_modified(sv_ui_page()));
    g_autofree char *kept = sv_test_read(path);
    g_assert_cmpstr(kept, ==, saved);
    sv_ui_keys("ctrl+w");
    sv_ui_open(richer);
    g_assert_true(sv_path_same(world()->start, (SvPathPoint){2, 2}));
    g_assert_cmpint(sv_path_row(world()->map, 5)[2], ==, SV_PATH_WALL);
    finish_run();
    sv_ui_screenshot("path-numbers", FALSE);

    sv_ui_open(sv_test_write("torn.map", "type octile\nheight 2\nwidth 3\nmap\n...\n.x.\n", -1));
    WAIT_FOR_TEXT("Result Detail", "torn.map:6:2");
}

static void test_scenario(void) {
    const char *text = "version 1\n0\tyard.map\t9\t6\t0\t0\t3\t0\t3.00000000\n"
                       "1\tyard.map\t9\t6\t3\t1\t5\t1\t4.00000000\n";
    g_autofree char *with_none = g_strconcat(text, "0\tyard.map\t9\t6\t0\t0\t8\t5\t0\n", NULL);
    sv_test_write("yard.map", YARD, -1);
    sv_ui_open(sv_test_write("yard.map.scen", with_none, -1));
    sv_ui_click("Solve All");
    WAIT_FOR_TEXT("Result Detail", "Routes for 2 of 3 queries");
    sv_ui_click_at("Routes Table", 30, 60, 1, 1);
    WAIT_FOR_LENGTH(4);
    sv_ui_screenshot("path-scenario", FALSE);
    assert_exports("Queries as Moving AI Scenario", "again.scen", text);
    assert_exports("Lengths as CSV", "lengths.csv", "0,0,8,5,none,\n");
}

// Two rooms with a door of one cell between them, and a vault whose right wall is `vault`.
static const char *write_level(const char *vault) {
    g_autofree char *text = g_strdup_printf(
        "<map width='24' height='12' tilewidth='10' tileheight='10'><objectgroup name='walls'>"
        "<object x='100' y='0' width='10' height='50'/><object x='100' y='60' width='10' "
        "height='60'/>"
        "<object x='160' y='60' width='10' height='60'/>%s</objectgroup><objectgroup>"
        "<object name='hero' x='35' y='55'/><object name='key' x='65' y='25'/><object name='map' "
        "x='25' y='95'/>"
        "<object name='lever' x='145' y='25'/><object name='exit' x='190' y='90' width='30' "
        "height='20'/>"
        "</objectgroup></map>",
        vault);
    return sv_test_write("level.tmx", text, -1);
}

static void test_check_a_level(void) {
    sv_ui_open(write_level("<object x='160' y='60' width='80' height='10'/>"));
    WAIT_FOR_TEXT("Sentence", "No route to 20, 9. The nearest reachable cell is 20, 5");
    sv_ui_screenshot("path-nearest", FALSE);
    sv_ui_click("Move Goal to Nearest Cell");
    WAIT_FOR_LENGTH(17);
    sv_ui_keys("ctrl+z");

    sv_page_set_option(sv_ui_page(), "method", SV_PATH_CHECK);
    sv_page_set_option(sv_ui_page(), "unit-size", 2);
    WAIT_FOR_TEXT("Sentence", "2 of 5 markers cannot be reached: lever, exit");
    sv_ui_click("Run");
    sv_ui_click_at("Level Table", 30, 110, 1, 1);
    WAIT_FOR_TEXT("Cell", "14, 2: cost 1, cut off");
    sv_ui_screenshot("path-level", TRUE);

    sv_page_set_option(sv_ui_page(), "unit-size", 1);
    sv_ui_click("Run");
    WAIT_FOR_TEXT("Result Detail", "1 of 5 markers cannot be reached: exit.");
    assert_exports(
        "Level Check as CSV", "check.csv",
        "level.tmx,marker,exit,20,9,cut off,,20,5\nlevel.tmx,region,,17,7,cut off,35,,\n");
    write_level("<object x='160' y='60' width='60' height='10'/>");
    WAIT_FOR_TEXT("Result Detail", "All 5 markers can be reached.");
}

static void test_other_examples(void) {
    for (guint i = 2; sv_path_examples[i].title; i++) {
        const SvPage *before = sv_ui_page();
        gtk_widget_activate_action(GTK_WIDGET(sv_ui_window()), "win.example", "(su)", "path", i);
        SV_UI_WAIT(sv_ui_page() != before && length() > 0);
        finish_run();
        g_assert_cmpfloat(snapshot()->sights->length, ==, length());
        g_autofree char *name = g_strdup_printf("path-example-%u", i);
        sv_ui_screenshot(name, FALSE);
    }
}

int main(int count, char **arguments) {
    sv_ui_init(&count, &arguments);
    sv_ui_add_test("/ui/path/draw-a-wall", test_draw_a_wall);
    sv_ui_add_test("/ui/path/route-follows-the-drag", test_route_follows_the_drag);
    sv_ui_add_test("/ui/path/keys", test_keys);
    sv_ui_add_test("/ui/path/two-methods", test_two_methods);
    sv_ui_add_test("/ui/path/units", test_units);
    sv_ui_add_test("/ui/path/generate", test_generate);
    sv_ui_add_test("/ui/path/save", test_save);
    sv_ui_add_test("/ui/path/scenario", test_scenario);
    sv_ui_add_test("/ui/path/check-a-level", test_check_a_level);
    sv_ui_add_test("/ui/path/other-examples", test_other_examples);
    return g_test_run();
}
