// Random grids, and random forms of a grid. The same key gives the same result.
#pragma once

#include "engine/sudoku/grid.h"
#include "kernels/runtime/random.h"

typedef struct {
    guint64 key, drawn;
} SvDice;

static inline int sv_dice_below(SvDice *dice, int bound) {
    return (int)sv_random_below(sv_random_at(dice->key, dice->drawn++), bound);
}

// A random order of 0..count-1.
void sv_dice_order(SvDice *dice, int *order, int count);

void sv_sudoku_relabel(const SvSudokuShape *shape, guint8 *cells, SvDice *dice);

// An equivalent grid: relabels it, reorders its bands, stacks and their lines, and may transpose
// it.
void sv_sudoku_shuffle(const SvSudokuShape *shape, guint8 *cells, SvDice *dice);

// A solved grid, made without search.
SvSudokuGrid sv_sudoku_random_solution(const SvSudokuShape *shape, SvDice *dice);
