// Breaks the constraints into pieces that the kernels know, and adds each to the network.
#include "engine/csp/check.h"
#include "engine/csp/expand.h"
#include "engine/csp/ranges.h"
#include "engine/csp/relation.h"

enum {
    MOST_DOMAIN_WORDS = 1 << 24,
    MOST_STATE_WORDS = 1 << 26,
    MOST_DIFFERENT_PAIRS = 1 << 24,
    WIDE_CASES = 1 << 26
};

static guint32 add_state(SvCspCompiled *compiled, guint bits) {
    guint32 first = compiled->full_state->len;
    g_array_set_size(compiled->full_state, first + SV_WORDS_FOR(bits));
    if (bits)
        sv_fill_bits(&g_array_index(compiled->full_state, guint64, first), bits);
    return first;
}

static gboolean add_variables(SvCspCompiler *compiler) {
    SvCspCompiled *compiled = compiler->compiled;
    g_autoptr(GHashTable) known = g_hash_table_new(sv_domain_hash, sv_domain_equal);
    for (guint i = 0; i < compiler->problem->variables->len; i++) {
        const SvCspVar *declared = sv_csp_variable(compiler->problem, i);
        if (declared->domain->size > SV_CSP_MOST_VALUES)
            return sv_fail(compiler->error, SV_ERROR_LIMIT,
                           "%s has more than %d values, which needs the propagation search",
                           declared->name, SV_CSP_MOST_VALUES);
        if (compiled->full_state->len > MOST_DOMAIN_WORDS ||
            compiled->values->len > MOST_STATE_WORDS)
            return sv_fail(compiler->error, SV_ERROR_LIMIT,
                           "the domains hold too many values in all");
        guint size = declared->domain->size;
        gpointer first_value;
        if (!g_hash_table_lookup_extended(known, declared->domain, NULL, &first_value)) {
            first_value = GUINT_TO_POINTER(compiled->values->len);
            g_hash_table_insert(known, declared->domain, first_value);
            for (guint index = 0; index < size; index++)
                g_array_append_vals(compiled->values,
                                    &(gint64){sv_domain_value(declared->domain, index)}, 1);
        }
        SvCspVariable variable = {size, add_state(compiled, size), SV_WORDS_FOR(size),
                                  GPOINTER_TO_UINT(first_value)};
        g_array_append_val(compiled->variables, variable);
        compiled->is_refuted |= size == 0;
    }
    compiled->network.variable_count = compiled->variables->len;
    compiled->network.domain_words = compiled->full_state->len;
    compiled->domains =
        g_memdup2(compiled->full_state->data, compiled->full_state->len * sizeof(guint64));
    return TRUE;
}

static void intersect(guint64 *to, const guint64 *one, const guint64 *other, gsize words) {
    for (gsize i = 0; i < words; i++)
        to[i] = one[i] & other[i];
}

static gboolean add_matrix(SvCspCompiler *compiler, SvCspPair added) {
    SvCspCompiled *compiled = compiler->compiled;
    if (added.one > added.other)
        added = (SvCspPair){added.other, added.one, added.backward, added.forward, TRUE};
    gpointer key = GSIZE_TO_POINTER((gsize)added.one * compiled->variables->len + added.other);
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(compiler->pairs, key));
    if (!number)
        return g_hash_table_insert(
            compiler->pairs, key,
            GUINT_TO_POINTER(g_array_append_val(compiled->pairs, added)->len));
    SvCspPair *pair = &g_array_index(compiled->pairs, SvCspPair, number - 1), old = *pair;
    if (pair->is_shared && !sv_csp_reserve_pair(compiled, pair, compiler->error))
        return FALSE;
    pair->is_shared = FALSE;
    const SvCspVariable *one = sv_csp_slot(compiled, pair->one),
                        *other = sv_csp_slot(compiled, pair->other);
    intersect(sv_csp_bits(compiled, pair->forward), sv_csp_bits(compiled, old.forward),
              sv_csp_bits(compiled, added.forward), (gsize)one->size * other->words);
    intersect(sv_csp_bits(compiled, pair->backward), sv_csp_bits(compiled, old.backward),
              sv_csp_bits(compiled, added.backward), (gsize)other->size * one->words);
    return TRUE;
}

