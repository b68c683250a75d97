// Edmonds' algorithm (1965). A greedy sweep, forced moves first, leaves few vertices single. Then
// trees grow from all of those at once, and each pair of trees that meet gives an augmenting path.
#include "engine/bonds/matching.h"

#include "engine/core/solver.h"

typedef enum { UNREACHED, OUTER, INNER } Side;

typedef struct {
    guint32 root;   // of its tree
    guint32 before; // the way to the root, from a vertex that was entered over its matched edge
    guint32 base;   // union-find, towards the base of its blossom
    guint32 side : 2, stamp : 30;
} Vertex;

typedef struct {
    const SvAdjacency *graph;
    const SvMatchContext *context;
    guint32 *mates;
    Vertex *vertices;
    guint32 *queue, queue_length;
    guint32 stamp;
    GArray *shown; // the vertices of a step, when steps are shown
    gboolean stopped;
} Search;

gboolean sv_match_may_go_on(const SvMatchContext *context) {
    if (!context->job)
        return TRUE;
    // When steps are shown, it is they that rest.
    return context->on_job_thread && !context->show ? sv_job_checkpoint(context->job)
                                                    : !sv_job_should_stop(context->job);
}

static void note(Search *search, guint32 vertex) {
    if (search->shown)
        g_array_append_val(search->shown, vertex);
}

static void show(Search *search, SvMatchStepKind kind) {
    if (!search->shown || search->stopped)
        return;
    SvMatchStep step = {kind, (guint32 *)search->shown->data, search->shown->len, search->mates};
    search->stopped = !search->context->show(search->context->data, &step);
    if (kind != SV_MATCH_PATH)
        g_array_set_size(search->shown, 0);
}

// `choices` counts each single vertex's single neighbours. Those with one left are queued.
static void pair_with_neediest(Search *search, guint32 vertex, guint32 *choices) {
    guint32 *mates = search->mates, partner = SV_NOBODY;
    SV_FOR_LINKS (link, search->graph, vertex)
        if (mates[link->to] == SV_NOBODY &&
            (partner == SV_NOBODY || choices[link->to] < choices[partner]))
            partner = link->to;
    if (partner == SV_NOBODY)
        return;
    mates[vertex] = partner;
    mates[partner] = vertex;
    note(search, vertex);
    note(search, partner);
    show(search, choices[vertex] == 1 ? SV_MATCH_FORCED : SV_MATCH_GREEDY);
    for (int end = 0; end < 2; end++)
        SV_FOR_LINKS (link, search->graph, end ? partner : vertex)
            if (mates[link->to] == SV_NOBODY && --choices[link->to] == 1)
                search->queue[search->queue_length++] = link->to;
}

static void sweep_greedily(Search *search) {
    const SvAdjacency *graph = search->graph;
    g_autofree guint32 *choices = g_new0(guint32, graph->count);
    for (guint32 vertex = 0; vertex < graph->count; vertex++) {
        if (search->mates[vertex] != SV_NOBODY)
            continue;
        SV_FOR_LINKS (link, graph, vertex)
            choices[vertex] += search->mates[link->to] == SV_NOBODY;
        if (choices[vertex] == 1)
            search->queue[search->queue_length++] = vertex;
    }
    for (guint32 next = 0, forced = 0; next < graph->count && !search->stopped;) {
        guint32 vertex = forced < search->queue_length ? search->queue[forced++] : next++;
        if (search->mates[vertex] == SV_NOBODY)
            pair_with_neediest(search, vertex, choices);
    }
}

static guint32 base_of(Search *search, guint32 vertex) {
    Vertex *vertices = search->vertices;
    while (vertices[vertex].base != vertex)
        vertex = vertices[vertex].base = vertices[vertices[vertex].base].base;
    return vertex;
}

// Climbs from both sides in turn, so the work is in proportion to the blossom.
static guint32 common_base(Search *search, guint32 one, guint32 other) {
    search->stamp++;
    for (;;) {
        if (one != SV_NOBODY) {
            one = base_of(search, one);
            if (search->vertices[one].stamp == search->stamp)
                return one;
            search->vertices[one].stamp = search->stamp;
            guint32 mate = search->mates[one];
            one = mate == SV_NOBODY ? SV_NOBODY : search->vertices[mate].before;
        }
        guint32 swapped = one;
        one = other;
        other = swapped;
    }
}

// Makes one half of a blossom outer, with a way to the root through the other half.
static void shrink_half(Search *search, guint32 vertex, guint32 across, guint32 base) {
    Vertex *vertices = search->vertices;
    while (base_of(search, vertex) != base) {
        guint32 mate = search->mates[vertex];
        note(search, vertex);
        note(search, mate);
        vertices[vertex].before = across;
        if (vertices[mate].side == INNER) {
            vertices[mate].side = OUTER;
            search->queue[search->queue_length++] = mate;
        }
        if (vertices[vertex].base == vertex)
            vertices[vertex].base = base;
        if (vertices[mate].base == mate)
            vertices[mate].base = base;
        across = mate;
        vertex = vertices[mate].before;
    }
}

