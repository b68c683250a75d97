// A price here is the evidence for a double bond, roughly as the logarithm of its odds.
#include "engine/bonds/stripped.h"

#include "engine/bonds/rings.h"

constexpr double STRAIGHT_DEGREES = 155;
constexpr double HALF_FLAT_DEGREES = 348; // the sum of the angles at a carbon, between sp3 and sp2
constexpr double CHAIN_DEGREES = 112.5;   // at a saturated carbon with two neighbours
constexpr double LENGTH_WEIGHT = 32;      // for an angstrom
constexpr double CERTAIN = 100;

static SvVector along(const SvSkeleton *skeleton, guint32 bond, guint32 from) {
    return sv_molecule_bond_vector(skeleton->molecule, &skeleton->molecule->bonds[bond], from);
}

// A saturated ring of five can be flat too, but its bonds are long.
static gboolean is_flat_ring(const SvSkeleton *skeleton, const SvRing *ring) {
    const SvAtom *atoms = skeleton->molecule->atoms;
    double torsions = 0, excess = 0;
    if (ring->size < 5 || ring->size > 6 || skeleton->molecule->is_flat)
        return FALSE;
    for (guint i = 0; i < ring->size; i++) {
        guint next = (i + 1) % ring->size, last = (i + 2) % ring->size;
        if (sv_adjacency_degree(&skeleton->graph, ring->atoms[i]) > 3)
            return FALSE;
        SvVector back = along(skeleton, ring->bonds[i], ring->atoms[next]);
        torsions += sv_vector_torsion(back, along(skeleton, ring->bonds[next], ring->atoms[next]),
                                      along(skeleton, ring->bonds[last], ring->atoms[last]));
        excess +=
            sv_vector_length(back) -
            sv_bond_lengths(atoms[ring->atoms[i]].element, atoms[ring->atoms[next]].element).even;
    }
    return torsions / ring->size < (ring->size == 5 ? 8 : 9) && excess / ring->size < 0.075;
}

static guint traits_of(const SvSkeleton *skeleton, const SvRing *ring) {
    for (guint i = 0; i < ring->size; i++) {
        guint32 atom = ring->atoms[i];
        guint electrons = sv_elements[skeleton->molecule->atoms[atom].element].electrons;
        if (ring->size == 5 && electrons + sv_adjacency_degree(&skeleton->graph, atom) == 8)
            return SV_RING_WITH_DONOR;
        if (ring->size == 6 && sv_skeleton_count_terminal(skeleton, atom, SV_O))
            return SV_RING_WITH_OXYGEN;
    }
    return 0;
}

void sv_skeleton_find_rings(SvSkeleton *skeleton) {
    if (skeleton->ring_sizes)
        return;
    g_autoptr(GArray) rings = sv_rings_find(&skeleton->graph, NULL, 7);
    skeleton->ring_sizes = g_new0(guint8, 2 * skeleton->graph.count + 1);
    skeleton->flat_sizes = skeleton->ring_sizes + skeleton->graph.count;
    for (guint i = 0; i < rings->len; i++) {
        const SvRing *ring = &g_array_index(rings, SvRing, i);
        guint flat =
            is_flat_ring(skeleton, ring) ? SV_RING_OF(ring->size) | traits_of(skeleton, ring) : 0;
        for (guint k = 0; k < ring->size; k++) {
            skeleton->ring_sizes[ring->atoms[k]] |= SV_RING_OF(ring->size);
            skeleton->flat_sizes[ring->atoms[k]] |= flat;
        }
    }
}

// The angle at an atom with two neighbours, or the sum of the angles at one with three.
static double angle_sum(const SvSkeleton *skeleton, guint32 atom) {
    double sum = 0;
    SV_FOR_LINKS (link, &skeleton->graph, atom)
        for (const SvLink *other = link + 1; other < link_end; other++)
            sum += sv_vector_angle(along(skeleton, link->edge, atom),
                                   along(skeleton, other->edge, atom));
    return sum;
}

static gboolean is_straight(const SvSkeleton *skeleton, guint32 atom) {
    return sv_adjacency_degree(&skeleton->graph, atom) == 2 && !skeleton->molecule->is_flat &&
           angle_sum(skeleton, atom) > STRAIGHT_DEGREES;
}

