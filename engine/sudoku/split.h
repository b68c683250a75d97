// Counts the many solutions of one 9x9 puzzle, by cutting it into parts for all the lanes.
#pragma once

#include "engine/sudoku/batch.h"
#include "engine/sudoku/general.h"

// Sets `count->count` alone. FALSE if the job was stopped or the GPU failed.
gboolean sv_sudoku_count_in_parts(SvBatchRunner *runner, const guint8 *givens,
                                  SvSudokuCount *count);
