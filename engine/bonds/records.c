#include "engine/bonds/records.h"

#include "engine/core/input.h"

enum { FIRST_READ_BYTES = 1 << 16 };

struct SvRecords {
    SvInput *input; // NULL once it is all in the buffer
    GString *buffer;
    gsize used, count;
    guint line;
    SvChemFormat format;
    char *stem;
    SvXmlDocument *document;
    GPtrArray *elements;
};

SvChemFormat sv_chem_format_of_name(const char *path) {
    static const char *const suffixes[] = {
        [SV_CHEM_SDF] = ".sdf.sd.mol.mdl.", [SV_CHEM_XYZ] = ".xyz.extxyz.",
        [SV_CHEM_MOL2] = ".mol2.",          [SV_CHEM_CML] = ".cml.",
        [SV_CHEM_SMILES] = ".smi.smiles.",  [SV_CHEM_JSON] = ".json.jsonl.",
        [SV_CHEM_PDB] = ".pdb.ent."};
    g_autofree char *name = sv_input_plain_name(path);
    const char *dot = strrchr(name, '.');
    g_autofree char *suffix = g_strconcat(dot ? dot : "?", ".", NULL);
    SvChemFormat format = 0;
    while (format < SV_CHEM_UNKNOWN && !strcasestr(suffixes[format], suffix))
        format++;
    return format;
}

static gboolean is_count(SvSpan line) {
    line = sv_span_trim(line);
    const char *at = line.start;
    while (at < line.end && g_ascii_isdigit(*at))
        at++;
    return at > line.start && at == line.end;
}

static gboolean is_pdb_atom(SvSpan line) {
    return sv_span_starts(line, "ATOM ") || sv_span_starts(line, "HETATM");
}

static gboolean is_xyz_atom(SvSpan words) {
    guint16 isotope;
    double value;
    gboolean is_atom = sv_span_to_element(sv_span_take_word(&words), &isotope) != 0;
    for (int axis = 0; axis < 3; axis++)
        is_atom &= sv_span_to_real(sv_span_take_word(&words), &value);
    return is_atom;
}

SvChemFormat sv_chem_format_of_text(SvSpan text) {
    text.end = text.start + MIN(sv_span_length(text), FIRST_READ_BYTES);
    if (sv_span_starts(sv_span_trim(text), "<"))
        return memmem(text.start, sv_span_length(text), "atomArray", strlen("atomArray"))
                   ? SV_CHEM_CML
                   : SV_CHEM_UNKNOWN;
    gboolean starts_with_count = FALSE;
    for (SvLines lines = {text}; sv_lines_next(&lines);) {
        SvSpan version = sv_lines_columns(&lines, 34, 6);
        starts_with_count |= lines.number == 1 && is_count(lines.line);
        if (lines.number == 3 && starts_with_count && is_xyz_atom(lines.line) &&
            memchr(lines.line.start, '.', sv_span_length(lines.line)))
            return SV_CHEM_XYZ;
        if (sv_span_is(version, "V2000") || sv_span_is(version, "V3000"))
            return SV_CHEM_SDF;
        if (sv_span_starts(lines.line, "@<TRIPOS>"))
            return SV_CHEM_MOL2;
        if (is_pdb_atom(lines.line))
            return SV_CHEM_PDB;
    }
    return starts_with_count ? SV_CHEM_XYZ : SV_CHEM_UNKNOWN;
}

// Reads on until the buffer holds `size` bytes or the file has ended.
static gboolean fill(SvRecords *records, gsize size, GError **error) {
    GString *buffer = records->buffer;
    if (size > SV_INPUT_MOST_BYTES)
        return sv_fail(error, SV_ERROR_LIMIT,
                       "a record holds more than %zu MiB, which is the limit",
                       SV_INPUT_MOST_BYTES >> 20);
    while (records->input && buffer->len < size) {
        gsize length = buffer->len;
        g_string_set_size(buffer, size);
        gssize got = sv_input_read(records->input, buffer->str + length, size - length, error);
        g_string_truncate(buffer, length + MAX(got, 0));
        if (got < 0)
            return FALSE;
        if (got == 0)
            g_clear_pointer(&records->input, sv_input_close);
    }
    return TRUE;
}

static GBytes *read_rest(SvRecords *records, GError **error) {
    while (records->input)
        if (!fill(records, 2 * records->buffer->len, error))
            return NULL;
    return g_bytes_new_static(records->buffer->str, records->buffer->len);
}

