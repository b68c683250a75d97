// Tiled's TMX: the map and its layers.
#include "engine/path/tmx.h"

// Most layers use a few tiles over and over.
typedef struct {
    guint32 tile;
    int cost;
} Recent;

enum { RECENT_TILES = 256 };

// A wall in any layer blocks the cell. Otherwise the topmost cost counts.
static gboolean read_layer(SvTmxReader *reader, const SvXml *layer, int layer_cost,
                           GError **error) {
    SvPathMap *map = reader->world->map;
    const SvXml *data = sv_xml_need_child(layer, "data", error);
    g_autofree guint32 *tiles =
        data ? sv_tmx_read_tiles(data, (gsize)map->width * map->height, error) : NULL;
    Recent recent[RECENT_TILES] = {};
    for (int y = 0; tiles && y < map->height; y++) {
        guint8 *row = sv_path_row(map, y);
        for (int x = 0; x < map->width; x++) {
            guint32 tile = tiles[(gsize)y * map->width + x];
            if (!tile)
                continue;
            Recent *known = recent + tile % RECENT_TILES;
            if (known->tile != tile) {
                int own = sv_tmx_tile_cost(sv_tmx_range_of(reader, tile), tile);
                *known = (Recent){
                    tile, own == SV_TMX_UNSAID || layer_cost == SV_PATH_WALL ? layer_cost : own};
                reader->has_tiles = TRUE;
            }
            if (known->cost != SV_TMX_UNSAID && row[x] != SV_PATH_WALL)
                row[x] = known->cost;
        }
    }
    return tiles != NULL;
}

static gboolean is_group(const SvXml *element) {
    return sv_xml_is(element, "group") || sv_xml_is(element, "objectgroup");
}

// That of a group moves its tiles too, and so changes nothing among them.
static gboolean read_offset(const SvTmxReader *reader, const SvXml *layer, SvTmxMeaning *meaning,
                            GError **error) {
    if (!sv_xml_is(layer, "objectgroup") || reader->is_isometric)
        return TRUE;
    return (!sv_xml_attribute(layer, "offsetx") ||
            sv_tmx_read_number(layer, "offsetx", &meaning->across, error)) &&
           (!sv_xml_attribute(layer, "offsety") ||
            sv_tmx_read_number(layer, "offsety", &meaning->down, error));
}

static gboolean read_children(SvTmxReader *reader, const SvXml *parent, SvTmxMeaning inherited,
                              GError **error) {
    SV_XML_FOR_CHILDREN (child, parent) {
        SvTmxMeaning meaning = inherited;
        gboolean is_well = TRUE;
        if (sv_xml_is(child, "object"))
            is_well = sv_tmx_read_object(reader, child, meaning, error);
        else if (sv_xml_is(child, "layer"))
            is_well = sv_tmx_read_meaning(reader, child, &meaning, error) &&
                      read_layer(reader, child, meaning.cost, error);
        else if (is_group(child))
            is_well = sv_tmx_read_meaning(reader, child, &meaning, error) &&
                      read_offset(reader, child, &meaning, error) &&
                      read_children(reader, child, meaning, error);
        if (!is_well)
            return FALSE;
    }
    return TRUE;
}

// A few compressed bytes may stand for a layer, so they are counted before any is read.
static gboolean count_layers(SvTmxReader *reader, const SvXml *parent, GError **error) {
    const SvPathMap *map = reader->world->map;
    SV_XML_FOR_CHILDREN (child, parent)
        if (sv_xml_is(child, "layer")
                ? !sv_tmx_spend(reader, child, (guint64)map->width * map->height, error)
                : is_group(child) && !count_layers(reader, child, error))
            return FALSE;
    return TRUE;
}

static int compare_ranges(gconstpointer a, gconstpointer b) {
    guint32 one = ((const SvTmxRange *)a)->first, other = ((const SvTmxRange *)b)->first;
    return (one > other) - (one < other);
}

static gboolean read_tilesets(SvTmxReader *reader, const SvXml *root, GError **error) {
    SV_XML_FOR_CHILDREN (child, root) {
        SvTmxRange range;
        if (!sv_xml_is(child, "tileset"))
            continue;
        if (!sv_tmx_read_tileset(reader, child, NULL, &range, error))
            return FALSE;
        g_array_append_val(reader->ranges, range);
    }
    g_array_sort(reader->ranges, compare_ranges);
    return TRUE;
}

static gboolean read_kind(SvTmxReader *reader, const SvXml *root, GError **error) {
    const char *orientation = sv_xml_attribute(root, "orientation");
    double is_infinite;
    if (!sv_xml_is(root, "map"))
        return sv_fail_at(error, SV_ERROR_INPUT, root->place,
                          "a TMX file begins with <map>, not <%s>", root->name);
    reader->is_isometric = g_strcmp0(orientation, "isometric") == 0;
    if (orientation && !reader->is_isometric && !g_str_equal(orientation, "orthogonal"))
        return sv_fail_at(error, SV_ERROR_UNSUPPORTED, root->place,
                          "%s maps are not supported, only orthogonal and isometric ones",
                          orientation);
    return !sv_tmx_read_number(root, "infinite", &is_infinite, NULL) || is_infinite == 0 ||
           sv_fail_at(
               error, SV_ERROR_UNSUPPORTED, root->place,
               "infinite maps are not supported; turn Infinite off in Tiled's map properties");
}

// On an isometric map, objects are placed in tile heights along both axes.
static gboolean read_sizes(SvTmxReader *reader, const SvXml *root, GError **error) {
    double width, height;
    if (!sv_tmx_read_number(root, "width", &width, error) ||
        !sv_tmx_read_number(root, "height", &height, error) ||
        !sv_tmx_read_number(root, reader->is_isometric ? "tileheight" : "tilewidth",
                            &reader->tile_width, error) ||
        !sv_tmx_read_number(root, "tileheight", &reader->tile_height, error))
        return FALSE;
    if (MIN(reader->tile_width, reader->tile_height) < 1)
        return sv_fail_at(error, SV_ERROR_INPUT, root->place, "a tile must be at least one pixel");
    SvPathMap *map = sv_path_map_new((gint64)width, (gint64)height, 1, error);
    if (!map)
        return sv_error_move(error, root->place);
    reader->world = sv_path_world_new(map);
    return TRUE;
}

static gboolean read_root(SvTmxReader *reader, const SvXml *root, GError **error) {
    return read_kind(reader, root, error) && read_sizes(reader, root, error) &&
           count_layers(reader, root, error) && read_tilesets(reader, root, error) &&
           read_children(reader, root, (SvTmxMeaning){SV_TMX_UNSAID}, error) &&
           (reader->has_meaning || !reader->has_tiles ||
            sv_fail_at(error, SV_ERROR_UNSUPPORTED, root->place,
                       "nothing says which tiles are walls: name a layer \"walls\", or give tiles "
                       "the class \"wall\" or a \"cost\" property"));
}

SvPathWorld *sv_path_read_tmx(GBytes *bytes, const char *folder, GError **error) {
    g_autoptr(SvXmlDocument) document = sv_xml_parse(bytes, error);
    g_autoptr(GHashTable) documents = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                            (GDestroyNotify)sv_xml_document_free);
    g_autoptr(GHashTable) tilesets = g_hash_table_new_full(NULL, NULL, NULL, sv_tmx_tileset_free);
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(SvTmxRange));
    SvTmxReader reader = {folder, .documents = documents, tilesets, ranges};
    if (document && !read_root(&reader, sv_xml_root(document), error))
        g_clear_pointer(&reader.world, sv_path_world_free);
    return reader.world;
}
