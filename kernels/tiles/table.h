// A pattern database: how many moves of a group's own tiles bring them home.
//
// An entry is named by a shape (the cells that the group fills, and the region of the other cells
// that holds the blank) and by the order of the tiles within it. A move changes the value by one,
// and the shape gives its parity, so only its second bit is stored (Clausecker and Reinefeld,
// 2019).
#pragma once

#include "kernels/runtime/portable.h"

enum {
    SV_TILES_MOST_IN_GROUP = 8,
    // A word holds the 24 orders of the first four tiles among themselves.
    SV_TILES_IN_WORD = 4,
    SV_TILES_LOW_CELLS = 13,
    SV_TILES_REGION_BITS = 3,
};

typedef struct {
    uint32_t first_shape;
    uint32_t region_bits[SV_TILES_REGION_BITS]; // of each free cell's region number
} SvTileLayout;

// Its pointers are all the host's or all the device's.
typedef struct {
    uint32_t *bits;
    const uint32_t *ranks;       // what the low cells, and then the high ones, add to a rank
    const SvTileLayout *layouts; // by the rank of the filled cells
    uint32_t shape_words;
    uint32_t dark_cells, goal_parity; // of a chessboard
} SvTileTable;

SV_INLINE uint32_t sv_tiles_shape(const SvTileTable *table, uint32_t filled, uint32_t blank) {
    const uint32_t low = 1u << SV_TILES_LOW_CELLS;
    const SvTileLayout *layout =
        &table->layouts[table->ranks[filled % low] + table->ranks[low + filled / low]];
    uint32_t shape = layout->first_shape;
    SV_UNROLLED_FOR (i, SV_TILES_REGION_BITS)
        shape += (layout->region_bits[i] >> blank & 1) << i;
    return shape;
}

SV_INLINE uint32_t sv_tiles_parity(const SvTileTable *table, uint32_t filled) {
    return (sv_popcount32(filled & table->dark_cells) ^ table->goal_parity) & 1;
}

// An order is a number whose digit for each tile counts the earlier tiles on higher cells. The
// first four digits give the bit and the others the word.
#define SV_TILES_DIGIT_WEIGHTS {0, 1, 2, 6, 1, 5, 30, 210}

SV_INLINE uint32_t sv_tiles_next_digit(uint32_t *filled, uint32_t cell) {
    uint32_t digit = sv_popcount32(*filled >> cell);
    *filled |= 1u << cell;
    return digit;
}
