// What one line of a Sudoku file holds, judged on its own. assemble.h joins lines into grids.
#pragma once

#include "engine/sudoku/grid.h"

typedef enum {
    SV_LINE_GAP,   // nothing but spaces
    SV_LINE_RULE,  // part of a frame
    SV_LINE_TITLE, // words
    SV_LINE_CELLS, // a row, a whole puzzle, or a wrong number of cells
} SvLineKind;

// A symbol is a number, where the letter A is 10 and 0 is usually a blank; or one of these.
enum { SV_SYMBOL_BLANK = 100, SV_SYMBOL_STRAY };

typedef struct {
    SvLineKind kind;
    guint number;
    int count;
    guint8 symbols[SV_SUDOKU_MOST_CELLS];
    guint16 columns[SV_SUDOKU_MOST_CELLS];
    int puzzle_count;     // words that look like a whole puzzle, of which the cells are the first
    int cells_before_bar; // 0 if there is no "|" between cells
    gboolean is_packed;   // with nothing between the cells
    gboolean is_number;   // so it may be a count of puzzles rather than a row
    // '-' if dashes or stars stand for blanks, and ',' if empty fields do. A line of nothing else
    // may be an empty row or a rule.
    char filler;
    gboolean is_only_filler;
    // The rest of the line. It points into the text.
    const char *label;
    gsize label_length;
} SvLine;

void sv_sudoku_scan_line(const char *text, gsize length, SvLine *line);

// The shape whose whole grid has so many cells; or NULL.
const SvSudokuShape *sv_sudoku_shape_of_whole(int cell_count);
