// The second shape of work: many instances, a lane each, kept in fast memory for many steps. On the
// GPU the warps of a block share one tile and deal out its programs, since a warp with a tile of
// its own would leave room for too few warps to hide their waits. On the CPU the crew is one
// thread.
#pragma once

#include "kernels/enps/step.h"
#include "kernels/runtime/team.h"

#ifdef __CUDACC__
#define SV_ENPS_CREW_FOR(i, count) \
    for (uint32_t i = threadIdx.x / SV_TEAM_SIZE; i < (count); i += blockDim.x / SV_TEAM_SIZE)
#define SV_ENPS_CREW_SYNC() __syncthreads()
#else
#define SV_ENPS_CREW_FOR(i, count) for (uint32_t i = 0; i < (count); i++)
#define SV_ENPS_CREW_SYNC() (void)0
#endif

SV_INLINE void sv_enps_tile_store(const SvEnpsCode *code, SvEnpsCells stored, SvEnpsCells cells,
                                  SvEnpsMask among) {
    bool is_for_all = !sv_enps_any(sv_enps_not(among));
    SV_ENPS_CREW_FOR (i, code->update_count) {
        uint32_t variable = code->updates[i].variable;
        SvEnpsValues value = SV_ENPS_CELL(cells, variable), *home = &SV_ENPS_CELL(stored, variable);
        *home = is_for_all ? value : sv_enps_select(among, value, *home);
    }
}

// Steps the SV_ENPS_WIDTH instances from `instance` on. One that fails runs on to the end of the
// launch, which costs less than watching for it, and its values mean nothing.
SV_INLINE void sv_enps_tile_advance(const SvEnpsAdvance *work, size_t instance, SvEnpsCells cells) {
    const SvEnpsCode code = work->code;
    SvEnpsReal *values = (SvEnpsReal *)work->state.values;
    const SvEnpsCells stored = {
        (SvEnpsValues *)(values + sv_enps_state_index(&work->state, instance, 0)),
        SV_ENPS_TILE / SV_ENPS_WIDTH};
    SvEnpsLanes lanes = {cells, work->state.halts + instance, work->seed,
                         work->first_number + instance, work->step};
    SvEnpsMask running = {0};
    SV_ENPS_FOR_LANES (lane)
        SV_ENPS_LANE(running, lane) = lanes.halts[lane] == SV_ENPS_RUNNING ? -1 : 0;
    SV_ENPS_CREW_FOR (variable, code.variable_count)
        SV_ENPS_CELL(cells, variable) = SV_ENPS_CELL(stored, variable);
    SV_ENPS_CREW_FOR (i, 2)
        SV_ENPS_CELL(cells, SV_ENPS_IDLE_CELL(&code) + i) = sv_enps_splat(i ? 0 : SV_ENPS_IDLE);
    SV_ENPS_CREW_SYNC();

    bool any_running = sv_team_any(sv_enps_any(running));
    for (uint32_t left = work->steps; left && any_running; left--, lanes.step++) {
        SV_ENPS_CREW_FOR (program, code.program_count)
            sv_enps_produce(&code, program, &lanes);
        SV_ENPS_CREW_SYNC();
        SV_ENPS_CREW_FOR (index, code.update_count)
            sv_enps_update(&code, index, &lanes);
        SV_ENPS_CREW_SYNC();
        if (!code.has_condition)
            continue;
        SvEnpsMask halting = running & sv_enps_test_condition(&code, &lanes);
        if (sv_enps_any(halting))
            sv_enps_tile_store(&code, stored, cells, halting);
        running &= sv_enps_not(halting);
        any_running = sv_team_any(sv_enps_any(running));
    }
    if (sv_enps_any(running))
        sv_enps_tile_store(&code, stored, cells, running);
    SV_ENPS_CREW_FOR (once, 1)
        if (any_running && sv_team_leads() && !sv_atomic_load32(work->any_running))
            sv_atomic_or32(work->any_running, 1);
    SV_ENPS_CREW_SYNC();
}
