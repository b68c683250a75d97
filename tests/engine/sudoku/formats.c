// Reading every layout, and what faulty files give.
#include "engine/sudoku/game.h"
#include "tests/engine/sudoku/common.h"

typedef struct {
    const char *before, *blank, *between_cells, *between_boxes, *after_row, *rule, *after;
} Layout;

static char *lay_out(const Layout *layout, const SvSudokuGrid *grid) {
    const SvSudokuShape *shape = grid->shape;
    GString *text = g_string_new(layout->before);
    for (int cell = 0; cell < shape->cell_count; cell++) {
        int row = cell / shape->size, column = cell % shape->size;
        if (column)
            g_string_append(text, column % shape->box_columns ? layout->between_cells
                                                              : layout->between_boxes);
        else if (row && row % shape->box_rows == 0)
            g_string_append(text, layout->rule);
        if (grid->cells[cell])
            g_string_append_printf(text, "%d", grid->cells[cell]);
        else
            g_string_append(text, layout->blank);
        g_string_append(text, column == shape->size - 1 ? layout->after_row : "");
    }
    return g_string_free(g_string_append(text, layout->after), FALSE);
}

static const Layout layouts[] = {
    {"", ".", "", "", "", "", ""},
    {"\xef\xbb\xbf# a comment\r\n1000\r\n  ", "0", "", "", "", "", " a name\r\n"},
    {"0a1b2c3d4e5f ", "0", "", "", "", "", "  7.2\n"},
    {"solution;puzzle\n" ESCARGOT_SOLUTION ";\"", "0", "", "", "", "", "\"\n"},
    {ESCARGOT_SOLUTION ",", ".", "", "", "", "", ",hard\n"},
    {"", "0", " ", " ", " ", "", "from the paper"},
    {"Grid 01\n", "0", "", "", "\n", "", ""},
    {"2024-03-01\n", "_", "", "", "\r", "", ""},
    {"7\n", "X", " ", "\t", " \r\n", "\r\n", "\r\n"},
    {"", ".", "", " ", "\n\n", "", ""},
    {"*-----------*\n", ".", "", "|", "\n", "---+---+---\n", "*-----------*"},
    {"---------\n", ".", "", "", "\n", "---------\n", "---------\n"},
    {"", "-", " ", " | ", "\n", "------+-------+------\n", ""},
    {"", "-", "", "", "\n", "", ""},
    {"", "*", " ", " ", "\n", "", ""},
    {"", "", ",", ",", "\n", "", ""},
    {"My puzzle;;;;;;;;\n", "", ";", ";", "\r\n", "", ""},
    {"", "", "\t", "\t", "\n", "", ""},
    {"", "0", ",", ", ", ",\n", "\n", ""},
    {"", "0", ".0,", ".0,", ".0\n", "", ""},
    {"[[", "0", ", ", ", ", "],\n [", "", "]]"},
    {"┌───┐\n", ".", " ", " │ ", "\n", "├───┼───┤\n", "└───┘\n"},
    {"3\n1\n", "-1", "\t", "\t", "\t\r\n", "", ""},
    {"#A Someone\n[Puzzle]\n", ".", "", "", "\n", "", "[State]\n" ESCARGOT_SOLUTION "\n"},
    {"<opensudoku><name>x</name><game data='", "0", "", "", "", "", "'/></opensudoku>"},
};

static void test_layouts(void) {
    // The second has empty rows, which some layouts write like rules.
    SvSudokuGrid grids[] = {grid_of(ESCARGOT), grid_of(ESCARGOT)};
    memset(grids[1].cells, 0, 9);
    memset(grids[1].cells + 72, 0, 9);
    for (gsize i = 0; i < G_N_ELEMENTS(layouts); i++) {
        for (gsize k = 0; k < G_N_ELEMENTS(grids); k++) {
            g_autofree char *text = lay_out(&layouts[i], &grids[k]);
            g_test_message("%s", text);
            SvSudokuGrid read = grid_of(text);
            g_assert_cmpmem(read.cells, read.shape->cell_count, grids[k].cells, 81);
        }
    }
}

static void test_round_trips(void) {
    for (int i = 0; i < SV_SUDOKU_SIZE_COUNT; i++) {
        for (SvSudokuLayout layout = SV_LAYOUT_LINE; layout <= SV_LAYOUT_CSV; layout++) {
            for (int percent = 0; percent <= 100; percent += 10) {
                SvSudokuGrid grid = random_puzzle(sv_sudoku_sizes[i], percent, percent);
                g_autofree char *one = text_of(grid.shape, grid.cells, layout);
                g_autofree char *text = g_strconcat(one, "\n", one, "\n", NULL);
                g_autoptr(SvSudokuList) list = parse(text);
                g_assert_no_error(list->entries[0].error);
                g_assert_cmpuint(list->count, ==, 2);
                g_assert_cmpmem(sv_sudoku_list_cells(list, 1), list->entries[1].shape->cell_count,
                                grid.cells, grid.shape->cell_count);
            }
        }
    }
}

