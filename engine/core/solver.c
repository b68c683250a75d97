#include "engine/core/job_private.h"

#include "kernels/runtime/cpu.h"
#include "kernels/runtime/wait.h"

enum {
    MOST_RESULT_BYTES = 16 << 20,
    LEAST_GPU_BYTES = 1 << 30,
    MOST_RESULTS = 4096,
    MOST_SNAPSHOT_BYTES = 32 << 20,
    MOST_SNAPSHOTS = 64,
    MOST_EVENTS = 1 << 18,
    FASTEST_PACE_SHOWN_WHOLE = 120,
};

constexpr double SNAPSHOT_SECONDS = 1.0 / 30;
// Showing a snapshot takes a core some 15 ms, which is 3% of this.
constexpr double CORE_SECONDS_A_SNAPSHOT = 0.5;
// CUDA takes about this long to start, so shorter work is over before the GPU could help.
constexpr double COLD_GPU_PAYS_SECONDS = 0.3;
constexpr double WARM_GPU_PAYS_SECONDS = 0.02;
// A paced run that falls further behind than this does not hurry to catch up.
constexpr double MOST_LAG_SECONDS = 0.02;

gpointer sv_job_problem(const SvJob *job) {
    return job->problem;
}
gconstpointer sv_job_options(const SvJob *job) {
    return job->options;
}
const SvJobOptions *sv_job_common(const SvJob *job) {
    return &job->common;
}
gboolean sv_job_is_watched(const SvJob *job) {
    return job->watched;
}
gboolean sv_job_is_followed(SvJob *job) {
    return job->followed;
}

int sv_job_threads(const SvJob *job) {
    return job->common.threads ? (int)job->common.threads : sv_cpu_count();
}

static double elapsed(const SvJob *job) {
    return sv_now() - job->clock_start;
}

gboolean sv_job_should_stop(SvJob *job) {
    if ((job->common.timeout > 0 && elapsed(job) >= job->common.timeout) ||
        (job->most_work && job->work > job->most_work))
        job->stopping = true;
    return job->stopping;
}

// With the lock held: waits for the next command, with the clock stopped.
static void rest(SvJob *job) {
    double since = sv_now();
    job->progress.seconds = since - job->clock_start;
    job->state = SV_JOB_RESTING;
    job->is_resting = TRUE;
    pthread_cond_broadcast(&job->for_client);
    pthread_cond_wait(&job->for_solver, &job->lock);
    job->is_resting = FALSE;
    job->clock_start = job->clock_start + (sv_now() - since);
}

// With the lock held: takes the first change that is due, of an option or else of a variable.
static gboolean take_change(SvJob *job, gboolean of_option, SvChange *change) {
    const SvChange *pending = (SvChange *)job->pending->data;
    guint i = 0;
    while (i < job->pending->len && (pending[i].option != NULL) != of_option)
        i++;
    if (i == job->pending->len || pending[i].work > job->work)
        return FALSE;
    *change = pending[i];
    change->work = job->work;
    g_array_remove_index(job->pending, i);
    job->next_change = job->pending->len ? pending->work : G_MAXUINT64;
    if (!of_option || !(change->option->traits & SV_OPTION_WINDOW_ONLY))
        g_array_append_vals(job->journal->changes, change, 1);
    return TRUE;
}

guint64 sv_job_next_change(const SvJob *job) {
    return job->next_change;
}

gboolean sv_job_take_change(SvJob *job, SvChange *change) {
    if (job->next_change > job->work)
        return FALSE;
    pthread_mutex_lock(&job->lock);
    gboolean is_taken = take_change(job, FALSE, change);
    pthread_mutex_unlock(&job->lock);
    return is_taken;
}

// With the lock held: waits while paused, unless a step was granted.
static void obey_pause(SvJob *job) {
    while (job->paused && !job->steps_granted && !job->stopping)
        rest(job);
    job->state = SV_JOB_RUNNING;
    job->steps_granted -= job->steps_granted > 0;
    for (SvChange change; take_change(job, TRUE, &change);)
        sv_option_set(change.option, job->options, change.value);
}

gboolean sv_job_checkpoint(SvJob *job) {
    pthread_mutex_lock(&job->lock);
    obey_pause(job);
    pthread_mutex_unlock(&job->lock);
    return !sv_job_should_stop(job);
}

