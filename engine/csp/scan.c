#include "engine/csp/scan.h"

#include <string.h>

SvScan sv_scan_element(const SvXml *element, GError **error) {
    return (SvScan){element->text, element->text, element, error};
}
SvScan sv_scan_text(const char *text, GError **error) {
    return (SvScan){text, text, NULL, error};
}

SvPlace sv_scan_place(const SvScan *scan) {
    return scan->element ? sv_xml_place_of(scan->element, scan->at)
                         : sv_place_after((SvPlace){1, 1}, scan->start, scan->at - scan->start);
}

gboolean sv_scan_expected(SvScan *scan, const char *what) {
    if (!sv_scan_peek(scan))
        return sv_scan_fail(scan, "expected %s, but the text ends", what);
    return sv_scan_fail(scan, "expected %s, not \"%.*s\"", what,
                        (int)MIN(strcspn(scan->at, " \t\r\n"), 24), scan->at);
}

char sv_scan_peek(SvScan *scan) {
    while (g_ascii_isspace(*scan->at))
        scan->at++;
    return *scan->at;
}

gboolean sv_scan_take(SvScan *scan, char wanted) {
    gboolean found = sv_scan_peek(scan) == wanted;
    scan->at += found;
    return found;
}

gboolean sv_scan_sees_integer(SvScan *scan) {
    char first = sv_scan_peek(scan);
    return g_ascii_isdigit(scan->at[first == '-' || first == '+']);
}

gboolean sv_scan_integer(SvScan *scan, gint64 *value) {
    *value = 0;
    if (!sv_scan_sees_integer(scan))
        return sv_scan_expected(scan, "a whole number");
    const char *c = scan->at + !g_ascii_isdigit(*scan->at);
    gint64 size = 0;
    for (; g_ascii_isdigit(*c); c++)
        if (size > SV_CSP_FIRST_SYMBOL / 10 ||
            (size = size * 10 + (*c - '0')) >= SV_CSP_FIRST_SYMBOL)
            return sv_fail_at(scan->error, SV_ERROR_LIMIT, sv_scan_place(scan),
                              "this number is too large; the limit is 2^62");
    if (g_ascii_isalpha(*c) || (c[0] == '.' && c[1] != '.'))
        return sv_scan_expected(scan, "a whole number");
    *value = *scan->at == '-' ? -size : size;
    scan->at = c;
    return TRUE;
}

static gsize word_length(SvScan *scan, const char *stops) {
    gsize length = 0;
    for (char c = sv_scan_peek(scan);
         c && !g_ascii_isspace(c) && (g_ascii_isalnum(c) || !strchr(stops, c));)
        c = scan->at[++length];
    return length;
}

char *sv_scan_word(SvScan *scan, const char *stops) {
    gsize length = word_length(scan, stops);
    scan->at += length;
    return g_strndup(scan->at - length, length);
}

gboolean sv_csp_is_identifier(const char *text) {
    const char *c = text;
    while (g_ascii_isalnum(*c) || *c == '_')
        c++;
    return g_ascii_isalpha(*text) && !*c;
}

gboolean sv_scan_value(SvScan *scan, const SvCspProblem *problem, gint64 *value) {
    if (!g_ascii_isalpha(sv_scan_peek(scan)))
        return sv_scan_integer(scan, value);
    SvScan before = *scan;
    g_autofree char *name = sv_scan_word(scan, "(),");
    *value = sv_csp_find_symbol(problem, name);
    return *value || sv_scan_fail(&before, "\"%s\" is not a value of any variable", name);
}

gboolean sv_scan_tuple(SvScan *scan, const SvCspProblem *problem, guint width, gint64 *values) {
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

static gboolean scan_range(SvScan *scan, SvCspProblem *symbols, SvRange *range) {
    sv_scan_peek(scan);
    SvScan before = *scan;
    if (symbols && !sv_scan_sees_integer(scan)) {
        g_autofree char *name = sv_scan_word(scan, ",");
        if (!sv_csp_is_identifier(name))
            return sv_scan_expected(
                &before, "a number, or a name of letters A to Z, digits and underscores");
        range->first = range->last = sv_csp_add_symbol(symbols, name);
        return TRUE;
    }
    if (!sv_scan_integer(scan, &range->first))
        return FALSE;
    range->last = range->first;
    if (sv_scan_peek(scan) != '.' || scan->at[1] != '.')
        return TRUE;
    scan->at += 2;
    return sv_scan_integer(scan, &range->last) &&
           (range->first <= range->last || sv_scan_fail(&before, "this range runs backwards"));
}

SvDomain *sv_scan_domain(SvScan *scan, SvCspProblem *symbols) {
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(SvRange));
    for (SvRange range; sv_scan_peek(scan); sv_scan_take(scan, ',')) {
        if (!scan_range(scan, symbols, &range))
            return NULL;
        g_array_append_val(ranges, range);
    }
    return sv_domain_new((SvRange *)ranges->data, ranges->len);
}

