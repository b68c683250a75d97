// What the methods share while a job runs. Boards of one size are taken a batch at a time.
#pragma once

#include "engine/tiles/search.h"
#include "engine/tiles/tiles.h"

typedef struct {
    SvJob *job;
    const SvTilePuzzles *puzzles;
    SvTileAnswer *answer;
    SvTileSnapshot snapshot;

    SvTileBoard goal;
    SvTileTableSize size; // of the estimator's tables
    SvTileEstimator *estimator;
    SvStream *gpu; // once the search has moved there
    SvTileSearch *search;
    SvTilePruning *pruning;

    SvTileResult *results; // of the batch
    guint count, delivered;
    // For guessing the work ahead: what earlier batches took with this estimator.
    guint64 measured_nodes;
    guint measured_boards;
} SvTileRun;

// A guess at the time for so many more nodes of the batch at hand, and for the batches after it.
double sv_tiles_run_seconds(const SvTileRun *run, double nodes_ahead);
// Moves to larger tables when they would pay. FALSE with no error means that it was stopped.
gboolean sv_tiles_run_equip(SvTileRun *run, double nodes_ahead, GError **error);
gboolean sv_tiles_run_is_equipped(const SvTileRun *run, double nodes_ahead);
// Whether the GPU has just become worth using. The search under way is then dropped.
gboolean sv_tiles_run_moves_to_gpu(SvTileRun *run, double nodes_ahead);

// Shows `node` as the one in hand.
void sv_tiles_run_show(SvTileRun *run, const SvTileResult *result, const SvTileNode *node);
void sv_tiles_run_count(SvTileRun *run, guint bound, guint64 expanded);
// Checks a result's moves, marks it solved, and delivers what is now complete.
gboolean sv_tiles_run_conclude(SvTileRun *run, SvTileResult *result, GError **error);
void sv_tiles_run_give_up(SvTileRun *run, SvTileResult *result, const char *excuse);

// The methods solve the batch's unsolved boards. FALSE with no error means that it was stopped.
gboolean sv_tiles_solve_by_deepening(SvTileRun *run, GError **error);
gboolean sv_tiles_solve_by_astar(SvTileRun *run, GError **error);
