// One frame or record: atoms, bonds, and what its file said about them.
#pragma once

#include "engine/bonds/adjacency.h"
#include "engine/bonds/elements.h"
#include "engine/bonds/vector.h"
#include "engine/core/error.h"

enum { SV_MOST_ATOMS = 20000000, SV_MOST_CHARGE = 15, SV_MOST_MULTIPLICITY = 200 };
#define SV_MOST_COORDINATE 1e6

typedef enum {
    SV_ATOM_PINNED = 1 << 0, // its charge is the user's
    SV_ATOM_HELD = 1 << 1,   // the assignment may not change its charge
    SV_ATOM_OPEN = 1 << 2,   // its hydrogens are not known
    SV_ATOM_AROMATIC = 1 << 3,
    SV_ATOM_AT_FAULT = 1 << 4,
    SV_ATOM_BY_METAL = 1 << 5, // touches a metal; or a metal that touches carbon or metal
    SV_ATOM_IN_HAND = 1 << 6,  // the step being shown is about it
    SV_ATOM_WAITING = 1 << 7,  // it still needs a double bond, in that step
} SvAtomFlags;

typedef struct {
    SvVector position;
    guint8 element;
    gint8 charge;
    guint8 unpaired;  // electrons; a carbene has 2
    guint8 hydrogens; // that have no coordinates
    guint16 isotope;  // 0 is the natural mix
    guint8 flags;
} SvAtom;

// The numbers are the molfile's.
typedef enum {
    SV_ORDER_FORBIDDEN, // a pin that keeps two atoms apart
    SV_ORDER_SINGLE,
    SV_ORDER_DOUBLE,
    SV_ORDER_TRIPLE,
    SV_ORDER_AROMATIC, // as a file may have it
    SV_ORDER_UNDECIDED = 8,
    SV_ORDER_COORDINATE, // from a donor to a metal
} SvOrder;

typedef enum {
    SV_BOND_PINNED = 1 << 0,
    SV_BOND_AROMATIC = 1 << 1,
    SV_BOND_RESONATES = 1 << 2,
    SV_BOND_IN_HAND = 1 << 3,
} SvBondFlags;

enum { SV_WEDGE_UP = 1, SV_WEDGE_CROSSED = 3, SV_WEDGE_WAVY = 4, SV_WEDGE_DOWN = 6 };

typedef struct {
    guint32 atoms[2];
    gint8 image[3]; // the cell of the second atom, seen from the first
    guint8 order, flags, wedge;
} SvBond;

typedef struct {
    char name[8], residue[7];
    gint32 residue_number;
} SvAtomLabel;

typedef enum {
    SV_HYDROGENS_UNJUDGED,
    SV_HYDROGENS_COMPLETE, // some part has none, and none is missing
    SV_HYDROGENS_STRIPPED, // some were missing, and the geometry decided
} SvHydrogenVerdict;

// Of the calculation that gave the geometry.
typedef enum {
    SV_ENDING_USUAL,  // or not known
    SV_ENDING_SADDLE, // it found an imaginary frequency
    SV_ENDING_NOT_CONVERGED,
    SV_ENDING_CUT_SHORT,
} SvEnding;

typedef struct {
    SvAtom *atoms;
    SvBond *bonds;
    SvAtomLabel *labels; // one for each atom, or NULL
    guint32 atom_count, bond_count, atom_capacity, bond_capacity;
    char *title, *comment; // single lines; the comment may be NULL
    char *file;            // that it came from, when it is one of a folder's; or NULL
    char *unreadable;      // why it has no atoms, when it stands in for a bad record; or NULL
    GString *fields;       // an SDF record's data items as they were written, or NULL
    SvVector lattice[3];
    gboolean has_lattice, periodic[3];
    gboolean is_flat;     // a drawing, whose distances mean nothing
    gboolean lists_bonds; // the file had a whole bond table
    gboolean is_chiral;   // the molfile's flag for absolute stereo
    gboolean lost_detail; // the file held more than this struct does
    gboolean has_total_charge, knows_resonance;
    int total_charge;
    int multiplicity; // 0 when it is not known
    SvEnding ending;
    guint32 merged_atoms; // that a periodic frame listed again at the same place
    SvHydrogenVerdict verdict;
} SvMolecule;

SvMolecule *sv_molecule_new(void);
// Stands in for a record that could not be read.
SvMolecule *sv_molecule_unreadable(const GError *why);
SvMolecule *sv_molecule_copy(const SvMolecule *molecule);
void sv_molecule_free(SvMolecule *molecule);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvMolecule, sv_molecule_free)

// Gives back the room kept for more atoms and bonds, in a molecule that will be kept for long.
void sv_molecule_trim(SvMolecule *molecule);

// The pointers last until the next atom or bond is added.
SvAtom *sv_molecule_add_atom(SvMolecule *molecule, guint element, SvVector position);
SvBond *sv_molecule_add_bond(SvMolecule *molecule, guint32 from, guint32 to, SvOrder order);
SvAtomLabel *sv_molecule_label(SvMolecule *molecule, guint32 atom);
void sv_molecule_set_title(SvMolecule *molecule, const char *title, gsize length);

// Removes the atoms whose mark is set, with their bonds.
void sv_molecule_remove_atoms(SvMolecule *molecule, const guint8 *marks);

static inline gboolean sv_bond_is_covalent(const SvBond *bond) {
    return bond->order != SV_ORDER_FORBIDDEN && bond->order != SV_ORDER_COORDINATE;
}

static inline gboolean sv_bond_crosses_cell(const SvBond *bond) {
    return bond->image[0] || bond->image[1] || bond->image[2];
}

// The covalent bonds, under their own numbers.
SvAdjacency sv_molecule_adjacency(const SvMolecule *molecule);

SvVector sv_molecule_shift(const SvMolecule *molecule, double a, double b, double c);
// Along a bond, away from one of its atoms.
SvVector sv_molecule_bond_vector(const SvMolecule *molecule, const SvBond *bond, guint32 from);
// How much longer a bond is than the sum of its atoms' covalent radii.
double sv_molecule_bond_excess(const SvMolecule *molecule, const SvBond *bond);
SvVector sv_molecule_centre(const SvMolecule *molecule);
int sv_molecule_charge(const SvMolecule *molecule);
int sv_molecule_unpaired(const SvMolecule *molecule);
// Whether the multiplicity needs more unpaired electrons than the atoms have, or a metal may hide.
gboolean sv_molecule_lacks_unpaired(const SvMolecule *molecule);

// As a molfile implies: an atom has the hydrogens that fill its valence, unless one of its bonds
// has no plain order, which leaves it open.
void sv_molecule_imply_hydrogens(SvMolecule *molecule);

// In Hill order, without the charge.
char *sv_molecule_formula(const SvMolecule *molecule);

// "C12", counting from 1.
char *sv_molecule_atom_name(const SvMolecule *molecule, guint32 atom);

// Appends the names of the first `most` atoms that are marked at fault, and how many more there
// are.
void sv_molecule_list_faults(const SvMolecule *molecule, const char *separator, guint most,
                             GString *out);

// Fails with "`complaint`: C3, N7 and 2 more", naming the atoms that are marked at fault.
gboolean sv_molecule_blame(const SvMolecule *molecule, const char *complaint, GError **error);
