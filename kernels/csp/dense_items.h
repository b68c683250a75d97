// How a dense team takes up a work item, and gives part of its tree away.
#pragma once

#include "kernels/csp/dense.h"

// The item must have an open variable and no empty domain.
SV_INLINE void sv_dense_load(const SvCspPlan *plan, void *memory, const SvCspItem *item) {
    SvDenseTeam *team = (SvDenseTeam *)memory;
    uint32_t *frame = sv_dense_frame(plan, memory, 0), open = 0, least = SV_NONE;
    SV_TEAM_FOR (i, plan->stride) {
        bool exists = i < plan->network.variable_count,
             is_open = exists && !sv_item_closed(&plan->network, item)[i];
        uint64_t domain = exists ? sv_item_domains(item)[i] : 0;
        frame[i] = (uint32_t)domain;
        if (plan->planes == 2)
            frame[plan->stride + i] = (uint32_t)(domain >> 32);
        if (is_open) {
            frame[(plan->planes - 1) * plan->stride + i] |= SV_OPEN_BIT;
            least =
                SV_MIN(least, (plan->by_size ? sv_popcount64(domain) : 1) * plan->scales[i] + i);
            open++;
        }
    }
    least = sv_team_min(least);
    open = sv_team_sum(open);
    uint32_t variable = item->variable == SV_NONE ? least % SV_DENSE_VARIABLES : item->variable;
    sv_team_begin(&team->common, item);
    if (sv_team_leads()) {
        sv_dense_branches(memory)->place = open * SV_DENSE_VARIABLES + variable;
        sv_branch_set_values(sv_dense_branches(memory), sv_item_domains(item)[variable]);
        team->item_share = item->end - item->start;
        team->frames = 1;
    }
    sv_team_sync();
}

// How many values the frame's variable had there.
SV_INLINE float sv_dense_branching(const SvCspPlan *plan, void *memory, uint32_t level) {
    uint32_t variable = sv_dense_branches(memory)[level].place % SV_DENSE_VARIABLES;
    return (float)sv_popcount64(
        sv_dense_domain(plan, sv_dense_frame(plan, memory, level), variable));
}

SV_INLINE uint64_t sv_dense_share_left(const SvCspPlan *plan, void *memory) {
    float each = (float)((SvDenseTeam *)memory)->item_share, share = 0;
    for (uint32_t level = 0; level < ((SvDenseTeam *)memory)->frames; level++) {
        each /= sv_dense_branching(plan, memory, level);
        share += each * (float)sv_popcount64(sv_branch_values(&sv_dense_branches(memory)[level]));
    }
    return (uint64_t)share;
}

// The current node must keep a value.
SV_INLINE bool sv_dense_can_split(void *memory) {
    uint32_t level = sv_dense_live_level(memory);
    return level + 1 < ((SvDenseTeam *)memory)->frames ||
           sv_popcount64(sv_branch_values(&sv_dense_branches(memory)[level])) > 1;
}

SV_INLINE void sv_dense_export(const SvCspPlan *plan, void *memory, uint32_t level, uint64_t values,
                               SvCspItem *item) {
    const uint32_t *frame = sv_dense_frame(plan, memory, level);
    uint32_t variable = sv_dense_branches(memory)[level].place % SV_DENSE_VARIABLES;
    SV_TEAM_FOR (i, plan->network.variable_count) {
        sv_item_domains(item)[i] = i == variable ? values : sv_dense_domain(plan, frame, i);
        sv_item_weights(&plan->network, item)[i] = 1 / (float)plan->scales[i];
        sv_item_closed(&plan->network, item)[i] =
            frame[(plan->planes - 1) * plan->stride + i] < SV_OPEN_BIT;
    }
    if (sv_team_leads())
        item->variable = variable;
    sv_team_sync();
}

// Copies the current node, all but its stretch.
SV_INLINE void sv_dense_peek(const SvCspPlan *plan, void *memory, SvCspItem *item) {
    uint32_t level = ((SvDenseTeam *)memory)->frames - 1;
    sv_dense_export(plan, memory, level, sv_branch_values(&sv_dense_branches(memory)[level]), item);
}

// Gives away the later half of the oldest untried values.
SV_INLINE void sv_dense_split(const SvCspPlan *plan, void *memory, SvCspItem *item) {
    SvDenseTeam *team = (SvDenseTeam *)memory;
    uint32_t level = sv_dense_live_level(memory);
    SvDenseBranch *branch = &sv_dense_branches(memory)[level];
    uint64_t values = sv_branch_values(branch), given = values;
    for (uint32_t kept = sv_popcount64(values) / 2; kept; kept--)
        given &= given - 1;
    float each = (float)team->item_share;
    for (uint32_t i = 0; i <= level; i++)
        each /= sv_dense_branching(plan, memory, i);
    sv_dense_export(plan, memory, level, given, item);
    sv_team_cede(&team->common, item, (uint64_t)(each * (float)sv_popcount64(given)));
    if (sv_team_leads())
        sv_branch_set_values(branch, values & ~given);
    sv_team_sync();
}
