#include "engine/bonds/assign.h"

#include "engine/bonds/spin.h"
#include "engine/bonds/stripped.h"
#include "engine/bonds/watch.h"

// A satisfied system above this size is not solved again for its bond lengths.
enum { MOST_ATOMS_TO_WEIGH = 1000, MOST_ATOMS_FOR_RING_PRICES = 5000 };

// With no total given, a neutral whole is worth this much for each charge that it cancels.
static const gint64 NEUTRAL_BONUS = SV_PRICE(1.6);

typedef enum { SETTLED, UNGATHERED, METAL, GATHERED } Mark;

typedef struct {
    SvSkeleton *skeleton;
    const SvPerception *how;
    SvSystemSolver solver;
    guint8 *needs, *marks;
    guint32 *system_atoms;
    SvSystem *systems;
    guint32 system_count;
    gboolean has_open_atom, has_metal, has_solved_all;
} Assignment;

// Puts every atom in its cheapest state. Those with slots may be given another.
static gboolean take_cheapest_states(Assignment *a, GError **error) {
    SvMolecule *molecule = a->skeleton->molecule;
    gboolean has_fault = FALSE;
    for (guint32 number = 0; number < molecule->atom_count; number++) {
        SvAtom *atom = &molecule->atoms[number];
        SvValences valences;
        a->has_open_atom |= (atom->flags & SV_ATOM_OPEN) != 0;
        if (sv_element_is_metal(atom->element)) {
            a->marks[number] = METAL;
            a->has_metal = TRUE;
        } else if (sv_valences_of(a->skeleton, number, &valences)) {
            a->needs[number] = sv_valences_need(&valences);
            a->marks[number] = valences.slot_count ? UNGATHERED : SETTLED;
            sv_system_take_cheapest_state(atom, &valences, a->needs[number]);
        } else {
            atom->flags |= SV_ATOM_AT_FAULT;
            has_fault = TRUE;
        }
    }
    return !has_fault ||
           sv_molecule_blame(molecule, "no valence fits the bonds of these atoms", error);
}

static void gather_systems(Assignment *a) {
    const SvAdjacency *graph = &a->skeleton->graph;
    for (guint32 atom = 0, gathered = 0; atom < graph->count; atom++) {
        if (a->marks[atom] != UNGATHERED && a->marks[atom] != METAL)
            continue;
        guint32 *atoms = a->system_atoms + gathered, count = 1;
        atoms[0] = atom;
        if (a->marks[atom] == UNGATHERED)
            count = sv_adjacency_flood(graph, atom, a->marks, UNGATHERED, GATHERED, atoms);
        a->systems[a->system_count++] = (SvSystem){atoms, count};
        gathered += count;
    }
}

// Lengths may speak for other bonds or states than the plain matching found, unless it had no
// choice.
static gboolean is_worth_weighing(const Assignment *a, const SvSystem *system) {
    guint32 extra = 0;
    for (guint32 i = 0; i < system->atom_count; i++) {
        guint32 atom = system->atoms[i];
        if (a->needs[atom] || a->marks[atom] == METAL ||
            a->skeleton->molecule->atoms[atom].flags & SV_ATOM_OPEN)
            return TRUE;
        SV_FOR_LINKS (link, &a->skeleton->graph, atom)
            extra += a->solver.extra_orders[link->edge];
    }
    return extra > 2 && system->atom_count <= MOST_ATOMS_TO_WEIGH &&
           a->how->options->method != SV_BONDS_METHOD_TUTTE;
}

static gboolean has_odd_carbon(const SvMolecule *molecule, const SvSystem *system) {
    for (guint32 i = 0; i < system->atom_count; i++) {
        const SvAtom *atom = &molecule->atoms[system->atoms[i]];
        if (atom->element == SV_C && (atom->charge || atom->unpaired))
            return TRUE;
    }
    return FALSE;
}

// Rings matter only to a carbon that is left without a double bond, so they are found only then.
static void weigh(Assignment *a, SvSystem *system) {
    SvSkeleton *skeleton = a->skeleton;
    sv_system_solve(&a->solver, system, SV_ANY_CHARGE, TRUE);
    if (!skeleton->ring_sizes && skeleton->graph.count <= MOST_ATOMS_FOR_RING_PRICES &&
        has_odd_carbon(skeleton->molecule, system)) {
        sv_skeleton_find_rings(skeleton);
        sv_system_solve(&a->solver, system, SV_ANY_CHARGE, TRUE);
    }
}

// Gives every system its price, which a change is weighed against.
static void solve_all(Assignment *a) {
    if (a->has_solved_all)
        return;
    a->has_solved_all = TRUE;
    if (a->skeleton->graph.count <= MOST_ATOMS_FOR_RING_PRICES)
        sv_skeleton_find_rings(a->skeleton);
    for (guint32 i = 0; i < a->system_count && !a->solver.stopped; i++)
        sv_system_solve(&a->solver, &a->systems[i], SV_ANY_CHARGE, TRUE);
}

static gboolean shift_charge(Assignment *a, int total, gint64 most_price) {
    solve_all(a);
    int change = total - sv_molecule_charge(a->skeleton->molecule);
    return !change ||
           sv_systems_shift_charge(&a->solver, a->systems, a->system_count, change, most_price);
}

