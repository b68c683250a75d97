// The search tree on its canvas, beside the graph at the chosen node. Zoom and pan work across; the
// levels always fit the height. What is too narrow to tell apart is drawn as one wedge.
#include "ui/csp/bench.h"

#include "ui/csp/tree.h"

#include <math.h>

enum {
    LEAF_WIDTH = 64,
    LEVEL_PIXELS = 52,
    TOP_PIXELS = 28,
    BOTTOM_PIXELS = 72,
    NARROWEST_PIXELS = 7,
    MOST_SHAPES = 1500
};

struct SvCspTree {
    SvCspBench *bench;
    SvTree model;
    GtkWidget *stack;
    SvCanvas *canvas, *profile, *inset;
    GBytes *sample;
    guint32 marked;
    GArray *spots; // of Spot: what was last drawn, for the pointer
};

typedef struct {
    guint32 node;
    double x, y;
} Spot;

// A node that is waiting to be drawn, with the left edge of its room in leaves.
typedef struct {
    guint32 node, level;
    double left, parent_x;
} Visit;

typedef struct {
    SvCspTree *tree;
    SvPaint *paint;
    const guint32 *open_widths;
    double top, level_height, radius;
} Drawing;

static double width_of(const Drawing *drawing, guint32 index, guint level) {
    const SvTreeNode *node = sv_tree_node(&drawing->tree->model, index);
    return node->is_open ? drawing->open_widths[level + 1] : sv_tree_closed_width(node);
}

static void draw_mark(const Drawing *drawing, const SvTreeNode *node, double x, double y) {
    SvPaint *paint = drawing->paint;
    double r = drawing->radius;
    if (node->kind == SV_CSP_NODE_SOLUTION)
        sv_path_diamond(paint, x, y, 1.4 * r);
    else if (node->kind == SV_CSP_NODE_FAILURE)
        cairo_rectangle(paint->cr, x - 0.85 * r, y - 0.85 * r, 1.7 * r, 1.7 * r);
    else
        sv_path_circle(paint, x, y, r);
    sv_paint_fill(paint,
                  node->kind == SV_CSP_NODE_SOLUTION  ? SV_ROLE_SETTLED
                  : node->kind == SV_CSP_NODE_FAILURE ? SV_ROLE_CONFLICT
                                                      : SV_ROLE_SECONDARY,
                  1);
}

static void draw_label(const Drawing *drawing, const SvTreeNode *node, double x, double y,
                       double room) {
    SvPaint *paint = drawing->paint;
    const SvCspProblem *problem = drawing->tree->bench->graph->problem;
    if (node->variable == SV_NONE || room * paint->scale < 44 ||
        drawing->level_height * paint->scale < 28)
        return;
    g_autofree char *value = node->value == SV_NONE
                                 ? g_strdup("…")
                                 : sv_csp_value_text(problem, node->variable, node->value);
    g_autofree char *text = g_strdup_printf(
        "%s%s%s", sv_csp_variable(problem, node->variable)->name, node->refutes ? "≠" : "=", value);
    sv_paint_text_within(paint, x, y - drawing->radius - 8 / paint->scale, 10.5 / paint->scale,
                         room, SV_ROLE_INK, SV_TEXT_BACKED, text);
}

// Breadth first, so that running out of shapes only costs detail.
static void draw_links_and_wedges(const Drawing *drawing, GArray *visits) {
    const SvTree *model = &drawing->tree->model;
    SvPaint *paint = drawing->paint;
    for (guint i = 0; i < visits->len; i++) {
        Visit visit = g_array_index(visits, Visit, i);
        const SvTreeNode *node = sv_tree_node(model, visit.node);
        double room = width_of(drawing, visit.node, visit.level) * LEAF_WIDTH,
               x = visit.left * LEAF_WIDTH + room / 2,
               y = drawing->top + visit.level * drawing->level_height;
        if (visit.level) {
            sv_path_line(paint, visit.parent_x, y - drawing->level_height, x, y);
            sv_paint_stroke(paint, SV_ROLE_RULED_OUT, 1);
        }
        if (x + room / 2 < paint->visible.x ||
            x - room / 2 > paint->visible.x + paint->visible.width)
            continue;
        g_array_append_vals(drawing->tree->spots, &(Spot){visit.node, x, y}, 1);
        gboolean is_crowded =
            visits->len > MOST_SHAPES || (room * paint->scale < 2 * NARROWEST_PIXELS &&
                                          LEAF_WIDTH * paint->scale < NARROWEST_PIXELS);
        if (node->first_child && !node->is_open && (node->is_folded || is_crowded)) {
            double depth = drawing->level_height * (node->is_folded ? 0.7 : node->height),
                   half = MAX(room * (node->is_folded ? 0.3 : 0.45), 1 / paint->scale);
            sv_path_line(paint, x, y, x - half, y + depth);
            cairo_line_to(paint->cr, x + half, y + depth);
            sv_paint_fill(paint, node->has_solution ? SV_ROLE_SETTLED : SV_ROLE_CONFLICT, 0.55);
            continue;
        }
        for (guint32 child = node->first_child; child;
             child = sv_tree_node(model, child)->next_sibling) {
            g_array_append_vals(visits, &(Visit){child, visit.level + 1, visit.left, x}, 1);
            visit.left += width_of(drawing, child, visit.level + 1);
        }
    }
}

