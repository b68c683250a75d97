#include "engine/bonds/perceive.h"

#include "engine/bonds/assign.h"
#include "engine/bonds/check.h"
#include "engine/bonds/connect.h"
#include "engine/bonds/hydrogens.h"
#include "engine/bonds/periodic.h"
#include "engine/bonds/stripped.h"
#include "engine/core/solver.h"

#include <glib/gi18n.h>
#include <string.h>

static const SvChoice methods[] = {
    {"auto", N_("Blossom")}, {"tutte", N_("Rabin–Vazirani")}, {NULL}};
static const SvChoice hydrogen_modes[] = {
    {"auto", N_("Judge")}, {"present", N_("All Present")}, {"absent", N_("Stripped")}, {NULL}};

static const SvOption rows[] = {
    {"method", N_("Method"),
     N_("Match by blossoms, or on the Tutte matrix, which also tells the bonds that resonate"),
     SV_OPTION_CHOICE, offsetof(SvBondsOptions, method), .choices = methods},
    {"hydrogens", N_("Hydrogens"), N_("Whether the frames have their hydrogens"), SV_OPTION_CHOICE,
     offsetof(SvBondsOptions, hydrogens), .choices = hydrogen_modes},
    {"keep-bonds", N_("Keep Neighbours"), N_("Keep the file's bonds, and find only their orders"),
     SV_OPTION_FLAG, offsetof(SvBondsOptions, keep_bonds)},
    {"skip-sweep", N_("Skip the Sweep"),
     N_("Pair atoms in random order, which leaves the blossom algorithm more paths to find"),
     SV_OPTION_FLAG, offsetof(SvBondsOptions, skip_sweep)},
    {"coordinate-bonds", N_("Bond Metals"), N_("Join metals to their donors with coordinate bonds"),
     SV_OPTION_FLAG, offsetof(SvBondsOptions, coordinate_bonds), .traits = SV_OPTION_ADVANCED},
    {"pdb-cell", N_("Periodic PDB Cell"), N_("Take a PDB file's CRYST1 cell as periodic"),
     SV_OPTION_FLAG, offsetof(SvBondsOptions, use_pdb_cell), .traits = SV_OPTION_ADVANCED},
};

const SvOptionTable sv_bonds_option_table = SV_OPTION_TABLE(rows, SvBondsOptions);

constexpr double REPEAT_DISTANCE = 0.01;

// What the GPU could save of an atom's search.
constexpr double SEARCH_SECONDS_PER_ATOM = 5e-8;

void sv_perception_begin_phase(const SvPerception *how, const char *name) {
    if (how->on_job_thread)
        sv_job_begin_phase(how->job, name);
}

// In a drawing, the plain orders beside an open atom are all that is known of it, so they stay.
static SvOrder order_to_start_with(const SvMolecule *molecule, const SvBond *bond) {
    const SvAtom *one = &molecule->atoms[bond->atoms[0]], *other = &molecule->atoms[bond->atoms[1]];
    gboolean is_plain = bond->order <= SV_ORDER_TRIPLE;
    if (!sv_bond_is_covalent(bond) || (is_plain && bond->flags & SV_BOND_PINNED))
        return bond->order;
    if (sv_element_is_metal(one->element) || sv_element_is_metal(other->element))
        return is_plain && molecule->is_flat ? bond->order : SV_ORDER_COORDINATE;
    return is_plain && molecule->is_flat && (one->flags | other->flags) & SV_ATOM_OPEN
               ? bond->order
               : SV_ORDER_UNDECIDED;
}

static void forget_bonds(SvMolecule *molecule, gboolean keeps_neighbours) {
    guint32 kept = 0;
    for (guint32 i = 0; i < molecule->bond_count; i++) {
        SvBond bond = molecule->bonds[i];
        bond.order = order_to_start_with(molecule, &bond);
        bond.flags &= SV_BOND_PINNED;
        molecule->bonds[kept] = bond;
        kept += keeps_neighbours || bond.flags;
    }
    molecule->bond_count = kept;
}

