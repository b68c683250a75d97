// A job is the only way to run a solver. It owns the problem and a background thread; the window
// and the command line are its clients. This is the client's side; solver.h has the other.
//
// Four channels join them: snapshots and a trace and results come out, and commands go in. One
// thread at a time may act as the client.
#pragma once

#include "engine/core/journal.h"

typedef struct SvJob SvJob;
typedef struct SvTrials SvTrials;

typedef struct {
    const SvOptionTable *options;
    // Runs on the job's thread. It sets `error` only with SV_OUTCOME_FAILED.
    SvOutcome (*run)(SvJob *job, GError **error);
    gboolean has_variables; // that may be changed in mid-run

    // The rest is optional, and for experiments (experiment.h). Their runs share the problem unless
    // it can be copied; one that is read as the run goes is first loaded whole.
    gboolean (*load_problem)(gpointer problem, GError **error);
    gpointer (*copy_problem)(gconstpointer problem);
    gboolean (*runs_side_by_side)(const SvTrials *trials);
    SvOutcome (*run_side_by_side)(SvJob *experiment, SvTrials *trials, GError **error);
} SvSolver;

// One entry of the trace. Each solver's header says what its kinds and fields mean.
typedef struct {
    guint32 kind;
    guint32 fields[3];
} SvEvent;

// Takes over `problem`, and copies both sets of options.
SvJob *sv_job_new(const SvSolver *solver, gpointer problem, GDestroyNotify free_problem,
                  const SvJobOptions *common, gconstpointer options);
// Stops the job and waits for its thread.
void sv_job_free(SvJob *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvJob, sv_job_free)

// Before the start: this client will take the snapshots and the trace. Otherwise none are made.
void sv_job_watch(SvJob *job);
void sv_job_start(SvJob *job);

// Commands, which may also be given before the start.
void sv_job_pause(SvJob *job);
void sv_job_resume(SvJob *job);
// Pauses after one more step.
void sv_job_step(SvJob *job);
// Steps a second; 0 is full speed, which has no trace.
void sv_job_set_pace(SvJob *job, double pace);
// For a row of the solver's table that is SV_OPTION_LIVE.
void sv_job_set_option(SvJob *job, const SvOption *option, double value);
// Applies a change once its work is done: for work 0, as soon as can be.
void sv_job_change(SvJob *job, SvChange change);
// Safe on any thread.
void sv_job_stop(SvJob *job);

typedef enum {
    SV_JOB_RUNNING,
    SV_JOB_RESTING, // paused, and the solver has come to rest
    SV_JOB_ENDED,   // what it sent may still be waiting to be taken
} SvJobState;

SvJobState sv_job_state(SvJob *job);
// Waits at most `seconds` for a state other than running.
SvJobState sv_job_wait(SvJob *job, double seconds);

// The oldest snapshot not yet taken, or NULL. Newer ones push old ones out, so the solver never
// waits for a slow client, and the last one is never lost.
GBytes *sv_job_take_snapshot(SvJob *job);

// The oldest result, or NULL if none came within `seconds` or the job has ended. When too many are
// waiting the solver waits too, so none is lost.
GBytes *sv_job_take_result(SvJob *job, double seconds);

// Appends the waiting trace to an array of SvEvent. None of it is lost either.
void sv_job_take_events(SvJob *job, GArray *events);

// Ended, with no result left to take.
gboolean sv_job_is_drained(SvJob *job);

typedef struct {
    const char *phase; // a static string, or NULL before the first
    double share;      // of the phase, or negative when unknown
    double seconds;    // since the start, pauses left out
    gboolean used_gpu;
} SvProgress;

SvProgress sv_job_progress(SvJob *job);
// A copy of what the job has done so far.
SvJournal *sv_job_journal(SvJob *job);

// What follows is for a job that has ended.
SvOutcome sv_job_outcome(const SvJob *job);
const GError *sv_job_error(const SvJob *job);

// The solver's last word, whose type its header gives. NULL after a failure, and when the job was
// stopped before the solver began.
gconstpointer sv_job_answer(const SvJob *job);

typedef struct {
    const char *name;
    double seconds;
    gsize launches; // of GPU kernels
} SvPhase;

typedef struct {
    const char *name;
    char *text;
} SvNote;

const SvPhase *sv_job_phases(const SvJob *job, gsize *count);
const SvNote *sv_job_notes(const SvJob *job, gsize *count);
