// The total charge is all that ties one system to another: a knapsack over each system's best price
// at each charge.
#include "engine/bonds/system.h"

#include <string.h>

// A metal's own change may overshoot the whole, as when it skips a state.
enum { OVERSHOOT = 2, MOST_CHANGE_OF_SYSTEM = 12, MOST_TABLE_CELLS = 200000000, FINER = 1000 };

static const gint64 IMPOSSIBLE = G_MAXINT64 / 4;

// Of two systems that would take a charge equally well, the outer one does, whatever their order.
static gint64 tie_break(const SvMolecule *molecule, const SvSystem *system, SvVector centre) {
    double sum = 0;
    for (guint32 i = 0; i < system->atom_count; i++)
        sum += sv_vector_length(
            sv_vector_subtract(molecule->atoms[system->atoms[i]].position, centre));
    return (gint64)(FINER / (1 + sum / system->atom_count / 10));
}

// The price of each of a system's changes, from -OVERSHOOT up, in the direction `sign`.
static void price_changes(SvSystemSolver *solver, SvSystem *system, int sign, int most,
                          SvVector centre, gint64 *prices) {
    const SvMolecule *molecule = solver->skeleton->molecule;
    gboolean is_metal = sv_element_is_metal(molecule->atoms[system->atoms[0]].element);
    for (int change = -OVERSHOOT; change <= most + OVERSHOOT; change++) {
        gint64 *price = &prices[change + OVERSHOOT];
        *price = change ? IMPOSSIBLE : 0;
        if (!change || solver->stopped ||
            (!is_metal && (change < 0 || change > most || change > 2 * (gint64)system->atom_count)))
            continue;
        gint64 more =
            sv_system_solve(solver, system, system->charge + sign * change, FALSE) - system->price;
        if (more < SV_PRICE_NEVER / 2)
            *price = more * FINER + tie_break(molecule, system, centre);
    }
}

// For a change past what the table allows one system, as in a doped sheet.
static gboolean shift_largest(SvSystemSolver *solver, SvSystem *systems, guint32 count, int change,
                              gint64 most_price) {
    SvSystem *largest = systems;
    for (guint32 i = 1; i < count; i++)
        largest = systems[i].atom_count > largest->atom_count ? &systems[i] : largest;
    if (!count || (guint32)ABS(change) > largest->atom_count || solver->stopped)
        return FALSE;
    int wanted = largest->charge + change;
    if (sv_system_solve(solver, largest, wanted, FALSE) - largest->price <= most_price)
        sv_system_solve(solver, largest, wanted, TRUE);
    return largest->charge == wanted;
}

gboolean sv_systems_shift_charge(SvSystemSolver *solver, SvSystem *systems, guint32 count,
                                 int change, gint64 most_price) {
    int sign = change < 0 ? -1 : 1, goal = ABS(change) + OVERSHOOT, width = goal + OVERSHOOT + 1;
    int most = MIN(ABS(change), MOST_CHANGE_OF_SYSTEM);
    if (count == 1 && ABS(change) > most)
        return shift_largest(solver, systems, count, change, most_price);
    if ((gsize)width * count > MOST_TABLE_CELLS)
        return FALSE;
    SvVector centre = sv_molecule_centre(solver->skeleton->molecule);
    g_autofree gint8 *choices = g_new0(gint8, (gsize)width * count + 1);
    g_autofree gint64 *best = g_new0(gint64, width), *next = g_new(gint64, width);
    for (int sum = 0; sum < width; sum++)
        best[sum] = sum == OVERSHOOT ? 0 : IMPOSSIBLE;
    for (guint32 i = 0; i < count && !solver->stopped; i++) {
        gint64 prices[MOST_CHANGE_OF_SYSTEM + 2 * OVERSHOOT + 1] = {};
        price_changes(solver, &systems[i], sign, most, centre, prices);
        for (int sum = 0; sum < width; sum++) {
            next[sum] = IMPOSSIBLE;
            for (int own = MAX(-OVERSHOOT, sum + 1 - width); own <= MIN(most + OVERSHOOT, sum);
                 own++) {
                gint64 price = best[sum - own] + prices[own + OVERSHOOT];
                if (price < MIN(next[sum], IMPOSSIBLE / 2)) {
                    next[sum] = price;
                    choices[(gsize)i * width + sum] = (gint8)own;
                }
            }
        }
        memcpy(best, next, width * sizeof *best);
        solver->stopped |= i % 256 == 255 && !sv_match_may_go_on(solver->context);
    }
    if (best[goal] == IMPOSSIBLE && ABS(change) > most)
        return shift_largest(solver, systems, count, change, most_price);
    if (solver->stopped || best[goal] == IMPOSSIBLE || best[goal] / FINER > most_price)
        return FALSE;
    for (guint32 i = count; i--;) {
        int own = (int)choices[(gsize)i * width + goal];
        if (own)
            sv_system_solve(solver, &systems[i], systems[i].charge + sign * own, TRUE);
        goal -= own;
    }
    return TRUE;
}
