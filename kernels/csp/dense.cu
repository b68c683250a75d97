#include "kernels/csp/round.h"

#define DEFINE(slots, planes, ahead)                                                       \
    SV_KERNEL __launch_bounds__(128) sv_csp_dense_kernel_##slots##_##planes##_##ahead(     \
        const __grid_constant__ SvCspRound round) {                                        \
        SV_DENSE_SHAPE(slots, planes, ahead);                                              \
        SV_RUN_ROUND(                                                                      \
            &round, true,                                                                  \
            sv_dense_advance(&round.plan, shape, team, stack, &round.sink, round.budget)); \
    }
SV_DENSE_GPU_SHAPES(DEFINE)
