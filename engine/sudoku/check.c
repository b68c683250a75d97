// The rules of Sudoku, stated once more and as plainly as speed allows.
#include "engine/sudoku/grid.h"

static inline __attribute__((always_inline)) gboolean
obeys_rules(int box_rows, int box_columns, const guint8 *givens, const guint8 *solution) {
    const int size = box_rows * box_columns;
    guint8 faults = 0;
    for (int cell = 0; cell < size * size; cell++)
        faults |=
            (solution[cell] > size) | ((givens[cell] != 0) & (givens[cell] != solution[cell]));
    if (faults)
        return FALSE;

    guint32 columns[SV_SUDOKU_MOST_SIZE] = {0}, in_every_house = ~0u;
    for (int top = 0; top < size; top += box_rows) {
        guint32 boxes[SV_SUDOKU_MOST_SIZE] = {0};
        for (int row = top; row < top + box_rows; row++) {
            guint32 in_row = 0;
            for (int column = 0; column < size; column++) {
                guint32 digit = 1u << solution[row * size + column];
                in_row |= digit;
                columns[column] |= digit;
                boxes[column / box_columns] |= digit;
            }
            in_every_house &= in_row;
        }
        for (int box = 0; box < box_rows; box++)
            in_every_house &= boxes[box];
    }
    for (int column = 0; column < size; column++)
        in_every_house &= columns[column];
    return in_every_house == (2u << size) - 2;
}

gboolean sv_sudoku_check(const SvSudokuShape *shape, const guint8 *givens, const guint8 *solution) {
    // With constant sizes the loops unroll, which matters for millions of grids.
    return shape->size == 9 ? obeys_rules(3, 3, givens, solution)
                            : obeys_rules(shape->box_rows, shape->box_columns, givens, solution);
}
