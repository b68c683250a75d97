#include "engine/tiles/puzzles.h"

#include "engine/core/input.h"

enum { MOST_NUMBERS = SV_TILES_MOST_CELLS + 1, MOST_BAD_BOARDS = 10000, MOST_TITLE_LINES = 10 };

static const char SEPARATORS[] = " \t,;|()[]{}\"'";

typedef struct {
    const char *next; // the line
    guint line;
} Cursor;

// The numbers of a line, or of the lines of one board.
typedef struct {
    guint numbers[MOST_NUMBERS];
    SvPlace places[MOST_NUMBERS];
    guint count;
    guint width, row_start; // the width is 0 until a row has ended
    GError *error;
} Record;

gboolean sv_tiles_goal_from_name(const char *name, SvTileGoal *goal) {
    *goal = (SvTileGoal){g_ascii_strcasecmp(name, "first") == 0};
    return goal->blank_first || g_ascii_strcasecmp(name, "last") == 0;
}

SvTileBoard sv_tiles_goal_for(const SvTileGoal *goal, const SvTileBoard *board) {
    return goal->board.width ? goal->board
                             : sv_tiles_in_order(board->width, board->height, goal->blank_first);
}

SvTilePuzzles *sv_tiles_puzzles_new(const SvTileBoard *boards, guint count, SvTileGoal goal) {
    SvTilePuzzles *puzzles = g_new(SvTilePuzzles, 1);
    *puzzles = (SvTilePuzzles){g_new(SvTilePuzzle, count), count, goal};
    for (guint i = 0; i < count; i++)
        puzzles->items[i] = (SvTilePuzzle){boards[i], i + 1};
    return puzzles;
}

SvTilePuzzles *sv_tiles_puzzles_copy(const SvTilePuzzles *puzzles) {
    SvTilePuzzles *copy = g_memdup2(puzzles, sizeof *puzzles);
    copy->items = g_memdup2(puzzles->items, puzzles->count * sizeof *puzzles->items);
    for (SvTilePuzzle *item = copy->items; item < copy->items + copy->count; item++)
        item->error = item->error ? g_error_copy(item->error) : NULL;
    return copy;
}

void sv_tiles_puzzles_free(SvTilePuzzles *puzzles) {
    for (guint i = 0; i < puzzles->count; i++)
        g_clear_error(&puzzles->items[i].error);
    g_free(puzzles->items);
    g_free(puzzles);
}

// Only a record's first mistake is kept.
#define COMPLAIN(record, place, ...) \
    sv_error_set((record)->error ? NULL : &(record)->error, SV_ERROR_INPUT, place, __VA_ARGS__)

static void add_number(Record *record, guint number, SvPlace place) {
    if (record->count == MOST_NUMBERS) {
        COMPLAIN(record, place, "too many numbers: the largest board is 5×5");
        return;
    }
    record->places[record->count] = place;
    record->numbers[record->count++] = number;
}

static void end_row(Record *record) {
    guint length = record->count - record->row_start;
    if (length && record->width && length != record->width)
        COMPLAIN(record, record->places[record->row_start],
                 "this row has %u tiles, and the first has %u", length, record->width);
    record->width = record->width ? record->width : length;
    record->row_start = record->count;
}

// A word is a tile, the blank, or a whole small board such as 123456780.
static void add_word(Record *record, const char *word, gsize length, SvPlace place) {
    char *end;
    double number = g_ascii_strtod(word, &end);
    if (length == 1 && strchr("_.-*xX", *word)) {
        add_number(record, 0, place);
    } else if (length > 2 && length <= 9 && strspn(word, "0123456789_") == length) {
        for (guint i = 0; i < length; i++)
            add_number(record, word[i] == '_' ? 0 : word[i] - '0',
                       (SvPlace){place.line, place.column + i});
    } else if (end == word + length && g_ascii_isdigit(*word) && number < 1000 &&
               number == (guint)number) {
        add_number(record, (guint)number, place);
    } else {
        g_autofree char *shown = g_utf8_make_valid(word, (gssize)MIN(length, 20));
        COMPLAIN(record, place, "\"%s\" is not a tile's number%s", shown,
                 *word == '#' ? "" : "; a comment starts with #");
    }
}

