// Solving as people do: hints that explain themselves, and ratings made of them.
#pragma once

#include "engine/core/options.h"
#include "engine/sudoku/candidates.h"

// Easiest first.
typedef enum {
    SV_TECHNIQUE_HIDDEN_SINGLE,
    SV_TECHNIQUE_NAKED_SINGLE,
    SV_TECHNIQUE_LOCKED_CANDIDATES,
    SV_TECHNIQUE_NAKED_PAIR,
    SV_TECHNIQUE_HIDDEN_PAIR,
    SV_TECHNIQUE_NAKED_TRIPLE,
    SV_TECHNIQUE_HIDDEN_TRIPLE,
    SV_TECHNIQUE_X_WING,
    SV_TECHNIQUE_SWORDFISH,
    SV_TECHNIQUE_XY_WING,
    SV_TECHNIQUE_BEYOND, // none of the above is enough
} SvTechnique;

typedef enum {
    SV_LEVEL_ANY,
    SV_LEVEL_EASY,
    SV_LEVEL_MEDIUM,
    SV_LEVEL_HARD,
    SV_LEVEL_EXPERT,
    SV_LEVEL_EXTREME,
} SvLevel;

extern const SvChoice sv_sudoku_levels[];

SvLevel sv_technique_level(SvTechnique technique);
SvTechnique sv_level_hardest(SvLevel level);
// In lower case: "hidden single".
const char *sv_technique_name(SvTechnique technique);

typedef struct {
    guint16 cell;
    SvDigits digits;
} SvRemoval;

typedef struct {
    SvTechnique technique;
    // The pattern: these digits in these cells. A single places its digit in its cell. An XY-wing
    // lists its pivot first.
    SvDigits digits;
    guint16 cells[9];
    int cell_count;
    // The houses that hold the pattern, and then as many that it acts on, if those are others.
    guint8 houses[6];
    int house_count;
    SvRemoval removals[3 * SV_SUDOKU_MOST_SIZE];
    int removal_count;
} SvHint;

// The easiest step, among techniques from `easiest` to `hardest`. FALSE if there is none.
gboolean sv_sudoku_find_hint(const SvSudokuState *state, SvTechnique easiest, SvTechnique hardest,
                             SvHint *hint);
void sv_sudoku_apply_hint(SvSudokuState *state, const SvHint *hint);

// One or two sentences, for the state in which the hint was found.
char *sv_sudoku_explain_hint(const SvSudokuState *state, const SvHint *hint);

// The hardest technique on the easiest way to the solution: SV_TECHNIQUE_BEYOND if those up to
// `hardest` do not reach it, as with any puzzle that has not exactly one.
SvTechnique sv_sudoku_rate(const SvSudokuShape *shape, const guint8 *givens, SvTechnique hardest);
// What a puzzle of that rating needs: "singles", "X-wing".
const char *sv_rating_name(SvTechnique rating);
