// One solution, or ever better ones. The search starts again after more and more failures, with the
// next strategy, and keeps what it has refuted as clauses (Lecoutre et al., 2007).
#include "engine/csp/cp/search.h"

enum { FIRST_CUTOFF = 20, MOST_NOGOOD_LITERALS = 1 << 21, LONGEST_NOGOOD = 100 };

constexpr double CUTOFF_GROWTH = 1.07;

// Someone who follows should see one tree, so then a solution does not end the descent.
static bool offer(SvCpSearch *search) {
    sv_cp_read_solution(search);
    sv_chooser_save(&search->chooser, NULL);
    return sv_csp_offer(search->run, search->values) && search->chooser.is_shown &&
           search->run->problem->objective;
}

// Below the trials above it, each refuted trial stays refuted.
static bool record_nogoods(SvCpSearch *search) {
    guint32 length = search->path.count, trials = 0;
    SvLiteral clause[LONGEST_NOGOOD];
    sv_cp_return_to_root(search);
    for (const SvBranch *branch = search->path.at; length-- > 0 && trials < LONGEST_NOGOOD;
         branch++) {
        SvLiteral *first = clause + LONGEST_NOGOOD - 1 - trials;
        *first = branch->is_trial ? sv_negation(branch->literal) : branch->literal;
        if (branch->is_trial)
            trials++;
        else if ((trials < 2 || (search->nogood_literals += trials) < MOST_NOGOOD_LITERALS) &&
                 !sv_store_add_clause(search->store, first, trials + 1))
            return false;
    }
    return true;
}

static bool restart(SvCpSearch *search) {
    SvStore *store = search->store;
    guint32 cost = store->flat->cost;
    sv_cp_report(search);
    bool holds =
        record_nogoods(search) &&
        (cost == SV_NONE || sv_at_most(store, store->variables + cost, search->run->most_cost)) &&
        sv_store_propagate(store);
    search->root = sv_store_mark(store);
    search->position = search->reported = 0;
    search->end = SV_WHOLE_TREE;
    if (sv_racer_leads(search->racer))
        sv_csp_clear_map(search->run);
    return holds;
}

static SvStrategy strategy_for(const SvCpSearch *search, guint turn) {
    static const SvStrategy free_turns[] = {SV_BY_CULPRITS, SV_BY_CHANGES, SV_BY_RATE};
    SvCspOrder order = search->run->options.order;
    if (order != SV_CSP_ORDER_AUTO)
        return order == SV_CSP_ORDER_GIVEN
                   ? (search->run->problem->branchings->len ? SV_BY_FILE : SV_BY_ORDER)
               : order == SV_CSP_ORDER_DOM ? SV_BY_SIZE
                                           : SV_BY_CULPRITS;
    if (!search->run->problem->branchings->len)
        return free_turns[turn % G_N_ELEMENTS(free_turns)];
    return turn % 2 ? free_turns[turn / 2 % G_N_ELEMENTS(free_turns)] : SV_BY_FILE;
}

// After a run of easy gains, first tries for a larger one. Failing that is a refutation like any
// other.
static SvCpEnd descend_greedily(SvCpSearch *search, guint64 leap, guint64 failures) {
    SvStore *store = search->store;
    SvVar *cost = store->variables + store->flat->cost;
    SvLiteral bold = {store->flat->cost, SV_TEST_LE,
                      cost->now.high -
                          (gint64)MIN(leap, ((guint64)cost->now.high - cost->now.low) / 2)};
    SV_LIST_ADD(search->path, ((SvBranch){bold, sv_store_mark(store), true, false,
                                          SV_WHOLE_TREE / 2, SV_WHOLE_TREE}));
    search->end = SV_WHOLE_TREE / 2;
    return sv_cp_descend(search, sv_enforce(store, bold) && sv_store_propagate(store), failures);
}

void sv_cp_solve(SvCpSearch *search) {
    SvCspRun *run = search->run;
    double cutoff = FIRST_CUTOFF;
    guint64 leap = 0;
    gint64 known_cost = run->most_cost;
    search->on_solution = offer;
    for (guint turn = search->racer->number; !search->is_refuted && sv_racer_poll(search->racer);) {
        search->chooser.strategy = strategy_for(search, turn);
        SvCpEnd end = leap > 1 && !search->chooser.is_shown
                          ? descend_greedily(search, leap - 1, (guint64)cutoff)
                          : sv_cp_descend(search, true, (guint64)cutoff);
        if (end == SV_CP_STOPPED || (end == SV_CP_ENDED_BY_SOLUTION && !run->problem->objective))
            break;
        if (end == SV_CP_ENDED_BY_SOLUTION) {
            leap = MIN(2 * leap + !leap, G_MAXUINT32);
            known_cost = search->store->variables[search->store->flat->cost].now.low - 1;
        } else {
            leap = 0;
            cutoff *= CUTOFF_GROWTH;
            turn++;
        }
        search->is_refuted =
            end == SV_CP_EXHAUSTED || (!restart(search) && !search->store->is_stopped);
        if (run->most_cost < known_cost) {
            known_cost = sv_csp_copy_witness(run, search->values);
            sv_chooser_save(&search->chooser, search->values);
        }
    }
    search->position = search->is_refuted ? SV_WHOLE_TREE : search->position;
    sv_cp_report(search);
    if (search->is_refuted)
        sv_race_decide(search->racer->race);
}

SvStrategy sv_cp_counting_strategy(const SvCpSearch *search) {
    return strategy_for(search, 0);
}
