// Reading what people type.
#include "engine/csp/infix_operators.h"

#include "engine/csp/ranges.h"
#include "engine/csp/scan.h"

typedef struct {
    const SvCspProblem *problem;
    SvScan scan;
    GArray *nodes;
    int depth;
    SvCspPart parts[3];
    SvCspDraft draft;
} Parser;

static gboolean is_name_character(char c) {
    return g_ascii_isalnum(c) || c == '_';
}

static gboolean take_spelling(SvScan *scan, const char *spelling) {
    gsize length = strlen(spelling);
    sv_scan_peek(scan);
    gboolean found = g_ascii_strncasecmp(scan->at, spelling, length) == 0 &&
                     !(g_ascii_isalpha(*spelling) && is_name_character(scan->at[length]));
    scan->at += found ? length : 0;
    return found;
}

static gboolean parse_level(Parser *parser, int level);

static gboolean parse_list(Parser *parser, char closing, guint *count) {
    if (sv_scan_take(&parser->scan, closing))
        return TRUE;
    do {
        if (!parse_level(parser, LOOSEST))
            return FALSE;
        ++*count;
    } while (sv_scan_take(&parser->scan, ','));
    return sv_scan_take(&parser->scan, closing) ||
           sv_scan_expected(&parser->scan, "a comma or the closing bracket");
}

static gboolean parse_name(Parser *parser) {
    SvScan *scan = &parser->scan, named_at = *scan;
    for (int depth = 0;
         is_name_character(*scan->at) || *scan->at == '[' || (*scan->at == ']' && depth > 0);
         scan->at++)
        depth += (*scan->at == '[') - (*scan->at == ']');
    g_autofree char *name = g_strndup(named_at.at, scan->at - named_at.at);
    if (!*name)
        return sv_scan_expected(scan, "a variable or a number");
    if (sv_scan_take(scan, '(')) {
        SvCspOperator op = sv_csp_operator_named(name, strlen(name));
        guint count = 0;
        if (op == SV_OP_COUNT)
            return sv_scan_fail(&named_at, "there is no function \"%s\"", name);
        return parse_list(parser, ')', &count) &&
               sv_scan_add_operator(named_at, parser->nodes, op, count);
    }
    int variable = sv_csp_find_variable(parser->problem, name);
    gint64 symbol = sv_csp_find_symbol(parser->problem, name);
    if (variable < 0 && !symbol)
        return sv_scan_fail(&named_at, "there is no variable or value \"%s\"", name);
    sv_csp_nodes_add(parser->nodes, variable < 0 ? SV_OP_CONSTANT : SV_OP_VARIABLE, 0,
                     variable < 0 ? symbol : variable);
    return TRUE;
}

static gboolean parse_operand(Parser *parser) {
    SvScan *scan = &parser->scan;
    gboolean negates = take_spelling(scan, "not") || take_spelling(scan, "!");
    if (negates || take_spelling(scan, "-") || take_spelling(scan, "−")) {
        gboolean parsed = parse_level(parser, negates ? NEGATION : SIGN);
        sv_csp_nodes_add(parser->nodes, negates ? SV_OP_NOT : SV_OP_NEG, 1, 0);
        return parsed;
    }
    if (sv_scan_take(scan, '('))
        return parse_level(parser, LOOSEST) &&
               (sv_scan_take(scan, ')') || sv_scan_expected(scan, "\")\""));
    if (!sv_scan_sees_integer(scan))
        return parse_name(parser);
    gint64 value;
    gboolean read = sv_scan_integer(scan, &value);
    sv_csp_nodes_add(parser->nodes, SV_OP_CONSTANT, 0, value);
    return read;
}

static gboolean parse_level(Parser *parser, int level) {
    SvScan *scan = &parser->scan;
    if (++parser->depth > SV_DEEPEST_EXPRESSION || parser->nodes->len > 10 * SV_DEEPEST_EXPRESSION)
        return sv_scan_fail(scan, "the expression is too long");
    if (!parse_operand(parser))
        return FALSE;
    for (gboolean has_compared = FALSE;;) {
        sv_scan_peek(scan);
        SvScan before = *scan;
        gsize i = 0;
        while (i < G_N_ELEMENTS(binary) && !take_spelling(scan, binary[i].spelling))
            i++;
        if (i == G_N_ELEMENTS(binary) || binary[i].level < level) {
            *scan = before;
            parser->depth--;
            return TRUE;
        }
        SvCspOperator op = binary[i].op;
        if (has_compared && binary[i].level == COMPARISON)
            return sv_scan_fail(&before, "join two comparisons with \"and\"");
        has_compared = binary[i].level == COMPARISON;
        scan->at += op == SV_OP_EQ && *scan->at == '=';
        gboolean takes_set = op == SV_OP_IN || op == SV_OP_NOTIN;
        guint operands = takes_set ? 1 : 2;
        if (takes_set
                ? !(sv_scan_take(scan, '{') || sv_scan_expected(scan, "a set such as {1, 2}")) ||
                      !parse_list(parser, '}', &operands)
                : !parse_level(parser, binary[i].level + (op != SV_OP_POW && op != SV_OP_IMP)))
            return FALSE;
        sv_csp_nodes_add(parser->nodes, op, operands, 0);
    }
}