// A drawing's charges stay wherever they cannot be worked out again.
static void forget_states(SvMolecule *molecule) {
    for (guint32 i = 0; i < molecule->atom_count; i++) {
        SvAtom *atom = &molecule->atoms[i];
        atom->flags &= SV_ATOM_PINNED | SV_ATOM_HELD | (molecule->is_flat ? SV_ATOM_OPEN : 0);
        if (atom->flags & SV_ATOM_PINNED ||
            (molecule->is_flat && (sv_element_is_metal(atom->element) || atom->charge)))
            atom->flags |= SV_ATOM_HELD;
        atom->hydrogens = molecule->is_flat ? atom->hydrogens : 0;
        atom->charge = (gint8)(atom->flags & SV_ATOM_HELD ? atom->charge : 0);
        atom->unpaired = 0;
    }
}

SvAtom *sv_perceive_begin(SvMolecule *molecule, const SvBondsOptions *options) {
    forget_bonds(molecule, molecule->is_flat || options->keep_bonds);
    forget_states(molecule);
    molecule->knows_resonance = FALSE;
    molecule->verdict = SV_HYDROGENS_UNJUDGED;
    if (options->use_pdb_cell && molecule->has_lattice && !sv_molecule_is_periodic(molecule)) {
        molecule->periodic[0] = molecule->periodic[1] = molecule->periodic[2] = TRUE;
        if (!sv_periodic_cell_is_sound(molecule))
            memset(molecule->periodic, 0, sizeof molecule->periodic);
    }
    return sv_molecule_is_periodic(molecule)
               ? g_memdup2(molecule->atoms, molecule->atom_count * sizeof(SvAtom))
               : NULL;
}

// Tries the suspects as complete, on a copy. A cage of carbon needs no trial.
static gboolean is_complete(const SvSkeleton *skeleton, const guint8 *suspects,
                            const SvPerception *how) {
    if (sv_hydrogens_look_missing(skeleton, suspects))
        return FALSE;
    gboolean is_cage = TRUE;
    for (guint32 atom = 0; atom < skeleton->graph.count; atom++)
        is_cage &= !suspects[atom] || (skeleton->molecule->atoms[atom].element == SV_C &&
                                       sv_adjacency_degree(&skeleton->graph, atom) >= 3);
    if (is_cage)
        return TRUE;
    g_autoptr(SvMolecule) trial = sv_molecule_copy(skeleton->molecule);
    SvSkeleton tried = {trial, skeleton->graph};
    SvPerception quietly = {&(SvBondsOptions){}, how->job};
    gboolean fits = sv_assign(&tried, &quietly, NULL) && sv_hydrogens_fit(&tried, suspects);
    g_free(tried.ring_sizes);
    return fits;
}

// Whoever knows the multiplicity has counted every electron, and so every hydrogen.
static SvHydrogenMode hydrogen_mode(const SvMolecule *molecule, const SvPerception *how) {
    SvHydrogenMode mode = how->options->hydrogens;
    return mode == SV_HYDROGENS_AUTO && molecule->multiplicity ? SV_HYDROGENS_PRESENT : mode;
}

static void judge_hydrogens(SvSkeleton *skeleton, const SvPerception *how) {
    SvMolecule *molecule = skeleton->molecule;
    SvHydrogenMode mode = hydrogen_mode(molecule, how);
    if (molecule->is_flat || mode == SV_HYDROGENS_PRESENT)
        return;
    g_autofree guint8 *suspects =
        mode == SV_HYDROGENS_AUTO ? sv_hydrogens_find_suspects(skeleton) : NULL;
    if (mode == SV_HYDROGENS_AUTO && (!suspects || is_complete(skeleton, suspects, how))) {
        molecule->verdict = suspects ? SV_HYDROGENS_COMPLETE : SV_HYDROGENS_UNJUDGED;
        return;
    }
    molecule->verdict = SV_HYDROGENS_STRIPPED;
    for (guint32 atom = 0; atom < molecule->atom_count; atom++)
        if ((!suspects || suspects[atom]) && molecule->atoms[atom].element != SV_H)
            molecule->atoms[atom].flags |= SV_ATOM_OPEN;
}

// The oxygens of a nitro group or a sulfonate differ only on paper.
static void mark_equivalent_ends(const SvSkeleton *skeleton) {
    SvMolecule *molecule = skeleton->molecule;
    const SvAdjacency *graph = &skeleton->graph;
    for (guint32 centre = 0; centre < molecule->atom_count; centre++)
        SV_FOR_LINKS (one, graph, centre)
            SV_FOR_LINKS (other, graph, centre) {
                const SvAtom *anion = &molecule->atoms[one->to], *end = &molecule->atoms[other->to];
                SvBond *single = &molecule->bonds[one->edge],
                       *twofold = &molecule->bonds[other->edge];
                if (anion->charge < 0 && anion->element == end->element &&
                    twofold->order == single->order + 1 &&
                    sv_adjacency_degree(graph, one->to) + sv_adjacency_degree(graph, other->to) ==
                        2 &&
                    !((single->flags | twofold->flags) & SV_BOND_PINNED)) {
                    single->flags |= SV_BOND_RESONATES;
                    twofold->flags |= SV_BOND_RESONATES;
                }
            }
}

