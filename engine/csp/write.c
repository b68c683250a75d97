// Writing XCSP3.
#include "engine/core/output.h"
#include "engine/csp/readers.h"

typedef struct {
    const SvCspProblem *problem;
    GString *out;
    GPtrArray *names, *array_names; // as XCSP3 allows them
} Writer;

// The name itself if XCSP3 allows it, and otherwise the nearest that is not taken. `taken` counts
// how often each was wanted.
static char *legal_name(const char *name, GHashTable *taken) {
    if (sv_csp_is_identifier(name))
        return g_strdup(name);
    g_autofree char *plain =
        g_strcanon(g_str_to_ascii(name, "C"), G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
    g_autofree char *stem = g_strconcat(g_ascii_isalpha(*plain) ? "" : "v", plain, NULL);
    char *legal = g_strdup(stem);
    guint tries = GPOINTER_TO_UINT(g_hash_table_lookup(taken, stem));
    while (g_hash_table_contains(taken, legal)) {
        g_free(legal);
        legal = g_strdup_printf("%s_%u", stem, ++tries + 1);
    }
    g_hash_table_insert(taken, g_strdup(legal), NULL);
    g_hash_table_insert(taken, g_steal_pointer(&stem), GUINT_TO_POINTER(tries));
    return legal;
}

static void choose_names(Writer *writer) {
    const SvCspProblem *problem = writer->problem;
    const SvCspArray *arrays = (const SvCspArray *)problem->arrays->data;
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < problem->variables->len; i++)
        if (sv_csp_variable(problem, i)->array < 0)
            g_hash_table_insert(taken, g_strdup(sv_csp_variable(problem, i)->name), NULL);
    for (guint i = 0; i < problem->symbols->len; i++)
        g_hash_table_insert(taken, g_strdup(problem->symbols->pdata[i]), NULL);
    for (guint i = 0; i < problem->arrays->len; i++)
        g_hash_table_insert(taken, g_strdup(arrays[i].name), NULL);
    for (guint i = 0; i < problem->arrays->len; i++)
        g_ptr_array_add(writer->array_names, legal_name(arrays[i].name, taken));
    for (guint i = 0; i < problem->variables->len; i++) {
        const SvCspVar *variable = sv_csp_variable(problem, i);
        g_ptr_array_add(writer->names,
                        variable->array < 0
                            ? legal_name(variable->name, taken)
                            : g_strconcat(writer->array_names->pdata[variable->array],
                                          variable->name + strlen(arrays[variable->array].name),
                                          NULL));
    }
}

static const char *type_of(const SvDomain *domain) {
    return sv_domain_is_symbolic(domain) ? " type=\"symbolic\"" : "";
}

static void write_domain(Writer *writer, const SvDomain *domain, const char *closing_tag) {
    sv_csp_append_domain(g_string_append(writer->out, "> "), writer->problem, domain);
    g_string_append_printf(writer->out, " </%s>\n", closing_tag);
}

// `members` are the variables of the array's cells.
static void write_array(Writer *writer, int index, const GArray *members) {
    const SvCspArray *array = &g_array_index(writer->problem->arrays, SvCspArray, index);
    g_autoptr(GHashTable) cells_by_domain = g_hash_table_new(sv_domain_hash, sv_domain_equal);
    g_autoptr(GPtrArray) domains = g_ptr_array_new();
    const char *type = "";
    for (guint i = 0; i < members->len; i++) {
        guint member = g_array_index(members, guint, i);
        const SvCspVar *cell = sv_csp_variable(writer->problem, member);
        GString *names = g_hash_table_lookup(cells_by_domain, cell->domain);
        if (!names) {
            g_hash_table_insert(cells_by_domain, cell->domain, names = g_string_new(NULL));
            g_ptr_array_add(domains, cell->domain);
        }
        g_string_append(names, names->len ? " " : "");
        g_string_append(names, writer->names->pdata[member]);
        type = *type ? type : type_of(cell->domain);
    }
    gsize cells = 1;
    g_string_append_printf(writer->out, "    <array id=\"%s\"%s size=\"",
                           (char *)writer->array_names->pdata[index], type);
    for (guint d = 0; d < array->dimensions; cells *= array->sizes[d++])
        g_string_append_printf(writer->out, "[%u]", array->sizes[d]);
    gboolean uniform = domains->len == 1 && members->len == cells;
    g_string_append(writer->out, uniform ? "\"" : "\">\n");
    for (guint i = 0; i < domains->len; i++) {
        g_autoptr(GString) names = g_hash_table_lookup(cells_by_domain, domains->pdata[i]);
        if (!uniform)
            g_string_append_printf(writer->out, "      <domain for=\"%s\"", names->str);
        write_domain(writer, domains->pdata[i], uniform ? "array" : "domain");
    }
    g_string_append(writer->out, uniform ? "" : "    </array>\n");
}