static void find_molecules(const SvXml *element, GPtrArray *found) {
    if (sv_xml_is(element, "molecule") && sv_xml_child(element, "atomArray"))
        g_ptr_array_add(found, (gpointer)element);
    else
        SV_XML_FOR_CHILDREN (child, element)
            find_molecules(child, found);
}

static gboolean open_xml(SvRecords *records, GError **error) {
    g_autoptr(GBytes) whole = read_rest(records, error);
    records->format = SV_CHEM_CML;
    records->document = whole ? sv_xml_parse(whole, error) : NULL;
    records->elements = g_ptr_array_new();
    if (records->document)
        find_molecules(sv_xml_root(records->document), records->elements);
    return records->document != NULL;
}

// Text that needs converting is read whole.
static gboolean decode(SvRecords *records, GError **error) {
    GString *buffer = records->buffer;
    gboolean is_utf16 =
        g_str_has_prefix(buffer->str, "\xff\xfe") || g_str_has_prefix(buffer->str, "\xfe\xff");
    if (g_str_has_prefix(buffer->str, "\xef\xbb\xbf"))
        g_string_erase(buffer, 0, 3);
    if (!is_utf16 && (strchr(buffer->str, '\n') || !strchr(buffer->str, '\r')))
        return TRUE;
    g_autoptr(GBytes) whole = read_rest(records, error);
    g_autoptr(GBytes) text = whole ? sv_input_decode(whole, error) : NULL;
    if (text && is_utf16)
        g_string_append_len(g_string_truncate(buffer, 0), g_bytes_get_data(text, NULL),
                            (gssize)g_bytes_get_size(text));
    if (!strchr(buffer->str, '\n'))
        g_strdelimit(buffer->str, "\r", '\n');
    return text != NULL;
}

static SvRecords *start(SvInput *input, GString *buffer, const char *name, GError **error) {
    g_autoptr(SvRecords) records = g_new(SvRecords, 1);
    *records = (SvRecords){input, buffer, .stem = sv_input_plain_name(name)};
    char *dot = strrchr(records->stem, '.');
    if (dot)
        *dot = '\0';
    if (!fill(records, FIRST_READ_BYTES, error))
        return NULL;
    g_autoptr(GBytes) opening = g_bytes_new_static(buffer->str, buffer->len);
    SvChemFormat named = sv_chem_format_of_name(name);
    if (named != SV_CHEM_SDF && sv_xml_is_likely(opening))
        return open_xml(records, error) ? g_steal_pointer(&records) : NULL;
    if (!decode(records, error))
        return NULL;
    records->format = sv_chem_format_of_text((SvSpan){buffer->str, buffer->str + buffer->len});
    if (records->format == SV_CHEM_UNKNOWN && (named <= SV_CHEM_MOL2 || named == SV_CHEM_PDB))
        records->format = named;
    if (records->format != SV_CHEM_UNKNOWN && records->format != SV_CHEM_CML)
        return g_steal_pointer(&records);
    sv_error_set(error, SV_ERROR_UNSUPPORTED, (SvPlace){1, 1},
                 "this is not an XYZ, PDB, MOL, SDF, MOL2 or CML file");
    return NULL;
}

SvRecords *sv_records_open(const char *path, GError **error) {
    SvInput *input = sv_input_open(path, error);
    return input ? start(input, g_string_new(NULL), path, error) : NULL;
}

SvRecords *sv_records_from_bytes(GBytes *bytes, const char *name, GError **error) {
    return start(NULL,
                 g_string_new_len(g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes)),
                 name, error);
}

void sv_records_free(SvRecords *records) {
    g_clear_pointer(&records->input, sv_input_close);
    g_clear_pointer(&records->document, sv_xml_document_free);
    g_clear_pointer(&records->elements, g_ptr_array_unref);
    g_string_free(records->buffer, TRUE);
    g_free(records->stem);
    g_free(records);
}

