// What a setter wants to know of a grid: how its solutions vary, and what each given does.
#pragma once

#include "engine/sudoku/general.h"

enum { SV_ANALYSIS_MOST_SOLUTIONS = 10000 };

typedef struct {
    guint32 count; // of solutions; at the limit above there may be more
    // For an empty cell: the digits that it has in some solution; and, if there are several
    // solutions, those that it has in only one, each of which would make the puzzle unique.
    SvDigits possible[SV_SUDOKU_MOST_CELLS], decisive[SV_SUDOKU_MOST_CELLS];
    // For a given: whether taking it away, alone, would let in more solutions.
    guint8 is_binding[SV_SUDOKU_MOST_CELLS];
} SvSudokuAnalysis;

// `search` has the rules and the way to stop. FALSE after a stop.
gboolean sv_sudoku_analyse(const SvSudokuGrid *puzzle, SvSudokuCount search,
                           SvSudokuAnalysis *analysis);
