// What a watched genetic run shows of itself.
#pragma once

#include "engine/core/job.h"
#include "engine/sudoku/genome.h"

enum { SV_GENETIC_MOST_CELLS = SV_GENETIC_MOST_DIGITS * SV_GENETIC_MOST_DIGITS };

// How the champion was bred, from a second run of the same operators on the same random numbers.
typedef struct {
    guint32 parent_numbers[2];
    guint8 parents[2][SV_GENETIC_MOST_CELLS]; // the child starts as a copy of the first
    SvSide side;                              // whether it compares bands or stacks
    gboolean crossed;
    guint32 taken; // a bit for each band or stack from the second parent
    guint8 child[SV_GENETIC_MOST_CELLS];
    guint32 parent_fitness[2], child_fitness;
    guint32 mutants, swap_count;
    guint8 swaps[SV_GENETIC_MOST_DIGITS][2]; // the cells that turned the child into the champion
} SvBreeding;

// A point of the curves. All but the first two are of the followed population.
typedef struct {
    guint32 generation, best_of_all;
    guint32 followed, best;
    float mean;
    float diversity; // the chance that two individuals differ in a free cell
} SvVitals;

typedef struct {
    const SvSudokuShape *shape;
    SvVitals vitals;
    guint32 perfect, populations, individuals;
    guint32 born; // when the followed population last started afresh
    guint8 champion[SV_GENETIC_MOST_CELLS];
    // For each cell, the commonest digit and how many individuals have it.
    guint8 consensus[SV_GENETIC_MOST_CELLS];
    guint16 agreement[SV_GENETIC_MOST_CELLS];
    SvBreeding breeding; // unless the generation is `born`
    guint16 bests[];     // of each population
} SvSudokuSnapshot;

// The trace has the vitals of every generation up to the 2,000th, and then of ever fewer.
SvEvent sv_vitals_to_event(const SvVitals *vitals);
SvVitals sv_vitals_from_event(const SvEvent *event);

// `matrices` are the followed population's two generations, as the last slice of `run` left them.
GBytes *sv_sudoku_snapshot_new(const SvSudokuShape *shape, const guint8 *givens,
                               const SvEvolution *run, guint followed, const guint32 *matrices);
