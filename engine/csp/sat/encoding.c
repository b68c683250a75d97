// Integers and clauses.
#include "engine/csp/sat/encoding.h"

enum { MOST_VALUES = 1 << 17, MOST_PAIRWISE = 6, LITERALS_BETWEEN_POLLS = 1 << 16 };

gboolean sv_encoding_affords(SvEncoding *e, double literals) {
    return !(e->is_given_up |= e->clauses->len + literals > (double)e->most_literals);
}

gpointer sv_encoding_alloc(SvEncoding *e, gsize bytes) {
    g_ptr_array_add(e->blocks, g_malloc0(bytes + 1));
    return e->blocks->pdata[e->blocks->len - 1];
}

int sv_encoding_new_variable(SvEncoding *e) {
    return ++e->variable_count;
}

void sv_clause_add(SvEncoding *e, int literal) {
    e->is_satisfied |= literal == SV_SAT_TRUE;
    if (literal != SV_SAT_FALSE && !e->is_satisfied)
        g_array_append_val(e->clauses, literal);
}

void sv_clause_end(SvEncoding *e) {
    if (e->is_satisfied || !sv_encoding_affords(e, 0))
        g_array_set_size(e->clauses, e->clause_start);
    else
        g_array_append_vals(e->clauses, &(int){}, 1);
    if (e->clauses->len / LITERALS_BETWEEN_POLLS != e->clause_start / LITERALS_BETWEEN_POLLS)
        e->is_given_up |= !e->store->poll(e->store->poll_data);
    e->clause_start = e->clauses->len;
    e->is_satisfied = FALSE;
}

void sv_clause_of(SvEncoding *e, int a, int b, int c) {
    if (a == SV_SAT_TRUE || b == SV_SAT_TRUE || c == SV_SAT_TRUE)
        return;
    sv_clause_add(e, a);
    sv_clause_add(e, b);
    sv_clause_add(e, c);
    sv_clause_end(e);
}

// After giving up, an integer is only its lowest value, so that what is under way can end.
SvInteger *sv_integer(SvEncoding *e, guint32 variable) {
    SvInteger *integer = e->integers + variable;
    const SvVar *x = e->store->variables + variable;
    if (integer->values)
        return integer;
    e->is_given_up |= x->now.size > MOST_VALUES;
    guint count = e->is_given_up ? 1 : x->now.size;
    integer->values = sv_encoding_alloc(e, count * sizeof(gint64));
    for (guint64 rank = sv_rank_of(x, x->now.low); integer->count < count; rank++)
        if (!x->bits || SV_HAS_BIT(x->bits, rank))
            integer->values[integer->count++] = sv_value_at(x, rank);
    return integer;
}

