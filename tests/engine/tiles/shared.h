#pragma once

#include "engine/tiles/tiles.h"
#include "tests/support.h"

void add_format_tests(void);
void add_solve_tests(void);
void add_table_tests(void);

SvJob *new_job(const SvTileBoard *boards, guint count, const SvTileBoard *goal,
               SvTileOptions options, SvJobOptions common);
// Runs it to its end, and gives an SvTileResult for each board.
GArray *results_of(SvJob *job);
