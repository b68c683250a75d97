// The examples, which the generator makes, and the start page's picture.
#include "ui/path/bench.h"

static SvPathDocument *generated(SvPathKind kind, int width, int height, int scale, guint64 seed) {
    return sv_path_document_new(
        sv_path_generate(&(SvPathRecipe){kind, width, height, scale}, seed));
}

gpointer sv_path_blank_document(void) {
    return generated(SV_PATH_EMPTY, 40, 26, 1, 0);
}

static gpointer make_rooms(void) {
    return generated(SV_PATH_ROOMS, 43, 52, 1, 3);
}

static gpointer make_hills(void) {
    return generated(SV_PATH_TERRAIN, 96, 60, 1, 5);
}

static gpointer make_maze(void) {
    return generated(SV_PATH_MAZE, 81, 49, 3, 1);
}

static gpointer make_caves(void) {
    return generated(SV_PATH_CAVES, 100, 120, 2, 4);
}

static gpointer make_million(void) {
    return generated(SV_PATH_ROOMS, 1024, 1024, 12, 2);
}

// The picked start becomes a second goal, and the route is shown from the middle.
static gpointer make_crowd(void) {
    SvPathDocument *document = generated(SV_PATH_CAVES, 400, 250, 3, 8);
    SvPathWorld *world = document->world;
    g_array_append_val(world->goals, world->start);
    for (world->start = (SvPathPoint){200, 20};
         world->start.y < 249 && !world->map->costs[sv_path_cell(world->map, world->start)];)
        world->start.y++;
    return document;
}

const SvExample sv_path_examples[] = {
    {N_("A* Beside Dijkstra"), "rooms.tmx", 50, "method=astar rival=dijkstra", make_rooms},
    {N_("100,000 Units in a Flow Field"), "crowd.tmx", 50, "method=flow units=100000", make_crowd},
    {N_("Across the Hills"), "hills.tmx", 100, "method=astar", make_hills},
    {N_("Jump Points Beside A*"), "caves.tmx", 100, "method=jps rival=astar", make_caves},
    {N_("A Maze"), "maze.tmx", 50, "method=astar", make_maze},
    {N_("A Million Cells"), "million.tmx", 300, "method=astar", make_million},
    {NULL},
};

// The last snapshot of a real search.
void sv_path_draw_card(SvPaint *paint) {
    g_autoptr(SvPathWorld) world = sv_path_generate(&(SvPathRecipe){SV_PATH_ROOMS, 38, 14, 1}, 6);
    g_autoptr(GArray) trips = sv_path_world_trips(world);
    SvPathScene scene = {sv_path_map_ref(world->map), {SV_PATH_ASTAR, .band = 1e-6}, SV_PATH_BY_G};
    g_autoptr(SvJob) job = sv_path_route_job(world->map, trips, TRUE,
                                             &(SvJobOptions){SV_BACKEND_CPU, 1}, &scene.options);
    sv_job_watch(job);
    sv_job_start(job);
    sv_job_wait(job, 1);
    for (GBytes *newer; (newer = sv_job_take_snapshot(job)); scene.snapshot = newer)
        g_clear_pointer(&scene.snapshot, g_bytes_unref);
    const SvPathSnapshot *snapshot = scene.snapshot ? g_bytes_get_data(scene.snapshot, NULL) : NULL;
    scene.routes[0] = g_ptr_array_new();
    if (snapshot && snapshot->sights->turns)
        g_ptr_array_add(scene.routes[0], snapshot->sights->turns);
    paint->scale = SV_PATH_OUTLINE_PIXELS;
    cairo_translate(paint->cr, (int)(paint->visible.width - world->map->width * paint->scale) >> 1,
                    (int)(paint->visible.height - world->map->height * paint->scale) >> 1);
    cairo_scale(paint->cr, paint->scale, paint->scale);
    sv_path_scene_draw(paint, &scene);
    sv_path_draw_ends(paint, world, 1);
    sv_path_scene_clear(&scene);
}
