#include "engine/csp/problem.h"

#include "engine/core/output.h"

static void clear_variable(gpointer data) {
    SvCspVar *variable = data;
    g_ref_string_release(variable->name);
    sv_domain_unref(variable->domain);
}

static void clear_array(gpointer array) {
    g_free(((SvCspArray *)array)->name);
}

SvCspProblem *sv_csp_problem_new(void) {
    SvCspProblem *problem = g_new0(SvCspProblem, 1);
    problem->variables = g_array_new(FALSE, FALSE, sizeof(SvCspVar));
    problem->constraints = g_ptr_array_new_with_free_func((GDestroyNotify)sv_csp_constraint_unref);
    problem->arrays = g_array_new(FALSE, FALSE, sizeof(SvCspArray));
    problem->symbols = g_ptr_array_new_with_free_func(g_free);
    problem->symbol_numbers = g_hash_table_new(g_str_hash, g_str_equal);
    problem->branchings = g_array_new(FALSE, FALSE, sizeof(SvCspBranching));
    g_array_set_clear_func(problem->variables, clear_variable);
    g_array_set_clear_func(problem->arrays, clear_array);
    return problem;
}

SvCspProblem *sv_csp_problem_copy(const SvCspProblem *problem) {
    SvCspProblem *copy = sv_csp_problem_new();
    g_array_append_vals(copy->variables, problem->variables->data, problem->variables->len);
    for (guint i = 0; i < problem->variables->len; i++) {
        g_ref_string_acquire(sv_csp_variable(copy, i)->name);
        sv_domain_ref(sv_csp_variable(copy, i)->domain);
    }
    for (guint i = 0; i < problem->constraints->len; i++)
        g_ptr_array_add(copy->constraints, sv_csp_constraint_ref(sv_csp_constraint(problem, i)));
    for (guint i = 0; i < problem->arrays->len; i++) {
        const SvCspArray *array = &g_array_index(problem->arrays, SvCspArray, i);
        sv_csp_add_array(copy, array->name, array->sizes, array->dimensions);
    }
    for (guint i = 0; i < problem->symbols->len; i++)
        sv_csp_add_symbol(copy, problem->symbols->pdata[i]);
    copy->is_colouring = problem->is_colouring;
    copy->wants_fewest_colours = problem->wants_fewest_colours;
    copy->has_assumed_bounds = problem->has_assumed_bounds;
    copy->assumes_only_worst_cost = problem->assumes_only_worst_cost;
    g_array_append_vals(copy->branchings, problem->branchings->data, problem->branchings->len);
    sv_csp_set_objective(copy,
                         problem->objective ? sv_csp_constraint_ref(problem->objective) : NULL,
                         problem->maximises);
    return copy;
}

void sv_csp_problem_free(SvCspProblem *problem) {
    g_array_unref(problem->variables);
    g_ptr_array_unref(problem->constraints);
    g_array_unref(problem->arrays);
    g_ptr_array_unref(problem->symbols);
    g_hash_table_unref(problem->symbol_numbers);
    g_array_unref(problem->branchings);
    sv_csp_set_objective(problem, NULL, FALSE);
    g_free(problem);
}

guint sv_csp_add_variable(SvCspProblem *problem, const char *name, const SvDomain *domain) {
    SvCspVar variable = {g_ref_string_new(name), sv_domain_ref(domain), -1};
    return g_array_append_val(problem->variables, variable)->len - 1;
}

guint sv_csp_add_constraint(SvCspProblem *problem, SvCspConstraint *constraint) {
    g_ptr_array_add(problem->constraints, constraint);
    return problem->constraints->len - 1;
}

int sv_csp_add_array(SvCspProblem *problem, const char *name, const guint *sizes,
                     guint dimensions) {
    SvCspArray array = {g_strdup(name), dimensions};
    memcpy(array.sizes, sizes, dimensions * sizeof *sizes);
    return (int)g_array_append_val(problem->arrays, array)->len - 1;
}

