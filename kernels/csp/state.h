// The general kernel's state: domains and live tuples as bit sets, with a trail that undoes every
// removal. It takes any network, whatever its size and arity.
#pragma once

#include "kernels/csp/plan.h"

typedef struct {
    uint64_t bits;
    uint32_t word;
    uint32_t variable; // one past the last for a word that is no domain
} SvCspRemoval;

// An assignment on the current path.
typedef struct {
    uint64_t others_share;
    uint32_t variable, value;
    uint32_t trail_mark;
    uint32_t others; // values of the variable that this team has yet to try
} SvCspFrame;

typedef enum { SV_PHASE_CHOOSE, SV_PHASE_TRY, SV_PHASE_PROPAGATE, SV_PHASE_RETREAT } SvCspPhase;

// What every lane holds a copy of while the team works.
typedef struct {
    uint64_t share; // of the current node
    uint64_t checks;
    uint32_t phase, depth;
    uint32_t floor; // frames below this have had their other values given away
    uint32_t variable, value;
    uint32_t queue_head, queue_length;
    uint32_t last_conflict;
    uint32_t failures, restart_at, restart_gap;
    uint32_t wiped_variable, wiped_wide; // the last failure; one is SV_NONE
    uint32_t step_mark;                  // where the last node's removals start on the trail
    bool refuted, solved;                // what the last node did, and whether it is a solution
} SvCspCursor;

typedef struct {
    SvCspTeam common;
    SvCspCursor cursor;
    uint32_t trail_length;
} SvGeneralTeam;

typedef struct {
    const SvCspPlan *plan;
    SvGeneralTeam *team;
    SvCspCursor at;
    int32_t budget;
} SvGeneral;

#define SV_ARRAY(general, type, name) \
    ((type *)((char *)(general)->team + (general)->plan->layout.name))
#define SV_STATE(general) SV_ARRAY(general, uint64_t, state)
#define SV_SIZES(general) SV_ARRAY(general, uint32_t, sizes)
#define SV_CLOSED(general) SV_ARRAY(general, uint32_t, closed)
#define SV_WEIGHTS(general) SV_ARRAY(general, float, weights)
#define SV_FRAMES(general) SV_ARRAY(general, SvCspFrame, frames)
#define SV_TRAIL(general) SV_ARRAY(general, SvCspRemoval, trail)

SV_INLINE SvGeneral sv_general_open(const SvCspPlan *plan, void *memory, int32_t budget) {
    SvGeneral general = {plan, (SvGeneralTeam *)memory, ((SvGeneralTeam *)memory)->cursor, budget};
    return general;
}

SV_INLINE void sv_general_close(const SvGeneral *general) {
    sv_team_sync();
    if (sv_team_leads())
        general->team->cursor = general->at;
    sv_team_sync();
}

// For one lane, which has the word and the variable to itself.
SV_INLINE void sv_strike(const SvGeneral *general, uint32_t word, uint64_t bits,
                         uint32_t variable) {
    if (!bits)
        return;
    SvCspRemoval removal = {bits, word, variable};
    SV_TRAIL(general)[sv_team_add_to(&general->team->trail_length, 1)] = removal;
    SV_STATE(general)[word] &= ~bits;
    if (variable < general->plan->network.variable_count)
        SV_SIZES(general)[variable] -= sv_popcount64(bits);
}

SV_INLINE void sv_strike_other(const SvGeneral *general, uint32_t word, uint64_t bits) {
    sv_strike(general, word, bits, general->plan->network.variable_count);
}

SV_INLINE uint32_t sv_trail_mark(const SvGeneral *general) {
    sv_team_sync();
    uint32_t mark = general->team->trail_length;
    sv_team_sync();
    return mark;
}

SV_INLINE void sv_undo_to(const SvGeneral *general, uint32_t mark) {
    const SvCspRemoval *trail = SV_TRAIL(general) + mark;
    uint32_t count = sv_trail_mark(general) - mark;
    SV_TEAM_FOR (i, count) {
        SvCspRemoval removal = trail[i];
        sv_team_or_into(&SV_STATE(general)[removal.word], removal.bits);
        sv_team_add_to(&SV_SIZES(general)[removal.variable], sv_popcount64(removal.bits));
    }
    if (sv_team_leads())
        general->team->trail_length = mark;
    sv_team_sync();
}

SV_INLINE uint32_t sv_queue_place(const SvGeneral *general, uint32_t offset) {
    uint32_t place = general->at.queue_head + offset, count = general->plan->network.variable_count;
    return place < count ? place : place - count;
}

// Each lane that `wants` to adds its own variable, unless that is waiting already.
SV_INLINE void sv_enqueue(SvGeneral *general, uint32_t variable, bool wants) {
    uint32_t *queued = SV_ARRAY(general, uint32_t, queued);
    wants = wants && !queued[variable];
    uint32_t offset = sv_team_append(&general->at.queue_length, wants);
    if (wants) {
        queued[variable] = true;
        SV_ARRAY(general, uint32_t, queue)[sv_queue_place(general, offset)] = variable;
    }
    sv_team_sync();
}

SV_INLINE uint32_t sv_dequeue(SvGeneral *general) {
    uint32_t variable = SV_ARRAY(general, uint32_t, queue)[general->at.queue_head];
    general->at.queue_head = sv_queue_place(general, 1);
    general->at.queue_length--;
    if (sv_team_leads())
        SV_ARRAY(general, uint32_t, queued)[variable] = false;
    sv_team_sync();
    return variable;
}

SV_INLINE void sv_clear_queue(SvGeneral *general) {
    SV_TEAM_FOR (i, general->at.queue_length)
        SV_ARRAY(general, uint32_t, queued)
    [SV_ARRAY(general, uint32_t, queue)[sv_queue_place(general, i)]] = false;
    general->at.queue_length = 0;
    sv_team_sync();
}

// Starts afresh from these domains. Tables catch up with them when they are next filtered.
SV_INLINE void sv_general_reset(SvGeneral *general, const uint64_t *domains) {
    const SvCspNetwork *network = &general->plan->network;
    SV_TEAM_FOR (word, network->state_words)
        SV_STATE(general)
    [word] = word < network->domain_words ? domains[word] : network->full_state[word];
    SV_TEAM_FOR (i, network->residue_count)
        SV_ARRAY(general, uint32_t, residues)[i] = 0;
    sv_team_sync();
    SV_TEAM_FOR (i, network->variable_count) {
        SV_SIZES(general)
        [i] = sv_count_bits(SV_STATE(general) + network->variables[i].first_word,
                            network->variables[i].words);
        SV_ARRAY(general, uint32_t, queued)[i] = SV_CLOSED(general)[i] = false;
        SV_WEIGHTS(general)[i] = 1;
    }
    if (sv_team_leads())
        general->team->trail_length = 0;
    SvCspCursor start = {0};
    start.checks = general->at.checks;
    start.last_conflict = SV_NONE;
    general->at = start;
    sv_team_sync();
}

// Adds to `domains` the values that were removed since the mark.
SV_INLINE void sv_removed_since(const SvGeneral *general, uint32_t mark, uint64_t *domains) {
    SV_TEAM_FOR (i, general->team->trail_length - mark) {
        SvCspRemoval removal = SV_TRAIL(general)[mark + i];
        if (removal.word < general->plan->network.domain_words)
            sv_team_or_into(&domains[removal.word], removal.bits);
    }
}
