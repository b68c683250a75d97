// Searching a whole problem. To count, it is split into parts that share no constraint, and their
// counts are multiplied.
#include "engine/csp/leaders.h"
#include "engine/csp/search.h"

// For each variable, the earliest of its part.
static guint *find_parts(const SvCspCompiled *compiled) {
    const SvCspNetwork *network = &compiled->network;
    guint *leaders = sv_leaders_new(network->variable_count);
    for (guint i = 0; i < compiled->pairs->len; i++)
        sv_join_leaders(leaders, g_array_index(compiled->pairs, SvCspPair, i).one,
                        g_array_index(compiled->pairs, SvCspPair, i).other);
    for (guint i = 0; i < compiled->wides->len; i++)
        for (guint c = 1, first = network->wides[i].first_column; c < network->wides[i].arity; c++)
            sv_join_leaders(leaders, network->columns[first].variable,
                            network->columns[first + c].variable);
    for (guint i = 0; i < network->variable_count; i++)
        leaders[i] = sv_find_leader(leaders, i);
    return leaders;
}

static gboolean is_alone(const SvCspCompiled *compiled, guint variable) {
    return sv_csp_slot(compiled, variable)->arcs + sv_csp_slot(compiled, variable)->uses == 0;
}

static float *starting_weights(const SvCspRun *run) {
    float *weights = g_new0(float, run->compiled->variables->len + 1);
    for (guint i = 0; i < run->compiled->variables->len; i++) {
        guint degree = sv_csp_slot(run->compiled, i)->arcs + sv_csp_slot(run->compiled, i)->uses;
        weights[i] = run->options.order >= SV_CSP_ORDER_DOMDEG ? (float)MAX(degree, 1) : 1;
    }
    return weights;
}

static SvCspItem *root_of(const SvCspSearch *search, const float *weights) {
    const SvCspNetwork *network = &search->plan.network;
    SvCspItem *root = g_malloc0(search->plan.item_bytes);
    *root = (SvCspItem){0, SV_WHOLE_TREE, SV_NONE};
    for (guint word = 0; word < network->domain_words; word++)
        sv_item_domains(root)[word] = search->run->compiled->domains[word];
    memcpy(sv_item_weights(network, root), weights, network->variable_count * sizeof *weights);
    return root;
}

static SvOutcome explore_part(SvCspSearch *search, SvCspItem *root, const guint *leaders,
                              guint leader, guint64 *found) {
    SvCspRun *run = search->run;
    for (guint i = 0; i < run->compiled->variables->len; i++)
        sv_item_closed(&search->plan.network, root)[i] = leaders[i] != leader;
    guint64 before = run->tally.solutions;
    SvOutcome outcome = sv_csp_explore(search, root);
    *found = run->tally.solutions - before;
    return outcome;
}

static gboolean deliver_witness(const SvCspSearch *search) {
    g_autofree gint64 *values = sv_csp_values_of(search, search->witness, 1);
    return sv_csp_offer(search->run, values);
}

static SvOutcome search_whole(SvCspSearch *search, const SvCspItem *root) {
    SvCspRun *run = search->run;
    search->goal = run->options.goal;

    SvOutcome outcome = sv_csp_explore(search, root);
    mpz_set_ui(run->count,
               search->goal == SV_CSP_FIRST ? search->has_witness : run->tally.solutions);
    gboolean owes_witness =
        outcome != SV_OUTCOME_FAILED && search->has_witness && search->goal != SV_CSP_ALL;
    return owes_witness && !deliver_witness(search) ? sv_csp_fail_check(run) : outcome;
}

// Finds a solution of every part first, so that no time goes on counting beside one that has none.
static SvOutcome count_parts(SvCspSearch *search, SvCspItem *root, const guint *leaders) {
    SvCspRun *run = search->run;
    const SvCspCompiled *compiled = run->compiled;
    SvOutcome outcome = SV_OUTCOME_DONE;
    guint64 found = 1;
    search->goal = SV_CSP_FIRST;
    for (guint i = 0; i < compiled->variables->len && outcome == SV_OUTCOME_DONE && found; i++) {
        if (is_alone(compiled, i))
            search->witness[i] =
                sv_first_bit(compiled->domains + sv_csp_slot(compiled, i)->first_word);
        else if (leaders[i] == i)
            outcome = explore_part(search, root, leaders, i, &found);
    }
    if (outcome != SV_OUTCOME_DONE || !found)
        return outcome;
    if (!deliver_witness(search))
        return sv_csp_fail_check(run);
    search->goal = SV_CSP_COUNT;
    run->tally.solutions = 0;
    mpz_set_ui(run->count, 1);
    for (guint i = 0; i < compiled->variables->len && outcome == SV_OUTCOME_DONE; i++) {
        found = 1;
        if (is_alone(compiled, i))
            found = sv_count_bits(compiled->domains + sv_csp_slot(compiled, i)->first_word,
                                  sv_csp_slot(compiled, i)->words);
        else if (leaders[i] == i)
            outcome = explore_part(search, root, leaders, i, &found);
        mpz_mul_ui(run->count, run->count, MAX(found, 1));
    }
    return outcome;
}

SvOutcome sv_csp_search(SvCspRun *run) {
    sv_job_begin_phase(run->job, "search");
    g_autofree float *weights = starting_weights(run);
    g_autofree guint *leaders = find_parts(run->compiled);
    g_auto(SvCspSearch) search = {};
    sv_csp_search_init(&search, run, weights);
    g_autofree SvCspItem *root = root_of(&search, weights);
    gboolean has_parts = FALSE;
    for (guint i = 0; i < run->compiled->variables->len; i++)
        has_parts |= leaders[i] != 0;
    // Someone who follows a count should see every solution as a leaf of one tree.
    gboolean splits =
        has_parts && run->options.goal == SV_CSP_COUNT && !sv_job_is_followed(run->job);
    return splits ? count_parts(&search, root, leaders) : search_whole(&search, root);
}
