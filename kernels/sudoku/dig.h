// Makes puzzles. A lane completes its grid, then takes the orbits of cells out in random order, and
// puts one back if any of its cells could then hold another digit.
#pragma once

#include "kernels/runtime/random.h"
#include "kernels/sudoku/search.h"

typedef struct {
    SvPlanes solution;
    uint32_t givens[SV_BANDS];
    uint32_t orbit[SV_BANDS], untested[SV_BANDS]; // the orbit on trial, and what is left of it
    uint32_t orbits_left;
    bool has_solution;
    uint8_t order[81];
    uint64_t key;
} SvDig;

typedef struct {
    SvSearch search;
    SvDig digs[SV_LANES];
} SvDigging;

SV_INLINE void sv_dig_start(SvDig *dig, const SvPlanes *solution, const SvExactBatch *batch,
                            uint32_t item) {
    dig->solution = *solution;
    dig->has_solution = true;
    dig->key = sv_random_at(batch->seed, batch->first + item);
    dig->orbits_left = batch->orbit_count;
    for (uint32_t i = 0; i < batch->orbit_count; i++)
        dig->order[i] = (uint8_t)i;
    SV_UNROLLED_FOR (band, SV_BANDS) {
        dig->givens[band] = SV_WHOLE_BAND;
        dig->orbit[band] = dig->untested[band] = 0;
    }
}

SV_INLINE void sv_dig_lift_orbit(SvDig *dig, const SvExactBatch *batch) {
    uint32_t drawn = sv_random_below(sv_random_mix(dig->key + dig->orbits_left), dig->orbits_left);
    SvOrbit orbit = batch->orbits[dig->order[drawn]];
    dig->order[drawn] = dig->order[--dig->orbits_left];
    SV_UNROLLED_FOR (band, SV_BANDS) {
        dig->orbit[band] = dig->untested[band] = orbit.cells[band];
        dig->givens[band] &= ~orbit.cells[band];
    }
}

SV_INLINE SvPlanes sv_dig_puzzle(const SvDig *dig) {
    SvPlanes puzzle = dig->solution;
    SV_UNROLLED_FOR (bit, SV_DIGIT_BITS)
        SV_UNROLLED_FOR (band, SV_BANDS)
            puzzle.bits[bit][band] &= dig->givens[band];
    return puzzle;
}

// Has the lane look for a solution that differs in the orbit's next cell.
SV_INLINE void sv_dig_test_cell(SvDig *dig, SvSearch *search, int lane) {
    SvPlanes puzzle = sv_dig_puzzle(dig);
    sv_search_begin(search, lane, &puzzle);
    uint32_t earlier = 0, value = 0;
    SV_UNROLLED_FOR (band, SV_BANDS) {
        uint32_t cell = earlier ? 0 : dig->untested[band] & -dig->untested[band];
        earlier |= cell;
        dig->untested[band] ^= cell;
        sv_lanes_set(&search->cell[band], lane, cell);
        SV_UNROLLED_FOR (bit, SV_DIGIT_BITS)
            value |= dig->solution.bits[bit][band] & cell ? 1u << bit : 0;
    }
    sv_lanes_set(&search->struck, lane, 1u << value >> 1);
}

// For a lane whose search has ended.
SV_INLINE void sv_dig_move_on(SvDig *dig, SvSearch *search, int lane, bool solved,
                              const SvExactBatch *batch) {
    uint32_t item = sv_lanes_get(search->item, lane);
    if (!dig->has_solution) {
        SvPlanes solution = sv_board_solution(&search->board, lane);
        sv_dig_start(dig, &solution, batch, item);
    } else if (solved) {
        SV_UNROLLED_FOR (band, SV_BANDS) {
            dig->givens[band] |= dig->orbit[band];
            dig->untested[band] = 0;
        }
    }
    if (!(dig->untested[0] | dig->untested[1] | dig->untested[2])) {
        if (dig->orbits_left == 0) {
            batch->grids[item] = sv_dig_puzzle(dig);
            search->busy &= ~(1u << lane);
            return;
        }
        sv_dig_lift_orbit(dig, batch);
    }
    sv_dig_test_cell(dig, search, lane);
}

// Every grid of the batch must have a solution.
SV_INLINE void sv_dig_slice(const SvExactBatch *batch, uint32_t thread) {
    SvDigging *home = (SvDigging *)batch->states + thread;
    SvSearch search = home->search;
    SvDig digs[SV_LANES];
    SV_UNROLLED_FOR (lane, SV_LANES)
        digs[lane] = home->digs[lane];
    SvStack stack = sv_search_stack(batch, thread);
    bool has_more = true;
    for (uint32_t pass = 0; pass < batch->passes; pass++) {
        SV_FOR_EACH_LANE (lane, has_more ? sv_search_idle(&search) : 0) {
            has_more = has_more && sv_search_take(&search, lane, batch);
            if (has_more) {
                SvPlanes grid = batch->grids[sv_lanes_get(search.item, lane)];
                sv_search_begin(&search, lane, &grid);
                digs[lane].has_solution = false;
            }
        }
        if (!sv_team_any(search.busy))
            break;
        SvVerdicts verdicts = sv_search_step(&search, stack);
        SV_FOR_EACH_LANE (lane, verdicts.solved | verdicts.failed) {
            bool solved = verdicts.solved >> lane & 1;
            if (solved || !sv_search_go_back(&search, lane, stack))
                sv_dig_move_on(&digs[lane], &search, lane, solved, batch);
        }
    }
    if (search.busy || has_more)
        sv_atomic_or32(&batch->tally->unfinished, 1);
    home->search = search;
    SV_UNROLLED_FOR (lane, SV_LANES)
        home->digs[lane] = digs[lane];
}
