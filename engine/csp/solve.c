// The job: its options, and the goals that take more than one run.
#include "engine/csp/check.h"
#include "engine/csp/colouring.h"
#include "engine/csp/run.h"

#include <glib/gi18n.h>

static const SvChoice goals[] = {{"first", N_("One Solution")}, {"all", N_("All Solutions")},
                                 {"count", N_("Their Number")}, {"reduce", N_("Reduced Domains")},
                                 {"explain", N_("A Conflict")}, {NULL}};
static const SvChoice methods[] = {{"auto", N_("Automatic")},
                                   {"fc", N_("Forward Checking")},
                                   {"fla", N_("Full Look-Ahead")},
                                   {"bt", N_("Backtracking")},
                                   {"cp", N_("Propagation")},
                                   {"sat", N_("Clause Learning")},
                                   {NULL}};
static const SvChoice orders[] = {{"auto", N_("Automatic")},      {"given", N_("As Given")},
                                  {"dom", N_("Smallest Domain")}, {"domdeg", N_("dom/deg")},
                                  {"domwdeg", N_("dom/wdeg")},    {NULL}};
static const SvChoice consistencies[] = {
    {"auto", N_("Automatic")}, {"none", N_("None")}, {"ac", N_("Arc")}, {"pc", N_("Path")}, {NULL}};

static const SvOption rows[] = {
    {"goal", N_("Find"), N_("What to look for"), SV_OPTION_CHOICE, offsetof(SvCspOptions, goal),
     .choices = goals, .traits = SV_OPTION_WINDOW_ONLY},
    {"method", N_("Search"),
     N_("Forward checking, full look-ahead, backtracking, propagation or clause learning"),
     SV_OPTION_CHOICE, offsetof(SvCspOptions, method), .choices = methods},
    {"order", N_("Order"), N_("Which variable to assign next"), SV_OPTION_CHOICE,
     offsetof(SvCspOptions, order), .choices = orders},
    {"consistency", N_("Consistency"), N_("Arc or path consistency to enforce before the search"),
     SV_OPTION_CHOICE, offsetof(SvCspOptions, consistency), .choices = consistencies},
    {"checks", N_("Count Checks"),
     N_("Count constraint checks as a textbook does, on one CPU thread"), SV_OPTION_FLAG,
     offsetof(SvCspOptions, counts_checks), .traits = SV_OPTION_ADVANCED},
};

const SvOption sv_csp_chosen_arc_option = {"arc", .type = SV_OPTION_INTEGER,
                                           .offset = offsetof(SvCspOptions, chosen_arc),
                                           .traits = SV_OPTION_LIVE};
const SvOptionTable sv_csp_option_table = SV_OPTION_TABLE(rows, SvCspOptions);

static void free_answer(gpointer data) {
    SvCspAnswer *answer = data;
    g_free(answer->count);
    g_clear_pointer(&answer->reduced, sv_csp_problem_free);
    g_clear_pointer(&answer->conflict, g_array_unref);
    g_free(answer);
}

typedef struct {
    SvJob *job;
    const SvCspProblem *problem;
    SvCspAnswer *answer;
    guint64 gpu_nodes;
    gboolean had_gpu_rival;
    GError **error;
} Solve;

static SvOutcome run_and_record(Solve *solve, SvCspRun *run) {
    SvCspAnswer *answer = solve->answer;
    run->tally.nodes = answer->nodes;
    run->checks = answer->checks;
    SvOutcome outcome = sv_csp_run(run);
    answer->nodes = run->tally.nodes;
    run->rival_nodes = 0;
    solve->had_gpu_rival |= run->had_gpu_rival;
    answer->checks = run->checks;
    answer->counted_checks &= !run->missed_checks;
    answer->method = run->options.method;
    answer->order = run->options.order;
    solve->gpu_nodes += run->gpu_nodes;
    return outcome;
}

static void publish_last(SvCspRun *run) {
    if (!sv_job_is_watched(run->job))
        return;
    SvCspSnapshot *snapshot = sv_csp_snapshot_new(run, SV_CSP_STEP_END, run->domains, 0, 0);
    snapshot->node = run->is_refuted ? SV_CSP_NODE_FAILURE : SV_CSP_NODE_BRANCH;
    sv_csp_publish(run, snapshot);
}

// A search within assumed bounds finds real solutions, but does not prove that there are no others.
static gboolean is_proof(const SvCspRun *run) {
    const SvCspProblem *problem = run->problem;
    return !problem->has_assumed_bounds ||
           (run->options.goal == SV_CSP_FIRST && run->has_witness &&
            (!problem->objective || problem->assumes_only_worst_cost));
}

