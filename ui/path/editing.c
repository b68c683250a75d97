// Painting, and moving the start and the goals, by pointer and by keys.
#include "ui/path/bench.h"

#include <math.h>

static SvPathPoint *end_of(const SvPathWorld *world, int end) {
    return end == SV_PATH_START ? (SvPathPoint *)&world->start
                                : &g_array_index(world->goals, SvPathPoint, end);
}

// The nearest end within `reach` of a place in the map.
static int end_near(const SvPathWorld *world, double x, double y, double reach) {
    int nearest = SV_PATH_NO_END;
    for (int end = SV_PATH_START; end < (int)world->goals->len; end++) {
        double gap =
            MAX(fabs(end_of(world, end)->x + 0.5 - x), fabs(end_of(world, end)->y + 0.5 - y));
        if (gap <= reach) {
            reach = gap;
            nearest = end;
        }
    }
    return nearest;
}

static int end_at_cursor(const SvPathBench *bench) {
    return end_near(sv_path_bench_world(bench), bench->cursor.x + 0.5, bench->cursor.y + 0.5, 0.5);
}

void sv_path_bench_drop_gesture(SvPathBench *bench) {
    g_clear_pointer(&bench->gesture.draft, sv_path_document_free);
    bench->gesture = (SvPathGesture){.end = SV_PATH_NO_END};
}

static SvPathWorld *begin_gesture(SvPathBench *bench) {
    sv_path_bench_drop_gesture(bench);
    bench->gesture.draft = sv_path_document_copy(sv_page_document(bench->page));
    bench->gesture.last = bench->cursor;
    return bench->gesture.draft->world;
}

static void note_change(SvPathBench *bench, const char *label) {
    if (!bench->gesture.label || bench->gesture.paints)
        sv_canvas_invalidate(bench->canvas);
    bench->gesture.label = bench->gesture.label ? bench->gesture.label : label;
    sv_path_preview_request(bench);
}

static void note_ends_changed(SvPathBench *bench, const char *label) {
    bench->gesture.draft->has_picked_start = bench->gesture.draft->has_picked_goal = FALSE;
    note_change(bench, label);
}

static void end_gesture(SvPathBench *bench) {
    const char *label = bench->gesture.label;
    SvPathDocument *draft = label ? g_steal_pointer(&bench->gesture.draft) : NULL;
    sv_path_bench_drop_gesture(bench);
    if (draft)
        sv_page_commit(bench->page, draft, label, SV_EDIT_PLAIN);
}

// An end never goes into a wall.
static void move_end(SvPathBench *bench) {
    SvPathWorld *world = bench->gesture.draft->world;
    SvPathPoint *end = end_of(world, bench->gesture.end);
    if (sv_path_same(*end, bench->cursor) ||
        !world->map->costs[sv_path_cell(world->map, bench->cursor)])
        return;
    *end = bench->cursor;
    note_ends_changed(bench,
                      bench->gesture.end == SV_PATH_START ? _("Move Start") : _("Move Goal"));
}

static void add_goal(SvPathBench *bench) {
    SvPathWorld *world = bench->gesture.draft->world;
    if (!world->map->costs[sv_path_cell(world->map, bench->cursor)])
        return;
    bench->gesture.end = (int)world->goals->len;
    g_array_append_val(world->goals, bench->cursor);
    note_ends_changed(bench, _("Add Goal"));
}

static void remove_goal(SvPathBench *bench, int goal) {
    GArray *goals = bench->gesture.draft->world->goals;
    if (goal < 0 || goals->len == 1)
        return;
    g_array_remove_index(goals, goal);
    note_ends_changed(bench, _("Remove Goal"));
}