guint sv_integer_rank(const SvInteger *integer, gint64 value) {
    guint low = 0;
    for (guint high = integer->count; low < high;) {
        guint middle = (low + high) / 2;
        if (integer->values[middle] < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// The lowest and the highest value are bounds too.
static void link_forms(SvEncoding *e, const SvInteger *x) {
    for (guint i = 0; i < x->count && x->at_least && x->equals; i++) {
        if (x->equals[i] == (i ? x->at_least[i] : -x->at_least[1]))
            continue;
        sv_clause_of(e, -x->equals[i], x->at_least[i], SV_SAT_FALSE);
        sv_clause_of(e, -x->equals[i], -x->at_least[i + 1], SV_SAT_FALSE);
        sv_clause_of(e, x->equals[i], -x->at_least[i], x->at_least[i + 1]);
    }
}

const int *sv_integer_bounds(SvEncoding *e, SvInteger *x) {
    if (x->at_least)
        return x->at_least;
    int *bounds = x->at_least = sv_encoding_alloc(e, (x->count + 1) * sizeof(int));
    bounds[0] = SV_SAT_TRUE;
    bounds[x->count] = SV_SAT_FALSE;
    for (guint i = 1; i < x->count; i++)
        bounds[i] = x->equals && i + 1 == x->count ? x->equals[i]
                    : x->equals && i == 1          ? -x->equals[0]
                                                   : sv_encoding_new_variable(e);
    return bounds;
}

const int *sv_integer_values(SvEncoding *e, SvInteger *x) {
    if (x->equals)
        return x->equals;
    const int *bounds = x->count <= 2 ? sv_integer_bounds(e, x) : x->at_least;
    x->equals = sv_encoding_alloc(e, x->count * sizeof(int));
    for (guint i = 0; i < x->count; i++)
        x->equals[i] = bounds && i == 0              ? -bounds[1]
                       : bounds && i + 1 == x->count ? bounds[i]
                                                     : sv_encoding_new_variable(e);
    return x->equals;
}

int sv_encoding_literal(SvEncoding *e, SvLiteral literal) {
    if (literal.test == SV_TEST_NE || literal.test == SV_TEST_LE)
        return -sv_encoding_literal(e, sv_negation(literal));
    SvInteger *x = sv_integer(e, literal.variable);
    guint rank = sv_integer_rank(x, literal.value);
    if (rank == x->count || (literal.test == SV_TEST_EQ && x->values[rank] != literal.value))
        return SV_SAT_FALSE;
    if (literal.test == SV_TEST_EQ)
        return sv_integer_values(e, x)[rank];
    // A bound at either end needs no ladder of its own.
    gboolean is_value = !x->at_least && x->count > 2 && x->count <= MOST_PAIRWISE &&
                        (rank == 1 || rank + 1 == x->count);
    return rank == 0   ? SV_SAT_TRUE
           : !is_value ? sv_integer_bounds(e, x)[rank]
           : rank == 1 ? -sv_integer_values(e, x)[0]
                       : sv_integer_values(e, x)[rank];
}

// Says that the integer has exactly one value.
static void finish_integer(SvEncoding *e, SvInteger *x) {
    if (!x->equals || x->count > MOST_PAIRWISE)
        sv_integer_bounds(e, x);
    for (guint i = 2; x->at_least && i < x->count; i++)
        sv_clause_of(e, -x->at_least[i], x->at_least[i - 1], SV_SAT_FALSE);
    link_forms(e, x);
    if (!x->equals || x->count <= 2)
        return;
    for (guint i = 0; i < x->count; i++)
        sv_clause_add(e, x->equals[i]);
    sv_clause_end(e);
    for (guint i = 0; i < x->count && !x->at_least; i++)
        for (guint j = 0; j < i; j++)
            sv_clause_of(e, -x->equals[i], -x->equals[j], SV_SAT_FALSE);
}

SvEncoding *sv_encode(const SvStore *store, gsize most_literals) {
    const SvFlat *flat = store->flat;
    g_autoptr(SvEncoding) e = g_new(SvEncoding, 1);
    *e = (SvEncoding){store,
                      g_new0(SvInteger, store->variable_count),
                      g_array_new(FALSE, FALSE, sizeof(int)),
                      2,
                      SV_SAT_TRUE,
                      g_ptr_array_new_with_free_func(g_free),
                      most_literals};
    g_array_append_vals(e->clauses, (int[]){SV_SAT_TRUE, 0}, 2);
    double values = 0;
    for (guint32 i = 0; i < store->variable_count; i++)
        values += (double)store->variables[i].now.size;
    sv_encoding_affords(e, 3 * values);
    for (guint i = 0; i < flat->constraints->len && !e->is_given_up; i++)
        sv_encode_constraint(e, sv_flat_constraint(flat, i));
    if (flat->cost != SV_NONE)
        sv_integer_bounds(e, sv_integer(e, flat->cost));
    for (guint32 i = 0; i < store->variable_count && !e->is_given_up; i++)
        finish_integer(e, sv_integer(e, i));
    return e->is_given_up ? NULL : g_steal_pointer(&e);
}

void sv_encoding_free(SvEncoding *e) {
    g_free(e->integers);
    g_array_unref(e->clauses);
    g_ptr_array_unref(e->blocks);
    g_free(e);
}
