// Exact search for a grid of any size, on one CPU thread: singles and backtracking while that gets
// somewhere, and then clause learning.
#pragma once

#include "engine/core/sat.h"
#include "engine/sudoku/candidates.h"
#include "engine/sudoku/rules.h"

typedef struct {
    guint32 limit;                // of solutions to count
    SvSatShouldStop *should_stop; // may be NULL
    gpointer stop_data;
    const SvSudokuRules *rules; // other than the classic ones go to the constraint engine
    // May be NULL. It sees each solution that is counted, and some more than once.
    void (*see)(const SvSudokuGrid *solution, gpointer data);
    gpointer see_data;

    guint32 count;
    SvSudokuGrid first;
} SvSudokuCount;

// Each is FALSE if it ended before the count was known.
gboolean sv_sudoku_count(const SvSudokuShape *shape, const guint8 *givens, SvSudokuCount *count);

// For `should_stop`, with an SvJob as its data.
gboolean sv_sudoku_job_should_stop(gpointer job);
void sv_sudoku_count_one(SvSudokuCount *count, const SvSudokuGrid *solution);

// Gives up after `patience` guesses without a new solution.
gboolean sv_sudoku_count_by_guessing(const SvSudokuState *state, int patience,
                                     SvSudokuCount *count);
gboolean sv_sudoku_count_by_clauses(const SvSudokuState *state, SvSudokuCount *count);
gboolean sv_sudoku_count_by_constraints(const SvSudokuGrid *puzzle, SvSudokuCount *count);
