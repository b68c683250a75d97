// An automaton that refuses a run of moves when a shorter run, or an equal one that sorts first,
// has the same effect and needs no more room (Taylor and Korf, 1993). So it keeps the first of the
// shortest routes to every board.
#pragma once

#include <glib.h>

typedef struct {
    guint length, state_count;
    guint16 *next_states; // by state and move; a search starts in state 0
    guint8 *useful_moves;
} SvTilePruning;

// Knows the runs of up to `length` moves, at most 12, that fit the board.
SvTilePruning *sv_tiles_pruning_new(guint width, guint height, guint length);
void sv_tiles_pruning_free(SvTilePruning *pruning);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvTilePruning, sv_tiles_pruning_free)
