// XCSP3's lists, with their compact forms and a group's parameters.
#include "engine/csp/xcsp3.h"

enum { BYTES_OF_A_TERM = 8 }; // roughly, in a filled template

// The next item of a list, brackets and all.
static char *scan_item(SvScan *scan) {
    sv_scan_peek(scan);
    const char *start = scan->at;
    for (int depth = 0; *scan->at && (depth > 0 || !g_ascii_isspace(*scan->at)); scan->at++)
        depth += (*scan->at == '(') - (*scan->at == ')');
    return g_strndup(start, scan->at - start);
}

// "3x4" is four threes, and "3..5" three numbers.
static gboolean is_repeated(const char *item) {
    const char *after = item + strspn(item, "+-0123456789");
    return after > item && (*after == 'x' || g_str_has_prefix(after, ".."));
}

static gboolean repeat(SvCspReader *reader, SvScan at, const char *item) {
    char *after;
    gint64 first = g_ascii_strtoll(item, &after, 10), step = *after == '.', second;
    if (!g_ascii_string_to_signed(after + 1 + step, 10, 1 - SV_CSP_FIRST_SYMBOL,
                                  SV_CSP_FIRST_SYMBOL - 1, &second, NULL) ||
        first <= -SV_CSP_FIRST_SYMBOL || first >= SV_CSP_FIRST_SYMBOL)
        return sv_scan_expected(&at, "a whole number");
    gint64 count = step ? second - first + 1 : second;
    if (count < 0 || count + reader->nodes->len > SV_CSP_MOST_VARIABLES)
        return sv_fail_at(at.error, SV_ERROR_LIMIT, sv_scan_place(&at),
                          "a list may have from 0 to %d items", SV_CSP_MOST_VARIABLES);
    if (!sv_reader_has_room(reader, count, at.element->place))
        return FALSE;
    for (gint64 i = 0; i < count; i++)
        sv_csp_nodes_add(reader->nodes, SV_OP_CONSTANT, 0, first + i * step);
    return TRUE;
}

// Adds what a compact item stands for to the reader's nodes.
static gboolean spell_out(SvXcsp3 *instance, SvScan at, const char *item) {
    if (is_repeated(item))
        return repeat(instance->reader, at, item);
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(guint));
    int array;
    if (!sv_xcsp3_cells(instance->reader, at, item, &array, cells))
        return FALSE;
    guint holes = 0;
    for (guint i = 0; i < cells->len; i++) {
        guint number = ((guint *)instance->cells->pdata[array])[g_array_index(cells, guint, i)];
        if (number)
            sv_csp_nodes_add(instance->reader->nodes, SV_OP_VARIABLE, 0, number - 1);
        holes += !number;
    }
    return sv_reader_spend(instance->reader, holes, at.element->place);
}

