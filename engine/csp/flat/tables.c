// Tables, and expressions with few enough cases to become one. Constraints that differ only in
// their variables share the bits.
#include "engine/csp/flat/builder.h"

#include "engine/csp/relation.h"

enum {
    MOST_MATRIX_CASES = 1 << 24,
    MOST_COMPLEMENTED_CASES = 1 << 14,
    CASES_BETWEEN_POLLS = 1 << 18
};

static const guint64 MOST_CASES_IN_ALL = (guint64)1 << 30,
                     MOST_WIDE_CASES_IN_ALL = (guint64)1 << 26;

typedef struct {
    SvFlattener *f;
    guint arity;
    const guint32 *scope; // without repeats
    guint32 *sizes;
    SvFlatDomain **domains;
    guint64 cases; // or more than anything holds
    guint64 rows;  // the cases of all but the last variable
} Scope;

static Scope scope_new(SvFlattener *f, const SvCspConstraint *constraint) {
    Scope scope = {f,
                   constraint->arity,
                   constraint->scope,
                   g_new0(guint32, constraint->arity + 1),
                   g_new0(SvFlatDomain *, constraint->arity + 1),
                   1};
    for (guint c = 0; c < scope.arity; c++) {
        scope.domains[c] = sv_flat_domain(f, scope.scope[c]);
        scope.sizes[c] = MIN(scope.domains[c]->size, SV_CSP_MOST_VALUES + 1);
        scope.rows = scope.cases;
        scope.cases = scope.sizes[c] > SV_CSP_MOST_VALUES || scope.cases >> 40
                          ? G_MAXUINT64
                          : scope.cases * scope.sizes[c];
    }
    return scope;
}

static void clear_scope(Scope *scope) {
    g_free(scope->sizes);
    g_free(scope->domains);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scope, clear_scope)

static gpointer *memo_for(const Scope *scope, char kind, gconstpointer key, gsize bytes,
                          gboolean *is_new) {
    return sv_flat_memo(scope->f, kind, key, bytes, scope->domains, scope->arity * sizeof(gpointer),
                        is_new);
}

static void post(const Scope *scope, SvFlatConstraint constraint) {
    for (guint c = 0; c < scope->arity; c++)
        sv_flat_variable(scope->f->flat, scope->scope[c])->needs_values = TRUE;
    constraint.count = scope->arity;
    constraint.variables = scope->scope;
    sv_flat_post(scope->f, constraint);
}

// Room for a truth table whose rows run along the last variable.
static gsize truth_words(const Scope *scope) {
    guint32 length = scope->sizes[scope->arity - 1];
    return scope->rows * SV_WORDS_FOR(length);
}

static SvFlatMatrix *make_matrix(const Scope *scope, const guint64 *truths) {
    const guint32 *sizes = scope->sizes;
    gsize words[] = {SV_WORDS_FOR(sizes[1]), SV_WORDS_FOR(sizes[0])};
    if (!sv_flat_afford(scope->f, (sizes[0] * words[0] + sizes[1] * words[1]) * sizeof(guint64)))
        return NULL;
    SvFlatMatrix *matrix = sv_flat_alloc(scope->f, sizeof *matrix);
    for (int side = 0; side < 2; side++)
        matrix->rows[side] = sv_flat_alloc(scope->f, sizes[side] * words[side] * sizeof(guint64));
    memcpy(matrix->rows[0], truths, sizes[0] * words[0] * sizeof(guint64));
    sv_transpose_bits(truths, sizes[0], sizes[1], matrix->rows[1]);
    for (int side = 0; side < 2; side++) {
        for (guint32 value = 0; value < sizes[!side]; value++) {
            guint32 conflicts =
                sizes[side] -
                sv_count_bits(matrix->rows[!side] + value * words[!side], words[!side]);
            matrix->most_conflicts[side] = MAX(matrix->most_conflicts[side], conflicts);
        }
    }
    return matrix;
}

static SvFlatTable *make_table(const Scope *scope, const GArray *tuples) {
    guint32 rows = tuples->len / scope->arity;
    gsize words = SV_WORDS_FOR(rows), values = 0;
    for (guint c = 0; c < scope->arity; c++)
        values += scope->sizes[c];
    if (!sv_flat_afford(scope->f, values * words * sizeof(guint64)))
        return NULL;
    SvFlatTable *table = sv_flat_alloc(scope->f, sizeof *table);
    *table = (SvFlatTable){rows, FALSE, sv_flat_alloc(scope->f, tuples->len * sizeof(guint32)),
                           sv_flat_alloc(scope->f, values * words * sizeof(guint64))};
    for (guint at = 0; at < tuples->len; at++)
        table->is_starred |= (table->tuples[at] = g_array_index(tuples, guint32, at)) == SV_NONE;
    sv_csp_fill_masks(tuples, scope->arity, scope->sizes, table->masks);
    return table;
}

