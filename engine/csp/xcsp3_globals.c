// XCSP3's global constraints and objectives. Each child element becomes a part, whatever the
// constraint.
#include "engine/csp/ranges.h"
#include "engine/csp/xcsp3.h"

static gboolean is_set_to(const SvXml *element, const char *attribute, const char *value) {
    return g_strcmp0(sv_xml_attribute(element, attribute), value) == 0;
}

static gboolean scan_operator(SvScan *scan, SvCspOperator last, SvCspOperator *op) {
    sv_scan_peek(scan);
    SvScan before = *scan;
    g_autofree char *name = sv_scan_word(scan, ",");
    *op = sv_csp_operator_named(name, strlen(name));
    return (*op >= SV_OP_LT && *op <= last) ||
           sv_scan_expected(&before,
                            last == SV_OP_GE ? "lt, le, ge or gt" : "a comparison such as le");
}

// Adds both ends of "2..5", or one number or variable twice.
static gboolean scan_range(SvCspReader *reader, SvScan *scan) {
    gboolean is_number = sv_scan_sees_integer(scan);
    SvScan start = *scan;
    if (!sv_scan_term(scan, reader->nodes, sv_reader_resolve, reader))
        return FALSE;
    if (!is_number || !g_str_has_prefix(scan->at, ".."))
        return sv_scan_term(&start, reader->nodes, sv_reader_resolve, reader);
    scan->at += strlen("..");
    gint64 last;
    gboolean read = sv_scan_integer(scan, &last);
    sv_csp_nodes_add(reader->nodes, SV_OP_CONSTANT, 0, last);
    return read;
}

// "2..5", "{1,3}" or "set(1,3)".
static gboolean scan_set(SvCspReader *reader, SvScan *scan) {
    gboolean is_named = sv_scan_peek(scan) == 's' && g_str_has_prefix(scan->at, "set(");
    scan->at += is_named ? strlen("set(") : 0;
    char closing = is_named ? ')' : '}';
    gboolean is_listed = is_named || sv_scan_take(scan, '{');
    do {
        if (!sv_scan_sees_integer(scan))
            return sv_scan_expected(scan, "a range such as 2..5, or a set of numbers");
        if (!scan_range(reader, scan))
            return FALSE;
    } while (is_listed && sv_scan_take(scan, ','));
    return !is_listed || sv_scan_take(scan, closing) ||
           sv_scan_expected(scan, "the end of the set");
}

static gboolean read_conditions(SvXcsp3 *instance, const SvXml *element, SvCspPart part) {
    SvCspReader *reader = instance->reader;
    SvScan scan;
    if (!sv_xcsp3_text(instance, element, ",", &scan))
        return FALSE;
    do {
        if (!(sv_scan_take(&scan, '(') || sv_scan_expected(&scan, "a condition such as (le,10)")) ||
            !scan_operator(&scan, SV_OP_NOTIN, &part.op) ||
            !(sv_scan_take(&scan, ',') || sv_scan_expected(&scan, "\",\"")) ||
            !(part.op >= SV_OP_IN
                  ? scan_set(reader, &scan)
                  : sv_scan_term(&scan, reader->nodes, sv_reader_resolve, reader)) ||
            !(sv_scan_take(&scan, ')') || sv_scan_expected(&scan, "\")\"")))
            return FALSE;
        sv_reader_end_part(reader, part);
        part.start++;
    } while (sv_scan_peek(&scan));
    return TRUE;
}

static gboolean read_occurrences(SvXcsp3 *instance, const SvXml *element) {
    SvCspReader *reader = instance->reader;
    SvScan scan;
    if (!sv_xcsp3_text(instance, element, " ", &scan))
        return FALSE;
    while (sv_scan_peek(&scan)) {
        // Each range or compact list is read as a list of its own.
        g_autofree char *item = sv_scan_word(&scan, "");
        SvXml alone = {.text = item, .place = element->place};
        guint first = reader->nodes->len, count;
        if (!strchr(item, '[') && strstr(item, "..")) {
            if (!scan_range(reader, &(SvScan){item, item, element, reader->error}))
                return FALSE;
            continue;
        }
        if (!sv_xcsp3_list(instance, &alone, &count))
            return FALSE;
        if (reader->nodes->len != first + count)
            return sv_reader_refuse(reader, element, "expressions in <occurs> are not supported");
        SvCspNode *nodes =
            &g_array_index(g_array_set_size(reader->nodes, first + 2 * count), SvCspNode, first);
        for (guint i = 2 * count; i-- > 0;)
            nodes[i] = nodes[i / 2];
    }
    return TRUE;
}

