// What the three solvers share.
#pragma once

#include "engine/core/solver.h"
#include "engine/enps/check.h"
#include "engine/enps/problem.h"
#include "engine/enps/snapshot.h"
#include "kernels/enps/instances.h"

// Instances of a problem's model, taken forward in launches of a few milliseconds.
typedef struct {
    SvEnpsInstances instances;
    const SvEnpsInputs *inputs;
    guint next_input;
    double stride; // steps in a launch
    gboolean is_running;
} SvEnpsStepper;

// Also sees that the precision holds every value that the problem gives.
SvEnpsCode *sv_enps_compile_problem(const SvEnpsProblem *problem, SvEnpsRules rules,
                                    GError **error);

// Gives every instance the inputs that are due by step `step`.
void sv_enps_stepper_feed(SvEnpsStepper *stepper, guint64 step);
// One launch towards step `goal`, after feeding the inputs of its first step.
void sv_enps_stepper_advance(SvEnpsStepper *stepper, guint64 goal);

// Whether one instance of this code is large and even enough to fill a GPU.
gboolean sv_enps_suits_gpu_alone(const SvEnpsCode *code);
// What the CPU is taken to need for a step of a program, on one thread, before it has been timed.
#define SV_ENPS_SECONDS_ALONE 4e-9
#define SV_ENPS_SECONDS_IN_TILES 6e-10

// A new record of the state of an instance that is alone, and then of the step that it takes next.
SvEnpsStep *sv_enps_step_begin(SvEnpsInstances *instance);
void sv_enps_step_take(SvEnpsStep *step, SvEnpsInstances *instance);

// Rows on their way to the client.
typedef struct {
    SvJob *job;
    gsize row_bytes;
    GByteArray *bytes;
} SvEnpsRows;

SvEnpsRow *sv_enps_rows_add(SvEnpsRows *rows, guint64 step, guint64 instance, SvEnpsHalt halt);
void sv_enps_rows_flush(SvEnpsRows *rows);

// The first recorded step after `step`.
guint64 sv_enps_next_recorded(const SvEnpsOptions *options, guint64 step);

// Becomes the job's answer.
SvEnpsSummary *sv_enps_summary_new(SvJob *job);
// Whether it still has room for the failure's error.
gboolean sv_enps_summary_count_failure(SvEnpsSummary *summary);
void sv_enps_note_rate(SvJob *job, double program_steps, double seconds);
