// The arguments of the tile kernels. In each, the pointers are all the host's or all the device's.
#pragma once

#include "kernels/runtime/cpu.h"
#include "kernels/tiles/node.h"

typedef struct {
    uint32_t filled, region;
} SvTileShape;

// When a tile moves past others: the word that a word's orders come from, and how its bits turn.
typedef struct {
    uint16_t word, spin;
} SvTileTurn;

enum { SV_TILES_SPIN_WORDS = 3 * 256 }; // what each of a word's three bytes becomes

typedef struct {
    SvTileTable table;
    const SvTileShape *shapes;
    const SvTileTurn *turns;
    const uint32_t *spins;
    uint32_t *seen;      // laid out like the table's bits
    uint8_t *due_levels; // for each shape, the level after the last that added to it
    uint32_t *has_grown;
    uint32_t level, first_shape, end_shape;
    uint32_t beside[SV_TILES_MOST_CELLS];
} SvTileSweep;

enum {
    SV_TILES_WIDEST_STEP = 32,
    SV_TILES_MOST_CHILDREN = SV_TILES_WIDEST_STEP * SV_TILES_MOVES,
    SV_TILES_STACK_NODES = 1024,
};

typedef struct {
    uint32_t taken, spilled;
    uint64_t expanded;
} SvTileTally;

typedef struct {
    const SvTileGuide *guide;
    const uint16_t *next_states; // by state and move
    const uint8_t *useful_moves; // by state
    const uint8_t *bounds;       // by board
    uint64_t *best_routes;       // by board
    const SvTileNode *pool;      // taken from its end
    SvTileNode *stacks, *spill;
    SvTileTally *tally;
    uint32_t pool_count, teams;
    uint32_t width, share; // nodes in a step, and the most of them from the pool
    uint32_t most_steps, steps_when_dry;
} SvTileRound;

typedef void SvTileCpuSweep(const SvTileSweep *sweep, uint32_t first_shape, uint32_t end_shape);
typedef void SvTileCpuRound(const SvTileRound *round, uint32_t team);
SV_ISA_DECLARE(SvTileCpuSweep, sv_tiles_cpu_sweep);
SV_ISA_DECLARE(SvTileCpuRound, sv_tiles_cpu_round);
