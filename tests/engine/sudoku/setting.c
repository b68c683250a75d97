// Variants and analyses, against a list of every grid that could be a solution.
#include "engine/sudoku/sections.h"
#include "engine/sudoku/shuffle.h"
#include "tests/engine/sudoku/common.h"

enum { SIZE = 4, CELLS = 16 };

static void add_latin_squares(GArray *squares, SvSudokuGrid *grid, int cell) {
    if (cell == CELLS)
        g_array_append_val(squares, *grid);
    for (int digit = 1; cell < CELLS && digit <= SIZE; digit++) {
        gboolean is_free = TRUE;
        for (int other = 0; other < cell; other++)
            is_free &= grid->cells[other] != digit ||
                       (other / SIZE != cell / SIZE && other % SIZE != cell % SIZE);
        grid->cells[cell] = digit;
        if (is_free)
            add_latin_squares(squares, grid, cell + 1);
    }
}

static guint count_fitting(const GArray *squares, const SvSudokuGrid *puzzle,
                           const SvSudokuRules *rules) {
    guint count = 0;
    for (guint i = 0; i < squares->len; i++)
        count += sv_sudoku_check_by_rules(puzzle->shape, rules, puzzle->cells,
                                          g_array_index(squares, SvSudokuGrid, i).cells);
    return count;
}

// Rules that `square` mostly obeys.
static SvSudokuRules random_rules(const SvSudokuGrid *square, SvDice *dice) {
    SvSudokuRules rules = {.has_diagonals = sv_dice_below(dice, 4) == 0};
    for (int digit = 1, is_jigsaw = sv_dice_below(dice, 2); is_jigsaw && digit <= SIZE; digit++) {
        int order[SIZE], next = 0;
        sv_dice_order(dice, order, SIZE);
        for (int cell = 0; cell < CELLS; cell++)
            if (square->cells[cell] == digit)
                rules.regions[cell] = 1 + order[next++];
    }
    for (int i = sv_dice_below(dice, 6); i > 0; i--) {
        int from = sv_dice_below(dice, CELLS), to = sv_dice_below(dice, CELLS);
        sv_rules_extend_cage(&rules, square->shape, from, to);
    }
    for (int cell = 0; cell < CELLS; cell++)
        if (rules.cages[cell] && rules.cages[cell] % 5)
            rules.sums[rules.cages[cell] - 1] += square->cells[cell];
    return rules;
}

static gboolean never(gpointer unused) {
    return FALSE;
}

static void assert_analysis(const GArray *squares, const SvSudokuGrid *puzzle,
                            const SvSudokuRules *rules) {
    SvSudokuAnalysis analysis;
    g_assert_true(sv_sudoku_analyse(puzzle, (SvSudokuCount){0, never, .rules = rules}, &analysis));
    guint count = count_fitting(squares, puzzle, rules);
    g_assert_cmpuint(analysis.count, ==, count);
    for (int cell = 0; cell < CELLS; cell++) {
        SvSudokuGrid trial = *puzzle;
        trial.cells[cell] = 0;
        if (puzzle->cells[cell])
            g_assert_cmpint(analysis.is_binding[cell], ==,
                            count_fitting(squares, &trial, rules) > count);
        for (int digit = 1; !puzzle->cells[cell] && digit <= SIZE; digit++) {
            trial.cells[cell] = digit;
            guint left = count_fitting(squares, &trial, rules);
            g_assert_cmpint(!!(analysis.possible[cell] & sv_digit_bit(digit)), ==, left > 0);
            g_assert_cmpint(!!(analysis.decisive[cell] & sv_digit_bit(digit)), ==,
                            left == 1 && count > 1);
        }
    }
}

static void assert_round_trip(const SvSudokuGrid *puzzle, const SvSudokuRules *rules, guint count) {
    g_autoptr(GString) text = g_string_new(NULL);
    sv_sudoku_append_grid(text, SV_LAYOUT_SDK, puzzle->shape, puzzle->cells);
    sv_sections_append(text, puzzle->shape, rules);
    g_autoptr(SvSudokuList) list = parse(text->str);
    SvSudokuOptions options = default_options();
    options.count = TRUE;
    g_autoptr(GArray) answers = run_job(list, SV_BACKEND_CPU, &options, NULL);
    g_assert_no_error(list->entries[0].error);
    g_assert_cmpuint(ANSWER(answers, 0)->count, ==, count);
}

