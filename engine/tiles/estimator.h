// A heuristic for one goal, ready for the kernels, with the tables that it needs.
#pragma once

#include "engine/tiles/partition.h"

typedef struct {
    SvTileBoard goal;
    SvTileGuide guide;
    SvTilePartition partition;
    SvTileDatabase *databases[SV_TILES_VIEWS * SV_TILES_MOST_GROUPS];
} SvTileEstimator;

// With pattern databases, it must be loaded before use.
SvTileEstimator *sv_tiles_estimator_new(const SvTileBoard *goal, SvTileHeuristic heuristic,
                                        SvTileTableSize size);
void sv_tiles_estimator_free(SvTileEstimator *estimator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvTileEstimator, sv_tiles_estimator_free)

// A guess at how long loading would take.
double sv_tiles_estimator_cost(const SvTileEstimator *estimator, int threads, gboolean on_gpu);
// Takes each table from the cache or builds it. FALSE with no error means that it was stopped.
gboolean sv_tiles_estimator_load(SvTileEstimator *estimator, SvJob *job, SvTileProgress *goes_on,
                                 gpointer data, GError **error);
const SvTileGuide *sv_tiles_estimator_upload(const SvTileEstimator *estimator, SvStream *gpu);

// The board must be solvable.
SvTileNode sv_tiles_node_of(const SvTileEstimator *estimator, const SvTileBoard *board);
SvTileBoard sv_tiles_board_of_node(const SvTileEstimator *estimator, const SvTileNode *node);

// What an estimate is made of. With tables, the mirror image may give more than their values.
typedef struct {
    guint8 estimate;
    guint8 shares[SV_TILES_MOST_CELLS];
    guint8 detours[SV_TILES_MOST_CELLS]; // the part of a share that is for stepping aside
    guint8 group_count;
    guint8 groups[SV_TILES_MOST_CELLS];
    guint8 values[SV_TILES_MOST_GROUPS]; // at least the shares of the group's tiles
} SvTileShares;

SvTileShares sv_tiles_shares(const SvTileEstimator *estimator, const SvTileBoard *board);
