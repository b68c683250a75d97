// A move, and what it does to the estimates of node.h.
#pragma once

#include "kernels/tiles/node.h"

// Compares eight places at a time; the last tile is the one that none matches.
SV_INLINE uint32_t sv_tiles_tile_at(const SvTileNode *node, uint32_t cell) {
    const uint64_t ones = 0x0101010101010101;
    uint64_t hits = 0;
    SV_UNROLLED_FOR (i, 3)
        hits |= (~((node->words[i] ^ cell * ones) + 0x7f * ones) >> 7 & ones) << i;
    uint32_t bit = hits ? sv_lowest_bit64(hits) : 3;
    return bit % 8 * 8 + bit / 8;
}

// Of the tiles that are in their goal row (axis 0) or column, the fewest that must step aside for
// the others to pass: all but a longest rising run, found by patience sorting.
SV_INLINE uint32_t sv_tiles_conflicts(const SvTileGuide *guide, const SvTileNode *node,
                                      uint32_t axis, uint32_t line) {
    uint32_t width = guide->sides[1], stride = axis ? width : 1, piles = 0, covered = 0;
    uint32_t tile = axis ? line : line * width;
    for (uint32_t left = guide->sides[!axis]; left; left--, tile += stride) {
        uint32_t cell = node->places[tile];
        uint32_t is_in = (guide->lines[axis][cell] == line) & (tile != guide->blank);
        uint32_t card = is_in << guide->lines[!axis][cell], higher = piles & -card;
        covered += higher != 0;
        piles = (piles ^ (higher & -higher)) | card;
    }
    return covered;
}

// Gives the tile that moved. With pattern databases, each view then needs its probe.
SV_INLINE uint32_t sv_tiles_move(const SvTileGuide *guide, const SvTileNode *parent, uint32_t move,
                                 SvTileNode *child) {
    uint32_t to = parent->places[guide->blank], from = to + guide->strides[move];
    uint32_t tile = sv_tiles_tile_at(parent, from);
    SV_UNROLLED_FOR (i, SV_TILES_NODE_WORDS)
        child->words[i] = parent->words[i];
    child->places[tile] = (uint8_t)to;
    child->places[guide->blank] = (uint8_t)from;
    if (guide->heuristic == SV_TILES_PATTERNS)
        return tile;
    uint32_t estimate = parent->estimates[0] + guide->costs[tile][to] - guide->costs[tile][from];
    uint32_t axis = move / 2, home = guide->lines[axis][tile];
    if (guide->heuristic == SV_TILES_CONFLICTS &&
        (guide->lines[axis][from] == home || guide->lines[axis][to] == home))
        estimate += 2 * (sv_tiles_conflicts(guide, child, axis, home) -
                         sv_tiles_conflicts(guide, parent, axis, home));
    child->estimates[0] = (uint8_t)estimate;
    return tile;
}

// Where a group's entry is. It is found apart from its use, so that many loads can be under way.
typedef struct {
    const uint32_t *word;
    uint32_t bit, group, parity;
} SvTileProbe;

SV_INLINE SvTileProbe sv_tiles_probe(const SvTileGuide *guide, const SvTileNode *node,
                                     uint32_t view, uint32_t tile) {
    uint32_t number = guide->group_of[view][tile], filled = 0, bit = 0, word = 0;
    const SvTileGroup *group = &guide->groups[view][number];
    SV_UNROLLED_FOR (i, SV_TILES_MOST_IN_GROUP) {
        if (i >= SV_TILES_IN_WORD && (uint32_t)i >= guide->largest_group)
            break;
        uint32_t cell = group->turned[node->places[group->tiles[i]]];
        uint32_t term = group->weights[i] * sv_tiles_next_digit(&filled, cell);
        *(i < SV_TILES_IN_WORD ? &bit : &word) += term;
    }
    const SvTileTable *table = &group->table;
    word += sv_tiles_shape(table, filled, group->turned[node->places[guide->blank]]) *
            table->shape_words;
    SvTileProbe probe = {table->bits + word, bit, number, sv_tiles_parity(table, filled)};
    return probe;
}

// A value's second bit changes as it rises to an even number or falls to an odd one.
SV_INLINE void sv_tiles_take_probe(SvTileNode *node, uint32_t view, SvTileProbe probe) {
    uint32_t changed = (*probe.word >> probe.bit ^ node->marks[view] >> probe.group) & 1;
    node->marks[view] ^= (uint8_t)(changed << probe.group);
    node->estimates[view] += (uint8_t)(2 * (changed ^ probe.parity) - 1);
}

SV_INLINE uint32_t sv_tiles_estimate(const SvTileNode *node) {
    return SV_MAX(node->estimates[0], node->estimates[1]);
}

// A move with all its estimates, for those that take one node at a time.
SV_INLINE void sv_tiles_move_and_estimate(const SvTileGuide *guide, const SvTileNode *parent,
                                          uint32_t move, SvTileNode *child) {
    uint32_t tile = sv_tiles_move(guide, parent, move, child);
    for (uint32_t view = 0; view < guide->views; view++)
        sv_tiles_take_probe(child, view, sv_tiles_probe(guide, child, view, tile));
}
