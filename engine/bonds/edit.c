#include "engine/bonds/edit.h"

#include "engine/bonds/tidy.h"

#include <string.h>

constexpr double SAME_PLACE = 0.4; // angstroms

guint32 sv_edit_find_bond(const SvMolecule *molecule, guint32 one, guint32 other) {
    for (guint32 i = 0; i < molecule->bond_count; i++) {
        const guint32 *ends = molecule->bonds[i].atoms;
        if ((ends[0] == one && ends[1] == other) || (ends[0] == other && ends[1] == one))
            return i;
    }
    return SV_NOBODY;
}

guint32 sv_edit_place_atom(SvMolecule *molecule, guint element, SvVector position) {
    for (guint32 i = 0; i < molecule->atom_count; i++)
        if (sv_vector_length(sv_vector_subtract(molecule->atoms[i].position, position)) <
            SAME_PLACE)
            return i;
    sv_molecule_add_atom(molecule, element, position);
    return molecule->atom_count - 1;
}

// In space, only a pin keeps a bond that the distances would not make.
guint32 sv_edit_join(SvMolecule *molecule, guint32 one, guint32 other) {
    guint32 bond = sv_edit_find_bond(molecule, one, other);
    if (bond != SV_NOBODY)
        return bond;
    sv_molecule_add_bond(molecule, one, other, SV_ORDER_UNDECIDED)->flags =
        molecule->is_flat ? 0 : SV_BOND_PINNED;
    return molecule->bond_count - 1;
}

// `spoke` runs from the centre to the first corner.
static void add_polygon(SvMolecule *molecule, guint size, SvVector centre, SvVector spoke,
                        SvVector normal) {
    SvVector across = sv_vector_cross(normal, spoke);
    guint32 previous = SV_NOBODY;
    for (guint i = 0; i <= size; i++) {
        double angle = 2 * G_PI * i / size;
        guint32 atom = sv_edit_place_atom(
            molecule, SV_C,
            sv_vector_step(sv_vector_step(centre, spoke, cos(angle)), across, sin(angle)));
        if (previous != SV_NOBODY && previous != atom)
            sv_edit_join(molecule, previous, atom);
        previous = atom;
    }
}

void sv_edit_add_ring(SvMolecule *molecule, guint size, SvVector centre, SvVector up,
                      SvVector normal) {
    add_polygon(molecule, size, centre, sv_vector_scale(up, SV_DRAWN_BOND / (2 * sin(G_PI / size))),
                normal);
}

void sv_edit_fuse_ring(SvMolecule *molecule, guint size, guint32 number, SvVector normal) {
    const SvBond *bond = &molecule->bonds[number];
    SvVector start = molecule->atoms[bond->atoms[0]].position,
             along = sv_molecule_bond_vector(molecule, bond, bond->atoms[0]);
    SvVector middle = sv_vector_step(start, along, 0.5),
             aside = sv_vector_unit(sv_vector_cross(normal, along));
    double crowding = 0;
    for (guint32 i = 0; i < molecule->atom_count; i++) {
        SvVector offset = sv_vector_subtract(molecule->atoms[i].position, middle);
        crowding += sv_vector_dot(offset, aside) / pow(0.1 + sv_vector_length(offset), 4);
    }
    double depth = sv_vector_length(along) / (2 * tan(G_PI / size));
    SvVector centre = sv_vector_step(middle, aside, crowding > 0 ? -depth : depth);
    add_polygon(molecule, size, centre, sv_vector_subtract(start, centre),
                sv_vector_unit(sv_vector_cross(along, aside)));
}

void sv_edit_remove_bond(SvMolecule *molecule, guint32 bond) {
    memmove(&molecule->bonds[bond], &molecule->bonds[bond + 1],
            (--molecule->bond_count - bond) * sizeof(SvBond));
}

// In a drawing, plain orders fix the hydrogens, and so would leave a pin nothing to move.
static void reopen_around(SvMolecule *molecule, guint32 start) {
    g_auto(SvAdjacency) graph = sv_molecule_adjacency(molecule);
    g_autofree guint8 *marks = g_new0(guint8, graph.count);
    g_autofree guint32 *system = g_new(guint32, graph.count);
    for (guint32 atom = 0; atom < graph.count; atom++)
        SV_FOR_LINKS (link, &graph, atom)
            marks[atom] |= molecule->bonds[link->edge].order != SV_ORDER_SINGLE;
    guint32 count = molecule->is_flat ? sv_adjacency_flood(&graph, start, marks, 1, 2, system) : 0;
    for (guint32 i = 0; i < count; i++)
        SV_FOR_LINKS (link, &graph, system[i])
            if (marks[link->to] == 2 && !(molecule->bonds[link->edge].flags & SV_BOND_PINNED) &&
                molecule->bonds[link->edge].order != SV_ORDER_TRIPLE)
                molecule->bonds[link->edge].order = SV_ORDER_UNDECIDED;
}

void sv_edit_pin_bond(SvMolecule *molecule, guint32 number, SvOrder order) {
    SvBond *bond = &molecule->bonds[number];
    reopen_around(molecule, bond->atoms[0]);
    reopen_around(molecule, bond->atoms[1]);
    bond->order = order;
    bond->flags = order == SV_ORDER_UNDECIDED ? 0 : SV_BOND_PINNED;
}

void sv_edit_pin_charge(SvMolecule *molecule, guint32 number, gboolean is_pinned, int charge) {
    SvAtom *atom = &molecule->atoms[number];
    reopen_around(molecule, number);
    atom->flags = is_pinned ? SV_ATOM_PINNED : 0;
    atom->charge = (gint8)(is_pinned ? charge : 0);
}

void sv_edit_finish(SvMolecule *molecule) {
    if (!molecule->is_flat)
        return;
    molecule->lists_bonds = TRUE;
    molecule->has_total_charge = FALSE;
    molecule->multiplicity = 0;
    sv_molecule_imply_hydrogens(molecule);
}
