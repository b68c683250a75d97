#include "engine/csp/relation.h"

#include "kernels/runtime/pool.h"

enum {
    MOST_MATRIX_CASES = 1 << 26,
    MOST_TABULATED_CASES = 1 << 20,
    MOST_TABULATED_TUPLES = 1 << 16,
    MOST_TABULATED_SUM_CASES = 1 << 12,
    CASES_PER_TASK = 1 << 14
};

typedef struct {
    SvCspCompiler *compiler;
    const SvCspConstraint *constraint;
    SvCspRelation *relation;
    guint32 *sizes;
    const gint64 **values;
} Work;

guint sv_csp_stack_depth(const SvCspNode *nodes, guint count) {
    guint deepest = 0;
    for (guint i = 0, depth = 0; i < count; i++) {
        depth += 1 - nodes[i].operands;
        deepest = MAX(deepest, depth);
    }
    return deepest;
}

static void lower(const SvCspConstraint *constraint, const guint *starts, guint end, GArray *out) {
    SvCspNode node = constraint->nodes[end];
    gboolean chains = node.op == SV_OP_ADD || node.op == SV_OP_MUL || node.op == SV_OP_MIN ||
                      node.op == SV_OP_MAX || node.op == SV_OP_AND || node.op == SV_OP_OR ||
                      node.op == SV_OP_XOR;
    g_autofree guint *ends = sv_csp_operand_ends(constraint, starts, end);
    for (guint i = 0; i < node.operands; i++) {
        lower(constraint, starts, ends[i], out);
        if (chains && i > 0)
            sv_csp_nodes_add(out, node.op, 2, 0);
    }
    gboolean is_lone_truth = node.operands == 1 && (node.op == SV_OP_AND || node.op == SV_OP_OR);
    if (!chains || is_lone_truth)
        g_array_append_val(out, node);
}

GArray *sv_csp_lower(const SvCspConstraint *expression) {
    GArray *nodes = sv_csp_nodes_new();
    g_autofree guint *starts = sv_csp_subtree_starts(expression);
    lower(expression, starts, expression->node_count - 1, nodes);
    return nodes;
}

typedef struct {
    SvCspTabulation shared;
    guint64 *truths;
    SvJob *job;
} Tabulation;

static void tabulate_rows(void *data, size_t first, size_t end, int worker) {
    const Tabulation *whole = data;
    SvCspTabulation mine = whole->shared;
    g_autofree gint64 *room = g_new(
        gint64, (gsize)(mine.arity + sv_csp_stack_depth(mine.nodes, mine.node_count)) * SV_BATCH);
    mine.inputs = room;
    mine.stack = room + (gsize)mine.arity * SV_BATCH;
    if (!sv_job_should_stop(whole->job))
        SV_ISA_PICK(sv_csp_cpu_kernels)->tabulate(&mine, first, end, whole->truths);
}

static void tabulate(const Work *work, const GArray *nodes, guint64 cases, guint64 *truths) {
    guint arity = work->constraint->arity, length = work->sizes[arity - 1];
    Tabulation whole = {{(SvCspNode *)nodes->data, nodes->len, arity, work->values, work->sizes},
                        truths,
                        work->compiler->job};
    sv_pool_for(sv_job_threads(whole.job), cases / length, SV_DIVIDE_UP(CASES_PER_TASK, length),
                tabulate_rows, &whole);
}

// Reserves a set of values, or a matrix and its transpose.
static gboolean reserve_small(const Work *work) {
    SvCspCompiled *compiled = work->compiler->compiled;
    const guint *scope = work->constraint->scope;
    if (work->relation->form == SV_RELATION_UNARY)
        return sv_csp_reserve(compiled, SV_WORDS_FOR(work->sizes[0]), &work->relation->bits,
                              work->compiler->error);
    SvCspPair pair = {scope[0], scope[1]};
    gboolean reserved = sv_csp_reserve_pair(compiled, &pair, work->compiler->error);
    work->relation->bits = pair.forward;
    work->relation->backward = pair.backward;
    return reserved;
}

void sv_csp_fill_masks(const GArray *tuples, guint arity, const guint32 *sizes, guint64 *masks) {
    gsize count = tuples->len / arity, words = SV_WORDS_FOR(count);
    for (guint c = 0; c < arity; masks += sizes[c++] * words) {
        for (gsize t = 0; t < count; t++) {
            guint32 value = g_array_index(tuples, guint32, t * arity + c);
            for (guint32 v = value == SV_NONE ? 0 : value;
                 v < (value == SV_NONE ? sizes[c] : value + 1); v++)
                masks[v * words + t / 64] |= SV_BIT(t);
        }
    }
}

