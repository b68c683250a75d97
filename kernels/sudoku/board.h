// The candidates of a 9x9 grid, and propagation over them, with a puzzle in each lane. There are no
// branches and no tables, so every lane does the same work whatever its puzzle.
//
// A digit has one place in each row and each box of a band. Seen as a 3x3 matrix of triads (three
// cells of a row within a box), its places are a permutation; a triad that is in no permutation of
// the open ones can go. Doing that for bands and for stacks covers locked candidates, and turns
// every hidden single into the only place of its row.
#pragma once

#include "kernels/runtime/lanes.h"
#include "kernels/sudoku/exact.h"

enum {
    SV_DIGITS = 9,
    SV_ROW_GUARDS = 0x200 * SV_FIRST_COLUMN,
    SV_TRIAD_STARTS = 0x49 * SV_FIRST_COLUMN,
};

typedef struct {
    SvLanes places[SV_DIGITS][SV_BANDS];
} SvBoard;

// For each band, the cells with at least so many candidates.
typedef struct {
    SvLanes one[SV_BANDS], two[SV_BANDS], three[SV_BANDS], four[SV_BANDS];
} SvCensus;

SV_INLINE SvLanes sv_board_blend(uint32_t mask, SvLanes inside, SvLanes outside) {
    return (inside & mask) | (outside & ~mask);
}

// The rows whose guard bit is set.
SV_INLINE SvLanes sv_board_guarded_rows(SvLanes word) {
    SvLanes guards = word & SV_ROW_GUARDS;
    return guards - (guards >> 9);
}

// Moves each row up by one or two, the first to the last. It leaves litter outside the band.
SV_INLINE SvLanes sv_board_turn_rows(SvLanes word, int turns) {
    return word >> turns * SV_ROW_BITS | word << (3 - turns) * SV_ROW_BITS;
}

// `open` holds three 3x3 matrices, and the others are `open` with its columns turned once and
// twice. Keeps the entries that are part of a permutation.
SV_INLINE SvLanes sv_board_permutable(SvLanes open, SvLanes once, SvLanes twice) {
    SvLanes pairs = (once & sv_board_turn_rows(twice, 1)) | (twice & sv_board_turn_rows(once, 1));
    return open & sv_board_turn_rows(pairs, 1);
}

// The three bands' row triads share one word: band b's bit is b places after the triad's start.
SV_INLINE SvLanes sv_board_occupied_triads(const SvLanes *cells) {
    SvLanes triads = sv_lanes_splat(0);
    SV_UNROLLED_FOR (band, SV_BANDS)
        triads |= ((cells[band] | cells[band] >> 1 | cells[band] >> 2) & SV_TRIAD_STARTS) << band;
    return triads;
}

SV_INLINE SvLanes sv_board_cells_of_triads(SvLanes triads, int band) {
    return (triads >> band & SV_TRIAD_STARTS) * 7;
}

// Moves each row's boxes left, by one or two. It leaves litter in the guard bits.
SV_INLINE SvLanes sv_board_turn_boxes(SvLanes word, int turns) {
    return sv_board_blend((0x1ff << (9 - 3 * turns) & 0x1ff) * SV_FIRST_COLUMN,
                          word << (9 - 3 * turns), word >> 3 * turns);
}

SV_INLINE void sv_board_lock_bands(SvLanes *places) {
    SvLanes triads = sv_board_occupied_triads(places);
    triads =
        sv_board_permutable(triads, sv_board_turn_boxes(triads, 1), sv_board_turn_boxes(triads, 2));
    SV_UNROLLED_FOR (band, SV_BANDS)
        places[band] &= sv_board_cells_of_triads(triads, band);
}

SV_INLINE void sv_board_lock_stacks(SvLanes *places) {
    SvLanes triads = sv_lanes_splat(0);
    SV_UNROLLED_FOR (band, SV_BANDS) {
        SvLanes columns =
            places[band] | places[band] >> SV_ROW_BITS | places[band] >> 2 * SV_ROW_BITS;
        triads |= (columns & 0x1ff) << band * SV_ROW_BITS;
    }
    triads =
        sv_board_permutable(triads, sv_board_blend(4 * SV_TRIAD_STARTS, triads << 2, triads >> 1),
                            sv_board_blend(6 * SV_TRIAD_STARTS, triads << 1, triads >> 2));
    SV_UNROLLED_FOR (band, SV_BANDS)
        places[band] &= (triads >> band * SV_ROW_BITS & 0x1ff) * SV_FIRST_COLUMN;
}

