// Solving a constraint problem, as a job.
#pragma once

#include "engine/core/job.h"
#include "engine/csp/problem.h"
#include "kernels/csp/plan.h"

typedef enum { SV_CSP_FIRST, SV_CSP_ALL, SV_CSP_COUNT, SV_CSP_REDUCE, SV_CSP_EXPLAIN } SvCspGoal;
typedef enum {
    SV_CSP_METHOD_AUTO,
    SV_CSP_METHOD_FC,
    SV_CSP_METHOD_FLA,
    SV_CSP_METHOD_BT,
    SV_CSP_METHOD_CP,
    SV_CSP_METHOD_SAT

} SvCspMethod;
typedef enum {
    SV_CSP_ORDER_AUTO,
    SV_CSP_ORDER_GIVEN,
    SV_CSP_ORDER_DOM,
    SV_CSP_ORDER_DOMDEG,
    SV_CSP_ORDER_DOMWDEG
} SvCspOrder;
typedef enum {
    SV_CSP_CONSISTENCY_AUTO,
    SV_CSP_CONSISTENCY_NONE,
    SV_CSP_CONSISTENCY_ARC,
    SV_CSP_CONSISTENCY_PATH
} SvCspConsistency;

typedef struct {
    SvCspGoal goal;
    SvCspMethod method;
    SvCspOrder order;
    SvCspConsistency consistency;
    gboolean counts_checks;
    // While arc consistency is stepped, the arc to revise next: sv_csp_arc_code(), or 0.
    gint64 chosen_arc;
} SvCspOptions;

extern const SvOptionTable sv_csp_option_table;
extern const SvOption sv_csp_chosen_arc_option;

static inline gint64 sv_csp_arc_code(guint target, guint source) {
    return 1 + (gint64)target * SV_CSP_MOST_VARIABLES + source;
}

// The job has its own copy of the problem. Each of its results is one or more checked solutions,
// as a gint64 for every variable. With an objective, or looking for the fewest colours,
// SV_CSP_FIRST delivers ever better ones; the other goals ignore the objective.
SvJob *sv_csp_job_new(const SvCspProblem *problem, const SvJobOptions *common,
                      const SvCspOptions *options);

// Whether solutions are better or worse; and then a solution's objective value, or its number of
// colours.
static inline gboolean sv_csp_is_optimised(const SvCspProblem *problem) {
    return problem->objective || problem->wants_fewest_colours;
}
gint64 sv_csp_score(const SvCspProblem *problem, const gint64 *solution);

typedef enum {
    SV_CSP_UNKNOWN,
    SV_CSP_SATISFIABLE,
    SV_CSP_UNSATISFIABLE,
    SV_CSP_OPTIMUM
} SvCspStatus;

// What sv_job_answer() gives.
typedef struct {
    SvCspStatus status;
    char *count; // solutions, in decimal; after a stop, those known so far
    guint64 nodes, checks;
    gboolean counted_checks;
    gboolean hit_assumed_bounds; // the search ended, but proves nothing beyond them, and so counts
                                 // as stopped
    SvCspMethod method;          // as `auto` chose them
    SvCspOrder order;
    SvCspProblem *reduced; // for SV_CSP_REDUCE, unless it proved that there is no solution
    GArray *conflict;      // for SV_CSP_EXPLAIN: the guint indices of a minimal set of constraints
} SvCspAnswer;

// The steps that a followed job shows.
typedef enum {
    SV_CSP_STEP_SAMPLE, // not a step: where one team happens to be, at full speed
    SV_CSP_STEP_ARC,    // `variable` was revised against `other`
    SV_CSP_STEP_WIDE,   // `constraint` was revised
    SV_CSP_STEP_PATH,   // the pairs of `variable` and `other` were revised through `via`
    SV_CSP_STEP_END,    // not a step: the figures and the starting domains of a search that is over
    SV_CSP_STEP_ASSIGN, // `variable` was given `value`
    SV_CSP_STEP_REFUTE, // `value` was taken from `variable`
} SvCspStep;

typedef enum { SV_CSP_NODE_BRANCH, SV_CSP_NODE_FAILURE, SV_CSP_NODE_SOLUTION } SvCspNodeKind;

// The trace has an event for each node. Its kind is an SvCspNodeKind, with SV_CSP_EVENT_REFUTES
// for a refutation; the fields are the variable, the value's index, and the number of assignments
// above the node. SV_CSP_EVENT_ROOT starts each subtree. Both are followed by what they removed
// from the domains: a word's number, and the low and high halves of its bits. For a vast domain, a
// cut has the word's new number instead.
enum {
    SV_CSP_EVENT_REFUTES = 4,
    SV_CSP_EVENT_ROOT = 8,
    SV_CSP_EVENT_REMOVAL = 16,
    SV_CSP_EVENT_CUT = 32
};

// A snapshot. Absent variables and constraints are SV_NONE.
typedef struct {
    SvCspStep step;
    SvCspNodeKind node;
    guint32 variable, value, other, via,
        constraint; // after a failure, `other` or `constraint` caused it
    guint64 nodes, checks, traced_nodes;
    double solutions, share, seconds;
    gboolean counted_checks;
    float map[SV_MAP_BINS], depths[SV_DEPTH_BINS];
    guint32 variable_count, domain_words, waiting_count, pair_words;
    // Then the arrays below.
} SvCspSnapshot;

// Bit sets of value indices, each variable's starting on a new word: those left, and those that
// this step removed. A vast domain has two words instead: how many of its lowest and of its highest
// values are gone.
guint sv_csp_shown_words(const SvDomain *domain);
void sv_csp_fill_domains(const SvCspProblem *problem, guint64 *words);
static inline guint64 *sv_csp_snapshot_domains(const SvCspSnapshot *snapshot) {
    return (guint64 *)(snapshot + 1);
}
static inline guint64 *sv_csp_snapshot_removed(const SvCspSnapshot *snapshot) {
    return sv_csp_snapshot_domains(snapshot) + snapshot->domain_words;
}
// For a step of path consistency, four matrices with a row for each value of their first variable:
// (variable, other) before and after, (variable, via) and (via, other).
static inline guint64 *sv_csp_snapshot_pairs(const SvCspSnapshot *snapshot) {
    return sv_csp_snapshot_removed(snapshot) + snapshot->domain_words;
}
// The queue of arcs: each a target and a source, or SV_NONE and a constraint.
static inline guint32 *sv_csp_snapshot_waiting(const SvCspSnapshot *snapshot) {
    return (guint32 *)(sv_csp_snapshot_pairs(snapshot) + snapshot->pair_words);
}
static inline guint8 *sv_csp_snapshot_assigned(const SvCspSnapshot *snapshot) {
    return (guint8 *)(sv_csp_snapshot_waiting(snapshot) + 2 * snapshot->waiting_count);
}

static inline gsize sv_csp_snapshot_bytes(const SvCspSnapshot *snapshot) {
    return sizeof *snapshot +
           (2 * (gsize)snapshot->domain_words + snapshot->pair_words + snapshot->waiting_count) *
               sizeof(guint64) +
           snapshot->variable_count;
}
