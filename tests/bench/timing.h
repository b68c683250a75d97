// One run of a shell command: how long it took, the most memory it held, and what it printed.
#pragma once

#include <glib.h>

typedef struct {
    double seconds;
    gsize peak_bytes; // resident, of its largest process
    gboolean succeeded, timed_out;
} SvTiming;

// Appends standard error to `printed`, and standard output if it `keeps_output`. A variable that is
// not set is a failure.
SvTiming sv_time_command(const char *command, double limit_seconds, gboolean keeps_output,
                         GString *printed);
