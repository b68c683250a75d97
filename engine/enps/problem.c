#include "engine/enps/problem.h"

#include "engine/enps/wiring.h"

#include <string.h>

enum { MOST_AXIS_VALUES = 1 << 24 };
constexpr double MOST_POINTS = 1e12;

static void clear_axis(gpointer axis) {
    g_free(((SvEnpsAxis *)axis)->values);
}

static SvEnpsProblem *new_problem(void) {
    SvEnpsProblem *problem = g_new0(SvEnpsProblem, 1);
    problem->axes = g_array_new(FALSE, FALSE, sizeof(SvEnpsAxis));
    g_array_set_clear_func(problem->axes, clear_axis);
    problem->weights = g_array_new(FALSE, FALSE, sizeof(SvEnpsChange));
    return problem;
}

SvEnpsProblem *sv_enps_problem_new(SvEnpsModel *model) {
    SvEnpsProblem *problem = new_problem();
    problem->model = sv_enps_model_ref(model);
    problem->initial = sv_enps_model_initial_values(model);
    return problem;
}

SvEnpsProblem *sv_enps_problem_new_arena(SvEnpsScene *scene) {
    SvEnpsProblem *problem = new_problem();
    problem->scene = sv_enps_scene_ref(scene);
    return problem;
}

void sv_enps_problem_free(SvEnpsProblem *problem) {
    g_clear_pointer(&problem->model, sv_enps_model_unref);
    g_clear_pointer(&problem->scene, sv_enps_scene_unref);
    g_clear_pointer(&problem->inputs, sv_enps_inputs_free);
    g_clear_pointer(&problem->feed, sv_enps_feed_free);
    g_clear_pointer(&problem->condition, g_array_unref);
    g_clear_pointer(&problem->recorded, g_ptr_array_unref);
    g_array_unref(problem->axes);
    g_array_unref(problem->weights);
    g_free(problem->initial);
    g_free(problem);
}

const SvSolver *sv_enps_solver_for(const SvEnpsProblem *problem, gboolean sweeps) {
    if (problem->scene)
        return sweeps ? &sv_enps_tuning_solver : &sv_enps_arena_solver;
    return sweeps ? &sv_enps_sweep_solver : &sv_enps_run_solver;
}

const SvEnpsModel *sv_enps_problem_model(const SvEnpsProblem *problem) {
    return problem->scene ? sv_enps_scene_group(problem->scene, problem->group)->model
                          : problem->model;
}

gboolean sv_enps_problem_choose_group(SvEnpsProblem *problem, const char *name, GError **error) {
    for (problem->group = 0; problem->group < problem->scene->groups->len; problem->group++)
        if (g_str_equal(sv_enps_scene_group(problem->scene, problem->group)->name, name))
            return TRUE;
    return sv_fail(error, SV_ERROR_INPUT, "the arena has no group \"%.80s\"", name);
}

static guint32 need_weight(const SvEnpsProblem *problem, const char *name, GError **error) {
    if (!problem->scene->groups->len) {
        sv_error_set(error, SV_ERROR_INPUT, (SvPlace){}, "the arena has no robots");
        return SV_ENPS_NONE;
    }
    const SvEnpsGroup *group = sv_enps_scene_group(problem->scene, problem->group);
    guint32 variable = sv_enps_model_find(group->model, name);
    const SvEnpsWire *input = sv_enps_input_of(group, variable);
    if (variable == SV_ENPS_NONE)
        sv_error_set(error, SV_ERROR_INPUT, (SvPlace){},
                     "the controller of group %s has no variable \"%.80s\"", group->name, name);
    else if (input && !sv_enps_is_constant(group, input))
        sv_error_set(error, SV_ERROR_INPUT, (SvPlace){}, "a sensor sets \"%s\" at each tick", name);
    return variable;
}

SvChange sv_enps_change_for_job(const SvEnpsModel *model, const SvEnpsScene *scene,
                                SvEnpsChange change) {
    const char *own = model->variables[change.variable].name;
    g_autofree char *name =
        scene ? g_strjoin(".", sv_enps_scene_group(scene, change.group)->name, own, NULL) : NULL;
    return (SvChange){.name = g_intern_string(name ?: own), change.value};
}

