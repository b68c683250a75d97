#include "ui/sudoku/board.h"

#include <math.h>

SvRect sv_board_cell(const SvBoardPlace *board, int cell) {
    double pitch = sv_board_pitch(board);
    int row = cell / board->shape->size, column = cell % board->shape->size;
    return (SvRect){board->x + column * pitch, board->y + row * pitch, pitch, pitch};
}

SvRect sv_board_house(const SvBoardPlace *board, int house) {
    const guint16 *cells = board->shape->houses[house];
    SvRect first = sv_board_cell(board, cells[0]);
    SvRect last = sv_board_cell(board, cells[board->shape->size - 1]);
    return (SvRect){first.x, first.y, last.x + last.width - first.x,
                    last.y + last.height - first.y};
}

int sv_board_cell_at(const SvBoardPlace *board, double x, double y) {
    int size = board->shape->size;
    double column = floor((x - board->x) / sv_board_pitch(board));
    double row = floor((y - board->y) / sv_board_pitch(board));
    return column >= 0 && column < size && row >= 0 && row < size ? (int)(row * size + column) : -1;
}

// On the screen, edges lie on whole pixels, or some lines would look heavier than others.
static SvRect on_pixels(const SvPaint *paint, SvRect area) {
    double scale = paint->scale;
    return paint->is_export
               ? area
               : sv_rect_between(round(area.x * scale) / scale, round(area.y * scale) / scale,
                                 round((area.x + area.width) * scale) / scale,
                                 round((area.y + area.height) * scale) / scale);
}

void sv_board_add_rectangle(SvPaint *paint, SvRect area) {
    area = on_pixels(paint, area);
    cairo_rectangle(paint->cr, area.x, area.y, area.width, area.height);
}

void sv_board_fill(SvPaint *paint, SvRect area, SvRole role, double alpha) {
    sv_board_add_rectangle(paint, area);
    sv_paint_fill(paint, role, alpha);
}

void sv_board_outline(SvPaint *paint, SvRect area, SvRole role, double pixels) {
    sv_path_rounded(paint, sv_rect_grown(area, -pixels / paint->scale / 2),
                    MIN(4, MIN(area.width, area.height) / 6));
    sv_paint_stroke(paint, role, pixels);
}

static void add_line(SvPaint *paint, SvRect line, double pixels) {
    double before = floor(pixels / 2) / paint->scale, width = pixels / paint->scale;
    line = on_pixels(paint, line);
    cairo_rectangle(paint->cr, line.x - before, line.y - before, line.width + width,
                    line.height + width);
}

static void add_lines(SvPaint *paint, const SvBoardPlace *board, int rows_apart, int columns_apart,
                      double pixels) {
    double pitch = sv_board_pitch(board);
    for (int i = 0; i <= board->shape->size; i++) {
        if (i % rows_apart == 0)
            add_line(paint, (SvRect){board->x, board->y + i * pitch, board->side, 0}, pixels);
        if (i % columns_apart == 0)
            add_line(paint, (SvRect){board->x + i * pitch, board->y, 0, board->side}, pixels);
    }
}

static void add_borders(SvPaint *paint, const SvBoardPlace *board, double pixels) {
    int size = board->shape->size;
    const guint8 *regions = board->rules->regions;
    add_lines(paint, board, size, size, pixels);
    for (int cell = 0; cell < board->shape->cell_count; cell++) {
        SvRect area = sv_board_cell(board, cell);
        if (cell % size && regions[cell] != regions[cell - 1])
            add_line(paint, (SvRect){area.x, area.y, 0, area.height}, pixels);
        if (cell >= size && regions[cell] != regions[cell - size])
            add_line(paint, (SvRect){area.x, area.y, area.width, 0}, pixels);
    }
}

void sv_board_draw_lines(SvPaint *paint, const SvBoardPlace *board) {
    add_lines(paint, board, 1, 1, 1);
    sv_paint_fill(paint, SV_ROLE_RULED_OUT, paint->theme.high_contrast ? 1 : 0.35);
    double pixels = 1 + (board->side * paint->scale > 260) + paint->theme.high_contrast;
    if (board->rules && board->rules->regions[0])
        add_borders(paint, board, pixels + 1);
    else
        add_lines(paint, board, board->shape->box_rows, board->shape->box_columns, pixels);
    sv_paint_fill(paint, SV_ROLE_SECONDARY, 1);
}

static void draw_number(SvPaint *paint, SvRect area, int number, double size, SvRole role,
                        SvTextStyle style) {
    if (!number || !sv_paint_is_legible(paint, size) || !sv_paint_sees(paint, area))
        return;
    char text[4];
    g_snprintf(text, sizeof text, "%d", number);
    sv_paint_text(paint, area.x + area.width / 2, area.y + area.height / 2, size, role, style,
                  text);
}

// Digits fill more of a small cell.
void sv_board_draw_digit(SvPaint *paint, const SvBoardPlace *board, int cell, int digit,
                         SvRole role, gboolean is_given) {
    double pitch = sv_board_pitch(board);
    double share = board->shape->size > 9
                       ? 0.5 + (pitch < 24 ? 0.08 : 0)
                       : 0.56 + (pitch < 24 ? 0.16 : 0) + (pitch < 20 ? 0.07 : 0);
    draw_number(paint, sv_board_cell(board, cell), digit, pitch * share, role,
                is_given ? SV_TEXT_BOLD : 0);
}

