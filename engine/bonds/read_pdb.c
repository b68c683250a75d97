// One model of a PDB file.
#include "engine/bonds/records.h"

typedef struct {
    SvLines *lines;
    SvMolecule *molecule;
    GHashTable *serials, *pairs;
    char residue[7], alternative; // the residue's chain and number, and the location kept for it
} Reader;

// The symbol is right-justified in the name's first two columns, except in a hydrogen name that
// fills all four. Some programs start every name in the first, so a two-letter symbol is believed
// in a standard residue only when the residue is that ion.
static guint element_of_name(const SvLines *lines, guint16 *isotope) {
    SvSpan name = sv_lines_columns(lines, 13, 4), pair = sv_lines_columns(lines, 13, 2);
    SvSpan residue = sv_lines_columns(lines, 18, 4);
    while (sv_span_length(name) && !g_ascii_isalpha(*name.start))
        name.start++;
    guint wide =
        sv_span_length(pair) == 2 && name.start == pair.start ? sv_element_find(pair.start, 2) : 0;
    gboolean is_ion = sv_span_length(residue) >= 2 && sv_span_length(name) >= 2 &&
                      !g_ascii_strncasecmp(residue.start, name.start, 2) &&
                      sv_span_length(residue) == sv_span_length(name);
    if (is_ion && sv_element_find(name.start, 2))
        return sv_element_find(name.start, 2);
    if (wide && sv_span_starts(lines->line, "HETATM") &&
        !(*name.start == 'H' && sv_span_length(name) > 2))
        return wide;
    if (wide && (wide == SV_CL || wide == SV_BR || !strchr("HCNOSP", *name.start)))
        return wide;
    return sv_span_to_element((SvSpan){name.start, name.start + MIN(sv_span_length(name), 1)},
                              isotope);
}

// Each residue keeps the first alternative location that it lists.
static gboolean is_other_location(Reader *r) {
    SvSpan alternative = sv_lines_columns(r->lines, 17, 1);
    char residue[sizeof r->residue];
    if (!sv_span_length(alternative))
        return FALSE;
    sv_span_copy(sv_lines_columns(r->lines, 22, 6), residue, sizeof residue);
    if (!r->alternative || strcmp(residue, r->residue) != 0) {
        g_strlcpy(r->residue, residue, sizeof r->residue);
        r->alternative = *alternative.start;
    }
    return *alternative.start != r->alternative;
}

static gboolean read_atom(Reader *r) {
    SvLines *lines = r->lines;
    if (is_other_location(r))
        return TRUE;
    guint16 isotope = 0;
    SvSpan symbol = sv_lines_columns(lines, 77, 2);
    guint element = sv_span_length(symbol) && g_ascii_isalpha(*symbol.start)
                        ? sv_span_to_element(symbol, &isotope)
                        : element_of_name(lines, &isotope);
    if (!element)
        return sv_lines_fail(
            lines, sv_span_length(symbol) ? symbol : sv_lines_columns(lines, 13, 4), "an element");
    SvSpan coordinates[] = {sv_lines_columns(lines, 31, 8), sv_lines_columns(lines, 39, 8),
                            sv_lines_columns(lines, 47, 8)};
    if (!sv_lines_add_atom(lines, r->molecule, element, coordinates))
        return FALSE;
    guint32 number = r->molecule->atom_count - 1;
    SvAtom *atom = &r->molecule->atoms[number];
    SvSpan charge = sv_lines_columns(lines, 79, 2);
    atom->isotope = isotope;
    if (sv_span_length(charge) == 2 && g_ascii_isdigit(*charge.start) &&
        strchr("+-", charge.start[1]))
        atom->charge = (gint8)((charge.start[1] == '-' ? -1 : 1) * (*charge.start - '0'));
    if (atom->charge && sv_element_is_metal(element))
        atom->flags = SV_ATOM_HELD;
    SvAtomLabel *label = sv_molecule_label(r->molecule, number);
    sv_span_copy(sv_lines_columns(lines, 13, 4), label->name, sizeof label->name);
    sv_span_copy(sv_lines_columns(lines, 18, 4), label->residue, sizeof label->residue);
    sv_span_to_integer(sv_lines_columns(lines, 23, 4), &label->residue_number);
    int serial;
    if (r->serials && sv_span_to_integer(sv_lines_columns(lines, 7, 5), &serial))
        g_hash_table_insert(r->serials, GINT_TO_POINTER(serial), GUINT_TO_POINTER(number + 1));
    return TRUE;
}

