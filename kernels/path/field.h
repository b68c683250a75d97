// Flow fields, and the units that follow them.
#pragma once

#include "kernels/path/grid.h"

// A cell's arrow is a direction, or one of these.
enum { SV_PATH_AT_GOAL = SV_PATH_DIRECTIONS, SV_PATH_NO_WAY };

enum { SV_PATH_TILE = 32, SV_PATH_FIELD_THREADS = 128 };

typedef struct {
    SvPathGrid grid;
    int32_t width, height, tiles_across, tiles_down;
    uint64_t *distances; // to the nearest goal, or SV_PATH_FAR
    uint8_t *arrows;
    // For each tile, and then for the whole map, the last round in which it has work to do.
    uint32_t *due;
    uint32_t round;
} SvPathFlow;

typedef struct {
    uint32_t cell;
    uint32_t progress; // towards the next cell, as a cost
} SvPathUnit;

// In parts of the map's longer side.
typedef struct {
    uint16_t x, y;
} SvPathSpot;

typedef struct {
    uint32_t arrived;
    uint32_t least_spare; // the fewest ticks that any unit had left over when it arrived
} SvPathArrivals;

typedef struct {
    SvPathGrid grid;
    const uint8_t *arrows;
    SvPathUnit *units;
    SvPathSpot *spots;
    SvPathArrivals *arrivals;
    uint32_t count, ticks, side;
    uint64_t seed;
} SvPathMarch;

#ifndef __CUDACC__
#include "kernels/runtime/device.h"
#include "kernels/runtime/pool.h"

// Each is a range for the pool, and a kernel with blocks of SV_PATH_FIELD_THREADS.
// A block for each tile: one round of SvPathFlow.
SvPoolRange sv_path_relax_range;
SV_KERNEL_DECLARE(sv_path_relax_kernel);
// A thread for each cell, the ring included: the arrows of SvPathFlow.
SvPoolRange sv_path_point_range;
SV_KERNEL_DECLARE(sv_path_point_kernel);
// A thread for each unit of SvPathMarch.
SvPoolRange sv_path_march_range;
SV_KERNEL_DECLARE(sv_path_march_kernel);
#endif
