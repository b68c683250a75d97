// A plain second way to take a step: the paper's five phases, one after another, on the model as it
// was read. It shares with the kernels only the operators and the random draw.
#pragma once

#include "engine/enps/compile.h"

typedef struct {
    const SvEnpsModel *model;
    SvEnpsRules rules;
    guint64 seed, number; // of the instance
    gboolean on_gpu;      // whose library functions may differ in the last bits
} SvEnpsChecker;

// The least of the production's variables, or SV_ENPS_NONE when it has none.
guint32 sv_enps_least_variable(const SvEnpsModel *model, guint32 program, const double *values);

// Takes step number `step` in place. A fault leaves values that are not finite.
void sv_enps_plain_step(const SvEnpsChecker *checker, guint64 step, double *values);

gboolean sv_enps_check_step(const SvEnpsChecker *checker, guint64 step, const double *before,
                            const double *after, GError **error);