static gint64 scan_state(SvXcsp3 *instance, SvScan *scan) {
    g_autofree char *name = sv_scan_word(scan, "(),");
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(instance->states, name));
    if (!number)
        g_hash_table_insert(instance->states, g_steal_pointer(&name),
                            GUINT_TO_POINTER(number = g_hash_table_size(instance->states) + 1));
    return number - 1;
}

static gboolean read_transitions(SvXcsp3 *instance, const SvXml *element) {
    g_autoptr(GArray) moves = g_array_new(FALSE, FALSE, sizeof(gint64));
    SvScan scan;
    if (instance->table && !strchr(element->text, '%'))
        return TRUE;
    g_hash_table_remove_all(instance->states);
    if (!sv_xcsp3_text(instance, element, ",", &scan))
        return FALSE;
    while (sv_scan_peek(&scan)) {
        gint64 move[3];
        gboolean opens = sv_scan_take(&scan, '(');
        move[0] = scan_state(instance, &scan);
        if (!((opens && sv_scan_take(&scan, ',')) ||
              sv_scan_expected(&scan, "a transition such as (a,1,b)")) ||
            !sv_scan_value(&scan, instance->reader->problem, &move[1]) ||
            !(sv_scan_take(&scan, ',') || sv_scan_expected(&scan, "\",\"")))
            return FALSE;
        move[2] = scan_state(instance, &scan);
        if (!sv_scan_take(&scan, ')'))
            return sv_scan_expected(&scan, "\")\"");
        g_array_append_vals(moves, move, 3);
    }
    g_clear_pointer(&instance->table, sv_csp_table_unref);
    instance->table = sv_csp_table_new((gint64 *)moves->data, moves->len / 3, 3, FALSE);
    return TRUE;
}

static gboolean read_states(SvXcsp3 *instance, const SvXml *element) {
    SvScan scan;
    if (!sv_xcsp3_text(instance, element, " ", &scan))
        return FALSE;
    while (sv_scan_peek(&scan)) {
        if (strchr("(),", *scan.at))
            return sv_scan_expected(&scan, "a state");
        sv_csp_nodes_add(instance->reader->nodes, SV_OP_CONSTANT, 0, scan_state(instance, &scan));
    }
    return TRUE;
}

// An MDD starts where no transition leads, and ends where none leaves.
static void add_ends_of_diagram(SvXcsp3 *instance) {
    const SvCspTable *moves = instance->table;
    guint states = g_hash_table_size(instance->states);
    for (int column = 2; column >= 0; column -= 2) {
        g_autofree guint8 *is_named = g_new0(guint8, states + 1);
        for (gsize row = 0; row < moves->rows; row++)
            is_named[moves->values[3 * row + column]] = TRUE;
        for (guint state = 0; state < states; state++)
            if (!is_named[state])
                sv_csp_nodes_add(instance->reader->nodes, SV_OP_CONSTANT, 0, state);
        sv_reader_end_part(instance->reader, (SvCspPart){column ? SV_PART_START : SV_PART_FINAL});
    }
}

// Without <values>, precedence is on all the values of its list, rising.
static gboolean add_all_values(SvCspReader *reader, const SvXml *element) {
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(SvRange));
    for (guint i = 0; i < reader->nodes->len; i++) {
        const SvCspNode *node = &g_array_index(reader->nodes, SvCspNode, i);
        if (node->op != SV_OP_VARIABLE)
            return sv_reader_fail(reader, element,
                                  "<precedence> needs <values> unless its list is all variables");
        const SvDomain *domain = sv_csp_variable(reader->problem, node->value)->domain;
        g_array_append_vals(ranges, domain->ranges, domain->count);
    }
    g_autoptr(SvDomain) values = sv_domain_new((SvRange *)ranges->data, ranges->len);
    if (values->size > SV_CSP_MOST_VALUES)
        return sv_fail_at(reader->error, SV_ERROR_LIMIT, element->place,
                          "<precedence> may order %d values at most", SV_CSP_MOST_VALUES);
    for (guint64 i = 0; i < values->size; i++)
        sv_csp_nodes_add(reader->nodes, SV_OP_CONSTANT, 0, sv_domain_value(values, i));
    sv_reader_end_part(reader, (SvCspPart){SV_PART_VALUES});
    return TRUE;
}

