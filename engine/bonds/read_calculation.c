// The output of Gaussian and ORCA: the last geometry, the charge and multiplicity, and how the
// calculation ended.
#include "engine/bonds/periodic.h"
#include "engine/bonds/records.h"

constexpr double ANGSTROMS_PER_BOHR = 0.529177210903;

enum { MOST_WORDS = 8, GAUSSIAN_LATTICE_VECTOR = -2, GAUSSIAN_GHOST_TYPE = 1000 };

typedef struct {
    const char *heading; // of a table of atoms, or a part of it
    gboolean (*is_heading)(SvSpan line);
    int heading_lines; // that follow it
    gboolean (*ends_table)(SvSpan line);
    gboolean (*read_row)(SvLines *lines, SvMolecule *molecule);
    gboolean (*read_state)(const SvLines *whole, SvMolecule *molecule);
    const char *normal_end, *failure, *converged, *not_converged, *imaginary_mode;
} Program;

static const char *find(SvSpan text, const char *phrase) {
    return memmem(text.start, sv_span_length(text), phrase, strlen(phrase));
}

// What matters is near the end of a long file, so this looks there first.
static const char *find_last(SvSpan text, const char *phrase) {
    gssize bytes = 256;
    for (SvSpan window = text;; window.end = window.start + strlen(phrase), bytes *= 2) {
        window.start = window.end - MIN(window.end - text.start, bytes);
        const char *last = NULL;
        for (SvSpan rest = window; (rest.start = find(rest, phrase)); rest.start++)
            last = rest.start;
        if (last || window.start == text.start)
            return last;
    }
}

// Lines whose current one holds `place`. They count from it, since numbering a long file is slow.
static SvLines lines_at(const SvLines *whole, const char *place) {
    const char *before = memrchr(whole->rest.start, '\n', place - whole->rest.start);
    SvLines lines = {{before ? before + 1 : whole->rest.start, whole->rest.end},
                     .error = whole->error};
    sv_lines_next(&lines);
    return lines;
}

// Gives an error from such lines its true line, and is FALSE.
static gboolean place_error(const SvLines *whole, const SvLines *lines) {
    if (!whole->error)
        return FALSE;
    SvPlace place =
        sv_place_after((SvPlace){1, 1}, whole->rest.start, lines->line.start - whole->rest.start);
    return sv_error_move(whole->error, (SvPlace){place.line, sv_error_place(*whole->error).column});
}

static guint split_words(SvSpan line, SvSpan *words) {
    guint count = 0;
    while (count < MOST_WORDS && sv_span_length(words[count] = sv_span_take_word(&line)))
        count++;
    return count;
}

static gboolean read_charge_and_spin(const SvLines *lines, SvSpan charge, SvSpan multiplicity,
                                     SvMolecule *molecule) {
    molecule->has_total_charge = TRUE;
    return sv_lines_integer(lines, charge, -SV_MOST_ATOMS, SV_MOST_ATOMS, "a total charge",
                            &molecule->total_charge) &&
           sv_lines_integer(lines, multiplicity, 1, SV_MOST_MULTIPLICITY, "a multiplicity",
                            &molecule->multiplicity);
}

// The first word after `phrase`, or nothing.
static SvSpan word_after(SvSpan text, const char *phrase) {
    const char *at = find(text, phrase);
    SvSpan rest = {at ? at + strlen(phrase) : text.end, text.end};
    return sv_span_take_word(&rest);
}

// Forces and dipoles have an orientation too, in tables of the same shape.
static gboolean is_gaussian_heading(SvSpan line) {
    return sv_span_is(line, "Input orientation:") || sv_span_is(line, "Standard orientation:") ||
           sv_span_is(line, "Z-Matrix orientation:");
}

static gboolean is_rule(SvSpan line) {
    return sv_span_starts(sv_span_trim(line), "---");
}

