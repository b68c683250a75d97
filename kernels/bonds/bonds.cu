#include "kernels/bonds/cells_scan.h"
#include "kernels/bonds/tutte_pick.h"

SV_INLINE uint32_t thread_number(void) {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

SV_KERNEL sv_cells_kernel(SvCellSearch search) {
    if (thread_number() < search.atom_count)
        sv_cells_scan(&search, thread_number());
}

SV_KERNEL sv_tutte_fill_kernel(SvTutte tutte) {
    if (thread_number() < tutte.count)
        sv_tutte_fill(&tutte, thread_number());
}

SV_KERNEL sv_tutte_pick_kernel(SvTutte tutte) {
    __shared__ SvTutteWindow window;
    sv_tutte_pick(&tutte, &window);
}

SV_KERNEL sv_tutte_prepare_kernel(SvTutte tutte) {
    if (thread_number() < tutte.tiles * SV_TUTTE_TILE)
        sv_tutte_prepare(&tutte, thread_number());
}

SV_KERNEL sv_tutte_update_kernel(SvTutte tutte) {
    sv_tutte_update(&tutte, sv_team_number());
}

SV_KERNEL sv_tutte_classify_kernel(SvTutte tutte) {
    if (thread_number() < tutte.count)
        sv_tutte_classify(&tutte, thread_number());
}

SV_KERNEL sv_tutte_paint_kernel(SvTutte tutte) {
    if (thread_number() < SV_TUTTE_PICTURE * SV_TUTTE_PICTURE)
        sv_tutte_paint(&tutte, thread_number());
}
