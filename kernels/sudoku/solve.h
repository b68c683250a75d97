// Counts the solutions of each grid of a batch, and keeps the first.
#pragma once

#include "kernels/sudoku/search.h"

// Ten times the most that a well-known hard puzzle takes. Some sparse grids without a solution
// would take billions.
enum { SV_MOST_BARREN_PASSES = 30000 };

typedef struct {
    SvSearch search;
    SvLanes solutions, barren_passes;
} SvSolving;

SV_INLINE void sv_solve_finish(SvSolving *state, int lane, const SvExactBatch *batch,
                               uint32_t count) {
    batch->counts[sv_lanes_get(state->search.item, lane)] = count;
    state->search.busy &= ~(1u << lane);
}

SV_INLINE void sv_solve_move_on(SvSolving *state, int lane, bool solved, const SvExactBatch *batch,
                                SvStack stack) {
    SvSearch *search = &state->search;
    uint32_t solutions = sv_lanes_get(state->solutions, lane);
    if (solved) {
        if (solutions++ == 0)
            batch->grids[sv_lanes_get(search->item, lane)] =
                sv_board_solution(&search->board, lane);
        sv_lanes_set(&state->solutions, lane, solutions);
        sv_lanes_set(&state->barren_passes, lane, 0);
    }
    if (sv_lanes_get(state->barren_passes, lane) > SV_MOST_BARREN_PASSES)
        sv_solve_finish(state, lane, batch, SV_COUNT_UNDECIDED);
    else if (solutions == batch->limit || !sv_search_go_back(search, lane, stack))
        sv_solve_finish(state, lane, batch, solutions);
}

SV_INLINE void sv_solve_slice(const SvExactBatch *batch, uint32_t thread) {
    SvSolving *home = (SvSolving *)batch->states + thread, state = *home;
    SvSearch *search = &state.search;
    SvStack stack = sv_search_stack(batch, thread);
    bool has_more = true;
    for (uint32_t pass = 0; pass < batch->passes; pass++) {
        SV_FOR_EACH_LANE (lane, has_more ? sv_search_idle(search) : 0) {
            has_more = has_more && sv_search_take(search, lane, batch);
            if (has_more) {
                SvPlanes grid = batch->grids[sv_lanes_get(search->item, lane)];
                sv_search_begin(search, lane, &grid);
                sv_lanes_set(&state.solutions, lane, 0);
                sv_lanes_set(&state.barren_passes, lane, 0);
            }
        }
        if (!sv_team_any(search->busy))
            break;
        SvVerdicts verdicts = sv_search_step(search, stack);
        state.barren_passes += 1;
        SV_FOR_EACH_LANE (lane, verdicts.solved | verdicts.failed)
            sv_solve_move_on(&state, lane, verdicts.solved >> lane & 1, batch, stack);
    }
    if (search->busy || has_more)
        sv_atomic_or32(&batch->tally->unfinished, 1);
    *home = state;
}
