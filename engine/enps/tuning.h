// Tuning a controller. Each point of a sweep is a set of weights for one group, and runs in a copy
// of the arena for each of `repeats` seeds, just as the arena's solver would run it alone.
#pragma once

#include "engine/enps/problem.h"

enum { SV_ENPS_MOST_TUNED_SETS = 1 << 24 };

// Each is a mean over the group's robots and the seeds.
typedef enum {
    SV_ENPS_MEASURE_COLLISIONS,
    SV_ENPS_MEASURE_BUMPING, // seconds
    SV_ENPS_MEASURE_DISTANCE,
    SV_ENPS_MEASURE_ARRIVED, // this and the next only with a goal
    SV_ENPS_MEASURE_TIME,    // all of the run, for a robot that never arrived
    SV_ENPS_MEASURES
} SvEnpsMeasure;

extern const char *const sv_enps_measure_names[SV_ENPS_MEASURES];
guint sv_enps_measure_count(const SvEnpsProblem *problem);

// The solver's results are these end to end, in the order of the points.
typedef struct {
    guint64 point;
    double measures[SV_ENPS_MEASURES];
    // The first fault of any robot, or SV_ENPS_RUNNING.
    SvEnpsHalt halt;
    guint32 halted_robot;
    guint64 halted_seed;
} SvEnpsVerdict;

// Sorts an array of verdicts: the best first, and those with a fault last.
void sv_enps_rank(const SvEnpsProblem *problem, GArray *verdicts, SvEnpsRank rank);
// "seed 3, robot 0 (group a), tick 7, ...", for a verdict with a fault.
GError *sv_enps_explain_verdict(const SvEnpsProblem *problem, const SvEnpsVerdict *verdict);
