// Depth-first search in the general kernel: backtracking, forward checking or full look-ahead. The
// lowest value goes first, and among equal variables the earliest. With dom/wdeg (Boussemart et
// al., 2004) it also retries the last conflict's variable first (Lecoutre et al., 2009).
#pragma once

#include "kernels/csp/propagate.h"

// A team that learns keeps its tree until its weights are worth sharing.
enum { SV_FIRST_RESTART_GAP = 30, SV_FAILURES_BEFORE_SHARING = 400 };

SV_INLINE void sv_general_load(const SvCspPlan *plan, void *memory, const SvCspItem *item) {
    SvGeneral general = sv_general_open(plan, memory, 0);
    sv_general_reset(&general, sv_item_domains(item));
    SV_TEAM_FOR (i, plan->network.variable_count) {
        SV_WEIGHTS(&general)[i] = sv_item_weights(&plan->network, item)[i];
        SV_CLOSED(&general)[i] = sv_item_closed(&plan->network, item)[i];
    }
    sv_team_begin(&general.team->common, item);
    general.at.share = item->end - item->start;
    general.at.variable = item->variable;
    general.at.restart_at = general.at.restart_gap = SV_FIRST_RESTART_GAP;
    general.at.phase = item->variable == SV_NONE ? SV_PHASE_CHOOSE : SV_PHASE_TRY;
    if (plan->learns && item->variable != SV_NONE) {
        // Without restarts there is nothing more to wait for.
        general.at.failures = plan->restarts ? 0 : SV_FAILURES_BEFORE_SHARING;
        general.at.phase = SV_PHASE_PROPAGATE;
        general.at.refuted = true;
        sv_enqueue(&general, item->variable, sv_team_leads() && plan->look == SV_LOOK_AHEAD);
    }
    sv_general_close(&general);
}

// The next variable to assign, or SV_NONE; and how many are open.
SV_INLINE uint32_t sv_choose_variable(SvGeneral *general, uint32_t *open_count) {
    const SvCspPlan *plan = general->plan;
    const uint32_t *__restrict__ sizes = SV_SIZES(general), *__restrict__ closed =
                                                                SV_CLOSED(general);
    const float *__restrict__ weights = SV_WEIGHTS(general);
    uint32_t *__restrict__ keys = SV_ARRAY(general, uint32_t, keys);
    uint32_t count = plan->network.variable_count, least = SV_NONE, open = 0, chosen = SV_NONE;
    // Look-ahead has already passed on all that a single value implies.
    uint32_t settled_size = plan->learns && plan->look == SV_LOOK_AHEAD,
             largest_size = plan->by_size ? SV_NONE : 1;
    SV_TEAM_FOR (i, count) {
        uint32_t is_open = (closed[i] == 0) & (sizes[i] > settled_size);
        keys[i] = sv_float_bits((float)(int32_t)SV_MIN(sizes[i], largest_size) / weights[i]) |
                  (is_open - 1);
        least = SV_MIN(least, keys[i]);
        open += is_open;
    }
    least = sv_team_min(least);
    *open_count = sv_team_sum(open);
    general->budget -= 1 + count / 32;
    sv_team_sync();
    if (general->at.last_conflict != SV_NONE && keys[general->at.last_conflict] != SV_NONE)
        return general->at.last_conflict;
    general->at.last_conflict = SV_NONE;
    SV_TEAM_FOR (i, count)
        chosen = SV_MIN(chosen, i | -(uint32_t)(keys[i] != least));
    return least == SV_NONE ? SV_NONE : sv_team_min(chosen);
}

// False when the sink has no room.
SV_INLINE bool sv_general_list(const SvGeneral *general, const SvCspSink *sink) {
    const SvCspNetwork *network = &general->plan->network;
    uint16_t *solution = sv_sink_claim(sink, network->variable_count);
    if (!solution)
        return false;
    SV_TEAM_FOR (i, network->variable_count)
        solution[i] = (uint16_t)sv_first_bit(SV_STATE(general) + network->variables[i].first_word);
    return true;
}

SV_INLINE void sv_general_count(SvGeneral *general, uint32_t nodes, uint32_t solutions) {
    if (sv_team_leads()) {
        general->team->common.nodes += nodes;
        general->team->common.solutions += solutions;
    }
}

