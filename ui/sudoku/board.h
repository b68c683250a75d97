// Drawing one grid, of any size, anywhere.
#pragma once

#include "engine/sudoku/rules.h"
#include "ui/paint.h"

// The strength of a fill in a state's colour.
#define SV_BOARD_TINT 0.18

typedef struct {
    const SvSudokuShape *shape;
    double x, y, side;
    const SvSudokuRules *rules; // may be NULL
} SvBoardPlace;

static inline double sv_board_pitch(const SvBoardPlace *board) {
    return board->side / board->shape->size;
}

SvRect sv_board_cell(const SvBoardPlace *board, int cell);
SvRect sv_board_house(const SvBoardPlace *board, int house);
// -1 outside the grid.
int sv_board_cell_at(const SvBoardPlace *board, double x, double y);

void sv_board_draw_lines(SvPaint *paint, const SvBoardPlace *board);
// The diagonals, and the cages with their sums.
void sv_board_draw_rules(SvPaint *paint, const SvBoardPlace *board);

// Adds to the path, on whole pixels.
void sv_board_add_rectangle(SvPaint *paint, SvRect area);
void sv_board_fill(SvPaint *paint, SvRect area, SvRole role, double alpha);
// Just inside the area.
void sv_board_outline(SvPaint *paint, SvRect area, SvRole role, double pixels);
void sv_board_draw_digit(SvPaint *paint, const SvBoardPlace *board, int cell, int digit,
                         SvRole role, gboolean is_given);

// Each mark has its own fixed part of the cell. Where a large grid leaves those too small to read,
// a few marks close up instead, and many become dots.
SvRect sv_board_mark(const SvPaint *paint, const SvBoardPlace *board, int cell, SvDigits marks,
                     int digit);
void sv_board_draw_marks(SvPaint *paint, const SvBoardPlace *board, int cell, SvDigits marks);

// A curve with an arrowhead at each end, from one cell to another.
void sv_board_draw_swap(SvPaint *paint, const SvBoardPlace *board, int one, int other);

// Shades the givens, and marks the clashes or else, in a full grid, that it is solved.
void sv_board_draw_states(SvPaint *paint, const SvBoardPlace *board, const guint8 *givens,
                          const guint8 *digits);

// A whole puzzle in plain ink, as for print. `digits` may be NULL.
void sv_board_draw_plain(SvPaint *paint, const SvBoardPlace *board, const guint8 *givens,
                         const guint8 *digits);
