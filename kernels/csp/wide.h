// Filtering of constraints on three or more variables. Tables use compact-table (Demeulenaere et
// al., 2016), with the counting of Verhaeghe et al. (2017) for tables of conflicts.
#pragma once

#include "kernels/csp/state.h"

#define SV_COLUMNS(general, wide) ((general)->plan->network.columns + (wide)->first_column)
#define SV_VARIABLE(general, index) ((general)->plan->network.variables[index])

// Takes `lost` from a word of the column's domain. False when that leaves it empty.
SV_INLINE bool sv_prune_column(SvGeneral *general, SvCspColumn column, uint32_t word, uint64_t lost,
                               bool cascades) {
    if (!lost)
        return true;
    sv_team_sync();
    if (sv_team_leads())
        sv_strike(general, SV_VARIABLE(general, column.variable).first_word + word, lost,
                  column.variable);
    sv_enqueue(general, column.variable, cascades && sv_team_leads());
    return SV_SIZES(general)[column.variable] != 0;
}

// Whether the column's domain has changed since sv_mark_seen().
SV_INLINE bool sv_column_changed(const SvGeneral *general, SvCspColumn column) {
    SvCspVariable variable = SV_VARIABLE(general, column.variable);
    uint64_t difference = 0;
    for (uint32_t word = 0; word < variable.words; word++)
        difference |= SV_STATE(general)[column.first_seen + word] ^
                      SV_STATE(general)[variable.first_word + word];
    return difference != 0;
}

SV_INLINE void sv_mark_seen(const SvGeneral *general, const SvCspWide *wide) {
    const uint64_t *state = SV_STATE(general);
    sv_team_sync();
    SV_TEAM_FOR (i, wide->arity) {
        SvCspColumn column = SV_COLUMNS(general, wide)[i];
        SvCspVariable variable = SV_VARIABLE(general, column.variable);
        for (uint32_t word = 0; word < variable.words; word++)
            sv_strike_other(general, column.first_seen + word,
                            state[column.first_seen + word] & ~state[variable.first_word + word]);
    }
    if (sv_team_leads())
        sv_strike_other(general, wide->fresh_word, state[wide->fresh_word]);
    sv_team_sync();
}

// The tuples of one word that are still possible for a column: those that have a value it kept,
// or, when it lost fewer than it kept, those that have none that it lost.
SV_INLINE uint64_t sv_tuples_kept(const SvGeneral *general, SvCspColumn column,
                                  uint32_t tuple_words, uint32_t word, bool by_losses) {
    SvCspVariable variable = SV_VARIABLE(general, column.variable);
    const uint64_t *masks = general->plan->network.bits + column.masks + word;
    uint64_t found = 0;
    for (uint32_t i = 0; i < variable.words; i++) {
        uint64_t values = SV_STATE(general)[variable.first_word + i];
        for (values ^= by_losses ? SV_STATE(general)[column.first_seen + i] : 0; values;
             values &= values - 1)
            found |= masks[(size_t)(i * 64 + sv_lowest_bit64(values)) * tuple_words];
    }
    return by_losses ? ~found : found;
}

// Drops the tuples that lost a value, and lists the words that have any left.
SV_INLINE uint32_t sv_update_table(SvGeneral *general, const SvCspWide *wide) {
    uint64_t *live = SV_STATE(general) + wide->first_live;
    uint32_t *list = SV_ARRAY(general, uint32_t, live_list);
    uint32_t tuple_words = SV_WORDS_FOR(wide->tuples), length = 0;
    for (uint32_t base = 0; base < tuple_words; base += SV_TEAM_SIZE) {
        uint32_t word = base + sv_team_lane();
        bool alive = word < tuple_words && live[word];
        uint32_t place = sv_team_append(&length, alive);
        if (alive || SV_TEAM_SIZE == 1)
            list[place] = word;
    }
    sv_team_sync();
    for (uint32_t c = 0; c < wide->arity && length; c++) {
        SvCspColumn column = SV_COLUMNS(general, wide)[c];
        uint32_t kept = SV_SIZES(general)[column.variable];
        uint32_t lost = sv_count_bits(SV_STATE(general) + column.first_seen,
                                      SV_VARIABLE(general, column.variable).words) -
                        kept;
        if (lost == 0)
            continue;
        bool by_losses = lost < kept && wide->kind != SV_WIDE_STARRED;
        uint32_t old_length = length;
        length = 0;
        for (uint32_t base = 0; base < old_length; base += SV_TEAM_SIZE, general->budget--) {
            bool mine = base + sv_team_lane() < old_length;
            uint32_t word = mine ? list[base + sv_team_lane()] : 0;
            if (mine)
                sv_strike_other(general, wide->first_live + word,
                                live[word] &
                                    ~sv_tuples_kept(general, column, tuple_words, word, by_losses));
            sv_team_sync();
            bool alive = mine && live[word];
            uint32_t place = sv_team_append(&length, alive);
            if (alive)
                list[place] = word;
        }
        sv_team_sync();
    }
    return length;
}

