// The operators of Sato, Hasegawa and Sato's genetic algorithm, with an individual in each lane.
#pragma once

#include "kernels/runtime/block.h"
#include "kernels/runtime/random.h"
#include "kernels/sudoku/genetic.h"

// With the constant layout of 9x9 grids these loops unroll, and a genome stays in registers.
#ifdef __CUDACC__
#define SV_UNROLL_CONSTANT SV_UNROLL
#else
#define SV_UNROLL_CONSTANT
#endif
#define SV_FOR_BOXES(box, layout) \
    SV_UNROLL_CONSTANT for (uint32_t box = 0; box < (layout).bands * (layout).stacks; box++)
#define SV_FOR_ROWS(row, layout) \
    SV_UNROLL_CONSTANT for (uint32_t row = 0; row < SV_GENOME_ROWS(layout); row++)

typedef struct {
    SvLanes rows[SV_MOST_GENOME_ROWS];
} SvGenome;

// Where a lane reports its breeding. At full speed `lineage` is a constant NULL.
typedef struct {
    SvLineage *lineage;
    int lane;
} SvWitness;

SV_INLINE SvLanes sv_breed_draw(SvLanes *random) {
    *random = *random * 747796405u + 2891336453u;
    return (*random ^ *random >> 16) * 0x7feb352du;
}

SV_INLINE SvLanes sv_breed_random_start(uint32_t key, SvLanes position) {
    SvLanes word = key + position * 0x9e3779b9u;
    word = (word ^ word >> 16) * 0x21f0aaadu;
    return (word ^ word >> 15) * 0x735a2d97u;
}

SV_INLINE SvLanes sv_breed_below(SvLanes bits, uint32_t bound) {
    return (bits >> 16) * bound >> 16;
}

SV_INLINE SvLanes sv_breed_happens(SvLanes bits, uint32_t chance) {
    return sv_lanes_less(bits >> (32 - SV_CHANCE_BITS), sv_lanes_splat(chance));
}

SV_INLINE uint32_t sv_breed_group(SvGenomeLayout layout, uint32_t box, int side) {
    return side == SV_SIDE_ROWS ? box / layout.stacks : box % layout.stacks;
}

// Swaps two digits of a box, in the lanes of `wanted`.
SV_INLINE void sv_breed_swap(SvGenomeLayout layout, SvGenome *genome, uint32_t box, SvLanes one,
                             SvLanes other, SvLanes wanted) {
    uint32_t set_starts = layout.words == 1 ? 0x100401 : 0x10001;
    SV_UNROLLED_FOR (i, SV_SIDES * (int)layout.words) {
        SvLanes *sets = &genome->rows[SV_ROW_GENES + SV_GENE(layout, box, 0, i)];
        SvLanes differing = (*sets >> one ^ *sets >> other) & (wanted & set_starts);
        *sets ^= differing << one ^ differing << other;
    }
}

// The fitness is the number of different digits in each row, plus that in each column.
SV_INLINE void sv_breed_score(SvGenomeLayout layout, SvGenome *genome) {
    SvLanes fitness = sv_lanes_splat(0);
    SV_UNROLLED_FOR (side, SV_SIDES) {
        int groups = side == SV_SIDE_ROWS ? layout.bands : layout.stacks;
        int boxes = side == SV_SIDE_ROWS ? layout.stacks : layout.bands;
        SvLanes scores = sv_lanes_splat(0);
        for (int group = 0; group < groups; group++) {
            SV_UNROLLED_FOR (word, (int)layout.words) {
                SvLanes present = sv_lanes_splat(0);
                for (int i = 0; i < boxes; i++) {
                    int box = side == SV_SIDE_ROWS ? group * boxes + i : i * groups + group;
                    present |= genome->rows[SV_ROW_GENES + SV_GENE(layout, box, side, word)];
                }
                SvLanes score = sv_lanes_popcount(present);
                scores += score << 8 * group;
                fitness += score;
            }
        }
        genome->rows[SV_ROW_SCORES + side] = scores;
    }
    genome->rows[SV_ROW_FITNESS] = fitness;
}

