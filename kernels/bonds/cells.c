#include "kernels/bonds/cells_scan.h"

SV_KERNEL_DECLARE(sv_cells_kernel);

static uint32_t search_on_gpu(const SvCellSearch *host, SvStream *gpu) {
    size_t mark = sv_stream_mark(gpu), atoms = host->atom_count;
    uint32_t count = 0;
    SvCellSearch search = *host;
    search.grids = sv_stream_clone(gpu, host->grids, host->grid_count * sizeof(SvCellGrid));
    search.atoms = sv_stream_clone(gpu, host->atoms, atoms * sizeof(SvCellAtom));
    search.grid_of_atom = sv_stream_clone(gpu, host->grid_of_atom, atoms * sizeof(uint32_t));
    search.cell_starts =
        sv_stream_clone(gpu, host->cell_starts, (host->cell_count + 1) * sizeof(uint32_t));
    search.pairs = sv_stream_alloc(gpu, host->pair_capacity * sizeof(SvCellPair));
    search.pair_count = sv_stream_clone(gpu, &count, sizeof count);
    SvGrid grid = {SV_DIVIDE_UP(atoms, SV_BLOCK_THREADS), SV_BLOCK_THREADS, 0};
    sv_stream_launch(gpu, SV_KERNEL_OF(sv_cells_kernel), grid, &search);
    sv_stream_download(gpu, &count, search.pair_count, sizeof count);
    if (count <= host->pair_capacity &&
        !sv_stream_download(gpu, host->pairs, search.pairs, count * sizeof(SvCellPair)))
        count = 0;
    sv_stream_release(gpu, mark);
    return count;
}

uint32_t sv_cells_search(SvCellSearch search, SvStream *gpu) {
    if (gpu)
        return search_on_gpu(&search, gpu);
    uint32_t count = 0;
    search.pair_count = &count;
    for (uint32_t atom = 0; atom < search.atom_count; atom++)
        sv_cells_scan(&search, atom);
    return count;
}
