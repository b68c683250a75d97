// Constraints and objectives as people would type them.
#include "engine/csp/infix_operators.h"

enum { MOST_PRINTED_CELLS = 300 };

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
    const SvCspPart *condition = sv_csp_part(constraint, SV_PART_CONDITION);
    switch (constraint->kind) {
    case SV_CSP_EXPRESSION: return TRUE;
    case SV_CSP_TABLE:
        return constraint->table->width > 1 &&
               constraint->table->rows * constraint->table->width <= MOST_PRINTED_CELLS;
    case SV_CSP_ALL_DIFFERENT: return !constraint->table && constraint->width == 1;
    case SV_CSP_SUM: return !condition || condition->op < SV_OP_IN;
    case SV_CSP_ELEMENT:
        return condition->op < SV_OP_IN && sv_csp_part(constraint, SV_PART_LIST) &&
               sv_csp_part(constraint, SV_PART_INDEX);
    default: return FALSE;
    }
}

static void print_part(const Printer *printer, const guint *ends, const SvCspPart *part,
                       const char *before, const char *after) {
    const SvCspPart *factors =
        part->role == SV_PART_LIST ? sv_csp_part(printer->constraint, SV_PART_COEFFS) : NULL;
    g_string_append(printer->out, before);
    for (guint i = 0; i < part->count; i++) {
        SvCspNode factor = printer->constraint->nodes[ends[(factors ? factors : part)->first + i]];
        gboolean is_scaled = factors && (factor.op != SV_OP_CONSTANT || factor.value != 1);
        g_string_append(printer->out, i ? ", " : "");
        if (is_scaled)
            print_node(printer, ends[factors->first + i], SIGN);
        g_string_append(printer->out, is_scaled ? " * " : "");
        print_node(printer, ends[part->first + i], is_scaled ? SIGN : COMPARISON + 1);
    }
    g_string_append(printer->out, after);
}

static void print_condition(const Printer *printer, const guint *ends, const SvCspPart *condition) {
    gsize i = 0;
    while (binary[i].op != condition->op)
        i++;
    g_string_append_printf(printer->out, " %s ", binary[i].spelling);
    for (guint term = 0; term < condition->count; term++) {
        g_string_append(printer->out, term % 2 ? ".." : term ? ", " : "");
        print_node(printer, ends[condition->first + term], COMPARISON + 1);
    }
}

static void print_global(const Printer *printer, const guint *ends) {
    const SvCspConstraint *global = printer->constraint;
    const SvCspPart *list = sv_csp_part(global, SV_PART_LIST),
                    *condition = sv_csp_part(global, SV_PART_CONDITION);
    if (global->kind == SV_CSP_ELEMENT && sv_csp_is_typable(global)) {
        print_part(printer, ends, list, "[", "]");
        print_part(printer, ends, sv_csp_part(global, SV_PART_INDEX), "[", "");
        if (list->start)
            g_string_append_printf(printer->out, " %c %" G_GINT64_FORMAT,
                                   list->start > 0 ? '-' : '+', ABS(list->start));
        g_string_append_c(printer->out, ']');
    } else {
        g_string_append(printer->out, sv_csp_kind_name(global->kind));
        for (const SvCspPart *part = global->parts; part < global->parts + global->part_count;
             part++)
            if (part->count && part->role != SV_PART_CONDITION && part->role != SV_PART_COEFFS &&
                part->role != SV_PART_START && part->role != SV_PART_FINAL)
                print_part(printer, ends, part, part == global->parts ? "(" : "; ", "");
        g_string_append(printer->out, global->parts->count ? ")" : "()");
    }
    if (condition)
        print_condition(printer, ends, condition);
}

static void print_rows(const Printer *printer, const SvCspTable *table) {
    g_string_append(printer->out, table->conflicts ? " notin {" : " in {");
    for (gsize i = 0; i < table->rows * table->width; i++)
        sv_csp_append_value(g_string_append(printer->out, i % table->width ? ", "
                                                          : i              ? "), ("
                                                                           : "("),
                            printer->problem, table->values[i]);
    g_string_append(printer->out, table->rows ? ")}" : "}");
}

char *sv_csp_describe(const SvCspProblem *problem, const SvCspConstraint *constraint) {
    g_autofree guint *starts = sv_csp_subtree_starts(constraint);
    g_autofree guint *ends = sv_csp_term_starts(constraint);
    for (guint i = 0; i < constraint->term_count; i++)
        ends[i] = ends[i + 1] - 1;
    SvCspKind kind = constraint->kind;
    gboolean is_typable = sv_csp_is_typable(constraint);
    Printer printer = {problem, constraint, starts,
                       g_string_new(kind == SV_CSP_TABLE           ? (is_typable ? "(" : "table(")
                                    : kind == SV_CSP_ALL_DIFFERENT ? "allDifferent("
                                                                   : "")};
    if (kind > SV_CSP_ALL_DIFFERENT) {
        print_global(&printer, ends);
        return g_string_free(printer.out, FALSE);
    }
    print_list(&printer, ends, constraint->term_count, ", ", LOOSEST, LOOSEST);
    g_string_append(printer.out, kind == SV_CSP_EXPRESSION ? "" : ")");
    if (kind == SV_CSP_TABLE && is_typable)
        print_rows(&printer, constraint->table);
    else if (kind == SV_CSP_TABLE)
        g_string_append_printf(printer.out, " with %zu %s tuples", constraint->table->rows,
                               constraint->table->conflicts ? "forbidden" : "allowed");
    else if (!is_typable)
        g_string_append(printer.out, constraint->table ? ", with exceptions" : ", as lists");
    return g_string_free(printer.out, FALSE);
}

char *sv_csp_describe_objective(const SvCspProblem *problem) {
    g_autofree char *what =
        problem->objective ? sv_csp_describe(problem, problem->objective) : NULL;
    return what ? g_strconcat(problem->maximises ? "maximize " : "minimize ", what, NULL)
                : g_strdup("");
}
