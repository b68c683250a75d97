// A grid of any size with the candidates of its empty cells.
#pragma once

#include "engine/sudoku/grid.h"

typedef struct {
    SvSudokuGrid grid;
    SvDigits candidates[SV_SUDOKU_MOST_CELLS]; // none in a filled cell
    int empty_count;
} SvSudokuState;

// FALSE if the digits clash; the state is still made.
gboolean sv_sudoku_state_init(SvSudokuState *state, const SvSudokuShape *shape,
                              const guint8 *cells);
void sv_sudoku_state_place(SvSudokuState *state, int cell, int digit);

// Places naked and hidden singles until none is left. FALSE if the grid proves unsolvable.
gboolean sv_sudoku_state_settle(SvSudokuState *state);

// Where to guess: the first cell with at most two candidates, or else with the fewest.
int sv_sudoku_state_tightest_cell(const SvSudokuState *state);
