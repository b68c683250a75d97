// solvarium-cli sudoku
#include "app/cli/cli.h"

#include "engine/sudoku/write.h"

extern const SvCommand sv_sudoku_command;

// GOption's callbacks carry no data of their own.
static SvSudokuStyle style;
static gboolean has_format, converts;

static gboolean choose_preset(const char *flag, const char *name, gpointer data, GError **error) {
    if (g_str_equal(name, "paper"))
        sv_sudoku_use_paper_preset(&style.options);
    else if (g_str_equal(name, "tuned"))
        sv_sudoku_use_tuned_preset(&style.options);
    else
        return sv_fail(error, SV_ERROR_USAGE, "--preset takes tuned|paper, not \"%s\"", name);
    style.options.method = SV_SUDOKU_GENETIC;
    return TRUE;
}

static gboolean choose_format(const char *flag, const char *name, gpointer data, GError **error) {
    static const SvChoice layouts[] = {{"line"}, {"grid"}, {"sdk"}, {"csv"}, {NULL}};
    static const SvOption format = {"format", .type = SV_OPTION_CHOICE,
                                    .offset = offsetof(SvSudokuStyle, layout), .choices = layouts};
    has_format = TRUE;
    return sv_option_parse(&format, &style, name, error);
}

static const GOptionEntry extras[] = {
    {"format", 0, 0, G_OPTION_ARG_CALLBACK, choose_format,
     "The layout to write (default: by the suffix of -o, or line)", "line|grid|sdk|csv"},
    {"convert", 0, 0, G_OPTION_ARG_NONE, &converts, "Write the puzzles themselves, unsolved"},
    {"explain", 0, 0, G_OPTION_ARG_NONE, &style.explains, "Add the steps of a human solution"},
    {"preset", 0, 0, G_OPTION_ARG_CALLBACK, choose_preset,
     "Run the genetic algorithm with these settings, where no option says otherwise",
     "tuned|paper"},
    {NULL},
};

static const char *find_misuse(const SvCli *cli) {
    const SvSudokuOptions *options = &style.options;
    if (options->generate ? cli->file_count > 0 : cli->file_count != 1)
        return "give one file, or --generate N";
    if (options->generate &&
        (options->method != SV_SUDOKU_EXACT || options->count || options->first ||
         options->shuffle || options->analyse || options->diagonal))
        return "--generate makes puzzles; solve or shuffle them with a second command";
    if (!options->generate && (options->difficulty || options->technique || options->symmetry ||
                               sv_sudoku_sizes[options->size] != 9))
        return "--size, --difficulty, --technique and --symmetry are for --generate";
    if (options->count && (options->first || options->method != SV_SUDOKU_EXACT))
        return "--count needs exact search, without --first";
    if (cli->json && has_format)
        return "give --json or --format, not both";
    if ((style.explains || options->analyse) && style.layout == SV_LAYOUT_CSV)
        return "CSV has no place for --explain or --analyse";
    return NULL;
}

static const char *source_name;

static void complain(const GError *error, gconstpointer data) {
    sv_cli_fail(error, source_name);
}

static gboolean write_result(GBytes *result, gpointer output) {
    gsize length;
    const char *text = g_bytes_get_data(result, &length);
    return fwrite(text, 1, length, sv_output_file(output)) == length;
}

static SvJob *new_job(const SvCli *cli, GError **error) {
    SvSudokuReporter reporter = {sv_sudoku_write_record, complain, &style};
    if (style.options.generate)
        return sv_sudoku_generate_job(reporter, &cli->common, &style.options);
    SvSudokuReader *reader =
        sv_sudoku_reader_open(source_name, style.layout != SV_LAYOUT_LINE, error);
    return reader ? sv_sudoku_solve_job(NULL, reader, reporter, &cli->common, &style.options)
                  : NULL;
}

static SvExit run(SvCli *cli, char **arguments) {
    if (!sv_cli_parse(cli, &sv_sudoku_command, arguments, &sv_sudoku_option_table, &style.options,
                      extras))
        return SV_EXIT_USAGE;
    if (converts)
        style.options.method = SV_SUDOKU_NO_METHOD;
    if (!has_format)
        style.layout =
            cli->json ? SV_LAYOUT_JSON : sv_sudoku_layout_of_path(cli->output_path, SV_LAYOUT_LINE);
    style.options.refuses_rules = converts && style.layout >= SV_LAYOUT_CSV;
    if (find_misuse(cli))
        return sv_cli_misuse("%s", find_misuse(cli));
    source_name = cli->files[0];

    g_autoptr(GError) error = NULL;
    g_autoptr(SvJob) job = new_job(cli, &error);
    if (!job)
        return sv_cli_fail(error, source_name);
    if (cli->design)
        return sv_cli_experiment(cli, g_steal_pointer(&job), source_name);
    g_autoptr(SvOutput) output = sv_output_open(cli->output_path, &error);
    if (!output)
        return sv_cli_fail(error, NULL);
    sv_cli_run(cli, job, write_result, output);

    SvExit status = sv_cli_finish(job, output, source_name);
    const SvSudokuSummary *summary = sv_job_answer(job);
    if (summary && summary->populations && !cli->stats)
        fprintf(stderr, "populations: %u\n", summary->populations);
    return summary && summary->counts[SV_SUDOKU_UNREADABLE] ? SV_EXIT_FAILED : status;
}

const SvCommand sv_sudoku_command = {
    "sudoku", "FILE", "Solve, count, rate or generate Sudoku, exactly or by a genetic algorithm",
    run};