// Whether a terminal atom may have a triple bond: at the end of a straight line, or very short.
static gboolean may_be_triple(const SvSkeleton *skeleton, guint32 atom) {
    const SvAdjacency *graph = &skeleton->graph;
    if (sv_adjacency_degree(graph, atom) != 1 || skeleton->molecule->is_flat)
        return FALSE;
    SvLink link = graph->links[graph->first[atom]];
    const SvAtom *atoms = skeleton->molecule->atoms;
    SvBondLengths lengths = sv_bond_lengths(atoms[atom].element, atoms[link.to].element);
    return (is_straight(skeleton, link.to) || sv_adjacency_degree(graph, link.to) == 1) &&
           sv_vector_length(along(skeleton, link.edge, atom)) < lengths.twofold - 0.03;
}

static double carbon_evidence(const SvSkeleton *skeleton, guint32 atom) {
    guint degree = sv_adjacency_degree(&skeleton->graph, atom);
    guint rings = skeleton->ring_sizes[atom], flat = skeleton->flat_sizes[atom];
    if (degree <= 1)
        return 0;
    double angles = angle_sum(skeleton, atom);
    if (degree == 3) {
        // The angles of a small ring are narrow whatever the carbon is.
        double middle = HALF_FLAT_DEGREES - (rings & SV_RING_OF(3)   ? 25
                                             : rings & SV_RING_OF(4) ? 4
                                                                     : 0);
        return CLAMP(0.3 * (angles - middle), -9, 7) + (flat ? 2 : 0);
    }
    if (flat)
        return flat & SV_RING_OF(6) ? 5 : 2.5;
    if (rings & (SV_RING_OF(3) | SV_RING_OF(4) | SV_RING_OF(5)))
        return 0;
    return CLAMP(0.15 * (angles - CHAIN_DEGREES), -2.5, 2);
}

static double nitrogen_evidence(const SvSkeleton *skeleton, guint32 atom) {
    guint flat = skeleton->flat_sizes[atom];
    if (sv_adjacency_degree(&skeleton->graph, atom) == 1)
        return 0;
    if (flat & SV_RING_OF(6))
        return flat & SV_RING_WITH_OXYGEN ? -1 : 1.5;
    return flat & SV_RING_WITH_DONOR ? 2.5 : flat ? 0.5 : -1;
}

static gboolean is_beside_nitrogen(const SvSkeleton *skeleton, guint32 atom) {
    SV_FOR_LINKS (link, &skeleton->graph, atom)
        if (skeleton->molecule->atoms[link->to].element == SV_N)
            return TRUE;
    return FALSE;
}

// For the first double bond. In a drawing, a chain's end is the last to get one, and a nitrogen
// among carbons gets one only when they need it.
static double evidence(const SvSkeleton *skeleton, guint32 atom) {
    guint element = skeleton->molecule->atoms[atom].element;
    gboolean is_terminal = sv_adjacency_degree(&skeleton->graph, atom) <= 1;
    if (skeleton->molecule->is_flat && element == SV_N)
        return is_beside_nitrogen(skeleton, atom) ? 1 : -0.3;
    if (skeleton->molecule->is_flat)
        return element == SV_C ? (is_terminal ? 2 : 4) : is_terminal ? 2.2 : 1;
    if (is_straight(skeleton, atom))
        return 8;
    switch (sv_elements[element].electrons) {
    case 4: return element == SV_C ? carbon_evidence(skeleton, atom) : -3;
    case 5: return nitrogen_evidence(skeleton, atom);
    case 6: return 1.5;
    default: return -3;
    }
}

// Nitro groups and azides have a cation for certain, and a flat nitrogen may.
static double onium_price(const SvSkeleton *skeleton, guint32 atom) {
    guint degree = sv_adjacency_degree(&skeleton->graph, atom);
    if ((degree == 3 && sv_skeleton_count_terminal(skeleton, atom, SV_O) >= 2) ||
        is_straight(skeleton, atom))
        return -4;
    if (degree < 3)
        return CERTAIN;
    const SvMolecule *molecule = skeleton->molecule;
    double price = molecule->has_total_charge && molecule->total_charge > 0 ? 1.5 : 4;
    return molecule->is_flat ? 6 : price + MAX(0, 354 - angle_sum(skeleton, atom));
}

static void add_hydrogen_slot(SvValences *valences, double price) {
    sv_valences_add_slot(valences, SV_NEVER, SV_NEVER, SV_NEVER);
    valences->prices[valences->slot_count - 1][SV_AS_HYDROGEN] = SV_PRICE(price);
}

