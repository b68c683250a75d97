// A job's journal, and how it is written as a command and as a run record.
#include "engine/core/journal.h"

#include "engine/core/output.h"

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

static const SvChoice backends[] = {
    {"auto", N_("Automatic")}, {"cpu", N_("CPU")}, {"gpu", N_("GPU")}, {NULL}};

static const SvOption common_rows[] = {
    {"backend", N_("Run On"),
     N_("Where to run; auto starts on the CPU and adds the GPU when that pays"), SV_OPTION_CHOICE,
     offsetof(SvJobOptions, backend), .choices = backends},
    {"threads", N_("CPU Threads"), N_("How many CPU threads to use"), SV_OPTION_INTEGER,
     offsetof(SvJobOptions, threads), .most = 1024, .zero_means = N_("All")},
    {"seed", N_("Seed"), N_("Where the random numbers start"), SV_OPTION_INTEGER,
     offsetof(SvJobOptions, seed), .initial = 1, .most = G_MAXUINT32, .traits = SV_OPTION_ADVANCED},
    {"timeout", N_("Time Limit"), N_("Stop after this many seconds"), SV_OPTION_REAL,
     offsetof(SvJobOptions, timeout), .most = 1e9, .zero_means = N_("None"),
     .traits = SV_OPTION_ADVANCED},
};

const SvOptionTable sv_job_option_table = SV_OPTION_TABLE(common_rows, SvJobOptions);

gboolean sv_change_parse(const SvOptionTable *table, const char *text, SvChange *change,
                         GError **error) {
    const char *colon = strchr(text, ':'), *sign = strrchr(text, '=');
    g_autofree char *work = colon ? g_strndup(text, colon - text) : NULL;
    if (!work || !sign || sign <= colon + 1 ||
        !g_ascii_string_to_unsigned(work, 10, 0, G_MAXINT64, &change->work, NULL))
        return sv_fail(error, SV_ERROR_USAGE, "--change takes AFTER:NAME=VALUE, not \"%s\"", text);
    g_autofree char *name = g_strndup(colon + 1, sign - colon - 1);
    const SvOption *option = table ? sv_options_find(table, name) : NULL;
    gboolean is_live =
        option && (option->traits & (SV_OPTION_LIVE | SV_OPTION_WINDOW_ONLY)) == SV_OPTION_LIVE;
    change->name = g_intern_string(name);
    change->option = is_live ? option : NULL;
    if (is_live)
        return sv_option_read(option, sign + 1, &change->value, error);
    char *end;
    change->value = g_ascii_strtod(sign + 1, &end);
    return (end > sign + 1 && !*end && isfinite(change->value)) ||
           sv_fail(error, SV_ERROR_USAGE, "--change: \"%s\" is not a number", sign + 1);
}

SvJournal *sv_journal_new(const SvOptionTable *table, gconstpointer options,
                          const SvJobOptions *common) {
    SvJournal journal = {table,
                         g_memdup2(options, table->struct_bytes),
                         *common,
                         g_array_new(FALSE, FALSE, sizeof(SvChange)),
                         .unit = "steps",
                         .scores = g_array_new(FALSE, FALSE, sizeof(SvScore)),
                         .outcome = SV_OUTCOME_STOPPED};
    return g_memdup2(&journal, sizeof journal);
}

SvJournal *sv_journal_copy(const SvJournal *journal) {
    SvJournal *copy = g_memdup2(journal, sizeof *journal);
    copy->options = g_memdup2(journal->options, journal->table->struct_bytes);
    copy->changes = g_array_copy(journal->changes);
    copy->scores = g_array_copy(journal->scores);
    return copy;
}

void sv_journal_free(SvJournal *journal) {
    g_free(journal->options);
    g_array_unref(journal->changes);
    g_array_unref(journal->scores);
    g_free(journal);
}

void sv_command_add(GString *command, const char *word) {
    static const char plain[] = G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-_.,:=/+";
    g_autofree char *quoted = !*word || word[strspn(word, plain)] ? g_shell_quote(word) : NULL;
    g_string_append_printf(command, "%s%s", command->len ? " " : "", quoted ? quoted : word);
}

