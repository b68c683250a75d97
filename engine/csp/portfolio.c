// Which searches a run gets: the one that was asked for, or under `auto` a lead that suits the
// problem, and its rivals.
#include "engine/csp/cp/search.h"
#include "engine/csp/expand.h"
#include "engine/csp/sat/solve.h"
#include "kernels/csp/teams.h"

// Most problems are solved before a rival would have got ready.
constexpr double CLAUSES_DELAY = 0.02;
constexpr double RIVAL_DELAY = 0.1;
constexpr double RIVAL_SHARE = 0.2;
constexpr double GPU_DELAY = 0.5;
constexpr double GPU_POLL_SECONDS = 0.005;

static gboolean poll(gpointer racer) {
    return sv_racer_poll(racer);
}

static gboolean is_plain(const SvCspProblem *problem) {
    gboolean plain = !problem->objective;
    for (guint i = 0; i < problem->constraints->len; i++)
        plain &= sv_csp_constraint(problem, i)->kind <= SV_CSP_ALL_DIFFERENT;
    return plain;
}

static gboolean fits_bit_sets(const SvCspProblem *problem) {
    enum { MOST_EXPANDED_TERMS = 1 << 22 };
    double terms = 0;
    for (guint i = 0; i < problem->variables->len; i++)
        if (sv_csp_is_vast(sv_csp_variable(problem, i)->domain))
            return FALSE;
    for (guint i = 0; i < problem->constraints->len; i++) {
        const SvCspConstraint *constraint = sv_csp_constraint(problem, i);
        if (!sv_csp_can_expand(constraint))
            return FALSE;
        terms += constraint->kind < SV_CSP_ALL_DIFFERENT || constraint->kind == SV_CSP_SUM
                     ? 0
                     : (double)constraint->term_count * constraint->term_count;
    }
    return terms <= MOST_EXPANDED_TERMS;
}

gboolean sv_csp_is_dense(const SvCspProblem *problem, SvCspGoal goal) {
    guint count = problem->variables->len, links = 0;
    guint64 linked[SV_DENSE_VARIABLES][SV_WORDS_FOR(SV_DENSE_VARIABLES)] = {{0}};
    if (count > (goal == SV_CSP_FIRST ? SV_DENSE_VARIABLES / 2 : SV_DENSE_VARIABLES))
        return FALSE;
    for (guint i = 0; i < count; i++)
        if (sv_csp_variable(problem, i)->domain->size > SV_DENSE_VALUES)
            return FALSE;
    for (guint i = 0; i < problem->constraints->len; i++) {
        const SvCspConstraint *c = sv_csp_constraint(problem, i);
        guint mentions = 0;
        for (guint n = 0; n < c->node_count; n++)
            mentions += c->nodes[n].op == SV_OP_VARIABLE;
        if (c->arity > 2 &&
            !(c->kind == SV_CSP_ALL_DIFFERENT && c->width == 1 && mentions <= c->term_count))
            return FALSE;
        for (guint one = 0; one < c->arity; one++)
            for (guint other = 0; other < c->arity; other++)
                linked[c->scope[one]][c->scope[other] / 64] |=
                    one == other ? 0 : SV_BIT(c->scope[other]);
    }
    for (guint i = 0; i < count; i++)
        links += sv_count_bits(linked[i], G_N_ELEMENTS(*linked));
    return 4 * links >= count * (count - 1);
}

static gboolean leads_with_bit_sets(const SvCspRun *run) {
    const SvCspOptions *options = &run->options;
    if (options->method != SV_CSP_METHOD_AUTO)
        return options->method < SV_CSP_METHOD_CP;
    if (options->consistency == SV_CSP_CONSISTENCY_PATH || options->counts_checks)
        return TRUE;
    gboolean is_a_lesson = options->goal == SV_CSP_REDUCE || sv_csp_is_followed(run) ||
                           options->order || options->consistency;
    return fits_bit_sets(run->problem) &&
           (sv_job_common(run->job)->backend == SV_BACKEND_GPU ||
            (is_plain(run->problem) &&
             (is_a_lesson || sv_csp_is_dense(run->problem, options->goal))));
}

// `flat` is the lead's, if it has one.
static void propagate_as_rival(SvCspRacer *racer, gpointer flat) {
    g_autoptr(SvFlat) own =
        flat ? NULL : sv_flatten(racer->race->run->problem, FALSE, poll, racer, NULL);
    g_autoptr(SvCpSearch) search = flat || own ? sv_cp_search_new(racer, flat ? flat : own) : NULL;
    if (search)
        sv_cp_solve(search);
}

static void learn_as_rival(SvCspRacer *racer, gpointer flat) {
    if (!sv_csp_learn_clauses(racer) && sv_job_threads(racer->race->run->job) > 1)
        propagate_as_rival(racer, flat);
}

