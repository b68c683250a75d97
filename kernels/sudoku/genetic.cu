// The genetic kernels on the GPU: a block is a population and a thread an individual.
#include "kernels/sudoku/evolve.h"

SV_INLINE void copy_words(uint32_t *to, const uint32_t *from, uint32_t count) {
    SV_BLOCK_FOR (i, count)
        to[i] = from[i];
    sv_block_sync();
}

// Whether the block has a population. Its run is read too often to stay in global memory.
SV_INLINE bool find_run(SvEvolutions all, SvEvolution *run, uint32_t *population) {
    copy_words((uint32_t *)run, (const uint32_t *)(all.runs + blockIdx.x / all.room),
               sizeof *run / sizeof(uint32_t));
    *population = blockIdx.x % all.room;
    return *population < run->populations;
}

// For a 9x9 population whose two generations fit in shared memory.
SV_KERNEL __launch_bounds__(SV_GENETIC_MOST_THREADS)
    sv_sudoku_evolve_nine_kernel(SvEvolutions all) {
    extern __shared__ uint32_t matrices[];
    __shared__ SvEvolution run;
    const SvGenomeLayout layout = SV_NINE_LAYOUT;
    uint32_t population;
    if (!find_run(all, &run, &population))
        return;
    uint32_t *home = sv_evolve_home(&run, layout, population);
    uint32_t words = 2 * sv_evolve_matrix_words(&run, layout);
    if (run.begin > 0)
        copy_words(matrices, home, words);
    sv_evolve_slice(&run, layout, population, matrices);
    copy_words(home, matrices, words);
}

SV_KERNEL __launch_bounds__(SV_GENETIC_MOST_THREADS) sv_sudoku_evolve_kernel(SvEvolutions all) {
    __shared__ SvEvolution run;
    uint32_t population;
    if (find_run(all, &run, &population))
        sv_evolve_slice(&run, run.layout, population, sv_evolve_home(&run, run.layout, population));
}
