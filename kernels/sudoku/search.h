// Depth-first search with a puzzle in each lane. The loop is flat: every step is one pass of
// propagation for all lanes, after which each may guess or go back on its own.
#pragma once

#include "kernels/runtime/team.h"
#include "kernels/sudoku/guess.h"

#define SV_FOR_EACH_LANE(lane, bits)                                                      \
    for (uint32_t lane##s_left = (bits), lane;                                            \
         lane##s_left && (lane = SV_LANES > 1 ? sv_lowest_bit32(lane##s_left) : 0, true); \
         lane##s_left = SV_LANES > 1 ? lane##s_left & (lane##s_left - 1) : 0)

typedef struct {
    SvBoard board;
    // Before the next pass, the digits in `struck` leave this cell. That is how a lane guesses, and
    // how it takes a guess back.
    SvLanes cell[SV_BANDS], struck;
    SvLanes depth;
    SvLanes item;  // which grid of the batch
    uint32_t busy; // a bit for each lane
} SvSearch;

// The board before a guess, with the cell and the digit guessed.
typedef struct __attribute__((aligned(16))) {
    uint32_t places[SV_DIGITS][SV_BANDS];
    uint32_t cell[SV_BANDS], digit;
    uint32_t spare;
} SvFrame;

// Frames of one depth lie together, since few lanes go deep.
typedef struct {
    SvFrame *frames;
    uint32_t stride;
} SvStack;

// Bits of lanes.
typedef struct {
    uint32_t solved, failed;
} SvVerdicts;

SV_INLINE SvStack sv_search_stack(const SvExactBatch *batch, uint32_t thread) {
    SvStack stack = {(SvFrame *)batch->frames + thread * SV_LANES, batch->threads * SV_LANES};
    return stack;
}

SV_INLINE uint32_t sv_search_idle(const SvSearch *search) {
    return ~search->busy & ((1u << SV_LANES) - 1);
}

// Gives the lane the batch's next grid. FALSE if there is none.
SV_INLINE bool sv_search_take(SvSearch *search, int lane, const SvExactBatch *batch) {
    uint32_t item = sv_atomic_add32(&batch->tally->next, 1);
    if (item >= batch->count)
        return false;
    sv_lanes_set(&search->item, lane, item);
    search->busy |= 1u << lane;
    return true;
}

SV_INLINE void sv_search_begin(SvSearch *search, int lane, const SvPlanes *grid) {
    sv_board_load(&search->board, lane, grid);
    sv_lanes_set(&search->struck, lane, 0);
    sv_lanes_set(&search->depth, lane, 0);
}

SV_INLINE void sv_search_push(SvSearch *search, int lane, SvStack stack) {
    SvFrame frame;
    SV_UNROLLED_FOR (digit, SV_DIGITS)
        SV_UNROLLED_FOR (band, SV_BANDS)
            frame.places[digit][band] = sv_lanes_get(search->board.places[digit][band], lane);
    SV_UNROLLED_FOR (band, SV_BANDS)
        frame.cell[band] = sv_lanes_get(search->cell[band], lane);
    frame.digit = ~sv_lanes_get(search->struck, lane);
    frame.spare = 0;
    stack.frames[sv_lanes_get(search->depth, lane) * stack.stride + lane] = frame;
}

// Returns to the last guess and rules it out. FALSE if there is none.
SV_INLINE bool sv_search_go_back(SvSearch *search, int lane, SvStack stack) {
    uint32_t depth = sv_lanes_get(search->depth, lane);
    if (depth == 0)
        return false;
    SvFrame frame = stack.frames[(depth - 1) * stack.stride + lane];
    SV_UNROLLED_FOR (digit, SV_DIGITS)
        SV_UNROLLED_FOR (band, SV_BANDS)
            sv_lanes_set(&search->board.places[digit][band], lane, frame.places[digit][band]);
    SV_UNROLLED_FOR (band, SV_BANDS)
        sv_lanes_set(&search->cell[band], lane, frame.cell[band]);
    sv_lanes_set(&search->struck, lane, frame.digit);
    sv_lanes_set(&search->depth, lane, depth - 1);
    return true;
}

SV_INLINE void sv_search_strike(SvSearch *search) {
    SV_UNROLLED_FOR (digit, SV_DIGITS) {
        SvLanes is_struck = -(search->struck >> digit & 1);
        SV_UNROLLED_FOR (band, SV_BANDS)
            search->board.places[digit][band] &= ~(is_struck & search->cell[band]);
    }
}

// In the lanes of `stuck`, guesses the last digit of the best cell.
SV_INLINE void sv_search_choose(SvSearch *search, const SvCensus *census, SvLanes stuck) {
    const SvLanes none = sv_lanes_splat(0);
    SvLanes digit_bit = none;
    sv_guess_cell(census, search->cell);
    SV_UNROLLED_FOR (digit, SV_DIGITS) {
        SvLanes here = none;
        SV_UNROLLED_FOR (band, SV_BANDS)
            here |= search->board.places[digit][band] & search->cell[band];
        digit_bit = sv_lanes_select(sv_lanes_equal(here, none), digit_bit, none + (1u << digit));
    }
    search->struck = ~digit_bit & stuck;
}

// A lane guesses as soon as a pass decides no cell, without waiting for one that changes nothing.
// It is solved when a pass over a fully decided board finds no fault. The caller must move solved
// and failed lanes on.
SV_INLINE SvVerdicts sv_search_step(SvSearch *search, SvStack stack) {
    const SvLanes none = sv_lanes_splat(0);
    sv_search_strike(search);
    SvCensus before = sv_board_census(&search->board);
    SvLanes failed = sv_board_sweep(&search->board, before.two);
    SvCensus after = sv_board_census(&search->board);
    SvLanes filled = ~none, undecided = none, decided_now = none;
    SV_UNROLLED_FOR (band, SV_BANDS) {
        filled &= after.one[band];
        undecided |= before.two[band];
        decided_now |= before.two[band] ^ after.two[band];
    }
    failed |= ~sv_lanes_equal(filled, none + SV_WHOLE_BAND);
    SvLanes solved = sv_lanes_equal(undecided, none) & ~failed;
    SvLanes stuck = sv_lanes_equal(decided_now, none) & ~failed & ~solved;
    sv_search_choose(search, &after, stuck);
    SV_FOR_EACH_LANE (lane, sv_lanes_bits(stuck) & search->busy)
        sv_search_push(search, lane, stack);
    search->depth -= stuck;
    SvVerdicts verdicts = {sv_lanes_bits(solved) & search->busy,
                           sv_lanes_bits(failed) & search->busy};
    return verdicts;
}
