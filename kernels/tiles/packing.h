// A node as the shared A* keeps it: the places in one word for up to 16 cells and otherwise in two,
// and the rest in the low bits of h.
#pragma once

#include "kernels/astar/layout.h"
#include "kernels/runtime/cpu.h"
#include "kernels/tiles/estimate.h"

// A move costs this much. What h carries is taken off it, and is less than the band, so h stays
// admissible and a round still takes all the nodes of one f.
#define SV_TILES_MOVE_COST ((uint64_t)1 << 32)
#define SV_TILES_BAND (SV_TILES_MOVE_COST / 2)

enum { SV_TILES_CELLS_IN_A_WORD = 16 };

typedef struct {
    const SvTileGuide *guide;
    SvAstarState goal;
} SvTileAstarProblem;

typedef struct {
    SvAstarState start;
    uint64_t estimate;
} SvTileAstarQuery;

typedef void SvTileAstarSlice(const SvAstarRun *run, uint32_t search);
SV_ISA_DECLARE(SvTileAstarSlice, sv_tiles_astar);
SV_ISA_DECLARE(SvTileAstarSlice, sv_tiles_astar_wide);

#define SV_TILES_EACH_BYTE 0x0101010101010101ull

// In two words, the third eight places fill the bits above the first sixteen, and the last place
// has a bit in each byte.
SV_INLINE SvAstarState sv_tiles_pack(const SvTileNode *node, uint32_t words) {
    const uint64_t each = SV_TILES_EACH_BYTE, *from = node->words;
    SvAstarState state = {{(from[0] & 15 * each) | (from[1] & 15 * each) << 4}};
    if (words > 1) {
        uint64_t last = node->places[SV_TILES_MOST_CELLS - 1] * 0x0002040810204081ull & each;
        state.words[0] = from[0] | (from[2] & 7 * each) << 5;
        state.words[1] = from[1] | (from[2] & 24 * each) << 2 | last << 7;
    }
    return state;
}

SV_INLINE SvTileNode sv_tiles_unpack(SvAstarState state, uint32_t words) {
    const uint64_t each = SV_TILES_EACH_BYTE, *from = state.words;
    SvTileNode node;
    node.words[0] = from[0] & (words > 1 ? 31 : 15) * each;
    node.words[1] = words > 1 ? from[1] & 31 * each : from[0] >> 4 & 15 * each;
    node.words[2] = words > 1 ? (from[0] >> 5 & 7 * each) | (from[1] >> 2 & 24 * each)
                              : SV_TILES_NO_CELL * each;
    node.words[3] = words > 1 ? (from[1] >> 7 & each) * 0x0102040810204080ull >> 56 : 0;
    node.words[4] = 0;
    return node;
}

SV_INLINE uint64_t sv_tiles_pack_estimate(const SvTileNode *node) {
    uint32_t carried =
        node->estimates[0] | node->estimates[1] << 8 | node->marks[0] << 16 | node->marks[1] << 24;
    return sv_tiles_estimate(node) * SV_TILES_MOVE_COST - carried;
}

SV_INLINE void sv_tiles_unpack_estimate(SvTileNode *node, uint64_t h) {
    uint32_t carried = (uint32_t)-h;
    SV_UNROLLED_FOR (view, SV_TILES_VIEWS) {
        node->estimates[view] = (uint8_t)(carried >> 8 * view);
        node->marks[view] = (uint8_t)(carried >> (16 + 8 * view));
    }
}
