// The other constraints as clauses.
#include "engine/csp/sat/encoding.h"

enum { MOST_PAIRWISE = 24, MOST_MATCHED_VALUES = 32 };

static int test(SvEncoding *e, guint32 variable, SvTest how, gint64 value) {
    return sv_encoding_literal(e, (SvLiteral){variable, how, value});
}

// By a value's rank in the variable's first domain.
static int has_rank(SvEncoding *e, guint32 variable, guint32 rank) {
    return test(e, variable, SV_TEST_EQ, sv_value_at(e->store->variables + variable, rank));
}

static void clause(SvEncoding *e, const SvFlatConstraint *c) {
    for (guint i = 0; i < c->count; i++)
        if (sv_is_true_now(e->store, c->literals[i]))
            return;
    for (guint i = 0; i < c->count; i++)
        sv_clause_add(e, sv_encoding_literal(e, c->literals[i]));
    sv_clause_end(e);
}

// Each value needs one of its supports. If conflicts are the fewer, the first side forbids those
// instead.
static void matrix(SvEncoding *e, const SvFlatConstraint *c) {
    const SvVar *sides[] = {sv_var(e->store, c, 0), sv_var(e->store, c, 1)};
    guint64 supports = 0, cases = sides[0]->now.size * sides[1]->now.size;
    SV_FOR_RANKS (rank, sides[0])
        for (guint32 word = 0; word < sides[1]->words; word++)
            supports += sv_popcount64(c->matrix->rows[0][(gsize)rank * sides[1]->words + word] &
                                      sides[1]->bits[word]);
    gboolean by_conflicts = 3 * (cases - supports) < 2 * supports;
    for (int side = 0; side < 2 - by_conflicts && supports < cases && !e->is_given_up; side++) {
        const SvVar *own = sides[side], *other = sides[!side];
        const int *owns = sv_integer_values(e, sv_integer(e, c->variables[side])),
                  *others = sv_integer_values(e, sv_integer(e, c->variables[!side]));
        if (e->is_given_up)
            return;
        SV_FOR_RANKS (rank, own) {
            const int *next = others;
            SV_FOR_RANKS (partner, other) {
                gboolean is_allowed =
                    SV_HAS_BIT(c->matrix->rows[side] + (gsize)rank * other->words, partner);
                if (by_conflicts && !is_allowed)
                    sv_clause_of(e, -*owns, -*next, SV_SAT_FALSE);
                else if (!by_conflicts && is_allowed)
                    sv_clause_add(e, *next);
                next++;
            }
            sv_clause_add(e, by_conflicts ? SV_SAT_TRUE : -*owns);
            sv_clause_end(e);
            owns++;
        }
    }
}

// A row's literal gives its values, and a value needs one of its rows.
static void table(SvEncoding *e, const SvFlatConstraint *c) {
    const SvFlatTable *rows = c->table;
    if (!sv_encoding_affords(e, 4.0 * rows->rows * c->count))
        return;
    g_autofree int *picks = g_new0(int, rows->rows + 1);
    for (gsize row = 0; row < rows->rows; row++) {
        const guint32 *tuple = rows->tuples + row * c->count;
        gboolean is_possible = TRUE;
        for (guint i = 0; i < c->count; i++)
            is_possible &=
                tuple[i] == SV_NONE || SV_HAS_BIT(sv_var(e->store, c, i)->bits, tuple[i]);
        picks[row] = is_possible ? sv_encoding_new_variable(e) : SV_SAT_FALSE;
        for (guint i = 0; i < c->count && is_possible; i++)
            if (tuple[i] != SV_NONE)
                sv_clause_of(e, -picks[row], has_rank(e, c->variables[i], tuple[i]), SV_SAT_FALSE);
    }
    const guint64 *masks = rows->masks;
    gsize words = SV_WORDS_FOR(rows->rows);
    for (guint i = 0; i < c->count; masks += sv_var(e->store, c, i++)->domain->size * words) {
        SV_FOR_RANKS (rank, sv_var(e->store, c, i)) {
            sv_clause_add(e, -has_rank(e, c->variables[i], rank));
            SV_FOR_BITS (row, masks + rank * words, words)
                sv_clause_add(e, picks[row]);
            sv_clause_end(e);
        }
    }
}

