// What can befall a document in the window: a run that is cut short at any of its phases, a file
// that changes or cannot be written, and damaged memory. With -m thorough every phase is tried.
#include "tests/ui/harness.h"

#include "engine/core/solver.h"
#include "ui/page_private.h"

#include <stdatomic.h>

typedef enum { STOP, PAUSE, EDIT, CLOSE_TAB, QUIT, INTERRUPTIONS } Interruption;

enum { MOST_PHASES = 8 };

// The solver waits at the start of a phase until the test has acted.
static atomic_int phases_to_go;
static atomic_bool is_held;

typeof(sv_job_begin_phase) __real_sv_job_begin_phase, __wrap_sv_job_begin_phase;

void __wrap_sv_job_begin_phase(SvJob *job, const char *name) {
    __real_sv_job_begin_phase(job, name);
    if (sv_job_is_watched(job) && --phases_to_go == 0) {
        for (is_held = true; is_held;)
            g_usleep(200);
    }
}

static void replace_document(SvPage *page) {
    g_autofree char *name = sv_page_format_name(page);
    g_autoptr(GBytes) bytes = page->workbench->write(name, sv_page_document(page), NULL);
    sv_page_commit(page, page->workbench->read(name, bytes, NULL), "Edit", SV_EDIT_PLAIN);
}

static void interrupt(SvPage *page, Interruption how) {
    switch (how) {
    case STOP: sv_page_stop(page); break;
    case PAUSE: sv_page_go_back(page); break;
    case EDIT: replace_document(page); break;
    case CLOSE_TAB: gtk_widget_activate_action(GTK_WIDGET(page), "win.close-tab", NULL); break;
    default: sv_ui_restart();
    }
}

// FALSE if the run has no such phase.
static gboolean try_interruption(const char *const *example, const SvOption *option, int method,
                                 int phase, Interruption how, GRand *dice) {
    sv_ui_open_example(example[0], example[1]);
    SvPage *page = sv_ui_page();
    sv_page_set_option(page, option->name, method);
    sv_page_set_pace(page, g_rand_boolean(dice) ? 0 : 1e5);
    g_test_message("%s, %s: interruption %d at phase %d", example[1], option->choices[method].name,
                   how, phase);
    phases_to_go = phase;
    sv_page_run(page);
    SV_UI_WAIT(is_held || !sv_page_has_job(page));
    gboolean has_phase = is_held;
    // Half of the time the solver is some way into the phase.
    if (g_rand_boolean(dice)) {
        is_held = false;
        g_usleep(g_rand_int_range(dice, 0, 3000));
    }
    interrupt(page, how);
    phases_to_go = 0;
    is_held = false;
    if (how < CLOSE_TAB) {
        sv_ui_idle(g_rand_int_range(dice, 1, 30));
        sv_page_stop(page);
        SV_UI_WAIT(!sv_page_has_job(page));
        g_assert_cmpint(sv_page_result(page), !=, SV_RESULT_FAILED);
        sv_page_undo(page, FALSE);
        interrupt(page, CLOSE_TAB);
    }
    return has_phase;
}

static void test_interruptions(void) {
    static const char *const examples[][2] = {
        {"csp", "The Zebra Puzzle"},          {"sudoku", "Breeding, Step by Step"},
        {"bonds", "Buckminsterfullerene"},    {"enps", "Three Tanks: A First System"},
        {"enps", "Seeking a Target"},         {"path", "A Maze"},
        {"tiles", "The Hardest Eight, by A*"}};
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    guint turn = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(examples); i++) {
        const SvOption *option =
            sv_options_find(sv_workbench_find(examples[i][0])->options, "method");
        for (int method = 0; option->choices[method].name; method++) {
            try_interruption(examples[i], option, method, g_rand_int_range(dice, 1, 3),
                             turn++ % INTERRUPTIONS, dice);
            for (int phase = 1, has_phase = g_test_thorough(); has_phase && phase <= MOST_PHASES;
                 phase++)
                for (Interruption how = STOP; how < INTERRUPTIONS && has_phase; how++)
                    has_phase = try_interruption(examples[i], option, method, phase, how, dice);
        }
    }
}

static const char BOARD[] = "1 2 3 4 5 6 7 0 8\n", OTHER_BOARD[] = "1 2 3 4 5 6 0 7 8\n";

