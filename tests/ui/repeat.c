// Experiments, repeating a run, and teaching, each from beginning to end.
#include "kernels/runtime/device.h"
#include "tests/ui/harness.h"

#include "ui/page_private.h"

#include <json-glib/json-glib.h>

static const char PUZZLE[] =
    "003020600900305001001806400008102900700000008006708200002609500800203009005010300\n";

static void on_pasted(GObject *clipboard, GAsyncResult *result, gpointer text) {
    *(char **)text = gdk_clipboard_read_text_finish(GDK_CLIPBOARD(clipboard), result, NULL);
}

static char *copy_command(void) {
    GdkClipboard *clipboard = gtk_widget_get_clipboard(GTK_WIDGET(sv_ui_window()));
    char *command = NULL;
    gdk_clipboard_set_content(clipboard, NULL);
    sv_ui_keys("ctrl+shift+c");
    SV_UI_WAIT(gdk_clipboard_get_content(clipboard));
    gdk_clipboard_read_text_async(clipboard, NULL, on_pasted, &command);
    SV_UI_WAIT(command);
    return command;
}

static JsonObject *read_record(const char *path) {
    SV_UI_WAIT(g_file_test(path, G_FILE_TEST_EXISTS));
    g_autofree char *text = sv_test_read(path);
    g_autoptr(JsonNode) node = json_from_string(text, NULL);
    g_assert_cmpint(remove(path), ==, 0);
    return json_node_dup_object(node);
}

// Runs a record's command, which must do the same amount of work. Gives what it printed.
static char *repeat(JsonObject *record) {
    g_autoptr(GString) command = g_string_new(json_object_get_string_member(record, "command"));
    g_string_replace(command, " --seed", " --run-record ~/again.json --seed", 1);
    g_auto(SvTestRun) run = sv_test_shell(command->str);
    g_autoptr(JsonObject) again = run.status == 2 ? NULL : read_record(sv_test_path("again.json"));
    const char *unit = json_object_get_string_member(record, "unit");
    // A search that is watched splits its tree in other places.
    if (!again || !g_str_equal(json_object_get_string_member(again, "outcome"), "done") ||
        (!g_str_equal(unit, "nodes") &&
         json_object_get_int_member(again, "work") != json_object_get_int_member(record, "work")))
        g_error("this does not repeat its run: %s\n%s", run.err, command->str);
    return g_steal_pointer(&run.out);
}

static JsonObject *record_of_last_run(void) {
    sv_page_describe_run(sv_ui_page(), FALSE, sv_test_path("run.json"));
    return read_record(sv_test_path("run.json"));
}

static void run_to_the_end(void) {
    sv_page_set_pace(sv_ui_page(), 0);
    sv_ui_click("Run");
    SV_UI_WAIT(!sv_page_has_job(sv_ui_page()));
}

static void enter(const char *name, const char *text) {
    GtkWidget *widget = sv_ui_find(name);
    sv_ui_click_at(name, 12, gtk_widget_get_height(widget) / 2.0, 1, 1);
    sv_ui_keys("ctrl+a");
    sv_ui_type(text);
    sv_ui_keys("Tab");
}

static char *without_times(const char *table) {
    g_autoptr(GRegex) time = g_regex_new("generations,[^,]*", 0, 0, NULL);
    return g_regex_replace_literal(time, table, -1, 0, "", 0, NULL);
}

static void test_experiment(void) {
    sv_ui_open(sv_test_write("it's mine.sdm", PUZZLE, -1));
    sv_ui_choose("Method", "Genetic");
    enter("Populations", "8");
    sv_ui_click("Experiment");
    sv_ui_screenshot("experiment-empty", FALSE);
    sv_ui_choose("Option to Vary", "Mutation Rate");
    enter("Values", "0.1, 7");
    sv_ui_click("Run");
    sv_assert_contains(sv_ui_text("Design Mistake"), "from 0 to 1");
    enter("Values", "0.1:0.5:5");
    enter("Runs", "40");
    enter("Budget", "400");
    run_to_the_end();
    sv_assert_contains(sv_ui_text("Result Detail"), "of 200 runs succeeded");
    sv_ui_screenshot("experiment", TRUE);

    sv_ui_export("Runs as CSV", NULL, sv_test_path("runs.csv"));
    g_autofree char *exported = sv_test_read(sv_test_path("runs.csv"));
    g_autofree char *command = copy_command();
    g_auto(SvTestRun) run = sv_test_shell(command);
    g_autofree char *ours = without_times(exported), *theirs = without_times(run.out);
    sv_assert_contains(ours, "\n0.5,40,");
    g_assert_cmpstr(ours, ==, theirs);
    sv_ui_export("Success by Budget", "SVG", sv_test_path("budget.svg"));

    sv_ui_keys("ctrl+w");
    sv_ui_open(sv_test_path("it's mine.sdm"));
    g_assert_cmpstr(sv_ui_text("Populations"), ==, "8");
    sv_ui_click("Experiment");
    g_assert_cmpstr(sv_ui_text("Values"), ==, "0.1:0.5:5");
    g_autofree char *remembered = copy_command();
    g_assert_cmpstr(remembered, ==, command);
}

