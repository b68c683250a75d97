// The dense kernel, for binary networks of up to 128 variables and 63 values. All the domains live
// in registers, a variable to a lane. An assignment is one AND with a row that holds what it leaves
// of every domain, and one minimum finds both a wipe-out and the next variable. It visits the same
// nodes as the general kernel, and copies where that keeps a trail.
//
// A domain is one or two planes of 32 bits. The top bit of the last says that the variable is open,
// and a row clears that of its own variable.
#pragma once

#include "kernels/csp/plan.h"
#include "kernels/runtime/spread.h"

enum {
    SV_DENSE_VARIABLES = 128,
    SV_DENSE_VALUES = 63,
    SV_DENSE_WIDEST = 2 * SV_DENSE_VARIABLES / SV_SPREAD
};
#define SV_OPEN_BIT 0x80000000u

// Frames this near the oldest live one are kept even when spent, which keeps the share done exact.
enum { SV_DENSE_EXACT_LEVELS = 6 };

typedef struct {
    uint32_t place;     // open variables * SV_DENSE_VARIABLES + the one being tried
    uint32_t values[2]; // yet to try
} SvDenseBranch;

// The branches follow, then the frames' domains; the last frame is the current node.
typedef struct {
    SvCspTeam common;
    uint64_t item_share;
    uint32_t frames;
} SvDenseTeam;

// Constants after inlining, so that each shape compiles to straight code.
typedef struct {
    int spreads, planes;
    bool looks_ahead;
} SvDenseShape;

#define SV_DENSE_HEAD_BYTES \
    SV_ROUND_UP(sizeof(SvDenseTeam) + (SV_DENSE_VARIABLES + 1) * sizeof(SvDenseBranch), 128)

SV_INLINE SvDenseBranch *sv_dense_branches(void *memory) {
    return (SvDenseBranch *)((SvDenseTeam *)memory + 1);
}

SV_INLINE uint32_t *sv_dense_frame(const SvCspPlan *plan, void *memory, uint32_t level) {
    return (uint32_t *)((char *)memory + SV_DENSE_HEAD_BYTES) + level * plan->planes * plan->stride;
}

// A variable's values in a frame, without the open bit.
SV_INLINE uint64_t sv_dense_domain(const SvCspPlan *plan, const uint32_t *frame,
                                   uint32_t variable) {
    if (plan->planes == 1)
        return frame[variable] & ~SV_OPEN_BIT;
    return (uint64_t)(frame[plan->stride + variable] & ~SV_OPEN_BIT) << 32 | frame[variable];
}

SV_INLINE uint64_t sv_branch_values(const SvDenseBranch *branch) {
    return (uint64_t)branch->values[1] << 32 | branch->values[0];
}

SV_INLINE void sv_branch_set_values(SvDenseBranch *branch, uint64_t values) {
    branch->values[0] = (uint32_t)values;
    branch->values[1] = (uint32_t)(values >> 32);
}

// Where spread `i` of a set of domains lies in a row or a frame.
SV_INLINE uint32_t sv_dense_offset(SvDenseShape shape, int i) {
    return i / shape.spreads * SV_ROUND_UP(shape.spreads * SV_SPREAD, SV_WIDEST_SPREAD) +
           i % shape.spreads * SV_SPREAD;
}

#define SV_DENSE_FOR_ALL(i, shape) SV_UNROLLED_FOR (i, (shape).spreads * (shape).planes)

SV_INLINE SvLanes sv_dense_row(const SvCspPlan *plan, SvDenseShape shape, uint32_t variable,
                               uint32_t value, int i) {
    uint32_t row_words = sv_dense_offset(shape, shape.spreads) * shape.planes;
    return sv_spread_load_constant(plan->rows + sv_dense_offset(shape, i),
                                   (variable * plan->rows_per_variable + value) * row_words);
}

// Values and the open bit together.
SV_INLINE SvLanes sv_dense_bit_count(SvDenseShape shape, const SvLanes *domains, int i) {
    SvLanes count = sv_lanes_popcount(domains[i]);
    return shape.planes == 1 ? count : count + sv_lanes_popcount(domains[shape.spreads + i]);
}

