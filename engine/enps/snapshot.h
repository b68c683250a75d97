// What the solvers show a client that watches.
#pragma once

#include "engine/enps/model.h"
#include "kernels/enps/code.h"
#include "kernels/enps/robot.h"

// The phases of the paper. The kernels take them in two passes, whose results hold all five.
typedef enum {
    SV_ENPS_PHASE_START, // no step has been taken
    SV_ENPS_PHASE_SELECT,
    SV_ENPS_PHASE_CONSUME,
    SV_ENPS_PHASE_PRODUCE,
    SV_ENPS_PHASE_SHARE,
    SV_ENPS_PHASE_ADD,
} SvEnpsPhase;

// One step of one instance, as the kernels took it: a run's snapshot.
typedef struct {
    guint64 step;
    SvEnpsPhase phase; // how far into it to show
    SvEnpsHalt halt;
    guint32 variable_count, program_count;
    double cells[]; // the variables before, the variables after, and the products
} SvEnpsStep;

static inline gsize sv_enps_step_bytes(const SvEnpsStep *step) {
    return sizeof *step + (2 * (gsize)step->variable_count + step->program_count) * sizeof(double);
}
static inline const double *sv_enps_step_after(const SvEnpsStep *step) {
    return step->cells + step->variable_count;
}
static inline double sv_enps_step_product(const SvEnpsStep *step, guint32 program) {
    return step->cells[2 * (gsize)step->variable_count + program];
}
static inline gboolean sv_enps_step_fired(const SvEnpsStep *step, guint32 program) {
    double product = sv_enps_step_product(step, program);
    return product != 0 || !signbit(product);
}

// For a small picture: a model's first step under the default rules, taken here and now.
SvEnpsStep *sv_enps_first_step(const SvEnpsModel *model);

// A sweep's snapshot.
typedef struct {
    guint64 done, instances;
    double program_steps;
} SvEnpsSweepProgress;

// Larger swarms have no rays in their snapshots.
enum { SV_ENPS_MOST_ROBOTS_WITH_RAYS = 1 << 17 };

// An arena's snapshot: the robots after `ticks` ticks, with what they now sense. The pointers lead
// into the snapshot's own bytes.
typedef struct {
    guint64 ticks;
    guint32 robot_count, bumping;
    guint32 inspected;
    const SvEnpsPose *poses;
    const float *distances; // for each ray of each robot, or NULL
    const guint8 *bumped;
    const SvEnpsStep *step; // the one on which the inspected robot will act, or NULL
} SvEnpsArenaView;
