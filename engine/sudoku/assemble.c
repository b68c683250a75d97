#include "engine/sudoku/assemble.h"

#include <stdlib.h>
#include <string.h>

// A row this near to its grid's width has a slip in it; one further off belongs to something else.
enum { MOST_SLIP = 3, MOST_LABEL_BYTES = 200 };

static char *clean_label(const SvAssembler *assembler, const SvLine *line) {
    if (!assembler->keeps_labels || !line->label)
        return NULL;
    char *label = g_utf8_make_valid(line->label, MIN(line->label_length, MOST_LABEL_BYTES));
    if (*g_strstrip(g_strdelimit(label, "\t,;\"", ' ')))
        return label;
    g_free(label);
    return NULL;
}

// Some 16x16 grids use the digits 0 to F, which shows in their having both zeros and other blanks.
static gboolean counts_from_zero(const SvSudokuShape *shape, const SvLine *const *rows,
                                 int row_count) {
    gboolean has_zero = FALSE, has_blank = FALSE, has_sixteen = FALSE;
    for (int row = 0; row < row_count && shape->size == 16; row++) {
        for (int i = 0; i < rows[row]->count; i++) {
            has_zero |= rows[row]->symbols[i] == 0;
            has_blank |= rows[row]->symbols[i] == SV_SYMBOL_BLANK;
            has_sixteen |= rows[row]->symbols[i] == 16;
        }
    }
    return has_zero && has_blank && !has_sixteen;
}

static void emit(SvAssembler *assembler, const SvSudokuShape *shape, const SvLine *const *rows,
                 int row_count, char *label, SvSudokuList *list) {
    g_autofree char *title = g_steal_pointer(&assembler->title);
    g_autofree char *own_label = label;
    SvSudokuGrid grid = {shape};
    int filled = 0, shift = counts_from_zero(shape, rows, row_count);
    for (int row = 0; row < row_count; row++) {
        const SvLine *line = rows[row];
        if (line->cells_before_bar == shape->box_rows && shape->box_rows != shape->box_columns) {
            sv_sudoku_list_add_error(list, SV_ERROR_UNSUPPORTED, (SvPlace){line->number, 1},
                                     "boxes that are taller than wide are not supported");
            return;
        }
        for (int i = 0; i < line->count; i++) {
            int digit = line->symbols[i] == SV_SYMBOL_BLANK ? 0 : line->symbols[i] + shift;
            if (digit > shape->size) {
                sv_sudoku_list_add_error(
                    list, SV_ERROR_INPUT, (SvPlace){line->number, line->columns[i]},
                    "this cell is neither a blank nor a digit from 1 to %d", shape->size);
                return;
            }
            grid.cells[filled++] = digit;
        }
    }
    label = own_label ? g_steal_pointer(&own_label) : g_steal_pointer(&title);
    memcpy(sv_sudoku_list_add(list, shape, rows[0]->number, label), grid.cells, filled);
}

static void refuse_line(const SvLine *line, SvSudokuList *list) {
    sv_sudoku_list_add_error(list, SV_ERROR_INPUT, (SvPlace){line->number, 1},
                             "this line has %d cells, but a puzzle has 81 (or 16, 36, 144, 256 or "
                             "625) and a row 9 (or 4, 6, 12, 16 or 25)",
                             line->count);
}

// The pending lines that are rows for certain or, if the grid writes its blanks that way, also
// those of nothing but filler.
typedef struct {
    const SvLine *rows[SV_MOST_PENDING_LINES];
    int count;
    const SvSudokuShape *shape; // that most rows fit, or NULL
} Block;

