// An atom's possible states, in the form that a matching can choose among.
//
// At its highest valence, an atom has a slot for each order beyond one on its bonds. A slot is
// filled by a multiple bond or given up at a price, which is how a lower valence comes about: as an
// anion, a cation, a radical, or a hydrogen that the file left out. The first two slots may also
// be given up together, as a lone pair.
#pragma once

#include "engine/bonds/molecule.h"

// The matching takes prices in thousandths.
#define SV_PRICE(units) ((gint32)((units) * 1000))
#define SV_NEVER 1000
#define SV_PRICE_NEVER SV_PRICE(SV_NEVER)

typedef enum { SV_AS_ANION, SV_AS_CATION, SV_AS_RADICAL, SV_AS_HYDROGEN, SV_WAYS } SvWay;

enum { SV_MOST_SLOTS = 4 };

typedef struct {
    guint8 slot_count;
    guint8 first_usable; // the slots before it would make a quadruple bond
    gint8 charge;        // with every slot filled
    gint32 pair_price;
    gint32 prices[SV_MOST_SLOTS][SV_WAYS];
} SvValences;

// What the assignment knows of a molecule.
typedef struct {
    SvMolecule *molecule;
    SvAdjacency graph;
    guint8 *ring_sizes; // of SV_RING_OF bits for each atom; NULL until it is needed
    guint8 *flat_sizes; // the same for flat rings; only when an atom is open
} SvSkeleton;

#define SV_RING_OF(size) (1u << (size) >> 3)
// Among the flat sizes: a ring of five with an atom that has a lone pair to give, as in furan, and
// a ring of six with an oxygen on it, as in pyridone.
enum { SV_RING_WITH_DONOR = 1 << 6, SV_RING_WITH_OXYGEN = 1 << 7 };

// Of an atom that is no metal. FALSE when it has no state at all.
gboolean sv_valences_of(const SvSkeleton *skeleton, guint32 number, SvValences *valences);
void sv_valences_add_slot(SvValences *valences, double anion, double cation, double radical);

// The way to give up a slot that costs least.
SvWay sv_valences_cheapest_way(const SvValences *valences, guint slot);

// How many slots the cheapest state fills.
guint sv_valences_need(const SvValences *valences);

// What each extra order on a bond costs, by its length.
gint32 sv_bond_price(const SvSkeleton *skeleton, guint32 number);

// The neighbours of that element with no other bond.
guint sv_skeleton_count_terminal(const SvSkeleton *skeleton, guint32 atom, guint element);

// In degrees, between the first two bonds of an atom.
double sv_skeleton_angle(const SvSkeleton *skeleton, guint32 atom);
