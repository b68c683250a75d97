// Between grids and the genetic kernels' individuals.
#pragma once

#include "engine/sudoku/grid.h"
#include "kernels/sudoku/genetic.h"

SvGenomeLayout sv_genome_layout(const SvSudokuShape *shape);

// The givens must not clash.
void sv_habitat_init(SvHabitat *habitat, const SvSudokuShape *shape, const guint8 *givens);

// Reads the individual whose first word is at `column`, in a matrix of that stride.
void sv_genome_decode(const SvSudokuShape *shape, const guint32 *column, guint stride,
                      guint8 *cells);
