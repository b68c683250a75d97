#include "engine/enps/splice.h"

#include <string.h>

typedef struct {
    SvEnpsSpan span;
    char *text;
} Splice;

static void clear_splice(gpointer splice) {
    g_free(((Splice *)splice)->text);
}

SvEnpsEdit sv_enps_edit(const char *text) {
    SvEnpsEdit edit = {text, g_array_new(FALSE, FALSE, sizeof(Splice))};
    g_array_set_clear_func(edit.splices, clear_splice);
    return edit;
}

void sv_enps_edit_clear(SvEnpsEdit *edit) {
    g_clear_pointer(&edit->splices, g_array_unref);
}

static int compare_splices(gconstpointer a, gconstpointer b) {
    SvEnpsSpan first = ((const Splice *)a)->span, second = ((const Splice *)b)->span;
    return first.begin != second.begin ? (first.begin > second.begin) - (first.begin < second.begin)
                                       : (first.end > second.end) - (first.end < second.end);
}

char *sv_enps_edit_finish(SvEnpsEdit *edit) {
    GString *out = g_string_new(NULL);
    guint32 copied = 0;
    g_array_sort(edit->splices, compare_splices);
    for (guint i = 0; i < edit->splices->len; i++) {
        const Splice *splice = &g_array_index(edit->splices, Splice, i);
        if (splice->span.begin > copied)
            g_string_append_len(out, edit->text + copied, splice->span.begin - copied);
        g_string_append(out, splice->text);
        copied = MAX(copied, splice->span.end);
    }
    return g_string_free(g_string_append(out, edit->text + copied), FALSE);
}

void sv_enps_replace(SvEnpsEdit *edit, SvEnpsSpan span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Splice splice = {span, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    g_array_append_val(edit->splices, splice);
}

static guint32 line_start(const char *text, guint32 offset) {
    while (offset && text[offset - 1] != '\n' && text[offset - 1] != '\r')
        offset--;
    return offset;
}

void sv_enps_add_item(SvEnpsEdit *edit, guint32 offset, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *item = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const char *text = edit->text, *line = text + line_start(text, offset);
    const char *first_break = strchr(text, '\n');
    const char *newline =
        first_break && first_break > text && first_break[-1] == '\r' ? "\r\n" : "\n";
    int indent = (int)strspn(line, " \t");
    gboolean opens = text[offset - 1] == '{';
    if (!opens && text[offset - 1] != ';')
        sv_enps_insert(edit, offset, ";");
    // A comment on the same line belongs to what is there already.
    guint32 next = offset + strspn(text + offset, " \t");
    if (text[next] == '#')
        offset = next + strcspn(text + next, "\r\n");
    g_auto(GStrv) lines = g_strsplit(item, "\n", -1);
    for (char **each = lines; *each; each++)
        sv_enps_insert(edit, offset, "%s%.*s%s%s", newline, **each ? indent : 0, line,
                       opens ? "    " : "", *each);
    if (opens && text[next] == '}')
        sv_enps_insert(edit, offset, "%s%.*s", newline, indent, line);
}

void sv_enps_remove_item(SvEnpsEdit *edit, SvEnpsSpan span) {
    const char *text = edit->text;
    guint32 start = line_start(text, span.begin), end = span.end + strspn(text + span.end, " \t\r");
    if (start + strspn(text + start, " \t") == span.begin && text[end] == '\n')
        span = (SvEnpsSpan){start, end + 1};
    sv_enps_replace(edit, span, "%s", "");
}

void sv_enps_remove_entry(SvEnpsEdit *edit, SvEnpsSpan span) {
    const char *text = edit->text;
    SvEnpsLexer after = sv_enps_lexer_at(text, (SvEnpsSpan){span.end, span.end});
    guint32 before = span.begin;
    while (text[before - 1] == ' ')
        before--;
    if (after.token.kind == ',') {
        SvEnpsSpan comma = after.token.span;
        comma.end += text[comma.end] == ' ';
        sv_enps_replace(edit, comma, "%s", "");
    } else if (text[before - 1] == ',') {
        span.begin = before - 1;
    }
    sv_enps_replace(edit, span, "%s", "");
    sv_enps_lexer_finish(&after, NULL);
}

SvEnpsLexer sv_enps_lexer_at(const char *text, SvEnpsSpan span) {
    SvEnpsLexer lexer = {text, span.end, .token.span.end = span.begin};
    sv_enps_next(&lexer);
    return lexer;
}

char *sv_enps_span_text(const char *text, SvEnpsSpan span) {
    GString *out = g_string_new(NULL);
    SvEnpsLexer lexer = sv_enps_lexer_at(text, span);
    while (lexer.token.kind != SV_ENPS_TOKEN_END && lexer.token.span.begin < span.end) {
        if (out->len && lexer.token.span.begin > lexer.read_end)
            g_string_append_c(out, ' ');
        SvEnpsSpan token = sv_enps_next(&lexer).span;
        g_string_append_len(out, text + token.begin, token.end - token.begin);
    }
    sv_enps_lexer_finish(&lexer, NULL);
    return g_string_free(out, FALSE);
}
