// Images as maps: a pixel is a cell, and a dark one is a wall.
#include "engine/path/formats.h"

#include <png.h>
#include <string.h>

enum { DARKEST_GROUND = 128 };

static void report(const png_image *image, GError **error) {
    sv_error_set(error, SV_ERROR_INPUT, (SvPlace){}, "the PNG image is damaged: %s",
                 image->message);
}

// libpng would inflate each comment, and a thousand of them can hold eight gigabytes.
static GByteArray *without_comments(GBytes *bytes) {
    enum { SIGNATURE_BYTES = 8, FRAME_BYTES = 12 };
    gsize size;
    const guint8 *data = g_bytes_get_data(bytes, &size);
    GByteArray *kept = g_byte_array_sized_new(size);
    gsize at = MIN(size, SIGNATURE_BYTES);
    g_byte_array_append(kept, data, at);
    for (gsize length; size - at >= FRAME_BYTES; at += length) {
        length = MIN(png_get_uint_32(data + at) + (gsize)FRAME_BYTES, size - at);
        if (memcmp(data + at + 4, "zTXt", 4) != 0 && memcmp(data + at + 4, "iTXt", 4) != 0)
            g_byte_array_append(kept, data + at, length);
    }
    return kept;
}

SvPathMap *sv_path_read_png(GBytes *bytes, GError **error) {
    g_autoptr(GByteArray) plain = without_comments(bytes);
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&image, plain->data, plain->len)) {
        report(&image, error);
        return NULL;
    }
    g_autoptr(SvPathMap) map = sv_path_map_new(image.width, image.height, SV_PATH_WALL, error);
    if (!map) {
        png_image_free(&image);
        return NULL;
    }
    image.format = PNG_FORMAT_GRAY;
    image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    const png_color behind = {255, 255, 255};
    if (!png_image_finish_read(&image, &behind, sv_path_row(map, 0), map->stride, NULL)) {
        report(&image, error);
        return NULL;
    }
    for (gsize i = 0; i < sv_path_cell_count(map); i++)
        map->costs[i] = map->costs[i] >= DARKEST_GROUND;
    return g_steal_pointer(&map);
}

GBytes *sv_path_write_png(const SvPathMap *map, GError **error) {
    static const guint8 greys[] = {0, 255};
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = map->width,
                       .height = map->height,
                       .format = PNG_FORMAT_GRAY | PNG_FORMAT_FLAG_COLORMAP,
                       .colormap_entries = G_N_ELEMENTS(greys)};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    g_autofree void *data = g_malloc(size);
    if (!png_image_write_to_memory(&image, data, &size, FALSE, sv_path_row(map, 0), map->stride,
                                   greys)) {
        report(&image, error);
        return NULL;
    }
    return g_bytes_new(data, size);
}
