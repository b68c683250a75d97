#include "engine/bonds/organometals.h"

// A carbon further than this past the sum of the radii is only near, as beside a chelating acid.
constexpr double MOST_CARBON_EXCESS = 0.2;

typedef struct {
    SvBond *bond;
    guint32 donor, metal;
    double excess;
} Candidate;

gboolean sv_element_is_organometal(guint element) {
    switch (element) {
    case 4:
    case 13:
    case 30:
    case 31:
    case 48:
    case 49:
    case 50:
    case 80:
    case 81:
    case 82:
    case 83: return TRUE;
    default: return FALSE;
    }
}

static int compare_excess(gconstpointer a, gconstpointer b) {
    const Candidate *one = a, *other = b;
    return (one->excess > other->excess) - (one->excess < other->excess);
}

// The shortest first. NULL when there is none.
static GArray *list_candidates(SvMolecule *molecule) {
    GArray *candidates = NULL;
    for (SvBond *bond = molecule->bonds; bond < molecule->bonds + molecule->bond_count; bond++) {
        if (bond->order != SV_ORDER_COORDINATE || bond->flags & SV_BOND_PINNED)
            continue;
        int end = sv_element_is_organometal(molecule->atoms[bond->atoms[1]].element);
        Candidate candidate = {bond, bond->atoms[!end], bond->atoms[end],
                               sv_molecule_bond_excess(molecule, bond)};
        if (!sv_element_is_organometal(molecule->atoms[candidate.metal].element))
            continue;
        candidates = candidates ? candidates : g_array_new(FALSE, FALSE, sizeof(Candidate));
        g_array_append_val(candidates, candidate);
    }
    if (candidates)
        g_array_sort(candidates, compare_excess);
    return candidates;
}

static gboolean has_room(const SvMolecule *molecule, const guint32 *degrees, guint32 atom) {
    return (int)degrees[atom] < sv_element_valence(molecule->atoms[atom].element, 0, 0);
}

static void make_covalent(SvMolecule *molecule, const GArray *candidates) {
    const Candidate *first = (const Candidate *)candidates->data, *end = first + candidates->len;
    g_autofree guint32 *degrees = g_new0(guint32, molecule->atom_count);
    g_autofree guint8 *is_organic = g_new0(guint8, molecule->atom_count);
    for (guint32 i = 0; i < molecule->bond_count; i++)
        for (int side = 0; side < 2 && sv_bond_is_covalent(&molecule->bonds[i]); side++)
            degrees[molecule->bonds[i].atoms[side]]++;
    for (const Candidate *c = first; c < end; c++) {
        guint donor = molecule->atoms[c->donor].element;
        is_organic[c->metal] |= (donor == SV_C || donor == SV_H) &&
                                c->excess < MOST_CARBON_EXCESS &&
                                has_room(molecule, degrees, c->donor);
    }
    for (const Candidate *c = first; c < end; c++) {
        if (!is_organic[c->metal] ||
            !(is_organic[c->donor] || has_room(molecule, degrees, c->donor)))
            continue;
        c->bond->order = SV_ORDER_SINGLE;
        degrees[c->donor]++;
        if (!is_organic[c->donor])
            molecule->atoms[c->donor].flags &= ~SV_ATOM_BY_METAL;
    }
}

void sv_organometals_bond(SvMolecule *molecule, guint32 first_new, gboolean wants_coordinate) {
    g_autoptr(GArray) candidates = molecule->is_flat ? NULL : list_candidates(molecule);
    if (!candidates)
        return;
    make_covalent(molecule, candidates);
    guint32 kept = 0;
    for (guint32 i = 0; i < molecule->bond_count; i++) {
        SvBond bond = molecule->bonds[i];
        if (i < first_new || bond.order != SV_ORDER_COORDINATE ||
            (wants_coordinate && !sv_element_is_metal(molecule->atoms[bond.atoms[0]].element)))
            molecule->bonds[kept++] = bond;
    }
    molecule->bond_count = kept;
}
