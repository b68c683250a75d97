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

// Some whole lines.
typedef struct {
    const char *text;
    gsize length;
    SvPlace place;
} Section;

static gboolean read_state(SvSudokuGame *game, Section section, GError **error) {
    const SvSudokuShape *shape = game->givens.shape;
    g_autoptr(GBytes) bytes = g_bytes_new_static(section.text, section.length);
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

static const char *next_line(const char *at) {
    at += strcspn(at, "\r\n");
    at += *at == '\r';
    return at + (*at == '\n');
}

static gboolean opens(const char *line, const char *name) {
    return g_ascii_strncasecmp(line + strspn(line, " \t\""), name, strlen(name)) == 0;
}

// The lines after a section's name, up to the next name.
static Section section_after(const char *name, guint line) {
    const char *start = next_line(name), *end = start;
    while (*end && !opens(end, "["))
        end = next_line(end);
    return (Section){start, end - start, {line + 1, 1}};
}

SvSudokuGame sv_game_of_entry(const SvSudokuList *list, guint index) {
    const SvSudokuEntry *entry = &list->entries[index];
    SvSudokuGame game = {sv_sudoku_grid(entry->shape, sv_sudoku_list_cells(list, index))};
    if (entry->rules)
        game.rules = *entry->rules;
    return game;
}

static SvSudokuGame *game_for(GArray *played, const SvSudokuList *list, guint index) {
    if (!played->len || g_array_index(played, SvSudokuPlayed, played->len - 1).index != index)
        g_array_append_vals(played, &(SvSudokuPlayed){index, sv_game_of_entry(list, index)}, 1);
    return &g_array_index(played, SvSudokuPlayed, played->len - 1).game;
}

GArray *sv_games_read_progress(const SvSudokuList *list, const char *text, GError **error) {
    g_autoptr(GArray) played = g_array_new(FALSE, FALSE, sizeof(SvSudokuPlayed));
    gboolean has_sections = FALSE;
    guint line = 1, passed = 0;
    for (const char *at = text; *at; at = next_line(at), line++) {
        while (passed < list->count && list->entries[passed].line <= line)
            passed++;
        if (!opens(at, "["))
            continue;
        has_sections |= opens(at, "[Puzzle]");
        gboolean is_state = opens(at, "[State]");
        if (!has_sections || !(is_state || opens(at, "[PencilMarks]")) || !passed ||
            !list->entries[passed - 1].shape)
            continue;
        if (!(is_state ? read_state : read_marks)(game_for(played, list, passed - 1),
                                                  section_after(at, line), error))
            return NULL;
    }
    return g_steal_pointer(&played);
}
