#include "engine/sudoku/general.h"

#include "engine/core/solver.h"

// About what it costs to set clause learning up.
enum { PATIENCE = 1000, GUESSES_BETWEEN_POLLS = 1024 };

typedef struct {
    SvSudokuCount *count;
    int patience, barren_guesses;
    guint guesses;
    gboolean has_given_up;
} Search;

gboolean sv_sudoku_job_should_stop(gpointer job) {
    return sv_job_should_stop(job);
}

void sv_sudoku_count_one(SvSudokuCount *count, const SvSudokuGrid *solution) {
    if (count->count++ == 0)
        count->first = *solution;
    if (count->see)
        count->see(solution, count->see_data);
}

static gboolean may_guess(Search *search) {
    SvSudokuCount *count = search->count;
    search->has_given_up |= ++search->barren_guesses > search->patience ||
                            (++search->guesses % GUESSES_BETWEEN_POLLS == 0 && count->should_stop &&
                             count->should_stop(count->stop_data));
    return !search->has_given_up;
}

static void descend(Search *search, SvSudokuState *state) {
    SvSudokuCount *count = search->count;
    while (count->count < count->limit && sv_sudoku_state_settle(state)) {
        if (state->empty_count == 0) {
            sv_sudoku_count_one(count, &state->grid);
            search->barren_guesses = 0;
            return;
        }
        if (!may_guess(search))
            return;
        int cell = sv_sudoku_state_tightest_cell(state),
            digit = sv_lowest_digit(state->candidates[cell]);
        SvSudokuState guess = *state;
        sv_sudoku_state_place(&guess, cell, digit);
        descend(search, &guess);
        state->candidates[cell] &= ~sv_digit_bit(digit);
    }
}

gboolean sv_sudoku_count_by_guessing(const SvSudokuState *state, int patience,
                                     SvSudokuCount *count) {
    Search search = {count, patience};
    SvSudokuState root = *state;
    count->count = 0;
    descend(&search, &root);
    return !search.has_given_up;
}

gboolean sv_sudoku_count(const SvSudokuShape *shape, const guint8 *givens, SvSudokuCount *count) {
    SvSudokuState state;
    count->count = 0;
    if (count->rules) {
        SvSudokuGrid puzzle = sv_sudoku_grid(shape, givens);
        return sv_sudoku_count_by_constraints(&puzzle, count);
    }
    if (!sv_sudoku_state_init(&state, shape, givens) || !sv_sudoku_state_settle(&state))
        return TRUE;
    if (sv_sudoku_count_by_guessing(&state, PATIENCE, count))
        return TRUE;
    return !(count->should_stop && count->should_stop(count->stop_data)) &&
           sv_sudoku_count_by_clauses(&state, count);
}
