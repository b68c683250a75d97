#include "engine/csp/infix.h"

#include "engine/csp/check.h"
#include "engine/csp/scan.h"

enum { LOOSEST = 1, NEGATION = 5, COMPARISON = 6, SIGN = 9, TIGHTEST = 11 };

// An operator's first row is how it is written. A spelling comes before any that it starts with.
static const struct {
    const char *spelling;
    SvCspOperator op;
    int level;
} binary[] = {
    {"<->", SV_OP_IFF, 1},     {"iff", SV_OP_IFF, 1},     {"->", SV_OP_IMP, 2},
    {"=>", SV_OP_IMP, 2},      {"implies", SV_OP_IMP, 2}, {"or", SV_OP_OR, 3},
    {"||", SV_OP_OR, 3},       {"xor", SV_OP_XOR, 3},     {"and", SV_OP_AND, 4},
    {"&&", SV_OP_AND, 4},      {"!=", SV_OP_NE, 6},       {"≠", SV_OP_NE, 6},
    {"<>", SV_OP_NE, 6},       {"<=", SV_OP_LE, 6},       {"≤", SV_OP_LE, 6},
    {">=", SV_OP_GE, 6},       {"≥", SV_OP_GE, 6},        {"<", SV_OP_LT, 6},
    {">", SV_OP_GT, 6},        {"=", SV_OP_EQ, 6},        {"in", SV_OP_IN, 6},
    {"notin", SV_OP_NOTIN, 6}, {"+", SV_OP_ADD, 7},       {"-", SV_OP_SUB, 7},
    {"−", SV_OP_SUB, 7},       {"*", SV_OP_MUL, 8},       {"×", SV_OP_MUL, 8},
    {"/", SV_OP_DIV, 8},       {"%", SV_OP_MOD, 8},       {"mod", SV_OP_MOD, 8},
    {"^", SV_OP_POW, 10},
};

typedef struct {
    const SvCspProblem *problem;
    SvScan scan;
    GArray *nodes;
    int depth;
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
           sv_scan_expected(&parser->scan, closing == ')' ? "\",\" or \")\"" : "\",\" or \"}\"");
}

