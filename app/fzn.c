// fzn-solvarium: the constraint engine with the flags and the output of a MiniZinc solver.
#include "app/cli/cli.h"

#include "engine/core/input.h"
#include "engine/csp/formats.h"
#include "engine/csp/solve.h"
#include "kernels/runtime/cpu.h"

#include <locale.h>

typedef struct {
    const SvCspProblem *problem;
    const SvFznOutput *output;
    gboolean wants_all, shows_each, has_statistics;
    gint64 wanted, found; // `wanted` is 0 for no limit
    GString *text;
} Printer;

static gboolean flush(Printer *printer) {
    fputs(printer->text->str, stdout);
    g_string_truncate(printer->text, 0);
    return fflush(stdout) == 0;
}

static gboolean print_result(GBytes *result, gpointer data) {
    Printer *printer = data;
    gsize bytes, length = printer->problem->variables->len;
    const gint64 *values = g_bytes_get_data(result, &bytes);
    for (gsize i = 0; i < (length ? bytes / sizeof *values / length : 1) &&
                      (!printer->wanted || printer->found < printer->wanted);
         i++, printer->found++)
        sv_fzn_append_solution(printer->shows_each ? printer->text
                                                   : g_string_truncate(printer->text, 0),
                               printer->output, length ? values + i * length : NULL);
    return (!printer->shows_each || flush(printer)) &&
           (!printer->wanted || printer->found < printer->wanted);
}

static void print_ending(Printer *printer, SvJob *job, SvCspGoal goal) {
    const SvCspAnswer *answer = sv_job_answer(job);
    gboolean is_complete = sv_job_outcome(job) == SV_OUTCOME_DONE,
             is_cut = printer->wanted && printer->found == printer->wanted;
    if (!printer->found)
        g_string_append(printer->text,
                        is_complete ? "=====UNSATISFIABLE=====\n" : "=====UNKNOWN=====\n");
    else if (is_complete && !is_cut && (goal == SV_CSP_ALL || printer->problem->objective))
        g_string_append(printer->text, "==========\n");
    char seconds[G_ASCII_DTOSTR_BUF_SIZE];
    if (printer->has_statistics && answer)
        g_string_append_printf(
            printer->text,
            "%%%%%%mzn-stat: nodes=%" G_GUINT64_FORMAT
            "\n%%%%%%mzn-stat: solutions=%" G_GINT64_FORMAT
            "\n%%%%%%mzn-stat: solveTime=%s\n%%%%%%mzn-stat-end\n",
            answer->nodes, printer->found,
            g_ascii_formatd(seconds, sizeof seconds, "%.6f", sv_job_progress(job).seconds));
    flush(printer);
}

static SvExit solve(SvCli *cli, Printer *printer, const char *file) {
    g_autoptr(GError) error = NULL;
    g_autoptr(SvFznOutput) output = sv_fzn_output_new();
    g_autoptr(GBytes) bytes = sv_input_load(file, &error);
    g_autoptr(SvCspProblem) problem = bytes ? sv_csp_read_with_output(bytes, output, &error) : NULL;
    if (!problem)
        return sv_cli_fail(error, file);
    g_autoptr(GString) text = g_string_new(NULL);
    SvCspGoal goal = !problem->objective && (printer->wants_all || printer->wanted > 1)
                         ? SV_CSP_ALL
                         : SV_CSP_FIRST;
    printer->problem = problem;
    printer->output = output;
    printer->text = text;
    printer->shows_each |= printer->wants_all || printer->wanted > 0;
    g_autoptr(SvJob) job = sv_csp_job_new(problem, &cli->common, &(SvCspOptions){goal});
    sv_cli_run(cli, job, print_result, printer);
    if (sv_job_error(job))
        return sv_cli_fail(sv_job_error(job), file);
    print_ending(printer, job, goal);
    return SV_EXIT_ANSWERED;
}

int main(int count, char **arguments) {
    setlocale(LC_CTYPE, "");
    SvCli cli = {{.threads = 1, .seed = 1}, .start_time = sv_now()};
    Printer printer = {};
    gint64 milliseconds = 0;
    gboolean is_free = FALSE;
    const GOptionEntry entries[] = {
        {"all-solutions", 'a', 0, G_OPTION_ARG_NONE, &printer.wants_all,
         "Print every solution, or every better one"},
        {"num-solutions", 'n', 0, G_OPTION_ARG_INT64, &printer.wanted, "Stop after N solutions",
         "N"},
        {"intermediate", 'i', 0, G_OPTION_ARG_NONE, &printer.shows_each,
         "Print every better solution"},
        {"free-search", 'f', 0, G_OPTION_ARG_NONE, &is_free,
         "Accepted; search annotations are only ever a hint"},
        {"statistics", 's', 0, G_OPTION_ARG_NONE, &printer.has_statistics, "Print statistics"},
        {"verbose", 'v', 0, G_OPTION_ARG_NONE, &cli.stats,
         "Print each phase's time on standard error"},
        {"parallel", 'p', 0, G_OPTION_ARG_INT64, &cli.common.threads,
         "Use N threads; 0 is one for each core", "N"},
        {"random-seed", 'r', 0, G_OPTION_ARG_INT64, &cli.common.seed,
         "Where the random numbers start", "N"},
        {"time-limit", 't', 0, G_OPTION_ARG_INT64, &milliseconds, "Stop after so long",
         "MILLISECONDS"},
        {NULL},
    };
    g_autoptr(GError) error = NULL;
    g_autoptr(GOptionContext) context = g_option_context_new("FILE.fzn");
    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse(context, &count, &arguments, &error))
        return sv_cli_misuse("%s", error->message);
    if (count != 2 || printer.wanted < 0 || milliseconds < 0 || cli.common.threads < 0 ||
        (double)cli.common.threads > sv_options_find(&sv_job_option_table, "threads")->most)
        return sv_cli_misuse("give one FlatZinc file, and numbers within their range");
    cli.common.timeout = (double)milliseconds / 1000;
    return solve(&cli, &printer, arguments[1]);
}
