#include "engine/csp/colouring.h"

typedef struct {
    guint count;
    guint *starts, *neighbours;
    guint *by_degree; // the vertices, highest first
} Graph;

static void clear_graph(Graph *graph) {
    g_free(graph->starts);
    g_free(graph->neighbours);
    g_free(graph->by_degree);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Graph, clear_graph)

#define FOR_NEIGHBOURS(other, graph, vertex)                                 \
    for (const guint *other = (graph)->neighbours + (graph)->starts[vertex]; \
         other < (graph)->neighbours + (graph)->starts[(vertex) + 1]; other++)

static int compare_degrees(gconstpointer one, gconstpointer other, gpointer data) {
    const guint *a = (const guint *)data + *(const guint *)one,
                *b = (const guint *)data + *(const guint *)other;
    return (int)(b[1] - b[0]) - (int)(a[1] - a[0]);
}

static Graph graph_of(const SvCspProblem *problem) {
    guint count = problem->variables->len, ends = 2 * problem->constraints->len;
    Graph graph = {count, g_new0(guint, count + 2), g_new0(guint, ends + 1),
                   g_new0(guint, count + 1)};
    for (guint end = 0; end < ends; end++)
        graph.starts[sv_csp_constraint(problem, end / 2)->scope[end % 2] + 2]++;
    for (guint i = 0; i < count; i++) {
        graph.starts[i + 2] += graph.starts[i + 1];
        graph.by_degree[i] = i;
    }
    for (guint end = 0; end < ends; end++) {
        const guint *scope = sv_csp_constraint(problem, end / 2)->scope;
        graph.neighbours[graph.starts[scope[end % 2] + 1]++] = scope[1 - end % 2];
    }
    g_qsort_with_data(graph.by_degree, (int)count, sizeof(guint), compare_degrees, graph.starts);
    return graph;
}

gboolean sv_csp_is_plain_colouring(const SvCspProblem *problem) {
    for (guint i = 0; i < problem->variables->len; i++) {
        const SvDomain *domain = sv_csp_variable(problem, i)->domain;
        if (domain->count != 1 || domain->ranges[0].first != 1 ||
            !sv_domain_equal(domain, sv_csp_variable(problem, 0)->domain))
            return FALSE;
    }
    for (guint i = 0; i < problem->constraints->len; i++) {
        const SvCspConstraint *edge = sv_csp_constraint(problem, i);
        if (edge->kind != SV_CSP_EXPRESSION || edge->arity != 2 || edge->node_count != 3 ||
            edge->nodes[2].op != SV_OP_NE)
            return FALSE;
    }
    return TRUE;
}

void sv_csp_want_fewest_colours(SvCspProblem *problem) {
    g_auto(Graph) graph = graph_of(problem);
    g_autofree guint *colours = g_new0(guint, graph.count + 1);
    g_autofree guint *barred_for = g_new0(guint, graph.count + 2);
    guint most = 1;
    for (guint i = 0; i < graph.count; i++) {
        guint vertex = graph.by_degree[i], colour = 1;
        FOR_NEIGHBOURS(other, &graph, vertex) {
            barred_for[colours[*other]] = i + 1;
        }
        while (barred_for[colour] == i + 1)
            colour++;
        colours[vertex] = colour;
        most = MAX(most, colour);
    }
    sv_csp_set_colours(problem, most);
    problem->wants_fewest_colours = TRUE;
}

// Grows a clique from one vertex, always by the candidate of highest degree. `ties` counts, for
// each vertex, the members that it is joined to.
static guint grow_clique(const Graph *graph, guint first, guint *members, guint *ties) {
    guint size = 0;
    for (guint next = first; next != G_MAXUINT;) {
        members[size++] = next;
        guint member = next;
        next = G_MAXUINT;
        FOR_NEIGHBOURS(other, graph, member) {
            if (ties[*other] == size - 1 && (ties[*other] = size) &&
                (next == G_MAXUINT || compare_degrees(other, &next, graph->starts) < 0))
                next = *other;
        }
    }
    FOR_NEIGHBOURS(other, graph, first) {
        ties[*other] = 0;
    }
    return size;
}

guint *sv_csp_clique_first(const SvCspProblem *problem, guint *clique_size) {
    enum { MOST_STARTS = 500 };
    g_auto(Graph) graph = graph_of(problem);
    guint *order = g_new0(guint, graph.count + 1);
    g_autofree guint *members = g_new0(guint, graph.count + 1);
    g_autofree guint *marks = g_new0(guint, graph.count + 1);
    *clique_size = 0;
    for (guint i = 0; i < MIN(graph.count, MOST_STARTS); i++) {
        guint size = grow_clique(&graph, graph.by_degree[i], members, marks);
        if (size > *clique_size)
            memcpy(order, members, (*clique_size = size) * sizeof *order);
    }
    for (guint i = 0; i < *clique_size; i++)
        marks[order[i]] = TRUE;
    for (guint i = 0, next = *clique_size; i < graph.count; i++)
        if (!marks[graph.by_degree[i]])
            order[next++] = graph.by_degree[i];
    return order;
}

guint sv_csp_colours_used(const SvCspProblem *problem, const gint64 *solution) {
    guint used = 0;
    for (guint i = 0; i < problem->variables->len; i++)
        used = MAX(used, (guint)solution[i]);
    return used;
}
