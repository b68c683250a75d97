// Reading an experiment's design, and counting through its settings.
#include "engine/core/design.h"

#include <math.h>
#include <string.h>

static void clear_axis(gpointer axis) {
    g_array_unref(((SvAxis *)axis)->values);
}

static void clear_design(gpointer design) {
    g_array_unref(((SvDesign *)design)->axes);
}

SvDesign *sv_design_ref(const SvDesign *design) {
    return g_atomic_rc_box_acquire((gpointer)design);
}

void sv_design_unref(SvDesign *design) {
    g_atomic_rc_box_release_full(design, clear_design);
}

// Runs differ by their seeds already, and the time limit is the whole experiment's.
gboolean sv_design_can_vary(const SvOption *option) {
    return !(option->traits & SV_OPTION_WINDOW_ONLY) &&
           option != sv_options_find(&sv_job_option_table, "seed") &&
           option != sv_options_find(&sv_job_option_table, "timeout");
}

static gboolean read_range(SvAxis *axis, char **parts, GError **error) {
    double from, to;
    guint64 count;
    if (!sv_option_read(axis->option, g_strstrip(parts[0]), &from, error) ||
        !sv_option_read(axis->option, g_strstrip(parts[1]), &to, error))
        return FALSE;
    if (!g_ascii_string_to_unsigned(g_strstrip(parts[2]), 10, 2, SV_MOST_SETTINGS, &count, NULL))
        return sv_fail(error, SV_ERROR_USAGE, "a range is FROM:TO:COUNT, with from 2 to %d values",
                       SV_MOST_SETTINGS);
    for (guint i = 0; i < count; i++) {
        // Twelve digits, so that a step of 0.05 gives 0.15 and not 0.15000000000000002.
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(digits, sizeof digits, "%.12g", from + (to - from) * i / (count - 1));
        double value = g_ascii_strtod(digits, NULL);
        value = axis->option->type == SV_OPTION_REAL ? value : round(value);
        if (!i || value != g_array_index(axis->values, double, axis->values->len - 1))
            g_array_append_val(axis->values, value);
    }
    return TRUE;
}

static gboolean read_values(SvAxis *axis, const char *text, GError **error) {
    g_auto(GStrv) range = g_strsplit(text, ":", -1);
    if (g_strv_length(range) == 3)
        return read_range(axis, range, error);
    g_auto(GStrv) words = g_strsplit(text, ",", -1);
    for (char **word = words; *word; word++) {
        double value;
        if (!sv_option_read(axis->option, g_strstrip(*word), &value, error))
            return FALSE;
        g_array_append_val(axis->values, value);
    }
    return *words || sv_fail(error, SV_ERROR_USAGE, "give some values for %s", axis->option->name);
}

static gboolean add_axis(SvDesign *design, const char *text, GError **error) {
    g_auto(GStrv) parts = g_strsplit(text, "=", 2);
    if (g_strv_length(parts) != 2)
        return sv_fail(error, SV_ERROR_USAGE, "--vary takes OPTION=A,B,..., not \"%s\"", text);
    const SvOption *own = sv_options_find(design->table, g_strstrip(parts[0]));
    SvAxis axis = {own ? own : sv_options_find(&sv_job_option_table, parts[0]), !own};
    if (!axis.option || !sv_design_can_vary(axis.option))
        return sv_fail(error, SV_ERROR_USAGE, "there is no option \"%s\" to vary", parts[0]);
    for (guint i = 0; i < design->axes->len; i++)
        if (sv_design_axis(design, i)->option == axis.option)
            return sv_fail(error, SV_ERROR_USAGE, "%s is varied twice", parts[0]);
    guint64 settings = sv_design_setting_count(design);
    axis.values = g_array_new(FALSE, FALSE, sizeof(double));
    g_array_append_val(design->axes, axis);
    return read_values(&axis, parts[1], error) &&
           (settings * axis.values->len <= SV_MOST_SETTINGS ||
            sv_fail(error, SV_ERROR_USAGE, "an experiment has at most %d settings",
                    SV_MOST_SETTINGS));
}

