#include "engine/core/input.h"

#include "kernels/runtime/cpu.h"

#include <archive.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { BLOCK_BYTES = 64 * 1024, MAGIC_BYTES = 6, GZIP_WINDOW_BITS = 16 + MAX_WBITS };
// Streamed files may be of any length, so a compression bomb is known by its ratio.
enum { MOST_RATIO = 500, BYTES_AT_ANY_RATIO = 128 << 20 };

struct SvInput {
    int fd;
    z_stream *gzip;          // libarchive does not check gzip's CRC
    struct archive *archive; // bzip2, xz and lzma
    gboolean in_gzip_member, archive_is_empty;
    guint64 bytes_taken, bytes_given;
    gsize begin, end; // what is still unused of `block`
    char block[BLOCK_BYTES];
};

static gssize read_raw(SvInput *input, char *buffer, gsize size, GError **error) {
    gssize got = TEMP_FAILURE_RETRY(read(input->fd, buffer, size));
    if (got < 0)
        sv_error_set(error, SV_ERROR_INPUT, (SvPlace){}, "%s", g_strerror(errno));
    input->bytes_taken += MAX(got, 0);
    return got;
}

// Reads until `wanted` bytes are at hand or the file ends.
static gboolean fill_block(SvInput *input, gsize wanted, GError **error) {
    input->end -= input->begin;
    memmove(input->block, input->block + input->begin, input->end);
    input->begin = 0;
    for (gssize got = 1; got > 0 && input->end < wanted; input->end += got)
        if ((got = read_raw(input, input->block + input->end, BLOCK_BYTES - input->end, error)) < 0)
            return FALSE;
    return TRUE;
}

static gboolean block_starts_with(const SvInput *input, const char *magic, gsize length) {
    return input->end >= length && memcmp(input->block, magic, length) == 0;
}

static gssize fail_damaged(const char *cause, GError **error) {
    sv_error_set(error, SV_ERROR_INPUT, (SvPlace){},
                 "the compressed data is damaged or cut short (%s)",
                 cause ? cause : "no cause given");
    return -1;
}

static la_ssize_t feed_archive(struct archive *archive, void *data, const void **block) {
    SvInput *input = data;
    if (!fill_block(input, 1, NULL))
        return -1;
    *block = input->block;
    input->begin = input->end;
    return (la_ssize_t)input->end;
}

