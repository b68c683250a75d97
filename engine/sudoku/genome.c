#include "engine/sudoku/genome.h"

typedef struct {
    guint gene, shift;
} SetPlace;

SvGenomeLayout sv_genome_layout(const SvSudokuShape *shape) {
    return shape->size == 9 ? (SvGenomeLayout)SV_NINE_LAYOUT
                            : (SvGenomeLayout)SV_WIDE_LAYOUT(shape->box_columns, shape->box_rows);
}

// Where the digits of one row or column of a box are kept.
static SetPlace place_of(SvGenomeLayout layout, int box, SvSide side, int line) {
    int sets_per_word = 32 / layout.set_bits;
    return (SetPlace){SV_GENE(layout, box, side, line / sets_per_word),
                      line % sets_per_word * layout.set_bits};
}

static const guint16 *cells_of_box(const SvSudokuShape *shape, int box) {
    return shape->houses[SV_HOUSE_BOX * shape->size + box];
}

void sv_habitat_init(SvHabitat *habitat, const SvSudokuShape *shape, const guint8 *givens) {
    SvGenomeLayout layout = sv_genome_layout(shape);
    *habitat = (SvHabitat){};
    for (int box = 0; box < shape->size; box++) {
        const guint16 *cells = cells_of_box(shape, box);
        SvDigits missing = sv_all_digits(shape);
        for (int i = 0; i < shape->size; i++)
            missing &= ~sv_digit_bit(givens[cells[i]]);
        for (int i = 0; i < shape->size; i++) {
            int digit = givens[cells[i]] ? givens[cells[i]] : sv_lowest_digit(missing);
            missing &= ~sv_digit_bit(digit);
            if (!givens[cells[i]])
                habitat->free_digits[box][habitat->free_counts[box]++] = digit - 1;
            SetPlace row = place_of(layout, box, SV_SIDE_ROWS, i / shape->box_columns);
            SetPlace column = place_of(layout, box, SV_SIDE_COLUMNS, i % shape->box_columns);
            habitat->genes[row.gene] |= sv_digit_bit(digit) << row.shift;
            habitat->genes[column.gene] |= sv_digit_bit(digit) << column.shift;
        }
    }
}

void sv_genome_decode(const SvSudokuShape *shape, const guint32 *column, guint stride,
                      guint8 *cells) {
    SvGenomeLayout layout = sv_genome_layout(shape);
    for (int box = 0; box < shape->size; box++) {
        SvDigits sets[SV_SIDES][SV_MOST_GROUPS] = {{0}};
        for (SvSide side = 0; side < SV_SIDES; side++) {
            for (int i = 0; i < (side == SV_SIDE_ROWS ? shape->box_rows : shape->box_columns);
                 i++) {
                SetPlace place = place_of(layout, box, side, i);
                sets[side][i] = column[(SV_ROW_GENES + place.gene) * stride] >> place.shift;
            }
        }
        const guint16 *cell = cells_of_box(shape, box);
        for (int row = 0; row < shape->box_rows; row++)
            for (int i = 0; i < shape->box_columns; i++)
                cells[*cell++] =
                    __builtin_ffs((int)(sets[SV_SIDE_ROWS][row] & sets[SV_SIDE_COLUMNS][i] &
                                        sv_all_digits(shape)));
    }
}
