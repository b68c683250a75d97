// The stage of tutte.h that picks a panel's pairs. It runs on one team.
//
// While matching, the first open vertex always takes its lowest neighbour with an entry, so the
// matching does not depend on how many pairs a panel holds.
#pragma once

#include "kernels/bonds/tutte_matrix.h"

typedef struct {
    uint32_t entries[SV_TUTTE_WINDOW][SV_TUTTE_WINDOW];
    uint32_t vertices[SV_TUTTE_WINDOW];
    uint32_t leaders[SV_TUTTE_WINDOW];  // the slots that look for a partner, in turn
    uint32_t partners[SV_TUTTE_WINDOW]; // for each leader, the slots it may take
    uint32_t pivot_slots[SV_TUTTE_WINDOW];
    uint32_t first_row[SV_TUTTE_WINDOW], second_row[SV_TUTTE_WINDOW];
} SvTutteWindow;

// Each lane has its own copy of these.
typedef struct {
    uint32_t size, leader_count, pivot_count;
    uint32_t closed_count, left_out_count;
} SvTutteCounts;

SV_INLINE uint32_t sv_tutte_next_open(const SvTutte *tutte, uint32_t from) {
    for (; from < tutte->count; from += SV_TEAM_SIZE) {
        uint32_t vertex = from + sv_team_lane();
        uint32_t open =
            sv_team_vote(vertex < tutte->count && tutte->status[vertex] == SV_TUTTE_OPEN);
        if (open)
            return from + sv_lowest_bit32(open);
    }
    return tutte->count;
}

SV_INLINE uint32_t sv_tutte_slot_of(const SvTutteWindow *window, uint32_t size, uint32_t vertex) {
    for (uint32_t slot = 0; slot < size; slot++)
        if (window->vertices[slot] == vertex)
            return slot;
    return SV_TUTTE_NONE;
}

// Gives the vertex's slot, or SV_TUTTE_NONE when the window is full.
SV_INLINE uint32_t sv_tutte_admit(SvTutteWindow *window, SvTutteCounts *counts, uint32_t vertex) {
    uint32_t found = SV_TUTTE_NONE;
    SV_TEAM_FOR (slot, counts->size)
        found = window->vertices[slot] == vertex ? slot : found;
    found = sv_team_min(found);
    if (found != SV_TUTTE_NONE || counts->size == SV_TUTTE_WINDOW)
        return found;
    if (sv_team_leads())
        window->vertices[counts->size] = vertex;
    sv_team_sync();
    return counts->size++;
}

SV_INLINE void sv_tutte_add_leader(SvTutteWindow *window, SvTutteCounts *counts, uint32_t slot,
                                   uint32_t partners) {
    if (sv_team_leads()) {
        window->leaders[counts->leader_count] = slot;
        window->partners[counts->leader_count] = partners;
    }
    counts->leader_count++;
}

SV_INLINE bool sv_tutte_can_pair(const SvTutte *tutte, uint32_t vertex, uint32_t other) {
    return (tutte->status[other] == SV_TUTTE_OPEN) & (sv_tutte_entry(tutte, vertex, other) != 0);
}

// The lowest neighbour that `vertex` can pair with, other than those in the first `taken` slots.
SV_INLINE uint32_t sv_tutte_find_neighbour(const SvTutte *tutte, const SvTutteWindow *window,
                                           uint32_t taken, uint32_t vertex) {
    uint32_t first = tutte->first_link[vertex], lowest = SV_TUTTE_NONE;
    SV_TEAM_FOR (i, tutte->first_link[vertex + 1] - first) {
        uint32_t other = tutte->links[first + i].to;
        if (sv_tutte_can_pair(tutte, vertex, other) &&
            sv_tutte_slot_of(window, taken, other) == SV_TUTTE_NONE)
            lowest = SV_MIN(lowest, other);
    }
    return sv_team_min(lowest);
}

// The lowest vertex after `vertex` that it can pair with, edge or not.
SV_INLINE uint32_t sv_tutte_find_in_row(const SvTutte *tutte, uint32_t vertex) {
    enum { STRETCH = 256 };
    uint32_t lowest = SV_TUTTE_NONE;
    for (uint32_t from = vertex + 1; from < tutte->count && lowest == SV_TUTTE_NONE;
         from += STRETCH) {
        for (uint32_t i = 0; i < STRETCH / SV_TEAM_SIZE; i++) {
            uint32_t other = SV_MIN(from + i * SV_TEAM_SIZE + sv_team_lane(), tutte->count - 1);
            lowest = sv_tutte_can_pair(tutte, vertex, other) ? SV_MIN(lowest, other) : lowest;
        }
        lowest = sv_team_min(lowest);
    }
    return lowest;
}

