// The rules of Sudoku, stated once more and as plainly as speed allows.
#include "engine/sudoku/rules.h"

static inline __attribute__((always_inline)) gboolean obeys_rules(int box_rows, int box_columns,
                                                                  const guint8 *givens,
                                                                  const guint8 *solution) {
    const int size = box_rows * box_columns;
    guint8 faults = 0;
    for (int cell = 0; cell < size * size; cell++)
        faults |=
            (solution[cell] > size) | ((givens[cell] != 0) & (givens[cell] != solution[cell]));
    if (faults)
        return FALSE;

    guint32 columns[SV_SUDOKU_MOST_SIZE] = {}, in_every_house = ~0u;
    for (int top = 0; top < size; top += box_rows) {
        guint32 boxes[SV_SUDOKU_MOST_SIZE] = {};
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

static gboolean must_differ(const SvSudokuShape *shape, const SvSudokuRules *rules, int one,
                            int other) {
    int size = shape->size, y1 = one / size, x1 = one % size, y2 = other / size, x2 = other % size;
    gboolean share_box = y1 / shape->box_rows == y2 / shape->box_rows &&
                         x1 / shape->box_columns == x2 / shape->box_columns;
    gboolean share_diagonal =
        (x1 == y1 && x2 == y2) || (x1 + y1 == size - 1 && x2 + y2 == size - 1);
    return y1 == y2 || x1 == x2 ||
           (rules->regions[0] ? rules->regions[one] == rules->regions[other] : share_box) ||
           (rules->has_diagonals && share_diagonal) ||
           (rules->cages[one] && rules->cages[one] == rules->cages[other]);
}

gboolean sv_sudoku_check_by_rules(const SvSudokuShape *shape, const SvSudokuRules *rules,
                                  const guint8 *givens, const guint8 *solution) {
    if (!rules)
        return sv_sudoku_check(shape, givens, solution);
    for (int cell = 0; cell < shape->cell_count; cell++) {
        int sum = 0;
        for (int other = 0; other < shape->cell_count; other++) {
            sum += rules->cages[other] == cell + 1 ? solution[other] : 0;
            if (other < cell && solution[other] == solution[cell] &&
                must_differ(shape, rules, cell, other))
                return FALSE;
        }
        if (solution[cell] < 1 || solution[cell] > shape->size ||
            (givens[cell] && givens[cell] != solution[cell]) ||
            (rules->sums[cell] && rules->sums[cell] != sum))
            return FALSE;
    }
    return TRUE;
}
