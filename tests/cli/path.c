#include "tests/support.h"

#include <json-glib/json-glib.h>

static const char *map(void) {
    return sv_test_write("my yard.map",
                         "type octile\nheight 3\nwidth 5\nmap\n.@.@.\n...@.\n...@.\n", -1);
}

#define QUERY(ends) "0\tmaps/my yard.map\t5\t3\t" ends "\t0\n"

static void assert_answers(SvTestRun run, const char *out) {
    g_assert_cmpstr(run.err, ==, "");
    g_assert_cmpstr(run.out, ==, out);
    g_assert_cmpint(run.status, ==, 0);
    sv_test_run_clear(&run);
}

static void assert_refuses(SvTestRun run, int status, const char *cause) {
    sv_assert_contains(run.err, cause);
    g_assert_cmpstr(run.out, ==, "");
    g_assert_cmpint(run.status, ==, status);
    sv_test_run_clear(&run);
}

static void test_one_query(void) {
    assert_answers(
        sv_test_cli(NULL, "path", map(), "--from", "0,0", "--to", "2,0", "--paths", NULL),
        "4.00000000\t0,0 0,1 1,1 2,1 2,0\n");
    assert_answers(
        sv_test_cli(NULL, "path", map(), "--from", "0,0", "--to", "2,0", "--cut-corners", NULL),
        "2.82842712\n");
    assert_answers(sv_test_cli(NULL, "path", map(), "--from", "0,1", "--to", "1,2", "--to", "1,0",
                               "--to", "4,0", "--to", "0,1", "--directions", "4", NULL),
                   "2.00000000\nnone\nnone\n0.00000000\n");
    assert_refuses(sv_test_cli(NULL, "path", map(), "--from", "0,3", "--to", "2,0", NULL), 1,
                   "the start 0,3 is outside the map");
    assert_refuses(sv_test_cli(NULL, "path", map(), "--from", "0", "--to", "2,0", NULL), 2,
                   "a start is a column and a row");
    assert_refuses(sv_test_cli(NULL, "path", map(), NULL), 2, "give a scenario");
}

static void test_scenario(void) {
    const char *text = "version 1\n" QUERY("9\t0\t0\t0") QUERY("0\t0\t1\t2") "\n" QUERY(
        "0\t0\t0\t-1") "0 a 6 3 0 0 0 0 0\nwhat\n" QUERY("0\t0\t4\t0");
    g_auto(SvTestRun) run = sv_test_cli(text, "path", map(), "-", NULL);
    g_assert_cmpstr(run.out, ==, "error\n2.41421356\nerror\nerror\nerror\nnone\n");
    sv_assert_contains(run.err, "<stdin>:2:24: the start 9,0 is outside the map");
    sv_assert_contains(run.err, "<stdin>:5:28: the goal 0,-1 is outside the map");
    sv_assert_contains(run.err, "<stdin>:6:5: this query is for a map of 6x3");
    sv_assert_contains(run.err, "<stdin>:7:1: a query has nine fields");
    g_assert_cmpint(run.status, ==, 1);

    g_autoptr(GString) junk = g_string_new("version 1\n");
    for (int i = 0; i <= 10000; i++)
        g_string_append(junk, "x\n");
    assert_refuses(sv_test_cli(junk->str, "path", map(), "-", NULL), 1,
                   "10000 other lines are bad");

    g_auto(SvTestRun) json = sv_test_cli(text, "path", map(), "-", "--json", "--paths", NULL);
    g_autoptr(JsonNode) root = json_from_string(json.out, NULL);
    g_assert_cmpuint(json_array_get_length(json_node_get_array(root)), ==, 6);
    sv_assert_contains(json.out, "\"length\":2.41421356,\"steps\":2,\"route\":[[0,0],[0,1],[1,2]]");
}

static void test_files(void) {
    const char *scenario = sv_test_write("other.scen", "version 1\n" QUERY("0\t0\t2\t0"), -1);
    assert_refuses(sv_test_cli(NULL, "path", scenario, NULL), 1,
                   "my yard.map is not in the same folder");
    assert_refuses(sv_test_cli(NULL, "path", scenario, map(), NULL), 1, "this is a scenario");
    assert_answers(
        sv_test_cli(NULL, "path", scenario, "--convert", "-o", sv_test_path("all.tmx"), NULL), "");
    assert_answers(sv_test_cli(NULL, "path", sv_test_path("all.tmx"), NULL), "4.00000000\n");
    assert_answers(sv_test_cli(NULL, "path", scenario, "-o", sv_test_path("out.csv"), NULL), "");
    assert_answers(sv_test_cli(NULL, "path", scenario, "-o", sv_test_path("out.scen"), NULL), "");
    g_autofree char *csv = sv_test_read(sv_test_path("out.csv")),
                    *written = sv_test_read(sv_test_path("out.scen"));
    g_assert_cmpstr(csv, ==, "start_x,start_y,goal_x,goal_y,length,steps\n0,0,2,0,4.00000000,4\n");
    g_assert_cmpstr(written, ==, "version 1\n1\tmy yard.map\t5\t3\t0\t0\t2\t0\t4.00000000\n");
}

