// Whether a frame has its hydrogens. A fragment with a hydrogen on carbon is taken to have them
// all.
#pragma once

#include "engine/bonds/valences.h"

// Marks the atoms that may lack hydrogens, and gives NULL if there are none. In a fragment with
// only polar hydrogens, those are its carbons.
guint8 *sv_hydrogens_find_suspects(const SvSkeleton *skeleton);

// Before an assignment: whether the shape of some suspect carbon already shows a missing hydrogen.
gboolean sv_hydrogens_look_missing(const SvSkeleton *skeleton, const guint8 *suspects);

// After an assignment: fails for carbons that were taken as complete, but were given a long
// multiple bond or three open valences where their shape shows missing hydrogens.
gboolean sv_hydrogens_check_shapes(const SvSkeleton *skeleton, GError **error);

// After one that took the suspects as complete: whether it is sound and fits the bond lengths.
gboolean sv_hydrogens_fit(const SvSkeleton *skeleton, const guint8 *suspects);