guint sv_csp_add_cell(SvCspProblem *problem, int array_index, guint cell, const SvDomain *domain) {
    const SvCspArray *array = &g_array_index(problem->arrays, SvCspArray, array_index);
    guint indices[SV_CSP_MOST_DIMENSIONS];
    for (guint i = array->dimensions, rest = cell; i-- > 0; rest /= array->sizes[i])
        indices[i] = rest % array->sizes[i];
    g_autoptr(GString) name = g_string_new(array->name);
    for (guint i = 0; i < array->dimensions; i++) {
        sv_append_integer(g_string_append_c(name, '['), indices[i]);
        g_string_append_c(name, ']');
    }
    guint index = sv_csp_add_variable(problem, name->str, domain);
    sv_csp_variable(problem, index)->array = array_index;
    sv_csp_variable(problem, index)->cell = cell;
    return index;
}

static gboolean mentions(const SvCspConstraint *constraint, guint first, guint end,
                         const gboolean *doomed) {
    for (const SvCspNode *node = constraint->nodes + first; node < constraint->nodes + end; node++)
        if (node->op == SV_OP_VARIABLE && doomed[constraint->scope[node->value]])
            return TRUE;
    return FALSE;
}

// What is left of a constraint without the doomed variables, or NULL.
static SvCspConstraint *survivor_of(const SvCspConstraint *old, const gboolean *doomed,
                                    const guint *renamed) {
    if (!mentions(old, 0, old->node_count, doomed))
        return sv_csp_constraint_remap(old, renamed);
    if (old->kind != SV_CSP_ALL_DIFFERENT)
        return NULL;
    g_autofree guint *starts = sv_csp_term_starts(old);
    g_autoptr(GArray) nodes = sv_csp_nodes_new();
    guint lists = 0;
    for (guint term = 0; term < old->term_count; term += old->width) {
        guint first = starts[term], end = starts[term + old->width];
        if (mentions(old, first, end, doomed))
            continue;
        for (const SvCspNode *node = old->nodes + first; node < old->nodes + end; node++)
            sv_csp_nodes_add(nodes, node->op, node->operands,
                             node->op == SV_OP_VARIABLE ? renamed[old->scope[node->value]]
                                                        : node->value);
        lists++;
    }
    return lists < 2 ? NULL
                     : sv_csp_constraint_new((SvCspDraft){old->kind, (SvCspNode *)nodes->data,
                                                          nodes->len, old->width, old->table});
}

void sv_csp_remove_variables(SvCspProblem *problem, const gboolean *doomed) {
    g_autofree guint *renamed = g_new0(guint, problem->variables->len);
    guint kept = 0;
    for (guint i = 0; i < problem->variables->len; i++) {
        if (doomed[i])
            continue;
        SvCspVar moved = *sv_csp_variable(problem, i);
        *sv_csp_variable(problem, i) = *sv_csp_variable(problem, kept);
        *sv_csp_variable(problem, kept) = moved;
        renamed[i] = kept++;
    }
    g_array_set_size(problem->variables, kept);
    g_array_set_size(problem->branchings, 0);
    if (problem->objective)
        sv_csp_set_objective(problem, survivor_of(problem->objective, doomed, renamed),
                             problem->maximises);
    g_autoptr(GPtrArray) old = problem->constraints;
    problem->constraints = g_ptr_array_new_with_free_func((GDestroyNotify)sv_csp_constraint_unref);
    for (guint i = 0; i < old->len; i++) {
        SvCspConstraint *survivor = survivor_of(old->pdata[i], doomed, renamed);
        if (survivor)
            sv_csp_add_constraint(problem, survivor);
    }
}

void sv_csp_remove_constraint(SvCspProblem *problem, guint index) {
    g_ptr_array_remove_index(problem->constraints, index);
}

