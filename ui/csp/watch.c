// A run: starting it, showing its snapshots, and what its end means.
#include "ui/csp/bench.h"

#include "engine/core/output.h"

#include "ui/plot.h"

#include <math.h>

enum {
    EXPLAINER_SECONDS = 10,
    EXPLAINER_POLL_MILLISECONDS = 40,
    MOST_EXPLAINED_CONSTRAINTS = 20000
};

static const SvLegendEntry search_legend[] = {
    {N_("In hand"), SV_ROLE_IN_HAND},
    {N_("Assigned"), SV_ROLE_SETTLED},
    {N_("No value left"), SV_ROLE_CONFLICT, SV_MARK_CROSS},
    {NULL}};
static const SvLegendEntry arc_legend[] = {
    {N_("In hand"), SV_ROLE_IN_HAND, SV_MARK_LINK},
    {N_("Waiting (click to revise)"), SV_ROLE_WAITING, SV_MARK_LINK},
    {N_("No value left"), SV_ROLE_CONFLICT, SV_MARK_CROSS},
    {NULL}};
static const SvLegendEntry conflict_legend[] = {
    {N_("These cannot all hold"), SV_ROLE_CONFLICT, SV_MARK_LINK}, {NULL}};

void sv_csp_paint(SvCspBench *bench, GBytes *bytes) {
    g_clear_pointer(&bench->shown, g_bytes_unref);
    bench->shown = bytes;
    const SvCspSnapshot *snapshot = sv_csp_shown(bench);
    gboolean revises =
        snapshot && (snapshot->step == SV_CSP_STEP_ARC || snapshot->step == SV_CSP_STEP_WIDE);
    sv_canvas_set_legend(bench->canvas, bench->conflict ? conflict_legend
                                        : revises       ? arc_legend
                                        : snapshot      ? search_legend
                                                        : NULL);
    sv_canvas_invalidate(bench->canvas);
    sv_canvas_redraw(bench->picture);
    sv_canvas_redraw(bench->triple);
}

static void drop_explainer(SvCspBench *bench) {
    g_clear_handle_id(&bench->explainer_poll, g_source_remove);
    g_clear_pointer(&bench->explainer, sv_job_free);
}

void sv_csp_forget_run(SvCspBench *bench) {
    drop_explainer(bench);
    g_clear_pointer(&bench->conflict, g_free);
    g_clear_pointer(&bench->reduced, sv_csp_problem_free);
}

// Symbols have no order, so they are listed.
static SvCspConstraint *constraint_for(const SvDomain *domain, SvCspAssumption assumption) {
    g_autoptr(GArray) nodes = sv_csp_nodes_new();
    sv_csp_nodes_add(nodes, SV_OP_VARIABLE, 0, assumption.variable);
    if (sv_domain_is_symbolic(domain)) {
        for (guint64 index = assumption.first; index <= assumption.last; index++)
            sv_csp_nodes_add(nodes, SV_OP_CONSTANT, 0, sv_domain_value(domain, index));
        sv_csp_nodes_add(nodes, SV_OP_IN, nodes->len, 0);
    } else {
        g_array_append_vals(
            nodes,
            (SvCspNode[]){{SV_OP_CONSTANT, 0, sv_domain_value(domain, assumption.first)},
                          {SV_OP_GE, 2},
                          {SV_OP_VARIABLE, 0, assumption.variable},
                          {SV_OP_CONSTANT, 0, sv_domain_value(domain, assumption.last)},
                          {SV_OP_LE, 2},
                          {SV_OP_AND, 2}},
            6);
    }
    return sv_csp_constraint_new(
        (SvCspDraft){SV_CSP_EXPRESSION, (SvCspNode *)nodes->data, nodes->len});
}

// The document, with a constraint for each assumption, so that values keep their indices.
static SvCspProblem *assumed_problem(const SvCspBench *bench) {
    SvCspProblem *problem = sv_csp_begin_edit(bench);
    for (guint i = 0; i < bench->assumptions->len; i++) {
        SvCspAssumption assumption = g_array_index(bench->assumptions, SvCspAssumption, i);
        sv_csp_add_constraint(
            problem,
            constraint_for(sv_csp_variable(problem, assumption.variable)->domain, assumption));
        problem->is_colouring = problem->wants_fewest_colours = FALSE;
    }
    return problem;
}

SvJob *sv_csp_start(gpointer self, const SvJobOptions *common, gconstpointer options,
                    GError **error) {
    SvCspBench *bench = self;
    g_autoptr(SvCspProblem) problem = assumed_problem(bench);
    bench->options = bench->only_propagates
                         ? (SvCspOptions){SV_CSP_REDUCE, .consistency = SV_CSP_CONSISTENCY_ARC}
                         : *(const SvCspOptions *)options;
    bench->is_propagating = bench->only_propagates;
    if (problem->variables->len == 0 ||
        (problem->wants_fewest_colours && bench->options.goal != SV_CSP_FIRST)) {
        sv_error_set(error, SV_ERROR_USAGE, (SvPlace){},
                     problem->variables->len ? _("Give a number of colours first.")
                                             : _("Add a variable first."));
        return NULL;
    }
    sv_csp_forget_run(bench);
    sv_csp_paint(bench, NULL);
    sv_csp_tree_clear(bench->tree);
    sv_csp_begin_results(bench);
    return sv_csp_job_new(problem, common, &bench->options);
}

