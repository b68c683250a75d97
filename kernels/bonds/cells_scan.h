// One atom's part of the search in cells.h.
#pragma once

#include "kernels/bonds/cells.h"

// Each pair is found by the atom that is sorted first.
SV_INLINE void sv_cells_scan_range(const SvCellSearch *search, uint32_t self, uint32_t first_cell,
                                   uint32_t end_cell) {
    const SvCellAtom *atoms = search->atoms, atom = atoms[self];
    uint32_t end = search->cell_starts[end_cell];
    for (uint32_t other = SV_MAX(search->cell_starts[first_cell], self + 1); other < end; other++) {
        float x = (float)(atoms[other].position[0] - atom.position[0]);
        float y = (float)(atoms[other].position[1] - atom.position[1]);
        float z = (float)(atoms[other].position[2] - atom.position[2]);
        float reach = atom.reach + atoms[other].reach;
        if (x * x + y * y + z * z >= reach * reach)
            continue;
        uint32_t slot = sv_atomic_add32(search->pair_count, 1);
        if (slot < search->pair_capacity) {
            search->pairs[slot].first = self;
            search->pairs[slot].second = other;
        }
    }
}

// The cells at x - 1, x and x + 1 lie together, except across a fold.
SV_INLINE void sv_cells_scan_row(const SvCellSearch *search, uint32_t self, uint32_t row,
                                 uint32_t x, uint32_t side) {
    sv_cells_scan_range(search, self, row + (x ? x - 1 : 0), row + SV_MIN(x + 2, side));
    if (side > 1 && (x == 0 || x == side - 1)) {
        uint32_t across = row + (side - 1 - x);
        sv_cells_scan_range(search, self, across, across + 1);
    }
}

SV_INLINE uint32_t sv_cells_beside(uint32_t place, uint32_t step, uint32_t side) {
    if (step == 1)
        return place + 1 == side ? 0 : place + 1;
    return step == 0 ? place : (place ? place : side) - 1;
}

SV_INLINE void sv_cells_scan(const SvCellSearch *search, uint32_t self) {
    // A pile of atoms would overflow the count.
    if (sv_atomic_load32(search->pair_count) > INT32_MAX)
        return;
    const SvCellGrid grid = search->grids[search->grid_of_atom[self]];
    uint32_t cell[3];
    SV_UNROLLED_FOR (axis, 3) {
        uint32_t position = (uint32_t)search->atoms[self].position[axis];
        cell[axis] = grid.sides[axis] == 1 ? 0 : position / grid.cell_width % grid.sides[axis];
    }
    for (uint32_t up = 0; up < SV_MIN(grid.sides[2], 3); up++) {
        uint32_t layer = sv_cells_beside(cell[2], up, grid.sides[2]) * grid.sides[1];
        for (uint32_t back = 0; back < SV_MIN(grid.sides[1], 3); back++) {
            uint32_t row = (layer + sv_cells_beside(cell[1], back, grid.sides[1])) * grid.sides[0];
            sv_cells_scan_row(search, self, grid.first_cell + row, cell[0], grid.sides[0]);
        }
    }
}
