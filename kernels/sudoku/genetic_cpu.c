// The genetic kernels on one CPU thread, with an individual in each vector lane.
#include "kernels/sudoku/evolve.h"

static void evolve(const SvEvolution *shared_run, uint32_t population) {
    // The compiler can see that stores to the genomes leave this copy alone.
    const SvEvolution run = *shared_run;
    const SvGenomeLayout nine = SV_NINE_LAYOUT;
    const SvGenomeLayout wide = SV_WIDE_LAYOUT(run.layout.bands, run.layout.stacks);
    uint32_t *matrices = sv_evolve_home(&run, run.layout, population);
    if (run.layout.words == nine.words)
        sv_evolve_slice(&run, nine, population, matrices);
    else
        sv_evolve_slice(&run, wide, population, matrices);
}

static void trace(const SvEvolution *run, uint32_t population, uint32_t generation,
                  const uint32_t *parents, uint32_t individual, SvLineage *lineage) {
    SvGenome offspring;
    *lineage = (SvLineage){};
    sv_breed(run, run->layout, sv_breed_key(run, population, generation), parents,
             sv_lanes_splat(individual), &offspring, (SvWitness){lineage, 0});
}

const SvGeneticKernels SV_ISA_NAME(sv_sudoku_genetic_kernels) = {evolve, trace};
