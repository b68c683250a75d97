// Runs the A* of kernels/astar/search.h on the CPU or the GPU: it owns the memory, grows it as the
// searches need, and hands over the answers. One thread uses it at a time.
#pragma once

#include "engine/core/error.h"
#include "kernels/astar/layout.h"
#include "kernels/runtime/device.h"

// What SV_ASTAR_DEFINE makes in a .c file. A header declares it as `SvAstarSlice name;`.
typedef void SvAstarSlice(const SvAstarRun *run, uint32_t search);

// `route` has the words of answer->state_count states, from the start to the goal.
typedef void SvAstarAnswered(const SvAstarAnswer *answer, const guint64 *route, gpointer data);

typedef struct {
    SvAstarSlice *slice;
    SvKernel kernel;
    guint state_words;
    guint32 numbered_states; // how many there are, or 0 if states are hashed
    guint32 most_moves;      // from any state but the start
    gsize problem_bytes, query_bytes;

    SvStream *stream; // NULL for the CPU
    // How many queries are searched side by side, if memory allows: by a thread each, or by a block
    // of `block_threads` each. With `block_threads` 0, the searches share out the whole GPU.
    guint searches, block_threads;
    gsize most_bytes; // 0 is most of the GPU's free memory, or half of the computer's

    SvAstarAnswered *answered; // in the order in which they end
    gpointer data;
} SvAstarSetup;

typedef struct SvAstar SvAstar;

SvAstar *sv_astar_new(const SvAstarSetup *wanted);
void sv_astar_free(SvAstar *astar);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvAstar, sv_astar_free)

// Where the kernels can read these bytes: the bytes themselves on the CPU, and on the GPU a copy,
// which lasts until the end of the next batch if it `is_for_batch`, and otherwise until the end.
gconstpointer sv_astar_share(SvAstar *astar, gconstpointer bytes, gsize size,
                             gboolean is_for_batch);

// Starts a batch, once the last is done. The problem and the queries are shared as above, so on
// the CPU they must last; pointers in them must suit the backend.
void sv_astar_begin(SvAstar *astar, gconstpointer problem, gconstpointer queries, guint count);
gboolean sv_astar_is_done(const SvAstar *astar);

// Works for a slice, or if it `steps`, until the next round of expansions is planned. Rounds take
// the open nodes whose f is within `band` of the lowest. Fails when memory runs out or the GPU
// does.
gboolean sv_astar_advance(SvAstar *astar, guint64 band, gboolean steps, GError **error);

// The nodes expanded for all queries so far.
guint64 sv_astar_expanded(const SvAstar *astar);

// The rest is for watching the first search between slices. What it held outlasts its answer.
const SvAstarSearch *sv_astar_search(const SvAstar *astar);
// Appends the first `most` SvAstarNode of a pile. The next round takes the near pile's first
// `take`. A node whose g is above the table's has been reached more cheaply since.
void sv_astar_read_pile(SvAstar *astar, SvAstarArray pile, guint most, GArray *nodes);
// For numbered states: the g of each, or SV_ASTAR_NONE.
void sv_astar_read_costs(SvAstar *astar, guint64 *costs);
