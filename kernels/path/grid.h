// A map and its rules of movement, as every kernel sees them.
#pragma once

#include "kernels/runtime/portable.h"

// A step costs one of these times the sum of its two cells' costs. Their ratio is a convergent of
// the square root of 2, off by 3e-13, so whole numbers rank routes as their true lengths do.
enum { SV_PATH_STRAIGHT = 1136689, SV_PATH_DIAGONAL = 1607521 };
// A length of 1.
#define SV_PATH_UNIT (2 * (uint64_t)SV_PATH_STRAIGHT)
#define SV_PATH_FAR (~(uint64_t)0)

// East, south, west and north, then the diagonal that follows each.
enum { SV_PATH_SIDES = 4, SV_PATH_DIRECTIONS = 8 };

typedef struct {
    const uint8_t *costs; // 0 is a wall, and walls ring the map
    int32_t stride;
    uint32_t directions;
    uint32_t open_sides; // how many of the two cells beside a diagonal step must be free
    uint32_t cheapest;   // of the cells' costs
} SvPathGrid;

SV_INLINE int32_t sv_path_dx(uint32_t direction) {
    return (int32_t)(0x20021012u >> 4 * direction & 3) - 1;
}

SV_INLINE int32_t sv_path_dy(uint32_t direction) {
    return (int32_t)(0x00220121u >> 4 * direction & 3) - 1;
}

SV_INLINE int32_t sv_path_offset(const SvPathGrid *grid, uint32_t direction) {
    return sv_path_dx(direction) + sv_path_dy(direction) * grid->stride;
}

// The cost of a step from a free cell, or 0 if it cannot be made. `along` and `aside` are offsets
// at right angles, and `aside` is 0 for a straight step.
SV_INLINE uint32_t sv_path_step_by(const uint8_t *cell, int32_t along, int32_t aside,
                                   uint32_t open_sides) {
    uint32_t there = cell[along + aside];
    if (!there || (aside && (uint32_t)(cell[along] != 0) + (cell[aside] != 0) < open_sides))
        return 0;
    return (*cell + there) * (uint32_t)(aside ? SV_PATH_DIAGONAL : SV_PATH_STRAIGHT);
}

SV_INLINE uint32_t sv_path_step(const SvPathGrid *grid, uint32_t cell, uint32_t direction) {
    int32_t aside = direction < SV_PATH_SIDES ? 0 : sv_path_dx(direction);
    return sv_path_step_by(grid->costs + cell, sv_path_offset(grid, direction) - aside, aside,
                           grid->open_sides);
}

// The cost of going so far if there were no walls and all ground were the cheapest: the octile
// distance, or with four directions the Manhattan distance.
SV_INLINE uint64_t sv_path_least_cost(const SvPathGrid *grid, int32_t dx, int32_t dy) {
    uint64_t across = dx < 0 ? -dx : dx, down = dy < 0 ? -dy : dy;
    uint64_t saved = grid->directions == SV_PATH_SIDES ? 0 : SV_PATH_UNIT - SV_PATH_DIAGONAL;
    return ((across + down) * SV_PATH_STRAIGHT - SV_MIN(across, down) * saved) * 2 * grid->cheapest;
}
