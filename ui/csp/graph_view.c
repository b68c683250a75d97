// The graph on its canvas: selecting, moving and connecting with the pointer and the keys.
#include "ui/csp/bench.h"

#include "engine/csp/infix.h"

#include <math.h>

enum { TOOL_SELECT, TOOL_CONNECT, TOOL_ASSIGN };
enum { MOST_DIRECT_SHAPES = 230, MOST_RINGS = 600, REACH_PIXELS = 7, NUDGE = 12 };

typedef struct {
    SvCspGraph *graph;
    GBytes *snapshot;
    guint8 *conflict;
} Scene;

static gboolean is_large(const SvCspGraph *graph) {
    return graph->link_count + 6 * graph->problem->variables->len > MOST_DIRECT_SHAPES;
}

static gpointer capture(gpointer data) {
    const SvCspBench *bench = data;
    if (!is_large(bench->graph))
        return NULL;
    Scene scene = {sv_csp_graph_ref(bench->graph), bench->shown ? g_bytes_ref(bench->shown) : NULL,
                   g_memdup2(bench->conflict, bench->graph->problem->constraints->len)};
    return g_memdup2(&scene, sizeof scene);
}

static void draw_scene(SvPaint *paint, gconstpointer data) {
    const Scene *scene = data;
    sv_csp_draw_graph(paint, scene->graph,
                      scene->snapshot ? g_bytes_get_data(scene->snapshot, NULL) : NULL,
                      scene->conflict);
}

static void free_scene(gpointer data) {
    Scene *scene = data;
    sv_csp_graph_unref(scene->graph);
    g_clear_pointer(&scene->snapshot, g_bytes_unref);
    g_free(scene->conflict);
    g_free(scene);
}

// The variable that releasing the drag would connect to, or -1.
static int drop_target(const SvCspBench *bench) {
    gboolean connects = bench->drag == SV_DRAG_CONNECT ||
                        (bench->drag == SV_DRAG_MOVE && bench->selected->len == 1);
    int target =
        connects ? sv_csp_variable_at(bench->graph, bench->pointer.x, bench->pointer.y) : -1;
    return target == bench->pressed ? -1 : target;
}

static void draw_marked_constraint(SvPaint *paint, const SvCspGraph *graph, int index,
                                   double pixels) {
    if (index < 0)
        return;
    const SvCspConstraint *constraint = sv_csp_constraint(graph->problem, index);
    for (guint c = 0; c < MIN(constraint->arity, MOST_RINGS); c++) {
        SvPoint edge = sv_csp_edge_towards(graph, constraint->scope[c], graph->hubs[index]);
        sv_path_line(paint, edge.x, edge.y, graph->hubs[index].x, graph->hubs[index].y);
    }
    sv_paint_stroke(paint, SV_ROLE_SELECTED, pixels);
    g_autofree char *text = sv_csp_describe(graph->problem, constraint);
    sv_paint_text_within(paint, graph->hubs[index].x, graph->hubs[index].y,
                         SV_LABEL_SIZE / paint->scale, 320 / paint->scale, SV_ROLE_INK,
                         SV_TEXT_BACKED, text);
}

static void draw_drag(SvPaint *paint, const SvCspBench *bench) {
    const SvPointer *pointer = &bench->pointer;
    int target = drop_target(bench);
    if (bench->drag == SV_DRAG_REGION) {
        sv_path_rounded(
            paint, sv_rect_between(pointer->start_x, pointer->start_y, pointer->x, pointer->y), 0);
        sv_paint_source(paint, SV_ROLE_SELECTED, 0.1);
        cairo_fill_preserve(paint->cr);
        sv_paint_stroke(paint, SV_ROLE_SELECTED, 1);
    } else if (bench->drag == SV_DRAG_CONNECT || target >= 0) {
        SvPoint from = sv_csp_centre(bench->graph, bench->pressed);
        sv_path_line(paint, from.x, from.y, pointer->x, pointer->y);
        sv_paint_link(paint, SV_ROLE_IN_HAND);
    }
    if (target >= 0)
        sv_paint_selection(paint, bench->graph->boxes[target].box, 6);
}

