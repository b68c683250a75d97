// Waiting on a condition until a time of sv_now(). The runtime and the job use pthreads rather
// than GLib's locks, which ThreadSanitizer cannot see through.
#pragma once

#include <pthread.h>
#include <time.h>

// False once the deadline has passed.
static inline bool sv_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock,
                                 double deadline) {
    struct timespec until = {.tv_sec = (time_t)deadline};
    until.tv_nsec = (long)((deadline - (double)until.tv_sec) * 1e9);
    return pthread_cond_clockwait(condition, lock, CLOCK_MONOTONIC, &until) == 0;
}
