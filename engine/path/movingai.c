// The .map and .scen files of the Moving AI benchmarks.
#include "engine/path/formats.h"

#include "engine/core/input.h"

#include <string.h>

enum { SCENARIO_FIELDS = 9, MOST_QUERIES = 1 << 23, MOST_BAD_LINES = 10000 };

// A line with no blanks at either end.
typedef struct {
    const char *next; // NULL after the last
    const char *origin, *begin, *end;
    guint number;
} Line;

static gboolean next_line(Line *line) {
    while (line->next) {
        line->origin = line->begin = line->next;
        line->end = line->begin + strcspn(line->begin, "\r\n");
        line->next =
            *line->end ? line->end + 1 + (line->end[0] == '\r' && line->end[1] == '\n') : NULL;
        line->number++;
        while (line->begin < line->end && g_ascii_isspace(*line->begin))
            line->begin++;
        while (line->begin < line->end && g_ascii_isspace(line->end[-1]))
            line->end--;
        if (line->begin < line->end)
            return TRUE;
    }
    return FALSE;
}

static SvPlace place_of(const Line *line, const char *character) {
    return sv_place_after((SvPlace){line->number, 1}, line->origin, character - line->origin);
}

static GBytes *decode_text(GBytes *bytes, GError **error) {
    g_autoptr(GBytes) text = sv_input_decode(bytes, error);
    gsize size = 0;
    const char *data = text ? g_bytes_get_data(text, &size) : NULL;
    if (text && (!size || strlen(data) != size)) {
        sv_error_set(error, SV_ERROR_INPUT, (SvPlace){},
                     size ? "this is not a text file" : "the file is empty");
        return NULL;
    }
    return g_steal_pointer(&text);
}

static gboolean parse_integer(const char *begin, const char *end, int *value) {
    gboolean is_negative = begin < end && *begin == '-';
    gint64 magnitude = 0;
    begin += is_negative;
    for (const char *digit = begin; digit < end; digit++) {
        if (!g_ascii_isdigit(*digit))
            return FALSE;
        magnitude = MIN(magnitude * 10 + (*digit - '0'), G_MAXINT);
    }
    *value = (int)(is_negative ? -magnitude : magnitude);
    return begin < end;
}

// What follows the word if the line begins with it, or NULL.
static const char *after_word(const Line *line, const char *word) {
    const char *rest = line->begin + strlen(word);
    if (rest > line->end || g_ascii_strncasecmp(line->begin, word, strlen(word)) != 0 ||
        (rest < line->end && !g_ascii_isspace(*rest)))
        return NULL;
    while (rest < line->end && g_ascii_isspace(*rest))
        rest++;
    return rest;
}

static gboolean read_header(Line *line, int *width, int *height, GError **error) {
    *width = *height = -1;
    while (next_line(line) && !after_word(line, "map")) {
        const char *rows = after_word(line, "height"),
                   *number = rows ? rows : after_word(line, "width");
        const char *type = after_word(line, "type");
        if (number && (!parse_integer(number, line->end, rows ? height : width) || *number == '-'))
            return sv_fail_at(error, SV_ERROR_INPUT, place_of(line, number),
                              "the %s must be a whole number", rows ? "height" : "width");
        if (type && g_ascii_strncasecmp(type, "octile", strlen("octile")) != 0)
            return sv_fail_at(error, SV_ERROR_UNSUPPORTED, place_of(line, type),
                              "only maps of type octile are supported");
        if (!number && !type)
            return sv_fail_at(error, SV_ERROR_INPUT, place_of(line, line->begin),
                              "expected \"type octile\", \"height\", \"width\" or \"map\"; a map "
                              "is a Moving AI .map, a PNG or a TMX file");
    }
    return (*width >= 0 && *height >= 0) ||
           sv_fail_at(error, SV_ERROR_INPUT, (SvPlace){line->number, 1}, "the header lacks the %s",
                      *height < 0 ? "height" : "width");
}

// In either case. Swamp can be walked into, and water not. Without branches, a row is read a vector
// at a time.
static inline guint8 is_free_letter(guint8 letter) {
    guint8 lower = letter | 0x20;
    return (letter == '.') | (lower == 'g') | (lower == 's');
}

static inline guint8 is_wall_letter(guint8 letter) {
    guint8 lower = letter | 0x20;
    return (letter == '@') | (lower == 'o') | (lower == 't') | (lower == 'w');
}