// A random permutation of the missing digits in each box.
SV_INLINE void sv_breed_at_random(const SvEvolution *run, SvGenomeLayout layout, SvLanes *random,
                                  SvGenome *genome) {
    const SvHabitat *habitat = run->habitat;
    SV_FOR_ROWS (row, layout)
        if (row >= SV_ROW_GENES)
            genome->rows[row] = sv_lanes_splat(habitat->genes[row - SV_ROW_GENES]);
    SV_FOR_BOXES (box, layout) {
        const uint32_t *digits = habitat->free_digits[box];
        for (uint32_t i = 1; i < habitat->free_counts[box]; i++) {
            SvLanes other = sv_lanes_look_up(digits, sv_breed_below(sv_breed_draw(random), i + 1));
            sv_breed_swap(layout, genome, box, sv_lanes_splat(digits[i]), other,
                          sv_lanes_splat(~0u));
        }
    }
    sv_breed_score(layout, genome);
}

// The fittest of some random individuals; a tie goes to the first drawn.
SV_INLINE SvLanes sv_breed_select(const SvEvolution *run, const uint32_t *parents,
                                  SvLanes *random) {
    SvLanes winner = sv_lanes_splat(0), best = winner;
    for (uint32_t i = 0; i < run->tournament; i++) {
        SvLanes rival = sv_breed_below(sv_breed_draw(random), run->individuals);
        SvLanes fitness = sv_lanes_gather(parents + SV_ROW_FITNESS * run->stride, rival);
        SvLanes is_fitter = sv_lanes_less(best, fitness);
        winner = sv_lanes_select(is_fitter, rival, winner);
        best = sv_lanes_select(is_fitter, fitness, best);
    }
    return winner;
}

// Two neighbouring lanes draw the same parents. The first child takes each band from the parent
// whose rows score higher there, and the second each stack; a tie keeps the child's own parent.
SV_INLINE void sv_breed_cross(const SvEvolution *run, SvGenomeLayout layout,
                              const uint32_t *parents, SvLanes side, SvLanes *pair_random,
                              SvGenome *child, SvWitness witness) {
    SvLanes by_bands = sv_lanes_equal(side, sv_lanes_splat(SV_SIDE_ROWS));
    SvLanes first = sv_breed_select(run, parents, pair_random);
    SvLanes second = sv_breed_select(run, parents, pair_random);
    SvLanes crossed = sv_breed_happens(sv_breed_draw(pair_random), run->crossover);
    SvLanes own = sv_lanes_select(by_bands, first, second), other = first ^ second ^ own;
    SvLanes scores_row = (SV_ROW_SCORES + side) * run->stride;
    SvLanes own_scores = sv_lanes_gather(parents, scores_row + own);
    SvLanes other_scores = sv_lanes_gather(parents, scores_row + other) & crossed;
    SvLanes sources[SV_MOST_GROUPS];
    SV_UNROLLED_FOR (group, SV_MOST_GROUPS) {
        uint32_t byte = 0xffu << 8 * group;
        SvLanes is_taken = sv_lanes_less(own_scores & byte, other_scores & byte);
        sources[group] = sv_lanes_select(is_taken, other, own);
        if (witness.lineage)
            witness.lineage->taken |= sv_lanes_get(is_taken, witness.lane) & 1u << group;
    }
    SV_FOR_BOXES (box, layout) {
        SvLanes source =
            sv_lanes_select(by_bands, sources[sv_breed_group(layout, box, SV_SIDE_ROWS)],
                            sources[sv_breed_group(layout, box, SV_SIDE_COLUMNS)]);
        SV_UNROLLED_FOR (i, SV_SIDES * (int)layout.words) {
            uint32_t row = SV_ROW_GENES + SV_GENE(layout, box, 0, i);
            child->rows[row] = sv_lanes_gather(parents + row * run->stride, source);
        }
    }
    if (witness.lineage) {
        witness.lineage->parents[0] = sv_lanes_get(own, witness.lane);
        witness.lineage->parents[1] = sv_lanes_get(other, witness.lane);
        witness.lineage->side = sv_lanes_get(side, witness.lane);
        witness.lineage->crossed = sv_lanes_get(crossed, witness.lane) & 1;
    }
}

