#include "engine/bonds/radicals.h"

// NO is 1.06, 1.15 and 1.26 angstroms long as the cation, the radical and the anion.
constexpr double SHORTEST_NO = 1.1;
constexpr double LONGEST_NO = 1.21;

static guint element_of(const SvSkeleton *skeleton, guint32 atom) {
    return skeleton->molecule->atoms[atom].element;
}

static const SvLink *first_link(const SvSkeleton *skeleton, guint32 atom) {
    return skeleton->graph.links + skeleton->graph.first[atom];
}

static double first_length(const SvSkeleton *skeleton, guint32 atom) {
    const SvMolecule *molecule = skeleton->molecule;
    return sv_vector_length(sv_molecule_bond_vector(
        molecule, &molecule->bonds[first_link(skeleton, atom)->edge], atom));
}

static gboolean is_between(double value, double least, double most) {
    return value > least && value < most;
}

// Too near a saturated amine for an anion, and too far for a double bond.
static gboolean is_nitroxide(const SvSkeleton *skeleton, guint32 nitrogen, double length) {
    guint saturated = 0;
    SV_FOR_LINKS (link, &skeleton->graph, nitrogen)
        saturated += sv_adjacency_degree(&skeleton->graph, link->to) == 4;
    return saturated == 2 && is_between(length, 1.23, 1.33);
}

// O-O is 1.33 angstroms in a peroxyl and 1.5 in its anion. It is short in a carbonyl oxide too, but
// that has a flat carbon.
static gboolean is_peroxyl(const SvSkeleton *skeleton, guint32 inner, double length) {
    gboolean is_saturated = FALSE;
    SV_FOR_LINKS (link, &skeleton->graph, inner)
        is_saturated |= element_of(skeleton, link->to) == SV_H ||
                        sv_adjacency_degree(&skeleton->graph, link->to) == 4;
    return is_saturated && length < 1.38;
}

// It opens to 180, 134 and 115 degrees as the cation, the radical and the anion.
static gboolean is_nitrogen_dioxide(const SvSkeleton *skeleton, guint32 nitrogen) {
    return sv_skeleton_count_terminal(skeleton, nitrogen, SV_O) == 2 &&
           is_between(sv_skeleton_angle(skeleton, nitrogen), 125, 155);
}

// Of an oxygen whose only neighbour is `other`.
static gboolean is_oxyl(const SvSkeleton *skeleton, guint32 atom, guint32 other) {
    guint degree = sv_adjacency_degree(&skeleton->graph, other),
          element = element_of(skeleton, other);
    if (element == SV_N && degree == 3)
        return is_nitroxide(skeleton, other, first_length(skeleton, atom));
    if (element == SV_N && degree == 2)
        return is_nitrogen_dioxide(skeleton, other);
    return element == SV_O && degree == 2 &&
           is_peroxyl(skeleton, other, first_length(skeleton, atom));
}

static gboolean has_telling_shape(const SvSkeleton *skeleton, guint32 atom) {
    return !skeleton->molecule->is_flat &&
           !(skeleton->molecule->atoms[atom].flags & SV_ATOM_BY_METAL);
}

gboolean sv_looks_like_radical(const SvSkeleton *skeleton, guint32 atom) {
    guint degree = sv_adjacency_degree(&skeleton->graph, atom),
          element = element_of(skeleton, atom);
    if (degree != 1 || !has_telling_shape(skeleton, atom))
        return FALSE;
    if (element == SV_O)
        return is_oxyl(skeleton, atom, first_link(skeleton, atom)->to);
    return element == SV_N && sv_skeleton_count_terminal(skeleton, atom, SV_O) &&
           is_between(first_length(skeleton, atom), SHORTEST_NO, LONGEST_NO);
}

gboolean sv_looks_like_nitrosonium(const SvSkeleton *skeleton, guint32 atom) {
    return sv_adjacency_degree(&skeleton->graph, atom) == 1 && has_telling_shape(skeleton, atom) &&
           sv_skeleton_count_terminal(skeleton, atom, SV_N) == 1 &&
           first_length(skeleton, atom) <= SHORTEST_NO;
}