// One round of the bit-set search, as a job of its own. It gives way when the others have left its
// bound behind.
static gboolean run_gpu_round(SvCspRacer *racer) {
    SvCspRun *run = racer->race->run;
    gint64 most_cost = run->most_cost;
    g_autoptr(SvCspProblem) bounded =
        run->problem->objective ? sv_csp_bounded_problem(run->problem, most_cost) : NULL;
    g_autoptr(SvJob) job =
        sv_csp_job_new(bounded ? bounded : run->problem, &(SvJobOptions){SV_BACKEND_GPU, 1},
                       &(SvCspOptions){run->options.goal, SV_CSP_METHOD_FLA});
    sv_job_start(job);
    while (!sv_job_is_drained(job)) {
        g_autoptr(GBytes) solution = sv_job_take_result(job, GPU_POLL_SECONDS);
        if (solution)
            sv_csp_offer(run, g_bytes_get_data(solution, NULL));
        if (racer->race->is_held ||
            (run->most_cost < most_cost && sv_job_progress(job).seconds > GPU_DELAY))
            return TRUE;
        if (!sv_racer_poll(racer))
            return FALSE;
    }
    const SvCspAnswer *answer = sv_job_outcome(job) == SV_OUTCOME_DONE ? sv_job_answer(job) : NULL;
    run->rival_nodes += answer ? answer->nodes : 0;
    if (answer && run->options.goal == SV_CSP_COUNT)
        mpz_set_str(run->count, answer->count, 10);
    if (answer && (answer->status == SV_CSP_UNSATISFIABLE || run->options.goal == SV_CSP_COUNT))
        sv_race_decide(racer->race);
    return answer != NULL;
}

static void search_on_gpu(SvCspRacer *racer, gpointer unused) {
    sv_device_warm_up();
    while (sv_device_wait(GPU_POLL_SECONDS) == SV_DEVICE_STARTING)
        if (!sv_racer_poll(racer))
            return;
    for (gboolean goes_on = sv_device_state() == SV_DEVICE_READY; goes_on && sv_racer_poll(racer);
         goes_on = run_gpu_round(racer)) {
        racer->race->run->had_gpu_rival = true;
        sv_job_admit_gpu(racer->race->run->job);
    }
}

static void enter_gpu(SvCspRace *race) {
    const SvCspRun *run = race->run;
    if (sv_job_common(run->job)->backend == SV_BACKEND_AUTO && run->options.goal != SV_CSP_ALL &&
        fits_bit_sets(run->problem))
        sv_race_enter(race, search_on_gpu, NULL, GPU_DELAY)->share = 0;
}

static SvOutcome outcome_of(const SvCspRun *run, gboolean is_complete) {
    return run->is_unsound ? sv_csp_fail_check(run)
           : is_complete   ? SV_OUTCOME_DONE
                           : SV_OUTCOME_STOPPED;
}

static gboolean is_settled(const SvCspRace *race) {
    return race->is_decided || (race->run->has_witness && !race->run->problem->objective);
}

static SvOutcome find_by_propagation(SvCspRun *run, const SvFlat *flat, gboolean has_rivals) {
    g_auto(SvCspRace) race;
    sv_race_init(&race, run);
    if (has_rivals)
        sv_race_enter(&race, learn_as_rival, (gpointer)flat, CLAUSES_DELAY)->share = RIVAL_SHARE;
    for (int i = 1 + has_rivals; i < sv_job_threads(run->job); i++)
        sv_race_enter(&race, propagate_as_rival, (gpointer)flat, RIVAL_DELAY);
    if (has_rivals)
        enter_gpu(&race);
    g_autoptr(SvCpSearch) search = sv_cp_search_new(&race.lead, flat);
    run->is_refuted = search->is_refuted;
    sv_cp_capture(search, run->domains);
    if (run->options.goal != SV_CSP_REDUCE)
        sv_cp_solve(search);
    else if (!search->is_refuted)
        run->reduced = sv_cp_reduced_problem(search);
    sv_race_end(&race);
    return outcome_of(run, run->options.goal == SV_CSP_REDUCE ? !search->store->is_stopped
                                                              : is_settled(&race));
}

// A count starts with a search for one solution, whose restarts and rivals prove far sooner that
// there is none.
static SvOutcome count_by_propagation(SvCspRun *run, const SvFlat *flat, gboolean has_rivals) {
    if (run->options.goal == SV_CSP_COUNT && !sv_csp_is_followed(run)) {
        run->options.goal = SV_CSP_FIRST;
        SvOutcome outcome = find_by_propagation(run, flat, has_rivals);
        run->options.goal = SV_CSP_COUNT;
        if (outcome != SV_OUTCOME_DONE || !run->has_witness)
            return outcome;
    }
    g_auto(SvCspRace) race;
    sv_race_init(&race, run);
    if (has_rivals)
        enter_gpu(&race);
    return outcome_of(run, sv_cp_count(&race.lead, flat));
}

