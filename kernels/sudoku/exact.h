// What the engine sees of the exact 9x9 kernels: a batch of grids to solve, or to dig into puzzles.
#pragma once

#include "kernels/runtime/cpu.h"
#include "kernels/runtime/portable.h"

// A band is three rows. A set of its cells is one word, with cell (r, c) at bit 10r + c. The spare
// bit after each row stops carries, so that one addition works on the three rows.
enum {
    SV_BANDS = 3,
    SV_ROW_BITS = 10,
    SV_FIRST_COLUMN = 1 | 1 << SV_ROW_BITS | 1 << 2 * SV_ROW_BITS,
    SV_WHOLE_BAND = 0x1ff * SV_FIRST_COLUMN,
    SV_DIGIT_BITS = 4,
};

// A grid in binary: bits[k][band] has the cells whose digit has bit k. A blank is 0.
typedef struct __attribute__((aligned(16))) {
    uint32_t bits[SV_DIGIT_BITS][SV_BANDS];
} SvPlanes;

// Cells that a symmetry removes together.
typedef struct {
    uint32_t cells[SV_BANDS];
} SvOrbit;

// The count of a puzzle that took too long between two solutions, and is left to clause learning.
#define SV_COUNT_UNDECIDED UINT32_MAX

typedef struct {
    uint32_t next;       // the first grid that no lane has taken
    uint32_t unfinished; // not 0 if a lane was still busy at the end of the slice
} SvExactTally;

typedef struct {
    SvPlanes *grids; // each becomes its first solution, or the puzzle dug from that
    uint32_t count;
    uint32_t passes; // the length of a slice
    SvExactTally *tally;

    // Room for each thread. `states` starts as zeros, and a drained batch leaves it fit for reuse.
    void *states, *frames;
    uint32_t threads;

    // For solving: solutions are counted up to the limit. A count is written when it is final.
    uint32_t *counts;
    uint32_t limit;

    // For digging: grid i draws its random numbers from position `first + i` of the seed.
    const SvOrbit *orbits;
    uint32_t orbit_count;
    uint64_t seed, first;
} SvExactBatch;

// Bounds on the room of one lane. A guess fixes a cell, so there are never more than 81.
enum {
    SV_LANE_STATE_BYTES = 384,
    SV_FRAME_WORDS = 32,
    SV_MOST_FRAMES = 81,
    SV_LANE_FRAME_BYTES = SV_MOST_FRAMES * SV_FRAME_WORDS * 4,
};

typedef struct {
    int lanes;
    // Each runs one slice, as the batch's only thread.
    void (*solve)(const SvExactBatch *batch);
    void (*dig)(const SvExactBatch *batch);
} SvExactKernels;

SV_ISA_DECLARE(const SvExactKernels, sv_sudoku_exact_kernels);

enum { SV_EXACT_BLOCK_THREADS = 128 };
