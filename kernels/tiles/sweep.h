// One level of the breadth-first search that fills a pattern database. A team takes a shape, and
// draws in what the neighbouring shapes have seen, 24 orders at a time. Neighbours differ in
// parity, so a level reads only one half of the shapes and writes only the other.
#pragma once

#include "kernels/runtime/team.h"
#include "kernels/tiles/launch.h"

// `slot` and `source_slot` count the filled cells below the tile that moves, in the two shapes.
SV_INLINE uint32_t sv_tiles_draw_in(const SvTileSweep *sweep, uint32_t *__restrict__ seen,
                                    const uint32_t *__restrict__ source, uint32_t slot,
                                    uint32_t source_slot) {
    uint32_t words = sweep->table.shape_words, fresh = 0;
    if (slot == source_slot) {
        SV_TEAM_FOR (word, words) {
            fresh |= source[word] & ~seen[word];
            seen[word] |= source[word];
        }
        return fresh;
    }
    const SvTileTurn *turns = sweep->turns + (slot * SV_TILES_MOST_IN_GROUP + source_slot) * words;
    const uint32_t *spins = sweep->spins;
    SV_TEAM_FOR (word, words) {
        const SvTileTurn turn = turns[word];
        const uint32_t *spin = spins + turn.spin;
        uint32_t bits = source[turn.word];
        bits = spin[bits & 255] | spin[256 + (bits >> 8 & 255)] | spin[512 + (bits >> 16)];
        fresh |= bits & ~seen[word];
        seen[word] |= bits;
    }
    return fresh;
}

// Doing this before and after a level marks what the level added.
SV_INLINE void sv_tiles_flip_seen(const SvTileSweep *sweep, size_t start) {
    uint32_t words = sweep->level & 2 ? sweep->table.shape_words : 0;
    uint32_t *__restrict__ bits = sweep->table.bits + start;
    const uint32_t *__restrict__ seen = sweep->seen + start;
    SV_TEAM_FOR (word, words)
        bits[word] ^= seen[word];
}

SV_INLINE void sv_tiles_sweep(const SvTileSweep *sweep, uint32_t shape) {
    const SvTileTable *table = &sweep->table;
    const uint32_t filled = sweep->shapes[shape].filled, region = sweep->shapes[shape].region;
    if (sv_tiles_parity(table, filled) != (sweep->level & 1))
        return;
    size_t start = (size_t)shape * table->shape_words;
    uint32_t fresh = 0;
    bool has_begun = false;
    for (uint32_t tiles = filled, slot = 0; tiles; tiles &= tiles - 1, slot++) {
        uint32_t cell = sv_lowest_bit32(tiles);
        for (uint32_t free = sweep->beside[cell] & region; free; free &= free - 1) {
            uint32_t to = free & -free, moved = filled ^ 1u << cell ^ to;
            uint32_t source = sv_tiles_shape(table, moved, cell);
            if (sweep->due_levels[source] != sweep->level)
                continue;
            if (!has_begun)
                sv_tiles_flip_seen(sweep, start);
            has_begun = true;
            fresh |= sv_tiles_draw_in(sweep, sweep->seen + start,
                                      sweep->seen + (size_t)source * table->shape_words, slot,
                                      sv_popcount32(moved & (to - 1)));
        }
    }
    if (has_begun)
        sv_tiles_flip_seen(sweep, start);
    if (!sv_team_any(fresh) || !sv_team_leads())
        return;
    sweep->due_levels[shape] = (uint8_t)(sweep->level + 1);
    if (!sv_atomic_load32(sweep->has_grown))
        sv_atomic_or32(sweep->has_grown, 1);
}
