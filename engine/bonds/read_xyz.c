// XYZ, and extended XYZ, whose title line has key=value pairs.
#include "engine/bonds/periodic.h"
#include "engine/bonds/records.h"

typedef struct {
    int element, position, count;
} Columns;

// The value of `key`, without its quotes; its start is NULL if there is none. `whole` is the pair.
static SvSpan find_value(SvSpan title, const char *key, SvSpan *whole) {
    gsize length = strlen(key);
    title = sv_span_trim(title);
    for (const char *equals = title.start; (equals = memchr(equals, '=', title.end - equals));
         equals++) {
        SvSpan before = sv_span_trim((SvSpan){title.start, equals});
        const char *name = before.end - MIN(length, sv_span_length(before));
        if (!sv_span_is((SvSpan){name, before.end}, key) ||
            (name > title.start && (g_ascii_isalnum(name[-1]) || name[-1] == '_')))
            continue;
        SvSpan rest = sv_span_trim((SvSpan){equals + 1, title.end});
        const char *closing = sv_span_length(rest) && strchr("\"'", *rest.start)
                                  ? memchr(rest.start + 1, *rest.start, sv_span_length(rest) - 1)
                                  : NULL;
        SvSpan value = closing ? (SvSpan){rest.start + 1, closing} : sv_span_take_word(&rest);
        *whole = (SvSpan){name, closing ? closing + 1 : value.end};
        return value;
    }
    return (SvSpan){};
}

gboolean sv_read_lattice(const SvLines *lines, SvSpan numbers, SvSpan flags, SvMolecule *molecule) {
    SvSpan whole = numbers;
    for (int i = 0; i < 9; i++)
        if (!sv_span_to_real(sv_span_take_word(&numbers), &molecule->lattice[i / 3].axis[i % 3]))
            return sv_lines_fail(lines, whole, "a lattice of nine numbers");
    gboolean has_flags = sv_span_length(flags) > 0;
    for (int axis = 0; axis < 3; axis++) {
        SvSpan flag = has_flags ? sv_span_take_word(&flags) : sv_span_of("T");
        if (!sv_span_length(flag) || !strchr("TFtf01", *flag.start))
            return sv_lines_fail(lines, flag, "three flags such as \"T T F\"");
        molecule->periodic[axis] = strchr("Tt1", *flag.start) != NULL;
    }
    molecule->has_lattice = TRUE;
    return sv_periodic_cell_is_sound(molecule) ||
           sv_lines_fail(lines, whole, "a cell at least one angstrom thick");
}

// "species:S:1:pos:R:3:forces:R:3"
static gboolean read_columns(const SvLines *lines, SvSpan properties, Columns *columns) {
    g_autofree char *text = g_strndup(properties.start, sv_span_length(properties));
    SvSpan words = sv_span_of(g_strdelimit(text, ":", ' '));
    *columns = (Columns){-1, -1};
    for (SvSpan name; sv_span_length(name = sv_span_take_word(&words));) {
        int width;
        sv_span_take_word(&words);
        if (!sv_span_to_integer(sv_span_take_word(&words), &width) || width < 1 || width > 10000)
            return sv_lines_fail(lines, properties, "properties such as species:S:1:pos:R:3");
        if (sv_span_is(name, "species") || (sv_span_is(name, "Z") && columns->element < 0))
            columns->element = columns->count;
        if ((sv_span_is(name, "pos") || sv_span_is(name, "positions")) && width == 3)
            columns->position = columns->count;
        columns->count += width;
    }
    return (columns->element >= 0 && columns->position >= 0) ||
           sv_lines_fail(lines, properties, "properties that have species and pos");
}

static SvSpan without_punctuation(SvSpan value) {
    while (sv_span_length(value) && strchr("=,;", value.end[-1]))
        value.end--;
    return value;
}

