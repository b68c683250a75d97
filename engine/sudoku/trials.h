// An experiment with the genetic algorithm on one puzzle, whose trials evolve side by side.
#pragma once

#include "engine/core/experiment.h"
#include "engine/sudoku/list.h"

gboolean sv_sudoku_trials_fit(const SvTrials *trials, const SvSudokuList *list);
SvOutcome sv_sudoku_evolve_trials(SvJob *job, SvTrials *trials, const SvSudokuList *list,
                                  GError **error);
