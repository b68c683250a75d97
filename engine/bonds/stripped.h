// Atoms whose hydrogens are not known. Lengths, angles and flat rings set their prices; in a
// drawing, which has none of those, a double bond goes wherever there is room for one.
#pragma once

#include "engine/bonds/valences.h"

// Fills the skeleton's ring sizes, once.
void sv_skeleton_find_rings(SvSkeleton *skeleton);

// Reprices the valences that the atom would have if it had no hydrogens.
void sv_stripped_valences(const SvSkeleton *skeleton, guint32 number, int used,
                          SvValences *valences);
gint32 sv_stripped_bond_price(const SvSkeleton *skeleton, guint32 number);

// After the assignment: makes oxides beside cations, then takes protons from acids or gives them to
// bases until the total charge is met. FALSE if it cannot be.
gboolean sv_stripped_settle_protons(const SvSkeleton *skeleton);