static void write_variables(Writer *writer) {
    const SvCspProblem *problem = writer->problem;
    g_autoptr(GPtrArray) members = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    while (members->len < problem->arrays->len)
        g_ptr_array_add(members, g_array_new(FALSE, FALSE, sizeof(guint)));
    for (guint i = 0; i < problem->variables->len; i++)
        if (sv_csp_variable(problem, i)->array >= 0)
            g_array_append_val(members->pdata[sv_csp_variable(problem, i)->array], i);
    for (guint i = 0; i < problem->variables->len; i++) {
        const SvCspVar *variable = sv_csp_variable(problem, i);
        if (variable->array < 0) {
            g_string_append_printf(writer->out, "    <var id=\"%s\"%s",
                                   (char *)writer->names->pdata[i], type_of(variable->domain));
            write_domain(writer, variable->domain, "var");
        } else if (g_array_index((GArray *)members->pdata[variable->array], guint, 0) == i) {
            write_array(writer, variable->array, members->pdata[variable->array]);
        }
    }
}

// Writes the operand that ends at `end`; `starts` has where each node's own subtree starts.
static void write_node(Writer *writer, const SvCspConstraint *constraint, const guint *starts,
                       guint end) {
    const SvCspNode *node = &constraint->nodes[end];
    if (node->op == SV_OP_VARIABLE) {
        g_string_append(writer->out, writer->names->pdata[constraint->scope[node->value]]);
        return;
    }
    if (node->op == SV_OP_CONSTANT) {
        sv_csp_append_value(writer->out, writer->problem, node->value);
        return;
    }
    g_autofree guint *ends = sv_csp_operand_ends(constraint, starts, end);
    gboolean has_set = node->op == SV_OP_IN || node->op == SV_OP_NOTIN;
    g_string_append_printf(writer->out, "%s(", sv_csp_operator_info(node->op)->name);
    for (guint i = 0; i < node->operands; i++) {
        g_string_append(writer->out, i > (guint)has_set ? "," : "");
        write_node(writer, constraint, starts, ends[i]);
        g_string_append(writer->out, has_set && i == 0 ? ",set(" : "");
    }
    g_string_append(writer->out, has_set ? "))" : ")");
}

// Each list of `length` terms goes between the tags.
static void write_terms(Writer *writer, const SvCspConstraint *constraint, guint length,
                        const char *opening, const char *closing) {
    g_autofree guint *terms = sv_csp_term_starts(constraint);
    g_autofree guint *starts = sv_csp_subtree_starts(constraint);
    for (guint i = 0; i < constraint->term_count; i++) {
        g_string_append_c(g_string_append(writer->out, i % length ? "" : opening), ' ');
        write_node(writer, constraint, starts, terms[i + 1] - 1);
        if ((i + 1) % length == 0)
            g_string_append_printf(writer->out, " %s\n", closing);
    }
}

static void write_tuples(Writer *writer, const SvCspTable *table, const char *tag) {
    gboolean plain = table->width == 1 && !table->starred;
    g_string_append_printf(writer->out, "      <%s> ", tag);
    for (gsize i = 0; i < table->rows * table->width; i++) {
        if (!plain || i)
            g_string_append_c(writer->out, plain ? ' ' : i % table->width ? ',' : '(');
        sv_csp_append_value(writer->out, writer->problem, table->values[i]);
        if (!plain && (i + 1) % table->width == 0)
            g_string_append_c(writer->out, ')');
    }
    g_string_append_printf(writer->out, " </%s>\n", tag);
}

typedef struct {
    Writer *writer;
    const SvCspConstraint *constraint;
    const guint *terms, *starts;
} Global;

static void write_item(const Global *global, const char *before, guint term) {
    g_string_append(global->writer->out, before);
    write_node(global->writer, global->constraint, global->starts, global->terms[term + 1] - 1);
}

// A range whose ends are alike is one item.
static void write_range(const Global *global, const char *before, guint term) {
    const SvCspNode *last = global->constraint->nodes + global->terms[term + 1];
    write_item(global, before, term);
    if (last[-1].op == SV_OP_CONSTANT && last->op == SV_OP_CONSTANT &&
        last[-1].value != last->value)
        write_item(global, "..", term + 1);
}