SV_INLINE void sv_general_choose(SvGeneral *general, const SvCspSink *sink, const bool traced) {
    const SvCspPlan *plan = general->plan;
    uint32_t open, variable = sv_choose_variable(general, &open);
    general->at.solved = open == 0;
    if (open == 0 && plan->lists && !sv_general_list(general, sink)) {
        general->budget = 0;
    } else if (open == 0) {
        sv_general_count(general, 0, 1);
        general->at.phase = SV_PHASE_RETREAT;
    } else if (open == 1 && !traced && !plan->lists && plan->look != SV_LOOK_BACK) {
        // Each value left to the last variable is a solution.
        sv_general_count(general, SV_SIZES(general)[variable], SV_SIZES(general)[variable]);
        general->at.phase = SV_PHASE_RETREAT;
    } else {
        general->at.variable = variable;
        general->at.phase = SV_PHASE_TRY;
    }
}

SV_INLINE void sv_general_try(SvGeneral *general) {
    SvCspCursor *at = &general->at;
    SvCspVariable variable = SV_VARIABLE(general, at->variable);
    const uint64_t *domain = SV_STATE(general) + variable.first_word;
    uint32_t size = SV_SIZES(general)[at->variable];
    uint64_t share = size == 1 ? at->share : at->share / size;
    at->value = sv_first_bit(domain);
    at->step_mark = sv_trail_mark(general);
    if (sv_team_leads()) {
        SvCspFrame frame = {at->share - share, at->variable, at->value, at->step_mark, size - 1};
        SV_FRAMES(general)[at->depth] = frame;
        SV_CLOSED(general)[at->variable] = true;
        for (uint32_t word = at->value / 64; word < variable.words; word++)
            sv_strike(general, variable.first_word + word,
                      domain[word] & ~(word == at->value / 64 ? SV_BIT(at->value) : 0),
                      at->variable);
    }
    sv_enqueue(general, at->variable, sv_team_leads());
    sv_general_count(general, 1, 0);
    at->share = share;
    at->depth++;
    at->refuted = at->solved = false;
    at->phase = SV_PHASE_PROPAGATE;
}

SV_INLINE SvCspFrame sv_general_pop(SvGeneral *general) {
    SvCspFrame frame = SV_FRAMES(general)[--general->at.depth];
    if (sv_team_leads())
        SV_CLOSED(general)[frame.variable] = false;
    sv_undo_to(general, frame.trail_mark);
    general->at.floor = SV_MIN(general->at.floor, general->at.depth);
    return frame;
}

// Goes back as far as the work that was given away allows, keeping the weights.
SV_INLINE void sv_general_restart(SvGeneral *general) {
    SvCspCursor *at = &general->at;
    for (at->share = 0; at->depth > at->floor;)
        at->share += sv_general_pop(general).others_share;
    at->restart_gap += at->restart_gap / 4;
    at->restart_at = at->failures + at->restart_gap;
    at->last_conflict = SV_NONE;
    at->phase = SV_PHASE_CHOOSE;
}

// Takes back the last assignment. False when the team's subtree is finished.
SV_INLINE bool sv_general_retreat(SvGeneral *general) {
    SvCspCursor *at = &general->at;
    if (at->depth == 0)
        return false;
    if (general->plan->restarts && at->failures >= at->restart_at && at->depth > at->floor + 1) {
        sv_general_restart(general);
        return true;
    }
    SvCspFrame frame = sv_general_pop(general);
    if (frame.others == 0)
        return true;
    if (sv_team_leads())
        sv_strike(general, SV_VARIABLE(general, frame.variable).first_word + frame.value / 64,
                  SV_BIT(frame.value), frame.variable);
    bool refutes = general->plan->learns && general->plan->look == SV_LOOK_AHEAD;
    sv_enqueue(general, frame.variable, refutes && sv_team_leads());
    at->share = frame.others_share;
    at->variable = frame.variable;
    at->value = frame.value;
    at->step_mark = frame.trail_mark;
    at->refuted = refutes;
    at->solved = false;
    at->phase = refutes ? SV_PHASE_PROPAGATE : SV_PHASE_TRY;
    return true;
}

