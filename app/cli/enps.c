// solvarium-cli enps
#include "app/cli/cli.h"

#include "engine/core/input.h"
#include "engine/core/xml.h"
#include "engine/enps/formats.h"
#include "engine/enps/table.h"
#include "kernels/runtime/cpu.h"

#include <unistd.h>

extern const SvCommand sv_enps_command;

typedef struct {
    char *steps, *inputs, *until, *format, *group;
    char **settings, **recorded, **sweeps;
} Flags;

static void clear_flags(Flags *flags) {
    g_free(flags->steps);
    g_free(flags->inputs);
    g_free(flags->until);
    g_free(flags->format);
    g_free(flags->group);
    g_strfreev(flags->settings);
    g_strfreev(flags->recorded);
    g_strfreev(flags->sweeps);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, clear_flags)

static void print_warnings(const SvEnpsModel *model, const char *path) {
    for (guint i = 0; i < model->warnings->len; i++) {
        g_autoptr(GError) warning = g_error_copy(model->warnings->pdata[i]);
        g_prefix_error(&warning, "warning: ");
        sv_cli_fail(warning, path);
    }
}

static SvEnpsProblem *load_scene(GBytes *text, const char *path, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(SvEnpsScene) scene =
        sv_enps_read_scene(g_bytes_get_data(text, NULL), g_bytes_get_size(text), folder, error);
    for (guint i = 0; scene && i < scene->groups->len; i++)
        print_warnings(sv_enps_scene_group(scene, i)->model,
                       sv_enps_scene_group(scene, i)->model_path ?: path);
    return scene ? sv_enps_problem_new_arena(scene) : NULL;
}

static SvEnpsProblem *load_problem(const char *path, GError **error) {
    g_autoptr(GBytes) bytes = sv_input_load(path, error);
    if (!bytes)
        return NULL;
    g_autoptr(GBytes) text = sv_xml_is_likely(bytes) ? NULL : sv_input_decode(bytes, NULL);
    if (text && sv_enps_is_scene(g_bytes_get_data(text, NULL), g_bytes_get_size(text)))
        return load_scene(text, path, error);
    g_autoptr(SvEnpsModel) model = sv_enps_read_model(bytes, error);
    if (!model)
        return NULL;
    print_warnings(model, path);
    return sv_enps_problem_new(model);
}

static SvExit convert(SvCli *cli, const SvEnpsProblem *problem, const char *format) {
    gboolean to_xml = g_ascii_strcasecmp(format, "xml") == 0;
    if (!to_xml && g_ascii_strcasecmp(format, "pep") != 0)
        return sv_cli_misuse("--to takes pep|xml, not \"%s\"", format);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) remarks = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *text = to_xml ? sv_enps_write_xml(problem->model, &error)
                                   : sv_enps_write_pep(problem->model, remarks);
    if (!text)
        return sv_cli_fail(error, cli->files[0]);
    for (guint i = 0; i < remarks->len; i++)
        fprintf(stderr, "%s: warning: %s\n", cli->files[0], (char *)remarks->pdata[i]);
    return sv_output_save(cli->output_path, text, strlen(text), &error) ? SV_EXIT_ANSWERED
                                                                        : sv_cli_fail(error, NULL);
}