static gboolean read_budget(SvDesign *design, const char *text, GError **error) {
    char *end;
    double amount = g_ascii_strtod(text, &end);
    const char *unit = end + strspn(end, " ");
    if (amount > 0 && amount <= 1e18 && (g_str_equal(unit, "s") || g_str_equal(unit, "ms")))
        design->most_seconds = *unit == 'm' ? amount / 1000 : amount;
    else if (amount >= 1 && amount <= 1e18 && amount == floor(amount) && !*unit)
        design->most_work = (guint64)amount;
    else
        return sv_fail(error, SV_ERROR_USAGE,
                       "a budget is an amount of work such as 2000, or a time such as 1.5s or "
                       "20ms, not \"%s\"",
                       text);
    return TRUE;
}

SvDesign *sv_design_new(const SvOptionTable *table, gint64 runs, const char *const *varied,
                        const char *budget, GError **error) {
    g_autoptr(SvDesign) design = g_atomic_rc_box_new0(SvDesign);
    *design = (SvDesign){table, g_array_new(FALSE, FALSE, sizeof(SvAxis)), (guint)runs};
    g_array_set_clear_func(design->axes, clear_axis);
    for (; varied && *varied; varied++)
        if (!add_axis(design, *varied, error))
            return NULL;
    if (runs < 1 || runs > SV_MOST_TRIALS / sv_design_setting_count(design)) {
        sv_error_set(error, SV_ERROR_USAGE, (SvPlace){},
                     "an experiment has from 1 to %d runs in all", SV_MOST_TRIALS);
        return NULL;
    }
    return !budget || read_budget(design, budget, error) ? g_steal_pointer(&design) : NULL;
}

guint sv_design_setting_count(const SvDesign *design) {
    guint count = 1;
    for (guint i = 0; i < design->axes->len; i++)
        count *= sv_design_axis(design, i)->values->len;
    return count;
}

guint sv_design_trial_count(const SvDesign *design) {
    return design->runs * sv_design_setting_count(design);
}

double sv_design_value(const SvDesign *design, guint setting, guint axis) {
    for (guint later = axis + 1; later < design->axes->len; later++)
        setting /= sv_design_axis(design, later)->values->len;
    const GArray *values = sv_design_axis(design, axis)->values;
    return g_array_index(values, double, setting % values->len);
}

void sv_design_apply(const SvDesign *design, guint setting, SvJobOptions *common,
                     gpointer options) {
    for (guint i = 0; i < design->axes->len; i++) {
        const SvAxis *axis = sv_design_axis(design, i);
        sv_option_set(axis->option, axis->is_common ? (gpointer)common : options,
                      sv_design_value(design, setting, i));
    }
}

char *sv_design_describe(const SvDesign *design, guint setting, gboolean with_names) {
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < design->axes->len; i++) {
        const SvOption *option = sv_design_axis(design, i)->option;
        g_autofree char *value = sv_option_format(option, sv_design_value(design, setting, i));
        if (with_names)
            g_string_append_printf(text, "%s%s=%s", i ? " " : "", option->name, value);
        else
            g_string_append_printf(text, "%s%s", i ? ", " : "", value);
    }
    return g_string_free(text, FALSE);
}

void sv_command_add_design(GString *command, const SvDesign *design) {
    g_string_append_printf(command, " --runs %u", design->runs);
    for (guint i = 0; i < design->axes->len; i++) {
        const SvAxis *axis = sv_design_axis(design, i);
        g_string_append_printf(command, " --vary %s", axis->option->name);
        for (guint v = 0; v < axis->values->len; v++) {
            g_autofree char *value =
                sv_option_format(axis->option, g_array_index(axis->values, double, v));
            g_string_append_printf(command, "%c%s", v ? ',' : '=', value);
        }
    }
    g_autofree char *seconds = sv_format_real(design->most_seconds);
    if (design->most_work)
        g_string_append_printf(command, " --budget %" G_GUINT64_FORMAT, design->most_work);
    else if (design->most_seconds)
        g_string_append_printf(command, " --budget %ss", seconds);
}
