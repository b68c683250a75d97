// The core's components, and the costs from landmarks around the edge of the largest.
#include "engine/path/graph.h"

#include "engine/astar/astar.h"
#include "kernels/runtime/pool.h"

#include <math.h>

// A component takes the number of its first node. Gives the largest.
static guint32 find_components(SvPathGraph *graph) {
    guint32 count = graph->core_count, largest = 0, largest_size = 0;
    guint32 *components = graph->components = g_new(guint32, count + 1);
    g_autofree guint32 *queue = g_new(guint32, count + 1);
    for (guint32 node = 0; node < count; node++)
        components[node] = SV_PATH_NO_NODE;
    for (guint32 seed = 0; seed < count; seed++) {
        if (components[seed] != SV_PATH_NO_NODE)
            continue;
        guint32 size = 1;
        queue[0] = components[seed] = seed;
        for (guint32 i = 0; i < size; i++) {
            SV_PATH_FOR_EDGES (edge, graph, queue[i]) {
                if (components[edge->to] == SV_PATH_NO_NODE) {
                    components[edge->to] = seed;
                    queue[size++] = edge->to;
                }
            }
        }
        largest = size > largest_size ? seed : largest;
        largest_size = MAX(size, largest_size);
    }
    return largest;
}

typedef struct {
    SvPathGraph *graph;
    SvJob *job;
    guint32 component, count;
    float *costs; // a landmark's are together
    gint next, has_failed;
    GError *error;
} Survey;

// The node that is nearest to a point so far round the map's border.
static guint32 place_landmark(const Survey *survey, guint landmark) {
    const SvPathGraph *graph = survey->graph;
    double round = 4.0 * landmark / survey->count;
    double x = graph->map->width * (CLAMP(round, 0, 1) - CLAMP(round - 2, 0, 1));
    double y = graph->map->height * (CLAMP(round - 1, 0, 1) - CLAMP(round - 3, 0, 1));
    guint32 nearest = 0;
    double least = INFINITY;
    for (guint32 node = 0; node < graph->core_count; node++) {
        double gap = fabs(graph->nodes[node].x - x) + fabs(graph->nodes[node].y - y);
        if (gap < least && graph->components[node] == survey->component) {
            least = gap;
            nearest = node;
        }
    }
    return nearest;
}

static void measure(gpointer data, int worker) {
    Survey *survey = data;
    const SvPathGraph *graph = survey->graph;
    guint32 count = graph->core_count;
    SvPathEdge links[] = {{count + 1, .cost = SV_PATH_FAR}, {0}};
    SvPathCore core = {graph->grid, graph->nodes, graph->arcs, NULL, links, count};
    SvPathCoreQuery query = {.start = {0, G_N_ELEMENTS(links)}};
    g_autoptr(SvAstar) astar = sv_astar_new(&(SvAstarSetup){
        SV_ISA_PICK(sv_path_core_slice), .state_words = 1, .numbered_states = count + 2,
        .most_moves = graph->most_edges + 1, .searches = 1});
    g_autofree guint64 *costs = g_new(guint64, count + 2);
    g_autoptr(GError) error = NULL;
    for (guint landmark; (landmark = g_atomic_int_add(&survey->next, 1)) < survey->count;) {
        links[1].to = place_landmark(survey, landmark);
        sv_astar_begin(astar, &core, &query, 1);
        while (!sv_astar_is_done(astar) && !sv_job_should_stop(survey->job) &&
               sv_astar_advance(astar, SV_PATH_UNIT * graph->grid.cheapest, FALSE, &error)) {
        }
        if (error && g_atomic_int_add(&survey->has_failed, 1) == 0)
            survey->error = g_steal_pointer(&error);
        if (!sv_astar_is_done(astar))
            return;
        sv_astar_read_costs(astar, costs);
        for (guint32 node = 0; node < count; node++)
            survey->costs[(gsize)landmark * count + node] =
                costs[node] == SV_PATH_FAR ? 0 : (float)(gint64)costs[node];
    }
}

static void take_bearings(SvPathGraph *graph, const Survey *survey) {
    gsize count = graph->core_count;
    float most = 0;
    for (gsize i = 0; i < count * survey->count; i++)
        most = MAX(most, survey->costs[i]);
    while ((guint64)most >> graph->shift > G_MAXINT16)
        graph->shift++;
    float scale = ldexpf(1, -(int)graph->shift);
    for (gsize node = 0; node < count; node++)
        for (guint i = 0; i < SV_PATH_LANDMARKS; i++)
            graph->bearings[node].costs[i] =
                (gint16)(survey->costs[i % survey->count * count + node] * scale);
}

gboolean sv_path_graph_survey(SvPathGraph *graph, SvJob *job, guint landmarks, GError **error) {
    graph->bearings = g_new(SvPathBearings, graph->core_count + 1);
    g_autofree float *costs = g_new(float, (gsize)landmarks * graph->core_count + 1);
    Survey survey = {graph, job, find_components(graph), landmarks, costs};
    if (graph->core_count)
        sv_pool_run(MIN(sv_job_threads(job), (int)landmarks), measure, &survey);
    if (survey.error)
        g_propagate_error(error, survey.error);
    if (survey.has_failed || sv_job_should_stop(job))
        return FALSE;
    take_bearings(graph, &survey);
    return TRUE;
}