// "1  6  0  x y z": the number, the element, a type in newer versions, and the position.
static gboolean read_gaussian_row(SvLines *lines, SvMolecule *molecule) {
    SvSpan words[MOST_WORDS] = {};
    guint count = split_words(lines->line, words);
    int element, type = 0;
    if (count < 5)
        return sv_lines_fail(lines, lines->line, "an atom's number, element and coordinates");
    if (!sv_lines_integer(lines, words[1], GAUSSIAN_LATTICE_VECTOR, SV_ELEMENT_COUNT - 1,
                          "an atomic number", &element) ||
        !sv_lines_add_atom(lines, molecule, MAX(element, 0), words + count - 3))
        return FALSE;
    // Dummies, ghosts and lattice vectors are listed among the atoms.
    if (count > 5)
        sv_span_to_integer(words[2], &type);
    molecule->atom_count -= element <= 0 || type == GAUSSIAN_GHOST_TYPE;
    int axis = molecule->periodic[0] + molecule->periodic[1];
    if (element == GAUSSIAN_LATTICE_VECTOR) {
        molecule->lattice[axis] = molecule->atoms[molecule->atom_count].position;
        molecule->has_lattice = molecule->periodic[axis] = TRUE;
    }
    return TRUE;
}

// " Charge =  0 Multiplicity = 1". Lines for a fragment or an ONIOM model follow that of the whole.
static gboolean read_gaussian_state(const SvLines *whole, SvMolecule *molecule) {
    for (SvSpan text = whole->rest; (text.end = find_last(text, " Multiplicity ="));) {
        SvLines lines = lines_at(whole, text.end);
        text.end = lines.line.start;
        if (sv_span_starts(sv_span_trim(lines.line), "Charge =") && !find(lines.line, "fragment") &&
            !find(lines.line, "model") && !find(lines.line, "mid "))
            return read_charge_and_spin(&lines, word_after(lines.line, "Charge ="),
                                        word_after(lines.line, "Multiplicity ="), molecule) ||
                   place_error(whole, &lines);
    }
    return TRUE;
}

static gboolean is_orca_heading(SvSpan line) {
    return sv_span_starts(line, "CARTESIAN");
}

// Or a footnote, on the atoms that are marked.
static gboolean is_empty(SvSpan line) {
    line = sv_span_trim(line);
    return !sv_span_length(line) || *line.start == '*' || *line.start == '>';
}

// "0  C  6.0000  0  12.011  x y z", in bohrs. Only this table tells ghosts, by their nuclear
// charge.
static gboolean read_orca_row(SvLines *lines, SvMolecule *molecule) {
    SvSpan words[MOST_WORDS] = {};
    guint count = split_words(lines->line, words);
    if (count < 6)
        return sv_lines_fail(lines, lines->line, "an atom's label, charge and coordinates");
    SvSpan label = words[1];
    if (sv_span_starts(words[2], "0.0000") || strchr(":>", label.end[-1]) || sv_span_is(label, "Q"))
        return TRUE;
    guint element = sv_element_find(label.start, sv_span_length(label));
    if (!element)
        return sv_lines_fail(lines, label, "an element");
    if (!sv_lines_add_atom(lines, molecule, element, words + count - 3))
        return FALSE;
    SvVector *position = &molecule->atoms[molecule->atom_count - 1].position;
    *position = sv_vector_scale(*position, ANGSTROMS_PER_BOHR);
    return TRUE;
}

// "| 12> * xyz 0 1" in the echo of the input, which is all that a run with xtb prints.
static void read_orca_input(const SvLines *whole, SvMolecule *molecule) {
    for (SvLines lines = {whole->rest}; sv_lines_next(&lines);) {
        const char *prompt = sv_span_starts(lines.line, "|") ? find(lines.line, ">") : NULL;
        SvSpan rest = sv_span_trim((SvSpan){prompt ? prompt + 1 : lines.line.end, lines.line.end});
        SvSpan words[MOST_WORDS];
        SvMolecule state = {};
        if (sv_span_starts(rest, "*") &&
            split_words((SvSpan){rest.start + 1, rest.end}, words) > 2 &&
            read_charge_and_spin(&lines, words[1], words[2], &state)) {
            molecule->has_total_charge = TRUE;
            molecule->total_charge = state.total_charge;
            molecule->multiplicity = state.multiplicity;
        }
    }
}

