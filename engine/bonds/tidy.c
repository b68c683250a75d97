// Springs between neighbours and between second neighbours, relaxed one at a time.
#include "engine/bonds/tidy.h"

#include "engine/bonds/rings.h"

enum { MOST_ROUNDS = 600, MOST_SPRING_MOVES = 30000000, MOST_ATOMS_TO_REPEL = 300 };

typedef struct {
    guint32 ends[2];
    double length, stiffness;
} Spring;

static double usual_length(const SvMolecule *molecule, const SvBond *bond) {
    guint one = molecule->atoms[bond->atoms[0]].element,
          other = molecule->atoms[bond->atoms[1]].element;
    SvBondLengths lengths = sv_bond_lengths(one, other);
    if (molecule->is_flat)
        return one == SV_H || other == SV_H ? 1 : SV_DRAWN_BOND;
    if (one == SV_H || other == SV_H)
        return lengths.single;
    if (bond->order > SV_ORDER_TRIPLE || bond->flags & SV_BOND_AROMATIC)
        return lengths.even;
    return bond->order == SV_ORDER_TRIPLE   ? lengths.triple
           : bond->order == SV_ORDER_DOUBLE ? lengths.twofold
                                            : lengths.single;
}

// In radians, for neighbours that share no ring.
static double usual_angle(const SvMolecule *molecule, const SvAdjacency *graph, guint32 atom) {
    guint degree = sv_adjacency_degree(graph, atom), extra = 0, open = 0;
    SV_FOR_LINKS (link, graph, atom) {
        guint order = molecule->bonds[link->edge].order;
        extra += order <= SV_ORDER_TRIPLE ? order - 1 : 0;
        open += order > SV_ORDER_TRIPLE;
    }
    if (degree == 2 && extra == 2 && molecule->atoms[atom].element <= SV_NE)
        return G_PI;
    return degree <= 3 && (extra || open || molecule->is_flat) ? 2 * G_PI / 3 : acos(-1.0 / 3);
}

static void add_angle(const SvMolecule *molecule, const SvLink *one, const SvLink *other,
                      double angle, double stiffness, GArray *springs) {
    double a = usual_length(molecule, &molecule->bonds[one->edge]),
           b = usual_length(molecule, &molecule->bonds[other->edge]);
    g_array_append_vals(
        springs,
        &(Spring){{one->to, other->to}, sqrt(a * a + b * b - 2 * a * b * cos(angle)), stiffness},
        1);
}

// A drawn ring, or a flat one, is a regular polygon. Gives the sizes of the rings at each bond.
static guint8 *add_rings(const SvMolecule *molecule, const SvAdjacency *graph, GArray *springs) {
    guint8 *sizes = g_new0(guint8, molecule->bond_count + 1);
    g_autoptr(GArray) rings = sv_rings_find(graph, NULL, molecule->is_flat ? SV_LARGEST_RING : 6);
    for (guint i = 0; i < rings->len; i++) {
        const SvRing *ring = &g_array_index(rings, SvRing, i);
        for (guint k = 0; k < ring->size; k++) {
            guint next = (k + 1) % ring->size, last = (k + 2) % ring->size;
            double angle = G_PI - 2 * G_PI / ring->size;
            if (!molecule->is_flat)
                angle = MIN(angle, usual_angle(molecule, graph, ring->atoms[next]));
            add_angle(molecule, &(SvLink){ring->atoms[k], ring->bonds[k]},
                      &(SvLink){ring->atoms[last], ring->bonds[next]}, angle, 0.4, springs);
            sizes[ring->bonds[k]] |= 1 << (ring->size - 3);
        }
    }
    return sizes;
}

static GArray *make_springs(const SvMolecule *molecule, const SvAdjacency *graph) {
    GArray *springs = g_array_new(FALSE, FALSE, sizeof(Spring));
    g_autofree guint8 *ring_sizes = add_rings(molecule, graph, springs);
    for (guint32 atom = 0; atom < graph->count; atom++) {
        double angle = usual_angle(molecule, graph, atom);
        SV_FOR_LINKS (link, graph, atom) {
            const SvBond *bond = &molecule->bonds[link->edge];
            if (atom < link->to && !sv_bond_crosses_cell(bond))
                g_array_append_vals(
                    springs, &(Spring){{atom, link->to}, usual_length(molecule, bond), 0.5}, 1);
            for (const SvLink *other = link + 1; other < link_end; other++)
                if (!(ring_sizes[link->edge] & ring_sizes[other->edge]) &&
                    !sv_bond_crosses_cell(bond) &&
                    !sv_bond_crosses_cell(&molecule->bonds[other->edge]))
                    add_angle(molecule, link, other, angle, 0.1, springs);
        }
    }
    return springs;
}

static void pull(SvMolecule *molecule, Spring spring, gboolean only_apart) {
    SvVector *one = &molecule->atoms[spring.ends[0]].position,
             *other = &molecule->atoms[spring.ends[1]].position;
    SvVector along = sv_vector_subtract(*other, *one);
    if (only_apart && sv_vector_dot(along, along) > spring.length * spring.length)
        return;
    double length = sv_vector_length(along), move = (length - spring.length) * spring.stiffness / 2;
    along = length > 1e-6 ? sv_vector_scale(along, 1 / length) : sv_vector(0.6, 0.8, 0);
    *one = sv_vector_step(*one, along, move);
    *other = sv_vector_step(*other, along, -move);
}

