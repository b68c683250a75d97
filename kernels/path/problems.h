// The two problems that grids give to the A* of kernels/astar: cells, and a prepared graph.
#pragma once

#include "kernels/astar/layout.h"
#include "kernels/path/grid.h"

// Cell 0 is a wall of the ring, so its number is free to mean "any of the sources".
enum { SV_PATH_SOURCES = 0 };

typedef struct {
    SvPathGrid grid;
    bool is_blind; // Dijkstra's algorithm
    const uint32_t *sources;
    uint32_t source_count;
} SvPathCells;

typedef struct {
    uint32_t start, goal;
} SvPathCellQuery;

enum { SV_PATH_LANDMARKS = 16 };
#define SV_PATH_NO_NODE (~0u)

typedef struct {
    uint32_t to;
    uint32_t via; // the node that a shortcut skips, or SV_PATH_NO_NODE
    uint64_t cost;
} SvPathEdge;

typedef struct {
    uint32_t first_edge;
    uint16_t x, y;
} SvPathNode;

// A node as a state of A*, with the range of its arcs that are worth taking next. The range wraps
// round, and the node's number alone stands for all of them.
#define SV_PATH_ARRIVAL(node, first, count) \
    ((node) | (uint64_t)(first) << 32 | (uint64_t)((count) + 1) << 48)

typedef struct __attribute__((aligned(16))) {
    uint64_t arrival, cost;
} SvPathArc;

// The costs from the landmarks, less their lowest `shift` bits.
typedef struct __attribute__((aligned(16))) {
    int16_t costs[SV_PATH_LANDMARKS];
} SvPathBearings;

// After the nodes, two more states stand for a query's start and its goal.
typedef struct {
    SvPathGrid grid;
    const SvPathNode *nodes;
    const SvPathArc *arcs;
    const SvPathBearings *bearings; // NULL for Dijkstra's algorithm
    const SvPathEdge *links;        // of all queries
    uint32_t node_count, shift;
} SvPathCore;

// How one end of a query joins the graph. The first link leads straight to the other end, and
// costs SV_PATH_FAR if there is no such way.
typedef struct {
    uint32_t first_link, link_count;
    uint64_t dearest; // of the links after the first
} SvPathEnd;

typedef struct {
    SvPathBearings bearings; // of the goal, as are x and y
    int32_t x, y;
    SvPathEnd start, goal;
} SvPathCoreQuery;

SV_INLINE uint64_t sv_path_core_estimate(const SvPathCore *core, const SvPathCoreQuery *query,
                                         size_t index) {
    // Bearings are rounded down, the goal's twice, and pass through a float.
    const int16_t rounding = 3;
    const SvPathNode *node = core->nodes + index;
    const int16_t *here = core->bearings[index].costs;
    int16_t most = rounding;
#ifndef __CUDACC__
#pragma GCC unroll 1 // unrolled first, it would not become vector code
#endif
    for (int i = 0; i < SV_PATH_LANDMARKS; i++) {
        int16_t gap = (int16_t)(here[i] - query->bearings.costs[i]), negated = (int16_t)-gap;
        gap = SV_MAX(gap, negated);
        most = SV_MAX(most, gap);
    }
    uint64_t by_landmarks = (uint64_t)(most - rounding) << core->shift;
    uint64_t by_sight = sv_path_least_cost(&core->grid, node->x - query->x, node->y - query->y);
    return SV_MAX(by_landmarks, by_sight);
}

#ifndef __CUDACC__
#include "kernels/runtime/cpu.h"
#include "kernels/runtime/device.h"

void sv_path_cells_slice(const SvAstarRun *run, uint32_t index);
SV_KERNEL_DECLARE(sv_path_cells_kernel);

typedef void SvPathCoreSlice(const SvAstarRun *run, uint32_t index);
SV_ISA_DECLARE(SvPathCoreSlice, sv_path_core_slice);
SV_KERNEL_DECLARE(sv_path_core_kernel);
#endif
