#include "engine/sudoku/read.h"

#include "engine/core/input.h"
#include "engine/core/xml.h"
#include "engine/sudoku/assemble.h"
#include "engine/sudoku/sections.h"

#include <glib/gstdio.h>
#include <string.h>

// The buffer stays in the cache, and is also the longest line.
enum { BUFFER_BYTES = 256 << 10, NINE_CELLS = 81, MOST_LIST_CELLS = 1 << 30 };
enum { MOST_LINES_WITHOUT_PUZZLE = 100000 };

struct SvSudokuReader {
    SvInput *input; // NULL once all the text is at hand
    char *buffer;
    GBytes *whole; // in place of the buffer
    const char *at, *end;
    guint64 bytes_read, file_bytes;
    guint line_number, lines_without_puzzle;
    gboolean has_begun, is_done, has_found_any;
    gboolean has_sections, is_skipping;
    SvSection section; // of rules, if one is open
    guint puzzle_line; // where the last [Puzzle] or [End] was
    const SvSudokuShape *nine;
    SvAssembler assembler;
    SvLine line;
};

static SvSudokuReader *new_reader(gboolean keeps_labels) {
    SvSudokuReader *reader = g_new0(SvSudokuReader, 1);
    reader->assembler.keeps_labels = keeps_labels;
    reader->nine = sv_sudoku_shape(9);
    return reader;
}

SvSudokuReader *sv_sudoku_reader_open(const char *path, gboolean keeps_labels, GError **error) {
    SvInput *input = sv_input_open(path, error);
    if (!input)
        return NULL;
    SvSudokuReader *reader = new_reader(keeps_labels);
    reader->input = input;
    reader->at = reader->end = reader->buffer = g_malloc(BUFFER_BYTES);
    GStatBuf status;
    reader->file_bytes = g_stat(path, &status) == 0 ? status.st_size : 0;
    return reader;
}

void sv_sudoku_reader_close(SvSudokuReader *reader) {
    g_clear_pointer(&reader->input, sv_input_close);
    g_clear_pointer(&reader->whole, g_bytes_unref);
    sv_assembler_clear(&reader->assembler);
    g_free(reader->buffer);
    g_free(reader);
}

gboolean sv_sudoku_reader_is_done(const SvSudokuReader *reader) {
    return reader->is_done;
}

// A compressed file soon yields more than its size.
double sv_sudoku_reader_share(const SvSudokuReader *reader) {
    guint64 used = reader->bytes_read - (reader->whole ? 0 : reader->end - reader->at);
    return used < reader->file_bytes ? (double)used / (double)reader->file_bytes : -1;
}

static gboolean refill(SvSudokuReader *reader, GError **error) {
    gsize length = reader->end - reader->at;
    SvPlace place = {reader->line_number + 1, 1};
    if (length == BUFFER_BYTES)
        return sv_fail_at(error, SV_ERROR_LIMIT, place, "this line is longer than %d KiB",
                          BUFFER_BYTES >> 10);
    reader->at = memmove(reader->buffer, reader->at, length);
    while (length < BUFFER_BYTES && reader->input) {
        gssize got =
            sv_input_read(reader->input, reader->buffer + length, BUFFER_BYTES - length, error);
        if (got < 0)
            return sv_error_move(error, sv_place_after(place, reader->buffer, length));
        if (got == 0)
            g_clear_pointer(&reader->input, sv_input_close);
        length += got;
        reader->bytes_read += got;
    }
    reader->end = reader->buffer + length;
    return TRUE;
}

static GBytes *read_the_rest(SvSudokuReader *reader, GError **error) {
    g_autoptr(GString) text = g_string_new_len(reader->at, reader->end - reader->at);
    while (reader->input) {
        reader->at = reader->end;
        if (!refill(reader, error))
            return NULL;
        g_string_append_len(text, reader->at, reader->end - reader->at);
        if (text->len > SV_INPUT_MOST_BYTES) {
            sv_error_set(error, SV_ERROR_LIMIT, (SvPlace){}, "XML or UTF-16 is limited to %zu MiB",
                         SV_INPUT_MOST_BYTES >> 20);
            return NULL;
        }
    }
    return g_string_free_to_bytes(g_steal_pointer(&text));
}

