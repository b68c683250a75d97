// Propagation in the general kernel: a queue of changed variables, whose arcs the lanes revise side
// by side with bitwise operations (Lecoutre and Vion, 2008).
#pragma once

#include "kernels/csp/wide.h"

// The variable that an arc comes from.
typedef struct {
    const uint64_t *domain;
    uint32_t words, size, first, last;
} SvCspSource;

SV_INLINE SvCspSource sv_source_of(const SvGeneral *general, uint32_t index) {
    SvCspVariable variable = SV_VARIABLE(general, index);
    const uint64_t *domain = SV_STATE(general) + variable.first_word;
    SvCspSource source = {domain, variable.words, SV_SIZES(general)[index], sv_first_bit(domain),
                          sv_last_bit(domain, variable.words)};
    return source;
}

// Which of `doubtful`, one word of the target's values, have no support in the source.
SV_INLINE uint64_t sv_unsupported(const uint64_t *bits, SvCspArc arc, const SvCspSource *source,
                                  uint32_t target_words, uint32_t word, uint64_t doubtful) {
    // The two ends settle most constraints about order or distance.
    const uint64_t *rows = bits + arc.forward + word;
    doubtful &= ~(rows[source->first * target_words] | rows[source->last * target_words]);
    if (!doubtful || source->size <= 2)
        return doubtful;
    uint32_t first_word = source->first / 64, last_word = source->last / 64;
    if (sv_popcount64(doubtful) * (last_word - first_word + 1) > source->size) {
        for (uint32_t i = first_word; i <= last_word; i++)
            for (uint64_t values = source->domain[i]; values && doubtful; values &= values - 1)
                doubtful &= ~rows[(i * 64 + sv_lowest_bit64(values)) * target_words];
        return doubtful;
    }
    for (uint64_t values = doubtful; values; values &= values - 1) {
        const uint64_t *row =
            bits + arc.backward + (word * 64 + sv_lowest_bit64(values)) * source->words;
        uint64_t supports = 0;
        for (uint32_t i = first_word; i <= last_word && !supports; i++)
            supports = row[i] & source->domain[i];
        doubtful ^= supports ? values & -values : 0;
    }
    return doubtful;
}

// For one lane. Whether the target lost any value.
SV_INLINE bool sv_revise(const SvGeneral *general, SvCspArc arc, const SvCspSource *source) {
    if (source->size > arc.most_conflicts)
        return false;
    uint32_t first_word = SV_VARIABLE(general, arc.target).first_word,
             words = SV_VARIABLE(general, arc.target).words;
    uint64_t any_lost = 0;
    for (uint32_t word = 0; word < words; word++) {
        uint64_t lost = sv_unsupported(general->plan->network.bits, arc, source, words, word,
                                       SV_STATE(general)[first_word + word]);
        sv_strike(general, first_word + word, lost, arc.target);
        any_lost |= lost;
    }
    return any_lost != 0;
}

// The pairs that a textbook's revision tests: for each value of the target, the source's values in
// order until one supports it.
SV_INLINE uint64_t sv_textbook_checks(const SvGeneral *general, SvCspArc arc,
                                      const SvCspSource *source) {
    SvCspVariable target = SV_VARIABLE(general, arc.target);
    uint64_t checks = 0;
    SV_FOR_BITS (value, SV_STATE(general) + target.first_word, target.words) {
        const uint64_t *row = general->plan->network.bits + arc.backward + value * source->words;
        uint64_t supports = 0;
        for (uint32_t i = 0; i < source->words && !supports; i++) {
            supports = row[i] & source->domain[i];
            checks += sv_popcount64(source->domain[i] & (supports ^ (supports - 1)));
        }
    }
    return checks;
}

SV_INLINE void sv_blame(SvGeneral *general, uint32_t source, uint32_t variable,
                        uint32_t wide_index) {
    general->at.wiped_variable = variable;
    general->at.wiped_wide = wide_index;
    sv_clear_queue(general);
    if (!general->plan->learns)
        return;
    if (wide_index != SV_NONE) {
        const SvCspWide *wide = &general->plan->network.wides[wide_index];
        SV_TEAM_FOR (c, wide->arity)
            SV_WEIGHTS(general)[SV_COLUMNS(general, wide)[c].variable] += 1;
    } else if (sv_team_leads()) {
        SV_WEIGHTS(general)[source] += 1;
        SV_WEIGHTS(general)[variable] += 1;
    }
    sv_team_sync();
}

