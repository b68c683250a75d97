// Finds the pairs of atoms that are near enough to be bonded.
#pragma once

#include "engine/bonds/molecule.h"

// How far a contact may exceed the sum of the covalent radii, in angstroms.
#define SV_CONTACT_SLACK 0.45

typedef struct {
    SvBond bond;  // undecided; the lower atom comes first
    float excess; // over the sum of the radii
} SvContact;

typedef struct {
    SvContact *items; // in order of their atoms; the caller frees them
    guint32 count;
    gboolean is_crowded; // the atoms are packed as no matter is, and none are listed
} SvContacts;

// Fills one list for each molecule, in a single search. It first moves the atoms of a periodic
// molecule into the cell. `gpu` may be NULL.
void sv_contacts_find(SvMolecule *const *molecules, guint count, SvStream *gpu, SvContacts *found);

// With another slack, and without moving an atom.
SvContacts sv_contacts_within(const SvMolecule *molecule, double slack);
