// A distance field by tiles. A tile is swept line by line in all four directions until nothing
// changes, and then wakes the neighbours whose edge it changed. On the GPU a block has the tile, a
// warp each direction, and a lane each cell of the line.
#pragma once

#include "kernels/path/field.h"
#include "kernels/runtime/team.h"

// A tile has a rim of its neighbours' cells. The odd pitch keeps a column's cells in distinct
// banks.
enum { SV_PATH_RIMMED = SV_PATH_TILE + 2, SV_PATH_PITCH = SV_PATH_RIMMED + 1 };

typedef struct {
    uint64_t distances[SV_PATH_RIMMED * SV_PATH_PITCH];
    uint8_t costs[SV_PATH_RIMMED * SV_PATH_PITCH];
} SvPathTile;

#ifdef __CUDACC__
#define SV_PATH_THREAD threadIdx.x
#define SV_PATH_THREADS SV_PATH_FIELD_THREADS
#define sv_path_any __syncthreads_or
#define sv_path_lower sv_atomic_min64
#define sv_path_publish(cell, value) (*(cell) = (value))
#else
#define SV_PATH_THREAD 0u
#define SV_PATH_THREADS 1
#define sv_path_any(flag) (flag)
#define sv_path_lower(cell, value) (*(cell) = (value))
#define sv_path_publish(cell, value) __atomic_store_n(cell, value, __ATOMIC_RELAXED)
#endif

SV_INLINE bool sv_path_relax_cell(const SvPathGrid *grid, SvPathTile *tile, int32_t at,
                                  int32_t back, int32_t aside) {
    uint64_t old = tile->distances[at], best = old;
    SV_UNROLLED_FOR (i, 3) {
        if (i != 1 && grid->directions == SV_PATH_SIDES)
            continue;
        uint64_t there = tile->distances[at + back + (i - 1) * aside];
        uint32_t step = sv_path_step_by(tile->costs + at, back, (i - 1) * aside, grid->open_sides);
        if (step && there != SV_PATH_FAR)
            best = SV_MIN(best, there + step);
    }
    if (best == old || !tile->costs[at])
        return false;
    sv_path_lower(tile->distances + at, best);
    return true;
}

SV_INLINE bool sv_path_sweep(const SvPathGrid *grid, SvPathTile *tile, uint32_t direction) {
    int32_t ahead = direction & 1 ? SV_PATH_PITCH : 1, aside = direction & 1 ? 1 : SV_PATH_PITCH;
    int32_t first = SV_PATH_PITCH + 1 + (direction & 2 ? (SV_PATH_TILE - 1) * ahead : 0);
    ahead = direction & 2 ? -ahead : ahead;
    bool changed = false;
    for (int32_t line = 0; line < SV_PATH_TILE; line++) {
        SV_TEAM_FOR (i, SV_PATH_TILE)
            changed |= sv_path_relax_cell(grid, tile, first + line * ahead + (int32_t)i * aside,
                                          -ahead, aside);
        sv_team_sync();
    }
    return changed;
}

// Wakes the tiles that have a cell beside this one, for the next round.
SV_INLINE void sv_path_wake(const SvPathFlow *flow, int32_t x, int32_t y) {
    int32_t right = SV_MIN(x + 1, flow->width - 1) / SV_PATH_TILE,
            left = SV_MAX(x - 1, 0) / SV_PATH_TILE;
    int32_t bottom = SV_MIN(y + 1, flow->height - 1) / SV_PATH_TILE,
            top = SV_MAX(y - 1, 0) / SV_PATH_TILE;
    for (int32_t row = top; row <= bottom; row++) {
        for (int32_t column = left; column <= right; column++) {
            if (column != x / SV_PATH_TILE || row != y / SV_PATH_TILE) {
                sv_path_publish(flow->due + row * flow->tiles_across + column, flow->round + 1);
                sv_path_publish(flow->due + flow->tiles_across * flow->tiles_down, flow->round + 1);
            }
        }
    }
}

SV_INLINE void sv_path_relax(const SvPathFlow *flow, uint32_t index, SvPathTile *tile) {
    if (!sv_path_any(sv_atomic_load32(flow->due + index) >= flow->round))
        return;
    int32_t left = (int32_t)index % flow->tiles_across * SV_PATH_TILE;
    int32_t top = (int32_t)index / flow->tiles_across * SV_PATH_TILE;
    int32_t corner = top * flow->grid.stride + left;
    for (uint32_t i = SV_PATH_THREAD; i < SV_PATH_RIMMED * SV_PATH_RIMMED; i += SV_PATH_THREADS) {
        int32_t x = i % SV_PATH_RIMMED, y = i / SV_PATH_RIMMED;
        int32_t cell = left + x <= flow->width && top + y <= flow->height
                           ? corner + y * flow->grid.stride + x
                           : 0;
        tile->costs[y * SV_PATH_PITCH + x] = flow->grid.costs[cell];
        tile->distances[y * SV_PATH_PITCH + x] = sv_atomic_load64(flow->distances + cell);
    }
    uint32_t rounds = 0;
    for (bool changed = true; sv_path_any(changed); rounds++) {
        changed = false;
        for (uint32_t direction = SV_PATH_THREAD / SV_TEAM_SIZE; direction < SV_PATH_SIDES;
             direction += SV_PATH_THREADS / SV_TEAM_SIZE)
            changed |= sv_path_sweep(&flow->grid, tile, direction);
    }
    for (uint32_t i = SV_PATH_THREAD; rounds > 1 && i < SV_PATH_TILE * SV_PATH_TILE;
         i += SV_PATH_THREADS) {
        int32_t x = i % SV_PATH_TILE + 1, y = i / SV_PATH_TILE + 1;
        uint64_t distance = tile->distances[y * SV_PATH_PITCH + x];
        if (!tile->costs[y * SV_PATH_PITCH + x])
            continue;
        uint64_t *home = flow->distances + corner + y * flow->grid.stride + x;
        if ((x % SV_PATH_TILE <= 1 || y % SV_PATH_TILE <= 1) && distance < *home)
            sv_path_wake(flow, left + x - 1, top + y - 1);
        sv_path_publish(home, distance);
    }
}

// The arrow is the lowest direction that begins a shortest route.
SV_INLINE void sv_path_point(const SvPathFlow *flow, uint32_t cell) {
    uint64_t distance = flow->grid.costs[cell] ? flow->distances[cell] : SV_PATH_FAR;
    uint32_t arrow = distance == 0 ? SV_PATH_AT_GOAL : SV_PATH_NO_WAY;
    for (uint32_t direction = 0;
         distance != SV_PATH_FAR && arrow == SV_PATH_NO_WAY && direction < flow->grid.directions;
         direction++) {
        uint32_t step = sv_path_step(&flow->grid, cell, direction);
        if (step && step <= distance &&
            flow->distances[cell + sv_path_offset(&flow->grid, direction)] == distance - step)
            arrow = direction;
    }
    flow->arrows[cell] = (uint8_t)arrow;
}
