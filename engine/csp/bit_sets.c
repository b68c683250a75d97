// A run of the bit-set search: compiling, consistency and the choice of method.
#include "engine/csp/run.h"

static void fix_unused_cells(SvCspRun *run) {
    g_autofree gboolean *unused = sv_csp_unused_cells(run->problem);
    for (guint i = 0; i < run->problem->variables->len; i++) {
        const SvCspVariable *variable = sv_csp_slot(run->compiled, i);
        if (unused[i])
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
    gboolean is_dense = sv_csp_fits_dense(compiled) && sv_csp_is_dense(run->problem, options->goal);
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

SvOutcome sv_csp_run_bit_sets(SvCspRun *run) {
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
    run->is_refuted = run->compiled->is_refuted;
    for (guint word = 0; word < run->domain_words; word++)
        run->domains[word] = run->compiled->domains[word];
    if (outcome != SV_OUTCOME_DONE || run->is_refuted)
        return outcome;
    if (run->options.goal == SV_CSP_REDUCE) {
        run->reduced = sv_csp_reduced_problem(run);
        return outcome;
    }
    fix_unused_cells(run);
    return sv_csp_search(run);
}
