// The tilesets of a TMX map, and the other files that it names. Each is read once.
#include "engine/path/tmx.h"

#include "engine/core/input.h"

#include <string.h>

static SvXmlDocument *load(const char *path, const char *kind, GError **error) {
    g_autoptr(GBytes) bytes = sv_input_load(path, error);
    if (!bytes)
        return NULL;
    gboolean is_xml = sv_xml_is_likely(bytes);
    g_autoptr(SvXmlDocument) document = is_xml ? sv_xml_parse(bytes, error) : NULL;
    if (!is_xml)
        sv_error_set(error, SV_ERROR_UNSUPPORTED, (SvPlace){},
                     "this is not XML; have Tiled save the %s as .tsx or .tx, not as JSON", kind);
    return g_steal_pointer(&document);
}

// Moves a fault of another file to the element that names it, and is FALSE.
static gboolean blame(const SvXml *element, const char *kind, const char *source,
                      const GError *fault, GError **error) {
    g_assert(fault);
    g_autofree char *message = sv_error_describe(fault, source);
    return sv_fail_at(error, fault->code, element->place, "in the %s %s", kind, message);
}

static const SvXml *open_path(SvTmxReader *reader, const char *path, const char *kind,
                              GError **error) {
    SvXmlDocument *document = g_hash_table_lookup(reader->documents, path);
    if (!document && (document = load(path, kind, error)))
        g_hash_table_insert(reader->documents, g_strdup(path), document);
    if (document && sv_xml_is(sv_xml_root(document), kind))
        return sv_xml_root(document);
    if (document)
        sv_error_set(error, SV_ERROR_INPUT, (SvPlace){}, "this is not a %s of Tiled", kind);
    return NULL;
}

// Only a regular file is opened, since a pipe or a device might never end.
const SvXml *sv_tmx_open(SvTmxReader *reader, const SvXml *element, const char *source,
                         const char *kind, GError **error) {
    if (!reader->folder) {
        sv_error_set(error, SV_ERROR_UNSUPPORTED, element->place,
                     "the %s is in %s, so this map must be opened from its own file", kind, source);
        return NULL;
    }
    g_autofree char *folder = g_canonicalize_filename(reader->folder, NULL);
    g_autofree char *portable = g_strdelimit(g_strdup(source), "\\", '/');
    g_autofree char *path = g_canonicalize_filename(portable, folder);
    if (!g_hash_table_contains(reader->documents, path) &&
        !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        sv_error_set(error, SV_ERROR_INPUT, element->place, "the %s %s is missing", kind, source);
        return NULL;
    }
    g_autoptr(GError) fault = NULL;
    const SvXml *root = open_path(reader, path, kind, &fault);
    if (!root)
        blame(element, kind, source, fault, error);
    return root;
}

void sv_tmx_tileset_free(gpointer tileset) {
    g_hash_table_unref(((SvTmxTileset *)tileset)->costs);
    g_free(tileset);
}

static gboolean read_tile(SvTmxReader *reader, const SvXml *tile, SvTmxTileset *tileset,
                          GError **error) {
    double id;
    SvTmxMeaning meaning = {SV_TMX_UNSAID};
    if (!sv_tmx_read_number(tile, "id", &id, error) ||
        !sv_tmx_read_meaning(reader, tile, &meaning, error))
        return FALSE;
    const SvXml *shapes = sv_xml_child(tile, "objectgroup");
    if (meaning.cost == SV_TMX_UNSAID && shapes && sv_xml_child(shapes, "object")) {
        meaning.cost = SV_PATH_WALL;
        reader->has_meaning = TRUE;
    }
    if (meaning.cost != SV_TMX_UNSAID)
        g_hash_table_insert(tileset->costs, GUINT_TO_POINTER((gint64)id),
                            GINT_TO_POINTER(meaning.cost));
    return TRUE;
}

static SvTmxTileset *new_tileset(const SvXml *element) {
    const char *alignment = sv_xml_attribute(element, "objectalignment");
    alignment = alignment && !g_str_equal(alignment, "unspecified") ? alignment : "bottomleft";
    SvTmxTileset tileset = {g_hash_table_new(NULL, NULL),
                            strstr(alignment, "left")    ? 0
                            : strstr(alignment, "right") ? 1
                                                         : 0.5,
                            strstr(alignment, "top")      ? 0
                            : strstr(alignment, "bottom") ? 1
                                                          : 0.5};
    return g_memdup2(&tileset, sizeof tileset);
}

static const SvTmxTileset *tileset_of(SvTmxReader *reader, const SvXml *element, GError **error) {
    SvTmxTileset *tileset = g_hash_table_lookup(reader->tilesets, element);
    if (tileset)
        return tileset;
    g_hash_table_insert(reader->tilesets, (gpointer)element, tileset = new_tileset(element));
    SV_XML_FOR_CHILDREN (tile, element)
        if (sv_xml_is(tile, "tile") && !read_tile(reader, tile, tileset, error))
            return NULL;
    return tileset;
}

gboolean sv_tmx_read_tileset(SvTmxReader *reader, const SvXml *element, const char *template,
                             SvTmxRange *range, GError **error) {
    const char *source = sv_xml_attribute(element, "source");
    double first;
    if (!sv_tmx_read_number(element, "firstgid", &first, error))
        return FALSE;
    range->first = (guint32)MAX(first, 0);
    if (!source)
        return (range->tileset = tileset_of(reader, element, error)) != NULL;
    g_autofree char *folder =
        template && !g_path_is_absolute(source) ? g_path_get_dirname(template) : g_strdup("");
    g_autofree char *name = g_build_filename(folder, source, NULL);
    const SvXml *root = sv_tmx_open(reader, element, name, "tileset", error);
    g_autoptr(GError) fault = NULL;
    return root && ((range->tileset = tileset_of(reader, root, &fault)) ||
                    blame(element, "tileset", source, fault, error));
}

SvTmxRange sv_tmx_range_of(const SvTmxReader *reader, guint32 tile) {
    const SvTmxRange *ranges = (SvTmxRange *)reader->ranges->data;
    guint low = 0;
    for (guint high = reader->ranges->len; low < high;) {
        guint middle = (low + high) / 2;
        if (ranges[middle].first <= tile)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? ranges[low - 1] : (SvTmxRange){};
}

int sv_tmx_tile_cost(SvTmxRange range, guint32 tile) {
    gpointer cost;
    return range.tileset &&
                   g_hash_table_lookup_extended(range.tileset->costs,
                                                GUINT_TO_POINTER(tile - range.first), NULL, &cost)
               ? GPOINTER_TO_INT(cost)
               : SV_TMX_UNSAID;
}
