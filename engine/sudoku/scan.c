#include "engine/sudoku/scan.h"

#include "engine/core/input.h"

#include <string.h>

// A row has at most 25 cells, so a longer word of cells is meant as a whole puzzle.
enum { MOST_WORDS = 2 * SV_SUDOKU_MOST_CELLS, LEAST_WHOLE = SV_SUDOKU_MOST_SIZE + 1 };

typedef struct {
    const char *text;
    int length;
    int digits, blanks, fillers, uppers, lowers; // zeros count as digits and as blanks
} Word;

typedef struct {
    const char *text, *end;
    Word words[MOST_WORDS];
    int count;
} Words;

const SvSudokuShape *sv_sudoku_shape_of_whole(int cell_count) {
    for (int i = 0; i < SV_SUDOKU_SIZE_COUNT; i++)
        if (sv_sudoku_sizes[i] * sv_sudoku_sizes[i] == cell_count)
            return sv_sudoku_shape(sv_sudoku_sizes[i]);
    return NULL;
}

static gboolean fits(int cell_count) {
    return sv_sudoku_shape(cell_count) || sv_sudoku_shape_of_whole(cell_count);
}

// Bytes outside ASCII are taken for box-drawing characters and wide spaces.
static gboolean is_separator(char c) {
    return !g_ascii_isalnum(c) && c != '.' &&
           (!g_ascii_isgraph(c) || strchr(",;|+:\"'[](){}/=!", c));
}

static gboolean is_filler(char c) {
    return c == '-' || c == '*';
}

static guint8 symbol_of(char c) {
    if (c == '.' || c == '_' || c == 'x' || c == 'X' || is_filler(c))
        return SV_SYMBOL_BLANK;
    if (g_ascii_isdigit(c))
        return c - '0';
    return g_ascii_isalpha(c) ? g_ascii_toupper(c) - 'A' + 10 : SV_SYMBOL_STRAY;
}

// Tables with empty cells are often saved with "5.0" for 5.
static void drop_decimal(Word *word) {
    if (word->length >= 3 && word->length <= 4 && word->digits == word->length - 1 &&
        memcmp(word->text + word->length - 2, ".0", 2) == 0) {
        word->length -= 2;
        word->digits -= 1;
        word->blanks -= 2;
    }
}

static void split(Words *words) {
    words->count = 0;
    for (const char *at = words->text; at < words->end && words->count < MOST_WORDS; at++) {
        Word word = {at};
        for (; at < words->end && !is_separator(*at); at++, word.length++) {
            gboolean is_blank = symbol_of(*at) == SV_SYMBOL_BLANK;
            word.digits += g_ascii_isdigit(*at);
            word.blanks += is_blank || *at == '0';
            word.fillers += is_filler(*at);
            word.uppers += !is_blank && g_ascii_isupper(*at);
            word.lowers += !is_blank && g_ascii_islower(*at);
        }
        drop_decimal(&word);
        if (word.length)
            words->words[words->count++] = word;
    }
}

static void add_cell(SvLine *line, const Words *words, const char *at, guint8 symbol) {
    if (line->count < SV_SUDOKU_MOST_CELLS) {
        line->symbols[line->count] = symbol;
        line->columns[line->count] = MIN(at - words->text + 1, G_MAXUINT16);
    }
    line->count++;
}

static void add_packed(SvLine *line, const Words *words, const Word *word) {
    for (const char *at = word->text; at < word->text + word->length; at++)
        add_cell(line, words, at, symbol_of(*at));
}

static gboolean is_minus_one(const Word *word) {
    return word->length == 2 && memcmp(word->text, "-1", 2) == 0;
}

static gboolean is_one_cell(const Word *word) {
    return word->length == 1 || is_minus_one(word) ||
           (word->length == 2 && (word->digits == 2 || word->blanks == 2));
}

static gboolean is_bad_cell(const Word *word) {
    return word->length > 1 && word->uppers + word->lowers > 0;
}

static void add_one_cell(SvLine *line, const Words *words, const Word *word) {
    guint8 symbol = is_bad_cell(word) ? SV_SYMBOL_STRAY : symbol_of(word->text[0]);
    if (word->digits == 2)
        symbol = 10 * symbol + symbol_of(word->text[1]);
    add_cell(line, words, word->text, symbol);
}