SV_INLINE void sv_dense_read_values(SvDenseShape shape, const SvLanes *domains, uint32_t variable,
                                    uint32_t *values) {
    values[1] = 0;
    SV_UNROLLED_FOR (plane, shape.planes)
        values[plane] = sv_spread_get(domains + plane * shape.spreads, shape.spreads, variable) &
                        (plane == shape.planes - 1 ? ~SV_OPEN_BIT : ~0u);
}

SV_INLINE bool sv_dense_has_values(SvDenseShape shape, const uint32_t *values) {
    return (shape.planes == 1 ? values[0] : values[0] | values[1]) != 0;
}

SV_INLINE uint32_t sv_dense_take_value(SvDenseShape shape, uint32_t *values) {
    bool low = shape.planes == 1 || values[0];
    uint32_t word = low ? values[0] : values[1], rest = word & (word - 1);
    values[0] = low ? rest : 0;
    values[1] = low ? values[1] : rest;
    return (low ? 0 : 32) + sv_lowest_bit32(word);
}

// Narrows all domains to what `variable` supports, and marks those that changed.
SV_INLINE void sv_dense_revise(const SvCspPlan *plan, SvDenseShape shape, SvLanes *domains,
                               SvLanes *changed, uint32_t variable) {
    SvLanes doubtful[SV_DENSE_WIDEST];
    uint32_t values[2];
    sv_dense_read_values(shape, domains, variable, values);
    SV_DENSE_FOR_ALL (i, shape) {
        SvLanes is_own =
            sv_lanes_equal(sv_spread_positions() + (uint32_t)(i % shape.spreads * SV_SPREAD),
                           sv_lanes_splat(variable));
        doubtful[i] = domains[i] & ~is_own;
        changed[i % shape.spreads] &= ~is_own;
    }
    do {
        // Two rows at a time, so that their loads overlap.
        uint32_t one = sv_dense_take_value(shape, values);
        uint32_t other =
            sv_dense_has_values(shape, values) ? sv_dense_take_value(shape, values) : one;
        SvLanes any = sv_lanes_splat(0);
        SV_DENSE_FOR_ALL (i, shape) {
            doubtful[i] &= ~(sv_dense_row(plan, shape, variable, one, i) |
                             sv_dense_row(plan, shape, variable, other, i));
            any |= doubtful[i];
        }
        if (!sv_spread_any(any))
            return;
    } while (sv_dense_has_values(shape, values));
    SV_DENSE_FOR_ALL (i, shape) {
        domains[i] &= ~doubtful[i];
        changed[i % shape.spreads] |= doubtful[i];
    }
}

// Arc consistency after an assignment, the smallest changed domain first. It stops at a wipe-out.
SV_INLINE void sv_dense_look_ahead(const SvCspPlan *plan, SvDenseShape shape, const SvLanes *before,
                                   SvLanes *domains, int32_t *revisions) {
    SvLanes changed[SV_DENSE_WIDEST];
    SV_UNROLLED_FOR (i, shape.spreads) {
        int last = (shape.planes - 1) * shape.spreads + i;
        SvLanes is_closed = sv_lanes_less(domains[last], sv_lanes_splat(SV_OPEN_BIT));
        changed[i] = ((before[i] ^ domains[i]) | (before[last] ^ domains[last])) & ~is_closed;
    }
    for (;; ++*revisions) {
        SvLanes least = sv_lanes_splat(SV_NONE);
        SV_UNROLLED_FOR (i, shape.spreads) {
            SvLanes key = sv_dense_bit_count(shape, domains, i) * (uint32_t)SV_DENSE_VARIABLES +
                          sv_spread_positions() + (uint32_t)(i * SV_SPREAD);
            least = sv_lanes_min(least, key | sv_lanes_equal(changed[i], sv_lanes_splat(0)));
        }
        uint32_t key = sv_spread_min(least);
        if (key == SV_NONE || key < 2 * SV_DENSE_VARIABLES)
            return;
        sv_dense_revise(plan, shape, domains, changed, key % SV_DENSE_VARIABLES);
    }
}

// The least of size * scale + variable over the open variables: below SV_DENSE_VARIABLES after a
// wipe-out, since scales are multiples of that.
SV_INLINE uint32_t sv_dense_choose(SvDenseShape shape, const SvLanes *domains,
                                   const SvLanes *scales, const SvLanes *bases,
                                   uint32_t largest_count) {
    SvLanes least = sv_lanes_splat(SV_NONE);
    SV_UNROLLED_FOR (i, shape.spreads) {
        SvLanes key =
            sv_lanes_min(sv_dense_bit_count(shape, domains, i), sv_lanes_splat(largest_count)) *
                scales[i] +
            bases[i];
        least =
            sv_lanes_min(least, key | sv_lanes_less(domains[(shape.planes - 1) * shape.spreads + i],
                                                    sv_lanes_splat(SV_OPEN_BIT)));
    }
    return sv_spread_min(least);
}

