// The structures not yet listed are split by the first double bond of a listed one that they lack,
// so each is found once, by one augmenting path.
#include "engine/bonds/kekule.h"

#include "engine/bonds/rings.h"

enum { MOST_BONDS_VISITED = 20000000 };

typedef enum { FREE, KEPT_SINGLE, KEPT_DOUBLE } Rule;

// A bond may change if it is in a ring, and both its atoms have exactly one double bond.
static guint8 *first_rules(const SvMolecule *molecule) {
    g_auto(SvAdjacency) graph = sv_molecule_adjacency(molecule);
    guint8 *rules = sv_rings_mark_bonds(&graph, molecule->bond_count);
    g_autofree guint8 *extras = g_new0(guint8, molecule->atom_count + 1);
    for (guint32 atom = 0; atom < molecule->atom_count; atom++)
        SV_FOR_LINKS (link, &graph, atom)
            extras[atom] += molecule->bonds[link->edge].order - 1;
    for (guint32 i = 0; i < molecule->bond_count; i++) {
        const SvBond *bond = &molecule->bonds[i];
        gboolean is_free = rules[i] && !(bond->flags & SV_BOND_PINNED) &&
                           extras[bond->atoms[0]] == 1 && extras[bond->atoms[1]] == 1 &&
                           bond->atoms[0] != bond->atoms[1];
        rules[i] = is_free ? FREE : bond->order == SV_ORDER_DOUBLE ? KEPT_DOUBLE : KEPT_SINGLE;
    }
    return rules;
}

// The structure nearest to `orders` that obeys the rules, which have just made one double bond
// single.
static guint8 *rematch(const SvMolecule *molecule, const guint8 *orders, const guint8 *rules,
                       guint32 lost) {
    g_autofree guint32 *mates = g_new(guint32, molecule->atom_count);
    g_autofree guint8 *is_kept = g_new0(guint8, molecule->atom_count);
    g_autofree guint32 *edges =
        g_new(guint32, 3 * (gsize)molecule->bond_count); // two atoms and a bond
    guint32 count = 0;
    memset(mates, 0xff, molecule->atom_count * sizeof *mates);
    for (guint32 i = 0; i < molecule->bond_count; i++)
        for (int end = 0; end < 2 && orders[i] == SV_ORDER_DOUBLE && i != lost; end++) {
            mates[molecule->bonds[i].atoms[end]] = molecule->bonds[i].atoms[!end];
            is_kept[molecule->bonds[i].atoms[end]] = rules[i] == KEPT_DOUBLE;
        }
    for (guint32 i = 0; i < molecule->bond_count; i++) {
        const guint32 *ends = molecule->bonds[i].atoms;
        if (rules[i] == FREE && !is_kept[ends[0]] && !is_kept[ends[1]])
            memcpy(edges + 3 * count++, (guint32[]){ends[0], ends[1], i}, 3 * sizeof *edges);
    }
    g_auto(SvAdjacency) graph =
        sv_adjacency_make(molecule->atom_count, edges, count, 3 * sizeof *edges);
    sv_match_by_blossoms(&graph, mates, &(SvMatchContext){});
    if (mates[molecule->bonds[lost].atoms[0]] == SV_NOBODY)
        return NULL;
    guint8 *found = g_memdup2(orders, molecule->bond_count);
    found[lost] = SV_ORDER_SINGLE;
    for (const guint32 *edge = edges; edge < edges + 3 * count; edge += 3)
        found[edge[2]] = 1 + (mates[edge[0]] == edge[1]);
    return found;
}

GPtrArray *sv_kekule_list(const SvMolecule *molecule, guint most, const SvMatchContext *context,
                          gboolean *is_all) {
    guint32 count = molecule->bond_count;
    GPtrArray *structures = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_autoptr(GPtrArray) rule_sets = g_ptr_array_new_with_free_func(g_free);
    guint8 *own = g_new(guint8, count + 1);
    for (guint32 i = 0; i < count; i++)
        own[i] = molecule->bonds[i].order;
    g_ptr_array_add(structures, g_bytes_new_take(own, count));
    g_ptr_array_add(rule_sets, first_rules(molecule));
    gsize work = 0;
    *is_all = TRUE;
    for (guint next = 0; next < structures->len && *is_all; next++) {
        const guint8 *orders = g_bytes_get_data(structures->pdata[next], NULL);
        guint8 *rules = rule_sets->pdata[next];
        for (guint32 bond = 0; bond < count && *is_all; bond++) {
            if (rules[bond] != FREE || orders[bond] != SV_ORDER_DOUBLE)
                continue;
            rules[bond] = KEPT_SINGLE;
            g_autofree guint8 *found = rematch(molecule, orders, rules, bond);
            *is_all = (work += count) < MOST_BONDS_VISITED && !(found && structures->len == most) &&
                      sv_match_may_go_on(context);
            if (found && structures->len < most) {
                g_ptr_array_add(structures, g_bytes_new_take(g_steal_pointer(&found), count));
                g_ptr_array_add(rule_sets, g_memdup2(rules, count));
            }
            rules[bond] = KEPT_DOUBLE;
        }
    }
    return structures;
}

void sv_kekule_apply(SvMolecule *molecule, GBytes *structure) {
    const guint8 *orders = g_bytes_get_data(structure, NULL);
    for (guint32 i = 0; i < molecule->bond_count; i++)
        molecule->bonds[i].order = orders[i];
}