static gboolean count_line(SvSudokuReader *reader, gboolean held_puzzle, guint line,
                           GError **error) {
    reader->lines_without_puzzle = held_puzzle ? 0 : reader->lines_without_puzzle + 1;
    return reader->lines_without_puzzle <= MOST_LINES_WITHOUT_PUZZLE ||
           sv_fail_at(error, SV_ERROR_LIMIT, ((SvPlace){line, 1}),
                      "the last %d lines hold no puzzle, which is the limit",
                      MOST_LINES_WITHOUT_PUZZLE);
}

static gboolean add_game(SvSudokuReader *reader, const SvXml *game, SvSudokuList *list,
                         GError **error) {
    const char *data = sv_xml_attribute(game, "data") ?: "";
    guint before = list->count, cells_before = list->cell_count;
    sv_sudoku_scan_line(data, strlen(data), &reader->line);
    reader->line.number = game->place.line;
    if (reader->line.count > SV_SUDOKU_MOST_SIZE)
        sv_assembler_add(&reader->assembler, &reader->line, list);
    sv_assembler_flush(&reader->assembler, list);
    if (list->count == before)
        sv_sudoku_list_add_error(list, SV_ERROR_INPUT, game->place,
                                 "this game's \"data\" does not hold 81 cells");
    return count_line(reader, list->cell_count > cells_before, game->place.line, error);
}

static gboolean add_games(SvSudokuReader *reader, const SvXml *parent, SvSudokuList *list,
                          GError **error) {
    SV_XML_FOR_CHILDREN (child, parent)
        if ((sv_xml_is(child, "folder") && !add_games(reader, child, list, error)) ||
            (sv_xml_is(child, "game") && !add_game(reader, child, list, error)))
            return FALSE;
    return TRUE;
}

static gboolean read_opensudoku(SvSudokuReader *reader, GBytes *bytes, SvSudokuList *list,
                                GError **error) {
    g_autoptr(SvXmlDocument) document = sv_xml_parse(bytes, error);
    if (!document)
        return FALSE;
    const SvXml *root = sv_xml_root(document);
    if (!sv_xml_is(root, "opensudoku"))
        return sv_fail_at(error, SV_ERROR_UNSUPPORTED, root->place,
                          "the only XML that holds Sudoku here is <opensudoku>, not <%s>",
                          root->name);
    reader->at = reader->end;
    return add_games(reader, root, list, error);
}

static gboolean take_whole(SvSudokuReader *reader, GBytes *bytes, SvSudokuList *list,
                           GError **error) {
    reader->has_begun = TRUE;
    if (sv_xml_is_likely(bytes))
        return read_opensudoku(reader, bytes, list, error);
    if (!(reader->whole = sv_input_decode(bytes, error)))
        return FALSE;
    gsize length;
    reader->at = g_bytes_get_data(reader->whole, &length);
    reader->end = reader->at ? reader->at + length : NULL;
    return TRUE;
}

// XML and UTF-16 cannot be read a part at a time.
static gboolean begin(SvSudokuReader *reader, SvSudokuList *list, GError **error) {
    if (!refill(reader, error))
        return FALSE;
    g_autoptr(GBytes) start = g_bytes_new_static(reader->at, reader->end - reader->at);
    reader->has_begun = TRUE;
    if (reader->input && !sv_xml_is_likely(start) && (guchar)*reader->at < 0xfe)
        return TRUE;
    g_autoptr(GBytes) all = read_the_rest(reader, error);
    return all && take_whole(reader, all, list, error);
}

static gboolean is_line_end(char c) {
    return c == '\n' || c == '\r';
}