static void write_condition(const Global *global, const SvCspPart *part) {
    GString *out = global->writer->out;
    g_string_append_printf(out, " (%s,", sv_csp_operator_info(part->op)->name);
    if (part->op != SV_OP_IN && part->op != SV_OP_NOTIN) {
        write_item(global, "", part->first);
    } else if (part->count == 2) {
        write_item(global, "", part->first);
        write_item(global, "..", part->first + 1);
    } else {
        g_string_append_c(out, '{');
        for (guint i = 0; i < part->count; i += 2)
            write_range(global, i ? "," : "", part->first + i);
        g_string_append_c(out, '}');
    }
    g_string_append_c(out, ')');
}

static void write_contents(const Global *global, const SvCspPart *part) {
    gboolean has_rows = part->role == SV_PART_MATRIX || part->width > 1;
    if (part->role == SV_PART_OPERATOR)
        g_string_append_printf(global->writer->out, " %s", sv_csp_operator_info(part->op)->name);
    for (guint i = 0; i < part->count; i++) {
        if (part->role == SV_PART_OCCURS)
            write_range(global, " ", part->first + i++);
        else
            write_item(global,
                       has_rows ? (i % part->width ? ","
                                   : i             ? ")("
                                                   : " (")
                       : part->role == SV_PART_START || part->role == SV_PART_FINAL ? " q"
                                                                                    : " ",
                       part->first + i);
    }
    g_string_append(global->writer->out, has_rows ? ")" : "");
}

static void write_part(const Global *global, const SvCspPart *part) {
    GString *out = global->writer->out;
    SvCspKind kind = global->constraint->kind;
    gboolean is_condition = part->role == SV_PART_CONDITION, is_listed = is_condition && part->flag;
    const char *tag = is_listed ? "conditions"
                      : is_condition && kind == SV_CSP_ELEMENT && part->op == SV_OP_EQ
                          ? "value"
                          : sv_csp_role_name(part->role);
    if (is_listed && part != sv_csp_part(global->constraint, SV_PART_CONDITION))
        return;
    g_string_append_printf(out, "      <%s", tag);
    if (part->start)
        g_string_append_printf(out, " start%sIndex=\"%" G_GINT64_FORMAT "\"",
                               part->role == SV_PART_MATRIX ? "Row" : "", part->start);
    if (part->column_start)
        g_string_append_printf(out, " startColIndex=\"%" G_GINT64_FORMAT "\"", part->column_start);
    g_string_append(out, part->role != SV_PART_VALUES || !part->flag ? ">"
                         : kind == SV_CSP_PRECEDENCE                 ? " covered=\"true\">"
                                                                     : " closed=\"true\">");
    if (g_str_has_prefix(tag, "condition"))
        for (; part; part = is_listed ? sv_csp_next_part(global->constraint, part) : NULL)
            write_condition(global, part);
    else
        write_contents(global, part);
    g_string_append_printf(out, " </%s>\n", tag);
}

static void write_transitions(Writer *writer, const SvCspTable *moves) {
    g_string_append(writer->out, "      <transitions> ");
    for (const gint64 *move = moves->values; move < moves->values + 3 * moves->rows; move += 3) {
        sv_append_integer(g_string_append(writer->out, "(q"), move[0]);
        sv_csp_append_value(g_string_append_c(writer->out, ','), writer->problem, move[1]);
        sv_append_integer(g_string_append(writer->out, ",q"), move[2]);
        g_string_append_c(writer->out, ')');
    }
    g_string_append(writer->out, " </transitions>\n");
}

static void write_parts(Writer *writer, const SvCspConstraint *constraint) {
    g_autofree guint *terms = sv_csp_term_starts(constraint);
    g_autofree guint *starts = sv_csp_subtree_starts(constraint);
    for (guint i = 0; i < constraint->part_count; i++) {
        write_part(&(Global){writer, constraint, terms, starts}, &constraint->parts[i]);
        if (i == 0 && constraint->table)
            write_transitions(writer, constraint->table);
    }
}

static void write_objective(Writer *writer) {
    const SvCspConstraint *objective = writer->problem->objective;
    const char *tag = writer->problem->maximises ? "maximize" : "minimize";
    g_string_append_printf(writer->out, "  <objectives>\n    <%s", tag);
    if (objective->kind == SV_CSP_EXPRESSION) {
        write_terms(writer, objective, 1, ">", "");
    } else {
        g_string_append_printf(writer->out, " type=\"%s\">\n", sv_csp_kind_name(objective->kind));
        write_parts(writer, objective);
    }
    g_string_append_printf(writer->out, "    </%s>\n  </objectives>\n", tag);
}