static gboolean read_contents(SvXcsp3 *instance, const SvXml *element, SvCspPart *part) {
    SvScan scan = sv_scan_element(element, instance->reader->error);
    guint count;
    if (part->role == SV_PART_OPERATOR)
        return sv_xcsp3_text(instance, element, " ", &scan) &&
               scan_operator(&scan, SV_OP_GE, &part->op);
    if (part->role == SV_PART_OCCURS)
        return read_occurrences(instance, element);
    if (part->role == SV_PART_START || part->role == SV_PART_FINAL)
        return read_states(instance, element);
    gboolean has_rows = part->role == SV_PART_MATRIX ||
                        ((part->role == SV_PART_ORIGINS || part->role == SV_PART_LENGTHS) &&
                         sv_scan_peek(&scan) == '(');
    return has_rows ? sv_xcsp3_rows(instance, element, &part->width)
                    : sv_xcsp3_list(instance, element, &count);
}

static gboolean read_part(SvXcsp3 *instance, const SvXml *parent, SvCspKind kind,
                          const SvXml *element) {
    SvCspReader *reader = instance->reader;
    gboolean is_listed = kind == SV_CSP_BIN_PACKING && sv_xml_is(element, "conditions");
    SvCspPart part = {element == parent ? SV_PART_LIST : is_listed ? SV_PART_CONDITION : 0};
    if (kind == SV_CSP_REGULAR && sv_xml_is(element, "transitions"))
        return read_transitions(instance, element);
    while (element != parent && !is_listed && part.role < SV_PART_ROLES &&
           !sv_xml_is(element, sv_csp_role_name(part.role)))
        part.role++;
    if (part.role == SV_PART_ROLES || element->first_child)
        return sv_reader_refuse(reader, element, "<%s> in <%s> is not supported",
                                (element->first_child ? element->first_child : element)->name,
                                parent->name);
    if (sv_xml_attribute(element, "rank") && !is_set_to(element, "rank", "any"))
        return sv_reader_refuse(reader, element, "a rank other than \"any\" is not supported");
    part.flag = is_listed || is_set_to(element, "closed", "true") ||
                is_set_to(element, "covered", "true") ||
                (part.role == SV_PART_ORIGINS && is_set_to(parent, "zeroIgnored", "false"));
    if (!sv_reader_attribute(reader, element,
                             part.role == SV_PART_MATRIX ? "startRowIndex" : "startIndex",
                             G_MININT32, &part.start) ||
        !sv_reader_attribute(reader, element, "startColIndex", G_MININT32, &part.column_start))
        return FALSE;
    if (part.role == SV_PART_CONDITION)
        return read_conditions(instance, element, part);
    if (kind == SV_CSP_ELEMENT && part.role == SV_PART_VALUE)
        part = (SvCspPart){SV_PART_CONDITION, .op = SV_OP_EQ};
    gboolean read = read_contents(instance, element, &part);
    sv_reader_end_part(reader, part);
    return read;
}

// A lone <list> may be left out.
static gboolean read_parts(SvXcsp3 *instance, const SvXml *element, SvCspKind kind) {
    SV_XML_FOR_CHILDREN (child, element)
        if (!read_part(instance, element, kind, child))
            return FALSE;
    return element->first_child || read_part(instance, element, kind, element);
}

static SvCspKind kind_named(const char *name) {
    SvCspKind kind = SV_CSP_ALL_EQUAL;
    while (kind < SV_CSP_KINDS && !g_str_equal(name, sv_csp_kind_name(kind)))
        kind++;
    return kind;
}

