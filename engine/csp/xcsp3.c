// XCSP3's constraints (Boussemart, Lecoutre, Audemard and Piette, 2020).
#include "engine/csp/xcsp3.h"

static gboolean allow_children(SvCspReader *reader, const SvXml *element,
                               const char *const *names) {
    SV_XML_FOR_CHILDREN (child, element)
        if (!g_strv_contains(names, child->name))
            return sv_reader_refuse(reader, child, "<%s> in <%s> is not supported", child->name,
                                    element->name);
    return TRUE;
}

static gboolean read_intension(SvXcsp3 *instance, const SvXml *element) {
    SvCspReader *reader = instance->reader;
    SvScan scan;
    return allow_children(reader, element, (const char *[]){"function", NULL}) &&
           sv_xcsp3_text(instance, element->first_child ? element->first_child : element, ",",
                         &scan) &&
           sv_reader_expression(&scan, reader->nodes, sv_reader_resolve, reader) &&
           sv_xcsp3_add(instance, element, (SvCspDraft){SV_CSP_EXPRESSION});
}

static SvCspTable *read_tuples(SvCspReader *reader, const SvXml *element, guint width) {
    g_autofree gint64 *values = NULL;
    gsize rows = 0, room = 0;
    for (SvScan scan = sv_scan_element(element, reader->error); sv_scan_peek(&scan); rows++) {
        if (rows == room)
            values = g_renew(gint64, values, (room = 2 * room + 1) * width);
        if (!sv_scan_tuple(&scan, reader->problem, width, values + rows * width))
            return NULL;
    }
    return sv_csp_table_new(values, rows, width, sv_xml_is(element, "conflicts"));
}

// A table on one variable is plain values and ranges, of which only those in its domain matter.
static SvCspTable *read_unary(SvCspReader *reader, const SvXml *element) {
    SvScan scan = sv_scan_element(element, reader->error);
    const SvCspNode *node = (SvCspNode *)reader->nodes->data;
    g_autoptr(SvDomain) named =
        sv_scan_domain(&scan, reader->problem->symbols->len ? reader->problem : NULL);
    const SvDomain *domain =
        node->op == SV_OP_VARIABLE ? sv_csp_variable(reader->problem, node->value)->domain : NULL;
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_autoptr(SvDomain) both = named && domain ? sv_domain_intersect(named, domain) : NULL;
    if (both && both->size > SV_CSP_MOST_VARIABLES) {
        (void)sv_fail_at(reader->error, SV_ERROR_LIMIT, element->place,
                         "a table may list %d values at most", SV_CSP_MOST_VARIABLES);
        return NULL;
    }
    if (both && !sv_reader_spend(reader, both->size, element->place))
        return NULL;
    for (guint64 i = 0; both && i < both->size; i++)
        g_array_append_vals(values, &(gint64){sv_domain_value(both, i)}, 1);
    return named ? sv_csp_table_new((gint64 *)values->data, values->len, 1,
                                    sv_xml_is(element, "conflicts"))
                 : NULL;
}

static gboolean read_extension(SvXcsp3 *instance, const SvXml *element) {
    SvCspReader *reader = instance->reader;
    const char *type = sv_xml_attribute(element, "type");
    if (type)
        return sv_reader_refuse(reader, element, "tables of type \"%s\" are not supported", type);
    if (!allow_children(reader, element, (const char *[]){"list", "supports", "conflicts", NULL}))
        return FALSE;
    const SvXml *list = element->first_child, *tuples = list ? list->next : NULL;
    if (!tuples || tuples->next || !sv_xml_is(list, "list") || sv_xml_is(tuples, "list"))
        return sv_reader_fail(reader, element,
                              "<extension> needs a <list>, then <supports> or <conflicts>");
    guint width;
    if (!sv_xcsp3_list(instance, list, &width))
        return FALSE;
    if (width == 0)
        return sv_reader_fail(reader, list, "the list is empty");
    gboolean plain = width == 1 && !strchr(tuples->text, '(');
    if (!instance->table || plain) {
        g_clear_pointer(&instance->table, sv_csp_table_unref);
        instance->table = plain ? read_unary(reader, tuples) : read_tuples(reader, tuples, width);
    }
    return instance->table &&
           sv_xcsp3_add(instance, element, (SvCspDraft){SV_CSP_TABLE, .table = instance->table});
}

