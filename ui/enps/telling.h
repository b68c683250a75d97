// A step in words.
#pragma once

#include "engine/enps/model.h"
#include "engine/enps/snapshot.h"

// Five digits at most, with a real minus sign.
typedef struct {
    char text[32];
} SvEnpsDigits;
SvEnpsDigits sv_enps_digits(double value);

// Which variables the step's firing programs name.
bool *sv_enps_consumed(const SvEnpsModel *model, const SvEnpsStep *step);

// A few words under a program: when it fires or, in a step, what it does. `step` may be NULL.
char *sv_enps_tell_program(const SvEnpsModel *model, const SvEnpsStep *step, guint32 program);
// One sentence on the phase that the step shows.
char *sv_enps_tell_step(const SvEnpsModel *model, const SvEnpsStep *step, gboolean by_phase);

extern const char *const sv_enps_phase_names[];
