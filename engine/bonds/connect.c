// Contacts are accepted from the shortest up. Nearly all are so short that no rule could refuse
// them, and those need no sorting.
#include "engine/bonds/connect.h"

#include "engine/bonds/organometals.h"
#include "engine/bonds/watch.h"

// Excesses over the sum of the radii, in angstroms.
static const float SURE = 0.2F;          // a bond, unless an atom is full
static const float UNDENIABLE = 0.16F;   // a fault, if an atom is full
static const float DIAGONAL = 0.25F;     // no bond across a ring of four
static const float FIFTH_OXYGEN = 0.3F;  // no bond from oxygen to an atom with four
static const float OVERLAP_SHARE = 0.5F; // of the sum of the radii

enum { SHOWN_STEPS = 20 };

typedef struct {
    SvMolecule *molecule;
    SvContacts *contacts; // an accepted one is single
    guint32 *degrees;
    SvAdjacency given, near; // the bonds that it had, and the contacts
    gboolean adds_bonds, has_fault;
} Connector;

static guint most_neighbours(guint element) {
    static const guint8 of_first_rows[] = {[SV_H] = 1, [SV_B] = 4, [SV_C] = 4, [SV_N] = 4,
                                           [SV_O] = 3, [SV_F] = 1, [SV_NE] = 0};
    if (element <= SV_NE)
        return of_first_rows[element];
    return element == SV_AR ? 0 : sv_elements[element].electrons == 7 ? 7 : 6;
}

static guint element_at(const Connector *c, const SvContact *contact, int end) {
    return c->molecule->atoms[contact->bond.atoms[end]].element;
}

static void blame(Connector *c, guint32 atom) {
    c->molecule->atoms[atom].flags |= SV_ATOM_AT_FAULT;
    c->has_fault = TRUE;
}

static gboolean closes_triangle(const Connector *c, const SvContact *contact) {
    const SvContact *items = c->contacts->items;
    SV_FOR_LINKS (link, &c->near, contact->bond.atoms[0]) {
        guint32 third = sv_adjacency_edge(&c->near, link->to, contact->bond.atoms[1]);
        if (items[link->edge].bond.order == SV_ORDER_SINGLE && third != SV_NOBODY &&
            items[third].bond.order == SV_ORDER_SINGLE)
            return TRUE;
    }
    return FALSE;
}

static void accept(Connector *c, SvContact *contact) {
    contact->bond.order = SV_ORDER_SINGLE;
    c->degrees[contact->bond.atoms[0]]++;
    c->degrees[contact->bond.atoms[1]]++;
}

static void judge(Connector *c, SvContact *contact) {
    gboolean fits = contact->excess <= DIAGONAL || !closes_triangle(c, contact);
    for (int end = 0; end < 2; end++) {
        guint32 atom = contact->bond.atoms[end];
        guint element = element_at(c, contact, end), other = element_at(c, contact, !end);
        if (contact->excess > FIFTH_OXYGEN && other == SV_O && c->degrees[atom] >= 4)
            fits = FALSE;
        if (c->degrees[atom] < most_neighbours(element))
            continue;
        fits = FALSE;
        // A hydrogen that bridges two borons has no drawing in electron pairs.
        if (contact->excess < (element == SV_H && other == SV_B ? DIAGONAL : UNDENIABLE))
            blame(c, atom);
    }
    if (fits)
        accept(c, contact);
}

// A metal takes no part in the covalent graph, but tells which charges are likely.
static void note_metal(Connector *c, SvContact *contact, gboolean writes_bond) {
    int metal = sv_element_is_metal(element_at(c, contact, 1));
    guint donor = element_at(c, contact, !metal);
    guint32 *atoms = contact->bond.atoms;
    if (contact->excess > FIFTH_OXYGEN)
        return;
    c->molecule->atoms[atoms[!metal]].flags |= SV_ATOM_BY_METAL;
    if (donor == SV_C || donor == SV_P || sv_element_is_metal(donor))
        c->molecule->atoms[atoms[metal]].flags |= SV_ATOM_BY_METAL;
    // Those of an organometal may turn out to be covalent.
    gboolean may_be_covalent =
        c->adds_bonds && sv_element_is_organometal(element_at(c, contact, metal));
    if (sv_element_is_metal(donor) ? !may_be_covalent || !sv_element_is_organometal(donor)
                                   : !may_be_covalent && !writes_bond)
        return;
    SvBond bond = {{atoms[!metal], atoms[metal]}, .order = SV_ORDER_COORDINATE};
    for (int axis = 0; axis < 3; axis++)
        bond.image[axis] = (gint8)((metal ? 1 : -1) * contact->bond.image[axis]);
    contact->bond = bond;
}

// Sets aside the contacts that cannot be new covalent bonds, and counts the sure ones of each atom.
static void screen(Connector *c, gboolean writes_coordinate_bonds, guint32 *sure_counts) {
    for (guint32 i = 0; i < c->contacts->count; i++) {
        SvContact *contact = &c->contacts->items[i];
        guint32 one = contact->bond.atoms[0], other = contact->bond.atoms[1];
        guint first = element_at(c, contact, 0), second = element_at(c, contact, 1);
        guint32 given = c->given.first ? sv_adjacency_edge(&c->given, one, other) : SV_NOBODY;
        if (-contact->excess >
            OVERLAP_SHARE * (sv_element_radius(first) + sv_element_radius(second))) {
            blame(c, one);
            blame(c, other);
        } else if (given != SV_NOBODY) {
            SvBond *bond = &c->molecule->bonds[given];
            contact->bond.order = SV_ORDER_FORBIDDEN;
            for (int axis = 0; axis < 3; axis++)
                bond->image[axis] =
                    (gint8)((bond->atoms[0] == one ? 1 : -1) * contact->bond.image[axis]);
        } else if (sv_element_is_metal(first) || sv_element_is_metal(second)) {
            contact->bond.order = SV_ORDER_FORBIDDEN;
            note_metal(c, contact, writes_coordinate_bonds);
        } else if (contact->excess <= SURE) {
            sure_counts[one]++;
            sure_counts[other]++;
        }
    }
}

