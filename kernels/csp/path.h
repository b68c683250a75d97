// Path consistency. Each value has a row that holds, for every variable, the values that go with
// it. A pair survives if every third variable has a value that goes with both, so a row shrinks to
// the union of the rows of its own values for that variable: a Boolean matrix product.
#pragma once

#include "kernels/csp/network.h"
#include "kernels/runtime/spread.h"

typedef struct {
    uint32_t first_word, words; // in a row, in 32-bit words
    uint32_t first_row;
} SvPathVariable;

// A pass reads `rows` and `alive` and writes the `next` ones, so its result does not depend on
// which team takes which row.
typedef struct {
    const SvPathVariable *variables;
    const uint32_t *rows, *alive;
    const uint32_t *own_bits; // where each row's value lies in a row
    uint32_t *next_rows, *next_alive, *changed;
    uint32_t variable_count, row_words;
    uint32_t first_row, row_count; // of this launch
} SvPathPass;

// Narrows one spread of a row to the pairs that have a support in the variable `via`.
SV_INLINE SvLanes sv_path_narrow(const SvPathPass *pass, const uint32_t *row, uint32_t via,
                                 uint32_t offset, SvLanes pairs) {
    SvPathVariable variable = pass->variables[via];
    SvLanes doubtful = pairs;
    for (uint32_t word = 0; word < variable.words; word++) {
        uint32_t first = variable.first_row + word * 32;
        uint32_t values = row[variable.first_word + word] & pass->alive[variable.first_word + word];
        while (values) {
            // Four rows at a time, so that their loads overlap.
            uint32_t value = 0;
            SV_UNROLLED_FOR (i, 4) {
                value = values ? sv_lowest_bit32(values) : value;
                values &= values - 1;
                doubtful &= ~sv_spread_load_constant(pass->rows + offset,
                                                     (first + value) * pass->row_words);
            }
            if (!sv_spread_any(doubtful))
                return pairs;
        }
    }
    return pairs & ~doubtful;
}

typedef enum { SV_PATH_FREE, SV_PATH_BOUND, SV_PATH_EMPTY } SvPathTie;

SV_INLINE SvPathTie sv_path_tie(const SvPathPass *pass, const uint32_t *row, uint32_t index) {
    SvPathVariable variable = pass->variables[index];
    uint32_t kept = 0, excluded = 0;
    for (uint32_t word = variable.first_word; word < variable.first_word + variable.words; word++) {
        kept |= row[word] & pass->alive[word];
        excluded |= ~row[word] & pass->alive[word];
    }
    return !kept ? SV_PATH_EMPTY : excluded ? SV_PATH_BOUND : SV_PATH_FREE;
}

// Revises a row through every variable that it binds. One that it leaves free supports every pair
// whose other value is alive.
SV_INLINE void sv_path_revise_row(const SvPathPass *pass, uint32_t index) {
    const uint32_t *row = pass->rows + (size_t)index * pass->row_words;
    uint32_t *next = pass->next_rows + (size_t)index * pass->row_words;
    uint32_t own_word = pass->own_bits[index] / 32, own_bit = 1u << pass->own_bits[index] % 32;
    if (!(pass->alive[own_word] & own_bit))
        return;
    for (uint32_t offset = 0; offset < pass->row_words; offset += SV_SPREAD)
        sv_spread_store(next + offset,
                        sv_spread_load(row + offset) & sv_spread_load(pass->alive + offset));
    for (uint32_t base = 0; base < pass->variable_count; base += SV_TEAM_SIZE) {
        uint32_t mine = base + sv_team_lane();
        SvPathTie tie = mine < pass->variable_count ? sv_path_tie(pass, row, mine) : SV_PATH_FREE;
        if (sv_team_any(tie == SV_PATH_EMPTY)) {
            if (sv_team_leads()) {
                sv_atomic_and32(&pass->next_alive[own_word], ~own_bit);
                sv_atomic_or32(pass->changed, 1);
            }
            return;
        }
        uint32_t bound = sv_team_vote(tie == SV_PATH_BOUND);
        for (uint32_t offset = 0; bound && offset < pass->row_words; offset += SV_SPREAD) {
            SvLanes pairs = sv_spread_load(next + offset);
            for (uint32_t rest = bound; rest; rest &= rest - 1)
                pairs = sv_path_narrow(pass, row, base + sv_lowest_bit32(rest), offset, pairs);
            sv_spread_store(next + offset, pairs);
        }
    }
    SvLanes lost = sv_lanes_splat(0);
    for (uint32_t offset = 0; offset < pass->row_words; offset += SV_SPREAD)
        lost |= sv_spread_load(row + offset) ^ sv_spread_load(next + offset);
    if (sv_spread_any(lost) && sv_team_leads())
        sv_atomic_or32(pass->changed, 1);
}