static gboolean apply_each(SvEnpsProblem *problem, const char *flag, char **texts,
                           gboolean (*apply)(SvEnpsProblem *, const char *, GError **)) {
    g_autoptr(GError) error = NULL;
    for (; texts && *texts; texts++) {
        if (!apply(problem, *texts, &error)) {
            sv_cli_misuse("--%s \"%s\": %s", flag, *texts, error->message);
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean is_sweep(const Flags *flags, const SvEnpsOptions *options) {
    return flags->sweeps || options->repeats > 1;
}

// A single run answers a pipe row by row.
static gboolean load_inputs(const SvCli *cli, SvEnpsProblem *problem, const Flags *flags,
                            const SvEnpsOptions *options, GError **error) {
    if (!flags->inputs)
        return TRUE;
    if (g_str_equal(flags->inputs, "-") && !is_sweep(flags, options) && !cli->design &&
        lseek(STDIN_FILENO, 0, SEEK_CUR) < 0) {
        problem->inputs = sv_enps_inputs_new();
        problem->feed = sv_enps_feed_new(STDIN_FILENO, problem->model);
        return TRUE;
    }
    g_autoptr(GBytes) bytes = sv_input_load(flags->inputs, error);
    return bytes && (problem->inputs = sv_enps_read_inputs(bytes, problem->model, error));
}

// Without --steps, the files may say how many.
static gboolean choose_steps(SvEnpsProblem *problem, const char *given, SvEnpsOptions *options,
                             GError **error) {
    const GArray *rows = problem->inputs ? problem->inputs->rows : NULL;
    if (given)
        return sv_option_parse(sv_options_find(&sv_enps_option_table, "steps"), options, given,
                               error);
    problem->ends_with_feed = problem->feed != NULL;
    options->steps = problem->feed ? (gint64)SV_ENPS_MOST_STEPS
                     : rows && rows->len
                         ? (gint64)g_array_index(rows, SvEnpsInputRow, rows->len - 1).step
                     : problem->model ? (gint64)problem->model->cycles
                                      : 0;
    return options->steps ||
           sv_fail(error, SV_ERROR_USAGE, "say how many steps to take, with --steps N");
}

typedef struct {
    SvEnpsTable table;
    FILE *file;
    GArray *verdicts; // of a tuning, which are written once all are ranked
} Printer;

static gboolean print_rows(GBytes *result, gpointer data) {
    Printer *printer = data;
    if (printer->verdicts)
        g_array_append_vals(printer->verdicts, g_bytes_get_data(result, NULL),
                            g_bytes_get_size(result) / sizeof(SvEnpsVerdict));
    else
        sv_enps_table_write_rows(&printer->table, result, printer->file);
    if (printer->table.problem->feed)
        fflush(printer->file);
    return !ferror(printer->file);
}

static SvExit simulate(SvCli *cli, SvEnpsProblem *problem, const SvEnpsOptions *options,
                       gboolean sweeps) {
    g_autoptr(SvJob) job = sv_job_new(sv_enps_solver_for(problem, sweeps), problem,
                                      (GDestroyNotify)sv_enps_problem_free, &cli->common, options);
    if (sweeps && options->every > 1)
        return sv_cli_misuse(
            "a sweep writes only each instance's last step, so --every does not apply");
    if (cli->design)
        return sv_cli_experiment(cli, g_steal_pointer(&job), cli->files[0]);
    g_autoptr(GError) error = NULL;
    g_autoptr(SvOutput) output = sv_output_open(cli->output_path, &error);
    if (!output)
        return sv_cli_fail(error, NULL);
    g_autoptr(GArray) verdicts =
        problem->scene && sweeps ? g_array_new(FALSE, FALSE, sizeof(SvEnpsVerdict)) : NULL;
    Printer printer = {
        {problem, sweeps, cli->json, options->repeats, (int)cli->common.threads ?: sv_cpu_count()},
        sv_output_file(output),
        verdicts};
    if (!verdicts)
        sv_enps_table_write_head(&printer.table, printer.file);
    if (problem->feed)
        fflush(printer.file); // the other program may wait for the header before its first row
    sv_cli_run(cli, job, print_rows, &printer);
    if (verdicts && sv_job_error(job))
        return sv_cli_finish(job, output, cli->files[0]);
    if (verdicts) {
        sv_enps_rank(problem, verdicts, options->rank);
        sv_enps_table_write_ranking(&printer.table, verdicts, printer.file);
    }
    const SvEnpsSummary *summary = sv_job_answer(job);
    if (cli->json)
        fprintf(printer.file, "\n], \"complete\": %s}\n",
                sv_job_outcome(job) == SV_OUTCOME_DONE ? "true" : "false");
    SvExit status = sv_cli_finish(job, output,
                                  problem->feed && problem->feed->has_failed ? "-" : cli->files[0]);
    if (status == SV_EXIT_STOPPED)
        fputs("solvarium-cli: stopped early, so the output is not complete\n", stderr);
    for (guint i = 0; summary && i < summary->first_failures->len; i++)
        status = sv_cli_fail(summary->first_failures->pdata[i], cli->files[0]);
    if (summary && summary->failures > summary->first_failures->len)
        fprintf(stderr, "%s: and %" G_GUINT64_FORMAT " more failed\n", cli->files[0],
                summary->failures - summary->first_failures->len);
    return status;
}

static const char *find_misuse(const SvEnpsProblem *problem, const Flags *flags,
                               const SvEnpsOptions *options) {
    gboolean sweeps = is_sweep(flags, options);
    if (problem->scene && (flags->inputs || flags->until || flags->format))
        return "--inputs, --until and --to are for a model, not an arena";
    if (problem->model &&
        (flags->group || options->noise || options->jitter.metres || options->jitter.degrees))
        return "--group, --noise, --shift and --turn are for an arena, not a model";
    if (options->rank && !(problem->scene && sweeps))
        return "--rank is for an arena with --sweep or --repeats";
    if (problem->scene && sweeps && flags->recorded)
        return "a ranking has no place for --record; replay one row with --set";
    if (flags->format &&
        (sweeps || flags->inputs || flags->settings || flags->until || flags->steps))
        return "--to converts the model as it is, and runs nothing";
    return NULL;
}

static SvExit run(SvCli *cli, char **arguments) {
    g_auto(Flags) flags = {};
    const GOptionEntry extras[] = {
        {"steps", 0, 0, G_OPTION_ARG_FILENAME, &flags.steps,
         "How many steps to take, or ticks in an arena", "N"},
        {"inputs", 0, 0, G_OPTION_ARG_FILENAME, &flags.inputs,
         "Assign row k of this table just before step k; - answers a pipe row by row", "CSV"},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags.settings,
         "Give a variable another initial value", "NAME=X"},
        {"record", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags.recorded, "Write only these variables",
         "NAME,..."},
        {"until", 0, 0, G_OPTION_ARG_FILENAME, &flags.until,
         "Stop after the first step at which this is not 0", "FORMULA"},
        {"sweep", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags.sweeps,
         "Run an instance for each of these initial values, or of NAME=X,Y,...; several make a "
         "grid. In an arena, rank them",
         "NAME=FROM:TO:COUNT"},
        {"group", 0, 0, G_OPTION_ARG_FILENAME, &flags.group,
         "The robots that --set and --sweep are for (default: the first)", "NAME"},
        {"to", 0, 0, G_OPTION_ARG_FILENAME, &flags.format,
         "Convert the model instead of running it", "pep|xml"},
        {NULL},
    };
    SvEnpsOptions options;
    if (!sv_cli_parse(cli, &sv_enps_command, arguments, &sv_enps_option_table, &options, extras))
        return SV_EXIT_USAGE;
    if (cli->file_count != 1)
        return sv_cli_misuse("give one .pep, .xml or .arena file");
    g_autoptr(GError) error = NULL;
    g_autoptr(SvEnpsProblem) problem = load_problem(cli->files[0], &error);
    if (!problem)
        return sv_cli_fail(error, cli->files[0]);
    if (find_misuse(problem, &flags, &options))
        return sv_cli_misuse("%s", find_misuse(problem, &flags, &options));
    if (flags.format)
        return convert(cli, problem, flags.format);
    if (!load_inputs(cli, problem, &flags, &options, &error) ||
        !choose_steps(problem, flags.steps, &options, &error))
        return sv_cli_fail(error, flags.inputs);
    gboolean sweeps = is_sweep(&flags, &options);
    // In a ranking, a weight that is set is swept over that one value.
    if (!apply_each(problem, "group", (char *[]){flags.group, NULL},
                    sv_enps_problem_choose_group) ||
        !apply_each(problem, "set", flags.settings,
                    problem->scene && sweeps ? sv_enps_problem_sweep : sv_enps_problem_set) ||
        !apply_each(problem, "record", flags.recorded, sv_enps_problem_record) ||
        !apply_each(problem, "until", (char *[]){flags.until, NULL}, sv_enps_problem_stop_when) ||
        !apply_each(problem, "sweep", flags.sweeps, sv_enps_problem_sweep))
        return SV_EXIT_USAGE;
    return simulate(cli, g_steal_pointer(&problem), &options, sweeps);
}

const SvCommand sv_enps_command = {
    "enps", "FILE", "Simulate an enzymatic numerical P system, or robots that such systems drive",
    run};