// The solution has been stored in the team's spare frame. False when the sink has no room.
SV_OUTLINE bool sv_dense_list(const uint32_t *frame, uint32_t second_plane, uint32_t variable_count,
                              SvCspSink sink) {
    uint16_t *solution = sv_sink_claim(&sink, variable_count);
    sv_team_sync();
    if (solution) {
        SV_TEAM_FOR (i, variable_count)
            solution[i] = (uint16_t)(frame[i] ? sv_lowest_bit32(frame[i])
                                              : 32 + sv_lowest_bit32(frame[second_plane + i]));
    }
    return solution != NULL;
}

// The oldest frame with values left.
SV_INLINE uint32_t sv_dense_live_level(void *memory) {
    uint32_t level = 0;
    while (!sv_branch_values(&sv_dense_branches(memory)[level]))
        level++;
    return level;
}

// The team's frames while it searches, in memory that is private to each lane: on the GPU that is
// cached, where the team's own memory is written through.
typedef struct {
    SvLanes *domains;
    uint32_t *words; // of the branches
} SvDenseStack;

SV_INLINE void sv_dense_push(SvDenseShape shape, SvDenseStack stack, uint32_t level,
                             const SvLanes *domains, SvDenseBranch branch) {
    SV_DENSE_FOR_ALL (i, shape)
        stack.domains[level * shape.spreads * shape.planes + i] = domains[i];
    stack.words[level * (1 + shape.planes)] = branch.place;
    SV_UNROLLED_FOR (plane, shape.planes)
        stack.words[level * (1 + shape.planes) + 1 + plane] = branch.values[plane];
}

SV_INLINE SvDenseBranch sv_dense_pop(SvDenseShape shape, SvDenseStack stack, uint32_t level,
                                     SvLanes *domains) {
    SV_DENSE_FOR_ALL (i, shape)
        domains[i] = stack.domains[level * shape.spreads * shape.planes + i];
    const uint32_t *words = stack.words + level * (1 + shape.planes);
    SvDenseBranch branch = {words[0], {words[1], shape.planes == 1 ? 0 : words[2]}};
    return branch;
}

SV_INLINE void sv_dense_store(SvDenseShape shape, uint32_t *frame, const SvLanes *domains) {
    SV_DENSE_FOR_ALL (i, shape)
        sv_spread_store(frame + sv_dense_offset(shape, i), domains[i]);
}

SV_INLINE void sv_dense_resume(const SvCspPlan *plan, SvDenseShape shape, void *memory,
                               SvDenseStack stack) {
    for (uint32_t level = 0; level < ((SvDenseTeam *)memory)->frames; level++) {
        SvLanes domains[SV_DENSE_WIDEST];
        SV_DENSE_FOR_ALL (i, shape)
            domains[i] =
                sv_spread_load(sv_dense_frame(plan, memory, level) + sv_dense_offset(shape, i));
        sv_dense_push(shape, stack, level, domains, sv_dense_branches(memory)[level]);
    }
}

SV_INLINE void sv_dense_suspend(const SvCspPlan *plan, SvDenseShape shape, void *memory,
                                SvDenseStack stack, uint32_t frames) {
    SvDenseTeam *team = (SvDenseTeam *)memory;
    sv_team_sync();
    for (uint32_t level = 0; level < frames; level++) {
        SvLanes domains[SV_DENSE_WIDEST];
        SvDenseBranch branch = sv_dense_pop(shape, stack, level, domains);
        sv_dense_store(shape, sv_dense_frame(plan, memory, level), domains);
        if (sv_team_leads()) {
            sv_dense_branches(memory)[level] = branch;
            team->common.assigned =
                plan->network.variable_count - branch.place / SV_DENSE_VARIABLES;
        }
    }
    if (sv_team_leads()) {
        team->frames = frames;
        team->common.busy = frames > 0;
    }
    sv_team_sync();
}

