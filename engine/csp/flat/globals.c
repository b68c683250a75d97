// Global constraints: those that have a propagator get it, and the rest are expanded.
#include "engine/csp/flat/builder.h"

#include "engine/csp/expand.h"
#include "engine/csp/ranges.h"

guint32 sv_flat_confine(SvFlattener *f, guint32 variable, const SvDomain *values) {
    const SvFlatDomain *domain = sv_flat_domain(f, variable);
    if (domain->size > SV_CSP_MOST_VALUES) {
        g_autoptr(SvDomain) both = sv_domain_intersect(values, domain->set);
        g_auto(SvSum) sum = sv_sum_new();
        sv_sum_add(f, &sum, variable, 1);
        sv_sum_add(f, &sum, variable = sv_flat_add_variable(f, both), -1);
        sv_sum_post(f, &sum, SV_TEST_EQ, SV_ALWAYS);
    }
    sv_flat_variable(f->flat, variable)->needs_values =
        sv_flat_domain(f, variable)->size <= SV_CSP_MOST_VALUES;
    return variable;
}

// A term that is one of `count` numbers from `first`.
static guint32 index_of(const SvTerms *t, guint term, gint64 first, guint count) {
    g_autoptr(SvDomain) range = sv_domain_new_range(first, first + count - 1);
    guint32 variable = sv_flat_confine(t->f, sv_terms_variable(t, t->ends[term]), range);
    sv_flat_clause(t->f, &(SvLiteral){variable, SV_TEST_GE, first}, 1);
    sv_flat_clause(t->f, &(SvLiteral){variable, SV_TEST_LE, first + count - 1}, 1);
    return variable;
}

static void expand(const SvTerms *t, const SvCspConstraint *constraint) {
    sv_csp_expand(t->f->flat->problem, constraint, sv_flat_assert, t->f);
}

// Terms such as q[i] + i need no variable of their own.
static gboolean post_different(const SvTerms *t, guint first, guint count,
                               const SvCspTable *except) {
    g_autofree guint32 *variables = g_new0(guint32, count + 1);
    g_autofree gint64 *offsets = g_new0(gint64, count + 1);
    for (guint i = 0; i < count; i++)
        if ((guint64)t->ranges[t->ends[first + i]].last - t->ranges[t->ends[first + i]].first >=
                SV_CSP_MOST_VALUES &&
            (t->nodes[t->ends[first + i]].op != SV_OP_VARIABLE ||
             sv_flat_domain(t->f, t->nodes[t->ends[first + i]].value)->size > SV_CSP_MOST_VALUES))
            return FALSE;
    for (guint i = 0; i < count; i++) {
        g_auto(SvSum) sum = sv_sum_new();
        sv_terms_add_to(t, t->ends[first + i], &sum, 1);
        offsets[i] = sum.constant;
        sum.constant = 0;
        variables[i] = sv_sum_variable(t->f, &sum);
        sv_flat_variable(t->f->flat, variables[i])->needs_values = TRUE;
    }
    sv_flat_post(
        t->f, (SvFlatConstraint){SV_FLAT_DIFFERENT, count, variables, offsets, .except = except});
    return TRUE;
}

static void all_different(const SvTerms *t, const SvCspConstraint *constraint) {
    gboolean is_total = TRUE;
    for (guint i = 0; i < constraint->node_count; i++)
        is_total &=
            t->nodes[i].op < SV_OP_DIV || t->nodes[i].op > SV_OP_POW || t->ranges[i - 1].first > 0;
    if (constraint->width > 1 || !is_total ||
        !post_different(t, 0, constraint->term_count, constraint->table))
        expand(t, constraint);
}

static void table(const SvTerms *t, const SvCspConstraint *constraint) {
    g_autofree guint32 *variables = g_new(guint32, constraint->term_count);
    for (guint i = 0; i < constraint->term_count; i++)
        variables[i] = sv_terms_variable(t, i);
    sv_flat_table(t->f, variables, constraint->table, TRUE);
}

// With constants for cells, the indices and the value form a table.
static gboolean post_lookup(const SvTerms *t, const SvCspPart *cells, guint32 *variables,
                            guint width) {
    enum { MOST_MASK_BITS = 1 << 22 };
    g_autofree gint64 *rows = g_new(gint64, (gsize)cells->count * width + 1);
    gint64 *row = rows;
    for (guint i = 0; i < cells->count; i++, row += width) {
        const SvCspNode *cell = &t->nodes[t->ends[cells->first + i]];
        if (cell->op != SV_OP_CONSTANT)
            return FALSE;
        row[0] = cells->start + i / cells->width;
        row[1] = cells->column_start + i % cells->width;
        row[width - 1] = cell->value;
    }
    if (sv_flat_domain(t->f, variables[width - 1])->size >
        MIN(SV_FLAT_MOST_TRACKED, MOST_MASK_BITS / MAX(cells->count, 1)))
        return FALSE;
    g_autoptr(SvCspTable) lookup = sv_csp_table_new(rows, cells->count, width, FALSE);
    sv_flat_table(t->f, variables, lookup, FALSE);
    return TRUE;
}