static gpointer relation_of_truths(const Scope *scope, const guint64 *truths) {
    if (scope->arity == 2)
        return make_matrix(scope, truths);
    g_autoptr(GArray) tuples = g_array_new(FALSE, FALSE, sizeof(guint32));
    guint32 length = scope->sizes[scope->arity - 1], words = SV_WORDS_FOR(length);
    for (gsize row = 0; row < scope->rows; row++) {
        SV_FOR_BITS (value, truths + row * words, words) {
            guint32 *tuple = &g_array_index(g_array_set_size(tuples, tuples->len + scope->arity),
                                            guint32, tuples->len - scope->arity);
            for (gsize c = scope->arity, rest = row * length + value; c-- > 0;
                 rest /= scope->sizes[c])
                tuple[c] = rest % scope->sizes[c];
        }
    }
    return make_table(scope, tuples);
}

static void post_relation(const Scope *scope, gboolean is_matrix, gconstpointer relation) {
    if (relation && is_matrix)
        post(scope, (SvFlatConstraint){SV_FLAT_MATRIX, .matrix = relation});
    else if (relation)
        post(scope, (SvFlatConstraint){SV_FLAT_TABLE, .table = relation});
}

static guint64 *find_truths(const Scope *scope, const SvCspConstraint *expression) {
    g_autoptr(GArray) nodes = sv_csp_lower(expression);
    g_autofree const gint64 **values = g_new(const gint64 *, scope->arity);
    for (guint c = 0; c < scope->arity; c++)
        values[c] = sv_flat_values(scope->f, scope->scope[c]);
    g_autofree gint64 *room = g_new(
        gint64, (gsize)(scope->arity + sv_csp_stack_depth((SvCspNode *)nodes->data, nodes->len)) *
                    SV_BATCH);
    SvCspTabulation tabulation = {(SvCspNode *)nodes->data,
                                  nodes->len,
                                  scope->arity,
                                  values,
                                  scope->sizes,
                                  room,
                                  room + (gsize)scope->arity * SV_BATCH};
    guint64 *truths = g_new0(guint64, truth_words(scope));
    guint32 length = scope->sizes[scope->arity - 1], rows = scope->rows,
            step = SV_DIVIDE_UP(CASES_BETWEEN_POLLS, length);
    for (guint32 first = 0; first < rows && !scope->f->has_ended; first += step) {
        SV_ISA_PICK(sv_csp_cpu_kernels)
            ->tabulate(&tabulation, first, MIN(first + step, rows), truths);
        scope->f->has_ended = rows >= step && !scope->f->poll(scope->f->data);
    }
    return truths;
}

gboolean sv_flat_tabulate(SvFlattener *f, const SvCspNode *nodes, guint count, guint64 most_cases,
                          guint32 most_rows) {
    g_autoptr(SvCspConstraint) expression =
        sv_csp_constraint_new((SvCspDraft){SV_CSP_EXPRESSION, nodes, count});
    g_auto(Scope) scope = scope_new(f, expression);
    if (!scope.arity || scope.cases > most_cases)
        return FALSE;
    gboolean is_new;
    gpointer *relation = memo_for(&scope, 'e', expression->nodes, count * sizeof *nodes, &is_new);
    if (is_new && (f->cases += scope.cases) <=
                      (scope.arity > 2 ? MOST_WIDE_CASES_IN_ALL : MOST_CASES_IN_ALL)) {
        g_autofree guint64 *truths = find_truths(&scope, expression);
        if (scope.arity <= 2 || sv_count_bits(truths, truth_words(&scope)) <= most_rows)
            *relation = relation_of_truths(&scope, truths);
    }
    post_relation(&scope, scope.arity == 2, *relation);
    return *relation != NULL;
}

void sv_flat_evaluate(SvFlattener *f, const SvCspNode *nodes, guint count) {
    g_autoptr(SvCspConstraint) expression =
        sv_csp_constraint_new((SvCspDraft){SV_CSP_EXPRESSION, nodes, count});
    g_autoptr(GArray) lowered = sv_csp_lower(expression);
    gsize bytes = lowered->len * sizeof *nodes;
    sv_flat_post(
        f, (SvFlatConstraint){SV_FLAT_EVALUATED, expression->arity, expression->scope,
                              .constant = lowered->len,
                              .nodes = memcpy(sv_flat_alloc(f, bytes), lowered->data, bytes)});
}

