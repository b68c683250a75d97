// Many instances on the CPU, a vector of them at a time.
#define SV_ENPS_VECTORS
#include "kernels/enps/launchers.h"
#include "kernels/enps/tile.h"

void SV_ISA_NAME(SV_ENPS_NAME(sv_enps_tiles))(void *data, size_t begin, size_t end, int worker) {
    const SvEnpsAdvance *work = data;
    size_t scratch_bytes = (size_t)SV_ENPS_CELL_COUNT(&work->code) * SV_ENPS_CPU_CELL_BYTES;
    SvEnpsCells cells = {(SvEnpsValues *)((char *)work->scratch + worker * scratch_bytes), 1};
    for (size_t i = begin * SV_ENPS_TILE; i < end * SV_ENPS_TILE; i += SV_ENPS_WIDTH)
        sv_enps_tile_advance(work, i, cells);
}
