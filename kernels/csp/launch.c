#include "kernels/csp/launch.h"

#define DECLARE(slots, planes, ahead) \
    SV_KERNEL_DECLARE(sv_csp_dense_kernel_##slots##_##planes##_##ahead);
SV_DENSE_GPU_SHAPES(DECLARE)
SV_KERNEL_DECLARE(sv_csp_general_kernel);

SvKernel sv_csp_round_kernel(const SvCspPlan *plan) {
#define PICK(slots, plane_count, ahead)                         \
    if (plan->stride == slots && plan->planes == plane_count && \
        (plan->look == SV_LOOK_AHEAD) == ahead)                 \
        return SV_KERNEL_OF(sv_csp_dense_kernel_##slots##_##plane_count##_##ahead);
    SV_DENSE_GPU_SHAPES(PICK)
    return SV_KERNEL_OF(sv_csp_general_kernel);
}
