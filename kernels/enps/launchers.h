// The ways into the step, once for each precision.
#pragma once

#include "kernels/enps/code.h"
#include "kernels/runtime/cpu.h"
#include "kernels/runtime/device.h"
#include "kernels/runtime/pool.h"

// The CPU's take an SvEnpsAdvance as their data.
typedef struct {
    SvPoolRange *produce, *update, *test; // a part of one pass of one step
    void (*advance)(const SvEnpsAdvance *work);
} SvEnpsAloneLaunchers;

SV_ISA_DECLARE(const SvEnpsAloneLaunchers, sv_enps_alone_double);
SV_ISA_DECLARE(const SvEnpsAloneLaunchers, sv_enps_alone_single);
// Over tiles. A worker's scratch has this many bytes for each cell.
enum { SV_ENPS_CPU_CELL_BYTES = 64 };
SV_ISA_DECLARE(SvPoolRange, sv_enps_tiles_double);
SV_ISA_DECLARE(SvPoolRange, sv_enps_tiles_single);

SV_KERNEL_DECLARE(sv_enps_produce_kernel_double);
SV_KERNEL_DECLARE(sv_enps_produce_kernel_single);
SV_KERNEL_DECLARE(sv_enps_update_kernel_double);
SV_KERNEL_DECLARE(sv_enps_update_kernel_single);
SV_KERNEL_DECLARE(sv_enps_test_kernel_double);
SV_KERNEL_DECLARE(sv_enps_test_kernel_single);
SV_KERNEL_DECLARE(sv_enps_shared_tile_kernel_double);
SV_KERNEL_DECLARE(sv_enps_shared_tile_kernel_single);
SV_KERNEL_DECLARE(sv_enps_large_tile_kernel_double);
SV_KERNEL_DECLARE(sv_enps_large_tile_kernel_single);
