// One or many puzzles: the list as it was read, which revisions share, and the games edited since.
#pragma once

#include "engine/sudoku/game.h"

typedef struct {
    SvSudokuList **list; // in a counted box
    GArray *edits;       // of SvSudokuPlayed
    guint touched;       // the puzzle of the last edit
} SvSudokuDocument;

// Takes over the list, which must not be empty.
SvSudokuDocument *sv_sudoku_document_new(SvSudokuList *list);
SvSudokuDocument *sv_sudoku_document_blank(int size);
SvSudokuDocument *sv_sudoku_document_edited(const SvSudokuDocument *document, guint index,
                                            const SvSudokuGame *game);
void sv_sudoku_document_free(gpointer document);

static inline const SvSudokuEntry *sv_sudoku_document_entry(const SvSudokuDocument *document,
                                                            guint index) {
    return &(*document->list)->entries[index];
}
static inline guint sv_sudoku_document_count(const SvSudokuDocument *document) {
    return (*document->list)->count;
}

// A puzzle that could not be read is an empty 9x9 game.
void sv_sudoku_document_game(const SvSudokuDocument *document, guint index, SvSudokuGame *game);
// All the givens as they are now.
SvSudokuList *sv_sudoku_document_puzzles(const SvSudokuDocument *document);

// For SvWorkbench.
gboolean sv_sudoku_document_recognises(const char *name, GBytes *bytes);
gpointer sv_sudoku_document_read(const char *name, GBytes *bytes, GError **error);
GBytes *sv_sudoku_document_write(const char *name, gconstpointer data, GError **error);
