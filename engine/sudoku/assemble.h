// Joins the lines of a file into puzzles. A faulty grid gives one error, and the next is read.
#pragma once

#include "engine/sudoku/list.h"
#include "engine/sudoku/scan.h"

// There is room for a rule that looks like an empty row beside each row.
enum { SV_MOST_PENDING_LINES = 2 * SV_SUDOKU_MOST_SIZE + 2 };

// Starts as zeros, but for the first field.
typedef struct {
    gboolean keeps_labels;
    char *title;
    SvLine rows[SV_MOST_PENDING_LINES];
    int row_count;
    gboolean follows_gap, is_double_spaced;
} SvAssembler;

void sv_assembler_add(SvAssembler *assembler, const SvLine *line, SvSudokuList *list);

// Ends the grid at hand, as a title or the end of the file does.
void sv_assembler_flush(SvAssembler *assembler, SvSudokuList *list);
void sv_assembler_clear(SvAssembler *assembler);
