// Sudoku grids and their geometry. Cells count from 0, row by row; a cell holds a digit from 1, or
// 0 for a blank. A house is a row, a column or a box.
#pragma once

#include <glib.h>

enum {
    SV_SUDOKU_MOST_SIZE = 25,
    SV_SUDOKU_MOST_CELLS = SV_SUDOKU_MOST_SIZE * SV_SUDOKU_MOST_SIZE,
    SV_SUDOKU_SIZE_COUNT = 6,
};

extern const int sv_sudoku_sizes[SV_SUDOKU_SIZE_COUNT];

typedef enum { SV_HOUSE_ROW, SV_HOUSE_COLUMN, SV_HOUSE_BOX, SV_HOUSE_KINDS } SvHouseKind;

// House `kind * size + i` is the i-th of its kind.
typedef struct {
    int size, box_rows, box_columns, cell_count, house_count;
    guint16 houses[SV_HOUSE_KINDS * SV_SUDOKU_MOST_SIZE][SV_SUDOKU_MOST_SIZE];
    guint8 houses_of[SV_SUDOKU_MOST_CELLS][SV_HOUSE_KINDS];
} SvSudokuShape;

// NULL unless the size is one of sv_sudoku_sizes. Shapes last for ever, and compare by address.
const SvSudokuShape *sv_sudoku_shape(int size);

typedef struct {
    const SvSudokuShape *shape;
    guint8 cells[SV_SUDOKU_MOST_CELLS];
} SvSudokuGrid;

SvSudokuGrid sv_sudoku_grid(const SvSudokuShape *shape, const guint8 *cells);
int sv_sudoku_count_filled(const SvSudokuShape *shape, const guint8 *cells);

// Bit d - 1 stands for digit d.
typedef guint32 SvDigits;

static inline SvDigits sv_digit_bit(int digit) {
    return 1u << digit >> 1;
}
static inline int sv_lowest_digit(SvDigits digits) {
    return __builtin_ctz(digits) + 1;
}
// Without an instruction for it, the compiler's own is a library call.
static inline int sv_count_digits(SvDigits digits) {
    digits -= digits >> 1 & 0x55555555;
    digits = (digits & 0x33333333) + (digits >> 2 & 0x33333333);
    return (int)(((digits + (digits >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24);
}
static inline gboolean sv_is_one_digit(SvDigits digits) {
    return digits && !(digits & (digits - 1));
}
static inline SvDigits sv_all_digits(const SvSudokuShape *shape) {
    return (1u << shape->size) - 1;
}

// Whether two different cells share a house.
gboolean sv_sudoku_are_peers(const SvSudokuShape *shape, int cell, int other);

// Marks each cell whose digit is repeated in one of its houses, and gives their number.
int sv_sudoku_find_clashes(const SvSudokuShape *shape, const guint8 *cells, guint8 *clashes);

// How many different digits a house holds.
int sv_sudoku_house_score(const SvSudokuShape *shape, const guint8 *cells, int house);

// "r4c7" and "row 4", counting from 1.
void sv_sudoku_append_cell_name(GString *out, const SvSudokuShape *shape, int cell);
void sv_sudoku_append_house_name(GString *out, const SvSudokuShape *shape, int house);

// The checker, which shares no code with the solvers: does `solution` obey the rules, and keep
// every given?
gboolean sv_sudoku_check(const SvSudokuShape *shape, const guint8 *givens, const guint8 *solution);
