// A stated multiplicity: what it says of the total charge, and how many radicals it asks for.
#pragma once

#include "engine/bonds/system.h"

// Whether the molecule's electrons, at this total charge, are odd or even as its multiplicity
// needs.
gboolean sv_spin_allows_charge(const SvMolecule *molecule, int charge);

// Unpairs electrons in solved systems, where that costs least, until there are as many as the
// multiplicity needs. A transition metal is taken to hold any number. FALSE if there is no way.
gboolean sv_spin_unpair(SvSystemSolver *solver, SvSystem *systems, guint32 count);
