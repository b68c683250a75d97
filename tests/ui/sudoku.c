// The Sudoku workbench, through real clicks and keys.
#include "engine/csp/problem.h"
#include "tests/engine/sudoku/common.h"
#include "tests/ui/harness.h"
#include "ui/sudoku/bench.h"

#define SMALL_PUZZLE "1.....2..3.....4"

static SvSudokuBench *bench(void) {
    return sv_page_self(sv_ui_page());
}

static guint generation(void) {
    return bench()->snapshot ? bench()->snapshot->vitals.generation : 0;
}

static void click_cell(int cell, int button) {
    SvBoardPlace board = sv_scene_board(bench()->game.givens.shape);
    SvRect area = sv_board_cell(&board, cell);
    sv_ui_click_at("Grid", area.x + area.width / 2, area.y + area.height / 2, button, 1);
}

#define WAIT_FOR_TEXT(name, part) SV_UI_WAIT(strstr(sv_ui_text(name), part))
#define WAIT_FOR_RESULT(result) SV_UI_WAIT(sv_page_result(sv_ui_page()) == (result))

static void open_example(const char *title) {
    sv_ui_click(title);
    SV_UI_WAIT(sv_ui_page());
    sv_ui_find("Grid");
}

static void open_text(const char *name, const char *text) {
    sv_ui_open(sv_test_write(name, text, -1));
}

static void pause_run(void) {
    sv_ui_keys("F5");
    SV_UI_WAIT(sv_job_state(sv_page_job(sv_ui_page())) == SV_JOB_RESTING);
    sv_ui_idle(50);
}

static void test_type_evolve_and_export(void) {
    sv_ui_click("New Sudoku");
    WAIT_FOR_TEXT("Verdict", "several solutions");
    sv_ui_screenshot("sudoku-empty", FALSE);
    sv_ui_type(ESCARGOT);
    WAIT_FOR_TEXT("Verdict", "23 givens, one solution");

    sv_ui_choose("Method", "Genetic");
    sv_ui_click("Run");
    SV_UI_WAIT(generation() >= 5);
    pause_run();
    guint paused_at = generation();
    sv_ui_click("Step");
    SV_UI_WAIT(generation() == paused_at + 1);
    sv_assert_contains(sv_ui_text("Sentence"), "child");
    sv_ui_click("Back");
    g_assert_cmpuint(generation(), ==, paused_at);
    sv_ui_click_at("Timeline", 2, 10, 1, 1);
    SV_UI_WAIT(generation() == 0);
    sv_assert_contains(sv_ui_text("Sentence"), "at random");

    sv_page_set_pace(sv_ui_page(), 0);
    sv_ui_click("Run");
    WAIT_FOR_RESULT(SV_RESULT_SOLVED);
    sv_ui_screenshot("sudoku-evolved", FALSE);
    const char *solution = sv_test_path("solution.txt"), *history = sv_test_path("history.csv");
    sv_ui_export("Solutions as Lines", NULL, solution);
    g_autofree char *line = sv_test_read(solution);
    g_assert_cmpstr(line, ==, ESCARGOT_SOLUTION "\n");
    sv_ui_export("Fitness History as CSV", NULL, history);
    g_autofree char *table = sv_test_read(history);
    g_autofree char *last = g_strdup_printf("\n%u,162,", generation());
    sv_assert_contains(table, "generation,best_of_all,population,best,mean,diversity\n0,");
    sv_assert_contains(table, last);
    sv_ui_export("Grid", "SVG", sv_test_path("grid.svg"));
}

static void step_to(guint wanted) {
    while (generation() < wanted) {
        guint next = bench()->snapshot ? generation() + 1 : 0;
        sv_page_step(sv_ui_page());
        SV_UI_WAIT(bench()->snapshot && generation() == next);
    }
}

static void test_follow_and_change(void) {
    open_example("Evolve AI Escargot");
    step_to(g_getenv("SOLVARIUM_SCREENSHOTS") ? 60 : 3);
    while (bench()->snapshot->breeding.swap_count < 2 || !bench()->snapshot->breeding.taken)
        step_to(generation() + 1);
    sv_ui_screenshot("sudoku-evolving", TRUE);
    sv_ui_click_at("Grid", 520 + 40, 40, 1, 1);
    SV_UI_WAIT(bench()->snapshot->vitals.followed == 9);

    sv_ui_click("Mutation Rate");
    sv_ui_keys("ctrl+a 0 Return");
    step_to(generation() + 1);
    sv_assert_contains(sv_ui_text("Sentence"), "without a swap");
    sv_ui_click("Paper");
    sv_ui_click("Stop");
    WAIT_FOR_RESULT(SV_RESULT_STOPPED);
    sv_ui_click("Step");
    SV_UI_WAIT(bench()->snapshot && bench()->snapshot->populations == 7);
    g_assert_cmpuint(bench()->snapshot->individuals, ==, 150);
}

