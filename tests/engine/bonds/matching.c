// The three matchers against brute force and each other, and the neighbour search against all
// pairs.
#include "engine/bonds/weighted.h"
#include "engine/core/solver.h"
#include "tests/engine/bonds/shared.h"

enum { MOST_BRUTE_VERTICES = 14 };

static GArray *random_edges(GRand *random, guint32 count, double degree) {
    GArray *edges = g_array_new(FALSE, FALSE, sizeof(SvPricedEdge));
    for (guint32 a = 0; a < count; a++)
        for (guint32 b = 0; b < a; b++)
            if (g_rand_double(random) * count < degree)
                g_array_append_vals(edges, &(SvPricedEdge){{a, b}}, 1);
    return edges;
}

// For every set of vertices, the least cost of a matching inside it.
static gint64 *brute_force(const SvPricedGraph *graph) {
    gint64 *costs = g_new0(gint64, 1u << graph->vertex_count);
    for (guint set = 1; set < 1u << graph->vertex_count; set++) {
        guint first = g_bit_nth_lsf(set, -1);
        costs[set] = graph->prices[first] + costs[set & (set - 1)];
        for (const SvPricedEdge *edge = graph->edges; edge < graph->edges + graph->edge_count;
             edge++)
            if (edge->ends[1] == first && set >> edge->ends[0] & 1)
                costs[set] =
                    MIN(costs[set], edge->cost + costs[set & (set - 1) & ~(1u << edge->ends[0])]);
    }
    return costs;
}

static guint count_singles(const SvAdjacency *graph, const guint32 *mates) {
    guint singles = 0;
    for (guint32 vertex = 0; vertex < graph->count; vertex++) {
        singles += mates[vertex] == SV_NOBODY;
        if (mates[vertex] != SV_NOBODY)
            g_assert_true(mates[mates[vertex]] == vertex &&
                          sv_adjacency_edge(graph, vertex, mates[vertex]) != SV_NOBODY);
    }
    return singles;
}

static gint64 cheapest_cost(const SvPricedGraph *graph) {
    g_autofree guint32 *matched =
        memset(g_new(guint32, graph->vertex_count), 0xff, graph->vertex_count * sizeof(guint32));
    g_assert_true(sv_match_cheapest(graph, matched, &(SvMatchContext){}));
    gint64 twice = 0;
    for (guint32 vertex = 0; vertex < graph->vertex_count; vertex++) {
        const SvPricedEdge *edge =
            matched[vertex] == SV_NOBODY ? NULL : &graph->edges[matched[vertex]];
        g_assert_true(!edge || matched[edge->ends[0]] == matched[edge->ends[1]]);
        twice += edge ? edge->cost : 2 * graph->prices[vertex];
    }
    return twice / 2;
}

static void compare_on_graph(SvJob *job, GRand *random, guint32 count, double degree) {
    g_autoptr(GArray) edges = random_edges(random, count, degree);
    g_auto(SvAdjacency) graph =
        sv_adjacency_make(count, edges->data, edges->len, sizeof(SvPricedEdge));
    g_autofree guint32 *mates = memset(g_new(guint32, count), 0xff, count * sizeof(guint32));
    g_autofree gint32 *ones = g_new(gint32, count);
    g_autofree guint8 *missable = g_new(guint8, count), *usable = g_new(guint8, edges->len + 1);
    for (guint32 vertex = 0; vertex < count; vertex++)
        ones[vertex] = 1;
    SvMatchContext context = {job, TRUE};
    SvPricedGraph priced = {count, edges->len, ones, (SvPricedEdge *)edges->data};
    g_assert_true(sv_match_by_blossoms(&graph, mates, &context));
    guint singles = count_singles(&graph, mates);
    memset(mates, 0xff, count * sizeof *mates);
    g_assert_true(sv_match_by_blossoms(&graph, mates, &(SvMatchContext){.skips_sweep = TRUE}));
    g_assert_cmpuint(count_singles(&graph, mates), ==, singles);
    g_assert_true(
        sv_match_by_tutte(&graph, mates, &(SvMatchClasses){missable, usable}, &context, NULL));
    g_assert_cmpuint(count_singles(&graph, mates), ==, singles);
    g_assert_cmpint(cheapest_cost(&priced), ==, singles);
    if (count > MOST_BRUTE_VERTICES)
        return;
    g_autofree gint64 *fewest = brute_force(&priced);
    guint all = (1u << count) - 1;
    g_assert_cmpint(fewest[all], ==, singles);
    for (guint32 vertex = 0; vertex < count; vertex++)
        g_assert_cmpint(missable[vertex], ==, fewest[all ^ 1u << vertex] < singles);
    for (guint i = 0; i < edges->len; i++)
        g_assert_cmpint(
            usable[i], ==,
            fewest[all ^ 1u << priced.edges[i].ends[0] ^ 1u << priced.edges[i].ends[1]] == singles);
}

