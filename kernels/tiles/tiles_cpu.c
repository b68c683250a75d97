#include "kernels/tiles/deepen.h"
#include "kernels/tiles/sweep.h"

void SV_ISA_NAME(sv_tiles_cpu_sweep)(const SvTileSweep *sweep, uint32_t first_shape,
                                     uint32_t end_shape) {
    for (uint32_t shape = first_shape; shape < end_shape; shape++)
        sv_tiles_sweep(sweep, shape);
}

void SV_ISA_NAME(sv_tiles_cpu_round)(const SvTileRound *round, uint32_t team) {
    SvTileBrood brood = {};
    // Stores of bytes may change anything that the compiler cannot see is local.
    const SvTileRound own = *round;
    sv_tiles_round(&own, team, &brood);
}
