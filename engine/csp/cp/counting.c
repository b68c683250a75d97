// Counting and listing on all threads. Parts that share no constraint are counted apart, and a
// searcher that runs out of work is given the highest open branch of another's tree.
#include "engine/csp/cp/search.h"

#include "engine/csp/check.h"
#include "engine/csp/leaders.h"
#include "kernels/runtime/exchange.h"

enum { BATCH_BYTES = 1 << 16 };

constexpr double HELPER_DELAY = 0.002;
constexpr double WAIT_SECONDS = 0.002;

typedef struct {
    guint32 part, count;
    guint64 start, end;
    SvLiteral literals[];
} Subtree;

typedef struct {
    const SvFlat *flat;
    SvExchange *exchange; // of pointers to subtrees
    guint *parts;         // for each variable; a part is known by its first
    guint64 *counts;
} Forest;

typedef struct {
    Forest *forest;
    SvCspChecker *checker;
    GArray *batch;
    const Subtree *subtree;
    guint64 found;
} Counter;

static void give(Forest *forest, Subtree *subtree) {
    sv_exchange_give(forest->exchange, &subtree, 1);
}

static void flush(SvCpSearch *search) {
    Counter *counter = search->data;
    if (counter->batch->len)
        sv_job_deliver(search->run->job,
                       g_bytes_new(counter->batch->data, counter->batch->len * sizeof(gint64)));
    g_array_set_size(counter->batch, 0);
    g_mutex_lock(&search->run->lock);
    counter->forest->counts[counter->subtree->part] += counter->found;
    search->run->tally.solutions += counter->found;
    g_mutex_unlock(&search->run->lock);
    counter->found = 0;
}

static bool count_solution(SvCpSearch *search) {
    Counter *counter = search->data;
    SvCspRun *run = search->run;
    if (run->options.goal == SV_CSP_ALL || !run->has_witness)
        sv_cp_read_solution(search);
    if (run->options.goal != SV_CSP_ALL) {
        if (!run->has_witness && !sv_csp_offer(run, search->values))
            return false;
    } else if (sv_csp_is_solution(counter->checker, search->values)) {
        g_array_append_vals(counter->batch, search->values, run->problem->variables->len);
    } else {
        run->is_unsound = true;
        return false;
    }
    counter->found++;
    if (counter->batch->len * sizeof(gint64) >= BATCH_BYTES || search->chooser.is_shown)
        flush(search);
    return true;
}

static void share_work(SvCpSearch *search) {
    Counter *counter = search->data;
    const Subtree *own = counter->subtree;
    if (counter->found && search->nodes == 0)
        flush(search);
    if (search->nodes % 16 != 15 || search->chooser.is_shown ||
        !sv_exchange_demand(counter->forest->exchange))
        return;
    guint32 depth = 0;
    while (depth < search->path.count &&
           (!search->path.at[depth].is_trial || search->path.at[depth].is_given))
        depth++;
    if (depth == search->path.count)
        return;
    SvBranch *branch = search->path.at + depth;
    Subtree *gift = g_malloc(sizeof *gift + (own->count + depth + 1) * sizeof(SvLiteral));
    *gift = (Subtree){own->part, own->count + depth + 1, branch->rest, branch->end};
    for (guint32 i = 0; i + 1 < gift->count; i++)
        gift->literals[i] =
            i < own->count ? own->literals[i] : search->path.at[i - own->count].literal;
    gift->literals[gift->count - 1] = sv_negation(branch->literal);
    branch->is_given = true;
    give(counter->forest, gift);
}

static gboolean explore(SvCpSearch *search, const Subtree *subtree) {
    ((Counter *)search->data)->subtree = subtree;
    sv_cp_return_to_root(search);
    search->chooser.part = subtree->part;
    search->position = search->reported = subtree->start;
    search->end = subtree->end;
    bool holds = !search->is_refuted;
    for (guint32 i = 0; i < subtree->count && holds; i++)
        if (!(holds = sv_enforce(search->store, subtree->literals[i])))
            sv_store_drop_queues(search->store);
    SvCpEnd end = sv_cp_descend(search, holds && sv_store_propagate(search->store), G_MAXUINT64);
    flush(search);
    sv_cp_report(search);
    return end == SV_CP_EXHAUSTED;
}

