// Where everything is.
#include "ui/csp/graph.h"

#include <math.h>

enum {
    MOST_CHIPS = 20,
    CHIP_HEIGHT = 20,
    CHIP_GAP = 2,
    PADDING = 6,
    NAME_HEIGHT = 24,
    LONGEST_LABEL = 14,
    MOST_ON_A_CIRCLE = 60
};

constexpr double CHARACTER_WIDTH = 7.2;

char *sv_csp_value_text(const SvCspProblem *problem, guint variable, guint64 index) {
    GString *text = g_string_new(NULL);
    sv_csp_append_value(text, problem,
                        sv_domain_value(sv_csp_variable(problem, variable)->domain, index));
    return g_string_free(text, FALSE);
}

static SvCspBox measure_domain(const SvCspProblem *problem, guint variable) {
    guint64 size = sv_csp_variable(problem, variable)->domain->size;
    if (size > MOST_CHIPS || size == 0)
        return (SvCspBox){{0, 0, 92, NAME_HEIGHT + CHIP_HEIGHT + PADDING}};
    gsize longest = 1;
    for (guint i = 0; i < size; i++) {
        g_autofree char *text = sv_csp_value_text(problem, variable, i);
        longest = MAX(longest, strlen(text));
    }
    double chip = CHARACTER_WIDTH * (double)MIN(longest, LONGEST_LABEL) + 9;
    guint most_columns = MAX((guint)(150 / chip), 1),
          rows = SV_DIVIDE_UP(size, MIN(most_columns, 5)), columns = SV_DIVIDE_UP(size, rows);
    return (SvCspBox){{0, 0, columns * (chip + CHIP_GAP) - CHIP_GAP + 2 * PADDING,
                       NAME_HEIGHT + rows * (CHIP_HEIGHT + CHIP_GAP) - CHIP_GAP + PADDING},
                      0,
                      columns,
                      chip};
}

SvRect sv_csp_chip(const SvCspBox *box, guint value) {
    double left =
        box->box.x + (box->box.width - box->columns * (box->chip_width + CHIP_GAP) + CHIP_GAP) / 2;
    guint row = value / box->columns;
    return (SvRect){left + value % box->columns * (box->chip_width + CHIP_GAP),
                    box->box.y + NAME_HEIGHT + row * (CHIP_HEIGHT + CHIP_GAP), box->chip_width,
                    CHIP_HEIGHT};
}

static void measure_boxes(SvCspGraph *graph) {
    const SvCspProblem *problem = graph->problem;
    SvCspBox shape = {};
    for (guint i = 0; i < problem->variables->len; i++) {
        const SvCspVar *variable = sv_csp_variable(problem, i);
        if (i == 0 || variable->domain != variable[-1].domain)
            shape = measure_domain(problem, i);
        graph->boxes[i] = shape;
        graph->boxes[i].box.width =
            MAX(shape.box.width,
                (CHARACTER_WIDTH + 1) * (double)MIN(strlen(variable->name), LONGEST_LABEL) +
                    3 * PADDING);
        graph->boxes[i].first_word = graph->domain_words;
        graph->domain_words += sv_csp_shown_words(variable->domain);
    }
}

// On a circle if none has a place and they are few, and otherwise in rows below the others.
static void place_the_rest(SvCspGraph *graph) {
    guint count = graph->problem->variables->len, homeless = 0;
    double step_x = 0, step_y = 0, bottom = -INFINITY, left = INFINITY;
    for (guint i = 0; i < count; i++) {
        const SvCspVar *variable = sv_csp_variable(graph->problem, i);
        homeless += !variable->placed;
        bottom = variable->placed ? MAX(bottom, variable->y) : bottom;
        left = variable->placed ? MIN(left, variable->x) : left;
        step_x = MAX(step_x, graph->boxes[i].box.width + 24);
        step_y = MAX(step_y, graph->boxes[i].box.height + 24);
    }
    guint columns = MAX((guint)ceil(sqrt(homeless)), 1), placed = 0;
    double radius = MAX(count, 5) * hypot(step_x, step_y) / 7.6;
    for (guint i = 0; i < count; i++) {
        SvCspVar *variable = sv_csp_variable(graph->problem, i);
        if (variable->placed)
            continue;
        guint row = placed / columns;
        gboolean on_circle = homeless == count && count <= MOST_ON_A_CIRCLE;
        variable->x = round(on_circle ? 1.3 * radius * sin(2 * G_PI * i / count)
                                      : (homeless < count ? left : 0) + placed % columns * step_x);
        variable->y = round(on_circle ? -0.9 * radius * cos(2 * G_PI * i / count)
                                      : (homeless < count ? bottom + step_y : 0) + row * step_y);
        variable->placed = TRUE;
        placed++;
    }
}