// The layout of the large collections, in loops that vectorise: 81 digits and dots, and then the
// end of the line or, if the blanks show that this is no solution, anything that is not wanted.
static gboolean read_plain_cells(SvSudokuReader *reader, SvSudokuList *list) {
    if (reader->end - reader->at <= NINE_CELLS || reader->assembler.row_count ||
        reader->is_skipping)
        return FALSE;
    guint8 text[NINE_CELLS], cells[NINE_CELLS], strays = 0, blanks = 0;
    memcpy(text, reader->at, NINE_CELLS);
    for (int i = 0; i < NINE_CELLS; i++) {
        cells[i] = text[i] == '.' ? 0 : text[i] - '0';
        strays |= cells[i] > 9;
        blanks += cells[i] == 0;
    }
    char next = reader->at[NINE_CELLS];
    gboolean may_skip_rest = !reader->assembler.keeps_labels && 5 * blanks >= NINE_CELLS &&
                             (next == ' ' || next == '\t' || next == ',');
    if (strays || !(is_line_end(next) || may_skip_rest))
        return FALSE;
    memcpy(sv_sudoku_list_add(list, reader->nine, reader->line_number, NULL), cells, NINE_CELLS);
    return TRUE;
}

// The puzzle that the open section of rules belongs to, unless it has failed.
static SvSudokuEntry *ruled_entry(const SvSudokuReader *reader, const SvSudokuList *list) {
    SvSudokuEntry *entry =
        reader->section.kind && list->count ? &list->entries[list->count - 1] : NULL;
    return entry && entry->shape ? entry : NULL;
}

static void end_section(SvSudokuReader *reader, SvSudokuList *list) {
    SvSudokuEntry *entry = ruled_entry(reader, list);
    if (entry && !sv_section_end(&reader->section, entry->shape, &entry->error))
        entry->shape = NULL;
    reader->section.kind = SV_SECTION_NONE;
    sv_assembler_flush(&reader->assembler, list);
}

static gboolean is_heading(const char *text, gsize length, const char *name) {
    return length >= strlen(name) && g_ascii_strncasecmp(text, name, strlen(name)) == 0;
}

// Once a file has shown a [Puzzle] section, those that we do not know hold a player's progress.
static gboolean read_section_name(SvSudokuReader *reader, const char *text, gsize length,
                                  SvSudokuList *list) {
    if (length < 3 || text[0] != '[' || !g_ascii_isalpha(text[1]))
        return FALSE;
    gboolean resumes = is_heading(text, length, "[Puzzle]") || is_heading(text, length, "[End]");
    SvSection section = {sv_section_named(text, length), {reader->line_number, 1}};
    reader->has_sections |= resumes || section.kind;
    if (!reader->has_sections)
        return FALSE;
    end_section(reader, list);
    if (section.kind && (!list->count || list->entries[list->count - 1].line < reader->puzzle_line))
        sv_sudoku_list_add_error(list, SV_ERROR_INPUT, section.place,
                                 "rules must follow their puzzle's grid, even if that is empty");
    reader->section = section;
    reader->is_skipping = !resumes;
    reader->puzzle_line = resumes ? reader->line_number : reader->puzzle_line;
    return TRUE;
}

static void read_rules(SvSudokuReader *reader, const char *end, SvSudokuEntry *entry) {
    SvSudokuRules rules = entry->rules ? *entry->rules : (SvSudokuRules){};
    if (sv_section_read_line(&reader->section, entry->shape, reader->at, end - reader->at,
                             reader->line_number, &rules, &entry->error))
        sv_sudoku_entry_set_rules(entry, &rules);
    else
        entry->shape = NULL;
}

static const char *skip_spaces(const char *text, const char *end) {
    while (text < end && (*text == ' ' || *text == '\t' || *text == '"'))
        text++;
    return text;
}

// Digits of full width or of another script would pass for parts of a frame, or for blanks.
static GString *with_ascii_digits(const char *at, const char *end) {
    GString *text = g_string_sized_new(end - at);
    while (at < end) {
        gunichar character = (guchar)*at < 0x80 ? 0 : g_utf8_get_char_validated(at, end - at);
        gboolean is_digit = g_unichar_validate(character) && g_unichar_isdigit(character);
        g_string_append_c(text, is_digit ? (char)('0' + g_unichar_digit_value(character)) : *at);
        at = is_digit ? g_utf8_next_char(at) : at + 1;
    }
    return text;
}

