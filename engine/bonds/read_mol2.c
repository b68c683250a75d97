// One molecule of a Tripos MOL2 file, with SYBYL, GAFF or Amber atom types.
#include "engine/bonds/records.h"

// A SYBYL type is a symbol, perhaps with a dot and more. A force field's type only starts with one:
// GAFF's "ca" and Amber's "CA" are carbon.
static guint element_of_type(SvSpan type) {
    const char *dot = memchr(type.start, '.', sv_span_length(type));
    gsize length = (dot ? dot : type.end) - type.start;
    if (!length || sv_span_is(type, "Du") || sv_span_is(type, "Any"))
        return 0;
    guint whole = sv_element_find(type.start, length), first = sv_element_find(type.start, 1);
    gboolean is_sybyl =
        dot || (length == 2 && g_ascii_isupper(type.start[0]) && g_ascii_islower(type.start[1]));
    gboolean is_organic =
        first == SV_H || first == SV_P || first == SV_S || (first >= SV_C && first <= SV_O);
    if (whole && (is_sybyl || !is_organic || whole == SV_CL))
        return whole;
    return dot ? 0 : first;
}

static gboolean read_atom(SvLines *lines, SvMolecule *molecule, GHashTable *numbers) {
    SvSpan words[8];
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
        words[i] = sv_span_take_word(&lines->words);
    int number;
    if (!sv_lines_integer(lines, words[0], 0, G_MAXINT, "an atom number", &number))
        return FALSE;
    if (sv_span_is(words[5], "LP")) { // a lone pair, whose bonds are skipped with it
        g_hash_table_insert(numbers, GINT_TO_POINTER(number), NULL);
        return TRUE;
    }
    guint element = element_of_type(words[5]);
    if (!element)
        return sv_lines_fail(lines, words[5], "the atom type of an element");
    if (!sv_lines_add_atom(lines, molecule, element, words + 2))
        return FALSE;
    SvAtomLabel *label = sv_molecule_label(molecule, molecule->atom_count - 1);
    sv_span_copy(words[1], label->name, sizeof label->name);
    sv_span_copy(words[7], label->residue, sizeof label->residue);
    sv_span_to_integer(words[6], &label->residue_number);
    return g_hash_table_insert(numbers, GINT_TO_POINTER(number),
                               GUINT_TO_POINTER(molecule->atom_count)) ||
           sv_lines_fail(lines, words[0], "a new atom number");
}

static gboolean read_bond(SvLines *lines, SvMolecule *molecule, GHashTable *numbers) {
    gpointer ends[2];
    sv_span_take_word(&lines->words);
    for (int end = 0; end < 2; end++) {
        SvSpan word = sv_span_take_word(&lines->words);
        int number;
        if (!sv_span_to_integer(word, &number) ||
            !g_hash_table_lookup_extended(numbers, GINT_TO_POINTER(number), NULL, &ends[end]) ||
            (end && ends[0] && ends[0] == ends[1]))
            return sv_lines_fail(lines, word, "the number of an atom");
    }
    SvSpan type = sv_span_take_word(&lines->words);
    int order = sv_span_is(type, "ar")   ? SV_ORDER_AROMATIC
                : sv_span_is(type, "am") ? 1
                                         : SV_ORDER_UNDECIDED;
    if (sv_span_length(type) == 1 && strchr("123", *type.start))
        order = *type.start - '0';
    if (ends[0] && ends[1] && !sv_span_is(type, "nc"))
        sv_molecule_add_bond(molecule, GPOINTER_TO_UINT(ends[0]) - 1, GPOINTER_TO_UINT(ends[1]) - 1,
                             order);
    return TRUE;
}

gboolean sv_read_mol2(SvLines *lines, SvMolecule *molecule) {
    while (sv_lines_next(lines) && !sv_span_starts(lines->line, "@<TRIPOS>MOLECULE")) {
    }
    int count, bonds = 0;
    if (!sv_lines_need(lines, "its name"))
        return FALSE;
    sv_molecule_set_title(molecule, lines->line.start, sv_span_length(lines->line));
    if (!sv_lines_need(lines, "its counts") ||
        !sv_lines_integer(lines, sv_span_take_word(&lines->words), 0, SV_MOST_ATOMS,
                          "a count of atoms", &count))
        return FALSE;
    sv_span_to_integer(sv_span_take_word(&lines->words), &bonds);
    SvPlace place = {lines->number, 1};
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    for (SvSpan section = sv_span_of(""); sv_lines_next(lines);) {
        SvSpan line = sv_span_trim(lines->line);
        section = sv_span_starts(line, "@<") ? line : section;
        if (!sv_span_length(line) || strchr("#@", *line.start))
            continue;
        gboolean is_bond = sv_span_is(section, "@<TRIPOS>BOND");
        bonds -= is_bond;
        if (is_bond ? !read_bond(lines, molecule, numbers)
                    : sv_span_is(section, "@<TRIPOS>ATOM") && !read_atom(lines, molecule, numbers))
            return FALSE;
    }
    if (molecule->bond_count && bonds > 0)
        return sv_fail_at(lines->error, SV_ERROR_INPUT, place,
                          "the molecule announces %d more bonds than it has", bonds);
    molecule->lists_bonds = molecule->bond_count > 0;
    molecule->lost_detail = TRUE;
    return g_hash_table_size(numbers) == (guint)count ||
           sv_fail_at(lines->error, SV_ERROR_INPUT, place,
                      "the molecule announces %d atoms, but has %u", count,
                      g_hash_table_size(numbers));
}