SV_INLINE void sv_general_settle(SvGeneral *general, const bool traced) {
    SvCspCursor *at = &general->at;
    if (!sv_propagate(general, general->plan->look, traced)) {
        at->failures++;
        if (general->plan->learns && at->last_conflict == SV_NONE && !at->refuted)
            at->last_conflict = at->variable;
        at->phase = SV_PHASE_RETREAT;
    } else if (at->queue_length == 0) {
        if (at->last_conflict == at->variable && !at->refuted)
            at->last_conflict = SV_NONE;
        at->phase = SV_PHASE_CHOOSE;
    }
}

// Searches until the budget is spent. When `traced`, it also counts checks, and returns as soon as
// a phase ends so that the caller can see every node.
SV_INLINE void sv_general_advance(const SvCspPlan *plan, void *memory, const SvCspSink *sink,
                                  int32_t budget, const bool traced) {
    SvGeneral general = sv_general_open(plan, memory, budget);
    bool busy = true;
    do {
        switch (general.at.phase) {
        case SV_PHASE_CHOOSE: sv_general_choose(&general, sink, traced); break;
        case SV_PHASE_TRY: sv_general_try(&general); break;
        case SV_PHASE_PROPAGATE: sv_general_settle(&general, traced); break;
        default: busy = sv_general_retreat(&general);
        }
    } while (busy && general.budget > 0 && !traced);
    sv_team_sync();
    if (sv_team_leads()) {
        general.team->common.busy = busy;
        general.team->common.assigned = general.at.depth;
    }
    sv_general_close(&general);
}

SV_INLINE uint64_t sv_general_share_left(const SvCspPlan *plan, void *memory) {
    SvGeneral general = sv_general_open(plan, memory, 0);
    uint64_t share = general.at.phase == SV_PHASE_RETREAT ? 0 : general.at.share;
    for (uint32_t i = general.at.floor; i < general.at.depth; i++)
        share += SV_FRAMES(&general)[i].others_share;
    return share;
}

// The oldest frame with values to give, or the depth.
SV_INLINE uint32_t sv_general_spare_frame(const SvGeneral *general) {
    uint32_t level = general->at.floor;
    while (level < general->at.depth && SV_FRAMES(general)[level].others == 0)
        level++;
    return level;
}

SV_INLINE bool sv_general_can_split(const SvCspPlan *plan, void *memory) {
    SvGeneral general = sv_general_open(plan, memory, 0);
    bool is_learning = plan->restarts && general.at.failures < SV_FAILURES_BEFORE_SHARING;
    return !is_learning && sv_general_spare_frame(&general) < general.at.depth;
}

// Copies the current node, all but its stretch.
SV_INLINE void sv_general_peek(const SvCspPlan *plan, void *memory, SvCspItem *item) {
    SvGeneral general = sv_general_open(plan, memory, 0);
    SV_TEAM_FOR (word, plan->network.domain_words)
        sv_item_domains(item)[word] = SV_STATE(&general)[word];
    SV_TEAM_FOR (i, plan->network.variable_count) {
        sv_item_weights(&plan->network, item)[i] = SV_WEIGHTS(&general)[i];
        sv_item_closed(&plan->network, item)[i] = (uint8_t)SV_CLOSED(&general)[i];
    }
    if (sv_team_leads())
        item->variable = general.at.variable;
    sv_team_sync();
}

// Gives away the untried values of the oldest frame that has any.
SV_INLINE void sv_general_split(const SvCspPlan *plan, void *memory, SvCspItem *item) {
    SvGeneral general = sv_general_open(plan, memory, 0);
    uint32_t level = sv_general_spare_frame(&general);
    SvCspFrame *frames = SV_FRAMES(&general), frame = frames[level];
    sv_general_peek(plan, memory, item);
    sv_removed_since(&general, frame.trail_mark, sv_item_domains(item));
    SV_TEAM_FOR (i, general.at.depth - level)
        sv_item_closed(&plan->network, item)[frames[level + i].variable] = false;
    sv_team_sync();
    if (sv_team_leads()) {
        sv_item_domains(
            item)[SV_VARIABLE(&general, frame.variable).first_word + frame.value / 64] &=
            ~SV_BIT(frame.value);
        item->variable = frame.variable;
        frames[level].others_share = frames[level].others = 0;
    }
    sv_team_cede(&general.team->common, item, frame.others_share);
    general.at.floor = level + 1;
    sv_general_close(&general);
}