static void at_most_one(SvEncoding *e, const int *literals, guint count) {
    int earlier = SV_SAT_FALSE;
    for (guint i = 0; i < count; i++) {
        for (guint j = 0; count <= MOST_PAIRWISE && j < i; j++)
            sv_clause_of(e, -literals[i], -literals[j], SV_SAT_FALSE);
        if (count <= MOST_PAIRWISE)
            continue;
        int so_far = sv_encoding_new_variable(e);
        sv_clause_of(e, -literals[i], -earlier, SV_SAT_FALSE);
        sv_clause_of(e, -literals[i], so_far, SV_SAT_FALSE);
        sv_clause_of(e, -earlier, so_far, SV_SAT_FALSE);
        earlier = so_far;
    }
}

// With as many values as variables, each value must be taken too.
static void different(SvEncoding *e, const SvFlatConstraint *c) {
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(SvRange));
    for (guint i = 0; i < c->count; i++) {
        const SvInteger *x = sv_integer(e, c->variables[i]);
        for (guint v = 0; v < x->count; v++)
            g_array_append_vals(
                ranges, &(SvRange){x->values[v] + c->numbers[i], x->values[v] + c->numbers[i]}, 1);
    }
    g_autoptr(SvDomain) values = sv_domain_new((SvRange *)ranges->data, ranges->len);
    g_autofree int *takers = g_new(int, c->count + 1);
    for (guint64 v = 0; v < values->size && !e->is_given_up; v++) {
        gint64 value = sv_domain_value(values, v);
        guint count = 0;
        if (c->except && sv_csp_table_has(c->except, &value))
            continue;
        for (guint i = 0; i < c->count; i++)
            count += (takers[count] = test(e, c->variables[i], SV_TEST_EQ,
                                           value - c->numbers[i])) != SV_SAT_FALSE;
        at_most_one(e, takers, count);
        if (c->except || values->size != c->count)
            continue;
        for (guint i = 0; i < count; i++)
            sv_clause_add(e, takers[i]);
        sv_clause_end(e);
    }
}

// If the condition holds, every value or bound of `from` is one of `to`.
static void carry(SvEncoding *e, int condition, guint32 from, guint32 to, SvTest how) {
    const SvInteger *x = sv_integer(e, from);
    for (guint v = 0; v < x->count; v++)
        sv_clause_of(e, -condition, -test(e, from, how, x->values[v]),
                     test(e, to, how, x->values[v]));
}

static void element(SvEncoding *e, const SvFlatConstraint *c) {
    guint32 value = c->variables[1];
    SvInteger *index = sv_integer(e, c->variables[0]), *result = sv_integer(e, value);
    const int *picks = sv_integer_values(e, index);
    gboolean by_values = result->count <= MOST_MATCHED_VALUES;
    for (guint i = 0; i < index->count && !e->is_given_up; i++) {
        guint32 cell = c->variables[2 + index->values[i] - c->constant];
        if (by_values || sv_integer(e, cell)->count == 1) {
            carry(e, picks[i], cell, value, SV_TEST_EQ);
        } else {
            carry(e, picks[i], cell, value, SV_TEST_GE);
            carry(e, picks[i], cell, value, SV_TEST_LE);
        }
        if (by_values && sv_integer(e, cell)->count > 1)
            carry(e, picks[i], value, cell, SV_TEST_EQ);
    }
    for (guint v = 0; v < result->count && (by_values || result->equals) && !e->is_given_up; v++) {
        sv_clause_add(e, -sv_integer_values(e, result)[v]);
        for (guint i = 0; i < index->count; i++)
            if (sv_has(sv_var(e->store, c, 2 + index->values[i] - c->constant), result->values[v]))
                sv_clause_add(e, picks[i]);
        sv_clause_end(e);
    }
}

