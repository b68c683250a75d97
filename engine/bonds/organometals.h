// Tin, mercury and their like are ions in a salt, but covalently bonded in an organometallic
// compound, which is how chemists draw them.
#pragma once

#include "engine/bonds/molecule.h"

// Be, Al, Zn, Ga, Cd, In, Sn, Hg, Tl, Pb and Bi.
gboolean sv_element_is_organometal(guint element);

// Where such a metal holds a carbon or a hydrogen, its coordinate bonds become single bonds, as far
// as each donor has a valence to spare. From the bond `first_new` on, its other coordinate bonds
// are removed, unless they are wanted and lead to a donor.
void sv_organometals_bond(SvMolecule *molecule, guint32 first_new, gboolean wants_coordinate);
