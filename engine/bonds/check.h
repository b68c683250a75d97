// The check that every answer passes before it is shown. It shares no code with the assignment.
#pragma once

#include "engine/bonds/molecule.h"

// Counts each atom's electrons, and the total charge if the molecule has one.
gboolean sv_molecule_check(const SvMolecule *molecule, GError **error);
