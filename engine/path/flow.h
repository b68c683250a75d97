// The parts of the flow job. Each runs on the job's thread, and on the GPU if there is a `stream`.
#pragma once

#include "engine/path/finder.h"

// Both fill the field's distances and arrows, from goals that are free cells.
SvOutcome sv_path_spread_by_tiles(SvJob *job, SvStream *stream, SvPathField *field,
                                  const GArray *goal_cells);
SvOutcome sv_path_spread_by_dijkstra(SvJob *job, SvStream *stream, SvPathField *field,
                                     const GArray *goal_cells, GError **error);

// Releases the units into the summary's field, and moves them until all have arrived.
SvOutcome sv_path_march_units(SvJob *job, SvPathSummary *summary);

// Runs a loop of kernels/path/field.h where the arrays are.
void sv_path_loop(SvJob *job, SvStream *stream, SvPoolRange *range, SvKernel kernel,
                  gpointer argument, gsize count);
