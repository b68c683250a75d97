// Sorts atoms into cells for kernels/bonds/cells.h, and turns its pairs into contacts. A periodic
// cell is surrounded by images of its atoms, so the search knows nothing of lattices.
#include "engine/bonds/contacts.h"

#include "engine/bonds/periodic.h"
#include "kernels/bonds/cells.h"

#include <string.h>

enum { MOST_ATOMS_IN_ONE_CELL_GRID = 100, MOST_ATOMS_IN_A_CELL = 2000, MOST_PAIRS_PER_ATOM = 40 };

// A site is an atom or, after those, an image.
typedef struct {
    SvMolecule *molecule;
    double slack;
    GArray *images; // or NULL
    guint32 first_site, site_count, first_cell, cell_count;
    SvVector corner;
} Frame;

static SvAtomImage site_of(const Frame *frame, guint32 site) {
    guint32 atoms = frame->molecule->atom_count;
    return site < atoms ? (SvAtomImage){site}
                        : g_array_index(frame->images, SvAtomImage, site - atoms);
}

static SvVector position_of(const Frame *frame, guint32 site) {
    const SvMolecule *molecule = frame->molecule;
    if (site < molecule->atom_count)
        return molecule->atoms[site].position;
    SvAtomImage copy = site_of(frame, site);
    return sv_vector_add(molecule->atoms[copy.atom].position,
                         sv_molecule_shift(molecule, copy.image[0], copy.image[1], copy.image[2]));
}

// A little more than half a contact, for the rounding of positions.
static double reach_of(const Frame *frame, guint element) {
    return sv_element_radius(element) + frame->slack / 2 + 0.002;
}

static gboolean share_a_factor(guint32 a, guint32 b) {
    return b ? share_a_factor(b, a % b) : a > 1;
}

// Folds the longest sides until there are about as many cells as sites. Sides with no common factor
// keep a slanting rod from folding onto itself.
static void fold(guint32 *sides, guint32 site_count) {
    gboolean folded = FALSE;
    while ((double)sides[0] * sides[1] * sides[2] > 2.0 * site_count + 64) {
        int longest = sides[0] >= MAX(sides[1], sides[2]) ? 0 : sides[1] >= sides[2] ? 1 : 2;
        sides[longest] -= (sides[longest] + 7) / 8;
        folded = TRUE;
    }
    for (int axis = 1; axis < 3 && folded; axis++)
        while (share_a_factor(sides[axis], sides[0]) ||
               (axis == 2 && share_a_factor(sides[2], sides[1])))
            sides[axis]++;
    for (int axis = 0; axis < 3; axis++)
        sides[axis] = sides[axis] < 3 ? 1 : sides[axis];
}

static SvCellGrid plan_grid(Frame *frame) {
    SvMolecule *molecule = frame->molecule;
    double width = 1;
    for (guint32 atom = 0; atom < molecule->atom_count; atom++)
        width = MAX(width, 2 * reach_of(frame, molecule->atoms[atom].element));
    frame->site_count = molecule->is_flat ? 0 : molecule->atom_count;
    if (frame->site_count && sv_molecule_is_periodic(molecule)) {
        frame->images = g_array_new(FALSE, FALSE, sizeof(SvAtomImage));
        sv_periodic_wrap(molecule, width, frame->images);
        frame->site_count += frame->images->len;
    }
    SvVector far = frame->corner = frame->site_count ? position_of(frame, 0) : sv_vector(0, 0, 0);
    for (guint32 site = 1; site < frame->site_count; site++) {
        SvVector position = position_of(frame, site);
        for (int axis = 0; axis < 3; axis++) {
            frame->corner.axis[axis] = MIN(frame->corner.axis[axis], position.axis[axis]);
            far.axis[axis] = MAX(far.axis[axis], position.axis[axis]);
        }
    }
    SvCellGrid grid = {
        frame->first_cell, (guint32)(width * SV_CELL_UNITS_PER_ANGSTROM) + 1, {1, 1, 1}};
    if (frame->site_count > MOST_ATOMS_IN_ONE_CELL_GRID) {
        for (int axis = 0; axis < 3; axis++)
            grid.sides[axis] = (guint32)((far.axis[axis] - frame->corner.axis[axis]) / width) + 1;
        fold(grid.sides, frame->site_count);
    }
    frame->cell_count = grid.sides[0] * grid.sides[1] * grid.sides[2];
    return grid;
}

