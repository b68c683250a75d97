// XCSP3's constraints (Boussemart, Lecoutre, Audemard and Piette, 2020).
#include "engine/csp/colouring.h"
#include "engine/csp/readers.h"

#include <math.h>

typedef struct {
    SvCspReader *reader;
    GPtrArray *cells; // for each array, the index + 1 of each cell's variable
    // Within a group:
    const SvXml *args;
    GPtrArray *arguments;
    guint first_of_rest; // what %... starts with
    SvCspTable *table;   // of the template
    GString *filled;
} Instance;

// The next item of a list, brackets and all.
static char *scan_item(SvScan *scan) {
    sv_scan_peek(scan);
    const char *start = scan->at;
    for (int depth = 0; *scan->at && (depth > 0 || !g_ascii_isspace(*scan->at)); scan->at++)
        depth += (*scan->at == '(') - (*scan->at == ')');
    return g_strndup(start, scan->at - start);
}

// Adds the variables of a compact list to an array of guint.
static gboolean expand(Instance *instance, SvScan at, const char *word, GArray *variables) {
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(guint));
    int array;
    if (!sv_xcsp3_cells(instance->reader, at, word, &array, cells))
        return FALSE;
    for (guint i = 0; i < cells->len; i++) {
        guint number = ((guint *)instance->cells->pdata[array])[g_array_index(cells, guint, i)];
        if (number--)
            g_array_append_val(variables, number);
    }
    return TRUE;
}

// An element's text, with a group's arguments in place of its parameters. Valid until the next
// call.
static gboolean fill_in(Instance *instance, const SvXml *element, const char *separator,
                        SvScan *scan) {
    *scan = sv_scan_element(element, instance->reader->error);
    if (!instance->args || !strchr(element->text, '%'))
        return TRUE;
    GString *text = g_string_truncate(instance->filled, 0);
    for (const char *c = element->text; *c;) {
        if (*c != '%') {
            g_string_append_c(text, *c++);
        } else if (g_str_has_prefix(c, "%...")) {
            for (guint i = instance->first_of_rest; i < instance->arguments->len; i++)
                g_string_append(g_string_append(text, i > instance->first_of_rest ? separator : ""),
                                instance->arguments->pdata[i]);
            c += strlen("%...");
        } else {
            guint64 index =
                g_ascii_isdigit(c[1]) ? g_ascii_strtoull(c + 1, (char **)&c, 10) : G_MAXUINT64;
            if (index >= instance->arguments->len)
                return sv_reader_fail(instance->reader, instance->args,
                                      "the template needs more than these %u arguments",
                                      instance->arguments->len);
            g_string_append(text, instance->arguments->pdata[index]);
        }
    }
    *scan = (SvScan){text->str, text->str, instance->args, instance->reader->error};
    return TRUE;
}

// Adds a list's terms to the reader's nodes, and counts them.
static gboolean scan_list(Instance *instance, SvScan scan, guint *count) {
    SvCspReader *reader = instance->reader;
    while (sv_scan_peek(&scan)) {
        SvScan after = scan;
        g_autofree char *item = scan_item(&after);
        if (!sv_xcsp3_is_compact(item)) {
            if (!sv_scan_term(&scan, reader->nodes, sv_reader_resolve, reader))
                return FALSE;
            ++*count;
            continue;
        }
        g_autoptr(GArray) variables = g_array_new(FALSE, FALSE, sizeof(guint));
        if (!expand(instance, scan, item, variables))
            return FALSE;
        for (guint i = 0; i < variables->len; i++)
            sv_csp_nodes_add(reader->nodes, SV_OP_VARIABLE, 0, g_array_index(variables, guint, i));
        *count += variables->len;
        scan = after;
    }
    return TRUE;
}

static gboolean read_list(Instance *instance, const SvXml *element, guint *count) {
    SvScan scan;
    *count = 0;
    return fill_in(instance, element, " ", &scan) && scan_list(instance, scan, count);
}

