// Small rings, and which of them are aromatic.
#pragma once

#include "engine/bonds/molecule.h"

enum { SV_LARGEST_RING = 8 };

typedef struct {
    guint size;
    guint32 atoms[SV_LARGEST_RING];
    guint32 bonds[SV_LARGEST_RING]; // from each atom to the next
} SvRing;

// The rings without a chord, of at most `largest` atoms, as an array of SvRing. Only atoms whose
// mark is set take part, or all if `marks` is NULL.
GArray *sv_rings_find(const SvAdjacency *graph, const guint8 *marks, guint largest);

// For each bond, whether it is in a ring of any size.
guint8 *sv_rings_mark_bonds(const SvAdjacency *graph, guint32 bond_count);

// Sets the aromatic flags of atoms and bonds by Hückel's rule, for rings and pairs of fused rings.
// Gives the aromatic rings.
GArray *sv_rings_mark_aromatic(SvMolecule *molecule, const SvAdjacency *graph);
