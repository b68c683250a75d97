// A world as one TMX file that Tiled opens. The tile for a cost has that number, a wall has 0, and
// each carries its own small picture. Plain ground has no tile.
#include "engine/path/formats.h"

#include "engine/core/output.h"

#include <png.h>

enum { TILE_PIXELS = 16 };

static void append_picture(GString *out, guint cost) {
    static const guint8 pixels[TILE_PIXELS * TILE_PIXELS] = {};
    guint8 grey = cost ? 120 + 220 / (cost + 1) : 40, data[256];
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = TILE_PIXELS,
                       .height = TILE_PIXELS,
                       .format = PNG_FORMAT_GRAY | PNG_FORMAT_FLAG_COLORMAP,
                       .colormap_entries = 1};
    png_alloc_size_t size = sizeof data;
    if (!png_image_write_to_memory(&image, data, &size, FALSE, pixels, 0, &grey))
        return;
    g_autofree char *text = g_base64_encode(data, size);
    g_string_append_printf(out,
                           "   <image format=\"png\" width=\"%d\" height=\"%d\">\n"
                           "    <data encoding=\"base64\">%s</data>\n   </image>\n",
                           TILE_PIXELS, TILE_PIXELS, text);
}

static void append_tileset(GString *out, const SvPathMap *map) {
    gboolean is_used[SV_PATH_MOST_COST + 1] = {};
    guint count = 0;
    for (gsize i = 0; i < sv_path_cell_count(map); i++)
        is_used[map->costs[i]] = TRUE;
    is_used[1] = FALSE;
    for (guint cost = 0; cost <= SV_PATH_MOST_COST; cost++)
        count += is_used[cost];
    g_string_append_printf(out,
                           " <tileset firstgid=\"1\" name=\"ground\" tilewidth=\"%d\" "
                           "tileheight=\"%d\" tilecount=\"%u\" columns=\"0\">\n",
                           TILE_PIXELS, TILE_PIXELS, count);
    for (guint cost = 0; cost <= SV_PATH_MOST_COST; cost++) {
        if (!is_used[cost])
            continue;
        g_string_append_printf(out, "  <tile id=\"%u\"%s>\n", cost, cost ? "" : " type=\"wall\"");
        if (cost)
            g_string_append_printf(out,
                                   "   <properties>\n    <property name=\"cost\" type=\"int\" "
                                   "value=\"%u\"/>\n   </properties>\n",
                                   cost);
        append_picture(out, cost);
        g_string_append(out, "  </tile>\n");
    }
    g_string_append(out, " </tileset>\n");
}

static void append_layer(GString *out, const SvPathMap *map) {
    g_string_append_printf(
        out,
        " <layer id=\"1\" name=\"ground\" width=\"%d\" height=\"%d\">\n  <data encoding=\"csv\">\n",
        map->width, map->height);
    for (int y = 0; y < map->height; y++) {
        for (int x = 0; x < map->width; x++) {
            guint cost = sv_path_row(map, y)[x];
            if (cost <= 1)
                g_string_append_c(out, cost ? '0' : '1');
            else
                sv_append_integer(out, cost + 1);
            if (x + 1 < map->width || y + 1 < map->height)
                g_string_append_c(out, ',');
        }
        g_string_append_c(out, '\n');
    }
    g_string_append(out, "</data>\n </layer>\n");
}

static void append_object(GString *out, guint id, const char *kind, SvPathPoint point,
                          const char *shape) {
    g_string_append_printf(out, "  <object id=\"%u\" name=\"%s\" x=\"%d\" y=\"%d\">%s</object>\n",
                           id, kind, point.x * TILE_PIXELS + TILE_PIXELS / 2,
                           point.y * TILE_PIXELS + TILE_PIXELS / 2, shape);
}

// Its class makes it a marker whatever its name.
static void append_marker(GString *out, guint id, const SvPathMarker *marker) {
    const SvPathArea *area = &marker->area;
    const gint64 pixels = TILE_PIXELS;
    g_string_append_printf(out, "  <object id=\"%u\" name=\"", id);
    sv_append_xml_text(out, marker->name);
    g_string_append_printf(out,
                           "\" type=\"marker\" x=\"%" G_GINT64_FORMAT "\" y=\"%" G_GINT64_FORMAT
                           "\" width=\"%" G_GINT64_FORMAT "\" height=\"%" G_GINT64_FORMAT "\"/>\n",
                           area->left * pixels, area->top * pixels,
                           (area->right - area->left) * pixels,
                           (area->bottom - area->top) * pixels);
}

GBytes *sv_path_write_tmx(const SvPathWorld *world) {
    GString *out = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    g_string_append_printf(out,
                           "<map version=\"1.10\" orientation=\"orthogonal\" "
                           "renderorder=\"right-down\" width=\"%d\" height=\"%d\" "
                           "tilewidth=\"%d\" tileheight=\"%d\" infinite=\"0\" "
                           "backgroundcolor=\"#ffffff\" nextlayerid=\"3\" nextobjectid=\"%u\">\n",
                           world->map->width, world->map->height, TILE_PIXELS, TILE_PIXELS,
                           2 + world->goals->len + world->queries->len + world->markers->len);
    append_tileset(out, world->map);
    append_layer(out, world->map);
    g_string_append(out, " <objectgroup id=\"2\" name=\"places\">\n");
    guint id = 1;
    if (world->has_start)
        append_object(out, id++, "start", world->start, "<point/>");
    for (guint i = 0; i < world->goals->len; i++)
        append_object(out, id++, "goal", g_array_index(world->goals, SvPathPoint, i), "<point/>");
    for (guint i = 0; i < world->queries->len; i++) {
        SvPathQuery query = g_array_index(world->queries, SvPathQuery, i);
        g_autofree char *line = g_strdup_printf("<polyline points=\"0,0 %d,%d\"/>",
                                                (query.goal.x - query.start.x) * TILE_PIXELS,
                                                (query.goal.y - query.start.y) * TILE_PIXELS);
        append_object(out, id++, "query", query.start, line);
    }
    for (guint i = 0; i < world->markers->len; i++)
        append_marker(out, id++, &g_array_index(world->markers, SvPathMarker, i));
    g_string_append(out, " </objectgroup>\n</map>\n");
    return g_string_free_to_bytes(out);
}
