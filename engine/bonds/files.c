#include "engine/bonds/files.h"

#include "engine/bonds/records.h"
#include "engine/core/input.h"

#include <dirent.h>
#include <errno.h>
#include <glob.h>
#include <sys/stat.h>

gboolean sv_chem_file_is_log(const char *path) {
    g_autofree char *name = sv_input_plain_name(path);
    const char *dot = strrchr(name, '.');
    return dot && (!g_ascii_strcasecmp(dot, ".log") || !g_ascii_strcasecmp(dot, ".out"));
}

gboolean sv_chem_file_is_wanted(const char *path) {
    SvChemFormat format = sv_chem_format_of_name(path);
    return format <= SV_CHEM_CML || format == SV_CHEM_PDB || sv_chem_file_is_log(path);
}

static void clear_file(gpointer data) {
    SvChemFile *file = data;
    g_free(file->path);
    g_clear_error(&file->error);
}

static void add_file(GArray *files, const char *path, gboolean was_found) {
    g_array_append_vals(files, &(SvChemFile){g_strdup(path), was_found}, 1);
}

static void add_failure(GArray *files, const char *path, const char *cause) {
    SvChemFile file = {g_strdup(path)};
    sv_error_set(&file.error, SV_ERROR_INPUT, (SvPlace){}, "%s", cause);
    g_array_append_val(files, file);
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

// A link to a folder is not followed, since it may lead round in a circle.
static gboolean is_folder(const struct dirent *entry, const char *path) {
    struct stat status;
    return entry->d_type == DT_DIR ||
           (entry->d_type == DT_UNKNOWN && lstat(path, &status) == 0 && S_ISDIR(status.st_mode));
}

static gboolean is_chem_file(const struct dirent *entry, const char *path) {
    return sv_chem_file_is_wanted(entry->d_name) &&
           (entry->d_type == DT_REG || g_file_test(path, G_FILE_TEST_IS_REGULAR));
}

static void add_folder(GArray *files, const char *folder) {
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visible, versionsort);
    if (count < 0) {
        add_failure(files, folder, g_strerror(errno));
        return;
    }
    for (int i = 0; i < count; i++) {
        g_autofree char *path = g_build_filename(folder, entries[i]->d_name, NULL);
        if (is_folder(entries[i], path))
            add_folder(files, path);
        else if (is_chem_file(entries[i], path))
            add_file(files, path, TRUE);
        free(entries[i]);
    }
    free(entries);
}

static int compare_names(const void *a, const void *b) {
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

// The shell could not pass on 50,000 names.
static void add_matches(GArray *files, const char *pattern) {
    glob_t found = {};
    if (glob(pattern, GLOB_NOSORT | GLOB_MARK, NULL, &found) == 0)
        qsort(found.gl_pathv, found.gl_pathc, sizeof(char *), compare_names);
    for (gsize i = 0; i < found.gl_pathc; i++)
        if (g_str_has_suffix(found.gl_pathv[i], "/"))
            add_folder(files, found.gl_pathv[i]);
        else
            add_file(files, found.gl_pathv[i], TRUE);
    globfree(&found);
}

GArray *sv_chem_files_list(char *const *operands) {
    GArray *files = g_array_new(FALSE, FALSE, sizeof(SvChemFile));
    g_array_set_clear_func(files, clear_file);
    for (; *operands; operands++) {
        guint before = files->len;
        if (!g_str_equal(*operands, "-") && g_file_test(*operands, G_FILE_TEST_IS_DIR))
            add_folder(files, *operands);
        else if (strpbrk(*operands, "*?") && !g_file_test(*operands, G_FILE_TEST_EXISTS))
            add_matches(files, *operands);
        else
            add_file(files, *operands, FALSE);
        if (files->len == before)
            add_failure(files, *operands, "found no file of molecules there");
    }
    return files;
}

// xtb reads a number from the first line. `value` stays as it is when there is no such file.
static gboolean read_number(const char *folder, const char *name, int least, int most, int *value,
                            GError **error) {
    enum { MOST_BYTES = 1 << 16 };
    g_autofree char *path = g_build_filename(folder, name, NULL);
    struct stat status;
    if (stat(path, &status) != 0)
        return TRUE;
    g_autoptr(GBytes) bytes =
        S_ISREG(status.st_mode) && status.st_size < MOST_BYTES ? sv_input_load(path, NULL) : NULL;
    g_autoptr(GBytes) text = bytes ? sv_input_decode(bytes, NULL) : NULL;
    SvSpan words = sv_span_of(text ? g_bytes_get_data(text, NULL) : "");
    return (sv_span_to_integer(sv_span_take_word(&words), value) && *value >= least &&
            *value <= most) ||
           sv_fail(error, SV_ERROR_INPUT,
                   "the %s beside this file should hold a whole number from %d to %d", name, least,
                   most);
}

gboolean sv_xtb_state_read(const char *folder, SvXtbState *state, GError **error) {
    int charge = G_MININT, unpaired = -1;
    gboolean is_read =
        read_number(folder, ".CHRG", -SV_MOST_ATOMS, SV_MOST_ATOMS, &charge, error) &&
        read_number(folder, ".UHF", 0, SV_MOST_MULTIPLICITY - 1, &unpaired, error);
    *state = (SvXtbState){charge != G_MININT, charge, is_read ? unpaired + 1 : 0};
    return is_read;
}

void sv_xtb_state_apply(const SvXtbState *state, SvMolecule *molecule) {
    if (state->has_charge && !molecule->has_total_charge) {
        molecule->has_total_charge = TRUE;
        molecule->total_charge = state->charge;
    }
    if (!molecule->multiplicity)
        molecule->multiplicity = state->multiplicity;
}
