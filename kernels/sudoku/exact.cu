// The exact kernels on the GPU: each thread keeps a puzzle in its registers.
#include "kernels/sudoku/dig.h"
#include "kernels/sudoku/solve.h"

static_assert(sizeof(SvDigging) <= SV_LANE_STATE_BYTES, "the state fits its room");

SV_KERNEL __launch_bounds__(SV_EXACT_BLOCK_THREADS) sv_sudoku_solve_kernel(SvExactBatch batch) {
    sv_solve_slice(&batch, blockIdx.x * blockDim.x + threadIdx.x);
}

SV_KERNEL __launch_bounds__(SV_EXACT_BLOCK_THREADS) sv_sudoku_dig_kernel(SvExactBatch batch) {
    sv_dig_slice(&batch, blockIdx.x * blockDim.x + threadIdx.x);
}
