// Drawing a board beside its goal.
#pragma once

#include "engine/tiles/estimator.h"
#include "ui/paint.h"

typedef struct {
    SvTileBoard board, goal;
    SvTileBoard before; // where the tiles are sliding from
    double motion;      // from 0 there to 1
    gboolean has_shares;
    SvTileShares shares;
    SvTileHeuristic heuristic;
    guint in_hand;        // a tile, or 0
    guint32 faulty_tiles; // a bit for each
    const char *title;
} SvTileScene;

// A cell of the board or of the goal.
typedef struct {
    gboolean is_in_goal;
    int cell; // -1 is none
} SvTileSpot;

SvRect sv_tiles_scene_bounds(void);
SvRect sv_tiles_spot_rect(const SvTileBoard *board, SvTileSpot spot);
SvTileSpot sv_tiles_spot_at(const SvTileBoard *board, double x, double y);

void sv_tiles_draw_scene(SvPaint *paint, const SvTileScene *scene);
// Only the board, as large as fits.
void sv_tiles_draw_board(SvPaint *paint, const SvTileScene *scene, SvRect within);
