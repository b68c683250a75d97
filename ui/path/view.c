// The canvas: what goes into its scene, and what is drawn over that.
#include "ui/path/bench.h"

// Routes with more turns are drawn with the scene, off the main thread.
enum { MOST_TURNS_ON_TOP = 400, MOST_MARKED_IN_HAND = 120 };

static SvRect bounds(gpointer self) {
    const SvPathBench *bench = self;
    SvRect last =
        sv_path_pane(sv_path_bench_world(bench)->map, sv_path_pane_count(&bench->options) - 1);
    return (SvRect){0, 0, last.x + last.width, last.y + last.height};
}

const SvPathField *sv_path_bench_field(const SvPathBench *bench) {
    const SvPathSnapshot *snapshot = sv_path_bench_snapshot(bench);
    const SvPathField *field = snapshot ? snapshot->field : bench->preview.field;
    const SvPathMap *map = sv_path_bench_world(bench)->map;
    return field && field->map->width == map->width && field->map->height == map->height ? field
                                                                                         : NULL;
}

// During a run, only the routes that it has found so far.
static GPtrArray *routes_in(const SvPathBench *bench, guint pane, gboolean on_top) {
    const SvPathSnapshot *snapshot = sv_path_bench_snapshot(bench);
    const GArray *routes = snapshot ? bench->routes : bench->preview.routes;
    GPtrArray *all = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    guint count = !snapshot || snapshot->field ? routes->len
                  : pane                       ? 0
                                               : MIN(routes->len, snapshot->answered);
    for (guint i = 0; i < count; i++)
        if (g_array_index(routes, SvPathRoute, i).turns)
            g_ptr_array_add(all, g_array_ref(g_array_index(routes, SvPathRoute, i).turns));
    if (snapshot && pane && pane < snapshot->sight_count && snapshot->sights[pane].turns)
        g_ptr_array_add(all, g_array_ref(snapshot->sights[pane].turns));
    guint turns = 0;
    for (guint i = 0; i < all->len; i++)
        turns += ((GArray *)all->pdata[i])->len;
    if ((turns <= MOST_TURNS_ON_TOP) != on_top)
        g_ptr_array_set_size(all, 0);
    return all;
}

gboolean sv_path_preview_is_in_scene(const SvPathBench *bench) {
    g_autoptr(GPtrArray) routes = routes_in(bench, 0, FALSE);
    return routes->len || bench->preview.field;
}

static gpointer capture(gpointer self) {
    const SvPathBench *bench = self;
    const SvPathField *field = sv_path_bench_field(bench);
    SvPathScene scene = {sv_path_map_ref(sv_path_bench_world(bench)->map),
                         bench->options,
                         bench->settings.colouring,
                         bench->settings.has_arrows,
                         TRUE,
                         sv_path_bench_snapshot(bench) ? g_bytes_ref(bench->snapshot) : NULL,
                         field ? sv_path_field_ref(field) : NULL,
                         {routes_in(bench, 0, FALSE), routes_in(bench, 1, FALSE)}};
    return g_memdup2(&scene, sizeof scene);
}

static void draw_scene(SvPaint *paint, gconstpointer scene) {
    sv_path_scene_draw(paint, scene);
}

static void free_scene(gpointer scene) {
    sv_path_scene_clear(scene);
    g_free(scene);
}

static void draw_in_hand(SvPaint *paint, const SvPathSight *sight) {
    if (!sight->in_hand || sight->in_hand->len > MOST_MARKED_IN_HAND ||
        sight->method == SV_PATH_FLOW)
        return;
    double half = MAX(0.5, 2.5 / paint->scale);
    for (guint i = 0; i < sight->in_hand->len; i++) {
        SvPathPoint point = g_array_index(sight->in_hand, SvPathPoint, i);
        cairo_rectangle(paint->cr, point.x + 0.5 - half, point.y + 0.5 - half, 2 * half, 2 * half);
    }
    sv_paint_stroke(paint, SV_ROLE_IN_HAND, paint->scale >= SV_PATH_OUTLINE_PIXELS ? 3 : 2);
}

static void draw_cursor(SvPaint *paint, const SvPathBench *bench) {
    int side = sv_canvas_tool(bench->canvas) < SV_PATH_TOOL_START ? (int)bench->settings.brush : 1;
    int left = bench->cursor.x - side / 2, top = bench->cursor.y - side / 2;
    cairo_rectangle(paint->cr, left, top, side, side);
    sv_paint_stroke(paint, SV_ROLE_SELECTED, 2);
}

static void draw(SvPaint *paint, gpointer self) {
    const SvPathBench *bench = self;
    const SvPathWorld *world = sv_path_bench_world(bench);
    const SvPathSnapshot *snapshot = sv_path_bench_snapshot(bench);
    for (guint i = 0; i < sv_path_pane_count(&bench->options); i++) {
        sv_path_enter_pane(paint, sv_path_pane(world->map, i));
        if (snapshot && i < snapshot->sight_count)
            draw_in_hand(paint, snapshot->sights + i);
        g_autoptr(GPtrArray) routes = routes_in(bench, i, TRUE);
        sv_path_draw_routes(paint, routes);
        sv_path_draw_ends(paint, world);
        if (bench->has_cursor && !paint->is_export && bench->gesture.end == SV_PATH_NO_END)
            draw_cursor(paint, bench);
        sv_path_leave_pane(paint, sv_path_pane(world->map, i));
    }
}

const SvView sv_path_view = {
    N_("Map"),           bounds, draw, capture, draw_scene, free_scene, sv_path_bench_on_pointer,
    sv_path_bench_on_key};

void sv_path_bench_choose_legend(SvPathBench *bench) {
#define ENDS                                                                                      \
    {N_("Start"), SV_ROLE_CATEGORY, SV_MARK_DOT}, {N_("Goal"), SV_ROLE_SETTLED, SV_MARK_DIAMOND}, \
    {                                                                                             \
        N_("Route"), SV_ROLE_SETTLED, SV_MARK_LINK                                                \
    }
    static const SvLegendEntry at_rest[] = {
        ENDS,
        {N_("Wall"), SV_ROLE_INK, SV_MARK_SQUARE},
        {N_("Dearer ground"), SV_ROLE_CATEGORY + 5, SV_MARK_SQUARE},
        {NULL}};
    static const SvLegendEntry searching[] = {
        ENDS, {N_("Open"), SV_ROLE_WAITING}, {N_("Next"), SV_ROLE_IN_HAND}, {NULL}};
    static const SvLegendEntry by_state[] = {ENDS,
                                             {N_("Open"), SV_ROLE_WAITING},
                                             {N_("Next"), SV_ROLE_IN_HAND},
                                             {N_("Closed"), SV_ROLE_RULED_OUT, SV_MARK_SQUARE},
                                             {NULL}};
    static const SvLegendEntry marching[] = {
        ENDS, {N_("Units"), SV_ROLE_CATEGORY + 5, SV_MARK_DOT}, {NULL}};
    const SvPathSnapshot *snapshot = sv_path_bench_snapshot(bench);
    const SvLegendEntry *legend = snapshot && snapshot->spots                     ? marching
                                  : !snapshot || !snapshot->sight_count           ? at_rest
                                  : bench->settings.colouring == SV_PATH_BY_STATE ? by_state
                                                                                  : searching;
    if (legend != bench->legend)
        sv_canvas_set_legend(bench->canvas, bench->legend = legend);
}