static gboolean add_wide(SvCspCompiler *compiler, const SvCspConstraint *constraint,
                         const SvCspRelation *relation) {
    SvCspCompiled *compiled = compiler->compiled;
    SvCspWide wide = relation->wide;
    wide.first_column = compiled->columns->len;
    wide.arity = constraint->arity;
    wide.fresh_word = add_state(compiled, 1);
    wide.first_live = add_state(compiled, wide.tuples);
    for (guint c = 0, masks = relation->bits; c < wide.arity; c++) {
        guint size = sv_csp_slot(compiled, constraint->scope[c])->size;
        SvCspColumn column = {constraint->scope[c], add_state(compiled, size), masks,
                              compiled->network.residue_count};
        g_array_append_val(compiled->columns, column);
        masks += size * (wide.kind == SV_WIDE_SUM ? 1 : SV_WORDS_FOR(wide.tuples));
        compiled->network.residue_count += wide.kind <= SV_WIDE_STARRED ? size : 0;
    }
    g_array_append_val(compiled->wides, wide);
    g_array_append_val(compiled->wide_origins, compiler->origin);
    return (compiled->full_state->len <= MOST_STATE_WORDS &&
            compiled->network.residue_count <= MOST_STATE_WORDS) ||
           sv_fail(compiler->error, SV_ERROR_LIMIT, "the tables are too large in all");
}

static gboolean add_piece(SvCspCompiler *compiler, const SvCspConstraint *constraint);

// Adds the expression in `nodes`, and empties them.
static gboolean add_expression(SvCspCompiler *compiler, GArray *nodes) {
    g_autoptr(SvCspConstraint) piece = sv_csp_constraint_new(
        (SvCspDraft){SV_CSP_EXPRESSION, (SvCspNode *)nodes->data, nodes->len});
    g_array_set_size(nodes, 0);
    return add_piece(compiler, piece);
}

static gboolean add_conjuncts(SvCspCompiler *compiler, const SvCspConstraint *constraint) {
    guint root = constraint->node_count - 1;
    g_autofree guint *starts = sv_csp_subtree_starts(constraint);
    g_autofree guint *ends = sv_csp_operand_ends(constraint, starts, root);
    g_autoptr(GArray) nodes = sv_csp_nodes_new();
    for (guint i = 0; i < constraint->nodes[root].operands; i++) {
        sv_csp_copy_nodes(nodes, constraint, starts[ends[i]], ends[i] + 1);
        if (!add_expression(compiler, nodes))
            return FALSE;
    }
    return TRUE;
}

// Starred conflicts may overlap, so they cannot be counted: each becomes a clause.
static gboolean add_starred_conflicts(SvCspCompiler *compiler, const SvCspConstraint *constraint) {
    const SvCspTable *table = constraint->table;
    g_autoptr(GArray) nodes = sv_csp_nodes_new();
    for (const gint64 *row = table->values; row < table->values + table->rows * table->width;
         row += table->width) {
        guint literals = 0;
        sv_csp_nodes_add(g_array_set_size(nodes, 0), SV_OP_CONSTANT, 0, FALSE);
        for (guint i = 0; i < table->width; i++) {
            if (row[i] == SV_CSP_ANY)
                continue;
            sv_csp_copy_nodes(nodes, constraint, i, i + 1);
            sv_csp_nodes_add(nodes, SV_OP_CONSTANT, 0, row[i]);
            sv_csp_nodes_add(nodes, SV_OP_NE, 2, 0);
            literals++;
        }
        sv_csp_nodes_add(nodes, SV_OP_OR, literals + 1, 0);
        if (literals < table->width && !add_expression(compiler, nodes))
            return FALSE;
    }
    return TRUE;
}