// Starts the window with the first open vertex and a partner, so that every panel gets on. Without
// a partner the vertex is left out.
SV_INLINE void sv_tutte_seat_first(const SvTutte *tutte, SvTutteWindow *window,
                                   SvTutteCounts *counts, uint32_t vertex) {
    uint32_t partner = sv_tutte_find_neighbour(tutte, window, 0, vertex);
    if (partner == SV_TUTTE_NONE && !tutte->matching)
        partner = sv_tutte_find_in_row(tutte, vertex);
    if (partner != SV_TUTTE_NONE) {
        uint32_t slot = sv_tutte_admit(window, counts, vertex);
        sv_tutte_add_leader(window, counts, slot, 1u << sv_tutte_admit(window, counts, partner));
        return;
    }
    if (sv_team_leads()) {
        tutte->status[vertex] = SV_TUTTE_LEFT_OUT;
        tutte->left_out[counts->left_out_count] = vertex;
    }
    sv_team_sync();
    counts->left_out_count++;
    counts->closed_count++;
}

// Any entry will do as a pivot of the inversion. A neighbour is brought in to make one likely.
SV_INLINE bool sv_tutte_seat_for_inversion(const SvTutte *tutte, SvTutteWindow *window,
                                           SvTutteCounts *counts, uint32_t vertex) {
    uint32_t size = counts->size, slot = sv_tutte_admit(window, counts, vertex);
    if (slot == SV_TUTTE_NONE)
        return false;
    sv_tutte_add_leader(window, counts, slot, ~0u);
    uint32_t partner =
        slot == size ? sv_tutte_find_neighbour(tutte, window, size, vertex) : SV_TUTTE_NONE;
    if (partner != SV_TUTTE_NONE)
        sv_tutte_admit(window, counts, partner);
    return true;
}

// A vertex can choose its mate inside the window only if all its open neighbours are there.
SV_INLINE bool sv_tutte_seat_for_matching(const SvTutte *tutte, SvTutteWindow *window,
                                          SvTutteCounts *counts, uint32_t vertex) {
    uint32_t slot = sv_tutte_admit(window, counts, vertex), partners = 0;
    if (slot == SV_TUTTE_NONE)
        return false;
    for (uint32_t link = tutte->first_link[vertex]; link < tutte->first_link[vertex + 1]; link++) {
        uint32_t other = tutte->links[link].to;
        if (other < vertex || tutte->status[other] != SV_TUTTE_OPEN)
            continue;
        uint32_t other_slot = sv_tutte_admit(window, counts, other);
        if (other_slot == SV_TUTTE_NONE)
            return false;
        partners |= 1u << other_slot;
    }
    sv_tutte_add_leader(window, counts, slot, partners);
    return true;
}

// The principal pivot of tutte.h, on two slots of the window.
SV_INLINE void sv_tutte_pivot_window(SvTutteWindow *window, uint32_t size, uint32_t first,
                                     uint32_t second) {
    uint32_t inverse = sv_field_invert(window->entries[first][second]);
    SV_TEAM_FOR (slot, size) {
        bool is_pivot = slot == first || slot == second;
        window->first_row[slot] = slot == first ? SV_FIELD_PRIME - 1
                                  : is_pivot    ? 0
                                                : window->entries[first][slot];
        window->second_row[slot] = slot == second ? SV_FIELD_PRIME - 1
                                   : is_pivot     ? 0
                                                  : window->entries[second][slot];
    }
    sv_team_sync();
    SV_TEAM_FOR (column, size) {
        uint32_t with_first =
            sv_field_negate(sv_field_multiply(inverse, window->second_row[column]));
        uint32_t with_second = sv_field_multiply(inverse, window->first_row[column]);
        for (uint32_t row = 0; row < size; row++) {
            bool cleared = row == first || row == second || column == first || column == second;
            window->entries[row][column] =
                sv_field_reduce((cleared ? 0 : window->entries[row][column]) +
                                (uint64_t)window->first_row[row] * with_first +
                                (uint64_t)window->second_row[row] * with_second);
        }
    }
    sv_team_sync();
}

