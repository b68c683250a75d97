// One run of a model. The first step, the last, and each one that is shown are checked.
#include "engine/enps/simulation.h"
#include "kernels/runtime/cpu.h"

#include <string.h>

// A large model's snapshots may take about this much of the time.
constexpr double SNAPSHOT_SHARE = 0.1;

typedef struct {
    SvJob *job;
    const SvEnpsProblem *problem;
    const SvEnpsOptions *options;
    SvEnpsChecker checker;
    SvEnpsStepper stepper;
    SvEnpsSelection recorded;
    SvEnpsRows rows;
    guint64 next_row;
    guint64 horizon;      // the last step that can be taken without waiting for inputs
    gboolean has_run_dry; // of inputs, where that ends the run
    SvEnpsHalt halt;
    double next_snapshot_time;
    double timed_steps, timed_seconds; // at full speed, on the present backend
    GError *error;
} Run;

static guint64 steps_done(const Run *run) {
    return MIN(SV_ENPS_HALT_STEP(run->halt), sv_enps_instances_steps(&run->stepper.instances));
}

static gboolean goes_on(const Run *run) {
    return !run->error && !run->has_run_dry && run->halt == SV_ENPS_RUNNING &&
           steps_done(run) < (guint64)run->options->steps;
}

static void record(Run *run) {
    SvEnpsRow *row = sv_enps_rows_add(&run->rows, steps_done(run), 0, run->halt);
    sv_enps_instances_take(&run->stepper.instances, run->recorded, row->values);
    run->next_row = sv_enps_next_recorded(run->options, steps_done(run));
}

static void conclude_steps(Run *run) {
    if (SV_ENPS_HALT_FAULT(run->halt))
        run->error = sv_enps_explain_fault(run->problem->model, run->halt);
    else if (!run->error && (steps_done(run) == run->next_row || run->halt != SV_ENPS_RUNNING))
        record(run);
}

static void publish(Run *run, const SvEnpsStep *step, SvEnpsPhase phase) {
    if (!sv_job_is_watched(run->job))
        return;
    SvEnpsStep *copy = g_memdup2(step, sv_enps_step_bytes(step));
    copy->phase = phase;
    sv_job_publish(run->job, g_bytes_new_take(copy, sv_enps_step_bytes(step)));
}

static void apply_changes(Run *run) {
    SvEnpsChange change;
    for (SvChange named; !run->error && sv_job_take_change(run->job, &named);)
        if (sv_enps_change_from_job(run->problem, named, &change, &run->error) &&
            sv_enps_holds(run->options->rules.precision, &change.value, 1, &run->error))
            sv_enps_instances_put(&run->stepper.instances,
                                  (SvEnpsSelection){0, 1, &change.variable, 1}, &change.value);
}

// FALSE if the job was stopped among the phases.
static gboolean take_shown_step(Run *run) {
    double start = sv_now();
    sv_enps_stepper_feed(&run->stepper, steps_done(run) + 1);
    g_autofree SvEnpsStep *step = sv_enps_step_begin(&run->stepper.instances);
    sv_enps_step_take(step, &run->stepper.instances);
    run->halt = step->halt;
    gboolean has_failed = SV_ENPS_HALT_FAULT(step->halt), is_wanted = TRUE;
    if (!has_failed && (run->error || !sv_enps_check_step(&run->checker, step->step, step->cells,
                                                          sv_enps_step_after(step), &run->error)))
        return TRUE;
    run->next_snapshot_time = sv_now() + (sv_now() - start) / SNAPSHOT_SHARE;
    for (SvEnpsPhase phase = SV_ENPS_PHASE_SELECT;
         phase < SV_ENPS_PHASE_ADD && is_wanted && !has_failed && run->options->by_phase &&
         sv_job_is_followed(run->job);
         phase++) {
        publish(run, step, phase);
        is_wanted = sv_job_await_step(run->job);
    }
    conclude_steps(run);
    sv_enps_rows_flush(&run->rows);
    publish(run, step, has_failed ? SV_ENPS_PHASE_SELECT : SV_ENPS_PHASE_ADD);
    return is_wanted;
}

// A client that watches is shown the halting step, so the launch is taken again up to it.
static void rewind_to_halt(Run *run, const SvEnpsStep *start) {
    SvEnpsInstances *instance = &run->stepper.instances;
    sv_enps_instances_start(instance, 0, 1, start->cells, start->step);
    sv_enps_instances_advance(instance, (guint32)(SV_ENPS_HALT_STEP(run->halt) - 1 - start->step));
    run->halt = SV_ENPS_RUNNING;
    take_shown_step(run);
}

static void take_slice(Run *run) {
    SvEnpsStepper *stepper = &run->stepper;
    guint64 first = steps_done(run),
            last = MIN(run->horizon - 1, MAX(sv_job_next_change(run->job), first + 1));
    double start = sv_now();
    do {
        sv_enps_stepper_feed(stepper, steps_done(run) + 1);
        g_autofree SvEnpsStep *saved =
            sv_job_is_watched(run->job) ? sv_enps_step_begin(&stepper->instances) : NULL;
        sv_enps_stepper_advance(stepper, MIN(run->next_row, last));
        if (!stepper->is_running)
            sv_enps_instances_take_halts(&stepper->instances, 0, 1, &run->halt);
        if (!stepper->is_running && saved)
            rewind_to_halt(run, saved);
        else
            conclude_steps(run);
    } while (goes_on(run) && steps_done(run) < last && sv_now() < start + SV_SLICE_SECONDS / 2);
    run->timed_steps += (double)(steps_done(run) - first);
    run->timed_seconds += sv_now() - start;
    sv_enps_rows_flush(&run->rows);
}

