#include "engine/sudoku/game.h"

#include "engine/sudoku/sections.h"
#include "engine/sudoku/write.h"

#include <string.h>

static const char MARK_SYMBOLS[] = "123456789ABCDEFGHIJKLMNOP";

SvSudokuGrid sv_game_digits(const SvSudokuGame *game) {
    SvSudokuGrid digits = game->givens;
    for (int cell = 0; cell < digits.shape->cell_count; cell++)
        digits.cells[cell] |= game->entries[cell];
    return digits;
}

gboolean sv_game_has_progress(const SvSudokuGame *game) {
    for (int cell = 0; cell < game->givens.shape->cell_count; cell++)
        if (game->entries[cell] || game->marks[cell])
            return TRUE;
    return FALSE;
}

static void rub_out(SvSudokuGame *game, int cell, int digit) {
    game->marks[cell] = 0;
    for (int other = 0; other < game->givens.shape->cell_count; other++)
        if (sv_rules_are_peers(&game->rules, game->givens.shape, cell, other))
            game->marks[other] &= ~sv_digit_bit(digit);
}

void sv_game_set_given(SvSudokuGame *game, int cell, int digit) {
    game->givens.cells[cell] = digit;
    game->entries[cell] = 0;
    rub_out(game, cell, digit);
}

void sv_game_set_entry(SvSudokuGame *game, int cell, int digit) {
    if (game->givens.cells[cell])
        return;
    game->entries[cell] = digit;
    rub_out(game, cell, digit);
}

void sv_game_toggle_mark(SvSudokuGame *game, int cell, int digit) {
    if (!game->givens.cells[cell] && !game->entries[cell])
        game->marks[cell] = digit ? game->marks[cell] ^ sv_digit_bit(digit) : 0;
}

void sv_game_append(GString *out, const SvSudokuGame *game, const char *label) {
    const SvSudokuShape *shape = game->givens.shape;
    g_string_append(out, "[Puzzle]\n");
    if (label)
        g_string_append_printf(out, "#D %s\n", label);
    sv_sudoku_append_grid(out, SV_LAYOUT_SDK, shape, game->givens.cells);
    sv_sections_append(out, shape, &game->rules);
    if (!sv_game_has_progress(game))
        return;
    SvSudokuGrid digits = sv_game_digits(game);
    g_string_append(out, "[State]\n");
    sv_sudoku_append_grid(out, SV_LAYOUT_SDK, shape, digits.cells);
    g_string_append(out, "[PencilMarks]\n");
    for (int cell = 0; cell < shape->cell_count; cell++) {
        for (SvDigits left = game->marks[cell]; left; left &= left - 1)
            g_string_append_c(out, MARK_SYMBOLS[sv_lowest_digit(left) - 1]);
        g_string_append_c(out, (cell + 1) % shape->size ? ',' : '\n');
    }
}

typedef struct {
    const char *text; // from the line after its name; NULL if there is no such section
    gsize length;
    SvPlace place;
} Section;

static Section find_section(const char *text, const char *name) {
    const char *start = strcasestr(text, name);
    if (!start)
        return (Section){NULL};
    start += strcspn(start, "\r\n");
    start += strspn(start, "\r\n");
    return (Section){start, strcspn(start, "["),
                     sv_place_after((SvPlace){1, 1}, text, start - text)};
}

static gboolean read_state(SvSudokuGame *game, Section section, GError **error) {
    const SvSudokuShape *shape = game->givens.shape;
    g_autoptr(GBytes) bytes = g_bytes_new(section.text, section.length);
    g_autoptr(SvSudokuList) list = sv_sudoku_parse(bytes, NULL);
    if (!list || list->entries[0].shape != shape)
        return sv_fail_at(error, SV_ERROR_INPUT, section.place,
                          "[State] does not hold a %dx%d grid", shape->size, shape->size);
    for (int cell = 0; cell < shape->cell_count; cell++)
        game->entries[cell] = game->givens.cells[cell] ? 0 : list->cells[cell];
    return TRUE;
}

static gboolean read_marks(SvSudokuGame *game, Section section, GError **error) {
    const int size = game->givens.shape->size;
    int row = 0, column = 0;
    for (const char *at = section.text; at < section.text + section.length; at++) {
        const char *symbol = strchr(MARK_SYMBOLS, g_ascii_toupper(*at));
        if (*at == ',') {
            column++;
        } else if ((*at == '\n' || *at == '\r') && column) {
            row++;
            column = 0;
        } else if (symbol && symbol - MARK_SYMBOLS < size && row < size && column < size) {
            game->marks[row * size + column] |= 1u << (symbol - MARK_SYMBOLS);
        } else if (!g_ascii_isspace(*at)) {
            return sv_fail_at(error, SV_ERROR_INPUT,
                              sv_place_after(section.place, section.text, at - section.text),
                              "this is not a pencil mark of a %dx%d grid", size, size);
        }
    }
    return TRUE;
}

gboolean sv_game_read_progress(SvSudokuGame *game, const char *text, GError **error) {
    Section state = find_section(text, "[State]"), marks = find_section(text, "[PencilMarks]");
    return (!state.text || read_state(game, state, error)) &&
           (!marks.text || read_marks(game, marks, error));
}
