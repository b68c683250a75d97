// Gives the undecided bonds their orders, and the atoms their charges, radicals and hydrogens.
#pragma once

#include "engine/bonds/perceive.h"
#include "engine/bonds/valences.h"

// On failure the atoms at fault are marked, and FALSE with no error means that it was stopped.
gboolean sv_assign(SvSkeleton *skeleton, const SvPerception *how, GError **error);
