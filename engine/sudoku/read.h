// Reads puzzles in any of the layouts that docs/sudoku.md lists, without being told which.
#pragma once

#include "engine/sudoku/list.h"

// Reads a file of any length a part at a time.
typedef struct SvSudokuReader SvSudokuReader;

// Reading is faster without labels.
SvSudokuReader *sv_sudoku_reader_open(const char *path, gboolean keeps_labels, GError **error);
void sv_sudoku_reader_close(SvSudokuReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvSudokuReader, sv_sudoku_reader_close)

// Adds to the list until it has about `wanted` entries or the file ends. A faulty puzzle is an
// entry; FALSE is for a file that cannot be read on, or that holds no puzzle.
gboolean sv_sudoku_reader_read(SvSudokuReader *reader, SvSudokuList *list, guint wanted,
                               GError **error);
gboolean sv_sudoku_reader_is_done(const SvSudokuReader *reader);
// How much of the file has been read, or a negative number if that is not known.
double sv_sudoku_reader_share(const SvSudokuReader *reader);

// All the puzzles of a text, with their labels.
SvSudokuList *sv_sudoku_parse(GBytes *bytes, GError **error);
