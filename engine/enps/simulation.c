#include "engine/enps/simulation.h"

#include "kernels/runtime/cpu.h"

#include <string.h>

enum {
    RESULT_BYTES = 4 << 20,
    MOST_FAILURES_TOLD = 10,
    FEWEST_PROGRAMS_ON_GPU = 8192,
    GPU_THREAD_SLOWNESS = 200, // against a CPU thread, for one long sum or formula
};
constexpr double LAUNCH_SECONDS = SV_SLICE_SECONDS / 2;

SvEnpsCode *sv_enps_compile_problem(const SvEnpsProblem *problem, SvEnpsRules rules,
                                    GError **error) {
    const GArray *condition = problem->condition,
                 *given = problem->inputs ? problem->inputs->values : NULL;
    for (guint i = 0; i < problem->axes->len; i++) {
        const SvEnpsAxis *axis = &g_array_index(problem->axes, SvEnpsAxis, i);
        if (!sv_enps_holds(rules.precision, axis->values, axis->count, error))
            return NULL;
    }
    if (!sv_enps_holds(rules.precision, problem->initial, problem->model->variable_count, error) ||
        (given && !sv_enps_holds(rules.precision, (double *)given->data, given->len, error)))
        return NULL;
    return sv_enps_compile(
        problem->model, rules,
        condition ? &g_array_index(condition, SvEnpsNode, condition->len - 1) : NULL, error);
}

static const SvEnpsInputRow *next_input(const SvEnpsStepper *stepper) {
    return stepper->inputs && stepper->next_input < stepper->inputs->rows->len
               ? &g_array_index(stepper->inputs->rows, SvEnpsInputRow, stepper->next_input)
               : NULL;
}

void sv_enps_stepper_feed(SvEnpsStepper *stepper, guint64 step) {
    for (const SvEnpsInputRow *row; (row = next_input(stepper)) && row->step <= step;
         stepper->next_input++) {
        SvEnpsSelection where = {0, stepper->instances.count,
                                 &g_array_index(stepper->inputs->variables, guint32, row->first),
                                 row->count};
        sv_enps_instances_put_same(&stepper->instances, where,
                                   &g_array_index(stepper->inputs->values, double, row->first));
    }
}

void sv_enps_stepper_advance(SvEnpsStepper *stepper, guint64 goal) {
    guint64 done = sv_enps_instances_steps(&stepper->instances);
    sv_enps_stepper_feed(stepper, done + 1);
    if (next_input(stepper))
        goal = MIN(goal, next_input(stepper)->step - 1);
    guint32 stride = (guint32)MAX(stepper->stride, 1), steps = (guint32)MIN(goal - done, stride);
    double start = steps == stride ? sv_now() : 0;
    sv_enps_instances_advance(&stepper->instances, steps);
    stepper->is_running = sv_enps_instances_any_running(&stepper->instances);
    if (steps == stride)
        stepper->stride = MIN(steps * MIN(LAUNCH_SECONDS / (sv_now() - start), 8), 1 << 22);
}

gboolean sv_enps_suits_gpu_alone(const SvEnpsCode *code) {
    return code->program_count >= FEWEST_PROGRAMS_ON_GPU &&
           code->program_count / GPU_THREAD_SLOWNESS > code->longest_chain;
}

SvEnpsStep *sv_enps_step_begin(SvEnpsInstances *instance) {
    const SvEnpsCode *code = &instance->work.code;
    SvEnpsStep head = {sv_enps_instances_steps(instance), SV_ENPS_PHASE_START, SV_ENPS_RUNNING,
                       code->variable_count, code->program_count};
    SvEnpsStep *step = memcpy(g_malloc0(sv_enps_step_bytes(&head)), &head, sizeof head);
    sv_enps_instances_take(instance, (SvEnpsSelection){0, 1, NULL, code->variable_count},
                           step->cells);
    return step;
}

void sv_enps_step_take(SvEnpsStep *step, SvEnpsInstances *instance) {
    sv_enps_instances_advance(instance, 1);
    sv_enps_instances_take(
        instance, (SvEnpsSelection){0, 1, NULL, step->variable_count + step->program_count},
        step->cells + step->variable_count);
    sv_enps_instances_take_halts(instance, 0, 1, &step->halt);
    step->step++;
    step->phase = SV_ENPS_PHASE_ADD;
}

SvEnpsStep *sv_enps_first_step(const SvEnpsModel *model) {
    g_autoptr(SvEnpsCode) code = sv_enps_compile(model, (SvEnpsRules){}, NULL, NULL);
    g_autofree double *values = sv_enps_model_initial_values(model);
    SvEnpsInstances instance;
    sv_enps_instances_init(&instance, sv_enps_space_new(NULL, 1), code, 1, 0);
    sv_enps_instances_start(&instance, 0, 1, values, 0);
    SvEnpsStep *step = sv_enps_step_begin(&instance);
    sv_enps_step_take(step, &instance);
    sv_enps_space_free(instance.space);
    return step;
}

SvEnpsRow *sv_enps_rows_add(SvEnpsRows *rows, guint64 step, guint64 instance, SvEnpsHalt halt) {
    if (rows->bytes && rows->bytes->len >= RESULT_BYTES)
        sv_enps_rows_flush(rows);
    if (!rows->bytes)
        rows->bytes = g_byte_array_new();
    guint offset = rows->bytes->len;
    g_byte_array_set_size(rows->bytes, offset + rows->row_bytes);
    SvEnpsRow *row = (SvEnpsRow *)(rows->bytes->data + offset);
    *row = (SvEnpsRow){step, instance, halt};
    return row;
}

void sv_enps_rows_flush(SvEnpsRows *rows) {
    if (rows->bytes)
        sv_job_deliver(rows->job, g_byte_array_free_to_bytes(g_steal_pointer(&rows->bytes)));
}

guint64 sv_enps_next_recorded(const SvEnpsOptions *options, guint64 step) {
    guint64 every = options->every, steps = options->steps;
    return options->last ? steps : MIN(steps, (step / every + 1) * every);
}

static void free_summary(gpointer data) {
    g_ptr_array_unref(((SvEnpsSummary *)data)->first_failures);
    g_free(data);
}

SvEnpsSummary *sv_enps_summary_new(SvJob *job) {
    SvEnpsSummary *summary = g_new0(SvEnpsSummary, 1);
    summary->first_failures = g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);
    sv_job_set_answer(job, summary, free_summary);
    return summary;
}

gboolean sv_enps_summary_count_failure(SvEnpsSummary *summary) {
    return summary->failures++ < MOST_FAILURES_TOLD;
}

void sv_enps_note_rate(SvJob *job, double program_steps, double seconds) {
    if (seconds > 0)
        sv_job_note(job, "rate", "%.3g programs x steps a second", program_steps / seconds);
}
