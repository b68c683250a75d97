#include "ui/tiles/picture.h"

static const SvRect BOARD = {0, 0, 420, 420}, GOAL = {462, 0, 200, 200};
constexpr double TITLE_Y = -18;
constexpr double TEXT_SIZE = 16;
constexpr double LINE_HEIGHT = 22;

SvRect sv_tiles_scene_bounds(void) {
    return (SvRect){-40, -30, GOAL.x + GOAL.width + 50, BOARD.height + 40};
}

static double pitch_of(const SvTileBoard *board, SvRect within) {
    return within.width / (MAX(board->width, board->height) + 0.12);
}

static SvRect cell_rect(const SvTileBoard *board, SvRect within, guint cell) {
    double pitch = pitch_of(board, within);
    guint row = cell / board->width, column = cell % board->width;
    return (SvRect){within.x + (column + 0.1) * pitch, within.y + (row + 0.1) * pitch, 0.92 * pitch,
                    0.92 * pitch};
}

SvRect sv_tiles_spot_rect(const SvTileBoard *board, SvTileSpot spot) {
    return cell_rect(board, spot.is_in_goal ? GOAL : BOARD, spot.cell);
}

SvTileSpot sv_tiles_spot_at(const SvTileBoard *board, double x, double y) {
    SvTileSpot spot = {x >= GOAL.x, (int)sv_tiles_cells(board) - 1};
    for (; spot.cell >= 0; spot.cell--) {
        SvRect rect = sv_tiles_spot_rect(board, spot);
        if (sv_rect_has(sv_rect_grown(rect, rect.width * 0.05), x, y))
            break;
    }
    return spot;
}

static void draw_tray(SvPaint *paint, const SvTileBoard *board, SvRect within) {
    double pitch = pitch_of(board, within);
    sv_path_rounded(
        paint,
        (SvRect){within.x, within.y, (board->width + 0.12) * pitch, (board->height + 0.12) * pitch},
        0.16 * pitch);
    sv_paint_fill(paint, SV_ROLE_GRID, 1);
}

static gboolean has_groups(const SvTileScene *scene) {
    return scene->has_shares && scene->shares.group_count > 1;
}

// Orange comes last, since it is near the colour of the tile in hand.
static SvRole group_role(guint group) {
    return sv_category(group ? group + 1 : 0) + (group == SV_CATEGORIES - 1);
}

static SvRole state_of(const SvTileScene *scene, guint cell) {
    guint tile = scene->board.tiles[cell];
    if (scene->faulty_tiles >> tile & 1 || (scene->has_shares && scene->shares.detours[cell]))
        return SV_ROLE_CONFLICT;
    if (tile == scene->in_hand)
        return SV_ROLE_IN_HAND;
    if (has_groups(scene))
        return group_role(scene->shares.groups[cell]);
    return tile == scene->goal.tiles[cell] ? SV_ROLE_SETTLED : SV_ROLE_ITEM;
}

static void draw_tile(SvPaint *paint, SvRect rect, guint tile, SvRole state) {
    char text[8];
    sv_path_rounded(paint, rect, rect.width * 0.09);
    sv_paint_item(paint, state);
    g_snprintf(text, sizeof text, "%u", tile);
    sv_paint_text(paint, rect.x + rect.width / 2, rect.y + rect.height / 2, rect.width * 0.38,
                  SV_ROLE_INK, SV_TEXT_BOLD, text);
}

static void draw_share(SvPaint *paint, const SvTileScene *scene, SvRect rect, guint cell) {
    double size = MIN(rect.width * 0.18, 18), y = rect.y + rect.height - size * 0.85;
    double left = rect.x + size * 0.5, right = rect.x + rect.width - size * 0.5;
    guint share = scene->has_shares ? scene->shares.shares[cell] : 0;
    guint detour = scene->has_shares ? scene->shares.detours[cell] : 0;
    if (scene->faulty_tiles >> scene->board.tiles[cell] & 1) {
        sv_path_cross(paint, right - size * 0.35, y, size * 0.28);
        sv_paint_stroke(paint, SV_ROLE_CONFLICT, 2);
    } else if (scene->board.tiles[cell] == scene->goal.tiles[cell] && !detour) {
        sv_path_diamond(paint, right - size * 0.35, y, size * 0.33);
        sv_paint_fill(paint, SV_ROLE_SETTLED, 1);
    } else if (scene->has_shares) {
        g_autofree char *text = detour ? g_strdup_printf("%u+%u", share - detour, detour)
                                       : g_strdup_printf("%u", share);
        sv_paint_text(paint, right, y, size, SV_ROLE_SECONDARY, SV_TEXT_RIGHT, text);
    }
    if (has_groups(scene))
        sv_paint_text(paint, left, rect.y + size * 0.85, size * 0.8, SV_ROLE_SECONDARY,
                      SV_TEXT_LEFT, (char[]){(char)('A' + scene->shares.groups[cell]), '\0'});
}

