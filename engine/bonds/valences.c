// The states of an atom whose hydrogens are known. Each price is the step from the state above.
#include "engine/bonds/valences.h"

#include "engine/bonds/radicals.h"
#include "engine/bonds/stripped.h"

// What an angstrom on a multiple bond costs.
constexpr double LENGTH_WEIGHT = 12;

typedef struct {
    const SvSkeleton *skeleton;
    guint32 number;
    const SvAtom *atom;
    int used; // its valence with every free bond single
} Site;

void sv_valences_add_slot(SvValences *valences, double anion, double cation, double radical) {
    gint32 *prices = valences->prices[valences->slot_count++];
    prices[SV_AS_ANION] = SV_PRICE(anion);
    prices[SV_AS_CATION] = SV_PRICE(cation);
    prices[SV_AS_RADICAL] = SV_PRICE(radical);
    prices[SV_AS_HYDROGEN] = SV_PRICE_NEVER;
}

static void add_pair(SvValences *valences, double price) {
    valences->pair_price = SV_PRICE(price);
    sv_valences_add_slot(valences, SV_NEVER, SV_NEVER, SV_NEVER);
}

guint sv_skeleton_count_terminal(const SvSkeleton *skeleton, guint32 atom, guint element) {
    guint count = 0;
    SV_FOR_LINKS (link, &skeleton->graph, atom)
        count += skeleton->molecule->atoms[link->to].element == element &&
                 sv_adjacency_degree(&skeleton->graph, link->to) == 1;
    return count;
}

double sv_skeleton_angle(const SvSkeleton *skeleton, guint32 atom) {
    const SvMolecule *molecule = skeleton->molecule;
    const SvLink *links = skeleton->graph.links + skeleton->graph.first[atom];
    SvVector one = sv_molecule_bond_vector(molecule, &molecule->bonds[links[0].edge], atom);
    SvVector other = sv_molecule_bond_vector(molecule, &molecule->bonds[links[1].edge], atom);
    double cosine = sv_vector_dot(sv_vector_unit(one), sv_vector_unit(other));
    return acos(CLAMP(cosine, -1, 1)) * 180 / G_PI;
}

// As in an ylide.
static gboolean is_beside_ammonium(const Site *site) {
    const SvAdjacency *graph = &site->skeleton->graph;
    SV_FOR_LINKS (link, graph, site->number) {
        const SvAtom *other = &site->skeleton->molecule->atoms[link->to];
        if (other->element == SV_N && sv_adjacency_degree(graph, link->to) + other->hydrogens == 4)
            return TRUE;
    }
    return FALSE;
}

// A plain carbon is a radical sooner than an ion. Rings of three, five and seven favour the ion
// that makes them aromatic.
static void carbon_family(const Site *site, SvValences *valences) {
    guint rings = site->skeleton->ring_sizes ? site->skeleton->ring_sizes[site->number] : 0;
    gboolean steadies_anion = site->used == 1 || site->atom->flags & SV_ATOM_BY_METAL ||
                              rings == SV_RING_OF(5) || is_beside_ammonium(site);
    gboolean steadies_cation = rings == SV_RING_OF(3) || rings == SV_RING_OF(7);
    sv_valences_add_slot(valences, steadies_anion ? 8.5 : 11, steadies_cation ? 9.5 : 12, 10.5);
    if (site->used <= 2)
        add_pair(valences, site->atom->element == SV_C ? 21 : 9);
    while (valences->slot_count < 4 - site->used)
        sv_valences_add_slot(valences, 30, 30, 20);
}

// From the onium ion down, with an octet all the way.
static void octet_family(const Site *site, SvValences *valences, int top, double onium,
                         double anion) {
    valences->charge = 1;
    for (int below = 0; below < top - site->used; below++) {
        if (below == 0)
            sv_valences_add_slot(valences, -onium, SV_NEVER, top == 4 ? 12 : 9);
        else if (below == 1)
            sv_valences_add_slot(valences, anion, 24, 15);
        else
            sv_valences_add_slot(valences, site->atom->flags & SV_ATOM_BY_METAL ? 6 : 18, SV_NEVER,
                                 17);
    }
}

// Past the octet: a lone pair may open into two bonds, and one slot may become a charge.
static void hypervalent(SvValences *valences, int slots, double pair, double anion, double cation) {
    if (slots >= 2)
        add_pair(valences, pair);
    while (valences->slot_count < MIN(slots, SV_MOST_SLOTS) - 1)
        sv_valences_add_slot(valences, SV_NEVER, SV_NEVER, SV_NEVER);
    if (slots >= 1)
        sv_valences_add_slot(valences, anion, cation, 15);
}

