// A* and Dijkstra's algorithm from cell to cell.
#pragma once

#include "kernels/path/problems.h"

#define SV_ASTAR_WORDS 1
#define SV_ASTAR_NUMBERED 1
#define SV_ASTAR_USUAL_MOVES SV_PATH_DIRECTIONS
typedef SvPathCells SvAstarProblem;
typedef SvPathCellQuery SvAstarQuery;

SV_INLINE SvAstarState sv_astar_start(const SvPathCells *cells, const SvPathCellQuery *query) {
    SvAstarState state = {{query->start}};
    return state;
}

SV_INLINE SvAstarState sv_astar_goal(const SvPathCells *cells, const SvPathCellQuery *query) {
    SvAstarState state = {{query->goal}};
    return state;
}

SV_INLINE uint32_t sv_astar_move_count(const SvPathCells *cells, const SvPathCellQuery *query,
                                       SvAstarState state) {
    return state.words[0] == SV_PATH_SOURCES ? cells->source_count : cells->grid.directions;
}

SV_INLINE bool sv_astar_move(const SvPathCells *cells, const SvPathCellQuery *query,
                             const SvAstarNode *from, uint32_t move, bool backwards,
                             SvAstarState *to, uint64_t *cost) {
    uint32_t cell = (uint32_t)from->state.words[0];
    if (cell == SV_PATH_SOURCES) {
        to->words[0] = cells->sources[move];
        *cost = 0;
        return true;
    }
    to->words[0] = cell + sv_path_offset(&cells->grid, move);
    *cost = sv_path_step(&cells->grid, cell, move);
    return *cost != 0;
}

SV_INLINE uint64_t sv_astar_estimate(const SvPathCells *cells, const SvPathCellQuery *query,
                                     SvAstarState state, const SvAstarNode *parent, uint32_t move) {
    uint32_t cell = (uint32_t)state.words[0], stride = cells->grid.stride;
    return cells->is_blind
               ? 0
               : sv_path_least_cost(&cells->grid, (int32_t)(cell % stride - query->goal % stride),
                                    (int32_t)(cell / stride - query->goal / stride));
}

#include "kernels/astar/search.h"
