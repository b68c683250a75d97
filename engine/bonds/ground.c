#include "engine/bonds/ground.h"

#include "engine/bonds/watch.h"
#include "engine/core/solver.h"
#include "kernels/runtime/random.h"

enum { FEWEST_ATOMS_TO_SWEEP = 64 };

// Breadth first from the far end of each part, which leaves a greedy matching few gaps whatever the
// order of the file.
static guint32 sweep(const SvAdjacency *graph, const guint8 *needs, guint32 *order) {
    enum { IDLE, NEEDY, FOUND, SWEPT };
    g_autofree guint8 *marks = g_new(guint8, graph->count);
    for (guint32 atom = 0; atom < graph->count; atom++)
        marks[atom] = needs[atom] ? NEEDY : IDLE;
    guint32 count = 0;
    for (guint32 atom = 0; atom < graph->count; atom++) {
        if (marks[atom] != NEEDY)
            continue;
        guint32 size = sv_adjacency_flood(graph, atom, marks, NEEDY, FOUND, order + count);
        if (size >= FEWEST_ATOMS_TO_SWEEP)
            sv_adjacency_flood(graph, order[count + size - 1], marks, FOUND, SWEPT, order + count);
        count += size;
    }
    return count;
}

static guint32 shuffle(const SvAdjacency *graph, const guint8 *needs, guint64 seed,
                       guint32 *order) {
    guint32 count = 0;
    for (guint32 atom = 0; atom < graph->count; atom++) {
        if (!needs[atom])
            continue;
        guint32 place = sv_random_below(sv_random_at(seed, atom), count + 1);
        order[count] = place < count ? order[place] : atom;
        order[place] = atom;
        count++;
    }
    return count;
}

static SvGround make_ground(const SvSkeleton *skeleton, const guint8 *needs,
                            const SvPerception *how) {
    guint64 seed = how->job ? sv_job_common(how->job)->seed : 1;
    const SvAdjacency *graph = &skeleton->graph;
    g_autofree guint32 *order = g_new(guint32, graph->count), *first = g_new(guint32, graph->count);
    guint32 atom_count = how->options->skip_sweep ? shuffle(graph, needs, seed, order)
                                                  : sweep(graph, needs, order),
            count = 0;
    gsize most_links = 0;
    for (guint32 i = 0; i < atom_count; i++) {
        first[order[i]] = count;
        count += needs[order[i]];
        most_links +=
            (gsize)needs[order[i]] * needs[order[i]] * sv_adjacency_degree(graph, order[i]);
    }
    SvGround ground = {.atom_of_vertex = g_new(guint32, count),
                       .mates = g_new(guint32, count),
                       .edges = g_new(SvGroundEdge, most_links / 2 + 1)};
    for (guint32 i = 0, vertex = 0; i < atom_count; i++) {
        guint32 atom = order[i];
        for (guint32 end = vertex + needs[atom]; vertex < end; vertex++) {
            ground.atom_of_vertex[vertex] = atom;
            ground.mates[vertex] = SV_NOBODY;
            SV_FOR_LINKS (link, graph, atom) {
                if (!needs[link->to] || first[link->to] < end ||
                    skeleton->molecule->bonds[link->edge].order != SV_ORDER_UNDECIDED ||
                    needs[atom] + needs[link->to] > 5) // that could be a quadruple bond
                    continue;
                for (guint k = 0; k < needs[link->to]; k++)
                    ground.edges[ground.edge_count++] =
                        (SvGroundEdge){{vertex, first[link->to] + k}, link->edge};
            }
        }
    }
    ground.graph = sv_adjacency_make(count, ground.edges, ground.edge_count, sizeof(SvGroundEdge));
    return ground;
}

static void clear_ground(SvGround *ground) {
    sv_adjacency_clear(&ground->graph);
    g_free(ground->atom_of_vertex);
    g_free(ground->mates);
    g_free(ground->edges);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SvGround, clear_ground)

// The one bond of an atom that is marked as resonating, or SV_NOBODY.
static guint32 only_resonating_bond(const SvSkeleton *skeleton, guint32 atom) {
    guint32 only = SV_NOBODY, count = 0;
    SV_FOR_LINKS (link, &skeleton->graph, atom)
        if (skeleton->molecule->bonds[link->edge].flags & SV_BOND_RESONATES) {
            only = link->edge;
            count++;
        }
    return count == 1 ? only : SV_NOBODY;
}

// A usable bond resonates, unless it is the last choice of an atom that is always satisfied.
static void mark_resonance(const SvSkeleton *skeleton, const SvGround *ground,
                           const SvMatchClasses *classes) {
    SvBond *bonds = skeleton->molecule->bonds;
    g_autofree guint8 *missable = g_new0(guint8, skeleton->graph.count + 1);
    for (guint32 vertex = 0; vertex < ground->graph.count; vertex++)
        missable[ground->atom_of_vertex[vertex]] |= classes->missable[vertex];
    for (guint32 edge = 0; edge < ground->edge_count; edge++)
        bonds[ground->edges[edge].bond].flags |= classes->usable[edge] ? SV_BOND_RESONATES : 0;
    for (guint32 start = 0; start < skeleton->graph.count; start++)
        for (guint32 atom = start, bond;
             !missable[atom] && (bond = only_resonating_bond(skeleton, atom)) != SV_NOBODY;) {
            bonds[bond].flags &= ~SV_BOND_RESONATES;
            atom = bonds[bond].atoms[bonds[bond].atoms[0] == atom];
        }
    skeleton->molecule->knows_resonance = TRUE;
}

static gboolean match_by_tutte(const SvSkeleton *skeleton, SvGround *ground,
                               const SvMatchContext *context, GError **error) {
    g_autofree guint8 *missable = g_new0(guint8, ground->graph.count + 1);
    g_autofree guint8 *usable = g_new0(guint8, ground->edge_count + 1);
    SvMatchClasses classes = {missable, usable};
    if (!sv_match_by_tutte(&ground->graph, ground->mates, &classes, context, error))
        return FALSE;
    mark_resonance(skeleton, ground, &classes);
    return TRUE;
}

gboolean sv_ground_match(const SvSkeleton *skeleton, guint8 *needs, guint8 *extra_orders,
                         const SvPerception *how, GError **error) {
    sv_perception_begin_phase(how, "match");
    g_auto(SvGround) ground = make_ground(skeleton, needs, how);
    SvMatchContext context = {how->job, how->on_job_thread,
                              .skips_sweep = how->options->skip_sweep};
    sv_watch_matching(how->watch, skeleton->molecule, &ground, &context);
    if (how->options->method == SV_BONDS_METHOD_TUTTE
            ? !match_by_tutte(skeleton, &ground, &context, error)
            : !sv_match_by_blossoms(&ground.graph, ground.mates, &context))
        return FALSE;
    sv_perception_begin_phase(how, "valences");
    for (guint32 vertex = 0; vertex < ground.graph.count; vertex++) {
        guint32 mate = ground.mates[vertex];
        needs[ground.atom_of_vertex[vertex]] -= mate != SV_NOBODY;
        if (mate != SV_NOBODY && vertex < mate)
            extra_orders[ground.edges[sv_adjacency_edge(&ground.graph, vertex, mate)].bond]++;
    }
    return TRUE;
}
