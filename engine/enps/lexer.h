// The tokens of .pep and .arena files. The first failure sticks, and from then on every token is
// the end, so a parser need only ask when it is done.
#pragma once

#include "engine/core/error.h"

// Bytes of a text.
typedef struct {
    guint32 begin, end;
} SvEnpsSpan;

// Any other token of one character is that character.
enum {
    SV_ENPS_TOKEN_END = 256,
    SV_ENPS_TOKEN_NAME,
    SV_ENPS_TOKEN_NUMBER,
    SV_ENPS_TOKEN_STRING,
    SV_ENPS_TOKEN_ARROW,
    SV_ENPS_TOKEN_EQUAL,
    SV_ENPS_TOKEN_UNEQUAL,
    SV_ENPS_TOKEN_AT_MOST,
    SV_ENPS_TOKEN_AT_LEAST,
};

typedef struct {
    int kind;
    SvEnpsSpan span;
    SvPlace place;
    double number;
} SvEnpsToken;

typedef struct {
    const char *text;
    gsize length;
    SvEnpsToken token; // the next to be read
    guint32 read_end;  // of the last one read
    guint line;
    guint32 column_zero; // the line's start, moved on by its characters' extra bytes
    GError *error;
} SvEnpsLexer;

// A NUL must follow the text.
SvEnpsLexer sv_enps_lexer(const char *text, gsize length);
// Hands over the failure, if there was one.
gboolean sv_enps_lexer_finish(SvEnpsLexer *lexer, GError **error);

SvEnpsToken sv_enps_next(SvEnpsLexer *lexer);
gboolean sv_enps_accept(SvEnpsLexer *lexer, int kind);
// `what` completes "expected ...".
SvEnpsToken sv_enps_expect(SvEnpsLexer *lexer, int kind, const char *what);
// A number, with its sign.
SvEnpsToken sv_enps_expect_number(SvEnpsLexer *lexer);
// Whether a list goes on. If not, its closing token is read.
gboolean sv_enps_continues_to(SvEnpsLexer *lexer, char closing);

gboolean sv_enps_token_is(const SvEnpsLexer *lexer, SvEnpsToken token, const char *word);
// The two arguments of "%.*s".
#define SV_ENPS_QUOTE(lexer, token) \
    (int)MIN((token).span.end - (token).span.begin, 80), (lexer)->text + (token).span.begin

void sv_enps_refuse(SvEnpsLexer *lexer, SvPlace place, const char *format, ...) G_GNUC_PRINTF(3, 4);
void sv_enps_refuse_token(SvEnpsLexer *lexer, const char *expected);
// Takes over an error from elsewhere.
void sv_enps_refuse_with(SvEnpsLexer *lexer, SvPlace place, GError *error);

gboolean sv_enps_is_name(const char *text);
