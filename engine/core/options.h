// Options are declared once, in a table that makes the flags, --help and the window's form. Their
// values live in a plain struct, in which each row knows its offset.
#pragma once

#include "engine/core/error.h"

typedef enum {
    SV_OPTION_FLAG,    // gboolean; one that is on by default has the flag --no-NAME
    SV_OPTION_CHOICE,  // an enum that counts the choices from 0
    SV_OPTION_INTEGER, // gint64
    SV_OPTION_REAL,    // double
} SvOptionType;

typedef enum {
    SV_OPTION_ADVANCED = 1 << 0,    // folded away in the form
    SV_OPTION_LIVE = 1 << 1,        // may change during a run
    SV_OPTION_WINDOW_ONLY = 1 << 2, // has no flag
} SvOptionTraits;

typedef struct {
    const char *name, *label;
} SvChoice;

typedef struct {
    const char *name, *label, *help;
    SvOptionType type;
    gsize offset;
    double initial, least, most;
    const SvChoice *choices; // ends with a NULL name
    const char *zero_means;  // for a number whose 0 is special, such as "No limit"
    SvOptionTraits traits;
} SvOption;

typedef struct {
    const SvOption *rows;
    gsize count;
    gsize struct_bytes;
} SvOptionTable;

#define SV_OPTION_TABLE(rows, Struct) {rows, G_N_ELEMENTS(rows), sizeof(Struct)}

void sv_options_reset(const SvOptionTable *table, void *values);
const SvOption *sv_options_find(const SvOptionTable *table, const char *name);

// Every type of option reads and writes as a double, so integers stay within 2^53.
double sv_option_get(const SvOption *option, const void *values);
void sv_option_set(const SvOption *option, void *values, double value);

// Reading gives the value, and parsing sets it.
gboolean sv_option_read(const SvOption *option, const char *text, double *value, GError **error);
gboolean sv_option_parse(const SvOption *option, void *values, const char *text, GError **error);
// The text that parses back to `value`.
char *sv_option_format(const SvOption *option, double value);
// The same for any number.
char *sv_format_real(double value);
// The values that are not the defaults, as "name=value name=value". Reading skips, and is FALSE
// for, any that is not valid.
char *sv_options_write_all(const SvOptionTable *table, const void *values);
gboolean sv_options_read_all(const SvOptionTable *table, void *values, const char *text);

// What a value looks like: "auto|cpu|gpu", "N" or "X".
char *sv_option_placeholder(const SvOption *option);
