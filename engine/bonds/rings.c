#include "engine/bonds/rings.h"

// More neighbours than this make a cluster, whose paths are too many to walk.
enum { MOST_RING_NEIGHBOURS = 6 };

typedef struct {
    const SvAdjacency *graph;
    const guint8 *marks;
    guint largest;
    SvRing path;
    GArray *rings;
} Walk;

static gboolean may_enter(const Walk *walk, guint32 atom) {
    guint degree = sv_adjacency_degree(walk->graph, atom);
    // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Branch): there is a mark for every atom
    return (!walk->marks || walk->marks[atom]) && degree > 1 && degree <= MOST_RING_NEIGHBOURS;
}

// A ring is found from its lowest atom, in the direction of the lower neighbour.
static void extend(Walk *walk, guint length) {
    SvRing *path = &walk->path;
    guint32 last = path->atoms[length - 1], closing = SV_NOBODY;
    SV_FOR_LINKS (link, walk->graph, last) {
        if (link->to == path->atoms[0] && length > 2)
            closing = link->edge;
        for (guint i = 1; i + 2 < length; i++)
            if (link->to == path->atoms[i])
                return;
    }
    if (closing != SV_NOBODY && path->atoms[1] < last) {
        path->bonds[length - 1] = closing;
        path->size = length;
        g_array_append_val(walk->rings, *path);
    }
    if (closing != SV_NOBODY || length >= MIN(walk->largest, G_N_ELEMENTS(path->atoms)))
        return;
    SV_FOR_LINKS (link, walk->graph, last) {
        if (link->to <= path->atoms[0] || link->to == last ||
            (length > 1 && link->to == path->atoms[length - 2]) || !may_enter(walk, link->to))
            continue;
        path->bonds[length - 1] = link->edge;
        path->atoms[length] = link->to;
        extend(walk, length + 1);
    }
}

GArray *sv_rings_find(const SvAdjacency *graph, const guint8 *marks, guint largest) {
    Walk walk = {graph, marks, largest, .rings = g_array_new(FALSE, FALSE, sizeof(SvRing))};
    for (guint32 atom = 0; atom < graph->count; atom++) {
        walk.path.atoms[0] = atom;
        if (may_enter(&walk, atom))
            extend(&walk, 1);
    }
    return walk.rings;
}

// Tarjan's search for bridges, without recursion.
guint8 *sv_rings_mark_bonds(const SvAdjacency *graph, guint32 bond_count) {
    typedef struct {
        guint32 depth, reach, next_link, parent, entry;
    } Visit;
    g_autofree Visit *visits = g_new0(Visit, graph->count);
    guint8 *in_ring = g_new0(guint8, bond_count + 1);
    for (guint32 root = 0; root < graph->count; root++) {
        if (visits[root].depth)
            continue;
        visits[root] = (Visit){1, 1, graph->first[root], SV_NOBODY, SV_NOBODY};
        for (guint32 atom = root; atom != SV_NOBODY;) {
            Visit *visit = &visits[atom];
            if (visit->next_link == graph->first[atom + 1]) {
                atom = visit->parent;
                if (atom != SV_NOBODY) {
                    in_ring[visit->entry] = visit->reach < visit->depth;
                    visits[atom].reach = MIN(visits[atom].reach, visit->reach);
                }
                continue;
            }
            SvLink link = graph->links[visit->next_link++];
            if (!visits[link.to].depth) {
                visits[link.to] = (Visit){visit->depth + 1, visit->depth + 1, graph->first[link.to],
                                          atom, link.edge};
                atom = link.to;
            } else if (link.edge != visit->entry) {
                in_ring[link.edge] = TRUE;
                visit->reach = MIN(visit->reach, visits[link.to].depth);
            }
        }
    }
    return in_ring;
}