static gboolean open_archive(SvInput *input, GError **error) {
    struct archive *archive = input->archive = archive_read_new();
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_lzma(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    struct archive_entry *entry;
    int status = archive_read_open(archive, input, NULL, feed_archive, NULL);
    if (status == ARCHIVE_OK)
        status = archive_read_next_header(archive, &entry);
    // Data whose first block cannot be read also passes for empty, but leaves a message.
    input->archive_is_empty = status == ARCHIVE_EOF && !archive_error_string(archive);
    if (status == ARCHIVE_OK || input->archive_is_empty)
        return TRUE;
    fail_damaged(archive_error_string(archive), error);
    return sv_error_move(error, (SvPlace){1, 1});
}

SvInput *sv_input_open(const char *path, GError **error) {
    int fd = g_str_equal(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        sv_error_set(error, SV_ERROR_INPUT, (SvPlace){}, "%s", g_strerror(errno));
        return NULL;
    }
    // Clearing the block would cost more than reading a small file.
    g_autoptr(SvInput) input = memset(g_new(SvInput, 1), 0, offsetof(SvInput, block));
    input->fd = fd;
    if (!fill_block(input, MAGIC_BYTES, error))
        return NULL;
    if (block_starts_with(input, "\x1f\x8b", 2))
        inflateInit2(input->gzip = g_new0(z_stream, 1), GZIP_WINDOW_BITS);
    gboolean for_archive = block_starts_with(input, "BZh", 3) ||
                           block_starts_with(input,
                                             "\xfd"
                                             "7zXZ",
                                             5) ||
                           block_starts_with(input, "\x5d\0\0", 3);
    if (for_archive && !open_archive(input, error))
        return NULL;
    return g_steal_pointer(&input);
}

void sv_input_close(SvInput *input) {
    if (input->archive)
        archive_read_free(input->archive);
    if (input->gzip)
        inflateEnd(input->gzip);
    g_free(input->gzip);
    close(input->fd);
    g_free(input);
}

// A gzip file may be several members end to end.
static gssize read_gzip(SvInput *input, char *buffer, gsize size, GError **error) {
    z_stream *gzip = input->gzip;
    gzip->next_out = (Bytef *)buffer;
    gzip->avail_out = MIN(size, G_MAXUINT);
    while (gzip->next_out == (Bytef *)buffer) {
        if (input->begin == input->end && !fill_block(input, 1, error))
            return -1;
        if (input->begin == input->end && !input->in_gzip_member)
            return 0;
        gzip->next_in = (Bytef *)input->block + input->begin;
        gzip->avail_in = input->end - input->begin;
        int status = inflate(gzip, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END)
            return fail_damaged(gzip->msg ? gzip->msg : "it ends too soon", error);
        input->begin = input->end - gzip->avail_in;
        input->in_gzip_member = status != Z_STREAM_END;
        if (!input->in_gzip_member)
            inflateReset(gzip);
    }
    return (char *)gzip->next_out - buffer;
}

static gssize read_any(SvInput *input, char *buffer, gsize size, GError **error) {
    if (input->gzip)
        return read_gzip(input, buffer, size, error);
    if (input->archive) {
        gssize got = input->archive_is_empty ? 0 : archive_read_data(input->archive, buffer, size);
        return got < 0 ? fail_damaged(archive_error_string(input->archive), error) : got;
    }
    if (input->begin == input->end)
        return read_raw(input, buffer, size, error);
    size = MIN(size, input->end - input->begin);
    memcpy(buffer, input->block + input->begin, size);
    input->begin += size;
    return (gssize)size;
}

gssize sv_input_read(SvInput *input, char *buffer, gsize size, GError **error) {
    gssize got = read_any(input, buffer, MIN(size, BYTES_AT_ANY_RATIO / 8), error);
    input->bytes_given += MAX(got, 0);
    if (got <= 0 || input->bytes_given <= MAX(BYTES_AT_ANY_RATIO, MOST_RATIO * input->bytes_taken))
        return got;
    sv_error_set(error, SV_ERROR_LIMIT, (SvPlace){},
                 "the compressed data grows past %d MiB and %d times its size, which is the limit; "
                 "if that is meant, decompress the file first",
                 BYTES_AT_ANY_RATIO >> 20, MOST_RATIO);
    return -1;
}

static GBytes *refuse_size(GError **error) {
    sv_error_set(error, SV_ERROR_LIMIT, (SvPlace){},
                 "the file holds more than %zu MiB, which is the limit", SV_INPUT_MOST_BYTES >> 20);
    return NULL;
}

GBytes *sv_input_load(const char *path, GError **error) {
    g_autoptr(SvInput) input = sv_input_open(path, error);
    if (!input)
        return NULL;
    struct stat status = {};
    if (fstat(input->fd, &status) == 0 && (gsize)status.st_size > SV_INPUT_MOST_BYTES)
        return refuse_size(error);
    gsize length = 0, capacity = status.st_size + BLOCK_BYTES;
    g_autofree char *text = g_malloc(capacity + 1);
    sv_prefer_huge_pages(text, capacity);
    for (gssize got; (got = sv_input_read(input, text + length, capacity - length, error));) {
        if (got < 0) {
            sv_error_move(error, sv_place_after((SvPlace){1, 1}, text, length));
            return NULL;
        }
        length += got;
        if (length > SV_INPUT_MOST_BYTES)
            return refuse_size(error);
        if (length == capacity) {
            capacity = MIN(4 * capacity, SV_INPUT_MOST_BYTES + 1);
            text = g_realloc(text, capacity + 1);
        }
    }
    text[length] = '\0';
    return g_bytes_new_take(g_steal_pointer(&text), length);
}

GBytes *sv_input_decode(GBytes *bytes, GError **error) {
    gsize length;
    const char *text = g_bytes_get_data(bytes, &length);
    if (length >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0)
        return g_bytes_new_from_bytes(bytes, 3, length - 3);
    if (length < 2 || (memcmp(text, "\xff\xfe", 2) != 0 && memcmp(text, "\xfe\xff", 2) != 0))
        return g_bytes_ref(bytes);
    char *converted = g_convert(text, (gssize)length, "UTF-8", "UTF-16", NULL, &length, NULL);
    if (!converted)
        sv_error_set(error, SV_ERROR_INPUT, (SvPlace){1, 1}, "the UTF-16 text is damaged");
    return converted ? g_bytes_new_take(converted, length) : NULL;
}

gboolean sv_input_starts_comment(const char *text, gsize length) {
    if (length == 0 || *text != '#')
        return FALSE;
    gsize end = 1;
    while (end < length && (g_ascii_isupper(text[end]) || text[end] == '/' || text[end] == '0'))
        end++;
    gboolean is_error = (end > 1 && end < length && (text[end] == '!' || text[end] == '?')) ||
                        (end == strlen("#N/A") && memcmp(text, "#N/A", end) == 0) ||
                        (end == strlen("#NV") && memcmp(text, "#NV", end) == 0);
    return !is_error;
}

char *sv_input_plain_name(const char *path) {
    static const char *const suffixes[] = {".gz", ".bz2", ".xz", ".lzma"};
    char *name = g_path_get_basename(path);
    char *dot = strrchr(name, '.');
    for (gsize i = 0; dot && i < G_N_ELEMENTS(suffixes); i++)
        if (g_ascii_strcasecmp(dot, suffixes[i]) == 0)
            *dot = '\0';
    return name;
}
