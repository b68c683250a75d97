// The molecules as they were meant to be, such as the starting geometries of optimisations, to
// which the results are compared bond by bond.
#pragma once

#include "engine/bonds/feed.h"
#include "engine/bonds/perceive.h"

typedef struct SvReference SvReference;

// From files, folders and patterns. A file's own bonds count, and otherwise its geometry. It fails
// when no record can be read, and gives NULL with no error when the job was stopped.
SvReference *sv_reference_load(char *const *operands, SvJob *job, GError **error);
void sv_reference_free(SvReference *reference);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvReference, sv_reference_free)

// For a batch of one file, before any comparison: if this first entry has no counterpart by name,
// and the reference is one file too, records are paired in order.
void sv_reference_meet(SvReference *reference, const SvEntry *first);

typedef enum { SV_PAIR_LONG_BOND, SV_PAIR_NEAR_MISS, SV_PAIR_MADE, SV_PAIR_BROKEN } SvPairKind;

// Two atoms that deserve a look.
typedef struct {
    guint32 atoms[2];
    SvPairKind kind;
} SvPair;

// Appends an SvPair for each bond that the entry's molecule has made or broken. It fails when the
// molecule has no counterpart, or one with other atoms. Safe on any thread.
gboolean sv_reference_compare(const SvReference *reference, const SvEntry *entry, GArray *pairs,
                              GError **error);