static void set_label(SvLine *line, const char *from, const char *to) {
    if (!line->label && from < to) {
        line->label = from;
        line->label_length = to - from;
    }
}

enum { SURELY_A_PUZZLE = 4 };

// Higher is likelier, and 0 is not at all. A puzzle has more blanks than its solution or an id.
static int likeness_to_puzzle(const Word *word) {
    int letters = word->uppers + word->lowers;
    gboolean has_right_length = sv_sudoku_shape_of_whole(word->length) != NULL;
    int most_letters = word->length > 100 ? word->length * 3 / 4 : word->length / 8;
    if (word->length < LEAST_WHOLE || word->fillers == word->length || letters > most_letters)
        return 0;
    return 1 + has_right_length + 2 * (5 * word->blanks >= word->length);
}

static gboolean scan_whole_word(SvLine *line, const Words *words) {
    const Word *puzzle = NULL;
    for (const Word *word = words->words; word < words->words + words->count; word++) {
        line->puzzle_count += likeness_to_puzzle(word) == SURELY_A_PUZZLE;
        if (likeness_to_puzzle(word) > (puzzle ? likeness_to_puzzle(puzzle) : 0))
            puzzle = word;
    }
    if (!puzzle)
        return FALSE;
    add_packed(line, words, puzzle);
    const Word *next = puzzle + 1, *end = words->words + words->count;
    while (next < end && likeness_to_puzzle(next))
        next++;
    set_label(line, next < end ? next->text : words->end, words->end);
    if (!likeness_to_puzzle(words->words))
        set_label(line, words->text, puzzle->text);
    return TRUE;
}

// A spreadsheet's row, in which an empty field is a blank. One field among digits may be a word,
// such as "NaN", and the row may end with a delimiter.
static gboolean scan_fields(SvLine *line, const Words *words, char delimiter) {
    const Word *word = words->words, *end = word + words->count;
    int bad_cells = 0;
    for (const char *field = words->text; field <= words->end;) {
        const char *field_end = memchr(field, delimiter, words->end - field);
        field_end = field_end ? field_end : words->end;
        if (word == end || word->text > field_end)
            add_cell(line, words, field, SV_SYMBOL_BLANK);
        else if (is_one_cell(word) ? word->digits == 2 || !word->blanks
                                   : is_bad_cell(word) && words->count >= 3 && !bad_cells++)
            add_one_cell(line, words, word++);
        if (word < end && word->text < field_end)
            break;
        field = field_end + 1;
    }
    if (!fits(line->count) && fits(line->count - 1) && words->end[-1] == delimiter)
        line->count--;
    if (word == end && line->count > words->count && fits(line->count)) {
        line->filler = ',';
        line->is_only_filler = words->count == 0;
        return TRUE;
    }
    line->count = 0;
    return FALSE;
}

static gboolean holds_any(const Words *words, const char *characters) {
    for (; *characters; characters++)
        if (memchr(words->text, *characters, words->end - words->text))
            return TRUE;
    return FALSE;
}

static gboolean is_prose(const Word *word) {
    return word->lowers >= 2 && word->blanks == 0 && word->digits == 0;
}

// A name may follow the cells of a whole puzzle. Gives the totals of what is left.
static Word drop_trailing_prose(SvLine *line, Words *words) {
    Word total = {};
    for (int i = 0; i < words->count; i++) {
        const Word *word = &words->words[i];
        if (is_prose(word) && total.blanks + total.digits >= 16) {
            set_label(line, word->text, words->end);
            words->count = i;
            break;
        }
        total = (Word){NULL,
                       total.length + word->length,
                       total.digits + word->digits,
                       total.blanks + word->blanks,
                       total.fillers + (is_minus_one(word) ? 0 : word->fillers),
                       total.uppers + word->uppers,
                       total.lowers + word->lowers};
    }
    return total;
}

// A row such as "5,3,NaN,0,7,0,0,0,0" is no title.
static gboolean has_one_bad_cell(const Words *words) {
    int cells = 0, bad = 0;
    for (const Word *word = words->words; word < words->words + words->count; word++) {
        cells += word->length == 1 && word->digits + word->blanks > 0;
        bad += is_bad_cell(word);
    }
    return bad == 1 && cells >= 8 && cells + 1 == words->count && sv_sudoku_shape(words->count);
}

