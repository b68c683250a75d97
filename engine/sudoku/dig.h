// Taking givens out of a solved grid, an orbit of the symmetry at a time.
#pragma once

#include "engine/sudoku/shuffle.h"
#include "engine/sudoku/sudoku.h"

typedef struct {
    guint16 of_cell[SV_SUDOKU_MOST_CELLS];
    int count;
} SvOrbits;

SvOrbits sv_sudoku_orbits(const SvSudokuShape *shape, SvSymmetry symmetry);

// A puzzle of any size with one solution, and no harder than `level`. It has more givens than it
// needs where a short search cannot tell, or if the job is stopped.
SvSudokuGrid sv_sudoku_dig(SvJob *job, const SvSudokuShape *shape, const SvOrbits *orbits,
                           SvLevel level, SvDice *dice);
