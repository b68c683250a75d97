// Grids and records as text, in layouts that read.h reads back.
#pragma once

#include "engine/sudoku/sudoku.h"

typedef enum {
    SV_LAYOUT_LINE, // digits and dots up to 9x9, and else numbers and dots with spaces between
    SV_LAYOUT_GRID, // rows, with rules between the boxes
    SV_LAYOUT_SDK,  // bare rows
    SV_LAYOUT_CSV,  // a row for each puzzle, under a header
    SV_LAYOUT_JSON, // an object on each line
} SvSudokuLayout;

// The layout that a file's suffix stands for, or `otherwise`.
SvSudokuLayout sv_sudoku_layout_of_path(const char *path, SvSudokuLayout otherwise);

// A line has no line end, and rows each have one. CSV and JSON get one word, with letters from 10.
void sv_sudoku_append_grid(GString *out, SvSudokuLayout layout, const SvSudokuShape *shape,
                           const guint8 *cells);

// "unique", "multiple", "unsolvable" and so on.
const char *sv_sudoku_status_name(SvSudokuStatus status);

typedef struct {
    SvSudokuLayout layout;
    SvSudokuOptions options; // which decide what a record has to tell
    gboolean explains;       // the steps of a human solution follow each record
} SvSudokuStyle;

// For SvSudokuReporter; `data` is an SvSudokuStyle.
void sv_sudoku_write_record(GString *out, const SvSudokuRecord *record, gconstpointer data);