void sv_csp_replace_constraint(SvCspProblem *problem, guint index, SvCspConstraint *constraint) {
    sv_csp_constraint_unref(problem->constraints->pdata[index]);
    problem->constraints->pdata[index] = constraint;
}

void sv_csp_set_objective(SvCspProblem *problem, SvCspConstraint *objective, gboolean maximises) {
    g_clear_pointer(&problem->objective, sv_csp_constraint_unref);
    problem->objective = objective;
    problem->maximises = maximises;
}

void sv_csp_rename_variable(SvCspProblem *problem, guint index, const char *name) {
    SvCspVar *variable = sv_csp_variable(problem, index);
    char *old = variable->name;
    variable->name = g_ref_string_new(name);
    variable->array = -1;
    g_ref_string_release(old);
}

void sv_csp_set_domain(SvCspProblem *problem, guint index, const SvDomain *domain) {
    SvDomain *old = sv_csp_variable(problem, index)->domain;
    sv_csp_variable(problem, index)->domain = sv_domain_ref(domain);
    sv_domain_unref(old);
}

gboolean *sv_csp_unused_cells(const SvCspProblem *problem) {
    gboolean *unused = g_new0(gboolean, problem->variables->len + 1);
    for (guint i = 0; i < problem->variables->len; i++)
        unused[i] = sv_csp_variable(problem, i)->array >= 0;
    for (guint i = 0; i <= problem->constraints->len; i++) {
        const SvCspConstraint *constraint =
            i < problem->constraints->len ? sv_csp_constraint(problem, i) : problem->objective;
        for (guint c = 0; constraint && c < constraint->arity; c++)
            unused[constraint->scope[c]] = FALSE;
    }
    return unused;
}

int sv_csp_find_variable(const SvCspProblem *problem, const char *name) {
    for (guint i = 0; i < problem->variables->len; i++)
        if (g_str_equal(sv_csp_variable(problem, i)->name, name))
            return (int)i;
    return -1;
}

gint64 sv_csp_find_symbol(const SvCspProblem *problem, const char *name) {
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(problem->symbol_numbers, name));
    return number ? SV_CSP_FIRST_SYMBOL + number - 1 : 0;
}

gint64 sv_csp_add_symbol(SvCspProblem *problem, const char *name) {
    gint64 known = sv_csp_find_symbol(problem, name);
    if (known)
        return known;
    char *kept = g_strdup(name);
    g_ptr_array_add(problem->symbols, kept);
    g_hash_table_insert(problem->symbol_numbers, kept, GUINT_TO_POINTER(problem->symbols->len));
    return SV_CSP_FIRST_SYMBOL + problem->symbols->len - 1;
}

void sv_csp_append_value(GString *out, const SvCspProblem *problem, gint64 value) {
    if (value < SV_CSP_FIRST_SYMBOL)
        sv_append_integer(out, value);
    else
        g_string_append(
            out, value == SV_CSP_ANY ? "*" : problem->symbols->pdata[value - SV_CSP_FIRST_SYMBOL]);
}

void sv_csp_append_domain(GString *out, const SvCspProblem *problem, const SvDomain *domain) {
    gsize start = out->len;
    for (const SvRange *range = domain->ranges; range < domain->ranges + domain->count; range++) {
        gboolean as_range = range->last < SV_CSP_FIRST_SYMBOL && range->last > range->first + 1;
        for (gint64 value = range->first; value <= (as_range ? range->first : range->last); value++)
            sv_csp_append_value(out->len > start ? g_string_append_c(out, ' ') : out, problem,
                                value);
        if (as_range)
            sv_append_integer(g_string_append(out, ".."), range->last);
    }
}

void sv_csp_set_colours(SvCspProblem *problem, guint colours) {
    g_autoptr(SvDomain) domain = sv_domain_new_range(1, colours);
    for (guint i = 0; i < problem->variables->len; i++)
        sv_csp_set_domain(problem, i, domain);
    problem->wants_fewest_colours = FALSE;
}
