// A file of boards, with their goal. docs/tiles.md has the format.
#pragma once

#include "engine/core/error.h"
#include "engine/tiles/board.h"

typedef struct {
    SvTileBoard board; // its width is 0 when it could not be read
    guint line;
    GError *error;
} SvTilePuzzle;

// The tiles in order, at any size, unless `board` has a width.
typedef struct {
    gboolean blank_first;
    SvTileBoard board;
} SvTileGoal;

typedef struct {
    SvTilePuzzle *items;
    guint count;
    SvTileGoal goal;
} SvTilePuzzles;

// Takes "first" or "last".
gboolean sv_tiles_goal_from_name(const char *name, SvTileGoal *goal);
SvTileBoard sv_tiles_goal_for(const SvTileGoal *goal, const SvTileBoard *board);

SvTilePuzzles *sv_tiles_puzzles_new(const SvTileBoard *boards, guint count, SvTileGoal goal);
SvTilePuzzles *sv_tiles_puzzles_copy(const SvTilePuzzles *puzzles);
void sv_tiles_puzzles_free(SvTilePuzzles *puzzles);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvTilePuzzles, sv_tiles_puzzles_free)

// A bad board keeps its place, with its error. `goal`, if not NULL, overrides the file's.
SvTilePuzzles *sv_tiles_puzzles_read(GBytes *bytes, const SvTileGoal *goal, GError **error);
// The same, but any bad board is a failure.
SvTilePuzzles *sv_tiles_puzzles_read_all(GBytes *bytes, GError **error);
void sv_tiles_puzzles_write(const SvTilePuzzles *puzzles, GString *out);
