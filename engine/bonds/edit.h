// What a user can do to a molecule. New bonds are undecided, for the solver to settle.
#pragma once

#include "engine/bonds/molecule.h"

// The bond of any kind between two atoms, or SV_NOBODY.
guint32 sv_edit_find_bond(const SvMolecule *molecule, guint32 one, guint32 other);

// Each gives the atom or bond, new or found. An atom that is already at the position is reused.
guint32 sv_edit_place_atom(SvMolecule *molecule, guint element, SvVector position);
guint32 sv_edit_join(SvMolecule *molecule, guint32 one, guint32 other);

// Regular rings of carbon in the plane at right angles to `normal`: around a point, or fused onto
// the roomier side of a bond.
void sv_edit_add_ring(SvMolecule *molecule, guint size, SvVector centre, SvVector up,
                      SvVector normal);
void sv_edit_fuse_ring(SvMolecule *molecule, guint size, guint32 number, SvVector normal);

void sv_edit_remove_bond(SvMolecule *molecule, guint32 bond);

// SV_ORDER_UNDECIDED takes the pin away. The bonds around it become the solver's again.
void sv_edit_pin_bond(SvMolecule *molecule, guint32 number, SvOrder order);
void sv_edit_pin_charge(SvMolecule *molecule, guint32 number, gboolean is_pinned, int charge);

// After any edit: the hydrogens follow the new bonds.
void sv_edit_finish(SvMolecule *molecule);