SV_INLINE void sv_tutte_pair_leaders(const SvTutte *tutte, SvTutteWindow *window,
                                     SvTutteCounts *counts) {
    uint32_t taken = 0;
    for (uint32_t i = 0; i < counts->leader_count && counts->pivot_count < 2 * tutte->most_pairs;
         i++) {
        uint32_t leader = window->leaders[i], partners = window->partners[i] & ~taken;
        if (taken >> leader & 1)
            continue;
        uint32_t best = SV_TUTTE_NONE;
        SV_TEAM_FOR (slot, counts->size)
            if ((partners >> slot & 1) && window->entries[leader][slot])
                best = SV_MIN(best, window->vertices[slot] * SV_TUTTE_WINDOW + slot);
        best = sv_team_min(best);
        if (best == SV_TUTTE_NONE)
            continue;
        uint32_t partner = best % SV_TUTTE_WINDOW;
        sv_tutte_pivot_window(window, counts->size, leader, partner);
        taken |= 1u << leader | 1u << partner;
        if (sv_team_leads()) {
            window->pivot_slots[counts->pivot_count] = leader;
            window->pivot_slots[counts->pivot_count + 1] = partner;
        }
        counts->pivot_count += 2;
    }
    sv_team_sync();
}

// After its pivots, the window holds E^-1 in their rows and columns.
SV_INLINE void sv_tutte_write_panel(const SvTutte *tutte, const SvTutteWindow *window,
                                    const SvTutteCounts *counts, uint32_t first_open) {
    SvTuttePanel *panel = tutte->panel;
    const uint32_t *slots = window->pivot_slots;
    SV_TEAM_FOR (k, SV_TUTTE_WINDOW) {
        for (uint32_t i = 0; i < counts->pivot_count; i++)
            panel->inverse[i][k] =
                k < counts->pivot_count ? window->entries[slots[i]][slots[k]] : 0;
        if (k >= counts->pivot_count)
            continue;
        uint32_t vertex = panel->pivots[k] = window->vertices[slots[k]];
        tutte->status[vertex] = SV_TUTTE_PIVOTED;
        if (tutte->matching)
            tutte->mates[vertex] = window->vertices[slots[k ^ 1]];
    }
    SV_TEAM_FOR (tile, tutte->tiles)
        tutte->tile_used[tile] = 0;
    sv_team_sync();
    first_open = sv_tutte_next_open(tutte, first_open);
    if (sv_team_leads()) {
        panel->first_open = first_open;
        panel->pivot_count = counts->pivot_count;
        panel->closed_count = counts->closed_count + counts->pivot_count;
        panel->left_out_count = counts->left_out_count;
    }
}

SV_INLINE void sv_tutte_pick(const SvTutte *tutte, SvTutteWindow *window) {
    SvTutteCounts counts = {0, 0, 0, tutte->panel->closed_count, tutte->panel->left_out_count};
    uint32_t first_open = sv_tutte_next_open(tutte, tutte->panel->first_open), vertex = first_open;
    for (int tries = 0; tries < SV_TUTTE_WINDOW && vertex < tutte->count && !counts.size; tries++) {
        sv_tutte_seat_first(tutte, window, &counts, vertex);
        vertex = sv_tutte_next_open(tutte, vertex + 1);
    }
    while (counts.size && vertex < tutte->count && counts.leader_count < SV_TUTTE_WINDOW &&
           (tutte->matching ? sv_tutte_seat_for_matching(tutte, window, &counts, vertex)
                            : sv_tutte_seat_for_inversion(tutte, window, &counts, vertex)))
        vertex = sv_tutte_next_open(tutte, vertex + 1);
    SV_TEAM_FOR (column, counts.size) {
        uint32_t entries[SV_TUTTE_WINDOW]; // loaded together, so that the waits overlap
        for (uint32_t row = 0; row < SV_TUTTE_WINDOW; row++)
            entries[row] = sv_tutte_entry(tutte, window->vertices[row < counts.size ? row : 0],
                                          window->vertices[column]);
        for (uint32_t row = 0; row < SV_TUTTE_WINDOW; row++)
            window->entries[row][column] = entries[row];
    }
    sv_team_sync();
    sv_tutte_pair_leaders(tutte, window, &counts);
    sv_tutte_write_panel(tutte, window, &counts, first_open);
}
