// A vertex is a slot, and a bond joins each usable slot of one atom to each of the other's. With
// any charge allowed, a single slot pays for its cheapest way. For a set charge, an ion must take a
// token of its sign instead; tokens of opposite sign cancel, and none may be left over. A
// radical may take a token too, which is how a multiplicity asks for them.
#include "engine/bonds/system.h"

#include "engine/bonds/weighted.h"

#include <string.h>

enum { LARGE_SYSTEM_ATOMS = 1000, SPARE_TOKENS = 2, MOST_TOKEN_EDGES = 20000000 };

enum { TOKEN_WAYS = SV_AS_RADICAL + 1 };

// In a large sheet only clear evidence counts, which leaves a plain matching as a good start.
static const gint32 FAINT_PRICE = SV_PRICE(2.5);

typedef struct {
    SvSystemSolver *solver;
    const SvSystem *system;
    SvValences *valences;
    guint32 *first_slots;
    gboolean has_tokens;
    guint32 slot_count, token_counts[TOKEN_WAYS];
    gint32 *prices;
    SvPricedEdge *edges;
    guint32 *bond_of_edge; // for the first `bond_edge_count` edges
    guint32 edge_count, bond_edge_count, edge_capacity;
    guint32 *matched;
} Gadget;

static void gadget_clear(Gadget *g) {
    g_free(g->valences);
    g_free(g->first_slots);
    g_free(g->prices);
    g_free(g->edges);
    g_free(g->bond_of_edge);
    g_free(g->matched);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Gadget, gadget_clear)

static guint32 add_edge(Gadget *g, guint32 one, guint32 other, gint32 cost) {
    if (g->edge_count == g->edge_capacity) {
        g->edge_capacity *= 2;
        g->edges = g_renew(SvPricedEdge, g->edges, g->edge_capacity);
        g->bond_of_edge = g_renew(guint32, g->bond_of_edge, g->edge_capacity);
    }
    g->edges[g->edge_count] = (SvPricedEdge){{one, other}, cost};
    return g->edge_count++;
}

static SvWay way_when_single(const Gadget *g, const SvValences *valences, guint slot) {
    return g->has_tokens ? SV_AS_RADICAL : sv_valences_cheapest_way(valences, slot);
}

// Gives the charge with every slot filled.
static int list_slots(Gadget *g) {
    int charge = 0;
    for (guint32 i = 0; i < g->system->atom_count; i++) {
        guint32 atom = g->system->atoms[i];
        sv_valences_of(g->solver->skeleton, atom, &g->valences[i]);
        g->solver->places[atom] = i;
        g->first_slots[i] = g->slot_count;
        g->slot_count += g->valences[i].slot_count;
        charge += g->valences[i].charge;
    }
    return charge;
}

static gboolean is_in_sheet(const Gadget *g, guint32 place) {
    const SvSkeleton *skeleton = g->solver->skeleton;
    guint32 atom = g->system->atoms[place];
    return !(skeleton->molecule->atoms[atom].flags & SV_ATOM_OPEN) ||
           (skeleton->flat_sizes[atom] && sv_adjacency_degree(&skeleton->graph, atom) == 3);
}

// An edge that costs more than leaving both slots single is never taken.
static void join_slots(Gadget *g, guint32 one, guint32 other, guint32 bond) {
    gint32 cost = sv_bond_price(g->solver->skeleton, bond);
    gboolean is_large = g->system->atom_count > LARGE_SYSTEM_ATOMS;
    guint hints = is_large ? g->solver->extra_orders[bond] : 0;
    if (is_large && is_in_sheet(g, one) && is_in_sheet(g, other) && ABS(cost) < FAINT_PRICE)
        cost = 0;
    const SvValences *first = &g->valences[one], *second = &g->valences[other];
    for (guint a = first->slot_count; a-- > first->first_usable;)
        for (guint b = second->slot_count; b-- > second->first_usable;) {
            guint32 from = g->first_slots[one] + a, to = g->first_slots[other] + b;
            if (cost >= g->prices[from] + g->prices[to])
                continue;
            guint32 edge = add_edge(g, from, to, cost);
            g->bond_of_edge[edge] = bond;
            if (hints && g->matched[from] == SV_NOBODY && g->matched[to] == SV_NOBODY) {
                g->matched[from] = g->matched[to] = edge;
                hints--;
            }
        }
}

static void add_bond_edges(Gadget *g) {
    const SvSkeleton *skeleton = g->solver->skeleton;
    const SvSystem *system = g->system;
    for (guint32 i = 0; i < system->atom_count; i++)
        SV_FOR_LINKS (link, &skeleton->graph, system->atoms[i]) {
            guint32 place = g->solver->places[link->to];
            if (place < i && system->atoms[place] == link->to &&
                skeleton->molecule->bonds[link->edge].order == SV_ORDER_UNDECIDED)
                join_slots(g, place, i, link->edge);
        }
    g->bond_edge_count = g->edge_count;
}