static gboolean assign(SvMolecule *molecule, const SvPerception *how, GError **error) {
    sv_perception_begin_phase(how, "valences");
    SvSkeleton skeleton = {molecule, sv_molecule_adjacency(molecule)};
    judge_hydrogens(&skeleton, how);
    if (molecule->is_flat || molecule->verdict == SV_HYDROGENS_STRIPPED)
        sv_skeleton_find_rings(&skeleton);
    gboolean is_sound = sv_assign(&skeleton, how, error);
    if (is_sound && !molecule->is_flat && hydrogen_mode(molecule, how) == SV_HYDROGENS_AUTO)
        is_sound = sv_hydrogens_check_shapes(&skeleton, error);
    if (is_sound && molecule->knows_resonance)
        mark_equivalent_ends(&skeleton);
    sv_adjacency_clear(&skeleton.graph);
    g_free(skeleton.ring_sizes);
    return is_sound && sv_molecule_check(molecule, error);
}

// Expanding a crystal by its symmetry lists an atom on a special position more than once.
static gboolean merge_repeats(SvMolecule *molecule, SvAtom *before, const SvContacts *contacts) {
    g_autofree guint8 *is_repeat = g_new0(guint8, molecule->atom_count);
    guint32 kept = 0;
    for (guint32 i = 0; i < contacts->count; i++) {
        const guint32 *ends = contacts->items[i].bond.atoms;
        guint element = molecule->atoms[ends[0]].element;
        is_repeat[ends[1]] |=
            element == molecule->atoms[ends[1]].element &&
            contacts->items[i].excess + 2 * sv_element_radius(element) < REPEAT_DISTANCE;
    }
    for (guint32 atom = 0; atom < molecule->atom_count; atom++)
        if (!is_repeat[atom])
            before[kept++] = before[atom];
    molecule->merged_atoms = molecule->atom_count - kept;
    sv_molecule_remove_atoms(molecule, is_repeat);
    return molecule->merged_atoms > 0;
}

static gboolean choose_bonds(SvMolecule *molecule, SvAtom *before, SvContacts *contacts,
                             const SvPerception *how, GError **error) {
    sv_perception_begin_phase(how, "connect");
    if (before && merge_repeats(molecule, before, contacts)) {
        g_free(contacts->items);
        sv_contacts_find(&molecule, 1, NULL, contacts);
    }
    gboolean is_connected = sv_connect(molecule, contacts, how, error);
    g_clear_pointer(&contacts->items, g_free);
    molecule->lists_bonds = TRUE;
    if (before)
        sv_periodic_unwrap(molecule, before);
    g_free(before);
    return is_connected;
}

gboolean sv_perceive_finish(SvMolecule *molecule, SvAtom *before, SvContacts *contacts,
                            const SvPerception *how, GError **error) {
    return choose_bonds(molecule, before, contacts, how, error) && assign(molecule, how, error);
}

gboolean sv_perceive_neighbours(SvMolecule *molecule, const SvBondsOptions *options,
                                GError **error) {
    SvAtom *before = sv_perceive_begin(molecule, options);
    SvContacts contacts;
    sv_contacts_find(&molecule, 1, NULL, &contacts);
    if (!choose_bonds(molecule, before, &contacts, &(SvPerception){options}, error) &&
        !molecule->bond_count)
        return FALSE;
    g_clear_error(error);
    return TRUE;
}

gboolean sv_perceive(SvMolecule *molecule, const SvPerception *how, GError **error) {
    sv_perception_begin_phase(how, "neighbours");
    SvAtom *before = sv_perceive_begin(molecule, how->options);
    SvStream *gpu = how->on_job_thread
                        ? sv_job_gpu(how->job, SEARCH_SECONDS_PER_ATOM * molecule->atom_count)
                        : NULL;
    SvContacts contacts;
    sv_contacts_find(&molecule, 1, gpu, &contacts);
    return sv_perceive_finish(molecule, before, &contacts, how, error);
}
