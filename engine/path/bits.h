// A bit for each cell, the ring included, so that a line of cells is scanned a word at a time.
// Positions and lines count from the ring: they are one more than a point's.
#pragma once

#include "engine/path/world.h"
#include "kernels/path/grid.h"

typedef struct {
    guint64 *words;
    int line_words, lines; // whole squares of 64 by 64
} SvPathBits;

// The walls by rows. All bits beyond the map are set too.
SvPathBits sv_path_bits_of_walls(const SvPathMap *map);
SvPathBits sv_path_bits_copy(const SvPathBits *bits);
SvPathBits sv_path_bits_transposed(const SvPathBits *bits);

// A word of a line, as seen `by` -1, 0 or 1 positions further on.
static inline guint64 sv_path_bits_word(const SvPathBits *bits, int line, int word, int by) {
    const guint64 *at = bits->words + line * bits->line_words + word;
    return by > 0 ? *at >> 1 | at[1] << 63 : by < 0 ? *at << 1 | at[-1] >> 63 : *at;
}

// How far it is to the next set bit, going `way` -1 or 1 from a position within the ring.
static inline int sv_path_bits_scan(const SvPathBits *bits, int line, int position, int way) {
    const guint64 *words = bits->words + line * bits->line_words;
    int from = position + way, word = from >> 6;
    guint64 seen =
        words[word] & (way > 0 ? G_MAXUINT64 << (from & 63) : G_MAXUINT64 >> (~from & 63));
    while (!seen)
        seen = words[word += way];
    return way *
           (word * 64 + (int)(way > 0 ? sv_lowest_bit64(seen) : sv_highest_bit64(seen)) - position);
}

// The same from a point in a straight direction; the bits are by columns for south and north.
static inline int sv_path_bits_look(const SvPathBits *bits, SvPathPoint from, guint direction) {
    int way = direction & 2 ? -1 : 1;
    return direction & 1 ? sv_path_bits_scan(bits, from.x + 1, from.y + 1, way)
                         : sv_path_bits_scan(bits, from.y + 1, from.x + 1, way);
}

static inline SvPathPoint sv_path_moved(SvPathPoint point, guint direction, int steps) {
    return (SvPathPoint){point.x + steps * sv_path_dx(direction),
                         point.y + steps * sv_path_dy(direction)};
}
