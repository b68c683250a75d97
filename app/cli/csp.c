// solvarium-cli csp
#include "app/cli/cli.h"

#include "engine/core/input.h"

#include "engine/csp/formats.h"
#include "engine/csp/solutions.h"
#include "engine/csp/solve.h"

extern const SvCommand sv_csp_command;

typedef struct {
    const SvCspProblem *problem;
    gboolean json;
    FILE *file;
    GString *text;
    SvCspSolutionWriter *solutions;
    gboolean optimises;
    GBytes *best; // of ever better solutions
} Printer;

static gboolean flush(Printer *printer) {
    fwrite(printer->text->str, 1, printer->text->len, printer->file);
    g_string_truncate(printer->text, 0);
    return fflush(printer->file) == 0;
}

static gboolean print_result(GBytes *result, gpointer data) {
    Printer *printer = data;
    gsize bytes, length = printer->problem->variables->len;
    const gint64 *solutions = g_bytes_get_data(result, &bytes);
    if (printer->optimises) {
        g_clear_pointer(&printer->best, g_bytes_unref);
        printer->best = g_bytes_ref(result);
        if (!printer->json)
            g_string_append_printf(printer->text, "o %" G_GINT64_FORMAT "\n",
                                   sv_csp_score(printer->problem, solutions));
    } else {
        for (gsize i = 0; i < (length ? bytes / sizeof *solutions / length : 1); i++)
            sv_csp_solutions_add(printer->solutions, length ? solutions + i * length : NULL);
    }
    return flush(printer);
}

static void print_conflict(Printer *printer, const GArray *conflict) {
    g_string_append(printer->text, printer->json ? ",\n\"conflict\": [" : "");
    for (guint i = 0; i < conflict->len; i++) {
        guint index = g_array_index(conflict, guint, i),
              line = sv_csp_constraint(printer->problem, index)->place.line;
        if (printer->json)
            g_string_append_printf(printer->text, "%s%u", i ? ", " : "", index + 1);
        else
            g_string_append_printf(printer->text,
                                   line ? "d CONFLICT constraint %u, line %u\n"
                                        : "d CONFLICT constraint %u\n",
                                   index + 1, line);
    }
    g_string_append(printer->text, printer->json ? "]" : "");
}

// A count that was cut short never appears as a count.
static void print_ending(Printer *printer, const SvCspAnswer *answer, SvCspGoal goal,
                         gboolean complete) {
    static const char *const statuses[] = {"UNKNOWN", "SATISFIABLE", "UNSATISFIABLE",
                                           "OPTIMUM FOUND"};
    GString *text = printer->text;
    gboolean counts = goal == SV_CSP_COUNT || goal == SV_CSP_ALL;
    if (answer->conflict)
        print_conflict(printer, answer->conflict);
    if (answer->hit_assumed_bounds)
        g_printerr("solvarium-cli: some variable has no bounds, so only values up to about 2^31 "
                   "were searched\n");
    if (!printer->json) {
        g_string_append_printf(text, "s %s\n", statuses[answer->status]);
        if (counts)
            g_string_append_printf(
                text, complete ? "d FOUND SOLUTIONS %s\n" : "d INCOMPLETE, AT LEAST %s SOLUTIONS\n",
                answer->count);
        else if (!complete)
            g_string_append(text, "d INCOMPLETE\n");
        return;
    }
    if (printer->best)
        g_string_append_printf(
            text, ",\n\"%s\": %" G_GINT64_FORMAT, printer->problem->objective ? "cost" : "colors",
            sv_csp_score(printer->problem, g_bytes_get_data(printer->best, NULL)));
    if (counts)
        g_string_append_printf(text, ",\n\"%s\": \"%s\"", complete ? "count" : "at_least",
                               answer->count);
    g_string_append_printf(text, ",\n\"status\": \"%s\",\n\"complete\": %s}\n",
                           statuses[answer->status], complete ? "true" : "false");
}

static void print_reduced(Printer *printer, const SvCspProblem *reduced) {
    g_autoptr(GString) xml = sv_csp_write(reduced);
    if (printer->json) {
        sv_append_json_text(g_string_append(printer->text, ",\n\"reduced\": "), xml->str);
        g_string_append(printer->text, ",\n\"status\": \"UNKNOWN\",\n\"complete\": true}\n");
    } else {
        g_string_append_len(printer->text, xml->str, (gssize)xml->len);
    }
}

