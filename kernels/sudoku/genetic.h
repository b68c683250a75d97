// What the engine sees of the genetic kernels: populations that evolve for some generations.
//
// An individual is stored by boxes. A box is two lists of digit sets, one set for each of its rows
// and one for each of its columns, which together fix where every digit is. The score of a band is
// then the number of bits in the union of its boxes' row sets, and a swap exchanges two bits of
// every set.
#pragma once

#include "kernels/runtime/cpu.h"
#include "kernels/runtime/portable.h"

enum {
    SV_GENETIC_MOST_DIGITS = 16,
    SV_MOST_GROUPS = 4, // bands or stacks
    SV_CHANCE_BITS = 12,
    SV_CERTAIN = 1 << SV_CHANCE_BITS,
    SV_MOST_INDIVIDUALS = 4096,
};

// The rows of a grid, grouped in bands, or its columns, grouped in stacks.
typedef enum { SV_SIDE_ROWS, SV_SIDE_COLUMNS, SV_SIDES } SvSide;

// A 9x9 box has its three sets of a side in one word, 10 bits apart. Other sizes take two words, of
// two 16-bit sets.
typedef struct {
    uint32_t bands, stacks, words, set_bits;
} SvGenomeLayout;

#define SV_NINE_LAYOUT {3, 3, 1, 10}
#define SV_WIDE_LAYOUT(bands, stacks) {bands, stacks, 2, 16}

// A generation is a matrix with a column for each individual, and these rows. A word of scores has
// a byte for each band or stack.
enum { SV_ROW_FITNESS, SV_ROW_SCORES, SV_ROW_GENES = SV_ROW_SCORES + SV_SIDES };
enum {
    SV_MOST_GENES = SV_GENETIC_MOST_DIGITS * (SV_SIDES * 2),
    SV_MOST_GENOME_ROWS = SV_ROW_GENES + SV_MOST_GENES,
};
#define SV_GENE(layout, box, side, word) (((box) * SV_SIDES + (side)) * (layout).words + (word))
#define SV_GENOME_ROWS(layout) \
    (SV_ROW_GENES + SV_GENE(layout, (layout).bands * (layout).stacks, 0, 0))

// The puzzle, as the operators need it. Digits count from 0 here.
typedef struct {
    uint32_t free_digits[SV_GENETIC_MOST_DIGITS][SV_GENETIC_MOST_DIGITS]; // of each box
    uint32_t free_counts[SV_GENETIC_MOST_DIGITS];
    uint32_t genes[SV_MOST_GENES]; // any individual
} SvHabitat;

typedef struct {
    uint32_t generation;       // the last that was bred
    uint32_t best, champion;   // its highest fitness, and the first individual to have it
    uint32_t born;             // the generation of the last fresh start
    uint32_t record, improved; // the highest fitness since then, and when it was set
} SvIsland;

typedef struct {
    SvGenomeLayout layout;
    const SvHabitat *habitat;
    uint64_t seed;
    uint32_t populations;
    uint32_t individuals, stride; // the stride is padded to SV_WIDEST_SPREAD
    uint32_t tournament, mutants;
    uint32_t crossover, mutation; // out of SV_CERTAIN
    uint32_t patience;            // generations without a record before a fresh start; 0 is never

    uint32_t begin, end; // the slice breeds these generations; generation 0 is random
    // If not NULL, each population first takes its neighbour's champion from here.
    const uint32_t *immigrants;
    uint32_t *emigrants; // where each leaves its champion afterwards

    SvIsland *islands;
    uint32_t *genomes; // two matrices for each population: even generations, then odd
    // For each fitness, the earliest generation in which it was a population's record, or
    // UINT32_MAX. The last is that of a solution.
    uint32_t *reached_at;
} SvEvolution;

// Runs that evolve side by side, with one layout and stride. Each has room for so many populations.
typedef struct {
    const SvEvolution *runs;
    uint32_t room;
} SvEvolutions;

// How one individual came about.
typedef struct {
    uint32_t parents[2]; // the one it starts as a copy of, and the other
    uint32_t side, crossed;
    uint32_t taken;                      // a bit for each band or stack from the other parent
    uint32_t child[SV_MOST_GENOME_ROWS]; // before mutation
    uint32_t
        swapped[SV_GENETIC_MOST_DIGITS]; // in each box of the fittest mutant: two digits or none
    uint32_t offspring[SV_MOST_GENOME_ROWS]; // that mutant
} SvLineage;

typedef struct {
    void (*evolve)(const SvEvolution *run, uint32_t population);
    // Breeds one individual again from the generation before it, and tells how that went.
    void (*trace)(const SvEvolution *run, uint32_t population, uint32_t generation,
                  const uint32_t *parents, uint32_t individual, SvLineage *lineage);
} SvGeneticKernels;

SV_ISA_DECLARE(const SvGeneticKernels, sv_sudoku_genetic_kernels);

enum { SV_GENETIC_MOST_THREADS = 256 };