// Searches for `budget` nodes and revisions.
SV_INLINE void sv_dense_advance(const SvCspPlan *plan, SvDenseShape shape, void *memory,
                                SvDenseStack stack, const SvCspSink *sink, int32_t budget) {
    SvLanes domains[SV_DENSE_WIDEST], child[SV_DENSE_WIDEST], scales[SV_DENSE_WIDEST],
        bases[SV_DENSE_WIDEST];
    SV_UNROLLED_FOR (i, shape.spreads) {
        scales[i] = sv_spread_load_constant(plan->scales, i * SV_SPREAD);
        bases[i] = sv_spread_positions() + (uint32_t)(i * SV_SPREAD) - scales[i];
    }
    const uint32_t largest_count = plan->by_size ? SV_NONE : 2;
    // Each value left to the last variable is a solution, which counting need not visit.
    const uint32_t inner_place = (plan->lists ? 2 : 3) * SV_DENSE_VARIABLES;
    const int32_t kept_place =
        (int32_t)sv_dense_branches(memory)[sv_dense_live_level(memory)].place -
        SV_DENSE_EXACT_LEVELS * SV_DENSE_VARIABLES;
    sv_dense_resume(plan, shape, memory, stack);
    uint32_t depth = ((SvDenseTeam *)memory)->frames - 1, solutions = 0, unvisited = 0;
    SvDenseBranch branch = sv_dense_pop(shape, stack, depth, domains);
    int32_t nodes = 0, revisions = 0;
    bool busy = true;
    while (nodes + revisions < budget) {
        SvDenseBranch untried = branch;
        uint32_t value = sv_dense_take_value(shape, branch.values);
        SV_DENSE_FOR_ALL (i, shape)
            child[i] =
                domains[i] & sv_dense_row(plan, shape, branch.place % SV_DENSE_VARIABLES, value, i);
        if (shape.looks_ahead)
            sv_dense_look_ahead(plan, shape, domains, child, &revisions);
        uint32_t key = sv_dense_choose(shape, child, scales, bases, largest_count);
        nodes++;
        if (key >= SV_DENSE_VARIABLES && branch.place >= inner_place) {
            if (sv_dense_has_values(shape, branch.values) || (int32_t)branch.place > kept_place)
                sv_dense_push(shape, stack, depth++, domains, branch);
            SV_DENSE_FOR_ALL (i, shape)
                domains[i] = child[i];
            branch.place = ((branch.place - SV_DENSE_VARIABLES) & ~(SV_DENSE_VARIABLES - 1)) |
                           key % SV_DENSE_VARIABLES;
            sv_dense_read_values(shape, child, key % SV_DENSE_VARIABLES, branch.values);
            continue;
        }
        if (key == SV_NONE) {
            uint32_t *spare = sv_dense_frame(plan, memory, plan->network.variable_count);
            sv_dense_store(shape, spare, child);
            if (plan->lists &&
                !sv_dense_list(spare, plan->stride, plan->network.variable_count, *sink)) {
                branch = untried;
                nodes--;
                break;
            }
            solutions++;
        } else if (key >= SV_DENSE_VARIABLES) {
            uint32_t last[2];
            sv_dense_read_values(shape, child, key % SV_DENSE_VARIABLES, last);
            unvisited += sv_popcount32(last[0]) + (shape.planes == 1 ? 0 : sv_popcount32(last[1]));
        }
        while (!sv_dense_has_values(shape, branch.values) && depth > 0)
            branch = sv_dense_pop(shape, stack, --depth, domains);
        if (!sv_dense_has_values(shape, branch.values)) {
            busy = false;
            break;
        }
    }
    if (sv_team_leads()) {
        ((SvCspTeam *)memory)->nodes += nodes + unvisited;
        ((SvCspTeam *)memory)->solutions += solutions + unvisited;
    }
    sv_dense_push(shape, stack, depth, domains, branch);
    sv_dense_suspend(plan, shape, memory, stack, busy ? depth + 1 : 0);
}

// Declares the stack for a shape of so many variables.
#define SV_DENSE_SHAPE(slots, plane_count, ahead)                                    \
    const SvDenseShape shape = {(slots) / SV_SPREAD, plane_count, ahead};            \
    SvLanes stack_domains[(slots) * (slots) / SV_SPREAD * (plane_count)];            \
    uint32_t stack_words[(slots) * (1 + (plane_count))] __attribute__((aligned(8))); \
    const SvDenseStack stack = {stack_domains, stack_words}
