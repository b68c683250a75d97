// One molecule of a CML file. Its atoms and bonds are elements, or parallel lists in attributes.
#include "engine/bonds/records.h"

enum { ID, ELEMENT, X3, Y3, Z3, X2, Y2, CHARGE, HYDROGENS, ISOTOPE, SPIN, ATOM_FIELDS };
enum { FIRST, SECOND, ORDER, BOND_FIELDS };

typedef struct {
    SvMolecule *molecule;
    GHashTable *numbers;
    GArray *hydrogen_counts; // for each atom: all that it has, or -1
    SvLines place;           // for messages
} Reader;

typedef gboolean AddItem(Reader *r, const SvSpan *values);

static SvSpan attribute(const SvXml *element, const char *name) {
    const char *value = sv_xml_attribute(element, name);
    return sv_span_trim(sv_span_of(value ? value : ""));
}

static gboolean optional_integer(Reader *r, SvSpan text, int least, int most, const char *what,
                                 int *value) {
    return !sv_span_length(text) || sv_lines_integer(&r->place, text, least, most, what, value);
}

static gboolean add_atom(Reader *r, const SvSpan *values) {
    SvMolecule *molecule = r->molecule;
    guint16 isotope;
    guint element = sv_span_to_element(values[ELEMENT], &isotope);
    if (!element)
        return sv_lines_fail(&r->place, values[ELEMENT], "an elementType");
    if (!molecule->atom_count)
        molecule->is_flat = !sv_span_length(values[X3]);
    SvSpan zero = sv_span_of("0"), flat[] = {values[X2], values[Y2], zero};
    if (!sv_span_length(values[X2]))
        flat[0] = flat[1] = zero;
    int charge = 0, hydrogens = -1, mass = isotope, spin = 1;
    if (!sv_lines_add_atom(&r->place, molecule, element, molecule->is_flat ? flat : values + X3) ||
        !optional_integer(r, values[CHARGE], -SV_MOST_CHARGE, SV_MOST_CHARGE, "a formalCharge",
                          &charge) ||
        !optional_integer(r, values[HYDROGENS], 0, 99, "a hydrogenCount", &hydrogens) ||
        !optional_integer(r, values[ISOTOPE], 0, 400, "an isotopeNumber", &mass) ||
        !optional_integer(r, values[SPIN], 0, 5, "a spinMultiplicity", &spin))
        return FALSE;
    SvAtom *atom = &molecule->atoms[molecule->atom_count - 1];
    *atom = (SvAtom){atom->position, element, (gint8)charge, MAX(spin - 1, 0), .isotope = mass};
    g_array_append_val(r->hydrogen_counts, hydrogens);
    return g_hash_table_insert(r->numbers, g_strndup(values[ID].start, sv_span_length(values[ID])),
                               GUINT_TO_POINTER(molecule->atom_count)) ||
           !sv_span_length(values[ID]) || sv_lines_fail(&r->place, values[ID], "a new atom id");
}

static gboolean add_bond(Reader *r, const SvSpan *values) {
    guint32 ends[2];
    for (int end = 0; end < 2; end++) {
        g_autofree char *id = g_strndup(values[end].start, sv_span_length(values[end]));
        ends[end] = GPOINTER_TO_UINT(g_hash_table_lookup(r->numbers, id)) - 1;
        if (ends[end] == SV_NOBODY || (end && ends[0] == ends[1]))
            return sv_lines_fail(&r->place, values[end], "the id of an atom");
    }
    static const char codes[] = "123ASDT";
    const char *code =
        sv_span_length(values[ORDER]) == 1 ? strchr(codes, *values[ORDER].start) : NULL;
    sv_molecule_add_bond(r->molecule, ends[0], ends[1],
                         code ? 1 + (code - codes) % 4 : SV_ORDER_UNDECIDED);
    return TRUE;
}

static gboolean read_array(Reader *r, const SvXml *array, const char *item,
                           const char *const *names, int count, AddItem *add) {
    SvSpan lists[ATOM_FIELDS], values[ATOM_FIELDS];
    gboolean is_atoms = count == ATOM_FIELDS;
    for (int i = 0; i < count; i++)
        lists[i] = attribute(array, is_atoms && i == ID ? "atomID" : names[i]);
    r->place.number = array->place.line;
    while (sv_span_length(sv_span_trim(lists[1]))) {
        for (int i = 0; i < count; i++)
            values[i] = sv_span_take_word(&lists[i]);
        if (!add(r, values))
            return FALSE;
    }
    SV_XML_FOR_CHILDREN (child, array) {
        for (int i = 0; i < count; i++)
            values[i] = attribute(child, names[i]);
        SvSpan both = attribute(child, "atomRefs2");
        for (int end = 0; end < 2 && sv_span_length(both); end++)
            values[end] = sv_span_take_word(&both);
        r->place.number = child->place.line;
        if (sv_xml_is(child, item) && !add(r, values))
            return FALSE;
    }
    return TRUE;
}

// A hydrogenCount includes the hydrogens that are atoms of their own.
static void count_hydrogens(const Reader *r) {
    SvMolecule *molecule = r->molecule;
    g_auto(SvAdjacency) graph = sv_molecule_adjacency(molecule);
    sv_molecule_imply_hydrogens(molecule);
    for (guint32 atom = 0; atom < molecule->atom_count; atom++) {
        int count = g_array_index(r->hydrogen_counts, int, atom);
        if (count < 0)
            continue;
        SV_FOR_LINKS (link, &graph, atom)
            count -= molecule->atoms[link->to].element == SV_H;
        molecule->atoms[atom].hydrogens = MAX(count, 0);
        molecule->atoms[atom].flags &= ~SV_ATOM_OPEN;
    }
}

gboolean sv_read_cml(const SvXml *element, SvMolecule *molecule, GError **error) {
    static const char *const atom_fields[] = {"id",
                                              "elementType",
                                              "x3",
                                              "y3",
                                              "z3",
                                              "x2",
                                              "y2",
                                              "formalCharge",
                                              "hydrogenCount",
                                              "isotopeNumber",
                                              "spinMultiplicity"};
    static const char *const bond_fields[] = {"atomRef1", "atomRef2", "order"};
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) hydrogen_counts = g_array_new(FALSE, FALSE, sizeof(int));
    Reader r = {molecule, numbers, hydrogen_counts, {.line = sv_span_of(""), .error = error}};
    const SvXml *bonds = sv_xml_child(element, "bondArray"), *name = sv_xml_child(element, "name");
    SvSpan title = attribute(element, "title");
    if (!sv_span_length(title))
        title = name ? sv_span_of(name->text) : attribute(element, "id");
    sv_molecule_set_title(molecule, title.start, sv_span_length(title));
    if (!read_array(&r, sv_xml_child(element, "atomArray"), "atom", atom_fields, ATOM_FIELDS,
                    add_atom) ||
        (bonds && !read_array(&r, bonds, "bond", bond_fields, BOND_FIELDS, add_bond)))
        return FALSE;
    molecule->lists_bonds = molecule->bond_count > 0 || molecule->is_flat;
    if (molecule->lists_bonds)
        count_hydrogens(&r);
    molecule->has_total_charge = molecule->lost_detail = TRUE;
    molecule->total_charge = sv_molecule_charge(molecule);
    r.place.number = element->place.line;
    return optional_integer(&r, attribute(element, "formalCharge"), -SV_MOST_ATOMS, SV_MOST_ATOMS,
                            "a formalCharge", &molecule->total_charge);
}
