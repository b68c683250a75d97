// The solvers' rows as CSV, or as JSON: {"columns": [...], "rows": [[...], ...]}.
#pragma once

#include "engine/enps/tuning.h"

#include <stdio.h>

typedef struct {
    const SvEnpsProblem *problem;
    gboolean is_sweep, as_json;
    guint64 repeats;
    int threads;
    guint64 rows; // written so far
} SvEnpsTable;

void sv_enps_table_write_head(const SvEnpsTable *table, FILE *file);
void sv_enps_table_write_rows(SvEnpsTable *table, GBytes *result, FILE *file);
// The head and the rows of a tuning's verdicts, once they are ranked.
void sv_enps_table_write_ranking(const SvEnpsTable *table, const GArray *verdicts, FILE *file);