// The frames of screenshots/sudoku.gif: single breedings, and then the run to its end. Join them by
//   convert -delay 22 -loop 0 sudoku-frame-*.png '(' +clone -set delay 250 ')' +dither +remap gif:-
//   |
//       gifsicle -O3 >sudoku.gif
static void test_film(void) {
    if (!g_getenv("SOLVARIUM_SCREENSHOTS")) {
        g_test_skip("it only makes pictures");
        return;
    }
    open_example("Evolve AI Escargot");
    sv_page_set_pace(sv_ui_page(), 20);
    for (guint frame = 0; sv_page_result(sv_ui_page()) != SV_RESULT_SOLVED; frame++) {
        guint stride = MIN(1 + frame / 2, 12);
        for (guint i = 0; i < stride && (frame == 0 || sv_page_job(sv_ui_page())); i++) {
            const SvSudokuSnapshot *shown = bench()->snapshot;
            sv_page_step(sv_ui_page());
            SV_UI_WAIT(bench()->snapshot != shown);
            if (bench()->snapshot->vitals.best == bench()->snapshot->perfect)
                WAIT_FOR_RESULT(SV_RESULT_SOLVED);
        }
        g_autofree char *name = g_strdup_printf("sudoku-frame-%03u", frame);
        sv_ui_screenshot(name, FALSE);
    }
    g_assert_nonnull(sv_bench_solution(bench(), 0));
}

static void test_play_save_and_reopen(void) {
    open_text("small.sdk", SMALL_PUZZLE);
    WAIT_FOR_TEXT("Verdict", "one solution");
    click_cell(1, 1);
    sv_ui_keys("1 Right ctrl+3 3 4 Down Down");
    click_cell(3, 3);
    sv_ui_click("2");
    sv_ui_keys("Escape");
    g_assert_cmpint(bench()->game.entries[1], ==, 1);
    g_assert_cmphex(bench()->game.marks[2], ==, 0xc);
    g_assert_cmphex(bench()->game.marks[3], ==, 0x2);
    sv_ui_click("Hint");
    sv_assert_contains(sv_ui_text("Sentence"), "r1c2 is wrong");

    const char *path = sv_test_path("saved.sdk");
    sv_ui_keys("ctrl+shift+s");
    sv_ui_choose_file(path);
    SV_UI_WAIT(!sv_page_is_modified(sv_ui_page()));
    SvSudokuGame saved = bench()->game;
    for (int i = 0; i < 4; i++)
        sv_ui_click("Undo");
    g_assert_false(sv_game_has_progress(&bench()->game));
    g_autofree char *text = sv_test_read(path);
    open_text("again.sdk", text);
    g_assert_cmpmem(bench()->game.entries, 16, saved.entries, 16);
    g_assert_cmpmem(bench()->game.marks, sizeof saved.marks, saved.marks, sizeof saved.marks);
}

static void test_hints_solve_it(void) {
    open_example("An Expert Puzzle, with Hints");
    WAIT_FOR_TEXT("Verdict", "Expert: needs XY-wing");
    click_cell(0, 1);
    sv_ui_keys("ctrl+m");
    sv_ui_screenshot("sudoku-marks", FALSE);
    gboolean saw_wing = FALSE;
    while (sv_page_result(sv_ui_page()) != SV_RESULT_SOLVED) {
        sv_ui_keys("ctrl+h");
        g_assert_true(bench()->coach.has_hint);
        if (g_str_has_prefix(sv_ui_text("Sentence"), "XY-wing")) {
            sv_ui_screenshot("sudoku-hint", TRUE);
            saw_wing = TRUE;
        }
        sv_ui_keys("ctrl+h");
    }
    g_assert_true(saw_wing);
}

static void paste(const char *text) {
    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(sv_ui_window())), text);
    sv_ui_keys("ctrl+v");
}

