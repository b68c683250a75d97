// Changes to a text that leave the rest of it, comments and all, as it was.
#pragma once

#include "engine/enps/lexer.h"

typedef struct {
    const char *text;
    GArray *splices;
} SvEnpsEdit;

SvEnpsEdit sv_enps_edit(const char *text);
// Gives the new text.
char *sv_enps_edit_finish(SvEnpsEdit *edit);
void sv_enps_edit_clear(SvEnpsEdit *edit);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SvEnpsEdit, sv_enps_edit_clear)

// Spans and offsets are those of the old text, and may not overlap.
void sv_enps_replace(SvEnpsEdit *edit, SvEnpsSpan span, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
#define sv_enps_insert(edit, offset, ...) \
    sv_enps_replace(edit, ((SvEnpsSpan){offset, offset}), __VA_ARGS__)

// Adds an item after the item or the opening brace that ends at `offset`, on a line of its own.
void sv_enps_add_item(SvEnpsEdit *edit, guint32 offset, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
// Takes the line too, if nothing else is on it.
void sv_enps_remove_item(SvEnpsEdit *edit, SvEnpsSpan span);
// Takes a comma beside it too.
void sv_enps_remove_entry(SvEnpsEdit *edit, SvEnpsSpan span);

// The tokens of a span on one line, without its comments.
char *sv_enps_span_text(const char *text, SvEnpsSpan span);
// A lexer whose next token is the span's first. It reads on past the span's end.
SvEnpsLexer sv_enps_lexer_at(const char *text, SvEnpsSpan span);