static void consider_gpu(Run *run) {
    SvEnpsInstances *instance = &run->stepper.instances;
    const SvEnpsCode *code = &instance->work.code;
    double step_seconds =
        run->timed_steps ? run->timed_seconds / run->timed_steps
                         : code->program_count * SV_ENPS_SECONDS_ALONE / sv_job_threads(run->job);
    double left = step_seconds * (double)(run->options->steps - steps_done(run));
    SvStream *stream =
        run->checker.on_gpu ? NULL : sv_job_gpu(run->job, sv_enps_suits_gpu_alone(code) ? left : 0);
    if (!stream)
        return;
    sv_enps_space_move(instance->space, stream);
    run->checker.on_gpu = TRUE;
    run->stepper.stride = run->timed_steps = run->timed_seconds = 0;
}

// FALSE after a stop or a failure.
static gboolean await_inputs(Run *run, guint64 step) {
    SvEnpsFeed *feed = run->problem->feed;
    SvEnpsInputs *inputs = run->problem->inputs;
    if (run->stepper.next_input == inputs->rows->len) {
        run->stepper.next_input = 0;
        sv_enps_inputs_empty(inputs);
    }
    if (!sv_enps_feed_await(feed, run->job, step, inputs, &run->error) ||
        !sv_enps_holds(run->options->rules.precision, (double *)inputs->values->data,
                       inputs->values->len, &run->error))
        return FALSE;
    guint64 known = MAX(sv_enps_input_reader_step(feed->reader), 0), steps = run->options->steps;
    run->horizon = feed->has_ended && !run->problem->ends_with_feed ? steps : MIN(known, steps);
    run->has_run_dry = run->horizon < step;
    return TRUE;
}

static gboolean simulate(Run *run) {
    SvJob *job = run->job;
    while (goes_on(run)) {
        if (steps_done(run) == run->horizon) {
            if (!await_inputs(run, run->horizon + 1))
                return FALSE;
            continue;
        }
        gboolean is_followed = sv_job_is_followed(job);
        if (!(is_followed ? sv_job_await_step(job) : sv_job_checkpoint(job)))
            return FALSE;
        apply_changes(run);
        if (!is_followed || sv_job_common(job)->backend == SV_BACKEND_GPU)
            consider_gpu(run);
        guint64 done = steps_done(run);
        gboolean is_due = sv_job_wants_snapshot(job) && sv_now() >= run->next_snapshot_time;
        if (!sv_job_is_followed(job) && !is_due && done > 0 && done + 1 < run->horizon)
            take_slice(run);
        else if (!take_shown_step(run))
            return !goes_on(run);
        sv_job_set_work(job, "steps", steps_done(run));
        sv_job_set_share(job, (double)steps_done(run) / (double)run->options->steps);
    }
    return TRUE;
}

static SvOutcome run_model(SvJob *job, GError **error) {
    const SvEnpsProblem *problem = sv_job_problem(job);
    const SvEnpsOptions *options = sv_job_options(job);
    sv_job_begin_phase(job, "compile");
    g_autoptr(SvEnpsCode) code = sv_enps_compile_problem(problem, options->rules, error);
    if (!code)
        return SV_OUTCOME_FAILED;
    g_autoptr(GArray) recorded = sv_enps_problem_recorded(problem, problem->model);
    Run run = {job,
               problem,
               options,
               .checker = {problem->model, options->rules, sv_job_common(job)->seed},
               .stepper.inputs = problem->inputs,
               .recorded = {0, 1, (guint32 *)recorded->data, recorded->len},
               .rows = {job, sv_enps_row_bytes(problem)},
               .next_row = options->last ? options->steps : 0,
               .horizon = options->steps,
               .halt = SV_ENPS_RUNNING};
    SvEnpsSpace *space = sv_enps_space_new(NULL, sv_job_threads(job));
    sv_enps_instances_init(&run.stepper.instances, space, code, 1, run.checker.seed);
    sv_enps_instances_start(&run.stepper.instances, 0, 1, problem->initial, 0);
    gboolean has_begun = !problem->feed || await_inputs(&run, 0);
    sv_enps_stepper_feed(&run.stepper, 0);
    conclude_steps(&run);
    sv_enps_rows_flush(&run.rows);
    g_autofree SvEnpsStep *start = sv_enps_step_begin(&run.stepper.instances);
    publish(&run, start, SV_ENPS_PHASE_START);

    sv_job_begin_phase(job, "simulate");
    gboolean is_complete = has_begun && simulate(&run);
    // A run that was cut short still ends in its last state.
    if ((!is_complete || run.has_run_dry) && !run.error &&
        (options->last || steps_done(&run) % options->every))
        record(&run);
    sv_enps_rows_flush(&run.rows);
    sv_enps_space_free(space);
    sv_enps_note_rate(job, run.timed_steps * code->program_count, run.timed_seconds);
    SvEnpsSummary *summary = sv_enps_summary_new(job);
    summary->steps = steps_done(&run);
    summary->met_condition = run.halt != SV_ENPS_RUNNING;
    if (problem->condition && !summary->met_condition)
        sv_job_miss(job);
    if (!run.error)
        return is_complete ? SV_OUTCOME_DONE : SV_OUTCOME_STOPPED;
    g_propagate_error(error, run.error);
    return SV_OUTCOME_FAILED;
}

const SvSolver sv_enps_run_solver = {&sv_enps_option_table, run_model, .has_variables = TRUE};