// Sulfones and phosphates are far commoner than what long bonds to their oxygens would suggest,
// and onium ions than ylides.
static void favour_oxides(const SvSkeleton *skeleton, guint32 atom, SvValences *valences) {
    guint oxygens = sv_skeleton_count_terminal(skeleton, atom, SV_O);
    if (!valences->slot_count || skeleton->molecule->atoms[atom].element <= SV_NE)
        return;
    valences->prices[valences->slot_count - 1][SV_AS_CATION] += SV_PRICE(oxygens ? 10 : -3);
    if (oxygens >= 2 && valences->slot_count == 2)
        valences->pair_price = SV_PRICE(12);
}

void sv_stripped_valences(const SvSkeleton *skeleton, guint32 number, int used,
                          SvValences *valences) {
    const SvAtom *atom = &skeleton->molecule->atoms[number];
    gboolean is_held = atom->flags & SV_ATOM_HELD;
    int charge = is_held ? atom->charge : 0, electrons = sv_elements[atom->element].electrons;
    int room = sv_element_valence(atom->element, charge, 0) - used;
    gboolean is_amine = atom->element == SV_N && !is_held && room >= 0;
    // Sulfoxides, phosphates and halides have no hydrogens to guess. Oxonium and thionium ions are
    // rare, and take a flat ring of six to be believed.
    gboolean is_ether = room == 0 && electrons == 6 && !is_held &&
                        !(skeleton->flat_sizes[number] & SV_RING_OF(6)) &&
                        !sv_skeleton_count_terminal(skeleton, number, SV_O);
    if ((room <= 0 && !is_amine && !is_ether) || (electrons == 7 && !used)) {
        favour_oxides(skeleton, number, valences);
        return;
    }
    *valences = (SvValences){.charge = (gint8)(charge + is_amine), .pair_price = SV_PRICE_NEVER};
    if (is_amine)
        sv_valences_add_slot(valences, -onium_price(skeleton, number), SV_NEVER, SV_NEVER);
    gboolean takes_two = is_straight(skeleton, number) || may_be_triple(skeleton, number);
    gboolean has_one = used > (int)sv_adjacency_degree(&skeleton->graph, number);
    double price = has_one && !takes_two ? -CERTAIN : evidence(skeleton, number);
    for (int left = room; left > 0; left--)
        add_hydrogen_slot(valences, left <= 1 + takes_two ? price : -CERTAIN);
}

// How far the neighbours on the two sides are from one plane, in degrees.
static double twist(const SvSkeleton *skeleton, guint32 number) {
    const guint32 *ends = skeleton->molecule->bonds[number].atoms;
    if (is_straight(skeleton, ends[0]) || is_straight(skeleton, ends[1]))
        return 0;
    double sum = 0, count = 0;
    SvVector hinge = along(skeleton, number, ends[0]);
    SV_FOR_LINKS (near, &skeleton->graph, ends[0])
        SV_FOR_LINKS (far, &skeleton->graph, ends[1]) {
            if (near->edge == number || far->edge == number)
                continue;
            double torsion = sv_vector_torsion(along(skeleton, near->edge, ends[0]), hinge,
                                               along(skeleton, far->edge, ends[1]));
            sum += MIN(torsion, 180 - torsion);
            count++;
        }
    return count > 0 ? sum / count : 0;
}

gint32 sv_stripped_bond_price(const SvSkeleton *skeleton, guint32 number) {
    const SvMolecule *molecule = skeleton->molecule;
    guint32 one = molecule->bonds[number].atoms[0], other = molecule->bonds[number].atoms[1];
    guint first = molecule->atoms[one].element, second = molecule->atoms[other].element;
    if (molecule->is_flat) {
        guint shared = skeleton->ring_sizes[one] & skeleton->ring_sizes[other];
        return SV_PRICE(shared & SV_RING_OF(6) ? 0 : shared ? 0.2 : 2.5);
    }
    double excess =
        sv_vector_length(along(skeleton, number, one)) - sv_bond_lengths(first, second).even;
    double price = LENGTH_WEIGHT * CLAMP(excess, -0.16, 0.25);
    // Inside a flat ring only a long bond says much, and a double bond that leaves one costs it its
    // sextet.
    if (skeleton->flat_sizes[one] & skeleton->flat_sizes[other])
        price -= 0.5 * MIN(price, 2);
    else if (skeleton->flat_sizes[one] | skeleton->flat_sizes[other])
        price += first == SV_O || second == SV_O ? 0.5 : 1;
    if (MAX(first, second) <= SV_O) {
        double strain = 0.15 * (twist(skeleton, number) - 20);
        price += CLAMP(strain, 0, 8);
    }
    return SV_PRICE(price);
}
