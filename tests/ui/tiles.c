#include "tests/ui/harness.h"
#include "ui/tiles/bench.h"
#include "ui/window_private.h"

static SvTileBench *bench(void) {
    return sv_page_self(sv_ui_page());
}

static void wait_for(SvResult result) {
    SV_UI_WAIT(sv_page_result(sv_ui_page()) == result);
}

static void open_tab(const char *button) {
    sv_ui_click(button);
    SV_UI_WAIT(sv_ui_page());
}

static void open_example(const char *file) {
    const SvWorkbench *workbench = sv_workbench_find("tiles");
    guint index = 0;
    while (!g_str_equal(workbench->examples[index].file, file))
        index++;
    sv_window_open_example(sv_ui_window(), workbench, index);
    SV_UI_WAIT(sv_ui_page());
}

static graphene_point_t middle_of(gboolean is_in_goal, int cell) {
    SvRect rect = sv_tiles_spot_rect(&bench()->scene.board, (SvTileSpot){is_in_goal, cell});
    return GRAPHENE_POINT_INIT(rect.x + rect.width / 2, rect.y + rect.height / 2);
}

static void click_cell(int cell) {
    sv_ui_click_at("Board", middle_of(FALSE, cell).x, middle_of(FALSE, cell).y, 1, 1);
}

static void assert_board(const SvTileBoard *board, const char *expected) {
    g_autoptr(GString) text = g_string_new(NULL);
    sv_tiles_append_board(text, board);
    g_assert_cmpstr(text->str, ==, expected);
}

static void test_shuffle_solve_replay(void) {
    open_tab("New Tiles");
    sv_ui_choose("Size", "3 × 3");
    sv_ui_click("Shuffle");
    SV_UI_WAIT(g_strcmp0(sv_page_undo_label(sv_ui_page(), FALSE), "Shuffle") == 0);
    while (bench()->scene.shares.estimate < 8)
        sv_ui_click("Shuffle");
    SvTileBoard start = *sv_tiles_current(bench()), goal = sv_tiles_in_order(3, 3, FALSE);
    sv_ui_click("Run");
    wait_for(SV_RESULT_SOLVED);
    g_autofree char *moves = g_strdup(sv_ui_text("Moves"));
    g_assert_true(sv_tiles_moves_reach(&start, moves, &goal));
    SV_UI_WAIT(bench()->replay.position >= 2);
    sv_ui_click("Previous Move");
    SvTileBoard expected = start;
    for (int i = 0; i < bench()->replay.position; i++)
        sv_tiles_slide(&expected, moves[i]);
    g_assert_true(sv_tiles_equal(&bench()->scene.board, &expected));
    sv_ui_click("Replay");
    SV_UI_WAIT(sv_tiles_equal(&bench()->scene.board, &goal));
    g_assert_true(sv_tiles_equal(sv_tiles_current(bench()), &start));

    const char *path = sv_test_path("moves.csv");
    sv_ui_export("Moves as CSV", NULL, path);
    g_autofree char *table = sv_test_read(path);
    g_autofree char *row = g_strdup_printf(",solved,%zu,%s\n", strlen(moves), moves);
    sv_assert_contains(table, row);
    sv_ui_export("Board", "SVG", sv_test_path("board.svg"));
}

static void test_editing(void) {
    open_tab("New Tiles");
    sv_ui_choose("Size", "3 × 3");
    click_cell(6);
    assert_board(sv_tiles_current(bench()), "1 2 3 4 5 6 0 7 8");
    sv_ui_keys("Down");
    assert_board(sv_tiles_current(bench()), "1 2 3 0 5 6 4 7 8");
    g_assert_cmpuint(bench()->scene.shares.estimate, ==, 3);

    sv_ui_click("Swap");
    click_cell(0);
    click_cell(1);
    assert_board(sv_tiles_current(bench()), "2 1 3 0 5 6 4 7 8");
    sv_assert_contains(sv_ui_text("Verdict"),
                       "4 swaps of two cells away, and the blank is 3 steps");
    sv_ui_click("Run");
    wait_for(SV_RESULT_NO_SOLUTION);

    graphene_point_t from = middle_of(TRUE, 0), to = middle_of(TRUE, 1);
    sv_ui_drag("Board", from.x, from.y, to.x, to.y);
    g_assert_false(sv_ui_sees("Verdict"));
    sv_ui_click("Run");
    wait_for(SV_RESULT_SOLVED);
    g_assert_cmpstr(sv_ui_text("Moves"), ==, "DRR");

    const char *path = sv_test_path("mine.tiles");
    sv_ui_keys("ctrl+s");
    sv_ui_choose_file(path);
    SV_UI_WAIT(!sv_page_is_modified(sv_ui_page()));
    g_autofree char *saved = sv_test_read(path);
    g_assert_cmpstr(saved, ==, "goal: 2 1 3 4 5 6 7 8 0\n2 1 3 0 5 6 4 7 8\n");
    sv_ui_choose("Goal", "Blank First");
    assert_board(&bench()->scene.goal, "0 1 2 3 4 5 6 7 8");
    sv_ui_keys("ctrl+z");
    assert_board(&bench()->scene.goal, "2 1 3 4 5 6 7 8 0");
}