static gboolean take_call(SvScan *scan, const char *name) {
    SvScan before = *scan;
    gboolean found = take_spelling(scan, name) && sv_scan_take(scan, '(');
    *scan = found ? *scan : before;
    return found;
}

static gboolean parse_part(Parser *parser, SvCspKind kind, SvCspRole role, char closing) {
    SvCspPart *part = parser->parts + parser->draft.part_count++;
    *part =
        (SvCspPart){role, part == parser->parts ? 0 : part[-1].first + part[-1].count, !closing, 1};
    parser->draft.kind = kind;
    return closing ? parse_list(parser, closing, &part->count)
                   : parse_level(parser, COMPARISON + 1);
}

static gboolean parse_condition(Parser *parser) {
    for (gsize i = 0; i < G_N_ELEMENTS(binary); i++) {
        if (binary[i].op < SV_OP_LT || binary[i].op > SV_OP_NE ||
            !take_spelling(&parser->scan, binary[i].spelling))
            continue;
        parser->scan.at += binary[i].op == SV_OP_EQ && *parser->scan.at == '=';
        gboolean parsed = parse_part(parser, parser->draft.kind, SV_PART_CONDITION, 0);
        parser->parts[parser->draft.part_count - 1].op = binary[i].op;
        return parsed;
    }
    return sv_scan_expected(&parser->scan, "a comparison, such as = or <");
}

// "[a, b, c][i] = v", after its first bracket.
static gboolean parse_element(Parser *parser) {
    return parse_part(parser, SV_CSP_ELEMENT, SV_PART_LIST, ']') &&
           (sv_scan_take(&parser->scan, '[') ||
            sv_scan_expected(&parser->scan, "an index such as [i]")) &&
           parse_part(parser, SV_CSP_ELEMENT, SV_PART_INDEX, 0) &&
           (sv_scan_take(&parser->scan, ']') || sv_scan_expected(&parser->scan, "\"]\"")) &&
           parse_condition(parser);
}

// "(a, b) in {(1, 2), (3, *)}", after its first bracket.
static gboolean parse_table(Parser *parser) {
    SvScan *scan = &parser->scan;
    guint width = 0;
    if (!parse_list(parser, ')', &width))
        return FALSE;
    gboolean conflicts = take_spelling(scan, "notin");
    if (width != parser->nodes->len)
        return sv_scan_fail(scan, "a table cannot be put on expressions");
    if (!(conflicts || take_spelling(scan, "in")) || !sv_scan_take(scan, '{'))
        return sv_scan_expected(scan, "rows such as in {(1, 2), (3, 4)}");
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(gint64));
    for (; !sv_scan_take(scan, '}'); sv_scan_take(scan, ','))
        if (!sv_scan_tuple(scan, parser->problem, width,
                           &g_array_index(g_array_set_size(values, values->len + width), gint64,
                                          values->len - width)))
            return FALSE;
    parser->draft = (SvCspDraft){
        SV_CSP_TABLE,
        .table = sv_csp_table_new((gint64 *)values->data, values->len / width, width, conflicts)};
    return TRUE;
}

static gboolean parse_rule(Parser *parser) {
    SvScan *scan = &parser->scan;
    if (take_call(scan, "allDifferent") || take_call(scan, "alldiff")) {
        parser->draft.kind = SV_CSP_ALL_DIFFERENT;
        return parse_list(parser, ')', &(guint){});
    }
    if (take_call(scan, "sum"))
        return parse_part(parser, SV_CSP_SUM, SV_PART_LIST, ')') && parse_condition(parser);
    if (sv_scan_take(scan, '['))
        return parse_element(parser);
    return g_regex_match_simple("^\\([^(){]*,", scan->at, 0, 0) && sv_scan_take(scan, '(')
               ? parse_table(parser)
               : parse_level(parser, LOOSEST);
}

static SvCspConstraint *finish(Parser *parser, gboolean parsed) {
    g_autoptr(SvCspTable) table = parser->draft.table;
    if (!parsed || (sv_scan_peek(&parser->scan) && !sv_scan_expected(&parser->scan, "an operator")))
        return NULL;
    parser->draft.nodes = (SvCspNode *)parser->nodes->data;
    parser->draft.node_count = parser->nodes->len;
    parser->draft.parts = parser->parts;
    g_autoptr(SvCspConstraint) constraint = sv_csp_constraint_new(parser->draft);
    if (constraint->arity == 0)
        (void)sv_scan_fail(&parser->scan, "this needs a variable");
    return constraint->arity &&
                   sv_csp_check_arithmetic(parser->problem, constraint, parser->scan.error)
               ? g_steal_pointer(&constraint)
               : NULL;
}