void sv_csp_describe_run(gpointer self, SvRecipe *recipe) {
    static const char *const flags[] = {[SV_CSP_ALL] = "--all",
                                        [SV_CSP_COUNT] = "--count",
                                        [SV_CSP_REDUCE] = "--reduce",
                                        [SV_CSP_EXPLAIN] = "--explain"};
    const SvCspBench *bench = self;
    if (flags[bench->options.goal])
        sv_command_add(recipe->arguments, flags[bench->options.goal]);
    if (bench->assumptions->len)
        recipe->part = assumed_problem(bench);
}

static void propagate_assumptions(SvCspBench *bench) {
    bench->only_propagates = TRUE;
    if (bench->assumptions->len) {
        sv_page_restart(bench->page, TRUE);
    } else {
        sv_csp_forget_run(bench);
        sv_csp_clear_solutions(bench);
        sv_page_reset(bench->page);
        sv_csp_paint(bench, NULL);
    }
    bench->only_propagates = FALSE;
    sv_csp_selection_changed(bench);
}

void sv_csp_assume(SvCspBench *bench, SvCspAssumption assumption) {
    g_array_append_val(bench->assumptions, assumption);
    propagate_assumptions(bench);
}

void sv_csp_take_back(SvCspBench *bench) {
    g_array_set_size(bench->assumptions, bench->assumptions->len - 1);
    propagate_assumptions(bench);
}

static void show_figures(SvCspBench *bench, const SvCspSnapshot *snapshot) {
    g_autofree char *share =
        g_strdup_printf("%.3g%%", 100 * snapshot->share < 0.01 ? 0 : 100 * snapshot->share);
    sv_page_set_quantity(bench->page, 0, _("nodes"), (double)snapshot->nodes);
    if (snapshot->counted_checks)
        sv_page_set_quantity(bench->page, 1, _("checks"), (double)snapshot->checks);
    else
        sv_page_set_quantity(bench->page, 1, _("nodes a second"),
                             snapshot->step == SV_CSP_STEP_END
                                 ? (double)snapshot->nodes / snapshot->seconds
                                 : bench->rate);
    sv_page_set_quantity(bench->page, 2, _("solutions"), snapshot->solutions);
    sv_page_set_figure(bench->page, 3, _("of the tree done"), share);
}

static void show_answer(SvCspBench *bench) {
    sv_csp_show_solution(bench,
                         bench->options.goal == SV_CSP_FIRST ? bench->solution_count - 1 : 0);
}

// The last snapshot holds the final figures, and stands for the answer.
static void show_end(SvCspBench *bench, GBytes *bytes) {
    if (bench->solution_count)
        show_answer(bench);
    else if (bench->options.goal == SV_CSP_REDUCE &&
             ((const SvCspSnapshot *)g_bytes_get_data(bytes, NULL))->node != SV_CSP_NODE_FAILURE)
        sv_csp_paint(bench, g_bytes_ref(bytes));
    else
        sv_csp_paint(bench, NULL);
}

void sv_csp_show(gpointer self, GBytes *bytes) {
    SvCspBench *bench = self;
    const SvCspSnapshot *snapshot = bytes ? g_bytes_get_data(bytes, NULL) : NULL;
    if (!snapshot) {
        sv_csp_paint(bench, NULL);
        return;
    }
    if (snapshot->step == SV_CSP_STEP_PATH &&
        (!bench->shown || sv_csp_shown(bench)->step != SV_CSP_STEP_PATH))
        sv_page_show_drawer(bench->page, _("Matrices"));
    g_autofree char *sentence = sv_csp_narrate(bench->graph, snapshot);
    sv_page_say(bench->page, "%s", sentence);
    if (snapshot->step == SV_CSP_STEP_END)
        show_end(bench, bytes);
    else
        sv_csp_paint(bench, g_bytes_ref(bytes));
    show_figures(bench, snapshot);
    sv_csp_tree_follow(bench->tree, snapshot);
    sv_plot_set_cursor(bench->rate_plot, sv_page_is_live(bench->page) ? NAN : snapshot->seconds);
    sv_plot_set_cursor(bench->cost_plot, sv_page_is_live(bench->page) ? NAN : snapshot->seconds);
    sv_plot_set_cursor(bench->share_plot, sv_page_is_live(bench->page) ? NAN : snapshot->seconds);
}

static void show_conflict(SvCspBench *bench, const GArray *conflict) {
    guint count = bench->graph->problem->constraints->len, own = 0;
    bench->conflict = g_new0(guint8, count + 1);
    for (guint i = 0; i < conflict->len; i++)
        if (g_array_index(conflict, guint, i) < count)
            bench->conflict[g_array_index(conflict, guint, i)] = ++own > 0;
    if (bench->selected_constraint >= 0)
        sv_csp_select(bench, -1, -1);
    sv_csp_paint(bench, NULL);
    sv_page_say(
        bench->page,
        ngettext(
            "The %u marked constraint cannot hold%s.",
            "The %u marked constraints cannot all hold%s. Without any one of them, the others can.",
            own),
        own, own < conflict->len ? _(" with the choices made by hand") : "");
}

