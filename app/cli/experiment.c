// --runs and --vary: any command's job as an experiment.
#include "app/cli/cli.h"

#include "engine/core/findings.h"
#include "engine/core/input.h"

#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    const SvDesign *design;
    SvFindings *findings; // only for a summary
    SvTableFormat format;
    FILE *file;
} Printer;

static gboolean print_trial(GBytes *trial, gpointer data) {
    Printer *printer = data;
    if (printer->findings) {
        sv_findings_add(printer->findings, trial);
        return TRUE;
    }
    g_autoptr(GString) row = g_string_new(NULL);
    sv_findings_write_trial(row, printer->design, g_bytes_get_data(trial, NULL), printer->format);
    return fputs(row->str, printer->file) != EOF && fflush(printer->file) == 0;
}

gboolean sv_cli_keep_streams(SvCli *cli, GError **error) {
    for (char **path = cli->files; cli->design && *path; path++) {
        if (!g_str_equal(*path, "-") &&
            g_file_test(*path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR))
            continue;
        g_autoptr(GBytes) bytes = sv_input_load(*path, error);
        if (!bytes)
            return FALSE;
        int copy = memfd_create("input", MFD_CLOEXEC);
        gssize size = (gssize)g_bytes_get_size(bytes);
        if (write(copy, g_bytes_get_data(bytes, NULL), size) != size)
            return sv_fail(error, SV_ERROR_LIMIT, "cannot keep %s: %s", *path, g_strerror(errno));
        g_free(*path);
        *path = g_strdup_printf("/proc/self/fd/%d", copy);
    }
    return TRUE;
}

SvExit sv_cli_experiment(SvCli *cli, SvJob *model, const char *file) {
    g_autoptr(SvJob) job = sv_experiment_job_new(model, cli->design);
    g_autoptr(GError) error = NULL;
    g_autoptr(SvOutput) output = sv_output_open(cli->output_path, &error);
    if (!output)
        return sv_cli_fail(error, NULL);
    g_autoptr(SvFindings) findings = cli->summarises ? sv_findings_new(cli->design) : NULL;
    Printer printer = {cli->design, findings, cli->json ? SV_TABLE_AS_JSON : SV_TABLE_AS_CSV,
                       sv_output_file(output)};
    g_autoptr(GString) text = g_string_new(NULL);
    if (!findings)
        sv_findings_write_heading(text, cli->design, printer.format);
    fputs(text->str, printer.file);
    sv_cli_run(cli, job, print_trial, &printer);
    if (findings) {
        sv_findings_write_summary(g_string_truncate(text, 0), findings, printer.format);
        fputs(text->str, printer.file);
    }
    return sv_cli_finish(job, output, file);
}
