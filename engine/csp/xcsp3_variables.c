// XCSP3's variables and arrays.
#include "engine/csp/xcsp3.h"

gboolean sv_xcsp3_is_compact(const char *word) {
    return !strchr(word, '(') && (strstr(word, "[]") || (strchr(word, '[') && strstr(word, "..")));
}

// "[]", "[3]" or "[1..4]".
static gboolean scan_indices(SvScan *scan, guint size, SvRange *range) {
    *range = (SvRange){0, size - 1};
    if (!sv_scan_take(scan, '['))
        return FALSE;
    if (sv_scan_take(scan, ']'))
        return TRUE;
    if (!sv_scan_integer(scan, &range->first))
        return FALSE;
    range->last = range->first;
    if (sv_scan_take(scan, '.') &&
        !(sv_scan_take(scan, '.') && sv_scan_integer(scan, &range->last)))
        return FALSE;
    return sv_scan_take(scan, ']') && range->first >= 0 && range->first <= range->last &&
           range->last < size;
}

static void add_cells(const SvCspArray *array, const SvRange *ranges, guint dimension, guint prefix,
                      GArray *cells) {
    if (dimension == array->dimensions)
        g_array_append_val(cells, prefix);
    else
        for (gint64 i = ranges[dimension].first; i <= ranges[dimension].last; i++)
            add_cells(array, ranges, dimension + 1, prefix * array->sizes[dimension] + (guint)i,
                      cells);
}

gboolean sv_xcsp3_cells(SvCspReader *reader, SvScan at, const char *word, int *index,
                        GArray *cells) {
    gsize length = strcspn(word, "[");
    g_autofree char *name = g_strndup(word, length);
    if ((*index = GPOINTER_TO_INT(g_hash_table_lookup(reader->arrays, name)) - 1) < 0)
        return sv_scan_fail(&at, "there is no array \"%s\"", name);
    const SvCspArray *array = &g_array_index(reader->problem->arrays, SvCspArray, *index);
    SvRange ranges[SV_CSP_MOST_DIMENSIONS] = {};
    SvScan scan = sv_scan_text(word + length, NULL);
    gboolean fits = TRUE;
    for (guint i = 0; i < array->dimensions; i++)
        fits = fits && scan_indices(&scan, array->sizes[i], &ranges[i]);
    if (!fits || sv_scan_peek(&scan))
        return sv_scan_fail(&at, "\"%s\" does not fit the size of the array", word);
    add_cells(array, ranges, 0, 0, cells);
    return TRUE;
}

static SvDomain *read_domain(SvCspReader *reader, const SvXml *element, const SvXml *declaration) {
    SvScan scan = sv_scan_element(element, reader->error);
    gboolean symbolic = g_strcmp0(sv_xml_attribute(declaration, "type"), "symbolic") == 0;
    return sv_scan_domain(&scan, symbolic ? reader->problem : NULL);
}

static gboolean read_sizes(SvCspReader *reader, const SvXml *element, SvCspArray *array,
                           guint *cell_count) {
    const char *text = sv_xml_need_attribute(element, "size", reader->error);
    if (!text)
        return FALSE;
    gint64 cells = 1, size;
    SvScan scan = sv_scan_text(text, NULL);
    do {
        if (!sv_scan_take(&scan, '[') || !sv_scan_integer(&scan, &size) || size < 1 ||
            !sv_scan_take(&scan, ']'))
            return sv_reader_fail(reader, element, "\"%s\" is not a size such as [3][4]", text);
        if (array->dimensions == SV_CSP_MOST_DIMENSIONS || size > SV_CSP_MOST_VARIABLES ||
            (cells *= size) > SV_CSP_MOST_VARIABLES)
            return sv_fail_at(reader->error, SV_ERROR_LIMIT, element->place,
                              "an array may have %d dimensions and %d cells at most",
                              SV_CSP_MOST_DIMENSIONS, SV_CSP_MOST_VARIABLES);
        array->sizes[array->dimensions++] = (guint)size;
    } while (sv_scan_peek(&scan));
    *cell_count = (guint)cells;
    return TRUE;
}

// Gives the cells that a <domain for="..."> names their domain.
static gboolean assign_domain(SvCspReader *reader, const SvXml *element, int array,
                              const SvDomain *domain, GPtrArray *by_cell) {
    const char *names = sv_xml_need_attribute(element, "for", reader->error);
    for (SvScan scan = {names, names, element, reader->error}; names && sv_scan_peek(&scan);) {
        g_autofree char *word = sv_scan_word(&scan, "");
        g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(guint));
        int named_array = array;
        if (g_str_equal(word, "others")) {
            for (guint cell = 0; cell < by_cell->len; cell++)
                if (!by_cell->pdata[cell])
                    g_array_append_val(cells, cell);
            if (!sv_reader_spend(reader, by_cell->len - cells->len, element->place))
                return FALSE;
        } else if (!sv_xcsp3_cells(reader, scan, word, &named_array, cells)) {
            return FALSE;
        }
        for (guint i = 0; i < cells->len; i++) {
            if (named_array != array || by_cell->pdata[g_array_index(cells, guint, i)])
                return sv_scan_fail(&scan, "\"%s\" has a domain already", word);
            by_cell->pdata[g_array_index(cells, guint, i)] = (gpointer)domain;
        }
    }
    return names != NULL;
}