static gboolean read_row(const Line *line, SvPathMap *map, int y, GError **error) {
    int length = (int)MIN(line->end - line->begin, G_MAXINT), count = MIN(length, map->width);
    const char *letters = line->begin;
    guint8 *row = sv_path_row(map, y), are_known = TRUE;
    for (int x = 0; x < count; x++) {
        are_known &= is_free_letter(letters[x]) | is_wall_letter(letters[x]);
        row[x] = is_free_letter(letters[x]);
    }
    if (!are_known) {
        while (is_free_letter(*letters) || is_wall_letter(*letters))
            letters++;
        return sv_fail_at(error, SV_ERROR_INPUT, place_of(line, letters),
                          "a cell is one of . G S (free) or @ O T W (blocked)");
    }
    return length == map->width ||
           sv_fail_at(error, SV_ERROR_INPUT, place_of(line, line->begin + MIN(length, map->width)),
                      "this row has %d cells, and the width is %d", length, map->width);
}

static gboolean read_rows(Line *line, SvPathMap *map, GError **error) {
    char *letters = g_malloc((gsize)map->width * map->height);
    map->letters = g_bytes_new_take(letters, (gsize)map->width * map->height);
    for (int y = 0; y < map->height; y++) {
        if (!next_line(line))
            return sv_fail_at(error, SV_ERROR_INPUT, (SvPlace){line->number, 1},
                              "the map ends after %d rows, and the height is %d", y, map->height);
        if (!read_row(line, map, y, error))
            return FALSE;
        memcpy(letters + (gsize)y * map->width, line->begin, map->width);
    }
    return !next_line(line) ||
           sv_fail_at(error, SV_ERROR_INPUT, place_of(line, line->begin),
                      "there are more rows than the height, which is %d", map->height);
}

SvPathMap *sv_path_read_map(GBytes *bytes, GError **error) {
    g_autoptr(GBytes) text = decode_text(bytes, error);
    Line line = {text ? g_bytes_get_data(text, NULL) : NULL};
    int width, height;
    if (!text || !read_header(&line, &width, &height, error))
        return NULL;
    g_autoptr(SvPathMap) map = sv_path_map_new(width, height, SV_PATH_WALL, error);
    return map && read_rows(&line, map, error) ? g_steal_pointer(&map) : NULL;
}

GBytes *sv_path_write_map(const SvPathMap *map) {
    GString *out = g_string_new(NULL);
    const guchar *letters = map->letters ? g_bytes_get_data(map->letters, NULL) : NULL;
    g_string_printf(out, "type octile\nheight %d\nwidth %d\nmap\n", map->height, map->width);
    gsize header_bytes = out->len;
    char *at = g_string_set_size(out, header_bytes + (gsize)(map->width + 1) * map->height)->str +
               header_bytes;
    for (int y = 0; y < map->height; y++) {
        const guint8 *row = sv_path_row(map, y);
        for (int x = 0, width = map->width; x < width; x++) {
            guint8 old = letters ? letters[(gsize)y * width + x] : 0;
            at[x] = (char)(row[x]                ? is_free_letter(old) ? old : '.'
                           : is_wall_letter(old) ? old
                                                 : '@');
        }
        at += map->width;
        *at++ = '\n';
    }
    return g_string_free_to_bytes(out);
}

typedef struct {
    const char *begin, *end;
} Field;

// The map's name may have spaces in it, so the numbers after it are counted from the line's end.
static gboolean split_fields(const Line *line, Field *fields) {
    const char *begin = line->begin, *end = line->end;
    for (int i = SCENARIO_FIELDS - 1; i > 1; i--) {
        for (fields[i].end = end; end > begin && !g_ascii_isspace(end[-1]);)
            end--;
        for (fields[i].begin = end; end > begin && g_ascii_isspace(end[-1]);)
            end--;
    }
    while (begin < end && !g_ascii_isspace(*begin))
        begin++;
    fields[0] = (Field){line->begin, begin};
    while (begin < end && g_ascii_isspace(*begin))
        begin++;
    fields[1] = (Field){begin, end};
    return begin < end;
}

static gboolean read_query(const Line *line, const SvPathMap *map, SvPathQuery *query,
                           GError **error) {
    static const char *const names[] = {"bucket",  NULL,      "width",  "height",
                                        "start x", "start y", "goal x", "goal y"};
    Field fields[SCENARIO_FIELDS];
    int values[G_N_ELEMENTS(names)];
    if (!split_fields(line, fields))
        return sv_fail_at(error, SV_ERROR_INPUT, place_of(line, line->begin),
                          "a query has nine fields between tabs or spaces: bucket, map, width, "
                          "height, start x and y, goal x and y, and length");
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        if (names[i] && !parse_integer(fields[i].begin, fields[i].end, values + i))
            return sv_fail_at(error, SV_ERROR_INPUT, place_of(line, fields[i].begin),
                              "the %s must be a whole number", names[i]);
    if (values[2] != map->width || values[3] != map->height)
        return sv_fail_at(error, SV_ERROR_UNSUPPORTED, place_of(line, fields[2].begin),
                          "this query is for a map of %dx%d, and the map is %dx%d", values[2],
                          values[3], map->width, map->height);
    *query = (SvPathQuery){{values[4], values[5]}, {values[6], values[7]}};
    return sv_path_need_inside(map, query->start, "start", place_of(line, fields[4].begin),
                               error) &&
           sv_path_need_inside(map, query->goal, "goal", place_of(line, fields[6].begin), error);
}

