// A sliding-tile board and the rules of the puzzle. The solvers share none of this code, so it also
// checks their answers.
#pragma once

#include "kernels/tiles/node.h"

#include <glib.h>

// Where the blank goes, in the order that breaks ties between solutions.
#define SV_TILES_MOVE_LETTERS "UDLR"

enum { SV_TILES_LEAST_SIDE = 2 };

typedef struct {
    guint8 width, height;
    guint8 tiles[SV_TILES_MOST_CELLS]; // row by row; 0 is the blank, and fills the rest
} SvTileBoard;

static inline guint sv_tiles_cells(const SvTileBoard *board) {
    return board->width * board->height;
}

static inline gboolean sv_tiles_same_size(const SvTileBoard *one, const SvTileBoard *other) {
    return one->width == other->width && one->height == other->height;
}

static inline gboolean sv_tiles_equal(const SvTileBoard *one, const SvTileBoard *other) {
    return memcmp(one, other, sizeof *one) == 0;
}

SvTileBoard sv_tiles_in_order(guint width, guint height, gboolean blank_first);
guint sv_tiles_cell_of(const SvTileBoard *board, guint tile);
guint sv_tiles_distance(const SvTileBoard *board, guint cell, guint other);
void sv_tiles_swap(SvTileBoard *board, guint cell, guint other);
// FALSE when the blank would leave the board.
gboolean sv_tiles_slide(SvTileBoard *board, char letter);

// A move is one swap and one step of the blank, so the goal can be reached exactly when these two
// are both odd or both even.
typedef struct {
    guint swaps; // the fewest of any two cells that give the goal
    guint blank_steps;
} SvTileParity;

SvTileParity sv_tiles_count_parity(const SvTileBoard *board, const SvTileBoard *goal);
gboolean sv_tiles_is_solvable(const SvTileBoard *board, const SvTileBoard *goal);
gboolean sv_tiles_moves_reach(const SvTileBoard *board, const char *moves, const SvTileBoard *goal);

// The board that a random walk of so many moves leads to, or for 0, any solvable board alike.
SvTileBoard sv_tiles_shuffled(const SvTileBoard *goal, guint moves, guint64 seed);

// As a line of a file, without its end.
void sv_tiles_append_board(GString *out, const SvTileBoard *board);