static gsize separator_length(const char *text) {
    return g_str_has_prefix(text, "\u00a0") ? 2 : *text && strchr(SEPARATORS, *text);
}

static void next_line(Cursor *cursor) {
    cursor->next += strcspn(cursor->next, "\r\n");
    cursor->next += *cursor->next == '\r';
    cursor->next += *cursor->next == '\n';
    cursor->line++;
}

// A spreadsheet's "sep=" line and a code fence are comments too.
static gsize length_before_comment(const char *line) {
    gsize before = strcspn(line, "#\r\n"), rest = strcspn(line + before, "\r\n");
    if (g_str_has_prefix(line, "sep=") || g_str_has_prefix(line, "```"))
        return 0;
    return sv_input_starts_comment(line + before, rest) ? before : before + rest;
}

static void skip_empty_lines(Cursor *cursor) {
    for (; *cursor->next == '\n' || *cursor->next == '\r'; cursor->line++)
        cursor->next += 1 + (cursor->next[0] == '\r' && cursor->next[1] == '\n');
}

static Record read_line(Cursor *cursor, gsize skipped) {
    Record record = {};
    const char *at = cursor->next + skipped, *end = at + length_before_comment(at);
    for (SvPlace place = {cursor->line, skipped + 1}; at < end && !record.error;) {
        gsize length = MAX(separator_length(at), *at == '/');
        if (*at == '/')
            end_row(&record);
        if (!length) {
            while (at + length < end && at[length] != '/' && !separator_length(at + length))
                length++;
            add_word(&record, at, length, place);
        }
        place = sv_place_after(place, at, length);
        at += length;
    }
    if (record.width)
        end_row(&record);
    next_line(cursor);
    return record;
}

static gboolean is_row(const Record *line) {
    return !line->error && !line->width && line->count && line->count <= SV_TILES_MOST_SIDE;
}

static guint32 tiles_of(const Record *record) {
    guint32 seen = 0;
    for (guint i = 0; i < record->count; i++)
        seen |= 1u << MIN(record->numbers[i], 31);
    return seen;
}

static gboolean is_complete(const Record *record) {
    return record->count >= 4 && tiles_of(record) == (1u << record->count) - 1;
}

// Short lines are the rows of one board. Once that is complete, or after an empty line, a row only
// belongs to it if it repeats no tile.
static Record read_record(Cursor *cursor, gsize skipped) {
    Record record = read_line(cursor, skipped);
    guint most_rows = is_row(&record) ? SV_TILES_MOST_SIDE : 1;
    for (guint rows = 1; rows < most_rows; rows++) {
        Cursor after = *cursor;
        Record row = read_line(&after, 0);
        gboolean has_gap = !row.count && !row.error;
        while (!row.count && !row.error && *after.next) {
            skip_empty_lines(&after);
            row = read_line(&after, 0);
        }
        gboolean belongs = is_row(&row) && ((!has_gap && !is_complete(&record)) ||
                                            !(tiles_of(&row) & tiles_of(&record)));
        g_clear_error(&row.error);
        if (!belongs)
            break;
        end_row(&record);
        for (guint i = 0; i < row.count; i++)
            add_number(&record, row.numbers[i], row.places[i]);
        end_row(&record);
        *cursor = after;
    }
    return record;
}