static void test_published_table(void) {
    sv_ui_open_example("sudoku", "The Paper’s Table: Success by Populations");
    g_assert_cmpstr(sv_ui_text("Values"), ==, "1,2,3,4,5,6,7");
    sv_ui_click("Run");
    // The screenshot is of the whole table, which takes two cores over ten minutes.
    if (g_getenv("SOLVARIUM_SCREENSHOTS") && sv_device_count() > 0) {
        while (sv_page_has_job(sv_ui_page()))
            sv_ui_idle(1000);
        sv_ui_screenshot("experiment-paper", TRUE);
    }
    sv_ui_keys("shift+F5");
    SV_UI_WAIT(!sv_page_has_job(sv_ui_page()));
    sv_assert_contains(sv_ui_text("Sentence"), "of 700 runs");
}

static void test_changes_in_mid_run_are_carried(void) {
    sv_ui_open(sv_test_write("changed.sdm", PUZZLE, -1));
    sv_ui_choose("Method", "Genetic");
    for (int generation = 0; generation < 4; generation++) {
        g_autofree char *shown = g_strdup_printf("%d", generation);
        sv_ui_click("Step");
        SV_UI_WAIT(g_str_equal(sv_ui_text("generation"), shown));
    }
    enter("Mutation Rate", "0.21");
    run_to_the_end();
    sv_ui_click("Export");
    sv_ui_click("Add a Run Record");
    SV_UI_WAIT(sv_ui_page()->adds_record);
    sv_ui_keys("Escape");
    sv_ui_export("Solutions as Lines", NULL, sv_test_path("solved.txt"));
    g_autoptr(JsonObject) record = read_record(sv_test_path("solved.txt.run.json"));
    sv_assert_contains(json_object_get_string_member(record, "command"),
                       "--populations 64 --seed 1 --change 3:mutation=0.21");
    g_autofree char *exported = sv_test_read(sv_test_path("solved.txt")), *printed = repeat(record);
    g_assert_cmpstr(exported, ==, printed);
}

