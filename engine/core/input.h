// Reading files and standard input, which may be compressed with gzip, bzip2, xz or lzma.
#pragma once

#include "engine/core/error.h"

// The most that is read into memory at once, after decompression.
#define SV_INPUT_MOST_BYTES ((gsize)1 << 30)

typedef struct SvInput SvInput;

// "-" is standard input.
SvInput *sv_input_open(const char *path, GError **error);
void sv_input_close(SvInput *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvInput, sv_input_close)

// Reads up to `size` decompressed bytes. Gives 0 at the end and -1 on failure.
gssize sv_input_read(SvInput *input, char *buffer, gsize size, GError **error);

// The whole of a file, followed by a NUL that its size leaves out.
GBytes *sv_input_load(const char *path, GError **error);

// The same bytes without a byte-order mark, and as UTF-8 if the mark says UTF-16. Also followed by
// a NUL. Not for XML, whose reader sees to its own encodings.
GBytes *sv_input_decode(GBytes *bytes, GError **error);

// Whether the text starts with "#" as a comment does, and not as a spreadsheet's #N/A or #DIV/0!.
gboolean sv_input_starts_comment(const char *text, gsize length);

// A file's name without its folder and its compression suffix: "a/b.xml.gz" gives "b.xml".
char *sv_input_plain_name(const char *path);
