#include "kernels/path/march.h"
#include "kernels/path/relax.h"

SV_KERNEL __launch_bounds__(SV_PATH_FIELD_THREADS) sv_path_relax_kernel(SvPathFlow flow) {
    __shared__ SvPathTile tile;
    sv_path_relax(&flow, blockIdx.x, &tile);
}

SV_KERNEL sv_path_point_kernel(SvPathFlow flow) {
    uint32_t cell = blockIdx.x * blockDim.x + threadIdx.x;
    if (cell < (uint32_t)(flow.grid.stride * (flow.height + 2)))
        sv_path_point(&flow, cell);
}

SV_KERNEL sv_path_march_kernel(SvPathMarch march) {
    uint32_t unit = blockIdx.x * blockDim.x + threadIdx.x;
    if (unit < march.count)
        sv_path_march(&march, unit);
}
