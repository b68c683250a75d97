// Radicals, and a cation, that their shape tells from the anion of the same atoms, which is
// otherwise the cheaper.
#pragma once

#include "engine/bonds/valences.h"

// Whether the atom carries the unpaired electron of a nitroxide, a peroxyl, NO or NO2.
gboolean sv_looks_like_radical(const SvSkeleton *skeleton, guint32 atom);

// Whether it is the oxygen of NO+.
gboolean sv_looks_like_nitrosonium(const SvSkeleton *skeleton, guint32 atom);
