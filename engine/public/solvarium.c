// The public calls. Each reads a problem, runs its field's job, and hands back plain data.
#include "engine/public/solvarium.h"

#include "engine/bonds/bonds.h"
#include "engine/csp/formats.h"
#include "engine/csp/solve.h"
#include "engine/enps/check.h"
#include "engine/enps/formats.h"
#include "engine/enps/problem.h"
#include "engine/path/path.h"
#include "engine/sudoku/write.h"
#include "engine/tiles/tiles.h"
#include "kernels/runtime/device.h"

#include <string.h>

const char *solvarium_version(void) {
    return SV_VERSION;
}

typedef struct {
    SvJobOptions common;
    GBytes *text;
    SvJob *job;
    GError *error, **caller_error;
} Call;

// An error's place is ours to read, so the caller gets it in the message.
static void end_call(Call *call) {
    g_clear_pointer(&call->job, sv_job_free);
    g_bytes_unref(call->text);
    g_autofree char *message = call->error ? sv_error_describe(call->error, NULL) : NULL;
    if (message)
        g_set_error_literal(call->caller_error, call->error->domain, call->error->code, message);
    g_clear_error(&call->error);
    // The caller may exit next, which CUDA does not survive while it starts.
    while (sv_device_state() == SV_DEVICE_STARTING)
        sv_device_wait(1);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Call, end_call)

static gboolean begin_call(Call *call, const char *text, const char *options,
                           const SvOptionTable *table, void *values) {
    call->text = g_bytes_new_static(text, strlen(text));
    sv_options_reset(table, values);
    sv_options_reset(&sv_job_option_table, &call->common);
    g_auto(GStrv) words = g_strsplit(options ? options : "", " ", -1);
    for (char **word = words; *word; word++) {
        g_auto(GStrv) pair = g_strsplit(*word, "=", 2);
        if (!pair[0])
            continue;
        const SvOption *own = sv_options_find(table, pair[0]),
                       *common = sv_options_find(&sv_job_option_table, pair[0]);
        if (!pair[1] || !(own || common))
            return sv_fail(&call->error, SV_ERROR_USAGE, "\"%s\" is not an option=value", *word);
        if (!sv_option_parse(own ? own : common, own ? values : &call->common, pair[1],
                             &call->error))
            return FALSE;
    }
    return TRUE;
}

static SolvariumResult refuse(Call *call, const char *why) {
    sv_error_set(&call->error, SV_ERROR_USAGE, (SvPlace){}, "%s", why);
    return SOLVARIUM_FAILED;
}

// `take` gives FALSE to stop. It may be NULL.
static SolvariumResult run(Call *call, SvJob *job, gboolean (*take)(GBytes *result, gpointer data),
                           gpointer data) {
    gboolean goes_on = TRUE;
    sv_job_start(call->job = job);
    while (!sv_job_is_drained(job)) {
        g_autoptr(GBytes) result = sv_job_take_result(job, 1);
        if (result && take && goes_on && !(goes_on = take(result, data)))
            sv_job_stop(job);
    }
    if (sv_job_error(job))
        call->error = g_error_copy(sv_job_error(job));
    return call->error                                             ? SOLVARIUM_FAILED
           : !goes_on || sv_job_outcome(job) == SV_OUTCOME_STOPPED ? SOLVARIUM_STOPPED
                                                                   : SOLVARIUM_SOLVED;
}

static gboolean keep_last(GBytes *result, gpointer last) {
    g_bytes_unref(*(GBytes **)last);
    *(GBytes **)last = g_bytes_ref(result);
    return TRUE;
}

typedef struct {
    const SvCspProblem *problem;
    SolvariumSolutionFunc *found;
    gpointer data;
} Solutions;

static gboolean take_solutions(GBytes *result, gpointer data) {
    const Solutions *to = data;
    gsize bytes, count = to->problem->variables->len;
    const gint64 *values = g_bytes_get_data(result, &bytes);
    g_autofree SolvariumAssignment *variables = g_new(SolvariumAssignment, count);
    for (gsize left = count ? bytes / sizeof *values / count : 1; left > 0; left--) {
        for (gsize i = 0; i < count; i++, values++)
            variables[i] = (SolvariumAssignment){
                sv_csp_variable(to->problem, i)->name, *values,
                *values < SV_CSP_FIRST_SYMBOL
                    ? NULL
                    : to->problem->symbols->pdata[*values - SV_CSP_FIRST_SYMBOL]};
        if (!to->found(variables, count, to->data))
            return FALSE;
    }
    return TRUE;
}

static SolvariumResult search(Call *call, const SvCspOptions *options, Solutions to) {
    g_autoptr(SvCspProblem) problem = sv_csp_read(call->text, &call->error);
    if (!problem)
        return SOLVARIUM_FAILED;
    if (problem->wants_fewest_colours && options->goal != SV_CSP_FIRST)
        return refuse(call, "a graph can only be coloured with the fewest colours");
    to.problem = problem;
    SolvariumResult result = run(call, sv_csp_job_new(problem, &call->common, options),
                                 to.found ? take_solutions : NULL, &to);
    const SvCspAnswer *answer = sv_job_answer(call->job);
    return result == SOLVARIUM_SOLVED && answer->status == SV_CSP_UNSATISFIABLE
               ? SOLVARIUM_NO_SOLUTION
               : result;
}

