// Inputs that come through a pipe while the model runs, so that another program can drive it.
#pragma once

#include "engine/core/solver.h"
#include "engine/enps/inputs.h"

typedef struct {
    int fd;
    GString *pending; // the start of a line
    SvEnpsInputReader *reader;
    gboolean has_ended, has_failed;
} SvEnpsFeed;

SvEnpsFeed *sv_enps_feed_new(int fd, const SvEnpsModel *model);
void sv_enps_feed_free(SvEnpsFeed *feed);

// Adds rows until those of `step` are known or the pipe ends. FALSE after a stop or a failure.
gboolean sv_enps_feed_await(SvEnpsFeed *feed, SvJob *job, guint64 step, SvEnpsInputs *inputs,
                            GError **error);