static void draw(SvPaint *paint, gpointer data) {
    SvCspTree *tree = data;
    const SvTree *model = &tree->model;
    g_autofree guint32 *open_widths = sv_tree_open_widths(model);
    double level_pixels = MIN((paint->visible.height * paint->scale - TOP_PIXELS - BOTTOM_PIXELS) /
                                  MAX(model->depth - 0.5, 1),
                              LEVEL_PIXELS);
    Drawing drawing = {tree,
                       paint,
                       open_widths,
                       paint->visible.y + TOP_PIXELS / paint->scale,
                       level_pixels / paint->scale,
                       CLAMP(MIN(level_pixels, LEAF_WIDTH * paint->scale) / 3, 1.5, 6) /
                           paint->scale};
    g_autoptr(GArray) visits = g_array_new(FALSE, FALSE, sizeof(Visit));
    double left = 0;
    for (guint32 root = sv_tree_node(model, 0)->first_child; root;
         root = sv_tree_node(model, root)->next_sibling) {
        g_array_append_vals(visits, &(Visit){root, 0, left}, 1);
        left += width_of(&drawing, root, 0);
    }
    g_array_set_size(tree->spots, 0);
    draw_links_and_wedges(&drawing, visits);
    for (const Spot *spot = (Spot *)tree->spots->data;
         spot < (Spot *)tree->spots->data + tree->spots->len; spot++) {
        const SvTreeNode *node = sv_tree_node(model, spot->node);
        draw_label(&drawing, node, spot->x, spot->y,
                   LEAF_WIDTH * (node->is_folded ? 1 : MAX(node->width, 1)));
        draw_mark(&drawing, node, spot->x, spot->y);
        if (spot->node == tree->marked)
            sv_paint_selection(paint, sv_rect_grown((SvRect){spot->x, spot->y}, drawing.radius),
                               drawing.radius);
    }
    if (paint->is_export)
        sv_canvas_redraw(tree->canvas);
}

static void choose_node(SvCspTree *tree, guint32 index) {
    SvCspBench *bench = tree->bench;
    if (!index)
        return;
    sv_csp_paint(bench, sv_tree_snapshot(&tree->model, bench->graph, tree->marked = index));
    g_autofree char *sentence = sv_csp_narrate(bench->graph, sv_csp_shown(bench));
    sv_page_say(bench->page, "%s",
                sv_tree_node(&tree->model, index)->variable == SV_NONE
                    ? _("Where this search began.")
                    : sentence);
    sv_canvas_invalidate(tree->inset);
}

static void on_pointer(gpointer data, const SvPointer *pointer) {
    SvCspTree *tree = data;
    guint32 nearest = 0;
    double reach = 14 / pointer->scale;
    for (guint i = 0; pointer->action == SV_POINTER_PRESS && i < tree->spots->len; i++) {
        Spot spot = g_array_index(tree->spots, Spot, i);
        double distance = hypot(spot.x - pointer->x, spot.y - pointer->y);
        nearest = distance < reach ? spot.node : nearest;
        reach = MIN(reach, distance);
    }
    choose_node(tree, nearest);
    if (nearest && pointer->clicks == 2) {
        sv_tree_toggle(&tree->model, nearest);
        sv_canvas_refit(tree->canvas);
    }
}

static gboolean on_key(gpointer data, guint key, GdkModifierType modifiers) {
    SvCspTree *tree = data;
    const SvTreeNode *node = sv_tree_node(&tree->model, tree->marked);
    guint32 before = sv_tree_node(&tree->model, node->parent)->first_child;
    while (before && sv_tree_node(&tree->model, before)->next_sibling != tree->marked)
        before = sv_tree_node(&tree->model, before)->next_sibling;
    if (key == GDK_KEY_Return || (key == GDK_KEY_Down && node->is_folded))
        sv_tree_toggle(&tree->model, tree->marked);
    if (key == GDK_KEY_Up || key == GDK_KEY_Down || key == GDK_KEY_Left || key == GDK_KEY_Right)
        choose_node(tree, key == GDK_KEY_Up     ? node->parent
                          : key == GDK_KEY_Down ? node->first_child
                          : key == GDK_KEY_Left ? before
                                                : node->next_sibling);
    else if (key != GDK_KEY_Return)
        return FALSE;
    sv_canvas_refit(tree->canvas);
    return TRUE;
}

