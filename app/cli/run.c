// Running a job from a terminal or a script.
#include "app/cli/cli.h"

#include "kernels/runtime/cpu.h"
#include "kernels/runtime/device.h"

#include <signal.h>
#include <unistd.h>

constexpr double POLL_SECONDS = 0.02;
constexpr double QUIET_SECONDS = 1;
constexpr double PROGRESS_SECONDS = 0.25;

static volatile sig_atomic_t interrupted;

static void on_interrupt(int number) {
    interrupted = 1;
}

// A second interrupt ends the program at once.
static void catch_interrupts(void) {
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static void show_progress(SvJob *job) {
    SvProgress progress = sv_job_progress(job);
    fprintf(stderr, "\r\033[K%s: %.0f s", progress.phase ? progress.phase : "start",
            progress.seconds);
    if (progress.share >= 0)
        fprintf(stderr, ", %.1f%% done", 100 * progress.share);
    if (progress.used_gpu)
        fputs(", on the GPU", stderr);
}

static void print_stats(SvJob *job, double seconds_before) {
    SvProgress progress = sv_job_progress(job);
    fprintf(stderr, "device: %s\n", progress.used_gpu ? sv_device_info(0)->name : "CPU");
    fprintf(stderr, "phase read: %.6f s, cpu\n", seconds_before);
    gsize count;
    for (const SvPhase *phase = sv_job_phases(job, &count); count--; phase++) {
        fprintf(stderr, "phase %s: %.6f s, ", phase->name, phase->seconds);
        if (phase->launches)
            fprintf(stderr, "gpu, %zu kernel launches\n", phase->launches);
        else
            fputs("cpu\n", stderr);
    }
    for (const SvNote *note = sv_job_notes(job, &count); count--; note++)
        fprintf(stderr, "%s: %s\n", note->name, note->text);
    fprintf(stderr, "total: %.6f s\n", seconds_before + progress.seconds);
}

// The last flag of a name counts, so what the solver resolved can follow the command as typed.
static void write_record(SvCli *cli, SvJob *job, const SvJournal *before) {
    g_autoptr(SvJournal) journal = sv_job_journal(job);
    g_autoptr(GString) command = g_string_new(cli->command);
    for (gsize i = 0; i < journal->table->count; i++) {
        const SvOption *option = &journal->table->rows[i];
        double value = sv_option_get(option, journal->options);
        if (value != sv_option_get(option, before->options))
            sv_command_add_option(command, option, value);
    }
    g_autofree char *record = sv_journal_record(journal, command->str);
    g_autoptr(GError) error = NULL;
    if (!sv_output_save(cli->record_path, record, strlen(record), &error))
        cli->lacks_record = sv_cli_fail(error, NULL);
}

void sv_cli_run(SvCli *cli, SvJob *job, SvResultHandler *handle, gpointer data) {
    double start = sv_now(), next_progress = start + QUIET_SECONDS;
    gboolean on_terminal = isatty(STDERR_FILENO),
             shares_terminal = isatty(STDOUT_FILENO) && !cli->output_path;
    gboolean progress_shown = FALSE;
    g_autoptr(SvJournal) before = sv_job_journal(job);
    for (guint i = 0; cli->changes && i < cli->changes->len; i++)
        sv_job_change(job, g_array_index(cli->changes, SvChange, i));
    catch_interrupts();
    sv_job_start(job);
    while (!sv_job_is_drained(job)) {
        g_autoptr(GBytes) result = sv_job_take_result(job, POLL_SECONDS);
        if (result && shares_terminal) {
            fputs(progress_shown ? "\r\033[K" : "", stderr);
            progress_shown = FALSE;
            next_progress = sv_now() + QUIET_SECONDS;
        }
        if ((result && !handle(result, data)) || interrupted)
            sv_job_stop(job);
        if (on_terminal && sv_now() >= next_progress) {
            show_progress(job);
            progress_shown = TRUE;
            next_progress = sv_now() + PROGRESS_SECONDS;
        }
    }
    fputs(progress_shown ? "\r\033[K" : "", stderr);
    if (cli->stats)
        print_stats(job, start - cli->start_time);
    if (cli->record_path)
        write_record(cli, job, before);
}

SvExit sv_cli_fail(const GError *error, const char *file) {
    if (g_error_matches(error, SV_ERROR, SV_ERROR_USAGE))
        return sv_cli_misuse("%s", error->message);
    if (!file || g_error_matches(error, SV_ERROR, SV_ERROR_DEVICE))
        file = "solvarium-cli";
    g_autofree char *message = sv_error_describe(error, g_str_equal(file, "-") ? "<stdin>" : file);
    fprintf(stderr, "%s\n", message);
    return SV_EXIT_FAILED;
}

SvExit sv_cli_finish(SvJob *job, SvOutput *output, const char *file) {
    if (sv_job_error(job))
        return sv_cli_fail(sv_job_error(job), file);
    g_autoptr(GError) error = NULL;
    if (!sv_output_commit(output, &error))
        return sv_cli_fail(error, NULL);
    return sv_job_outcome(job) == SV_OUTCOME_STOPPED ? SV_EXIT_STOPPED : SV_EXIT_ANSWERED;
}