static void test_against_every_square(void) {
    g_autoptr(GArray) squares = g_array_new(FALSE, FALSE, sizeof(SvSudokuGrid));
    SvSudokuGrid empty = {sv_sudoku_shape(SIZE)};
    add_latin_squares(squares, &(SvSudokuGrid){empty.shape}, 0);
    g_assert_cmpuint(count_fitting(squares, &empty, &(SvSudokuRules){}), ==, 288);
    g_assert_cmpuint(count_fitting(squares, &empty, &(SvSudokuRules){.has_diagonals = TRUE}), ==,
                     48);
    guint solvable = 0;
    for (guint64 seed = 0; seed < 80; seed++) {
        SvDice dice = {seed};
        SvSudokuGrid puzzle =
            g_array_index(squares, SvSudokuGrid, sv_dice_below(&dice, (int)squares->len));
        SvSudokuRules rules = random_rules(&puzzle, &dice);
        for (int cell = 0; cell < CELLS; cell++)
            puzzle.cells[cell] *= sv_dice_below(&dice, 5) == 0;
        assert_analysis(squares, &puzzle, &rules);
        assert_analysis(squares, &puzzle, NULL);
        assert_round_trip(&puzzle, &rules, count_fitting(squares, &puzzle, &rules));
        solvable += count_fitting(squares, &puzzle, &rules) > 0;
    }
    g_assert_cmpuint(solvable, >, 20);
}

// Its solutions are too many to list, so each candidate needs a witness or a trial.
static void test_analysis_past_the_limit(void) {
    SvSudokuGrid puzzle = grid_of(ESCARGOT);
    memset(puzzle.cells, 0, 15);
    SvSudokuAnalysis analysis;
    g_assert_true(sv_sudoku_analyse(&puzzle, (SvSudokuCount){0, never}, &analysis));
    g_assert_cmpuint(analysis.count, ==, SV_ANALYSIS_MOST_SOLUTIONS);
    for (int cell = 0; cell < 81; cell += 4) {
        for (int digit = 1; !puzzle.cells[cell] && digit <= 9; digit++) {
            SvSudokuGrid trial = puzzle;
            trial.cells[cell] = digit;
            g_assert_cmpint(!!(analysis.possible[cell] & sv_digit_bit(digit)), ==,
                            count_by_brute_force(&trial, 1));
        }
    }
}

// Its digits have too many orders for a table.
static void test_large_cage(void) {
    SvSudokuGrid puzzle = random_puzzle(16, 100, 3);
    SvSudokuRules rules = {};
    for (int cell = 0; cell < 8; cell++) {
        sv_rules_extend_cage(&rules, puzzle.shape, 0, cell);
        rules.sums[0] += puzzle.cells[cell];
    }
    memset(puzzle.cells, 0, 12);
    assert_round_trip(&puzzle, &rules, 1);
    rules.sums[0]++;
    assert_round_trip(&puzzle, &rules, 0);
}

static void test_faulty_rules(void) {
    static const char *const cases[][2] = {
        {"[Rules]\nanti-knight", "3:1: the only rule here"},
        {"[Regions]\nAABB\nAABB\nCCDD\nCCD", "2:1: [Regions] has 15 cells"},
        {"[Regions]\nA B C D\nA E", "4:3: \"E\" makes more than 4 regions"},
        {"[Cages]\nr1c1 r1c2", "3:1: a cage starts with its sum"},
        {"[Cages]\n3: r1c1, r1c5", "3:10: expected a cell from r1c1 to r4c4"},
        {"[Cages]\n3 r1c1\n\n4 R1C1", "5:3: R1C1 is in a cage already"},
        {"[Cages]\n3", "3:1: this cage has no cells"},
        {"[Puzzle]\n[Cages]\n3 r1c1", "3:1: rules must follow"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat("................\n", cases[i][0], NULL);
        g_autoptr(SvSudokuList) list = parse(text);
        g_assert_nonnull(list->entries[list->count - 1].error);
        g_autofree char *message = sv_error_describe(list->entries[list->count - 1].error, NULL);
        sv_assert_contains(message, cases[i][1]);
    }
}

static void test_rules_stay_with_their_puzzle(void) {
    const char *path = sv_test_write(
        "two.sdk", ESCARGOT "\n\n# its rules\n[Rules]\ndiagonal\n[End]\n" ESCARGOT "\n", -1);
    g_autoptr(SvSudokuReader) reader = sv_sudoku_reader_open(path, FALSE, NULL);
    for (int part = 0; part < 2; part++) {
        g_autoptr(SvSudokuList) list = sv_sudoku_list_new();
        g_assert_true(sv_sudoku_reader_read(reader, list, 1, NULL));
        g_assert_cmpuint(list->count, ==, 1);
        g_assert_cmpint(sv_rules_are_classic(list->entries[0].rules), ==, part);
    }
}

void add_setting_tests(void) {
    g_test_add_func("/sudoku/setting/against-every-square", test_against_every_square);
    g_test_add_func("/sudoku/setting/past-the-limit", test_analysis_past_the_limit);
    g_test_add_func("/sudoku/setting/large-cage", test_large_cage);
    g_test_add_func("/sudoku/setting/faulty-rules", test_faulty_rules);
    g_test_add_func("/sudoku/setting/rules-stay-with-their-puzzle",
                    test_rules_stay_with_their_puzzle);
}