static char *shown_text(void) {
    g_autoptr(GBytes) bytes =
        sv_ui_page()->workbench->write("a.tiles", sv_page_document(sv_ui_page()), NULL);
    return g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

// Saves the board once, so that the file is as we write it and may be replaced.
static const char *open_board(const char *name) {
    sv_ui_open(sv_test_write("typed.tiles", BOARD, -1));
    g_autofree char *text = shown_text();
    sv_ui_keys("ctrl+w");
    sv_ui_open(sv_test_write(name, text, -1));
    return sv_test_path(name);
}

static void assert_file_holds(const char *path, const char *text) {
    g_autofree char *found = sv_test_read(path);
    g_assert_cmpstr(found, ==, text);
}

static void test_file_is_followed(void) {
    open_board("followed.tiles");
    g_autofree char *first = shown_text();
    sv_test_write("followed.tiles", "1 2 3 4 5 6 7 7 8\n", -1);
    sv_assert_contains(sv_ui_text("File Notice"), "does not read");
    sv_test_write("followed.tiles", OTHER_BOARD, -1);
    SV_UI_WAIT(!sv_ui_sees("File Notice"));
    g_autofree char *second = shown_text();
    g_assert_cmpstr(second, !=, first);
    g_assert_false(sv_page_is_modified(sv_ui_page()));
    sv_ui_keys("ctrl+z");
    g_autofree char *undone = shown_text();
    g_assert_cmpstr(undone, ==, first);
}

static void test_changed_file_is_not_overwritten(void) {
    const char *path = open_board("shared.tiles");
    replace_document(sv_ui_page());
    g_autofree char *ours = shown_text();
    sv_test_write("shared.tiles", OTHER_BOARD, -1);
    sv_assert_contains(sv_ui_text("File Notice"), "Another program");
    sv_ui_screenshot("changed-on-disk", FALSE);
    sv_ui_keys("ctrl+s");
    sv_ui_click("Cancel");
    assert_file_holds(path, OTHER_BOARD);
    sv_ui_keys("ctrl+s");
    sv_ui_click("Replace");
    SV_UI_WAIT(!sv_page_is_modified(sv_ui_page()));
    assert_file_holds(path, ours);
    g_assert_false(sv_ui_sees("File Notice"));
}

// Here the folder is gone. tests/faults/files.c has the other ways in which writing fails.
static void test_failed_save_keeps_the_edits(void) {
    g_assert_cmpint(g_mkdir_with_parents(sv_test_path("stick"), 0700), ==, 0);
    open_board("stick/board.tiles");
    replace_document(sv_ui_page());
    g_assert_cmpint(rename(sv_test_path("stick"), sv_test_path("unplugged")), ==, 0);
    sv_ui_keys("ctrl+w");
    sv_ui_click("Save");
    sv_ui_find("Could Not Save");
    sv_ui_click("Close");
    g_assert_true(sv_page_is_modified(sv_ui_page()));
}

static void test_damaged_memory_is_not_trusted(void) {
    static const char *const damages[] = {
        "\x01\xff garbage", "[Document]\noptions=memory=-4 "
                            "method=\ndevice=threads=1e9\npace=nan\nexperiment=;=;runs=x\n"};
    const char *path = open_board("remembered.tiles");
    g_autofree char *key = g_compute_checksum_for_string(G_CHECKSUM_SHA256, path, -1);
    g_autofree char *memory =
        g_build_filename(g_get_user_state_dir(), "solvarium", "documents", key, NULL);
    sv_page_set_option(sv_ui_page(), "memory", 77);
    for (gsize i = 0; i < G_N_ELEMENTS(damages); i++) {
        sv_ui_keys("ctrl+w");
        SV_UI_WAIT(g_file_test(memory, G_FILE_TEST_EXISTS));
        g_assert_true(g_file_set_contents(memory, damages[i], -1, NULL));
        sv_ui_open(path);
        g_autofree char *options =
            sv_options_write_all(sv_ui_page()->workbench->options, sv_page_options(sv_ui_page()));
        g_assert_cmpstr(options, ==, "");
        sv_ui_keys("F5");
        SV_UI_WAIT(sv_page_result(sv_ui_page()) == SV_RESULT_SOLVED);
    }
}

int main(int count, char **arguments) {
    sv_ui_init(&count, &arguments);
    sv_ui_add_test("/ui/faults/interruptions", test_interruptions);
    sv_ui_add_test("/ui/faults/followed-file", test_file_is_followed);
    sv_ui_add_test("/ui/faults/changed-file", test_changed_file_is_not_overwritten);
    sv_ui_add_test("/ui/faults/failed-save", test_failed_save_keeps_the_edits);
    sv_ui_add_test("/ui/faults/damaged-memory", test_damaged_memory_is_not_trusted);
    return g_test_run();
}