void sv_tidy(SvMolecule *molecule) {
    g_auto(SvAdjacency) graph = sv_molecule_adjacency(molecule);
    g_autoptr(GArray) springs = make_springs(molecule, &graph);
    guint rounds = MIN(MOST_ROUNDS, MOST_SPRING_MOVES / (springs->len + 1));
    for (guint round = 0; round < rounds; round++) {
        // The springs weaken, so that the order in which they are visited leaves no trace.
        double strength = MIN(1, 4 * (1 - (double)round / rounds));
        for (guint i = 0; i < springs->len; i++) {
            Spring spring = g_array_index(springs, Spring, i);
            spring.stiffness *= strength;
            pull(molecule, spring, FALSE);
        }
        for (guint32 a = 0;
             a < graph.count && graph.count <= MOST_ATOMS_TO_REPEL && round < rounds * 3 / 4; a++)
            for (guint32 b = 0; b < a; b++) {
                int light =
                    (molecule->atoms[a].element == SV_H) + (molecule->atoms[b].element == SV_H);
                if (sv_adjacency_edge(&graph, a, b) == SV_NOBODY)
                    pull(molecule, (Spring){{a, b}, 2.2 - 0.3 * light, 0.05}, TRUE);
            }
    }
}

// Of many directions, the one whose angles to those taken are nearest to `angle`; in the plane, the
// one that is furthest from them all.
static SvVector best_direction(const SvVector *taken, guint count, gboolean is_flat, double angle) {
    enum { TRIES = 720 };
    SvVector best = {};
    double least = INFINITY;
    for (int i = 0; i < TRIES; i++) {
        double z = is_flat ? 0 : 1 - (2.0 * i + 1) / TRIES,
               turn = is_flat ? G_PI / 6 + 2 * G_PI * i / TRIES : i * 2.399963;
        SvVector direction = sv_vector(sqrt(1 - z * z) * cos(turn), sqrt(1 - z * z) * sin(turn), z);
        double strain = 0;
        for (guint k = 0; k < count; k++) {
            double cosine = sv_vector_dot(direction, taken[k]);
            strain += is_flat && count > 1 ? 1 / (1.01 - cosine)
                                           : (cosine - cos(angle)) * (cosine - cos(angle));
        }
        best = strain < least - 1e-9 ? direction : best;
        least = MIN(least, strain);
    }
    return best;
}

enum { MOST_DIRECTIONS = 12 };

static guint list_directions(const SvMolecule *molecule, const SvAdjacency *graph, guint32 atom,
                             SvVector *taken) {
    guint count = 0;
    SV_FOR_LINKS (link, graph, atom)
        if (count < MOST_DIRECTIONS)
            taken[count++] = sv_vector_unit(
                sv_molecule_bond_vector(molecule, &molecule->bonds[link->edge], atom));
    return count;
}

// A chain goes on in a zigzag: the new bond is parallel to the one before last.
static SvVector next_direction(const SvMolecule *molecule, const SvAdjacency *graph, guint32 atom,
                               const SvVector *taken, guint count, double angle) {
    SvVector before[MOST_DIRECTIONS];
    guint before_count =
        count == 1 && sv_adjacency_degree(graph, atom) == 1
            ? list_directions(molecule, graph, graph->links[graph->first[atom]].to, before)
            : 0;
    for (guint i = 0; i < before_count; i++) {
        SvVector aside = sv_vector_step(before[i], taken[0], -sv_vector_dot(before[i], taken[0]));
        if (sv_vector_length(aside) > 0.1)
            return sv_vector_step(sv_vector_scale(taken[0], cos(angle)), sv_vector_unit(aside),
                                  -sin(angle));
    }
    return best_direction(taken, count, molecule->is_flat, angle);
}

SvVector sv_roomiest_direction(const SvMolecule *molecule, guint32 atom) {
    g_auto(SvAdjacency) graph = sv_molecule_adjacency(molecule);
    SvVector taken[MOST_DIRECTIONS];
    guint count = list_directions(molecule, &graph, atom, taken);
    return next_direction(molecule, &graph, atom, taken, count, 2 * G_PI / 3);
}

void sv_add_hydrogens(SvMolecule *molecule) {
    g_auto(SvAdjacency) graph = sv_molecule_adjacency(molecule);
    for (guint32 atom = 0; atom < graph.count; atom++) {
        SvVector taken[MOST_DIRECTIONS];
        guint count = list_directions(molecule, &graph, atom, taken), extra = 0;
        SV_FOR_LINKS (link, &graph, atom)
            extra += molecule->bonds[link->edge].order - 1;
        gboolean is_planar =
            molecule->is_flat || extra || molecule->atoms[atom].flags & SV_ATOM_AROMATIC;
        double angle = extra == 2 ? G_PI : is_planar ? 2 * G_PI / 3 : acos(-1.0 / 3);
        for (; molecule->atoms[atom].hydrogens && count < MOST_DIRECTIONS;
             molecule->atoms[atom].hydrogens--) {
            taken[count] =
                count == 2 && is_planar && !molecule->is_flat
                    ? sv_vector_unit(sv_vector_step(sv_vector_scale(taken[0], -1), taken[1], -1))
                    : next_direction(molecule, &graph, atom, taken, count, angle);
            double length =
                molecule->is_flat ? 1 : sv_bond_lengths(molecule->atoms[atom].element, SV_H).single;
            sv_molecule_add_atom(
                molecule, SV_H,
                sv_vector_step(molecule->atoms[atom].position, taken[count++], length));
            sv_molecule_add_bond(molecule, atom, molecule->atom_count - 1, SV_ORDER_SINGLE);
        }
        molecule->atoms[atom].flags &= ~SV_ATOM_OPEN;
    }
}
