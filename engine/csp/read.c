#include "engine/csp/readers.h"

#include "engine/core/input.h"
#include "engine/csp/ranges.h"

// Beside its terms, a constraint takes about as much memory as this many.
enum { MOST_TERMS_BEYOND_BYTES = 30000000, TERMS_OF_A_CONSTRAINT = 8 };

gboolean sv_reader_has_room(const SvCspReader *reader, guint64 count, SvPlace place) {
    return (gint64)count + reader->nodes->len <= reader->room ||
           sv_fail_at(reader->error, SV_ERROR_LIMIT, place,
                      "spelt out, the problem has over %d terms more than the file has bytes, "
                      "which is the limit",
                      MOST_TERMS_BEYOND_BYTES);
}

gboolean sv_reader_spend(SvCspReader *reader, guint64 count, SvPlace place) {
    reader->room -= (gint64)count;
    return sv_reader_has_room(reader, 0, place);
}

gboolean sv_reader_may_have(const SvCspReader *reader, guint64 variables, SvPlace place) {
    return variables <= SV_CSP_MOST_VARIABLES ||
           sv_fail_at(reader->error, SV_ERROR_LIMIT, place,
                      "there are more than %d variables, which is the limit",
                      SV_CSP_MOST_VARIABLES);
}

gboolean sv_reader_register(SvCspReader *reader, SvPlace place) {
    guint count = reader->problem->variables->len;
    char *name = sv_csp_variable(reader->problem, count - 1)->name;
    if (!sv_reader_may_have(reader, count, place))
        return FALSE;
    return g_hash_table_insert(reader->variables, name, GUINT_TO_POINTER(count)) ||
           sv_fail_at(reader->error, SV_ERROR_INPUT, place, "the variable \"%s\" is declared twice",
                      name);
}

gboolean sv_reader_resolve(const char *name, GArray *nodes, gpointer data) {
    const SvCspReader *reader = data;
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(reader->variables, name));
    gint64 symbol = number ? 0 : sv_csp_find_symbol(reader->problem, name);
    if (number || symbol)
        sv_csp_nodes_add(nodes, number ? SV_OP_VARIABLE : SV_OP_CONSTANT, 0,
                         number ? number - 1 : symbol);
    return number || symbol;
}

void sv_reader_end_part(SvCspReader *reader, SvCspPart part) {
    const SvCspPart *last = reader->parts->len
                                ? &g_array_index(reader->parts, SvCspPart, reader->parts->len - 1)
                                : NULL;
    part.first = last ? last->first + last->count : 0;
    part.width = MAX(part.width, 1);
    for (part.count = 0; reader->parted_nodes < reader->nodes->len; reader->parted_nodes++)
        part.count += 1 - g_array_index(reader->nodes, SvCspNode, reader->parted_nodes).operands;
    g_array_append_val(reader->parts, part);
}

SvCspConstraint *sv_reader_take(SvCspReader *reader, SvCspDraft draft) {
    draft.nodes = (SvCspNode *)reader->nodes->data;
    draft.node_count = reader->nodes->len;
    draft.parts = (SvCspPart *)reader->parts->data;
    draft.part_count = reader->parts->len;
    SvCspConstraint *constraint = sv_csp_constraint_new(draft);
    reader->room -= draft.node_count + TERMS_OF_A_CONSTRAINT;
    g_array_set_size(reader->nodes, 0);
    g_array_set_size(reader->parts, reader->parted_nodes = 0);
    return constraint;
}

gboolean sv_reader_check(const SvCspReader *reader, const SvCspConstraint *constraint) {
    if (constraint->kind != SV_CSP_TABLE)
        return sv_csp_check_parts(constraint, reader->error) &&
               sv_csp_check_constraint(reader->problem, constraint, reader->error);
    for (guint i = 0; i < constraint->node_count; i++)
        if (constraint->nodes[i].operands)
            return sv_reader_fail(reader, constraint, "a table cannot be put on expressions");
    return constraint->term_count == constraint->table->width ||
           sv_reader_fail(reader, constraint,
                          "the tuples have %u values, but the constraint has %u variables",
                          constraint->table->width, constraint->term_count);
}

