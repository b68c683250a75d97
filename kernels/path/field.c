#include "kernels/path/march.h"
#include "kernels/path/relax.h"

void sv_path_relax_range(void *flow, size_t begin, size_t end, int worker) {
    SvPathTile tile;
    for (size_t i = begin; i < end; i++)
        sv_path_relax(flow, i, &tile);
}

void sv_path_point_range(void *flow, size_t begin, size_t end, int worker) {
    // The compiler can see that stores to the arrows leave this copy alone.
    const SvPathFlow copy = *(SvPathFlow *)flow;
    for (size_t i = begin; i < end; i++)
        sv_path_point(&copy, i);
}

void sv_path_march_range(void *march, size_t begin, size_t end, int worker) {
    for (size_t i = begin; i < end; i++)
        sv_path_march(march, i);
}
