// What a client sees of the propagation search: the problem's own variables, and the branches on
// them.
#include "engine/csp/cp/search.h"

#include "engine/csp/ranges.h"

static const SvVar *image_of(const SvCpSearch *search, guint variable) {
    return search->store->variables + search->store->flat->images[variable];
}

void sv_cp_capture(const SvCpSearch *search, guint64 *words) {
    const SvCspProblem *problem = search->run->problem;
    memset(words, 0, search->run->domain_words * sizeof *words);
    for (guint i = 0; i < problem->variables->len; i++) {
        const SvDomain *declared = sv_csp_variable(problem, i)->domain;
        const SvVar *x = image_of(search, i);
        guint64 first = sv_domain_rank(declared, x->now.low),
                end = sv_domain_rank(declared, x->now.high + 1);
        if (sv_csp_is_vast(declared)) {
            words[0] = first;
            words[1] = declared->size - end;
        } else if (x->bits && sv_domain_equal(x->domain->set, declared)) {
            memcpy(words, x->bits, x->words * sizeof *words);
        } else {
            for (guint64 index = first; index < end; index++)
                words[index / 64] |=
                    sv_has(x, sv_domain_value(declared, index)) ? SV_BIT(index) : 0;
        }
        words += sv_csp_shown_words(declared);
    }
}

static void emit_changes(const SvCpSearch *search, const guint64 *before, const guint64 *after) {
    const SvCspProblem *problem = search->run->problem;
    for (guint i = 0, word = 0; i < problem->variables->len; i++) {
        gboolean is_vast = sv_csp_is_vast(sv_csp_variable(problem, i)->domain);
        for (guint end = word + sv_csp_shown_words(sv_csp_variable(problem, i)->domain); word < end;
             word++)
            if (before[word] != after[word])
                sv_csp_emit_change(search->run->job,
                                   is_vast ? SV_CSP_EVENT_CUT : SV_CSP_EVENT_REMOVAL, word,
                                   is_vast ? after[word] : before[word] & ~after[word]);
    }
}

gboolean sv_cp_await_step(SvCpSearch *search) {
    SvCspRun *run = search->run;
    if (!search->before) {
        search->before = g_new0(guint64, run->domain_words + 1);
        search->after = g_new0(guint64, run->domain_words + 1);
    }
    sv_cp_capture(search, search->before);
    // A search that was not followed from its start shows a new root whenever it goes back above
    // the last.
    if (search->shown_from == SV_NONE || search->path.count < search->shown_from) {
        search->shown_from = search->path.count;
        search->path.at[search->path.count - 1].level = search->level = 0;
        sv_csp_fill_domains(run->problem, search->after);
        sv_job_emit(run->job, (SvEvent){SV_CSP_EVENT_ROOT});
        emit_changes(search, search->after, search->before);
    }
    return sv_csp_await_step(run);
}

static SvCspSnapshot *take_snapshot(SvCpSearch *search, SvCspStep step, const guint64 *domains) {
    SvCspSnapshot *snapshot = sv_csp_snapshot_new(search->run, step, domains, 0, 0);
    for (guint i = 0; i < snapshot->variable_count; i++)
        sv_csp_snapshot_assigned(snapshot)[i] = sv_is_fixed(image_of(search, i));
    return snapshot;
}

void sv_cp_show_step(SvCpSearch *search, const SvBranch *branch, bool holds) {
    SvCspRun *run = search->run;
    guint variable = sv_flat_variable(search->store->flat, branch->literal.variable)->origin,
          open = 0;
    const SvDomain *declared = sv_csp_variable(run->problem, variable)->domain;
    while (open < run->problem->variables->len && sv_is_fixed(image_of(search, open)))
        open++;
    SvCspNodeKind kind = !holds                                 ? SV_CSP_NODE_FAILURE
                         : open == run->problem->variables->len ? SV_CSP_NODE_SOLUTION
                                                                : SV_CSP_NODE_BRANCH;
    guint32 value = MIN(sv_domain_rank(declared, branch->literal.value), SV_NONE);
    sv_cp_capture(search, search->after);
    sv_cp_report(search);
    run->traced_nodes++;
    sv_job_emit(run->job, (SvEvent){kind | (branch->is_trial ? 0 : SV_CSP_EVENT_REFUTES),
                                    {variable, value, search->level}});
    emit_changes(search, search->before, search->after);
    search->level += branch->is_trial;
    if (!sv_csp_wants_snapshot(run))
        return;
    SvCspSnapshot *snapshot = take_snapshot(
        search, branch->is_trial ? SV_CSP_STEP_ASSIGN : SV_CSP_STEP_REFUTE, search->after);
    snapshot->node = kind;
    snapshot->variable = variable;
    snapshot->value = value;
    for (guint word = 0; word < run->domain_words; word++)
        sv_csp_snapshot_removed(snapshot)[word] = search->before[word] ^ search->after[word];
    sv_csp_publish(run, snapshot);
}

void sv_cp_show_sample(SvCpSearch *search) {
    sv_job_set_share(search->run->job, sv_csp_share_done(search->run));
    if (!sv_csp_wants_snapshot(search->run))
        return;
    g_autofree guint64 *domains = g_new(guint64, search->run->domain_words + 1);
    sv_cp_capture(search, domains);
    sv_csp_publish(search->run, take_snapshot(search, SV_CSP_STEP_SAMPLE, domains));
}

SvCspProblem *sv_cp_reduced_problem(const SvCpSearch *search) {
    SvCspProblem *reduced = sv_csp_problem_copy(search->run->problem);
    g_autofree gboolean *unused = sv_csp_unused_cells(reduced);
    reduced->is_colouring = reduced->wants_fewest_colours = FALSE;
    const guint64 *words = search->run->domains;
    for (guint i = 0; i < reduced->variables->len; i++) {
        const SvDomain *declared = sv_csp_variable(search->run->problem, i)->domain;
        g_autoptr(SvDomain) bounds =
            sv_domain_new_range(image_of(search, i)->now.low, image_of(search, i)->now.high);
        g_autoptr(SvDomain) left = sv_csp_is_vast(declared) ? sv_domain_intersect(declared, bounds)
                                                            : sv_domain_select(declared, words);
        sv_csp_set_domain(reduced, i, unused[i] ? declared : left);
        words += sv_csp_shown_words(declared);
    }
    return reduced;
}