void sv_command_add_option(GString *command, const SvOption *option, double value) {
    g_autofree char *text = sv_option_format(option, value);
    if (option->type != SV_OPTION_FLAG)
        g_string_append_printf(command, " --%s %s", option->name, text);
    else if (value != option->initial)
        g_string_append_printf(command, " --%s%s", value ? "" : "no-", option->name);
}

static void add_table(GString *command, const SvOptionTable *table, gconstpointer values) {
    for (const SvOption *option = table->rows; option < table->rows + table->count; option++) {
        double value = sv_option_get(option, values);
        if (!(option->traits & SV_OPTION_WINDOW_ONLY) &&
            (value != option->initial || g_str_equal(option->name, "seed")))
            sv_command_add_option(command, option, value);
    }
}

static char *format_value(const SvChange *change) {
    return change->option ? sv_option_format(change->option, change->value)
                          : sv_format_real(change->value);
}

void sv_command_add_journal(GString *command, const SvJournal *journal) {
    add_table(command, journal->table, journal->options);
    add_table(command, &sv_job_option_table, &journal->common);
    for (guint i = 0; i < journal->changes->len; i++) {
        const SvChange *change = &g_array_index(journal->changes, SvChange, i);
        g_autofree char *value = format_value(change);
        g_autofree char *text =
            g_strdup_printf("%" G_GUINT64_FORMAT ":%s=%s", change->work, change->name, value);
        sv_command_add(g_string_append(command, " --change"), text);
    }
}

static void append_value(GString *out, const SvOption *option, double value) {
    g_autofree char *text = option ? sv_option_format(option, value) : sv_format_real(value);
    if (option && option->type == SV_OPTION_CHOICE)
        sv_append_json_text(out, text);
    else if (option && option->type == SV_OPTION_FLAG)
        g_string_append(out, value ? "true" : "false");
    else
        g_string_append(out, text);
}

static void append_options(GString *out, const SvOptionTable *table, gconstpointer values) {
    for (const SvOption *option = table->rows; option < table->rows + table->count; option++) {
        g_string_append_printf(out, "%s\n    \"%s\": ", g_str_has_suffix(out->str, "{") ? "" : ",",
                               option->name);
        append_value(out, option, sv_option_get(option, values));
    }
}

static void append_changes(GString *out, const GArray *changes) {
    for (guint i = 0; i < changes->len; i++) {
        const SvChange *change = &g_array_index(changes, SvChange, i);
        g_string_append_printf(out, "%s\n    {\"after\": %" G_GUINT64_FORMAT ", \"name\": ",
                               i ? "," : "", change->work);
        sv_append_json_text(out, change->name);
        append_value(g_string_append(out, ", \"value\": "), change->option, change->value);
        g_string_append_c(out, '}');
    }
}

char *sv_journal_record(const SvJournal *journal, const char *command) {
    static const char *const outcomes[] = {"done", "stopped", "failed"};
    GString *out = g_string_new("{\n  \"version\": \"" SV_VERSION "\",\n  \"command\": ");
    sv_append_json_text(out, command);
    g_string_append_printf(out, ",\n  \"seed\": %" G_GINT64_FORMAT ",\n  \"options\": {",
                           journal->common.seed);
    append_options(out, journal->table, journal->options);
    append_options(out, &sv_job_option_table, &journal->common);
    append_changes(g_string_append(out, "\n  },\n  \"changes\": ["), journal->changes);
    g_autofree char *seconds = sv_format_real(round(journal->seconds * 1e6) / 1e6);
    g_string_append_printf(out,
                           "],\n  \"outcome\": \"%s\",\n  \"work\": %" G_GUINT64_FORMAT
                           ",\n  \"unit\": \"%s\",\n  \"seconds\": %s,\n  \"device\": \"%s\"\n}\n",
                           outcomes[journal->outcome], journal->work, journal->unit, seconds,
                           journal->used_gpu ? "gpu" : "cpu");
    return g_string_free(out, FALSE);
}