gboolean sv_reader_add(SvCspReader *reader, SvCspDraft draft) {
    SvCspConstraint *constraint = sv_reader_take(reader, draft);
    sv_csp_add_constraint(reader->problem, constraint);
    return sv_reader_has_room(reader, 0, draft.place) && sv_reader_check(reader, constraint);
}

gboolean sv_reader_attribute(SvCspReader *reader, const SvXml *element, const char *name,
                             gint64 least, gint64 *value) {
    const char *text = sv_xml_attribute(element, name);
    return !text || g_ascii_string_to_signed(text, 10, least, G_MAXINT32, value, NULL) ||
           sv_reader_fail(reader, element,
                          "%s=\"%s\" should be a whole number from %" G_GINT64_FORMAT, name, text,
                          least);
}

gboolean sv_reader_expression(SvScan *scan, GArray *nodes, SvResolveName *resolve, gpointer data) {
    return sv_scan_term(scan, nodes, resolve, data) &&
           (!sv_scan_peek(scan) || sv_scan_expected(scan, "the end of the expression"));
}

static gboolean read_xml(SvCspReader *reader, GBytes *bytes) {
    g_autoptr(SvXmlDocument) document = sv_xml_parse(bytes, reader->error);
    if (!document)
        return FALSE;
    const SvXml *root = sv_xml_root(document);
    if (!sv_xml_is(root, "instance"))
        return sv_reader_fail(reader, root, "an XCSP file starts with <instance>, not <%s>",
                              root->name);
    return sv_xml_child(root, "presentation") || sv_xml_child(root, "domains")
               ? sv_csp_read_xcsp2(reader, root)
               : sv_csp_read_xcsp3(reader, root) && sv_csp_read_notes(reader, document);
}

#define FLATZINC                                                                            \
    "^\\s*(var\\s[^=;#]*:|array\\s*\\[|(constraint|predicate)\\s+\\w+\\s*\\(|solve\\s*(::|" \
    "satisfy|m[a-z]+imize))"

static gboolean starts_like(const char *pattern, const char *text, gsize length) {
    g_autoptr(GRegex) regex =
        g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_NEWLINE_ANYCRLF, 0, NULL);
    return g_regex_match_full(regex, text, (gssize)MIN(length, 1 << 16), 0, 0, NULL, NULL);
}

static gboolean read_text(SvCspReader *reader, GBytes *bytes, SvFznOutput *output) {
    g_autoptr(GBytes) decoded = sv_input_decode(bytes, reader->error);
    if (!decoded)
        return FALSE;
    gsize length;
    const char *text = g_bytes_get_data(decoded, &length);
    if (output || starts_like(FLATZINC, text, length))
        return sv_csp_read_flatzinc(reader, text, output);
    return sv_csp_read_dimacs(reader, text, length);
}

SvCspProblem *sv_csp_read_with_output(GBytes *bytes, SvFznOutput *output, GError **error) {
    g_autoptr(SvCspProblem) problem = sv_csp_problem_new();
    g_autoptr(GHashTable) variables = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) nodes = sv_csp_nodes_new();
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(SvCspPart));
    g_autoptr(GHashTable) arrays = g_hash_table_new(g_str_hash, g_str_equal);
    SvCspReader reader = {
        problem,         variables,
        nodes,           error,
        parts,           .room = MOST_TERMS_BEYOND_BYTES + (gint64)g_bytes_get_size(bytes),
        .arrays = arrays};
    gboolean is_xml = !output && (g_bytes_get_size(bytes) == 0 || sv_xml_is_likely(bytes));
    return (is_xml ? read_xml(&reader, bytes) : read_text(&reader, bytes, output))
               ? g_steal_pointer(&problem)
               : NULL;
}

SvCspProblem *sv_csp_read(GBytes *bytes, GError **error) {
    return sv_csp_read_with_output(bytes, NULL, error);
}

gboolean sv_csp_recognises(GBytes *bytes) {
    g_autoptr(GBytes) decoded = sv_input_decode(bytes, NULL);
    gsize length = 0;
    const char *text = decoded ? g_bytes_get_data(decoded, &length) : NULL;
    return length && starts_like("<instance\\b|^\\s*p\\s+(edges?|col)\\s|" FLATZINC, text, length);
}
