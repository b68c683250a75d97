// The constraint kernels, as the engine calls them on either backend.
#pragma once

#include "kernels/csp/path.h"
#include "kernels/csp/plan.h"

// What the host and the teams of a launch tell each other. Items wait in a ring, and `head` and
// `tail` count on for ever.
typedef struct {
    uint32_t head, tail;
    uint32_t idle, busy; // teams, as they end
    uint32_t solution_count;
    uint32_t peeks;
} SvCspTraffic;

// One launch of a search. Teams take items from the ring and search until the time is up or too
// many are idle; then the busy ones refill the ring.
typedef struct {
    SvCspPlan plan;
    char *teams, *ring;
    SvCspItem *peeked;
    SvCspTraffic *traffic;
    SvCspTally *tally;
    SvCspSink sink;
    uint32_t team_count, ring_capacity; // the capacity is a power of two
    uint32_t head, tail;                // at the launch
    uint32_t least_stock;               // items that the host wants in the ring
    uint32_t nanoseconds;
    int32_t budget; // between two looks at the others
} SvCspRound;

typedef enum { SV_ARC_CHANGED = 1, SV_ARC_WIPED_OUT = 2 } SvCspArcNews;

// One pass of arc consistency. Each team propagates its share of the variables on a copy of the
// domains, follows the consequences for a while, and takes what it removed from `next_domains`.
typedef struct {
    SvCspPlan plan;
    char *teams;
    const uint64_t *domains;
    uint64_t *next_domains;
    uint32_t *news; // SvCspArcNews
    uint32_t team_count;
    int32_t budget;
} SvCspArcPass;

// The dense kernel's shapes: variables, planes, and whether it looks ahead.
#define SV_DENSE_VARIANTS(X, slots) X(slots, 1, 0) X(slots, 1, 1) X(slots, 2, 0) X(slots, 2, 1)
#define SV_DENSE_GPU_SHAPES(X) \
    SV_DENSE_VARIANTS(X, 32) SV_DENSE_VARIANTS(X, 64) SV_DENSE_VARIANTS(X, 128)

#ifndef __CUDACC__

#include "kernels/runtime/cpu.h"
#include "kernels/runtime/device.h"

typedef void SvCspAdvance(const SvCspPlan *plan, void *team, const SvCspSink *sink, int32_t budget);

// An expression over its scope's values. Its truth table is rows of whole words: the last variable
// runs along a row, and the others count the rows like an odometer.
typedef struct {
    const SvCspNode *nodes;
    uint32_t node_count, arity;
    const int64_t *const *values;
    const uint32_t *sizes;
    int64_t *inputs, *stack; // room for a batch
} SvCspTabulation;

typedef struct {
    SvCspAdvance *(*advance_for)(const SvCspPlan *plan);
    // One phase of a general team, counting checks.
    SvCspAdvance *trace;
    // Goes on with a general team's queue. False on a wipe-out.
    bool (*propagate)(const SvCspPlan *plan, void *team, int32_t budget);
    void (*revise_path_rows)(const SvPathPass *pass, uint32_t first, uint32_t end);
    void (*tabulate)(const SvCspTabulation *tabulation, uint32_t first_row, uint32_t end_row,
                     uint64_t *truths);
} SvCspCpuKernels;

SV_ISA_DECLARE(const SvCspCpuKernels, sv_csp_cpu_kernels);

SvKernel sv_csp_round_kernel(const SvCspPlan *plan);
SV_KERNEL_DECLARE(sv_csp_arc_pass_kernel);
SV_KERNEL_DECLARE(sv_csp_path_pass_kernel);

#endif