// `source` is the element that holds the domains, which differs from `element` under "as".
static gboolean read_array(SvCspReader *reader, const SvXml *element, const SvXml *source,
                           const char *id) {
    SvCspArray shape = {};
    guint cell_count = 0;
    if (!read_sizes(reader, element, &shape, &cell_count) ||
        !sv_reader_spend_on_cells(reader, cell_count, id, element->place))
        return FALSE;
    if (source != element && source->first_child)
        return sv_reader_refuse(reader, element,
                                "\"as\" for an array with several domains is not supported");
    int array = sv_csp_add_array(reader->problem, id, shape.sizes, shape.dimensions);
    g_hash_table_insert(reader->arrays, (char *)id, GINT_TO_POINTER(array + 1));
    g_autoptr(GPtrArray) domains = g_ptr_array_new_with_free_func((GDestroyNotify)sv_domain_unref);
    g_autoptr(GPtrArray) by_cell = g_ptr_array_new();
    g_ptr_array_set_size(by_cell, (int)cell_count);
    for (const SvXml *part = source->first_child ? source->first_child : source; part;
         part = part == source ? NULL : part->next) {
        SvDomain *domain = read_domain(reader, part, source);
        if (!domain)
            return FALSE;
        g_ptr_array_add(domains, domain);
        if (part != source && !assign_domain(reader, part, array, domain, by_cell))
            return FALSE;
    }
    for (guint cell = 0; cell < cell_count; cell++) {
        const SvDomain *domain = source->first_child ? by_cell->pdata[cell] : domains->pdata[0];
        if (!domain)
            continue;
        sv_csp_add_cell(reader->problem, array, cell, domain);
        if (!sv_reader_register(reader, element->place))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_declaration(SvCspReader *reader, const SvXml *element, GHashTable *sources) {
    if (!sv_xml_is(element, "var") && !sv_xml_is(element, "array"))
        return sv_reader_fail(reader, element, "expected <var> or <array>, not <%s>",
                              element->name);
    const char *id = sv_xml_need_attribute(element, "id", reader->error);
    const char *type = sv_xml_attribute(element, "type"), *as = sv_xml_attribute(element, "as");
    const char *start = sv_xml_attribute(element, "startIndex");
    if (!id)
        return FALSE;
    if (type && !g_str_equal(type, "integer") && !g_str_equal(type, "symbolic"))
        return sv_reader_refuse(reader, element, "variables of type \"%s\" are not supported",
                                type);
    if (start && !g_str_equal(start, "0"))
        return sv_reader_refuse(reader, element, "startIndex on an array is not supported");
    const SvXml *source = as ? g_hash_table_lookup(sources, as) : element;
    if (!source)
        return sv_reader_fail(reader, element, "there is no earlier variable \"%s\"", as);
    if (!g_hash_table_insert(sources, (char *)id, (gpointer)source))
        return sv_reader_fail(reader, element, "the variable \"%s\" is declared twice", id);
    if (source != element && !sv_reader_spend(reader, source->text_length / 2, element->place))
        return FALSE;
    if (sv_xml_is(element, "array"))
        return read_array(reader, element, source, id);
    if (source->first_child)
        return sv_reader_refuse(reader, element, "<%s> in a variable is not supported",
                                source->first_child->name);
    g_autoptr(SvDomain) domain = read_domain(reader, source, source);
    if (domain)
        sv_csp_add_variable(reader->problem, id, domain);
    return domain && sv_reader_register(reader, element->place);
}

// Millions of variables take seconds to make, so those of whole arrays are counted first.
static gboolean are_few_enough(SvCspReader *reader, const SvXml *variables) {
    guint64 total = 0;
    SV_XML_FOR_CHILDREN (element, variables) {
        guint cell_count = 0;
        if (sv_xml_is(element, "array") && !element->first_child &&
            !read_sizes(reader, element, &(SvCspArray){}, &cell_count))
            return FALSE;
        if (!sv_reader_may_have(reader, total += cell_count, element->place))
            return FALSE;
    }
    return TRUE;
}

gboolean sv_xcsp3_read_variables(SvCspReader *reader, const SvXml *variables) {
    if (!are_few_enough(reader, variables))
        return FALSE;
    g_autoptr(GHashTable) sources = g_hash_table_new(g_str_hash, g_str_equal);
    SV_XML_FOR_CHILDREN (element, variables)
        if (!read_declaration(reader, element, sources))
            return FALSE;
    return TRUE;
}
