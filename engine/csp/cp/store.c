// Making a store, and its trail.
#include "engine/csp/cp/propagators.h"

#include "engine/csp/compile.h"

gpointer sv_store_alloc(SvStore *store, gsize bytes) {
    g_ptr_array_add(store->blocks, g_malloc0(bytes + 1));
    return store->blocks->pdata[store->blocks->len - 1];
}

gpointer sv_propagator_new(SvStore *store, gsize bytes, const SvFlatConstraint *constraint,
                           bool (*run)(SvStore *, SvPropagator *), SvPropagatorCost cost) {
    SvPropagator *propagator = sv_store_alloc(store, bytes);
    *propagator = (SvPropagator){run, .cost = cost, .is_queued = true, .constraint = constraint};
    *(store->first[cost] ? &store->last[cost]->next : &store->first[cost]) = propagator;
    return store->last[cost] = propagator;
}

void sv_subscribe(SvPropagator *propagator, SvVar *variable, SvDomainEvent event) {
    if (!sv_is_fixed(variable))
        SV_LIST_ADD(variable->subscribers[event], propagator);
}

void sv_subscribe_to_bounds(SvPropagator *propagator, SvVar *variable) {
    sv_subscribe(propagator, variable, SV_ON_LOW);
    sv_subscribe(propagator, variable, SV_ON_HIGH);
}

static void post_matrix(SvStore *store, const SvFlatConstraint *constraint) {
    const SvFlatMatrix *matrix = constraint->matrix;
    for (int side = 0; side < 2; side++)
        if (matrix->most_conflicts[side])
            SV_LIST_ADD(sv_var(store, constraint, side)->arcs,
                        ((SvArc){sv_var(store, constraint, !side), matrix->rows[side],
                                 matrix->rows[!side], matrix->most_conflicts[side]}));
}

bool sv_store_add_clause(SvStore *store, const SvLiteral *literals, guint count) {
    g_autofree SvClause *clause = g_malloc0(sizeof *clause + count * sizeof *literals);
    for (guint i = 0; i < count; i++) {
        if (sv_is_true_now(store, literals[i]))
            return true;
        if (!sv_is_false_now(store, literals[i]))
            clause->literals[clause->count++] = literals[i];
    }
    if (clause->count == 0)
        return false;
    if (clause->count == 1 &&
        (!sv_enforce(store, *clause->literals) || sv_is_true_now(store, *clause->literals)))
        return sv_is_true_now(store, *clause->literals);
    // A value inside an interval can only be watched for.
    for (guint i = 0; i < MIN(clause->count, 2); i++) {
        SvLiteral watched = clause->literals[i];
        SV_LIST_ADD(store->variables[watched.variable].watches[watched.test],
                    ((SvWatch){watched.value, clause->count > 1 ? clause->literals[!i] : SV_NEVER,
                               clause->count > 2 ? clause : NULL}));
    }
    if (clause->count > 2)
        g_ptr_array_add(store->blocks, g_steal_pointer(&clause));
    return true;
}

static void init_variable(SvStore *store, SvVar *x, const SvFlatVariable *variable) {
    const SvFlatDomain *domain = variable->domain;
    gboolean has_gaps = domain->set->count > 1;
    *x = (SvVar){{domain->low, domain->high, domain->size},
                 .values = has_gaps ? domain->values : NULL,
                 domain->low,
                 .events = (1 << SV_EVENTS) - 1,
                 .domain = domain};
    x->events ^= (domain->size > 1) << SV_ON_FIX;
    store->queue[store->queue_tail++] = x;
    if (!has_gaps && !variable->needs_values && (domain->size > 64 || domain->size <= 2))
        return;
    x->words = SV_WORDS_FOR(domain->size);
    x->bits = x->words == 1 ? &x->now.word : sv_store_alloc(store, x->words * sizeof *x->bits);
    sv_fill_bits(x->bits, domain->size);
}

SvStore *sv_store_new(const SvFlat *flat, SvPoll *poll, gpointer data) {
    static SvPostPropagator *const posts[SV_FLAT_KINDS] = {
        [SV_FLAT_LINEAR] = sv_post_linear,
        [SV_FLAT_MATRIX] = post_matrix,
        [SV_FLAT_TABLE] = sv_post_table,
        [SV_FLAT_DIFFERENT] = sv_post_different,
        [SV_FLAT_ELEMENT] = sv_post_element,
        [SV_FLAT_MAXIMUM] = sv_post_maximum,
        [SV_FLAT_PRODUCT] = sv_post_product,
        [SV_FLAT_CUMULATIVE] = sv_post_cumulative,
        [SV_FLAT_DISJUNCTIVE] = sv_post_disjunctive,
        [SV_FLAT_CIRCUIT] = sv_post_circuit,
        [SV_FLAT_REGULAR] = sv_post_regular,
        [SV_FLAT_LEX] = sv_post_lex,
        [SV_FLAT_EVALUATED] = sv_post_evaluated};
    guint32 count = flat->variables->len, room = 1u << g_bit_storage(count);
    SvStore *store = g_new(SvStore, 1);
    *store = (SvStore){flat,
                       g_new0(SvVar, count),
                       g_new(SvVar *, room),
                       count,
                       room - 1,
                       .blocks = g_ptr_array_new_with_free_func(g_free),
                       .poll = poll,
                       data};
    store->scratch = sv_store_alloc(store, SV_CSP_MOST_VALUES / 8);
    for (guint32 i = 0; i < count; i++)
        init_variable(store, store->variables + i, sv_flat_variable(flat, i));
    gboolean holds = !flat->is_refuted;
    for (guint i = 0; i < flat->constraints->len && holds; i++) {
        const SvFlatConstraint *constraint = sv_flat_constraint(flat, i);
        if (constraint->kind == SV_FLAT_CLAUSE)
            holds = sv_store_add_clause(store, constraint->literals, constraint->count);
        else
            posts[constraint->kind](store, constraint);
    }
    // The first propagation then fails, as variable 0 is not other than 0.
    if (!holds)
        SV_LIST_ADD(store->variables->watches[SV_TEST_NE], ((SvWatch){0, SV_NEVER}));
    return store;
}

void sv_store_free(SvStore *store) {
    for (SvVar *x = store->variables; x < store->variables + store->variable_count; x++) {
        for (int event = 0; event < SV_EVENTS; event++) {
            g_free(x->watches[event].at);
            g_free(x->subscribers[event].at);
        }
        g_free(x->arcs.at);
        g_free(x->groups.at);
    }
    g_free(store->variables);
    g_free(store->queue);
    g_free(store->extents.at);
    g_free(store->cells.at);
    g_ptr_array_unref(store->blocks);
    g_free(store);
}

SvMarkOfTrail sv_store_mark(SvStore *store) {
    store->moment++;
    return (SvMarkOfTrail){store->extents.count, store->cells.count};
}

void sv_store_undo(SvStore *store, SvMarkOfTrail mark) {
    store->moment++;
    for (guint32 i = store->extents.count; i-- > mark.extents;)
        store->extents.at[i].variable->now = store->extents.at[i].old;
    for (guint32 i = store->cells.count; i-- > mark.cells;)
        *store->cells.at[i].cell = store->cells.at[i].old;
    store->extents.count = mark.extents;
    store->cells.count = mark.cells;
}
