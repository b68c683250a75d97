// Failures that a user can act on. An error in a file carries its line and column.
#pragma once

#include <glib.h>

#define SV_ERROR (sv_error_quark())
GQuark sv_error_quark(void);

typedef enum {
    SV_ERROR_INPUT,       // malformed or damaged
    SV_ERROR_UNSUPPORTED, // well formed, and refused by name
    SV_ERROR_LIMIT,       // too large
    SV_ERROR_USAGE,       // a bad option
    SV_ERROR_DEVICE,      // the GPU is missing or failed
    SV_ERROR_CHECK,       // an answer failed its check, which is a bug of ours
} SvErrorCode;

// Both count from 1. Line 0 means nowhere.
typedef struct {
    guint line, column;
} SvPlace;

// The place reached from `start` by reading `length` bytes of UTF-8.
SvPlace sv_place_after(SvPlace start, const char *text, gsize length);

// These set `error` and are FALSE, so that a caller can return them.
#define sv_fail(error, code, ...) sv_fail_at(error, code, (SvPlace){}, __VA_ARGS__)
#define sv_fail_at(...) (sv_error_set(__VA_ARGS__), FALSE)
void sv_error_set(GError **error, SvErrorCode code, SvPlace place, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

SvPlace sv_error_place(const GError *error);

// Moves an error of ours to `place`, and is FALSE.
gboolean sv_error_move(GError **error, SvPlace place);

// "file:line:column: what is wrong", less the parts that are not known. `file` may be NULL.
char *sv_error_describe(const GError *error, const char *file);
