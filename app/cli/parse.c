// Options tables as command-line flags.
#include "app/cli/cli.h"

#include "kernels/runtime/device.h"

typedef struct {
    const SvOption *option;
    void *values;
    char *text;     // as given
    gboolean given; // for a flag
} Binding;

typedef struct {
    GOptionGroup *group;
    GPtrArray *bindings, *strings;
} Flags;

static void free_binding(gpointer data) {
    g_free(((Binding *)data)->text);
    g_free(data);
}

static char *keep(Flags *flags, char *text) {
    g_ptr_array_add(flags->strings, text);
    return text;
}

static char *describe(const SvOption *option) {
    g_autofree char *initial = option->zero_means && option->initial == 0
                                   ? g_ascii_strdown(option->zero_means, -1)
                                   : sv_option_format(option, option->initial);
    return g_strdup_printf("%s (default: %s)", option->help, initial);
}

static void add_table(Flags *flags, const SvOptionTable *table, void *values) {
    sv_options_reset(table, values);
    for (const SvOption *option = table->rows; option < table->rows + table->count; option++) {
        if (option->traits & SV_OPTION_WINDOW_ONLY)
            continue;
        Binding *binding = g_new0(Binding, 1);
        *binding = (Binding){option, values};
        g_ptr_array_add(flags->bindings, binding);
        GOptionEntry entries[2] = {
            {option->name, .arg_data = &binding->given, .description = option->help}};
        if (option->type != SV_OPTION_FLAG) {
            entries[0] = (GOptionEntry){
                option->name, .arg = G_OPTION_ARG_FILENAME, .arg_data = &binding->text,
                .description = keep(flags, describe(option)),
                .arg_description = keep(flags, sv_option_placeholder(option))};
        } else if (option->initial != 0) {
            entries[0].long_name = keep(flags, g_strconcat("no-", option->name, NULL));
            entries[0].description = keep(flags, g_strconcat("Turn off: ", option->help, NULL));
        }
        g_option_group_add_entries(flags->group, entries);
    }
}

static gboolean apply_bindings(const GPtrArray *bindings, GError **error) {
    for (guint i = 0; i < bindings->len; i++) {
        const Binding *binding = bindings->pdata[i];
        if (binding->given)
            sv_option_set(binding->option, binding->values, binding->option->initial == 0);
        if (binding->text &&
            !sv_option_parse(binding->option, binding->values, binding->text, error))
            return FALSE;
    }
    return TRUE;
}

typedef struct {
    gint64 runs;
    char **varied, *budget, **changes;
} Series;

static void clear_series(Series *series) {
    g_strfreev(series->varied);
    g_strfreev(series->changes);
    g_free(series->budget);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Series, clear_series)

static void add_series(Flags *flags, SvCli *cli, Series *series) {
    const GOptionEntry entries[] = {
        {"runs", 0, 0, G_OPTION_ARG_INT64, &series->runs,
         "Run N times, from one seed after another, and write a row of CSV for each run", "N"},
        {"vary", 0, 0, G_OPTION_ARG_STRING_ARRAY, &series->varied,
         "Do so with each of these values, or of FROM:TO:COUNT; several make a grid",
         "OPTION=A,B,..."},
        {"budget", 0, 0, G_OPTION_ARG_STRING, &series->budget,
         "What each of those runs may spend: the method's own steps, or a time such as 1.5s",
         "AMOUNT"},
        {"summary", 0, 0, G_OPTION_ARG_NONE, &cli->summarises,
         "Write a row of statistics for each setting, and not one for each run"},
        {"change", 0, 0, G_OPTION_ARG_STRING_ARRAY, &series->changes,
         "Change an option or a variable in mid-run, after so many steps", "AFTER:NAME=VALUE"},
        {"run-record", 0, 0, G_OPTION_ARG_FILENAME, &cli->record_path,
         "Also write, as JSON, all that it takes to repeat this run", "FILE"},
        {NULL},
    };
    g_option_group_add_entries(flags->group, entries);
}

static gboolean apply_series(SvCli *cli, const SvOptionTable *table, const Series *series,
                             GError **error) {
    cli->changes = g_array_new(FALSE, FALSE, sizeof(SvChange));
    for (char **text = series->changes; text && *text; text++) {
        SvChange change;
        if (!sv_change_parse(table, *text, &change, error))
            return FALSE;
        g_array_append_val(cli->changes, change);
    }
    if (series->runs == G_MININT64 && !series->varied)
        return (!series->budget && !cli->summarises) ||
               sv_fail(error, SV_ERROR_USAGE, "--budget and --summary go with --runs or --vary");
    if (series->changes)
        return sv_fail(error, SV_ERROR_USAGE, "--change is for a single run");
    cli->design = sv_design_new(table, series->runs == G_MININT64 ? 1 : series->runs,
                                (const char *const *)series->varied, series->budget, error);
    return cli->design != NULL;
}

// As it was typed, less the record's own name.
static char *join_command(char **arguments) {
    GString *command = g_string_new("solvarium-cli");
    for (char **word = arguments; *word; word++) {
        if (g_str_equal(*word, "--run-record") && word[1])
            word++;
        else if (!g_str_has_prefix(*word, "--run-record="))
            sv_command_add(command, *word);
    }
    return g_string_free(command, FALSE);
}

void sv_cli_clear(SvCli *cli) {
    g_free(cli->output_path);
    g_free(cli->record_path);
    g_free(cli->command);
    g_strfreev(cli->files);
    g_clear_pointer(&cli->design, sv_design_unref);
    g_clear_pointer(&cli->changes, g_array_unref);
}

gboolean sv_cli_parse(SvCli *cli, const SvCommand *command, char **arguments,
                      const SvOptionTable *table, void *values, const GOptionEntry *extras) {
    const GOptionEntry plumbing[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &cli->output_path,
         "Write to this file, whole or not at all", "FILE"},
        {"stats", 0, 0, G_OPTION_ARG_NONE, &cli->stats,
         "Print the device, phases and times on standard error"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &cli->json, "Write JSON"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &cli->files, NULL,
         command->operands},
        {NULL},
    };
    g_autoptr(GPtrArray) bindings = g_ptr_array_new_with_free_func(free_binding);
    g_autoptr(GPtrArray) strings = g_ptr_array_new_with_free_func(g_free);
    Flags flags = {g_option_group_new("", "", "", NULL, NULL), bindings, strings};
    if (extras)
        g_option_group_add_entries(flags.group, extras);
    if (table)
        add_table(&flags, table, values);
    add_table(&flags, &sv_job_option_table, &cli->common);
    g_option_group_add_entries(flags.group, plumbing);
    g_auto(Series) series = {G_MININT64};
    if (table)
        add_series(&flags, cli, &series);

    g_set_prgname(keep(&flags, g_strconcat("solvarium-cli ", command->name, NULL)));
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_main_group(context, flags.group);
    g_auto(GStrv) words = g_strdupv(arguments);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse_strv(context, &words, &error) ||
        !apply_bindings(bindings, &error) || !apply_series(cli, table, &series, &error)) {
        sv_cli_misuse("%s", error->message);
        return FALSE;
    }
    cli->command = join_command(arguments);
    if (!cli->files)
        cli->files = g_new0(char *, 1);
    cli->file_count = g_strv_length(cli->files);
    if (cli->common.backend == SV_BACKEND_GPU)
        sv_device_warm_up();
    return TRUE;
}

SvExit sv_cli_misuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s: %s\nTry \"%s --help\".\n", g_get_prgname(), message, g_get_prgname());
    return SV_EXIT_USAGE;
}