// Whether every subtree was finished.
static gboolean work(SvCpSearch *search, Forest *forest) {
    g_autoptr(SvCspChecker) checker = sv_csp_checker_new(search->run->problem);
    g_autoptr(GArray) batch = g_array_new(FALSE, FALSE, sizeof(gint64));
    search->data = &(Counter){forest, checker, batch};
    search->on_solution = count_solution;
    search->between_nodes = share_work;
    search->chooser.strategy = sv_cp_counting_strategy(search);
    for (guint32 i = 0; i < search->store->variable_count; i++) {
        search->chooser.records[i].part = forest->parts[i];
        search->chooser.records[i].saved = G_MAXINT64;
    }
    while (!sv_exchange_is_finished(forest->exchange)) {
        g_autofree Subtree *subtree = NULL;
        if (sv_racer_leads(search->racer))
            sv_race_hold(search->racer->race, FALSE);
        if (!sv_racer_poll(search->racer))
            return FALSE;
        if (!sv_exchange_take(forest->exchange, &subtree, 1, sv_now() + WAIT_SECONDS))
            continue;
        if (!explore(search, subtree))
            return FALSE;
        sv_exchange_rest(forest->exchange);
    }
    return TRUE;
}

static void help(SvCspRacer *racer, gpointer forest) {
    g_autoptr(SvCpSearch) search = sv_cp_search_new(racer, ((Forest *)forest)->flat);
    work(search, forest);
}

static void join_open(const SvStore *store, guint *parts, guint8 *is_constrained, guint32 *first,
                      guint32 variable) {
    if (sv_is_fixed(store->variables + variable))
        return;
    is_constrained[variable] = TRUE;
    *first = *first == SV_NONE ? variable : *first;
    sv_join_leaders(parts, *first, variable);
}

static void find_parts(const SvStore *store, guint *parts, guint8 *is_constrained) {
    for (guint i = 0; i < store->flat->constraints->len; i++) {
        const SvFlatConstraint *c = sv_flat_constraint(store->flat, i);
        guint32 first = SV_NONE;
        join_open(store, parts, is_constrained, &first, c->condition.variable);
        for (guint32 place = 0; place < c->count; place++)
            join_open(store, parts, is_constrained, &first,
                      c->kind == SV_FLAT_CLAUSE ? c->literals[place].variable
                                                : c->variables[place]);
    }
    for (guint32 i = 0; i < store->variable_count; i++)
        parts[i] = sv_find_leader(parts, i);
}

// Each part gets an equal stretch of the map. Variable 0 is fixed, so it stands for the whole when
// there are no parts.
static void plant(const SvStore *store, Forest *forest, gboolean splits) {
    g_autofree guint8 *is_constrained = g_new0(guint8, store->variable_count);
    guint64 trees = 0, planted = 0;
    if (splits)
        find_parts(store, forest->parts, is_constrained);
    else
        memset(forest->parts, 0, store->variable_count * sizeof *forest->parts);
    is_constrained[0] = !splits;
    for (guint32 i = 0; i < store->variable_count; i++)
        trees += forest->parts[i] == i && is_constrained[i];
    for (guint32 i = 0; i < store->variable_count; i++) {
        forest->counts[i] = forest->parts[i] != i ? 1
                            : is_constrained[i]   ? 0
                                                  : store->variables[i].now.size;
        if (forest->counts[i])
            continue;
        Subtree whole = {i, 0, SV_WHOLE_TREE / trees * planted,
                         SV_WHOLE_TREE / trees * (planted + 1)};
        give(forest, g_memdup2(&whole, sizeof whole));
        planted++;
    }
}

gboolean sv_cp_count(SvCspRacer *lead, const SvFlat *flat) {
    SvCspRun *run = lead->race->run;
    g_autoptr(SvCpSearch) search = sv_cp_search_new(lead, flat);
    g_autofree guint *parts = sv_leaders_new(flat->variables->len);
    g_autofree guint64 *counts = g_new0(guint64, flat->variables->len);
    Forest forest = {flat, sv_exchange_new(sizeof(Subtree *)), parts, counts};
    // A solution is known before parts are counted, so that none is counted beside one that has
    // none.
    gboolean splits = run->has_witness && !search->is_refuted;
    sv_csp_clear_map(run);
    plant(search->store, &forest, splits);
    for (int i = 1; i < sv_job_threads(run->job); i++)
        sv_race_enter(lead->race, help, &forest, HELPER_DELAY);
    gboolean is_complete = work(search, &forest);
    sv_race_end(lead->race);
    for (Subtree *left; sv_exchange_take(forest.exchange, &left, 1, 0);)
        g_free(left);
    sv_exchange_free(forest.exchange);
    if (lead->race->is_decided)
        return TRUE;
    mpz_set_ui(run->count, 1);
    for (guint32 i = 0; i < flat->variables->len; i++)
        mpz_mul_ui(run->count, run->count, MAX(counts[i], (guint64)splits));
    return is_complete;
}
