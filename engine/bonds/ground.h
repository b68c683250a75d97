// The plain matching: every atom in its cheapest state, and a double bond for each slot that this
// fills. It is the whole answer for most hydrocarbons, and the start for the rest.
#pragma once

#include "engine/bonds/perceive.h"
#include "engine/bonds/valences.h"

typedef struct {
    guint32 ends[2], bond;
} SvGroundEdge;

typedef struct {
    SvAdjacency graph; // a vertex for each needed order, in a sweep across the molecule
    guint32 *atom_of_vertex, *mates;
    SvGroundEdge *edges;
    guint32 edge_count;
} SvGround;

// Adds the matching to each bond's `extra_orders`, and takes it from each atom's `needs`.
// Rabin-Vazirani also marks the bonds that resonate. FALSE with no error means that it was stopped.
gboolean sv_ground_match(const SvSkeleton *skeleton, guint8 *needs, guint8 *extra_orders,
                         const SvPerception *how, GError **error);