gboolean sv_job_await_step(SvJob *job) {
    pthread_mutex_lock(&job->lock);
    while (!job->paused && job->pace > 0 && !job->stopping && sv_now() < job->next_step_time)
        sv_wait_until(&job->for_solver, &job->lock, job->next_step_time);
    obey_pause(job);
    if (job->pace > 0)
        job->next_step_time = MAX(job->next_step_time, sv_now() - MOST_LAG_SECONDS) + 1 / job->pace;
    if (job->paused || (job->pace > 0 && job->pace <= FASTEST_PACE_SHOWN_WHOLE))
        job->next_snapshot_time = 0;
    pthread_mutex_unlock(&job->lock);
    return !sv_job_should_stop(job);
}

void sv_job_emit(SvJob *job, SvEvent event) {
    if (!job->watched)
        return;
    pthread_mutex_lock(&job->lock);
    while (job->events->len >= MOST_EVENTS && !job->stopping)
        pthread_cond_wait(&job->for_solver, &job->lock);
    g_array_append_val(job->events, event);
    pthread_mutex_unlock(&job->lock);
}

gboolean sv_job_wants_snapshot(SvJob *job) {
    return job->watched && sv_now() >= job->next_snapshot_time;
}

void sv_job_publish(SvJob *job, GBytes *snapshot) {
    SvBytesQueue *queue = &job->snapshots;
    pthread_mutex_lock(&job->lock);
    gboolean needs_every_core =
        job->pace == 0 && !job->progress.used_gpu && sv_job_threads(job) >= sv_cpu_count();
    job->next_snapshot_time =
        sv_now() +
        MAX(SNAPSHOT_SECONDS, needs_every_core * CORE_SECONDS_A_SNAPSHOT / sv_cpu_count());
    while (queue->items.length >= MOST_SNAPSHOTS || queue->bytes > MOST_SNAPSHOT_BYTES)
        g_bytes_unref(sv_bytes_queue_pop(queue));
    sv_bytes_queue_push(queue, snapshot);
    pthread_mutex_unlock(&job->lock);
}

void sv_job_deliver(SvJob *job, GBytes *result) {
    SvBytesQueue *queue = &job->results;
    pthread_mutex_lock(&job->lock);
    // A job that is stopping has at most a slice of results to come, so they may overfill the
    // queue.
    while ((queue->bytes > MOST_RESULT_BYTES || queue->items.length >= MOST_RESULTS) &&
           !job->stopping)
        pthread_cond_wait(&job->for_solver, &job->lock);
    sv_bytes_queue_push(queue, result);
    pthread_cond_broadcast(&job->for_client);
    pthread_mutex_unlock(&job->lock);
}

void sv_job_set_answer(SvJob *job, gpointer answer, GDestroyNotify free_answer) {
    job->answer = answer;
    job->free_answer = free_answer;
}

void sv_job_set_work(SvJob *job, const char *unit, guint64 work) {
    job->unit = unit;
    job->work = work;
}

void sv_job_add_work(SvJob *job, const char *unit, guint64 more) {
    job->unit = unit;
    job->work += more;
}

void sv_job_add_score(SvJob *job, const char *name, double value) {
    pthread_mutex_lock(&job->lock);
    job->journal->score_name = name;
    g_array_append_vals(job->journal->scores, &(SvScore){job->work, value}, 1);
    pthread_mutex_unlock(&job->lock);
}

void sv_job_miss(SvJob *job) {
    pthread_mutex_lock(&job->lock);
    job->journal->has_missed = TRUE;
    pthread_mutex_unlock(&job->lock);
}

void sv_job_resolve(SvJob *job, const char *option_name, double value) {
    pthread_mutex_lock(&job->lock);
    sv_option_set(sv_options_find(job->solver->options, option_name), job->journal->options, value);
    pthread_mutex_unlock(&job->lock);
}

void sv_job_admit_gpu(SvJob *job) {
    pthread_mutex_lock(&job->lock);
    job->progress.used_gpu = TRUE;
    pthread_mutex_unlock(&job->lock);
}

SvStream *sv_job_gpu(SvJob *job, double cpu_seconds_left) {
    if (job->common.backend == SV_BACKEND_CPU)
        return NULL;
    if (job->common.backend == SV_BACKEND_AUTO) {
        if (cpu_seconds_left > COLD_GPU_PAYS_SECONDS)
            sv_device_warm_up();
        if (cpu_seconds_left <= WARM_GPU_PAYS_SECONDS || sv_device_state() != SV_DEVICE_READY)
            return NULL;
    }
    if (job->stream || job->shuns_gpu)
        return job->stream;
    job->stream = sv_stream_new();
    // Another program may have filled the card, and then the CPU is surer to answer.
    job->shuns_gpu = job->common.backend == SV_BACKEND_AUTO &&
                     sv_stream_free_bytes(job->stream) < LEAST_GPU_BYTES;
    if (job->shuns_gpu)
        g_clear_pointer(&job->stream, sv_stream_free);
    return job->stream;
}

