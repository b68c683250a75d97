#include "kernels/runtime/pool.h"

#include "kernels/runtime/portable.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct Batch {
    SvPoolTask *task;
    void *data;
    int workers, started, ended;
    pthread_cond_t all_ended;
    struct Batch *next;
} Batch;

static struct {
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    Batch *waiting; // batches with calls still to start, oldest first
    int threads;
} pool = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};

static Batch **link_to(const Batch *batch) {
    Batch **link = &pool.waiting;
    while (*link != batch)
        link = &(*link)->next;
    return link;
}

// Called with the lock held, which it lets go meanwhile.
static void run_next_call(Batch *batch) {
    int worker = batch->started++;
    if (batch->started == batch->workers)
        *link_to(batch) = batch->next;
    pthread_mutex_unlock(&pool.lock);
    batch->task(batch->data, worker);
    pthread_mutex_lock(&pool.lock);
    if (++batch->ended == batch->workers)
        pthread_cond_signal(&batch->all_ended);
}

static void *serve(void *unused) {
    pthread_mutex_lock(&pool.lock);
    for (;;) {
        while (!pool.waiting)
            pthread_cond_wait(&pool.has_work, &pool.lock);
        run_next_call(pool.waiting);
    }
    return NULL;
}

// A thread that cannot be started is not missed: the caller runs what nobody takes.
static void grow_to(int threads) {
    pthread_t thread;
    while (pool.threads < threads && pthread_create(&thread, NULL, serve, NULL) == 0) {
        pthread_setname_np(thread, "solvarium-pool");
        pthread_detach(thread);
        pool.threads++;
    }
}

void sv_pool_run(int workers, SvPoolTask *task, void *data) {
    if (workers <= 1) {
        task(data, 0);
        return;
    }
    Batch batch = {task, data, workers, .all_ended = PTHREAD_COND_INITIALIZER};
    pthread_mutex_lock(&pool.lock);
    grow_to(workers - 1);
    *link_to(NULL) = &batch;
    pthread_cond_broadcast(&pool.has_work);
    while (batch.started < workers)
        run_next_call(&batch);
    while (batch.ended < workers)
        pthread_cond_wait(&batch.all_ended, &pool.lock);
    pthread_mutex_unlock(&pool.lock);
    pthread_cond_destroy(&batch.all_ended);
}

typedef struct {
    SvPoolRange *range;
    void *data;
    size_t count, grain;
    atomic_size_t next;
} Deal;

static void take_ranges(void *data, int worker) {
    Deal *deal = data;
    for (size_t begin; (begin = atomic_fetch_add(&deal->next, deal->grain)) < deal->count;)
        deal->range(deal->data, begin, SV_MIN(begin + deal->grain, deal->count), worker);
}

void sv_pool_for(int workers, size_t count, size_t grain, SvPoolRange *range, void *data) {
    Deal deal = {range, data, count, grain};
    sv_pool_run((int)SV_MIN((size_t)workers, SV_DIVIDE_UP(count, grain)), take_ranges, &deal);
}
