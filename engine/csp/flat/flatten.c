// Flattening a whole problem: its variables first, merged and narrowed, and then its constraints
// and its cost.
#include "engine/csp/flat/builder.h"

#include "engine/csp/expand.h"
#include "engine/csp/leaders.h"

static gboolean is_equality(const SvCspConstraint *constraint) {
    return constraint->kind == SV_CSP_EXPRESSION && constraint->node_count == 3 &&
           constraint->arity == 2 && constraint->nodes[2].op == SV_OP_EQ;
}

static void narrow(SvDomain **domain, const SvDomain *to) {
    g_autoptr(SvDomain) old = *domain;
    *domain = sv_domain_intersect(old, to);
}

// A large domain shrinks to the values that a table has for it, so that it can be a bit set.
static void narrow_to_columns(const SvCspConstraint *constraint, SvDomain **domains,
                              guint *leaders) {
    const SvCspTable *table = constraint->table;
    for (guint i = 0; i < table->width && !table->conflicts; i++) {
        if (constraint->nodes[i].op != SV_OP_VARIABLE)
            continue;
        SvDomain **domain =
            &domains[sv_find_leader(leaders, constraint->scope[constraint->nodes[i].value])];
        if ((*domain)->size <= SV_FLAT_MOST_TRACKED)
            continue;
        g_autofree SvRange *ranges = g_new(SvRange, table->rows + 1);
        for (gsize row = 0; row < table->rows; row++) {
            gint64 value = table->values[row * table->width + i];
            ranges[row] = value == SV_CSP_ANY ? (SvRange){-G_MAXINT64, G_MAXINT64 - 1}
                                              : (SvRange){value, value};
        }
        g_autoptr(SvDomain) column = sv_domain_new(ranges, table->rows);
        narrow(domain, column);
    }
}

static void add_variables(SvFlattener *f) {
    SvFlat *flat = f->flat;
    const SvCspProblem *problem = flat->problem;
    guint count = problem->variables->len;
    g_autofree guint *leaders = sv_leaders_new(count);
    g_autofree gboolean *unused = sv_csp_unused_cells(problem);
    g_autoptr(GPtrArray) owned = g_ptr_array_new_full(count, (GDestroyNotify)sv_domain_unref);
    for (guint i = 0; i < problem->constraints->len; i++)
        if (is_equality(sv_csp_constraint(problem, i)))
            sv_join_leaders(leaders, sv_csp_constraint(problem, i)->scope[0],
                            sv_csp_constraint(problem, i)->scope[1]);
    for (guint i = 0; i < count; i++) {
        const SvDomain *declared = sv_csp_variable(problem, i)->domain;
        g_ptr_array_add(owned,
                        unused[i] && declared->size
                            ? sv_domain_new_range(declared->ranges->first, declared->ranges->first)
                            : sv_domain_ref(declared));
        if (sv_find_leader(leaders, i) != i)
            narrow((SvDomain **)&owned->pdata[sv_find_leader(leaders, i)], declared);
    }
    for (guint i = 0; i < problem->constraints->len; i++)
        if (sv_csp_constraint(problem, i)->kind == SV_CSP_TABLE)
            narrow_to_columns(sv_csp_constraint(problem, i), (SvDomain **)owned->pdata, leaders);
    for (guint i = 0; i < count; i++) {
        guint leader = sv_find_leader(leaders, i);
        flat->images[i] =
            leader == i ? sv_flat_add_variable(f, owned->pdata[i]) : flat->images[leader];
        sv_flat_variable(flat, flat->images[i])->origin = leader;
        sv_flat_variable(flat, flat->images[i])->is_decision = TRUE;
    }
}

// Within a global constraint or the cost, every subterm must be defined whenever its term is.
static gboolean check_definedness(SvFlattener *f, const SvCspConstraint *constraint) {
    g_auto(SvTerms) terms = sv_terms_new(f, constraint);
    for (guint i = 0; i < constraint->term_count && !f->has_ended; i++)
        if (sv_terms_may_hide_undefined(&terms, terms.ends[i]))
            f->has_ended = !sv_fail_at(
                f->error, SV_ERROR_UNSUPPORTED, constraint->place,
                "here, a division by what may be zero is not supported within and, or, imp or if");
    return !f->has_ended && sv_csp_expand_definedness(constraint, sv_flat_assert, f);
}

static void add_cost(SvFlattener *f) {
    g_autoptr(SvCspConstraint) cost = sv_csp_cost_expression(f->flat->problem);
    g_auto(SvTerms) terms = sv_terms_new(f, cost);
    g_auto(SvSum) sum = sv_sum_new();
    sv_terms_add_to(&terms, cost->node_count - 1, &sum, 1);
    for (guint i = 0; i < sum.terms->len; i++)
        sv_flat_variable(f->flat, g_array_index(sum.terms, SvTerm, i).variable)->prefers_high =
            g_array_index(sum.terms, SvTerm, i).factor < 0;
    f->flat->cost = sv_sum_variable(f, &sum);
    sv_flat_variable(f->flat, f->flat->cost)->is_decision = FALSE;
}

SvFlat *sv_flatten(const SvCspProblem *problem, gboolean for_clauses, SvPoll *poll, gpointer data,
                   GError **error) {
    g_autoptr(SvFlat) flat = g_new(SvFlat, 1);
    *flat = (SvFlat){problem,
                     g_array_new(FALSE, FALSE, sizeof(SvFlatVariable)),
                     g_array_new(FALSE, FALSE, sizeof(SvFlatConstraint)),
                     g_new0(guint32, problem->variables->len + 1),
                     SV_NONE,
                     .domains = g_hash_table_new_full(sv_domain_hash, sv_domain_equal,
                                                      (GDestroyNotify)sv_domain_unref, NULL),
                     .blocks = g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GHashTable) known =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, g_free);
    SvFlattener f = {flat, for_clauses, poll, data, error, .known = known};
    sv_flat_constant(&f, 0);
    add_variables(&f);
    for (guint i = 0; i < problem->constraints->len && sv_flat_goes_on(&f); i++) {
        const SvCspConstraint *constraint = sv_csp_constraint(problem, i);
        if (constraint->kind == SV_CSP_EXPRESSION && !is_equality(constraint))
            sv_flat_assert(&f, constraint);
        else if (constraint->kind != SV_CSP_EXPRESSION &&
                 (constraint->kind <= SV_CSP_ALL_DIFFERENT || check_definedness(&f, constraint)))
            sv_flat_global(&f, constraint);
    }
    if (problem->objective && sv_flat_goes_on(&f) && check_definedness(&f, problem->objective))
        add_cost(&f);
    return f.has_ended ? NULL : g_steal_pointer(&flat);
}

void sv_flat_free(SvFlat *flat) {
    g_array_unref(flat->variables);
    g_array_unref(flat->constraints);
    g_free(flat->images);
    g_hash_table_unref(flat->domains);
    g_ptr_array_unref(flat->blocks);
    g_free(flat);
}