// Tokens follow the slots, in the order of their ways.
static guint32 first_token(const Gadget *g, guint way) {
    return way ? first_token(g, way - 1) + g->token_counts[way - 1] : g->slot_count;
}

static void add_other_edges(Gadget *g) {
    for (guint32 i = 0; i < g->system->atom_count; i++) {
        const SvValences *valences = &g->valences[i];
        if (valences->pair_price < SV_PRICE_NEVER)
            add_edge(g, g->first_slots[i], g->first_slots[i] + 1, valences->pair_price);
        for (guint slot = 0; slot < valences->slot_count && g->has_tokens; slot++)
            for (guint way = 0; way < TOKEN_WAYS; way++)
                for (guint32 token = 0;
                     token < g->token_counts[way] && valences->prices[slot][way] < SV_PRICE_NEVER;
                     token++)
                    add_edge(g, g->first_slots[i] + slot, first_token(g, way) + token,
                             valences->prices[slot][way]);
    }
    for (guint32 token = 0; token < MIN(g->token_counts[0], g->token_counts[1]); token++)
        add_edge(g, first_token(g, SV_AS_ANION) + token, first_token(g, SV_AS_CATION) + token, 0);
}

static void start_graph(Gadget *g, guint32 vertex_count) {
    g->edge_capacity = 2 * vertex_count + 1;
    g->edges = g_new(SvPricedEdge, g->edge_capacity);
    g->bond_of_edge = g_new(guint32, g->edge_capacity);
    g->prices = g_new(gint32, vertex_count);
    g->matched = g_new(guint32, vertex_count);
    for (guint32 vertex = 0; vertex < vertex_count; vertex++) {
        g->prices[vertex] = 4 * SV_PRICE_NEVER;
        g->matched[vertex] = SV_NOBODY;
    }
    for (guint32 i = 0; i < g->system->atom_count; i++)
        for (guint slot = 0; slot < g->valences[i].slot_count; slot++)
            g->prices[g->first_slots[i] + slot] =
                g->valences[i].prices[slot][way_when_single(g, &g->valences[i], slot)];
}

static void give_up_slot(SvAtom *atom, SvWay way) {
    atom->charge = (gint8)(atom->charge + (way == SV_AS_CATION) - (way == SV_AS_ANION));
    atom->unpaired += way == SV_AS_RADICAL;
    atom->hydrogens += way == SV_AS_HYDROGEN;
}

static void begin_state(SvAtom *atom, const SvValences *valences) {
    atom->charge = valences->charge;
    atom->unpaired = 0;
    atom->hydrogens = atom->flags & SV_ATOM_OPEN ? 0 : atom->hydrogens;
    atom->flags &= ~SV_ATOM_AT_FAULT;
}

void sv_system_take_cheapest_state(SvAtom *atom, const SvValences *valences, guint filled) {
    begin_state(atom, valences);
    for (guint slot = valences->pair_price < 0 ? 2 : 0; slot + filled < valences->slot_count;
         slot++)
        give_up_slot(atom, sv_valences_cheapest_way(valences, slot));
}

static void apply_to_atom(const Gadget *g, SvSystem *system, guint32 place) {
    SvAtom *atom = &g->solver->skeleton->molecule->atoms[system->atoms[place]];
    const SvValences *valences = &g->valences[place];
    begin_state(atom, valences);
    for (guint slot = 0; slot < valences->slot_count; slot++) {
        guint32 edge = g->matched[g->first_slots[place] + slot];
        guint32 partner = edge == SV_NOBODY ? 0 : g->edges[edge].ends[1];
        if (edge != SV_NOBODY && partner < g->slot_count) {
            // Molfiles call the lone pair of a carbene two radical electrons.
            atom->unpaired +=
                edge >= g->bond_edge_count && sv_elements[atom->element].electrons == 4;
            continue;
        }
        SvWay way = partner < first_token(g, SV_AS_CATION)    ? SV_AS_ANION
                    : partner < first_token(g, SV_AS_RADICAL) ? SV_AS_CATION
                                                              : SV_AS_RADICAL;
        way = edge == SV_NOBODY ? way_when_single(g, valences, slot) : way;
        give_up_slot(atom, way);
        system->cation_slots += way == SV_AS_CATION;
        system->radical_slots += way == SV_AS_RADICAL;
        if (valences->prices[slot][way] >= SV_PRICE_NEVER)
            atom->flags |= SV_ATOM_AT_FAULT;
    }
    system->charge += atom->charge;
}

