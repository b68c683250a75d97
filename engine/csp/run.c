#include "engine/csp/run.h"

void sv_csp_run_init(SvCspRun *run, SvJob *job, const SvCspProblem *problem, GError **error) {
    *run = (SvCspRun){job, problem, *(const SvCspOptions *)sv_job_options(job), .error = error};
    run->witness = g_new0(guint16, problem->variables->len + 1);
    mpz_init(run->count);
}

void sv_csp_run_clear(SvCspRun *run) {
    g_clear_pointer(&run->compiled, sv_csp_compiled_free);
    g_free(run->witness);
    mpz_clear(run->count);
}

gboolean sv_csp_is_followed(const SvCspRun *run) {
    return !run->is_quiet && (run->options.counts_checks || sv_job_is_followed(run->job));
}
gboolean sv_csp_await_step(SvCspRun *run) {
    return sv_job_is_followed(run->job) ? sv_job_await_step(run->job)
                                        : !sv_job_should_stop(run->job);
}
gboolean sv_csp_wants_snapshot(const SvCspRun *run) {
    return !run->is_quiet && sv_job_wants_snapshot(run->job);
}

gboolean sv_csp_checkpoint(SvCspRun *run) {
    run->missed_checks = TRUE;
    return !sv_job_should_stop(run->job);
}

SvCspSnapshot *sv_csp_snapshot_new(const SvCspRun *run, SvCspStep step, const guint64 *domains,
                                   guint waiting_count, guint pair_words) {
    const SvCspNetwork *network = &run->compiled->network;
    SvCspSnapshot head = {step,
                          SV_CSP_NODE_BRANCH,
                          SV_NONE,
                          SV_NONE,
                          SV_NONE,
                          SV_NONE,
                          SV_NONE,
                          run->tally.nodes,
                          run->checks,
                          run->traced_nodes,
                          .solutions = (double)run->tally.solutions,
                          .seconds = sv_job_progress(run->job).seconds,
                          .counted_checks = !run->missed_checks,
                          .variable_count = network->variable_count,
                          network->domain_words,
                          waiting_count,
                          pair_words};
    for (int i = 0; i < SV_MAP_BINS; i++) {
        head.map[i] = (float)((double)run->tally.map[i] / (double)(guint64)SV_MAP_BIN);
        head.share += (double)run->tally.map[i] / SV_WHOLE_TREE;
    }
    for (int i = 0; i < SV_DEPTH_BINS; i++)
        head.depths[i] = (float)run->tally.depths[i];
    SvCspSnapshot *snapshot = g_malloc0(sv_csp_snapshot_bytes(&head));
    *snapshot = head;
    for (guint word = 0; word < network->domain_words; word++)
        sv_csp_snapshot_domains(snapshot)[word] = domains[word];
    return snapshot;
}

void sv_csp_publish(const SvCspRun *run, SvCspSnapshot *snapshot) {
    sv_job_publish(run->job, g_bytes_new_take(snapshot, sv_csp_snapshot_bytes(snapshot)));
}

// XCSP3 leaves out the cells of an array that are in no constraint, so they get one value.
static void fix_unused_cells(SvCspRun *run) {
    const SvCspProblem *problem = run->problem;
    g_autofree gboolean *used = g_new0(gboolean, problem->variables->len);
    for (guint i = 0; i < problem->constraints->len; i++)
        for (guint c = 0; c < sv_csp_constraint(problem, i)->arity; c++)
            used[sv_csp_constraint(problem, i)->scope[c]] = TRUE;
    for (guint i = 0; i < problem->variables->len; i++) {
        const SvCspVariable *variable = sv_csp_slot(run->compiled, i);
        if (!used[i] && sv_csp_variable(problem, i)->array >= 0)
            for (guint word = 0; word < variable->words; word++)
                run->compiled->domains[variable->first_word + word] = word == 0;
    }
}

// Forward checking in the dense kernel costs a few nanoseconds a node, which no amount of
// reasoning beats where every assignment cuts into much of the network.
static void choose_method(SvCspRun *run) {
    enum { SMALL_ENOUGH_TO_READ = 40 };
    const SvCspCompiled *compiled = run->compiled;
    SvCspOptions *options = &run->options;
    double count = compiled->network.variable_count;
    gboolean is_dense = sv_csp_fits_dense(compiled) &&
                        compiled->pairs->len >= 0.25 * count * (count - 1) / 2 &&
                        (count <= 64 || options->goal != SV_CSP_FIRST);
    gboolean is_lesson = sv_csp_is_followed(run) && count <= SMALL_ENOUGH_TO_READ;
    if (options->consistency == SV_CSP_CONSISTENCY_AUTO &&
        ((options->method == SV_CSP_METHOD_AUTO && !is_lesson) || options->goal == SV_CSP_REDUCE))
        options->consistency = SV_CSP_CONSISTENCY_ARC;
    if (options->method == SV_CSP_METHOD_AUTO)
        options->method = is_dense || is_lesson ? SV_CSP_METHOD_FC : SV_CSP_METHOD_FLA;
    if (options->order == SV_CSP_ORDER_AUTO)
        options->order = options->method == SV_CSP_METHOD_BT ? SV_CSP_ORDER_GIVEN
                         : is_dense || is_lesson             ? SV_CSP_ORDER_DOMDEG
                                                             : SV_CSP_ORDER_DOMWDEG;
}

static SvOutcome enforce_consistency(SvCspRun *run, gboolean shows_arcs) {
    SvCspConsistency asked = run->options.consistency;

    // Full look-ahead starts from arc consistency whatever was asked.
    gboolean looks_ahead =
        run->options.method == SV_CSP_METHOD_FLA && run->options.goal != SV_CSP_REDUCE;
    SvOutcome outcome = SV_OUTCOME_DONE;
    if (asked >= SV_CSP_CONSISTENCY_ARC || looks_ahead)
        outcome = sv_csp_enforce_arcs(run, shows_arcs);
    if (outcome != SV_OUTCOME_DONE || asked != SV_CSP_CONSISTENCY_PATH || run->compiled->is_refuted)
        return outcome;
    outcome = sv_csp_enforce_paths(run);
    gboolean wides_may_prune = run->compiled->wides->len && !run->compiled->is_refuted;
    return outcome == SV_OUTCOME_DONE && wides_may_prune ? sv_csp_enforce_arcs(run, FALSE)
                                                         : outcome;
}

SvOutcome sv_csp_run(SvCspRun *run) {
    sv_job_begin_phase(run->job, "compile");
    g_autoptr(GError) error = NULL;
    if (!(run->compiled = sv_csp_compile(run->job, run->problem, &error))) {
        if (!error)
            return SV_OUTCOME_STOPPED;
        g_propagate_error(run->error, g_steal_pointer(&error));
        return SV_OUTCOME_FAILED;
    }
    gboolean shows_arcs =
        run->options.consistency == SV_CSP_CONSISTENCY_ARC || run->options.goal == SV_CSP_REDUCE;
    choose_method(run);
    SvOutcome outcome =
        run->compiled->is_refuted ? SV_OUTCOME_DONE : enforce_consistency(run, shows_arcs);
    if (outcome != SV_OUTCOME_DONE || run->compiled->is_refuted ||
        run->options.goal == SV_CSP_REDUCE)
        return outcome;
    fix_unused_cells(run);
    return sv_csp_search(run);
}
