#include "engine/bonds/stereo.h"

#include "engine/bonds/rings.h"
#include "kernels/runtime/random.h"

// Differences further away than this many bonds are not seen.
enum { MOST_ROUNDS = 64, MOST_REFINEMENTS = 20000000 };

SvVector sv_stereo_direction(const SvMolecule *molecule, guint32 number, guint32 from) {
    const SvBond *bond = &molecule->bonds[number];
    SvVector direction = sv_vector_unit(sv_molecule_bond_vector(molecule, bond, from));
    if (molecule->is_flat && bond->atoms[0] == from)
        direction.z = (bond->wedge == SV_WEDGE_UP) - (bond->wedge == SV_WEDGE_DOWN);
    return direction;
}

// Bonds that may resonate count alike, so that the classes do not depend on the Kekulé structure:
// an atom's hydrogens and neighbours already tell its unsaturation.
static guint64 *refine_classes(const SvMolecule *molecule, const SvAdjacency *graph,
                               const guint8 *in_ring) {
    guint32 count = molecule->atom_count;
    guint64 *classes = g_new(guint64, count + 1);
    g_autofree guint64 *before = g_new(guint64, count + 1);
    for (guint32 i = 0; i < count; i++) {
        const SvAtom *atom = &molecule->atoms[i];
        classes[i] =
            sv_random_mix(atom->element | atom->isotope << 8 | (guint64)atom->hydrogens << 32);
    }
    for (guint round = 0; round < MIN(MIN(count, MOST_ROUNDS), 4 + MOST_REFINEMENTS / (count + 1));
         round++) {
        memcpy(before, classes, count * sizeof *classes);
        for (guint32 i = 0; i < count; i++) {
            SV_FOR_LINKS (link, graph, i)
                classes[i] += sv_random_mix(before[link->to] + 1 + in_ring[link->edge]);
            classes[i] = sv_random_mix(classes[i]);
        }
    }
    return classes;
}

typedef enum { ALIKE, ALIKE_IN_RING, DISTINCT } Likeness;

// Of an atom's neighbours, all but the one over `skipped`.
static Likeness compare_neighbours(const SvMolecule *molecule, const SvAdjacency *graph,
                                   const guint64 *classes, const guint8 *in_ring, guint32 atom,
                                   guint32 skipped) {
    guint hydrogens = molecule->atoms[atom].hydrogens;
    Likeness likeness = DISTINCT;
    SV_FOR_LINKS (link, graph, atom) {
        hydrogens +=
            molecule->atoms[link->to].element == SV_H && !molecule->atoms[link->to].isotope;
        if (molecule->bonds[link->edge].wedge == SV_WEDGE_WAVY)
            return ALIKE;
        for (const SvLink *other = link + 1; other < link_end; other++)
            if (link->edge != skipped && other->edge != skipped &&
                classes[link->to] == classes[other->to])
                likeness = MIN(likeness, in_ring[link->edge] ? ALIKE_IN_RING : ALIKE);
    }
    return hydrogens > 1 ? ALIKE : likeness;
}

// Four neighbours, or three and a lone pair that does not invert.
static gboolean is_tetrahedral(const SvMolecule *molecule, const SvAdjacency *graph,
                               guint32 number) {
    const SvAtom *atom = &molecule->atoms[number];
    guint degree = sv_adjacency_degree(graph, number),
          electrons = sv_elements[atom->element].electrons;
    gboolean is_wedged = !molecule->is_flat;
    SV_FOR_LINKS (link, graph, number)
        is_wedged |= sv_stereo_direction(molecule, link->edge, number).z != 0;
    return is_wedged && degree >= 3 && electrons &&
           (degree + atom->hydrogens == 4 ||
            (degree == 3 && !atom->hydrogens && atom->element > SV_NE &&
             (electrons == 5 || electrons == 6) && !(atom->flags & SV_ATOM_AROMATIC)));
}

// A centre whose two ways round a ring are alike, as in 1,4-dimethylcyclohexane, has a
// configuration only beside another such.
static void keep_paired_centres(const SvAdjacency *graph, const guint8 *in_ring, guint8 *likeness) {
    g_autofree guint8 *seen = g_new0(guint8, graph->count + 1);
    g_autofree guint32 *system = g_new(guint32, graph->count + 1);
    for (guint32 start = 0; start < graph->count; start++) {
        if (likeness[start] != ALIKE_IN_RING || seen[start])
            continue;
        guint32 size = 1, centres = 0;
        seen[system[0] = start] = TRUE;
        for (guint32 next = 0; next < size; next++) {
            centres += likeness[system[next]] != ALIKE;
            SV_FOR_LINKS (link, graph, system[next])
                if (in_ring[link->edge] && !seen[link->to])
                    seen[system[size++] = link->to] = TRUE;
        }
        if (centres == 1)
            likeness[start] = ALIKE;
    }
}

static gboolean can_take_sides(const SvMolecule *molecule, const SvAdjacency *graph, guint32 atom) {
    guint singles = 0, degree = sv_adjacency_degree(graph, atom);
    SV_FOR_LINKS (link, graph, atom)
        singles += molecule->bonds[link->edge].order == SV_ORDER_SINGLE &&
                   molecule->atoms[link->to].element != SV_H;
    return singles && degree + molecule->atoms[atom].hydrogens <= 3 &&
           molecule->atoms[atom].element <= SV_N;
}

SvStereo sv_stereo_find(const SvMolecule *molecule, const SvAdjacency *graph) {
    g_autofree guint8 *in_ring = sv_rings_mark_bonds(graph, molecule->bond_count);
    SvStereo stereo = {refine_classes(molecule, graph, in_ring),
                       g_new0(guint8, molecule->atom_count + 1),
                       g_new0(guint8, molecule->bond_count + 1)};
    for (guint32 atom = 0; atom < molecule->atom_count; atom++)
        if (is_tetrahedral(molecule, graph, atom))
            stereo.is_centre[atom] =
                compare_neighbours(molecule, graph, stereo.classes, in_ring, atom, SV_NOBODY);
    keep_paired_centres(graph, in_ring, stereo.is_centre);
    gboolean has_ring_candidate = FALSE;
    for (guint32 i = 0; i < molecule->bond_count; i++) {
        const SvBond *bond = &molecule->bonds[i];
        stereo.has_two_sides[i] = bond->order == SV_ORDER_DOUBLE &&
                                  bond->wedge != SV_WEDGE_CROSSED &&
                                  !(bond->flags & SV_BOND_AROMATIC);
        for (int end = 0; end < 2 && stereo.has_two_sides[i]; end++)
            stereo.has_two_sides[i] = can_take_sides(molecule, graph, bond->atoms[end]) &&
                                      compare_neighbours(molecule, graph, stereo.classes, in_ring,
                                                         bond->atoms[end], i) == DISTINCT;
        has_ring_candidate |= stereo.has_two_sides[i] && in_ring[i];
    }
    // A ring of seven or fewer leaves no choice.
    if (!has_ring_candidate)
        return stereo;
    g_autoptr(GArray) rings = sv_rings_find(graph, NULL, 7);
    for (guint i = 0; i < rings->len; i++)
        for (guint k = 0; k < g_array_index(rings, SvRing, i).size; k++)
            stereo.has_two_sides[g_array_index(rings, SvRing, i).bonds[k]] = FALSE;
    return stereo;
}

void sv_stereo_clear(SvStereo *stereo) {
    g_free(stereo->classes);
    g_free(stereo->is_centre);
    g_free(stereo->has_two_sides);
}
