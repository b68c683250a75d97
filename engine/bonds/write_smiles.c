// A line of SMILES, a tab and the title. A first walk finds the tree and a second writes it;
// neither recurses, since a chain may be a million atoms long.
#include "engine/bonds/stereo.h"
#include "engine/bonds/write.h"

typedef struct {
    guint32 entry; // the bond that the walk came by
    guint32 next;  // of its links
    guint32 children_left;
    gboolean is_reached, is_folded, is_branch;
} Visit;

typedef struct {
    const SvMolecule *molecule;
    const SvAdjacency *graph; // each atom's links in the order of the walk
    SvStereo stereo;
    gboolean aromatic;
    Visit *visits;
    gint8 *slopes;   // for each bond: 1 if it rises from its first atom, -1 if it falls
    guint32 *labels; // for each ring bond that is open
    GArray *free_labels;
    guint32 label_count;
    GString *out;
} Writer;

static guint32 other_end(const Writer *w, guint32 bond, guint32 atom) {
    const guint32 *ends = w->molecule->bonds[bond].atoms;
    return ends[ends[0] == atom];
}

static int slope_from(const Writer *w, guint32 bond, guint32 atom) {
    return w->molecule->bonds[bond].atoms[0] == atom ? w->slopes[bond] : -w->slopes[bond];
}

// Gives the bonds around a double bond their slopes, in keeping with any that they have, and lists
// the double bonds that share them.
static void slope_around(Writer *w, guint32 bond, GArray *pending) {
    const guint32 *ends = w->molecule->bonds[bond].atoms;
    SvVector hinge = sv_stereo_direction(w->molecule, bond, ends[0]), up = {};
    for (int pass = 0; pass < 2; pass++)
        for (int end = 0; end < 2; end++)
            SV_FOR_LINKS (link, w->graph, ends[end]) {
                if (link->edge == bond || w->visits[link->to].is_folded)
                    continue;
                SvVector side =
                    sv_vector_cross(hinge, sv_stereo_direction(w->molecule, link->edge, ends[end]));
                int slope = slope_from(w, link->edge, ends[end]);
                if (pass == 0 && (slope || sv_vector_length(up) == 0))
                    up = sv_vector_scale(side, slope ? slope : 1);
                if (pass == 0 || slope)
                    continue;
                gboolean is_first = w->molecule->bonds[link->edge].atoms[0] == ends[end];
                w->slopes[link->edge] = (sv_vector_dot(side, up) > 0) == is_first ? 1 : -1;
                SV_FOR_LINKS (beyond, w->graph, link->to)
                    g_array_append_val(pending, beyond->edge);
            }
}

static void set_slopes(Writer *w) {
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 first = 0; first < w->molecule->bond_count; first++) {
        g_array_append_val(g_array_set_size(pending, 0), first);
        for (guint i = 0; i < pending->len; i++) {
            guint32 bond = g_array_index(pending, guint32, i);
            if (w->stereo.has_two_sides[bond])
                slope_around(w, bond, pending);
            w->stereo.has_two_sides[bond] = FALSE;
        }
    }
}

static gboolean is_lower_case(const Writer *w, guint32 atom) {
    return w->aromatic && w->molecule->atoms[atom].flags & SV_ATOM_AROMATIC;
}

static void write_bond(Writer *w, guint32 number, guint32 from) {
    const SvBond *bond = &w->molecule->bonds[number];
    if (w->slopes[number] &&
        (bond->order == SV_ORDER_SINGLE || (w->aromatic && bond->flags & SV_BOND_AROMATIC)))
        g_string_append_c(w->out, slope_from(w, number, from) > 0 ? '/' : '\\');
    else if (w->aromatic && bond->flags & SV_BOND_AROMATIC)
        return;
    else if (bond->order == SV_ORDER_DOUBLE || bond->order == SV_ORDER_TRIPLE)
        g_string_append_c(w->out, bond->order == SV_ORDER_DOUBLE ? '=' : '#');
    else if (is_lower_case(w, bond->atoms[0]) && is_lower_case(w, bond->atoms[1]))
        g_string_append_c(w->out, '-');
}

typedef enum { PARENT, FOLDED, RING, CHILD } Role;

