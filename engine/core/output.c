#include "engine/core/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct SvOutput {
    FILE *file;
    char *path, *temporary_path;
};

static gboolean fail_to_write(const SvOutput *output, GError **error) {
    return sv_fail(error, SV_ERROR_INPUT, "cannot write %s: %s",
                   output->path ? output->path : "the output", g_strerror(errno));
}

// `existing` is NULL for a new file.
static FILE *open_beside(SvOutput *output, const struct stat *existing) {
    if (existing) {
        char *target = access(output->path, W_OK) == 0 ? realpath(output->path, NULL) : NULL;
        if (!target)
            return NULL;
        g_free(output->path);
        output->path = target;
    }
    g_autofree char *folder = g_path_get_dirname(output->path);
    g_autofree char *name = g_build_filename(folder, ".solvarium-XXXXXX", NULL);
    int fd = g_mkstemp_full(name, O_WRONLY | O_CLOEXEC, existing ? 0600 : 0666);
    if (fd < 0)
        return NULL;
    output->temporary_path = g_steal_pointer(&name);
    if (existing)
        fchmod(fd, existing->st_mode & 0777);
    return fdopen(fd, "w");
}

SvOutput *sv_output_open(const char *path, GError **error) {
    g_autoptr(SvOutput) output = g_new0(SvOutput, 1);
    if (!path || g_str_equal(path, "-")) {
        output->file = stdout;
        return g_steal_pointer(&output);
    }
    output->path = g_strdup(path);
    struct stat status;
    gboolean exists = stat(path, &status) == 0;
    output->file = exists && !S_ISREG(status.st_mode)
                       ? fopen(path, "we")
                       : open_beside(output, exists ? &status : NULL);
    if (!output->file) {
        fail_to_write(output, error);
        return NULL;
    }
    return g_steal_pointer(&output);
}

FILE *sv_output_file(SvOutput *output) {
    return output->file;
}

gboolean sv_output_commit(SvOutput *output, GError **error) {
    if (fflush(output->file) != 0 || ferror(output->file))
        return fail_to_write(output, error);
    if (!output->temporary_path)
        return TRUE;
    // Syncing is only needed to keep a crash from costing the file that is replaced.
    gboolean replaces = access(output->path, F_OK) == 0;
    if ((replaces && fsync(fileno(output->file)) != 0) ||
        rename(output->temporary_path, output->path) != 0)
        return fail_to_write(output, error);
    g_clear_pointer(&output->temporary_path, g_free);
    return TRUE;
}

void sv_output_close(SvOutput *output) {
    if (output->file && output->file != stdout)
        fclose(output->file);
    if (output->temporary_path)
        unlink(output->temporary_path);
    g_free(output->temporary_path);
    g_free(output->path);
    g_free(output);
}

gboolean sv_output_save(const char *path, const char *data, gsize length, GError **error) {
    g_autoptr(SvOutput) output = sv_output_open(path, error);
    if (!output)
        return FALSE;
    fwrite(data, 1, length, output->file);
    return sv_output_commit(output, error);
}

gboolean sv_output_replaces(const char *path, const char *input) {
    struct stat ours, theirs;
    return path && stat(path, &ours) == 0 && S_ISREG(ours.st_mode) && stat(input, &theirs) == 0 &&
           ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino;
}

void sv_append_csv_text(GString *out, const char *text) {
    gboolean is_formula = *text && strchr("=+-@\t\r", *text);
    gboolean needs_quotes = is_formula || strpbrk(text, ",\"\r\n");
    g_string_append(out, is_formula ? "\"'" : needs_quotes ? "\"" : "");
    for (; *text; text++) {
        if (*text == '"')
            g_string_append_c(out, '"');
        g_string_append_c(out, *text);
    }
    if (needs_quotes)
        g_string_append_c(out, '"');
}

// JSON-GLib would do this, but loading it and GIO takes longer than most commands.
void sv_append_json_text(GString *out, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    static const char special[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    g_string_append_c(out, '"');
    for (const char *at = valid; *at; at++) {
        const char *found = strchr(special, *at);
        if (found)
            g_string_append_c(g_string_append_c(out, '\\'), letters[found - special]);
        else if (g_ascii_iscntrl(*at))
            g_string_append_printf(out, "\\u%04x", *at);
        else
            g_string_append_c(out, *at);
    }
    g_string_append_c(out, '"');
}

// XML has no way to write most control characters, nor bytes that are not UTF-8.
void sv_append_xml_text(GString *out, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    for (char *at = valid, *next; *at; at = next) {
        gunichar character = g_utf8_get_char(at);
        next = g_utf8_next_char(at);
        if ((character < ' ' && !strchr("\t\n\r", *at)) || character == 0xfffe ||
            character == 0xffff)
            memset(at, ' ', next - at);
    }
    g_autofree char *escaped = g_markup_escape_text(valid, -1);
    g_string_append(out, escaped);
}

// Millions of values are written, and printf would be most of the time.
void sv_append_integer(GString *out, gint64 value) {
    char digits[24], *end = digits + sizeof digits, *first = end;
    guint64 rest = value < 0 ? -(guint64)value : (guint64)value;
    do
        *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    if (value < 0)
        *--first = '-';
    for (; first < end; first++)
        g_string_append_c(out, *first);
}

static char *three_digits(double value, const char *unit) {
    return g_strdup_printf("%.*f %s", value < 9.995 ? 2 : value < 99.95 ? 1 : 0, value, unit);
}

char *sv_format_quantity(double value) {
    static const char *const prefixes[] = {"k", "M", "G", "T", "P", "E"};
    if (value < 999.5)
        return g_strdup_printf("%.3g", value);
    double scaled = value / 1000;
    for (gsize i = 0; i < G_N_ELEMENTS(prefixes); i++, scaled /= 1000)
        if (scaled < 999.5)
            return three_digits(scaled, prefixes[i]);
    return g_strdup_printf("%.2e", value);
}

char *sv_format_seconds(double seconds) {
    if (seconds < 0.9995)
        return three_digits(seconds * 1000, "ms");
    if (seconds < 100)
        return three_digits(seconds, "s");
    gint64 whole = (gint64)seconds;
    if (whole < 3600)
        return g_strdup_printf("%d min %d s", (int)(whole / 60), (int)(whole % 60));
    return g_strdup_printf("%d h %d min", (int)(whole / 3600), (int)(whole / 60 % 60));
}
