// Depth-first search with propagation: for one solution or the best, with restarts; or through a
// share of all the solutions.
#pragma once

#include "engine/csp/cp/chooser.h"
#include "engine/csp/race.h"

typedef struct {
    SvLiteral literal;
    SvMarkOfTrail mark;
    bool is_trial;     // otherwise the opposite of a trial that failed
    bool is_given;     // its opposite is another searcher's
    guint64 rest, end; // where on the map of the tree the opposite's stretch starts and ends
    guint32 level;     // for a client that follows: how many trials were shown above it
} SvBranch;

typedef struct SvCpSearch SvCpSearch;

struct SvCpSearch {
    SvCspRacer *racer;
    SvCspRun *run;
    SvStore *store;
    SvChooser chooser;
    SV_LIST_OF(SvBranch) path;
    SvMarkOfTrail root;
    bool is_refuted;
    gint64 *values;                  // room for a solution
    guint64 position, end, reported; // on the map of the tree
    guint64 nodes, failures, nogood_literals;

    // What to do at a solution; false ends the descent. And what to do now and then between two
    // nodes.
    bool (*on_solution)(SvCpSearch *search);
    void (*between_nodes)(SvCpSearch *search);
    gpointer data;

    // For a client that follows.
    guint64 *before, *after;
    guint32 level, shown_from; // SV_NONE until a root has been shown
};

// Propagates at the root.
SvCpSearch *sv_cp_search_new(SvCspRacer *racer, const SvFlat *flat);
void sv_cp_search_free(SvCpSearch *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvCpSearch, sv_cp_search_free)

typedef enum { SV_CP_EXHAUSTED, SV_CP_CUT_OFF, SV_CP_ENDED_BY_SOLUTION, SV_CP_STOPPED } SvCpEnd;

// Goes on from a state that has been propagated, and `holds` or not, until so many more failures.
SvCpEnd sv_cp_descend(SvCpSearch *search, bool holds, guint64 failures);
void sv_cp_return_to_root(SvCpSearch *search);
// Puts the values of the problem's variables into `values`.
void sv_cp_read_solution(SvCpSearch *search);
void sv_cp_report(SvCpSearch *search);

// restarts.c: looks for a solution, and then for better ones, until the race is over.
void sv_cp_solve(SvCpSearch *search);
SvStrategy sv_cp_counting_strategy(const SvCpSearch *search);
// counting.c: counts or lists the solutions, with helpers. Whether it got through all of them.
gboolean sv_cp_count(SvCspRacer *lead, const SvFlat *flat);

// follow.c, for the lead. Before a branch is taken, and after it has been propagated. Waiting is
// FALSE for a stop.
gboolean sv_cp_await_step(SvCpSearch *search);
void sv_cp_show_step(SvCpSearch *search, const SvBranch *branch, bool holds);
void sv_cp_show_sample(SvCpSearch *search);
// The domains as snapshots have them.
void sv_cp_capture(const SvCpSearch *search, guint64 *words);
SvCspProblem *sv_cp_reduced_problem(const SvCpSearch *search);