// Moves past one record, and is FALSE if the text ran out first. An XYZ frame ends at the next line
// that is a lone number, so a wrong count spoils only its own frame.
static gboolean skip_record(SvChemFormat format, SvLines *lines, gboolean *has_content) {
    guint content = 0; // lines since the record proper began
    for (SvLines before = *lines; sv_lines_next(lines); before = *lines) {
        SvSpan line = lines->line;
        gboolean opens = format == SV_CHEM_PDB    ? is_pdb_atom(line)
                         : format == SV_CHEM_MOL2 ? sv_span_starts(line, "@<TRIPOS>MOLECULE")
                                                  : !content && sv_span_length(sv_span_trim(line));
        gboolean opens_next = format == SV_CHEM_XYZ   ? content > 1 && is_count(line)
                              : format == SV_CHEM_PDB ? content && sv_span_starts(line, "MODEL")
                                                      : content && opens;
        content += content || opens;
        *has_content = content > 0;
        if (opens_next)
            *lines = before;
        if (opens_next || (format == SV_CHEM_SDF && sv_span_starts(line, "$$$$")) ||
            (format == SV_CHEM_PDB && sv_span_is(sv_lines_columns(lines, 1, 6), "END")))
            return TRUE;
    }
    return FALSE;
}

static void cut_records(SvRecords *records, GArray *taken) {
    GString *buffer = records->buffer;
    const char *last_break = memrchr(buffer->str, '\n', buffer->len);
    const char *end = !records->input ? buffer->str + buffer->len
                      : last_break    ? last_break + 1
                                      : buffer->str;
    SvLines lines = {{buffer->str, end}, .number = records->line};
    while (sv_span_length(lines.rest)) {
        SvRecord record = {records->format, lines.rest, NULL, lines.number, records->stem};
        gboolean has_content = FALSE;
        if (!skip_record(records->format, &lines, &has_content) && records->input)
            return;
        record.text.end = lines.rest.start;
        records->used = lines.rest.start - buffer->str;
        records->line = lines.number;
        if (has_content)
            g_array_append_val(taken, record);
    }
}

gboolean sv_records_take(SvRecords *records, gsize bytes, GArray *taken, GError **error) {
    enum { USUAL_CML_BYTES = 2000 };
    g_array_set_size(taken, 0);
    while (records->elements && records->count + taken->len < records->elements->len &&
           taken->len <= bytes / USUAL_CML_BYTES) {
        const SvXml *element = records->elements->pdata[records->count + taken->len];
        g_array_append_vals(
            taken, &(SvRecord){SV_CHEM_CML, .element = element, .line = element->place.line - 1},
            1);
    }
    while (!records->elements && !taken->len &&
           (records->input || records->used < records->buffer->len)) {
        g_string_erase(records->buffer, 0, (gssize)records->used);
        records->used = 0;
        if (!fill(records, records->input ? MAX(bytes, 2 * records->buffer->len) : 0, error))
            return FALSE;
        cut_records(records, taken);
    }
    records->count += taken->len;
    return records->count ||
           sv_fail_at(error, SV_ERROR_INPUT, ((SvPlace){1, 1}), "the file holds no molecule");
}

SvMolecule *sv_record_read(const SvRecord *record, GError **error) {
    g_autoptr(SvMolecule) molecule = sv_molecule_new();
    SvLines lines = {record->text, .number = record->line, .error = error};
    gboolean is_read;
    switch (record->format) {
    case SV_CHEM_XYZ: is_read = sv_read_xyz(&lines, molecule); break;
    case SV_CHEM_MOL2: is_read = sv_read_mol2(&lines, molecule); break;
    case SV_CHEM_CML: is_read = sv_read_cml(record->element, molecule, error); break;
    case SV_CHEM_PDB:
        sv_molecule_set_title(molecule, record->untitled, strlen(record->untitled));
        is_read = sv_read_pdb(&lines, molecule);
        break;
    default: is_read = sv_read_molfile(&lines, molecule);
    }
    return is_read ? g_steal_pointer(&molecule) : NULL;
}

GPtrArray *sv_molecules_read(GBytes *bytes, const char *name, GError **error) {
    g_autoptr(SvRecords) records = sv_records_from_bytes(bytes, name, error);
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(SvRecord));
    if (!records || !sv_records_take(records, SV_INPUT_MOST_BYTES, taken, error))
        return NULL;
    g_autoptr(GPtrArray) molecules =
        g_ptr_array_new_with_free_func((GDestroyNotify)sv_molecule_free);
    for (guint i = 0; i < taken->len; i++) {
        g_ptr_array_add(molecules, sv_record_read(&g_array_index(taken, SvRecord, i), error));
        if (!molecules->pdata[i])
            return NULL;
    }
    return g_steal_pointer(&molecules);
}
