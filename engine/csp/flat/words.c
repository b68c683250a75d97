// Constraints that read a list as a word: regular and lex.
#include "engine/csp/flat/builder.h"

#include "engine/csp/expand.h"

static gint64 state_at(const SvTerms *t, const SvCspPart *part, guint i) {
    return t->nodes[t->ends[part->first + i]].value;
}

static guint count_states(const SvTerms *t, const SvCspConstraint *constraint) {
    const SvCspTable *moves = constraint->table;
    const SvCspPart *finals = sv_csp_part(constraint, SV_PART_FINAL);
    gint64 last = state_at(t, sv_csp_part(constraint, SV_PART_START), 0);
    for (const gint64 *move = moves->values; move < moves->values + 3 * moves->rows; move += 3)
        last = MAX(last, MAX(move[0], move[2]));
    for (guint i = 0; i < finals->count; i++)
        last = MAX(last, state_at(t, finals, i));
    return last + 1;
}

// Follows the transitions from the start. `nodes` ends up with each state's node after the last
// letter, plus one.
static GArray *unroll(SvFlattener *f, const SvCspTable *moves, const guint32 *letters, guint length,
                      guint32 *nodes, guint states, SvFlatLayers *layers) {
    GArray *edges = g_array_new(FALSE, FALSE, sizeof(SvFlatEdge));
    g_autofree guint32 *before = g_new(guint32, states);
    for (guint i = 0; i < length && sv_flat_goes_on(f); i++) {
        memcpy(before, nodes, states * sizeof *nodes);
        memset(nodes, 0, states * sizeof *nodes);
        for (const gint64 *move = moves->values; move < moves->values + 3 * moves->rows;
             move += 3) {
            gint64 value =
                before[move[0]] ? sv_domain_index(sv_flat_domain(f, letters[i])->set, move[1]) : -1;
            if (value < 0)
                continue;
            if (!nodes[move[2]])
                nodes[move[2]] = ++layers->node_count;
            g_array_append_vals(edges,
                                &(SvFlatEdge){before[move[0]] - 1, nodes[move[2]] - 1, value}, 1);
        }
        layers->first_edges[i + 1] = edges->len;
        sv_flat_afford(f, (edges->len - layers->first_edges[i]) * sizeof(SvFlatEdge));
    }
    return edges;
}

static void keep_accepting(SvFlattener *f, const GArray *edges, guint length, guint8 *accepts,
                           SvFlatLayers *layers) {
    const SvFlatEdge *all = (SvFlatEdge *)edges->data;
    for (guint e = edges->len; e-- > 0;)
        accepts[all[e].from] |= accepts[all[e].to];
    layers->edges = sv_flat_alloc(f, edges->len * sizeof *all);
    for (guint i = 0, e = 0, kept = 0; i < length; layers->first_edges[++i] = kept)
        for (; e < layers->first_edges[i + 1]; e++)
            if (accepts[all[e].to])
                layers->edges[kept++] = all[e];
    f->flat->is_refuted |= !accepts[0];
}

void sv_flat_regular(const SvTerms *t, const SvCspConstraint *constraint) {
    SvFlattener *f = t->f;
    const SvCspTable *moves = constraint->table;
    const SvCspPart *list = sv_csp_part(constraint, SV_PART_LIST),
                    *finals = sv_csp_part(constraint, SV_PART_FINAL);
    g_autofree SvRange *ranges = g_new(SvRange, moves->rows + 1);
    for (gsize i = 0; i < moves->rows; i++)
        ranges[i] = (SvRange){moves->values[3 * i + 1], moves->values[3 * i + 1]};
    g_autoptr(SvDomain) alphabet = sv_domain_new(ranges, moves->rows);
    if (alphabet->size > SV_CSP_MOST_VALUES) {
        f->has_ended = !sv_fail_at(f->error, SV_ERROR_LIMIT, constraint->place,
                                   "an automaton may read %d values at most", SV_CSP_MOST_VALUES);
        return;
    }
    g_autofree guint32 *letters = g_new(guint32, list->count + 1);
    for (guint i = 0; i < list->count; i++)
        letters[i] = sv_flat_confine(f, sv_terms_variable(t, t->ends[list->first + i]), alphabet);
    guint states = count_states(t, constraint);
    g_autofree guint32 *nodes = g_new0(guint32, states);
    nodes[state_at(t, sv_csp_part(constraint, SV_PART_START), 0)] = 1;
    SvFlatLayers *layers = sv_flat_alloc(f, sizeof *layers);
    *layers = (SvFlatLayers){1, sv_flat_alloc(f, (list->count + 1) * sizeof(guint32))};
    g_autoptr(GArray) edges = unroll(f, moves, letters, list->count, nodes, states, layers);
    if (!sv_flat_goes_on(f))
        return;
    g_autofree guint8 *accepts = g_new0(guint8, layers->node_count);
    for (guint i = 0; i < finals->count; i++)
        if (nodes[state_at(t, finals, i)])
            accepts[nodes[state_at(t, finals, i)] - 1] = TRUE;
    keep_accepting(f, edges, list->count, accepts, layers);
    sv_flat_post(f, (SvFlatConstraint){SV_FLAT_REGULAR, list->count, letters, .layers = layers});
}

typedef struct {
    const SvTerms *terms;
    SvCspOperator op;
} Lex;

// While the vectors are tied, the first's next variable is no greater, and less if that ends the
// tie.
static void post_ties(SvFlattener *f, const guint32 *pairs, gsize count, gboolean is_strict) {
    SvLiteral is_tied = SV_ALWAYS;
    for (gsize i = 0; i < count; i++) {
        SvLiteral stays_tied = i + 1 < count ? sv_flat_add_truth(f)
                               : is_strict   ? SV_NEVER
                                             : SV_ALWAYS;
        for (int gap = 0; gap <= 1; gap++) {
            g_auto(SvSum) sum = sv_sum_new();
            sum.constant = gap;
            sv_sum_add(f, &sum, pairs[2 * i], 1);
            sv_sum_add(f, &sum, pairs[2 * i + 1], -1);
            sv_sum_post(f, &sum, SV_TEST_LE,
                        gap ? sv_flat_both(f, is_tied, sv_negation(stays_tied)) : is_tied);
        }
        is_tied = stays_tied;
    }
}

static void post_pair(gpointer data, guint one, guint other, guint count, guint stride) {
    const Lex *lex = data;
    gboolean swaps = lex->op >= SV_OP_GT, is_strict = lex->op == SV_OP_LT || lex->op == SV_OP_GT;
    g_autofree guint32 *pairs = g_new0(guint32, 2 * (gsize)count);
    for (guint i = 0; i < 2 * count; i++)
        pairs[i] = sv_terms_variable(
            lex->terms, lex->terms->ends[(i % 2 == (guint)swaps ? one : other) + i / 2 * stride]);
    if (lex->terms->f->for_clauses)
        post_ties(lex->terms->f, pairs, count, is_strict);
    else
        sv_flat_post(lex->terms->f,
                     (SvFlatConstraint){SV_FLAT_LEX, 2 * count, pairs, .constant = is_strict});
}

void sv_flat_lex(const SvTerms *terms, const SvCspConstraint *constraint) {
    sv_csp_for_lex_pairs(constraint, post_pair,
                         &(Lex){terms, sv_csp_part(constraint, SV_PART_OPERATOR)->op});
}
