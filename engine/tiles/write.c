#include "engine/tiles/tiles.h"

#include "engine/core/output.h"

static const char *const status_names[] = {"unsolved", "solved", "unsolvable", "error", "error"};

const char *sv_tiles_format_heading(SvTileFormat format) {
    return format == SV_TILES_AS_CSV ? "number,board,status,length,moves\n" : "";
}

static void write_json(GString *out, const SvTilePuzzle *puzzle, const SvTileResult *result) {
    const SvTileBoard *board = &puzzle->board;
    g_string_append_printf(out, "{\"number\": %u, \"status\": \"%s\"", result->index + 1,
                           status_names[result->status]);
    if (puzzle->error) {
        g_autofree char *message = sv_error_describe(puzzle->error, NULL);
        sv_append_json_text(g_string_append(out, ", \"error\": "), message);
    } else {
        g_string_append_printf(out, ", \"width\": %u, \"board\": [", board->width);
        for (guint cell = 0; cell < sv_tiles_cells(board); cell++)
            sv_append_integer(g_string_append(out, cell ? ", " : ""), board->tiles[cell]);
        g_string_append_c(out, ']');
    }
    if (result->status == SV_TILES_SOLVED)
        g_string_append_printf(out, ", \"length\": %u, \"moves\": \"%s\"", result->length,
                               result->moves);
    if (result->status == SV_TILES_GIVEN_UP)
        sv_append_json_text(g_string_append(out, ", \"error\": "), result->excuse);
    if (result->status == SV_TILES_UNSOLVED)
        g_string_append_printf(out, ", \"at_least\": %u", result->length);
    g_string_append_c(out, '}');
}

void sv_tiles_write_result(GString *out, SvTileFormat format, const SvTilePuzzle *puzzle,
                           const SvTileResult *result) {
    gboolean is_solved = result->status == SV_TILES_SOLVED;
    if (format == SV_TILES_AS_JSON) {
        write_json(out, puzzle, result);
    } else if (format == SV_TILES_AS_CSV) {
        g_string_append_printf(out, "%u,", result->index + 1);
        sv_tiles_append_board(out, &puzzle->board);
        g_string_append_printf(out, ",%s,", status_names[result->status]);
        if (is_solved)
            sv_append_integer(out, result->length);
        g_string_append_printf(out, ",%s", is_solved ? result->moves : "");
    } else if (is_solved) {
        sv_append_integer(out, result->length);
        g_string_append(g_string_append_c(out, '\t'), result->moves);
    } else {
        g_string_append(out, status_names[result->status]);
    }
    g_string_append_c(out, '\n');
}