// A nitro group is all but bound to have the cation, and with two neighbours it is straight.
static double ammonium_price(const Site *site) {
    const SvSkeleton *skeleton = site->skeleton;
    if (site->used == 3 && sv_skeleton_count_terminal(skeleton, site->number, SV_O) >= 2)
        return 0.5;
    gboolean is_bent = site->used == 2 && !skeleton->molecule->is_flat &&
                       sv_adjacency_degree(&skeleton->graph, site->number) == 2 &&
                       sv_skeleton_angle(skeleton, site->number) < 140;
    return is_bent ? 10 : 3;
}

// Without a total charge, the radical must cost less than the anion to be chosen.
static void favour_radical(const Site *site, SvValences *valences) {
    if (valences->slot_count >= 2 && sv_looks_like_radical(site->skeleton, site->number))
        valences->prices[1][SV_AS_RADICAL] = SV_PRICE(2.5);
}

static void nitrogen_family(const Site *site, SvValences *valences) {
    octet_family(site, valences, 4, ammonium_price(site), site->used == 1 ? 3.8 : 5);
    favour_radical(site, valences);
}

// Ozone and NO+ would otherwise pass for anions.
static void oxygen_family(const Site *site, SvValences *valences) {
    gboolean is_in_ozone = sv_skeleton_count_terminal(site->skeleton, site->number, SV_O) == 2;
    octet_family(site, valences, 3,
                 is_in_ozone || sv_looks_like_nitrosonium(site->skeleton, site->number) ? 1 : 8, 3);
    favour_radical(site, valences);
}

static void phosphorus_family(const Site *site, SvValences *valences) {
    if (site->used <= 2)
        octet_family(site, valences, 4, 5, 6);
    else if (site->used == 6)
        valences->charge = -1;
    else
        hypervalent(valences, 5 - site->used, -1, 14, site->used == 4 ? 3 : 5);
}

static void sulfur_family(const Site *site, SvValences *valences) {
    if (site->used <= 1) {
        octet_family(site, valences, 3, 10, 3);
    } else if (site->used == 2) {
        guint oxygens = sv_skeleton_count_terminal(site->skeleton, site->number, SV_O);
        valences->pair_price = SV_PRICE(oxygens == 2 ? -1 : oxygens ? -7 : -10);
        sv_valences_add_slot(valences, SV_NEVER, oxygens == 2 ? 6 : oxygens ? -1 : -3, 8);
        sv_valences_add_slot(valences, SV_NEVER, SV_NEVER, 10);
    } else {
        hypervalent(valences, 6 - site->used, -1, site->used == 5 ? 4 : 16,
                    site->used == 5 ? 6 : 4);
    }
}

// A halogen has as many double bonds as oxygens to take them. With an even valence it is an anion
// among other halogens, as in triiodide, and otherwise a cation.
static void halogen_family(const Site *site, SvValences *valences) {
    if (site->used == 0) {
        sv_valences_add_slot(valences, 2, SV_NEVER, 15);
        return;
    }
    int electrons = sv_elements[site->atom->element].electrons, halogens = 0;
    int oxygens = (int)sv_skeleton_count_terminal(site->skeleton, site->number, SV_O);
    SV_FOR_LINKS (link, &site->skeleton->graph, site->number)
        halogens += sv_elements[site->skeleton->molecule->atoms[link->to].element].electrons == 7;
    int slots = MIN(oxygens, electrons - site->used);
    slots -= (site->used + slots + electrons) % 2;
    if (slots < 0)
        valences->charge = halogens == site->used ? -1 : 1;
    else
        hypervalent(valences, slots, 1, SV_NEVER, 9);
}

static void boron_family(const Site *site, SvValences *valences) {
    valences->charge = -1;
    for (int below = 0; below < 4 - site->used; below++)
        sv_valences_add_slot(valences, SV_NEVER, below ? 14 : -3, below ? 15 : 12);
}

// An atom whose charge is held is like the neutral one with as many electrons.
static gboolean with_held_charge(const Site *site, SvValences *valences) {
    const SvAtom *atom = site->atom;
    int electrons = sv_elements[atom->element].electrons - atom->charge;
    int slots = sv_element_valence(atom->element, atom->charge, site->used) - site->used;
    valences->charge = atom->charge;
    if (atom->element > SV_NE && site->used > 1 && site->used + slots + 2 <= electrons &&
        slots + 2 <= SV_MOST_SLOTS)
        hypervalent(valences, 2, -1, SV_NEVER, SV_NEVER);
    for (int i = 0; i < slots; i++)
        sv_valences_add_slot(valences, SV_NEVER, SV_NEVER, 15);
    int lone = electrons - site->used - slots;
    return lone >= 0 && lone % 2 == 0 && electrons <= 8 &&
           (atom->element > SV_NE ||
            site->used + slots + lone / 2 <= (atom->element == SV_H ? 1 : 4));
}

