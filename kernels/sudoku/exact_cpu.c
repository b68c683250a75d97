// The exact kernels on one CPU thread, with a puzzle in each vector lane.
#include "kernels/sudoku/dig.h"
#include "kernels/sudoku/solve.h"

static_assert(sizeof(SvFrame) == SV_FRAME_WORDS * sizeof(uint32_t), "frames are as promised");
static_assert(sizeof(SvSolving) <= SV_LANES * SV_LANE_STATE_BYTES, "the state fits its room");
static_assert(sizeof(SvDigging) <= SV_LANES * SV_LANE_STATE_BYTES, "the state fits its room");

static void solve(const SvExactBatch *batch) {
    sv_solve_slice(batch, 0);
}

static void dig(const SvExactBatch *batch) {
    sv_dig_slice(batch, 0);
}

const SvExactKernels SV_ISA_NAME(sv_sudoku_exact_kernels) = {SV_LANES, solve, dig};