gboolean sv_xcsp3_read_global(SvXcsp3 *instance, const SvXml *element) {
    SvCspReader *reader = instance->reader;
    gboolean is_diagram = sv_xml_is(element, "mdd");
    SvCspKind kind = is_diagram ? SV_CSP_REGULAR : kind_named(element->name);
    if (kind == SV_CSP_KINDS)
        return sv_reader_refuse(reader, element, "the constraint \"%s\" is not supported",
                                element->name);
    if (sv_xml_attribute(element, "case"))
        return sv_reader_refuse(reader, element, "\"case\" is not supported; give an <operator>");
    const SvXml *transitions =
        kind == SV_CSP_REGULAR ? sv_xml_need_child(element, "transitions", reader->error) : NULL;
    if (kind == SV_CSP_REGULAR && !(transitions && read_transitions(instance, transitions)))
        return FALSE;
    if (!read_parts(instance, element, kind) ||
        (kind == SV_CSP_PRECEDENCE && !sv_xml_child(element, "values") &&
         !add_all_values(reader, element)))
        return FALSE;
    if (is_diagram)
        add_ends_of_diagram(instance);
    return sv_xcsp3_add(instance, element,
                        (SvCspDraft){kind, .table = transitions ? instance->table : NULL});
}

// A product is one expression, and only a sum keeps its coefficients apart from its terms.
static SvCspConstraint *fold_objective(SvCspReader *reader, const SvCspConstraint *given,
                                       SvCspKind kind) {
    g_autofree guint *starts = sv_csp_term_starts(given);
    guint count = given->parts->count;
    for (guint i = 0; i < count; i++) {
        for (guint term = i; term < given->term_count; term += count)
            sv_csp_copy_nodes(reader->nodes, given, starts[term], starts[term + 1]);
        if (given->part_count > 1)
            sv_csp_nodes_add(reader->nodes, SV_OP_MUL, 2, 0);
    }
    if (kind == SV_CSP_EXPRESSION)
        sv_csp_nodes_add(reader->nodes, SV_OP_MUL, count, 0);
    else
        sv_reader_end_part(reader, *given->parts);
    return sv_reader_take(reader, (SvCspDraft){kind, .place = given->place});
}

static gboolean read_listed_objective(SvXcsp3 *instance, const SvXml *element, const char *type) {
    SvCspReader *reader = instance->reader;
    SvCspKind kind = g_str_equal(type, "product") ? SV_CSP_EXPRESSION : kind_named(type);
    if (kind != SV_CSP_EXPRESSION && kind != SV_CSP_SUM && kind != SV_CSP_MINIMUM &&
        kind != SV_CSP_MAXIMUM && kind != SV_CSP_N_VALUES)
        return sv_reader_refuse(reader, element, "objectives of type \"%s\" are not supported",
                                type);
    if (!read_parts(instance, element, SV_CSP_SUM))
        return FALSE;
    g_autoptr(SvCspConstraint) given =
        sv_reader_take(reader, (SvCspDraft){SV_CSP_SUM, .place = element->place});
    const SvCspPart *list = given->parts;
    if (list->role != SV_PART_LIST || !list->count || given->part_count > 2 ||
        (given->part_count == 2 &&
         (list[1].role != SV_PART_COEFFS || list[1].count != list->count)))
        return sv_reader_fail(
            reader, element,
            "an objective needs a <list>, and may have <coeffs> of the same length");
    sv_csp_set_objective(
        reader->problem,
        kind == SV_CSP_SUM ? g_steal_pointer(&given) : fold_objective(reader, given, kind), FALSE);
    return TRUE;
}

gboolean sv_xcsp3_read_objectives(SvXcsp3 *instance, const SvXml *objectives) {
    SvCspReader *reader = instance->reader;
    const SvXml *element = objectives->first_child;
    if (!element || (!sv_xml_is(element, "minimize") && !sv_xml_is(element, "maximize")))
        return sv_reader_fail(reader, objectives, "<objectives> needs <minimize> or <maximize>");
    if (element->next || reader->problem->objective)
        return sv_reader_refuse(reader, objectives, "several objectives are not supported");
    const char *type = sv_xml_attribute(element, "type");
    SvScan scan = sv_scan_element(element, reader->error);
    if (type && !g_str_equal(type, "expression")) {
        if (!read_listed_objective(instance, element, type))
            return FALSE;
    } else if (sv_reader_expression(&scan, reader->nodes, sv_reader_resolve, reader)) {
        sv_csp_set_objective(
            reader->problem,
            sv_reader_take(reader, (SvCspDraft){SV_CSP_EXPRESSION, .place = element->place}),
            FALSE);
    } else {
        return FALSE;
    }
    reader->problem->maximises = sv_xml_is(element, "maximize");
    return sv_csp_check_arithmetic(reader->problem, reader->problem->objective, reader->error);
}