SolvariumResult solvarium_solve_constraints(const char *problem, const char *options,
                                            SolvariumSolutionFunc *found, gpointer data,
                                            GError **error) {
    g_auto(Call) call = {.caller_error = error};
    SvCspOptions own;
    if (!begin_call(&call, problem, options, &sv_csp_option_table, &own))
        return SOLVARIUM_FAILED;
    if (own.goal != SV_CSP_FIRST && own.goal != SV_CSP_ALL)
        return refuse(&call, "the goal is first or all");
    return search(&call, &own, (Solutions){NULL, found, data});
}

SolvariumResult solvarium_count_solutions(const char *problem, const char *options, char **count,
                                          GError **error) {
    g_auto(Call) call = {.caller_error = error};
    SvCspOptions own;
    *count = NULL;
    if (!begin_call(&call, problem, options, &sv_csp_option_table, &own))
        return SOLVARIUM_FAILED;
    own.goal = SV_CSP_COUNT;
    SolvariumResult result = search(&call, &own, (Solutions){});
    if (result == SOLVARIUM_SOLVED || result == SOLVARIUM_NO_SOLUTION)
        *count = g_strdup(((const SvCspAnswer *)sv_job_answer(call.job))->count);
    return result;
}

static void write_solution(GString *out, const SvSudokuRecord *record, gconstpointer unused) {
    if (record->solution)
        sv_sudoku_append_grid(out, SV_LAYOUT_LINE, record->entry->shape, record->solution);
}

SolvariumResult solvarium_solve_sudoku(const char *puzzle, const char *options, char **solution,
                                       gboolean *has_others, GError **error) {
    g_auto(Call) call = {.caller_error = error};
    SvSudokuOptions own;
    *solution = NULL;
    g_autoptr(SvSudokuList) list = NULL;
    if (!begin_call(&call, puzzle, options, &sv_sudoku_option_table, &own) ||
        !(list = sv_sudoku_parse(call.text, &call.error)))
        return SOLVARIUM_FAILED;
    if (list->entries[0].error) {
        call.error = g_error_copy(list->entries[0].error);
        return SOLVARIUM_FAILED;
    }
    if (list->count != 1 || own.generate || own.shuffle)
        return refuse(&call, "give one puzzle, to be solved as it is");
    if (has_others && (own.first || own.method != SV_SUDOKU_EXACT))
        return refuse(&call, "only a full exact search knows whether there are other solutions");
    g_autoptr(GBytes) line = NULL;
    SolvariumResult result =
        run(&call,
            sv_sudoku_solve_job(g_steal_pointer(&list), NULL, (SvSudokuReporter){write_solution},
                                &call.common, &own),
            keep_last, &line);
    if (result != SOLVARIUM_SOLVED)
        return result;
    const guint64 *counts = ((const SvSudokuSummary *)sv_job_answer(call.job))->counts;
    if (counts[SV_SUDOKU_UNREADABLE])
        return refuse(&call, "this method cannot take this puzzle");
    if (!line || !g_bytes_get_size(line))
        return counts[SV_SUDOKU_UNSOLVABLE] ? SOLVARIUM_NO_SOLUTION : SOLVARIUM_STOPPED;
    *solution = g_strndup(g_bytes_get_data(line, NULL), g_bytes_get_size(line));
    if (has_others)
        *has_others = counts[SV_SUDOKU_MULTIPLE] > 0;
    return result;
}

SolvariumResult solvarium_find_bonds(const char *molecule, const char *options, char **sdf,
                                     GError **error) {
    g_auto(Call) call = {.caller_error = error};
    SvBondsOptions own;
    *sdf = NULL;
    g_autoptr(GPtrArray) records = NULL;
    if (!begin_call(&call, molecule, options, &sv_bonds_option_table, &own) ||
        !(records = sv_molecules_read(call.text, "", &call.error)))
        return SOLVARIUM_FAILED;
    if (records->len != 1)
        return refuse(&call, "give one molecule");
    SolvariumResult result = run(&call,
                                 sv_job_new(&sv_bonds_solver, sv_molecule_copy(records->pdata[0]),
                                            (GDestroyNotify)sv_molecule_free, &call.common, &own),
                                 NULL, NULL);
    if (result != SOLVARIUM_SOLVED)
        return result;
    const SvBondsAnswer *answer = sv_job_answer(call.job);
    g_autoptr(GString) out = g_string_new(NULL);
    if (answer->fault)
        call.error = g_error_copy(answer->fault);
    else if (sv_write_molecule(answer->molecule, SV_CHEM_SDF, SV_RINGS_AS_USUAL, out, &call.error))
        *sdf = g_strdup(out->str);
    return *sdf ? SOLVARIUM_SOLVED : SOLVARIUM_FAILED;
}

