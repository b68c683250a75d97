// Between a byte for each cell and the kernels' bit planes, eight cells to a multiplication.
#include "engine/sudoku/batch.h"

#include <string.h>

#define EACH_BYTE 0x0101010101010101ull

void sv_sudoku_pack(const guint8 *cells, SvPlanes *planes) {
    SvPlanes packed = {{{0}}};
    SV_UNROLLED_FOR (row, 9) {
        guint64 eight;
        memcpy(&eight, cells + 9 * row, sizeof eight);
        eight = GUINT64_FROM_LE(eight);
        SV_UNROLLED_FOR (bit, SV_DIGIT_BITS) {
            guint32 columns = (eight >> bit & EACH_BYTE) * 0x0102040810204080ull >> 56;
            columns |= (cells[9 * row + 8] >> bit & 1) << 8;
            packed.bits[bit][row / 3] |= columns << row % 3 * SV_ROW_BITS;
        }
    }
    *planes = packed;
}

// Bit i of the low byte moves to byte 7 - i.
static inline guint64 spread_backwards(guint32 columns) {
    return (columns & 0xff) * 0x8040201008040201ull >> 7 & EACH_BYTE;
}

void sv_sudoku_unpack(const SvPlanes *planes, guint8 *cells) {
    const SvPlanes packed = *planes;
    SV_UNROLLED_FOR (row, 9) {
        guint64 eight = 0;
        guint8 ninth = 0;
        SV_UNROLLED_FOR (bit, SV_DIGIT_BITS) {
            guint32 columns = packed.bits[bit][row / 3] >> row % 3 * SV_ROW_BITS;
            eight |= spread_backwards(columns) << bit;
            ninth |= (columns >> 8 & 1) << bit;
        }
        eight = GUINT64_TO_BE(eight);
        memcpy(cells + 9 * row, &eight, sizeof eight);
        cells[9 * row + 8] = ninth;
    }
}
