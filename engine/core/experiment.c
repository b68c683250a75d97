// Runs an experiment's trials: side by side if the solver can, or else one job after another, each
// with the whole machine so that its time means something.
#include "engine/core/experiment.h"

#include "engine/core/job_private.h"

#include <string.h>

struct SvTrials {
    SvJob *model, *job;
    SvDesign *design;
    GHashTable *early; // trials that ended before their turn: GBytes by index
    guint delivered;
    SvSolver solver;
};

const SvDesign *sv_trials_design(const SvTrials *trials) {
    return trials->design;
}

gpointer sv_trials_problem(const SvTrials *trials) {
    return trials->model->problem;
}

static SvTrial prepare(const SvTrials *trials, guint index, SvJobOptions *common,
                       gpointer options) {
    guint settings = sv_design_setting_count(trials->design);
    *common = trials->job->common;
    common->seed = (guint32)(common->seed + index / settings);
    common->timeout = trials->design->most_seconds;
    memcpy(options, trials->job->options, trials->solver.options->struct_bytes);
    sv_design_apply(trials->design, index % settings, common, options);
    return (SvTrial){index, index % settings, common->seed};
}

SvTrial sv_trials_prepare(const SvTrials *trials, guint index, gpointer options) {
    return prepare(trials, index, &(SvJobOptions){}, options);
}

// A solver only looks at its budget between slices, so it may have gone on for a little longer.
static void apply_budget(const SvDesign *design, SvTrial *trial) {
    if (design->most_work && trial->work > design->most_work) {
        trial->seconds *= (double)design->most_work / (double)trial->work;
        trial->work = design->most_work;
        trial->is_success = FALSE;
    }
    if (design->most_seconds && trial->seconds > design->most_seconds) {
        trial->work = (guint64)((double)trial->work * design->most_seconds / trial->seconds);
        trial->seconds = design->most_seconds;
        trial->is_success = FALSE;
    }
}

void sv_trials_report(SvTrials *trials, SvTrial trial, const GArray *scores) {
    apply_budget(trials->design, &trial);
    while (trial.score_count < scores->len &&
           g_array_index(scores, SvScore, trial.score_count).work <= trial.work)
        trial.score_count++;
    GByteArray *bytes = g_byte_array_append(g_byte_array_new(), (guint8 *)&trial, sizeof trial);
    g_byte_array_append(bytes, (guint8 *)scores->data, trial.score_count * sizeof(SvScore));
    g_hash_table_insert(trials->early, GUINT_TO_POINTER(trial.index),
                        g_byte_array_free_to_bytes(bytes));
    if (trial.used_gpu)
        sv_job_admit_gpu(trials->job);
    for (gpointer next; g_hash_table_steal_extended(
             trials->early, GUINT_TO_POINTER(trials->delivered), NULL, &next);
         trials->delivered++)
        sv_job_deliver(trials->job, next);
    sv_job_set_work(trials->job, "runs", trials->delivered);
    sv_job_set_share(trials->job,
                     (double)trials->delivered / sv_design_trial_count(trials->design));
}

// Passes the experiment's pause and stop on. FALSE if it was stopped.
static gboolean attend(SvJob *experiment, SvJob *trial) {
    sv_job_start(trial);
    while (!sv_job_is_drained(trial)) {
        g_autoptr(GBytes) unwanted = sv_job_take_result(trial, SV_SLICE_SECONDS);
        gboolean is_paused = sv_job_is_followed(experiment);
        if (is_paused)
            sv_job_pause(trial);
        if (!sv_job_checkpoint(experiment))
            return FALSE;
        if (is_paused)
            sv_job_resume(trial);
    }
    return TRUE;
}

static SvOutcome run_alone(SvTrials *trials, guint index, GError **error) {
    const SvJob *model = trials->model;
    SvJobOptions common;
    g_autofree gpointer options = g_malloc(trials->solver.options->struct_bytes);
    SvTrial trial = prepare(trials, index, &common, options);
    gboolean shares = !model->solver->copy_problem;
    g_autoptr(SvJob) job = sv_job_new(
        model->solver, shares ? model->problem : model->solver->copy_problem(model->problem),
        shares ? NULL : model->free_problem, &common, options);
    job->most_work = trials->design->most_work;
    if (common.backend == SV_BACKEND_GPU && !sv_job_await_gpu(trials->job))
        return SV_OUTCOME_STOPPED;
    if (!attend(trials->job, job))
        return SV_OUTCOME_STOPPED;
    if (job->error) {
        g_autofree char *setting = sv_design_describe(trials->design, trial.setting, TRUE);
        g_propagate_prefixed_error(error, g_error_copy(job->error), *setting ? "with %s: " : "%s",
                                   setting);
        return SV_OUTCOME_FAILED;
    }
    g_autoptr(SvJournal) journal = sv_job_journal(job);
    trial.is_success = journal->outcome == SV_OUTCOME_DONE && !journal->has_missed;
    trial.used_gpu = journal->used_gpu;
    trial.unit = journal->unit;
    trial.score_name = journal->score_name;
    trial.work = journal->work;
    trial.seconds = journal->seconds;
    sv_trials_report(trials, trial, journal->scores);
    return SV_OUTCOME_DONE;
}

// Trials side by side are on one device, with one set of threads.
static gboolean go_side_by_side(const SvTrials *trials) {
    for (guint i = 0; i < trials->design->axes->len; i++)
        if (sv_design_axis(trials->design, i)->is_common)
            return FALSE;
    const SvSolver *solver = trials->model->solver;
    return solver->runs_side_by_side && solver->runs_side_by_side(trials);
}

static SvOutcome run(SvJob *job, GError **error) {
    SvTrials *trials = sv_job_problem(job);
    const SvSolver *solver = trials->model->solver;
    if (solver->load_problem && !solver->load_problem(trials->model->problem, error))
        return SV_OUTCOME_FAILED;
    if (go_side_by_side(trials))
        return solver->run_side_by_side(job, trials, error);
    sv_job_begin_phase(job, "runs");
    SvOutcome outcome = SV_OUTCOME_DONE;
    while (outcome == SV_OUTCOME_DONE && trials->delivered < sv_design_trial_count(trials->design))
        outcome = run_alone(trials, trials->delivered, error);
    return outcome;
}

static void free_trials(gpointer data) {
    SvTrials *trials = data;
    sv_job_free(trials->model);
    sv_design_unref(trials->design);
    g_hash_table_unref(trials->early);
    g_free(trials);
}

SvJob *sv_experiment_job_new(SvJob *model, const SvDesign *design) {
    SvTrials *trials = g_new(SvTrials, 1);
    *trials = (SvTrials){model, .design = sv_design_ref(design),
                         g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref),
                         .solver = {model->solver->options, run}};
    return trials->job =
               sv_job_new(&trials->solver, trials, free_trials, &model->common, model->options);
}
