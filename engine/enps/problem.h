// What to simulate and what to record, and the solvers that do it: one run of a model, a
// sweep over its initial values, robots in an arena, and a sweep over their weights (tuning.h).
#pragma once

#include "engine/core/job.h"
#include "engine/enps/compile.h"
#include "engine/enps/feed.h"
#include "engine/enps/layout.h"

typedef enum {
    SV_ENPS_RANK_AUTO,
    SV_ENPS_RANK_COLLISIONS,
    SV_ENPS_RANK_DISTANCE,
    SV_ENPS_RANK_TIME
} SvEnpsRank;

typedef struct {
    gint64 steps; // ticks, in an arena
    SvEnpsRules rules;
    gint64 every;
    gboolean last;
    gint64 repeats;
    double noise; // millimetres
    SvEnpsJitter jitter;
    SvEnpsRank rank;
    gboolean by_phase; // a followed run rests at each of a step's phases
    gint64 inspected;  // the robot whose controller the snapshots show
} SvEnpsOptions;

extern const SvOptionTable sv_enps_option_table;
extern const SvSolver sv_enps_run_solver, sv_enps_sweep_solver, sv_enps_arena_solver,
    sv_enps_tuning_solver;

// The initial values that one variable takes in a sweep.
typedef struct {
    guint32 variable, count;
    double *values;
} SvEnpsAxis;

// A value given to a variable. In an arena it goes to every robot of the group.
typedef struct {
    guint32 group, variable;
    double value;
} SvEnpsChange;

typedef struct {
    SvEnpsModel *model; // or
    SvEnpsScene *scene;
    guint group; // of the scene, whose variables are set or swept
    double *initial;
    SvEnpsInputs *inputs; // may be NULL
    SvEnpsFeed *feed;     // adds to the inputs of a single run; may be NULL
    gboolean ends_with_feed;
    GArray *condition;   // of SvEnpsNode; may be NULL
    GPtrArray *recorded; // names; NULL is all of a model's variables, and none of a scene's
    GArray *axes;        // of SvEnpsAxis; the last varies fastest
    GArray *weights;     // of SvEnpsChange, for a scene, where a model has `initial`
} SvEnpsProblem;

// Both take a reference.
SvEnpsProblem *sv_enps_problem_new(SvEnpsModel *model);
SvEnpsProblem *sv_enps_problem_new_arena(SvEnpsScene *scene);
void sv_enps_problem_free(SvEnpsProblem *problem);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvEnpsProblem, sv_enps_problem_free)

const SvSolver *sv_enps_solver_for(const SvEnpsProblem *problem, gboolean sweeps);

// The model, or that of the scene's group.
const SvEnpsModel *sv_enps_problem_model(const SvEnpsProblem *problem);

gboolean sv_enps_problem_choose_group(SvEnpsProblem *problem, const char *name, GError **error);

// A job's changes (sv_job_change) name a model's variable as it is, and a scene's as GROUP.NAME.
SvChange sv_enps_change_for_job(const SvEnpsModel *model, const SvEnpsScene *scene,
                                SvEnpsChange change);
gboolean sv_enps_change_from_job(const SvEnpsProblem *problem, SvChange named, SvEnpsChange *change,
                                 GError **error);

// These take what a user types: "x=3", "x > 3", "x,y", and "x=FROM:TO:COUNT" or "x=1,2,5".
gboolean sv_enps_problem_set(SvEnpsProblem *problem, const char *text, GError **error);
gboolean sv_enps_problem_stop_when(SvEnpsProblem *problem, const char *text, GError **error);
gboolean sv_enps_problem_record(SvEnpsProblem *problem, const char *text, GError **error);
gboolean sv_enps_problem_sweep(SvEnpsProblem *problem, const char *text, GError **error);

// A new array of the recorded variables of a model, with SV_ENPS_NONE for a name that it lacks.
GArray *sv_enps_problem_recorded(const SvEnpsProblem *problem, const SvEnpsModel *model);

// Points of the sweep's grid. Each is repeated in consecutive instances.
guint64 sv_enps_problem_points(const SvEnpsProblem *problem);
double sv_enps_problem_point(const SvEnpsProblem *problem, guint64 point, guint axis);

// A result is some rows, end to end. A run has one for each recorded step, a sweep one for each
// instance, and an arena one for each robot at each recorded tick, with x, y and heading first.
typedef struct {
    guint64 step, instance;
    SvEnpsHalt halt; // after a fault, a model's values mean nothing
    double values[];
} SvEnpsRow;

enum { SV_ENPS_POSE_COLUMNS = 3 };
gsize sv_enps_row_bytes(const SvEnpsProblem *problem);

// The answer of every solver.
typedef struct {
    guint64 steps;    // the most that any instance took
    guint64 failures; // instances that halted with a fault
    gboolean met_condition;
    GPtrArray *first_failures; // of GError
} SvEnpsSummary;
