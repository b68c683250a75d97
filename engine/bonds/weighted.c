// Edmonds' primal-dual algorithm, one tree at a time. A search is a queue of events in the order
// in which the tree's growing duals bring them about, and it touches only what it reaches.
//
// A vertex's dual includes those of the blossoms around it, and never passes its price. The
// vertices of an outermost blossom form a group with a shared offset; when blossoms merge or part,
// the largest keeps its group, so that deep nests stay cheap. Costs are doubled to keep duals
// whole.
#include "engine/bonds/weighted.h"

#include <string.h>

typedef enum { INNER = -1, FREE, OUTER } Side; // also the rate at which duals change

// An edge seen from one end: twice its number, plus which end that is.
typedef guint32 Arc;

typedef struct {
    gint64 dual;   // less its group's offset
    guint32 group; // named after one of its vertices
    guint32 next;  // in the lists of the blossoms around it
    // For a group's namesake:
    guint32 outermost;
    gint64 offset;
} Vertex;

// A vertex, or a blossom.
typedef struct {
    gint64 dual, since; // as of that time
    guint32 first, last, size, group;
    guint32 child, sibling; // the children form a cycle
    Arc to_sibling;
    // While it is outermost:
    Side side;
    guint32 base; // the vertex that is single or matched outside
    Arc to_mate, to_parent;
    guint32 stamp;
} Node;

typedef enum { EDGE_TIGHT, PRICE_REACHED, BLOSSOM_SPENT } EventKind;

typedef struct {
    gint64 time;
    guint32 serial : 30, kind : 2;
    guint32 subject;
} Event;

typedef struct {
    const SvPricedGraph *graph;
    SvAdjacency adjacency;
    Vertex *vertices;
    Node *nodes;
    guint32 unused_nodes, node_count; // a list through `sibling`, and the high mark
    guint32 *touched, touched_count;  // nodes of this search, some perhaps no longer outermost
    guint8 *is_touched;
    Event *events;
    guint32 event_count, event_capacity, serial, stamp;
    gint64 now;
} Matcher;

static guint32 tail(const Matcher *m, Arc arc) {
    return m->graph->edges[arc / 2].ends[arc % 2];
}

static guint32 head(const Matcher *m, Arc arc) {
    return tail(m, arc ^ 1);
}

static Node *outermost(const Matcher *m, guint32 vertex) {
    return &m->nodes[m->vertices[m->vertices[vertex].group].outermost];
}

static gint64 dual_of(const Matcher *m, guint32 vertex) {
    const Node *node = outermost(m, vertex);
    return m->vertices[vertex].dual + m->vertices[node->group].offset +
           node->side * (m->now - node->since);
}

static gint64 slack_of(const Matcher *m, guint32 edge) {
    const SvPricedEdge *e = &m->graph->edges[edge];
    return 2 * (gint64)e->cost - dual_of(m, e->ends[0]) - dual_of(m, e->ends[1]);
}

static gint64 headroom_of(const Matcher *m, guint32 vertex) {
    return 2 * (gint64)m->graph->prices[vertex] - dual_of(m, vertex);
}

