// The populations of a genetic run, in the memory of the CPU or the GPU.
#pragma once

#include "engine/core/solver.h"
#include "engine/sudoku/genome.h"

typedef struct {
    SvJob *job;
    // The caller sets its parameters. After a slice its islands are up to date on either device.
    SvEvolution run;
    SvHabitat habitat;
    guint32 solved_at;

    SvStream *stream; // NULL on the CPU
    SvEvolution device;
    guint32 *followed; // where a population is downloaded to
    guint slices;
} SvPopulations;

// A count of 0 is chosen to suit the device. NULL if they would take too much memory.
SvPopulations *sv_populations_new(SvJob *job, SvStream *stream, const SvSudokuShape *shape,
                                  guint count, guint individuals, GError **error);
void sv_populations_free(SvPopulations *populations);

// Starts on a puzzle of the same shape.
void sv_populations_reset(SvPopulations *populations, const SvSudokuShape *shape,
                          const guint8 *givens, guint64 seed);
void sv_populations_move_to_gpu(SvPopulations *populations, SvStream *stream);

// How many generations make a slice of a fitting length.
guint sv_populations_slice_length(const SvPopulations *populations);

// Breeds the next generations. FALSE if the GPU failed.
gboolean sv_populations_evolve(SvPopulations *populations, guint generations, gboolean migrates);

// One population's two matrices, until the next call.
const guint32 *sv_populations_fetch(SvPopulations *populations, guint population);
