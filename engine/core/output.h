// Writing a file whole or not at all, and the quoting that keeps users' text as text.
#pragma once

#include "engine/core/error.h"

#include <stdio.h>

typedef struct SvOutput SvOutput;

// NULL or "-" is standard output. A regular file is written beside its place and moved there on
// commit; a device or a pipe is written directly.
SvOutput *sv_output_open(const char *path, GError **error);
FILE *sv_output_file(SvOutput *output);

// Reports any failure to write since the output was opened.
gboolean sv_output_commit(SvOutput *output, GError **error);

// Without a commit, whatever was at the path stays as it was.
void sv_output_close(SvOutput *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvOutput, sv_output_close)

// Opens, writes and commits.
gboolean sv_output_save(const char *path, const char *data, gsize length, GError **error);

// Whether writing to `path`, which may be NULL, would replace the file `input`.
gboolean sv_output_replaces(const char *path, const char *input);

// One CSV field of text. Text that a spreadsheet would run as a formula gets an apostrophe first.
void sv_append_csv_text(GString *out, const char *text);
// A JSON string, with its quotes.
void sv_append_json_text(GString *out, const char *text);
void sv_append_xml_text(GString *out, const char *text);
void sv_append_integer(GString *out, gint64 value);

// Three digits and a metric prefix: "15.7 G", or "512" below a thousand.
char *sv_format_quantity(double value);
// Three digits and a unit: "4.20 ms", "12.5 s", "3 min 20 s".
char *sv_format_seconds(double seconds);