static gboolean dab(SvPathMap *map, SvPathPoint middle, int side, guint8 cost) {
    gboolean has_changed = FALSE;
    for (int y = MAX(middle.y - side / 2, 0); y < MIN(middle.y - side / 2 + side, map->height);
         y++) {
        for (int x = MAX(middle.x - side / 2, 0); x < MIN(middle.x - side / 2 + side, map->width);
             x++) {
            guint8 *cell = sv_path_row(map, y) + x;
            // Terrain goes round walls.
            guint8 painted = cost > 1 && *cell == SV_PATH_WALL ? SV_PATH_WALL : cost;
            has_changed |= *cell != painted;
            *cell = painted;
        }
    }
    return has_changed;
}

// The stroke moves along one axis at a time, so that a wall has no diagonal gaps. It is painted on
// a copy, since the scene and the preview may be reading the map.
static void paint_to_cursor(SvPathBench *bench) {
    SvPathGesture *gesture = &bench->gesture;
    SvPathWorld *world = gesture->draft->world;
    g_autoptr(SvPathMap) map = sv_path_map_copy(world->map);
    SvPathPoint at = gesture->last, to = bench->cursor;
    int across = ABS(to.x - at.x), down = ABS(to.y - at.y), side = (int)bench->settings.brush;
    gboolean has_changed = dab(map, at, side, gesture->cost);
    for (int x = 0, y = 0; x < across || y < down;
         has_changed |= dab(map, at, side, gesture->cost)) {
        if ((2 * x + 1) * down < (2 * y + 1) * across) {
            at.x += to.x > at.x ? 1 : -1;
            x++;
        } else {
            at.y += to.y > at.y ? 1 : -1;
            y++;
        }
    }
    gesture->last = to;
    for (int end = SV_PATH_START; gesture->cost == SV_PATH_WALL && end < (int)world->goals->len;
         end++) {
        guint32 cell = sv_path_cell(map, *end_of(world, end));
        map->costs[cell] = world->map->costs[cell];
    }
    if (!has_changed)
        return;
    sv_path_map_unref(world->map);
    world->map = g_steal_pointer(&map);
    note_change(bench, gesture->cost == SV_PATH_WALL ? _("Draw Wall")
                       : gesture->cost == 1          ? _("Erase")
                                                     : _("Paint Terrain"));
}

// A wall stroke that begins on a wall erases.
static void press(SvPathBench *bench, int end) {
    const SvPathMap *map = begin_gesture(bench)->map;
    SvPathTool tool = sv_canvas_tool(bench->canvas);
    bench->gesture.end = end;
    if (end != SV_PATH_NO_END)
        return;
    if (tool == SV_PATH_TOOL_START) {
        bench->gesture.end = SV_PATH_START;
        move_end(bench);
    } else if (tool == SV_PATH_TOOL_GOAL) {
        add_goal(bench);
    } else {
        gboolean builds = tool == SV_PATH_TOOL_WALL && map->costs[sv_path_cell(map, bench->cursor)];
        bench->gesture.cost = builds                         ? SV_PATH_WALL
                              : tool == SV_PATH_TOOL_TERRAIN ? bench->settings.cost
                                                             : 1;
        bench->gesture.paints = TRUE;
        paint_to_cursor(bench);
    }
}

// With the Goal tool, a click on a goal removes it.
static void release(SvPathBench *bench, gboolean has_dragged) {
    if (!has_dragged && !bench->gesture.label && sv_canvas_tool(bench->canvas) == SV_PATH_TOOL_GOAL)
        remove_goal(bench, bench->gesture.end);
    end_gesture(bench);
}

static void on_place(GSimpleAction *action, GVariant *end, gpointer self) {
    SvPathBench *bench = self;
    SvPathWorld *world = begin_gesture(bench);
    bench->cursor = bench->target;
    bench->gesture.end = g_variant_get_boolean(end) ? (int)world->goals->len - 1 : SV_PATH_START;
    move_end(bench);
    end_gesture(bench);
}

static void on_add_goal(GSimpleAction *action, GVariant *unused, gpointer self) {
    SvPathBench *bench = self;
    begin_gesture(bench);
    bench->cursor = bench->target;
    add_goal(bench);
    end_gesture(bench);
}

