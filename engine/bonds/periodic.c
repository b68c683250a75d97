#include "engine/bonds/periodic.h"

typedef struct {
    gint32 cell[3];
    SvVector move;
    gboolean is_placed;
} Placing;

// The vectors whose dot products with a position are its fractions of the cell. A direction that
// is not periodic may have no lattice vector, so it is given one at right angles.
static void reciprocal_of(const SvMolecule *molecule, SvVector *reciprocal) {
    SvVector cell[3];
    for (int axis = 0; axis < 3; axis++)
        cell[axis] = sv_vector_scale(molecule->lattice[axis], molecule->periodic[axis]);
    for (int axis = 0; axis < 3; axis++) {
        if (molecule->periodic[axis])
            continue;
        SvVector next = cell[(axis + 1) % 3], last = cell[(axis + 2) % 3];
        SvVector normal = sv_vector_cross(next, last), only = sv_vector_add(next, last);
        if (sv_vector_length(normal) == 0)
            normal = sv_vector_cross(only, fabs(only.x) > fabs(only.y) ? sv_vector(0, 1, 0)
                                                                       : sv_vector(1, 0, 0));
        cell[axis] = sv_vector_unit(normal);
    }
    double volume = sv_vector_dot(cell[0], sv_vector_cross(cell[1], cell[2]));
    for (int axis = 0; axis < 3; axis++)
        reciprocal[axis] = sv_vector_scale(
            sv_vector_cross(cell[(axis + 1) % 3], cell[(axis + 2) % 3]), 1 / volume);
}

gboolean sv_periodic_cell_is_sound(const SvMolecule *molecule) {
    SvVector reciprocal[3];
    reciprocal_of(molecule, reciprocal);
    gboolean is_sound = TRUE;
    for (int axis = 0; axis < 3; axis++)
        is_sound &= !molecule->periodic[axis] ||
                    (sv_vector_length(reciprocal[axis]) <= 1 &&
                     sv_vector_length(molecule->lattice[axis]) <= SV_MOST_COORDINATE / 10);
    return is_sound;
}

void sv_periodic_wrap(SvMolecule *molecule, double reach, GArray *images) {
    SvVector reciprocal[3];
    reciprocal_of(molecule, reciprocal);
    for (guint32 atom = 0; atom < molecule->atom_count; atom++) {
        SvVector *position = &molecule->atoms[atom].position;
        int least[3] = {}, most[3] = {};
        for (int axis = 0; axis < 3; axis++) {
            if (!molecule->periodic[axis])
                continue;
            double place = sv_vector_dot(*position, reciprocal[axis]), cells = floor(place);
            double margin = reach * sv_vector_length(reciprocal[axis]);
            *position = sv_vector_step(*position, molecule->lattice[axis], -cells);
            least[axis] = (int)ceil(-margin - (place - cells));
            most[axis] = (int)floor(1 + margin - (place - cells));
        }
        for (int a = least[0]; a <= most[0]; a++)
            for (int b = least[1]; b <= most[1]; b++)
                for (int c = least[2]; c <= most[2]; c++)
                    if (a || b || c)
                        g_array_append_vals(images, &(SvAtomImage){atom, {a, b, c}}, 1);
    }
}

// Each atom takes the cell that puts it beside the one that reached it. An endless network cannot
// be made whole, and stays in the cell.
static void place_molecule(const SvMolecule *molecule, const SvAdjacency *graph, guint32 start,
                           guint32 *queue, Placing *placings) {
    guint32 length = 1;
    gboolean is_endless = FALSE;
    queue[0] = start;
    for (guint32 next = 0; next < length; next++)
        SV_FOR_LINKS (link, graph, queue[next]) {
            const SvBond *bond = &molecule->bonds[link->edge];
            Placing beside = placings[queue[next]], *other = &placings[link->to];
            for (int axis = 0; axis < 3; axis++) {
                beside.cell[axis] += (bond->atoms[0] == queue[next] ? 1 : -1) * bond->image[axis];
                is_endless |= other->is_placed && other->cell[axis] != beside.cell[axis];
            }
            if (!other->is_placed) {
                *other = beside;
                queue[length++] = link->to;
            }
        }
    for (guint32 i = 0; i < length && is_endless; i++)
        placings[queue[i]] = (Placing){.is_placed = TRUE};
}

void sv_periodic_unwrap(SvMolecule *molecule, const SvAtom *before) {
    guint32 count = molecule->atom_count;
    g_auto(SvAdjacency) graph = sv_molecule_adjacency(molecule);
    g_autofree guint32 *queue = g_new(guint32, count);
    g_autofree Placing *placings = g_new0(Placing, count);
    for (guint32 atom = 0; atom < count; atom++) {
        Placing *placing = &placings[atom];
        SvVector *position = &molecule->atoms[atom].position;
        if (!placing->is_placed) {
            *placing = (Placing){{0}, sv_vector_subtract(before[atom].position, *position), TRUE};
            place_molecule(molecule, &graph, atom, queue, placings);
        }
        SvVector shift =
            sv_molecule_shift(molecule, placing->cell[0], placing->cell[1], placing->cell[2]);
        *position = sv_vector_add(*position, sv_vector_add(placing->move, shift));
    }
    for (SvBond *bond = molecule->bonds; bond < molecule->bonds + molecule->bond_count; bond++)
        for (int axis = 0; axis < 3 && sv_bond_is_covalent(bond); axis++)
            bond->image[axis] +=
                placings[bond->atoms[0]].cell[axis] - placings[bond->atoms[1]].cell[axis];
}
