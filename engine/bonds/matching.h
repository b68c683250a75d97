// Maximum matchings of a general graph, two ways. `mates` has each vertex's partner or SV_NOBODY.
// Both are quickest when vertices that are near in the graph are near in number.
#pragma once

#include "engine/bonds/adjacency.h"
#include "engine/core/job.h"

typedef enum {
    SV_MATCH_GREEDY,    // two vertices were paired
    SV_MATCH_FORCED,    // the same, and the first had no other choice
    SV_MATCH_BLOSSOM,   // the vertices of an odd cycle were shrunk into one
    SV_MATCH_PATH,      // an augmenting path was found, and is still to be flipped
    SV_MATCH_FLIPPED,   // that path after the flip
    SV_MATCH_INVERTING, // the Tutte matrix was pivoted on these vertices
    SV_MATCH_INVERTED,
    SV_MATCH_FIXED, // Rabin-Vazirani took this pair
} SvMatchStepKind;

typedef struct {
    SvMatchStepKind kind;
    const guint32 *vertices;
    guint32 vertex_count;
    const guint32 *mates;
    const SvTutte *tutte; // with its picture, or NULL
} SvMatchStep;

typedef struct {
    SvJob *job;             // may be NULL
    gboolean on_job_thread; // only then are the pool, the GPU, phases and pauses used
    // May be NULL. FALSE stops the matching.
    gboolean (*show)(gpointer data, const SvMatchStep *step);
    gpointer data;
    gboolean skips_sweep; // blossoms start from the matching as it is
} SvMatchContext;

// Rests while the job is paused. FALSE means stop.
gboolean sv_match_may_go_on(const SvMatchContext *context);

// Edmonds' blossom algorithm, going on from the matching in `mates`. FALSE if it was stopped.
gboolean sv_match_by_blossoms(const SvAdjacency *graph, guint32 *mates,
                              const SvMatchContext *context);

typedef struct {
    guint8 *missable; // for each vertex: some maximum matching leaves it out
    guint8 *usable;   // for each edge: some maximum matching has it
} SvMatchClasses;

// Rabin-Vazirani. It is wrong with a chance of about one in 2^29 for each vertex; a miss while
// matching is noticed, and the matrix drawn again. FALSE with no error means that it was stopped.
gboolean sv_match_by_tutte(const SvAdjacency *graph, guint32 *mates, const SvMatchClasses *classes,
                           const SvMatchContext *context, GError **error);
