// Where to guess: at a cell with the fewest candidates, and among those at one with the most
// undecided cells in its row and box. Without the second rule a few sparse puzzles take twenty
// times as long, and a whole GPU waits for them. The counts are bit-sliced, for all 27 triads at
// once.
#pragma once

#include "kernels/sudoku/board.h"

enum { SV_CROWD_BITS = 4 };

// Adds a number of two bits.
SV_INLINE void sv_guess_add(SvLanes *sum, SvLanes ones, SvLanes twos) {
    SvLanes carry = sv_lanes_splat(0);
    SV_UNROLLED_FOR (bit, SV_CROWD_BITS) {
        SvLanes old = sum[bit], term = bit == 0 ? ones : bit == 1 ? twos : sv_lanes_splat(0);
        sum[bit] = old ^ term ^ carry;
        carry = (old & term) | (carry & (old | term));
    }
}

// For each triad, how many cells of its row and box are undecided.
SV_INLINE void sv_guess_crowds(const SvLanes *undecided, SvLanes *crowds) {
    SvLanes ones = sv_lanes_splat(0), twos = ones;
    crowds[2] = crowds[3] = ones;
    SV_UNROLLED_FOR (band, SV_BANDS) {
        SvLanes a = undecided[band], b = a >> 1, c = a >> 2;
        ones |= ((a ^ b ^ c) & SV_TRIAD_STARTS) << band;
        twos |= (((a & b) | (c & (a | b))) & SV_TRIAD_STARTS) << band;
    }
    crowds[0] = ones;
    crowds[1] = twos;
    SV_UNROLLED_FOR (i, 2) {
        sv_guess_add(crowds, sv_board_turn_boxes(ones, i + 1), sv_board_turn_boxes(twos, i + 1));
        sv_guess_add(crowds, sv_board_turn_rows(ones, i + 1), sv_board_turn_rows(twos, i + 1));
    }
}

// Keeps the cells outside `excluded`, unless that leaves none.
SV_INLINE void sv_guess_prefer(SvLanes *cells, const SvLanes *excluded) {
    SvLanes left = sv_lanes_splat(0);
    SV_UNROLLED_FOR (band, SV_BANDS)
        left |= cells[band] & ~excluded[band];
    SvLanes has_none = sv_lanes_equal(left, sv_lanes_splat(0));
    SV_UNROLLED_FOR (band, SV_BANDS)
        cells[band] &= ~excluded[band] | has_none;
}

SV_INLINE void sv_guess_cell(const SvCensus *census, SvLanes *cell) {
    SvLanes cells[SV_BANDS] = {census->two[0], census->two[1], census->two[2]};
    sv_guess_prefer(cells, census->four);
    sv_guess_prefer(cells, census->three);

    SvLanes crowds[SV_CROWD_BITS], triads = sv_board_occupied_triads(cells);
    sv_guess_crowds(census->two, crowds);
    SV_UNROLLED_FOR (i, SV_CROWD_BITS) {
        SvLanes higher = triads & crowds[SV_CROWD_BITS - 1 - i];
        triads = sv_lanes_select(sv_lanes_equal(higher, sv_lanes_splat(0)), triads, higher);
    }
    SV_UNROLLED_FOR (band, SV_BANDS) {
        SvLanes in_triad = cells[band] & sv_board_cells_of_triads(triads & -triads, band);
        cell[band] = in_triad & -in_triad;
    }
}