static void test_digits_from_zero(void) {
    SvSudokuGrid grid = random_puzzle(16, 50, 3);
    char text[257] = {};
    for (int cell = 0; cell < 256; cell++)
        text[cell] = ".0123456789abcdef"[grid.cells[cell]];
    SvSudokuGrid read = grid_of(text);
    g_assert_cmpmem(read.cells, 256, grid.cells, 256);
}

static void test_labels(void) {
    g_autofree char *rows = lay_out(&(Layout){"Monday\n", ".", "", "", "\n", "", ""},
                                    &(SvSudokuGrid){sv_sudoku_shape(9)});
    g_autofree char *text = g_strconcat("id,puzzle\n", ESCARGOT " #Hard\n", rows, NULL);
    g_autoptr(SvSudokuList) list = parse(text);
    g_assert_cmpstr(list->entries[0].label, ==, "Hard");
    g_assert_cmpstr(list->entries[1].label, ==, "Monday");
    g_assert_cmpuint(list->entries[1].line, ==, 4);
}

#define ROW "1....7.9.\n"
#define THREE_ROWS ROW ROW ROW

// Each fault is between two good puzzles, which must both be read.
static void test_faults(void) {
    static const struct {
        const char *text, *message;
        SvPlace place;
    } faults[] = {
        {&(ESCARGOT "\n")[1], "80 cells", {2, 1}},
        {&(ESCARGOT "," ESCARGOT_SOLUTION "\n")[1], "80 cells", {2, 1}},
        {ESCARGOT "5\n", "82 cells", {2, 1}},
        {"1....7.9..3..2...8.\n", "19 cells", {2, 1}},
        {"1..?.7.9..3..2...8..96..5....53..9...1..8...26....4...3......1..4......7..7...3..\n",
         "neither a blank nor a digit",
         {2, 4}},
        {THREE_ROWS "1....7.9\n" THREE_ROWS ROW ROW, "8 cells, not 9", {5, 1}},
        {"1....7.9..\n" THREE_ROWS THREE_ROWS ROW ROW, "10 cells, not 9", {2, 1}},
        {THREE_ROWS THREE_ROWS ROW ROW "\n", "8 rows, not 9", {2, 1}},
        {THREE_ROWS "1..O.7.9.\n" THREE_ROWS ROW ROW, "from 1 to 9", {5, 4}},
        {"12|..|..\n..|..|..\n..|..|..\n..|..|..\n..|..|..\n..|..|..\n", "taller", {2, 1}},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_autofree char *text =
            g_strconcat(ESCARGOT "\n", faults[i].text, THREE_ROWS THREE_ROWS THREE_ROWS, NULL);
        g_autoptr(SvSudokuList) list = parse(text);
        g_assert_cmpuint(list->count, ==, 3);
        g_assert_true(list->entries[0].shape && list->entries[2].shape);
        const GError *error = list->entries[1].error;
        sv_assert_contains(error->message, faults[i].message);
        g_assert_cmpuint(sv_error_place(error).line, ==, faults[i].place.line);
        g_assert_cmpuint(sv_error_place(error).column, ==, faults[i].place.column);
    }
}

static void test_spreadsheets(void) {
#define GRID "1,,,4\n,,1,\n,1,,\n4,,,1\n"
    static const struct {
        const char *text, *grids;
    } cases[] = {
        {"Monday,,,\n,,,\n" GRID ",,,\n,,,\n" GRID ",,,\n", "1..4..1..1..4..1 1..4..1..1..4..1 "},
        {",,,\n,,1,\n,1,,\n4,,,1\n\n" GRID, "......1..1..4..1 1..4..1..1..4..1 "},
        {"1;;;4;\n;;1;;\n;1;;;\n4;;;1;\n", "1..4..1..1..4..1 "},
        {",,,\n2,,,\n1,,,\n,1,,\n,,,\n", "2...1....1...... "},
        {",,,\n1,,,\n,1,,\n,2,,\n,,,\n", "....1....1...2.. "},
        {",,,\n1,,,\n,2,,\n,,3,\n,,,\n", "1:1: either this empty row or that of line 5"},
        {"１,,,４\n,,１,\n,１,,\n４,,,１\n", "1..4..1..1..4..1 "},
        {"0,1,2,3\n1,0,0,4\n0,0,1,0\n0,1,0,0\n4,0,0,1\n", "1..4..1..1..4..1 "},
        {"1,2,3,4\n" GRID, "1..4..1..1..4..1 "},
        {"1,2,3,4\n3,4,,\n2,,,\n4,,,\n" GRID, "123434..2...4... 1..4..1..1..4..1 "},
        {"c1;c2;c3;c4;c5;c6;c7;c8;c9\n" ESCARGOT, ESCARGOT " "},
        {ESCARGOT " " ESCARGOT " " ESCARGOT, "1:1: this line has 3 puzzles"},
        {"#N/A," ESCARGOT "\n", ESCARGOT " "},
        {"1,,,4\n2,NaN,1,\n,1,,\n4,,,1\n", "2:3: this cell is neither"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(SvSudokuList) list = parse(cases[i].text);
        g_autoptr(GString) read = g_string_new(NULL);
        for (guint k = 0; k < list->count; k++) {
            const SvSudokuEntry *entry = &list->entries[k];
            g_autofree char *text =
                entry->shape ? text_of(entry->shape, sv_sudoku_list_cells(list, k), SV_LAYOUT_LINE)
                             : sv_error_describe(entry->error, NULL);
            g_string_append_printf(read, "%s ", text);
        }
        g_assert_cmpstr(g_string_truncate(read, strlen(cases[i].grids))->str, ==, cases[i].grids);
    }
}

static void test_no_puzzle(void) {
    static const char *const texts[] = {"", "Dear reader,\n", "<svg/>", "<opensudoku>"};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(GBytes) bytes = g_bytes_new(texts[i], strlen(texts[i]) + 1);
        g_autoptr(GError) error = NULL;
        g_assert_null(sv_sudoku_parse(bytes, &error));
        g_assert_nonnull(error);
    }
}