static gboolean add(Instance *instance, const SvXml *element, SvCspDraft draft) {
    draft.place = (instance->args ? instance->args : element)->place;
    return sv_reader_add(instance->reader, draft);
}

static gboolean allow_children(SvCspReader *reader, const SvXml *element,
                               const char *const *names) {
    SV_XML_FOR_CHILDREN (child, element)
        if (!g_strv_contains(names, child->name))
            return sv_reader_refuse(reader, child, "<%s> in <%s> is not supported", child->name,
                                    element->name);
    return TRUE;
}

static gboolean read_intension(Instance *instance, const SvXml *element) {
    SvCspReader *reader = instance->reader;
    SvScan scan;
    return allow_children(reader, element, (const char *[]){"function", NULL}) &&
           fill_in(instance, element->first_child ? element->first_child : element, ",", &scan) &&
           sv_reader_expression(&scan, reader->nodes, sv_reader_resolve, reader) &&
           add(instance, element, (SvCspDraft){SV_CSP_EXPRESSION});
}

static gboolean scan_tuple(SvScan *scan, const SvCspProblem *problem, guint width, gint64 *values) {
    if (!sv_scan_take(scan, '('))
        return sv_scan_expected(scan, "\"(\"");
    for (guint i = 0; i < width; i++) {
        values[i] = SV_CSP_ANY;
        if (!sv_scan_take(scan, '*') && !sv_scan_value(scan, problem, &values[i]))
            return FALSE;
        if (!sv_scan_take(scan, i + 1 < width ? ',' : ')'))
            return *scan->at == ',' || *scan->at == ')'
                       ? sv_scan_fail(scan, "this tuple should have %u values", width)
                       : sv_scan_expected(scan, "\",\" or \")\"");
    }
    return TRUE;
}

static SvCspTable *read_tuples(SvCspReader *reader, const SvXml *element, guint width) {
    g_autofree gint64 *values = NULL;
    gsize rows = 0, room = 0;
    for (SvScan scan = sv_scan_element(element, reader->error); sv_scan_peek(&scan); rows++) {
        if (rows == room)
            values = g_renew(gint64, values, (room = 2 * room + 8) * width);
        if (!scan_tuple(&scan, reader->problem, width, values + rows * width))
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
    for (guint64 i = 0; named && domain && i < domain->size; i++) {
        gint64 value = sv_domain_value(domain, i);
        if (sv_domain_index(named, value) >= 0)
            g_array_append_val(values, value);
    }
    return named ? sv_csp_table_new((gint64 *)values->data, values->len, 1,
                                    sv_xml_is(element, "conflicts"))
                 : NULL;
}

static gboolean read_extension(Instance *instance, const SvXml *element) {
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
    if (!read_list(instance, list, &width))
        return FALSE;
    if (width == 0)
        return sv_reader_fail(reader, list, "the list is empty");
    gboolean plain = width == 1 && !strchr(tuples->text, '(');
    if (!instance->table || plain) {
        g_clear_pointer(&instance->table, sv_csp_table_unref);
        instance->table = plain ? read_unary(reader, tuples) : read_tuples(reader, tuples, width);
    }
    return instance->table &&
           add(instance, element, (SvCspDraft){SV_CSP_TABLE, .table = instance->table});
}

// Adds a matrix's variables to the reader's nodes: "x[][]", or "(a,b)(c,d)".
static gboolean read_matrix(Instance *instance, const SvXml *element, guint *columns) {
    SvScan scan;
    guint count = 0;
    if (!fill_in(instance, element, " ", &scan))
        return FALSE;
    gboolean in_rows = sv_scan_peek(&scan) == '(';
    g_autofree char *first_row = g_strndup(scan.at, strcspn(scan.at, ")"));
    g_autofree char *all = g_strdelimit(g_strdup(scan.at), "(),", ' ');
    char *open = strstr(first_row, "[]"), *range = strstr(first_row, "..");
    // A compact matrix's first row is what its first open index gives at its lowest value.
    g_autoptr(GString) row = g_string_new(g_strdelimit(first_row, "(,", ' '));
    if (!in_rows && open && (!range || open < range))
        g_string_insert_c(row, open + 1 - first_row, '0');
    else if (!in_rows && range)
        g_string_erase(row, range - first_row, (gssize)strcspn(range, "]"));
    scan.at = row->str;
    *columns = 0;
    if (!scan_list(instance, scan, columns))
        return FALSE;
    g_array_set_size(instance->reader->nodes, 0);
    scan.at = all;
    if (!scan_list(instance, scan, &count))
        return FALSE;
    return (*columns && count % *columns == 0 && count == instance->reader->nodes->len) ||
           sv_reader_fail(instance->reader, element,
                          "this is not a matrix of variables with rows of one length");
}

static gboolean add_rows_and_columns(Instance *instance, const SvXml *element, SvCspDraft draft) {
    guint columns;
    if (!read_matrix(instance, element, &columns))
        return FALSE;
    GArray *nodes = instance->reader->nodes;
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
        if (!add(instance, element, draft))
            return FALSE;
    }
    return TRUE;
}