static void maximum(SvEncoding *e, const SvFlatConstraint *c) {
    SvTest beyond = c->constant > 0 ? SV_TEST_GE : SV_TEST_LE;
    const SvInteger *result = sv_integer(e, c->variables[0]);
    for (guint i = 1; i < c->count && !e->is_given_up; i++)
        carry(e, SV_SAT_TRUE, c->variables[i], c->variables[0], beyond);
    for (guint v = 0; v < result->count && !e->is_given_up; v++) {
        for (guint i = 0; i < c->count; i++)
            sv_clause_add(e, (i ? 1 : -1) * test(e, c->variables[i], beyond, result->values[v]));
        sv_clause_end(e);
    }
}

static void product(SvEncoding *e, const SvFlatConstraint *c) {
    SvInteger *x = sv_integer(e, c->variables[1]), *y = sv_integer(e, c->variables[2]);
    if (!sv_encoding_affords(e, 4.0 * x->count * (x == y ? 1 : y->count)))
        return;
    for (guint i = 0; i < x->count; i++)
        for (guint j = x == y ? i : 0; j < (x == y ? i + 1 : y->count); j++)
            sv_clause_of(e, -sv_integer_values(e, x)[i], -sv_integer_values(e, y)[j],
                         test(e, c->variables[0], SV_TEST_EQ, x->values[i] * y->values[j]));
}

static void add_reason(GHashTable *reasons, int literal, int edge) {
    GArray *edges = g_hash_table_lookup(reasons, GINT_TO_POINTER(literal));
    if (!edges)
        g_hash_table_insert(reasons, GINT_TO_POINTER(literal),
                            edges = g_array_new(FALSE, FALSE, sizeof(int)));
    g_array_append_val(edges, edge);
}

static void need_reasons(SvEncoding *e, GHashTable *reasons, int literal) {
    const GArray *edges = g_hash_table_lookup(reasons, GINT_TO_POINTER(literal));
    sv_clause_add(e, -literal);
    for (guint i = 0; edges && i < edges->len; i++)
        sv_clause_add(e, g_array_index(edges, int, i));
    sv_clause_end(e);
}

// An edge gives its ends and its letter. A node needs an edge in and an edge out, and a value needs
// an edge.
static void regular(SvEncoding *e, const SvFlatConstraint *c) {
    const SvFlatLayers *layers = c->layers;
    int first_node = e->variable_count + 1;
    e->variable_count += (int)layers->node_count;
    sv_clause_of(e, first_node, SV_SAT_FALSE, SV_SAT_FALSE);
    for (guint i = 0; i < c->count && !e->is_given_up; i++) {
        g_autoptr(GHashTable) reasons =
            g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);

        for (const SvFlatEdge *edge = layers->edges + layers->first_edges[i];
             edge < layers->edges + layers->first_edges[i + 1]; edge++) {
            int taken = sv_encoding_new_variable(e),
                given[] = {first_node + (int)edge->from, first_node + (int)edge->to,
                           has_rank(e, c->variables[i], edge->value)};
            for (int k = 0; k < 3; k++) {
                sv_clause_of(e, -taken, given[k], SV_SAT_FALSE);
                add_reason(reasons, given[k], taken);
            }
        }
        g_autoptr(GList) needy = g_hash_table_get_keys(reasons);
        for (const GList *literal = needy; literal; literal = literal->next)
            need_reasons(e, reasons, GPOINTER_TO_INT(literal->data));
    }
}

void sv_encode_constraint(SvEncoding *e, const SvFlatConstraint *constraint) {
    static void (*const ways[SV_FLAT_KINDS])(SvEncoding *e, const SvFlatConstraint *constraint) = {
        [SV_FLAT_CLAUSE] = clause,       [SV_FLAT_LINEAR] = sv_encode_linear,
        [SV_FLAT_MATRIX] = matrix,       [SV_FLAT_TABLE] = table,
        [SV_FLAT_DIFFERENT] = different, [SV_FLAT_ELEMENT] = element,
        [SV_FLAT_MAXIMUM] = maximum,     [SV_FLAT_PRODUCT] = product,
        [SV_FLAT_REGULAR] = regular};
    if (ways[constraint->kind])
        ways[constraint->kind](e, constraint);
    else
        e->is_given_up = TRUE;
}
