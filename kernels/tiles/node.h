// A board during a search, and the guide that estimates its distance from the goal.
//
// Here a tile is named by its goal cell, and so is the blank. Every estimate is consistent, is 0
// only at the goal, and follows from the parent's.
#pragma once

#include "kernels/tiles/table.h"

enum {
    SV_TILES_MOST_SIDE = 5,
    SV_TILES_MOST_CELLS = 25,
    SV_TILES_MOVES = 4, // the blank goes up, down, left or right
    SV_TILES_MOST_GROUPS = 6,
    SV_TILES_VIEWS = 2, // the board, and its mirror image
    SV_TILES_NO_CELL = 31,
    SV_TILES_ROUTE_MOVES = 24,
    SV_TILES_NODE_WORDS = 5,
};

typedef enum {
    SV_TILES_PATTERNS,
    SV_TILES_CONFLICTS,
    SV_TILES_MANHATTAN,
    SV_TILES_MISPLACED,
} SvTileHeuristic;

typedef union {
    struct {
        uint8_t places[SV_TILES_MOST_CELLS]; // of each tile
        uint8_t depth;
        uint8_t estimates[SV_TILES_VIEWS];
        uint8_t marks[SV_TILES_VIEWS]; // each group's bit from its table
        uint16_t state;                // of the automaton that prunes moves
        // The board's number, and below it the first moves from the top down, so that routes sort.
        uint64_t route;
    };
    uint64_t words[SV_TILES_NODE_WORDS];
} SvTileNode;

// Groups of the same outline share a table, each through its own turn of the board.
typedef struct {
    SvTileTable table;
    // A short group repeats its first tile, with no weight.
    uint8_t tiles[SV_TILES_MOST_IN_GROUP], weights[SV_TILES_MOST_IN_GROUP];
    uint8_t turned[SV_TILES_MOST_CELLS];
} SvTileGroup;

typedef struct {
    SvTileHeuristic heuristic;
    uint32_t sides[2]; // height and width
    uint32_t blank, views, largest_group;
    int32_t strides[SV_TILES_MOVES];
    uint8_t legal_moves[SV_TILES_MOST_CELLS];
    uint8_t lines[2][SV_TILES_NO_CELL + 1];                  // a cell's row and column
    uint8_t costs[SV_TILES_MOST_CELLS][SV_TILES_MOST_CELLS]; // of a tile alone, in a cell
    uint8_t group_of[SV_TILES_VIEWS][SV_TILES_MOST_CELLS];
    SvTileGroup groups[SV_TILES_VIEWS][SV_TILES_MOST_GROUPS];
} SvTileGuide;