gboolean sv_enps_change_from_job(const SvEnpsProblem *problem, SvChange named, SvEnpsChange *change,
                                 GError **error) {
    *change = (SvEnpsChange){0, SV_ENPS_NONE, named.value};
    if (!problem->scene)
        return (change->variable = sv_enps_model_need(problem->model, named.name, error)) !=
               SV_ENPS_NONE;
    for (; change->group < problem->scene->groups->len; change->group++) {
        const SvEnpsGroup *group = sv_enps_scene_group(problem->scene, change->group);
        g_autofree char *prefix = g_strconcat(group->name, ".", NULL);
        if (g_str_has_prefix(named.name, prefix) &&
            (change->variable = sv_enps_model_find(group->model, named.name + strlen(prefix))) !=
                SV_ENPS_NONE)
            return TRUE;
    }
    return sv_fail(error, SV_ERROR_INPUT, "\"%.80s\" is no GROUP.VARIABLE of the arena",
                   named.name);
}

// Reads "name =". XML allows names that are not tokens, so the text is split first.
static SvEnpsLexer start_assignment(const SvEnpsProblem *problem, const char *text,
                                    guint32 *variable) {
    const char *sign = strrchr(text, '='), *rest = sign ? sign + 1 : "";
    g_autofree char *name = g_strndup(text, sign ? (gsize)(sign - text) : 0);
    SvEnpsLexer lexer = sv_enps_lexer(rest, strlen(rest));
    GError *error = NULL;
    *variable = problem->scene ? need_weight(problem, g_strstrip(name), &error)
                               : sv_enps_model_need(problem->model, g_strstrip(name), &error);
    if (!sign)
        sv_enps_refuse(&lexer, (SvPlace){}, "expected a name and \"=\"");
    if (error)
        sv_enps_refuse_with(&lexer, (SvPlace){}, error);
    return lexer;
}

static gboolean end_of_text(SvEnpsLexer *lexer, GError **error) {
    sv_enps_expect(lexer, SV_ENPS_TOKEN_END, "nothing more");
    return sv_enps_lexer_finish(lexer, error);
}

gboolean sv_enps_problem_set(SvEnpsProblem *problem, const char *text, GError **error) {
    guint32 variable;
    SvEnpsLexer lexer = start_assignment(problem, text, &variable);
    double value = sv_enps_expect_number(&lexer).number;
    if (!end_of_text(&lexer, error))
        return FALSE;
    if (problem->scene)
        g_array_append_vals(problem->weights, &(SvEnpsChange){problem->group, variable, value}, 1);
    else
        problem->initial[variable] = value;
    return TRUE;
}

gboolean sv_enps_problem_stop_when(SvEnpsProblem *problem, const char *text, GError **error) {
    g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(SvEnpsNode));
    SvEnpsLexer lexer = sv_enps_lexer(text, strlen(text));
    sv_enps_parse_formula(&lexer, nodes, sv_enps_model_resolve, problem->model);
    if (!end_of_text(&lexer, error))
        return FALSE;
    g_clear_pointer(&problem->condition, g_array_unref);
    problem->condition = g_steal_pointer(&nodes);
    return TRUE;
}

static gboolean knows_name(const SvEnpsProblem *problem, const char *name, GError **error) {
    if (problem->model)
        return sv_enps_model_need(problem->model, name, error) != SV_ENPS_NONE;
    for (guint i = 0; i < problem->scene->groups->len; i++)
        if (sv_enps_model_find(sv_enps_scene_group(problem->scene, i)->model, name) != SV_ENPS_NONE)
            return TRUE;
    return sv_fail(error, SV_ERROR_INPUT, "no controller has a variable \"%.80s\"", name);
}

