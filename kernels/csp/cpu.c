// The constraint kernels for one instruction set of the CPU.
#include "kernels/csp/launch.h"
#include "kernels/csp/teams.h"

#define SHAPES(X)            \
    SV_DENSE_VARIANTS(X, 16) \
    SV_DENSE_VARIANTS(X, 32) \
    SV_DENSE_VARIANTS(X, 48) SV_DENSE_VARIANTS(X, 64) SV_DENSE_VARIANTS(X, 128)

#define DEFINE(slots, planes, ahead)                                                          \
    static void advance_##slots##_##planes##_##ahead(const SvCspPlan *plan, void *team,       \
                                                     const SvCspSink *sink, int32_t budget) { \
        SV_DENSE_SHAPE(slots, planes, ahead);                                                 \
        sv_dense_advance(plan, shape, team, stack, sink, budget);                             \
    }
SHAPES(DEFINE)

static void advance_general(const SvCspPlan *plan, void *team, const SvCspSink *sink,
                            int32_t budget) {
    sv_general_advance(plan, team, sink, budget, false);
}

static void trace(const SvCspPlan *plan, void *team, const SvCspSink *sink, int32_t budget) {
    sv_general_advance(plan, team, sink, budget, true);
}

static SvCspAdvance *advance_for(const SvCspPlan *plan) {
#define PICK(slots, plane_count, ahead)                                         \
    if (plan->network.variable_count <= slots && plan->planes == plane_count && \
        (plan->look == SV_LOOK_AHEAD) == ahead)                                 \
        return advance_##slots##_##plane_count##_##ahead;
    SHAPES(PICK)
    return advance_general;
}

static bool propagate(const SvCspPlan *plan, void *team, int32_t budget) {
    SvGeneral general = sv_general_open(plan, team, budget);
    bool alive = sv_propagate(&general, plan->look, false);
    sv_general_close(&general);
    return alive;
}

static void revise_path_rows(const SvPathPass *pass, uint32_t first, uint32_t end) {
    for (uint32_t row = first; row < end; row++)
        sv_path_revise_row(pass, row);
}

static void tabulate(const SvCspTabulation *job, uint32_t first_row, uint32_t end_row,
                     uint64_t *truths) {
    uint32_t last = job->arity - 1, length = job->sizes[last];
    for (uint32_t row = first_row; row < end_row; row++) {
        uint32_t widest = SV_MIN(length, SV_BATCH);
        for (uint32_t c = last, rest = row; c-- > 0; rest /= job->sizes[c]) {
            int64_t value = job->values[c][rest % job->sizes[c]];
            for (uint32_t i = 0; i < widest; i++)
                job->inputs[c * SV_BATCH + i] = value;
        }
        for (uint32_t base = 0; base < length; base += SV_BATCH) {
            uint32_t width = SV_MIN(length - base, SV_BATCH);
            memcpy(job->inputs + last * SV_BATCH, job->values[last] + base,
                   width * sizeof(int64_t));
            sv_evaluate(job->nodes, job->node_count, job->inputs, job->stack, width);
            uint64_t word = 0;
            for (uint64_t i = 0; i < width; i++)
                word |= (uint64_t)sv_is_true(job->stack[i]) << i;
            truths[(size_t)row * SV_WORDS_FOR(length) + base / 64] = word;
        }
    }
}

const SvCspCpuKernels SV_ISA_NAME(sv_csp_cpu_kernels) = {advance_for, trace, propagate,
                                                         revise_path_rows, tabulate};
