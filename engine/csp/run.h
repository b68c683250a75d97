// One run of the solver on one problem: what its phases share.
#pragma once

#include "engine/csp/compile.h"
#include "engine/csp/solve.h"

#include <gmp.h>
#include <stdatomic.h>

typedef struct SvCspRace SvCspRace;

typedef struct SvCspRun {
    SvJob *job;
    const SvCspProblem *problem;
    SvCspOptions options; // with `auto` resolved, once compiled
    gboolean is_quiet;    // an inner run, which shows and delivers nothing
    GError **error;
    double deadline;        // by sv_now(), or 0 for none
    struct SvCspRun *outer; // takes the solutions of this one round
    SvCspRace *race;

    SvCspCompiled *compiled; // for the bit-set search
    guint domain_words;
    guint64 *domains;    // before the search, as snapshots have them
    gboolean is_refuted; // without any search
    SvCspProblem *reduced;

    GMutex lock;      // for the tally and the witness, while there are racers
    SvCspTally tally; // the map is that of the search in hand
    guint64 checks, traced_nodes, gpu_nodes;
    _Atomic guint64 rival_nodes;
    gboolean missed_checks; // some work was done without counting them
    gint64 *witness;        // the first solution, or the best
    _Atomic gint64
        most_cost; // that a better one may have; the cost of what is maximised is its negation
    atomic_bool has_witness, is_unsound, had_gpu_rival;
    mpz_t count;
} SvCspRun;

void sv_csp_run_init(SvCspRun *run, SvJob *job, const SvCspProblem *problem, GError **error);
void sv_csp_run_clear(SvCspRun *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SvCspRun, sv_csp_run_clear)

// With the searches that suit the options and the problem.
SvOutcome sv_csp_run(SvCspRun *run);
// Compiles, enforces consistency and, unless the goal is to reduce, searches. There must be no
// objective.
SvOutcome sv_csp_run_bit_sets(SvCspRun *run);
// Whether forward checking in the dense kernel is the best search.
gboolean sv_csp_is_dense(const SvCspProblem *problem, SvCspGoal goal);

// Checks a solution and delivers it, if it is the first, a better one or one of all. FALSE if it
// fails the check. For any thread.
gboolean sv_csp_offer(SvCspRun *run, const gint64 *values);
// Gives the cost that a better one may have.
gint64 sv_csp_copy_witness(SvCspRun *run, gint64 *values);
SvOutcome sv_csp_fail_check(const SvCspRun *run);

void sv_csp_clear_map(SvCspRun *run);
double sv_csp_share_done(SvCspRun *run);
// An SV_CSP_EVENT_REMOVAL or SV_CSP_EVENT_CUT.
void sv_csp_emit_change(SvJob *job, guint32 kind, guint32 word, guint64 bits);

// Whether this run should now go one step at a time, and the wait before each. FALSE means stop.
gboolean sv_csp_is_followed(const SvCspRun *run);
gboolean sv_csp_await_step(SvCspRun *run);
// Between slices at full speed.
gboolean sv_csp_checkpoint(SvCspRun *run);
gboolean sv_csp_wants_snapshot(const SvCspRun *run);

// A snapshot with the run's figures and these domains, to fill in and then publish.
SvCspSnapshot *sv_csp_snapshot_new(SvCspRun *run, SvCspStep step, const guint64 *domains,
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
