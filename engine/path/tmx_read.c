// Tiled's TMX. The format has no idea of a wall, so this follows the usual conventions: a tile or a
// whole layer is a wall by its class, its name or a property, and has a cost by a property.
#include "engine/path/tmx.h"

#include "engine/core/input.h"

#include <math.h>

enum { UNSAID = -1 };

typedef struct {
    const char *folder;
    SvPathWorld *world;
    double tile_width, tile_height;
    GHashTable *costs; // by global tile number, for the tiles that say
    gboolean has_meaning, has_tiles;
} Reader;

static gboolean is_among(const char *word, const char *const *words) {
    g_autofree char *lower = word ? g_ascii_strdown(word, -1) : NULL;
    return lower && g_strv_contains(words, g_strstrip(lower));
}

// Tiled has called the class "type" and "class" by turns.
static gboolean is_called(const SvXml *element, const char *const *words) {
    return is_among(sv_xml_attribute(element, "name"), words) ||
           is_among(sv_xml_attribute(element, "type"), words) ||
           is_among(sv_xml_attribute(element, "class"), words);
}

static gboolean read_number(const SvXml *element, const char *name, double *value, GError **error) {
    const char *text = sv_xml_need_attribute(element, name, error);
    if (!text)
        return FALSE;
    char *end;
    *value = g_ascii_strtod(text, &end);
    return (end > text && !*end && fabs(*value) <= G_MAXINT) ||
           sv_fail_at(error, SV_ERROR_INPUT, element->place, "%s must be a number, not \"%s\"",
                      name, text);
}

static double optional_number(const SvXml *element, const char *name) {
    double value;
    return read_number(element, name, &value, NULL) ? value : 0;
}

static const char *const wall_words[] = {"wall",       "walls",     "solid",      "blocked",
                                         "blocking",   "collision", "collisions", "collides",
                                         "collidable", "obstacle",  "obstacles",  NULL};

// Leaves `cost` as it is if the element does not say.
static gboolean read_cost(Reader *reader, const SvXml *element, int *cost, GError **error) {
    static const char *const ground_words[] = {"walkable", "passable", NULL};
    static const char *const cost_words[] = {"cost", "weight", NULL}, *const true_words[] = {
                                                                          "true", "1", "yes", NULL};
    const SvXml *properties = sv_xml_child(element, "properties");
    gboolean is_wall = is_called(element, wall_words);
    for (const SvXml *property = properties ? properties->first_child : NULL; property;
         property = property->next) {
        const char *name = sv_xml_attribute(property, "name");
        gboolean is_true = is_among(sv_xml_attribute(property, "value"), true_words);
        is_wall |= is_among(name, is_true ? wall_words : ground_words);
        reader->has_meaning |= is_among(name, wall_words) || is_among(name, ground_words);
        double value;
        if (!is_among(name, cost_words))
            continue;
        if (!read_number(property, "value", &value, error))
            return FALSE;
        if (value != floor(value) || value < 1 || value > SV_PATH_MOST_COST)
            return sv_fail_at(error, SV_ERROR_UNSUPPORTED, property->place,
                              "a cost is a whole number from 1 to %d, not %s", SV_PATH_MOST_COST,
                              sv_xml_attribute(property, "value"));
        *cost = (int)value;
    }
    *cost = is_wall ? SV_PATH_WALL : *cost;
    reader->has_meaning |= *cost != UNSAID;
    return TRUE;
}

static gboolean read_tiles(Reader *reader, const SvXml *tileset, double first, GError **error) {
    SV_XML_FOR_CHILDREN (tile, tileset) {
        double id;
        int cost = UNSAID;
        if (!sv_xml_is(tile, "tile"))
            continue;
        if (!read_number(tile, "id", &id, error) || !read_cost(reader, tile, &cost, error))
            return FALSE;
        const SvXml *shapes = sv_xml_child(tile, "objectgroup");
        if (cost == UNSAID && shapes && sv_xml_child(shapes, "object")) {
            cost = SV_PATH_WALL;
            reader->has_meaning = TRUE;
        }
        if (cost != UNSAID)
            g_hash_table_insert(reader->costs, GUINT_TO_POINTER((gint64)(first + id)),
                                GINT_TO_POINTER(cost));
    }
    return TRUE;
}