// Lines, grids and CR LF pairs straddle the ends of the reader's buffer.
static void test_streaming(void) {
    enum { COPIES = 5000 };
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < COPIES; i++)
        g_string_append(text, ESCARGOT "\r\n" THREE_ROWS THREE_ROWS THREE_ROWS);
    g_autoptr(SvSudokuReader) reader =
        sv_sudoku_reader_open(sv_test_write("many.txt", text->str, -1), FALSE, NULL);
    g_autoptr(SvSudokuList) list = sv_sudoku_list_new();
    while (!sv_sudoku_reader_is_done(reader))
        g_assert_true(sv_sudoku_reader_read(reader, list, list->count + 7, NULL));
    g_assert_cmpuint(list->count, ==, 2 * COPIES);
    for (guint i = 0; i < list->count; i++) {
        g_assert_cmpuint(list->entries[i].line, ==, i / 2 * 10 + i % 2 + 1);
        g_assert_cmpmem(sv_sudoku_list_cells(list, i), 81, sv_sudoku_list_cells(list, i % 2), 81);
    }
}

static void test_progress(void) {
    for (int i = 0; i < SV_SUDOKU_SIZE_COUNT; i++) {
        int size = sv_sudoku_sizes[i];
        SvSudokuGame game = {random_puzzle(size, 30, 1)};
        for (int cell = 0; cell < size * size; cell++) {
            sv_game_set_entry(&game, cell, cell % 3 ? 0 : cell % size + 1);
            sv_game_toggle_mark(&game, cell, size);
            sv_game_toggle_mark(&game, cell, cell * 5 % size + 1);
        }
        g_autoptr(GString) text = g_string_new(ESCARGOT "\n");
        sv_game_append(text, &game, "Monday [Puzzle]");
        g_autoptr(SvSudokuList) list = parse(text->str);
        g_autoptr(GArray) played = sv_games_read_progress(list, text->str, NULL);
        g_assert_cmpuint(g_array_index(played, SvSudokuPlayed, 0).index, ==, 1);
        SvSudokuGame read = g_array_index(played, SvSudokuPlayed, 0).game;
        g_assert_cmpmem(read.givens.cells, size * size, game.givens.cells, size * size);
        g_assert_cmpmem(read.entries, sizeof read.entries, game.entries, sizeof game.entries);
        g_assert_cmpmem(read.marks, sizeof read.marks, game.marks, sizeof game.marks);

        g_autoptr(GError) error = NULL;
        g_assert_null(sv_games_read_progress(list, g_string_append(text, "1")->str, &error));
        sv_assert_contains(error->message, "not a pencil mark");
    }
}

void add_format_tests(void) {
    g_test_add_func("/sudoku/formats/progress", test_progress);
    g_test_add_func("/sudoku/formats/spreadsheets", test_spreadsheets);
    g_test_add_func("/sudoku/formats/layouts", test_layouts);
    g_test_add_func("/sudoku/formats/round-trips", test_round_trips);
    g_test_add_func("/sudoku/formats/digits-from-zero", test_digits_from_zero);
    g_test_add_func("/sudoku/formats/labels", test_labels);
    g_test_add_func("/sudoku/formats/faults", test_faults);
    g_test_add_func("/sudoku/formats/no-puzzle", test_no_puzzle);
    g_test_add_func("/sudoku/formats/streaming", test_streaming);
}