#define FOR_VERTICES(vertex, m, node)                                                 \
    for (guint32 vertex = (node)->first, vertex##_left = (node)->size; vertex##_left; \
         vertex = (m)->vertices[vertex].next, vertex##_left--)

// Events of one time keep their order, which makes the search breadth first.
static gboolean is_before(const Event *a, const Event *b) {
    return a->time != b->time ? a->time < b->time : a->serial < b->serial;
}

static void schedule(Matcher *m, gint64 delay, EventKind kind, guint32 subject) {
    if (m->event_count == m->event_capacity) {
        m->event_capacity *= 2;
        m->events = g_renew(Event, m->events, m->event_capacity);
    }
    Event event = {m->now + delay, m->serial++, kind, subject};
    guint32 place = m->event_count++;
    for (; place && is_before(&event, &m->events[(place - 1) / 2]); place = (place - 1) / 2)
        m->events[place] = m->events[(place - 1) / 2];
    m->events[place] = event;
}

static Event take_event(Matcher *m) {
    Event first = m->events[0], last = m->events[--m->event_count];
    guint32 place = 0;
    for (guint32 child; (child = 2 * place + 1) < m->event_count; place = child) {
        child += child + 1 < m->event_count && is_before(&m->events[child + 1], &m->events[child]);
        if (!is_before(&m->events[child], &last))
            break;
        m->events[place] = m->events[child];
    }
    m->events[place] = last;
    return first;
}

// Schedules what may happen at the vertices of a node that has become outer or free.
static void scan(Matcher *m, const Node *node) {
    FOR_VERTICES (vertex, m, node) {
        const Node *own = outermost(m, vertex);
        SV_FOR_LINKS (link, &m->adjacency, vertex) {
            const Node *other = outermost(m, link->to);
            int rate = own->side + other->side;
            if (other != own && rate > 0)
                schedule(m, slack_of(m, link->edge) >> (rate - 1), EDGE_TIGHT, link->edge);
        }
        if (own->side == OUTER)
            schedule(m, headroom_of(m, vertex), PRICE_REACHED, vertex);
    }
}

static void set_side(Matcher *m, Node *node, Side side) {
    gint64 change = node->side * (m->now - node->since);
    node->dual += change;
    m->vertices[node->group].offset += change;
    node->since = m->now;
    node->side = side;
    guint32 number = node - m->nodes;
    if (side != FREE && !m->is_touched[number]) {
        m->is_touched[number] = TRUE;
        m->touched[m->touched_count++] = number;
    }
    if (side == INNER && node->size > 1)
        schedule(m, node->dual, BLOSSOM_SPENT, number);
}

static void move_to_group(Matcher *m, const Node *node, guint32 from, guint32 to) {
    gint64 change = m->vertices[from].offset - m->vertices[to].offset;
    FOR_VERTICES (vertex, m, node) {
        m->vertices[vertex].dual += change;
        m->vertices[vertex].group = to;
    }
}

static void set_mate(Matcher *m, Arc arc) {
    Node *node = outermost(m, tail(m, arc));
    node->base = tail(m, arc);
    node->to_mate = arc;
}

// Flips the path to the root from an outer vertex, which takes `arc` or stays single.
static void flip_to_root(Matcher *m, guint32 vertex, Arc arc) {
    for (;;) {
        Node *node = outermost(m, vertex);
        Arc former = node->to_mate;
        node->base = vertex;
        node->to_mate = arc;
        if (former == SV_NOBODY)
            return;
        Arc up = outermost(m, head(m, former))->to_parent;
        set_mate(m, up);
        arc = up ^ 1;
        vertex = tail(m, arc);
    }
}

static Arc arc_upwards(const Node *node) {
    return node->side == OUTER ? node->to_mate : node->to_parent;
}

static Node *parent_of(const Matcher *m, const Node *node) {
    return arc_upwards(node) == SV_NOBODY ? NULL : outermost(m, head(m, arc_upwards(node)));
}

static Node *common_ancestor(Matcher *m, Node *one, Node *other) {
    m->stamp++;
    while (!one || one->stamp != m->stamp) {
        Node *next = one ? parent_of(m, one) : NULL;
        if (one)
            one->stamp = m->stamp;
        one = other;
        other = next;
    }
    return one;
}

static void link_siblings(Matcher *m, Arc arc) {
    Node *from = outermost(m, tail(m, arc));
    from->sibling = outermost(m, head(m, arc)) - m->nodes;
    from->to_sibling = arc;
}

static Node *new_blossom(Matcher *m, const Node *top) {
    guint32 number = m->unused_nodes == SV_NOBODY ? m->node_count++ : m->unused_nodes;
    if (number == m->unused_nodes)
        m->unused_nodes = m->nodes[number].sibling;
    m->nodes[number] = (Node){.first = top->first,
                              .last = top->last,
                              .child = top - m->nodes,
                              .base = top->base,
                              .to_mate = top->to_mate};
    return &m->nodes[number];
}

#define FOR_CHILDREN(child, m, blossom)                                                      \
    for (Node *child##_first = &(m)->nodes[(blossom)->child], *child = child##_first; child; \
         child = child->sibling == (blossom)->child ? NULL : &(m)->nodes[child->sibling])

static void shrink(Matcher *m, Arc arc) {
    Node *one = outermost(m, tail(m, arc)), *other = outermost(m, head(m, arc));
    Node *top = common_ancestor(m, one, other), *largest = top;
    link_siblings(m, arc);
    for (Node *node = one; node != top; node = parent_of(m, node))
        link_siblings(m, arc_upwards(node) ^ 1);
    for (Node *node = other; node != top; node = parent_of(m, node))
        link_siblings(m, arc_upwards(node));

    Node *blossom = new_blossom(m, top);
    FOR_CHILDREN (child, m, blossom) {
        child->stamp = child->side == INNER ? SV_NOBODY : 0; // an inner one is still to be scanned
        set_side(m, child, FREE);
        largest = child->size > largest->size ? child : largest;
        blossom->size += child->size;
        if (child != top)
            m->vertices[blossom->last].next = child->first;
        blossom->last = child->last;
    }
    blossom->group = largest->group;
    m->vertices[blossom->group].outermost = blossom - m->nodes;
    FOR_CHILDREN (child, m, blossom)
        if (child != largest)
            move_to_group(m, child, child->group, blossom->group);
    set_side(m, blossom, OUTER);
    FOR_CHILDREN (child, m, blossom)
        if (child->stamp)
            scan(m, child);
}

// Makes a blossom's children outermost and free, and matches them around its base.
static void dissolve(Matcher *m, Node *blossom) {
    set_side(m, blossom, FREE);
    FOR_CHILDREN (child, m, blossom) {
        if (child->group != blossom->group)
            move_to_group(m, child, blossom->group, child->group);
        m->vertices[child->group].outermost = child - m->nodes;
    }
    Node *based = outermost(m, blossom->base);
    based->base = blossom->base;
    based->to_mate = blossom->to_mate;
    for (Node *node = &m->nodes[based->sibling]; node != based;
         node = &m->nodes[m->nodes[node->sibling].sibling]) {
        set_mate(m, node->to_sibling);
        set_mate(m, node->to_sibling ^ 1);
    }
    blossom->size = 0;
    blossom->sibling = m->unused_nodes;
    m->unused_nodes = blossom - m->nodes;
}

// The tree goes on through the children on the even side, from where it enters to the base.
static void expand(Matcher *m, Node *blossom) {
    Arc to_parent = blossom->to_parent;
    dissolve(m, blossom);
    Node *entered = outermost(m, tail(m, to_parent)), *based = outermost(m, blossom->base);
    gboolean forwards = entered->to_mate == entered->to_sibling;
    Node *from = forwards ? entered : based, *to = forwards ? based : entered;
    entered->to_parent = to_parent;
    set_side(m, from, INNER);
    while (from != to) {
        Node *middle = &m->nodes[from->sibling], *next = &m->nodes[middle->sibling];
        if (forwards)
            next->to_parent = middle->to_sibling ^ 1;
        else
            from->to_parent = from->to_sibling;
        set_side(m, middle, OUTER);
        set_side(m, next, INNER);
        from = next;
    }
    FOR_CHILDREN (child, m, blossom)
        if (child->side != INNER)
            scan(m, child);
}

// Whether the edge ended the search. Events are not withdrawn, so each is tested again.
static gboolean follow_edge(Matcher *m, guint32 edge) {
    Arc arc = 2 * edge + (outermost(m, tail(m, 2 * edge))->side != OUTER);
    Node *from = outermost(m, tail(m, arc)), *to = outermost(m, head(m, arc));
    if (from == to || from->side != OUTER || to->side == INNER || slack_of(m, edge) != 0)
        return FALSE;
    if (to->side == OUTER) {
        shrink(m, arc);
    } else if (to->to_mate == SV_NOBODY) {
        set_mate(m, arc ^ 1);
        flip_to_root(m, tail(m, arc), arc);
        return TRUE;
    } else {
        Node *mate = outermost(m, head(m, to->to_mate));
        to->to_parent = arc ^ 1;
        set_side(m, to, INNER);
        set_side(m, mate, OUTER);
        scan(m, mate);
    }
    return FALSE;
}

static void search_from(Matcher *m, Node *root) {
    set_side(m, root, OUTER);
    scan(m, root);
    for (gboolean is_over = FALSE; !is_over;) {
        Event event = take_event(m);
        m->now = event.time;
        if (event.kind == EDGE_TIGHT) {
            is_over = follow_edge(m, event.subject);
        } else if (event.kind == PRICE_REACHED) {
            flip_to_root(m, event.subject, SV_NOBODY);
            is_over = TRUE;
        } else {
            Node *node = &m->nodes[event.subject];
            if (node->side == INNER && node->dual == m->now - node->since)
                expand(m, node);
        }
    }
    for (guint32 i = 0; i < m->touched_count; i++) {
        m->is_touched[m->touched[i]] = FALSE;
        set_side(m, &m->nodes[m->touched[i]], FREE);
    }
    m->touched_count = m->event_count = m->serial = 0;
}

static void match_if_tight(Matcher *m, guint32 edge) {
    const guint32 *ends = m->graph->edges[edge].ends;
    if (m->nodes[ends[0]].to_mate == SV_NOBODY && m->nodes[ends[1]].to_mate == SV_NOBODY &&
        m->vertices[ends[0]].dual + m->vertices[ends[1]].dual ==
            2 * (gint64)m->graph->edges[edge].cost) {
        m->nodes[ends[0]].to_mate = 2 * edge;
        m->nodes[ends[1]].to_mate = 2 * edge + 1;
    }
}

// Feasible duals, and as much of a matching as they allow without a search.
static void start(Matcher *m, const guint32 *hints) {
    const SvPricedGraph *graph = m->graph;
    for (guint32 vertex = 0; vertex < graph->vertex_count; vertex++) {
        gint64 dual = 2 * (gint64)graph->prices[vertex];
        SV_FOR_LINKS (link, &m->adjacency, vertex)
            dual = MIN(dual, graph->edges[link->edge].cost);
        m->vertices[vertex] = (Vertex){dual, vertex, .outermost = vertex};
        m->nodes[vertex] = (Node){.first = vertex,
                                  .last = vertex,
                                  .size = 1,
                                  .group = vertex,
                                  .base = vertex,
                                  .to_mate = SV_NOBODY};
    }
    for (guint32 vertex = 0; vertex < graph->vertex_count; vertex++)
        if (hints[vertex] != SV_NOBODY)
            match_if_tight(m, hints[vertex]);
    for (guint32 vertex = 0; vertex < graph->vertex_count; vertex++) {
        if (m->nodes[vertex].to_mate != SV_NOBODY)
            continue;
        gint64 dual = 2 * (gint64)graph->prices[vertex];
        SV_FOR_LINKS (link, &m->adjacency, vertex)
            dual =
                MIN(dual, 2 * (gint64)graph->edges[link->edge].cost - m->vertices[link->to].dual);
        m->vertices[vertex].dual = dual;
        SV_FOR_LINKS (link, &m->adjacency, vertex)
            match_if_tight(m, link->edge);
    }
}

gboolean sv_match_cheapest(const SvPricedGraph *graph, guint32 *matched,
                           const SvMatchContext *context) {
    enum { FEWEST_VERTICES_TO_CHECK_IN = 256, FIRST_EVENTS = 60 };
    guint32 count = graph->vertex_count, most_nodes = count + count / 2 + 1;
    g_auto(SvAdjacency) adjacency =
        sv_adjacency_make(count, graph->edges, graph->edge_count, sizeof(SvPricedEdge));
    g_autofree Vertex *vertices = g_new(Vertex, count);
    g_autofree Node *nodes = g_new(Node, most_nodes);
    g_autofree guint32 *touched = g_new(guint32, most_nodes);
    g_autofree guint8 *is_touched = g_new0(guint8, most_nodes);
    Matcher m = {graph, adjacency, vertices, nodes, SV_NOBODY, count, touched, 0, is_touched};
    m.event_capacity = FIRST_EVENTS;
    m.events = g_new0(Event, FIRST_EVENTS);
    start(&m, matched);
    gboolean goes_on = TRUE;
    for (guint32 vertex = 0; vertex < count && goes_on; vertex++) {
        Node *node = outermost(&m, vertex);
        if (node->to_mate != SV_NOBODY || headroom_of(&m, node->base) == 0)
            continue;
        search_from(&m, node);
        goes_on = count < FEWEST_VERTICES_TO_CHECK_IN || sv_match_may_go_on(context);
    }
    for (guint32 vertex = 0; vertex < count; vertex++) {
        while (outermost(&m, vertex)->size > 1)
            dissolve(&m, outermost(&m, vertex));
        matched[vertex] =
            nodes[vertex].to_mate == SV_NOBODY ? SV_NOBODY : nodes[vertex].to_mate / 2;
    }
    g_free(m.events);
    return goes_on;
}
