#include "engine/core/options.h"

#include <math.h>
#include <string.h>

void sv_options_reset(const SvOptionTable *table, void *values) {
    memset(values, 0, table->struct_bytes);
    for (gsize i = 0; i < table->count; i++)
        sv_option_set(&table->rows[i], values, table->rows[i].initial);
}

const SvOption *sv_options_find(const SvOptionTable *table, const char *name) {
    for (gsize i = 0; i < table->count; i++)
        if (g_str_equal(table->rows[i].name, name))
            return &table->rows[i];
    return NULL;
}

double sv_option_get(const SvOption *option, const void *values) {
    switch (option->type) {
    case SV_OPTION_INTEGER: return (double)G_STRUCT_MEMBER(const gint64, values, option->offset);
    case SV_OPTION_REAL: return G_STRUCT_MEMBER(const double, values, option->offset);
    default: return G_STRUCT_MEMBER(const int, values, option->offset);
    }
}

void sv_option_set(const SvOption *option, void *values, double value) {
    switch (option->type) {
    case SV_OPTION_INTEGER: G_STRUCT_MEMBER(gint64, values, option->offset) = (gint64)value; break;
    case SV_OPTION_REAL: G_STRUCT_MEMBER(double, values, option->offset) = value; break;
    default: G_STRUCT_MEMBER(int, values, option->offset) = (int)value;
    }
}

static const SvChoice *choices_of(const SvOption *option) {
    static const SvChoice no_and_yes[] = {{"no"}, {"yes"}, {NULL}};
    return option->type == SV_OPTION_FLAG ? no_and_yes : option->choices;
}

static gboolean read_choice(const SvOption *option, const char *text, double *value,
                            GError **error) {
    const SvChoice *choices = choices_of(option);
    for (int i = 0; choices[i].name; i++) {
        if (g_ascii_strcasecmp(choices[i].name, text) == 0) {
            *value = i;
            return TRUE;
        }
    }
    g_autofree char *names = sv_option_placeholder(option);
    return sv_fail(error, SV_ERROR_USAGE, "--%s takes %s, not \"%s\"", option->name, names, text);
}

gboolean sv_option_read(const SvOption *option, const char *text, double *value, GError **error) {
    if (choices_of(option))
        return read_choice(option, text, value, error);
    char *end;
    *value = g_ascii_strtod(text, &end);
    gboolean whole = option->type == SV_OPTION_INTEGER;
    if (end > text && !*end && *value >= option->least && *value <= option->most &&
        (!whole || *value == floor(*value)))
        return TRUE;
    g_autofree char *least = sv_option_format(option, option->least);
    g_autofree char *most = sv_option_format(option, option->most);
    return sv_fail(error, SV_ERROR_USAGE, "--%s takes a %snumber from %s to %s, not \"%s\"",
                   option->name, whole ? "whole " : "", least, most, text);
}

gboolean sv_option_parse(const SvOption *option, void *values, const char *text, GError **error) {
    double value;
    if (!sv_option_read(option, text, &value, error))
        return FALSE;
    sv_option_set(option, values, value);
    return TRUE;
}

char *sv_format_real(double value) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits, "%.15g", value);
    return g_strdup(g_ascii_strtod(digits, NULL) == value
                        ? digits
                        : g_ascii_dtostr(digits, sizeof digits, value));
}

char *sv_option_format(const SvOption *option, double value) {
    if (choices_of(option))
        return g_strdup(choices_of(option)[(int)value].name);
    return option->type == SV_OPTION_INTEGER ? g_strdup_printf("%.0f", value)
                                             : sv_format_real(value);
}

char *sv_options_write_all(const SvOptionTable *table, const void *values) {
    GString *text = g_string_new(NULL);
    for (const SvOption *option = table->rows; option < table->rows + table->count; option++) {
        double value = sv_option_get(option, values);
        g_autofree char *shown = sv_option_format(option, value);
        if (value != option->initial)
            g_string_append_printf(text, "%s%s=%s", text->len ? " " : "", option->name, shown);
    }
    return g_string_free(text, FALSE);
}

gboolean sv_options_read_all(const SvOptionTable *table, void *values, const char *text) {
    g_auto(GStrv) words = g_strsplit_set(text ? text : "", " =", -1);
    gboolean is_whole = TRUE;
    for (char **pair = words; pair[0] && pair[1]; pair += 2) {
        const SvOption *option = sv_options_find(table, pair[0]);
        is_whole &= option && sv_option_parse(option, values, pair[1], NULL);
    }
    return is_whole;
}

char *sv_option_placeholder(const SvOption *option) {
    if (!choices_of(option))
        return g_strdup(option->type == SV_OPTION_INTEGER ? "N" : "X");
    GString *names = g_string_new(NULL);
    for (const SvChoice *choice = choices_of(option); choice->name; choice++)
        g_string_append_printf(names, "%s%s", names->len ? "|" : "", choice->name);
    return g_string_free(names, FALSE);
}