static gboolean read_tileset(Reader *reader, const SvXml *tileset, GError **error) {
    const char *source = sv_xml_attribute(tileset, "source");
    double first;
    if (!read_number(tileset, "firstgid", &first, error))
        return FALSE;
    if (!source)
        return read_tiles(reader, tileset, first, error);
    if (!reader->folder)
        return sv_fail_at(error, SV_ERROR_UNSUPPORTED, tileset->place,
                          "the tileset is in %s, so this map must be opened from its own file",
                          source);
    g_autofree char *folder = g_canonicalize_filename(reader->folder, NULL);
    g_autofree char *path = g_canonicalize_filename(source, folder);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return sv_fail_at(error, SV_ERROR_INPUT, tileset->place, "the tileset %s is missing",
                          source);
    g_autoptr(GError) failure = NULL;
    g_autoptr(GBytes) bytes = sv_input_load(path, &failure);
    g_autoptr(SvXmlDocument) document = bytes ? sv_xml_parse(bytes, &failure) : NULL;
    if (document && read_tiles(reader, sv_xml_root(document), first, &failure))
        return TRUE;
    g_autofree char *message = sv_error_describe(failure, source);
    return sv_fail_at(error, SV_ERROR_INPUT, tileset->place, "in the tileset %s", message);
}

// A wall in any layer blocks the cell. Otherwise the topmost cost counts.
static gboolean read_layer(Reader *reader, const SvXml *layer, int layer_cost, GError **error) {
    SvPathMap *map = reader->world->map;
    const SvXml *data = sv_xml_need_child(layer, "data", error);
    g_autofree guint32 *tiles =
        data ? sv_path_tmx_tiles(data, (gsize)map->width * map->height, error) : NULL;
    guint32 last = 0;
    int cost = UNSAID;
    for (int y = 0; tiles && y < map->height; y++) {
        guint8 *row = sv_path_row(map, y);
        for (int x = 0; x < map->width; x++) {
            guint32 tile = tiles[(gsize)y * map->width + x];
            if (tile != last) {
                gpointer own;
                gboolean says =
                    layer_cost != SV_PATH_WALL &&
                    g_hash_table_lookup_extended(reader->costs, GUINT_TO_POINTER(tile), NULL, &own);
                cost = !tile ? UNSAID : says ? GPOINTER_TO_INT(own) : layer_cost;
                last = tile;
                reader->has_tiles = TRUE;
            }
            if (cost != UNSAID && row[x] != SV_PATH_WALL)
                row[x] = cost;
        }
    }
    return tiles != NULL;
}

static gboolean locate(const Reader *reader, const SvXml *object, double x, double y,
                       const char *what, SvPathPoint *point, GError **error) {
    *point = (SvPathPoint){(int)CLAMP(floor(x / reader->tile_width), -1e9, 1e9),
                           (int)CLAMP(floor(y / reader->tile_height), -1e9, 1e9)};
    return sv_path_need_inside(reader->world->map, *point, what, object->place, error);
}

static gboolean read_query(Reader *reader, const SvXml *object, double x, double y,
                           GError **error) {
    const SvXml *line = sv_xml_need_child(object, "polyline", error);
    const char *points = line ? sv_xml_need_attribute(line, "points", error) : NULL;
    if (!points)
        return FALSE;
    g_auto(GStrv) numbers = g_strsplit_set(points, ", ", 0);
    double ends[4];
    for (gsize i = 0; i < G_N_ELEMENTS(ends); i++)
        if (g_strv_length(numbers) != G_N_ELEMENTS(ends) ||
            !isfinite(ends[i] = g_ascii_strtod(numbers[i], NULL)))
            return sv_fail_at(error, SV_ERROR_INPUT, line->place,
                              "a query is a line of two points");
    SvPathQuery query;
    if (!locate(reader, object, x + ends[0], y + ends[1], "start", &query.start, error) ||
        !locate(reader, object, x + ends[2], y + ends[3], "goal", &query.goal, error))
        return FALSE;
    g_array_append_val(reader->world->queries, query);
    return TRUE;
}

// Blocks the cells whose middle the rectangle covers.
static gboolean read_obstacle(Reader *reader, const SvXml *object, double x, double y, double width,
                              double height, GError **error) {
    SvPathMap *map = reader->world->map;
    SV_XML_FOR_CHILDREN (shape, object)
        if (!sv_xml_is(shape, "properties"))
            return sv_fail_at(error, SV_ERROR_UNSUPPORTED, shape->place,
                              "a wall that is a %s is not supported; use tiles or rectangles",
                              shape->name);
    if (optional_number(object, "rotation") != 0)
        return sv_fail_at(error, SV_ERROR_UNSUPPORTED, object->place,
                          "a rotated wall is not supported");
    int left = (int)CLAMP(round(x / reader->tile_width), 0, map->width),
        right = (int)CLAMP(round((x + width) / reader->tile_width), 0, map->width);
    int top = (int)CLAMP(round(y / reader->tile_height), 0, map->height),
        bottom = (int)CLAMP(round((y + height) / reader->tile_height), 0, map->height);
    for (int row = top; row < bottom; row++)
        for (int column = left; column < right; column++)
            sv_path_row(map, row)[column] = SV_PATH_WALL;
    return TRUE;
}

