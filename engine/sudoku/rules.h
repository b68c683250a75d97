// The rules of diagonal, jigsaw and killer Sudoku, in any mixture. All zeros are the classic ones.
#pragma once

#include "engine/core/error.h"
#include "engine/sudoku/grid.h"

enum { SV_SUDOKU_MOST_SUM = SV_SUDOKU_MOST_SIZE * (SV_SUDOKU_MOST_SIZE + 1) / 2 };

// Plain data without padding, so equal rules have equal bytes.
typedef struct {
    guint16 cages[SV_SUDOKU_MOST_CELLS];  // 1 + the first cell of each cell's cage, or 0
    guint16 sums[SV_SUDOKU_MOST_CELLS];   // at a cage's first cell; 0 leaves the sum open
    guint8 regions[SV_SUDOKU_MOST_CELLS]; // in place of the boxes, from 1; or all 0
    guint8 has_diagonals;
} SvSudokuRules;

// Wherever rules are only read, NULL means the classic ones.
gboolean sv_rules_are_classic(const SvSudokuRules *rules);
gboolean sv_rules_have_cages(const SvSudokuRules *rules);
// From 0.
int sv_rules_region(const SvSudokuRules *rules, const SvSudokuShape *shape, int cell);
int sv_rules_region_size(const SvSudokuRules *rules, const SvSudokuShape *shape, int region);
// Fails unless every region has as many cells as a row, which it need not while it is drawn.
gboolean sv_rules_are_whole(const SvSudokuRules *rules, const SvSudokuShape *shape, GError **error);

// Cells whose digits differ and, unless `sum` is 0, add up to that.
typedef struct {
    int count, sum;
    guint16 cells[SV_SUDOKU_MOST_SIZE];
} SvSudokuGroup;

// An array of them: rows, columns, regions and diagonals, and then cages. A region of too many
// cells is left out.
GArray *sv_rules_groups(const SvSudokuRules *rules, const SvSudokuShape *shape);

gboolean sv_rules_are_peers(const SvSudokuRules *rules, const SvSudokuShape *shape, int cell,
                            int other);
// The digits that no peer of the cell holds.
SvDigits sv_rules_candidates(const SvSudokuRules *rules, const SvSudokuGrid *grid, int cell);
// Marks repeated digits, and the digits of cages that miss their sums, and gives their number.
int sv_rules_find_clashes(const SvSudokuRules *rules, const SvSudokuShape *shape,
                          const guint8 *cells, guint8 *clashes);

// Each puts cell `to` with cell `from`. A cell without a cage starts one; FALSE if its cage is
// full.
void sv_rules_extend_region(SvSudokuRules *rules, const SvSudokuShape *shape, int from, int to);
gboolean sv_rules_extend_cage(SvSudokuRules *rules, const SvSudokuShape *shape, int from, int to);
void sv_rules_set_sum(SvSudokuRules *rules, int cell, int sum);
void sv_rules_remove_cage(SvSudokuRules *rules, int cell);

// The checker, as sv_sudoku_check() is for the classic rules.
gboolean sv_sudoku_check_by_rules(const SvSudokuShape *shape, const SvSudokuRules *rules,
                                  const guint8 *givens, const guint8 *solution);
