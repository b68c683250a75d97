#include "engine/bonds/spin.h"

// A system gains radicals, and perhaps a charge.
typedef struct {
    SvSystem *system;
    int charge, radicals;
    gint64 price;
} Move;

gboolean sv_spin_allows_charge(const SvMolecule *molecule, int charge) {
    gint64 electrons = -charge;
    for (guint32 i = 0; i < molecule->atom_count; i++)
        electrons += molecule->atoms[i].element + molecule->atoms[i].hydrogens;
    return (electrons + molecule->multiplicity) % 2 != 0;
}

static gint64 try_move(SvSystemSolver *solver, const Move *move, gboolean apply) {
    SvSystem *system = move->system, trial = *system;
    trial.least_radicals = system->radical_slots + move->radicals;
    gint64 price =
        sv_system_solve(solver, &trial, system->charge + move->charge, apply) - system->price;
    if (apply)
        *system = trial;
    return price;
}

static Move cheapest_move(SvSystemSolver *solver, SvSystem *systems, guint32 count, Move move,
                          const SvSystem *except) {
    Move best = {.price = SV_PRICE_NEVER / 2};
    for (move.system = systems; move.system < systems + count && !solver->stopped; move.system++) {
        const SvAtom *first = &solver->skeleton->molecule->atoms[move.system->atoms[0]];
        if (move.system == except || sv_element_is_metal(first->element))
            continue;
        move.price = try_move(solver, &move, FALSE);
        best = move.price < best.price ? move : best;
    }
    return best;
}

// Either a pair splits within one system, or an electron passes from one system to another.
static gboolean unpair_two(SvSystemSolver *solver, SvSystem *systems, guint32 count) {
    Move split = cheapest_move(solver, systems, count, (Move){.radicals = 2}, NULL);
    Move give = cheapest_move(solver, systems, count, (Move){.charge = 1, .radicals = 1}, NULL);
    Move take =
        cheapest_move(solver, systems, count, (Move){.charge = -1, .radicals = 1}, give.system);
    if (give.system && take.system && give.price + take.price < split.price) {
        try_move(solver, &give, TRUE);
        try_move(solver, &take, TRUE);
        return TRUE;
    }
    if (split.system)
        try_move(solver, &split, TRUE);
    return split.system != NULL;
}

gboolean sv_spin_unpair(SvSystemSolver *solver, SvSystem *systems, guint32 count) {
    const SvMolecule *molecule = solver->skeleton->molecule;
    // The bound is for a step that pairs a carbene's electrons as it frees two others.
    for (int step = 0; sv_molecule_lacks_unpaired(molecule); step++)
        if (step > molecule->multiplicity || !sv_match_may_go_on(solver->context) ||
            !unpair_two(solver, systems, count)) {
            solver->stopped |= !sv_match_may_go_on(solver->context);
            return FALSE;
        }
    return TRUE;
}