// `cases` is how many combinations the other columns have, for a table of conflicts.
SV_INLINE bool sv_table_supports(const SvGeneral *general, const SvCspWide *wide,
                                 SvCspColumn column, uint32_t value, uint32_t live_words,
                                 uint64_t cases) {
    const uint64_t *live = SV_STATE(general) + wide->first_live;
    const uint64_t *mask =
        general->plan->network.bits + column.masks + (size_t)value * SV_WORDS_FOR(wide->tuples);
    const uint32_t *list = SV_ARRAY(general, uint32_t, live_list);
    if (wide->kind == SV_WIDE_CONFLICTS) {
        uint64_t conflicts = 0;
        for (uint32_t i = 0; i < live_words; i++)
            conflicts += sv_popcount64(live[list[i]] & mask[list[i]]);
        return conflicts < cases;
    }
    uint32_t *residue = SV_ARRAY(general, uint32_t, residues) + column.first_residue + value;
    if (live[*residue] & mask[*residue])
        return true;
    for (uint32_t i = 0; i < live_words; i++) {
        if (live[list[i]] & mask[list[i]]) {
            *residue = list[i];
            return true;
        }
    }
    return false;
}

// How many combinations of values the scope has, or more than any table holds.
SV_INLINE uint64_t sv_count_cases(const SvGeneral *general, const SvCspWide *wide,
                                  uint32_t *largest_size) {
    uint64_t cases = 1;
    *largest_size = 1;
    for (uint32_t c = 0; c < wide->arity && cases >> 47 == 0; c++) {
        uint32_t size = SV_SIZES(general)[SV_COLUMNS(general, wide)[c].variable];
        cases *= size;
        *largest_size = SV_MAX(*largest_size, size);
    }
    return cases;
}

SV_INLINE bool sv_filter_table(SvGeneral *general, const SvCspWide *wide, uint64_t cases,
                               bool cascades) {
    bool conflicts = wide->kind == SV_WIDE_CONFLICTS;
    uint32_t live_words = sv_update_table(general, wide);
    if (conflicts || live_words == 0)
        sv_mark_seen(general, wide); // what is pruned below still has live conflicts to drop
    if (live_words == 0)
        return conflicts;
    for (uint32_t c = 0; c < wide->arity; c++) {
        SvCspColumn column = SV_COLUMNS(general, wide)[c];
        SvCspVariable variable = SV_VARIABLE(general, column.variable);
        uint32_t size = SV_SIZES(general)[column.variable];
        if (conflicts ? cases > (uint64_t)size * 64 * live_words : size == 1)
            continue;
        uint64_t other_cases = conflicts ? cases / size : 0;
        for (uint32_t word = 0; word < variable.words; word++, general->budget--) {
            uint64_t lost = 0;
            for (uint64_t mine = sv_team_share_bits(SV_STATE(general)[variable.first_word + word]);
                 mine; mine &= mine - 1)
                if (!sv_table_supports(general, wide, column, word * 64 + sv_lowest_bit64(mine),
                                       live_words, other_cases))
                    lost |= mine & -mine;
            if (!sv_prune_column(general, column, word, sv_team_or64(lost), cascades))
                return false;
        }
    }
    if (!conflicts)
        sv_mark_seen(general, wide);
    return true;
}

// Lists each column's values, one after another.
SV_INLINE void sv_list_choices(const SvGeneral *general, const SvCspWide *wide) {
    uint32_t *choices = SV_ARRAY(general, uint32_t, choices),
             *supported = SV_ARRAY(general, uint32_t, supported);
    uint32_t count = 0;
    for (uint32_t c = 0; c < wide->arity && sv_team_leads(); c++) {
        SvCspVariable variable = SV_VARIABLE(general, SV_COLUMNS(general, wide)[c].variable);
        SV_FOR_BITS (value, SV_STATE(general) + variable.first_word, variable.words) {
            supported[count] = false;
            choices[count++] = value;
        }
    }
    sv_team_sync();
}

// Case `number` counts through the choices like an odometer. This either loads its values into
// place `i` of the batch, or marks them as supported.
SV_INLINE void sv_visit_case(const SvGeneral *general, const SvCspWide *wide, uint32_t number,
                             uint32_t i, bool marks) {
    for (uint32_t c = 0, first = 0; c < wide->arity; c++) {
        uint32_t variable = SV_COLUMNS(general, wide)[c].variable,
                 size = SV_SIZES(general)[variable], choice = first;
        if (size > 1) {
            choice += number % size;
            number /= size;
        }
        if (marks)
            SV_ARRAY(general, uint32_t, supported)[choice] = true;
        else
            SV_ARRAY(general, int64_t, inputs)
        [c * SV_BATCH + i] =
            general->plan->network.values[SV_VARIABLE(general, variable).first_value +
                                          SV_ARRAY(general, uint32_t, choices)[choice]];
        first += size;
    }
}

