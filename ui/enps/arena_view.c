// The canvas on which an arena is drawn and its robots watched, with the chosen robot's membranes
// in the drawer.
#include "ui/enps/bench.h"

typedef enum { TOOL_SELECT, TOOL_ROBOT, TOOL_SCATTER, TOOL_WALL, TOOL_POST, TOOL_TARGET } Tool;
enum {
    MOST_SHAPES_DRAWN_AT_ONCE = 40,
    GRAB_PIXELS = 8,

    MOST_INSET_PROGRAMS = 200
};
static const float WALL_RADIUS = 0.01f, POST_RADIUS = 0.05f, NUDGE = 0.01f;

static const SvTool tools[] = {{"sv-pointer-symbolic", N_("Select")},
                               {"sv-robot-symbolic", N_("Add Robot")},
                               {"sv-swarm-symbolic", N_("Scatter Robots")},
                               {"sv-wall-symbolic", N_("Draw Wall")},
                               {"sv-post-symbolic", N_("Add Post")},
                               {"sv-target-symbolic", N_("Set Target")},
                               {NULL}};

typedef struct {
    SvEnpsDocument *document;
    GBytes *snapshot;
    GPtrArray *trails;
} Scene;

static SvRect bounds(gpointer data) {
    const SvEnpsScene *scene = ((SvEnpsBench *)data)->document->scene;
    return scene ? sv_enps_arena_bounds(scene) : (SvRect){0, 0, 1, 1};
}

// The trails up to the tick that is shown.
static GPtrArray *shown_trails(const SvEnpsBench *self) {
    const SvEnpsArenaView *view = sv_enps_shown_arena(self);
    GPtrArray *trails = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (guint i = 0; view && i < self->arena.trails->len; i++)
        if (((const SvEnpsArenaView *)g_bytes_get_data(self->arena.trails->pdata[i], NULL))
                ->ticks <= view->ticks)
            g_ptr_array_add(trails, g_bytes_ref(self->arena.trails->pdata[i]));
    return trails;
}

static gpointer capture(gpointer data) {
    SvEnpsBench *self = data;
    const SvEnpsScene *scene = self->document->scene;
    if (!scene || scene->robot_count + scene->obstacles->len / 4 <= MOST_SHAPES_DRAWN_AT_ONCE)
        return NULL;
    Scene captured = {sv_enps_document_ref(self->document),
                      self->snapshot ? g_bytes_ref(self->snapshot) : NULL, shown_trails(self)};
    return g_memdup2(&captured, sizeof captured);
}

static void draw_scene(SvPaint *paint, gconstpointer data) {
    const Scene *scene = data;
    sv_enps_draw_arena(paint, scene->document,
                       scene->snapshot ? g_bytes_get_data(scene->snapshot, NULL) : NULL,
                       scene->trails);
}

static void free_scene(gpointer data) {
    Scene *scene = data;
    sv_enps_document_unref(scene->document);
    g_bytes_unref(scene->snapshot);
    g_ptr_array_unref(scene->trails);
    g_free(scene);
}

static const SvEnpsPose *shown_poses(const SvEnpsBench *self) {
    return self->snapshot ? sv_enps_shown_arena(self)->poses : self->document->layout->poses;
}

static SvEnpsObstacle outline_of(const SvEnpsBench *self, SvEnpsThing thing, double scale) {
    const SvEnpsScene *scene = self->document->scene;
    if (thing.kind == SV_ENPS_THING_OBSTACLE)
        return g_array_index(scene->obstacles, SvEnpsSceneObstacle, thing.index).shape;
    gboolean is_robot = thing.kind == SV_ENPS_THING_ROBOT;
    SvEnpsVector at = is_robot ? shown_poses(self)[thing.index].at
                               : sv_enps_scene_group(scene, thing.index)->target;
    return (SvEnpsObstacle){at, at, is_robot ? SV_ENPS_ROBOT_RADIUS : (float)(GRAB_PIXELS / scale)};
}

