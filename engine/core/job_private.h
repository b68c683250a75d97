// What job.c, the client's side, shares with solver.c and experiment.c.
#pragma once

#include "engine/core/solver.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct {
    GQueue items; // of GBytes
    gsize bytes;
} SvBytesQueue;

struct SvJob {
    const SvSolver *solver;
    gpointer problem, options, answer;
    GDestroyNotify free_problem, free_answer;
    SvJobOptions common;
    gboolean watched;
    GThread *thread;
    guint64 most_work; // 0 is no limit
    atomic_bool stopping, followed;
    _Atomic guint64 work, next_change;
    _Atomic(const char *) unit;
    _Atomic double clock_start; // moves on by the length of each rest

    // Under the lock.
    pthread_mutex_t lock;
    pthread_cond_t for_client, for_solver;
    SvJobState state;
    gboolean paused, is_resting;
    guint steps_granted;
    double pace, next_step_time;
    GArray *pending; // of SvChange, by their work
    SvJournal *journal;
    SvBytesQueue snapshots, results;
    GArray *events;
    SvProgress progress;

    // The job's thread alone, until it ends.
    SvStream *stream;
    gboolean shuns_gpu;
    double next_snapshot_time, phase_start;
    gsize phase_launches;
    GArray *phases, *notes;
    SvOutcome outcome;
    GError *error;
};

static inline void sv_bytes_queue_push(SvBytesQueue *queue, GBytes *bytes) {
    queue->bytes += g_bytes_get_size(bytes);
    g_queue_push_tail(&queue->items, bytes);
}

static inline GBytes *sv_bytes_queue_pop(SvBytesQueue *queue) {
    GBytes *bytes = g_queue_pop_head(&queue->items);
    queue->bytes -= bytes ? g_bytes_get_size(bytes) : 0;
    return bytes;
}

// Waits until the device is ready or known to be absent. FALSE if the job is stopped first.
gboolean sv_job_await_gpu(SvJob *job);
gpointer sv_job_main(gpointer data);
