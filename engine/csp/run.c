#include "engine/csp/run.h"

#include "engine/csp/check.h"
#include "engine/csp/race.h"
#include "engine/csp/ranges.h"

void sv_csp_run_init(SvCspRun *run, SvJob *job, const SvCspProblem *problem, GError **error) {
    *run = (SvCspRun){job, problem, *(const SvCspOptions *)sv_job_options(job), .error = error};
    run->witness = g_new0(gint64, problem->variables->len + 1);
    run->most_cost = SV_CSP_BOUNDLESS;
    for (guint i = 0; i < problem->variables->len; i++)
        run->domain_words += sv_csp_shown_words(sv_csp_variable(problem, i)->domain);
    sv_csp_fill_domains(problem, run->domains = g_new0(guint64, run->domain_words + 1));
    g_mutex_init(&run->lock);
    mpz_init(run->count);
}

void sv_csp_run_clear(SvCspRun *run) {
    g_clear_pointer(&run->compiled, sv_csp_compiled_free);
    g_clear_pointer(&run->reduced, sv_csp_problem_free);
    g_free(run->witness);
    g_free(run->domains);
    g_mutex_clear(&run->lock);
    mpz_clear(run->count);
}

gboolean sv_csp_is_followed(const SvCspRun *run) {
    return !run->is_quiet && (run->options.counts_checks || sv_job_is_followed(run->job));
}
gboolean sv_csp_await_step(SvCspRun *run) {
    if (run->race)
        sv_race_hold(run->race, TRUE);
    return sv_job_is_followed(run->job) ? sv_job_await_step(run->job)
                                        : !sv_job_should_stop(run->job);
}
gboolean sv_csp_wants_snapshot(const SvCspRun *run) {
    return !run->is_quiet && sv_job_wants_snapshot(run->job);
}

gboolean sv_csp_checkpoint(SvCspRun *run) {
    run->missed_checks = TRUE;
    return run->race ? sv_racer_poll(&run->race->lead) : !sv_job_should_stop(run->job);
}

SvCspSnapshot *sv_csp_snapshot_new(SvCspRun *run, SvCspStep step, const guint64 *domains,
                                   guint waiting_count, guint pair_words) {
    double seconds = sv_job_progress(run->job).seconds;
    g_mutex_lock(&run->lock);
    SvCspSnapshot head = {step,
                          SV_CSP_NODE_BRANCH,
                          SV_NONE,
                          SV_NONE,
                          SV_NONE,
                          SV_NONE,
                          SV_NONE,
                          run->tally.nodes + run->rival_nodes,
                          run->checks,
                          run->traced_nodes,
                          .solutions = (double)run->tally.solutions,
                          .seconds = seconds,
                          .counted_checks = !run->missed_checks,
                          .variable_count = run->problem->variables->len,
                          run->domain_words,
                          waiting_count,
                          pair_words};
    for (int i = 0; i < SV_MAP_BINS; i++) {
        head.map[i] = (float)((double)run->tally.map[i] / (double)(guint64)SV_MAP_BIN);
        head.share += (double)run->tally.map[i] / SV_WHOLE_TREE;
    }
    for (int i = 0; i < SV_DEPTH_BINS; i++)
        head.depths[i] = (float)run->tally.depths[i];
    g_mutex_unlock(&run->lock);
    SvCspSnapshot *snapshot = g_malloc0(sv_csp_snapshot_bytes(&head));
    *snapshot = head;
    for (guint word = 0; word < run->domain_words; word++)
        sv_csp_snapshot_domains(snapshot)[word] = domains[word];
    return snapshot;
}

void sv_csp_publish(const SvCspRun *run, SvCspSnapshot *snapshot) {
    sv_job_publish(run->job, g_bytes_new_take(snapshot, sv_csp_snapshot_bytes(snapshot)));
}

void sv_csp_emit_change(SvJob *job, guint32 kind, guint32 word, guint64 bits) {
    if (bits)
        sv_job_emit(job, (SvEvent){kind, {word, (guint32)bits, (guint32)(bits >> 32)}});
}

guint sv_csp_shown_words(const SvDomain *domain) {
    return sv_csp_is_vast(domain) ? 2 : SV_WORDS_FOR(domain->size);
}

void sv_csp_fill_domains(const SvCspProblem *problem, guint64 *words) {
    for (guint i = 0; i < problem->variables->len;
         words += sv_csp_shown_words(sv_csp_variable(problem, i++)->domain)) {
        const SvDomain *domain = sv_csp_variable(problem, i)->domain;
        if (sv_csp_is_vast(domain))
            words[0] = words[1] = 0;
        else if (domain->size)
            sv_fill_bits(words, domain->size);
    }
}

void sv_csp_clear_map(SvCspRun *run) {
    g_mutex_lock(&run->lock);
    memset(run->tally.map, 0, sizeof run->tally.map);
    g_mutex_unlock(&run->lock);
}

double sv_csp_share_done(SvCspRun *run) {
    guint64 done = 0;
    g_mutex_lock(&run->lock);
    for (int i = 0; i < SV_MAP_BINS; i++)
        done += run->tally.map[i];
    g_mutex_unlock(&run->lock);
    return (double)done / SV_WHOLE_TREE;
}

gboolean sv_csp_offer(SvCspRun *run, const gint64 *values) {
    const SvCspProblem *problem = run->problem;
    g_autoptr(SvCspChecker) checker = sv_csp_checker_new(problem);
    if (!sv_csp_is_solution(checker, values) || (run->outer && !sv_csp_offer(run->outer, values))) {
        run->is_unsound = true;
        return FALSE;
    }
    gint64 cost = !problem->objective  ? 0
                  : problem->maximises ? -sv_csp_cost(checker, values)
                                       : sv_csp_cost(checker, values);
    gsize bytes = problem->variables->len * sizeof *values;
    g_mutex_lock(&run->lock);
    if (problem->objective ? cost <= run->most_cost
                           : !run->has_witness || run->options.goal == SV_CSP_ALL) {
        memcpy(run->witness, values, bytes);
        run->most_cost = problem->objective ? cost - 1 : run->most_cost;
        run->has_witness = true;
        if (problem->objective && !run->is_quiet && !run->outer)
            sv_job_add_score(run->job, "objective", (double)(problem->maximises ? -cost : cost));
        if (!run->is_quiet && !run->outer)
            sv_job_deliver(run->job, g_bytes_new(values, bytes));
    }
    g_mutex_unlock(&run->lock);
    return TRUE;
}

gint64 sv_csp_copy_witness(SvCspRun *run, gint64 *values) {
    g_mutex_lock(&run->lock);
    memcpy(values, run->witness, run->problem->variables->len * sizeof *values);
    gint64 most_cost = run->most_cost;
    g_mutex_unlock(&run->lock);
    return most_cost;
}

SvOutcome sv_csp_fail_check(const SvCspRun *run) {
    sv_error_set(run->error, SV_ERROR_CHECK, (SvPlace){},
                 "a solution failed its check; this is a bug in Solvarium");
    return SV_OUTCOME_FAILED;
}
