// The process's one pool of worker threads, which all jobs share.
#pragma once

#include <stddef.h>

typedef void SvPoolTask(void *data, int worker);

// Calls `task` once for each worker number below `workers`, and returns when all have ended. The
// calling thread is worker 0. When other jobs hold the pool, the calls run one after another, so
// none may wait for another without a deadline. Keep a call within one slice.
void sv_pool_run(int workers, SvPoolTask *task, void *data);

typedef void SvPoolRange(void *data, size_t begin, size_t end, int worker);

// Deals out 0..count in ranges of at most `grain`.
void sv_pool_for(int workers, size_t count, size_t grain, SvPoolRange *range, void *data);
