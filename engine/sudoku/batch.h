// Runs the exact kernels over many 9x9 grids, on the CPU's threads or on the GPU.
#pragma once

#include "engine/core/solver.h"
#include "kernels/sudoku/exact.h"

void sv_sudoku_pack(const guint8 *cells, SvPlanes *planes);
void sv_sudoku_unpack(const SvPlanes *planes, guint8 *cells);

// The memory that one job's batches reuse.
typedef struct SvBatchRunner SvBatchRunner;

SvBatchRunner *sv_batch_runner_new(SvJob *job);
void sv_batch_runner_free(SvBatchRunner *runner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvBatchRunner, sv_batch_runner_free)

// Picks the device for the next batch, given the share of all the work that is done, or a negative
// number. Gives how many grids that batch should have.
guint sv_batch_runner_plan(SvBatchRunner *runner, double share);

// `batch` has the host's grids, and either its counts and limit or its orbits and seed. FALSE if
// the job was stopped or the GPU failed; a count that was not reached is then left as it was.
gboolean sv_batch_runner_run(SvBatchRunner *runner, const SvExactBatch *batch, const char *phase);

// NULL while the work is on the CPU.
const SvStream *sv_batch_runner_stream(const SvBatchRunner *runner);