static Block gather(const SvAssembler *assembler) {
    const SvLine *end = assembler->rows + assembler->row_count;
    Block block = {.count = 0};
    int votes[SV_SUDOKU_MOST_SIZE + 1] = {}, width = 0;
    char filler = 0;
    for (const SvLine *row = assembler->rows; row < end; row++) {
        if (row->is_only_filler)
            continue;
        filler = row->filler ? row->filler : filler;
        if (sv_sudoku_shape(row->count) && ++votes[row->count] > votes[width])
            width = row->count;
    }
    for (const SvLine *row = assembler->rows; row < end; row++)
        if (!row->is_only_filler || (row->filler == filler && row->count == width))
            block.rows[block.count++] = row;
    block.shape = sv_sudoku_shape(width);
    return block;
}

// A line of 16 cells is a row of a 16x16 grid, or a whole 4x4 grid.
static gboolean are_small_puzzles(const Block *block) {
    gboolean has_digit = FALSE, are_packed = TRUE;
    for (int row = 0; row < block->count; row++) {
        const SvLine *line = block->rows[row];
        are_packed &= line->is_packed;
        for (int i = 0; i < line->count; i++) {
            int digit = line->symbols[i] == SV_SYMBOL_BLANK ? 0 : line->symbols[i];
            if (digit > 4)
                return FALSE;
            has_digit |= digit > 0;
        }
    }
    return block->count < 16 || (has_digit && are_packed);
}

static void emit_block(SvAssembler *assembler, const Block *block, SvSudokuList *list) {
    const SvSudokuShape *shape = block->shape;
    if (!shape || (shape->size == 16 && are_small_puzzles(block))) {
        for (const SvLine *const *row = block->rows; row < block->rows + block->count; row++) {
            if ((*row)->count == 16)
                emit(assembler, sv_sudoku_shape(4), row, 1, NULL, list);
            else
                refuse_line(*row, list);
        }
        return;
    }
    for (const SvLine *const *row = block->rows; row < block->rows + block->count; row++) {
        if ((*row)->count != shape->size) {
            sv_sudoku_list_add_error(list, SV_ERROR_INPUT, (SvPlace){(*row)->number, 1},
                                     "this row has %d cells, not %d", (*row)->count, shape->size);
            return;
        }
    }
    if (block->count == shape->size)
        emit(assembler, shape, block->rows, block->count, NULL, list);
    else
        sv_sudoku_list_add_error(list, SV_ERROR_INPUT, (SvPlace){block->rows[0]->number, 1},
                                 "the grid that starts here has %d row%s, not %d", block->count,
                                 block->count == 1 ? "" : "s", shape->size);
}

// A short number on its own is a count of puzzles, or a puzzle's number.
static gboolean is_heading(const Block *block) {
    return block->count == 1 && block->rows[0]->is_number && block->rows[0]->count < 9;
}

void sv_assembler_flush(SvAssembler *assembler, SvSudokuList *list) {
    Block block = gather(assembler);
    if (block.count && !is_heading(&block))
        emit_block(assembler, &block, list);
    assembler->row_count = 0;
    assembler->is_double_spaced = FALSE;
}

static gboolean continues(SvAssembler *assembler, const SvLine *line) {
    Block block = gather(assembler);
    if (block.count == 0)
        return assembler->row_count < SV_SUDOKU_MOST_SIZE;
    if (assembler->row_count == SV_MOST_PENDING_LINES)
        return FALSE;
    if (line->is_only_filler)
        return TRUE;
    int width = block.shape ? block.shape->size : block.rows[0]->count;
    if (abs(line->count - width) > (is_heading(&block) ? 0 : MOST_SLIP))
        return FALSE;
    if (block.count == 1)
        assembler->is_double_spaced = assembler->follows_gap;
    return !assembler->follows_gap || assembler->is_double_spaced ||
           (block.shape && block.count % block.shape->box_rows == 0);
}

static gboolean is_full(const Block *block) {
    return block->shape && block->count >= block->shape->size;
}