static gboolean exists(const SvEnpsScene *scene, SvEnpsThing thing) {
    const guint32 counts[] = {0, scene->robot_count, scene->obstacles->len, scene->groups->len};
    return thing.index < counts[thing.kind] &&
           (thing.kind != SV_ENPS_THING_TARGET ||
            sv_enps_scene_group(scene, thing.index)->has_target);
}

// Of things that overlap, the smallest.
static SvEnpsThing thing_at(const SvEnpsBench *self, SvEnpsVector at, double scale) {
    const SvEnpsScene *scene = self->document->scene;
    guint32 most = MAX(scene->robot_count, MAX(scene->obstacles->len, scene->groups->len));
    SvEnpsThing best = {};
    double least = GRAB_PIXELS / scale;
    for (SvEnpsThingKind kind = SV_ENPS_THING_ROBOT; kind <= SV_ENPS_THING_TARGET; kind++) {
        for (SvEnpsThing thing = {kind}; thing.index < most; thing.index++) {
            double gap = exists(scene, thing)
                             ? MAX(sv_enps_gap_to(outline_of(self, thing, scale), at), 0)
                             : INFINITY;
            if (gap < least || (gap == least && kind == SV_ENPS_THING_TARGET)) {
                least = gap;
                best = thing;
            }
        }
    }
    return best;
}

static SvEnpsVector start_of(const SvPointer *pointer) {
    return (SvEnpsVector){(float)pointer->start_x, (float)-pointer->start_y};
}

static SvEnpsVector travel_of(const SvPointer *pointer) {
    return pointer->has_dragged ? (SvEnpsVector){(float)(pointer->x - pointer->start_x),
                                                 (float)(pointer->start_y - pointer->y)}
                                : (SvEnpsVector){};
}

static SvEnpsObstacle drawn_obstacle(const SvPointer *pointer, Tool tool) {
    SvEnpsVector from = start_of(pointer), travel = travel_of(pointer);
    return tool == TOOL_WALL
               ? (SvEnpsObstacle){from, sv_enps_along(from, travel, 1), WALL_RADIUS}
               : (SvEnpsObstacle){from, from,
                                  pointer->has_dragged ? hypotf(travel.x, travel.y) : POST_RADIUS};
}

static SvEnpsPose drawn_pose(const SvPointer *pointer) {
    float angle = atan2f(travel_of(pointer).y, travel_of(pointer).x);
    return (SvEnpsPose){start_of(pointer), {cosf(angle), sinf(angle)}};
}

static void draw_selection(SvPaint *paint, const SvEnpsBench *self, SvEnpsVector shift) {
    SvEnpsObstacle shape = outline_of(self, self->arena.selected, paint->scale);
    SvEnpsVector from = sv_enps_along(shape.from, shift, 1), to = sv_enps_along(shape.to, shift, 1);
    double angle = atan2f(from.y - to.y, to.x - from.x), radius = shape.radius + 4 / paint->scale;
    cairo_new_path(paint->cr);
    cairo_arc(paint->cr, to.x, -to.y, radius, angle - G_PI_2, angle + G_PI_2);
    cairo_arc(paint->cr, from.x, -from.y, radius, angle + G_PI_2, angle + 3 * G_PI_2);
    cairo_close_path(paint->cr);
    sv_paint_stroke(paint, SV_ROLE_SELECTED, 2);
}