static gsize launches(const SvJob *job) {
    return job->stream ? sv_stream_launches(job->stream) : 0;
}

static void end_phase(SvJob *job) {
    const char *name = job->progress.phase;
    guint i = 0;
    while (name && i < job->phases->len &&
           !g_str_equal(g_array_index(job->phases, SvPhase, i).name, name))
        i++;
    if (name && i == job->phases->len)
        g_array_append_vals(job->phases, &(SvPhase){name}, 1);
    if (name) {
        g_array_index(job->phases, SvPhase, i).seconds += elapsed(job) - job->phase_start;
        g_array_index(job->phases, SvPhase, i).launches += launches(job) - job->phase_launches;
    }
    job->phase_start = elapsed(job);
    job->phase_launches = launches(job);
}

void sv_job_begin_phase(SvJob *job, const char *name) {
    end_phase(job);
    pthread_mutex_lock(&job->lock);
    job->progress.phase = name;
    pthread_mutex_unlock(&job->lock);
    sv_job_set_share(job, -1);
}

void sv_job_set_share(SvJob *job, double share) {
    pthread_mutex_lock(&job->lock);
    job->progress.share = share;
    job->progress.used_gpu |= launches(job) > 0;
    pthread_mutex_unlock(&job->lock);
}

void sv_job_note(SvJob *job, const char *name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    SvNote note = {name, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    for (guint i = 0; i < job->notes->len; i++)
        if (g_str_equal(g_array_index(job->notes, SvNote, i).name, name))
            g_array_remove_index(job->notes, i);
    g_array_append_val(job->notes, note);
}

gboolean sv_job_await_gpu(SvJob *job) {
    while (sv_device_wait(SV_SLICE_SECONDS) == SV_DEVICE_STARTING)
        if (sv_job_should_stop(job))
            return FALSE;
    return TRUE;
}

static gboolean check_changes(SvJob *job) {
    const char *unknown = NULL;
    pthread_mutex_lock(&job->lock);
    for (guint i = 0; i < job->pending->len && !job->solver->has_variables; i++)
        if (!g_array_index(job->pending, SvChange, i).option)
            unknown = g_array_index(job->pending, SvChange, i).name;
    pthread_mutex_unlock(&job->lock);
    return !unknown || sv_fail(&job->error, SV_ERROR_USAGE,
                               "\"%s\" is nothing that this run can change on its way", unknown);
}

static SvOutcome run_on_backend(SvJob *job) {
    if (!check_changes(job))
        return SV_OUTCOME_FAILED;
    if (job->common.backend == SV_BACKEND_GPU) {
        sv_job_begin_phase(job, "start the GPU");
        if (!sv_job_await_gpu(job))
            return SV_OUTCOME_STOPPED;
        if (sv_device_state() == SV_DEVICE_ABSENT) {
            sv_error_set(&job->error, SV_ERROR_DEVICE, (SvPlace){}, "no GPU can be used: %s",
                         sv_device_absence());
            return SV_OUTCOME_FAILED;
        }
    }
    SvOutcome outcome = job->solver->run(job, &job->error);
    const char *failure = job->stream ? sv_stream_error(job->stream) : NULL;
    if (!failure)
        return outcome;
    // Whatever the solver made of the zeros it then downloaded, this is the cause.
    g_clear_error(&job->error);
    sv_error_set(&job->error, SV_ERROR_DEVICE, (SvPlace){}, "the GPU failed: %s", failure);
    return SV_OUTCOME_FAILED;
}

gpointer sv_job_main(gpointer data) {
    SvJob *job = data;
    job->outcome = run_on_backend(job);
    end_phase(job);
    pthread_mutex_lock(&job->lock);
    job->progress.seconds = elapsed(job);
    job->progress.used_gpu |= launches(job) > 0;
    job->journal->outcome = job->outcome;
    job->state = SV_JOB_ENDED;
    pthread_cond_broadcast(&job->for_client);
    pthread_mutex_unlock(&job->lock);
    g_clear_pointer(&job->stream, sv_stream_free);
    return NULL;
}