static void on_remove_goal(GSimpleAction *action, GVariant *goal, gpointer bench) {
    if (g_variant_get_int32(goal) < (int)begin_gesture(bench)->goals->len)
        remove_goal(bench, g_variant_get_int32(goal));
    end_gesture(bench);
}

static void on_take_nearest(GSimpleAction *action, GVariant *unused, gpointer self) {
    SvPathBench *bench = self;
    const GArray *routes = bench->preview.routes;
    if (bench->preview.finding.job)
        return;
    GArray *goals = begin_gesture(bench)->goals;
    for (guint i = 0; i < MIN(routes->len, goals->len); i++) {
        const SvPathRoute *route = &g_array_index(routes, SvPathRoute, i);
        if (route->has_nearest) {
            g_array_index(goals, SvPathPoint, i) = route->nearest;
            note_ends_changed(bench, _("Move Goal"));
        }
    }
    end_gesture(bench);
    gtk_widget_grab_focus(GTK_WIDGET(bench->canvas));
}

void sv_path_bench_add_editing_actions(SvPathBench *bench) {
    static const GActionEntry actions[] = {{"place", on_place, "b"},
                                           {"add-goal", on_add_goal},
                                           {"remove-goal", on_remove_goal, "i"},
                                           {"take-nearest", on_take_nearest}};
    sv_page_add_actions(bench->page, actions, G_N_ELEMENTS(actions), bench);
    bench->nearest_button =
        g_object_new(GTK_TYPE_BUTTON, "label", _("Move Goal to Nearest Cell"), "action-name",
                     "page.take-nearest", "visible", FALSE, NULL);
    sv_canvas_add_overlay(bench->canvas, bench->nearest_button, GTK_ALIGN_END, GTK_ALIGN_START);
}

static void open_menu(SvPathBench *bench, int end, double x, double y) {
    g_autoptr(GMenu) menu = g_menu_new();
    g_autofree char *removal = g_strdup_printf("page.remove-goal(%d)", end);
    bench->target = bench->cursor;
    g_menu_append(menu, _("Move Start Here"), "page.place(false)");
    g_menu_append(menu, _("Move Goal Here"), "page.place(true)");
    if (end >= 0 && sv_path_bench_world(bench)->goals->len > 1)
        g_menu_append(menu, _("Remove Goal"), removal);
    else
        g_menu_append(menu, _("Add a Goal Here"), "page.add-goal");
    sv_canvas_pop_up(bench->canvas,
                     GTK_POPOVER(gtk_popover_menu_new_from_model(G_MENU_MODEL(menu))), x, y);
}

// A gesture stays in the pane where it began, and within the map.
static gboolean follow_pointer(SvPathBench *bench, const SvPointer *pointer) {
    const SvPathMap *map = sv_path_bench_world(bench)->map;
    if (!bench->gesture.draft)
        bench->cursor_pane = sv_path_pane_count(&bench->options) == 2 &&
                             sv_rect_has(sv_path_pane(map, 1), pointer->x, pointer->y);
    SvRect pane = sv_path_pane(map, bench->cursor_pane);
    SvPathPoint old = bench->cursor;
    bench->has_cursor =
        pointer->action != SV_POINTER_LEAVE && sv_rect_has(pane, pointer->x, pointer->y);
    if (pointer->action != SV_POINTER_LEAVE)
        bench->cursor = (SvPathPoint){(int)CLAMP(floor(pointer->x - pane.x), 0, map->width - 1),
                                      (int)CLAMP(floor(pointer->y - pane.y), 0, map->height - 1)};
    sv_path_bench_describe_cell(bench);
    return !sv_path_same(old, bench->cursor);
}

