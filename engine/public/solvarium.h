// libsolvarium: Solvarium's engine, for other programs. Build with `pkg-config solvarium`.
//
// Each call solves one problem, on the library's threads or the GPU, and returns when it is done.
// Calls may be made on any thread, and callbacks run on that thread. Every answer has been checked.
//
// A problem is text in a format that solvarium-cli reads. `options` is NULL, or words such as
// "method=fc threads=2 timeout=10", named as on the command line; a flag is "yes" or "no". What a
// call hands out is freed with g_free(), and is NULL when there is no answer.
#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef enum {
    SOLVARIUM_FAILED, // and `error` says why, with the line and column of a mistake
    SOLVARIUM_SOLVED,
    SOLVARIUM_NO_SOLUTION,
    SOLVARIUM_STOPPED, // by the time limit or a callback, before the answer was complete
} SolvariumResult;

const char *solvarium_version(void);

typedef struct {
    const char *name;
    gint64 value;
    const char *symbol; // in place of `value`, for a value that is a word; or NULL
} SolvariumAssignment;

// Gives FALSE to stop.
typedef gboolean SolvariumSolutionFunc(const SolvariumAssignment *variables, gsize count,
                                       gpointer data);

// Finds a solution of an XCSP, FlatZinc or DIMACS problem; or with an objective, ever better ones;
// or with "goal=all", every one.
SolvariumResult solvarium_solve_constraints(const char *problem, const char *options,
                                            SolvariumSolutionFunc *found, gpointer data,
                                            GError **error);
// The count is in decimal, since it may have any number of digits.
SolvariumResult solvarium_count_solutions(const char *problem, const char *options, char **count,
                                          GError **error);

// The solution is one line. `has_others` may be NULL.
SolvariumResult solvarium_solve_sudoku(const char *puzzle, const char *options, char **solution,
                                       gboolean *has_others, GError **error);

// From one molecule in XYZ, PDB, SDF, MOL2 or CML to SDF with its bonds, orders and charges.
SolvariumResult solvarium_find_bonds(const char *molecule, const char *options, char **sdf,
                                     GError **error);

// Gives FALSE to stop.
typedef gboolean SolvariumStepFunc(guint64 step, const char *const *names, const double *values,
                                   gsize count, gpointer data);

// Runs a numerical P system in .pep or XML, and reports each recorded step from step 0.
SolvariumResult solvarium_simulate(const char *model, const char *options, SolvariumStepFunc *took,
                                   gpointer data, GError **error);

typedef struct {
    int x, y;
} SolvariumCell;

typedef struct {
    double length;
    gsize count;
    SolvariumCell turns[]; // from the start to the goal, in straight or diagonal lines
} SolvariumRoute;

// `costs` has the cost of crossing each cell, row by row; 0 is a wall.
SolvariumResult solvarium_find_route(const guint8 *costs, int width, int height,
                                     SolvariumCell start, SolvariumCell goal, const char *options,
                                     SolvariumRoute **route, GError **error);

// The fewest moves of the blank, as the letters U, D, L and R.
SolvariumResult solvarium_solve_tiles(const char *board, const char *options, char **moves,
                                      GError **error);

G_END_DECLS
