// Automatic layout. Graphviz crashes on two threads, so it has one of its own.
#include "ui/csp/bench.h"

#include <gvc.h>
#include <math.h>

enum { MOST_FOR_NEATO = 200, MOST_LINKS = 60000, MOST_VARIABLES = 20000 };

extern gvplugin_library_t gvplugin_neato_layout_LTX_library;

typedef struct {
    SvCspGraph *graph;
    SvEdit edit;
    SvPoint *places;
} Layout;

static void free_layout(gpointer data) {
    sv_csp_graph_unref(((Layout *)data)->graph);
    g_free(((Layout *)data)->places);
    g_free(data);
}

static Agnode_t *node_for(Agraph_t *sketch, guint number) {
    char name[16];
    g_snprintf(name, sizeof name, "%u", number);
    return agnode(sketch, name, TRUE);
}

// A constraint on more than two variables is a node too.
static Agraph_t *sketch_of(const SvCspProblem *problem) {
    Agraph_t *sketch = agopen("", Agstrictundirected, NULL);
    agattr(sketch, AGNODE, "shape", "point");
    agattr(sketch, AGRAPH, "overlap", "true");
    agattr(sketch, AGRAPH, "splines", "none");
    agattr(sketch, AGRAPH, "pack", "true");
    for (guint i = 0; i < problem->variables->len; i++)
        node_for(sketch, i);
    for (guint i = 0; i < problem->constraints->len; i++) {
        const SvCspConstraint *constraint = sv_csp_constraint(problem, i);
        for (guint c = constraint->arity <= 2; c < constraint->arity; c++)
            agedge(sketch,
                   node_for(sketch, constraint->arity == 2 ? constraint->scope[0]
                                                           : problem->variables->len + i),
                   node_for(sketch, constraint->scope[c]), NULL, TRUE);
    }
    return sketch;
}

// Spreads the places over a grid with room to spare, each in the nearest free cell, so that no
// boxes overlap.
static void snap(const SvCspGraph *graph, SvPoint *places) {
    guint count = graph->problem->variables->len;
    SvPoint low = places[0], high = places[0], cell = {0, 0};
    for (guint i = 0; i < count; i++) {
        low = (SvPoint){MIN(low.x, places[i].x), MIN(low.y, places[i].y)};
        high = (SvPoint){MAX(high.x, places[i].x), MAX(high.y, places[i].y)};
        cell = (SvPoint){MAX(cell.x, graph->boxes[i].box.width + 36),
                         MAX(cell.y, graph->boxes[i].box.height + 30)};
    }
    double area = 2.2 * count * cell.x * cell.y, columns = sqrt(area * 1.7) / cell.x,
           rows = sqrt(area / 1.7) / cell.y;
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < count; i++) {
        double x = (places[i].x - low.x) / MAX(high.x - low.x, 1) * (columns - 1),
               y = (places[i].y - low.y) / MAX(high.y - low.y, 1) * (rows - 1);
        gint64 column, row;
        guint turn = 0;
        do {
            // A sunflower's spiral tries the near cells first.
            column = llround(x + 0.45 * sqrt(turn) * cos(turn * 2.4));
            row = llround(y + 0.45 * sqrt(turn) * sin(turn * 2.4));
            turn++;
        } while (!g_hash_table_add(taken, GSIZE_TO_POINTER(row * 100003 + column)));
        places[i] = (SvPoint){round((double)column * cell.x), round((double)row * cell.y)};
    }
}

static void run_graphviz(gpointer data, gpointer unused) {
    static const lt_symlist_t plugins[] = {
        {"gvplugin_neato_layout_LTX_library", &gvplugin_neato_layout_LTX_library}, {NULL}};
    static GVC_t *context;
    g_autoptr(GTask) task = data;
    Layout *layout = g_task_get_task_data(task);
    if (g_task_return_error_if_cancelled(task))
        return;
    agseterr(AGMAX);
    context = context ? context : gvContextPlugins(plugins, FALSE);
    Agraph_t *sketch = sketch_of(layout->graph->problem);
    gboolean laid_out =
        gvLayout(context, sketch, agnnodes(sketch) > MOST_FOR_NEATO ? "sfdp" : "neato") == 0;
    for (guint i = 0; laid_out && i < layout->graph->problem->variables->len; i++) {
        pointf at = ND_coord(node_for(sketch, i));
        layout->places[i] = (SvPoint){at.x, at.y};
    }
    gvFreeLayout(context, sketch);
    agclose(sketch);
    if (laid_out)
        snap(layout->graph, layout->places);
    g_task_return_boolean(task, laid_out);
}

static void place(SvCspBench *bench, const SvPoint *places, SvEdit edit) {
    SvCspProblem *problem = sv_csp_begin_edit(bench);
    for (guint i = 0; i < problem->variables->len; i++) {
        SvCspVar *variable = sv_csp_variable(problem, i);
        variable->placed = places != NULL;
        variable->x = places ? places[i].x : 0;
        variable->y = places ? places[i].y : 0;
    }
    sv_csp_commit_move(bench, problem, _("Lay Out"), edit);
    (edit & SV_EDIT_UNSEEN ? sv_canvas_refit : sv_canvas_fit)(bench->canvas);
}

// What the user did meanwhile wins.
static void on_laid_out(GObject *source, GAsyncResult *result, gpointer data) {
    const Layout *layout = g_task_get_task_data(G_TASK(result));
    if (g_task_propagate_boolean(G_TASK(result), NULL) &&
        ((SvCspBench *)data)->graph == layout->graph)
        place(data, layout->places, layout->edit);
}

void sv_csp_lay_out(SvCspBench *bench, SvEdit edit) {
    static GThreadPool *thread;
    const SvCspGraph *graph = bench->graph;
    guint count = graph->problem->variables->len;
    // Where nearly everything is joined there is no shape to find, and a circle reads best.
    if (count < 3 || count > MOST_VARIABLES || graph->link_count > MOST_LINKS ||
        (count <= 60 && graph->link_count > count * (count - 1) / 4)) {
        if (!(edit & SV_EDIT_UNSEEN))
            place(bench, NULL, edit);
        return;
    }
    thread = thread ? thread : g_thread_pool_new(run_graphviz, NULL, 1, TRUE, NULL);
    GTask *task = g_task_new(NULL, bench->closing, on_laid_out, bench);
    g_task_set_task_data(
        task,
        g_memdup2(&(Layout){sv_csp_graph_ref(graph), edit, g_new0(SvPoint, count)}, sizeof(Layout)),
        free_layout);
    g_thread_pool_push(thread, task, NULL);
}