static gboolean add_piece(SvCspCompiler *compiler, const SvCspConstraint *constraint) {
    SvCspCompiled *compiled = compiler->compiled;
    if (sv_job_should_stop(compiler->job))
        return FALSE;
    if (constraint->arity == 0) {
        g_autoptr(SvCspChecker) checker = sv_csp_checker_new(compiler->problem);
        compiled->is_refuted |= !sv_csp_holds(checker, constraint, NULL);
        return TRUE;
    }
    if (constraint->arity > 2 && constraint->nodes[constraint->node_count - 1].op == SV_OP_AND)
        return add_conjuncts(compiler, constraint);
    const SvCspRelation *relation = sv_csp_relate(compiler, constraint);
    if (!relation)
        return FALSE;
    if (relation->form == SV_RELATION_MATRIX)
        return add_matrix(compiler, (SvCspPair){constraint->scope[0], constraint->scope[1],
                                                relation->bits, relation->backward, TRUE});
    if (relation->form == SV_RELATION_WIDE) {
        gboolean has_clauses =
            constraint->table && constraint->table->conflicts && constraint->table->starred;
        return add_wide(compiler, constraint, relation) &&
               (!has_clauses || add_starred_conflicts(compiler, constraint));
    }
    const SvCspVariable *variable = sv_csp_slot(compiled, constraint->scope[0]);
    guint64 *domain = compiled->domains + variable->first_word;
    intersect(domain, domain, sv_csp_bits(compiled, relation->bits), variable->words);
    compiled->is_refuted |= sv_count_bits(domain, variable->words) == 0;
    return TRUE;
}

static gboolean take_piece(gpointer compiler, const SvCspConstraint *piece) {
    return add_piece(compiler, piece);
}

static gboolean add_global(SvCspCompiler *compiler, const SvCspConstraint *constraint) {
    guint64 lists = constraint->term_count / constraint->width;
    if (!sv_csp_can_expand(constraint))
        return sv_fail_at(compiler->error, SV_ERROR_UNSUPPORTED, constraint->place,
                          "\"%s\" needs the propagation search or clause learning",
                          sv_csp_kind_name(constraint->kind));
    if (constraint->kind == SV_CSP_ALL_DIFFERENT &&
        lists * constraint->term_count / 2 > MOST_DIFFERENT_PAIRS)
        return sv_fail_at(compiler->error, SV_ERROR_LIMIT, constraint->place,
                          "allDifferent may compare %d pairs at most", MOST_DIFFERENT_PAIRS);
    return sv_csp_expand(compiler->problem, constraint, take_piece, compiler);
}

static SvCspCompiled *new_compiled(void) {
#define ARRAY_OF(type) g_array_new(FALSE, TRUE, sizeof(type))
    SvCspCompiled compiled = {.variables = ARRAY_OF(SvCspVariable),
                              .values = ARRAY_OF(gint64),
                              .arcs = ARRAY_OF(SvCspArc),
                              .bits = ARRAY_OF(guint64),
                              .uses = ARRAY_OF(guint32),
                              .wides = ARRAY_OF(SvCspWide),
                              .columns = ARRAY_OF(SvCspColumn),
                              .nodes = ARRAY_OF(SvCspNode),
                              .full_state = ARRAY_OF(guint64),
                              .pairs = ARRAY_OF(SvCspPair),
                              .wide_origins = ARRAY_OF(guint)};
    return g_memdup2(&compiled, sizeof compiled);
}

SvCspCompiled *sv_csp_compile(SvJob *job, const SvCspProblem *problem, GError **error) {
    g_autoptr(SvCspCompiled) compiled = new_compiled();
    g_autoptr(GHashTable) relations =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, g_free);
    g_autoptr(GHashTable) pairs = g_hash_table_new(NULL, NULL);
    SvCspCompiler compiler = {job, problem, compiled, relations, pairs, WIDE_CASES, 0, error};
    if (!add_variables(&compiler))
        return NULL;
    for (; compiler.origin < problem->constraints->len && !compiled->is_refuted;
         compiler.origin++) {
        const SvCspConstraint *constraint = sv_csp_constraint(problem, compiler.origin);
        if (!sv_csp_check_arithmetic(problem, constraint, error) ||
            !(constraint->kind >= SV_CSP_ALL_DIFFERENT ? add_global : add_piece)(&compiler,
                                                                                 constraint))
            return NULL;
    }
    // A stop may have cut the last table short.
    if (sv_job_should_stop(job))
        return NULL;
    sv_csp_link(compiled);
    return g_steal_pointer(&compiled);
}
