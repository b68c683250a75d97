// Runs the rounds of kernels/tiles/deepen.h on either backend: one pass of IDA*, for many boards.
#pragma once

#include "engine/tiles/estimator.h"
#include "engine/tiles/pruning.h"

enum { SV_TILES_MOST_ROOTS = 8192 };

#define SV_TILES_NO_ROUTE G_MAXUINT64

typedef struct SvTileSearch SvTileSearch;

// The estimator must outlast it. `gpu` may be NULL.
SvTileSearch *sv_tiles_search_new(const SvTileEstimator *estimator, int threads, SvStream *gpu);
void sv_tiles_search_free(SvTileSearch *search);

// Before a pass: takes a copy of the automaton, unless it has one of that length.
void sv_tiles_search_prune(SvTileSearch *search, const SvTilePruning *pruning);

// Looks for a route from each root that is no longer than its bound. None may be the goal.
void sv_tiles_search_begin(SvTileSearch *search, const SvTileNode *roots, const guint8 *bounds,
                           guint count);
gboolean sv_tiles_search_is_over(const SvTileSearch *search);
// The node that would be expanded next.
SvTileNode sv_tiles_search_peek(SvTileSearch *search);
// Works for a slice, or on that one node. Gives how many nodes it expanded.
guint64 sv_tiles_search_advance(SvTileSearch *search, gboolean by_one_node);
// For each root, the `route` of its first goal node, or SV_TILES_NO_ROUTE.
const guint64 *sv_tiles_search_routes(SvTileSearch *search);