// A row with a cell that only this digit can fill keeps no other place. If it has two such cells
// it keeps one, and the other is found empty.
SV_INLINE SvLanes sv_board_claim_singles(SvLanes places, SvLanes undecided) {
    SvLanes singles = places & ~undecided;
    SvLanes lessened = (singles | SV_ROW_GUARDS) - SV_FIRST_COLUMN;
    return places & (~sv_board_guarded_rows(lessened) | (singles & ~lessened));
}

// The places that are alone in their row.
SV_INLINE SvLanes sv_board_lone_places(SvLanes places) {
    SvLanes all_but_first = places & (places - SV_FIRST_COLUMN);
    return places & ~sv_board_guarded_rows(all_but_first + SV_WHOLE_BAND);
}

SV_INLINE SvCensus sv_board_census(const SvBoard *board) {
    SvCensus census;
    SV_UNROLLED_FOR (band, SV_BANDS) {
        SvLanes one = sv_lanes_splat(0), two = one, three = one, four = one;
        SV_UNROLLED_FOR (digit, SV_DIGITS) {
            SvLanes places = board->places[digit][band];
            four |= three & places;
            three |= two & places;
            two |= one & places;
            one |= places;
        }
        census.one[band] = one;
        census.two[band] = two;
        census.three[band] = three;
        census.four[band] = four;
    }
    return census;
}

// One pass over the digits, in threes: a group sees what earlier ones have settled, and the cost of
// telling the other digits is shared. Each stage runs over the whole group, which gives the
// processor three independent chains. Gives a mask of the lanes where a digit has nowhere to go.
SV_INLINE SvLanes sv_board_sweep(SvBoard *board, const SvLanes *undecided) {
    SvLanes fewest = sv_lanes_splat(~0u);
    SV_UNROLLED_FOR (group, 3) {
        SvLanes(*members)[SV_BANDS] = &board->places[3 * group];
        SV_UNROLLED_FOR (i, 3)
            SV_UNROLLED_FOR (band, SV_BANDS)
                members[i][band] = sv_board_claim_singles(members[i][band], undecided[band]);
        SV_UNROLLED_FOR (i, 3)
            sv_board_lock_bands(members[i]);
        SV_UNROLLED_FOR (i, 3) {
            sv_board_lock_stacks(members[i]);
            fewest = sv_lanes_min(fewest, members[i][0]);
        }
        SV_UNROLLED_FOR (band, SV_BANDS) {
            SvLanes lone[3];
            SV_UNROLLED_FOR (i, 3)
                lone[i] = sv_board_lone_places(members[i][band]);
            SvLanes taken = lone[0] | lone[1] | lone[2];
            SV_UNROLLED_FOR (digit, SV_DIGITS)
                board->places[digit][band] &=
                    digit / 3 == group ? ~(lone[(digit + 1) % 3] | lone[(digit + 2) % 3]) : ~taken;
        }
    }
    return sv_lanes_equal(fewest, sv_lanes_splat(0));
}

// The rest works on one lane.

SV_INLINE void sv_board_load(SvBoard *board, int lane, const SvPlanes *grid) {
    SV_UNROLLED_FOR (band, SV_BANDS) {
        uint32_t blanks = SV_WHOLE_BAND;
        SV_UNROLLED_FOR (bit, SV_DIGIT_BITS)
            blanks &= ~grid->bits[bit][band];
        SV_UNROLLED_FOR (digit, SV_DIGITS) {
            uint32_t givens = ~0u;
            SV_UNROLLED_FOR (bit, SV_DIGIT_BITS)
                givens &= (digit + 1) >> bit & 1 ? grid->bits[bit][band] : ~grid->bits[bit][band];
            sv_lanes_set(&board->places[digit][band], lane, givens | blanks);
        }
    }
}

// For a board with one candidate in each cell.
SV_INLINE SvPlanes sv_board_solution(const SvBoard *board, int lane) {
    SvPlanes grid = {{{0}}};
    SV_UNROLLED_FOR (band, SV_BANDS)
        SV_UNROLLED_FOR (digit, SV_DIGITS)
            SV_UNROLLED_FOR (bit, SV_DIGIT_BITS)
                if ((digit + 1) >> bit & 1)
                    grid.bits[bit][band] |= sv_lanes_get(board->places[digit][band], lane);
    return grid;
}
