// The populations of one genetic run, or of several side by side, in the memory of the CPU or the
// GPU.
#pragma once

#include "engine/core/solver.h"
#include "engine/sudoku/genome.h"
#include "engine/sudoku/sudoku.h"

typedef struct {
    SvHabitat *habitats;
    guint32 *states; // of each run: when it reached each fitness, then its islands
    guint32 *emigrants, *genomes;
} SvPopulationMemory;

typedef struct {
    SvJob *job;
    const SvSudokuShape *shape;
    SvEvolution room; // the sizes that each run has room for
    // A run without populations is idle. After a slice their islands are up to date on either
    // device.
    SvEvolution *runs;
    guint run_count;
    SvPopulationMemory host, device;

    SvStream *stream; // NULL on the CPU
    SvEvolution *slices, *device_slices;
    guint32 *followed; // where a population is downloaded to
    guint slice_count;
} SvPopulations;

// How many populations keep the device busy, or without a stream, any CPU.
guint sv_populations_automatic(SvStream *stream, const SvSudokuShape *shape, guint individuals);

// Room for up to `most_runs` runs of `count` populations: as many as keep the device busy. NULL if
// one would take too much memory.
SvPopulations *sv_populations_new(SvJob *job, SvStream *stream, const SvSudokuShape *shape,
                                  guint count, guint individuals, guint most_runs, GError **error);
void sv_populations_free(SvPopulations *populations);

// Starts a run on a puzzle. With 0 populations in the options, it takes all the room.
void sv_populations_start(SvPopulations *populations, guint run, const guint8 *givens, guint64 seed,
                          const SvSudokuOptions *options);
void sv_populations_move_to_gpu(SvPopulations *populations, SvStream *stream);

// Says how a run is to breed in the next slice, which goes no further than generation `last`.
void sv_populations_plan(SvPopulations *populations, guint run, const SvSudokuOptions *options,
                         guint64 last);
// Breeds what was planned. FALSE if the GPU failed.
gboolean sv_populations_evolve(SvPopulations *populations);

// Whether the run has bred the last generation that its options allow.
gboolean sv_populations_are_spent(const SvEvolution *run, const SvSudokuOptions *options);
// The population with a solution, if there is one: the earliest generation wins, and then the
// lowest index.
const SvIsland *sv_populations_winner(const SvPopulations *populations, guint run);
void sv_populations_decode(SvPopulations *populations, guint run, const SvIsland *island,
                           guint8 *cells);

// One population's two matrices, until the next call.
const guint32 *sv_populations_fetch(SvPopulations *populations, guint run, guint population);