gboolean sv_xcsp3_text(SvXcsp3 *instance, const SvXml *element, const char *separator,
                       SvScan *scan) {
    *scan = sv_scan_element(element, instance->reader->error);
    if (!instance->args || !strchr(element->text, '%'))
        return TRUE;
    GString *text = g_string_truncate(instance->filled, 0);
    for (const char *c = element->text; *c;) {
        if (!sv_reader_has_room(instance->reader, text->len / BYTES_OF_A_TERM,
                                instance->args->place))
            return FALSE;
        if (*c != '%') {
            g_string_append_c(text, *c++);
        } else if (g_str_has_prefix(c, "%...")) {
            for (guint i = instance->first_of_rest; i < instance->arguments->len; i++) {
                g_string_append(text, i > instance->first_of_rest ? separator : "");
                g_string_append(text, instance->arguments->pdata[i]);
            }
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
static gboolean scan_list(SvXcsp3 *instance, SvScan scan, guint *count) {
    SvCspReader *reader = instance->reader;
    while (sv_scan_peek(&scan)) {
        SvScan after = scan;
        g_autofree char *item = scan_item(&after);
        if (!sv_xcsp3_is_compact(item) && !is_repeated(item)) {
            if (!sv_scan_term(&scan, reader->nodes, sv_reader_resolve, reader))
                return FALSE;
            ++*count;
            continue;
        }
        guint before = reader->nodes->len;
        if (!spell_out(instance, scan, item))
            return FALSE;
        *count += reader->nodes->len - before;
        scan = after;
    }
    return TRUE;
}

gboolean sv_xcsp3_list(SvXcsp3 *instance, const SvXml *element, guint *count) {
    SvScan scan;
    *count = 0;
    return sv_xcsp3_text(instance, element, " ", &scan) && scan_list(instance, scan, count);
}

// Blanks the brackets and commas of the row that the text starts with, and gives its length.
static gsize open_row(char *text) {
    gsize length = 0;
    for (int depth = 0; text[length] && (depth > 0 || length == 0); length++) {
        depth += (text[length] == '(') - (text[length] == ')');
        if (length == 0 || depth == 0 || (depth == 1 && text[length] == ','))
            text[length] = ' ';
    }
    return length;
}

// A compact matrix's first row is what its first open index gives at its lowest value.
static gboolean measure_compact(SvXcsp3 *instance, SvScan scan, guint *width) {
    g_autoptr(GString) row = g_string_new(scan.at);
    const char *open = strstr(scan.at, "[]"), *range = strstr(scan.at, "..");
    if (open && (!range || open < range))
        g_string_insert_c(row, open + 1 - scan.at, '0');
    else if (range)
        g_string_erase(row, range - scan.at, (gssize)strcspn(range, "]"));
    guint length = instance->reader->nodes->len;
    scan.at = row->str;
    gboolean read = scan_list(instance, scan, width);
    g_array_set_size(instance->reader->nodes, length);
    return read;
}

gboolean sv_xcsp3_rows(SvXcsp3 *instance, const SvXml *element, guint *width) {
    SvScan scan;
    guint count = *width = 0;
    if (!sv_xcsp3_text(instance, element, ",", &scan))
        return FALSE;
    gboolean is_even = TRUE, is_compact = sv_scan_peek(&scan) != '(';
    if (is_compact &&
        !(measure_compact(instance, scan, width) && scan_list(instance, scan, &count)))
        return FALSE;
    g_autofree char *text = g_strdup(is_compact ? "" : scan.at);
    for (char *at = text; *(at += strspn(at, " \t\r\n")) && (is_even &= *at == '(');) {
        gsize length = open_row(at);
        g_autofree char *row = g_strndup(at, length);
        guint before = count;
        scan.at = row;
        if (!scan_list(instance, scan, &count))
            return FALSE;
        is_even = !before || count - before == *width;
        *width = count - before;
        at += length;
    }
    return (is_even && *width && count % *width == 0) ||
           sv_reader_fail(instance->reader, element, "these are not rows of one length");
}

gboolean sv_xcsp3_items(SvXcsp3 *instance, const SvXml *element, GPtrArray *items) {
    GArray *nodes = instance->reader->nodes;
    for (SvScan scan = sv_scan_element(element, instance->reader->error); sv_scan_peek(&scan);) {
        SvScan before = scan;
        g_autofree char *item = scan_item(&scan);
        if (!sv_xcsp3_is_compact(item) && !is_repeated(item)) {
            g_ptr_array_add(items, g_steal_pointer(&item));
            continue;
        }
        if (!spell_out(instance, before, item) ||
            !sv_reader_spend(instance->reader, nodes->len, element->place))
            return FALSE;
        if (items->len + nodes->len > SV_CSP_MOST_VARIABLES)
            return sv_fail_at(scan.error, SV_ERROR_LIMIT, element->place,
                              "a list may have from 0 to %d items", SV_CSP_MOST_VARIABLES);
        for (const SvCspNode *node = (SvCspNode *)nodes->data;
             node < (SvCspNode *)nodes->data + nodes->len; node++)
            g_ptr_array_add(
                items, node->op == SV_OP_VARIABLE
                           ? g_strdup(sv_csp_variable(instance->reader->problem, node->value)->name)
                           : g_strdup_printf("%" G_GINT64_FORMAT, node->value));
        g_array_set_size(nodes, 0);
    }
    return TRUE;
}