gboolean sv_enps_problem_record(SvEnpsProblem *problem, const char *text, GError **error) {
    g_auto(GStrv) names = g_strsplit(text, ",", -1);
    if (!problem->recorded)
        problem->recorded = g_ptr_array_new_with_free_func(g_free);
    for (char **name = names; *name; name++) {
        if (!knows_name(problem, g_strstrip(*name), error))
            return FALSE;
        g_ptr_array_add(problem->recorded, g_strdup(*name));
    }
    return TRUE;
}

static void read_range(SvEnpsLexer *lexer, double from, GArray *values) {
    double to = sv_enps_expect_number(lexer).number;
    sv_enps_expect(lexer, ':', "\":\" and how many values to take");
    double count = sv_enps_expect_number(lexer).number;
    if (count < 2 || count > MOST_AXIS_VALUES || count != floor(count))
        sv_enps_refuse(lexer, (SvPlace){},
                       "in FROM:TO:COUNT, the count is a whole number from 2 to %d",
                       MOST_AXIS_VALUES);
    double scale = pow(10, 13 - floor(log10(MAX(fabs(from), fabs(to)))));
    for (guint i = 1; !lexer->error && i < (guint)count; i++) {
        double value = i + 1 == count ? to : (from * (count - 1 - i) + to * i) / (count - 1) + 0;
        // What is 0.04 but for rounding becomes exactly that.
        if (i + 1 < count && fabs(round(value * scale) - value * scale) < 0.02 &&
            fabs(to - from) * scale > 1000 * count)
            value = round(value * scale) / scale + 0;
        if (!isfinite(value))
            sv_enps_refuse(lexer, (SvPlace){}, "the range is too large");
        g_array_append_val(values, value);
    }
}

gboolean sv_enps_problem_sweep(SvEnpsProblem *problem, const char *text, GError **error) {
    SvEnpsAxis axis;
    SvEnpsLexer lexer = start_assignment(problem, text, &axis.variable);
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    do {
        double value = sv_enps_expect_number(&lexer).number;
        g_array_append_val(values, value);
        if (sv_enps_accept(&lexer, ':'))
            read_range(&lexer, value, values);
    } while (sv_enps_accept(&lexer, ','));
    if (!end_of_text(&lexer, error))
        return FALSE;
    for (guint i = 0; i < problem->axes->len; i++)
        if (g_array_index(problem->axes, SvEnpsAxis, i).variable == axis.variable)
            return sv_fail(error, SV_ERROR_INPUT, "that variable is swept already");
    if ((double)sv_enps_problem_points(problem) * values->len > MOST_POINTS)
        return sv_fail(error, SV_ERROR_LIMIT, "a sweep may have %g points at most", MOST_POINTS);
    axis.count = values->len;
    axis.values = g_array_steal(values, NULL);
    g_array_append_val(problem->axes, axis);
    return TRUE;
}

static guint recorded_count(const SvEnpsProblem *problem) {
    return problem->recorded ? problem->recorded->len
           : problem->model  ? problem->model->variable_count
                             : 0;
}

GArray *sv_enps_problem_recorded(const SvEnpsProblem *problem, const SvEnpsModel *model) {
    GArray *variables = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 i = 0; i < recorded_count(problem); i++) {
        guint32 variable =
            problem->recorded ? sv_enps_model_find(model, problem->recorded->pdata[i]) : i;
        g_array_append_val(variables, variable);
    }
    return variables;
}

guint64 sv_enps_problem_points(const SvEnpsProblem *problem) {
    guint64 points = 1;
    for (guint i = 0; i < problem->axes->len; i++)
        points *= g_array_index(problem->axes, SvEnpsAxis, i).count;
    return points;
}

double sv_enps_problem_point(const SvEnpsProblem *problem, guint64 point, guint axis) {
    const SvEnpsAxis *axes = (const SvEnpsAxis *)problem->axes->data;
    for (guint i = axis + 1; i < problem->axes->len; i++)
        point /= axes[i].count;
    return axes[axis].values[point % axes[axis].count];
}

gsize sv_enps_row_bytes(const SvEnpsProblem *problem) {
    guint columns = recorded_count(problem) + (problem->scene ? SV_ENPS_POSE_COLUMNS : 0);
    return sizeof(SvEnpsRow) + columns * sizeof(double);
}