gboolean sv_scan_add_operator(SvScan named_at, GArray *nodes, SvCspOperator op, guint operands) {
    const SvCspOperatorInfo *info = sv_csp_operator_info(op);
    if (operands < info->least_operands || operands > info->most_operands)
        return sv_scan_fail(&named_at, "\"%s\" takes %s%u operand%s, not %u", info->name,
                            info->least_operands < info->most_operands ? "at least " : "",
                            info->least_operands, info->least_operands == 1 ? "" : "s", operands);
    sv_csp_nodes_add(nodes, op, operands, 0);
    return TRUE;
}

typedef struct {
    SvScan *scan;
    GArray *nodes;
    SvResolveName *resolve;
    gpointer data;
    int depth;
} Parser;

static gboolean parse_term(Parser *parser);

// After the opening bracket, to the closing one.
static gboolean parse_operands(Parser *parser, guint *count) {
    if (sv_scan_take(parser->scan, ')'))
        return TRUE;
    do {
        if (!parse_term(parser))
            return FALSE;
        ++*count;
    } while (sv_scan_take(parser->scan, ','));
    return sv_scan_take(parser->scan, ')') || sv_scan_expected(parser->scan, "\",\" or \")\"");
}

static gboolean parse_membership(Parser *parser, guint *count) {
    SvScan *scan = parser->scan;
    *count = 1;
    if (!parse_term(parser))
        return FALSE;
    if (!sv_scan_take(scan, ',') || !sv_scan_peek(scan) || !g_str_has_prefix(scan->at, "set("))
        return sv_scan_expected(scan, "\",set(...)\"");
    scan->at += strlen("set(");
    return parse_operands(parser, count) &&
           (sv_scan_take(scan, ')') || sv_scan_expected(scan, "\")\""));
}

static gboolean parse_name(Parser *parser, SvScan named_at, gsize length) {
    g_autofree char *name = g_strndup(named_at.at, length);
    if (parser->resolve(name, parser->nodes, parser->data))
        return TRUE;
    if (!g_str_equal(name, "true") && !g_str_equal(name, "false"))
        return sv_scan_fail(&named_at, "there is no variable \"%s\"", name);
    sv_csp_nodes_add(parser->nodes, SV_OP_CONSTANT, 0, *name == 't');
    return TRUE;
}

static gboolean parse_term(Parser *parser) {
    SvScan *scan = parser->scan;
    if (sv_scan_sees_integer(scan)) {
        gint64 value;
        gboolean read = sv_scan_integer(scan, &value);
        sv_csp_nodes_add(parser->nodes, SV_OP_CONSTANT, 0, value);
        return read;
    }
    gsize length = word_length(scan, "(),");
    if (length == 0)
        return sv_scan_expected(scan, "a variable, a number or an operator");
    SvScan named_at = *scan;
    scan->at += length;
    if (!sv_scan_take(scan, '('))
        return parse_name(parser, named_at, length);
    SvCspOperator op = sv_csp_operator_named(named_at.at, length);
    if (op == SV_OP_COUNT)
        return sv_fail_at(scan->error, SV_ERROR_UNSUPPORTED, sv_scan_place(&named_at),
                          "the operator \"%.*s\" is not supported", (int)length, named_at.at);
    if (++parser->depth > SV_DEEPEST_EXPRESSION)
        return sv_fail_at(scan->error, SV_ERROR_LIMIT, sv_scan_place(scan),
                          "the expression is nested more than %d deep", SV_DEEPEST_EXPRESSION);
    guint count = 0;
    gboolean parsed = op == SV_OP_IN || op == SV_OP_NOTIN ? parse_membership(parser, &count)
                                                          : parse_operands(parser, &count);
    parser->depth--;
    return parsed && sv_scan_add_operator(named_at, parser->nodes, op, count);
}

gboolean sv_scan_term(SvScan *scan, GArray *nodes, SvResolveName *resolve, gpointer data) {
    return parse_term(&(Parser){scan, nodes, resolve, data});
}