static gboolean read_object(Reader *reader, const SvXml *object, int cost, GError **error) {
    static const char *const start_words[] = {"start", NULL}, *const goal_words[] = {"goal", NULL},
                             *const query_words[] = {"query", NULL};
    SvPathWorld *world = reader->world;
    double x, y, width = optional_number(object, "width"),
                 height = optional_number(object, "height");
    if (!read_number(object, "x", &x, error) || !read_number(object, "y", &y, error))
        return FALSE;
    // An object that is a tile stands on its place, and any other hangs from it.
    y -= sv_xml_attribute(object, "gid") ? height : 0;
    if (is_called(object, query_words))
        return read_query(reader, object, x, y, error);
    if (is_called(object, start_words)) {
        if (world->has_start)
            return sv_fail_at(error, SV_ERROR_INPUT, object->place, "this is a second start");
        return world->has_start = locate(reader, object, x + width / 2, y + height / 2, "start",
                                         &world->start, error);
    }
    if (is_called(object, goal_words)) {
        g_array_set_size(world->goals, world->goals->len + 1);
        return locate(reader, object, x + width / 2, y + height / 2, "goal",
                      &g_array_index(world->goals, SvPathPoint, world->goals->len - 1), error);
    }
    return read_cost(reader, object, &cost, error) &&
           (cost != SV_PATH_WALL || read_obstacle(reader, object, x, y, width, height, error));
}

static gboolean read_children(Reader *reader, const SvXml *parent, int inherited, GError **error) {
    SV_XML_FOR_CHILDREN (child, parent) {
        int cost = inherited;
        gboolean is_well = TRUE;
        if (sv_xml_is(child, "tileset"))
            is_well = read_tileset(reader, child, error);
        else if (sv_xml_is(child, "object"))
            is_well = read_object(reader, child, cost, error);
        else if (sv_xml_is(child, "layer"))
            is_well =
                read_cost(reader, child, &cost, error) && read_layer(reader, child, cost, error);
        else if (sv_xml_is(child, "group") || sv_xml_is(child, "objectgroup"))
            is_well =
                read_cost(reader, child, &cost, error) && read_children(reader, child, cost, error);
        if (!is_well)
            return FALSE;
    }
    return TRUE;
}

static gboolean read_root(Reader *reader, const SvXml *root, GError **error) {
    const char *orientation = sv_xml_attribute(root, "orientation");
    double width, height;
    if (!sv_xml_is(root, "map"))
        return sv_fail_at(error, SV_ERROR_INPUT, root->place,
                          "a TMX file begins with <map>, not <%s>", root->name);
    gboolean is_isometric = g_strcmp0(orientation, "isometric") == 0;
    if (orientation && !is_isometric && !g_str_equal(orientation, "orthogonal"))
        return sv_fail_at(error, SV_ERROR_UNSUPPORTED, root->place,
                          "%s maps are not supported, only orthogonal and isometric ones",
                          orientation);
    if (optional_number(root, "infinite") != 0)
        return sv_fail_at(
            error, SV_ERROR_UNSUPPORTED, root->place,
            "infinite maps are not supported; turn Infinite off in Tiled's map properties");
    // On an isometric map, objects are placed in tile heights along both axes.
    if (!read_number(root, "width", &width, error) ||
        !read_number(root, "height", &height, error) ||
        !read_number(root, is_isometric ? "tileheight" : "tilewidth", &reader->tile_width, error) ||
        !read_number(root, "tileheight", &reader->tile_height, error))
        return FALSE;
    if (MIN(reader->tile_width, reader->tile_height) < 1)
        return sv_fail_at(error, SV_ERROR_INPUT, root->place, "a tile must be at least one pixel");
    SvPathMap *map = sv_path_map_new((gint64)width, (gint64)height, 1, error);
    if (!map)
        return sv_error_move(error, root->place);
    reader->world = sv_path_world_new(map);
    return read_children(reader, root, UNSAID, error) &&
           (reader->has_meaning || !reader->has_tiles ||
            sv_fail_at(error, SV_ERROR_UNSUPPORTED, root->place,
                       "nothing says which tiles are walls: name a layer \"walls\", or give tiles "
                       "the class \"wall\" or a \"cost\" property"));
}

SvPathWorld *sv_path_read_tmx(GBytes *bytes, const char *folder, GError **error) {
    g_autoptr(SvXmlDocument) document = sv_xml_parse(bytes, error);
    g_autoptr(GHashTable) costs = g_hash_table_new(NULL, NULL);
    Reader reader = {folder, .costs = costs};
    if (document && !read_root(&reader, sv_xml_root(document), error))
        g_clear_pointer(&reader.world, sv_path_world_free);
    return reader.world;
}
