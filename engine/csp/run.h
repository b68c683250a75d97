// One run of the solver on one problem: what its phases share.
#pragma once

#include "engine/csp/compile.h"
#include "engine/csp/solve.h"

#include <gmp.h>

typedef struct {
    SvJob *job;
    const SvCspProblem *problem;
    SvCspOptions options; // with `auto` resolved, once compiled
    gboolean is_quiet;    // an inner run, which shows and delivers nothing
    GError **error;

    SvCspCompiled *compiled;
    SvCspTally tally; // the map is that of the search in hand
    guint64 checks, traced_nodes, gpu_nodes;
    gboolean missed_checks; // some work was done without counting them
    guint16 *witness;       // a solution, once `count` is not zero
    mpz_t count;
} SvCspRun;

void sv_csp_run_init(SvCspRun *run, SvJob *job, const SvCspProblem *problem, GError **error);
void sv_csp_run_clear(SvCspRun *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SvCspRun, sv_csp_run_clear)

// Compiles, enforces consistency and, unless the goal is to reduce, searches.
SvOutcome sv_csp_run(SvCspRun *run);

// Whether this run should now go one step at a time, and the wait before each. FALSE means stop.
gboolean sv_csp_is_followed(const SvCspRun *run);
gboolean sv_csp_await_step(SvCspRun *run);
// Between slices at full speed.
gboolean sv_csp_checkpoint(SvCspRun *run);
gboolean sv_csp_wants_snapshot(const SvCspRun *run);

// A snapshot with the run's figures and these domains, to fill in and then publish.
SvCspSnapshot *sv_csp_snapshot_new(const SvCspRun *run, SvCspStep step, const guint64 *domains,
                                   guint waiting_count, guint pair_words);
void sv_csp_publish(const SvCspRun *run, SvCspSnapshot *snapshot);

// The phases. The two consistencies narrow the compiled domains, or refute the problem.
SvOutcome sv_csp_enforce_arcs(SvCspRun *run, gboolean shows_steps);
SvOutcome sv_csp_enforce_paths(SvCspRun *run);
SvOutcome sv_csp_search(SvCspRun *run);

// The problem with the domains, and after path consistency the pairs, that are left.
SvCspProblem *sv_csp_reduced_problem(const SvCspRun *run);

// A plan for the general kernel, and memory for one of its teams.
SvCspPlan sv_csp_general_plan(const SvCspCompiled *compiled, SvCspLook look);
void *sv_csp_team_new(const SvCspPlan *plan);
// Whether the dense kernel can take the network; and turning a plan into one for it, whose rows
// and scales are the caller's to free.
gboolean sv_csp_fits_dense(const SvCspCompiled *compiled);
void sv_csp_make_plan_dense(SvCspPlan *plan, const SvCspCompiled *compiled, const float *weights);
gsize sv_csp_dense_row_bytes(const SvCspPlan *plan);
