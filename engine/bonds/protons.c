// Where a stripped molecule has its charges. Geometry seldom tells, so groups are ranked by
// acidity.
#include "engine/bonds/stripped.h"

typedef struct {
    guint32 atom;
    int rank;      // the lowest goes first
    double radius; // from the centre, which breaks ties without regard to atom order
} Site;

static guint32 partner_by_double_bond(const SvSkeleton *skeleton, guint32 atom) {
    SV_FOR_LINKS (link, &skeleton->graph, atom)
        if (skeleton->molecule->bonds[link->edge].order > SV_ORDER_SINGLE)
            return link->to;
    return SV_NOBODY;
}

// Sulfonic and phosphoric acids, carboxylic acids, then enols and thiols, then the rest.
static int acid_rank(const SvSkeleton *skeleton, guint32 number) {
    const SvAtom *atoms = skeleton->molecule->atoms, *atom = &atoms[number];
    if (!atom->hydrogens || sv_elements[atom->element].electrons < 5)
        return -1;
    int rank = atom->element == SV_S ? 3 : 5;
    SV_FOR_LINKS (link, &skeleton->graph, number) {
        guint32 partner = partner_by_double_bond(skeleton, link->to);
        if (partner != SV_NOBODY && partner != number)
            rank = MIN(rank, atoms[partner].element != SV_O ? 3 : atoms[link->to].element == SV_C);
    }
    return rank + (atom->element == SV_N ? 4 : 0);
}

// Amidines and guanidines, plain amines, then other imines. Amides and anilines are no bases.
static int base_rank(const SvSkeleton *skeleton, guint32 number) {
    const SvAtom *atoms = skeleton->molecule->atoms;
    if (atoms[number].element != SV_N)
        return -1;
    guint32 partner = partner_by_double_bond(skeleton, number);
    guint nitrogens = 0, unsaturated = 0;
    SV_FOR_LINKS (link, &skeleton->graph, partner == SV_NOBODY ? number : partner) {
        nitrogens += atoms[link->to].element == SV_N;
        unsaturated += partner_by_double_bond(skeleton, link->to) != SV_NOBODY;
    }
    if (partner == SV_NOBODY)
        return unsaturated ? -1 : 1;
    return nitrogens > 1 && !skeleton->flat_sizes[number] ? 0 : 2;
}

static int compare_sites(gconstpointer a, gconstpointer b) {
    const Site *one = a, *other = b;
    return one->rank != other->rank ? one->rank - other->rank
                                    : (one->radius < other->radius) - (one->radius > other->radius);
}

static gboolean is_free(const SvAtom *atom) {
    return (atom->flags & (SV_ATOM_OPEN | SV_ATOM_HELD)) == SV_ATOM_OPEN && !atom->charge;
}

static void move_proton(SvAtom *atom, int change) {
    atom->hydrogens += change;
    atom->charge = (gint8)change;
}

// Nitro groups, N-oxides and azides.
static void balance_cations(const SvSkeleton *skeleton) {
    SvAtom *atoms = skeleton->molecule->atoms;
    for (guint32 cation = 0; cation < skeleton->graph.count; cation++) {
        gboolean is_unbalanced = atoms[cation].element == SV_N && atoms[cation].charge > 0;
        SV_FOR_LINKS (link, &skeleton->graph, cation) {
            SvAtom *other = &atoms[link->to];
            gboolean is_multiple = skeleton->molecule->bonds[link->edge].order > SV_ORDER_SINGLE;
            if (is_unbalanced && is_free(other) && other->hydrogens == 1 &&
                sv_adjacency_degree(&skeleton->graph, link->to) == 1 &&
                (other->element == SV_O || is_multiple)) {
                move_proton(other, -1);
                is_unbalanced = FALSE;
            }
        }
    }
}

gboolean sv_stripped_settle_protons(const SvSkeleton *skeleton) {
    SvMolecule *molecule = skeleton->molecule;
    balance_cations(skeleton);
    int missing =
        molecule->has_total_charge ? molecule->total_charge - sv_molecule_charge(molecule) : 0;
    if (!missing)
        return TRUE;
    SvVector centre = sv_molecule_centre(molecule);
    g_autoptr(GArray) sites = g_array_new(FALSE, FALSE, sizeof(Site));
    for (guint32 atom = 0; atom < molecule->atom_count; atom++) {
        Site site = {atom, (missing < 0 ? acid_rank : base_rank)(skeleton, atom),
                     sv_vector_length(sv_vector_subtract(molecule->atoms[atom].position, centre))};
        if (is_free(&molecule->atoms[atom]) && site.rank >= 0)
            g_array_append_val(sites, site);
    }
    if (sites->len < (guint)ABS(missing))
        return FALSE;
    g_array_sort(sites, compare_sites);
    for (int i = 0; i < ABS(missing); i++)
        move_proton(&molecule->atoms[g_array_index(sites, Site, i).atom], missing < 0 ? -1 : 1);
    return TRUE;
}
