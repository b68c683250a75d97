#include "engine/bonds/fields.h"

#include "engine/bonds/records.h"

#define PREFIX "solvarium_"

const char *sv_hydrogen_verdict_text(SvHydrogenVerdict verdict) {
    static const char *const texts[] = {NULL, "complete: no hydrogens are missing",
                                        "stripped: missing hydrogens were judged by geometry"};
    return texts[verdict];
}

const char *sv_ending_text(SvEnding ending) {
    static const char *const texts[] = {"", "the calculation found an imaginary frequency",
                                        "the optimisation did not converge",
                                        "the calculation did not end normally"};
    return texts[ending];
}

// "charge ATOM" or "bond ATOM ATOM ORDER", where order 0 forbids the bond.
static gboolean read_pin(SvLines *lines, SvMolecule *molecule, const SvAdjacency *graph) {
    SvSpan kind = sv_span_take_word(&lines->words);
    int ends[2], order, count = (int)molecule->atom_count;
    if (!sv_lines_integer(lines, sv_span_take_word(&lines->words), 1, count, "an atom", &ends[0]))
        return FALSE;
    if (sv_span_is(kind, "charge")) {
        molecule->atoms[ends[0] - 1].flags |= SV_ATOM_PINNED;
        return TRUE;
    }
    if (!sv_lines_integer(lines, sv_span_take_word(&lines->words), 1, count, "an atom", &ends[1]) ||
        !sv_lines_integer(lines, sv_span_take_word(&lines->words), 0, SV_ORDER_COORDINATE,
                          "an order", &order))
        return FALSE;
    guint32 bond = sv_adjacency_edge(graph, ends[0] - 1, ends[1] - 1);
    if (bond != SV_NOBODY)
        molecule->bonds[bond].flags |= SV_BOND_PINNED;
    else if (order == SV_ORDER_FORBIDDEN && ends[0] != ends[1])
        sv_molecule_add_bond(molecule, ends[0] - 1, ends[1] - 1, order)->flags = SV_BOND_PINNED;
    return TRUE;
}

static void read_text(const SvLines *lines, char **text) {
    SvSpan line = sv_span_trim(lines->line);
    g_free(*text);
    *text = g_strndup(line.start, sv_span_length(line));
}

// What describes an earlier result is dropped, since a run writes it anew.
static gboolean read_own_item(SvLines *lines, SvSpan name, SvMolecule *molecule,
                              SvAdjacency *graph) {
    if (sv_span_starts(name, "pins>") && !graph->first)
        *graph = sv_adjacency_make(molecule->atom_count, molecule->bonds, molecule->bond_count,
                                   sizeof(SvBond));
    while (sv_lines_next(lines) && sv_span_length(sv_span_trim(lines->line)) &&
           !sv_span_starts(lines->line, "$$$$")) {
        if (sv_span_starts(name, "pins>") && !read_pin(lines, molecule, graph))
            return FALSE;
        if (sv_span_starts(name, "charge>")) {
            molecule->has_total_charge =
                sv_span_to_integer(sv_span_trim(lines->line), &molecule->total_charge) &&
                ABS(molecule->total_charge) <= SV_MOST_ATOMS;
        } else if (sv_span_starts(name, "multiplicity>")) {
            if (!sv_lines_integer(lines, sv_span_trim(lines->line), 1, SV_MOST_MULTIPLICITY,
                                  "a multiplicity", &molecule->multiplicity))
                return FALSE;
        } else if (sv_span_starts(name, "calculation>")) {
            for (SvEnding ending = 0; ending <= SV_ENDING_CUT_SHORT; ending++)
                if (sv_span_is(sv_span_trim(lines->line), sv_ending_text(ending)))
                    molecule->ending = ending;
        } else if (sv_span_starts(name, "file>")) {
            read_text(lines, &molecule->file);
        } else if (sv_span_starts(name, "unreadable>")) {
            read_text(lines, &molecule->unreadable);
        } else if (sv_span_starts(name, "lattice>")) {
            SvSpan flags = lines->line;
            for (int i = 0; i < 9; i++)
                sv_span_take_word(&flags);
            if (!sv_read_lattice(lines, lines->line, flags, molecule))
                return FALSE;
        }
    }
    return TRUE;
}

gboolean sv_fields_read(SvLines *lines, SvMolecule *molecule) {
    gboolean is_in_item = FALSE, follows_spaces = FALSE;
    g_auto(SvAdjacency) graph = {}; // for the pins
    while (sv_lines_next(lines) && !sv_span_starts(lines->line, "$$$$")) {
        SvSpan line = lines->line;
        // A line of spaces may be a value, and so ends an item only where the next begins.
        if (is_in_item && follows_spaces && sv_span_starts(line, ">")) {
            g_string_append_c(molecule->fields, '\n');
            is_in_item = FALSE;
        }
        follows_spaces = !sv_span_length(sv_span_trim(line));
        gboolean opens = !is_in_item && sv_span_starts(line, ">");
        const char *own =
            opens ? memmem(line.start, sv_span_length(line), "<" PREFIX, strlen("<" PREFIX)) : NULL;
        if (own &&
            !read_own_item(lines, (SvSpan){own + strlen("<" PREFIX), line.end}, molecule, &graph))
            return FALSE;
        if (!opens && !molecule->fields && sv_span_length(sv_span_trim(line)) &&
            !sv_span_is(sv_span_trim(line), "\x1a"))
            return sv_lines_fail(lines, line, "a data item or $$$$");
        if (own || (!opens && !is_in_item && follows_spaces))
            continue;
        molecule->fields = molecule->fields ? molecule->fields : g_string_new(NULL);
        g_string_append_c(
            g_string_append_len(molecule->fields, line.start, (gssize)sv_span_length(line)), '\n');
        is_in_item = sv_span_length(line) > 0;
    }
    if (is_in_item)
        g_string_append_c(molecule->fields, '\n');
    return TRUE;
}