static void draw(SvPaint *paint, gpointer data) {
    SvEnpsBench *self = data;
    if (!self->document->scene)
        return;
    g_autoptr(GPtrArray) trails = paint->has_scene ? NULL : shown_trails(self);
    if (trails)
        sv_enps_draw_arena(paint, self->document, sv_enps_shown_arena(self), trails);
    if (paint->is_export)
        return;
    const SvPointer *drag = &self->arena.drag;
    gboolean is_dragging = drag->action == SV_POINTER_DRAG;
    Tool tool = sv_canvas_tool(self->arena.canvas);
    if (self->arena.selected.kind)
        draw_selection(paint, self,
                       is_dragging && tool == TOOL_SELECT ? travel_of(drag) : (SvEnpsVector){});
    if (is_dragging && (tool == TOOL_WALL || tool == TOOL_POST))
        sv_enps_stroke_obstacle(paint, drawn_obstacle(drag, tool), 0, SV_ROLE_SECONDARY, 0.5);
    if (is_dragging && tool == TOOL_ROBOT)
        sv_enps_draw_robot(paint, drawn_pose(drag), sv_category(self->group));
    if (is_dragging && tool == TOOL_SCATTER) {
        sv_path_rounded(paint, sv_rect_between(drag->start_x, drag->start_y, drag->x, drag->y), 0);
        sv_paint_stroke(paint, SV_ROLE_WAITING, 2);
    }
}

static void select_thing(SvEnpsBench *self, SvEnpsThing thing) {
    self->arena.selected = thing;
    if (thing.kind == SV_ENPS_THING_ROBOT) {
        sv_enps_choose_group(self, sv_enps_scene_group_of(self->document->scene, thing.index));
        sv_page_set_option(self->page, "robot", thing.index);
    }
    sv_enps_update_arena_view(self);
}

static void show_selected_robot(SvEnpsBench *self) {
    if (self->arena.selected.kind != SV_ENPS_THING_ROBOT)
        return;
    sv_page_show_drawer(self->page, _("Robot"));
    sv_page_open_drawer(self->page, TRUE);
}

static void use_tool(SvEnpsBench *self, const SvPointer *pointer, Tool tool) {
    SvEnpsVector from = start_of(pointer), to = sv_enps_along(from, travel_of(pointer), 1);
    if (tool == TOOL_SELECT && pointer->has_dragged)
        sv_enps_move_thing(self, self->arena.selected, travel_of(pointer));
    else if (tool == TOOL_SELECT)
        show_selected_robot(self);
    else if (tool == TOOL_POST || (tool == TOOL_WALL && pointer->has_dragged))
        sv_enps_add_obstacle(self, drawn_obstacle(pointer, tool));
    else if (!self->document->scene->groups->len)
        sv_page_say(self->page, _("Robots need a group: add one in the source"));
    else if (tool == TOOL_ROBOT)
        sv_enps_add_robot(self, drawn_pose(pointer));
    else if (tool == TOOL_SCATTER && pointer->has_dragged)
        sv_enps_add_scatter(self, from, to);
    else if (tool == TOOL_TARGET)
        sv_enps_set_target(self, self->group, to);
}

static void on_pointer(gpointer data, const SvPointer *pointer) {
    SvEnpsBench *self = data;
    if (!self->document->scene)
        return;
    Tool tool = sv_canvas_tool(self->arena.canvas);
    self->arena.drag = *pointer;
    if (pointer->action == SV_POINTER_PRESS && tool == TOOL_SELECT)
        select_thing(self, thing_at(self, start_of(pointer), pointer->scale));
    if (pointer->action == SV_POINTER_RELEASE)
        use_tool(self, pointer, tool);
}

// Robots, then obstacles, then targets, and round again.
static SvEnpsThing next_thing(const SvEnpsScene *scene, SvEnpsThing thing) {
    for (thing.index++; thing.kind <= SV_ENPS_THING_TARGET; thing = (SvEnpsThing){thing.kind + 1})
        for (guint32 tries = 0; tries < SV_ENPS_MOST_GROUPS; tries++, thing.index++)
            if (exists(scene, thing))
                return thing;
    return (SvEnpsThing){};
}

