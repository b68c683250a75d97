#include "engine/path/world.h"

#include <string.h>

// So that the last row can be read 64 cells at a time.
enum { SPARE_BYTES = 64 };

SvPathMap *sv_path_map_new(gint64 width, gint64 height, guint8 cost, GError **error) {
    if (MIN(width, height) < 1 || MAX(width, height) > SV_PATH_MOST_SIDE) {
        sv_error_set(error, SV_ERROR_LIMIT, (SvPlace){},
                     "the map is %" G_GINT64_FORMAT "x%" G_GINT64_FORMAT
                     ", and a side must have 1 to %d cells",
                     width, height, SV_PATH_MOST_SIDE);
        return NULL;
    }
    SvPathMap *map = g_atomic_rc_box_new0(SvPathMap);
    *map = (SvPathMap){(int)width, (int)height, (int)width + 2};
    map->costs = g_malloc0(sv_path_cell_count(map) + SPARE_BYTES);
    for (int y = 0; cost && y < height; y++)
        memset(sv_path_row(map, y), cost, width);
    return map;
}

SvPathMap *sv_path_map_copy(const SvPathMap *map) {
    SvPathMap *copy = g_atomic_rc_box_dup(sizeof *map, (SvPathMap *)map);
    copy->costs = g_memdup2(map->costs, sv_path_cell_count(map) + SPARE_BYTES);
    copy->letters = map->letters ? g_bytes_ref(map->letters) : NULL;
    return copy;
}

SvPathMap *sv_path_map_ref(const SvPathMap *map) {
    return g_atomic_rc_box_acquire((SvPathMap *)map);
}

static void clear_map(gpointer data) {
    SvPathMap *map = data;
    g_free(map->costs);
    g_clear_pointer(&map->letters, g_bytes_unref);
}

void sv_path_map_unref(SvPathMap *map) {
    g_atomic_rc_box_release_full(map, clear_map);
}

void sv_path_map_cost_range(const SvPathMap *map, guint *cheapest, guint *dearest) {
    guint8 below_least = G_MAXUINT8, most = 1;
    for (gsize i = 0, count = sv_path_cell_count(map); i < count; i++) {
        below_least = MIN(below_least, (guint8)(map->costs[i] - 1));
        most = MAX(most, map->costs[i]);
    }
    *cheapest = MIN(below_least + 1u, most);
    *dearest = most;
}

gboolean sv_path_need_inside(const SvPathMap *map, SvPathPoint point, const char *what,
                             SvPlace place, GError **error) {
    return sv_path_map_has(map, point) ||
           sv_fail_at(error, SV_ERROR_INPUT, place,
                      "the %s %d,%d is outside the map, which runs from 0,0 to %d,%d", what,
                      point.x, point.y, map->width - 1, map->height - 1);
}

gboolean sv_path_parse_point(const SvPathMap *map, const char *text, const char *what,
                             SvPathPoint *point, GError **error) {
    g_auto(GStrv) parts = g_strsplit(text, ",", 0);
    gint64 x, y;
    if (g_strv_length(parts) != 2 ||
        !g_ascii_string_to_signed(g_strstrip(parts[0]), 10, G_MININT, G_MAXINT, &x, NULL) ||
        !g_ascii_string_to_signed(g_strstrip(parts[1]), 10, G_MININT, G_MAXINT, &y, NULL))
        return sv_fail(error, SV_ERROR_USAGE, "a %s is a column and a row such as 3,7, not \"%s\"",
                       what, text);
    *point = (SvPathPoint){(int)x, (int)y};
    return sv_path_need_inside(map, *point, what, (SvPlace){}, error);
}

SvPathArea sv_path_area_within(const SvPathMap *map, SvPathArea area) {
    SvPathArea part = {MAX(area.left, 0), MAX(area.top, 0), MIN(area.right, map->width),
                       MIN(area.bottom, map->height)};
    return part.left < part.right && part.top < part.bottom ? part : (SvPathArea){};
}

char *sv_path_marker_name(const char *text, gsize length) {
    enum { MOST_BYTES = 200 };
    char *name = g_utf8_make_valid(text, (gssize)MIN(length, MOST_BYTES));
    for (char *at = name; *at; at++)
        *at = g_ascii_iscntrl(*at) ? ' ' : *at;
    return name;
}

void sv_path_marker_clear(gpointer marker) {
    g_free(((SvPathMarker *)marker)->name);
}

SvPathWorld *sv_path_world_new(SvPathMap *map) {
    SvPathWorld *world = g_new0(SvPathWorld, 1);
    world->map = map;
    world->goals = g_array_new(FALSE, FALSE, sizeof(SvPathPoint));
    world->queries = g_array_new(FALSE, FALSE, sizeof(SvPathQuery));
    world->markers = g_array_new(FALSE, FALSE, sizeof(SvPathMarker));
    g_array_set_clear_func(world->markers, sv_path_marker_clear);
    return world;
}

SvPathWorld *sv_path_world_copy(const SvPathWorld *world) {
    SvPathWorld *copy = g_memdup2(world, sizeof *world);
    sv_path_map_ref(world->map);
    copy->goals = g_array_copy(world->goals);
    g_array_ref(world->queries);
    g_array_ref(world->markers);
    return copy;
}

void sv_path_world_free(SvPathWorld *world) {
    sv_path_map_unref(world->map);
    g_array_unref(world->goals);
    g_array_unref(world->queries);
    g_array_unref(world->markers);
    g_free(world);
}

GArray *sv_path_world_trips(const SvPathWorld *world) {
    GArray *trips = g_array_new(FALSE, FALSE, sizeof(SvPathQuery));
    for (guint i = 0; world->has_start && i < world->goals->len; i++) {
        SvPathQuery trip = {world->start, g_array_index(world->goals, SvPathPoint, i)};
        g_array_append_val(trips, trip);
    }
    return trips;
}

gboolean sv_path_world_add_marker(SvPathWorld *world, const char *text, GError **error) {
    const char *equals = strrchr(text, '=');
    SvPathPoint point;
    if (!equals || equals == text)
        return sv_fail(error, SV_ERROR_USAGE,
                       "a marker is a name and a cell such as exit=3,7, not \"%s\"", text);
    if (!sv_path_parse_point(world->map, equals + 1, "marker", &point, error))
        return FALSE;
    SvPathMarker marker = {sv_path_marker_name(text, equals - text), sv_path_area_of(point)};
    g_array_append_val(world->markers, marker);
    return TRUE;
}