static SvCspTable *read_exceptions(Instance *instance, const SvXml *element) {
    SvScan scan;
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(gint64));
    if (!fill_in(instance, element, " ", &scan))
        return NULL;
    for (gint64 value; sv_scan_peek(&scan); g_array_append_val(values, value))
        if (!sv_scan_value(&scan, instance->reader->problem, &value))
            return NULL;
    return sv_csp_table_new((gint64 *)values->data, values->len, 1, FALSE);
}

static gboolean read_all_different(Instance *instance, const SvXml *element) {
    SvCspReader *reader = instance->reader;
    const SvXml *except = sv_xml_child(element, "except"),
                *matrix = sv_xml_child(element, "matrix");
    if (!allow_children(reader, element,
                        (const char *[]){matrix ? "matrix" : "list", "except", NULL}))
        return FALSE;
    if (except && strchr(except->text, '('))
        return sv_reader_refuse(reader, except, "<except> with tuples is not supported");
    g_autoptr(SvCspTable) exceptions = except ? read_exceptions(instance, except) : NULL;
    SvCspDraft draft = {SV_CSP_ALL_DIFFERENT, .table = exceptions};
    if (except && !exceptions)
        return FALSE;
    if (matrix)
        return add_rows_and_columns(instance, matrix, draft);
    guint lists = 0, length = 0;
    SV_XML_FOR_CHILDREN (list, element) {
        if (sv_xml_is(list, "except"))
            continue;
        if (!read_list(instance, list, &length))
            return FALSE;
        if (lists++ && (length != draft.width || !length || except))
            return sv_reader_fail(reader, list,
                                  "lists that are compared must have one length, and no <except>");
        draft.width = length;
    }
    if (lists == 0 && !read_list(instance, element, &length))
        return FALSE;
    draft.width = lists > 1 ? draft.width : 1;
    return add(instance, element, draft);
}