static void draw(SvPaint *paint, gpointer data) {
    const SvCspBench *bench = data;
    const SvCspGraph *graph = bench->dragged_graph ? bench->dragged_graph : bench->graph;
    if (!paint->has_scene)
        sv_csp_draw_graph(paint, graph, sv_csp_shown(bench), bench->conflict);
    if (paint->is_export)
        return;
    // A large graph stays where it is until the drop, and only the rings move.
    gboolean rings_move =
        bench->drag == SV_DRAG_MOVE && !bench->dragged_graph && drop_target(bench) < 0;
    for (guint i = 0, drawn = 0; i < bench->selected->len && drawn < MOST_RINGS; i++) {
        SvRect box = graph->boxes[sv_csp_selected(bench, i)].box;
        box.x += rings_move ? bench->pointer.x - bench->pointer.start_x : 0;
        box.y += rings_move ? bench->pointer.y - bench->pointer.start_y : 0;
        if (sv_paint_sees(paint, box) && ++drawn)
            sv_paint_selection(paint, box, 6);
    }
    draw_marked_constraint(paint, graph, bench->hovered_constraint, 1.5);
    draw_marked_constraint(paint, graph, bench->selected_constraint, 3);
    if (bench->hovered >= 0 && !bench->drag && !sv_paint_is_legible(paint, 12)) {
        SvRect box = graph->boxes[bench->hovered].box;
        sv_paint_text(paint, box.x + box.width / 2, box.y - 14 / paint->scale,
                      SV_LABEL_SIZE / paint->scale, SV_ROLE_INK, SV_TEXT_BACKED | SV_TEXT_BOLD,
                      sv_csp_variable(graph->problem, bench->hovered)->name);
    }
    draw_drag(paint, bench);
}

void sv_csp_selection_changed(SvCspBench *bench) {
    sv_csp_inspector_update(bench->inspector);
    sv_csp_update_edit_actions(bench);
    sv_canvas_redraw(bench->canvas);
}

void sv_csp_select(SvCspBench *bench, int variable, int constraint) {
    g_array_set_size(bench->selected, 0);
    if (variable >= 0)
        g_array_append_val(bench->selected, variable);
    bench->selected_constraint = constraint;
    sv_csp_selection_changed(bench);
}

static int place_in_selection(const SvCspBench *bench, int variable) {
    int place = (int)bench->selected->len - 1;
    while (place >= 0 && (int)sv_csp_selected(bench, place) != variable)
        place--;
    return place;
}

static void toggle_selected(SvCspBench *bench, int variable) {
    int place = place_in_selection(bench, variable);
    if (place < 0)
        g_array_append_val(bench->selected, variable);
    else
        g_array_remove_index(bench->selected, place);
    bench->selected_constraint = -1;
    sv_csp_selection_changed(bench);
}

static SvCspProblem *moved_by(const SvCspBench *bench, double dx, double dy) {
    SvCspProblem *problem = sv_csp_begin_edit(bench);
    for (guint i = 0; i < bench->selected->len; i++) {
        sv_csp_variable(problem, sv_csp_selected(bench, i))->x += round(dx);
        sv_csp_variable(problem, sv_csp_selected(bench, i))->y += round(dy);
    }
    return problem;
}

// While arc consistency is stepped, a click on a waiting arc revises that one.
static gboolean revise_clicked_arc(SvCspBench *bench, const SvPointer *pointer) {
    const SvCspSnapshot *snapshot = sv_csp_shown(bench);
    if (!snapshot || !sv_page_job(bench->page) || !sv_page_is_live(bench->page))
        return FALSE;
    const guint32 *waiting = sv_csp_snapshot_waiting(snapshot), *nearest = NULL;
    double reach = REACH_PIXELS / pointer->scale;
    for (guint i = 0; i < snapshot->waiting_count; i++, waiting += 2) {
        SvPoint from, to;
        if (waiting[0] == SV_NONE)
            continue;
        sv_csp_arc_ends(bench->graph, waiting[0], waiting[1], &from, &to);
        double distance = sv_distance_to_segment((SvPoint){pointer->x, pointer->y}, from, to);
        nearest = distance < reach ? waiting : nearest;
        reach = MIN(reach, distance);
    }
    if (!nearest)
        return FALSE;
    sv_job_set_option(sv_page_job(bench->page), &sv_csp_chosen_arc_option,
                      (double)sv_csp_arc_code(nearest[0], nearest[1]));
    sv_page_step(bench->page);
    return TRUE;
}

static void on_press(SvCspBench *bench, const SvPointer *pointer) {
    int variable = bench->pressed = sv_csp_variable_at(bench->graph, pointer->x, pointer->y);
    gboolean extends = (pointer->modifiers & GDK_SHIFT_MASK) != 0;
    if (variable >= 0 && sv_canvas_tool(bench->canvas) == TOOL_ASSIGN) {
        int value = sv_csp_value_at(bench->graph, variable, pointer->x, pointer->y);
        if (value >= 0)
            sv_csp_assume(bench, (SvCspAssumption){variable, value, value});
    }
    if (variable >= 0 && extends)
        toggle_selected(bench, variable);
    else if (variable >= 0 && place_in_selection(bench, variable) < 0)
        sv_csp_select(bench, variable, -1);
    else if (variable < 0 && !extends && !revise_clicked_arc(bench, pointer))
        sv_csp_select(bench, -1,
                      sv_csp_constraint_at(bench->graph, pointer->x, pointer->y,
                                           REACH_PIXELS / pointer->scale));
}