static Role role_of(const Writer *w, guint32 atom, const SvLink *link) {
    if (w->visits[link->to].is_folded)
        return FOLDED;
    return link->edge == w->visits[atom].entry       ? PARENT
           : link->edge == w->visits[link->to].entry ? CHILD
                                                     : RING;
}

// Seen from the first neighbour as written, "@" has the other three anticlockwise.
static const char *handedness(const Writer *w, guint32 atom) {
    SvVector corners[4] = {};
    guint count = 0;
    for (Role role = PARENT; role <= CHILD; role++) {
        count +=
            role == FOLDED && sv_adjacency_degree(w->graph, atom) == 3; // it stands at the centre
        SV_FOR_LINKS (link, w->graph, atom)
            if (role_of(w, atom, link) == role)
                corners[count++] = sv_stereo_direction(w->molecule, link->edge, atom);
    }
    for (int i = 1; i < 4; i++)
        corners[i] = sv_vector_subtract(corners[i], corners[0]);
    double volume = sv_vector_dot(corners[1], sv_vector_cross(corners[2], corners[3]));
    return fabs(volume) < 0.05 ? "" : volume < 0 ? "@" : "@@";
}

static void write_atom(Writer *w, guint32 number) {
    const SvAtom *atom = &w->molecule->atoms[number];
    int hydrogens = atom->hydrogens, valence = 0;
    SV_FOR_LINKS (link, w->graph, number) {
        hydrogens += w->visits[link->to].is_folded;
        valence += w->visits[link->to].is_folded ? 0 : w->molecule->bonds[link->edge].order;
    }
    const char *symbol = sv_elements[atom->element].symbol,
               *hand = w->stereo.is_centre[number] ? handedness(w, number) : "";
    gboolean is_halogen = sv_elements[atom->element].electrons == 7 && atom->element <= SV_I;
    gboolean is_organic = (atom->element >= SV_B && atom->element <= SV_O) ||
                          atom->element == SV_P || atom->element == SV_S ||
                          (is_halogen && valence <= 1);
    gboolean is_bare = is_organic && !atom->charge && !atom->isotope && !atom->unpaired && !*hand &&
                       sv_element_valence(atom->element, 0, valence) == valence + hydrogens &&
                       !(is_lower_case(w, number) && hydrogens && atom->element != SV_C);
    g_string_append(w->out, is_bare ? "" : "[");
    if (atom->isotope)
        g_string_append_printf(w->out, "%u", atom->isotope);
    g_string_append_c(w->out, is_lower_case(w, number) ? g_ascii_tolower(*symbol) : *symbol);
    g_string_append(w->out, symbol + 1);
    if (is_bare)
        return;
    g_string_append(w->out, hand);
    g_string_append(w->out, hydrogens ? "H" : "");
    if (hydrogens > 1)
        g_string_append_printf(w->out, "%d", hydrogens);
    if (ABS(atom->charge) > 1)
        g_string_append_printf(w->out, "%+d", atom->charge);
    g_string_append(w->out, atom->charge == 1 ? "+]" : atom->charge == -1 ? "-]" : "]");
}

static void write_ring_bonds(Writer *w, guint32 atom) {
    guint reusable = w->free_labels->len; // not those that close at this atom
    SV_FOR_LINKS (link, w->graph, atom) {
        if (role_of(w, atom, link) != RING)
            continue;
        guint32 *label = &w->labels[link->edge];
        if (*label) {
            g_array_append_val(w->free_labels, *label);
        } else {
            write_bond(w, link->edge, atom);
            if (reusable) {
                *label = g_array_index(w->free_labels, guint32, --reusable);
                g_array_remove_index(w->free_labels, reusable);
            } else {
                *label = ++w->label_count;
            }
        }
        g_string_append_printf(w->out,
                               *label < 10    ? "%u"
                               : *label < 100 ? "%%%u"
                                              : "%%(%u)",
                               *label);
    }
}

