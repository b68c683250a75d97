// The pointer and the keys. An edit starts from the board in sight, whether or not a run led to it.
#include "ui/tiles/bench.h"

static const SvTileSpot NOWHERE = {FALSE, -1};

void sv_tiles_commit(SvTileBench *bench, const SvTileBoard *board, const SvTileGoal *goal,
                     const char *label) {
    SvTilePuzzles *puzzles = sv_tiles_puzzles_copy(sv_tiles_document(bench));
    puzzles->items[bench->current].board = *board;
    puzzles->goal = goal ? *goal : puzzles->goal;
    sv_page_commit(bench->page, puzzles, label, SV_EDIT_PLAIN);
}

gboolean sv_tiles_may_own_goal(const SvTileBench *bench) {
    const SvTilePuzzles *puzzles = sv_tiles_document(bench);
    gboolean are_alike = TRUE;
    for (guint i = 1; i < puzzles->count; i++)
        are_alike &= sv_tiles_same_size(&puzzles->items[i].board, &puzzles->items[0].board);
    return are_alike;
}

// The pair that leaves the most tiles at home, and of those the last.
void sv_tiles_choose_mend(const SvTileBench *bench, guint cells[2]) {
    const guint8 *tiles = bench->scene.board.tiles, *goal = bench->scene.goal.tiles;
    int best = G_MININT;
    for (guint second = 1; second < sv_tiles_cells(&bench->scene.board); second++)
        for (guint first = 0; first < second; first++) {
            int gain = (tiles[first] == goal[second]) + (tiles[second] == goal[first]) -
                       (tiles[first] == goal[first]) - (tiles[second] == goal[second]);
            if (tiles[first] && tiles[second] && gain >= best) {
                best = gain;
                cells[0] = first;
                cells[1] = second;
            }
        }
}

// Every tile between the blank and this cell moves along.
static void slide_from(SvTileBench *bench, guint cell) {
    SvTileBoard board = bench->scene.board;
    guint blank = sv_tiles_cell_of(&board, 0), width = board.width;
    if (cell == blank || (cell / width != blank / width && cell % width != blank % width))
        return;
    const char *ways = cell % width == blank % width ? "UD" : "LR";
    while (board.tiles[cell])
        sv_tiles_slide(&board, ways[cell > blank]);
    sv_tiles_commit(bench, &board, NULL, _("Slide"));
}

static void swap(SvTileBench *bench, SvTileSpot one, SvTileSpot other) {
    SvTileGoal goal = {.board = bench->scene.goal};
    SvTileBoard board = one.is_in_goal ? *sv_tiles_current(bench) : bench->scene.board;
    if (one.is_in_goal && !sv_tiles_may_own_goal(bench)) {
        sv_page_say(bench->page, _("Boards of several sizes cannot share a goal of your own"));
        return;
    }
    sv_tiles_swap(one.is_in_goal ? &goal.board : &board, one.cell, other.cell);
    sv_tiles_commit(bench, &board, one.is_in_goal ? &goal : NULL,
                    one.is_in_goal ? _("Edit Goal") : _("Swap"));
}

static gboolean are_a_pair(SvTileSpot one, SvTileSpot other) {
    return one.cell >= 0 && other.cell >= 0 && one.cell != other.cell &&
           one.is_in_goal == other.is_in_goal;
}

static gboolean slides(const SvTileBench *bench, SvTileSpot spot) {
    return !spot.is_in_goal && sv_canvas_tool(bench->canvas) == SV_TILES_TOOL_SLIDE;
}

static void pick(SvTileBench *bench, SvTileSpot spot) {
    SvTileSpot picked = bench->picked;
    bench->picked = NOWHERE;
    if (are_a_pair(picked, spot))
        swap(bench, picked, spot);
    else if (picked.cell != spot.cell || picked.is_in_goal != spot.is_in_goal)
        bench->picked = spot;
    if (bench->picked.cell >= 0)
        sv_page_say(bench->page, _("Choose the cell to swap it with"));
}

void sv_tiles_on_pointer(gpointer self, const SvPointer *pointer) {
    SvTileBench *bench = self;
    SvTileSpot start = sv_tiles_spot_at(&bench->scene.board, pointer->start_x, pointer->start_y);
    SvTileSpot spot = sv_tiles_spot_at(&bench->scene.board, pointer->x, pointer->y);
    const SvTileBoard *under = spot.is_in_goal ? &bench->scene.goal : &bench->scene.board;
    bench->hovered =
        pointer->action == SV_POINTER_HOVER && spot.cell >= 0 ? under->tiles[spot.cell] : 0;
    if (pointer->action == SV_POINTER_DRAG && !slides(bench, start)) {
        bench->picked = start;
        bench->cursor = are_a_pair(start, spot) ? spot : NOWHERE;
    }
    if (pointer->action != SV_POINTER_RELEASE)
        return;
    bench->cursor = NOWHERE;
    if (start.cell >= 0 && slides(bench, start))
        slide_from(bench, start.cell);
    else
        pick(bench, spot);
}

static void move_cursor(SvTileBench *bench, int right, int down) {
    const SvTileBoard *board = &bench->scene.board;
    SvTileSpot *cursor = &bench->cursor;
    int width = board->width, row = cursor->cell / width + down,
        column = cursor->cell % width + right;
    cursor->cell = cursor->cell < 0
                       ? 0
                       : CLAMP(row, 0, board->height - 1) * width + CLAMP(column, 0, width - 1);
    const SvTileBoard *under = cursor->is_in_goal ? &bench->scene.goal : board;
    sv_page_say(bench->page, _("%s, row %d, column %d: %u"),
                cursor->is_in_goal ? _("Goal") : _("Board"), cursor->cell / width + 1,
                cursor->cell % width + 1, under->tiles[cursor->cell]);
}

// When sliding, an arrow is the way that a tile goes.
static void on_arrow(SvTileBench *bench, int right, int down) {
    SvTileBoard board = bench->scene.board;
    if (!slides(bench, bench->cursor))
        move_cursor(bench, right, down);
    else if (sv_tiles_slide(&board, down ? "UD"[down < 0] : "LR"[right < 0]))
        sv_tiles_commit(bench, &board, NULL, _("Slide"));
}

gboolean sv_tiles_on_key(gpointer self, guint key, GdkModifierType modifiers) {
    SvTileBench *bench = self;
    if (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK))
        return FALSE;
    switch (gdk_keyval_to_lower(key)) {
    case GDK_KEY_Left: on_arrow(bench, -1, 0); break;
    case GDK_KEY_Right: on_arrow(bench, 1, 0); break;
    case GDK_KEY_Up: on_arrow(bench, 0, -1); break;
    case GDK_KEY_Down: on_arrow(bench, 0, 1); break;
    case GDK_KEY_Return: pick(bench, bench->cursor); break;
    case GDK_KEY_Escape: bench->cursor = bench->picked = NOWHERE; break;
    case GDK_KEY_g:
        bench->cursor = bench->cursor.is_in_goal ? NOWHERE : (SvTileSpot){TRUE, 0};
        break;
    case GDK_KEY_s:
        gtk_widget_activate_action(GTK_WIDGET(bench->canvas), "page.shuffle", NULL);
        break;
    case GDK_KEY_p: sv_tiles_play(bench, !bench->replay.timer); break;
    case GDK_KEY_comma:
    case GDK_KEY_period:
        sv_tiles_play(bench, FALSE);
        sv_tiles_replay_to(bench, MAX(bench->replay.position, 0) + (key == GDK_KEY_comma ? -1 : 1));
        break;
    default: return FALSE;
    }
    return TRUE;
}
