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
        if (g_array_index(routes, SvPathRoute, i).is_found)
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

gboolean sv_path_bench_offers_nearest(const SvPathBench *bench) {
    const SvPathSnapshot *snapshot = sv_path_bench_snapshot(bench);
    return sv_path_preview_offer(&bench->preview) && bench->options.method != SV_PATH_CHECK &&
           (!snapshot || snapshot->answered == sv_path_bench_world(bench)->goals->len);
}

// A search or a field has colours of its own.
static const SvPathLevel *level_in_scene(const SvPathBench *bench) {
    const SvPathLevel *level = bench->preview.level;
    const SvPathMap *map = sv_path_bench_world(bench)->map;
    return level && bench->settings.shows_reach && !sv_path_bench_snapshot(bench) &&
                   !sv_path_bench_field(bench) && level->map->width == map->width &&
                   level->map->height == map->height
               ? level
               : NULL;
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
                         {routes_in(bench, 0, FALSE), routes_in(bench, 1, FALSE)},
                         level_in_scene(bench) ? sv_path_level_ref(level_in_scene(bench)) : NULL};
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

static void draw_offers(SvPaint *paint, const GArray *routes) {
    for (guint i = 0; i < MIN(routes->len, SV_PATH_MOST_SHOWN); i++) {
        const SvPathRoute *route = &g_array_index(routes, SvPathRoute, i);
        if (route->has_nearest) {
            sv_path_trace_route(paint, route->turns);
            sv_path_draw_offer(paint, route->nearest);
        }
    }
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
        if (sv_path_bench_offers_nearest(bench))
            draw_offers(paint, bench->preview.routes);
        if (bench->preview.level)
            sv_path_draw_markers(paint, bench->preview.level, TRUE);
        sv_path_draw_ends(paint, world, sv_path_unit_size(&bench->options));
        if (bench->preview.level)
            sv_path_draw_markers(paint, bench->preview.level, FALSE);
        if (bench->has_cursor && !paint->is_export && bench->gesture.end == SV_PATH_NO_END)
            draw_cursor(paint, bench);
        sv_path_leave_pane(paint, sv_path_pane(world->map, i));
    }
}

const SvView sv_path_view = {
    N_("Map"),           bounds, draw, capture, draw_scene, free_scene, sv_path_bench_on_pointer,
    sv_path_bench_on_key};

// Only what is in the picture, since the legend has one row.
void sv_path_bench_choose_legend(SvPathBench *bench) {
    const SvPathSnapshot *snapshot = sv_path_bench_snapshot(bench);
    const SvPathLevel *level = level_in_scene(bench);
    gboolean marches = snapshot && snapshot->spots,
             searches = snapshot && snapshot->sight_count && !marches,
             has_cut_off = level && level->cells[SV_PATH_CUT_OFF],
             has_tight = level && level->cells[SV_PATH_TOO_TIGHT],
             has_nearest =
                 sv_path_bench_offers_nearest(bench) ||
                 (level && level->reached_markers < level->markers && level->markers > level->ends),
             is_plain = !marches && !searches && !has_cut_off && !has_tight;
    const struct {
        gboolean is_shown;
        SvLegendEntry entry;
    } entries[] = {
        {TRUE, {N_("Start"), SV_ROLE_CATEGORY, SV_MARK_DOT}},
        {TRUE, {N_("Goal"), SV_ROLE_SETTLED, SV_MARK_DIAMOND}},
        {TRUE, {N_("Route"), SV_ROLE_SETTLED, SV_MARK_LINK}},
        {sv_path_bench_world(bench)->markers->len > 0,
         {N_("Marker"), SV_ROLE_SETTLED, SV_MARK_SQUARE}},
        {is_plain, {N_("Wall"), SV_ROLE_INK, SV_MARK_SQUARE}},
        {is_plain, {N_("Dearer ground"), SV_ROLE_CATEGORY + 5, SV_MARK_SQUARE}},
        {has_cut_off, {N_("Cut off"), SV_ROLE_CONFLICT}},
        {has_tight, {N_("Too tight"), SV_ROLE_IN_HAND}},
        {has_nearest, {N_("Nearest"), SV_ROLE_WAITING, SV_MARK_DOT}},
        {searches, {N_("Open"), SV_ROLE_WAITING}},
        {searches, {N_("Next"), SV_ROLE_IN_HAND}},
        {searches && bench->settings.colouring == SV_PATH_BY_STATE,
         {N_("Closed"), SV_ROLE_RULED_OUT, SV_MARK_SQUARE}},
        {marches, {N_("Units"), SV_ROLE_CATEGORY + 5, SV_MARK_DOT}},
        {TRUE, {NULL}},
    };
    static_assert(G_N_ELEMENTS(entries) <= G_N_ELEMENTS(bench->legend));
    gboolean has_changed = FALSE;
    for (gsize i = 0, count = 0; i < G_N_ELEMENTS(entries); i++) {
        if (entries[i].is_shown) {
            has_changed |= bench->legend[count].label != entries[i].entry.label;
            bench->legend[count++] = entries[i].entry;
        }
    }
    if (has_changed)
        sv_canvas_set_legend(bench->canvas, bench->legend);
}