// Each box has its own chance to swap two different free digits. One draw serves a box: its top
// bits decide whether, and two fields of ten which. `swapped` is for the witness.
SV_INLINE void sv_breed_mutate(const SvEvolution *run, SvGenomeLayout layout, SvLanes *random,
                               SvGenome *genome, SvWitness witness, uint32_t *swapped) {
    SV_FOR_BOXES (box, layout) {
        const uint32_t *digits = run->habitat->free_digits[box];
        uint32_t count = run->habitat->free_counts[box];
        SvLanes bits = sv_breed_draw(random);
        SvLanes wanted = sv_breed_happens(bits, count < 2 ? 0 : run->mutation);
        SvLanes first = (bits & 1023) * count >> 10;
        SvLanes second = (bits >> 10 & 1023) * (SV_MAX(count, 1) - 1) >> 10;
        second -= ~sv_lanes_less(second, first);
        SvLanes one = sv_lanes_look_up(digits, first), other = sv_lanes_look_up(digits, second);
        sv_breed_swap(layout, genome, box, one, other, wanted);
        if (witness.lineage)
            swapped[box] = sv_lanes_get((1u << one | 1u << other) & wanted, witness.lane);
    }
    sv_breed_score(layout, genome);
}

// Multiple offspring sampling: the fittest mutant of the child lives, even if the child was fitter.
SV_INLINE void sv_breed_sample(const SvEvolution *run, SvGenomeLayout layout, SvLanes *random,
                               const SvGenome *child, SvGenome *fittest, SvWitness witness) {
    SV_FOR_ROWS (row, layout)
        fittest->rows[row] = sv_lanes_splat(0);
    for (uint32_t i = 0; i < run->mutants; i++) {
        SvGenome mutant;
        uint32_t swapped[SV_GENETIC_MOST_DIGITS];
        SV_FOR_ROWS (row, layout)
            if (row >= SV_ROW_GENES)
                mutant.rows[row] = child->rows[row];
        sv_breed_mutate(run, layout, random, &mutant, witness, swapped);
        SvLanes is_fitter =
            sv_lanes_less(fittest->rows[SV_ROW_FITNESS], mutant.rows[SV_ROW_FITNESS]);
        SV_FOR_ROWS (row, layout)
            fittest->rows[row] = sv_lanes_select(is_fitter, mutant.rows[row], fittest->rows[row]);
        if (witness.lineage && sv_lanes_get(is_fitter, witness.lane))
            SV_FOR_BOXES (box, layout)
                witness.lineage->swapped[box] = swapped[box];
    }
}

// The random numbers of one generation of one population.
SV_INLINE uint64_t sv_breed_key(const SvEvolution *run, uint32_t population, uint32_t generation) {
    return sv_random_at(run->seed, (uint64_t)population << 32 | generation);
}

// Makes the individuals at `positions` of a generation: from `parents`, or at random without any.
SV_INLINE void sv_breed(const SvEvolution *run, SvGenomeLayout layout, uint64_t key,
                        const uint32_t *parents, SvLanes positions, SvGenome *offspring,
                        SvWitness witness) {
    SvLanes random = sv_breed_random_start((uint32_t)key, positions);
    if (!parents) {
        sv_breed_at_random(run, layout, &random, offspring);
        return;
    }
    SvLanes pair_random = sv_breed_random_start((uint32_t)(key >> 32), positions >> 1);
    SvGenome child;
    sv_breed_cross(run, layout, parents, positions & 1, &pair_random, &child, witness);
    sv_breed_sample(run, layout, &random, &child, offspring, witness);
    if (witness.lineage) {
        sv_breed_score(layout, &child);
        SV_FOR_ROWS (row, layout) {
            witness.lineage->child[row] = sv_lanes_get(child.rows[row], witness.lane);
            witness.lineage->offspring[row] = sv_lanes_get(offspring->rows[row], witness.lane);
        }
    }
}
