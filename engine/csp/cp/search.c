#include "engine/csp/cp/search.h"

enum { NODES_BETWEEN_REPORTS = 256 };

static gboolean poll(gpointer search) {
    return sv_racer_poll(((SvCpSearch *)search)->racer);
}

SvCpSearch *sv_cp_search_new(SvCspRacer *racer, const SvFlat *flat) {
    SvCpSearch *search = g_new0(SvCpSearch, 1);
    SvCspRun *run = racer->race->run;
    *search = (SvCpSearch){racer,
                           run,
                           sv_store_new(flat, poll, search),
                           .values = g_new0(gint64, flat->problem->variables->len + 1),
                           .end = SV_WHOLE_TREE,
                           .shown_from = SV_NONE};
    sv_chooser_init(&search->chooser, search->store,
                    racer->number + sv_job_common(run->job)->seed - 1);
    search->is_refuted = !sv_store_propagate(search->store) && !search->store->is_stopped;
    search->root = sv_store_mark(search->store);
    return search;
}

void sv_cp_search_free(SvCpSearch *search) {
    sv_store_free(search->store);
    g_free(search->path.at);
    g_free(search->values);
    g_free(search->before);
    g_free(search->after);
    g_free(search);
}

void sv_cp_read_solution(SvCpSearch *search) {
    const SvFlat *flat = search->store->flat;
    for (guint i = 0; i < flat->problem->variables->len; i++)
        search->values[i] = search->store->variables[flat->images[i]].now.low;
}

// Searchers that each have the whole tree leave the map to the lead.
void sv_cp_report(SvCpSearch *search) {
    SvCspTally *tally = &search->run->tally;
    guint64 to = search->position;
    if (search->run->options.method != SV_CSP_METHOD_SAT)
        sv_job_add_work(search->run->job, "nodes", search->nodes);
    if (!search->between_nodes && !sv_racer_leads(search->racer)) {
        search->run->rival_nodes += search->nodes;
        search->nodes = 0;
        return;
    }
    g_mutex_lock(&search->run->lock);
    for (guint64 from = search->reported, bin = from / SV_MAP_BIN;
         from < to && bin * SV_MAP_BIN < to; bin++)
        tally->map[bin] += MIN(to, (bin + 1) * SV_MAP_BIN) - MAX(from, bin * SV_MAP_BIN);
    tally->depths[MIN(search->path.count * SV_DEPTH_BINS /
                          MAX(search->run->problem->variables->len + 1, SV_DEPTH_BINS),
                      SV_DEPTH_BINS - 1)] += search->nodes;
    tally->nodes += search->nodes;
    g_mutex_unlock(&search->run->lock);
    search->nodes = 0;
    search->reported = search->position;
}

void sv_cp_return_to_root(SvCpSearch *search) {
    sv_store_undo(search->store, search->root);
    search->path.count = 0;
    search->shown_from = SV_NONE;
}

static bool bound_cost(SvCpSearch *search) {
    guint32 cost = search->store->flat->cost;
    return cost == SV_NONE ||
           sv_at_most(search->store, search->store->variables + cost, search->run->most_cost);
}

// The branch is the last of the path.
static bool take_branch(SvCpSearch *search, const SvBranch *branch) {
    SvStore *store = search->store;
    bool is_shown = search->chooser.is_shown &&
                    sv_flat_variable(store->flat, branch->literal.variable)->origin != SV_NONE;
    if (is_shown && !sv_cp_await_step(search))
        store->is_stopped = true;
    bool holds = sv_enforce(store, branch->literal) && bound_cost(search);
    if (!holds)
        sv_store_drop_queues(store);
    holds = holds && sv_store_propagate(store);
    sv_chooser_learn(&search->chooser, branch->literal, branch->is_trial, holds, branch->mark);
    search->failures += !holds;
    search->nodes++;
    if (is_shown && !store->is_stopped)
        sv_cp_show_step(search, branch, holds);
    return holds;
}

static bool try(SvCpSearch *search, SvLiteral literal) {
    guint64 ways =
        literal.test == SV_TEST_EQ ? search->store->variables[literal.variable].now.size : 2;
    SvBranch branch = {literal,
                       sv_store_mark(search->store),
                       true,
                       false,
                       search->position + (search->end - search->position) / ways,
                       search->end,
                       search->level};
    search->end = branch.rest;
    SV_LIST_ADD(search->path, branch);
    return take_branch(search, &branch);
}

// Goes back to the last trial whose opposite is this searcher's to take. NULL when there is none.
static SvBranch *retreat(SvCpSearch *search) {
    for (search->position = search->end; search->path.count; search->path.count--) {
        SvBranch *branch = search->path.at + search->path.count - 1;
        if (branch->is_given) {
            sv_cp_report(search);
            search->position = search->reported = branch->end;
        }
        if (!branch->is_trial || branch->is_given)
            continue;
        sv_store_undo(search->store, branch->mark);
        branch->literal = sv_negation(branch->literal);
        branch->is_trial = false;
        search->end = branch->end;
        search->level = branch->level;
        return branch;
    }
    return NULL;
}

static void look_up(SvCpSearch *search) {
    bool leads = sv_racer_leads(search->racer), is_shown = leads && sv_csp_is_followed(search->run);
    if (is_shown != search->chooser.is_shown)
        search->shown_from = SV_NONE;
    search->chooser.is_shown = is_shown;
    if (search->between_nodes)
        search->between_nodes(search);
    if (search->nodes < NODES_BETWEEN_REPORTS)
        return;
    sv_cp_report(search);
    if (leads && !is_shown)
        sv_cp_show_sample(search);
}

SvCpEnd sv_cp_descend(SvCpSearch *search, bool holds, guint64 failures) {
    guint64 first_failure = search->failures;
    while (!search->store->is_stopped) {
        SvLiteral literal;
        SvBranch *branch;
        look_up(search);
        if (holds && search->failures - first_failure >= failures && !search->chooser.is_shown)
            return SV_CP_CUT_OFF;
        if (holds && sv_choose(&search->chooser, &literal))
            holds = try(search, literal);
        else if (holds && !search->on_solution(search))
            return SV_CP_ENDED_BY_SOLUTION;
        else if ((branch = retreat(search)))
            holds = take_branch(search, branch);
        else
            return SV_CP_EXHAUSTED;
    }
    return SV_CP_STOPPED;
}