// " Total Charge   Charge   ....   0", and the multiplicity on the next line.
static gboolean read_orca_state(const SvLines *whole, SvMolecule *molecule) {
    const char *place = find_last(whole->rest, " Total Charge           Charge ");
    SvLines lines = lines_at(whole, place ? place : whole->rest.start);
    SvSpan charge = word_after(lines.line, "....");
    if (place && sv_lines_next(&lines) && sv_span_length(lines.rest))
        return read_charge_and_spin(&lines, charge, word_after(lines.line, "...."), molecule) ||
               place_error(whole, &lines);
    read_orca_input(whole, molecule);
    return TRUE;
}

static const Program gaussian = {" orientation:",
                                 is_gaussian_heading,
                                 4,
                                 is_rule,
                                 read_gaussian_row,
                                 read_gaussian_state,
                                 "Normal termination of",
                                 "Error termination",
                                 "Optimization completed",
                                 "Optimization stopped",
                                 "imaginary frequencies (negative Signs)"};

static const Program orca = {"CARTESIAN COORDINATES (A.U.)",
                             is_orca_heading,
                             2,
                             is_empty,
                             read_orca_row,
                             read_orca_state,
                             "ORCA TERMINATED NORMALLY",
                             "error termination",
                             "THE OPTIMIZATION HAS CONVERGED",
                             "The optimization did not converge",
                             "***imaginary mode***"};

// Finds the rows of the last table that is whole, since a run may be cut off in the middle of one.
static gboolean find_last_table(const SvLines *whole, const Program *program, SvSpan *rows) {
    for (SvSpan text = whole->rest; (text.end = find_last(text, program->heading));) {
        SvLines lines = lines_at(whole, text.end);
        text.end = lines.line.start;
        if (!program->is_heading(sv_span_trim(lines.line)))
            continue;
        // Each table is searched only up to the later one that was not whole.
        lines.rest.end = rows->start ? MAX(rows->start, lines.rest.start) : lines.rest.end;
        for (int i = 0; i < program->heading_lines; i++)
            sv_lines_next(&lines);
        for (const char *first = lines.rest.start; sv_lines_next(&lines);)
            if (program->ends_table(lines.line) && lines.line.end < lines.rest.start) {
                *rows = (SvSpan){first, lines.line.start};
                return TRUE;
            }
        rows->start = text.end;
    }
    return FALSE;
}

static SvEnding judge_ending(SvSpan text, const Program *program, const char *geometry) {
    SvSpan after = {geometry, text.end};
    const char *gave_up = find_last(text, program->not_converged);
    if (gave_up && !find((SvSpan){gave_up, text.end}, program->converged))
        return SV_ENDING_NOT_CONVERGED;
    if (!find_last(after, program->normal_end) || find(after, program->failure))
        return SV_ENDING_CUT_SHORT;
    return find(after, program->imaginary_mode) ? SV_ENDING_SADDLE : SV_ENDING_USUAL;
}

gboolean sv_read_calculation(const SvLines *whole, SvChemFormat format, SvMolecule *molecule) {
    const Program *program = format == SV_CHEM_GAUSSIAN ? &gaussian : &orca;
    SvLines rows = {.error = whole->error};
    molecule->lost_detail = TRUE;
    if (!find_last_table(whole, program, &rows.rest))
        return sv_fail_at(whole->error, SV_ERROR_INPUT, ((SvPlace){1, 1}),
                          "the output has no whole table of coordinates: the calculation ended too "
                          "soon, or was told to print too little");
    molecule->ending = judge_ending(whole->rest, program, rows.rest.start);
    while (sv_lines_next(&rows))
        if (!program->read_row(&rows, molecule))
            return place_error(whole, &rows);
    if (molecule->has_lattice && !sv_periodic_cell_is_sound(molecule))
        return sv_fail(whole->error, SV_ERROR_INPUT, "the cell is under an angstrom thick");
    return program->read_state(whole, molecule);
}