SvCspConstraint *sv_csp_parse_constraint(const SvCspProblem *problem, const char *text,
                                         GError **error) {
    g_autoptr(GArray) nodes = sv_csp_nodes_new();
    Parser parser = {problem, sv_scan_text(text, error), nodes};
    gboolean parsed = parse_rule(&parser);
    if (parsed && parser.draft.kind == SV_CSP_EXPRESSION && !sv_scan_peek(&parser.scan) &&
        g_array_index(nodes, SvCspNode, nodes->len - 1).op < SV_OP_LT)
        parsed = sv_scan_fail(&parser.scan, "this needs a comparison, such as = or <");
    return finish(&parser, parsed);
}

gboolean sv_csp_parse_objective(SvCspProblem *problem, const char *text, GError **error) {
    static const SvCspKind listed[] = {SV_CSP_SUM, SV_CSP_N_VALUES, SV_CSP_MINIMUM, SV_CSP_MAXIMUM};
    g_autoptr(GArray) nodes = sv_csp_nodes_new();
    Parser parser = {problem, sv_scan_text(text, error), nodes};
    gboolean maximises =
        take_spelling(&parser.scan, "maximize") || take_spelling(&parser.scan, "maximise");
    if (!maximises && !take_spelling(&parser.scan, "minimize") &&
        !take_spelling(&parser.scan, "minimise") && sv_scan_peek(&parser.scan))
        return sv_scan_expected(&parser.scan, "minimize or maximize");
    gsize i = 0;
    while (i < G_N_ELEMENTS(listed) && !take_call(&parser.scan, sv_csp_kind_name(listed[i])))
        i++;
    SvCspConstraint *objective =
        *text ? finish(&parser, i < G_N_ELEMENTS(listed)
                                    ? parse_part(&parser, listed[i], SV_PART_LIST, ')')
                                    : parse_level(&parser, LOOSEST))
              : NULL;
    if (objective || !*text)
        sv_csp_set_objective(problem, objective, maximises);
    return objective || !*text;
}

SvDomain *sv_csp_parse_domain(SvCspProblem *problem, const char *text, GError **error) {
    g_autofree char *bare = g_strdelimit(g_strdup(text), "{}", ' ');
    SvScan scan = sv_scan_text(bare, error);
    if (g_regex_match_simple("\\d-\\d", bare, 0, 0)) {
        (void)sv_scan_fail(&scan, "write a range with two dots, as in 1..9");
        return NULL;
    }
    g_autoptr(SvDomain) domain = sv_scan_domain(&scan, problem);
    for (guint i = 0; domain && i < problem->symbols->len; i++) {
        if (sv_domain_index(domain, SV_CSP_FIRST_SYMBOL + i) >= 0 &&
            sv_csp_find_variable(problem, problem->symbols->pdata[i]) >= 0) {
            (void)sv_scan_fail(&scan, "\"%s\" is the name of a variable",
                               (char *)problem->symbols->pdata[i]);
            return NULL;
        }
    }
    if (domain && domain->size == 0)
        (void)sv_scan_fail(&scan, "give at least one value");
    else if (domain && sv_domain_is_symbolic(domain) &&
             domain->ranges[0].first < SV_CSP_FIRST_SYMBOL)
        (void)sv_scan_fail(&scan, "give either numbers or names, not both");
    else
        return g_steal_pointer(&domain);
    return NULL;
}

gboolean sv_csp_check_name(const SvCspProblem *problem, int self, const char *name,
                           GError **error) {
    int owner = sv_csp_find_variable(problem, name);
    if (owner >= 0)
        return owner == self ||
               sv_fail(error, SV_ERROR_INPUT, "another variable is called %s", name);
    if (!sv_csp_is_identifier(name))
        return sv_fail(error, SV_ERROR_INPUT,
                       "a name has letters A to Z, digits and _, and starts with a letter");
    gboolean is_taken = sv_csp_find_symbol(problem, name) ||
                        sv_csp_operator_named(name, strlen(name)) != SV_OP_COUNT ||
                        g_ascii_strcasecmp(name, "not") == 0;
    for (guint i = 0; i < problem->arrays->len; i++)
        is_taken |= g_str_equal(g_array_index(problem->arrays, SvCspArray, i).name, name);
    return !is_taken || sv_fail(error, SV_ERROR_INPUT,
                                "%s already names a value, an array or an operator", name);
}
