// Constraints that are paths in a graph: circuit and regular.
#include "engine/csp/cp/propagators.h"

typedef struct {
    SvPropagator base;
    guint32 *marks, *stack;
} Circuit;

static guint32 successor(const SvStore *store, const SvFlatConstraint *c, guint32 node) {
    return sv_is_fixed(sv_var(store, c, node)) ? sv_var(store, c, node)->now.low - c->constant
                                               : SV_NONE;
}

static bool must_be_visited(const SvStore *store, const SvFlatConstraint *c, guint32 node) {
    return !sv_has(sv_var(store, c, node), c->constant + node);
}

static bool leave_out_unmarked(SvStore *store, const Circuit *circuit, guint32 mark) {
    const SvFlatConstraint *c = circuit->base.constraint;
    for (guint32 node = 0; node < c->count; node++)
        if (circuit->marks[node] != mark &&
            !sv_fix(store, sv_var(store, c, node), c->constant + node))
            return false;
    return true;
}

// A chain of fixed arcs may only close once it holds every node that must be visited. The
// successors differ by now.
static bool run_chains(SvStore *store, SvPropagator *self) {
    enum { LOOSE, ENTERED, WALKED, IN_CYCLE };
    Circuit *circuit = (Circuit *)self;
    const SvFlatConstraint *c = self->constraint;
    guint32 *marks = memset(circuit->marks, 0, c->count * sizeof *marks), *next = circuit->stack,
            needed = 0;
    for (guint32 node = 0; node < c->count; node++) {
        needed += must_be_visited(store, c, node);
        if ((next[node] = successor(store, c, node)) != SV_NONE)
            marks[next[node]] = next[node] == node ? WALKED : ENTERED;
    }
    for (guint32 first = 0; first < c->count; first++) {
        guint32 last = first, length = 1;
        if (marks[first] != LOOSE || next[first] == SV_NONE)
            continue;
        for (; next[last] != SV_NONE; length++)
            marks[last = next[last]] = WALKED;
        if (length < needed && !sv_remove(store, sv_var(store, c, last), c->constant + first))
            return false;
    }
    for (guint32 first = 0; first < c->count; first++) {
        if (marks[first] != ENTERED)
            continue;
        for (guint32 node = first; marks[node] != IN_CYCLE; node = next[node])
            marks[node] = IN_CYCLE;
        return leave_out_unmarked(store, circuit, IN_CYCLE);
    }
    return true;
}

// Nodes that cannot be reached from one that must be visited are left out.
static bool run_reach(SvStore *store, SvPropagator *self) {
    Circuit *circuit = (Circuit *)self;
    const SvFlatConstraint *c = self->constraint;
    guint32 *marks = memset(circuit->marks, 0, c->count * sizeof *marks),
            root = store->moment % c->count, count = 0, reached = 1;
    for (guint32 tried = 0; !must_be_visited(store, c, root); root = (root + 1) % c->count)
        if (++tried == c->count)
            return true;
    marks[circuit->stack[count++] = root] = true;
    while (count && reached < c->count) {
        const SvVar *x = sv_var(store, c, circuit->stack[--count]);
        SV_FOR_RANKS (rank, x) {
            guint32 node = sv_value_at(x, rank) - c->constant;
            reached += !marks[node];
            if (!marks[node])
                marks[circuit->stack[count++] = node] = true;
        }
    }
    return leave_out_unmarked(store, circuit, true);
}

void sv_post_circuit(SvStore *store, const SvFlatConstraint *constraint) {
    for (int is_reach = 0; is_reach < 2 && constraint->count; is_reach++) {
        Circuit *circuit =
            sv_propagator_new(store, sizeof *circuit, constraint, is_reach ? run_reach : run_chains,
                              is_reach ? SV_COST_OPTIONAL : SV_COST_LINEAR);
        circuit->marks = sv_store_alloc(store, constraint->count * sizeof(guint32));
        circuit->stack = sv_store_alloc(store, constraint->count * sizeof(guint32));
        for (guint32 i = 0; i < constraint->count; i++)
            sv_subscribe(&circuit->base, sv_var(store, constraint, i),
                         is_reach ? SV_ON_ANY : SV_ON_FIX);
    }
}

// Each letter's edges that are still on an accepting path come first among its own.
typedef struct {
    SvPropagator base;
    SvFlatEdge *edges;
    guint64 *alive, *marks, visit;
} Automaton;

// Keeps the letter's edges whose near end is marked, and marks their far ends. The values of those
// that stay go to `values`.
SV_INLINE bool sweep(SvStore *store, Automaton *automaton, guint32 letter, guint64 *values,
                     const bool is_backwards) {
    const SvFlatConstraint *c = automaton->base.constraint;
    SvFlatEdge *edges = automaton->edges + c->layers->first_edges[letter];
    const guint64 *bits = sv_var(store, c, letter)->bits;
    guint64 count = automaton->alive[letter], *marks = automaton->marks, visit = automaton->visit;
    bool is_last = letter + 1 == c->count;
    for (guint64 i = count; i-- > 0;) {
        SvFlatEdge edge = edges[i];
        if (is_backwards ? is_last || marks[edge.to] == visit
                         : marks[edge.from] == visit && SV_HAS_BIT(bits, edge.value)) {
            marks[is_backwards ? edge.from : edge.to] = visit;
            if (is_backwards)
                values[edge.value / 64] |= SV_BIT(edge.value);
        } else {
            edges[i] = edges[--count];
            edges[count] = edge;
        }
    }
    if (count != automaton->alive[letter])
        sv_store_set(store, automaton->alive + letter, count);
    return count > 0;
}

static bool run_regular(SvStore *store, SvPropagator *self) {
    Automaton *automaton = (Automaton *)self;
    const SvFlatConstraint *c = self->constraint;
    automaton->marks[0] = ++automaton->visit;
    for (guint32 letter = 0; letter < c->count; letter++)
        if (!sweep(store, automaton, letter, NULL, false))
            return false;
    automaton->visit++;
    for (guint32 letter = c->count; letter-- > 0;) {
        SvVar *x = sv_var(store, c, letter);
        sweep(store, automaton, letter, memset(store->scratch, 0, x->words * sizeof(guint64)),
              true);
        if (!sv_keep(store, x, store->scratch))
            return false;
    }
    return true;
}

void sv_post_regular(SvStore *store, const SvFlatConstraint *constraint) {
    const SvFlatLayers *layers = constraint->layers;
    gsize bytes = layers->first_edges[constraint->count] * sizeof(SvFlatEdge);
    Automaton *automaton =
        sv_propagator_new(store, sizeof *automaton, constraint, run_regular, SV_COST_LARGE);
    automaton->edges = memcpy(sv_store_alloc(store, bytes), layers->edges, bytes);
    automaton->alive = sv_store_alloc(store, constraint->count * sizeof(guint64));
    automaton->marks = sv_store_alloc(store, layers->node_count * sizeof(guint64));
    automaton->base.is_idempotent = true;
    for (guint32 i = 0; i < constraint->count; i++) {
        SvVar *x = sv_var(store, constraint, i);
        guint32 known = x->subscribers[SV_ON_ANY].count;
        // A variable that is read twice can undo the work of the same run.
        automaton->base.is_idempotent &=
            !known || x->subscribers[SV_ON_ANY].at[known - 1] != &automaton->base;
        automaton->alive[i] = layers->first_edges[i + 1] - layers->first_edges[i];
        sv_subscribe(&automaton->base, x, SV_ON_ANY);
    }
}