static int compare_excess(gconstpointer a, gconstpointer b) {
    const SvContact *one = *(SvContact *const *)a, *other = *(SvContact *const *)b;
    if (one->excess != other->excess)
        return one->excess < other->excess ? -1 : 1;
    return one < other ? -1 : 1;
}

static void add_accepted(const Connector *c) {
    for (guint32 i = 0; i < c->contacts->count; i++) {
        SvBond bond = c->contacts->items[i].bond;
        if (bond.order != SV_ORDER_SINGLE && bond.order != SV_ORDER_COORDINATE)
            continue;
        if (bond.order == SV_ORDER_SINGLE)
            bond.order = SV_ORDER_UNDECIDED;
        *sv_molecule_add_bond(c->molecule, 0, 0, bond.order) = bond;
    }
}

static gboolean show(const Connector *c, SvBondsWatch *watch, SvContact **newest, guint count) {
    guint32 given_count = c->molecule->bond_count;
    for (guint i = 0; i < count; i++)
        newest[i]->bond.flags = SV_BOND_IN_HAND;
    add_accepted(c);
    for (guint i = 0; i < count; i++)
        newest[i]->bond.flags = 0;
    gboolean goes_on = sv_watch_connecting(watch, c->molecule, newest[count - 1]);
    c->molecule->bond_count = given_count;
    return goes_on;
}

static gboolean judge_in_order(Connector *c, GPtrArray *doubtful, SvBondsWatch *watch) {
    if (!doubtful->len)
        return TRUE;
    c->near = sv_adjacency_make(c->molecule->atom_count, c->contacts->items, c->contacts->count,
                                sizeof(SvContact));
    g_ptr_array_sort(doubtful, compare_excess);
    SvContact **sorted = (SvContact **)doubtful->pdata;
    for (guint i = 0, shown = 0; i < doubtful->len; i++) {
        judge(c, sorted[i]);
        if (!watch || (i - shown < doubtful->len / SHOWN_STEPS && i + 1 < doubtful->len))
            continue;
        if (!show(c, watch, sorted + shown, i + 1 - shown))
            return FALSE;
        shown = i + 1;
    }
    return TRUE;
}

static gboolean has_carbon(const SvMolecule *molecule) {
    for (guint32 atom = 0; atom < molecule->atom_count; atom++)
        if (molecule->atoms[atom].element == SV_C)
            return TRUE;
    return FALSE;
}

gboolean sv_connect(SvMolecule *molecule, SvContacts *contacts, const SvPerception *how,
                    GError **error) {
    if (contacts->is_crowded)
        return sv_fail(error, SV_ERROR_INPUT,
                       "the atoms are packed too closely; coordinates must be in angstroms");
    guint32 count = molecule->atom_count;
    g_autofree guint32 *degrees = g_new0(guint32, 2 * (gsize)count + 1);
    guint32 *sure_counts = degrees + count;
    Connector c = {molecule, contacts, degrees,
                   .adds_bonds = !(molecule->lists_bonds && how->options->keep_bonds)};
    if (molecule->bond_count)
        c.given = sv_adjacency_make(count, molecule->bonds, molecule->bond_count, sizeof(SvBond));
    for (guint32 i = 0; i < molecule->bond_count; i++)
        for (int end = 0; end < 2 && sv_bond_is_covalent(&molecule->bonds[i]); end++)
            sure_counts[molecule->bonds[i].atoms[end]] = ++degrees[molecule->bonds[i].atoms[end]];
    screen(&c, how->options->coordinate_bonds, sure_counts);
    sv_adjacency_clear(&c.given);
    if (c.has_fault)
        return sv_molecule_blame(molecule, "these atoms overlap", error);
    if (!contacts->count && !molecule->is_flat && !molecule->bond_count && count > 2 &&
        has_carbon(molecule))
        return sv_fail(
            error, SV_ERROR_INPUT,
            "no two atoms are within bonding distance; coordinates must be in angstroms");

    SvBondsWatch *watch = sv_watch_is_followed(how->watch) ? how->watch : NULL;
    g_autoptr(GPtrArray) doubtful = g_ptr_array_new();
    for (guint32 i = 0; i < contacts->count && c.adds_bonds; i++) {
        SvContact *contact = &contacts->items[i];
        if (contact->bond.order != SV_ORDER_UNDECIDED)
            continue;
        if (!watch && contact->excess <= SURE &&
            sure_counts[contact->bond.atoms[0]] <= most_neighbours(element_at(&c, contact, 0)) &&
            sure_counts[contact->bond.atoms[1]] <= most_neighbours(element_at(&c, contact, 1)))
            accept(&c, contact);
        else
            g_ptr_array_add(doubtful, contact);
    }
    gboolean is_whole = judge_in_order(&c, doubtful, watch);
    sv_adjacency_clear(&c.near);
    guint32 given_count = molecule->bond_count;
    add_accepted(&c);
    sv_organometals_bond(molecule, given_count, how->options->coordinate_bonds);
    return is_whole && (!c.has_fault ||
                        sv_molecule_blame(molecule, "these atoms have too many neighbours", error));
}