void sv_append_lattice(const SvMolecule *molecule, const char *before_flags, GString *out) {
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    for (int i = 0; i < 9; i++)
        g_string_append_printf(
            out, "%s%s", i ? " " : "",
            g_ascii_formatd(number, sizeof number, "%.12g", molecule->lattice[i / 3].axis[i % 3]));
    g_string_append_printf(out, "%s%c %c %c", before_flags, "FT"[molecule->periodic[0]],
                           "FT"[molecule->periodic[1]], "FT"[molecule->periodic[2]]);
}

static void write_pins(const SvMolecule *molecule, GString *out) {
    gsize before = out->len, empty = g_string_append(out, ">  <" PREFIX "pins>\n")->len;
    for (guint32 i = 0; i < molecule->atom_count; i++)
        if (molecule->atoms[i].flags & SV_ATOM_PINNED)
            g_string_append_printf(out, "charge %u\n", i + 1);
    for (guint32 i = 0; i < molecule->bond_count; i++) {
        const SvBond *bond = &molecule->bonds[i];
        if (bond->flags & SV_BOND_PINNED)
            g_string_append_printf(out, "bond %u %u %u\n", bond->atoms[0] + 1, bond->atoms[1] + 1,
                                   bond->order);
    }
    if (out->len == empty)
        g_string_truncate(out, before);
    else
        g_string_append_c(out, '\n');
}

static void write_resonance(const SvMolecule *molecule, gboolean resonating, GString *out) {
    g_string_append_printf(out, ">  <" PREFIX "%s>\n",
                           resonating ? "resonating_bonds" : "fixed_multiple_bonds");
    guint count = 0;
    for (guint32 i = 0; i < molecule->bond_count; i++) {
        const SvBond *bond = &molecule->bonds[i];
        gboolean is_multiple = bond->order == SV_ORDER_DOUBLE || bond->order == SV_ORDER_TRIPLE;
        if (bond->flags & SV_BOND_RESONATES ? !resonating : resonating || !is_multiple)
            continue;
        g_string_append_printf(out, "%s%u-%u",
                               !count      ? ""
                               : count % 8 ? " "
                                           : "\n",
                               bond->atoms[0] + 1, bond->atoms[1] + 1);
        count++;
    }
    g_string_append(out, count ? "\n\n" : "none\n\n");
}

// A molfile's total charge is the sum of its atoms'. An unsolved molecule may have another, or
// none.
static void write_charge(const SvMolecule *molecule, GString *out) {
    gboolean is_unsolved = !molecule->lists_bonds;
    for (guint32 i = 0; i < molecule->bond_count; i++)
        is_unsolved |= molecule->bonds[i].order == SV_ORDER_UNDECIDED;
    if (molecule->has_total_charge && molecule->total_charge != sv_molecule_charge(molecule))
        g_string_append_printf(out, ">  <" PREFIX "charge>\n%d\n\n", molecule->total_charge);
    else if (!molecule->has_total_charge && is_unsolved)
        g_string_append(out, ">  <" PREFIX "charge>\nunknown\n\n");
}

// The text may neither break the line nor end the record.
static void write_text(const char *name, const char *text, GString *out) {
    g_autofree char *line = g_strdelimit(g_strdup(text), "\r\n", ' ');
    g_string_append_printf(out, ">  <" PREFIX "%s>\n%s%s\n\n", name, *line == '$' ? " " : "", line);
}

static void write_origin(const SvMolecule *molecule, GString *out) {
    if (molecule->file)
        write_text("file", molecule->file, out);
    if (molecule->unreadable && !molecule->atom_count)
        write_text("unreadable", molecule->unreadable, out);
    if (molecule->ending)
        write_text("calculation", sv_ending_text(molecule->ending), out);
    if (molecule->multiplicity)
        g_string_append_printf(out, ">  <" PREFIX "multiplicity>\n%d\n\n", molecule->multiplicity);
}

void sv_fields_write(const SvMolecule *molecule, GString *out) {
    if (molecule->fields)
        g_string_append_len(out, molecule->fields->str, (gssize)molecule->fields->len);
    if (molecule->verdict)
        g_string_append_printf(out, ">  <" PREFIX "hydrogens>\n%s\n\n",
                               sv_hydrogen_verdict_text(molecule->verdict));
    if (molecule->has_lattice) {
        sv_append_lattice(molecule, " ", g_string_append(out, ">  <" PREFIX "lattice>\n"));
        g_string_append(out, "\n\n");
    }
    if (molecule->merged_atoms)
        g_string_append_printf(out, ">  <" PREFIX "merged_atoms>\n%u\n\n", molecule->merged_atoms);
    write_origin(molecule, out);
    write_charge(molecule, out);
    write_pins(molecule, out);
    for (int resonating = 1; resonating >= 0 && molecule->knows_resonance; resonating--)
        write_resonance(molecule, resonating, out);
}