static void test_paste_and_verdicts(void) {
    sv_ui_click("New Sudoku");
    WAIT_FOR_TEXT("Verdict", "several");
    click_cell(0, 1);
    paste(&ESCARGOT[1]);
    WAIT_FOR_TEXT("Sentence", "80 cells");
    paste("1 . | . .\n. . | 2 .\n----+----\n. 3 | . .\n. . | . 4\n");
    WAIT_FOR_TEXT("Verdict", "4 givens, one solution");
    sv_ui_keys("ctrl+1");
    click_cell(1, 1);
    sv_ui_keys("1");
    WAIT_FOR_TEXT("Verdict", "no solution");
    sv_ui_click("Run");
    WAIT_FOR_RESULT(SV_RESULT_NO_SOLUTION);
    sv_ui_screenshot("sudoku-clash", FALSE);
    sv_ui_keys("ctrl+z");
    WAIT_FOR_RESULT(SV_RESULT_OUT_OF_DATE);
    sv_ui_click("Run");
    WAIT_FOR_RESULT(SV_RESULT_SOLVED);
}

static void test_list(void) {
    g_autofree char *text = g_strconcat(ESCARGOT " Escargot\n", &ESCARGOT[1],
                                        "\n" SMALL_PUZZLE "\n11..............\n", NULL);
    open_text("list.txt", text);
    sv_ui_click("Solve All");
    WAIT_FOR_TEXT("Result Detail", "2 of 4 puzzles solved. 1 could not be read.");
    sv_ui_click_at("Puzzles", 30, 60, 1, 1);
    WAIT_FOR_TEXT("Verdict", "Line 2: this line has 80 cells");
    sv_ui_keys("Down");
    g_assert_cmpint(bench()->game.givens.shape->size, ==, 4);
    const char *path = sv_test_path("all.txt"), *sheets = sv_test_path("sheets.pdf");
    sv_ui_export("Solutions as Lines", NULL, path);
    g_autofree char *lines = sv_test_read(path);
    g_assert_cmpstr(lines, ==, ESCARGOT_SOLUTION "\nerror\n1243342143122134\nunsolvable\n");
    sv_ui_export("Sheets to Print as PDF", NULL, sheets);
    g_autofree char *pdf = sv_test_read(sheets);
    g_assert_true(g_str_has_prefix(pdf, "%PDF"));
}

static void test_example_list(void) {
    open_example("Sixty Puzzles");
    sv_ui_click("Solve All");
    WAIT_FOR_TEXT("Result Detail", "60 of 60");
    sv_ui_screenshot("sudoku-list", FALSE);
}

static void test_generate_and_type_numbers(void) {
    sv_ui_click("New Sudoku");
    sv_ui_click("New Puzzle");
    sv_ui_choose("Size", "12×12");
    sv_ui_choose("Difficulty", "Easy");
    sv_ui_click("Generate");
    WAIT_FOR_TEXT("Verdict", "one solution.\nEasy");
    int cell = (int)strlen((const char *)bench()->game.givens.cells);
    click_cell(cell, 1);
    sv_ui_keys("1 2");
    g_assert_cmpint(bench()->game.entries[cell], ==, 12);
    sv_ui_keys("Delete ctrl+3 1 1 a");
    g_assert_cmphex(bench()->game.marks[cell], ==, sv_digit_bit(11) | sv_digit_bit(10));
    sv_ui_keys("ctrl+m");
    sv_ui_screenshot("sudoku-twelve", FALSE);
}

static void choose_from_menu(const char *item) {
    sv_ui_click("Puzzle Menu");
    sv_ui_click(item);
    SV_UI_WAIT(!sv_ui_sees(item));
}

static void test_setting(void) {
    g_autofree char *text = g_strconcat(".", &ESCARGOT[1], NULL);
    open_text("draft.sdk", text);
    sv_ui_click("Set");
    WAIT_FOR_TEXT("Verdict", "22 givens, 155 solutions.\n5 clues would make it unique");
    g_assert_cmphex(bench()->coach.analysis.decisive[0], ==, sv_digit_bit(1));
    sv_ui_screenshot("sudoku-setting", TRUE);
    sv_ui_choose("Symmetry of Givens", "Half Turn");
    click_cell(0, 1);
    sv_ui_keys("1");
    g_assert_cmpint(bench()->selected, ==, 80);
    sv_ui_keys("9");
    WAIT_FOR_TEXT("Verdict", "no solution.\nTaking away");
    click_cell(80, 1);
    sv_ui_keys("4");
    WAIT_FOR_TEXT("Verdict", "24 givens, one solution");
    g_assert_false(bench()->coach.analysis.is_binding[80]);
    sv_ui_keys("Left Delete");
    WAIT_FOR_TEXT("Verdict", "22 givens, 155");
}

static gsize export_sheets(const char *name) {
    g_autofree char *pdf = NULL;
    gsize length = 0;
    sv_ui_export("Sheets to Print as PDF", NULL, sv_test_path(name));
    g_assert_true(g_file_get_contents(sv_test_path(name), &pdf, &length, NULL));
    return length;
}

