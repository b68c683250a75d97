// Puzzles in the order of their file. One that could not be read keeps its place, with its error.
#pragma once

#include "engine/sudoku/rules.h"

typedef struct {
    const SvSudokuShape *shape; // NULL if there is an error
    guint offset;               // of its cells
    guint line;                 // 0 if it came from no file
    char *label;                // a title or comment, as valid UTF-8; or NULL
    GError *error;
    SvSudokuRules *rules; // NULL for the classic ones
} SvSudokuEntry;

typedef struct {
    SvSudokuEntry *entries;
    guint8 *cells;
    guint count, cell_count;
    guint capacity, cell_capacity;
} SvSudokuList;

SvSudokuList *sv_sudoku_list_new(void);
SvSudokuList *sv_sudoku_list_copy(const SvSudokuList *list);
void sv_sudoku_list_free(SvSudokuList *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvSudokuList, sv_sudoku_list_free)

// Keeps its memory.
void sv_sudoku_list_empty(SvSudokuList *list);

// Takes over the label, and gives the new puzzle's cells for the caller to fill.
guint8 *sv_sudoku_list_add(SvSudokuList *list, const SvSudokuShape *shape, guint line, char *label);
void sv_sudoku_list_add_grid(SvSudokuList *list, const SvSudokuGrid *grid,
                             const SvSudokuRules *rules);
void sv_sudoku_entry_set_rules(SvSudokuEntry *entry, const SvSudokuRules *rules);
void sv_sudoku_list_add_error(SvSudokuList *list, SvErrorCode code, SvPlace place,
                              const char *format, ...) G_GNUC_PRINTF(4, 5);

static inline guint8 *sv_sudoku_list_cells(const SvSudokuList *list, guint index) {
    return list->cells + list->entries[index].offset;
}
