#include "engine/core/job_private.h"

#include "kernels/runtime/cpu.h"
#include "kernels/runtime/wait.h"

static void clear_note(gpointer note) {
    g_free(((SvNote *)note)->text);
}

SvJob *sv_job_new(const SvSolver *solver, gpointer problem, GDestroyNotify free_problem,
                  const SvJobOptions *common, gconstpointer options) {
    SvJob *job = g_new0(SvJob, 1);
    job->solver = solver;
    job->problem = problem;
    job->free_problem = free_problem;
    job->common = *common;
    job->options = g_memdup2(options, solver->options->struct_bytes);
    job->journal = sv_journal_new(solver->options, options, common);
    job->pending = g_array_new(FALSE, FALSE, sizeof(SvChange));
    job->events = g_array_new(FALSE, FALSE, sizeof(SvEvent));
    job->phases = g_array_new(FALSE, FALSE, sizeof(SvPhase));
    job->notes = g_array_new(FALSE, FALSE, sizeof(SvNote));
    g_array_set_clear_func(job->notes, clear_note);
    job->progress.share = -1;
    job->next_change = G_MAXUINT64;
    pthread_mutex_init(&job->lock, NULL);
    pthread_cond_init(&job->for_client, NULL);
    pthread_cond_init(&job->for_solver, NULL);
    return job;
}

void sv_job_free(SvJob *job) {
    sv_job_stop(job);
    if (job->thread)
        g_thread_join(job->thread);
    if (job->free_answer)
        job->free_answer(job->answer);
    if (job->free_problem)
        job->free_problem(job->problem);
    g_queue_clear_full(&job->snapshots.items, (GDestroyNotify)g_bytes_unref);
    g_queue_clear_full(&job->results.items, (GDestroyNotify)g_bytes_unref);
    g_array_unref(job->events);
    g_array_unref(job->phases);
    g_array_unref(job->notes);
    g_clear_error(&job->error);
    pthread_mutex_destroy(&job->lock);
    pthread_cond_destroy(&job->for_client);
    pthread_cond_destroy(&job->for_solver);
    g_free(job->options);
    sv_journal_free(job->journal);
    g_array_unref(job->pending);
    g_free(job);
}

void sv_job_watch(SvJob *job) {
    job->watched = TRUE;
}

void sv_job_start(SvJob *job) {
    job->clock_start = sv_now();
    job->thread = g_thread_new("solvarium-job", sv_job_main, job);
}

static void begin_command(SvJob *job) {
    pthread_mutex_lock(&job->lock);
}

static void end_command(SvJob *job) {
    job->followed = job->paused || job->pace > 0;
    // Until the solver has seen the command, the client must not take it to be at rest.
    if (job->state == SV_JOB_RESTING)
        job->state = SV_JOB_RUNNING;
    pthread_cond_broadcast(&job->for_solver);
    pthread_mutex_unlock(&job->lock);
}

void sv_job_pause(SvJob *job) {
    begin_command(job);
    job->paused = TRUE;
    end_command(job);
}

void sv_job_resume(SvJob *job) {
    begin_command(job);
    job->paused = FALSE;
    job->steps_granted = 0;
    job->next_step_time = 0;
    end_command(job);
}

void sv_job_step(SvJob *job) {
    begin_command(job);
    job->paused = TRUE;
    job->steps_granted++;
    end_command(job);
}

void sv_job_set_pace(SvJob *job, double pace) {
    begin_command(job);
    job->pace = pace;
    if (pace > 0)
        job->next_step_time = MIN(job->next_step_time, sv_now() + 1 / pace);
    end_command(job);
}

void sv_job_set_option(SvJob *job, const SvOption *option, double value) {
    g_return_if_fail(option->traits & SV_OPTION_LIVE);
    sv_job_change(job, (SvChange){0, option, option->name, value});
}

void sv_job_change(SvJob *job, SvChange change) {
    begin_command(job);
    guint place = job->pending->len;
    while (place && g_array_index(job->pending, SvChange, place - 1).work > change.work)
        place--;
    g_array_insert_val(job->pending, place, change);
    job->next_change = g_array_index(job->pending, SvChange, 0).work;
    end_command(job);
}

void sv_job_stop(SvJob *job) {
    begin_command(job);
    job->stopping = true;
    end_command(job);
}

SvJobState sv_job_state(SvJob *job) {
    return sv_job_wait(job, 0);
}

SvJobState sv_job_wait(SvJob *job, double seconds) {
    double deadline = sv_now() + seconds;
    pthread_mutex_lock(&job->lock);
    while (job->state == SV_JOB_RUNNING && seconds > 0 &&
           sv_wait_until(&job->for_client, &job->lock, deadline)) {
    }
    SvJobState state = job->state;
    pthread_mutex_unlock(&job->lock);
    return state;
}

GBytes *sv_job_take_snapshot(SvJob *job) {
    pthread_mutex_lock(&job->lock);
    GBytes *snapshot = sv_bytes_queue_pop(&job->snapshots);
    pthread_mutex_unlock(&job->lock);
    return snapshot;
}

GBytes *sv_job_take_result(SvJob *job, double seconds) {
    double deadline = sv_now() + seconds;
    pthread_mutex_lock(&job->lock);
    while (!job->results.items.length && job->state != SV_JOB_ENDED && seconds > 0 &&
           sv_wait_until(&job->for_client, &job->lock, deadline)) {
    }
    GBytes *result = sv_bytes_queue_pop(&job->results);
    if (result)
        pthread_cond_broadcast(&job->for_solver);
    pthread_mutex_unlock(&job->lock);
    return result;
}

void sv_job_take_events(SvJob *job, GArray *events) {
    pthread_mutex_lock(&job->lock);
    if (job->events->len) {
        g_array_append_vals(events, job->events->data, job->events->len);
        g_array_set_size(job->events, 0);
        pthread_cond_broadcast(&job->for_solver);
    }
    pthread_mutex_unlock(&job->lock);
}

gboolean sv_job_is_drained(SvJob *job) {
    pthread_mutex_lock(&job->lock);
    gboolean drained = job->state == SV_JOB_ENDED && !job->results.items.length;
    pthread_mutex_unlock(&job->lock);
    return drained;
}

SvProgress sv_job_progress(SvJob *job) {
    pthread_mutex_lock(&job->lock);
    if (job->state == SV_JOB_RUNNING && !job->is_resting)
        job->progress.seconds = sv_now() - job->clock_start;
    SvProgress progress = job->progress;
    pthread_mutex_unlock(&job->lock);
    return progress;
}

SvJournal *sv_job_journal(SvJob *job) {
    SvProgress progress = sv_job_progress(job);
    pthread_mutex_lock(&job->lock);
    SvJournal *journal = sv_journal_copy(job->journal);
    pthread_mutex_unlock(&job->lock);
    journal->unit = job->unit ?: journal->unit;
    journal->work = job->work;
    journal->seconds = progress.seconds;
    journal->used_gpu = progress.used_gpu;
    return journal;
}

SvOutcome sv_job_outcome(const SvJob *job) {
    return job->outcome;
}
const GError *sv_job_error(const SvJob *job) {
    return job->error;
}
gconstpointer sv_job_answer(const SvJob *job) {
    return job->error ? NULL : job->answer;
}

const SvPhase *sv_job_phases(const SvJob *job, gsize *count) {
    *count = job->phases->len;
    return (const SvPhase *)job->phases->data;
}

const SvNote *sv_job_notes(const SvJob *job, gsize *count) {
    *count = job->notes->len;
    return (const SvNote *)job->notes->data;
}