SV_INLINE bool sv_revise_neighbours(SvGeneral *general, uint32_t index, uint32_t look,
                                    const bool traced) {
    SvCspVariable variable = SV_VARIABLE(general, index);
    const SvCspArc *arcs = general->plan->network.arcs + variable.first_arc;
    SvCspSource source = sv_source_of(general, index);
    general->budget -= 1 + variable.arcs * variable.words / SV_TEAM_SIZE;
    for (uint32_t base = 0; base < variable.arcs; base += SV_TEAM_SIZE) {
        bool mine = base + sv_team_lane() < variable.arcs;
        SvCspArc arc = arcs[mine ? base + sv_team_lane() : 0];
        // Plain backtracking looks only at the assigned neighbours, and the others only at the
        // rest.
        mine = mine && (SV_CLOSED(general)[arc.target] != 0) == (look == SV_LOOK_BACK);
        if (traced && mine)
            general->at.checks += sv_textbook_checks(general, arc, &source);
        bool changed = mine && sv_revise(general, arc, &source);
        if (!sv_team_any(changed))
            continue;
        uint32_t wiped =
            sv_team_min(changed && SV_SIZES(general)[arc.target] == 0 ? arc.target : SV_NONE);
        if (wiped != SV_NONE) {
            sv_blame(general, index, wiped, SV_NONE);
            return false;
        }
        sv_enqueue(general, arc.target, changed && look == SV_LOOK_AHEAD);
    }
    return true;
}

SV_INLINE bool sv_wide_is_assigned(const SvGeneral *general, uint32_t index) {
    const SvCspWide *wide = &general->plan->network.wides[index];
    bool open = false;
    SV_TEAM_FOR (c, wide->arity)
        open = open || !SV_CLOSED(general)[SV_COLUMNS(general, wide)[c].variable];
    return !sv_team_any(open);
}

// Takes one variable from the queue and passes its change on. False on a wipe-out.
SV_INLINE bool sv_propagate_next(SvGeneral *general, uint32_t look, const bool traced) {
    uint32_t index = sv_dequeue(general);
    if (!sv_revise_neighbours(general, index, look, traced))
        return false;
    SvCspVariable variable = SV_VARIABLE(general, index);
    for (uint32_t i = 0; i < variable.uses; i++) {
        uint32_t wide = general->plan->network.uses[variable.first_use + i];
        if (look == SV_LOOK_BACK && !sv_wide_is_assigned(general, wide))
            continue;
        general->at.checks += traced;
        if (!sv_filter_wide(general, wide, look == SV_LOOK_AHEAD)) {
            sv_blame(general, index, SV_NONE, wide);
            return false;
        }
    }
    return true;
}

// Until the queue is empty or the budget is spent. False on a wipe-out.
SV_INLINE bool sv_propagate(SvGeneral *general, uint32_t look, const bool traced) {
    bool alive = true;
    while (alive && general->at.queue_length && general->budget > 0)
        alive = sv_propagate_next(general, look, traced);
    return alive;
}

// Queues every `step`th variable from `first` on.
SV_INLINE void sv_enqueue_every(SvGeneral *general, uint32_t first, uint32_t step) {
    uint32_t count = general->plan->network.variable_count;
    for (uint32_t base = first; base < count; base += step * SV_TEAM_SIZE) {
        uint32_t variable = base + step * sv_team_lane();
        sv_enqueue(general, variable, variable < count);
    }
}

// One team's part in a pass of arc consistency: all of its share of the variables, and then as
// many of the consequences as the budget allows. False on a wipe-out.
SV_INLINE bool sv_propagate_share(SvGeneral *general, const uint64_t *domains, uint32_t team,
                                  uint32_t teams, int32_t budget) {
    sv_general_reset(general, domains);
    // Teams that each took some of a variable's values may have left it none.
    bool empty = false;
    SV_TEAM_FOR (i, general->plan->network.variable_count)
        empty = empty || SV_SIZES(general)[i] == 0;
    if (sv_team_any(empty))
        return false;
    sv_enqueue_every(general, team, teams);
    general->budget = budget;
    for (uint32_t own = general->at.queue_length;
         general->at.queue_length && (own || general->budget > 0); own -= own > 0)
        if (!sv_propagate_next(general, SV_LOOK_AHEAD, false))
            return false;
    return true;
}
