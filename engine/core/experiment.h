// An experiment is a job that runs another job many times: with each setting of a design, from one
// seed after another. Each such run is a trial.
#pragma once

#include "engine/core/design.h"
#include "engine/core/job.h"

// The experiment's results, in order. Every setting has its trial of one seed before the next seed
// begins, so an experiment that is stopped has treated them alike.
typedef struct {
    guint index, setting;
    gint64 seed;
    gboolean is_success, used_gpu;
    const char *unit, *score_name; // as in SvJournal
    // A trial that ran out of budget has spent just that. Trials side by side share the time.
    guint64 work;
    double seconds;
    guint score_count;
} SvTrial;

// They follow the trial in its result.
static inline const SvScore *sv_trial_scores(const SvTrial *trial) {
    return (const SvScore *)(trial + 1);
}

// Takes over `model`, a job that has not been started.
SvJob *sv_experiment_job_new(SvJob *model, const SvDesign *design);

// What follows is for a solver that runs trials side by side, on the experiment's thread.
const SvDesign *sv_trials_design(const SvTrials *trials);
gpointer sv_trials_problem(const SvTrials *trials);

// The trial of that number, still to be run, and the solver's options for it.
SvTrial sv_trials_prepare(const SvTrials *trials, guint index, gpointer options);
// In any order. It applies the budget to the trial and its scores.
void sv_trials_report(SvTrials *trials, SvTrial trial, const GArray *scores);
