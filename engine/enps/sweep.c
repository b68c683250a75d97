// Many instances of a model, in batches. The last step of each batch's first instance is checked.
#include "engine/enps/simulation.h"
#include "kernels/runtime/cpu.h"

#include <string.h>

enum {
    CPU_BATCH_BYTES = 256 << 10, // for each thread
    GPU_BATCH_BYTES = 256 << 20,
    GPU_MEMORY_SHARE = 16,
    // A larger model fills the device by itself, and a tile of it would fill no cache.
    MOST_CELLS_IN_TILES = 1 << 16,
    FEWEST_TILES_ON_GPU = 4, // for each CPU thread
    COLLECTED_VALUES = 1 << 19,
};

typedef struct {
    SvJob *job;
    const SvEnpsProblem *problem;
    const SvEnpsOptions *options;
    const SvEnpsCode *code;
    GArray *recorded;
    SvEnpsSpace *space;
    SvEnpsStepper stepper;
    guint32 capacity;
    SvEnpsRows rows;
    SvEnpsSummary *summary;
    SvEnpsSweepProgress progress;
    double timed_steps, timed_seconds; // of all instances, on the present backend
} Sweep;

static guint32 batch_capacity(const Sweep *sweep, SvStream *stream) {
    if (SV_ENPS_CELL_COUNT(sweep->code) > MOST_CELLS_IN_TILES)
        return 1;
    gsize tile_bytes = (sweep->code->variable_count + 1) * sizeof(double) * SV_ENPS_TILE;
    gsize tiles =
        stream
            ? MIN(GPU_BATCH_BYTES, sv_device_info(0)->memory_bytes / GPU_MEMORY_SHARE) / tile_bytes
            : SV_DIVIDE_UP(CPU_BATCH_BYTES, tile_bytes) * sv_job_threads(sweep->job);
    return (guint32)MIN(tiles * SV_ENPS_TILE, sweep->progress.instances - sweep->progress.done);
}

static void make_room(Sweep *sweep, SvStream *stream) {
    g_clear_pointer(&sweep->space, sv_enps_space_free);
    sweep->space = sv_enps_space_new(stream, sv_job_threads(sweep->job));
    sweep->capacity = batch_capacity(sweep, stream);
    sweep->stepper.stride = sweep->timed_steps = sweep->timed_seconds = 0;
    sv_enps_instances_init(&sweep->stepper.instances, sweep->space, sweep->code, sweep->capacity,
                           sv_job_common(sweep->job)->seed);
}

// The GPU, if the sweep is not there yet and should be.
static SvStream *gpu_to_join(Sweep *sweep) {
    if (sweep->space && sv_enps_space_stream(sweep->space))
        return NULL;
    guint64 left = sweep->progress.instances - sweep->progress.done,
            threads = sv_job_threads(sweep->job);
    gboolean suits = SV_ENPS_CELL_COUNT(sweep->code) > MOST_CELLS_IN_TILES
                         ? sv_enps_suits_gpu_alone(sweep->code)
                         : left >= threads * FEWEST_TILES_ON_GPU * SV_ENPS_TILE;
    double step_seconds =
        sweep->timed_seconds > SV_SLICE_SECONDS
            ? sweep->timed_seconds / sweep->timed_steps
            : sweep->code->program_count * SV_ENPS_SECONDS_IN_TILES / (double)threads;
    return sv_job_gpu(sweep->job,
                      suits ? step_seconds * (double)left * (double)sweep->options->steps : 0);
}

static void start_batch(Sweep *sweep) {
    const SvEnpsProblem *problem = sweep->problem;
    SvEnpsInstances *instances = &sweep->stepper.instances;
    guint64 first = sweep->progress.done;
    guint32 count = (guint32)MIN(sweep->capacity, sweep->progress.instances - first);
    sv_enps_instances_start(instances, first, count, problem->initial, 0);
    sweep->stepper.next_input = 0;
    sweep->stepper.is_running = TRUE;
    sv_enps_stepper_feed(&sweep->stepper, 0);
    g_autofree double *column = g_new(double, count);
    for (guint axis = 0; axis < problem->axes->len; axis++) {
        for (guint32 i = 0; i < count; i++)
            column[i] = sv_enps_problem_point(problem, (first + i) / sweep->options->repeats, axis);
        sv_enps_instances_put(
            instances,
            (SvEnpsSelection){0, count, &g_array_index(problem->axes, SvEnpsAxis, axis).variable,
                              1},
            column);
    }
}

static void advance(Sweep *sweep, guint64 goal) {
    SvEnpsInstances *instances = &sweep->stepper.instances;
    guint64 before = sv_enps_instances_steps(instances);
    double start = sv_now();
    sv_enps_stepper_advance(&sweep->stepper, goal);
    double steps = (double)(sv_enps_instances_steps(instances) - before) * instances->count;
    sweep->timed_steps += steps;
    sweep->timed_seconds += sv_now() - start;
    sweep->progress.program_steps += steps * sweep->code->program_count;
    double batch_share = (double)sv_enps_instances_steps(instances) / (double)sweep->options->steps;
    sv_job_set_share(sweep->job, ((double)sweep->progress.done + batch_share * instances->count) /
                                     (double)sweep->progress.instances);
}