// A title is free text, so only a number counts as a multiplicity.
static void read_multiplicity(SvSpan value, SvMolecule *molecule) {
    int number;
    if (value.start && sv_span_to_integer(without_punctuation(value), &number) && number >= 1 &&
        number <= SV_MOST_MULTIPLICITY)
        molecule->multiplicity = number;
}

static gboolean read_charge(const SvLines *lines, SvSpan value, SvMolecule *molecule) {
    molecule->has_total_charge = TRUE;
    return sv_lines_integer(lines, without_punctuation(value), -SV_MOST_ATOMS, SV_MOST_ATOMS,
                            "a whole total charge", &molecule->total_charge);
}

// The title keeps all but what describes the file's own layout.
static gboolean read_title(const SvLines *lines, SvMolecule *molecule, Columns *columns) {
    enum { LATTICE, FLAGS, PROPERTIES, CHARGE, MULTIPLICITY, KEYS };
    static const char *const keys[] = {"Lattice", "pbc", "Properties", "charge", "multiplicity"};
    SvSpan values[KEYS], title = lines->line;
    g_autofree char *kept = g_strndup(title.start, sv_span_length(title));
    for (int key = 0; key < KEYS; key++) {
        SvSpan pair;
        values[key] = find_value(title, keys[key], &pair);
        if (values[key].start && key < CHARGE)
            memset(kept + (pair.start - title.start), '\n', sv_span_length(pair));
    }
    gsize length = 0;
    for (gsize i = 0; kept[i]; i++)
        if (kept[i] != '\n')
            kept[length++] = kept[i];
    sv_molecule_set_title(molecule, kept, length);
    read_multiplicity(values[MULTIPLICITY], molecule);
    return (!values[LATTICE].start ||
            sv_read_lattice(lines, values[LATTICE], values[FLAGS], molecule)) &&
           (!values[PROPERTIES].start || read_columns(lines, values[PROPERTIES], columns)) &&
           (!values[CHARGE].start || read_charge(lines, values[CHARGE], molecule));
}

static gboolean read_atom(SvLines *lines, const Columns *columns, SvMolecule *molecule) {
    SvSpan symbol = {}, coordinates[3] = {};
    for (int column = 0; column <= MAX(columns->element, columns->position + 2); column++) {
        SvSpan word = sv_span_take_word(&lines->words);
        if (column == columns->element)
            symbol = word;
        else if (column >= columns->position && column < columns->position + 3)
            coordinates[column - columns->position] = word;
    }
    // A label such as C12.
    while (sv_span_length(symbol) > 1 && g_ascii_isdigit(symbol.end[-1]) &&
           g_ascii_isalpha(*symbol.start))
        symbol.end--;
    guint16 isotope;
    guint element = sv_span_to_element(symbol, &isotope);
    if (!element)
        return sv_lines_fail(lines, symbol, "an element");
    if (!sv_lines_add_atom(lines, molecule, element, coordinates))
        return FALSE;
    molecule->atoms[molecule->atom_count - 1].isotope = isotope;
    molecule->lost_detail |= sv_span_length(sv_span_take_word(&lines->words)) > 0;
    return TRUE;
}

gboolean sv_read_xyz(SvLines *lines, SvMolecule *molecule) {
    while (sv_lines_next(lines) && !sv_span_length(sv_span_trim(lines->line))) {
    }
    SvPlace place = {lines->number, 1};
    Columns columns = {0, 1};
    int count;
    if (!sv_lines_integer(lines, sv_span_trim(lines->line), 0, SV_MOST_ATOMS, "a count of atoms",
                          &count) ||
        !sv_lines_need(lines, "its title") || !read_title(lines, molecule, &columns))
        return FALSE;
    while (sv_lines_next(lines))
        if (sv_span_length(sv_span_trim(lines->line)) && !read_atom(lines, &columns, molecule))
            return FALSE;
    return molecule->atom_count == (guint32)count ||
           sv_fail_at(lines->error, SV_ERROR_INPUT, place,
                      "the frame announces %d atoms, but has %u after its title line", count,
                      molecule->atom_count);
}
