// The genetic algorithm on one puzzle after another: slices, live options, snapshots, the winner.
#pragma once

#include "engine/sudoku/populations.h"
#include "engine/sudoku/sudoku.h"

// Starts as zeros, but for the job.
typedef struct {
    SvJob *job;
    SvPopulations *populations;
    const SvSudokuShape *shape; // that they were made for
    double cpu_seconds;
    guint8 solution[SV_SUDOKU_MOST_CELLS];
} SvGenetic;

// Completes a record that has its index, entry and givens. FALSE if the job cannot go on; `error`
// is left alone if that is the GPU's fault.
gboolean sv_genetic_solve(SvGenetic *genetic, SvSudokuRecord *record, GError **error);
void sv_genetic_clear(SvGenetic *genetic);
