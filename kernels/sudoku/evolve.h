// One population through a slice of generations: a block on the GPU, a thread on the CPU.
#pragma once

#include "kernels/sudoku/breed.h"

SV_INLINE uint32_t sv_evolve_matrix_words(const SvEvolution *run, SvGenomeLayout layout) {
    return SV_GENOME_ROWS(layout) * run->stride;
}

SV_INLINE uint32_t *sv_evolve_home(const SvEvolution *run, SvGenomeLayout layout,
                                   uint32_t population) {
    return run->genomes + (size_t)population * 2 * sv_evolve_matrix_words(run, layout);
}

// Copies one individual, with the steps between its words given.
SV_INLINE void sv_evolve_move(SvGenomeLayout layout, uint32_t *to, uint32_t to_stride,
                              const uint32_t *from, uint32_t from_stride) {
    if (sv_block_thread() == 0)
        for (uint32_t row = 0; row < SV_GENOME_ROWS(layout); row++)
            to[row * to_stride] = from[row * from_stride];
    sv_block_sync();
}

// Individuals are ranked by one word, lowest first: what their fitness lacks, then their position.
enum { SV_RANK_POSITION_BITS = 16, SV_RANK_TOP_FITNESS = 0xffff };

// Gives the lowest rank.
SV_INLINE uint32_t sv_evolve_generation(const SvEvolution *run, SvGenomeLayout layout,
                                        uint32_t population, uint32_t generation,
                                        const uint32_t *parents, uint32_t *children) {
    const SvWitness nobody = {NULL, 0};
    uint64_t key = sv_breed_key(run, population, generation);
    SvLanes lowest = sv_lanes_splat(~0u);
    SV_BLOCK_FOR (first, run->individuals) {
        SvLanes positions = sv_block_positions(first);
        SvGenome offspring;
        sv_breed(run, layout, key, parents, positions, &offspring, nobody);
        SV_FOR_ROWS (row, layout)
            sv_block_store(children + row * run->stride + first, offspring.rows[row]);
        SvLanes lack = SV_RANK_TOP_FITNESS - offspring.rows[SV_ROW_FITNESS];
        SvLanes is_real = sv_lanes_less(positions, sv_lanes_splat(run->individuals));
        lowest = sv_lanes_min(lowest, lack << SV_RANK_POSITION_BITS | positions | ~is_real);
    }
    return sv_block_min(lowest);
}

// `matrices` holds the population's two generations. It ends early once it has a solution, or has
// caught up with a population that has.
SV_INLINE void sv_evolve_slice(const SvEvolution *run, SvGenomeLayout layout, uint32_t population,
                               uint32_t *matrices) {
    uint32_t words = sv_evolve_matrix_words(run, layout), rows = SV_GENOME_ROWS(layout);
    uint32_t size = layout.bands * layout.stacks, perfect = SV_SIDES * size * size;
    SvIsland island = run->islands[population];
    if (run->immigrants) {
        uint32_t neighbour = (population + 1) % run->populations;
        uint32_t displaced = (island.champion + 1) % run->individuals;
        sv_evolve_move(layout, matrices + island.generation % 2 * words + displaced, run->stride,
                       run->immigrants + neighbour * rows, 1);
    }
    for (uint32_t generation = run->begin; generation < run->end; generation++) {
        uint32_t solved_at = sv_atomic_load32(run->reached_at + perfect);
        bool is_fresh =
            generation == 0 || (run->patience && generation - island.improved > run->patience);
        const uint32_t *parents = is_fresh ? NULL : matrices + (generation - 1) % 2 * words;
        uint32_t rank = sv_evolve_generation(run, layout, population, generation, parents,
                                             matrices + generation % 2 * words);
        island.generation = generation;
        island.best = SV_RANK_TOP_FITNESS - (rank >> SV_RANK_POSITION_BITS);
        island.champion = rank & ((1u << SV_RANK_POSITION_BITS) - 1);
        island.born = is_fresh ? generation : island.born;
        if (is_fresh || island.best > island.record) {
            island.record = island.best;
            island.improved = generation;
            if (sv_block_thread() == 0)
                sv_atomic_min32(run->reached_at + island.best, generation);
        }
        if (island.best == perfect || sv_block_any(solved_at <= generation))
            break;
    }
    sv_evolve_move(layout, run->emigrants + population * rows, 1,
                   matrices + island.generation % 2 * words + island.champion, run->stride);
    if (sv_block_thread() == 0)
        run->islands[population] = island;
}
