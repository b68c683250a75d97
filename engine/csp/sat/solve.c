#include "engine/csp/sat/solve.h"

#include "engine/core/sat.h"
#include "engine/csp/sat/encoding.h"

// A rival only takes what it can load in about a second. Learning mostly wins where there are few
// clauses, so only then does it get as much of a single core as the lead.
enum {
    MOST_LITERALS = 1 << 28,
    MOST_LITERALS_AS_A_RIVAL = 8 << 20,
    FEW_LITERALS = 1 << 18,
    LITERALS_BETWEEN_POLLS = 1 << 14
};

typedef struct {
    SvCspRacer *racer;
    SvCspRun *run;
    SvEncoding *encoding;
    SvSat *sat;
    gint64 most_cost; // that the solver has been told
    gint64 *values;
    guint64 conflicts; // of the lead, not yet reported
} Learner;

static void report_work(Learner *learner) {
    if (sv_racer_leads(learner->racer))
        sv_job_add_work(learner->run->job, "conflicts", learner->conflicts);
    learner->conflicts = 0;
}

// Clause learning has no steps, so as the lead it simply rests while the job is paused.
static gboolean poll(gpointer data) {
    Learner *learner = data;
    report_work(learner);
    return (!sv_racer_leads(learner->racer) || sv_job_checkpoint(learner->run->job)) &&
           sv_racer_poll(learner->racer);
}

static gboolean should_stop(gpointer data) {
    const Learner *learner = data;
    return !poll(data) || learner->run->most_cost < learner->most_cost;
}

static gboolean load(Learner *learner) {
    const GArray *clauses = learner->encoding->clauses;
    const int *literals = (int *)clauses->data;
    sv_sat_new_variables(learner->sat, learner->encoding->variable_count);
    for (guint first = 0, end = 0; end < clauses->len; end++) {
        if (end % LITERALS_BETWEEN_POLLS == 0 && !poll(learner))
            return FALSE;
        if (literals[end])
            continue;
        sv_sat_add_clause(learner->sat, literals + first, end - first);
        first = end + 1;
    }
    // CaDiCaL only has values for the variables that it has met.
    int last = learner->encoding->variable_count;
    sv_sat_add_clause(learner->sat, (int[]){last, -last}, 2);
    return TRUE;
}

// Reads the model, and notes in `others` the literals of which any other solution has one.
static void read_solution(Learner *learner, GArray *others) {
    const SvFlat *flat = learner->encoding->store->flat;
    g_array_set_size(others, 0);
    for (guint i = 0; i < flat->problem->variables->len; i++) {
        const SvInteger *x = learner->encoding->integers + flat->images[i];
        guint rank = x->count - 1;
        while (rank > 0 &&
               !sv_sat_is_true(learner->sat, (x->at_least ? x->at_least : x->equals)[rank]))
            rank--;
        learner->values[i] = x->values[rank];
        g_array_append_vals(others,
                            x->equals ? (int[]){-x->equals[rank], SV_SAT_FALSE}
                                      : (int[]){-x->at_least[rank], x->at_least[rank + 1]},
                            2);
    }
}

static void solve(Learner *learner) {
    SvCspRun *run = learner->run;
    guint32 cost = learner->encoding->store->flat->cost;
    g_autoptr(GArray) others = g_array_new(FALSE, FALSE, sizeof(int));
    while (poll(learner)) {
        learner->most_cost = run->most_cost;
        if (cost != SV_NONE)
            sv_sat_add_clause(
                learner->sat,
                &(int){sv_encoding_literal(learner->encoding,
                                           (SvLiteral){cost, SV_TEST_LE, learner->most_cost})},
                1);
        SvSatVerdict verdict = sv_sat_solve(learner->sat, 0);
        if (verdict == SV_SAT_UNSATISFIABLE)
            sv_race_decide(learner->racer->race);
        if (verdict != SV_SAT_SATISFIABLE)
            continue;
        read_solution(learner, others);
        if (!sv_csp_offer(run, learner->values) || run->options.goal == SV_CSP_FIRST)
            continue;
        mpz_add_ui(run->count, run->count, 1);
        sv_sat_add_clause(learner->sat, (int *)others->data, others->len);
    }
}

gboolean sv_csp_learn_clauses(SvCspRacer *racer) {
    SvCspRun *run = racer->race->run;
    gboolean leads = sv_racer_leads(racer);
    g_autofree gint64 *values = g_new0(gint64, run->problem->variables->len + 1);
    Learner learner = {racer, run, .values = values};
    g_autoptr(SvFlat) flat =
        sv_flatten(run->problem, TRUE, poll, &learner, leads ? run->error : NULL);
    g_autoptr(SvStore) store = flat ? sv_store_new(flat, poll, &learner) : NULL;
    if (!flat)
        return !poll(&learner);
    if ((flat->cost != SV_NONE &&
         !sv_at_most(store, store->variables + flat->cost, run->most_cost)) ||
        !sv_store_propagate(store)) {
        if (!store->is_stopped)
            sv_race_decide(racer->race);
        return TRUE;
    }
    g_autoptr(SvEncoding) encoding = learner.encoding =
        sv_encode(store, leads ? MOST_LITERALS : MOST_LITERALS_AS_A_RIVAL);
    if (!encoding)
        return !poll(&learner) ||
               sv_fail(leads ? run->error : NULL, SV_ERROR_LIMIT,
                       "this problem's domains or arithmetic are too large for clause learning");
    if (!leads && encoding->clauses->len <= FEW_LITERALS)
        sv_racer_scale_share(racer, flat->cost == SV_NONE ? 4 : 2);
    g_autoptr(SvSat) sat = learner.sat = sv_sat_new(should_stop, &learner);
    if (leads)
        sv_sat_count_conflicts(sat, &learner.conflicts);
    if (load(&learner))
        solve(&learner);
    report_work(&learner);
    return TRUE;
}