static void apply_matching(const Gadget *g, SvSystem *system, gint64 price) {
    *system = (SvSystem){system->atoms, system->atom_count, price};
    for (guint32 i = 0; i < system->atom_count; i++) {
        SV_FOR_LINKS (link, &g->solver->skeleton->graph, system->atoms[i])
            g->solver->extra_orders[link->edge] = 0;
        apply_to_atom(g, system, i);
    }
    for (guint32 edge = 0; edge < g->bond_edge_count; edge++)
        g->solver->extra_orders[g->bond_of_edge[edge]] +=
            g->matched[g->edges[edge].ends[0]] == edge;
}

// A metal is neutral sooner among other metals, carbons and phosphines than among harder donors.
static gint64 price_of_state(const SvAtom *metal, int state) {
    const char *usual = sv_elements[metal->element].charges;
    int commonest = usual[0] - '0';
    const char *place = state >= 0 && state < 10 ? strchr(usual, '0' + state) : NULL;
    if (place)
        return SV_PRICE(1) * (place - usual);
    if (state < 0 || state > commonest)
        return SV_PRICE_NEVER;
    return SV_PRICE((metal->flags & SV_ATOM_BY_METAL ? 1.4 : 5) * (commonest - state) +
                    (state ? 2 : 0));
}

// Its charge is its oxidation state less its covalent bonds. With any of those, it takes the usual
// state that leaves it nearest to neutral without unpairing an electron.
static int likeliest_charge(const SvAtom *metal, int bonds) {
    const char *usual = sv_elements[metal->element].charges;
    int charge = *usual - '0' - bonds;
    for (; *usual && bonds; usual++) {
        int other = *usual - '0' - bonds;
        gboolean is_nearer = ABS(other) < ABS(charge) || (other == -charge && other > 0);
        charge = is_nearer && (other - charge) % 2 == 0 ? other : charge;
    }
    return charge;
}

static gint64 solve_metal(const SvSkeleton *skeleton, SvSystem *system, int charge,
                          gboolean apply) {
    SvAtom *atom = &skeleton->molecule->atoms[system->atoms[0]];
    gboolean is_held = (atom->flags & SV_ATOM_HELD) != 0;
    int bonds = (int)sv_adjacency_degree(&skeleton->graph, system->atoms[0]);
    int likeliest = is_held ? atom->charge : likeliest_charge(atom, bonds);
    charge = charge == SV_ANY_CHARGE ? likeliest : charge;
    gint64 price = charge == likeliest ? 0
                   : is_held ? SV_PRICE_NEVER
                             : price_of_state(atom, charge + bonds) + (bonds ? SV_PRICE(2) : 0);
    if (apply) {
        atom->charge = (gint8)charge;
        *system = (SvSystem){system->atoms, 1, price, charge};
    }
    return price;
}

gint64 sv_system_solve(SvSystemSolver *solver, SvSystem *system, int charge, gboolean apply) {
    SvAtom *first = &solver->skeleton->molecule->atoms[system->atoms[0]];
    if (sv_element_is_metal(first->element))
        return solve_metal(solver->skeleton, system, charge, apply);
    g_auto(Gadget) g = {solver, system, g_new(SvValences, system->atom_count),
                        g_new(guint32, system->atom_count), charge != SV_ANY_CHARGE};
    int top_charge = list_slots(&g);
    if (g.has_tokens) {
        int surplus = top_charge - charge;
        int cations = system->cation_slots + MAX(0, charge - system->charge) + SPARE_TOKENS;
        g.token_counts[SV_AS_CATION] = MAX(cations, -surplus);
        g.token_counts[SV_AS_ANION] = g.token_counts[SV_AS_CATION] + surplus;
        g.token_counts[SV_AS_RADICAL] = system->least_radicals;
    }
    guint32 token_count = first_token(&g, TOKEN_WAYS) - g.slot_count;
    if ((gsize)token_count * g.slot_count > MOST_TOKEN_EDGES)
        return system->price + SV_PRICE_NEVER;
    start_graph(&g, g.slot_count + token_count);
    add_bond_edges(&g);
    add_other_edges(&g);
    SvPricedGraph graph = {g.slot_count + token_count, g.edge_count, g.prices, g.edges};
    solver->stopped |= !sv_match_cheapest(&graph, g.matched, solver->context);
    gint64 price = 0;
    for (guint32 vertex = 0; vertex < graph.vertex_count; vertex++) {
        const SvPricedEdge *edge =
            g.matched[vertex] == SV_NOBODY ? NULL : &g.edges[g.matched[vertex]];
        price += !edge ? g.prices[vertex] : edge->ends[0] == vertex ? edge->cost : 0;
    }
    if (apply)
        apply_matching(&g, system, price);
    return price;
}