static void write_constraint(Writer *writer, const SvCspConstraint *constraint) {
    const SvCspTable *table = constraint->table;
    guint terms = constraint->term_count;
    if (constraint->kind == SV_CSP_EXPRESSION) {
        write_terms(writer, constraint, 1, "    <intension>", "</intension>");
    } else if (constraint->kind > SV_CSP_ALL_DIFFERENT) {
        const SvCspPart *origins = sv_csp_part(constraint, SV_PART_ORIGINS);
        g_string_append_printf(writer->out, "    <%s%s>\n", sv_csp_kind_name(constraint->kind),
                               origins && origins->flag ? " zeroIgnored=\"false\"" : "");
        write_parts(writer, constraint);
        g_string_append_printf(writer->out, "    </%s>\n", sv_csp_kind_name(constraint->kind));
    } else if (terms == 0) {
        g_string_append(writer->out, "    <allDifferent/>\n");
    } else if (constraint->kind == SV_CSP_ALL_DIFFERENT && constraint->width == 1 && !table) {
        write_terms(writer, constraint, terms, "    <allDifferent>", "</allDifferent>");
    } else {
        const char *tag = constraint->kind == SV_CSP_TABLE ? "extension" : "allDifferent";
        g_string_append_printf(writer->out, "    <%s>\n", tag);
        write_terms(writer, constraint, constraint->width > 1 ? constraint->width : terms,
                    "      <list>", "</list>");
        if (table)
            write_tuples(writer, table,
                         constraint->kind != SV_CSP_TABLE ? "except"
                         : table->conflicts               ? "conflicts"
                                                          : "supports");
        g_string_append_printf(writer->out, "    </%s>\n", tag);
    }
}

// A table that constraints in a row share is written once, as a group. Gives how many they are.
static guint write_shared_table(Writer *writer, guint first) {
    const SvCspConstraint *constraint = sv_csp_constraint(writer->problem, first);
    guint end = first;
    while (end < writer->problem->constraints->len && constraint->kind == SV_CSP_TABLE &&
           sv_csp_constraint(writer->problem, end)->table == constraint->table)
        end++;
    if (end - first < 2)
        return 0;
    g_string_append(writer->out, "    <group><extension>\n      <list>");
    for (guint i = 0; i < constraint->term_count; i++)
        g_string_append_printf(writer->out, " %%%u", i);
    g_string_append(writer->out, " </list>\n");
    write_tuples(writer, constraint->table,
                 constraint->table->conflicts ? "conflicts" : "supports");
    g_string_append(writer->out, "      </extension>\n");
    for (guint i = first; i < end; i++)
        write_terms(writer, sv_csp_constraint(writer->problem, i), MAX(constraint->term_count, 1),
                    "      <args>", "</args>");
    g_string_append(writer->out, "    </group>\n");
    return end - first;
}

// notes.c reads these.
static void write_notes(Writer *writer) {
    const SvCspProblem *problem = writer->problem;
    gboolean is_needed = problem->is_colouring;
    for (guint i = 0; i < problem->variables->len; i++)
        is_needed |= sv_csp_variable(problem, i)->placed;
    if (!is_needed)
        return;
    g_string_append_printf(writer->out, "<!-- solvarium version=\"%d\"%s\n", SV_CSP_FILE_VERSION,
                           problem->wants_fewest_colours ? " colours=\"fewest\""
                           : problem->is_colouring       ? " colours=\"given\""
                                                         : "");
    for (guint i = 0; i < problem->variables->len; i++) {
        const SvCspVar *variable = sv_csp_variable(problem, i);
        char x[G_ASCII_DTOSTR_BUF_SIZE], y[G_ASCII_DTOSTR_BUF_SIZE];
        if (!variable->placed)
            continue;
        g_string_append_printf(writer->out, "  %s %s %s\n", (char *)writer->names->pdata[i],
                               g_ascii_formatd(x, sizeof x, "%.9g", variable->x),
                               g_ascii_formatd(y, sizeof y, "%.9g", variable->y));
    }
    g_string_append(writer->out, "-->\n");
}

GString *sv_csp_write(const SvCspProblem *problem) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) array_names = g_ptr_array_new_with_free_func(g_free);
    Writer writer = {problem, g_string_new(NULL), names, array_names};
    choose_names(&writer);
    g_string_printf(writer.out, "<instance format=\"XCSP3\" type=\"%s\">\n  <variables>\n",
                    problem->objective ? "COP" : "CSP");
    write_variables(&writer);
    g_string_append(writer.out, "  </variables>\n  <constraints>\n");
    for (guint i = 0, grouped; i < problem->constraints->len; i += MAX(grouped, 1))
        if (!(grouped = write_shared_table(&writer, i)))
            write_constraint(&writer, sv_csp_constraint(problem, i));
    g_string_append(writer.out, "  </constraints>\n");
    if (problem->objective)
        write_objective(&writer);
    g_string_append(writer.out, "</instance>\n");
    write_notes(&writer);
    return writer.out;
}
