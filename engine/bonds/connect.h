// Chooses which contacts are bonds.
#pragma once

#include "engine/bonds/perceive.h"

// Adds undecided bonds to those that the molecule has. It fails for atoms that overlap or have too
// many neighbours.
gboolean sv_connect(SvMolecule *molecule, SvContacts *contacts, const SvPerception *how,
                    GError **error);
