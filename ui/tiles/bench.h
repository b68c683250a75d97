// The Tiles workbench's state, which its files share. Its document is an SvTilePuzzles.
#pragma once

#include "engine/tiles/tiles.h"
#include "ui/table.h"
#include "ui/tiles/picture.h"
#include "ui/workbench.h"

enum { SV_TILES_TOOL_SLIDE, SV_TILES_TOOL_SWAP };

typedef struct {
    GtkWidget *section, *scale, *play, *moves;
    int position; // moves made, or -1 when the board in sight is not of the solution
    guint timer;
} SvTileReplay;

typedef struct {
    SvPage *page;
    SvCanvas *canvas, *bounds_plot, *solution_plot;
    AdwAnimation *motion;
    SvTileScene scene; // what is in sight
    char title[48];
    SvTileSpot cursor, picked; // the keyboard's place, and the first tile of a swap
    guint hovered;             // a tile, or 0
    guint current;

    GtkWidget *size, *goal_kind, *shuffle_moves, *verdict, *mend, *list;
    SvTable *table;

    gboolean wants_all, solves_all; // in the next run, and in this one
    guint solved_count;
    const SvTileSnapshot *snapshot;
    SvTileResult *results; // one for each board, once any is known
    SvTileAnswer *answer;  // of a run on the current board alone
    SvTileReplay replay;
} SvTileBench;

static inline const SvTilePuzzles *sv_tiles_document(const SvTileBench *bench) {
    return sv_page_document(bench->page);
}

static inline const SvTileBoard *sv_tiles_current(const SvTileBench *bench) {
    return &sv_tiles_document(bench)->items[bench->current].board;
}

// workbench.c. With no `shares`, they are worked out as far as that needs no table.
void sv_tiles_show_board(SvTileBench *bench, const SvTileBoard *board, const SvTileShares *shares,
                         const char *title);
void sv_tiles_show_current(SvTileBench *bench);

// editing.c
void sv_tiles_commit(SvTileBench *bench, const SvTileBoard *board, const SvTileGoal *goal,
                     const char *label);
// A goal of one's own has one size, so every board must have it.
gboolean sv_tiles_may_own_goal(const SvTileBench *bench);
// Two tiles whose swap makes the board in sight solvable, or unsolvable.
void sv_tiles_choose_mend(const SvTileBench *bench, guint cells[2]);
void sv_tiles_on_pointer(gpointer self, const SvPointer *pointer);
gboolean sv_tiles_on_key(gpointer self, guint key, GdkModifierType modifiers);

// panel.c
void sv_tiles_build_panel(SvTileBench *bench);
void sv_tiles_refresh_panel(SvTileBench *bench);

// plots.c
void sv_tiles_build_plots(SvTileBench *bench);

// replay.c
void sv_tiles_build_replay(SvTileBench *bench);
// The current board's result if it was solved, or NULL.
const SvTileResult *sv_tiles_solution(const SvTileBench *bench);
// Follows the solution, or its absence, and leaves the board in sight alone.
void sv_tiles_refresh_replay(SvTileBench *bench);
void sv_tiles_replay_to(SvTileBench *bench, int position);
void sv_tiles_play(SvTileBench *bench, gboolean plays);

// running.c
void sv_tiles_forget_results(SvTileBench *bench);
SvJob *sv_tiles_start(gpointer self, const SvJobOptions *common, gconstpointer options,
                      GError **error);
void sv_tiles_describe(gpointer self, SvRecipe *recipe);
void sv_tiles_show(gpointer self, GBytes *bytes);
void sv_tiles_take_result(gpointer self, GBytes *bytes);
void sv_tiles_finish(gpointer self, SvJob *job);
void sv_tiles_solve_all(SvTileBench *bench);
extern const SvExport sv_tiles_exports[];