static SvOutcome compare_matchers(SvJob *job, GError **error) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint round = 0; round < 300; round++)
        compare_on_graph(job, random, 1 + round % MOST_BRUTE_VERTICES,
                         g_rand_double_range(random, 1, 5));
    for (guint round = 0; round < 40; round++)
        compare_on_graph(job, random, g_rand_int_range(random, 20, 400),
                         round % 8 ? g_rand_double_range(random, 1, 5) : 50);
    compare_on_graph(job, random, 900, 3);
    return SV_OUTCOME_DONE;
}

static void test_matchers_agree(SvBackend backend) {
    SvSolver solver = {&sv_bonds_option_table, compare_matchers};
    SvJobOptions common = sv_test_job_options(backend);
    g_autoptr(SvJob) job = sv_job_new(&solver, NULL, NULL, &common, &(SvBondsOptions){});
    g_ptr_array_unref(sv_test_run_job(job));
    g_assert_no_error(sv_job_error(job));
    if (backend == SV_BACKEND_GPU)
        sv_test_assert_kernels_ran(job, "fix pairs");
}

static void test_cheapest(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (guint round = 0; round < 3000; round++) {
        guint32 count = 2 + round % 11;
        int spread = round % 3 ? 30 : 3;
        g_autoptr(GArray) edges = random_edges(random, count, g_rand_double_range(random, 2, 8));
        gint32 prices[MOST_BRUTE_VERTICES];
        for (guint32 vertex = 0; vertex < count; vertex++)
            prices[vertex] = round % 2 ? 1000 : g_rand_int_range(random, -spread / 3, spread);
        for (guint i = 0; i < edges->len; i++)
            g_array_index(edges, SvPricedEdge, i).cost = g_rand_int_range(random, -spread, spread);
        SvPricedGraph graph = {count, edges->len, prices, (SvPricedEdge *)edges->data};
        g_autofree gint64 *costs = brute_force(&graph);
        g_assert_cmpint(cheapest_cost(&graph), ==, costs[(1u << count) - 1]);
    }
}

static guint count_contacts_slowly(const SvMolecule *molecule) {
    guint twice = 0;
    int reach = molecule->has_lattice ? 3 : 0, side = 2 * reach + 1;
    for (int image = 0; image < side * side * side; image++) {
        int a = image % side - reach, b = image / side % side - reach,
            c = image / side / side - reach;
        for (const SvAtom *one = molecule->atoms, *end = one + molecule->atom_count; one < end;
             one++)
            for (const SvAtom *other = molecule->atoms; other < end; other++) {
                SvVector moved =
                    sv_vector_add(other->position, sv_molecule_shift(molecule, a, b, c));
                double distance = sv_vector_length(sv_vector_subtract(moved, one->position));
                twice += distance > 0 && distance < sv_element_radius(one->element) +
                                                        sv_element_radius(other->element) +
                                                        SV_CONTACT_SLACK;
            }
    }
    return twice / 2;
}

// Dense and sparse clouds, so that some grids fold, and slanted cells down to a few atoms.
static void test_contacts(SvBackend backend) {
    enum { COUNT = 12 };
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    SvMolecule *molecules[COUNT];
    SvContacts found[COUNT];
    for (int i = 0; i < COUNT; i++) {
        SvMolecule *molecule = molecules[i] = sv_molecule_new();
        gboolean is_periodic = molecule->has_lattice = i % 2;
        double side = is_periodic ? 1.5 + i : 10 + 6 * i;
        for (int axis = 0; axis < 3 && is_periodic; axis++) {
            molecule->periodic[axis] = TRUE;
            molecule->lattice[axis] = sv_vector(0.3, 0.1, -0.2);
            molecule->lattice[axis].axis[axis] = side;
        }
        for (int k = 0; k < (is_periodic ? 1 + i * i : 60 + 150 * i); k++) {
            SvVector position;
            for (int axis = 0; axis < 3; axis++)
                position.axis[axis] =
                    g_rand_double_range(random, -side, side) / (is_periodic ? 0.3 : 2);
            sv_molecule_add_atom(molecule, (guint[]){SV_C, SV_H, SV_S}[k % 3], position);
        }
    }
    SvStream *gpu = backend == SV_BACKEND_GPU ? sv_stream_new() : NULL;
    sv_contacts_find(molecules, COUNT, gpu, found);
    g_assert_true(!gpu || (sv_stream_launches(gpu) && !sv_stream_error(gpu)));
    g_clear_pointer(&gpu, sv_stream_free);
    for (int i = 0; i < COUNT; i++) {
        g_assert_cmpuint(found[i].count, ==, count_contacts_slowly(molecules[i]));
        g_free(found[i].items);
        sv_molecule_free(molecules[i]);
    }
}

void add_matching_tests(void) {
    sv_test_add_on_backends("/bonds/matchers-agree", test_matchers_agree);
    sv_test_add_on_backends("/bonds/contacts", test_contacts);
    g_test_add_func("/bonds/cheapest-matching", test_cheapest);
}