static SvOutcome solve_once(Solve *solve, const SvCspProblem *problem) {
    SvCspAnswer *answer = solve->answer;
    g_auto(SvCspRun) run = {};
    sv_csp_run_init(&run, solve->job, problem, solve->error);
    SvOutcome outcome = run_and_record(solve, &run);
    g_free(answer->count);
    answer->count = mpz_get_str(g_malloc(mpz_sizeinbase(run.count, 10) + 2), 10, run.count);
    answer->hit_assumed_bounds = outcome == SV_OUTCOME_DONE && !is_proof(&run);
    outcome = answer->hit_assumed_bounds ? SV_OUTCOME_STOPPED : outcome;
    if (outcome == SV_OUTCOME_DONE && run.reduced)
        answer->reduced = g_steal_pointer(&run.reduced);
    else if (mpz_sgn(run.count))
        answer->status =
            problem->objective && outcome == SV_OUTCOME_DONE ? SV_CSP_OPTIMUM : SV_CSP_SATISFIABLE;
    else if (outcome == SV_OUTCOME_DONE)
        answer->status = SV_CSP_UNSATISFIABLE;
    publish_last(&run);
    return outcome;
}

// Colours can be swapped, so the vertex of rank r need only try the first r of them. Unary
// constraints say so, which leaves every value its index.
static SvCspProblem *limit_colours(const SvCspProblem *problem, const guint *order, guint colours) {
    SvCspProblem *limited = sv_csp_problem_copy(problem);
    for (guint rank = 0; rank < problem->variables->len; rank++) {
        const SvCspNode nodes[] = {{SV_OP_VARIABLE, 0, order[rank]},
                                   {SV_OP_CONSTANT, 0, MIN(rank + 1, colours)},
                                   {SV_OP_LE, 2}};
        sv_csp_add_constraint(limited, sv_csp_constraint_new((SvCspDraft){SV_CSP_EXPRESSION, nodes,
                                                                          G_N_ELEMENTS(nodes)}));
    }
    return limited;
}

// Gives the colours that a solution uses, or 0 without one. `seconds` is 0 for no limit.
static SvOutcome try_colours(Solve *solve, const guint *order, guint colours, double seconds,
                             guint *used) {
    g_autoptr(SvCspProblem) limited = limit_colours(solve->problem, order, colours);
    g_auto(SvCspRun) run = {};
    sv_csp_run_init(&run, solve->job, limited, solve->error);
    run.deadline = seconds > 0 && !sv_csp_is_followed(&run) ? sv_now() + seconds : 0;
    SvOutcome outcome = run_and_record(solve, &run);
    publish_last(&run);
    *used = run.has_witness ? sv_csp_colours_used(solve->problem, run.witness) : 0;
    return outcome;
}

// Tries ever fewer colours. Very few are often easier than some, so when a try is slow the fewest
// that may do get a turn, and then both get longer.
static SvOutcome colour(Solve *solve) {
    const double first_seconds = 0.1, growth = 3;
    const SvCspProblem *problem = solve->problem;
    guint fewest, most = sv_csp_variable(problem, 0)->domain->size, used;
    g_autofree guint *order = sv_csp_clique_first(problem, &fewest);
    SvOutcome outcome = SV_OUTCOME_DONE;
    SvCspStatus *status = &solve->answer->status;
    double seconds = first_seconds;
    fewest = problem->wants_fewest_colours ? fewest : MAX(fewest, most);
    for (gboolean goes_low = FALSE; fewest <= most && outcome == SV_OUTCOME_DONE;) {
        guint colours = goes_low ? fewest : most;
        outcome = try_colours(solve, order, colours, fewest < most ? seconds : 0, &used);
        if (used) {
            *status = SV_CSP_SATISFIABLE;
            most = used - 1;
            sv_job_add_score(solve->job, "colours", used);
        } else if (outcome == SV_OUTCOME_DONE) {
            fewest = colours + 1;
        } else if (outcome == SV_OUTCOME_STOPPED && !sv_job_should_stop(solve->job)) {
            outcome = SV_OUTCOME_DONE;
            seconds *= goes_low ? growth : 1;
            goes_low = !goes_low;
        }
    }
    *solve->answer->count = *status == SV_CSP_SATISFIABLE ? '1' : '0';
    if (outcome == SV_OUTCOME_DONE)
        *status = *status == SV_CSP_UNKNOWN       ? SV_CSP_UNSATISFIABLE
                  : problem->wants_fewest_colours ? SV_CSP_OPTIMUM
                                                  : *status;
    return outcome;
}