static void test_every_workbench_repeats(void) {
    static const char *const cases[][3] = {
        {"csp", "Eight Queens", "d FOUND SOLUTIONS 92"},
        {"sudoku", "Sixty Puzzles", ""},
        {"sudoku", "A Killer Puzzle", ""},
        {"bonds", "Six Medicines", "$$$$"},
        {"bonds", "Buckminsterfullerene", " 60 90"},
        {"enps", "Seeking a Target", "\n700,"},
        {"enps", "Sweep: The Mandelbrot Set", ""},
        {"path", "Across the Hills", "\t"},
        {"tiles", "The Hardest Eight, by A*", "31\t"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        sv_ui_open_example(cases[i][0], cases[i][1]);
        run_to_the_end();
        g_autoptr(JsonObject) record = record_of_last_run();
        g_autofree char *printed = repeat(record);
        sv_assert_contains(printed, cases[i][2]);
        sv_ui_click("Experiment");
        enter("Runs", "2");
        run_to_the_end();
        sv_assert_contains(sv_ui_text("Result Detail"), " of 2 runs succeeded.");
        sv_ui_keys("ctrl+w");
    }
}

static void test_reports_repeat(void) {
    g_mkdir_with_parents(sv_test_path("runs"), 0700);
    sv_test_write("runs/a.xyz", "2\n\nH 0 0 0\nH 0.74 0 0\n", -1);
    sv_test_write("runs/b.xyz", "2\n\nH 0 0 0\nH 3 0 0\n", -1);
    sv_window_open(sv_ui_window(), sv_test_path("runs"), FALSE);
    sv_ui_click("Reference");
    sv_ui_click("A File…");
    sv_ui_choose_file(sv_test_path("runs/a.xyz"));
    SV_UI_WAIT(sv_page_result(sv_ui_page()) == SV_RESULT_FINISHED);
    g_autoptr(JsonObject) folder = record_of_last_run();
    g_autofree char *report = repeat(folder);
    sv_assert_contains(report, "runs/b.xyz,1,,changed,H2,");

    sv_ui_open_example("path", "Across the Hills");
    sv_ui_choose("Method", "Level Check");
    run_to_the_end();
    g_autoptr(JsonObject) level = record_of_last_run();
    g_autofree char *findings = repeat(level);
    sv_assert_contains(findings, ",marker,goal,");
}

// Gives the text of each page, and then an empty one.
static GStrv export_steps(const char *name) {
    sv_ui_click("Export");
    sv_ui_click("Steps as PDF…");
    sv_ui_click("Export…");
    sv_ui_choose_file(sv_test_path(name));
    SV_UI_WAIT(g_file_test(sv_test_path(name), G_FILE_TEST_EXISTS));
    g_autofree char *command = g_strdup_printf("pdftotext ~/%s -", name);
    g_auto(SvTestRun) text = sv_test_shell(command);
    return g_strsplit(text.out, "\f", -1);
}

static void test_teaching(void) {
    sv_ui_open(
        sv_test_write("lesson.xml",
                      "<instance format='XCSP3' type='CSP'><variables>"
                      "<var id='Ann'>1..3</var><var id='Bob'>1..3</var><var id='Cy'>1..3</var>"
                      "</variables><constraints><intension>lt(Ann,Bob)</intension>"
                      "<intension>lt(Bob,Cy)</intension></constraints></instance>",
                      -1));
    sv_page_set_option(sv_ui_page(), "consistency", 2);
    sv_ui_keys("F11");
    g_assert_false(sv_ui_sees("Export"));
    g_autoptr(GPtrArray) sentences = g_ptr_array_new_with_free_func(g_free);
    for (guint step = 1; step <= 4; step++) {
        sv_ui_keys("Next");
        SV_UI_WAIT(sv_ui_page()->run.snapshots.length == step);
        g_ptr_array_add(sentences, g_strdup(sv_ui_text("Sentence")));
    }
    sv_ui_keys("Prior");
    g_assert_cmpstr(sv_ui_text("Sentence"), ==, sentences->pdata[2]);
    sv_ui_screenshot("presentation", FALSE);
    sv_ui_keys("Prior Escape");

    g_auto(GStrv) pages = export_steps("steps.pdf");
    g_assert_cmpuint(g_strv_length(pages), ==, 4);
    for (guint page = 0; page < 3; page++)
        sv_assert_contains(pages[page], (char *)sentences->pdata[page + 1]);
}

static void test_every_workbench_makes_a_handout(void) {
    static const char *const examples[][2] = {{"sudoku", "Breeding, Step by Step"},
                                              {"bonds", "Imatinib"},
                                              {"enps", "Thermostat: Enzymes at Work"},
                                              {"path", "A Maze"},
                                              {"tiles", "Eight, Node by Node"}};
    for (gsize i = 0; i < G_N_ELEMENTS(examples); i++) {
        sv_ui_open_example(examples[i][0], examples[i][1]);
        for (guint shown; (shown = sv_ui_page()->run.snapshots.length) < 3;) {
            sv_page_step(sv_ui_page());
            SV_UI_WAIT(sv_ui_page()->run.snapshots.length > shown);
        }
        g_autofree char *name = g_strconcat(examples[i][0], ".pdf", NULL);
        g_auto(GStrv) pages = export_steps(name);
        g_assert_cmpuint(g_strv_length(pages), ==, sv_ui_page()->run.snapshots.length + 1);
        g_autofree char *opening = g_utf8_substring(sv_ui_text("Sentence"), 0, 12);
        sv_assert_contains(pages[g_strv_length(pages) - 2], opening);
        sv_ui_keys("ctrl+w");
    }
}

int main(int count, char **arguments) {
    sv_ui_init(&count, &arguments);
    sv_ui_add_test("/repeat/experiment", test_experiment);
    sv_ui_add_test("/repeat/published-table", test_published_table);
    sv_ui_add_test("/repeat/changes", test_changes_in_mid_run_are_carried);
    sv_ui_add_test("/repeat/every-workbench", test_every_workbench_repeats);
    sv_ui_add_test("/repeat/reports", test_reports_repeat);
    sv_ui_add_test("/repeat/teaching", test_teaching);
    sv_ui_add_test("/repeat/handouts", test_every_workbench_makes_a_handout);
    return g_test_run();
}