static void mark(const Scope *scope, const guint32 *tuple, guint column, gsize row,
                 guint64 *truths) {
    guint32 value = tuple[column], size = scope->sizes[column];
    for (guint32 v = value == SV_NONE ? 0 : value; v < (value == SV_NONE ? size : value + 1); v++) {
        if (column + 1 < scope->arity)
            mark(scope, tuple, column + 1, row * size + v, truths);
        else
            truths[row * SV_WORDS_FOR(size) + v / 64] |= SV_BIT(v);
    }
}

static gpointer relation_by_cases(const Scope *scope, const GArray *tuples, gboolean conflicts) {
    guint32 length = scope->sizes[scope->arity - 1];
    g_autofree guint64 *truths = g_new0(guint64, truth_words(scope));
    g_autofree guint64 *full = g_new0(guint64, SV_WORDS_FOR(length));
    for (guint at = 0; at < tuples->len; at += scope->arity)
        mark(scope, &g_array_index(tuples, guint32, at), 0, 0, truths);
    sv_fill_bits(full, length);
    for (gsize i = 0; conflicts && i < truth_words(scope); i++)
        truths[i] ^= full[i % SV_WORDS_FOR(length)];
    return relation_of_truths(scope, truths);
}

// For few conflicts among many cases, and for stars on a domain that is too large to list.
static void post_rows_as_clauses(SvFlattener *f, const guint32 *variables,
                                 const SvCspTable *table) {
    g_autofree SvLiteral *literals = g_new(SvLiteral, table->width);
    g_autofree SvLiteral *matches = g_new(SvLiteral, table->rows + 1);
    for (gsize row = 0; row < table->rows && sv_flat_goes_on(f); row++) {
        for (guint i = 0; i < table->width; i++) {
            gint64 value = table->values[row * table->width + i];
            literals[i] =
                value == SV_CSP_ANY ? SV_NEVER : (SvLiteral){variables[i], SV_TEST_NE, value};
        }
        if (table->conflicts)
            sv_flat_clause(f, literals, table->width);
        else
            matches[row] = sv_negation(sv_flat_any(f, literals, table->width));
    }
    if (!table->conflicts && sv_flat_goes_on(f))
        sv_flat_clause(f, matches, table->rows);
}

void sv_flat_table(SvFlattener *f, const guint32 *variables, const SvCspTable *table,
                   gboolean is_lasting) {
    g_autoptr(SvCspConstraint) constraint =
        sv_csp_constraint_on_list(variables, table->width, NULL);
    g_auto(Scope) scope = scope_new(f, constraint);
    gboolean is_matrix = scope.arity == 2 && scope.cases <= MOST_MATRIX_CASES, is_listed = TRUE,
             is_new;
    for (guint c = 0; c < scope.arity; c++)
        is_listed &= scope.sizes[c] <= SV_CSP_MOST_VALUES;
    gboolean has_few_conflicts = scope.cases > MIN(MOST_COMPLEMENTED_CASES, 16 * table->rows) &&
                                 scope.cases > 4 * table->rows;
    if (!is_listed || (table->conflicts && !is_matrix && (has_few_conflicts || scope.arity == 2))) {
        post_rows_as_clauses(f, variables, table);
        return;
    }
    g_autoptr(GArray) key =
        g_array_append_vals(sv_csp_nodes_new(), constraint->nodes, constraint->node_count);
    sv_csp_nodes_add(key, SV_OP_CONSTANT, is_lasting,
                     is_lasting ? (gint64)(gintptr)table : f->flat->constraints->len);
    gpointer *relation = memo_for(&scope, 'r', key->data, key->len * sizeof(SvCspNode), &is_new);
    if (is_new) {
        g_autofree const SvDomain **sets = g_new(const SvDomain *, scope.arity);
        for (guint c = 0; c < scope.arity; c++)
            sets[c] = scope.domains[c]->set;
        g_autoptr(GArray) tuples = sv_csp_index_rows(constraint, sets, table, TRUE);
        *relation = is_matrix || table->conflicts
                        ? relation_by_cases(&scope, tuples, table->conflicts)
                        : make_table(&scope, tuples);
    }
    post_relation(&scope, is_matrix, *relation);
}