static gboolean next_query_line(Line *line) {
    while (next_line(line))
        if (*line->begin != '#' && !after_word(line, "version"))
            return TRUE;
    return FALSE;
}

static void clear_record(gpointer record) {
    g_clear_error(&((SvPathRecord *)record)->error);
}

GArray *sv_path_read_scenario(GBytes *bytes, const SvPathMap *map, GError **error) {
    SvPathFormat format = sv_path_format_of_content(bytes);
    if (format != SV_PATH_FORMAT_SCENARIO && format != SV_PATH_FORMAT_UNKNOWN) {
        sv_error_set(error, SV_ERROR_INPUT, (SvPlace){1, 1},
                     "this is a map, where a scenario is needed");
        return NULL;
    }
    g_autoptr(GBytes) text = decode_text(bytes, error);
    if (!text)
        return NULL;
    g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(SvPathRecord));
    g_array_set_clear_func(records, clear_record);
    guint bad = 0;
    for (Line line = {g_bytes_get_data(text, NULL)}; next_query_line(&line);) {
        SvPathRecord record = {};
        bad += !read_query(&line, map, &record.query, &record.error);
        g_array_append_val(records, record);
        if (bad > MOST_BAD_LINES)
            sv_error_set(error, SV_ERROR_LIMIT, sv_error_place(record.error),
                         "%s; and %d other lines are bad, which is the limit",
                         record.error->message, MOST_BAD_LINES);
        else if (records->len > MOST_QUERIES)
            sv_error_set(error, SV_ERROR_LIMIT, (SvPlace){line.number, 1},
                         "there are more than %d queries, which is the limit", MOST_QUERIES);
        else
            continue;
        return NULL;
    }
    return g_steal_pointer(&records);
}

static char *existing_map(const char *folder, const char *name) {
    static const char *const packings[] = {"", ".gz", ".bz2", ".xz"};
    for (gsize i = 0; i < G_N_ELEMENTS(packings); i++) {
        g_autofree char *path = g_strconcat(folder, G_DIR_SEPARATOR_S, name, packings[i], NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return NULL;
}

// The folder in a scenario's lines is often stale, so only the name counts.
char *sv_path_find_map(const char *scenario_path, GBytes *bytes, GError **error) {
    g_autoptr(GBytes) text = decode_text(bytes, error);
    if (!text)
        return NULL;
    Line line = {g_bytes_get_data(text, NULL)};
    Field fields[SCENARIO_FIELDS];
    g_autofree char *folder = g_path_get_dirname(scenario_path);
    g_autofree char *own = sv_input_plain_name(scenario_path);
    g_autofree char *named =
        next_query_line(&line) && split_fields(&line, fields)
            ? g_utf8_make_valid(fields[1].begin, fields[1].end - fields[1].begin)
            : g_strdup("its map");
    g_autofree char *name = g_path_get_basename(g_strdelimit(named, "\\", '/'));
    char *path = existing_map(folder, name);
    if (!path && sv_path_format_of_name(own) == SV_PATH_FORMAT_SCENARIO) {
        *strrchr(own, '.') = '\0';
        path = existing_map(folder, own);
    }
    if (!path)
        sv_error_set(error, SV_ERROR_INPUT, (SvPlace){},
                     "this is a scenario, and %s is not in the same folder", name);
    return path;
}

void sv_path_write_scenario(GString *out, const SvPathRoute *route, const SvPathMap *map,
                            const char *map_name) {
    enum { LENGTH_OF_A_BUCKET = 4 };
    char length[G_ASCII_DTOSTR_BUF_SIZE];
    g_autofree char *name = g_strdelimit(g_strdup(map_name), "\t\r\n", ' ');
    const SvPathQuery *query = &route->query;
    double found = route->is_found ? route->length : -1;
    g_string_append_printf(out, "%" G_GINT64_FORMAT "\t%s\t%d\t%d\t%d\t%d\t%d\t%d\t%s\n",
                           (gint64)(found / LENGTH_OF_A_BUCKET), name, map->width, map->height,
                           query->start.x, query->start.y, query->goal.x, query->goal.y,
                           g_ascii_formatd(length, sizeof length, "%.8f", found));
}
