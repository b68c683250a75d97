// Users' text stays text, and numbers stay numbers, in a German locale and with awkward names.
// Pango's warning about broken markup would fail any of these.
#include "engine/core/xml.h"
#include "engine/csp/problem.h"
#include "tests/ui/harness.h"
#include "ui/enps/bench.h"

#include <json-glib/json-glib.h>
#include <locale.h>

#define AWKWARD "=Jörg's <b> & 100%s"
#define AWKWARD_IN_XML "=Jörg's &lt;b> &amp; 100%s"

static void open_and_run(const char *name, const char *text, SvResult result) {
    sv_ui_open(sv_test_write(name, text, -1));
    g_assert_cmpstr(sv_page_name(sv_ui_page()), ==, name);
    sv_page_toast(sv_ui_page(), name);
    sv_page_set_pace(sv_ui_page(), 0);
    sv_ui_keys("F5");
    SV_UI_WAIT(sv_page_result(sv_ui_page()) == result);
}

static char *exported(const char *item, const char *format, const char *name) {
    sv_ui_export(item, format, sv_test_path(name));
    return sv_test_read(sv_test_path(name));
}

static void assert_exports_svg(const char *view) {
    g_autofree char *name = g_strconcat(view, " à la <carte>.svg", NULL);
    char *text = exported(view, "SVG", name);
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));
    g_autoptr(SvXmlDocument) document = sv_xml_parse(bytes, NULL);
    g_assert_nonnull(document);
    g_assert_null(strchr(sv_xml_attribute(sv_xml_root(document), "viewBox"), ','));
}

static void test_constraints(void) {
    open_and_run(AWKWARD ".xml",
                 "<instance><presentation/><domains><domain name='D'>1..2</domain></domains>"
                 "<variables><variable name=\"" AWKWARD_IN_XML "\" domain='D'/>"
                 "<variable name='a' domain='D'/><variable name='b' domain='D'/></variables>"
                 "<constraints><constraint scope='a b' reference='global:allDifferent'/>"
                 "</constraints></instance>",
                 SV_RESULT_SOLVED);
    SV_UI_WAIT(sv_csp_variable(sv_page_document(sv_ui_page()), 0)->placed);
    g_assert_cmpstr(localeconv()->decimal_point, ==, ",");
    g_autofree char *table = exported("Solutions as CSV", NULL, "solutions.csv");
    sv_assert_contains(table, "\"'" AWKWARD "\",a,b\r\n");
    g_autofree char *object = exported("Solutions as JSON", NULL, "solutions.json");
    g_autoptr(JsonNode) root = json_from_string(object, NULL);
    JsonArray *names = json_object_get_array_member(json_node_get_object(root), "variables");
    g_assert_cmpstr(json_array_get_string_element(names, 0), ==, AWKWARD);
    assert_exports_svg("Constraint Graph");
}

static void test_sudoku(void) {
    open_and_run(AWKWARD ".sdk", "#D " AWKWARD "\n1...\n..2.\n.3..\n...4\n", SV_RESULT_SOLVED);
    g_autofree char *table = exported("Solutions as CSV", NULL, "solved.csv");
    sv_assert_contains(table, ",\"'" AWKWARD "\"\n");
}

static void test_membranes(void) {
    open_and_run(AWKWARD " 2.xml",
                 "<membraneSystem><membrane name=\"" AWKWARD_IN_XML "\"><region><memory>"
                 "<variable initialValue='1234.5'>größe</variable></memory></region></membrane>"
                 "</membraneSystem>",
                 SV_RESULT_FINISHED);
    g_autofree char *table = exported("Trajectory as CSV", NULL, "steps.csv");
    sv_assert_contains(table, "step,größe\n0,1234.5\n");
    assert_exports_svg("Membrane Diagram");
}

static void test_arena(void) {
    sv_ui_open(sv_test_write("Übung.arena",
                             "# J\xf6rg, in Latin-1\narena = { size = (1.5, 1); group g = { model "
                             "= s; robot = (0.25, 0.5); }; }\n"
                             "s = { H = {m}; structure = [m ]m; m = { var = {v}; }; }",
                             -1));
    sv_ui_click("Add Post");
    sv_ui_drag("Arena Floor", 0.75, -0.5, 0.85, -0.5);
    const SvEnpsDocument *document = sv_page_document(sv_ui_page());
    g_assert_cmpuint(document->scene->obstacles->len, ==, 1);
    sv_assert_contains(document->text, "post = (0.7");
    // Saving over the file would lose the letter that could not be read.
    sv_ui_keys("ctrl+s");
    sv_ui_choose_file(sv_test_path("Übung 2.arena"));
    SV_UI_WAIT(!sv_page_is_modified(sv_ui_page()));
}

static void test_tiles(void) {
    open_and_run(AWKWARD ".tiles", AWKWARD "\n1.0;2.0;3.0\n4;5;0\n7;8;6\n", SV_RESULT_SOLVED);
    g_autofree char *object = exported("Moves as JSON", NULL, "moves.json");
    g_autoptr(JsonNode) root = json_from_string(object, NULL);
    g_assert_cmpint(json_object_get_int_member(json_node_get_object(root), "length"), ==, 1);
}

int main(int count, char **arguments) {
    sv_ui_init(&count, &arguments);
    sv_ui_add_test("/ui/text/locale", sv_test_use_decimal_comma);
    sv_ui_add_test("/ui/text/constraints", test_constraints);
    sv_ui_add_test("/ui/text/sudoku", test_sudoku);
    sv_ui_add_test("/ui/text/membranes", test_membranes);
    sv_ui_add_test("/ui/text/arena", test_arena);
    sv_ui_add_test("/ui/text/tiles", test_tiles);
    return g_test_run();
}