// The electrons that an atom gives a ring, or -1. Any double bond in a ring counts, so the answer
// is the same for every Kekulé structure.
static int pi_electrons(const SvMolecule *molecule, const SvAdjacency *graph, const guint8 *in_ring,
                        guint32 number) {
    const SvAtom *atom = &molecule->atoms[number];
    int neighbours = (int)sv_adjacency_degree(graph, number) + atom->hydrogens, extra = 0,
        given = 1;
    SV_FOR_LINKS (link, graph, number) {
        guint order = molecule->bonds[link->edge].order;
        extra += (int)order - 1;
        if (order == SV_ORDER_DOUBLE && !in_ring[link->edge])
            given = molecule->atoms[link->to].element == SV_C || atom->element != SV_C ? -1 : 0;
    }
    int spare = sv_elements[atom->element].electrons - atom->charge - neighbours - extra;
    if (neighbours > 3 || extra > 1 || atom->unpaired || spare < 0 ||
        neighbours + extra + spare / 2 > 4)
        return -1;
    return extra ? given : spare ? 2 : 0;
}

static int count_electrons(const GArray *rings, guint number, const guint8 *electrons) {
    const SvRing *ring = &g_array_index(rings, SvRing, number);
    int sum = 0;
    for (guint i = 0; i < ring->size; i++)
        sum += electrons[ring->atoms[i]] - 1;
    return sum;
}

// Two rings that share a bond may be aromatic only together, as in azulene.
static void judge_rings(const SvMolecule *molecule, const GArray *rings, const guint8 *electrons,
                        guint8 *is_aromatic) {
    g_autofree guint32 *owners = g_new0(guint32, molecule->bond_count + 1);
    for (guint i = 0; i < rings->len; i++) {
        const SvRing *ring = &g_array_index(rings, SvRing, i);
        int own = count_electrons(rings, i, electrons);
        is_aromatic[i] |= own == (ring->size < 5 ? 2 : 6) && ring->size != 4;
        for (guint k = 0; k < ring->size; k++) {
            guint32 owner = owners[ring->bonds[k]];
            const guint32 *shared = molecule->bonds[ring->bonds[k]].atoms;
            int other = owner ? count_electrons(rings, owner - 1, electrons) : 0;
            int both = own + other - (electrons[shared[0]] - 1) - (electrons[shared[1]] - 1);
            if (owner && both == 10 && own != 6 && other != 6)
                is_aromatic[i] = is_aromatic[owner - 1] = TRUE;
            owners[ring->bonds[k]] = i + 1;
        }
    }
}

GArray *sv_rings_mark_aromatic(SvMolecule *molecule, const SvAdjacency *graph) {
    g_autofree guint8 *in_ring = sv_rings_mark_bonds(graph, molecule->bond_count);
    g_autofree guint8 *electrons = g_new(guint8, molecule->atom_count); // plus one
    for (guint32 atom = 0; atom < molecule->atom_count; atom++) {
        electrons[atom] = 1 + pi_electrons(molecule, graph, in_ring, atom);
        molecule->atoms[atom].flags &= ~SV_ATOM_AROMATIC;
    }
    for (guint32 bond = 0; bond < molecule->bond_count; bond++)
        molecule->bonds[bond].flags &= ~SV_BOND_AROMATIC;
    GArray *rings = sv_rings_find(graph, electrons, 7);
    g_autofree guint8 *is_aromatic = g_new0(guint8, rings->len + 1);
    judge_rings(molecule, rings, electrons, is_aromatic);
    guint kept = 0;
    for (guint i = 0; i < rings->len; i++) {
        SvRing ring = g_array_index(rings, SvRing, i);
        for (guint k = 0; k < ring.size && is_aromatic[i]; k++) {
            molecule->atoms[ring.atoms[k]].flags |= SV_ATOM_AROMATIC;
            molecule->bonds[ring.bonds[k]].flags |= SV_BOND_AROMATIC;
        }
        g_array_index(rings, SvRing, kept) = ring;
        kept += is_aromatic[i];
    }
    return g_array_set_size(rings, kept);
}
