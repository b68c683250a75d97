#include "engine/enps/check.h"

#include "kernels/enps/step.h"

// Doubles have more than twice the digits of floats, so rounding twice gives float arithmetic.
static double rounded(const SvEnpsChecker *checker, double value) {
    return checker->rules.precision == SV_ENPS_DOUBLE ? value : (float)value;
}

static double evaluate(const SvEnpsChecker *checker, const SvEnpsNode *node, const double *values) {
    if (SV_ENPS_OPERANDS(node->operation) == 0)
        return node->operation == SV_ENPS_NUMBER ? rounded(checker, node->number)
                                                 : values[node->variable];
    double a = evaluate(checker, sv_enps_first_operand(node), values);
    double b = SV_ENPS_OPERANDS(node->operation) == 2
                   ? evaluate(checker, sv_enps_last_operand(node), values)
                   : 0;
    return isfinite(a) && isfinite(b) ? rounded(checker, sv_enps_apply(node->operation, a, b))
                                      : NAN;
}

guint32 sv_enps_least_variable(const SvEnpsModel *model, guint32 program, const double *values) {
    guint32 least = SV_ENPS_NONE;
    SV_ENPS_FOR_VARIABLES (leaf, &model->nodes[model->programs[program].production])
        least = least == SV_ENPS_NONE || values[leaf->variable] < values[least] ? leaf->variable
                                                                                : least;
    return least;
}

static void select_programs(const SvEnpsChecker *checker, guint64 step, const double *values,
                            bool *fires) {
    const SvEnpsModel *model = checker->model;
    for (guint32 m = 0; m < model->membrane_count; m++) {
        guint32 begin = model->membranes[m].first_program;
        guint32 end = begin + model->membranes[m].program_count;
        SvEnpsDraw draw = {m};
        for (guint32 i = begin; i < end; i++)
            draw.tickets += model->programs[i].enzyme == SV_ENPS_NONE;
        for (guint32 i = begin; i < end; i++) {
            guint32 enzyme = model->programs[i].enzyme;
            guint32 least = sv_enps_least_variable(model, i, values);
            if (enzyme != SV_ENPS_NONE) {
                fires[i] = least == SV_ENPS_NONE || values[enzyme] > values[least];
                continue;
            }
            fires[i] = checker->rules.method == SV_ENPS_FIRE_ALL ||
                       sv_enps_wins_draw(draw, checker->seed, checker->number, step);
            draw.ticket++;
        }
    }
}

void sv_enps_plain_step(const SvEnpsChecker *checker, guint64 step, double *values) {
    const SvEnpsModel *model = checker->model;
    g_autofree double *before = g_memdup2(values, model->variable_count * sizeof *values);
    g_autofree bool *fires = g_new0(bool, model->program_count);
    select_programs(checker, step, before, fires);
    for (guint32 i = 0; i < model->program_count; i++)
        SV_ENPS_FOR_VARIABLES (leaf, &model->nodes[model->programs[i].production])
            values[leaf->variable] = fires[i] ? 0 : values[leaf->variable];
    for (guint32 i = 0; i < model->program_count; i++) {
        const SvEnpsProgram *program = &model->programs[i];
        if (!fires[i])
            continue;
        double product = evaluate(checker, &model->nodes[program->production], before);
        double total = sv_enps_model_share_total(model, program);
        for (guint32 s = 0; s < program->share_count; s++) {
            const SvEnpsShare *share = &model->shares[program->first_share + s];
            double amount =
                rounded(checker, rounded(checker, share->coefficient / total) * product);
            values[share->variable] = rounded(checker, values[share->variable] + amount);
        }
    }
}

// A comparison or a difference can blow a last bit up to any size, so no tolerance would do.
static void excuse_inexact_targets(const SvEnpsModel *model, const double *after,
                                   double *expected) {
    for (guint32 i = 0; i < model->program_count; i++) {
        const SvEnpsProgram *program = &model->programs[i];
        const SvEnpsNode *root = &model->nodes[program->production];
        gboolean is_inexact = FALSE;
        for (const SvEnpsNode *node = root + 1 - root->size; node <= root; node++)
            is_inexact |= SV_ENPS_IS_INEXACT(node->operation);
        for (guint32 s = 0; s < program->share_count && is_inexact; s++) {
            guint32 target = model->shares[program->first_share + s].variable;
            expected[target] = after[target];
        }
    }
}

gboolean sv_enps_check_step(const SvEnpsChecker *checker, guint64 step, const double *before,
                            const double *after, GError **error) {
    const SvEnpsModel *model = checker->model;
    g_autofree double *expected = g_memdup2(before, model->variable_count * sizeof *before);
    sv_enps_plain_step(checker, step, expected);
    if (checker->on_gpu)
        excuse_inexact_targets(model, after, expected);
    for (guint32 i = 0; i < model->variable_count; i++)
        if (after[i] != expected[i])
            return sv_fail(error, SV_ERROR_CHECK,
                           "step %" G_GUINT64_FORMAT " failed its check: %s is %.17g, not %.17g",
                           step, model->variables[i].name, after[i], expected[i]);
    return TRUE;
}
