// The step on the GPU. One instance has a thread for each program and then for each variable; many
// instances have a block for each tile.
#include "kernels/enps/alone.h"
#include "kernels/enps/tile.h"

SV_INLINE void run_pass(const SvEnpsAdvance *work, SvEnpsPass pass, uint32_t count) {
    uint32_t index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count)
        sv_enps_alone_pass(work, work->step, pass, index, index + 1);
}

SV_KERNEL SV_ENPS_NAME(sv_enps_produce_kernel)(SvEnpsAdvance work) {
    run_pass(&work, SV_ENPS_PASS_PRODUCE, work.code.program_count);
}

SV_KERNEL SV_ENPS_NAME(sv_enps_update_kernel)(SvEnpsAdvance work) {
    run_pass(&work, SV_ENPS_PASS_UPDATE, work.code.update_count);
}

SV_KERNEL SV_ENPS_NAME(sv_enps_test_kernel)(SvEnpsAdvance work) {
    run_pass(&work, SV_ENPS_PASS_TEST, 1);
}

SV_INLINE void run_tiles(const SvEnpsAdvance *work, SvEnpsValues *lane_cells) {
    for (size_t tile = blockIdx.x; tile < work->tiles; tile += gridDim.x)
        sv_enps_tile_advance(work, tile * SV_ENPS_TILE + sv_team_lane(),
                             (SvEnpsCells){lane_cells, SV_ENPS_TILE});
}

#define TILE_KERNEL SV_KERNEL __launch_bounds__(32 * SV_ENPS_MOST_TILE_WARPS)

TILE_KERNEL SV_ENPS_NAME(sv_enps_shared_tile_kernel)(SvEnpsAdvance work) {
    extern __shared__ SvEnpsValues shared_cells[];
    // The shuffle hides where the address came from, or it would be worked out anew for each cell.
    uint32_t address = (uint32_t)__cvta_generic_to_shared(shared_cells + sv_team_lane());
    run_tiles(&work,
              (SvEnpsValues *)__cvta_shared_to_generic(sv_team_broadcast(address, sv_team_lane())));
}

TILE_KERNEL SV_ENPS_NAME(sv_enps_large_tile_kernel)(SvEnpsAdvance work) {
    size_t block_cells = (size_t)SV_ENPS_CELL_COUNT(&work.code) * SV_ENPS_TILE;
    run_tiles(&work, (SvEnpsValues *)work.scratch + blockIdx.x * block_cells + sv_team_lane());
}