// Hatched, so that it shows without its colour.
static void draw_clash(SvPaint *paint, SvRect area) {
    sv_board_fill(paint, area, SV_ROLE_CONFLICT, SV_BOARD_TINT);
    for (int i = 1; i <= 2; i++) {
        double reach = i * 0.13 * area.width, right = area.x + area.width;
        sv_path_line(paint, right - reach, area.y, right, area.y + reach);
    }
    sv_paint_stroke(paint, SV_ROLE_CONFLICT, 1.25);
}

void sv_board_draw_states(SvPaint *paint, const SvBoardPlace *board, const guint8 *givens,
                          const guint8 *digits) {
    guint8 clashes[SV_SUDOKU_MOST_CELLS];
    gboolean is_solved = sv_rules_find_clashes(board->rules, board->shape, digits, clashes) == 0 &&
                         sv_sudoku_count_filled(board->shape, digits) == board->shape->cell_count;
    for (int cell = 0; cell < board->shape->cell_count; cell++) {
        SvRect area = sv_board_cell(board, cell);
        if (givens[cell])
            sv_board_fill(paint, area, SV_ROLE_ITEM, 1);
        else if (is_solved)
            sv_board_fill(paint, area, SV_ROLE_SETTLED, SV_BOARD_TINT);
        if (clashes[cell])
            draw_clash(paint, area);
    }
}

static SvRect part_of_cell(SvRect cell, int part, int across, int down) {
    int row = part / across, column = part % across;
    double margin = 0.06 * cell.width, inner = cell.width - 2 * margin;
    return (SvRect){cell.x + margin + column * inner / across, cell.y + margin + row * inner / down,
                    inner / across, inner / down};
}

static double mark_size(const SvBoardPlace *board, SvRect part) {
    return part.width * (board->shape->size > 9 ? 0.75 : 0.85);
}

SvRect sv_board_mark(const SvPaint *paint, const SvBoardPlace *board, int cell, SvDigits marks,
                     int digit) {
    SvRect area = sv_board_cell(board, cell);
    // A cage's outline and its sum take the rim.
    if (board->rules && board->rules->cages[cell])
        area = (SvRect){area.x + 0.15 * area.width, area.y + 0.22 * area.width, 0.74 * area.width,
                        0.74 * area.width};
    SvRect fixed = part_of_cell(area, digit - 1, board->shape->box_columns, board->shape->box_rows);
    int across = __builtin_popcount(marks) <= 4 ? 2 : 3;
    if (board->shape->size <= 9 || sv_paint_is_legible(paint, mark_size(board, fixed)) ||
        __builtin_popcount(marks) > 9)
        return fixed;
    return part_of_cell(area, __builtin_popcount(marks & (sv_digit_bit(digit) - 1)), across,
                        across);
}

void sv_board_draw_marks(SvPaint *paint, const SvBoardPlace *board, int cell, SvDigits marks) {
    for (SvDigits left = marks; left; left &= left - 1) {
        SvRect area = sv_board_mark(paint, board, cell, marks, sv_lowest_digit(left));
        double size = MIN(mark_size(board, area), sv_board_pitch(board) / 3);
        if (sv_paint_is_legible(paint, size))
            draw_number(paint, area, sv_lowest_digit(left), size, SV_ROLE_SECONDARY, 0);
        else
            sv_board_fill(paint, sv_rect_grown(area, -area.width / 3), SV_ROLE_SECONDARY, 1);
    }
}

void sv_board_draw_swap(SvPaint *paint, const SvBoardPlace *board, int one, int other) {
    double pitch = sv_board_pitch(board), clearance = 0.28 * pitch;
    SvRect from = sv_board_cell(board, one), to = sv_board_cell(board, other);
    double heading = atan2(to.y - from.y, to.x - from.x);
    // It bends only to pass the digits in between.
    double bend = hypot(to.x - from.x, to.y - from.y) > 1.5 * pitch ? 0.6 : 0;
    double out = heading - bend, back = heading + G_PI + bend;
    double x0 = from.x + pitch / 2 + clearance * cos(out);
    double y0 = from.y + pitch / 2 + clearance * sin(out);
    double x1 = to.x + pitch / 2 + clearance * cos(back);
    double y1 = to.y + pitch / 2 + clearance * sin(back);
    double pull = hypot(x1 - x0, y1 - y0) / 3;
    cairo_move_to(paint->cr, x0, y0);
    cairo_curve_to(paint->cr, x0 + pull * cos(out), y0 + pull * sin(out), x1 + pull * cos(back),
                   y1 + pull * sin(back), x1, y1);
    sv_paint_stroke(paint, SV_ROLE_IN_HAND, 2);
    sv_path_arrowhead(paint, x0 - 2 * cos(out), y0 - 2 * sin(out), out + G_PI, 0.19 * pitch);
    sv_path_arrowhead(paint, x1 - 2 * cos(back), y1 - 2 * sin(back), back + G_PI, 0.19 * pitch);
    sv_paint_fill(paint, SV_ROLE_IN_HAND, 1);
}

void sv_board_draw_plain(SvPaint *paint, const SvBoardPlace *board, const guint8 *givens,
                         const guint8 *digits) {
    sv_board_draw_lines(paint, board);
    if (board->rules)
        sv_board_draw_rules(paint, board);
    for (int cell = 0; cell < board->shape->cell_count; cell++)
        sv_board_draw_digit(paint, board, cell, digits ? digits[cell] : givens[cell],
                            givens[cell] ? SV_ROLE_INK : SV_ROLE_SECONDARY, givens[cell]);
}