static gboolean make_masks(const Work *work, const GArray *tuples, SvCspWideKind kind) {
    guint arity = work->constraint->arity, count = tuples->len / arity, words = SV_WORDS_FOR(count);
    guint64 values = 0;
    for (guint c = 0; c < arity; c++)
        values += work->sizes[c];
    work->relation->wide = (SvCspWide){kind, .tuples = count};
    if (!sv_csp_reserve(work->compiler->compiled, values * words, &work->relation->bits,
                        work->compiler->error))
        return FALSE;
    sv_csp_fill_masks(tuples, arity, work->sizes,
                      sv_csp_bits(work->compiler->compiled, work->relation->bits));
    return TRUE;
}

// The allowed or the forbidden cases, whichever are fewer; NULL when both are too many.
static GArray *list_cases(const Work *work, const GArray *nodes, guint64 cases,
                          gboolean *conflicts) {
    guint arity = work->constraint->arity, length = work->sizes[arity - 1],
          words = SV_WORDS_FOR(length), rows = cases / length;
    g_autofree guint64 *truths = g_new0(guint64, (gsize)rows * words);
    tabulate(work, nodes, cases, truths);
    guint64 allowed = sv_count_bits(truths, rows * words);
    *conflicts = allowed > cases / 2;
    if (MIN(allowed, cases - allowed) > MOST_TABULATED_TUPLES)
        return NULL;
    GArray *tuples = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint row = 0; row < rows; row++) {
        for (guint value = 0; value < length; value++) {
            if (SV_HAS_BIT(truths + (gsize)row * words, value) == *conflicts)
                continue;
            g_array_set_size(tuples, tuples->len + arity);
            guint32 *tuple = &g_array_index(tuples, guint32, tuples->len - arity);
            for (guint c = arity, rest = row * length + value; c-- > 0; rest /= work->sizes[c])
                tuple[c] = rest % work->sizes[c];
        }
    }
    return tuples;
}

static gboolean relate_expression(const Work *work, guint64 cases) {
    SvCspCompiler *compiler = work->compiler;
    g_autoptr(GArray) nodes = sv_csp_lower(work->constraint);
    if (work->relation->form != SV_RELATION_WIDE) {
        if (!reserve_small(work))
            return FALSE;
        tabulate(work, nodes, cases, sv_csp_bits(compiler->compiled, work->relation->bits));
        return TRUE;
    }
    if (cases > MOST_TABULATED_SUM_CASES &&
        sv_csp_relate_sum(compiler, work->constraint, work->relation))
        return !*compiler->error;
    if (cases <= MIN(MOST_TABULATED_CASES, compiler->wide_cases_left)) {
        compiler->wide_cases_left -= cases;
        gboolean conflicts;
        g_autoptr(GArray) tuples = list_cases(work, nodes, cases, &conflicts);
        if (tuples)
            return make_masks(work, tuples, conflicts ? SV_WIDE_CONFLICTS : SV_WIDE_SUPPORTS);
    }
    work->relation->wide = (SvCspWide){
        SV_WIDE_EVALUATED, .first_node = compiler->compiled->nodes->len, .nodes = nodes->len};
    g_array_append_vals(compiler->compiled->nodes, nodes->data, nodes->len);
    return TRUE;
}

// FALSE for a row that is outside the domains, or gives a repeated variable two values.
static gboolean index_row(const SvCspConstraint *list, const SvDomain *const *domains,
                          const gint64 *row, gboolean keeps_stars, guint32 *tuple) {
    for (guint c = 0; c < list->arity; c++)
        tuple[c] = SV_NONE;
    for (guint i = 0; i < list->term_count; i++) {
        const SvCspNode *term = &list->nodes[i];
        if ((row[i] == SV_CSP_ANY && keeps_stars) ||
            (term->op == SV_OP_CONSTANT && row[i] == term->value))
            continue;
        gint64 index =
            term->op == SV_OP_CONSTANT ? -1 : sv_domain_index(domains[term->value], row[i]);
        if (index < 0 || (tuple[term->value] != SV_NONE && tuple[term->value] != index))
            return FALSE;
        tuple[term->value] = index;
    }
    return TRUE;
}

GArray *sv_csp_index_rows(const SvCspConstraint *list, const SvDomain *const *domains,
                          const SvCspTable *table, gboolean keeps_stars) {
    GArray *tuples =
        g_array_set_size(g_array_new(FALSE, FALSE, sizeof(guint32)), table->rows * list->arity);
    guint length = 0;
    for (gsize row = 0; row < table->rows; row++)
        if (index_row(list, domains, table->values + row * table->width, keeps_stars,
                      &g_array_index(tuples, guint32, length)))
            length += list->arity;
    return g_array_set_size(tuples, length);
}