static gboolean with_free_charge(const Site *site, SvValences *valences) {
    int electrons = sv_elements[site->atom->element].electrons, used = site->used;
    gboolean is_heavy = site->atom->element > SV_NE;
    if (used > (is_heavy ? MAX(electrons, 6) : electrons == 1 ? 1 : MIN(4, 9 - electrons)))
        return FALSE;
    if (electrons == 1 && !used)
        sv_valences_add_slot(valences, site->atom->flags & SV_ATOM_BY_METAL ? 4 : 12, 12, 11);
    else if (electrons == 3)
        boron_family(site, valences);
    else if (electrons == 4 && used < 4)
        carbon_family(site, valences);
    else if (electrons == 4)
        valences->charge = (gint8)(4 - used);
    else if (electrons == 5)
        is_heavy ? phosphorus_family(site, valences) : nitrogen_family(site, valences);
    else if (electrons == 6)
        is_heavy ? sulfur_family(site, valences) : oxygen_family(site, valences);
    else if (electrons == 7 || (electrons == 8 && used))
        halogen_family(site, valences);
    return TRUE;
}

gboolean sv_valences_of(const SvSkeleton *skeleton, guint32 number, SvValences *valences) {
    const SvMolecule *molecule = skeleton->molecule;
    const SvAtom *atom = &molecule->atoms[number];
    Site site = {skeleton, number, atom, atom->flags & SV_ATOM_OPEN ? 0 : atom->hydrogens};
    int free_bonds = 0;
    SV_FOR_LINKS (link, &skeleton->graph, number) {
        guint order = molecule->bonds[link->edge].order;
        site.used += order == SV_ORDER_UNDECIDED ? 1 : (int)order;
        free_bonds += order == SV_ORDER_UNDECIDED;
    }
    valences->slot_count = valences->charge = 0;
    valences->pair_price = SV_PRICE_NEVER;
    gboolean is_sound =
        (atom->flags & SV_ATOM_HELD ? with_held_charge : with_free_charge)(&site, valences);
    if (is_sound && atom->flags & SV_ATOM_OPEN)
        sv_stripped_valences(skeleton, number, site.used, valences);
    valences->first_usable = MAX(0, valences->slot_count - 2 * free_bonds);
    return is_sound;
}

SvWay sv_valences_cheapest_way(const SvValences *valences, guint slot) {
    SvWay cheapest = 0;
    for (SvWay way = 1; way < SV_WAYS; way++)
        cheapest = valences->prices[slot][way] < valences->prices[slot][cheapest] ? way : cheapest;
    return cheapest;
}

guint sv_valences_need(const SvValences *valences) {
    guint need = 0;
    for (guint slot = valences->pair_price < 0 ? 2 : 0; slot < valences->slot_count; slot++)
        need += valences->prices[slot][sv_valences_cheapest_way(valences, slot)] > 0;
    return need;
}

// Its bond is seldom double, though that would save a charge.
static gboolean is_n_oxide(const SvSkeleton *skeleton, const SvBond *bond) {
    const SvAtom *atoms = skeleton->molecule->atoms;
    int end = atoms[bond->atoms[1]].element == SV_N;
    guint32 nitrogen = bond->atoms[end], oxygen = bond->atoms[!end];
    return atoms[nitrogen].element == SV_N && atoms[oxygen].element == SV_O &&
           sv_adjacency_degree(&skeleton->graph, nitrogen) == 3 &&
           sv_adjacency_degree(&skeleton->graph, oxygen) == 1 &&
           sv_skeleton_count_terminal(skeleton, nitrogen, SV_O) == 1;
}

gint32 sv_bond_price(const SvSkeleton *skeleton, guint32 number) {
    const SvMolecule *molecule = skeleton->molecule;
    const SvBond *bond = &molecule->bonds[number];
    const SvAtom *one = &molecule->atoms[bond->atoms[0]], *other = &molecule->atoms[bond->atoms[1]];
    if ((one->flags | other->flags) & SV_ATOM_OPEN)
        return sv_stripped_bond_price(skeleton, number);
    if (molecule->is_flat)
        return 0;
    double excess = sv_vector_length(sv_molecule_bond_vector(molecule, bond, bond->atoms[0])) -
                    sv_bond_lengths(one->element, other->element).even;
    return SV_PRICE(LENGTH_WEIGHT * CLAMP(excess, -0.15, 0.2) +
                    (is_n_oxide(skeleton, bond) ? 4 : 0));
}
