#include "engine/bonds/watch.h"

#include "engine/core/solver.h"

#include <string.h>

gboolean sv_watch_is_followed(const SvBondsWatch *watch) {
    return watch && sv_job_is_followed(watch->job);
}

static gsize size_of(guint32 atom_count, guint32 bond_count) {
    return sizeof(SvBondsSnapshot) + atom_count * sizeof(SvAtom) + bond_count * sizeof(SvBond);
}

// Waits for the step's turn. Gives NULL when no snapshot is due, or to stop.
static SvBondsSnapshot *begin(SvBondsWatch *watch, const SvMolecule *molecule, gboolean *goes_on) {
    *goes_on = !sv_job_is_followed(watch->job) || sv_job_await_step(watch->job);
    if (!*goes_on || !sv_job_wants_snapshot(watch->job))
        return NULL;
    *goes_on = !sv_job_should_stop(watch->job);
    SvBondsSnapshot *snapshot = g_malloc(size_of(molecule->atom_count, molecule->bond_count));
    *snapshot = (SvBondsSnapshot){.atom_count = molecule->atom_count,
                                  .bond_count = molecule->bond_count,
                                  .number = ++watch->snapshot_count};
    for (guint32 i = 0; i < molecule->atom_count; i++)
        snapshot->atoms[i] = molecule->atoms[i];
    for (guint32 i = 0; i < molecule->bond_count; i++)
        sv_bonds_snapshot_bonds(snapshot)[i] = molecule->bonds[i];
    return snapshot;
}

G_GNUC_PRINTF(3, 4)
static void publish(SvBondsWatch *watch, SvBondsSnapshot *snapshot, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(snapshot->sentence, sizeof snapshot->sentence, format, arguments);
    va_end(arguments);
    sv_job_publish(watch->job,
                   g_bytes_new_take(snapshot, size_of(snapshot->atom_count, snapshot->bond_count)));
}

gboolean sv_watch_connecting(SvBondsWatch *watch, const SvMolecule *molecule,
                             const SvContact *longest) {
    gboolean goes_on;
    SvBondsSnapshot *snapshot = begin(watch, molecule, &goes_on);
    if (!snapshot)
        return goes_on;
    const guint32 *ends = longest->bond.atoms;
    g_autofree char *one = sv_molecule_atom_name(molecule, ends[0]),
                    *other = sv_molecule_atom_name(molecule, ends[1]);
    double length = sv_vector_length(sv_molecule_bond_vector(molecule, &longest->bond, ends[0]));
    publish(watch, snapshot, "%s %s and %s, %.2f Å apart: %u bonds so far",
            longest->bond.order == SV_ORDER_SINGLE ? "Joined" : "Did not join", one, other, length,
            molecule->bond_count);
    return goes_on;
}

// A bond stays undecided while both of its atoms still need an order.
static void draw_matching(const SvGround *ground, SvBondsSnapshot *snapshot, const guint32 *mates) {
    SvBond *bonds = sv_bonds_snapshot_bonds(snapshot);
    const SvGroundEdge *end = ground->edges + ground->edge_count;
    for (guint32 i = 0; i < snapshot->bond_count; i++)
        bonds[i].order = bonds[i].order == SV_ORDER_UNDECIDED ? SV_ORDER_SINGLE : bonds[i].order;
    for (guint32 vertex = 0; vertex < ground->graph.count; vertex++)
        snapshot->atoms[ground->atom_of_vertex[vertex]].flags |=
            mates[vertex] == SV_NOBODY ? SV_ATOM_WAITING : 0;
    for (const SvGroundEdge *edge = ground->edges; edge < end; edge++)
        bonds[edge->bond].order += mates[edge->ends[0]] == edge->ends[1];
    for (const SvGroundEdge *edge = ground->edges; edge < end; edge++)
        if (mates[edge->ends[0]] == SV_NOBODY && mates[edge->ends[1]] == SV_NOBODY &&
            bonds[edge->bond].order == SV_ORDER_SINGLE)
            bonds[edge->bond].order = SV_ORDER_UNDECIDED;
}

static void take_in_hand(const SvGround *ground, SvBondsSnapshot *snapshot,
                         const SvMatchStep *step) {
    for (guint32 i = 0; i < step->vertex_count; i++)
        snapshot->atoms[ground->atom_of_vertex[step->vertices[i]]].flags |= SV_ATOM_IN_HAND;
    for (guint32 i = 0; i < step->vertex_count && step->kind != SV_MATCH_INVERTING; i++)
        SV_FOR_LINKS (link, &ground->graph, step->vertices[i]) {
            gboolean is_next = i + 1 < step->vertex_count && link->to == step->vertices[i + 1] &&
                               (step->kind != SV_MATCH_FIXED || i % 2 == 0);
            gboolean is_inside =
                snapshot->atoms[ground->atom_of_vertex[link->to]].flags & SV_ATOM_IN_HAND;
            if (step->kind == SV_MATCH_BLOSSOM ? is_inside : is_next)
                sv_bonds_snapshot_bonds(snapshot)[ground->edges[link->edge].bond].flags |=
                    SV_BOND_IN_HAND;
        }
}