static void test_path_and_answer_pages(void) {
    sv_ui_click("New Sudoku");
    sv_ui_click("New Puzzle");
    sv_ui_choose("Technique", "X-Wing");
    sv_ui_click("Generate");
    WAIT_FOR_TEXT("Verdict", "needs X-wing");
    choose_from_menu("Show Solving Path");
    sv_ui_click_at("Steps", 30, 36, 1, 1);
    for (int tries = 0; !strstr(sv_ui_text("Sentence"), "nowhere else in those"); tries++) {
        g_assert_cmpint(tries, <, 200);
        sv_ui_keys("Down");
    }
    g_assert_cmpint(bench()->shown_step->hint.technique, ==, SV_TECHNIQUE_X_WING);
    sv_ui_screenshot("sudoku-path", FALSE);
    sv_ui_keys("End");
    sv_assert_contains(sv_ui_text("Sentence"), "Every cell is filled");

    gsize alone = export_sheets("puzzle.pdf");
    choose_from_menu("Add Answer Pages");
    SV_UI_WAIT(bench()->prints_answers);
    g_assert_cmpuint(export_sheets("answered.pdf"), >, alone + 500);
}

static void wait_for_analysis(void) {
    int givens = sv_sudoku_count_filled(bench()->game.givens.shape, bench()->game.givens.cells);
    g_autofree char *start = g_strdup_printf("%d given", givens);
    SV_UI_WAIT(g_str_has_prefix(sv_ui_text("Verdict"), start) &&
               strstr(sv_ui_text("Verdict"), "solution"));
}

// The digits on a page of a PDF, starting with the puzzle's number. Gives how many there are.
static int printed_digits(const char *path, int page, guint8 *digits) {
    g_autofree char *command =
        g_strdup_printf("pdftotext -layout -f %d -l %d '%s' -", page, page, path);
    g_auto(SvTestRun) run = sv_test_shell(command);
    int count = 0;
    for (const char *at = run.out; *at && count < SV_SUDOKU_MOST_CELLS; at++)
        if (g_ascii_isdigit(*at))
            digits[count++] = *at - '0';
    return count;
}

// From an empty grid to paper, with the symmetry and the candidates as the only guides.
static void test_set_and_print(void) {
    open_text("Mine.sdk", "......\n......\n......\n......\n......\n......\n");
    sv_ui_click("Set");
    sv_ui_choose("Symmetry of Givens", "Half Turn");
    const SvSudokuAnalysis *analysis = &bench()->coach.analysis;
    for (int pair = 0; wait_for_analysis(), analysis->count > 1; pair++) {
        int cell = pair * 7 % 18;
        if (sv_is_one_digit(analysis->possible[cell]))
            continue;
        click_cell(cell, 1);
        for (int side = 0; side < 2; side++, wait_for_analysis()) {
            g_assert_cmpint(bench()->selected, ==, side ? 35 - cell : cell);
            sv_ui_type(
                (char[]){(char)('0' + sv_lowest_digit(analysis->possible[bench()->selected])), 0});
        }
    }
    g_assert_cmpuint(analysis->count, ==, 1);
    choose_from_menu("Show Solving Path");
    choose_from_menu("Add Answer Pages");

    // Only the backend that prints to a file, which goes into the current folder.
    g_object_set(gtk_settings_get_default(), "gtk-print-backends", "file", NULL);
    g_autofree char *before = g_get_current_dir();
    g_assert_cmpint(chdir(sv_test_path(".")), ==, 0);
    guint8 digits[SV_SUDOKU_MOST_CELLS];
    sv_ui_keys("ctrl+p");
    sv_ui_click("Print to File");
    sv_ui_click("Print");
    SV_UI_WAIT(printed_digits("Mine.pdf", 2, digits) == 1 + 36);
    g_assert_cmpint(chdir(before), ==, 0);
    g_assert_cmpmem(digits + 1, 36, bench()->coach.solution.cells, 36);
    g_assert_cmpint(printed_digits(sv_test_path("Mine.pdf"), 1, digits), ==,
                    1 + sv_sudoku_count_filled(sv_sudoku_shape(6), bench()->game.givens.cells));
}

static void drag_cells(int from, int to) {
    SvBoardPlace board = sv_scene_board(bench()->game.givens.shape);
    SvRect one = sv_board_cell(&board, from), other = sv_board_cell(&board, to);
    sv_ui_drag("Grid", one.x + 20, one.y + 20, other.x + 20, other.y + 20);
}