void sv_path_bench_on_pointer(gpointer self, const SvPointer *pointer) {
    SvPathBench *bench = self;
    if (pointer->action == SV_POINTER_LEAVE && bench->gesture.draft)
        return;
    gboolean has_moved = follow_pointer(bench, pointer);
    const SvPathWorld *world = sv_path_bench_world(bench);
    SvRect pane = sv_path_pane(world->map, bench->cursor_pane);
    int end = end_near(world, pointer->x - pane.x, pointer->y - pane.y,
                       MAX(sv_path_marker_radius(pointer->scale), 0.5));
    gboolean may_act = bench->has_cursor || end != SV_PATH_NO_END;
    if (pointer->action == SV_POINTER_PRESS && may_act)
        press(bench, end);
    else if (pointer->action == SV_POINTER_MENU && may_act && !bench->gesture.draft)
        open_menu(bench, end, pointer->x, pointer->y);
    else if (pointer->action == SV_POINTER_DRAG && bench->gesture.end != SV_PATH_NO_END)
        move_end(bench);
    else if (pointer->action == SV_POINTER_DRAG && bench->gesture.paints && has_moved)
        paint_to_cursor(bench);
    else if (pointer->action == SV_POINTER_RELEASE && bench->gesture.draft)
        release(bench, pointer->has_dragged);
    gtk_widget_set_cursor_from_name(GTK_WIDGET(bench->canvas),
                                    bench->gesture.end != SV_PATH_NO_END             ? "grabbing"
                                    : end != SV_PATH_NO_END && !bench->gesture.draft ? "grab"
                                                                                     : NULL);
}

void sv_path_bench_point_at(SvPathBench *bench, SvPathPoint point) {
    bench->cursor = point;
    bench->has_cursor = TRUE;
    bench->cursor_pane = 0;
    sv_canvas_reveal(bench->canvas, (SvRect){point.x, point.y, 1, 1});
    sv_path_bench_describe_cell(bench);
}

static gboolean move_cursor(SvPathBench *bench, guint key, GdkModifierType modifiers) {
    const SvPathMap *map = sv_path_bench_world(bench)->map;
    int step = modifiers & GDK_SHIFT_MASK ? 10 : 1;
    int dx = (key == GDK_KEY_Right) - (key == GDK_KEY_Left),
        dy = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
    if (!dx && !dy)
        return FALSE;
    sv_path_bench_point_at(bench,
                           (SvPathPoint){CLAMP(bench->cursor.x + dx * step, 0, map->width - 1),
                                         CLAMP(bench->cursor.y + dy * step, 0, map->height - 1)});
    return TRUE;
}

gboolean sv_path_bench_on_key(gpointer self, guint key, GdkModifierType modifiers) {
    SvPathBench *bench = self;
    if (bench->gesture.draft) {
        if (key == GDK_KEY_Escape) {
            sv_path_bench_drop_gesture(bench);
            sv_path_preview_request(bench);
            sv_canvas_invalidate(bench->canvas);
        }
        return TRUE;
    }
    if (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK))
        return FALSE;
    if (move_cursor(bench, key, modifiers))
        return TRUE;
    if (!bench->has_cursor)
        return FALSE;
    key = gdk_keyval_to_lower(key);
    if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter) {
        press(bench, end_at_cursor(bench));
        release(bench, FALSE);
    } else if (key == GDK_KEY_s || key == GDK_KEY_g) {
        bench->target = bench->cursor;
        gtk_widget_activate_action(GTK_WIDGET(bench->canvas), "page.place", "b", key == GDK_KEY_g);
    } else if (key == GDK_KEY_Delete) {
        gtk_widget_activate_action(GTK_WIDGET(bench->canvas), "page.remove-goal", "i",
                                   end_at_cursor(bench));
    } else if (key == GDK_KEY_Menu) {
        open_menu(bench, end_at_cursor(bench), bench->cursor.x + 0.5, bench->cursor.y + 0.5);
    } else {
        return FALSE;
    }
    return TRUE;
}
