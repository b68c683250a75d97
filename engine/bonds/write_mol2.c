// Tripos MOL2, with SYBYL atom types and formal charges.
#include "engine/bonds/fields.h"
#include "engine/bonds/write.h"

typedef struct {
    const SvMolecule *molecule;
    const SvAdjacency *graph;
    gboolean aromatic;
} Writer;

static guint count_bonds(const Writer *w, guint32 atom, guint order, guint element) {
    guint count = 0;
    SV_FOR_LINKS (link, w->graph, atom)
        count += w->molecule->bonds[link->edge].order == order &&
                 (!element || w->molecule->atoms[link->to].element == element);
    return count;
}

static gboolean is_amide(const Writer *w, guint32 nitrogen, guint32 carbon) {
    return w->molecule->atoms[nitrogen].element == SV_N &&
           w->molecule->atoms[carbon].element == SV_C && !count_bonds(w, nitrogen, 2, 0) &&
           count_bonds(w, carbon, 2, SV_O);
}

static const char *nitrogen_type(const Writer *w, guint32 number) {
    guint neighbours = sv_adjacency_degree(w->graph, number) + w->molecule->atoms[number].hydrogens;
    gboolean is_flat = FALSE;
    if (neighbours == 4)
        return ".4";
    if (count_bonds(w, number, 2, 0))
        return neighbours == 3 ? ".pl3" : ".2";
    SV_FOR_LINKS (link, w->graph, number) {
        if (is_amide(w, number, link->to))
            return ".am";
        is_flat |= count_bonds(w, link->to, 2, 0) > 0;
    }
    return is_flat && neighbours == 3 ? ".pl3" : ".3";
}

static const char *type_suffix(const Writer *w, guint32 number) {
    const SvAtom *atom = &w->molecule->atoms[number];
    guint doubles = count_bonds(w, number, 2, 0), oxo = count_bonds(w, number, 2, SV_O);
    if (atom->element == SV_C || atom->element == SV_N) {
        if (w->aromatic && atom->flags & SV_ATOM_AROMATIC)
            return ".ar";
        if (doubles > 1 || count_bonds(w, number, 3, 0))
            return ".1";
    }
    switch (atom->element) {
    case SV_N: return nitrogen_type(w, number);
    case SV_S: return oxo > 1 ? ".O2" : oxo ? ".O" : doubles ? ".2" : ".3";
    case SV_P: return ".3";
    case SV_C:
    case SV_O: return doubles ? ".2" : ".3";
    default: return "";
    }
}

// Columns are parted by white space.
static char *as_word(char *label) {
    for (char *at = label; *at; at++)
        *at = (char)((guchar)*at <= ' ' ? '_' : *at);
    return label;
}

static void write_atom(const Writer *w, guint32 number, GString *out) {
    const SvAtom *atom = &w->molecule->atoms[number];
    const char *symbol = sv_elements[atom->element].symbol;
    SvAtomLabel label = w->molecule->labels ? w->molecule->labels[number] : (SvAtomLabel){};
    char position[64], *at = position;
    for (int axis = 0; axis < 3; axis++)
        at = sv_put_coordinate(stpcpy(at, " "), 10, atom->position.axis[axis]);
    *at = '\0';
    g_string_append_printf(out, "%7u %-6s%s %s%-5s %4d %-6s %3d.0000\n", number + 1,
                           *label.name ? as_word(label.name) : symbol, position, symbol,
                           type_suffix(w, number), *label.residue ? label.residue_number : 1,
                           *label.residue ? as_word(label.residue) : "UNL", atom->charge);
}

void sv_write_mol2(const SvMolecule *molecule, const SvAdjacency *graph, gboolean aromatic,
                   GString *out) {
    static const char *const types[] = {"", "1", "2", "3", "ar", [SV_ORDER_UNDECIDED] = "un"};
    Writer w = {molecule, graph, aromatic};
    if (molecule->verdict)
        g_string_append_printf(out, "# %s\n", sv_hydrogen_verdict_text(molecule->verdict));
    g_string_append_printf(
        out, "@<TRIPOS>MOLECULE\n%s%s\n%u %u 0 0 0\nSMALL\nUSER_CHARGES\n\n@<TRIPOS>ATOM\n",
        *molecule->title && strchr("@#", *molecule->title) ? " " : "",
        *molecule->title ? molecule->title : "*****", molecule->atom_count,
        graph->first[graph->count] / 2);
    for (guint32 i = 0; i < molecule->atom_count; i++)
        write_atom(&w, i, out);
    // The charge column is read as partial charges; this section is where readers find formal ones.
    for (guint32 i = 0, charged = 0; i < molecule->atom_count; i++)
        if (molecule->atoms[i].charge)
            g_string_append_printf(out, "%s%u 1\ncharge %d\n",
                                   charged++ ? "" : "@<TRIPOS>UNITY_ATOM_ATTR\n", i + 1,
                                   molecule->atoms[i].charge);
    g_string_append(out, "@<TRIPOS>BOND\n");
    for (guint32 i = 0, written = 0; i < molecule->bond_count; i++) {
        const SvBond *bond = &molecule->bonds[i];
        guint32 one = bond->atoms[0], other = bond->atoms[1];
        if (!sv_bond_is_covalent(bond))
            continue;
        const char *type =
            is_amide(&w, one, other) || is_amide(&w, other, one) ? "am" : types[bond->order];
        g_string_append_printf(out, "%7u %5u %5u %s\n", ++written, one + 1, other + 1,
                               aromatic && bond->flags & SV_BOND_AROMATIC ? "ar" : type);
    }
}
