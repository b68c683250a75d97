#include "engine/enps/lexer.h"

#include <math.h>
#include <string.h>

enum { NO_BREAK_SPACE = 0xa0, MINUS_SIGN = 0x2212 };

static gunichar character_at(const char *at) {
    return (guchar)*at < 0x80 ? (gunichar)*at : g_utf8_get_char_validated(at, -1);
}

static gboolean is_name_character(const char *at) {
    if ((guchar)*at < 0x80)
        return g_ascii_isalnum(*at) || *at == '_';
    return g_unichar_validate(character_at(at)) && g_unichar_isalnum(character_at(at));
}

gboolean sv_enps_is_name(const char *text) {
    const char *at = text;
    while (is_name_character(at))
        at = g_utf8_next_char(at);
    return !*at && *text && !g_ascii_isdigit(*text);
}

static const char *pass_character(SvEnpsLexer *lexer, const char *at) {
    const char *next = g_utf8_next_char(at);
    lexer->column_zero += next - at - 1;
    return next;
}

static const char *pass_space(SvEnpsLexer *lexer, const char *at) {
    for (;;) {
        if (*at == '\n' || (*at == '\r' && at[1] != '\n')) {
            lexer->line++;
            lexer->column_zero = ++at - lexer->text;
        } else if (g_ascii_isspace(*at) || character_at(at) == NO_BREAK_SPACE) {
            at = pass_character(lexer, at);
        } else if (*at == '#') {
            at += strcspn(at, "\r\n");
        } else {
            return at;
        }
    }
}

static int pair_at(const char *at) {
    if (at[0] == '-' && at[1] == '>')
        return SV_ENPS_TOKEN_ARROW;
    switch (at[1] == '=' ? at[0] : 0) {
    case '=': return SV_ENPS_TOKEN_EQUAL;
    case '!': return SV_ENPS_TOKEN_UNEQUAL;
    case '<': return SV_ENPS_TOKEN_AT_MOST;
    case '>': return SV_ENPS_TOKEN_AT_LEAST;
    default: return 0;
    }
}

static const char *scan_number(SvEnpsLexer *lexer, const char *at) {
    char *end = (char *)at + 1;
    // One digit is the commonest number by far, and strtod would take 0x1 for hexadecimal.
    if (g_ascii_isdigit(*at) && !g_ascii_isdigit(*end) && !(*end && strchr(".eE", *end)))
        lexer->token.number = *at - '0';
    else
        lexer->token.number = g_ascii_strtod(at, &end);
    lexer->token.kind = SV_ENPS_TOKEN_NUMBER;
    if (!isfinite(lexer->token.number))
        sv_enps_refuse(lexer, lexer->token.place, "this number is too large");
    return end;
}

static const char *scan_string(SvEnpsLexer *lexer, const char *at) {
    const char *end = at + 1 + strcspn(at + 1, "\"\r\n");
    lexer->token.kind = SV_ENPS_TOKEN_STRING;
    if (*end != '"')
        sv_enps_refuse(lexer, lexer->token.place, "this quotation mark is not closed");
    return end + (*end == '"');
}

// Sets the token's kind and gives its end.
static const char *scan(SvEnpsLexer *lexer, const char *at) {
    SvEnpsToken *token = &lexer->token;
    if (!*at && (gsize)(at - lexer->text) >= lexer->length)
        return at;
    if (g_ascii_isdigit(*at) || (*at == '.' && g_ascii_isdigit(at[1])))
        return scan_number(lexer, at);
    if (*at == '"')
        return scan_string(lexer, at);
    if (is_name_character(at)) {
        token->kind = SV_ENPS_TOKEN_NAME;
        while (is_name_character(at))
            at = pass_character(lexer, at);
        return at;
    }
    if ((token->kind = pair_at(at)))
        return at + 2;
    gunichar character = character_at(at);
    if (character == MINUS_SIGN || g_ascii_isgraph(*at)) {
        token->kind = character == MINUS_SIGN ? '-' : *at;
        return pass_character(lexer, at);
    }
    if (g_unichar_validate(character))
        sv_enps_refuse(lexer, token->place, "the character U+%04X does not belong here", character);
    else
        sv_enps_refuse(lexer, token->place, "this text is not UTF-8");
    return at;
}

