// Compiles a problem into the bit sets that the kernels read.
#pragma once

#include "engine/core/solver.h"
#include "engine/csp/problem.h"
#include "kernels/csp/launch.h"

// The binary constraints between two variables, as a matrix in `bits` and its transpose.
typedef struct {
    guint one, other;
    guint32 forward, backward;
    gboolean is_shared; // with other pairs, so it must be copied before it changes
} SvCspPair;

typedef struct {
    SvCspNetwork network; // points into the arrays below
    GArray *variables, *values, *arcs, *bits, *uses, *wides, *columns, *nodes, *full_state;
    GArray *pairs;        // of SvCspPair
    GArray *wide_origins; // for each wide constraint, the guint index of the problem's
    guint64 *domains;     // what unary constraints and consistency have left
    gboolean is_refuted;  // already known to have no solution
} SvCspCompiled;

// NULL without an error when the job was stopped.
SvCspCompiled *sv_csp_compile(SvJob *job, const SvCspProblem *problem, GError **error);
void sv_csp_compiled_free(SvCspCompiled *compiled);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvCspCompiled, sv_csp_compiled_free)

// Makes `network` agree with the arrays, after they or the pairs have changed.
void sv_csp_link(SvCspCompiled *compiled);

// The network in device memory.
SvCspNetwork sv_csp_upload(const SvCspCompiled *compiled, SvStream *stream);

static inline const SvCspVariable *sv_csp_slot(const SvCspCompiled *compiled, guint variable) {
    return &g_array_index(compiled->variables, SvCspVariable, variable);
}

static inline guint64 *sv_csp_bits(const SvCspCompiled *compiled, guint32 offset) {
    return &g_array_index(compiled->bits, guint64, offset);
}

// Appends zeros to `bits`, unless that would pass the limit of 2 GiB.
gboolean sv_csp_reserve(SvCspCompiled *compiled, guint64 words, guint32 *offset, GError **error);
// Reserves both matrices of a pair.
gboolean sv_csp_reserve_pair(SvCspCompiled *compiled, SvCspPair *pair, GError **error);
// Fills in a pair's backward matrix from its forward one.
void sv_csp_transpose(SvCspCompiled *compiled, const SvCspPair *pair);

// For a matrix whose rows start on new words.
void sv_transpose_bits(const guint64 *from, guint rows, guint columns, guint64 *to);
// Sets the first `count` bits.
void sv_fill_bits(guint64 *words, gsize count);
