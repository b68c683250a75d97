#include "engine/path/formats.h"

#include "engine/core/input.h"
#include "engine/core/xml.h"

#include <string.h>

enum { SNIFFED_BYTES = 4096 };

SvPathFormat sv_path_format_of_content(GBytes *bytes) {
    gsize size;
    const char *data = g_bytes_get_data(bytes, &size);
    if (size >= 4 && memcmp(data, "\x89PNG", 4) == 0)
        return SV_PATH_FORMAT_PNG;
    g_autoptr(GBytes) decoded = sv_input_decode(bytes, NULL);
    if (!decoded || !(data = g_bytes_get_data(decoded, &size)))
        return SV_PATH_FORMAT_UNKNOWN;
    g_autofree char *head = g_ascii_strdown(data, (gssize)MIN(size, SNIFFED_BYTES));
    if (sv_xml_is_likely(bytes))
        return g_regex_match_simple("<map\\s[^>]*\\btilewidth\\b", head, G_REGEX_RAW, 0)
                   ? SV_PATH_FORMAT_TMX
                   : SV_PATH_FORMAT_UNKNOWN;
    if (g_regex_match_simple("^\\s*version\\s+\\d", head, G_REGEX_RAW, 0))
        return SV_PATH_FORMAT_SCENARIO;
    return g_regex_match_simple("^\\s*(type\\s+octile|(height|width)\\s+\\d)", head, G_REGEX_RAW, 0)
               ? SV_PATH_FORMAT_MAP
               : SV_PATH_FORMAT_UNKNOWN;
}

SvPathFormat sv_path_format_of_name(const char *name) {
    static const char *const suffixes[] = {NULL, ".map", ".scen", ".png", ".tmx"};
    const char *dot = name ? strrchr(name, '.') : NULL;
    for (gsize i = 1; dot && i < G_N_ELEMENTS(suffixes); i++)
        if (g_ascii_strcasecmp(dot, suffixes[i]) == 0)
            return i;
    return SV_PATH_FORMAT_UNKNOWN;
}

SvPathWorld *sv_path_read(GBytes *bytes, const char *folder, GError **error) {
    SvPathFormat format = sv_path_format_of_content(bytes);
    if (format == SV_PATH_FORMAT_SCENARIO) {
        sv_error_set(error, SV_ERROR_INPUT, (SvPlace){1, 1},
                     "this is a scenario, where a map is needed");
        return NULL;
    }
    if (sv_xml_is_likely(bytes))
        return sv_path_read_tmx(bytes, folder, error);
    SvPathMap *map = format == SV_PATH_FORMAT_PNG ? sv_path_read_png(bytes, error)
                                                  : sv_path_read_map(bytes, error);
    return map ? sv_path_world_new(map) : NULL;
}

SvPathWorld *sv_path_load(const char *path, GError **error) {
    g_autoptr(GBytes) bytes = sv_input_load(path, error);
    g_autofree char *folder = g_path_get_dirname(path);
    return bytes ? sv_path_read(bytes, folder, error) : NULL;
}

GBytes *sv_path_write(const SvPathWorld *world, SvPathFormat format, GError **error) {
    guint cheapest, dearest;
    sv_path_map_cost_range(world->map, &cheapest, &dearest);
    if (format == SV_PATH_FORMAT_TMX)
        return sv_path_write_tmx(world);
    if (format != SV_PATH_FORMAT_MAP && format != SV_PATH_FORMAT_PNG)
        sv_error_set(error, SV_ERROR_UNSUPPORTED, (SvPlace){},
                     "a map is written as .tmx, .map or .png");
    else if (dearest > 1)
        sv_error_set(error, SV_ERROR_UNSUPPORTED, (SvPlace){},
                     "this map has terrain costs, which only .tmx can hold");
    else
        return format == SV_PATH_FORMAT_MAP ? sv_path_write_map(world->map)
                                            : sv_path_write_png(world->map, error);
    return NULL;
}