static gboolean take_checked_step(Sweep *sweep, GError **error) {
    SvEnpsInstances *instances = &sweep->stepper.instances;
    SvEnpsSelection first = {0, 1, NULL, sweep->code->variable_count};
    guint64 step = sv_enps_instances_steps(instances) + 1;
    g_autofree double *before = g_new(double, first.columns);
    g_autofree double *after = g_new(double, first.columns);
    SvEnpsHalt halt;
    sv_enps_stepper_feed(&sweep->stepper, step);
    sv_enps_instances_take(instances, first, before);
    advance(sweep, step);
    sv_enps_instances_take(instances, first, after);
    sv_enps_instances_take_halts(instances, 0, 1, &halt);
    SvEnpsChecker checker = {sweep->problem->model, sweep->options->rules, instances->work.seed,
                             sweep->progress.done, sv_enps_space_stream(sweep->space) != NULL};
    return halt != SV_ENPS_RUNNING || sv_enps_check_step(&checker, step, before, after, error);
}

static void add_row(Sweep *sweep, SvEnpsHalt halt, const double *values) {
    SvEnpsSummary *summary = sweep->summary;
    guint64 step = MIN(SV_ENPS_HALT_STEP(halt), (guint64)sweep->options->steps);
    SvEnpsRow *row = sv_enps_rows_add(&sweep->rows, step, sweep->progress.done++, halt);
    memcpy(row->values, values, sweep->recorded->len * sizeof *values);
    summary->steps = MAX(summary->steps, step);
    if (!SV_ENPS_HALT_FAULT(halt)) {
        summary->met_condition |= halt != SV_ENPS_RUNNING;
    } else if (sv_enps_summary_count_failure(summary)) {
        GError *error = sv_enps_explain_fault(sweep->problem->model, halt);
        g_prefix_error(&error, "instance %" G_GUINT64_FORMAT ", ", row->instance);
        g_ptr_array_add(summary->first_failures, error);
    }
}

static void collect(Sweep *sweep) {
    SvEnpsInstances *instances = &sweep->stepper.instances;
    guint32 columns = sweep->recorded->len;
    guint32 most = MIN(SV_DIVIDE_UP(COLLECTED_VALUES, columns + 1), instances->count);
    g_autofree double *values = g_new(double, (gsize)most *columns + 1);
    g_autofree SvEnpsHalt *halts = g_new(SvEnpsHalt, most);
    for (guint32 first = 0; first < instances->count; first += most) {
        SvEnpsSelection where = {first, MIN(most, instances->count - first),
                                 (guint32 *)sweep->recorded->data, columns};
        sv_enps_instances_take(instances, where, values);
        sv_enps_instances_take_halts(instances, first, where.instances, halts);
        SvStream *stream = sv_enps_space_stream(sweep->space);
        for (guint32 i = 0; i < where.instances && !(stream && sv_stream_error(stream)); i++)
            add_row(sweep, halts[i], values + (gsize)i * columns);
    }
    sv_enps_rows_flush(&sweep->rows);
    if (sv_job_is_watched(sweep->job))
        sv_job_publish(sweep->job, g_bytes_new(&sweep->progress, sizeof sweep->progress));
}

// A batch that is under way when the GPU becomes ready starts again there.
static SvOutcome run_batch(Sweep *sweep, GError **error) {
    SvEnpsStepper *stepper = &sweep->stepper;
    guint64 steps = sweep->options->steps, done;
    SvStream *stream = gpu_to_join(sweep);
    sv_job_begin_phase(sweep->job, "prepare");
    if (stream || !sweep->space)
        make_room(sweep, stream);
    start_batch(sweep);
    sv_job_begin_phase(sweep->job, "simulate");
    while (stepper->is_running && (done = sv_enps_instances_steps(&stepper->instances)) < steps) {
        if (done && !sv_job_checkpoint(sweep->job))
            return SV_OUTCOME_STOPPED;
        if (done && gpu_to_join(sweep))
            return SV_OUTCOME_DONE;
        if (done + 1 < steps)
            advance(sweep, steps - 1);
        else if (!take_checked_step(sweep, error))
            return SV_OUTCOME_FAILED;
    }
    sv_job_begin_phase(sweep->job, "collect");
    collect(sweep);
    stream = sv_enps_space_stream(sweep->space);
    return stream && sv_stream_error(stream) ? SV_OUTCOME_STOPPED : SV_OUTCOME_DONE;
}

static SvOutcome run_sweep(SvJob *job, GError **error) {
    const SvEnpsProblem *problem = sv_job_problem(job);
    const SvEnpsOptions *options = sv_job_options(job);
    sv_job_begin_phase(job, "compile");
    g_autoptr(SvEnpsCode) code = sv_enps_compile_problem(problem, options->rules, error);
    if (!code)
        return SV_OUTCOME_FAILED;
    g_autoptr(GArray) recorded = sv_enps_problem_recorded(problem, problem->model);
    Sweep sweep = {job,
                   problem,
                   options,
                   code,
                   recorded,
                   .stepper.inputs = problem->inputs,
                   .rows = {job, sv_enps_row_bytes(problem)},
                   .summary = sv_enps_summary_new(job),
                   .progress.instances = sv_enps_problem_points(problem) * options->repeats};
    SvOutcome outcome = SV_OUTCOME_DONE;
    while (outcome == SV_OUTCOME_DONE && sweep.progress.done < sweep.progress.instances)
        outcome = sv_job_checkpoint(job) ? run_batch(&sweep, error) : SV_OUTCOME_STOPPED;
    g_clear_pointer(&sweep.space, sv_enps_space_free);
    sv_job_set_work(job, "instances", sweep.progress.done);
    if (sweep.summary->failures)
        sv_job_miss(job);
    sv_job_note(job, "instances", "%" G_GUINT64_FORMAT, sweep.progress.done);
    sv_enps_note_rate(job, sweep.timed_steps * code->program_count, sweep.timed_seconds);
    return outcome;
}

const SvSolver sv_enps_sweep_solver = {&sv_enps_option_table, run_sweep};