static void test_drawing_rules(void) {
    open_text("small.sdk", "12..............");
    sv_ui_click("Jigsaw Regions");
    drag_cells(1, 2);
    WAIT_FOR_TEXT("Verdict", "the region of r1c1 has 5 cells");
    click_cell(6, 1);
    sv_ui_keys("shift+Left");
    WAIT_FOR_TEXT("Verdict", "several solutions");
    sv_ui_click("Killer Cages");
    drag_cells(2, 6);
    sv_ui_keys("4");
    drag_cells(12, 14);
    sv_ui_keys("9");
    sv_ui_click("Run");
    WAIT_FOR_RESULT(SV_RESULT_SOLVED);
    const guint8 *solution = sv_bench_solution(bench(), 0);
    g_assert_cmpint(solution[2] + solution[6], ==, 4);
    g_assert_cmpint(solution[15], ==, 1 + 2 + 3 + 4 - 9);
    sv_ui_keys("ctrl+shift+s");
    sv_ui_choose_file(sv_test_path("ruled.sdk"));
    SV_UI_WAIT(!sv_page_is_modified(sv_ui_page()));
    g_autofree char *text = sv_test_read(sv_test_path("ruled.sdk"));
    sv_assert_contains(
        text, "[Regions]\nAAAB\nABBB\nCCDD\nCCDD\n[Cages]\n4 r1c3 r2c3\n9 r4c1 r4c2 r4c3\n");
    sv_ui_keys("ctrl+z ctrl+z");
    g_assert_cmpint(bench()->game.rules.cages[13], ==, 0);
    g_assert_cmpint(bench()->game.rules.sums[2], ==, 4);
}

static void test_variant_examples(void) {
    const SvExample *examples = sv_workbench_find("sudoku")->examples;
    for (guint i = 0; examples[i].title; i++) {
        if (!strstr("killer.sdk jigsaw.sdk", examples[i].file))
            continue;
        gtk_widget_activate_action(GTK_WIDGET(sv_ui_window()), "win.example", "(su)", "sudoku", i);
        SV_UI_WAIT(sv_ui_page() && g_str_equal(sv_page_name(sv_ui_page()), examples[i].file));
        WAIT_FOR_TEXT("Verdict", "one solution");
        sv_ui_click("Set");
        WAIT_FOR_TEXT("Verdict", "redundant");
        g_autofree char *name = g_strdup_printf("sudoku-%.6s", examples[i].file);
        sv_ui_screenshot(name, TRUE);
    }
}

static void test_open_as_constraints(void) {
    open_example("An Expert Puzzle, with Hints");
    choose_from_menu("Open as Constraints");
    SV_UI_WAIT(g_str_equal(sv_page_workbench(sv_ui_page())->id, "csp"));
    const SvCspProblem *problem = sv_page_document(sv_ui_page());
    g_assert_cmpuint(problem->variables->len, ==, 81);
    g_assert_cmpuint(problem->constraints->len, ==, 27);
    sv_page_set_pace(sv_ui_page(), 0);
    sv_ui_click("Run");
    WAIT_FOR_RESULT(SV_RESULT_SOLVED);
    sv_ui_screenshot("sudoku-constraints", FALSE);
}

int main(int count, char **arguments) {
    sv_ui_init(&count, &arguments);
    sv_ui_add_test("/ui/sudoku/type-evolve-and-export", test_type_evolve_and_export);
    sv_ui_add_test("/ui/sudoku/follow-and-change", test_follow_and_change);
    sv_ui_add_test("/ui/sudoku/play-save-and-reopen", test_play_save_and_reopen);
    sv_ui_add_test("/ui/sudoku/hints", test_hints_solve_it);
    sv_ui_add_test("/ui/sudoku/paste-and-verdicts", test_paste_and_verdicts);
    sv_ui_add_test("/ui/sudoku/list", test_list);
    sv_ui_add_test("/ui/sudoku/example-list", test_example_list);
    sv_ui_add_test("/ui/sudoku/generate", test_generate_and_type_numbers);
    sv_ui_add_test("/ui/sudoku/setting", test_setting);
    sv_ui_add_test("/ui/sudoku/path-and-answer-pages", test_path_and_answer_pages);
    sv_ui_add_test("/ui/sudoku/set-and-print", test_set_and_print);
    sv_ui_add_test("/ui/sudoku/drawing-rules", test_drawing_rules);
    sv_ui_add_test("/ui/sudoku/variant-examples", test_variant_examples);
    sv_ui_add_test("/ui/sudoku/open-as-constraints", test_open_as_constraints);
    sv_ui_add_test("/ui/sudoku/film", test_film);
    return g_test_run();
}
