#include "engine/core/error.h"

#include <string.h>

enum { MOST_MESSAGE_BYTES = 2000 };

typedef SvPlace SvErrorPrivate;

static void sv_error_private_init(SvErrorPrivate *place) {
    *place = (SvPlace){};
}
static void sv_error_private_copy(const SvErrorPrivate *from, SvErrorPrivate *to) {
    *to = *from;
}
static void sv_error_private_clear(SvErrorPrivate *place) {
}

G_DEFINE_EXTENDED_ERROR(SvError, sv_error)

SvPlace sv_place_after(SvPlace start, const char *text, gsize length) {
    const char *end = text + length;
    for (const char *newline; text < end && (newline = memchr(text, '\n', end - text));
         text = newline + 1)
        start = (SvPlace){start.line + 1, 1};
    for (; text < end; text++)
        start.column += (*text & 0xc0) != 0x80;
    return start;
}

void sv_error_set(GError **error, SvErrorCode code, SvPlace place, const char *format, ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    // Messages quote the input, which may be anything, of any length.
    g_autofree char *message = g_utf8_make_valid(raw, (gssize)strnlen(raw, MOST_MESSAGE_BYTES));
    for (char *c = message; *c; c++)
        *c = g_ascii_iscntrl(*c) ? ' ' : *c;
    g_set_error_literal(error, SV_ERROR, code, message);
    sv_error_move(error, place);
}

SvPlace sv_error_place(const GError *error) {
    return error->domain == SV_ERROR ? *sv_error_get_private(error) : (SvPlace){};
}

gboolean sv_error_move(GError **error, SvPlace place) {
    if (error && *error && (*error)->domain == SV_ERROR)
        *sv_error_get_private(*error) = place;
    return FALSE;
}

char *sv_error_describe(const GError *error, const char *file) {
    SvPlace place = sv_error_place(error);
    GString *text = g_string_new(NULL);
    if (file)
        g_string_append_printf(text, "%s:", file);
    if (place.line)
        g_string_append_printf(text, "%u:%u:", place.line, place.column);
    g_string_append_printf(text, "%s%s", text->len ? " " : "", error->message);
    return g_string_free(text, FALSE);
}
