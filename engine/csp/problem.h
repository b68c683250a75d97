// A constraint satisfaction problem: what every format, the checker, the solver and the window
// share. Copying one is cheap. To solve it, see solve.h.
#pragma once

#include "engine/csp/constraint.h"
#include "engine/csp/domain.h"

enum { SV_CSP_MOST_VARIABLES = 1 << 22, SV_CSP_MOST_DIMENSIONS = 8 };
// A domain with more values is an interval to the solvers, and never a bit set.
enum { SV_CSP_MOST_VALUES = 1 << 16 };

// XCSP3's arrays. A cell is a variable with a name such as "x[2][0]"; some cells may be missing.
typedef struct {
    char *name;
    guint dimensions, sizes[SV_CSP_MOST_DIMENSIONS];
} SvCspArray;

typedef struct {
    char *name;
    SvDomain *domain;
    int array;  // -1 for a variable on its own
    guint cell; // row-major
    gboolean placed;
    double x, y; // where it is drawn
} SvCspVar;

// Variables of one stage are searched before those of the next.
typedef struct {
    guint variable, stage;
    enum { SV_PICK_FIRST, SV_PICK_FEWEST, SV_PICK_SMALLEST, SV_PICK_LARGEST } pick;
    enum { SV_TRY_LOWEST, SV_TRY_HIGHEST, SV_TRY_LOWER_HALF, SV_TRY_UPPER_HALF } value;
} SvCspBranching;

typedef struct {
    GArray *variables;          // of SvCspVar
    GPtrArray *constraints;     // of SvCspConstraint
    GArray *arrays;             // of SvCspArray
    GPtrArray *symbols;         // the name of value SV_CSP_FIRST_SYMBOL + i
    GHashTable *symbol_numbers; // from a name to i + 1
    // A graph to colour, with colours from 1 that are interchangeable; and whether the fewest are
    // wanted, in which case the domains are only an upper bound.
    gboolean is_colouring, wants_fewest_colours;
    // What to make least or greatest, or NULL: an expression; or a sum, minimum, maximum or number
    // of values without its condition.
    SvCspConstraint *objective;
    gboolean maximises;
    // Some variable was declared without bounds and has been given some, so a search proves nothing
    // beyond them.
    gboolean has_assumed_bounds;
    gboolean assumes_only_worst_cost; // which takes nothing from an optimum
    GArray *branchings; // of SvCspBranching: the order of search that the file suggests

} SvCspProblem;

SvCspProblem *sv_csp_problem_new(void);
SvCspProblem *sv_csp_problem_copy(const SvCspProblem *problem);
void sv_csp_problem_free(SvCspProblem *problem);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvCspProblem, sv_csp_problem_free)

static inline SvCspVar *sv_csp_variable(const SvCspProblem *problem, guint index) {
    return &g_array_index(problem->variables, SvCspVar, index);
}

static inline const SvCspConstraint *sv_csp_constraint(const SvCspProblem *problem, guint index) {
    return problem->constraints->pdata[index];
}

// Both give the new index. The problem takes over the constraint, and its own reference to the
// domain.
guint sv_csp_add_variable(SvCspProblem *problem, const char *name, const SvDomain *domain);
guint sv_csp_add_constraint(SvCspProblem *problem, SvCspConstraint *constraint);

// Adds an array without cells, and then one of its cells.
int sv_csp_add_array(SvCspProblem *problem, const char *name, const guint *sizes, guint dimensions);
guint sv_csp_add_cell(SvCspProblem *problem, int array, guint cell, const SvDomain *domain);

// Removes the variables whose flag is set, and the constraints on them; all different only loses
// the terms concerned. Later indices move down.
void sv_csp_remove_variables(SvCspProblem *problem, const gboolean *doomed);
void sv_csp_remove_constraint(SvCspProblem *problem, guint index);
void sv_csp_replace_constraint(SvCspProblem *problem, guint index, SvCspConstraint *constraint);

// Takes over the objective, which may be NULL.
void sv_csp_set_objective(SvCspProblem *problem, SvCspConstraint *objective, gboolean maximises);

// A renamed cell leaves its array.
void sv_csp_rename_variable(SvCspProblem *problem, guint index, const char *name);
void sv_csp_set_domain(SvCspProblem *problem, guint index, const SvDomain *domain);

// A flag for each variable. XCSP3 leaves out the cells of an array that nothing mentions, so they
// get one value.
gboolean *sv_csp_unused_cells(const SvCspProblem *problem);

static inline gboolean sv_csp_is_vast(const SvDomain *domain) {
    return domain->size > SV_CSP_MOST_VALUES;
}

// -1 when there is none.
int sv_csp_find_variable(const SvCspProblem *problem, const char *name);

// The value of a symbol. Finding gives 0 for an unknown one.
gint64 sv_csp_add_symbol(SvCspProblem *problem, const char *name);
gint64 sv_csp_find_symbol(const SvCspProblem *problem, const char *name);

void sv_csp_append_value(GString *out, const SvCspProblem *problem, gint64 value);
// As XCSP and people write it: "1..9", "2 3 5", "red green".
void sv_csp_append_domain(GString *out, const SvCspProblem *problem, const SvDomain *domain);

// Gives a colouring exactly this many colours to use.
void sv_csp_set_colours(SvCspProblem *problem, guint colours);
