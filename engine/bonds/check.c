#include "engine/bonds/check.h"

static gboolean has_sound_shell(const SvAtom *atom, int valence) {
    int electrons = sv_elements[atom->element].electrons;
    int paired = electrons - atom->charge - valence - atom->unpaired;
    int orbitals = valence + paired / 2 + (atom->unpaired + 1) / 2;
    return !electrons || (paired >= 0 && paired % 2 == 0 &&
                          orbitals <= (atom->element == SV_H    ? 1
                                       : atom->element <= SV_NE ? 4
                                                                : 8));
}

gboolean sv_molecule_check(const SvMolecule *molecule, GError **error) {
    g_autofree int *valences = g_new0(int, molecule->atom_count);
    for (guint32 i = 0; i < molecule->bond_count; i++) {
        const SvBond *bond = &molecule->bonds[i];
        if (!sv_bond_is_covalent(bond))
            continue;
        if (bond->order > SV_ORDER_TRIPLE)
            return sv_fail(error, SV_ERROR_CHECK, "the bond of atoms %u and %u got no sound order",
                           bond->atoms[0] + 1, bond->atoms[1] + 1);
        valences[bond->atoms[0]] += bond->order;
        valences[bond->atoms[1]] += bond->order;
    }
    int charge = 0;
    gint64 electrons = 0;
    for (guint32 i = 0; i < molecule->atom_count; i++) {
        const SvAtom *atom = &molecule->atoms[i];
        charge += atom->charge;
        electrons += atom->element + atom->hydrogens - atom->charge;
        if (!has_sound_shell(atom, valences[i] + atom->hydrogens))
            return sv_fail(error, SV_ERROR_CHECK, "the electrons of %s%u do not add up",
                           sv_elements[atom->element].symbol, i + 1);
    }
    if (molecule->multiplicity &&
        ((electrons + molecule->multiplicity) % 2 == 0 || sv_molecule_lacks_unpaired(molecule)))
        return sv_fail(error, SV_ERROR_CHECK, "the electrons do not give the multiplicity %d",
                       molecule->multiplicity);
    return !molecule->has_total_charge || charge == molecule->total_charge ||
           sv_fail(error, SV_ERROR_CHECK, "the charges add up to %d, not %d", charge,
                   molecule->total_charge);
}
