// The genetic kernels on the GPU: a block is a population and a thread an individual.
#include "kernels/sudoku/evolve.h"

SV_INLINE void copy_words(uint32_t *to, const uint32_t *from, uint32_t count) {
    SV_BLOCK_FOR (i, count)
        to[i] = from[i];
    sv_block_sync();
}

// For a 9x9 population whose two generations fit in shared memory.
SV_KERNEL __launch_bounds__(SV_GENETIC_MOST_THREADS) sv_sudoku_evolve_nine_kernel(SvEvolution run) {
    extern __shared__ uint32_t matrices[];
    const SvGenomeLayout layout = SV_NINE_LAYOUT;
    uint32_t *home = sv_evolve_home(&run, layout, blockIdx.x);
    uint32_t words = 2 * sv_evolve_matrix_words(&run, layout);
    if (run.begin > 0)
        copy_words(matrices, home, words);
    sv_evolve_slice(&run, layout, blockIdx.x, matrices);
    copy_words(home, matrices, words);
}

SV_KERNEL __launch_bounds__(SV_GENETIC_MOST_THREADS) sv_sudoku_evolve_kernel(SvEvolution run) {
    sv_evolve_slice(&run, run.layout, blockIdx.x, sv_evolve_home(&run, run.layout, blockIdx.x));
}