static SvCellAtom cell_atom_of(const Frame *frame, guint32 site) {
    SvVector position = sv_vector_subtract(position_of(frame, site), frame->corner);
    guint element = frame->molecule->atoms[site_of(frame, site).atom].element;
    SvCellAtom atom = {.reach = (float)(reach_of(frame, element) * SV_CELL_UNITS_PER_ANGSTROM)};
    for (int axis = 0; axis < 3; axis++)
        atom.position[axis] =
            (gint32)MIN(position.axis[axis] * SV_CELL_UNITS_PER_ANGSTROM, G_MAXINT32);
    return atom;
}

static guint32 cell_of(const SvCellGrid *grid, SvCellAtom atom) {
    guint32 cell = 0;
    for (int axis = 2; axis >= 0; axis--)
        cell =
            cell * grid->sides[axis] + atom.position[axis] / grid->cell_width % grid->sides[axis];
    return cell;
}

// A counting sort. A crowded frame gets empty cells, so that its search costs nothing.
static gboolean sort_into_cells(const Frame *frame, const SvCellGrid *grid, SvCellAtom *atoms,
                                guint32 *sites, guint32 *starts) {
    g_autofree guint32 *cells = g_new(guint32, frame->site_count);
    gboolean is_crowded = FALSE;
    starts += frame->first_cell;
    for (guint32 site = 0; site < frame->site_count; site++) {
        cells[site] = frame->cell_count > 1 ? cell_of(grid, cell_atom_of(frame, site)) : 0;
        is_crowded |= ++starts[cells[site]] > MOST_ATOMS_IN_A_CELL;
    }
    for (guint32 cell = 0, end = frame->first_site; cell <= frame->cell_count; cell++)
        starts[cell] = end += starts[cell];
    for (guint32 site = frame->site_count; site--;) {
        guint32 place = --starts[cells[site]];
        atoms[place] = cell_atom_of(frame, site);
        sites[place] = site;
    }
    for (guint32 cell = 0; cell < frame->cell_count && is_crowded; cell++)
        starts[cell + 1] = starts[0];
    return is_crowded;
}

// Of the two ways in which a bond across the cell is seen, this keeps one.
static gboolean make_contact(const Frame *frame, guint32 one, guint32 other, SvContact *contact) {
    const SvMolecule *molecule = frame->molecule;
    guint32 first = MIN(one, other);
    SvAtomImage second = site_of(frame, MAX(one, other));
    const gint8 *image = second.image;
    if (first > second.atom ||
        (first == second.atom && (image[0] * 256 + image[1]) * 256 + image[2] < 0))
        return FALSE;
    contact->bond =
        (SvBond){{first, second.atom}, {image[0], image[1], image[2]}, SV_ORDER_UNDECIDED};
    contact->excess = (float)sv_molecule_bond_excess(molecule, &contact->bond);
    return contact->excess < frame->slack;
}

static gboolean comes_before(const SvContact *one, const SvContact *other) {
    const SvBond *a = &one->bond, *b = &other->bond;
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): counting fills every place
    if (a->atoms[0] != b->atoms[0])
        return a->atoms[0] < b->atoms[0];
    if (a->atoms[1] != b->atoms[1])
        return a->atoms[1] < b->atoms[1];
    return memcmp(a->image, b->image, sizeof a->image) < 0;
}

// By counting on the first atom, then by insertion among its few contacts.
static void sort_contacts(SvContacts *contacts, guint32 atom_count) {
    guint32 sorted = 1;
    while (sorted < contacts->count &&
           comes_before(&contacts->items[sorted - 1], &contacts->items[sorted]))
        sorted++;
    if (sorted >= contacts->count)
        return;
    g_autofree guint32 *ends = g_new0(guint32, atom_count + 1);
    g_autofree SvContact *unsorted = contacts->items;
    SvContact *items = contacts->items = g_new(SvContact, contacts->count);
    for (guint32 i = 0; i < contacts->count; i++)
        ends[unsorted[i].bond.atoms[0] + 1]++;
    for (guint32 atom = 0; atom < atom_count; atom++)
        ends[atom + 1] += ends[atom];
    for (guint32 i = 0; i < contacts->count; i++)
        items[ends[unsorted[i].bond.atoms[0]]++] = unsorted[i];
    for (guint32 i = 1; i < contacts->count; i++) {
        SvContact moved = items[i];
        guint32 place = i;
        for (; place && comes_before(&moved, &items[place - 1]); place--)
            items[place] = items[place - 1];
        items[place] = moved;
    }
}