SV_INLINE bool sv_filter_evaluated(SvGeneral *general, const SvCspWide *wide, uint32_t cases,
                                   bool cascades) {
    int64_t *stack = SV_ARRAY(general, int64_t, stack);
    sv_list_choices(general, wide);
    for (uint32_t base = 0; base < cases; base += SV_BATCH) {
        uint32_t width = SV_MIN(cases - base, SV_BATCH);
        SV_TEAM_FOR (i, width)
            sv_visit_case(general, wide, base + i, i, false);
        sv_evaluate(general->plan->network.nodes + wide->first_node, wide->nodes,
                    SV_ARRAY(general, int64_t, inputs), stack, width);
        SV_TEAM_FOR (i, width)
            if (sv_is_true(stack[i]))
                sv_visit_case(general, wide, base + i, i, true);
        general->budget -= wide->nodes;
    }
    sv_team_sync();
    const uint32_t *supported = SV_ARRAY(general, uint32_t, supported);
    for (uint32_t c = 0; c < wide->arity; c++) {
        SvCspColumn column = SV_COLUMNS(general, wide)[c];
        SvCspVariable variable = SV_VARIABLE(general, column.variable);
        for (uint32_t word = 0; word < variable.words; word++) {
            uint64_t lost = 0;
            for (uint64_t values = SV_STATE(general)[variable.first_word + word]; values;
                 values &= values - 1)
                lost |= *supported++ ? 0 : values & -values;
            if (!sv_prune_column(general, column, word, lost, cascades))
                return false;
        }
    }
    sv_mark_seen(general, wide);
    return true;
}

SV_INLINE void sv_column_bounds(const SvGeneral *general, SvCspColumn column, int64_t *least,
                                int64_t *most) {
    SvCspVariable variable = SV_VARIABLE(general, column.variable);
    const int64_t *adds = (const int64_t *)general->plan->network.bits + column.masks;
    *least = INT64_MAX;
    *most = INT64_MIN;
    SV_FOR_BITS (value, SV_STATE(general) + variable.first_word, variable.words) {
        *least = SV_MIN(*least, adds[value]);
        *most = SV_MAX(*most, adds[value]);
    }
}

// Each lane takes its own columns: first to add up their bounds, and then to drop the values that
// leave no room for the others.
SV_INLINE bool sv_filter_sum(SvGeneral *general, const SvCspWide *wide, bool cascades) {
    int64_t own_least = 0, own_most = 0, least, most;
    SV_TEAM_FOR (c, wide->arity) {
        sv_column_bounds(general, SV_COLUMNS(general, wide)[c], &least, &most);
        own_least += least;
        own_most += most;
    }
    int64_t room_above = wide->most - sv_team_sum64(own_least),
            room_below = sv_team_sum64(own_most) - wide->least;
    bool holds = room_above >= 0 && room_below >= 0;
    for (uint32_t base = 0; base < wide->arity && holds; base += SV_TEAM_SIZE, general->budget--) {
        bool mine = base + sv_team_lane() < wide->arity, shrank = false;
        SvCspColumn column = SV_COLUMNS(general, wide)[mine ? base + sv_team_lane() : 0];
        SvCspVariable variable = SV_VARIABLE(general, column.variable);
        const int64_t *adds = (const int64_t *)general->plan->network.bits + column.masks;
        if (mine)
            sv_column_bounds(general, column, &least, &most);
        for (uint32_t word = 0;
             mine && word < variable.words && most - least > SV_MIN(room_above, room_below);
             word++) {
            uint64_t lost = 0;
            for (uint64_t values = SV_STATE(general)[variable.first_word + word]; values;
                 values &= values - 1) {
                int64_t add = adds[word * 64 + sv_lowest_bit64(values)];
                lost |= add - least > room_above || most - add > room_below ? values & -values : 0;
            }
            sv_strike(general, variable.first_word + word, lost, column.variable);
            shrank = shrank || lost;
        }
        sv_enqueue(general, column.variable, cascades && shrank);
        holds = !sv_team_any(mine && SV_SIZES(general)[column.variable] == 0);
    }
    return holds;
}

// Removes the values that have no support in the constraint. False when it cannot be satisfied.
SV_INLINE bool sv_filter_wide(SvGeneral *general, uint32_t index, bool cascades) {
    const SvCspWide *wide = &general->plan->network.wides[index];
    general->budget--;
    if (wide->kind == SV_WIDE_SUM)
        return sv_filter_sum(general, wide, cascades);
    uint32_t largest_size = 1;
    uint64_t cases =
        wide->kind >= SV_WIDE_CONFLICTS ? sv_count_cases(general, wide, &largest_size) : 0;
    if (wide->kind == SV_WIDE_CONFLICTS && cases > (uint64_t)wide->tuples * largest_size)
        return true;
    if (wide->kind == SV_WIDE_EVALUATED && cases > SV_MAX(largest_size, SV_MOST_EVALUATED_CASES))
        return true;
    bool changed = SV_STATE(general)[wide->fresh_word] != 0;
    SV_TEAM_FOR (c, wide->arity)
        changed = changed || sv_column_changed(general, SV_COLUMNS(general, wide)[c]);
    if (!sv_team_any(changed))
        return true;
    return wide->kind == SV_WIDE_EVALUATED
               ? sv_filter_evaluated(general, wide, (uint32_t)cases, cascades)
               : sv_filter_table(general, wide, cases, cascades);
}