SvPoint sv_csp_centre(const SvCspGraph *graph, guint variable) {
    return (SvPoint){sv_csp_variable(graph->problem, variable)->x,
                     sv_csp_variable(graph->problem, variable)->y};
}

// `earlier` is how many constraints have the same scope before it.
static SvPoint place_hub(const SvCspGraph *graph, const SvCspConstraint *constraint,
                         guint earlier) {
    SvPoint hub = {0, 0};
    for (guint c = 0; c < constraint->arity; c++) {
        SvPoint centre = sv_csp_centre(graph, constraint->scope[c]);
        hub = (SvPoint){hub.x + centre.x / constraint->arity, hub.y + centre.y / constraint->arity};
    }
    guint pairs = (earlier + 1) / 2;
    double aside = (earlier % 2 ? 24.0 : -24.0) * pairs;
    if (constraint->arity == 2) {
        SvPoint first = sv_csp_centre(graph, MIN(constraint->scope[0], constraint->scope[1]));
        double length = MAX(hypot(hub.x - first.x, hub.y - first.y), 1);
        return (SvPoint){hub.x + aside * (hub.y - first.y) / length,
                         hub.y - aside * (hub.x - first.x) / length};
    }
    for (guint c = 0; c < constraint->arity; c++) {
        SvRect box = graph->boxes[constraint->scope[c]].box;
        if (sv_rect_has(sv_rect_grown(box, 12), hub.x, hub.y))
            return (SvPoint){hub.x, box.y - 18 - 20.0 * earlier};
    }
    return (SvPoint){hub.x, hub.y + aside};
}

static void place_hubs(SvCspGraph *graph) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < graph->problem->constraints->len; i++) {
        const SvCspConstraint *constraint = sv_csp_constraint(graph->problem, i);
        gsize scope = 0;
        for (guint c = 0; c < constraint->arity; c++)
            scope += (constraint->scope[c] + 1ull) * 0x9e3779b97f4a7c15ull >> 7 ^
                     (gsize)constraint->scope[c] * constraint->scope[c];
        guint earlier = GPOINTER_TO_UINT(g_hash_table_lookup(seen, GSIZE_TO_POINTER(scope)));
        g_hash_table_insert(seen, GSIZE_TO_POINTER(scope), GUINT_TO_POINTER(earlier + 1));
        graph->hubs[i] = place_hub(graph, constraint, MIN(earlier, 8));
        graph->link_count += constraint->arity == 2 ? 1 : constraint->arity;
    }
}

static SvRect join(SvRect a, SvRect b) {
    return sv_rect_between(MIN(a.x, b.x), MIN(a.y, b.y), MAX(a.x + a.width, b.x + b.width),
                           MAX(a.y + a.height, b.y + b.height));
}

