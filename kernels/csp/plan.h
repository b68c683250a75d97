// What the two search kernels share: the plan of a search, its work items and its accounts.
#pragma once

#include "kernels/csp/network.h"

typedef enum { SV_LOOK_BACK, SV_LOOK_FORWARD, SV_LOOK_AHEAD } SvCspLook;

// Where a general team keeps each of its arrays, in bytes from its start.
typedef struct {
    size_t state, sizes, closed, weights, keys, queue, queued, frames, trail;
    size_t residues, live_list, inputs, stack, choices, supported;
} SvCspLayout;

typedef struct {
    SvCspNetwork network;
    uint32_t look; // an SvCspLook
    bool by_size;  // small domains go first; otherwise the given order
    bool learns;   // dom/wdeg: weights grow on failure, and a refuted value is propagated
    bool restarts; // only when one solution is wanted
    bool lists;    // solutions go to the sink; otherwise they are only counted
    size_t item_bytes, team_bytes;
    SvCspLayout layout;

    // For the dense kernel.
    const uint32_t *rows, *scales;
    uint32_t planes, stride, rows_per_variable;
} SvCspPlan;

// The tree is laid out along 0..SV_WHOLE_TREE, each node sharing its stretch equally among its
// children. That gives the share done, and a map of it.
#define SV_WHOLE_TREE ((uint64_t)1 << 62)
enum { SV_MAP_BINS = 256, SV_DEPTH_BINS = 64 };
#define SV_MAP_BIN (SV_WHOLE_TREE / SV_MAP_BINS)

// A subtree, in the one layout that both kernels and both backends trade. The domains follow, then
// a weight for each variable, then whether it is closed: assigned, or left out of this search.
typedef struct {
    uint64_t start, end;
    uint32_t variable; // whose values are being tried, or SV_NONE
    uint32_t unused;
} SvCspItem;

SV_INLINE uint64_t *sv_item_domains(const SvCspItem *item) {
    return (uint64_t *)(item + 1);
}
SV_INLINE float *sv_item_weights(const SvCspNetwork *network, const SvCspItem *item) {
    return (float *)(sv_item_domains(item) + network->domain_words);
}
SV_INLINE uint8_t *sv_item_closed(const SvCspNetwork *network, const SvCspItem *item) {
    return (uint8_t *)(sv_item_weights(network, item) + network->variable_count);
}

// Every team's memory starts with this.
typedef struct {
    uint64_t position, end;    // the stretch that is left
    uint64_t nodes, solutions; // since they were last tallied
    uint32_t busy;
    uint32_t assigned; // variables, at the end of the last advance
} SvCspTeam;

typedef struct {
    uint64_t nodes, solutions;
    uint64_t map[SV_MAP_BINS];      // how much of each bin is done
    uint64_t depths[SV_DEPTH_BINS]; // nodes, by the depth at which their team was sampled
} SvCspTally;

// Room for solutions, a value index for each variable. `count` may pass `capacity`; a team that
// finds no room keeps its solution for the next advance.
typedef struct {
    uint16_t *solutions;
    uint32_t *count;
    uint32_t capacity;
} SvCspSink;

SV_INLINE uint16_t *sv_sink_claim(const SvCspSink *sink, uint32_t variable_count) {
    uint32_t place = sv_team_ticket(sink->count);
    return place < sink->capacity ? sink->solutions + (size_t)place * variable_count : NULL;
}

SV_INLINE void sv_team_begin(SvCspTeam *team, const SvCspItem *item) {
    if (sv_team_leads()) {
        team->position = item->start;
        team->end = item->end;
        team->busy = true;
    }
}

// Moves the last `share` of the team's stretch to the item.
SV_INLINE void sv_team_cede(SvCspTeam *team, SvCspItem *item, uint64_t share) {
    if (sv_team_leads()) {
        item->end = team->end;
        item->start = team->end -= SV_MIN(share, team->end - team->position);
    }
}

// Moves the team's counts to the tally, given an estimate of the share it has left.
SV_INLINE void sv_team_tally(const SvCspPlan *plan, SvCspTeam *team, uint64_t share_left,
                             SvCspTally *tally) {
    uint64_t from = team->position, to = team->end - SV_MIN(share_left, team->end - from);
    for (uint64_t bin = from / SV_MAP_BIN + sv_team_lane(); from < to && bin * SV_MAP_BIN < to;
         bin += SV_TEAM_SIZE)
        sv_atomic_add64(&tally->map[bin],
                        SV_MIN(to, (bin + 1) * SV_MAP_BIN) - SV_MAX(from, bin * SV_MAP_BIN));
    sv_team_sync();
    if (sv_team_leads()) {
        uint32_t levels = plan->network.variable_count + 1;
        uint32_t bin =
            levels <= SV_DEPTH_BINS ? team->assigned : team->assigned * SV_DEPTH_BINS / levels;
        sv_atomic_add64(&tally->depths[bin], team->nodes);
        sv_atomic_add64(&tally->nodes, team->nodes);
        if (team->solutions)
            sv_atomic_add64(&tally->solutions, team->solutions);
        team->nodes = team->solutions = 0;
        team->position = to;
    }
    sv_team_sync();
}