static void deal_out_pairs(const SvCellSearch *search, guint32 pair_count, const guint32 *sites,
                           const Frame *frames, SvContacts *found) {
    for (guint32 i = 0; i < pair_count; i++)
        found[search->grid_of_atom[search->pairs[i].first]].count++;
    for (guint32 i = 0; i < search->grid_count; i++) {
        found[i].is_crowded |= found[i].count > (gsize)MOST_PAIRS_PER_ATOM * frames[i].site_count;
        found[i].items = g_new(SvContact, found[i].count + 1);
        found[i].count = 0;
    }
    for (guint32 i = 0; i < pair_count; i++) {
        SvCellPair pair = search->pairs[i];
        guint32 frame = search->grid_of_atom[pair.first];
        SvContacts *contacts = &found[frame];
        if (!contacts->is_crowded)
            contacts->count += make_contact(&frames[frame], sites[pair.first], sites[pair.second],
                                            &contacts->items[contacts->count]);
    }
    for (guint32 i = 0; i < search->grid_count; i++)
        sort_contacts(&found[i], frames[i].molecule->atom_count);
}

static void find_all(SvMolecule *const *molecules, guint count, double slack, SvStream *gpu,
                     SvContacts *found) {
    g_autofree Frame *frames = g_new(Frame, count);
    g_autofree SvCellGrid *grids = g_new(SvCellGrid, count);
    guint32 site_count = 0, cell_count = 0;
    for (guint i = 0; i < count; i++) {
        frames[i] =
            (Frame){molecules[i], slack, .first_site = site_count, .first_cell = cell_count};
        grids[i] = plan_grid(&frames[i]);
        site_count += frames[i].site_count;
        cell_count += frames[i].cell_count + 1;
    }
    g_autofree SvCellAtom *atoms = g_new(SvCellAtom, site_count);
    g_autofree guint32 *sites = g_new(guint32, site_count),
                       *grid_of_atom = g_new(guint32, site_count);
    g_autofree guint32 *starts = g_new0(guint32, cell_count + 1);
    for (guint i = 0; i < count; i++) {
        found[i] = (SvContacts){.is_crowded =
                                    sort_into_cells(&frames[i], &grids[i], atoms, sites, starts)};
        for (guint32 site = 0; site < frames[i].site_count; site++)
            grid_of_atom[frames[i].first_site + site] = i;
    }
    SvCellSearch search = {grids, atoms, grid_of_atom, starts, count, site_count, cell_count};
    guint32 pair_count = 2 * site_count;
    do {
        search.pair_capacity = pair_count;
        search.pairs = g_renew(SvCellPair, search.pairs, pair_count);
        pair_count = sv_cells_search(search, gpu);
        if (count == 1 && pair_count > (gsize)MOST_PAIRS_PER_ATOM * site_count) {
            found->is_crowded = TRUE;
            pair_count = 0;
        }
    } while (pair_count > search.pair_capacity);
    deal_out_pairs(&search, pair_count, sites, frames, found);
    g_free(search.pairs);
    for (guint i = 0; i < count; i++)
        g_clear_pointer(&frames[i].images, g_array_unref);
}

void sv_contacts_find(SvMolecule *const *molecules, guint count, SvStream *gpu, SvContacts *found) {
    find_all(molecules, count, SV_CONTACT_SLACK, gpu, found);
}

SvContacts sv_contacts_within(const SvMolecule *molecule, double slack) {
    g_autoptr(SvMolecule) copy =
        sv_molecule_is_periodic(molecule) ? sv_molecule_copy(molecule) : NULL;
    SvMolecule *searched = copy ? copy : (SvMolecule *)molecule;
    SvContacts found;
    find_all(&searched, 1, slack, NULL, &found);
    return found;
}