static void plan_tree(Writer *w, guint32 root) {
    w->visits[root].is_reached = TRUE;
    for (guint32 atom = root; atom != SV_NOBODY;) {
        Visit *visit = &w->visits[atom];
        if (visit->next == sv_adjacency_degree(w->graph, atom)) {
            visit->next = 0;
            atom = visit->entry == SV_NOBODY ? SV_NOBODY : other_end(w, visit->entry, atom);
            continue;
        }
        SvLink link = w->graph->links[w->graph->first[atom] + visit->next++];
        if (!w->visits[link.to].is_reached) {
            visit->children_left++;
            w->visits[atom = link.to] = (Visit){link.edge, .is_reached = TRUE};
        }
    }
}

static void write_tree(Writer *w, guint32 root) {
    write_atom(w, root);
    write_ring_bonds(w, root);
    for (guint32 atom = root; atom != SV_NOBODY;) {
        Visit *visit = &w->visits[atom];
        if (!visit->children_left) {
            g_string_append(w->out, visit->is_branch ? ")" : "");
            atom = visit->entry == SV_NOBODY ? SV_NOBODY : other_end(w, visit->entry, atom);
            continue;
        }
        const SvLink *link = &w->graph->links[w->graph->first[atom] + visit->next++];
        if (role_of(w, atom, link) != CHILD)
            continue;
        w->visits[link->to].is_branch = --visit->children_left > 0;
        g_string_append(w->out, visit->children_left ? "(" : "");
        write_bond(w, link->edge, atom);
        atom = link->to;
        write_atom(w, atom);
        write_ring_bonds(w, atom);
    }
}

// Ends of chains come first, and the rest by class, so that the text does not follow the file's
// order.
static int compare_atoms(gconstpointer a, gconstpointer b, gpointer data) {
    const Writer *w = data;
    guint32 one = *(const guint32 *)a, other = *(const guint32 *)b;
    guint degrees[2] = {};
    for (int i = 0; i < 2; i++)
        SV_FOR_LINKS (link, w->graph, i ? other : one)
            degrees[i] += !w->visits[link->to].is_folded;
    guint64 first = w->stereo.classes[one], second = w->stereo.classes[other];
    return degrees[0] != degrees[1] ? (int)degrees[0] - (int)degrees[1]
                                    : (first > second) - (first < second);
}

void sv_write_smiles(const SvMolecule *molecule, const SvAdjacency *graph, gboolean aromatic,
                     GString *out) {
    guint32 count = molecule->atom_count;
    g_auto(SvStereo) stereo = sv_stereo_find(molecule, graph);
    g_autofree Visit *visits = g_new(Visit, count + 1);
    g_autofree gint8 *slopes = g_new0(gint8, molecule->bond_count + 1);
    g_autofree guint32 *labels = g_new0(guint32, molecule->bond_count + 1),
                       *roots = g_new(guint32, count + 1);
    g_autofree SvLink *links = g_memdup2(graph->links, (graph->first[count] + 1) * sizeof(SvLink));
    g_autoptr(GArray) free_labels = g_array_new(FALSE, FALSE, sizeof(guint32));
    SvAdjacency sorted = {count, graph->first, links};
    Writer w = {molecule, graph, stereo, aromatic, visits, slopes, labels, free_labels, 0, out};
    guint32 root_count = 0;
    for (guint32 i = 0; i < count; i++) {
        const SvAtom *atom = &molecule->atoms[i];
        gboolean is_folded = atom->element == SV_H && !atom->isotope && !atom->charge &&
                             sv_adjacency_degree(graph, i) == 1 &&
                             molecule->atoms[graph->links[graph->first[i]].to].element != SV_H;
        visits[i] = (Visit){SV_NOBODY, .is_reached = is_folded, .is_folded = is_folded};
        roots[root_count] = i;
        root_count += !is_folded;
    }
    for (guint32 i = 0; i < count; i++)
        qsort_r(links + graph->first[i], sv_adjacency_degree(graph, i), sizeof(SvLink),
                compare_atoms, &w);
    qsort_r(roots, root_count, sizeof *roots, compare_atoms, &w);
    w.graph = &sorted;
    set_slopes(&w);
    for (guint32 i = 0, parts = 0; i < root_count; i++) {
        if (visits[roots[i]].is_reached)
            continue;
        g_string_append(out, parts++ ? "." : "");
        plan_tree(&w, roots[i]);
        write_tree(&w, roots[i]);
    }
    g_string_append_printf(out, "%s%s\n", *molecule->title ? "\t" : "", molecule->title);
}
