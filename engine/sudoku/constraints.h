// A puzzle as a constraint problem: for the Constraints workbench, and for solving its variants.
#pragma once

#include "engine/csp/problem.h"
#include "engine/sudoku/rules.h"

// A variable x[row][column] for each cell, laid out as the grid; all different on each house and
// cage, and a sum for each cage.
SvCspProblem *sv_sudoku_as_constraints(const SvSudokuGrid *puzzle, const SvSudokuRules *rules);

// The "rule of 45": a house's cells outside the cages that it holds whole have a known sum. These
// change no solution, but shorten the search.
void sv_sudoku_add_implied_sums(SvCspProblem *problem, const SvSudokuShape *shape,
                                const SvSudokuRules *rules);