typedef struct {
    gsize row_bytes, count;
    const char *const *names;
    SolvariumStepFunc *took;
    gpointer data;
} Steps;

static gboolean take_steps(GBytes *result, gpointer data) {
    const Steps *to = data;
    for (gsize at = 0; at < g_bytes_get_size(result); at += to->row_bytes) {
        const SvEnpsRow *row = g_bytes_get_region(result, to->row_bytes, at, 1);
        if (!SV_ENPS_HALT_FAULT(row->halt) &&
            !to->took(row->step, to->names, row->values, to->count, to->data))
            return FALSE;
    }
    return TRUE;
}

SolvariumResult solvarium_simulate(const char *model, const char *options, SolvariumStepFunc *took,
                                   gpointer data, GError **error) {
    g_auto(Call) call = {.caller_error = error};
    SvEnpsOptions own;
    g_autoptr(SvEnpsModel) system = NULL;
    if (!begin_call(&call, model, options, &sv_enps_option_table, &own) ||
        !(system = sv_enps_read_model(call.text, &call.error)))
        return SOLVARIUM_FAILED;
    g_autofree const char **names = g_new(const char *, system->variable_count);
    for (guint32 i = 0; i < system->variable_count; i++)
        names[i] = system->variables[i].name;
    SvEnpsProblem *problem = sv_enps_problem_new(system);
    Steps to = {sv_enps_row_bytes(problem), system->variable_count, names, took, data};
    SolvariumResult result =
        run(&call,
            sv_job_new(&sv_enps_run_solver, problem, (GDestroyNotify)sv_enps_problem_free,
                       &call.common, &own),
            take_steps, &to);
    const SvEnpsSummary *summary = sv_job_answer(call.job);
    if (summary && summary->first_failures->len)
        call.error = g_error_copy(summary->first_failures->pdata[0]);
    return call.error ? SOLVARIUM_FAILED : result;
}

SolvariumResult solvarium_find_route(const guint8 *costs, int width, int height,
                                     SolvariumCell start, SolvariumCell goal, const char *options,
                                     SolvariumRoute **route, GError **error) {
    g_auto(Call) call = {.caller_error = error};
    SvPathOptions own;
    SvPathQuery query = {{start.x, start.y}, {goal.x, goal.y}};
    *route = NULL;
    g_autoptr(SvPathMap) map = NULL;
    if (!begin_call(&call, "", options, &sv_path_option_table, &own) ||
        !(map = sv_path_map_new(width, height, 1, &call.error)) ||
        !sv_path_need_inside(map, query.start, "start", (SvPlace){}, &call.error) ||
        !sv_path_need_inside(map, query.goal, "goal", (SvPlace){}, &call.error))
        return SOLVARIUM_FAILED;
    if (own.method == SV_PATH_FLOW)
        return refuse(&call, "a flow field is not a method for one route");
    for (int y = 0; y < height; y++)
        memcpy(sv_path_row(map, y), costs + (gsize)y * width, width);
    g_autoptr(GArray) queries =
        g_array_append_vals(g_array_new(FALSE, FALSE, sizeof query), &query, 1);
    g_autoptr(GBytes) routes = NULL;
    SolvariumResult result =
        run(&call, sv_path_route_job(map, queries, TRUE, &call.common, &own), keep_last, &routes);
    if (result != SOLVARIUM_SOLVED)
        return result;
    const SvPathRoute *found = g_bytes_get_data(routes, NULL);
    if (!found->is_found)
        return SOLVARIUM_NO_SOLUTION;
    gsize turn_bytes = found->turns->len * sizeof(SolvariumCell);
    *route = g_malloc(sizeof **route + turn_bytes);
    **route = (SolvariumRoute){found->length, found->turns->len};
    memcpy((*route)->turns, found->turns->data, turn_bytes);
    return result;
}

SolvariumResult solvarium_solve_tiles(const char *board, const char *options, char **moves,
                                      GError **error) {
    g_auto(Call) call = {.caller_error = error};
    SvTileOptions own;
    *moves = NULL;
    g_autoptr(SvTilePuzzles) puzzles = NULL;
    if (!begin_call(&call, board, options, &sv_tiles_option_table, &own) ||
        !(puzzles = sv_tiles_puzzles_read_all(call.text, &call.error)))
        return SOLVARIUM_FAILED;
    if (puzzles->count != 1)
        return refuse(&call, "give one board");
    g_autoptr(GBytes) results = NULL;
    SolvariumResult result =
        run(&call,
            sv_job_new(&sv_tiles_solver, g_steal_pointer(&puzzles),
                       (GDestroyNotify)sv_tiles_puzzles_free, &call.common, &own),
            keep_last, &results);
    if (result != SOLVARIUM_SOLVED)
        return result;
    const SvTileResult *found = g_bytes_get_data(results, NULL);
    if (found->status == SV_TILES_GIVEN_UP)
        return refuse(&call, found->excuse);
    *moves = found->status == SV_TILES_SOLVED ? g_strdup(found->moves) : NULL;
    return *moves ? SOLVARIUM_SOLVED : SOLVARIUM_NO_SOLUTION;
}