static void shrink(Search *search, guint32 one, guint32 other) {
    guint32 base = common_base(search, one, other);
    note(search, base);
    shrink_half(search, one, other, base);
    shrink_half(search, other, one, base);
    show(search, SV_MATCH_BLOSSOM);
}

static void note_way_to_root(Search *search, guint32 vertex) {
    for (; search->mates[vertex] != SV_NOBODY;
         vertex = search->vertices[search->mates[vertex]].before) {
        note(search, vertex);
        note(search, search->mates[vertex]);
    }
    note(search, vertex);
}

static void note_path(Search *search, guint32 one, guint32 other) {
    note_way_to_root(search, one);
    guint32 *path = (guint32 *)search->shown->data;
    for (guint i = 0, j = search->shown->len - 1; i < j; i++, j--) {
        guint32 swapped = path[i];
        path[i] = path[j];
        path[j] = swapped;
    }
    note_way_to_root(search, other);
}

static void flip_to_root(Search *search, guint32 vertex, guint32 partner) {
    for (;;) {
        guint32 former = search->mates[vertex];
        search->mates[vertex] = partner;
        if (former == SV_NOBODY)
            return;
        partner = former;
        vertex = search->mates[former] = search->vertices[former].before;
    }
}

static void augment(Search *search, guint32 one, guint32 other) {
    if (search->shown)
        note_path(search, one, other);
    gboolean is_one_edge = search->mates[one] == SV_NOBODY && search->mates[other] == SV_NOBODY;
    if (!is_one_edge)
        show(search, SV_MATCH_PATH);
    flip_to_root(search, one, other);
    flip_to_root(search, other, one);
    show(search, is_one_edge ? SV_MATCH_GREEDY : SV_MATCH_FLIPPED);
}

static void reach(Search *search, guint32 vertex, Side side, guint32 root, guint32 before) {
    search->vertices[vertex] = (Vertex){root, before, vertex, side};
    if (side == OUTER)
        search->queue[search->queue_length++] = vertex;
}

// A tree whose root has been matched is spent for the rest of the round.
static gboolean is_spent(const Search *search, guint32 vertex) {
    return search->mates[search->vertices[vertex].root] != SV_NOBODY;
}

// Whether it found an augmenting path.
static gboolean scan(Search *search, guint32 vertex) {
    guint32 root = search->vertices[vertex].root;
    SV_FOR_LINKS (link, search->graph, vertex) {
        const Vertex *other = &search->vertices[link->to];
        if (other->side == UNREACHED) {
            reach(search, link->to, INNER, root, vertex);
            reach(search, search->mates[link->to], OUTER, root, SV_NOBODY);
        } else if (other->side == OUTER && other->root == root) {
            if (base_of(search, vertex) != base_of(search, link->to))
                shrink(search, vertex, link->to);
        } else if (other->side == OUTER && !is_spent(search, link->to)) {
            augment(search, vertex, link->to);
            return TRUE;
        }
    }
    return FALSE;
}

// Gives how many paths it flipped.
static guint32 grow_forest(Search *search, const guint32 *roots, guint32 root_count) {
    guint32 paths = 0;
    search->queue_length = search->stamp = 0;
    for (guint32 i = 0; i < root_count; i++)
        reach(search, roots[i], OUTER, roots[i], SV_NOBODY);
    for (guint32 next = 0; next < search->queue_length && !search->stopped; next++)
        if (!is_spent(search, search->queue[next]))
            paths += scan(search, search->queue[next]);
    // Every vertex that was reached is outer, or now the mate of one that was.
    for (guint32 i = 0; i < search->queue_length; i++) {
        guint32 vertex = search->queue[i], mate = search->mates[vertex];
        search->vertices[vertex].side = UNREACHED;
        if (mate != SV_NOBODY)
            search->vertices[mate].side = UNREACHED;
    }
    return paths;
}

static guint32 keep_singles(const Search *search, guint32 *roots, guint32 count) {
    guint32 kept = 0;
    for (guint32 i = 0; i < count; i++)
        if (search->mates[roots[i]] == SV_NOBODY)
            roots[kept++] = roots[i];
    return kept;
}

gboolean sv_match_by_blossoms(const SvAdjacency *graph, guint32 *mates,
                              const SvMatchContext *context) {
    g_autofree guint32 *queue = g_new(guint32, graph->count);
    g_autoptr(GArray) shown = context->show ? g_array_new(FALSE, FALSE, sizeof(guint32)) : NULL;
    Search search = {graph, context, mates, .queue = queue, .shown = shown};
    if (!context->skips_sweep)
        sweep_greedily(&search);

    g_autofree guint32 *roots = g_new(guint32, graph->count);
    guint32 root_count = 0;
    for (guint32 vertex = 0; vertex < graph->count; vertex++)
        if (mates[vertex] == SV_NOBODY && sv_adjacency_degree(graph, vertex))
            roots[root_count++] = vertex;
    g_autofree Vertex *vertices = root_count > 1 ? g_new0(Vertex, graph->count) : NULL;
    search.vertices = vertices;
    while (root_count > 1 && !search.stopped && grow_forest(&search, roots, root_count)) {
        root_count = keep_singles(&search, roots, root_count);
        search.stopped |= root_count > 1 && !sv_match_may_go_on(context);
    }
    return !search.stopped;
}