// Whether the constraints that are kept, less those from `first` to `end`, have a solution.
static SvOutcome try_without(Solve *solve, const GArray *kept, guint first, guint end,
                             gboolean *solvable) {
    g_autoptr(SvCspProblem) part = sv_csp_problem_copy(solve->problem);
    g_ptr_array_set_size(part->constraints, 0);
    for (guint i = 0; i < kept->len; i++)
        if (i < first || i >= end)
            sv_csp_add_constraint(part, sv_csp_constraint_ref(sv_csp_constraint(
                                            solve->problem, g_array_index(kept, guint, i))));
    g_auto(SvCspRun) run = {};
    sv_csp_run_init(&run, solve->job, part, solve->error);
    run.options = (SvCspOptions){SV_CSP_FIRST};
    run.is_quiet = TRUE;
    SvOutcome outcome = run_and_record(solve, &run);
    *solvable = mpz_sgn(run.count) != 0;
    return outcome;
}

// Drops constraints, in ever smaller blocks, for as long as the rest still have no solution.
static SvOutcome explain(Solve *solve) {
    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < solve->problem->constraints->len; i++)
        g_array_append_val(kept, i);
    gboolean solvable;
    SvOutcome outcome = try_without(solve, kept, 0, 0, &solvable);
    if (outcome != SV_OUTCOME_DONE)
        return outcome;
    solve->answer->status = solvable ? SV_CSP_SATISFIABLE : SV_CSP_UNSATISFIABLE;
    if (solvable)
        return outcome;
    for (guint block = (kept->len + 1) / 2; block; block /= 2) {
        for (guint first = 0; first < kept->len; first += solvable ? block : 0) {
            if ((outcome = try_without(solve, kept, first, first + block, &solvable)) !=
                SV_OUTCOME_DONE)
                return outcome;
            if (!solvable)
                g_array_remove_range(kept, first, MIN(block, kept->len - first));
        }
    }
    solve->answer->conflict = g_steal_pointer(&kept);
    return outcome;
}

static SvOutcome run_job(SvJob *job, GError **error) {
    const SvCspProblem *problem = sv_job_problem(job);
    SvCspGoal goal = ((const SvCspOptions *)sv_job_options(job))->goal;
    SvCspAnswer *answer = g_new0(SvCspAnswer, 1);
    *answer = (SvCspAnswer){.count = g_strdup("0"), .counted_checks = TRUE};
    sv_job_set_answer(job, answer, free_answer);
    if (problem->wants_fewest_colours && goal != SV_CSP_FIRST) {
        sv_error_set(error, SV_ERROR_USAGE, (SvPlace){}, "that needs a given number of colours");
        return SV_OUTCOME_FAILED;
    }
    Solve solve = {job, problem, answer, .error = error};
    gboolean colours = goal == SV_CSP_FIRST && !problem->objective && problem->is_colouring &&
                       problem->variables->len && sv_csp_is_plain_colouring(problem);
    SvOutcome outcome = goal == SV_CSP_EXPLAIN ? explain(&solve)
                        : colours              ? colour(&solve)
                                               : solve_once(&solve, problem);
    if (answer->method != SV_CSP_METHOD_SAT)
        sv_job_set_work(job, "nodes", answer->nodes);
    if (goal != SV_CSP_REDUCE) {
        sv_job_note(job, "method", "%s, order %s", methods[answer->method].name,
                    orders[answer->order].name);
        sv_job_note(job, "nodes", "%" G_GUINT64_FORMAT, answer->nodes);
    }
    if (solve.had_gpu_rival)
        sv_job_note(job, "rival on the GPU", "full look-ahead");
    if (solve.gpu_nodes)
        sv_job_note(job, "nodes on the GPU", "%" G_GUINT64_FORMAT, solve.gpu_nodes);
    if (answer->counted_checks && answer->checks)
        sv_job_note(job, "checks", "%" G_GUINT64_FORMAT, answer->checks);
    return outcome;
}

SvJob *sv_csp_job_new(const SvCspProblem *problem, const SvJobOptions *common,
                      const SvCspOptions *options) {
    static const SvSolver solver = {&sv_csp_option_table, run_job};
    SvCspProblem *own = sv_csp_problem_copy(problem);
    if (options->goal != SV_CSP_FIRST && options->goal != SV_CSP_REDUCE)
        sv_csp_set_objective(own, NULL, FALSE);
    return sv_job_new(&solver, own, (GDestroyNotify)sv_csp_problem_free, common, options);
}

gint64 sv_csp_score(const SvCspProblem *problem, const gint64 *solution) {
    g_autoptr(SvCspChecker) checker = sv_csp_checker_new(problem);
    return problem->objective ? sv_csp_cost(checker, solution)
                              : sv_csp_colours_used(problem, solution);
}