static guint32 atom_in_column(const Reader *r, gsize column) {
    int serial;
    if (!sv_span_to_integer(sv_lines_columns(r->lines, column, 5), &serial))
        return SV_NOBODY;
    return GPOINTER_TO_UINT(g_hash_table_lookup(r->serials, GINT_TO_POINTER(serial))) - 1;
}

// Connections are listed from both ends, and may name atoms of another model or location.
static void read_connections(Reader *r) {
    guint32 from = atom_in_column(r, 7);
    for (gsize column = 12; column <= 27 && from != SV_NOBODY; column += 5) {
        guint32 to = atom_in_column(r, column);
        gint64 pair = (gint64)MIN(from, to) * G_MAXINT32 + MAX(from, to);
        if (to != SV_NOBODY && to != from &&
            g_hash_table_add(r->pairs, g_memdup2(&pair, sizeof pair)))
            sv_molecule_add_bond(r->molecule, from, to, SV_ORDER_UNDECIDED);
    }
}

static void read_cell(Reader *r) {
    static const guint8 columns[] = {7, 16, 25, 34, 41, 48, 55};
    double v[6];
    for (int i = 0; i < 6; i++)
        if (!sv_span_to_real(sv_lines_columns(r->lines, columns[i], columns[i + 1] - columns[i]),
                             &v[i]) ||
            v[i] <= 1)
            return;
    double alpha = v[3] * G_PI / 180, beta = v[4] * G_PI / 180, gamma = v[5] * G_PI / 180;
    double x = cos(beta), y = (cos(alpha) - x * cos(gamma)) / sin(gamma),
           z = sqrt(1 - x * x - y * y);
    r->molecule->has_lattice = z > 0;
    r->molecule->lattice[0] = sv_vector(v[0], 0, 0);
    r->molecule->lattice[1] = sv_vector(v[1] * cos(gamma), v[1] * sin(gamma), 0);
    r->molecule->lattice[2] = sv_vector_scale(sv_vector(x, y, z), v[2]);
}

gboolean sv_read_pdb(SvLines *lines, SvMolecule *molecule) {
    gboolean has_connections =
        memmem(lines->rest.start, sv_span_length(lines->rest), "\nCONECT", 7) != NULL;
    g_autoptr(GHashTable) serials = has_connections ? g_hash_table_new(NULL, NULL) : NULL;
    g_autoptr(GHashTable) pairs = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    Reader r = {lines, molecule, serials, pairs};
    molecule->lost_detail = TRUE;
    while (sv_lines_next(lines)) {
        SvSpan line = lines->line, title = {};
        if ((sv_span_starts(line, "ATOM ") || sv_span_starts(line, "HETATM")) && !read_atom(&r))
            return FALSE;
        if (sv_span_starts(line, "CONECT") && serials)
            read_connections(&r);
        else if (sv_span_starts(line, "CRYST1"))
            read_cell(&r);
        else if (sv_span_starts(line, "HEADER"))
            title = sv_lines_columns(lines, 63, 4);
        else if (sv_span_starts(line, "COMPND    ") &&
                 !memchr(line.start, ':', sv_span_length(line)))
            title = sv_lines_columns(lines, 11, 70);
        if (sv_span_length(title))
            sv_molecule_set_title(molecule, title.start, sv_span_length(title));
    }
    return TRUE;
}