static gboolean read_simple(Instance *instance, const SvXml *element) {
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
    return sv_reader_refuse(instance->reader, element, "the constraint \"%s\" is not supported",
                            element->name);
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

static gboolean read_arguments(Instance *instance, const SvXml *args) {
    if (!sv_xml_is(args, "args"))
        return sv_reader_fail(instance->reader, args, "expected <args>, not <%s>", args->name);
    instance->args = args;
    g_ptr_array_set_size(instance->arguments, 0);
    for (SvScan scan = sv_scan_element(args, instance->reader->error); sv_scan_peek(&scan);) {
        SvScan before = scan;
        g_autofree char *item = scan_item(&scan);
        if (!sv_xcsp3_is_compact(item)) {
            g_ptr_array_add(instance->arguments, g_steal_pointer(&item));
            continue;
        }
        g_autoptr(GArray) variables = g_array_new(FALSE, FALSE, sizeof(guint));
        if (!expand(instance, before, item, variables))
            return FALSE;
        for (guint i = 0; i < variables->len; i++)
            g_ptr_array_add(instance->arguments,
                            g_strdup(sv_csp_variable(instance->reader->problem,
                                                     g_array_index(variables, guint, i))
                                         ->name));
    }
    return TRUE;
}

static gboolean read_group(Instance *instance, const SvXml *group) {
    const SvXml *template = group->first_child;
    if (!template || !template->next)
        return sv_reader_fail(instance->reader, group, "<group> needs a constraint, then <args>");
    instance->first_of_rest = count_parameters(template);
    for (const SvXml *args = template->next; args; args = args->next)
        if (!read_arguments(instance, args) || !read_simple(instance, template))
            return FALSE;
    instance->args = NULL;
    return TRUE;
}

static gboolean read_constraints(Instance *instance, const SvXml *parent) {
    SvScan stray = sv_scan_element(parent, instance->reader->error);
    if (sv_scan_peek(&stray))
        return sv_scan_expected(&stray, "a constraint");
    gboolean read = TRUE;
    for (const SvXml *element = parent->first_child; element && read; element = element->next) {
        read = (sv_xml_is(element, "block")   ? read_constraints
                : sv_xml_is(element, "group") ? read_group
                                              : read_simple)(instance, element);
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

// "NAME X Y" for each variable that has a place. One that no longer exists is passed over.
static gboolean read_own_element(SvCspReader *reader, const SvXml *element) {
    const char *version = sv_xml_attribute(element, "version"),
               *colours = sv_xml_attribute(element, "colours");
    if (version && g_ascii_strtoull(version, NULL, 10) > SV_CSP_FILE_VERSION)
        return sv_reader_refuse(reader, element,
                                "this file was saved by a later version of Solvarium");
    reader->problem->is_colouring = colours && sv_csp_is_plain_colouring(reader->problem);
    if (reader->problem->is_colouring && g_str_equal(colours, "fewest"))
        sv_csp_want_fewest_colours(reader->problem);
    for (SvScan scan = sv_scan_element(element, reader->error); sv_scan_peek(&scan);) {
        g_autofree char *name = sv_scan_word(&scan, "");
        double place[2];
        for (int i = 0; i < 2; i++) {
            char *end;
            place[i] = g_ascii_strtod(scan.at, &end);
            if (end == scan.at || !(fabs(place[i]) < 1e9))
                return sv_scan_expected(&scan, "a coordinate");
            scan.at = end;
        }
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(reader->variables, name));
        if (number) {
            SvCspVar *variable = sv_csp_variable(reader->problem, number - 1);
            variable->placed = TRUE;
            variable->x = place[0];
            variable->y = place[1];
        }
    }
    return TRUE;
}

gboolean sv_csp_read_xcsp3(SvCspReader *reader, const SvXml *root) {
    const char *type = sv_xml_attribute(root, "type");
    const SvXml *objectives = sv_xml_child(root, "objectives"),
                *own = sv_xml_child(root, "solvarium");
    if (objectives)
        return sv_reader_refuse(reader, objectives, "objectives are not supported");
    if (type && !g_str_equal(type, "CSP"))
        return sv_reader_refuse(reader, root, "problems of type \"%s\" are not supported", type);
    if (!allow_children(
            reader, root,
            (const char *[]){"variables", "constraints", "annotations", "solvarium", NULL}) ||
        !sv_xml_need_child(root, "variables", reader->error))
        return FALSE;
    SV_XML_FOR_CHILDREN (section, root)
        if (sv_xml_is(section, "variables") && !sv_xcsp3_read_variables(reader, section))
            return FALSE;
    g_autoptr(GPtrArray) cells = index_cells(reader->problem);
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) filled = g_string_new(NULL);
    Instance instance = {reader, cells, .arguments = arguments, .filled = filled};
    SV_XML_FOR_CHILDREN (section, root)
        if (sv_xml_is(section, "constraints") && !read_constraints(&instance, section))
            return FALSE;
    return !own || read_own_element(reader, own);
}
