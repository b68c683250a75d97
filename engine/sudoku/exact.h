// Exact search over a part of a list: the kernels take the classic 9x9 grids, and general.h the
// others and those that the kernels leave undecided.
#pragma once

#include "engine/sudoku/batch.h"
#include "engine/sudoku/sudoku.h"

// Starts as zeros, but for the first two fields.
typedef struct {
    SvJob *job;
    SvBatchRunner *runner;

    const SvSudokuList *list;
    guint first, capacity;
    guint32 limit;
    SvPlanes *grids;
    guint32 *counts;
    GArray *others;          // the positions that went to general.h
    guint8 *other_solutions; // laid out as the list's cells
} SvExact;

// Puzzles that a stop leaves behind come out as unsolved.
void sv_exact_solve(SvExact *exact, const SvSudokuList *list, guint first, guint count);

// Completes the record of the i-th puzzle of that part. Safe on any thread.
void sv_exact_describe(const SvExact *exact, guint i, SvSudokuRecord *record, guint8 *room);
void sv_exact_clear(SvExact *exact);
