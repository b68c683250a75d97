#include "engine/tiles/board.h"

#include "kernels/runtime/random.h"

SvTileBoard sv_tiles_in_order(guint width, guint height, gboolean blank_first) {
    SvTileBoard board = {width, height};
    for (guint cell = 0; cell < width * height; cell++)
        board.tiles[cell] = (cell + !blank_first) % (width * height);
    return board;
}

guint sv_tiles_cell_of(const SvTileBoard *board, guint tile) {
    guint cell = 0;
    while (board->tiles[cell] != tile)
        cell++;
    return cell;
}

guint sv_tiles_distance(const SvTileBoard *board, guint cell, guint other) {
    div_t one = div((int)cell, board->width), two = div((int)other, board->width);
    return abs(one.quot - two.quot) + abs(one.rem - two.rem);
}

void sv_tiles_swap(SvTileBoard *board, guint cell, guint other) {
    guint8 tile = board->tiles[cell];
    board->tiles[cell] = board->tiles[other];
    board->tiles[other] = tile;
}

gboolean sv_tiles_slide(SvTileBoard *board, char letter) {
    guint blank = sv_tiles_cell_of(board, 0);
    guint row = blank / board->width + (letter == 'D') - (letter == 'U');
    guint column = blank % board->width + (letter == 'R') - (letter == 'L');
    if (row >= board->height || column >= board->width || row * board->width + column == blank)
        return FALSE;
    sv_tiles_swap(board, blank, row * board->width + column);
    return TRUE;
}

SvTileParity sv_tiles_count_parity(const SvTileBoard *board, const SvTileBoard *goal) {
    SvTileParity parity = {
        0, sv_tiles_distance(board, sv_tiles_cell_of(board, 0), sv_tiles_cell_of(goal, 0))};
    SvTileBoard sorted = *board;
    for (guint cell = 0; cell < sv_tiles_cells(board); cell++) {
        parity.swaps += sorted.tiles[cell] != goal->tiles[cell];
        sv_tiles_swap(&sorted, cell, sv_tiles_cell_of(&sorted, goal->tiles[cell]));
    }
    return parity;
}

gboolean sv_tiles_is_solvable(const SvTileBoard *board, const SvTileBoard *goal) {
    SvTileParity parity = sv_tiles_count_parity(board, goal);
    return parity.swaps % 2 == parity.blank_steps % 2;
}

gboolean sv_tiles_moves_reach(const SvTileBoard *board, const char *moves,
                              const SvTileBoard *goal) {
    SvTileBoard moved = *board;
    while (*moves && sv_tiles_slide(&moved, *moves))
        moves++;
    return !*moves && sv_tiles_equal(&moved, goal);
}

SvTileBoard sv_tiles_shuffled(const SvTileBoard *goal, guint moves, guint64 seed) {
    SvTileBoard board = *goal;
    guint64 draw = 0;
    for (guint made = 0, back = SV_TILES_MOVES; made < moves;) {
        guint move = sv_random_below(sv_random_at(seed, draw++), SV_TILES_MOVES);
        if (move != back && sv_tiles_slide(&board, SV_TILES_MOVE_LETTERS[move])) {
            back = move ^ 1;
            made++;
        }
    }
    while (!moves && (!draw || !sv_tiles_is_solvable(&board, goal)))
        for (guint cell = 1; cell < sv_tiles_cells(goal); cell++)
            sv_tiles_swap(&board, cell, sv_random_below(sv_random_at(seed, draw++), cell + 1));
    return board;
}

void sv_tiles_append_board(GString *out, const SvTileBoard *board) {
    for (guint cell = 0; cell < sv_tiles_cells(board); cell++) {
        gboolean starts_row = board->width != board->height && cell % board->width == 0;
        g_string_append_printf(out, "%s%u",
                               !cell        ? ""
                               : starts_row ? " / "
                                            : " ",
                               board->tiles[cell]);
    }
}