static void test_input_is_not_lost(void) {
    const char *tiled = sv_test_write(
                   "art.tmx",
                   "<map width='2' height='1' tilewidth='8' tileheight='8'><imagelayer/></map>",
                   -1),
               *own = sv_test_path("own.tmx");
    assert_refuses(sv_test_cli(NULL, "path", tiled, "--convert", "-o", tiled, NULL), 2,
                   "holds more");
    assert_answers(sv_test_cli(NULL, "path", tiled, "--convert", "-o", own, NULL), "");
    assert_answers(
        sv_test_cli(NULL, "path", own, "--marker", "a=1,0", "--convert", "-o", own, NULL), "");
    const char *scenario = sv_test_write("a.scen", QUERY("0\t0\t4\t0"), -1);
    assert_answers(sv_test_cli(NULL, "path", map(), scenario, "-o", scenario, NULL), "");
    g_autofree char *answered = sv_test_read(scenario);
    sv_assert_contains(answered, "\t0\t0\t4\t0\t-1.00000000\n");
}

static void test_terrain(void) {
    const char *path = sv_test_path("hills.tmx");
    assert_refuses(
        sv_test_cli(NULL, "path", "--generate", "terrain", "-o", sv_test_path("hills.map"), NULL),
        1, "only .tmx can hold");
    assert_refuses(sv_test_cli(NULL, "path", "--generate", "maze:9000x3", NULL), 2,
                   "--generate takes");
    assert_answers(sv_test_cli(NULL, "path", "--generate", "terrain:50x30", "-o", path, NULL), "");
    g_auto(SvTestRun) run = sv_test_cli(NULL, "path", path, NULL);
    g_assert_cmpfloat(g_ascii_strtod(run.out, NULL), >, 40);
    assert_answers(sv_test_cli(NULL, "path", path, "--method", "dijkstra", NULL), run.out);
    assert_refuses(sv_test_cli(NULL, "path", path, "--method", "jps", NULL), 1,
                   "needs all ground to cost the same");
}

static void test_flow(void) {
    assert_answers(
        sv_test_cli(NULL, "path", map(), "--method", "flow", "--to", "4,0", NULL),
        "x,y,length,dx,dy\n4,0,0.00000000,0,0\n4,1,1.00000000,0,-1\n4,2,2.00000000,0,-1\n");
    assert_answers(sv_test_cli(NULL, "path", map(), "--method", "flow", "--to", "2,0", "--to",
                               "0,2", "--from", "0,0", "--paths", NULL),
                   "2.00000000\t0,0 0,1 0,2\n");
    g_auto(SvTestRun) run =
        sv_test_cli(NULL, "path", map(), "--method", "flow", "--to", "4,0", "--units", "500", NULL);
    g_assert_cmpstr(run.out, ==, "units,arrived,ticks\n500,500,4\n");
}

static void test_nearest_and_size(void) {
    assert_answers(sv_test_cli(NULL, "path", map(), "--from", "0,0", "--to", "4,0", "--to", "0,1",
                               "--nearest", "--paths", NULL),
                   "none\t2,0\t4.00000000\t0,0 0,1 1,1 2,1 2,0\n1.00000000\t0,0 0,1\n");
    assert_answers(sv_test_cli(NULL, "path", map(), "--from", "0,1", "--to", "1,1", "--to", "2,0",
                               "--unit-size", "2", "--nearest", "--json", NULL),
                   "[\n{\"start\":[0,1],\"goal\":[1,1],\"length\":1.00000000,\"steps\":1},\n"
                   "{\"start\":[0,1],\"goal\":[2,0],\"length\":null,\"nearest\":{\"cell\":[1,1],"
                   "\"length\":1.00000000,\"steps\":1}}\n]\n");
}

static void test_check(void) {
    assert_refuses(sv_test_cli(NULL, "path", "--check", map(), NULL), 1, "needs two markers");
    assert_answers(sv_test_cli(NULL, "path", map(), "--marker", "=hero=0,2", "--marker", "nook=2,0",
                               "--convert", "-o", sv_test_path("level.tmx"), NULL),
                   "");
    g_auto(SvTestRun) passing = sv_test_shell("cd && solvarium-cli path --check level.tmx");
    g_assert_cmpstr(
        passing.out, ==,
        "file,kind,name,x,y,status,cells,nearest_x,nearest_y\n"
        "level.tmx,marker,\"'=hero\",0,2,reached,,,\nlevel.tmx,marker,nook,2,0,reached,,,\n"
        "level.tmx,region,,4,0,cut off,3,,\n");
    g_assert_cmpint(passing.status, ==, 0);
    g_auto(SvTestRun) failing =
        sv_test_cli(NULL, "path", "--check", sv_test_path("level.tmx"), map(), "--marker",
                    "door=1,0", "--unit-size=2", "--json", NULL);
    g_assert_true(g_regex_match_simple("level.tmx:\\d+:3: \"nook\" at 2,0 is where the unit does "
                                       "not fit; the nearest reachable cell is 1,1",
                                       failing.err, 0, 0));
    sv_assert_contains(failing.err, "\"door\" at 1,0 is in a wall");
    sv_assert_contains(failing.err, "yard.map: a check needs two markers");
    g_autoptr(JsonNode) root = json_from_string(failing.out, NULL);
    g_assert_cmpuint(json_array_get_length(json_node_get_array(root)), ==, 3);
    g_assert_cmpint(failing.status, ==, 1);
}

int main(int count, char **arguments) {
    sv_test_init(&count, &arguments);
    g_test_add_func("/cli/path/one-query", test_one_query);
    g_test_add_func("/cli/path/scenario", test_scenario);
    g_test_add_func("/cli/path/files", test_files);
    g_test_add_func("/cli/path/input-is-not-lost", test_input_is_not_lost);
    g_test_add_func("/cli/path/terrain", test_terrain);
    g_test_add_func("/cli/path/flow", test_flow);
    g_test_add_func("/cli/path/nearest-and-size", test_nearest_and_size);
    g_test_add_func("/cli/path/check", test_check);
    return g_test_run();
}
