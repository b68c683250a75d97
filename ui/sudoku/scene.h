// What the canvas shows: a puzzle being worked on or, beside it, a genetic run.
#pragma once

#include "engine/sudoku/analysis.h"
#include "engine/sudoku/game.h"
#include "engine/sudoku/logic.h"
#include "engine/sudoku/snapshot.h"
#include "ui/sudoku/board.h"

typedef struct {
    const SvSudokuGame *game;
    const SvDigits *marks;
    const guint8 *solution; // these two may be NULL
    const SvHint *hint;
    int selected; // a cell, or -1

    gboolean is_genetic;
    const SvSudokuSnapshot *snapshot; // NULL before a run
    gboolean shows_swaps;             // on the large grid, where a fast run would only flicker
    double motion; // from 0 to 1 while the swaps, or the pulse of a solution, play

    // While a puzzle is set; each may be NULL.
    const SvSudokuAnalysis *analysis;
    const guint8 *is_owed; // the empty cells that the symmetry wants a given in
} SvSudokuScene;

// The large grid.
SvBoardPlace sv_scene_board(const SvSudokuShape *shape);
SvRect sv_scene_bounds(const SvSudokuScene *scene);
void sv_scene_draw(SvPaint *paint, const SvSudokuScene *scene);

// The parts of a genetic run's scene.
SvRect sv_evolution_bounds(void);
void sv_evolution_draw_champion(SvPaint *paint, const SvSudokuScene *scene);
void sv_evolution_draw_panels(SvPaint *paint, const SvSudokuScene *scene);
// In the heat map, or -1.
int sv_evolution_population_at(const SvSudokuSnapshot *snapshot, double x, double y);
// In the map of agreement, or -1.
int sv_evolution_agreement_at(const SvSudokuShape *shape, double x, double y);
