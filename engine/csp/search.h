// One search tree, shared among CPU threads, the GPU and the team that a client follows. All of
// them trade subtrees through one exchange.
#pragma once

#include "engine/csp/run.h"
#include "kernels/runtime/exchange.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct SvCspGpu SvCspGpu;

// A team on the CPU.
typedef struct {
    void *team;
    SvCspItem *item;
    guint16 *solutions;
    guint32 solution_count;
    gint32 budget; // what it gets through between two looks at the others
    SvCspTally tally;
} SvCspWorker;

typedef struct {
    SvCspRun *run;
    SvCspPlan plan, general_plan; // the same, unless the dense kernel is used
    SvCspAdvance *advance;
    SvExchange *exchange;
    SvCspWorker *workers, follower;
    int worker_count;
    SvCspGpu *gpu;
    double deadline;     // of this slice
    gboolean is_begging; // the follower has no work and waits for a gift

    // The part being searched: the variables that the root leaves open.
    const guint8 *is_outside;
    SvCspGoal goal;
    guint16 *witness;
    pthread_mutex_t lock;
    atomic_bool has_witness;
} SvCspSearch;

void sv_csp_search_init(SvCspSearch *search, SvCspRun *run, const float *weights);
void sv_csp_search_clear(SvCspSearch *search);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SvCspSearch, sv_csp_search_clear)

// Searches the root's tree for the search's goal, adding to the run's tally and witness.
SvOutcome sv_csp_explore(SvCspSearch *search, const SvCspItem *root);

gint64 *sv_csp_values_of(const SvCspSearch *search, const guint16 *solutions, guint count);
// Checks solutions and passes them on. Safe on any thread.
void sv_csp_accept(SvCspSearch *search, const guint16 *solutions, guint count);
// How many solutions a searcher should gather before it passes them on.
guint sv_csp_sink_capacity(const SvCspSearch *search, gsize bytes);
// Whether a searcher should return for this slice.
gboolean sv_csp_slice_is_over(const SvCspSearch *search);
void sv_csp_worker_init(SvCspWorker *worker, const SvCspSearch *search, const SvCspPlan *plan);
void sv_csp_add_tally(SvCspTally *sum, SvCspTally *emptied);

// Steps the follower for as long as the run is followed and there is work for it. FALSE means stop.
gboolean sv_csp_follow(SvCspSearch *search);
// Hands the follower's work back to the exchange.
void sv_csp_dismiss_follower(SvCspSearch *search);

SvCspGpu *sv_csp_gpu_new(SvCspSearch *search, SvStream *stream);
void sv_csp_gpu_free(SvCspGpu *gpu);
// The GPU's part in a slice.
void sv_csp_gpu_work(SvCspGpu *gpu);
// Moves its counts to the tally. FALSE after a failure.
gboolean sv_csp_gpu_report(SvCspGpu *gpu, SvCspTally *tally);
// Where one of its teams is, if any is busy.
gboolean sv_csp_gpu_peek(SvCspGpu *gpu, SvCspItem *item);
// Drops whatever work it holds.
void sv_csp_gpu_abandon(SvCspGpu *gpu);
