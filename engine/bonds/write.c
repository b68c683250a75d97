// The choice of format, and the short writers: XYZ, CML and JSON.
#include "engine/bonds/write.h"

#include "engine/bonds/fields.h"
#include "engine/bonds/rings.h"
#include "engine/core/output.h"

const char *sv_write_opening(SvChemFormat format) {
    return format == SV_CHEM_CML ? "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<cml "
                                   "xmlns=\"http://www.xml-cml.org/schema\">\n"
                                 : "";
}

const char *sv_write_closing(SvChemFormat format) {
    return format == SV_CHEM_CML ? "</cml>\n" : "";
}

static void append_coordinate(GString *out, const char *before, int width, double value) {
    char text[32];
    g_string_append_len(g_string_append(out, before), text,
                        sv_put_coordinate(text, width, value) - text);
}

// The "=" of the first "key=" from `*name` on, and where that begins; or NULL.
static char *find_pair(const char *title, const char *key, char **name) {
    for (; (*name = strcasestr(*name, key)); ++*name) {
        char *equals = *name + strlen(key) + strspn(*name + strlen(key), " \t");
        if (*equals == '=' &&
            (*name == title || !(g_ascii_isalnum((*name)[-1]) || (*name)[-1] == '_')))
            return equals;
    }
    return NULL;
}

// The title's own charge and multiplicity give way to the molecule's. Any other pair that a reader
// would act on gets a colon, and so stays text.
static char *title_for_xyz(const SvMolecule *molecule) {
    static const char *const keys[] = {"charge", "multiplicity", "Lattice", "pbc", "Properties"};
    char *title = g_strdup(molecule->title);
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
        char *name = title, *equals = find_pair(title, keys[i], &name);
        if (equals && i < 2) {
            char *end = equals + strspn(equals, "= ");
            end += strcspn(end, " \t");
            memmove(name, end, strlen(end) + 1);
        }
        while (name && (equals = find_pair(title, keys[i], &name)))
            *equals = ':';
    }
    return title;
}

static void write_xyz(const SvMolecule *molecule, GString *out) {
    g_autofree char *title = title_for_xyz(molecule);
    g_string_append_printf(out, "%u\n%s", molecule->atom_count, g_strstrip(title));
    if (molecule->has_total_charge || molecule->lists_bonds)
        g_string_append_printf(out, "%scharge=%d", *title ? " " : "",
                               molecule->has_total_charge ? molecule->total_charge
                                                          : sv_molecule_charge(molecule));
    if (molecule->multiplicity)
        g_string_append_printf(out, " multiplicity=%d", molecule->multiplicity);
    if (molecule->has_lattice) {
        sv_append_lattice(molecule, "\" pbc=\"", g_string_append(out, " Lattice=\""));
        g_string_append(out, "\" Properties=species:S:1:pos:R:3");
    }
    for (guint32 i = 0; i < molecule->atom_count; i++) {
        g_string_append_printf(out, "\n%-2s", sv_elements[molecule->atoms[i].element].symbol);
        for (int axis = 0; axis < 3; axis++)
            append_coordinate(out, " ", 11, molecule->atoms[i].position.axis[axis]);
    }
    g_string_append_c(out, '\n');
}

static void write_cml_atom(const SvMolecule *molecule, const SvAdjacency *graph, guint32 number,
                           GString *out) {
    static const char *const axes[2][3] = {{"\" x3=\"", "\" y3=\"", "\" z3=\""},
                                           {"\" x2=\"", "\" y2=\""}};
    const SvAtom *atom = &molecule->atoms[number];
    guint hydrogens = atom->hydrogens;
    SV_FOR_LINKS (link, graph, number)
        hydrogens += molecule->atoms[link->to].element == SV_H;
    g_string_append_printf(out, "   <atom id=\"a%u\" elementType=\"%s", number + 1,
                           sv_elements[atom->element].symbol);
    for (int axis = 0; axis < 3 - molecule->is_flat; axis++)
        append_coordinate(out, axes[molecule->is_flat][axis], 0, atom->position.axis[axis]);
    if (atom->element != SV_H)
        g_string_append_printf(out, "\" hydrogenCount=\"%u", hydrogens);
    if (atom->charge)
        g_string_append_printf(out, "\" formalCharge=\"%d", atom->charge);
    if (atom->unpaired)
        g_string_append_printf(out, "\" spinMultiplicity=\"%d", atom->unpaired + 1);
    if (atom->isotope)
        g_string_append_printf(out, "\" isotopeNumber=\"%d", atom->isotope);
    g_string_append(out, "\"/>\n");
}

static void write_cml(const SvMolecule *molecule, const SvAdjacency *graph, gboolean aromatic,
                      GString *out) {
    static const char *const orders[] = {"", "1", "2", "3", "A", [SV_ORDER_UNDECIDED] = "unknown"};
    sv_append_xml_text(g_string_append(out, " <molecule title=\""), molecule->title);
    g_string_append(out, "\">\n");
    if (molecule->verdict)
        g_string_append_printf(out, "  <!-- %s -->\n", sv_hydrogen_verdict_text(molecule->verdict));
    g_string_append(out, "  <atomArray>\n");
    for (guint32 i = 0; i < molecule->atom_count; i++)
        write_cml_atom(molecule, graph, i, out);
    g_string_append(out, "  </atomArray>\n  <bondArray>\n");
    for (guint32 i = 0; i < molecule->bond_count; i++) {
        const SvBond *bond = &molecule->bonds[i];
        if (sv_bond_is_covalent(bond))
            g_string_append_printf(
                out, "   <bond atomRefs2=\"a%u a%u\" order=\"%s\"/>\n", bond->atoms[0] + 1,
                bond->atoms[1] + 1,
                aromatic && bond->flags & SV_BOND_AROMATIC ? "A" : orders[bond->order]);
    }
    g_string_append(out, "  </bondArray>\n </molecule>\n");
}

