#include "engine/sudoku/candidates.h"

gboolean sv_sudoku_state_init(SvSudokuState *state, const SvSudokuShape *shape,
                              const guint8 *cells) {
    SvDigits used[SV_HOUSE_KINDS * SV_SUDOKU_MOST_SIZE] = {}, repeated = 0;
    state->grid.shape = shape;
    state->empty_count = 0;
    for (int cell = 0; cell < shape->cell_count; cell++) {
        state->grid.cells[cell] = cells[cell];
        state->empty_count += cells[cell] == 0;
        for (int kind = 0; kind < SV_HOUSE_KINDS; kind++) {
            repeated |= used[shape->houses_of[cell][kind]] & sv_digit_bit(cells[cell]);
            used[shape->houses_of[cell][kind]] |= sv_digit_bit(cells[cell]);
        }
    }
    for (int cell = 0; cell < shape->cell_count; cell++) {
        const guint8 *houses = shape->houses_of[cell];
        SvDigits seen = used[houses[0]] | used[houses[1]] | used[houses[2]];
        state->candidates[cell] = cells[cell] ? 0 : sv_all_digits(shape) & ~seen;
    }
    return !repeated;
}

void sv_sudoku_state_place(SvSudokuState *state, int cell, int digit) {
    const SvSudokuShape *shape = state->grid.shape;
    const int size = shape->size;
    for (int kind = 0; kind < SV_HOUSE_KINDS; kind++) {
        const guint16 *peers = shape->houses[shape->houses_of[cell][kind]];
        for (int i = 0; i < size; i++)
            state->candidates[peers[i]] &= ~sv_digit_bit(digit);
    }
    state->grid.cells[cell] = digit;
    state->candidates[cell] = 0;
    state->empty_count--;
}

static gboolean settle_house(SvSudokuState *state, const guint16 *cells) {
    const SvSudokuShape *shape = state->grid.shape;
    SvDigits once = 0, twice = 0, placed = 0;
    for (int i = 0; i < shape->size; i++) {
        twice |= once & state->candidates[cells[i]];
        once |= state->candidates[cells[i]];
        placed |= sv_digit_bit(state->grid.cells[cells[i]]);
    }
    for (int i = 0; i < shape->size && once != twice; i++) {
        SvDigits hidden = state->candidates[cells[i]] & ~twice;
        if (hidden)
            sv_sudoku_state_place(state, cells[i], sv_lowest_digit(hidden));
    }
    return (once | placed) == sv_all_digits(shape);
}

gboolean sv_sudoku_state_settle(SvSudokuState *state) {
    const SvSudokuShape *shape = state->grid.shape;
    for (int before = -1; state->empty_count && state->empty_count != before;) {
        before = state->empty_count;
        for (int cell = 0; cell < shape->cell_count; cell++) {
            if (sv_is_one_digit(state->candidates[cell]))
                sv_sudoku_state_place(state, cell, sv_lowest_digit(state->candidates[cell]));
            else if (!(state->candidates[cell] | state->grid.cells[cell]))
                return FALSE;
        }
        for (int house = 0; house < shape->house_count; house++)
            if (!settle_house(state, shape->houses[house]))
                return FALSE;
    }
    return TRUE;
}

int sv_sudoku_state_tightest_cell(const SvSudokuState *state) {
    int best = 0, fewest = G_MAXINT;
    for (int cell = 0; cell < state->grid.shape->cell_count && fewest > 2; cell++) {
        int count = state->candidates[cell] ? __builtin_popcount(state->candidates[cell]) : fewest;
        best = count < fewest ? cell : best;
        fewest = MIN(fewest, count);
    }
    return best;
}