static gboolean poll_explainer(gpointer data) {
    SvCspBench *bench = data;
    if (sv_job_state(bench->explainer) != SV_JOB_ENDED)
        return G_SOURCE_CONTINUE;
    const SvCspAnswer *answer = sv_job_answer(bench->explainer);
    if (answer && answer->conflict)
        show_conflict(bench, answer->conflict);
    else
        sv_page_say(bench->page,
                    _("No small conflict turned up quickly. Choose Find: A Conflict to "
                      "search without a limit."));
    drop_explainer(bench);
    return G_SOURCE_REMOVE;
}

static void look_for_conflict(SvCspBench *bench) {
    if (bench->graph->problem->constraints->len > MOST_EXPLAINED_CONSTRAINTS)
        return;
    g_autoptr(SvCspProblem) problem = assumed_problem(bench);
    bench->explainer =
        sv_csp_job_new(problem, &(SvJobOptions){SV_BACKEND_CPU, 1, .timeout = EXPLAINER_SECONDS},
                       &(SvCspOptions){SV_CSP_EXPLAIN});
    sv_job_start(bench->explainer);
    bench->explainer_poll = g_timeout_add(EXPLAINER_POLL_MILLISECONDS, poll_explainer, bench);
    sv_page_say(bench->page, _("Looking for a few constraints that conflict…"));
}

static char *describe_answer(const SvCspBench *bench, const SvCspAnswer *answer,
                             gboolean complete) {
    gboolean counts = bench->options.goal == SV_CSP_ALL || bench->options.goal == SV_CSP_COUNT;
    const SvCspProblem *problem = bench->graph->problem;
    if (sv_csp_is_improving(bench) && bench->solution_count) {
        gint64 score = sv_csp_score(problem, sv_csp_solution_at(bench, bench->solution_count - 1));
        return g_strdup_printf("%" G_GINT64_FORMAT "%s%s", score,
                               problem->objective ? "" : _(" colours"),
                               !complete             ? _(" so far")
                               : !problem->objective ? _(", the fewest")
                               : problem->maximises  ? _(" is the maximum")
                                                     : _(" is the minimum"));
    }
    if (answer->hit_assumed_bounds && !counts)
        return g_strdup(_("No solution within the bounds that were assumed"));
    if (answer->reduced)
        return g_strdup(bench->options.consistency == SV_CSP_CONSISTENCY_PATH
                            ? _("Path consistent")
                            : _("Arc consistent"));
    if (answer->status == SV_CSP_SATISFIABLE && counts) {
        guint64 count = g_ascii_strtoull(answer->count, NULL, 10);
        return g_strdup_printf(
            complete ? ngettext("%s solution", "%s solutions", count)
                     : ngettext("At least %s solution", "At least %s solutions", count),
            answer->count);
    }
    return g_strdup(answer->status == SV_CSP_SATISFIABLE
                        ? (bench->solution_count ? _("A solution") : _("No conflict"))
                    : complete ? _("No solution")
                               : _("No answer yet"));
}

void sv_csp_finish(gpointer self, SvJob *job) {
    SvCspBench *bench = self;
    const SvCspAnswer *answer = sv_job_answer(job);
    if (!answer)
        return;
    gboolean complete = sv_job_outcome(job) == SV_OUTCOME_DONE,
             has_none = answer->status == SV_CSP_UNSATISFIABLE;
    g_autofree char *outcome = describe_answer(bench, answer, complete);
    g_autofree char *time = sv_format_seconds(sv_job_progress(job).seconds);
    g_autofree char *detail = g_strdup_printf(
        _("%s%s, in %s.%s"), outcome,
        bench->assumptions->len ? _(" with the choices made by hand") : "", time,
        bench->is_full ? _(" The table is full; solvarium-cli csp --all writes any number.") : "");
    sv_page_set_result(bench->page,
                       !complete               ? SV_RESULT_STOPPED
                       : has_none              ? SV_RESULT_NO_SOLUTION
                       : bench->solution_count ? SV_RESULT_SOLVED
                                               : SV_RESULT_FINISHED,
                       detail);
    sv_page_set_quantity(bench->page, 2, _("solutions"),
                         MAX(g_ascii_strtod(answer->count, NULL), (double)bench->solution_count));
    // The last snapshot may have overtaken the last solutions.
    if (bench->solution_count && sv_page_is_live(bench->page))
        show_answer(bench);
    bench->reduced = answer->reduced ? sv_csp_problem_copy(answer->reduced) : NULL;
    if (!bench->is_propagating)
        sv_csp_add_run(bench, job, outcome);
    if (bench->solution_count && complete && bench->runs->len == 1 && !sv_csp_is_improving(bench))
        sv_page_show_drawer(bench->page, _("Solutions"));
    if (answer->conflict)
        show_conflict(bench, answer->conflict);
    else if (has_none && complete)
        look_for_conflict(bench);
}