static SvExit solve(SvCli *cli, const SvCspProblem *problem, const SvCspOptions *options) {
    g_autoptr(SvJob) job = sv_csp_job_new(problem, &cli->common, options);
    if (cli->design)
        return sv_cli_experiment(cli, g_steal_pointer(&job), cli->files[0]);
    g_autoptr(GError) error = NULL;
    g_autoptr(SvOutput) output = sv_output_open(cli->output_path, &error);
    if (!output)
        return sv_cli_fail(error, NULL);
    g_autoptr(GString) text = g_string_new(cli->json ? "{" : "");
    Printer printer = {
        problem,
        cli->json,
        sv_output_file(output),
        text,
        sv_csp_solutions_begin(problem, cli->json ? SV_CSP_AS_JSON : SV_CSP_AS_LINES, text),
        options->goal == SV_CSP_FIRST && sv_csp_is_optimised(problem)};
    sv_cli_run(cli, job, print_result, &printer);
    g_autoptr(GBytes) best = printer.best;
    if (best)
        sv_csp_solutions_add(printer.solutions, g_bytes_get_data(best, NULL));
    sv_csp_solutions_end(printer.solutions);
    const SvCspAnswer *answer = sv_job_answer(job);
    if (answer && answer->reduced)
        print_reduced(&printer, answer->reduced);
    else
        print_ending(&printer, answer ? answer : &(SvCspAnswer){.count = "0"}, options->goal,
                     sv_job_outcome(job) == SV_OUTCOME_DONE);
    if (!sv_job_error(job))
        flush(&printer);
    return sv_cli_finish(job, output, cli->files[0]);
}

static SvExit run(SvCli *cli, char **arguments) {
    gboolean wanted[SV_CSP_EXPLAIN + 1] = {FALSE};
    int colours = G_MININT;
    const GOptionEntry extras[] = {
        {"count", 0, 0, G_OPTION_ARG_NONE, &wanted[SV_CSP_COUNT], "Count the solutions"},
        {"all", 0, 0, G_OPTION_ARG_NONE, &wanted[SV_CSP_ALL], "Print every solution"},
        {"reduce", 0, 0, G_OPTION_ARG_NONE, &wanted[SV_CSP_REDUCE],
         "Only enforce --consistency, and write the reduced problem as XCSP3"},
        {"explain", 0, 0, G_OPTION_ARG_NONE, &wanted[SV_CSP_EXPLAIN],
         "If there is no solution, list a minimal set of constraints that conflict"},
        {"colors", 0, 0, G_OPTION_ARG_INT, &colours,
         "Colour a graph with K colours, not the fewest", "K"},
        {NULL},
    };
    SvCspOptions options;
    if (!sv_cli_parse(cli, &sv_csp_command, arguments, &sv_csp_option_table, &options, extras))
        return SV_EXIT_USAGE;
    if (cli->file_count != 1)
        return sv_cli_misuse("give one file, or - for standard input");
    for (SvCspGoal goal = SV_CSP_ALL; goal <= SV_CSP_EXPLAIN; goal++) {
        if (wanted[goal] && options.goal != SV_CSP_FIRST)
            return sv_cli_misuse("choose one of --count, --all, --reduce and --explain");
        options.goal = wanted[goal] ? goal : options.goal;
    }
    if (colours != G_MININT && (colours < 1 || colours > SV_CSP_MOST_VALUES))
        return sv_cli_misuse("--colors takes a number from 1 to %d", SV_CSP_MOST_VALUES);

    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) loaded = sv_input_load(cli->files[0], &error);
    g_autoptr(GBytes) bytes = loaded ? sv_csp_gather(cli->files[0], loaded, &error) : NULL;
    g_clear_pointer(&loaded, g_bytes_unref);
    g_autoptr(SvCspProblem) problem = bytes ? sv_csp_read(bytes, &error) : NULL;
    if (!problem)
        return sv_cli_fail(error, cli->files[0]);
    g_clear_pointer(&bytes, g_bytes_unref);
    if (colours > 0 && !problem->is_colouring)
        return sv_cli_misuse("--colors is for DIMACS graphs");
    if (colours > 0)
        sv_csp_set_colours(problem, colours);
    if (problem->wants_fewest_colours && options.goal != SV_CSP_FIRST)
        return sv_cli_misuse("on a graph, that needs --colors");
    return solve(cli, problem, &options);
}

const SvCommand sv_csp_command = {
    "csp", "FILE", "Solve a constraint problem in XCSP 2, XCSP3, FlatZinc or DIMACS", run};
