// A genetic run in words and as a table.
#pragma once

#include "engine/sudoku/snapshot.h"

// One sentence on where the champion came from.
char *sv_sudoku_tell_generation(const SvSudokuSnapshot *snapshot);

// `history` is an array of SvVitals.
void sv_sudoku_append_history(GString *out, const GArray *history);