SvCspGraph *sv_csp_graph_new(SvCspProblem *problem) {
    SvCspGraph *graph = g_atomic_rc_box_new0(SvCspGraph);
    *graph = (SvCspGraph){problem, g_new0(SvCspBox, problem->variables->len + 1),
                          g_new0(SvPoint, problem->constraints->len + 1),
                          .bounds = {-50, -50, 100, 100}};
    measure_boxes(graph);
    place_the_rest(graph);
    for (guint i = 0; i < problem->variables->len; i++) {
        SvRect *box = &graph->boxes[i].box;
        box->x = sv_csp_centre(graph, i).x - box->width / 2;
        box->y = sv_csp_centre(graph, i).y - box->height / 2;
        graph->bounds = i ? join(graph->bounds, *box) : *box;
    }
    place_hubs(graph);
    for (guint i = 0; i < problem->constraints->len; i++)
        graph->bounds =
            join(graph->bounds, (SvRect){graph->hubs[i].x - 40, graph->hubs[i].y - 10, 80, 20});
    graph->bounds = sv_rect_grown(graph->bounds, 6);
    return graph;
}

SvCspGraph *sv_csp_graph_ref(const SvCspGraph *graph) {
    return g_atomic_rc_box_acquire((SvCspGraph *)graph);
}

static void clear_graph(gpointer data) {
    SvCspGraph *graph = data;
    sv_csp_problem_free(graph->problem);
    g_free(graph->boxes);
    g_free(graph->hubs);
}

void sv_csp_graph_unref(SvCspGraph *graph) {
    g_atomic_rc_box_release_full(graph, clear_graph);
}

SvPoint sv_csp_edge_towards(const SvCspGraph *graph, guint variable, SvPoint point) {
    SvPoint centre = sv_csp_centre(graph, variable);
    SvRect box = graph->boxes[variable].box;
    double dx = point.x - centre.x, dy = point.y - centre.y,
           part = 1 / MAX(MAX(2 * fabs(dx) / box.width, 2 * fabs(dy) / box.height), 1);
    return (SvPoint){centre.x + dx * part, centre.y + dy * part};
}

void sv_csp_arc_ends(const SvCspGraph *graph, guint target, guint source, SvPoint *from,
                     SvPoint *to) {
    SvPoint start = sv_csp_edge_towards(graph, source, sv_csp_centre(graph, target));
    *to = sv_csp_edge_towards(graph, target, sv_csp_centre(graph, source));
    *from = (SvPoint){(start.x + to->x) / 2, (start.y + to->y) / 2};
}

double sv_distance_to_segment(SvPoint point, SvPoint from, SvPoint to) {
    double dx = to.x - from.x, dy = to.y - from.y;
    double along = CLAMP(
        ((point.x - from.x) * dx + (point.y - from.y) * dy) / MAX(dx * dx + dy * dy, 1e-9), 0, 1);
    dx = from.x + along * dx - point.x;
    dy = from.y + along * dy - point.y;
    return sqrt(dx * dx + dy * dy);
}

int sv_csp_variable_at(const SvCspGraph *graph, double x, double y) {
    int index = (int)graph->problem->variables->len - 1;
    while (index >= 0 && !sv_rect_has(graph->boxes[index].box, x, y))
        index--;
    return index;
}

int sv_csp_value_at(const SvCspGraph *graph, guint variable, double x, double y) {
    for (guint value = 0; graph->boxes[variable].columns &&
                          value < sv_csp_variable(graph->problem, variable)->domain->size;
         value++)
        if (sv_rect_has(sv_csp_chip(&graph->boxes[variable], value), x, y))
            return (int)value;
    return -1;
}

int sv_csp_constraint_at(const SvCspGraph *graph, double x, double y, double reach) {
    int nearest = -1;
    for (guint i = 0; i < graph->problem->constraints->len; i++) {
        const SvCspConstraint *constraint = sv_csp_constraint(graph->problem, i);
        double distance =
            sv_distance_to_segment((SvPoint){x, y}, graph->hubs[i], graph->hubs[i]) / 2;
        for (guint c = 0; c < constraint->arity; c++) {
            double to_link = sv_distance_to_segment((SvPoint){x, y}, graph->hubs[i],
                                                    sv_csp_centre(graph, constraint->scope[c]));
            distance = MIN(distance, to_link);
        }
        if (distance < reach) {
            reach = distance;
            nearest = (int)i;
        }
    }
    return nearest;
}