static SvRect bounds(gpointer data) {
    const SvTree *model = &((SvCspTree *)data)->model;
    g_autofree guint32 *widths = sv_tree_open_widths(model);
    double width = (double)widths[0] * LEAF_WIDTH;
    return (SvRect){0, 0, width,
                    MAX(width * 0.4, MIN(model->depth, 6) * LEVEL_PIXELS + BOTTOM_PIXELS)};
}

static void draw_profile(SvPaint *paint, gpointer data) {
    const SvCspTree *tree = data;
    if (tree->sample)
        sv_csp_draw_profile(paint, g_bytes_get_data(tree->sample, NULL));
}

void sv_csp_take_events(gpointer self, const SvEvent *events, guint count) {
    SvCspTree *tree = ((SvCspBench *)self)->tree;
    for (guint i = 0; i < count; i++)
        sv_tree_add(&tree->model, events[i]);
    sv_canvas_set_hint(tree->canvas, NULL);
    sv_canvas_refit(tree->canvas);
}

void sv_csp_tree_follow(SvCspTree *tree, const SvCspSnapshot *snapshot) {
    const GArray *steps = tree->model.steps;
    gboolean is_node = snapshot->step == SV_CSP_STEP_ASSIGN || snapshot->step == SV_CSP_STEP_REFUTE;
    gboolean was_untraced =
        snapshot->step == SV_CSP_STEP_SAMPLE ||
        (snapshot->step == SV_CSP_STEP_END && snapshot->nodes > snapshot->traced_nodes);
    tree->marked = is_node && snapshot->traced_nodes - 1 < steps->len
                       ? g_array_index(steps, guint32, snapshot->traced_nodes - 1)
                       : 0;
    g_clear_pointer(&tree->sample, g_bytes_unref);
    tree->sample = g_bytes_new(snapshot, sizeof *snapshot);
    gboolean gives_way =
        was_untraced || tree->model.is_overgrown || (snapshot->nodes && !steps->len);
    gtk_stack_set_visible_child(GTK_STACK(tree->stack),
                                GTK_WIDGET(gives_way ? tree->profile : tree->canvas));
    sv_canvas_redraw(tree->canvas);
    sv_canvas_redraw(tree->profile);
    sv_canvas_invalidate(tree->inset);
}

void sv_csp_tree_clear(SvCspTree *tree) {
    sv_tree_clear(&tree->model);
    sv_tree_init(&tree->model);
    tree->marked = 0;
    g_array_set_size(tree->spots, 0);
    gtk_stack_set_visible_child(GTK_STACK(tree->stack), GTK_WIDGET(tree->canvas));
    sv_canvas_set_hint(tree->canvas, _("Run at a pace, or step, to watch the search tree grow"));
    sv_canvas_fit(tree->canvas);
    sv_canvas_fit(tree->inset);
    sv_canvas_invalidate(tree->inset);
}

SvCspTree *sv_csp_add_tree_view(SvCspBench *bench) {
    static const SvView view = {N_("Search Tree"),     bounds,        draw,
                                .pointer = on_pointer, .key = on_key, .most_fit_scale = 1},
                        profile = {N_("Search Profile"), .draw = draw_profile};
    static const SvLegendEntry legend[] = {{N_("Branch"), SV_ROLE_SECONDARY, SV_MARK_DOT},
                                           {N_("Failure"), SV_ROLE_CONFLICT, SV_MARK_SQUARE},
                                           {N_("Solution"), SV_ROLE_SETTLED, SV_MARK_DIAMOND},
                                           {NULL}};
    SvCspTree *tree = g_new0(SvCspTree, 1);
    *tree = (SvCspTree){bench,
                        .stack = gtk_stack_new(),
                        sv_canvas_new(&view, tree),
                        sv_canvas_new(&profile, tree),
                        sv_csp_graph_inset_new(bench),
                        .spots = g_array_new(FALSE, FALSE, sizeof(Spot))};
    sv_tree_init(&tree->model);
    sv_canvas_set_legend(tree->canvas, legend);
    gtk_stack_add_child(GTK_STACK(tree->stack), GTK_WIDGET(tree->canvas));
    gtk_stack_add_child(GTK_STACK(tree->stack), GTK_WIDGET(tree->profile));
    gtk_widget_set_size_request(GTK_WIDGET(tree->inset), 340, -1);
    sv_page_add_view(bench->page, _("Tree"), "sv-tree-symbolic",
                     g_object_new(GTK_TYPE_PANED, "start-child", tree->stack, "end-child",
                                  tree->inset, "resize-end-child", FALSE, "shrink-start-child",
                                  FALSE, NULL));
    sv_page_add_picture(bench->page, tree->canvas);
    sv_page_add_picture(bench->page, tree->profile);
    return tree;
}

void sv_csp_tree_free(SvCspTree *tree) {
    sv_tree_clear(&tree->model);
    g_array_unref(tree->spots);
    g_clear_pointer(&tree->sample, g_bytes_unref);
    g_free(tree);
}