static void element(const SvTerms *t, const SvCspConstraint *constraint) {
    SvFlattener *f = t->f;
    const SvCspPart *list = sv_csp_part(constraint, SV_PART_LIST),
                    *cells = list ? list : sv_csp_part(constraint, SV_PART_MATRIX),
                    *index = sv_csp_part(constraint, SV_PART_INDEX),
                    *condition = sv_csp_part(constraint, SV_PART_CONDITION);
    if (!index || condition->op != SV_OP_EQ || !cells->count || cells->count > SV_CSP_MOST_VALUES) {
        expand(t, constraint);
        return;
    }
    g_autofree guint32 *variables = g_new(guint32, cells->count + 3);
    guint32 value = sv_terms_variable(t, t->ends[condition->first]);
    variables[0] = index_of(t, index->first, cells->start, cells->count / cells->width);
    variables[1] = list ? value : index_of(t, index->first + 1, cells->column_start, cells->width);
    variables[2] = value;
    if (post_lookup(t, cells, variables, index->count + 1))
        return;
    if (!list) {
        g_auto(SvSum) place = sv_sum_new();
        place.constant = -cells->start * cells->width - cells->column_start;
        sv_sum_add(f, &place, variables[0], cells->width);
        sv_sum_add(f, &place, variables[1], 1);
        g_autoptr(SvDomain) places = sv_domain_new_range(0, cells->count - 1);
        variables[0] = sv_flat_confine(f, sv_sum_variable(f, &place), places);
    }
    variables[1] = value;
    sv_flat_variable(f->flat, value)->needs_values |=
        sv_flat_domain(f, value)->size <= SV_FLAT_MOST_TRACKED;
    for (guint i = 0; i < cells->count; i++)
        variables[2 + i] = sv_terms_variable(t, t->ends[cells->first + i]);
    sv_flat_post(f, (SvFlatConstraint){SV_FLAT_ELEMENT, cells->count + 2, variables,
                                       .constant = list ? cells->start : 0});
}

static void channel(const SvTerms *t, const SvCspConstraint *constraint) {
    expand(t, constraint);
    if (!sv_csp_part(constraint, SV_PART_VALUE))
        post_different(t, constraint->parts->first, constraint->parts->count, NULL);
}

// Places rise along every arc but the one into the circuit's first member, which leaves room for
// one cycle only.
static void order_circuit(SvFlattener *f, const guint32 *next, guint count, gint64 start) {
    g_autofree guint32 *places = g_new(guint32, count + 1);
    for (guint i = 0; i < count; i++)
        places[i] = sv_flat_add_range(f, (SvRange){0, count - 1});
    SvLiteral has_earlier = SV_NEVER;
    for (guint to = 0; to < count && sv_flat_goes_on(f); to++) {
        for (guint from = 0; from < count; from++) {
            g_auto(SvSum) rise = sv_sum_new();
            rise.constant = 1;
            sv_sum_add(f, &rise, places[from], 1);
            sv_sum_add(f, &rise, places[to], -1);
            sv_sum_post(f, &rise, SV_TEST_LE,
                        from == to ? SV_NEVER
                                   : sv_flat_both(f, has_earlier,
                                                  (SvLiteral){next[from], SV_TEST_EQ, start + to}));
        }
        has_earlier =
            sv_flat_any(f, (SvLiteral[]){has_earlier, {next[to], SV_TEST_NE, start + to}}, 2);
    }
}

static void circuit(const SvTerms *t, const SvCspConstraint *constraint) {
    SvFlattener *f = t->f;
    const SvCspPart *list = sv_csp_part(constraint, SV_PART_LIST),
                    *size = sv_csp_part(constraint, SV_PART_SIZE);
    if (list->count > SV_CSP_MOST_VALUES) {
        f->has_ended = !sv_fail_at(f->error, SV_ERROR_LIMIT, constraint->place,
                                   "a circuit may have %d nodes at most", SV_CSP_MOST_VALUES);
        return;
    }
    g_autofree guint32 *next = g_new(guint32, list->count + 1);
    g_autofree gint64 *no_offsets = g_new0(gint64, list->count + 1);
    g_autofree SvLiteral *members = g_new(SvLiteral, list->count + 1);
    g_auto(SvSum) length = sv_sum_new();
    for (guint i = 0; i < list->count; i++) {
        next[i] = index_of(t, list->first + i, list->start, list->count);
        members[i] = (SvLiteral){next[i], SV_TEST_NE, list->start + i};
        if (size)
            sv_sum_add_truth(f, &length, members[i], 1);
    }
    if (size)
        sv_terms_add_to(t, t->ends[size->first], &length, -1);
    sv_sum_post(f, &length, SV_TEST_EQ, SV_ALWAYS);
    sv_flat_clause(f, members, list->count);
    sv_flat_post(f, (SvFlatConstraint){SV_FLAT_DIFFERENT, list->count, next, no_offsets});
    if (f->for_clauses)
        order_circuit(f, next, list->count, list->start);
    else
        sv_flat_post(
            f, (SvFlatConstraint){SV_FLAT_CIRCUIT, list->count, next, .constant = list->start});
}

void sv_flat_global(SvFlattener *f, const SvCspConstraint *constraint) {
    static void (*const ways[SV_CSP_KINDS])(const SvTerms *t, const SvCspConstraint *constraint) = {
        [SV_CSP_TABLE] = table,
        [SV_CSP_ALL_DIFFERENT] = all_different,
        [SV_CSP_ELEMENT] = element,
        [SV_CSP_CHANNEL] = channel,
        [SV_CSP_CIRCUIT] = circuit,
        [SV_CSP_LEX] = sv_flat_lex,
        [SV_CSP_REGULAR] = sv_flat_regular,
        [SV_CSP_CUMULATIVE] = sv_flat_cumulative,
        [SV_CSP_NO_OVERLAP] = sv_flat_no_overlap};
    g_auto(SvTerms) terms = sv_terms_new(f, constraint);
    (ways[constraint->kind] ? ways[constraint->kind] : expand)(&terms, constraint);
}
