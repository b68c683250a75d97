// What the methods of finding routes have in common. A finder takes batches of trips.
#pragma once

#include "engine/astar/astar.h"
#include "engine/core/solver.h"
#include "engine/path/snapshot.h"

// A query whose two ends are free, on its way to an answer.
typedef struct {
    SvPathRoute *route; // the finder sets is_found, cost, expanded and turns
    GArray *states;     // the route as the search left it, until it is unfolded
    gboolean is_searched;
} SvPathTrip;

typedef struct SvPathFinder SvPathFinder;

// Each method's own struct begins with this.
struct SvPathFinder {
    SvJob *job;
    const SvPathMap *map;
    SvPathGrid grid;
    guint most_at_once; // searches

    // The trips must last until all are searched. `stream` is NULL for the CPU.
    void (*begin)(SvPathFinder *finder, SvStream *stream, SvPathTrip *trips, guint count);
    // Works for a slice, or for one step.
    gboolean (*advance)(SvPathFinder *finder, gboolean steps, GError **error);
    // Makes the turns of a searched trip from its states, on any thread.
    void (*unfold)(SvPathFinder *finder, SvPathTrip *trip);
    // Describes the first search.
    void (*look)(SvPathFinder *finder, SvPathSight *sight);
    guint64 (*expanded)(SvPathFinder *finder);
    void (*free)(SvPathFinder *finder);
};

// `base` has the first four fields. The graph's is NULL without an error if the job was stopped.
SvPathFinder *sv_path_cell_finder_new(const SvPathFinder *base, gboolean is_blind);
SvPathFinder *sv_path_jump_finder_new(const SvPathFinder *base);
SvPathFinder *sv_path_graph_finder_new(const SvPathFinder *base, guint query_count, GError **error);

// Tries a new jump finder on a few of the queries, to see whether they expand so few nodes each.
gboolean sv_path_jumps_are_few(SvPathFinder *finder, const GArray *queries, guint most_for_one);

// What tells apart the finders that run on kernels/astar.
typedef struct {
    gsize bytes;               // of its struct
    double cpu_band, gpu_band; // in the cheapest straight steps
    void (*begin)(SvPathFinder *finder, SvStream *stream, SvPathTrip *trips, guint count);
    void (*unfold)(SvPathFinder *finder, SvPathTrip *trip);
    void (*look)(SvPathFinder *finder, SvPathSight *sight);
    void (*clear)(SvPathFinder *finder);
} SvPathAstarKind;

// Their structs begin with this instead.
typedef struct {
    SvPathFinder finder;
    const SvPathAstarKind *kind;
    SvAstarSetup setup;
    SvAstar *astar;
    SvPathTrip *trips;
    guint64 expanded_elsewhere; // on another backend
    guint64 cpu_band, gpu_band;
} SvPathAstarFinder;

// Such a struct, with all but the `setup` and its own fields.
gpointer sv_path_astar_new(const SvPathFinder *base, const SvPathAstarKind *kind);
// Makes ready for a batch. TRUE if the A* is new, and so must be given its data.
gboolean sv_path_astar_begin(SvPathAstarFinder *self, SvStream *stream, SvPathTrip *trips);
// `points` are those of the first `count` states, as for sv_path_sight_fill().
void sv_path_astar_look(SvPathAstarFinder *self, SvPathSight *sight, const SvPathPoint *points,
                        gsize count);

// A finder by cells can also spread from many cells at once with no goal, as Dijkstra's algorithm.
SvAstar *sv_path_cell_finder_flood(SvPathFinder *finder, SvStream *stream, const guint32 *sources,
                                   guint count);

// A result of the jobs, which shares the routes' turns.
GBytes *sv_path_result_new(const SvPathRoute *routes, guint count);

// Adds a point to a route, or moves the last one on if they are in line.
void sv_path_turn_to(GArray *turns, SvPathPoint point);
