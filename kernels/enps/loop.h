// SV_ENPS_LOOP(name, Argument, body) makes `name(space, argument)`, which calls `body(&argument,
// i)` for each i below `argument.count`, in any order, where the space is. Under nvcc it makes the
// kernel.
#pragma once

#include "kernels/runtime/portable.h"

#ifdef __CUDACC__

#define SV_ENPS_LOOP(name, Argument, body)                        \
    SV_KERNEL name##_kernel(Argument argument) {                  \
        size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; \
        if (i < argument.count)                                   \
            body(&argument, i);                                   \
    }

#else

#include "kernels/enps/space.h"

#define SV_ENPS_LOOP(name, Argument, body)                                              \
    SV_KERNEL_DECLARE(name##_kernel);                                                   \
    static void name##_range(void *data, size_t begin, size_t end, int worker) {        \
        const Argument argument = *(Argument *)data;                                    \
        for (size_t i = begin; i < end; i++)                                            \
            body(&argument, i);                                                         \
    }                                                                                   \
    static void name(SvEnpsSpace *space, Argument argument) {                           \
        sv_enps_space_loop(space, SV_KERNEL_OF(name##_kernel), name##_range, &argument, \
                           argument.count);                                             \
    }

#endif
