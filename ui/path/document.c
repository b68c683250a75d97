#include "ui/path/document.h"

#include "engine/path/formats.h"
#include "engine/path/generate.h"

#include <glib/gi18n.h>

// The last query; or the first and the last marker on free ground, as far as there are any.
static SvPathQuery pick_ends(const SvPathWorld *world) {
    if (world->queries->len)
        return g_array_index(world->queries, SvPathQuery, world->queries->len - 1);
    SvPathQuery ends = sv_path_pick_ends(world->map);
    gboolean has_start = world->has_start;
    for (guint i = 0; i < world->markers->len; i++) {
        SvPathPoint point =
            sv_path_area_middle(g_array_index(world->markers, SvPathMarker, i).area);
        if (!sv_path_map_has(world->map, point) ||
            !world->map->costs[sv_path_cell(world->map, point)])
            continue;
        *(has_start ? &ends.goal : &ends.start) = point;
        has_start = TRUE;
    }
    return ends;
}

SvPathDocument *sv_path_document_new(SvPathWorld *world) {
    SvPathDocument document = {world, !world->has_start, !world->goals->len};
    if (!world->has_start || !world->goals->len) {
        SvPathQuery ends = pick_ends(world);
        world->start = world->has_start ? world->start : ends.start;
        world->has_start = TRUE;
        if (!world->goals->len)
            g_array_append_val(world->goals, ends.goal);
    }
    return g_memdup2(&document, sizeof document);
}

SvPathDocument *sv_path_document_copy(const SvPathDocument *document) {
    SvPathDocument copy = {sv_path_world_copy(document->world), document->has_picked_start,
                           document->has_picked_goal};
    return g_memdup2(&copy, sizeof copy);
}

void sv_path_document_free(gpointer document) {
    sv_path_world_free(((SvPathDocument *)document)->world);
    g_free(document);
}

static SvPathWorld *without_picked_ends(const SvPathDocument *document) {
    SvPathWorld *world = sv_path_world_copy(document->world);
    world->has_start = !document->has_picked_start;
    if (document->has_picked_goal)
        g_array_set_size(world->goals, 0);
    return world;
}

SvPathWorld *sv_path_document_to_check(const SvPathDocument *document) {
    g_autoptr(SvPathWorld) own = without_picked_ends(document);
    return sv_path_world_copy(sv_path_world_can_be_checked(own) ? own : document->world);
}

gboolean sv_path_document_recognises(const char *name, GBytes *bytes) {
    return sv_path_format_of_name(name) || sv_path_format_of_content(bytes);
}

static SvPathWorld *load_with_scenario(const char *path, GBytes *bytes, GError **error) {
    g_autofree char *map_path = sv_path_find_map(path, bytes, error);
    if (!map_path)
        return NULL;
    g_autoptr(GError) failure = NULL;
    g_autoptr(SvPathWorld) world = sv_path_load(map_path, &failure);
    if (!world) {
        g_autofree char *name = g_filename_display_basename(map_path),
                        *message = sv_error_describe(failure, name);
        sv_error_set(error, SV_ERROR_INPUT, (SvPlace){}, _("in its map %s"), message);
        return NULL;
    }
    g_autoptr(GArray) records = sv_path_read_scenario(bytes, world->map, error);
    g_array_set_size(world->queries, 0);
    for (guint i = 0; records && i < records->len; i++) {
        SvPathRecord *record = &g_array_index(records, SvPathRecord, i);
        if (record->error) {
            g_propagate_error(error, g_steal_pointer(&record->error));
            return NULL;
        }
        g_array_append_val(world->queries, record->query);
    }
    return records ? g_steal_pointer(&world) : NULL;
}

// A scenario needs its map, and a TMX file may need its tilesets. Both come back as one TMX.
GBytes *sv_path_document_gather(const char *path, GBytes *bytes, GError **error) {
    SvPathFormat format = sv_path_format_of_content(bytes);
    if (format != SV_PATH_FORMAT_SCENARIO && format != SV_PATH_FORMAT_TMX)
        return g_bytes_ref(bytes);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(SvPathWorld) world = format == SV_PATH_FORMAT_TMX
                                       ? sv_path_read(bytes, folder, error)
                                       : load_with_scenario(path, bytes, error);
    return world ? sv_path_write_tmx(world) : NULL;
}

gpointer sv_path_document_read(const char *name, GBytes *bytes, GError **error) {
    SvPathWorld *world = sv_path_read(bytes, NULL, error);
    return world ? sv_path_document_new(world) : NULL;
}

gboolean sv_path_document_fits(const char *name, gconstpointer data) {
    const SvPathDocument *document = data;
    SvPathFormat format = sv_path_format_of_name(name);
    guint cheapest, dearest;
    sv_path_map_cost_range(document->world->map, &cheapest, &dearest);
    return format == SV_PATH_FORMAT_TMX ||
           ((format == SV_PATH_FORMAT_MAP || format == SV_PATH_FORMAT_PNG) && dearest == 1 &&
            !sv_path_document_has_own_ends(document) && !document->world->queries->len &&
            !document->world->markers->len);
}

gboolean sv_path_document_loses_nothing(const char *name, gconstpointer document) {
    return sv_path_format_of_name(name) == SV_PATH_FORMAT_MAP &&
           ((const SvPathDocument *)document)->world->map->letters;
}

GBytes *sv_path_document_write(const char *name, gconstpointer data, GError **error) {
    const SvPathDocument *document = data;
    if (!sv_path_document_fits(name, document)) {
        sv_error_set(error, SV_ERROR_UNSUPPORTED, (SvPlace){},
                     _("Save it as .tmx, which keeps the costs, ends and markers. Export "
                       "writes the walls alone as a .map."));
        return NULL;
    }
    g_autoptr(SvPathWorld) world = without_picked_ends(document);
    return sv_path_write(world, sv_path_format_of_name(name), error);
}