// Such as "c1,c2,c3,c4,c5,c6". The boxes of a packed row are five words at most.
static gboolean names_columns(const Words *words) {
    for (const Word *word = words->words; word < words->words + words->count; word++)
        if (!is_bad_cell(word) || !g_ascii_isalpha(*word->text))
            return FALSE;
    return words->count > 5;
}

static gboolean is_title(const SvLine *line, const Words *words, const Word *total) {
    // Only rows of 12 or more cells have letters for digits.
    int largest = line->count >= 12 - 1 ? MIN(line->count + 1, SV_SUDOKU_MOST_SIZE) : 9, strays = 0;
    for (int i = 0; i < MIN(line->count, SV_SUDOKU_MOST_CELLS); i++)
        strays += line->symbols[i] > largest && line->symbols[i] != SV_SYMBOL_BLANK;
    if (total->uppers + total->lowers > 0 && !has_one_bad_cell(words) &&
        (strays >= 3 || 3 * strays > line->count || (total->uppers && total->lowers) ||
         names_columns(words)))
        return TRUE;
    if (fits(line->count) && !holds_any(words, "/:"))
        return FALSE;
    const char *first = words->words[0].text;
    gboolean is_date = total->length >= 8 && total->length <= 16 && total->digits >= 6 &&
                       total->length - total->digits <= 2 && *first != '.' &&
                       (holds_any(words, "/:") || total->fillers == 2);
    return is_date || (line->count < 4 && *first != '0' && *first != '.');
}

static SvLineKind scan_words(SvLine *line, Words *words) {
    Word total = drop_trailing_prose(line, words);
    gboolean are_cells = TRUE;
    for (int i = 0; i < words->count; i++)
        are_cells &= is_one_cell(&words->words[i]);
    gboolean is_spaced = has_one_bad_cell(words) || (are_cells && words->count > 1 &&
                                                     (words->count > 3 || !fits(total.length)));
    const char *bar =
        words->count ? memchr(words->words[0].text, '|', words->end - words->words[0].text) : NULL;
    for (const Word *word = words->words; word < words->words + words->count; word++) {
        if (bar && word->text > bar && !line->cells_before_bar)
            line->cells_before_bar = line->count;
        (is_spaced ? add_one_cell : add_packed)(line, words, word);
    }
    line->filler = total.fillers ? '-' : 0;
    line->is_only_filler = total.fillers == total.length;
    line->is_packed = words->count == 1;
    line->is_number = line->is_packed && total.digits == total.length && line->symbols[0] != 0;
    if (line->is_only_filler)
        return sv_sudoku_shape(line->count) && !holds_any(words, "+=") ? SV_LINE_CELLS
                                                                       : SV_LINE_RULE;
    if (total.fillers > total.length / 2 && !total.digits && total.uppers + total.lowers == 0)
        return SV_LINE_RULE;
    return is_title(line, words, &total) ? SV_LINE_TITLE : SV_LINE_CELLS;
}

void sv_sudoku_scan_line(const char *text, gsize length, SvLine *line) {
    line->count = line->puzzle_count = line->cells_before_bar = 0;
    line->is_packed = line->is_number = line->is_only_filler = FALSE;
    line->filler = 0;
    line->label = NULL;

    Words words;
    const char *comment = memchr(text, '#', length);
    if (comment && !sv_input_starts_comment(comment, text + length - comment))
        comment = NULL;
    words.text = text;
    words.end = comment ? comment : text + length;
    if (comment)
        set_label(line, comment + 1, text + length);
    split(&words);

    if (scan_whole_word(line, &words) || scan_fields(line, &words, ',') ||
        scan_fields(line, &words, ';') || scan_fields(line, &words, '\t'))
        line->kind = SV_LINE_CELLS;
    else if (words.count)
        line->kind = scan_words(line, &words);
    else
        line->kind = comment || holds_any(&words, "|+=\xe2") ? SV_LINE_RULE : SV_LINE_GAP;
    if (line->kind == SV_LINE_TITLE) {
        line->label = text;
        line->label_length = length;
    } else if (comment == text && length > 3 && memcmp(text, "#D ", 3) == 0) {
        line->kind = SV_LINE_TITLE; // the description in .sdk
        line->label = text + 3;
        line->label_length = length - 3;
    }
}
