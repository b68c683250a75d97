// XCSP 2.0 and 2.1 (Roussel and Lecoutre, 2009).
#include "engine/csp/readers.h"

typedef struct {
    guint parameter_count;
    GArray *nodes; // in which variable i is parameter i
} Predicate;

typedef struct {
    SvCspReader *reader;
    GHashTable *domains, *relations, *predicates;
} Instance;

static void free_predicate(gpointer predicate) {
    g_array_unref(((Predicate *)predicate)->nodes);
    g_free(predicate);
}

// Takes over `thing`, which is NULL after a failure.
static gboolean define(Instance *instance, GHashTable *table, const SvXml *element,
                       gpointer thing) {
    return thing && (g_hash_table_insert(table, (char *)sv_xml_attribute(element, "name"), thing) ||
                     sv_reader_fail(instance->reader, element, "the %s \"%s\" is defined twice",
                                    element->name, sv_xml_attribute(element, "name")));
}

static gboolean read_domain(Instance *instance, const SvXml *element) {
    SvScan scan = sv_scan_element(element, instance->reader->error);
    return define(instance, instance->domains, element, sv_scan_domain(&scan, NULL));
}

static gboolean read_variable(Instance *instance, const SvXml *element) {
    SvCspReader *reader = instance->reader;
    const char *domain_name = sv_xml_need_attribute(element, "domain", reader->error);
    if (!domain_name)
        return FALSE;
    const SvDomain *domain = g_hash_table_lookup(instance->domains, domain_name);
    if (!domain)
        return sv_reader_fail(reader, element, "there is no domain \"%s\"", domain_name);
    sv_csp_add_variable(reader->problem, sv_xml_attribute(element, "name"), domain);
    return sv_reader_register(reader, element->place);
}

static gboolean scan_tuples(SvScan *scan, guint width, GArray *values) {
    while (sv_scan_peek(scan)) {
        for (guint i = 0; i < width; i++) {
            gint64 value;
            if (!sv_scan_integer(scan, &value))
                return FALSE;
            g_array_append_val(values, value);
        }
        if (!sv_scan_take(scan, '|') && sv_scan_peek(scan))
            return sv_scan_fail(scan, "this tuple has more than the relation's %u values", width);
    }
    return TRUE;
}

static gboolean read_relation(Instance *instance, const SvXml *element) {
    SvCspReader *reader = instance->reader;
    const char *arity = sv_xml_need_attribute(element, "arity", reader->error);
    const char *semantics =
        arity ? sv_xml_need_attribute(element, "semantics", reader->error) : NULL;
    guint64 width;
    if (!semantics)
        return FALSE;
    if (!g_str_equal(semantics, "supports") && !g_str_equal(semantics, "conflicts"))
        return sv_reader_refuse(reader, element, "\"%s\" relations are not supported", semantics);
    if (!g_ascii_string_to_unsigned(arity, 10, 1, SV_CSP_MOST_VARIABLES, &width, NULL))
        return sv_reader_fail(reader, element, "\"%s\" is not an arity", arity);
    if (element->first_child)
        return sv_reader_refuse(reader, element->first_child, "<%s> in a relation is not supported",
                                element->first_child->name);
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(gint64));
    SvScan scan = sv_scan_element(element, reader->error);
    return scan_tuples(&scan, width, values) &&
           define(instance, instance->relations, element,
                  sv_csp_table_new((gint64 *)values->data, values->len / width, width,
                                   *semantics == 'c'));
}

static gboolean resolve_parameter(const char *name, GArray *nodes, gpointer names) {
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(names, name));
    if (number)
        sv_csp_nodes_add(nodes, SV_OP_VARIABLE, 0, number - 1);
    return number > 0;
}

static gboolean read_predicate(Instance *instance, const SvXml *element) {
    GError **error = instance->reader->error;
    const SvXml *parameters = sv_xml_need_child(element, "parameters", error);
    const SvXml *expression = parameters ? sv_xml_need_child(element, "expression", error) : NULL;
    const SvXml *functional =
        expression ? sv_xml_need_child(expression, "functional", error) : NULL;
    if (!functional)
        return FALSE;
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (SvScan scan = sv_scan_element(parameters, error); sv_scan_peek(&scan);) {
        SvScan before = scan;
        g_autofree char *type = sv_scan_word(&scan, "");
        if (!g_str_equal(type, "int") || !sv_scan_peek(&scan))
            return sv_scan_expected(&before, "\"int NAME\"");
        if (!g_hash_table_insert(names, sv_scan_word(&scan, ""),
                                 GUINT_TO_POINTER(g_hash_table_size(names) + 1)))
            return sv_scan_fail(&before, "this parameter is named twice");
    }
    g_autoptr(GArray) nodes = sv_csp_nodes_new();
    SvScan scan = sv_scan_element(functional, error);
    return sv_reader_expression(&scan, nodes, resolve_parameter, names) &&
           define(instance, instance->predicates, element,
                  g_memdup2(&(Predicate){g_hash_table_size(names), g_array_ref(nodes)},
                            sizeof(Predicate)));
}