static void draw_matrix(SvBondsSnapshot *snapshot, const SvMatchStep *step) {
    guint32 count = snapshot->matrix_size = step->tutte->count;
    snapshot->is_inverse = (gboolean)step->tutte->matching;
    memcpy(snapshot->picture, step->tutte->picture, sizeof snapshot->picture);
    for (int i = 0; i < 2; i++)
        snapshot->pivot_pixels[i] =
            step->kind == SV_MATCH_FIXED
                ? (guint64)step->vertices[i] * MIN(count, SV_TUTTE_PICTURE) / count
                : SV_NOBODY;
}

static void tell_match(SvBondsWatch *watch, SvBondsSnapshot *snapshot, const SvMatchStep *step) {
    if (step->kind == SV_MATCH_INVERTED) {
        publish(watch, snapshot,
                "Inverted the Tutte matrix: a bond can be double where its entry is not zero");
        return;
    }
    const guint32 *atom_of = watch->ground->atom_of_vertex;
    guint32 count = step->vertex_count, last_place = step->kind == SV_MATCH_FIXED ? 1 : count - 1;
    g_autofree char *first = sv_molecule_atom_name(watch->molecule, atom_of[step->vertices[0]]);
    g_autofree char *last =
        sv_molecule_atom_name(watch->molecule, atom_of[step->vertices[last_place]]);
    switch (step->kind) {
    case SV_MATCH_GREEDY:
        publish(watch, snapshot, "Gave %s a double bond to %s", first, last);
        break;
    case SV_MATCH_FORCED:
        publish(watch, snapshot, "Gave %s a double bond to %s, its last choice", first, last);
        break;
    case SV_MATCH_BLOSSOM:
        publish(watch, snapshot, "Shrank an odd cycle of %u atoms into a blossom at %s", count,
                first);
        break;
    case SV_MATCH_PATH:
        publish(watch, snapshot, "Found an augmenting path of %u bonds from %s to %s", count - 1,
                first, last);
        break;
    case SV_MATCH_FLIPPED:
        publish(watch, snapshot,
                "Swapped single and double along the path: %s and %s are satisfied", first, last);
        break;
    case SV_MATCH_INVERTING:
        publish(watch, snapshot, "Inverting the Tutte matrix: %u of %u rows done",
                step->tutte ? step->tutte->panel->closed_count : 0, snapshot->matrix_size);
        break;
    default:
        publish(watch, snapshot, "Fixed %s=%s, whose entry is not zero, and updated the inverse",
                first, last);
    }
}

static gboolean show_match(gpointer data, const SvMatchStep *step) {
    SvBondsWatch *watch = data;

    gboolean goes_on;
    SvBondsSnapshot *snapshot = begin(watch, watch->molecule, &goes_on);
    if (!snapshot)
        return goes_on;
    draw_matching(watch->ground, snapshot, step->mates);
    take_in_hand(watch->ground, snapshot, step);
    if (step->tutte)
        draw_matrix(snapshot, step);
    tell_match(watch, snapshot, step);
    return goes_on;
}

void sv_watch_matching(SvBondsWatch *watch, const SvMolecule *molecule, const SvGround *ground,
                       SvMatchContext *context) {
    if (!watch)
        return;
    watch->molecule = molecule;
    watch->ground = ground;
    context->show = show_match;
    context->data = watch;
}

void sv_watch_end(SvBondsWatch *watch, const char *sentence) {
    if (sv_watch_is_followed(watch))
        sv_job_await_step(watch->job);
    if (watch)
        publish(watch, g_new0(SvBondsSnapshot, 1), "%s", sentence);
}

gboolean sv_watch_weighed(SvBondsWatch *watch, const SvMolecule *molecule,
                          const guint8 *extra_orders, const SvSystem *system) {
    gboolean goes_on = TRUE;
    SvBondsSnapshot *snapshot = watch ? begin(watch, molecule, &goes_on) : NULL;
    if (!snapshot)
        return goes_on;
    SvBond *bonds = sv_bonds_snapshot_bonds(snapshot);
    for (guint32 i = 0; i < snapshot->bond_count; i++)
        bonds[i].order =
            bonds[i].order == SV_ORDER_UNDECIDED ? 1 + extra_orders[i] : bonds[i].order;
    guint32 charged = 0, unpaired = 0;
    for (guint32 i = 0; i < system->atom_count; i++) {
        SvAtom *atom = &snapshot->atoms[system->atoms[i]];
        atom->flags |= SV_ATOM_IN_HAND;
        charged += atom->charge != 0;
        unpaired += atom->unpaired;
    }
    g_autofree char *first = sv_molecule_atom_name(molecule, system->atoms[0]);
    publish(watch, snapshot,
            "Weighed the valences and lengths of %u atoms around %s: %u charged, %u unpaired",
            system->atom_count, first, charged, unpaired);
    return goes_on;
}
