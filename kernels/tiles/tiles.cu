#include "kernels/runtime/device.h"
#include "kernels/tiles/deepen.h"
#include "kernels/tiles/sweep.h"

SV_KERNEL sv_tiles_sweep_kernel(const __grid_constant__ SvTileSweep sweep) {
    uint32_t shape = sweep.first_shape + sv_team_number();
    if (shape < sweep.end_shape)
        sv_tiles_sweep(&sweep, shape);
}

// Six blocks to a processor were fastest: more spill registers, and fewer hide less waiting.
SV_KERNEL __launch_bounds__(SV_BLOCK_THREADS, 6) sv_tiles_round_kernel(SvTileRound round) {
    __shared__ SvTileBrood broods[SV_BLOCK_TEAMS];
    uint32_t team = sv_team_number();
    if (team < round.teams)
        sv_tiles_round(&round, team, &broods[team % SV_BLOCK_TEAMS]);
}
