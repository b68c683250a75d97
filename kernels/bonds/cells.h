// The search for atoms within bonding reach of each other, over cell lists. One search covers any
// number of frames, each with a grid of its own. A thread takes an atom.
#pragma once

#include "kernels/runtime/device.h"
#include "kernels/runtime/portable.h"

// Positions are whole numbers, so that differences are exact far from the origin.
enum { SV_CELL_UNITS_PER_ANGSTROM = 1024 };

// A grid folds around at its sides, which keeps it small when the atoms fill little of their box.
// Atoms that folding brings together are told apart by their distance.
typedef struct {
    uint32_t first_cell;
    uint32_t cell_width;
    uint32_t sides[3]; // each is 1, or at least 3
} SvCellGrid;

typedef struct {
    int32_t position[3]; // never negative
    float reach;         // two atoms are paired when nearer than the sum of theirs
} SvCellAtom;

typedef struct {
    uint32_t first, second; // places in the sorted atoms
} SvCellPair;

typedef struct {
    const SvCellGrid *grids;
    const SvCellAtom *atoms; // sorted by cell
    const uint32_t *grid_of_atom;
    const uint32_t *cell_starts; // one more than there are cells
    uint32_t grid_count, atom_count, cell_count;
    SvCellPair *pairs;
    uint32_t pair_capacity;
    uint32_t *pair_count;
} SvCellSearch;

// Fills `pairs`, in no fixed order, and gives how many there are, which may be more than fit. The
// arrays are the host's; `gpu` may be NULL.
uint32_t sv_cells_search(SvCellSearch search, SvStream *gpu);
