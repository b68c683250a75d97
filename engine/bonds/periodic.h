// Periodic cells.
#pragma once

#include "engine/bonds/molecule.h"

static inline gboolean sv_molecule_is_periodic(const SvMolecule *molecule) {
    return molecule->periodic[0] || molecule->periodic[1] || molecule->periodic[2];
}

// Whether every periodic direction is at least an angstrom thick.
gboolean sv_periodic_cell_is_sound(const SvMolecule *molecule);

typedef struct {
    guint32 atom;
    gint8 image[3];
} SvAtomImage;

// Moves the atoms into the cell, and appends to `images` their copies within `reach` of it.
void sv_periodic_wrap(SvMolecule *molecule, double reach, GArray *images);

// Moves atoms by whole cells so that only an endless network has bonds that cross the cell. The
// first atom of each molecule goes back to its place in `before`.
void sv_periodic_unwrap(SvMolecule *molecule, const SvAtom *before);
