// A puzzle as a problem for the Constraints workbench.
#pragma once

#include "engine/csp/problem.h"
#include "engine/sudoku/grid.h"

// A variable x[row][column] for each cell, laid out as the grid, and all different on each house.
SvCspProblem *sv_sudoku_as_constraints(const SvSudokuGrid *puzzle);