static void mark_tuples(const Work *work, const GArray *tuples, guint64 *matrix) {
    guint arity = work->constraint->arity, length = work->sizes[arity - 1],
          words = SV_WORDS_FOR(length);
    guint rows = arity == 1 ? 1 : work->sizes[0];
    for (guint t = 0; t < tuples->len; t += arity) {
        guint32 down = arity == 1 ? 0 : g_array_index(tuples, guint32, t),
                across = g_array_index(tuples, guint32, t + arity - 1);
        for (guint row = down == SV_NONE ? 0 : down; row < (down == SV_NONE ? rows : down + 1);
             row++) {
            if (across == SV_NONE)
                sv_fill_bits(matrix + (gsize)row * words, length);
            else
                matrix[(gsize)row * words + across / 64] |= SV_BIT(across);
        }
    }
    g_autofree guint64 *full = g_new0(guint64, words);
    sv_fill_bits(full, length);
    for (gsize i = 0; work->constraint->table->conflicts && i < (gsize)rows * words; i++)
        matrix[i] ^= full[i % words];
}

static gboolean relate_table(const Work *work) {
    const SvCspTable *table = work->constraint->table;
    gboolean is_wide = work->relation->form == SV_RELATION_WIDE;
    g_autofree const SvDomain **domains = g_new(const SvDomain *, work->constraint->arity);
    for (guint c = 0; c < work->constraint->arity; c++)
        domains[c] = sv_csp_variable(work->compiler->problem, work->constraint->scope[c])->domain;
    g_autoptr(GArray) tuples =
        sv_csp_index_rows(work->constraint, domains, table, !is_wide || !table->conflicts);
    if (is_wide)
        return make_masks(work, tuples,
                          table->conflicts ? SV_WIDE_CONFLICTS
                          : table->starred ? SV_WIDE_STARRED
                                           : SV_WIDE_SUPPORTS);
    if (!reserve_small(work))
        return FALSE;
    mark_tuples(work, tuples, sv_csp_bits(work->compiler->compiled, work->relation->bits));
    return TRUE;
}

// Equal domains share their list of values, so its place stands for the domain.
static GBytes *key_of(const SvCspCompiled *compiled, const SvCspConstraint *constraint) {
    GByteArray *key = g_byte_array_sized_new(256);
    g_byte_array_append(key, (const guint8 *)&constraint->table, sizeof constraint->table);
    g_byte_array_append(key, (const guint8 *)constraint->nodes,
                        constraint->node_count * sizeof(SvCspNode));
    for (guint c = 0; c < constraint->arity; c++)
        g_byte_array_append(
            key, (const guint8 *)&sv_csp_slot(compiled, constraint->scope[c])->first_value,
            sizeof(guint32));
    return g_byte_array_free_to_bytes(key);
}

const SvCspRelation *sv_csp_relate(SvCspCompiler *compiler, const SvCspConstraint *constraint) {
    SvCspCompiled *compiled = compiler->compiled;
    g_autoptr(GBytes) key = key_of(compiled, constraint);
    SvCspRelation *relation = g_hash_table_lookup(compiler->relations, key);
    if (relation)
        return relation;
    g_hash_table_insert(compiler->relations, g_bytes_ref(key), relation = g_new0(SvCspRelation, 1));
    g_autofree guint32 *sizes = g_new0(guint32, constraint->arity);
    g_autofree const gint64 **values = g_new0(const gint64 *, constraint->arity);
    guint64 cases = 1;
    for (guint c = 0; c < constraint->arity; c++) {
        const SvCspVariable *variable = sv_csp_slot(compiled, constraint->scope[c]);
        sizes[c] = variable->size;
        values[c] = &g_array_index(compiled->values, gint64, variable->first_value);
        cases = MIN(cases, G_MAXUINT32) * variable->size;
    }
    relation->form = constraint->arity == 1                                 ? SV_RELATION_UNARY
                     : constraint->arity == 2 && cases <= MOST_MATRIX_CASES ? SV_RELATION_MATRIX
                                                                            : SV_RELATION_WIDE;
    Work work = {compiler, constraint, relation, sizes, values};
    if (!(constraint->table ? relate_table(&work) : relate_expression(&work, cases)))
        return NULL;
    if (relation->form == SV_RELATION_MATRIX)
        sv_csp_transpose(compiled, &(SvCspPair){constraint->scope[0], constraint->scope[1],
                                                relation->bits, relation->backward});
    return relation;
}