static gboolean add_rows_and_columns(SvXcsp3 *instance, const SvXml *element, SvCspDraft draft) {
    guint columns;
    if (!sv_xcsp3_rows(instance, element, &columns))
        return FALSE;
    GArray *nodes = instance->reader->nodes;
    for (guint i = 0; i < nodes->len; i++)
        if (g_array_index(nodes, SvCspNode, i).operands)
            return sv_reader_refuse(instance->reader, element,
                                    "expressions in this matrix are not supported");
    g_autoptr(GArray) cells = g_array_copy(nodes);
    guint rows = cells->len / columns;
    g_array_set_size(nodes, 0);
    for (guint line = 0; line < rows + columns; line++) {
        for (guint i = 0; i < (line < rows ? columns : rows); i++)
            g_array_append_vals(
                nodes,
                &g_array_index(cells, SvCspNode,
                               line < rows ? line * columns + i : i * columns + line - rows),
                1);
        if (!sv_xcsp3_add(instance, element, draft))
            return FALSE;
    }
    return TRUE;
}

static SvCspTable *read_exceptions(SvXcsp3 *instance, const SvXml *element) {
    SvScan scan;
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(gint64));
    if (!sv_xcsp3_text(instance, element, " ", &scan))
        return NULL;
    for (gint64 value; sv_scan_peek(&scan); g_array_append_val(values, value))
        if (!sv_scan_value(&scan, instance->reader->problem, &value))
            return NULL;
    return sv_csp_table_new((gint64 *)values->data, values->len, 1, FALSE);
}

static gboolean read_all_different(SvXcsp3 *instance, const SvXml *element) {
    SvCspReader *reader = instance->reader;
    const SvXml *except = sv_xml_child(element, "except"),
                *matrix = sv_xml_child(element, "matrix");
    if (!allow_children(reader, element,
                        (const char *[]){matrix ? "matrix" : "list", "except", NULL}))
        return FALSE;
    gboolean has_tuples = except && strchr(except->text, '(');
    g_autoptr(SvCspTable) exceptions =
        except && !has_tuples ? read_exceptions(instance, except) : NULL;
    SvCspDraft draft = {SV_CSP_ALL_DIFFERENT, .table = exceptions};
    if (except && !has_tuples && !exceptions)
        return FALSE;
    if (matrix)
        return has_tuples
                   ? sv_reader_fail(reader, except, "a matrix takes values as its exceptions")
                   : add_rows_and_columns(instance, matrix, draft);
    guint lists = 0, length = 0;
    SV_XML_FOR_CHILDREN (list, element) {
        if (sv_xml_is(list, "except"))
            continue;
        if (!sv_xcsp3_list(instance, list, &length))
            return FALSE;
        if (lists++ && (length != draft.width || !length || exceptions))
            return sv_reader_fail(
                reader, list,
                "lists that are compared must have one length, and tuples as exceptions");
        draft.width = length;
    }
    if (lists == 0 && !sv_xcsp3_list(instance, element, &length))
        return FALSE;
    draft.width = lists > 1 ? draft.width : 1;
    if (has_tuples && !(draft.table = exceptions = read_tuples(reader, except, draft.width)))
        return FALSE;
    if (has_tuples && exceptions->starred)
        return sv_reader_refuse(reader, except, "\"*\" in <except> is not supported");
    return sv_xcsp3_add(instance, element, draft);
}

static gboolean read_simple(SvXcsp3 *instance, const SvXml *element) {
    static const char *const variations[] = {"reifiedBy",     "hreifiedFrom", "hreifiedTo",
                                             "violationCost", "defaultCost",  "violationMeasure"};
    for (gsize i = 0; *element->attributes && i < G_N_ELEMENTS(variations); i++)
        if (sv_xml_attribute(element, variations[i]))
            return sv_reader_refuse(instance->reader, element, "\"%s\" is not supported",
                                    variations[i]);
    if (g_strcmp0(sv_xml_attribute(element, "type"), "soft") == 0)
        return sv_reader_refuse(instance->reader, element, "soft constraints are not supported");
    if (sv_xml_is(element, "intension"))
        return read_intension(instance, element);
    if (sv_xml_is(element, "extension"))
        return read_extension(instance, element);
    if (sv_xml_is(element, "allDifferent"))
        return read_all_different(instance, element);
    return sv_xcsp3_read_global(instance, element);
}

// One more than the highest %N.
static guint count_parameters(const SvXml *element) {
    guint count = 0;
    for (const char *c = element->text; (c = strchr(c, '%')); c++)
        if (g_ascii_isdigit(c[1]))
            count = MAX(count, (guint)g_ascii_strtoull(c + 1, NULL, 10) + 1);
    SV_XML_FOR_CHILDREN (child, element) {
        guint within = count_parameters(child);
        count = MAX(count, within);
    }
    return count;
}

static gboolean read_group(SvXcsp3 *instance, const SvXml *group) {
    const SvXml *template = group->first_child;
    if (!template || !template->next)
        return sv_reader_fail(instance->reader, group, "<group> needs a constraint, then <args>");
    instance->first_of_rest = count_parameters(template);
    for (const SvXml *args = template->next; args; args = args->next) {
        if (!sv_xml_is(args, "args"))
            return sv_reader_fail(instance->reader, args, "expected <args>, not <%s>", args->name);
        instance->args = args;
        g_ptr_array_set_size(instance->arguments, 0);
        if (!sv_xcsp3_items(instance, args, instance->arguments) ||
            !read_simple(instance, template))
            return FALSE;
    }
    return TRUE;
}