SvEnpsToken sv_enps_next(SvEnpsLexer *lexer) {
    SvEnpsToken read = lexer->token;
    if (lexer->error)
        return read;
    lexer->read_end = read.span.end;
    const char *at = pass_space(lexer, lexer->text + read.span.end);
    guint32 begin = at - lexer->text;
    lexer->token =
        (SvEnpsToken){SV_ENPS_TOKEN_END, {begin}, {lexer->line, begin - lexer->column_zero + 1}};
    lexer->token.span.end = scan(lexer, at) - lexer->text;
    return read;
}

SvEnpsLexer sv_enps_lexer(const char *text, gsize length) {
    SvEnpsLexer lexer = {text, length, .line = 1};
    sv_enps_next(&lexer);
    return lexer;
}

gboolean sv_enps_lexer_finish(SvEnpsLexer *lexer, GError **error) {
    if (!lexer->error)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&lexer->error));
    return FALSE;
}

gboolean sv_enps_accept(SvEnpsLexer *lexer, int kind) {
    if (lexer->token.kind != kind)
        return FALSE;
    sv_enps_next(lexer);
    return TRUE;
}

SvEnpsToken sv_enps_expect(SvEnpsLexer *lexer, int kind, const char *what) {
    if (lexer->token.kind != kind)
        sv_enps_refuse_token(lexer, what);
    return sv_enps_next(lexer);
}

SvEnpsToken sv_enps_expect_number(SvEnpsLexer *lexer) {
    SvEnpsToken first = lexer->token;
    gboolean is_negative = sv_enps_accept(lexer, '-') || sv_enps_accept(lexer, '~');
    if (!is_negative)
        sv_enps_accept(lexer, '+');
    SvEnpsToken digits = sv_enps_expect(lexer, SV_ENPS_TOKEN_NUMBER, "a number");
    return (SvEnpsToken){digits.kind,
                         {first.span.begin, digits.span.end},
                         first.place,
                         is_negative ? 0 - digits.number : digits.number};
}

gboolean sv_enps_continues_to(SvEnpsLexer *lexer, char closing) {
    if (lexer->token.kind == SV_ENPS_TOKEN_END)
        sv_enps_refuse_token(lexer, (char[]){'"', closing, '"', 0});
    return !lexer->error && !sv_enps_accept(lexer, closing);
}

gboolean sv_enps_token_is(const SvEnpsLexer *lexer, SvEnpsToken token, const char *word) {
    gsize length = token.span.end - token.span.begin;
    const char *text = lexer->text + token.span.begin;
    return token.kind == SV_ENPS_TOKEN_NAME && *text == *word && strlen(word) == length &&
           memcmp(text, word, length) == 0;
}

void sv_enps_refuse_with(SvEnpsLexer *lexer, SvPlace place, GError *error) {
    sv_error_move(&error, place);
    if (lexer->error)
        g_error_free(error);
    else
        lexer->error = error;
    lexer->token.kind = SV_ENPS_TOKEN_END;
}

void sv_enps_refuse(SvEnpsLexer *lexer, SvPlace place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    GError *error = NULL;
    sv_error_set(&error, SV_ERROR_INPUT, place, "%s", message);
    sv_enps_refuse_with(lexer, place, error);
}

void sv_enps_refuse_token(SvEnpsLexer *lexer, const char *expected) {
    SvEnpsToken found = lexer->token;
    if (found.kind == SV_ENPS_TOKEN_END)
        sv_enps_refuse(lexer, found.place, "expected %s, but the text ends", expected);
    else
        sv_enps_refuse(lexer, found.place, "expected %s, not \"%.*s\"", expected,
                       SV_ENPS_QUOTE(lexer, found));
}
