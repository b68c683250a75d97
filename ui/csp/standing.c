// Reading snapshots, and making those that stand for a solution or a node of the tree.
#include "ui/csp/graph.h"

SvCspSnapshot *sv_csp_blank_snapshot(const SvCspGraph *graph) {
    SvCspSnapshot head = {SV_CSP_STEP_SAMPLE,
                          SV_CSP_NODE_BRANCH,
                          SV_NONE,
                          SV_NONE,
                          SV_NONE,
                          SV_NONE,
                          SV_NONE,
                          .variable_count = graph->problem->variables->len,
                          graph->domain_words};
    SvCspSnapshot *snapshot = g_malloc0(sv_csp_snapshot_bytes(&head));
    *snapshot = head;
    sv_csp_fill_domains(graph->problem, sv_csp_snapshot_domains(snapshot));
    return snapshot;
}

GBytes *sv_csp_wrap_snapshot(SvCspSnapshot *snapshot) {
    return g_bytes_new_take(snapshot, sv_csp_snapshot_bytes(snapshot));
}

void sv_csp_snapshot_assign(const SvCspGraph *graph, SvCspSnapshot *snapshot, guint variable,
                            guint64 value) {
    const SvDomain *declared = sv_csp_variable(graph->problem, variable)->domain;
    guint64 *domain = sv_csp_snapshot_domains(snapshot) + graph->boxes[variable].first_word;
    for (guint word = 0; word < sv_csp_shown_words(declared); word++)
        domain[word] = !sv_csp_is_vast(declared)
                           ? domain[word] & (word == value / 64 ? SV_BIT(value) : 0)
                       : word ? declared->size - 1 - value
                              : value;
    sv_csp_snapshot_assigned(snapshot)[variable] = TRUE;
}

GBytes *sv_csp_solution_snapshot(const SvCspGraph *graph, const gint64 *solution) {
    SvCspSnapshot *snapshot = sv_csp_blank_snapshot(graph);
    snapshot->node = SV_CSP_NODE_SOLUTION;
    for (guint i = 0; i < snapshot->variable_count; i++)
        sv_csp_snapshot_assign(
            graph, snapshot, i,
            sv_domain_index(sv_csp_variable(graph->problem, i)->domain, solution[i]));
    return sv_csp_wrap_snapshot(snapshot);
}

SvCspStanding sv_csp_standing(const SvCspGraph *graph, const SvCspSnapshot *snapshot,
                              guint variable) {
    const SvDomain *declared = sv_csp_variable(graph->problem, variable)->domain;
    guint64 size = declared->size, first = graph->boxes[variable].first_word;
    if (!snapshot)
        return (SvCspStanding){.count = size, .role = SV_ROLE_ITEM};
    SvCspStanding standing = {sv_csp_snapshot_domains(snapshot) + first,
                              sv_csp_snapshot_removed(snapshot) + first};
    standing.count = sv_csp_is_vast(declared) ? size - standing.left[0] - standing.left[1]
                                              : sv_count_bits(standing.left, SV_WORDS_FOR(size));
    standing.value = sv_csp_is_vast(declared) ? standing.left[0]
                     : standing.count         ? sv_first_bit(standing.left)
                                              : 0;
    gboolean is_solved = snapshot->node == SV_CSP_NODE_SOLUTION;
    gboolean is_in_hand = variable == snapshot->variable ||
                          (snapshot->step == SV_CSP_STEP_PATH && variable == snapshot->other);
    standing.is_fixed =
        standing.count == 1 && (is_solved || sv_csp_snapshot_assigned(snapshot)[variable]);
    standing.role = standing.count == 0         ? SV_ROLE_CONFLICT
                    : is_in_hand && !is_solved  ? SV_ROLE_IN_HAND
                    : standing.is_fixed         ? SV_ROLE_SETTLED
                    : variable == snapshot->via ? SV_ROLE_WAITING
                                                : SV_ROLE_ITEM;
    return standing;
}
