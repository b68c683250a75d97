// A cached table is a header and then its words, in this computer's byte order.
#include "engine/tiles/database.h"

#include "engine/core/output.h"
#include "kernels/runtime/random.h"

enum { FEWEST_CACHED_WORDS = 100000 }; // smaller tables are as quickly built

typedef struct {
    char format[24];
    SvTilePattern pattern;
    guint64 checksum;
} Header;

static char *path_of(const SvTilePattern *pattern) {
    g_autofree char *name = g_strdup_printf("%ux%u-%07x-%u.table", pattern->width, pattern->height,
                                            pattern->filled, pattern->blank);
    return g_build_filename(g_get_user_cache_dir(), "solvarium", "tiles", name, NULL);
}

// GChecksum would take longer than the search that a large table saves.
static Header header_of(const SvTileDatabase *database) {
    Header header = {"Solvarium tile table 1", database->pattern};
    const guint32 *words = database->table.bits;
    gsize count = sv_tiles_database_bytes(database) / sizeof *words;
    for (gsize i = 0; i < count; i += 2) {
        guint64 pair = words[i] | (guint64)words[MIN(i + 1, count - 1)] << 32;
        header.checksum += sv_random_mix(pair + i * 0x9e3779b97f4a7c15);
    }
    return header;
}

gboolean sv_tiles_cache_has(const SvTilePattern *pattern) {
    g_autofree char *path = path_of(pattern);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

gboolean sv_tiles_cache_load(SvTileDatabase *database) {
    g_autofree char *path = path_of(&database->pattern);
    FILE *file = fopen(path, "re");
    if (!file)
        return FALSE;
    Header stored;
    gboolean is_whole = fread(&stored, sizeof stored, 1, file) &&
                        fread(database->table.bits, sv_tiles_database_bytes(database), 1, file);
    fclose(file);
    Header header = header_of(database);
    return is_whole && memcmp(&stored, &header, sizeof header) == 0;
}

gboolean sv_tiles_cache_save(const SvTileDatabase *database, GError **error) {
    if (sv_tiles_pattern_words(&database->pattern) < FEWEST_CACHED_WORDS)
        return TRUE;
    g_autofree char *path = path_of(&database->pattern), *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    g_autoptr(SvOutput) output = sv_output_open(path, error);
    if (!output)
        return FALSE;
    Header header = header_of(database);
    fwrite(&header, sizeof header, 1, sv_output_file(output));
    fwrite(database->table.bits, sv_tiles_database_bytes(database), 1, sv_output_file(output));
    return sv_output_commit(output, error);
}