static gboolean on_key(gpointer data, guint key, GdkModifierType modifiers) {
    SvEnpsBench *self = data;
    SvEnpsThing thing = self->arena.selected;
    if (!self->document->scene || modifiers)
        return FALSE;
    int dx = (key == GDK_KEY_Right) - (key == GDK_KEY_Left),
        dy = (key == GDK_KEY_Up) - (key == GDK_KEY_Down);
    if (thing.kind && (dx || dy))
        sv_enps_move_thing(self, thing, (SvEnpsVector){dx * NUDGE, dy * NUDGE});
    else if (key == GDK_KEY_n)
        select_thing(self, next_thing(self->document->scene, thing));
    else if (key == GDK_KEY_Return && thing.kind == SV_ENPS_THING_ROBOT)
        sv_page_show_view(self->page, _("Membranes"));
    else if (key == GDK_KEY_Delete || key == GDK_KEY_Escape) {
        select_thing(self, (SvEnpsThing){});
        sv_enps_remove_thing(self, key == GDK_KEY_Delete ? thing : (SvEnpsThing){});
    } else
        return FALSE;
    return TRUE;
}

static void draw_inset(SvPaint *paint, gpointer data) {
    SvEnpsBench *self = data;
    SvEnpsMembranePicture picture = sv_enps_membrane_picture(self);
    const SvEnpsOptions *options = sv_page_options(self->page);
    const double caption_width = 110;
    SvRect room = paint->visible;
    g_autofree char *title = g_strdup_printf(_("Robot %u"), (guint)options->inspected);
    sv_paint_text(paint, 12, 14, 12, SV_ROLE_INK, SV_TEXT_LEFT | SV_TEXT_BOLD, title);
    sv_paint_text(paint, 12, 32, 11, SV_ROLE_SECONDARY, SV_TEXT_LEFT, _("Click to enlarge"));
    if (picture.diagram && picture.diagram->model->program_count <= MOST_INSET_PROGRAMS)
        sv_enps_draw_membranes_within(
            paint, &picture,
            (SvRect){caption_width, 3, room.width - caption_width - 6, room.height - 6});
}

static void on_inset_pointer(gpointer data, const SvPointer *pointer) {
    if (pointer->action == SV_POINTER_RELEASE)
        sv_page_show_view(((SvEnpsBench *)data)->page, _("Membranes"));
}

void sv_enps_update_arena_view(SvEnpsBench *self) {
    const SvEnpsScene *scene = self->document->scene;
    if (!scene || !exists(scene, self->arena.selected))
        self->arena.selected = (SvEnpsThing){};
    SvLegendEntry *entry = self->arena.legend;
    for (guint i = 0; scene && i < MIN(scene->groups->len, SV_CATEGORIES); i++)
        *entry++ = (SvLegendEntry){sv_enps_scene_group(scene, i)->name, sv_category(i), SV_MARK_DOT,
                                   .is_from_document = TRUE};
    *entry++ = (SvLegendEntry){N_("Senses"), SV_ROLE_IN_HAND, SV_MARK_LINK};
    *entry++ = (SvLegendEntry){N_("Bumps"), SV_ROLE_CONFLICT, SV_MARK_CROSS};
    *entry = (SvLegendEntry){NULL};
    sv_canvas_set_legend(self->arena.canvas, self->arena.legend);
    GtkWidget *inset = GTK_WIDGET(self->arena.inset);
    gtk_stack_page_set_visible(gtk_stack_get_page(GTK_STACK(gtk_widget_get_parent(inset)), inset),
                               scene != NULL);
    sv_canvas_redraw(self->arena.inset);
    sv_canvas_refit(self->arena.canvas);
    sv_canvas_invalidate(self->arena.canvas);
}

void sv_enps_add_arena_view(SvEnpsBench *self) {
    static const SvView view = {N_("Arena Floor"), bounds,     draw,       capture,
                                draw_scene,        free_scene, on_pointer, on_key};
    static const SvView inset_view = {N_("Robot's Membranes"), .draw = draw_inset,
                                      .pointer = on_inset_pointer};
    self->arena.canvas = sv_canvas_new(&view, self);
    self->arena.inset = sv_canvas_new(&inset_view, self);
    self->arena.trails = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    sv_canvas_set_tools(self->arena.canvas, tools);
    sv_page_add_view(self->page, _("Arena"), "sv-robot-symbolic", GTK_WIDGET(self->arena.canvas));
}
