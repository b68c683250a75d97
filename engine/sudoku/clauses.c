// Sudoku as clauses: a variable for each candidate, of which each empty cell has exactly one, and
// each house exactly one of every digit that it lacks.
#include "engine/sudoku/general.h"

typedef struct {
    const SvSudokuState *state;
    SvSat *sat;
    int first_variables[SV_SUDOKU_MOST_CELLS];
} Encoding;

static int variable_of(const Encoding *encoding, int cell, int digit) {
    SvDigits lower = encoding->state->candidates[cell] & (sv_digit_bit(digit) - 1);
    return encoding->first_variables[cell] + __builtin_popcount(lower);
}

static void encode_cell(Encoding *encoding, int cell) {
    int count = __builtin_popcount(encoding->state->candidates[cell]);
    int literals[SV_SUDOKU_MOST_SIZE];
    encoding->first_variables[cell] = sv_sat_new_variables(encoding->sat, count);
    for (int i = 0; i < count; i++)
        literals[i] = encoding->first_variables[cell] + i;
    sv_sat_add_exactly_one(encoding->sat, literals, count);
}

static void encode_digit(Encoding *encoding, const guint16 *house, int digit) {
    const SvSudokuState *state = encoding->state;
    int literals[SV_SUDOKU_MOST_SIZE], count = 0;
    for (int i = 0; i < state->grid.shape->size; i++) {
        if (state->grid.cells[house[i]] == digit)
            return;
        if (state->candidates[house[i]] & sv_digit_bit(digit))
            literals[count++] = variable_of(encoding, house[i], digit);
    }
    sv_sat_add_exactly_one(encoding->sat, literals, count);
}

// Reads the solver's model, and forbids it.
static SvSudokuGrid take_solution(const Encoding *encoding) {
    const SvSudokuState *state = encoding->state;
    SvSudokuGrid solution = state->grid;
    int differences[SV_SUDOKU_MOST_CELLS], count = 0;
    for (int cell = 0; cell < solution.shape->cell_count; cell++) {
        for (SvDigits left = state->candidates[cell]; left; left &= left - 1) {
            int variable = variable_of(encoding, cell, sv_lowest_digit(left));
            if (sv_sat_is_true(encoding->sat, variable)) {
                solution.cells[cell] = sv_lowest_digit(left);
                differences[count++] = -variable;
                break;
            }
        }
    }
    sv_sat_add_clause(encoding->sat, differences, count);
    return solution;
}

gboolean sv_sudoku_count_by_clauses(const SvSudokuState *state, SvSudokuCount *count) {
    const SvSudokuShape *shape = state->grid.shape;
    g_autoptr(SvSat) sat = sv_sat_new(count->should_stop, count->stop_data);
    Encoding encoding = {state, sat};
    for (int cell = 0; cell < shape->cell_count; cell++)
        if (!state->grid.cells[cell])
            encode_cell(&encoding, cell);
    for (int house = 0; house < shape->house_count; house++)
        for (int digit = 1; digit <= shape->size; digit++)
            encode_digit(&encoding, shape->houses[house], digit);

    for (count->count = 0; count->count < count->limit;) {
        SvSatVerdict verdict = sv_sat_solve(sat, 0);
        if (verdict != SV_SAT_SATISFIABLE)
            return verdict == SV_SAT_UNSATISFIABLE;
        SvSudokuGrid solution = take_solution(&encoding);
        sv_sudoku_count_one(count, &solution);
        if (count->should_stop && count->should_stop(count->stop_data))
            return FALSE;
    }
    return TRUE;
}
