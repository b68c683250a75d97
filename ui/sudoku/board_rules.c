// Diagonals and cages, as they are printed in puzzle books.
#include "ui/sudoku/board.h"

constexpr double INSET = 0.08;
constexpr double SUM_SIZE = 0.22;

static gboolean shares_cage(const SvBoardPlace *board, int cell, int right, int down) {
    int size = board->shape->size, column = cell % size + right, row = cell / size + down;
    return column >= 0 && column < size && row >= 0 && row < size &&
           board->rules->cages[row * size + column] == board->rules->cages[cell];
}

// The side of a cell that faces (right, down). It stops short of an outer corner, and runs on round
// an inner one.
static void add_side(SvPaint *paint, const SvBoardPlace *board, int cell, int right, int down) {
    SvRect area = sv_board_cell(board, cell);
    double pitch = area.width, reach[2];
    for (int end = 0; end < 2; end++) {
        int x = (2 * end - 1) * ABS(down), y = (2 * end - 1) * ABS(right);
        reach[end] = !shares_cage(board, cell, x, y)                 ? 0.5 - INSET
                     : shares_cage(board, cell, x + right, y + down) ? 0.5 + INSET
                                                                     : 0.5;
    }
    double x = area.x + pitch * (0.5 + right * (0.5 - INSET)),
           y = area.y + pitch * (0.5 + down * (0.5 - INSET));
    sv_path_line(paint, x - ABS(down) * reach[0] * pitch, y - ABS(right) * reach[0] * pitch,
                 x + ABS(down) * reach[1] * pitch, y + ABS(right) * reach[1] * pitch);
}

// It clips its corner away, so that no outline crosses it.
static void draw_sum(SvPaint *paint, const SvBoardPlace *board, int cell) {
    SvRect area = sv_board_cell(board, cell);
    double size = SUM_SIZE * area.width;
    char text[8];
    g_snprintf(text, sizeof text, "%d", board->rules->sums[cell]);
    double width = sv_paint_text(paint, area.x + size / 4, area.y + 0.7 * size, size, SV_ROLE_INK,
                                 SV_TEXT_LEFT | SV_TEXT_BOLD, text);
    cairo_new_path(paint->cr);
    sv_board_add_rectangle(paint, (SvRect){board->x, board->y, board->side, board->side});
    sv_board_add_rectangle(paint,
                           (SvRect){area.x, area.y, width ? width + 0.4 * size : 0, 1.25 * size});
    cairo_set_fill_rule(paint->cr, CAIRO_FILL_RULE_EVEN_ODD);
    cairo_clip(paint->cr);
}

static void draw_cages(SvPaint *paint, const SvBoardPlace *board) {
    static const int sides[][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    double pitch = sv_board_pitch(board);
    cairo_save(paint->cr);
    for (int cell = 0; cell < board->shape->cell_count; cell++)
        if (board->rules->sums[cell])
            draw_sum(paint, board, cell);
    for (int cell = 0; cell < board->shape->cell_count; cell++)
        for (gsize i = 0; board->rules->cages[cell] && i < G_N_ELEMENTS(sides); i++)
            if (!shares_cage(board, cell, sides[i][0], sides[i][1]))
                add_side(paint, board, cell, sides[i][0], sides[i][1]);
    cairo_set_line_cap(paint->cr, CAIRO_LINE_CAP_BUTT);
    cairo_set_dash(paint->cr, (double[]){0.06 * pitch}, 1, 0);
    sv_paint_source(paint, SV_ROLE_SECONDARY, 1);
    cairo_set_line_width(paint->cr, (1 + paint->theme.high_contrast) / paint->scale);
    cairo_stroke(paint->cr);
    cairo_restore(paint->cr);
}

void sv_board_draw_rules(SvPaint *paint, const SvBoardPlace *board) {
    if (board->rules->has_diagonals) {
        sv_path_line(paint, board->x, board->y, board->x + board->side, board->y + board->side);
        sv_path_line(paint, board->x + board->side, board->y, board->x, board->y + board->side);
        sv_paint_source(paint, sv_category(4), 0.6);
        cairo_set_line_width(paint->cr, 2 / paint->scale);
        cairo_stroke(paint->cr);
    }
    draw_cages(paint, board);
}
