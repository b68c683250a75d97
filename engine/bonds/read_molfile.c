// MDL molfiles, V2000 and V3000, and the records of an SD file.
#include "engine/bonds/fields.h"
#include "engine/bonds/records.h"

typedef struct {
    SvLines *lines;
    SvMolecule *molecule;
    GHashTable *numbers; // V3000's own atom numbers, once they are not 1, 2, 3...
    GString *joined;     // a V3000 line with its continuations
    gboolean has_charge_lines;
    GArray *valences; // pairs of an atom and the valence that it declares
} Reader;

static gboolean add_atom(Reader *r, SvSpan symbol, const SvSpan *coordinates) {
    guint16 isotope;
    guint element = sv_span_to_element(symbol, &isotope);
    if (!element || g_ascii_isdigit(*symbol.start))
        return sv_span_length(symbol)
                   ? sv_lines_refuse(r->lines, symbol, "atoms that are not elements")
                   : sv_lines_fail(r->lines, symbol, "an element");
    if (!sv_lines_add_atom(r->lines, r->molecule, element, coordinates))
        return FALSE;
    r->molecule->atoms[r->molecule->atom_count - 1].isotope = isotope;
    return TRUE;
}

static gboolean find_atom(Reader *r, SvSpan span, guint32 *atom) {
    int number;
    if (!sv_lines_integer(r->lines, span, 1, r->numbers ? G_MAXINT : (int)r->molecule->atom_count,
                          "an atom", &number))
        return FALSE;
    *atom = (r->numbers ? GPOINTER_TO_INT(g_hash_table_lookup(r->numbers, GINT_TO_POINTER(number)))
                        : number) -
            1;
    return *atom != SV_NOBODY || sv_lines_fail(r->lines, span, "the number of an atom");
}

static gboolean add_bond(Reader *r, SvSpan first, SvSpan second, SvSpan type) {
    guint32 from, to;
    int order;
    if (!find_atom(r, first, &from) || !find_atom(r, second, &to) ||
        !sv_lines_integer(r->lines, type, 0, 10, "a bond type", &order))
        return FALSE;
    if (from == to)
        return sv_lines_fail(r->lines, second, "a bond between two different atoms");
    if ((order > SV_ORDER_AROMATIC && order < SV_ORDER_UNDECIDED) || order == 10)
        return sv_lines_refuse(r->lines, type, "query bonds and hydrogen bonds");
    sv_molecule_add_bond(r->molecule, from, to, order ? order : SV_ORDER_COORDINATE);
    return TRUE;
}

static gboolean set_property(Reader *r, SvSpan key, guint32 number, SvSpan text) {
    SvAtom *atom = &r->molecule->atoms[number];
    int value = 0;
    gboolean is_read = TRUE;
    if (sv_span_is(key, "CHG")) {
        is_read =
            sv_lines_integer(r->lines, text, -SV_MOST_CHARGE, SV_MOST_CHARGE, "a charge", &value);
        atom->charge = (gint8)value;
    } else if (sv_span_is(key, "RAD")) {
        is_read = sv_lines_integer(r->lines, text, 0, 3, "a radical code", &value);
        atom->unpaired = value == 2 ? 1 : value ? 2 : 0;
    } else if (sv_span_is(key, "ISO") || sv_span_is(key, "MASS")) {
        is_read = sv_lines_integer(r->lines, text, 0, 400, "a mass", &value);
        atom->isotope = value;
    } else if (sv_span_is(key, "VAL") && sv_span_to_integer(text, &value) && value) {
        g_array_append_vals(r->valences, (int[]){(int)number, value < 0 || value >= 15 ? 0 : value},
                            2);
    } else {
        r->molecule->lost_detail |= !sv_span_is(key, "CFG") && !sv_span_is(key, "VAL");
    }
    return is_read;
}

static int optional_number(const SvLines *lines, gsize first, gsize width) {
    int value = 0;
    return sv_span_to_integer(sv_lines_columns(lines, first, width), &value) ? value : 0;
}

