// The cheapest states and bond orders of one conjugated system, as a weighted matching of its
// slots.
#pragma once

#include "engine/bonds/matching.h"
#include "engine/bonds/valences.h"

// The atoms that have slots and are bonded to each other, or a metal on its own.
typedef struct {
    const guint32 *atoms;
    guint32 atom_count;
    // Of the states that it has now:
    gint64 price;
    int charge, cation_slots, radical_slots;
    int least_radicals; // that a solution with a set charge must have
} SvSystem;

typedef struct {
    SvSkeleton *skeleton;
    const SvMatchContext *context;
    guint8 *extra_orders; // for each bond; they also serve a large system as hints
    guint32 *places;      // for each atom, scratch
    gboolean stopped;
} SvSystemSolver;

#define SV_ANY_CHARGE G_MININT

// Gives the price of the best states with that charge, which includes SV_PRICE_NEVER if they are
// unsound. With `apply`, it writes them to the atoms, bonds and system, and marks atoms at fault.
gint64 sv_system_solve(SvSystemSolver *solver, SvSystem *system, int charge, gboolean apply);

// Gives an atom the cheapest state in which `filled` of its slots are filled.
void sv_system_take_cheapest_state(SvAtom *atom, const SvValences *valences, guint filled);

// Changes the charges of solved systems by `change` in all, at the least price. It does nothing,
// and is FALSE, if that price is over `most_price`.
gboolean sv_systems_shift_charge(SvSystemSolver *solver, SvSystem *systems, guint32 count,
                                 int change, gint64 most_price);