static gboolean poll_job(gpointer job) {
    return !sv_job_should_stop(job);
}

static SvOutcome lead_with_propagation(SvCspRun *run) {
    gboolean has_rivals =
        run->options.method == SV_CSP_METHOD_AUTO && run->options.goal != SV_CSP_REDUCE;
    run->options.method = has_rivals ? SV_CSP_METHOD_AUTO : SV_CSP_METHOD_CP;
    run->missed_checks = TRUE;
    sv_job_begin_phase(run->job, "compile");
    g_autoptr(SvFlat) flat = sv_flatten(run->problem, FALSE, poll_job, run->job, run->error);
    if (!flat)
        return *run->error ? SV_OUTCOME_FAILED : SV_OUTCOME_STOPPED;
    sv_job_begin_phase(run->job, "search");
    return (run->options.goal == SV_CSP_ALL || run->options.goal == SV_CSP_COUNT
                ? count_by_propagation
                : find_by_propagation)(run, flat, has_rivals);
}

static SvOutcome lead_with_clauses(SvCspRun *run) {
    g_auto(SvCspRace) race;
    sv_race_init(&race, run);
    run->missed_checks = TRUE;
    sv_job_begin_phase(run->job, "search");
    if (!sv_csp_learn_clauses(&race.lead) || *run->error)
        return SV_OUTCOME_FAILED;
    return outcome_of(run, run->options.goal == SV_CSP_FIRST ? is_settled(&race) : race.is_decided);
}

// The bit-set search reaches an optimum by rounds, each with a constraint that the cost be lower.
static SvOutcome improve_with_bit_sets(SvCspRun *run) {
    for (;;) {
        g_autoptr(SvCspProblem) bounded = sv_csp_bounded_problem(run->problem, run->most_cost);
        g_auto(SvCspRun) round = {};
        sv_csp_run_init(&round, run->job, bounded, run->error);
        round.outer = run;
        round.race = run->race;
        round.tally.nodes = run->tally.nodes;
        SvOutcome outcome = sv_csp_run_bit_sets(&round);
        run->tally.nodes = round.tally.nodes;
        run->gpu_nodes += round.gpu_nodes;
        run->options = round.options;
        run->missed_checks = TRUE;
        if (outcome != SV_OUTCOME_DONE || !round.has_witness)
            return outcome;
    }
}

static SvOutcome lead_with_bit_sets(SvCspRun *run) {
    g_auto(SvCspRace) race;
    sv_race_init(&race, run);
    gboolean plain = is_plain(run->problem),
             is_on_gpu = sv_job_common(run->job)->backend == SV_BACKEND_GPU;
    if (run->options.method == SV_CSP_METHOD_AUTO && run->options.goal == SV_CSP_FIRST &&
        !run->options.order && !(plain && is_on_gpu)) {
        sv_race_enter(&race, learn_as_rival, NULL, RIVAL_DELAY)->share = RIVAL_SHARE;
        sv_race_enter(&race, propagate_as_rival, NULL, RIVAL_DELAY)->share = RIVAL_SHARE;
    }
    SvOutcome outcome =
        (run->problem->objective && run->options.goal == SV_CSP_FIRST ? improve_with_bit_sets
                                                                      : sv_csp_run_bit_sets)(run);
    sv_race_end(&race);
    return outcome == SV_OUTCOME_FAILED
               ? outcome
               : outcome_of(run, outcome == SV_OUTCOME_DONE ||
                                     (run->options.goal == SV_CSP_FIRST && is_settled(&race)));
}

SvOutcome sv_csp_run(SvCspRun *run) {
    SvCspOptions *options = &run->options;
    if (options->method >= SV_CSP_METHOD_CP && options->consistency == SV_CSP_CONSISTENCY_PATH) {
        sv_error_set(
            run->error, SV_ERROR_USAGE, (SvPlace){},
            "path consistency goes with forward checking, full look-ahead or backtracking");
        return SV_OUTCOME_FAILED;
    }
    SvOutcome outcome = (leads_with_bit_sets(run) ? lead_with_bit_sets
                         : options->method == SV_CSP_METHOD_SAT && options->goal != SV_CSP_REDUCE
                             ? lead_with_clauses
                             : lead_with_propagation)(run);
    if (run->has_witness && !mpz_sgn(run->count))
        mpz_set_ui(run->count, 1);
    run->tally.nodes += run->rival_nodes;
    return outcome;
}