// The template is put on a window that moves along one list.
static gboolean read_slide(SvXcsp3 *instance, const SvXml *slide) {
    SvCspReader *reader = instance->reader;
    const SvXml *list = slide->first_child, *template = list ? list->next : NULL;
    if (!template || !sv_xml_is(list, "list"))
        return sv_reader_fail(reader, slide, "<slide> needs a <list>, then a constraint");
    if (template->next)
        return sv_reader_refuse(reader, slide, "<slide> over several lists is not supported");
    g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(g_free);
    gint64 offset = 1, window = count_parameters(template);
    gboolean wraps = g_strcmp0(sv_xml_attribute(slide, "circular"), "true") == 0;
    instance->first_of_rest = window;
    if (!sv_xcsp3_items(instance, list, items) ||
        !sv_reader_attribute(reader, list, "offset", 1, &offset) ||
        (!window && !sv_reader_attribute(reader, list, "collect", 1, &window)))
        return FALSE;
    if (window < 1 || window > items->len)
        return sv_reader_fail(reader, template,
                              "the constraint must take from 1 to %u items of the list",
                              items->len);
    instance->args = slide;
    if (!sv_reader_has_room(reader, (items->len - (wraps ? 0 : window)) / offset * window,
                            slide->place))
        return FALSE;
    for (gint64 first = 0; first + (wraps ? 1 : window) <= items->len; first += offset) {
        if (!sv_reader_spend(reader, window, slide->place))
            return FALSE;
        g_ptr_array_set_size(instance->arguments, 0);
        for (gint64 i = first; i < first + window; i++)
            g_ptr_array_add(instance->arguments, g_strdup(items->pdata[i % items->len]));
        if (!read_simple(instance, template))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_constraints(SvXcsp3 *instance, const SvXml *parent) {
    SvScan stray = sv_scan_element(parent, instance->reader->error);
    if (sv_scan_peek(&stray))
        return sv_scan_expected(&stray, "a constraint");
    gboolean read = TRUE;
    for (const SvXml *element = parent->first_child; element && read; element = element->next) {
        read = (sv_xml_is(element, "block")   ? read_constraints
                : sv_xml_is(element, "group") ? read_group
                : sv_xml_is(element, "slide") ? read_slide
                                              : read_simple)(instance, element);
        instance->args = NULL;
        g_clear_pointer(&instance->table, sv_csp_table_unref);
    }
    return read;
}

static GPtrArray *index_cells(const SvCspProblem *problem) {
    GPtrArray *cells = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < problem->arrays->len; i++) {
        const SvCspArray *array = &g_array_index(problem->arrays, SvCspArray, i);
        gsize count = 1;
        for (guint d = 0; d < array->dimensions; d++)
            count *= array->sizes[d];
        g_ptr_array_add(cells, g_new0(guint, count));
    }
    for (guint i = 0; i < problem->variables->len; i++)
        if (sv_csp_variable(problem, i)->array >= 0)
            ((guint *)cells
                 ->pdata[sv_csp_variable(problem, i)->array])[sv_csp_variable(problem, i)->cell] =
                i + 1;
    return cells;
}

gboolean sv_csp_read_xcsp3(SvCspReader *reader, const SvXml *root) {
    const char *type = sv_xml_attribute(root, "type");
    if (type && !g_str_equal(type, "CSP") && !g_str_equal(type, "COP"))
        return sv_reader_refuse(reader, root, "problems of type \"%s\" are not supported", type);
    if (!allow_children(reader, root,
                        (const char *[]){"variables", "constraints", "objectives", "annotations",
                                         "solvarium", NULL}) ||
        !sv_xml_need_child(root, "variables", reader->error))
        return FALSE;
    SV_XML_FOR_CHILDREN (section, root)
        if (sv_xml_is(section, "variables") && !sv_xcsp3_read_variables(reader, section))
            return FALSE;
    g_autoptr(GPtrArray) cells = index_cells(reader->problem);
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) filled = g_string_new(NULL);
    g_autoptr(GHashTable) states = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    SvXcsp3 instance = {reader, cells, .arguments = arguments, .states = states, .filled = filled};
    SV_XML_FOR_CHILDREN (section, root)
        if ((sv_xml_is(section, "constraints") && !read_constraints(&instance, section)) ||
            (sv_xml_is(section, "objectives") && !sv_xcsp3_read_objectives(&instance, section)))
            return FALSE;
    return TRUE;
}