static void write_json_bond(const SvMolecule *molecule, const SvBond *bond, GString *out) {
    g_string_append_printf(out, "{\"atoms\": [%u, %u], \"order\": %d", bond->atoms[0] + 1,
                           bond->atoms[1] + 1, sv_bond_is_covalent(bond) ? bond->order : 0);
    if (bond->flags & SV_BOND_AROMATIC)
        g_string_append(out, ", \"aromatic\": true");
    if (molecule->knows_resonance)
        g_string_append_printf(out, ", \"resonates\": %s",
                               bond->flags & SV_BOND_RESONATES ? "true" : "false");
    if (sv_bond_crosses_cell(bond))
        g_string_append_printf(out, ", \"image\": [%d, %d, %d]", bond->image[0], bond->image[1],
                               bond->image[2]);
    g_string_append_c(out, '}');
}

static void write_json(const SvMolecule *molecule, GString *out) {
    static const char *const verdicts[] = {"present", "complete", "stripped"};
    g_autofree char *formula = sv_molecule_formula(molecule);
    sv_append_json_text(g_string_append(out, "{\"title\": "), molecule->title);
    if (molecule->file)
        sv_append_json_text(g_string_append(out, ", \"file\": "), molecule->file);
    if (molecule->multiplicity)
        g_string_append_printf(out, ", \"multiplicity\": %d", molecule->multiplicity);
    g_string_append_printf(
        out, ", \"formula\": \"%s\", \"charge\": %d, \"hydrogens\": \"%s\", \"atoms\": [", formula,
        sv_molecule_charge(molecule), verdicts[molecule->verdict]);
    for (guint32 i = 0; i < molecule->atom_count; i++) {
        const SvAtom *atom = &molecule->atoms[i];
        g_string_append_printf(out,
                               "%s{\"element\": \"%s\", \"charge\": %d, \"unpaired\": %d, "
                               "\"hydrogens\": %d, \"position\": ",
                               i ? ", " : "", sv_elements[atom->element].symbol, atom->charge,
                               atom->unpaired, atom->hydrogens);
        for (int axis = 0; axis < 3; axis++)
            append_coordinate(out, axis ? ", " : "[", 0, atom->position.axis[axis]);
        g_string_append(out, "]}");
    }
    g_string_append(out, "], \"bonds\": [");
    for (guint32 i = 0, written = 0; i < molecule->bond_count; i++)
        if (molecule->bonds[i].order != SV_ORDER_FORBIDDEN)
            write_json_bond(molecule, &molecule->bonds[i],
                            g_string_append(out, written++ ? ", " : ""));
    g_string_append(out, "]}\n");
}

// A bond table has one bond for a pair of atoms, but a small cell can make two.
static gboolean fits_bond_table(const SvAdjacency *graph, GError **error) {
    for (guint32 atom = 0; atom < graph->count; atom++)
        SV_FOR_LINKS (link, graph, atom)
            if (link->to == atom || sv_adjacency_edge(graph, atom, link->to) != link->edge)
                return sv_fail(error, SV_ERROR_UNSUPPORTED,
                               "atoms %u and %u are bonded more than once across the cell, which "
                               "only JSON can hold; repeat the cell for other formats",
                               atom + 1, link->to + 1);
    return TRUE;
}

gboolean sv_write_molecule(SvMolecule *molecule, SvChemFormat format, SvRingStyle rings,
                           GString *out, GError **error) {
    gboolean aromatic =
        rings == SV_RINGS_AROMATIC || format == SV_CHEM_JSON ||
        (rings == SV_RINGS_AS_USUAL && (format == SV_CHEM_MOL2 || format == SV_CHEM_SMILES));
    g_auto(SvAdjacency) graph = {};
    if (aromatic || molecule->has_lattice || format != SV_CHEM_SDF)
        graph = sv_molecule_adjacency(molecule);
    if (molecule->has_lattice && format != SV_CHEM_JSON && format != SV_CHEM_XYZ &&
        !fits_bond_table(&graph, error))
        return FALSE;
    if (aromatic || format == SV_CHEM_SMILES)
        g_array_unref(sv_rings_mark_aromatic(molecule, &graph));
    switch (format) {
    case SV_CHEM_XYZ: write_xyz(molecule, out); break;
    case SV_CHEM_MOL2: sv_write_mol2(molecule, &graph, aromatic, out); break;
    case SV_CHEM_CML: write_cml(molecule, &graph, aromatic, out); break;
    case SV_CHEM_SMILES: sv_write_smiles(molecule, &graph, aromatic, out); break;
    case SV_CHEM_JSON: write_json(molecule, out); break;
    default: sv_write_sdf(molecule, aromatic, out);
    }
    return TRUE;
}
