// The last stage of both jobs: each puzzle's record is checked, rated and written, in parallel.
#pragma once

#include "engine/core/solver.h"
#include "engine/sudoku/sudoku.h"

typedef struct {
    SvJob *job;
    SvSudokuReporter reporter;
    SvSudokuSummary *summary; // the job's answer
} SvReport;

SvReport sv_report_begin(SvJob *job, SvSudokuReporter reporter);

// Fills in record `i`, and may keep its solution in `room`. It runs on many threads at once.
typedef void SvRecordSource(gconstpointer data, guint i, SvSudokuRecord *record, guint8 *room);

// FALSE if a solution failed its check, and then nothing is delivered.
gboolean sv_report_records(SvReport *report, guint count, SvRecordSource *source,
                           gconstpointer data, GError **error);
