// The genetic algorithm on one puzzle after another: slices, live options, snapshots, the winner.
#pragma once

#include "engine/sudoku/populations.h"

// Starts as zeros, but for the job.
typedef struct {
    SvJob *job;
    SvPopulations *populations;
    guint64 generations; // of the puzzles before this one
    double cpu_seconds;
    guint8 solution[SV_SUDOKU_MOST_CELLS];
} SvGenetic;

// The cells that evolution leaves alone. FALSE if they contradict each other.
gboolean sv_genetic_find_start(const SvSudokuShape *shape, const guint8 *givens,
                               const SvSudokuOptions *options, SvSudokuGrid *start);

// Completes a record that has its index, entry and givens. FALSE if the job cannot go on; `error`
// is left alone if that is the GPU's fault.
gboolean sv_genetic_solve(SvGenetic *genetic, SvSudokuRecord *record, GError **error);
void sv_genetic_clear(SvGenetic *genetic);