static gboolean parse_name(Parser *parser) {
    SvScan *scan = &parser->scan, named_at = *scan;
    while (is_name_character(*scan->at) || *scan->at == '[' || *scan->at == ']')
        scan->at++;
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

SvCspConstraint *sv_csp_parse_constraint(const SvCspProblem *problem, const char *text,
                                         GError **error) {
    g_autoptr(GArray) nodes = sv_csp_nodes_new();
    Parser parser = {problem, sv_scan_text(text, error), nodes};
    gboolean all_differ =
        (take_spelling(&parser.scan, "allDifferent") || take_spelling(&parser.scan, "alldiff")) &&
        sv_scan_take(&parser.scan, '(');
    guint count = 0;
    if (!(all_differ ? parse_list(&parser, ')', &count) : parse_level(&parser, LOOSEST)) ||
        (sv_scan_peek(&parser.scan) && !sv_scan_expected(&parser.scan, "an operator")))
        return NULL;
    g_autoptr(SvCspConstraint) constraint =
        sv_csp_constraint_new((SvCspDraft){all_differ ? SV_CSP_ALL_DIFFERENT : SV_CSP_EXPRESSION,
                                           (SvCspNode *)nodes->data, nodes->len});
    if (constraint->arity == 0)
        (void)sv_scan_fail(&parser.scan, "a constraint needs a variable");
    else if (!all_differ && constraint->nodes[constraint->node_count - 1].op < SV_OP_LT)
        (void)sv_scan_fail(&parser.scan, "this needs a comparison, such as = or <");
    else if (sv_csp_check_arithmetic(problem, constraint, error))
        return g_steal_pointer(&constraint);
    return NULL;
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
    if (domain && (domain->size == 0 || domain->size > SV_CSP_MOST_VALUES))
        (void)sv_scan_fail(&scan, "give from 1 to %d values", SV_CSP_MOST_VALUES);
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

typedef struct {
    const SvCspProblem *problem;
    const SvCspConstraint *constraint;
    const guint *starts;
    GString *out;
} Printer;

static void print_node(const Printer *printer, guint end, int level);

static void print_list(const Printer *printer, const guint *ends, guint count,
                       const char *separator, int first_level, int level) {
    for (guint i = 0; i < count; i++) {
        g_string_append(printer->out, i ? separator : "");
        print_node(printer, ends[i], i ? level : first_level);
    }
}

// Brackets go round whatever binds less tightly than `level`.
static void print_node(const Printer *printer, guint end, int level) {
    const SvCspNode *node = &printer->constraint->nodes[end];
    GString *out = printer->out;
    if (node->op == SV_OP_VARIABLE) {
        g_string_append(
            out, sv_csp_variable(printer->problem, printer->constraint->scope[node->value])->name);
        return;
    }
    g_autofree guint *ends = sv_csp_operand_ends(printer->constraint, printer->starts, end);
    gsize i = 0;
    while (i < G_N_ELEMENTS(binary) && binary[i].op != node->op)
        i++;
    gboolean takes_set = node->op == SV_OP_IN || node->op == SV_OP_NOTIN;
    gboolean chains = node->op == SV_OP_ADD || node->op == SV_OP_MUL || node->op == SV_OP_AND ||
                      node->op == SV_OP_OR;
    gboolean is_infix = i < G_N_ELEMENTS(binary) &&
                        (takes_set || node->operands == 2 || (chains && node->operands > 2));
    int own = is_infix ? binary[i].level
              : node->op == SV_OP_NEG || (node->op == SV_OP_CONSTANT && node->value < 0) ? SIGN
              : node->op == SV_OP_NOT                                                    ? NEGATION
                                                                                         : TIGHTEST;
    g_string_append(out, own < level ? "(" : "");
    if (node->op == SV_OP_CONSTANT) {
        sv_csp_append_value(out, printer->problem, node->value);
    } else if (takes_set) {
        print_node(printer, ends[0], own + 1);
        g_string_append_printf(out, " %s {", binary[i].spelling);
        print_list(printer, ends + 1, node->operands - 1, ", ", LOOSEST, LOOSEST);
        g_string_append_c(out, '}');
    } else if (is_infix) {
        g_autofree char *separator = g_strdup_printf(" %s ", binary[i].spelling);
        print_list(printer, ends, node->operands, separator,
                   own + (own == COMPARISON || node->op == SV_OP_POW || node->op == SV_OP_IMP),
                   own + 1);
    } else if (own != TIGHTEST) {
        g_string_append(out, node->op == SV_OP_NEG ? "-" : "not ");
        print_node(printer, ends[0], TIGHTEST);
    } else {
        g_string_append_printf(out, "%s(", sv_csp_operator_info(node->op)->name);
        print_list(printer, ends, node->operands, ", ", LOOSEST, LOOSEST);
        g_string_append_c(out, ')');
    }
    g_string_append(out, own < level ? ")" : "");
}

gboolean sv_csp_is_typable(const SvCspConstraint *constraint) {
    return !constraint->table && constraint->width == 1;
}

char *sv_csp_describe(const SvCspProblem *problem, const SvCspConstraint *constraint) {
    g_autofree guint *starts = sv_csp_subtree_starts(constraint);
    g_autofree guint *ends = sv_csp_term_starts(constraint);
    for (guint i = 0; i < constraint->term_count; i++)
        ends[i] = ends[i + 1] - 1;
    Printer printer = {problem, constraint, starts,
                       g_string_new(constraint->kind == SV_CSP_TABLE           ? "table("
                                    : constraint->kind == SV_CSP_ALL_DIFFERENT ? "allDifferent("
                                                                               : "")};
    print_list(&printer, ends, constraint->term_count, ", ", LOOSEST, LOOSEST);
    g_string_append(printer.out, constraint->kind == SV_CSP_EXPRESSION ? "" : ")");
    if (constraint->kind == SV_CSP_TABLE)
        g_string_append_printf(printer.out, " with %zu %s tuples", constraint->table->rows,
                               constraint->table->conflicts ? "forbidden" : "allowed");
    else if (!sv_csp_is_typable(constraint))
        g_string_append(printer.out, constraint->table ? ", with exceptions" : ", as lists");
    return g_string_free(printer.out, FALSE);
}