// Gives how many numbers come before the tiles: published lists number their boards.
static guint find_size(Record *record, SvTileBoard *board) {
    board->width = record->width;
    board->height = record->width ? record->count / record->width : 0;
    for (guint side = SV_TILES_LEAST_SIDE; !record->width && side <= SV_TILES_MOST_SIDE; side++)
        if (record->count == side * side || (record->count == side * side + 1 && side > 2))
            board->width = board->height = side;
    if (!board->width)
        COMPLAIN(record, record->places[0],
                 "%u numbers make no square board; for an oblong one, put / between the rows",
                 record->count);
    else if (MIN(board->width, board->height) < SV_TILES_LEAST_SIDE ||
             MAX(board->width, board->height) > SV_TILES_MOST_SIDE)
        COMPLAIN(record, record->places[0], "this board is %u×%u, and each side must be 2 to 5",
                 board->width, board->height);
    return record->count - sv_tiles_cells(board);
}

static SvTilePuzzle make_puzzle(Record *record, guint line) {
    SvTileBoard board = {};
    guint first = record->error ? 0 : find_size(record, &board), cells = sv_tiles_cells(&board);
    guint32 seen = 0;
    for (guint cell = 0; cell < cells && !record->error; cell++) {
        guint tile = record->numbers[first + cell];
        SvPlace place = record->places[first + cell];
        if (tile >= cells)
            COMPLAIN(record, place,
                     "a %u×%u board has the tiles 1 to %u and 0 for the blank, not %u", board.width,
                     board.height, cells - 1, tile);
        else if (seen >> tile & 1)
            COMPLAIN(record, place, "%u is on this board twice", tile);
        seen |= 1u << MIN(tile, 31);
        board.tiles[cell] = tile;
    }
    return (SvTilePuzzle){record->error ? (SvTileBoard){} : board, line, record->error};
}

// The length of "goal:" or the like at the start of a line.
static gsize goal_label_length(const char *line) {
    gsize start = strspn(line, " \t");
    return g_ascii_strncasecmp(line + start, "goal", 4)
               ? 0
               : start + 4 + strspn(line + start + 4, ":= \t");
}

static gboolean read_goal(Cursor *cursor, SvTileGoal *goal, GError **error) {
    gsize skipped = goal_label_length(cursor->next);
    const char *rest = cursor->next + skipped;
    g_autofree char *name = g_strstrip(g_strndup(rest, strcspn(rest, "#\r\n")));
    if (sv_tiles_goal_from_name(name, goal) || !*name)
        next_line(cursor);
    if (sv_tiles_goal_from_name(name, goal))
        return TRUE;
    guint line = cursor->line;
    Record record = read_record(cursor, *name ? skipped : 0);
    if (!record.count)
        COMPLAIN(&record, ((SvPlace){line, 1}), "a goal is first, last or a board");
    SvTilePuzzle puzzle = make_puzzle(&record, line);
    goal->board = puzzle.board;
    if (puzzle.error)
        g_propagate_error(error, puzzle.error);
    return goal->board.width;
}

static gboolean is_letter(char c) {
    return (g_ascii_isalpha(c) && g_ascii_tolower(c) != 'x') || (guchar)c >= 0xc3;
}

// It has at least as many words as tiles, so it is no board with a slip in it. A long run of digits
// is a tile for each of them, as in 123456780.
static gboolean is_title(const char *line) {
    enum { DIGITS_OF_A_YEAR = 4 };
    gsize words = 0, tiles = 0;
    for (const char *at = line, *end = line + length_before_comment(line); at < end; at++) {
        gsize letters = 0, digits = 0;
        for (; at < end && !separator_length(at); at++) {
            letters += is_letter(*at);
            digits += g_ascii_isdigit(*at);
        }
        if (letters && 2 * letters >= digits)
            words++;
        else if (digits)
            tiles += digits > DIGITS_OF_A_YEAR ? digits : 1;
    }
    return words && words >= tiles;
}

