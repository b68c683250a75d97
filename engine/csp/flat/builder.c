// The model's variables, literals and clauses.
#include "engine/csp/flat/builder.h"

#include "engine/csp/ranges.h"

enum { CALLS_BETWEEN_POLLS = 64, MOST_RANKED_SPAN = 1 << 18, MEMO_BYTES = 16 };

static const guint64 MOST_BYTES = (guint64)2 << 30, MOST_BYTES_FOR_CLAUSES = 256 << 20;

gboolean sv_flat_goes_on(SvFlattener *f) {
    if (!f->has_ended && ++f->calls % CALLS_BETWEEN_POLLS == 0)
        f->has_ended = !f->poll(f->data);
    return !f->has_ended && !f->flat->is_refuted;
}

gboolean sv_flat_afford(SvFlattener *f, guint64 bytes) {
    if (!f->has_ended &&
        (f->bytes += bytes) > (f->for_clauses ? MOST_BYTES_FOR_CLAUSES : MOST_BYTES))
        f->has_ended = !sv_fail(f->error, SV_ERROR_LIMIT, "the constraints are too large in all");
    return !f->has_ended;
}

gpointer sv_flat_alloc(SvFlattener *f, gsize bytes) {
    g_ptr_array_add(f->flat->blocks, g_malloc0(bytes + 1));
    return f->flat->blocks->pdata[f->flat->blocks->len - 1];
}

static gpointer keep_copy(SvFlattener *f, gconstpointer data, gsize bytes) {
    sv_flat_afford(f, bytes);
    return data ? memcpy(sv_flat_alloc(f, bytes), data, bytes) : NULL;
}

gpointer sv_flat_memo(SvFlattener *f, char kind, gconstpointer key, gsize bytes, gconstpointer more,
                      gsize more_bytes, gboolean *is_new) {
    GByteArray *whole = g_byte_array_sized_new(1 + bytes + more_bytes);
    g_byte_array_append(
        g_byte_array_append(g_byte_array_append(whole, (guint8 *)&kind, 1), key, bytes), more,
        more_bytes);
    g_autoptr(GBytes) sought = g_byte_array_free_to_bytes(whole);
    gpointer memo = g_hash_table_lookup(f->known, sought);
    if ((*is_new = !memo))
        g_hash_table_insert(f->known, g_steal_pointer(&sought), memo = g_malloc0(MEMO_BYTES));
    return memo;
}

static const gint64 *list_values(SvFlattener *f, SvFlatDomain *domain) {
    if (!domain->values) {
        gint64 *value = domain->values = sv_flat_alloc(f, domain->size * sizeof *value);
        for (const SvRange *range = domain->set->ranges;
             range < domain->set->ranges + domain->set->count; range++)
            for (gint64 next = range->first; next <= range->last; next++)
                *value++ = next;
    }
    return domain->values;
}

const gint64 *sv_flat_values(SvFlattener *f, guint32 variable) {
    return list_values(f, sv_flat_domain(f, variable));
}

static SvFlatDomain *intern(SvFlattener *f, const SvDomain *set) {
    SvFlatDomain *domain = g_hash_table_lookup(f->flat->domains, set);
    if (domain)
        return domain;
    *(domain = sv_flat_alloc(f, sizeof *domain)) = (SvFlatDomain){
        sv_domain_ref(set), sv_domain_range(set).first, sv_domain_range(set).last, set->size};
    g_hash_table_insert(f->flat->domains, domain->set, domain);
    if (set->count == 1)
        return domain;
    list_values(f, domain);
    guint64 span = (guint64)domain->high - domain->low + 1;
    if (span <= MIN(MOST_RANKED_SPAN, 256 * domain->size)) {
        domain->ranks = sv_flat_alloc(f, span * sizeof *domain->ranks);
        for (guint32 offset = 0, rank = 0; offset < span;
             rank += domain->values[rank] == domain->low + offset++)
            domain->ranks[offset] = rank;
    }
    return domain;
}

guint32 sv_flat_add_variable(SvFlattener *f, const SvDomain *domain) {
    guint32 index = f->flat->variables->len;
    gboolean is_hull =
        domain->size == 0 || (domain->count > 1 && domain->size > SV_CSP_MOST_VALUES);
    g_autoptr(SvDomain) hull =
        is_hull ? sv_domain_new((SvRange[]){sv_domain_range(domain)}, 1) : NULL;
    g_array_append_vals(f->flat->variables,
                        &(SvFlatVariable){intern(f, hull ? hull : domain), SV_NONE, index}, 1);
    f->flat->is_refuted |= domain->size == 0;
    for (guint i = 1; hull && i < domain->count; i++)
        sv_flat_clause(f,
                       (SvLiteral[]){{index, SV_TEST_LE, domain->ranges[i - 1].last},
                                     {index, SV_TEST_GE, domain->ranges[i].first}},
                       2);
    return index;
}

