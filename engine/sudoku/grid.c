#include "engine/sudoku/grid.h"

#include <pthread.h>
#include <string.h>

const int sv_sudoku_sizes[SV_SUDOKU_SIZE_COUNT] = {4, 6, 9, 12, 16, 25};

static SvSudokuShape shapes[SV_SUDOKU_SIZE_COUNT];

// Boxes are as near to square as can be, and wider than tall.
static void lay_out(SvSudokuShape *shape, int size) {
    int box_rows = 2;
    while ((box_rows + 1) * (box_rows + 1) <= size)
        box_rows++;
    *shape = (SvSudokuShape){size, box_rows, size / box_rows, size * size, SV_HOUSE_KINDS * size};
    int filled[SV_HOUSE_KINDS * SV_SUDOKU_MOST_SIZE] = {};
    for (int cell = 0; cell < shape->cell_count; cell++) {
        int row = cell / size, column = cell % size;
        int box = row / box_rows * box_rows + column / shape->box_columns;
        const int numbers[SV_HOUSE_KINDS] = {row, column, box};
        for (int kind = 0; kind < SV_HOUSE_KINDS; kind++) {
            int house = kind * size + numbers[kind];
            shape->houses_of[cell][kind] = house;
            shape->houses[house][filled[house]++] = cell;
        }
    }
}

static void lay_out_all(void) {
    for (int i = 0; i < SV_SUDOKU_SIZE_COUNT; i++)
        lay_out(&shapes[i], sv_sudoku_sizes[i]);
}

const SvSudokuShape *sv_sudoku_shape(int size) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, lay_out_all);
    for (int i = 0; i < SV_SUDOKU_SIZE_COUNT; i++)
        if (sv_sudoku_sizes[i] == size)
            return &shapes[i];
    return NULL;
}

SvSudokuGrid sv_sudoku_grid(const SvSudokuShape *shape, const guint8 *cells) {
    SvSudokuGrid grid = {shape};
    memcpy(grid.cells, cells, shape->cell_count);
    return grid;
}

int sv_sudoku_count_filled(const SvSudokuShape *shape, const guint8 *cells) {
    int count = 0;
    for (int cell = 0; cell < shape->cell_count; cell++)
        count += cells[cell] != 0;
    return count;
}

gboolean sv_sudoku_are_peers(const SvSudokuShape *shape, int cell, int other) {
    const guint8 *these = shape->houses_of[cell], *those = shape->houses_of[other];
    return cell != other && (these[0] == those[0] || these[1] == those[1] || these[2] == those[2]);
}

int sv_sudoku_find_clashes(const SvSudokuShape *shape, const guint8 *cells, guint8 *clashes) {
    memset(clashes, 0, shape->cell_count);
    for (int house = 0; house < shape->house_count; house++) {
        const guint16 *members = shape->houses[house];
        SvDigits seen = 0, repeated = 0;
        for (int i = 0; i < shape->size; i++) {
            repeated |= seen & sv_digit_bit(cells[members[i]]);
            seen |= sv_digit_bit(cells[members[i]]);
        }
        for (int i = 0; i < shape->size; i++)
            clashes[members[i]] |= (repeated & sv_digit_bit(cells[members[i]])) != 0;
    }
    return sv_sudoku_count_filled(shape, clashes);
}

int sv_sudoku_house_score(const SvSudokuShape *shape, const guint8 *cells, int house) {
    SvDigits seen = 0;
    for (int i = 0; i < shape->size; i++)
        seen |= sv_digit_bit(cells[shape->houses[house][i]]);
    return __builtin_popcount(seen);
}

void sv_sudoku_append_cell_name(GString *out, const SvSudokuShape *shape, int cell) {
    g_string_append_printf(out, "r%dc%d", cell / shape->size + 1, cell % shape->size + 1);
}

void sv_sudoku_append_house_name(GString *out, const SvSudokuShape *shape, int house) {
    static const char *const kinds[] = {"row", "column", "box"};
    g_string_append_printf(out, "%s %d", kinds[house / shape->size], house % shape->size + 1);
}