static void read_cells(SvSudokuReader *reader, const char *end, SvSudokuList *list) {
    g_autoptr(GString) text = with_ascii_digits(reader->at, end);
    sv_sudoku_scan_line(text->str, text->len, &reader->line);
    reader->line.number = reader->line_number;
    sv_assembler_add(&reader->assembler, &reader->line, list);
}

static void read_line(SvSudokuReader *reader, const char *end, SvSudokuList *list) {
    reader->line_number++;
    if (read_plain_cells(reader, list))
        return;
    const char *text = skip_spaces(reader->at, end);
    if (read_section_name(reader, text, end - text, list))
        return;
    if (ruled_entry(reader, list))
        read_rules(reader, end, ruled_entry(reader, list));
    else if (!reader->is_skipping)
        read_cells(reader, end, list);
}

// A part of the file must not end between a puzzle and its rules.
static gboolean may_add_to_last(SvSudokuReader *reader, const char *end) {
    const char *text = skip_spaces(reader->at, end);
    if (reader->is_skipping || (text < end && *text == '[' && sv_section_named(text, end - text)))
        return TRUE;
    sv_sudoku_scan_line(reader->at, end - reader->at, &reader->line);
    return reader->line.kind != SV_LINE_CELLS || reader->line.is_only_filler;
}

// Lines end with LF, CR LF or CR. NULL if more must be read to tell.
static const char *find_line_end(const SvSudokuReader *reader) {
    enum { STRIDE = 256 };
    for (const char *at = reader->at; at < reader->end; at += MIN(reader->end - at, STRIDE)) {
        gsize length = MIN(reader->end - at, STRIDE);
        const char *feed = memchr(at, '\n', length);
        const char *end = memchr(at, '\r', feed ? (gsize)(feed - at) : length);
        if (end && end + 1 == reader->end && reader->input)
            return NULL;
        if (end || feed)
            return end ? end : feed;
    }
    return reader->input ? NULL : reader->end;
}

gboolean sv_sudoku_reader_read(SvSudokuReader *reader, SvSudokuList *list, guint wanted,
                               GError **error) {
    if (!reader->has_begun && !begin(reader, list, error))
        return FALSE;
    while (reader->input || reader->at != reader->end) {
        const char *end = find_line_end(reader);
        if (!end) {
            if (!refill(reader, error))
                return FALSE;
            continue;
        }
        if ((list->count >= wanted || list->cell_count >= MOST_LIST_CELLS) &&
            !may_add_to_last(reader, end))
            break;
        guint cells_before = list->cell_count;
        read_line(reader, end, list);
        if (!count_line(reader, list->cell_count > cells_before, reader->line_number, error))
            return FALSE;
        reader->at = end + (end < reader->end);
        if (reader->at < reader->end && *end == '\r' && *reader->at == '\n')
            reader->at++;
    }
    reader->is_done = !reader->input && reader->at == reader->end;
    if (reader->is_done)
        end_section(reader, list);
    reader->has_found_any |= list->count > 0;
    return reader->has_found_any ||
           sv_fail_at(error, SV_ERROR_INPUT, ((SvPlace){1, 1}),
                      "there is no Sudoku here: no line of 81 cells, and no rows of a grid");
}

SvSudokuList *sv_sudoku_parse(GBytes *bytes, GError **error) {
    g_autoptr(SvSudokuReader) reader = new_reader(TRUE);
    g_autoptr(SvSudokuList) list = sv_sudoku_list_new();
    if (!take_whole(reader, bytes, list, error) ||
        !sv_sudoku_reader_read(reader, list, G_MAXUINT, error))
        return NULL;
    if (reader->is_done)
        return g_steal_pointer(&list);
    sv_error_set(error, SV_ERROR_LIMIT, (SvPlace){}, "there are too many puzzles to hold at once");
    return NULL;
}