static gboolean read_v2000_atom(Reader *r) {
    SvLines *lines = r->lines;
    SvSpan coordinates[] = {sv_lines_columns(lines, 1, 10), sv_lines_columns(lines, 11, 10),
                            sv_lines_columns(lines, 21, 10)};
    if (!add_atom(r, sv_lines_columns(lines, 32, 3), coordinates))
        return FALSE;
    guint32 number = r->molecule->atom_count - 1;
    SvAtom *atom = &r->molecule->atoms[number];
    int code = optional_number(lines, 37, 3), heavier = optional_number(lines, 35, 2);
    atom->charge = (gint8)(code > 0 && code < 8 ? 4 - code : 0);
    atom->unpaired = code == 4;
    static const guint8 masses[] = {[SV_H] = 1,   [SV_B] = 11,  [SV_C] = 12, [SV_N] = 14,
                                    [SV_O] = 16,  [SV_F] = 19,  [SV_P] = 31, [SV_S] = 32,
                                    [SV_CL] = 35, [SV_BR] = 80, [SV_I] = 127};
    if (heavier && atom->element <= SV_I && masses[atom->element])
        atom->isotope = MAX(0, masses[atom->element] + heavier);
    r->molecule->lost_detail |= optional_number(lines, 61, 3) != 0;
    return set_property(r, sv_span_of("VAL"), number, sv_lines_columns(lines, 49, 3));
}

// The first CHG or RAD line cancels the codes of the atom block.
static gboolean read_v2000_property(Reader *r) {
    SvLines *lines = r->lines;
    SvSpan key = sv_lines_columns(lines, 4, 3);
    gboolean is_charge = sv_span_is(key, "CHG") || sv_span_is(key, "RAD");
    if (sv_span_starts(lines->line, "M  STY") &&
        memmem(lines->line.start, sv_span_length(lines->line), "SRU", 3))
        return sv_lines_refuse(lines, lines->line, "polymer groups");
    if (!sv_span_starts(lines->line, "M  ") || !(is_charge || sv_span_is(key, "ISO"))) {
        r->molecule->lost_detail |= sv_span_length(sv_span_trim(lines->line)) > 0;
        return TRUE;
    }
    for (guint32 i = 0; i < r->molecule->atom_count && is_charge && !r->has_charge_lines; i++)
        r->molecule->atoms[i].unpaired = r->molecule->atoms[i].charge = 0;
    r->has_charge_lines |= is_charge;
    SvSpan words = {key.end, lines->line.end};
    int count;
    if (!sv_lines_integer(lines, sv_span_take_word(&words), 0, 999, "a count", &count))
        return FALSE;
    for (guint32 atom; count--;)
        if (!find_atom(r, sv_span_take_word(&words), &atom) ||
            !set_property(r, key, atom, sv_span_take_word(&words)))
            return FALSE;
    return TRUE;
}

static gboolean read_v2000(Reader *r) {
    SvLines *lines = r->lines;
    int atoms, bonds;
    if (!sv_lines_integer(lines, sv_lines_columns(lines, 1, 3), 0, 999, "a count of atoms",
                          &atoms) ||
        !sv_lines_integer(lines, sv_lines_columns(lines, 4, 3), 0, 999, "a count of bonds", &bonds))
        return FALSE;
    r->molecule->is_chiral = optional_number(lines, 13, 3) == 1;
    while (atoms--)
        if (!sv_lines_need(lines, "its last atom") || !read_v2000_atom(r))
            return FALSE;
    for (int i = 0; i < bonds; i++) {
        if (!sv_lines_need(lines, "its last bond") ||
            !add_bond(r, sv_lines_columns(lines, 1, 3), sv_lines_columns(lines, 4, 3),
                      sv_lines_columns(lines, 7, 3)))
            return FALSE;
        r->molecule->bonds[i].wedge = optional_number(lines, 10, 3) & 7;
    }
    while (sv_lines_need(lines, "its line M  END")) {
        if (sv_span_starts(lines->line, "M  END"))
            return TRUE;
        if (!read_v2000_property(r))
            return FALSE;
    }
    return FALSE;
}

// Leaves what follows "M  V30" in `words`.
static gboolean next_v3000_line(Reader *r) {
    SvLines *lines = r->lines;
    g_string_truncate(r->joined, 0);
    for (;;) {
        if (!sv_lines_need(lines, "its line M  END"))
            return FALSE;
        if (!sv_span_starts(lines->line, "M  V30 "))
            return TRUE;
        lines->words = (SvSpan){lines->line.start + strlen("M  V30 "), lines->line.end};
        SvSpan trimmed = sv_span_trim(lines->line);
        gboolean goes_on = trimmed.end[-1] == '-';
        if (goes_on || r->joined->len)
            g_string_append_len(r->joined, lines->words.start,
                                (goes_on ? trimmed.end - 1 : lines->words.end) -
                                    lines->words.start);
        if (!goes_on && r->joined->len)
            lines->words = sv_span_of(r->joined->str);
        if (!goes_on)
            return TRUE;
    }
}

