// The encodings of a TMX layer.
#include "engine/path/tmx.h"

#include <archive.h>
#include <string.h>
#include <zlib.h>

// Each gives how many tiles there are, or more than `room` if too many, or -1 with an error.

static gssize read_elements(const SvXml *data, guint32 *tiles, gsize room, GError **error) {
    gsize count = 0;
    SV_XML_FOR_CHILDREN (tile, data) {
        guint64 number = 0;
        const char *text = sv_xml_attribute(tile, "gid");
        if (text && !g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT32, &number, NULL))
            return sv_fail_at(error, SV_ERROR_INPUT, tile->place, "gid must be a tile number") - 1;
        if (count++ < room)
            tiles[count - 1] = number;
    }
    return (gssize)count;
}

static gssize read_csv(const SvXml *data, guint32 *tiles, gsize room, GError **error) {
    gsize count = 0;
    for (const char *at = data->text; count <= room; count++) {
        while (*at == ',' || g_ascii_isspace(*at))
            at++;
        if (!*at)
            break;
        guint64 number = 0;
        const char *begin = at;
        for (; g_ascii_isdigit(*at) && number <= G_MAXUINT32; at++)
            number = number * 10 + (*at - '0');
        if (at == begin || number > G_MAXUINT32)
            return sv_fail_at(error, SV_ERROR_INPUT, sv_xml_place_of(data, begin),
                              "expected a tile number") -
                   1;
        if (count < room)
            tiles[count] = number;
    }
    return (gssize)count;
}

static gssize unpack_zlib(guchar *packed, gsize size, void *out, gsize room) {
    enum { ZLIB_OR_GZIP = 32 + MAX_WBITS };
    z_stream stream = {.next_in = packed, .avail_in = size, .next_out = out, .avail_out = room};
    inflateInit2(&stream, ZLIB_OR_GZIP);
    gboolean is_read = inflate(&stream, Z_FINISH) == Z_STREAM_END || stream.avail_out == 0;
    inflateEnd(&stream);
    return is_read ? (gssize)stream.total_out : -1;
}

static gssize unpack_zstd(const guchar *packed, gsize size, char *out, gsize room) {
    struct archive *archive = archive_read_new();
    struct archive_entry *entry;
    archive_read_support_filter_zstd(archive);
    archive_read_support_format_raw(archive);
    gssize length = archive_read_open_memory(archive, packed, size) == ARCHIVE_OK &&
                            archive_read_next_header(archive, &entry) == ARCHIVE_OK
                        ? archive_read_data(archive, out, room)
                        : -1;
    archive_read_free(archive);
    return MAX(length, -1);
}

// `tiles` has a spare place, which shows when there are too many.
static gssize read_base64(const SvXml *data, guint32 *tiles, gsize room, GError **error) {
    const char *compression = sv_xml_attribute(data, "compression");
    gsize size, most = (room + 1) * sizeof *tiles;
    g_autofree guchar *packed = g_base64_decode(data->text, &size);
    gssize length = (gssize)MIN(size, most);
    if (!compression || !*compression)
        memcpy(tiles, packed, length);
    else if (g_str_equal(compression, "zlib") || g_str_equal(compression, "gzip"))
        length = unpack_zlib(packed, size, tiles, most);
    else if (g_str_equal(compression, "zstd"))
        length = unpack_zstd(packed, size, (char *)tiles, most);
    else
        return sv_fail_at(error, SV_ERROR_UNSUPPORTED, data->place,
                          "the compression \"%s\" is not supported", compression) -
               1;
    if (length < 0)
        return sv_fail_at(error, SV_ERROR_INPUT, data->place,
                          "the layer's compressed data is damaged") -
               1;
    length /= (gssize)sizeof *tiles;
    for (gssize i = 0; i < length; i++)
        tiles[i] = GUINT32_FROM_LE(tiles[i]);
    return length;
}

guint32 *sv_tmx_read_tiles(const SvXml *data, gsize count, GError **error) {
    const char *encoding = sv_xml_attribute(data, "encoding");
    g_autofree guint32 *tiles = g_new(guint32, count + 1);
    gssize found = -1;
    if (!encoding)
        found = read_elements(data, tiles, count, error);
    else if (g_str_equal(encoding, "csv"))
        found = read_csv(data, tiles, count, error);
    else if (g_str_equal(encoding, "base64"))
        found = read_base64(data, tiles, count, error);
    else
        sv_error_set(error, SV_ERROR_UNSUPPORTED, data->place,
                     "the encoding \"%s\" is not supported", encoding);
    if (found >= 0 && (gsize)found != count)
        sv_error_set(error, SV_ERROR_INPUT, data->place,
                     "the layer has %s tiles than the map's %zu cells",
                     (gsize)found < count ? "fewer" : "more", count);
    if (found < 0 || (gsize)found != count)
        return NULL;
    for (gsize i = 0; i < count; i++)
        tiles[i] &= SV_TMX_TILE_MASK;
    return g_steal_pointer(&tiles);
}