static void on_drag(SvCspBench *bench, const SvPointer *pointer) {
    bench->drag = bench->pressed < 0                              ? SV_DRAG_REGION
                  : sv_canvas_tool(bench->canvas) == TOOL_CONNECT ? SV_DRAG_CONNECT
                                                                  : SV_DRAG_MOVE;
    g_clear_pointer(&bench->dragged_graph, sv_csp_graph_unref);
    if (bench->drag == SV_DRAG_MOVE && !is_large(bench->graph) && drop_target(bench) < 0)
        bench->dragged_graph = sv_csp_graph_new(
            moved_by(bench, pointer->x - pointer->start_x, pointer->y - pointer->start_y));
}

static void select_region(SvCspBench *bench, SvRect region) {
    g_autofree guint8 *already = g_new0(guint8, bench->graph->problem->variables->len + 1);
    for (guint i = 0; i < bench->selected->len; i++)
        already[sv_csp_selected(bench, i)] = TRUE;
    for (guint i = 0; i < bench->graph->problem->variables->len; i++)
        if (!already[i] &&
            sv_rect_has(region, sv_csp_centre(bench->graph, i).x, sv_csp_centre(bench->graph, i).y))
            g_array_append_val(bench->selected, i);
    bench->selected_constraint = -1;
    sv_csp_selection_changed(bench);
}

static void on_release(SvCspBench *bench, const SvPointer *pointer) {
    SvCspDrag drag = bench->drag;
    int target = drop_target(bench);
    bench->drag = SV_DRAG_NONE;
    g_clear_pointer(&bench->dragged_graph, sv_csp_graph_unref);
    if (target >= 0)
        sv_csp_put_constraint(bench, sv_csp_constraint_compare(SV_OP_NE, bench->pressed, target),
                              FALSE);
    else if (drag == SV_DRAG_MOVE && bench->selected->len)
        sv_csp_commit_move(
            bench, moved_by(bench, pointer->x - pointer->start_x, pointer->y - pointer->start_y),
            _("Move"), SV_EDIT_PLAIN);
    else if (drag == SV_DRAG_REGION)
        select_region(bench,
                      sv_rect_between(pointer->start_x, pointer->start_y, pointer->x, pointer->y));
    else if (pointer->clicks == 2 && bench->pressed < 0 && bench->selected_constraint < 0)
        sv_csp_add_variable_at(bench, pointer->x, pointer->y);
    else if (pointer->clicks == 2)
        sv_csp_inspector_focus(bench->inspector);
    else if (bench->pressed >= 0 && !(pointer->modifiers & GDK_SHIFT_MASK) &&
             bench->selected->len > 1)
        sv_csp_select(bench, bench->pressed, -1);
}

static void show_menu(SvCspBench *bench, double x, double y) {
    static const char *const sections[][11] = {
        {N_("Assign Lowest Value"), "page.assign", N_("Keep Lower Half"), "page.split-low",
         N_("Keep Upper Half"), "page.split-high", N_("Take Back"), "page.take-back"},
        {N_("Copy"), "page.copy", N_("Paste"), "page.paste", N_("Duplicate"), "page.duplicate",
         N_("Delete"), "page.delete"},
        {N_("Add Variable"), "page.add-variable", N_("Lay Out"), "page.lay-out", N_("Generate…"),
         "page.generate"},
    };
    g_autoptr(GMenuModel) menu =
        sv_menu_new((const char *const *)sections, G_N_ELEMENTS(sections), G_N_ELEMENTS(*sections));
    sv_canvas_pop_up(bench->canvas, GTK_POPOVER(gtk_popover_menu_new_from_model(menu)), x, y);
}

static void on_pointer(gpointer data, const SvPointer *pointer) {
    SvCspBench *bench = data;
    bench->pointer = *pointer;
    bench->hovered = pointer->action == SV_POINTER_HOVER
                         ? sv_csp_variable_at(bench->graph, pointer->x, pointer->y)
                         : -1;
    gboolean may_hover =
        pointer->action == SV_POINTER_HOVER && bench->hovered < 0 && !is_large(bench->graph);
    bench->hovered_constraint = may_hover
                                    ? sv_csp_constraint_at(bench->graph, pointer->x, pointer->y,
                                                           REACH_PIXELS / pointer->scale)
                                    : -1;
    if (pointer->action == SV_POINTER_PRESS || pointer->action == SV_POINTER_MENU)
        on_press(bench, pointer);
    if (pointer->action == SV_POINTER_MENU)
        show_menu(bench, pointer->x, pointer->y);
    else if (pointer->action == SV_POINTER_DRAG)
        on_drag(bench, pointer);
    else if (pointer->action == SV_POINTER_RELEASE)
        on_release(bench, pointer);
}

