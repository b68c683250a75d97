#include "engine/path/bits.h"

#include <string.h>

enum { SQUARE = 64 };

static int squares_for(int cells) {
    return (cells + 2) / SQUARE + 1;
}

// A bit for each of eight bytes that is not zero.
static guint8 gather_free(const guint8 *costs) {
    const guint64 low_bits = 0x7f7f7f7f7f7f7f7full;
    guint64 bytes;
    memcpy(&bytes, costs, sizeof bytes);
    bytes = GUINT64_FROM_LE(bytes);
    return ((((bytes & low_bits) + low_bits) | bytes) & ~low_bits) * 0x0002040810204081ull >> 56;
}

SvPathBits sv_path_bits_of_walls(const SvPathMap *map) {
    SvPathBits bits = {NULL, squares_for(map->width), squares_for(map->height) * SQUARE};
    bits.words = g_new(guint64, bits.line_words * bits.lines);
    memset(bits.words, 0xff, sizeof *bits.words * bits.line_words * bits.lines);
    for (int line = 1; line <= map->height; line++) {
        guint64 *words = bits.words + line * bits.line_words;
        for (int x = 0; x < map->stride; x += SQUARE) {
            const guint8 *costs = map->costs + line * map->stride + x;
            guint64 free_cells = 0;
            SV_UNROLLED_FOR (part, SQUARE / 8)
                free_cells |= (guint64)gather_free(costs + 8 * part) << 8 * part;
            words[x / SQUARE] = ~(free_cells & G_MAXUINT64 >> MAX(x + SQUARE - map->stride, 0));
        }
    }
    return bits;
}

SvPathBits sv_path_bits_copy(const SvPathBits *bits) {
    return (SvPathBits){g_memdup2(bits->words, sizeof(guint64) * bits->line_words * bits->lines),
                        bits->line_words, bits->lines};
}

// Swaps ever smaller blocks across the diagonal.
static void transpose_square(guint64 *rows) {
    guint64 mask = G_MAXUINT32;
    for (int size = SQUARE / 2; size; size /= 2, mask ^= mask << size) {
        for (int row = 0; row < SQUARE; row = (row + size + 1) & ~size) {
            guint64 difference = (rows[row] >> size ^ rows[row + size]) & mask;
            rows[row] ^= difference << size;
            rows[row + size] ^= difference;
        }
    }
}

SvPathBits sv_path_bits_transposed(const SvPathBits *bits) {
    SvPathBits turned = {g_new(guint64, bits->line_words * bits->lines), bits->lines / SQUARE,
                         bits->line_words * SQUARE};
    for (int down = 0; down < turned.line_words; down++) {
        for (int across = 0; across < bits->line_words; across++) {
            guint64 square[SQUARE];
            for (int i = 0; i < SQUARE; i++)
                square[i] = bits->words[(down * SQUARE + i) * bits->line_words + across];
            transpose_square(square);
            for (int i = 0; i < SQUARE; i++)
                turned.words[(across * SQUARE + i) * turned.line_words + down] = square[i];
        }
    }
    return turned;
}
