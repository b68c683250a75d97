#include "engine/bonds/lines.h"

static gboolean is_blank(char character) {
    return (guchar)character <= ' ';
}

SvSpan sv_span_trim(SvSpan span) {
    while (span.start < span.end && is_blank(*span.start))
        span.start++;
    while (span.start < span.end && is_blank(span.end[-1]))
        span.end--;
    return span;
}

SvSpan sv_span_take_word(SvSpan *words) {
    const char *at = words->start, *end = words->end;
    while (at < end && is_blank(*at))
        at++;
    const char *start = at;
    while (at < end && !is_blank(*at))
        at++;
    words->start = at;
    return (SvSpan){start, at};
}

void sv_span_copy(SvSpan span, char *buffer, gsize size) {
    gsize length = MIN(sv_span_length(span), size - 1);
    memcpy(buffer, span.start, length);
    buffer[length] = '\0';
}

// Exponents as C, Fortran and Mathematica write them.
static gboolean to_real_slowly(SvSpan span, double *value) {
    char text[64], *end;
    sv_span_copy(span, text, sizeof text);
    char *power = strstr(text, "*^");
    if (power)
        memmove(power, power + 1, strlen(power));
    *value = g_ascii_strtod(g_strdelimit(text, "dD^", 'e'), &end);
    return end > text && !*end && sv_span_length(span) < sizeof text && isfinite(*value);
}

// Up to 15 plain digits divide exactly as strtod would round them, at a tenth of its cost.
gboolean sv_span_to_real(SvSpan span, double *value) {
    static const double powers[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    gboolean is_negative = span.start < span.end && *span.start == '-';
    const char *at = span.start + is_negative, *point = NULL;
    guint64 digits = 0;
    for (; at < span.end; at++) {
        if ((guint)(*at - '0') < 10)
            digits = digits * 10 + (*at - '0');
        else if (*at == '.' && !point)
            point = at;
        else
            break;
    }
    gsize count = at - span.start - is_negative - (point != NULL);
    if (at < span.end || count == 0 || count >= G_N_ELEMENTS(powers))
        return to_real_slowly(span, value);
    *value = (is_negative ? -1 : 1) * (double)(gint64)digits / powers[point ? at - point - 1 : 0];
    return TRUE;
}

gboolean sv_span_to_integer(SvSpan span, int *value) {
    double real;
    if (!sv_span_to_real(span, &real) || fabs(real) > G_MAXINT || real != (int)real)
        return FALSE;
    *value = (int)real;
    return TRUE;
}

guint sv_span_to_element(SvSpan span, guint16 *isotope) {
    int number;
    *isotope = 0;
    if (sv_span_length(span) && g_ascii_isdigit(*span.start))
        return sv_span_to_integer(span, &number) && number < SV_ELEMENT_COUNT ? number : 0;
    guint element = sv_element_find(span.start, sv_span_length(span));
    if (!element)
        *isotope = sv_span_is(span, "D") ? 2 : sv_span_is(span, "T") ? 3 : 0;
    return *isotope ? SV_H : element;
}

gboolean sv_lines_next(SvLines *lines) {
    if (lines->rest.start == lines->rest.end)
        return FALSE;
    const char *start = lines->rest.start, *end = memchr(start, '\n', sv_span_length(lines->rest));
    lines->rest.start = end ? end + 1 : lines->rest.end;
    end = end ? end : lines->rest.end;
    while (end > start && end[-1] == '\r')
        end--;
    lines->line = lines->words = (SvSpan){start, end};
    lines->number++;
    return TRUE;
}

gboolean sv_lines_need(SvLines *lines, const char *what) {
    return sv_lines_next(lines) ||
           sv_fail_at(lines->error, SV_ERROR_INPUT, ((SvPlace){MAX(lines->number, 1), 1}),
                      "the record ends before %s", what);
}

SvSpan sv_lines_columns(const SvLines *lines, gsize first, gsize width) {
    gsize length = sv_span_length(lines->line);
    const char *start = lines->line.start;
    return sv_span_trim(
        (SvSpan){start + MIN(first - 1, length), start + MIN(first - 1 + width, length)});
}

static SvPlace place_of(const SvLines *lines, SvSpan span) {
    gboolean is_inside = span.start >= lines->line.start && span.start <= lines->line.end;
    return sv_place_after((SvPlace){lines->number, 1}, lines->line.start,
                          is_inside ? span.start - lines->line.start : 0);
}

static char *quote(SvSpan span) {
    enum { MOST_QUOTED = 40 };
    g_autofree char *text =
        g_utf8_make_valid(span.start, (gssize)MIN(sv_span_length(span), MOST_QUOTED));
    return *text ? g_strdup_printf("\"%s\"", text) : g_strdup("nothing");
}

gboolean sv_lines_fail(const SvLines *lines, SvSpan span, const char *expected) {
    g_autofree char *found = quote(span);
    return sv_fail_at(lines->error, SV_ERROR_INPUT, place_of(lines, span),
                      "expected %s, but found %s", expected, found);
}

gboolean sv_lines_refuse(const SvLines *lines, SvSpan span, const char *feature) {
    g_autofree char *found = quote(span);
    return sv_fail_at(lines->error, SV_ERROR_UNSUPPORTED, place_of(lines, span),
                      "%s are not supported: %s", feature, found);
}

gboolean sv_lines_integer(const SvLines *lines, SvSpan span, int least, int most, const char *what,
                          int *value) {
    if (sv_span_to_integer(span, value) && *value >= least && *value <= most)
        return TRUE;
    g_autofree char *expected = g_strdup_printf("%s from %d to %d", what, least, most);
    return sv_lines_fail(lines, span, expected);
}

// Also as it is pasted from a paper or a table: with a typeset minus, a decimal comma, or a comma
// after it.
static gboolean to_coordinate(SvSpan span, double *value) {
    if (sv_span_to_real(span, value))
        return TRUE;
    g_autoptr(GString) text = g_string_new_len(span.start, (gssize)MIN(sv_span_length(span), 100));
    if (g_str_has_suffix(text->str, ","))
        g_string_truncate(text, text->len - 1);
    g_string_replace(text, "\u2212", "-", 1);
    g_string_replace(text, ",", ".", 1);
    return sv_span_to_real((SvSpan){text->str, text->str + text->len}, value);
}

gboolean sv_lines_add_atom(const SvLines *lines, SvMolecule *molecule, guint element,
                           const SvSpan *coordinates) {
    SvVector position;
    if (molecule->atom_count == SV_MOST_ATOMS)
        return sv_fail_at(lines->error, SV_ERROR_LIMIT, place_of(lines, lines->line),
                          "there are more than %d atoms, which is the limit", SV_MOST_ATOMS);
    for (int axis = 0; axis < 3; axis++) {
        if (!to_coordinate(coordinates[axis], &position.axis[axis]))
            return sv_lines_fail(lines, coordinates[axis], "a coordinate such as -1.25");
        if (fabs(position.axis[axis]) > SV_MOST_COORDINATE)
            return sv_lines_fail(lines, coordinates[axis],
                                 "a coordinate within a million angstroms");
    }
    sv_molecule_add_atom(molecule, element, position);
    return TRUE;
}
