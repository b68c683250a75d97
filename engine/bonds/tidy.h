// Editing geometry. A drawing stays in its plane.
#pragma once

#include "engine/bonds/molecule.h"

// Of every bond in a drawing.
#define SV_DRAWN_BOND 1.4

// Relaxes lengths and angles towards their usual values, and pushes crowded atoms apart.
void sv_tidy(SvMolecule *molecule);

// Turns the hydrogens that have no coordinates into atoms, with single bonds.
void sv_add_hydrogens(SvMolecule *molecule);

// The unit vector from an atom into the most room, where a new neighbour would go.
SvVector sv_roomiest_direction(const SvMolecule *molecule, guint32 atom);