// Variables and constants, among which brackets mean nothing.
static gboolean scan_arguments(SvCspReader *reader, SvScan scan, GArray *nodes) {
    while (sv_scan_peek(&scan)) {
        if (sv_scan_take(&scan, '[') || sv_scan_take(&scan, ']'))
            continue;
        SvScan before = scan;
        g_autofree char *word = sv_scan_word(&scan, "");
        if (sv_reader_resolve(word, nodes, reader))
            continue;
        if (g_str_has_suffix(word, "]"))
            word[strlen(word) - 1] = '\0';
        gint64 value;
        if (g_ascii_string_to_signed(word, 10, 1 - SV_CSP_FIRST_SYMBOL, SV_CSP_FIRST_SYMBOL - 1,
                                     &value, NULL))
            sv_csp_nodes_add(nodes, SV_OP_CONSTANT, 0, value);
        else if (!sv_reader_resolve(word, nodes, reader))
            return sv_scan_fail(&before, "there is no variable \"%s\"", word);
    }
    return TRUE;
}

static gboolean apply_predicate(SvCspReader *reader, const SvXml *element,
                                const Predicate *predicate, SvScan arguments) {
    g_autoptr(GArray) bound = sv_csp_nodes_new();
    if (!scan_arguments(reader, arguments, bound))
        return FALSE;
    if (bound->len != predicate->parameter_count)
        return sv_reader_fail(reader, element, "the predicate has %u parameters, but is given %u",
                              predicate->parameter_count, bound->len);
    for (guint i = 0; i < predicate->nodes->len; i++) {
        const SvCspNode *node = &g_array_index(predicate->nodes, SvCspNode, i);
        g_array_append_vals(
            reader->nodes,
            node->op == SV_OP_VARIABLE ? &g_array_index(bound, SvCspNode, node->value) : node, 1);
    }
    return sv_reader_add(reader, (SvCspDraft){SV_CSP_EXPRESSION, .place = element->place});
}

static gboolean read_constraint(Instance *instance, const SvXml *element) {
    SvCspReader *reader = instance->reader;
    const char *reference = sv_xml_need_attribute(element, "reference", reader->error);
    const char *scope_text =
        reference ? sv_xml_need_attribute(element, "scope", reader->error) : NULL;
    if (!scope_text)
        return FALSE;
    const SvXml *parameters = sv_xml_child(element, "parameters");
    SvScan scope = {scope_text, scope_text, element, reader->error};
    SvScan arguments = parameters ? sv_scan_element(parameters, reader->error) : scope;
    SvCspTable *table = g_hash_table_lookup(instance->relations, reference);
    const Predicate *predicate = g_hash_table_lookup(instance->predicates, reference);
    if (table)
        return scan_arguments(reader, scope, reader->nodes) &&
               sv_reader_add(reader,
                             (SvCspDraft){SV_CSP_TABLE, .table = table, .place = element->place});
    if (predicate)
        return apply_predicate(reader, element, predicate, arguments);
    if (g_ascii_strcasecmp(reference, "global:allDifferent") == 0)
        return scan_arguments(reader, sv_scan_peek(&arguments) ? arguments : scope,
                              reader->nodes) &&
               sv_reader_add(reader, (SvCspDraft){SV_CSP_ALL_DIFFERENT, .place = element->place});
    if (g_ascii_strncasecmp(reference, "global:", strlen("global:")) == 0)
        return sv_xcsp2_read_global(reader, element, reference + strlen("global:"));
    return sv_reader_fail(reader, element, "there is no relation or predicate \"%s\"", reference);
}

// In the order in which they depend on one another.
static const struct {
    const char *section, *entry;
    gboolean (*read)(Instance *instance, const SvXml *element);
} sections[] = {
    {"domains", "domain", read_domain},
    {"variables", "variable", read_variable},
    {"relations", "relation", read_relation},
    {"predicates", "predicate", read_predicate},
    {"constraints", "constraint", read_constraint},
};

static gboolean read_section(Instance *instance, const SvXml *section, gsize kind) {
    SV_XML_FOR_CHILDREN (entry, section) {
        if (!sv_xml_is(entry, sections[kind].entry))
            return sv_reader_fail(instance->reader, entry, "expected <%s>, not <%s>",
                                  sections[kind].entry, entry->name);
        gboolean needs_name = sections[kind].read != read_constraint;
        if ((needs_name && !sv_xml_need_attribute(entry, "name", instance->reader->error)) ||
            !sections[kind].read(instance, entry))
            return FALSE;
    }
    return TRUE;
}

static gboolean check_outline(SvCspReader *reader, const SvXml *root) {
    SV_XML_FOR_CHILDREN (section, root) {
        const char *type = sv_xml_attribute(section, "type");
        gboolean known = sv_xml_is(section, "presentation");
        if (known && type && g_ascii_strcasecmp(type, "CSP") != 0)
            return sv_reader_refuse(reader, section, "problems of type \"%s\" are not supported",
                                    type);
        for (gsize kind = 0; kind < G_N_ELEMENTS(sections); kind++)
            known |= sv_xml_is(section, sections[kind].section);
        if (!known)
            return sv_reader_refuse(reader, section, "<%s> is not supported", section->name);
    }
    return sv_xml_need_child(root, "variables", reader->error) != NULL;
}

gboolean sv_csp_read_xcsp2(SvCspReader *reader, const SvXml *root) {
    g_autoptr(GHashTable) domains =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)sv_domain_unref);
    g_autoptr(GHashTable) relations =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)sv_csp_table_unref);
    g_autoptr(GHashTable) predicates =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_predicate);
    Instance instance = {reader, domains, relations, predicates};
    if (!check_outline(reader, root))
        return FALSE;
    for (gsize kind = 0; kind < G_N_ELEMENTS(sections); kind++)
        SV_XML_FOR_CHILDREN (section, root)
            if (sv_xml_is(section, sections[kind].section) &&
                !read_section(&instance, section, kind))
                return FALSE;
    return TRUE;
}
