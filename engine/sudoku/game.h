// A puzzle as a person works on it: the givens, their entries and their pencil marks.
#pragma once

#include "engine/sudoku/list.h"

typedef struct {
    SvSudokuGrid givens;
    guint8 entries[SV_SUDOKU_MOST_CELLS]; // 0 in a given cell
    SvDigits marks[SV_SUDOKU_MOST_CELLS];
    SvSudokuRules rules;
} SvSudokuGame;

// The givens and the entries together.
SvSudokuGrid sv_game_digits(const SvSudokuGame *game);
gboolean sv_game_has_progress(const SvSudokuGame *game);

// Each takes 0 to clear the cell. An entry or a mark leaves a given alone, and a digit rubs itself
// out of its peers' marks.
void sv_game_set_given(SvSudokuGame *game, int cell, int digit);
void sv_game_set_entry(SvSudokuGame *game, int cell, int digit);
void sv_game_toggle_mark(SvSudokuGame *game, int cell, int digit);

// In the [Puzzle], [State] and [PencilMarks] sections of SadMan Sudoku, and those of sections.h.
// The label may be NULL.
void sv_game_append(GString *out, const SvSudokuGame *game, const char *label);

// A puzzle that was read without error, with its rules and no progress.
SvSudokuGame sv_game_of_entry(const SvSudokuList *list, guint index);

typedef struct {
    guint index; // in its list
    SvSudokuGame game;
} SvSudokuPlayed;

// An array of those for which the list's text has progress, which belongs to the puzzle above it.
GArray *sv_games_read_progress(const SvSudokuList *list, const char *text, GError **error);
