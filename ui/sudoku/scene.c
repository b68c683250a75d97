// The puzzle under the player's hands.
#include "ui/sudoku/scene.h"

constexpr double SIDE = 450;
constexpr double MARGIN = 8;

SvBoardPlace sv_scene_board(const SvSudokuShape *shape) {
    return (SvBoardPlace){shape, 0, 0, SIDE};
}

SvRect sv_scene_bounds(const SvSudokuScene *scene) {
    return scene->is_genetic ? sv_evolution_bounds()
                             : (SvRect){-MARGIN, -MARGIN, SIDE + 2 * MARGIN, SIDE + 2 * MARGIN};
}

static void mark_equal_digits(SvPaint *paint, const SvSudokuScene *scene, const SvBoardPlace *board,
                              const guint8 *digits) {
    int wanted = scene->selected < 0 || paint->is_export ? 0 : digits[scene->selected];
    for (int cell = 0; wanted && cell < board->shape->cell_count; cell++) {
        if (digits[cell] == wanted)
            sv_board_fill(paint, sv_board_cell(board, cell), SV_ROLE_SELECTED, SV_BOARD_TINT);
        else if (!digits[cell] && scene->marks[cell] & sv_digit_bit(wanted))
            sv_board_fill(paint, sv_board_mark(paint, board, cell, scene->marks[cell], wanted),
                          SV_ROLE_SELECTED, SV_BOARD_TINT);
    }
}

static void draw_hint(SvPaint *paint, const SvBoardPlace *board, const SvHint *hint,
                      const SvDigits *marks) {
    for (int i = 0; i < hint->house_count; i++)
        sv_board_outline(paint, sv_rect_grown(sv_board_house(board, hint->houses[i]), -3),
                         SV_ROLE_WAITING, 2);
    for (int i = 0; i < hint->cell_count; i++) {
        sv_board_fill(paint, sv_board_cell(board, hint->cells[i]), SV_ROLE_IN_HAND, SV_BOARD_TINT);
        sv_board_outline(paint, sv_board_cell(board, hint->cells[i]), SV_ROLE_IN_HAND, 3);
    }
    for (const SvRemoval *cut = hint->removals; cut < hint->removals + hint->removal_count; cut++) {
        for (SvDigits left = cut->digits; left; left &= left - 1) {
            SvRect mark =
                sv_board_mark(paint, board, cut->cell, marks[cut->cell], sv_lowest_digit(left));
            sv_board_fill(paint, mark, SV_ROLE_CONFLICT, SV_BOARD_TINT);
            sv_path_line(paint, mark.x, mark.y + mark.height, mark.x + mark.width, mark.y);
            sv_paint_stroke(paint, SV_ROLE_CONFLICT, 1.5);
        }
    }
}

static void draw_setting(SvPaint *paint, const SvSudokuScene *scene, const SvBoardPlace *board) {
    const SvSudokuAnalysis *analysis = scene->analysis;
    for (int cell = 0; cell < board->shape->cell_count; cell++) {
        SvRect area = sv_board_cell(board, cell);
        if (scene->is_owed[cell])
            sv_board_outline(paint, sv_rect_grown(area, -2), SV_ROLE_WAITING, 2);
        if (!analysis)
            continue;
        for (SvDigits left = analysis->decisive[cell]; left; left &= left - 1) {
            SvRect mark =
                sv_board_mark(paint, board, cell, scene->marks[cell], sv_lowest_digit(left));
            sv_board_fill(paint, mark, SV_ROLE_SETTLED, SV_BOARD_TINT);
            sv_board_outline(paint, mark, SV_ROLE_SETTLED, 1.25);
        }
        if (scene->game->givens.cells[cell] && analysis->count && !analysis->is_binding[cell]) {
            sv_path_cross(paint, area.x + 0.8 * area.width, area.y + 0.2 * area.width,
                          0.07 * area.width);
            sv_paint_stroke(paint, SV_ROLE_RULED_OUT, 2);
        }
        if (!analysis->count && analysis->is_binding[cell])
            sv_board_outline(paint, sv_rect_grown(area, -2), SV_ROLE_IN_HAND, 3);
    }
}

static void mark_uneven_regions(SvPaint *paint, const SvBoardPlace *board) {
    for (int region = 0; board->rules->regions[0] && region < board->shape->size; region++) {
        int excess = sv_rules_region_size(board->rules, board->shape, region) - board->shape->size;
        for (int cell = 0; excess && cell < board->shape->cell_count; cell++)
            if (sv_rules_region(board->rules, board->shape, cell) == region)
                sv_board_fill(paint, sv_board_cell(board, cell),
                              excess > 0 ? SV_ROLE_CONFLICT : SV_ROLE_WAITING, SV_BOARD_TINT);
    }
}

static void draw_game(SvPaint *paint, const SvSudokuScene *scene, const SvBoardPlace *board) {
    SvSudokuGrid digits = scene->solution ? sv_sudoku_grid(board->shape, scene->solution)
                                          : sv_game_digits(scene->game);
    sv_board_draw_states(paint, board, scene->game->givens.cells, digits.cells);
    mark_uneven_regions(paint, board);
    mark_equal_digits(paint, scene, board, digits.cells);
    sv_board_draw_plain(paint, board, scene->game->givens.cells, digits.cells);
    if (scene->is_owed && !scene->solution)
        draw_setting(paint, scene, board);
    if (scene->hint)
        draw_hint(paint, board, scene->hint, scene->marks);
    for (int cell = 0; cell < board->shape->cell_count; cell++)
        if (!digits.cells[cell] && sv_paint_sees(paint, sv_board_cell(board, cell)))
            sv_board_draw_marks(paint, board, cell, scene->marks[cell]);
}

void sv_scene_draw(SvPaint *paint, const SvSudokuScene *scene) {
    SvBoardPlace board = sv_scene_board(scene->game->givens.shape);
    board.rules = &scene->game->rules;
    if (scene->snapshot)
        sv_evolution_draw_champion(paint, scene);
    else
        draw_game(paint, scene, &board);
    if (scene->is_genetic)
        sv_evolution_draw_panels(paint, scene);
    if (scene->selected >= 0 && !paint->is_export)
        sv_board_outline(paint, sv_board_cell(&board, scene->selected), SV_ROLE_SELECTED, 3);
}