static SvSpan take_pair(SvSpan *words, SvSpan *value) {
    SvSpan pair = sv_span_take_word(words);
    const char *equals = memchr(pair.start, '=', sv_span_length(pair));
    *value = (SvSpan){equals ? equals + 1 : pair.end, pair.end};
    return (SvSpan){pair.start, equals ? equals : pair.end};
}

static gboolean read_v3000_atom(Reader *r, SvSpan label) {
    SvSpan *words = &r->lines->words, symbol = sv_span_take_word(words), coordinates[3], key, value;
    for (int axis = 0; axis < 3; axis++)
        coordinates[axis] = sv_span_take_word(words);
    int number;
    if (!sv_lines_integer(r->lines, label, 1, G_MAXINT, "an atom number", &number) ||
        !add_atom(r, symbol, coordinates))
        return FALSE;
    int count = (int)r->molecule->atom_count;
    if (number != count && !r->numbers) {
        r->numbers = g_hash_table_new(NULL, NULL);
        for (int i = 1; i < count; i++)
            g_hash_table_add(r->numbers, GINT_TO_POINTER(i));
    }
    if (r->numbers &&
        !g_hash_table_insert(r->numbers, GINT_TO_POINTER(number), GINT_TO_POINTER(count)))
        return sv_lines_fail(r->lines, label, "a new atom number");
    r->molecule->lost_detail |= !sv_span_is(sv_span_take_word(words), "0");
    while (sv_span_length(key = take_pair(words, &value)))
        if (!set_property(r, key, count - 1, value))
            return FALSE;
    return TRUE;
}

static gboolean read_v3000_bond(Reader *r) {
    SvSpan *words = &r->lines->words, type = sv_span_take_word(words),
           first = sv_span_take_word(words), key, value;
    if (!add_bond(r, first, sv_span_take_word(words), type))
        return FALSE;
    SvBond *bond = &r->molecule->bonds[r->molecule->bond_count - 1];
    while (sv_span_length(key = take_pair(words, &value))) {
        int either = bond->order == SV_ORDER_DOUBLE ? SV_WEDGE_CROSSED : SV_WEDGE_WAVY;
        if (sv_span_is(key, "CFG"))
            bond->wedge = sv_span_is(value, "1")   ? SV_WEDGE_UP
                          : sv_span_is(value, "3") ? SV_WEDGE_DOWN
                          : sv_span_is(value, "2") ? either
                                                   : 0;
        r->molecule->lost_detail |= !sv_span_is(key, "CFG");
    }
    return TRUE;
}

static gboolean read_v3000(Reader *r) {
    enum { OTHER, ATOMS, BONDS } block = OTHER;
    SvLines *lines = r->lines;
    int counts[5] = {};
    while (next_v3000_line(r)) {
        if (sv_span_starts(lines->line, "M  END")) {
            r->molecule->is_chiral = counts[4] == 1;
            return ((guint32)counts[0] == r->molecule->atom_count &&
                    (guint32)counts[1] == r->molecule->bond_count) ||
                   sv_lines_fail(lines, lines->line,
                                 "as many atoms and bonds as the COUNTS line has");
        }
        SvSpan first = sv_span_take_word(&lines->words);
        if (sv_span_is(first, "BEGIN") || sv_span_is(first, "END")) {
            SvSpan name = sv_span_take_word(&lines->words);
            block = sv_span_is(first, "END")   ? OTHER
                    : sv_span_is(name, "ATOM") ? ATOMS
                    : sv_span_is(name, "BOND") ? BONDS
                                               : OTHER;
            r->molecule->lost_detail |=
                sv_span_is(first, "BEGIN") && block == OTHER && !sv_span_is(name, "CTAB");
        } else if (sv_span_is(first, "COUNTS")) {
            for (int i = 0; i < 5; i++)
                sv_span_to_integer(sv_span_take_word(&lines->words), &counts[i]);
        } else if (block == OTHER && sv_span_is(sv_span_take_word(&lines->words), "SRU")) {
            return sv_lines_refuse(lines, lines->line, "polymer groups");
        } else if (block != OTHER &&
                   !(block == ATOMS ? read_v3000_atom(r, first) : read_v3000_bond(r))) {
            return FALSE;
        }
    }
    return FALSE;
}

