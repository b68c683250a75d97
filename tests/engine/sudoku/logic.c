// Hints must agree with the solution, whichever technique found them.
#include "engine/sudoku/general.h"
#include "tests/engine/sudoku/common.h"

static void check_hint(const SvSudokuState *state, const SvHint *hint, const guint8 *solution) {
    if (hint->technique <= SV_TECHNIQUE_NAKED_SINGLE)
        g_assert_cmphex(hint->digits, ==, sv_digit_bit(solution[hint->cells[0]]));
    else
        g_assert_cmpint(hint->removal_count, >, 0);
    for (int i = 0; i < hint->removal_count; i++) {
        SvRemoval removal = hint->removals[i];
        g_assert_cmphex(removal.digits & sv_digit_bit(solution[removal.cell]), ==, 0);
        g_assert_cmphex(removal.digits & ~state->candidates[removal.cell], ==, 0);
    }
}

// Gives the hardest technique that was needed.
static SvTechnique follow_hints(const SvSudokuGrid *puzzle, guint *seen) {
    SvSudokuCount count = {.limit = 1};
    SvSudokuState state;
    SvHint hint;
    SvTechnique hardest = SV_TECHNIQUE_NAKED_SINGLE;
    sv_sudoku_count(puzzle->shape, puzzle->cells, &count);
    sv_sudoku_state_init(&state, puzzle->shape, puzzle->cells);
    while (sv_sudoku_find_hint(&state, 0, SV_TECHNIQUE_BEYOND, &hint)) {
        // Where singles run out, every technique gets a turn, needed or not.
        for (SvTechnique other = hint.technique;
             hint.technique > SV_TECHNIQUE_NAKED_SINGLE && other < SV_TECHNIQUE_BEYOND; other++) {
            SvHint spare;
            if (sv_sudoku_find_hint(&state, other, other, &spare)) {
                check_hint(&state, &spare, count.first.cells);
                *seen |= 1 << other;
            }
        }
        check_hint(&state, &hint, count.first.cells);
        *seen |= 1 << hint.technique;
        hardest = MAX(hardest, hint.technique);
        sv_sudoku_apply_hint(&state, &hint);
    }
    return state.empty_count ? SV_TECHNIQUE_BEYOND : hardest;
}

static void test_hints_are_sound(void) {
    static const int counts[] = {20, 100, 400, 6, 1};
    guint seen = 0;
    for (gsize size = 0; size < G_N_ELEMENTS(counts); size++) {
        SvSudokuOptions options = default_options();
        options.generate = counts[size];
        options.size = (int)size;
        options.rate = TRUE;
        g_autoptr(GArray) puzzles = run_job(NULL, SV_BACKEND_CPU, &options, NULL);
        for (guint i = 0; i < puzzles->len; i++)
            g_assert_cmpint(follow_hints(&ANSWER(puzzles, i)->givens, &seen), ==,
                            ANSWER(puzzles, i)->rating);
    }
    g_assert_cmphex(seen, ==, (1 << SV_TECHNIQUE_BEYOND) - 1);
}

static void assert_explains(const SvSudokuState *state, SvTechnique technique, const char *words) {
    SvHint hint;
    g_assert_true(sv_sudoku_find_hint(state, technique, technique, &hint));
    g_autofree char *sentence = sv_sudoku_explain_hint(state, &hint);
    g_assert_cmpstr(sentence, ==, words);
}

static void test_explanations(void) {
    SvSudokuGrid escargot = grid_of(ESCARGOT), empty = {sv_sudoku_shape(4)};
    SvSudokuState state;
    sv_sudoku_state_init(&state, escargot.shape, escargot.cells);
    assert_explains(&state, SV_TECHNIQUE_HIDDEN_SINGLE, "In box 7, 1 fits only in r8c3.");
    g_assert_cmpint(sv_sudoku_rate(escargot.shape, escargot.cells, SV_TECHNIQUE_BEYOND), ==,
                    SV_TECHNIQUE_BEYOND);

    sv_sudoku_state_init(&state, empty.shape, empty.cells);
    for (int column = 1; column < 4; column += 2)
        state.candidates[column] = state.candidates[8 + column] = 0xe;
    assert_explains(&state, SV_TECHNIQUE_X_WING,
                    "In rows 1 and 3, 1 fits only in columns 1 and 3, so it can be nowhere else in "
                    "those. Remove 1 from r2c1, r4c1, r2c3 and r4c3.");
    state.candidates[0] = 0x3;
    state.candidates[3] = 0x5;
    state.candidates[12] = 0x6;
    assert_explains(&state, SV_TECHNIQUE_XY_WING,
                    "Whichever digit r1c1 takes, one of r1c4 and r4c1 must be 3, so no cell that "
                    "sees both can be. Remove 3 from r4c4.");
}

void add_logic_tests(void) {
    g_test_add_func("/sudoku/logic/hints-are-sound", test_hints_are_sound);
    g_test_add_func("/sudoku/logic/explanations", test_explanations);
}
