// Reading a record line by line, in words or fixed columns, with the place of any fault.
#pragma once

#include "engine/bonds/molecule.h"

#include <string.h>

typedef struct {
    const char *start, *end;
} SvSpan;

typedef struct {
    SvSpan rest;  // of the record
    SvSpan line;  // the current one, without its ending
    SvSpan words; // what is left of it
    guint number;
    GError **error;
} SvLines;

static inline gsize sv_span_length(SvSpan span) {
    return span.end - span.start;
}

static inline gboolean sv_span_starts(SvSpan span, const char *prefix) {
    return sv_span_length(span) >= strlen(prefix) &&
           memcmp(span.start, prefix, strlen(prefix)) == 0;
}

static inline gboolean sv_span_is(SvSpan span, const char *text) {
    return sv_span_length(span) == strlen(text) &&
           g_ascii_strncasecmp(span.start, text, strlen(text)) == 0;
}

static inline SvSpan sv_span_of(const char *text) {
    return (SvSpan){text, text + strlen(text)};
}

SvSpan sv_span_trim(SvSpan span);
// Takes the first word off `words`. It is empty at the end.
SvSpan sv_span_take_word(SvSpan *words);
void sv_span_copy(SvSpan span, char *buffer, gsize size);
gboolean sv_span_to_real(SvSpan span, double *value);
gboolean sv_span_to_integer(SvSpan span, int *value);
// A symbol in any case, D or T, or an atomic number. 0 when it is none of those.
guint sv_span_to_element(SvSpan span, guint16 *isotope);

gboolean sv_lines_next(SvLines *lines);
// The same, failing at the end with "the record ends before `what`".
gboolean sv_lines_need(SvLines *lines, const char *what);

// Trimmed; columns count from 1.
SvSpan sv_lines_columns(const SvLines *lines, gsize first, gsize width);

// All of these are FALSE with an error at the span.
gboolean sv_lines_fail(const SvLines *lines, SvSpan span, const char *expected);
gboolean sv_lines_refuse(const SvLines *lines, SvSpan span, const char *feature);
gboolean sv_lines_integer(const SvLines *lines, SvSpan span, int least, int most, const char *what,
                          int *value);
// Adds an atom. `coordinates` has three spans.
gboolean sv_lines_add_atom(const SvLines *lines, SvMolecule *molecule, guint element,
                           const SvSpan *coordinates);
