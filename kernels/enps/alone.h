// The first shape of work: one instance, whose programs and then variables are dealt out.
#pragma once

#include "kernels/enps/step.h"

typedef enum { SV_ENPS_PASS_PRODUCE, SV_ENPS_PASS_UPDATE, SV_ENPS_PASS_TEST } SvEnpsPass;

// Only a halt in an earlier step matters, so a GPU thread may take a cached copy, and not queue
// with a million others for the one word.
SV_INLINE bool sv_enps_halted_before(const SvEnpsHalt *halt, uint64_t step) {
#ifdef __CUDACC__
    return SV_ENPS_HALT_STEP(__ldca(halt)) < step;
#else
    return SV_ENPS_HALT_STEP(sv_atomic_load64(halt)) < step;
#endif
}

SV_INLINE void sv_enps_alone_pass(const SvEnpsAdvance *work, uint64_t step, SvEnpsPass pass,
                                  uint32_t begin, uint32_t end) {
    if (sv_enps_halted_before(work->state.halts, step))
        return;
    const SvEnpsCode code = work->code;
    const SvEnpsLanes lanes = {{(SvEnpsValues *)work->state.values, 1},
                               work->state.halts,
                               work->seed,
                               work->first_number,
                               step};
    for (uint32_t i = begin; i < end; i++) {
        if (pass == SV_ENPS_PASS_PRODUCE)
            sv_enps_produce(&code, i, &lanes);
        else if (pass == SV_ENPS_PASS_UPDATE)
            sv_enps_update(&code, i, &lanes);
        else
            sv_enps_test_condition(&code, &lanes);
    }
}
