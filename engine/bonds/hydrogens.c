#include "engine/bonds/hydrogens.h"

guint8 *sv_hydrogens_find_suspects(const SvSkeleton *skeleton) {
    const SvAdjacency *graph = &skeleton->graph;
    const SvAtom *atoms = skeleton->molecule->atoms;
    guint8 *suspects = NULL;
    g_autofree guint8 *seen = g_new0(guint8, graph->count);
    g_autofree guint32 *fragment = g_new(guint32, graph->count);
    for (guint32 start = 0; start < graph->count; start++) {
        if (seen[start])
            continue;
        guint32 count = sv_adjacency_flood(graph, start, seen, FALSE, TRUE, fragment);
        gboolean has_hydrogen = FALSE, has_it_on_carbon = FALSE;
        for (guint32 i = 0; i < count && !has_it_on_carbon; i++) {
            if (atoms[fragment[i]].element != SV_H)
                continue;
            has_hydrogen = TRUE;
            SV_FOR_LINKS (link, graph, fragment[i])
                has_it_on_carbon |= atoms[link->to].element == SV_C;
        }
        for (guint32 i = 0; i < count && !has_it_on_carbon; i++) {
            guint element = atoms[fragment[i]].element;
            gboolean is_ion =
                count == 1 && (sv_element_is_metal(element) || sv_elements[element].electrons >= 7);
            if (has_hydrogen ? element != SV_C : is_ion)
                continue;
            suspects = suspects ? suspects : g_new0(guint8, graph->count);
            suspects[fragment[i]] = TRUE;
        }
    }
    return suspects;
}

// The sum of the orders that the lengths of an atom's bonds suggest.
static double apparent_valence(const SvSkeleton *skeleton, guint32 atom) {
    const SvMolecule *molecule = skeleton->molecule;
    double sum = 0;
    SV_FOR_LINKS (link, &skeleton->graph, atom) {
        SvBondLengths usual =
            sv_bond_lengths(molecule->atoms[atom].element, molecule->atoms[link->to].element);
        double length =
            sv_vector_length(sv_molecule_bond_vector(molecule, &molecule->bonds[link->edge], atom));
        double order = length < usual.twofold
                           ? 2 + (usual.twofold - length) / (usual.twofold - usual.triple)
                           : 1 + (usual.single - length) / (usual.single - usual.twofold);
        sum += CLAMP(order, 1, 3);
    }
    return sum;
}

static gboolean carbon_looks_short(const SvSkeleton *skeleton, guint32 atom) {
    const SvMolecule *molecule = skeleton->molecule;
    guint degree = sv_adjacency_degree(&skeleton->graph, atom);
    if (degree <= 1)
        return apparent_valence(skeleton, atom) < 2.2;
    // The pull is 0 on a flat or straight carbon, and about 1 where a hydrogen would be.
    SvVector pull = {};
    SV_FOR_LINKS (link, &skeleton->graph, atom)
        pull = sv_vector_add(pull, sv_vector_unit(sv_molecule_bond_vector(
                                       molecule, &molecule->bonds[link->edge], atom)));
    return degree < 4 && sv_vector_length(pull) > 0.75 &&
           apparent_valence(skeleton, atom) < (degree == 2 ? 3.7 : 3.4);
}

gboolean sv_hydrogens_look_missing(const SvSkeleton *skeleton, const guint8 *suspects) {
    for (guint32 number = 0; number < skeleton->graph.count; number++) {
        const SvAtom *atom = &skeleton->molecule->atoms[number];
        if (suspects[number] && atom->element == SV_C && !(atom->flags & SV_ATOM_BY_METAL) &&
            carbon_looks_short(skeleton, number))
            return TRUE;
    }
    return FALSE;
}

gboolean sv_hydrogens_check_shapes(const SvSkeleton *skeleton, GError **error) {
    SvMolecule *molecule = skeleton->molecule;
    gboolean has_fault = FALSE;
    for (guint32 number = 0; number < molecule->atom_count; number++) {
        SvAtom *atom = &molecule->atoms[number];
        if (atom->element != SV_C || atom->flags & (SV_ATOM_OPEN | SV_ATOM_BY_METAL))
            continue;
        gboolean is_strained = atom->unpaired > 2 && molecule->atom_count > 2;
        SV_FOR_LINKS (link, &skeleton->graph, number) {
            const SvBond *bond = &molecule->bonds[link->edge];
            guint other = molecule->atoms[link->to].element;
            is_strained |= bond->order > SV_ORDER_SINGLE && !(bond->flags & SV_BOND_PINNED) &&
                           other <= SV_O &&
                           sv_vector_length(sv_molecule_bond_vector(molecule, bond, number)) >
                               sv_bond_lengths(SV_C, other).single - 0.04;
        }
        if (is_strained && carbon_looks_short(skeleton, number)) {
            atom->flags |= SV_ATOM_AT_FAULT;
            has_fault = TRUE;
        }
    }
    return !has_fault || sv_molecule_blame(molecule,
                                           "the shape of these atoms shows that they lack "
                                           "hydrogens, though their neighbours have theirs",
                                           error);
}

gboolean sv_hydrogens_fit(const SvSkeleton *skeleton, const guint8 *suspects) {
    const SvMolecule *molecule = skeleton->molecule;
    guint32 unpaired = 0, count = 0;
    for (guint32 number = 0; number < molecule->atom_count; number++) {
        const SvAtom *atom = &molecule->atoms[number];
        if (!suspects[number] || atom->flags & SV_ATOM_BY_METAL)
            continue;
        count++;
        unpaired += atom->unpaired;
        double apparent = apparent_valence(skeleton, number), assigned = 0;
        SV_FOR_LINKS (link, &skeleton->graph, number)
            assigned += molecule->bonds[link->edge].order;
        // An anion on a full single bond is an alcohol or an amine, unless the total says
        // otherwise.
        gboolean is_doubtful_anion =
            !molecule->has_total_charge && atom->charge < 0 && apparent < 1.1;
        gboolean lacks_octet =
            atom->charge > 0 && assigned < sv_element_valence(atom->element, 0, 0);
        if (atom->unpaired > 1 || lacks_octet ||
            (atom->element <= SV_O &&
             (atom->charge < -1 || assigned - apparent > 0.9 || is_doubtful_anion)))
            return FALSE;
    }
    return unpaired <= 1 + count / 20;
}
