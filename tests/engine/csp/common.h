// What the constraint tests share.
#pragma once

#include "engine/csp/check.h"
#include "engine/csp/formats.h"
#include "engine/csp/ranges.h"
#include "engine/csp/solve.h"
#include "tests/support.h"

static inline guint below(GRand *random, guint bound) {
    return g_rand_int_range(random, 0, (gint32)bound);
}

// By brute force, for 16 variables at most.
guint count_and_optimise(const SvCspProblem *problem, gint64 *best);
guint count_by_brute_force(const SvCspProblem *problem);

typedef struct {
    SvJob *job;
    const SvCspAnswer *answer;
    guint solutions; // distinct ones delivered
    gint64 cost;     // of the last
} Solved;

static inline void clear_solved(Solved *solved) {
    sv_job_free(solved->job);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Solved, clear_solved)

Solved solve(const SvCspProblem *problem, SvBackend backend, SvCspOptions options);
void assert_solves(const SvCspProblem *problem, SvBackend backend, SvCspOptions options,
                   guint expected);

SvCspProblem *read_text(const char *text);
// From the insides of XCSP3's two sections.
SvCspProblem *read_model(const char *variables, const char *constraints);

void add_global_tests(void);
void add_format_tests(void);