// The nearest variable in a direction, preferring those straight ahead.
static void select_towards(SvCspBench *bench, int dx, int dy, gboolean extends) {
    const SvCspGraph *graph = bench->graph;
    int best = graph->problem->variables->len && !bench->selected->len ? 0 : -1;
    double least = INFINITY;
    for (guint i = 0; bench->selected->len && i < graph->problem->variables->len; i++) {
        SvPoint from = sv_csp_centre(graph, sv_csp_selected(bench, bench->selected->len - 1)),
                to = sv_csp_centre(graph, i);
        double ahead = (to.x - from.x) * dx + (to.y - from.y) * dy,
               cost = ahead + 2 * fabs((to.x - from.x) * dy - (to.y - from.y) * dx);
        if (ahead > 0 && cost < least) {
            least = cost;
            best = (int)i;
        }
    }
    if (best < 0)
        return;
    if (extends)
        toggle_selected(bench, best);
    else
        sv_csp_select(bench, best, -1);
    sv_canvas_reveal(bench->canvas, graph->boxes[best].box);
}

static gboolean on_key(gpointer data, guint key, GdkModifierType modifiers) {
    SvCspBench *bench = data;
    int dx = (key == GDK_KEY_Right) - (key == GDK_KEY_Left),
        dy = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
    int constraints = (int)bench->graph->problem->constraints->len;
    if ((dx || dy) && (modifiers & GDK_CONTROL_MASK) && bench->selected->len)
        sv_csp_commit_move(bench, moved_by(bench, NUDGE * dx, NUDGE * dy), _("Nudge"),
                           SV_EDIT_MERGES);
    else if (dx || dy)
        select_towards(bench, dx, dy, (modifiers & GDK_SHIFT_MASK) != 0);
    else if (key == GDK_KEY_c && !modifiers && constraints)
        sv_csp_select(bench, -1, (bench->selected_constraint + 1) % constraints);
    else if (key == GDK_KEY_Return || key == GDK_KEY_F2)
        sv_csp_inspector_focus(bench->inspector);
    else if (key == GDK_KEY_Escape)
        sv_csp_select(bench, -1, -1);
    else if (key == GDK_KEY_Menu)
        show_menu(bench, bench->pointer.x, bench->pointer.y);
    else
        return FALSE;
    return TRUE;
}

static SvRect bounds(gpointer bench) {
    return ((SvCspBench *)bench)->graph->bounds;
}

void sv_csp_add_graph_view(SvCspBench *bench) {
    static const SvView view = {N_("Constraint Graph"),
                                bounds,
                                draw,
                                capture,
                                draw_scene,
                                free_scene,
                                on_pointer,
                                on_key,
                                1.3};
    static const SvTool tools[] = {{"sv-pointer-symbolic", N_("Select and Move")},
                                   {"sv-link-symbolic", N_("Connect")},
                                   {"view-pin-symbolic", N_("Assign by Hand")},
                                   {NULL}};
    bench->canvas = sv_canvas_new(&view, bench);
    sv_canvas_set_tools(bench->canvas, tools);
    GtkWidget *group = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
    gtk_box_append(GTK_BOX(group),
                   sv_icon_button_new("view-app-grid-symbolic", _("Lay Out"), "page.lay-out"));
    gtk_box_append(GTK_BOX(group), sv_icon_button_new("media-playlist-shuffle-symbolic",
                                                      _("Generate"), "page.generate"));
    sv_canvas_add_overlay(bench->canvas, group, GTK_ALIGN_END, GTK_ALIGN_START);
    sv_page_add_view(bench->page, _("Graph"), "sv-graph-symbolic", GTK_WIDGET(bench->canvas));
}

static void draw_inset(SvPaint *paint, gpointer data) {
    const SvCspBench *bench = data;
    if (!paint->has_scene)
        sv_csp_draw_graph(paint, bench->graph, sv_csp_shown(bench), NULL);
}

SvCanvas *sv_csp_graph_inset_new(SvCspBench *bench) {
    static const SvView view = {
        N_("Graph at the Node"), bounds, draw_inset, capture, draw_scene, free_scene,
        .most_fit_scale = 1};
    return sv_canvas_new(&view, bench);
}