guint32 sv_flat_add_range(SvFlattener *f, SvRange range) {
    g_autoptr(SvDomain) domain = sv_domain_new(&range, 1);
    return sv_flat_add_variable(f, domain);
}

guint32 sv_flat_constant(SvFlattener *f, gint64 value) {
    gboolean is_new;
    guint32 *variable = sv_flat_memo(f, 'c', &value, sizeof value, NULL, 0, &is_new);
    if (is_new)
        *variable = sv_flat_add_range(f, (SvRange){value, value});
    return *variable;
}

void sv_flat_post(SvFlattener *f, SvFlatConstraint constraint) {
    constraint.variables =
        keep_copy(f, constraint.variables, constraint.count * sizeof *constraint.variables);
    constraint.numbers =
        keep_copy(f, constraint.numbers, constraint.count * sizeof *constraint.numbers);
    if (sv_flat_afford(f, sizeof constraint))
        g_array_append_val(f->flat->constraints, constraint);
}

SvLiteral sv_flat_literal(const SvFlattener *f, guint32 variable, SvTest test, gint64 value) {
    const SvFlatDomain *domain = sv_flat_domain(f, variable);
    if (test == SV_TEST_LE || test == SV_TEST_GE) {
        guint64 below = sv_domain_rank(domain->set, value + (test == SV_TEST_LE));
        if (below == 0 || below == domain->size)
            return (below == 0) == (test == SV_TEST_GE) ? SV_ALWAYS : SV_NEVER;
        return (SvLiteral){variable, test,
                           sv_domain_value(domain->set, below - (test == SV_TEST_LE))};
    }
    gboolean equals = test == SV_TEST_EQ;
    if (value == domain->low)
        return sv_flat_literal(f, variable, equals ? SV_TEST_LE : SV_TEST_GE, value + !equals);
    if (value == domain->high)
        return sv_flat_literal(f, variable, equals ? SV_TEST_GE : SV_TEST_LE, value - !equals);
    return sv_domain_index(domain->set, value) >= 0 ? (SvLiteral){variable, test, value}
           : equals                                 ? SV_NEVER
                                                    : SV_ALWAYS;
}

SvLiteral sv_flat_add_truth(SvFlattener *f) {
    return (SvLiteral){sv_flat_add_range(f, (SvRange){0, 1}), SV_TEST_GE, 1};
}

// Keeps those that may go either way, and gives their number; or -1 if one always holds.
static int keep_open(const SvFlattener *f, const SvLiteral *literals, guint count,
                     SvLiteral *kept) {
    int open = 0;
    for (guint i = 0; i < count; i++) {
        kept[open] = sv_flat_literal(f, literals[i].variable, literals[i].test, literals[i].value);
        if (sv_is_always(kept[open]))
            return -1;
        open += !sv_is_never(kept[open]);
    }
    return open;
}

void sv_flat_clause(SvFlattener *f, const SvLiteral *literals, guint count) {
    g_autofree SvLiteral *kept = g_new(SvLiteral, count + 1);
    int open = keep_open(f, literals, count, kept);
    f->flat->is_refuted |= open == 0;
    for (int i = 0; i < open; i++)
        sv_flat_variable(f->flat, kept[i].variable)->needs_values |=
            kept[i].test <= SV_TEST_NE &&
            sv_flat_domain(f, kept[i].variable)->size <= SV_FLAT_MOST_TRACKED;
    if (open > 0)
        sv_flat_post(f, (SvFlatConstraint){SV_FLAT_CLAUSE, open,
                                           .literals = keep_copy(f, kept, open * sizeof *kept)});
}

void sv_flat_imply(SvFlattener *f, SvLiteral premise, SvLiteral conclusion) {
    sv_flat_clause(f, (SvLiteral[]){sv_negation(premise), conclusion}, 2);
}

void sv_flat_equate_any(SvFlattener *f, SvLiteral result, const SvLiteral *literals, guint count) {
    g_autofree SvLiteral *clause = g_new(SvLiteral, count + 1);
    for (guint i = 0; i < count; i++)
        sv_flat_imply(f, clause[i] = literals[i], result);
    clause[count] = sv_negation(result);
    sv_flat_clause(f, clause, count + 1);
}

SvLiteral sv_flat_any(SvFlattener *f, const SvLiteral *literals, guint count) {
    g_autofree SvLiteral *kept = g_new(SvLiteral, count + 1);
    int open = keep_open(f, literals, count, kept);
    if (open <= 1)
        return open < 0 ? SV_ALWAYS : open ? *kept : SV_NEVER;
    gboolean is_new;
    SvLiteral *result = sv_flat_memo(f, 'o', kept, open * sizeof *kept, NULL, 0, &is_new);
    if (is_new)
        sv_flat_equate_any(f, *result = sv_flat_add_truth(f), kept, open);
    return *result;
}

SvLiteral sv_flat_both(SvFlattener *f, SvLiteral one, SvLiteral other) {
    return sv_negation(sv_flat_any(f, (SvLiteral[]){sv_negation(one), sv_negation(other)}, 2));
}