static void test_unsolvable(void) {
    open_example("fourteen-fifteen.tiles");
    sv_assert_contains(sv_ui_text("Verdict"), "1 swap of two cells away, and the blank is 0 steps");
    sv_ui_click("Make Solvable");
    g_assert_true(sv_tiles_equal(sv_tiles_current(bench()), &bench()->scene.goal));
}

static void test_stepping(void) {
    open_tab("Eight, Node by Node");
    sv_ui_click("Step");
    SV_UI_WAIT(bench()->snapshot);
    sv_assert_contains(sv_ui_text("Sentence"), "starts with the bound");
    for (guint64 nodes = 1; nodes <= 3; nodes++) {
        sv_ui_click("Step");
        SV_UI_WAIT(bench()->snapshot->expanded == nodes);
    }
    sv_ui_click("Back");
    g_assert_cmpuint(bench()->snapshot->expanded, ==, 2);
}

static void test_korf(void) {
    open_tab("Korf’s First Fifteen");
    sv_page_set_pace(sv_ui_page(), 0);
    sv_ui_click("Run");
    wait_for(SV_RESULT_SOLVED);
    g_assert_cmpuint(strlen(sv_ui_text("Moves")), ==, 57);
    g_assert_cmpuint(bench()->snapshot->by_bound[55], >, bench()->snapshot->by_bound[53]);
    sv_tiles_replay_to(bench(), 21);
    sv_ui_click("Next Move");
    sv_ui_idle(300);
    sv_ui_screenshot("tiles-replay", TRUE);
}

static void test_astar(void) {
    open_example("hardest-eight.tiles");
    sv_page_set_pace(sv_ui_page(), 100);
    sv_ui_click("Run");
    SV_UI_WAIT(strstr(sv_ui_text("Sentence"), "open boards with the lowest f"));
    wait_for(SV_RESULT_SOLVED);
    g_assert_cmpuint(strlen(sv_ui_text("Moves")), ==, 31);
}

static void test_list(void) {
    sv_ui_open(sv_test_write("boards.txt", "1 2 3 4 5 6 0 7 8\n2 1 3 0\n0 2 / 1 4 / 3 5\n", -1));
    sv_ui_click("Solve All");
    wait_for(SV_RESULT_SOLVED);
    sv_ui_click_at("Boards", 60, 70, 1, 1);
    sv_ui_keys("Down");
    g_assert_cmpuint(bench()->current, ==, 2);
    g_assert_cmpstr(sv_ui_text("Moves"), ==, "DDR");
    const char *path = sv_test_path("moves.txt");
    sv_ui_export("Moves as Text", NULL, path);
    g_autofree char *lines = sv_test_read(path);
    g_assert_cmpstr(lines, ==, "2\tRR\nunsolvable\n3\tDDR\n");
}

// As many boards as cells have the shape of a Sudoku, and at 2x2 only the name tells.
static void test_recognising(void) {
    for (guint side = 2; side <= 5; side++)
        for (int is_named = side == 2; is_named < 2; is_named++) {
            SvTileBoard goal = sv_tiles_in_order(side, side, FALSE);
            GString *text = g_string_new(NULL);
            for (guint i = 0; i < side * side; i++) {
                SvTileBoard board = sv_tiles_shuffled(&goal, 0, i);
                sv_tiles_append_board(text, &board);
                g_string_append_c(text, '\n');
            }
            g_autoptr(SvOpened) opened = g_new0(SvOpened, 1);
            opened->name = g_strdup(is_named ? "boards.tiles" : "boards.txt");
            opened->bytes = g_string_free_to_bytes(text);
            sv_opened_read(opened);
            g_assert_cmpstr(opened->workbench->id, ==, "tiles");
        }
}

int main(int count, char **arguments) {
    sv_ui_init(&count, &arguments);
    sv_ui_add_test("/ui/tiles/shuffle-solve-replay", test_shuffle_solve_replay);
    sv_ui_add_test("/ui/tiles/editing", test_editing);
    sv_ui_add_test("/ui/tiles/unsolvable", test_unsolvable);
    sv_ui_add_test("/ui/tiles/stepping", test_stepping);
    sv_ui_add_test("/ui/tiles/korf", test_korf);
    sv_ui_add_test("/ui/tiles/astar", test_astar);
    sv_ui_add_test("/ui/tiles/list", test_list);
    sv_ui_add_test("/ui/tiles/recognising", test_recognising);
    return g_test_run();
}
