// The solver's side of a job. Calls are for the job's own thread unless they say otherwise.
#pragma once

#include "engine/core/job.h"
#include "kernels/runtime/device.h"

// How long a solver may work between checkpoints.
#define SV_SLICE_SECONDS 0.015

gpointer sv_job_problem(const SvJob *job);
// Live options change under a checkpoint or a step, and at no other time.
gconstpointer sv_job_options(const SvJob *job);
const SvJobOptions *sv_job_common(const SvJob *job);
int sv_job_threads(const SvJob *job);

// Applies the client's commands, and rests while the job is paused. FALSE means stop.
gboolean sv_job_checkpoint(SvJob *job);

// For work that has no steps, such as loading, and for pool threads: it never rests.
gboolean sv_job_should_stop(SvJob *job);

// Whether the client wants single steps, because it has paused or set a pace. A solver with steps
// asks before each slice and then, in place of a checkpoint, calls sv_job_await_step() before it
// shows each step. FALSE from that means stop.
gboolean sv_job_is_followed(SvJob *job);
gboolean sv_job_await_step(SvJob *job);
void sv_job_emit(SvJob *job, SvEvent event);

// Whether a snapshot is due: at every step of a slow pace, and some 30 times a second otherwise.
gboolean sv_job_wants_snapshot(SvJob *job);
gboolean sv_job_is_watched(const SvJob *job);

// Both take over the bytes. A result may come from any thread.
void sv_job_publish(SvJob *job, GBytes *snapshot);
void sv_job_deliver(SvJob *job, GBytes *result);

void sv_job_set_answer(SvJob *job, gpointer answer, GDestroyNotify free_answer);

// For the journal. Work is counted in the method's own unit, a static string such as "nodes", and a
// score is the best so far. All four may be called on any thread.
void sv_job_set_work(SvJob *job, const char *unit, guint64 work);
void sv_job_add_work(SvJob *job, const char *unit, guint64 more);
void sv_job_add_score(SvJob *job, const char *name, double value);
// The run answers, but without what it was after: in an experiment it is no success.
void sv_job_miss(SvJob *job);
// What an automatic option came to, where the answer depends on it.
void sv_job_resolve(SvJob *job, const char *option_name, double value);

// A slice ends here, so that the change takes effect just where it did when it was recorded.
guint64 sv_job_next_change(const SvJob *job);
// The next change of a variable that is due, if there is one.
gboolean sv_job_take_change(SvJob *job, SvChange *change);

// The job's GPU stream, or NULL if the work at hand belongs on the CPU. `cpu_seconds_left` is a
// guess at what that work would still take there. Under `auto` this never waits: it starts the
// device when that would pay, and a later call finds it ready.
SvStream *sv_job_gpu(SvJob *job, double cpu_seconds_left);

// Says that a job of this one's own has used the GPU for it. For any thread.
void sv_job_admit_gpu(SvJob *job);

// For --stats and the progress line. Names are static strings. Time spent in phases of one name is
// added up, and a note replaces the last of its name.
void sv_job_begin_phase(SvJob *job, const char *name);
void sv_job_set_share(SvJob *job, double share);
void sv_job_note(SvJob *job, const char *name, const char *format, ...) G_GNUC_PRINTF(3, 4);