static gboolean read_boards(const char *text, GArray *items, SvTileGoal *goal, GError **error) {
    guint goals = 0, bad_boards = 0;
    for (Cursor cursor = {text, 1}; *cursor.next; skip_empty_lines(&cursor)) {
        SvPlace place = {cursor.line, 1};
        if (goal_label_length(cursor.next)) {
            if (goals++)
                return sv_fail_at(error, SV_ERROR_INPUT, place, "a file has only one goal");
            if (!read_goal(&cursor, goal, error))
                return FALSE;
            continue;
        }
        if (!items->len && cursor.line <= MOST_TITLE_LINES && is_title(cursor.next)) {
            next_line(&cursor);
            continue;
        }
        Record record = read_record(&cursor, 0);
        if (!record.count && !record.error)
            continue;
        SvTilePuzzle puzzle = make_puzzle(&record, place.line);
        g_array_append_val(items, puzzle);
        bad_boards += puzzle.error != NULL;
        if (bad_boards > MOST_BAD_BOARDS)
            return sv_fail_at(error, SV_ERROR_INPUT, place,
                              "more than %d lines up to here are not boards", MOST_BAD_BOARDS);
    }
    return items->len ||
           sv_fail_at(error, SV_ERROR_INPUT, ((SvPlace){1, 1}), "the file holds no board");
}

static void refuse_other_sizes(SvTilePuzzles *puzzles) {
    const SvTileBoard *goal = &puzzles->goal.board;
    for (guint i = 0; i < puzzles->count; i++) {
        SvTilePuzzle *item = &puzzles->items[i];
        if (!goal->width || item->error || sv_tiles_same_size(&item->board, goal))
            continue;
        sv_error_set(&item->error, SV_ERROR_INPUT, (SvPlace){item->line, 1},
                     "this board is %u×%u, and the goal is %u×%u", item->board.width,
                     item->board.height, goal->width, goal->height);
        item->board = (SvTileBoard){};
    }
}

SvTilePuzzles *sv_tiles_puzzles_read(GBytes *bytes, const SvTileGoal *goal, GError **error) {
    g_autoptr(GBytes) decoded = sv_input_decode(bytes, error);
    if (!decoded)
        return NULL;
    gsize size;
    const char *text = g_bytes_get_data(decoded, &size);
    text = size ? text : "";
    if (strlen(text) < size) {
        sv_error_set(error, SV_ERROR_INPUT, sv_place_after((SvPlace){1, 1}, text, strlen(text)),
                     "this is not text: it has a zero byte");
        return NULL;
    }
    GArray *items = g_array_new(FALSE, FALSE, sizeof(SvTilePuzzle));
    g_autoptr(SvTilePuzzles) puzzles = g_new0(SvTilePuzzles, 1);
    gboolean is_read = read_boards(text, items, &puzzles->goal, error);
    puzzles->count = items->len;
    puzzles->items = (SvTilePuzzle *)g_array_free(items, FALSE);
    puzzles->goal = goal ? *goal : puzzles->goal;
    refuse_other_sizes(puzzles);
    return is_read ? g_steal_pointer(&puzzles) : NULL;
}

SvTilePuzzles *sv_tiles_puzzles_read_all(GBytes *bytes, GError **error) {
    g_autoptr(SvTilePuzzles) puzzles = sv_tiles_puzzles_read(bytes, NULL, error);
    for (guint i = 0; puzzles && i < puzzles->count; i++)
        if (puzzles->items[i].error) {
            g_propagate_error(error, g_steal_pointer(&puzzles->items[i].error));
            return NULL;
        }
    return g_steal_pointer(&puzzles);
}

void sv_tiles_puzzles_write(const SvTilePuzzles *puzzles, GString *out) {
    if (puzzles->goal.board.width) {
        sv_tiles_append_board(g_string_append(out, "goal: "), &puzzles->goal.board);
        g_string_append_c(out, '\n');
    } else if (puzzles->goal.blank_first) {
        g_string_append(out, "goal: first\n");
    }
    for (guint i = 0; i < puzzles->count; i++) {
        sv_tiles_append_board(out, &puzzles->items[i].board);
        g_string_append_c(out, '\n');
    }
}
