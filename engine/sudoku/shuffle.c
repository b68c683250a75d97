#include "engine/sudoku/shuffle.h"

void sv_dice_order(SvDice *dice, int *order, int count) {
    for (int i = 0; i < count; i++) {
        int other = sv_dice_below(dice, i + 1);
        order[i] = other < i ? order[other] : i;
        order[other] = i;
    }
}

void sv_sudoku_relabel(const SvSudokuShape *shape, guint8 *cells, SvDice *dice) {
    int labels[SV_SUDOKU_MOST_SIZE + 1] = {-1};
    sv_dice_order(dice, labels + 1, shape->size);
    for (int cell = 0, count = shape->cell_count; cell < count; cell++)
        cells[cell] = labels[cells[cell]] + 1;
}

// An order of lines that keeps each group of them together.
static void order_lines(SvDice *dice, int *lines, int size, int group_size) {
    int groups[SV_SUDOKU_MOST_SIZE] = {};
    sv_dice_order(dice, groups, size / group_size);
    for (int group = 0; group < size / group_size; group++) {
        int *members = lines + group * group_size;
        sv_dice_order(dice, members, group_size);
        for (int i = 0; i < group_size; i++)
            members[i] += groups[group] * group_size;
    }
}

void sv_sudoku_shuffle(const SvSudokuShape *shape, guint8 *cells, SvDice *dice) {
    const SvSudokuGrid original = sv_sudoku_grid(shape, cells);
    const int size = shape->size;
    int rows[SV_SUDOKU_MOST_SIZE] = {}, columns[SV_SUDOKU_MOST_SIZE] = {};
    order_lines(dice, rows, size, shape->box_rows);
    order_lines(dice, columns, size, shape->box_columns);
    gboolean transposes = shape->box_rows == shape->box_columns && sv_dice_below(dice, 2);
    for (int row = 0; row < size; row++)
        for (int column = 0; column < size; column++)
            cells[transposes ? column * size + row : row * size + column] =
                original.cells[rows[row] * size + columns[column]];
    sv_sudoku_relabel(shape, cells, dice);
}

// Two lines of a band or stack trade the digits at some position, and then at each further position
// where that has made a digit appear twice. The grid stays solved, but is seldom equivalent.
static void trade_cycle(SvSudokuGrid *grid, SvDice *dice) {
    const SvSudokuShape *shape = grid->shape;
    SvHouseKind kind = sv_dice_below(dice, 2);
    int group_size = kind == SV_HOUSE_ROW ? shape->box_rows : shape->box_columns;
    int line = sv_dice_below(dice, shape->size);
    int partner = line - line % group_size + sv_dice_below(dice, group_size);
    const guint16 *these = shape->houses[kind * shape->size + line];
    const guint16 *those = shape->houses[kind * shape->size + partner];
    for (int at = sv_dice_below(dice, shape->size); at < shape->size;) {
        guint8 incoming = grid->cells[those[at]];
        grid->cells[those[at]] = grid->cells[these[at]];
        grid->cells[these[at]] = incoming;
        int twin = 0;
        while (twin < shape->size && (twin == at || grid->cells[these[twin]] != incoming))
            twin++;
        at = twin;
    }
}

SvSudokuGrid sv_sudoku_random_solution(const SvSudokuShape *shape, SvDice *dice) {
    SvSudokuGrid grid = {shape};
    for (int cell = 0; cell < shape->cell_count; cell++) {
        int row = cell / shape->size;
        int shift = row % shape->box_rows * shape->box_columns + row / shape->box_rows;
        grid.cells[cell] = (cell + shift) % shape->size + 1;
    }
    for (int i = 0; i < 4 * shape->cell_count; i++)
        trade_cycle(&grid, dice);
    sv_sudoku_shuffle(shape, grid.cells, dice);
    return grid;
}