// The multiplicity tells an odd total from an even one. What looks like an anion with unpaired
// electrons is more often a neutral radical.
static void infer_charge_from_spin(Assignment *a) {
    const SvMolecule *molecule = a->skeleton->molecule;
    int charge = sv_molecule_charge(molecule), towards_zero = charge > 0 ? -1 : 1;
    if (charge < 0 && molecule->multiplicity > 1 && sv_spin_allows_charge(molecule, 0) &&
        shift_charge(a, 0, G_MAXINT64))
        return;
    if (!sv_spin_allows_charge(molecule, charge) &&
        !shift_charge(a, charge + towards_zero, G_MAXINT64))
        shift_charge(a, charge - towards_zero, G_MAXINT64);
}

static gboolean meet_total_charge(Assignment *a) {
    SvMolecule *molecule = a->skeleton->molecule;
    int charge = sv_molecule_charge(molecule);
    if (a->has_open_atom)
        return sv_stripped_settle_protons(a->skeleton);
    if (molecule->has_total_charge)
        return charge == molecule->total_charge ||
               shift_charge(a, molecule->total_charge, G_MAXINT64);
    if (charge && (a->has_metal || sv_molecule_unpaired(molecule)))
        shift_charge(a, 0, NEUTRAL_BONUS * ABS(charge));
    if (molecule->multiplicity)
        infer_charge_from_spin(a);
    return TRUE;
}

static gboolean meet_multiplicity(Assignment *a) {
    if (!sv_molecule_lacks_unpaired(a->skeleton->molecule))
        return TRUE;
    solve_all(a);
    return !a->has_open_atom && sv_spin_unpair(&a->solver, a->systems, a->system_count);
}

static gboolean write_orders(const Assignment *a, GError **error) {
    SvMolecule *molecule = a->skeleton->molecule;
    gboolean has_fault = FALSE;
    for (guint32 i = 0; i < molecule->bond_count; i++)
        if (molecule->bonds[i].order == SV_ORDER_UNDECIDED)
            molecule->bonds[i].order = 1 + a->solver.extra_orders[i];
    for (guint32 i = 0; i < molecule->atom_count; i++)
        has_fault |= molecule->atoms[i].flags & SV_ATOM_AT_FAULT;
    return !has_fault ||
           sv_molecule_blame(molecule, "no sound valence was found for these atoms", error);
}

static gboolean refuse_total_charge(SvMolecule *molecule, GError **error) {
    for (guint32 i = 0; i < molecule->atom_count; i++)
        molecule->atoms[i].flags |= molecule->atoms[i].charge ? SV_ATOM_AT_FAULT : 0;
    g_autofree char *complaint =
        g_strdup_printf("found no sound assignment with the total charge %d; the atoms suggest %d",
                        molecule->total_charge, sv_molecule_charge(molecule));
    return sv_molecule_blame(molecule, complaint, error);
}

static gboolean spin_fits_charge(const SvMolecule *molecule) {
    return !molecule->multiplicity || sv_spin_allows_charge(molecule, sv_molecule_charge(molecule));
}

static gboolean refuse_multiplicity(const SvMolecule *molecule, GError **error) {
    if (spin_fits_charge(molecule))
        return sv_fail(error, SV_ERROR_INPUT, "found no sound assignment with the multiplicity %d",
                       molecule->multiplicity);
    return sv_fail(error, SV_ERROR_INPUT,
                   "the total charge %d leaves an %s number of electrons, which cannot have the "
                   "multiplicity %d",
                   sv_molecule_charge(molecule), molecule->multiplicity % 2 ? "odd" : "even",
                   molecule->multiplicity);
}

gboolean sv_assign(SvSkeleton *skeleton, const SvPerception *how, GError **error) {
    SvMolecule *molecule = skeleton->molecule;
    guint32 count = molecule->atom_count;
    g_autofree guint8 *needs = g_new0(guint8, count), *marks = g_new0(guint8, count);
    g_autofree guint8 *extra_orders = g_new0(guint8, molecule->bond_count + 1);
    g_autofree guint32 *places = g_new0(guint32, count), *system_atoms = g_new(guint32, count);
    g_autofree SvSystem *systems = g_new(SvSystem, count);
    SvMatchContext context = {how->job, how->on_job_thread && !how->watch};
    Assignment a = {skeleton,     how,    {skeleton, &context, extra_orders, places}, needs, marks,
                    system_atoms, systems};
    if (!take_cheapest_states(&a, error) ||
        !sv_ground_match(skeleton, needs, extra_orders, how, error))
        return FALSE;
    gather_systems(&a);
    for (guint32 i = 0; i < a.system_count && !a.solver.stopped; i++) {
        if (!is_worth_weighing(&a, &systems[i]))
            continue;
        weigh(&a, &systems[i]);
        a.solver.stopped |= !sv_watch_weighed(how->watch, molecule, extra_orders, &systems[i]);
    }
    gboolean meets_total = !a.solver.stopped && meet_total_charge(&a);
    gboolean meets_spin = meets_total && spin_fits_charge(molecule) && meet_multiplicity(&a);
    return !a.solver.stopped && write_orders(&a, error) &&
           (meets_total || refuse_total_charge(molecule, error)) &&
           (meets_spin || refuse_multiplicity(molecule, error));
}
