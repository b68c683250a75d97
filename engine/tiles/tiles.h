// The sliding-tile solver, as a job on an SvTilePuzzles. A step is one expanded node, or for A*
// one round of them.
#pragma once

#include "engine/core/job.h"
#include "engine/tiles/estimator.h"
#include "engine/tiles/puzzles.h"

typedef enum { SV_TILES_IDA, SV_TILES_ASTAR } SvTileMethod;

typedef struct {
    SvTileMethod method;
    SvTileHeuristic heuristic;
    SvTileTableSize tables;
    gint64 memory; // megabytes for A*
} SvTileOptions;

extern const SvOptionTable sv_tiles_option_table;
extern const SvSolver sv_tiles_solver;

// No 24-puzzle takes more than 205 moves.
enum { SV_TILES_MOST_MOVES = 207 };

typedef enum {
    SV_TILES_UNSOLVED,
    SV_TILES_SOLVED, // and checked
    SV_TILES_UNSOLVABLE,
    SV_TILES_UNREADABLE,
    SV_TILES_GIVEN_UP, // for want of memory
} SvTileStatus;

// Each of the job's results is an array of these. Boards come in order, each once; a job that is
// stopped gives the rest as they stand.
typedef struct {
    guint index;
    SvTileStatus status;
    guint length; // while unsolved, what it is known to need at least
    union {
        char moves[SV_TILES_MOST_MOVES + 1];
        char excuse[SV_TILES_MOST_MOVES + 1]; // for giving up
    };
} SvTileResult;

typedef struct {
    double table_share; // while tables are built; negative in the search
    guint index;        // of the board that the rest is about
    SvTileBoard board;  // the node in hand
    SvTileShares shares;
    guint depth, bound;
    guint64 expanded;
    guint64 held, round; // for A*: the nodes that it keeps, and those that it takes next
    guint64 by_bound[SV_TILES_MOST_MOVES + 1]; // when there is only one board
    double seconds;
} SvTileSnapshot;

typedef struct {
    guint64 expanded;
    guint64 most_held; // by A*, for one board
    char tables[sizeof((SvTilePartition){}.name)];
    // For a job that was watched while it solved one board: before each move, and at the goal.
    SvTileShares shares[SV_TILES_MOST_MOVES + 1];
} SvTileAnswer;

typedef enum { SV_TILES_AS_LINES, SV_TILES_AS_JSON, SV_TILES_AS_CSV } SvTileFormat;

const char *sv_tiles_format_heading(SvTileFormat format);
void sv_tiles_write_result(GString *out, SvTileFormat format, const SvTilePuzzle *puzzle,
                           const SvTileResult *result);