void sv_tiles_draw_board(SvPaint *paint, const SvTileScene *scene, SvRect within) {
    const SvTileBoard *board = &scene->board;
    const SvTileBoard *before = sv_tiles_same_size(board, &scene->before) ? &scene->before : board;
    draw_tray(paint, board, within);
    for (guint cell = 0; cell < sv_tiles_cells(board); cell++) {
        guint tile = board->tiles[cell];
        if (!tile)
            continue;
        SvRect rect = cell_rect(board, within, cell);
        SvRect start = cell_rect(board, within, sv_tiles_cell_of(before, tile));
        rect.x += (start.x - rect.x) * (1 - scene->motion);
        rect.y += (start.y - rect.y) * (1 - scene->motion);
        draw_tile(paint, rect, tile, state_of(scene, cell));
        draw_share(paint, scene, rect, cell);
    }
}

static void draw_goal(SvPaint *paint, const SvTileScene *scene) {
    const SvTileBoard *goal = &scene->goal;
    draw_tray(paint, goal, GOAL);
    for (guint cell = 0; cell < sv_tiles_cells(goal); cell++) {
        guint group = scene->shares.groups[sv_tiles_cell_of(&scene->board, goal->tiles[cell])];
        if (goal->tiles[cell])
            draw_tile(paint, cell_rect(goal, GOAL, cell), goal->tiles[cell],
                      has_groups(scene) ? group_role(group) : SV_ROLE_ITEM);
    }
}

static void draw_term(SvPaint *paint, double *y, SvTextStyle style, const char *label,
                      guint value) {
    g_autofree char *number = g_strdup_printf("%u", value);
    SvRole role = style & SV_TEXT_BOLD ? SV_ROLE_INK : SV_ROLE_SECONDARY;
    sv_paint_text(paint, GOAL.x, *y, TEXT_SIZE, role, SV_TEXT_LEFT | style, label);
    sv_paint_text(paint, GOAL.x + GOAL.width, *y, TEXT_SIZE, SV_ROLE_INK, SV_TEXT_RIGHT | style,
                  number);
    *y += LINE_HEIGHT;
}

// The estimate as a sum.
static void draw_terms(SvPaint *paint, const SvTileScene *scene) {
    const SvTileShares *shares = &scene->shares;
    guint own = 0, detours = 0, looked_up = 0, of_group[SV_TILES_MOST_GROUPS] = {};
    for (guint cell = 0; cell < sv_tiles_cells(&scene->board); cell++) {
        own += shares->shares[cell] - shares->detours[cell];
        detours += shares->detours[cell];
        of_group[shares->groups[cell]] += shares->shares[cell];
    }
    double y = GOAL.y + GOAL.height + 26;
    draw_term(paint, &y, 0,
              scene->heuristic == SV_TILES_MISPLACED ? _("Tiles out of place")
                                                     : _("Steps from home"),
              own);
    if (scene->heuristic == SV_TILES_CONFLICTS)
        draw_term(paint, &y, 0, _("Stepping aside"), detours);
    for (guint group = 0; group < shares->group_count; group++) {
        g_autofree char *label = has_groups(scene)
                                     ? g_strdup_printf(_("Table %c adds"), 'A' + group)
                                     : g_strdup(_("The table adds"));
        draw_term(paint, &y, 0, label, shares->values[group] - of_group[group]);
        looked_up += shares->values[group];
    }
    if (has_groups(scene))
        draw_term(paint, &y, 0, _("Mirror image adds"), shares->estimate - looked_up);
    sv_path_line(paint, GOAL.x, y - 8, GOAL.x + GOAL.width, y - 8);
    sv_paint_stroke(paint, SV_ROLE_GRID, 1);
    y += 6;
    draw_term(paint, &y, SV_TEXT_BOLD, _("Estimate h"), shares->estimate);
    if (scene->heuristic == SV_TILES_PATTERNS && !shares->group_count)
        sv_paint_text(paint, GOAL.x, y, TEXT_SIZE - 2, SV_ROLE_SECONDARY, SV_TEXT_LEFT,
                      _("The tables add to it in a run"));
}

void sv_tiles_draw_scene(SvPaint *paint, const SvTileScene *scene) {
    const SvTextStyle heading = SV_TEXT_LEFT | SV_TEXT_BOLD;
    sv_paint_text(paint, BOARD.x + 2, TITLE_Y, TEXT_SIZE + 1, SV_ROLE_INK, heading, scene->title);
    sv_paint_text(paint, GOAL.x + 2, TITLE_Y, TEXT_SIZE + 1, SV_ROLE_INK, heading, _("Goal"));
    sv_tiles_draw_board(paint, scene, BOARD);
    draw_goal(paint, scene);
    if (scene->has_shares)
        draw_terms(paint, scene);
}
