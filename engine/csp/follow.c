// The team that a client follows, node by node. It is the general kernel with its tracing on.
#include "engine/csp/search.h"
#include "kernels/csp/general.h"

static void trace_phase(SvCspSearch *search) {
    SvCspWorker *worker = &search->follower;
    SvCspSink sink = {worker->solutions, &worker->solution_count, 1};
    SV_ISA_PICK(sv_csp_cpu_kernels)->trace(&search->general_plan, worker->team, &sink, 1 << 16);
}

static void emit_root(SvCspSearch *search) {
    const SvCspNetwork *network = &search->general_plan.network;
    sv_job_emit(search->run->job, (SvEvent){SV_CSP_EVENT_ROOT});
    for (guint word = 0; word < network->domain_words; word++)
        sv_csp_emit_change(search->run->job, SV_CSP_EVENT_REMOVAL, word,
                           network->full_state[word] &
                               ~sv_item_domains(search->follower.item)[word]);
}

static void emit_node(SvCspSearch *search, SvCspCursor at, SvCspNodeKind kind) {
    SvGeneral general = sv_general_open(&search->general_plan, search->follower.team, 0);
    sv_job_emit(search->run->job, (SvEvent){kind | (at.refuted ? SV_CSP_EVENT_REFUTES : 0),
                                            {at.variable, at.value, at.depth - !at.refuted}});
    for (guint i = at.step_mark; i < general.team->trail_length; i++)
        if (SV_TRAIL(&general)[i].word < search->general_plan.network.domain_words)
            sv_csp_emit_change(search->run->job, SV_CSP_EVENT_REMOVAL, SV_TRAIL(&general)[i].word,
                               SV_TRAIL(&general)[i].bits);
}

static void show_node(SvCspSearch *search, SvCspCursor at, SvCspNodeKind kind) {
    SvCspRun *run = search->run;
    SvGeneral general = sv_general_open(&search->general_plan, search->follower.team, 0);
    SvCspSnapshot *snapshot = sv_csp_snapshot_new(
        run, at.refuted ? SV_CSP_STEP_REFUTE : SV_CSP_STEP_ASSIGN, SV_STATE(&general), 0, 0);
    snapshot->node = kind;
    snapshot->variable = at.variable;
    snapshot->value = at.value;
    if (kind == SV_CSP_NODE_FAILURE) {
        snapshot->other = at.wiped_variable;
        snapshot->constraint = at.wiped_wide == SV_NONE ? SV_NONE
                                                        : g_array_index(run->compiled->wide_origins,
                                                                        guint, at.wiped_wide);
    }
    sv_removed_since(&general, at.step_mark, sv_csp_snapshot_removed(snapshot));
    for (guint i = 0; i < snapshot->variable_count; i++)
        sv_csp_snapshot_assigned(snapshot)[i] = SV_CLOSED(&general)[i] && !search->is_outside[i];
    sv_csp_publish(run, snapshot);
}

// Takes the team from before a node to after it, knowing whether it is a solution.
static void visit_node(SvCspSearch *search) {
    SvCspRun *run = search->run;
    SvGeneralTeam *team = search->follower.team;
    if (team->cursor.phase == SV_PHASE_TRY)
        trace_phase(search);
    while (team->cursor.phase == SV_PHASE_PROPAGATE)
        trace_phase(search);
    SvCspCursor node = team->cursor;
    if (node.phase == SV_PHASE_CHOOSE)
        trace_phase(search);
    SvCspNodeKind kind = node.phase == SV_PHASE_RETREAT ? SV_CSP_NODE_FAILURE
                         : team->cursor.solved          ? SV_CSP_NODE_SOLUTION
                                                        : SV_CSP_NODE_BRANCH;
    sv_team_tally(&search->general_plan, &team->common,
                  sv_general_share_left(&search->general_plan, team), &run->tally);
    run->checks += team->cursor.checks;
    team->cursor.checks = 0;
    run->traced_nodes++;
    if (sv_job_is_followed(run->job))
        emit_node(search, node, kind);
    if (sv_csp_wants_snapshot(run))
        show_node(search, node, kind);
}

// Goes on to just before the next node, or to the end of the team's subtree.
static void find_node(SvCspSearch *search) {
    SvCspWorker *worker = &search->follower;
    SvGeneralTeam *team = worker->team;
    while (team->common.busy && !worker->solution_count &&
           (team->cursor.phase == SV_PHASE_CHOOSE || team->cursor.phase == SV_PHASE_RETREAT))
        trace_phase(search);
    if (worker->solution_count)
        sv_csp_accept(search, worker->solutions, 1);
    worker->solution_count = 0;
    sv_team_tally(&search->general_plan, &team->common,
                  team->common.busy ? sv_general_share_left(&search->general_plan, team) : 0,
                  &search->run->tally);
    if (!team->common.busy)
        sv_exchange_rest(search->exchange);
}

gboolean sv_csp_follow(SvCspSearch *search) {
    SvCspWorker *worker = &search->follower;
    sv_csp_worker_init(worker, search, &search->general_plan);
    const SvGeneralTeam *team = worker->team;
    while (!search->run->is_unsound && !(search->goal == SV_CSP_FIRST && search->has_witness)) {
        if (!team->common.busy) {
            if (!sv_csp_is_followed(search->run) ||
                !sv_exchange_take(search->exchange, worker->item, 1, 0))
                return TRUE;
            sv_general_load(&search->general_plan, worker->team, worker->item);
            emit_root(search);
        }
        if (worker->solution_count || team->cursor.phase == SV_PHASE_CHOOSE ||
            team->cursor.phase == SV_PHASE_RETREAT)
            find_node(search);
        else if (!sv_csp_is_followed(search->run))
            return TRUE;
        else if (sv_csp_await_step(search->run))
            visit_node(search);
        else
            return FALSE;
    }
    return TRUE;
}

void sv_csp_dismiss_follower(SvCspSearch *search) {
    const SvCspPlan *plan = &search->general_plan;
    SvCspWorker *worker = &search->follower;
    SvGeneralTeam *team = worker->team;
    if (!team || !team->common.busy)
        return;
    team->cursor.failures = SV_FAILURES_BEFORE_SHARING;
    while (sv_general_can_split(plan, team)) {
        sv_general_split(plan, team, worker->item);
        sv_exchange_give(search->exchange, worker->item, 1);
    }
    sv_general_peek(plan, team, worker->item);
    sv_team_cede(&team->common, worker->item, SV_WHOLE_TREE);
    sv_exchange_give(search->exchange, worker->item, 1);
    team->common.busy = false;
    sv_exchange_rest(search->exchange);
}