static gboolean finish_table(const Reader *r, SvSpan dimensions) {
    SvMolecule *molecule = r->molecule;
    gboolean is_level = TRUE;
    for (guint32 i = 0; i < molecule->atom_count; i++)
        is_level &= molecule->atoms[i].position.z == 0;
    molecule->is_flat = is_level && !sv_span_is(dimensions, "3D") &&
                        (molecule->bond_count || sv_span_is(dimensions, "2D"));
    molecule->lists_bonds = molecule->bond_count > 0 || molecule->is_flat;
    molecule->has_total_charge = TRUE;
    molecule->total_charge = sv_molecule_charge(molecule);
    if (molecule->lists_bonds)
        sv_molecule_imply_hydrogens(molecule);
    g_auto(SvAdjacency) graph = sv_molecule_adjacency(molecule);
    for (guint i = 0; i < r->valences->len; i += 2) {
        int atom = g_array_index(r->valences, int, i),
            left = g_array_index(r->valences, int, i + 1);
        SV_FOR_LINKS (link, &graph, atom)
            left -= molecule->bonds[link->edge].order;
        molecule->atoms[atom].hydrogens = MAX(left, 0);
    }
    return sv_check_bond_table(&graph, r->lines->number, r->lines->error);
}

gboolean sv_check_bond_table(const SvAdjacency *graph, guint line, GError **error) {
    for (guint32 atom = 0; atom < graph->count; atom++)
        SV_FOR_LINKS (link, graph, atom)
            if (sv_adjacency_degree(graph, atom) > 32 ||
                sv_adjacency_edge(graph, atom, link->to) != link->edge)
                return sv_fail_at(error, SV_ERROR_INPUT, ((SvPlace){line, 1}),
                                  "the bond table repeats a bond of atom %u, or gives it too many",
                                  atom + 1);
    return TRUE;
}

// The title may be empty, so blank lines before a record show only by where its counts line is.
static void skip_stray_lines(SvLines *lines) {
    SvLines start = *lines, counts = *lines;
    for (int i = 0; i < 3; i++)
        sv_lines_next(&counts);
    while (sv_lines_next(&counts)) {
        if (sv_is_counts_line(&counts)) {
            *lines = start;
            return;
        }
        if (!sv_lines_next(&start) || sv_span_length(sv_span_trim(start.line)))
            return;
    }
}

gboolean sv_is_counts_line(const SvLines *lines) {
    SvSpan version = sv_lines_columns(lines, 34, 6);
    return sv_span_is(version, "V2000") || sv_span_is(version, "V3000");
}

gboolean sv_read_molfile(SvLines *lines, SvMolecule *molecule) {
    skip_stray_lines(lines);
    SvSpan header[3], dimensions = {};
    for (int i = 0; i < 4; i++) {
        if (!sv_lines_need(lines, "its counts line"))
            return FALSE;
        if (i < 3)
            header[i] = lines->line;
        if (i == 1)
            dimensions = sv_lines_columns(lines, 21, 2);
    }
    sv_molecule_set_title(molecule, header[0].start, sv_span_length(header[0]));
    if (sv_span_length(sv_span_trim(header[2])))
        molecule->comment = g_strndup(header[2].start, sv_span_length(header[2]));
    g_autoptr(GString) joined = g_string_new(NULL);
    g_autoptr(GArray) valences = g_array_new(FALSE, FALSE, sizeof(int));
    Reader r = {lines, molecule, NULL, joined, FALSE, valences};
    gboolean is_v3000 =
        memmem(lines->line.start, sv_span_length(lines->line), "V3000", 5) != NULL ||
        sv_span_is(sv_lines_columns(lines, 34, 6), "V3000");
    gboolean is_read = is_v3000 ? read_v3000(&r) : read_v2000(&r);
    g_clear_pointer(&r.numbers, g_hash_table_unref);
    return is_read && finish_table(&r, dimensions) && sv_fields_read(lines, molecule);
}
