// The table and the piles of one search. Part of search.h.
#pragma once

#include "kernels/astar/layout.h"
#include "kernels/runtime/random.h"

// Many threads share a search on the GPU. On the CPU it has one, which needs no atomics.
#ifdef __CUDACC__

#define sv_astar_count(cell) sv_atomic_add32(cell, 1)
#define sv_astar_peek sv_atomic_load64

SV_INLINE uint64_t sv_astar_lower(uint64_t *cell, uint64_t value) {
    uint64_t old = sv_atomic_load64(cell);
    return value < old ? sv_atomic_min64(cell, value) : old;
}

SV_INLINE uint64_t sv_astar_claim(uint64_t *cell, uint64_t value) {
    uint64_t old = sv_atomic_load64(cell);
    return old == SV_ASTAR_NONE ? sv_atomic_cas64(cell, SV_ASTAR_NONE, value) : old;
}

#else

#define sv_astar_count(cell) ((*(cell))++)
#define sv_astar_peek(cell) (*(cell))

SV_INLINE uint64_t sv_astar_lower(uint64_t *cell, uint64_t value) {
    uint64_t old = *cell;
    if (value < old)
        *cell = value;
    return old;
}

SV_INLINE uint64_t sv_astar_claim(uint64_t *cell, uint64_t value) {
    uint64_t old = *cell;
    if (old == SV_ASTAR_NONE)
        *cell = value;
    return old;
}

#endif

#define SV_ASTAR_WORDS_OF(array) SV_ASTAR_ITEM_WORDS(array, SV_ASTAR_WORDS, SV_ASTAR_NUMBERED)

SV_INLINE SvAstarStore sv_astar_store_of(SvAstarStore all, uint32_t array, uint32_t search) {
    all.words += (size_t)search * all.size * SV_ASTAR_WORDS_OF(array);
    return all;
}

SV_INLINE bool sv_astar_same(SvAstarState a, SvAstarState b) {
    bool same = true;
    SV_UNROLLED_FOR (i, SV_ASTAR_WORDS)
        same &= a.words[i] == b.words[i];
    return same;
}

SV_INLINE SvAstarState sv_astar_state_at(const uint64_t *words) {
    SvAstarState state = {{0}};
    SV_UNROLLED_FOR (i, SV_ASTAR_WORDS)
        state.words[i] = words[i];
    return state;
}

SV_INLINE uint32_t sv_astar_hash(SvAstarState state) {
    uint64_t hash = 0;
    SV_UNROLLED_FOR (i, SV_ASTAR_WORDS)
        hash = sv_random_mix(hash + state.words[i]);
    return (uint32_t)hash;
}

SV_INLINE uint64_t *sv_astar_slot(SvAstarStore table, uint32_t at) {
    return table.words + (size_t)(at & (table.size - 1)) * (SV_ASTAR_WORDS + 1);
}

// Where the table keeps a state's g. If the state is new, that is a fresh slot when it `adds`, and
// otherwise NULL. The words of a slot are claimed one by one, so that no thread waits for another:
// whoever loses a word just goes on to the next slot.
SV_INLINE uint64_t *sv_astar_find(SvAstarStore table, SvAstarState state, bool adds) {
#if SV_ASTAR_NUMBERED
    return table.words + (uint32_t)state.words[0];
#else
    for (uint32_t at = sv_astar_hash(state);; at++) {
        uint64_t *slot = sv_astar_slot(table, at);
        bool matches = true;
        SV_UNROLLED_FOR (i, SV_ASTAR_WORDS) {
            if (!matches)
                continue;
            uint64_t old =
                adds ? sv_astar_claim(slot + i, state.words[i]) : sv_astar_peek(slot + i);
            if (old == SV_ASTAR_NONE && !adds)
                return NULL;
            matches = old == SV_ASTAR_NONE || old == state.words[i];
        }
        if (matches)
            return slot + SV_ASTAR_WORDS;
    }
#endif
}

SV_INLINE uint64_t *sv_astar_entry(SvAstarStore pile, uint32_t position) {
    return pile.words + (size_t)(position & (pile.size - 1)) * SV_ASTAR_WORDS_OF(SV_ASTAR_NEAR);
}

SV_INLINE SvAstarNode sv_astar_load(SvAstarStore pile, uint32_t position) {
    const uint64_t *entry = sv_astar_entry(pile, position);
    uint64_t last = entry[SV_ASTAR_WORDS + 1];
    SvAstarNode node = {sv_astar_state_at(entry), entry[SV_ASTAR_WORDS], last & SV_ASTAR_COST_MASK,
                        (uint32_t)(last >> SV_ASTAR_COST_BITS)};
    return node;
}

SV_INLINE void sv_astar_save(SvAstarStore pile, uint32_t position, const SvAstarNode *node) {
    uint64_t *entry = sv_astar_entry(pile, position);
    SV_UNROLLED_FOR (i, SV_ASTAR_WORDS)
        entry[i] = node->state.words[i];
    entry[SV_ASTAR_WORDS] = node->g;
    entry[SV_ASTAR_WORDS + 1] = node->h | (uint64_t)node->move << SV_ASTAR_COST_BITS;
}

// Moves this thread's share of the items from the run's old store to the new.
SV_INLINE void sv_astar_move_items(const SvAstarRun *run, uint32_t index, uint32_t thread,
                                   uint32_t threads) {
    uint32_t array = run->moved_array;
    const SvAstarSearch *search = run->searches + index;
    SvAstarStore from = sv_astar_store_of(run->old, array, index);
    SvAstarStore to = sv_astar_store_of(run->stores[array], array, index);
    if (search->phase <= SV_ASTAR_CLEARING)
        return;
    for (uint32_t i = run->moved_begin + thread; i < run->moved_end; i += threads) {
        if (array == SV_ASTAR_TABLE) {
            const uint64_t *slot = from.words + (size_t)i * (SV_ASTAR_WORDS + 1);
            if (slot[0] != SV_ASTAR_NONE)
                *sv_astar_find(to, sv_astar_state_at(slot), true) = slot[SV_ASTAR_WORDS];
        } else if (i < search->tails[array] - search->heads[array]) {
            SvAstarNode node = sv_astar_load(from, search->heads[array] + i);
            sv_astar_save(to, search->heads[array] + i, &node);
        }
    }
}