// Whether a digit is repeated when the block's rows from `first` on are the top of a grid.
static gboolean clashes_from(const Block *block, int first) {
    const int size = block->shape->size;
    guint8 cells[SV_SUDOKU_MOST_CELLS] = {}, clashes[SV_SUDOKU_MOST_CELLS];
    for (int row = first; row < size; row++)
        for (int i = 0; i < MIN(block->rows[row]->count, size); i++)
            if (block->rows[row]->symbols[i] <= size)
                cells[(row - first) * size + i] = block->rows[row]->symbols[i];
    return sv_sudoku_find_clashes(block->shape, cells, clashes) > 0;
}

static gboolean counts_up(const SvLine *row) {
    for (int i = 1; i < row->count; i++)
        if (row->symbols[i] != row->symbols[0] + i)
            return FALSE;
    return TRUE;
}

// A spreadsheet's empty row may stand between grids, and a row that counts up and clashes may
// number the columns. The line after the last row that the grid would have tells.
static gboolean may_start_too_soon(const Block *block) {
    const SvLine *first = block->rows[0];
    g_assert(first);
    return (first->is_only_filler && first->filler == ',') ||
           (counts_up(first) && clashes_from(block, 0));
}

// With an empty row at both ends, only the boxes can tell.
static void settle_first_row(SvAssembler *assembler, const Block *block, const SvLine *line,
                             SvSudokuList *list) {
    g_assert(block->rows[0]);
    if (assembler->follows_gap || line->count != block->shape->size ||
        (line->is_only_filler && clashes_from(block, 1))) {
        sv_assembler_flush(assembler, list);
    } else if (line->is_only_filler && !clashes_from(block, 0)) {
        sv_sudoku_list_add_error(
            list, SV_ERROR_INPUT, (SvPlace){block->rows[0]->number, 1},
            "either this empty row or that of line %u is part of the grid; write 0 in its cells",
            line->number);
        assembler->row_count = 0;
    } else {
        gsize gone = block->rows[0] + 1 - assembler->rows;
        assembler->row_count -= (int)gone;
        memmove(assembler->rows, assembler->rows + gone, assembler->row_count * sizeof *line);
    }
}

static void add_row(SvAssembler *assembler, const SvLine *line, SvSudokuList *list) {
    Block block = gather(assembler);
    if (is_full(&block))
        settle_first_row(assembler, &block, line, list);
    if (!continues(assembler, line))
        sv_assembler_flush(assembler, list);
    assembler->rows[assembler->row_count++] = *line;
    block = gather(assembler);
    if (is_full(&block) && !may_start_too_soon(&block))
        sv_assembler_flush(assembler, list);
}

void sv_assembler_add(SvAssembler *assembler, const SvLine *line, SvSudokuList *list) {
    if (line->kind == SV_LINE_TITLE) {
        sv_assembler_flush(assembler, list);
        g_free(assembler->title);
        assembler->title = clean_label(assembler, line);
    } else if (line->kind == SV_LINE_CELLS && line->count <= SV_SUDOKU_MOST_SIZE + MOST_SLIP) {
        add_row(assembler, line, list);
    } else if (line->kind == SV_LINE_CELLS && !line->is_only_filler) {
        sv_assembler_flush(assembler, list);
        // A title above puzzles on one line each is the file's, not the first puzzle's.
        sv_assembler_clear(assembler);
        const SvSudokuShape *shape = sv_sudoku_shape_of_whole(line->count);
        // A second one may be the same puzzle in another form, or half solved.
        if (line->puzzle_count > 2)
            sv_sudoku_list_add_error(list, SV_ERROR_INPUT, (SvPlace){line->number, 1},
                                     "this line has %d puzzles; give each a line of its own",
                                     line->puzzle_count);
        else if (shape)
            emit(assembler, shape, &line, 1, clean_label(assembler, line), list);
        else
            refuse_line(line, list);
    }
    assembler->follows_gap = line->kind == SV_LINE_GAP;
}

void sv_assembler_clear(SvAssembler *assembler) {
    g_clear_pointer(&assembler->title, g_free);
}
