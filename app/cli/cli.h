// What every subcommand shares: its options, running its job, and how it ends.
#pragma once

#include "engine/core/job.h"
#include "engine/core/output.h"

typedef enum {
    SV_EXIT_ANSWERED = 0, // "no solution" is an answer
    SV_EXIT_FAILED = 1,
    SV_EXIT_USAGE = 2,
    SV_EXIT_STOPPED = 3,
} SvExit;

typedef struct {
    SvJobOptions common;
    char *output_path;
    gboolean stats, json;
    char **files; // never NULL after parsing
    guint file_count;
    double start_time;
} SvCli;

typedef struct {
    const char *name, *operands, *summary;
    // `arguments` starts with the subcommand's name.
    SvExit (*run)(SvCli *cli, char **arguments);
} SvCommand;

// Parses the common options, those of `table` into `values`, and `extras`; any may be NULL. It
// prints its own complaint. With --backend gpu, the device starts meanwhile.
gboolean sv_cli_parse(SvCli *cli, const SvCommand *command, char **arguments,
                      const SvOptionTable *table, void *values, const GOptionEntry *extras);

// Both print to standard error. `file` may be NULL.
SvExit sv_cli_misuse(const char *format, ...) G_GNUC_PRINTF(1, 2);
SvExit sv_cli_fail(const GError *error, const char *file);

// Gives FALSE to stop the job, as when the output cannot be written.
typedef gboolean SvResultHandler(GBytes *result, gpointer data);

// Runs the job to its end and hands over its results in order. It shows progress on a terminal,
// stops on an interrupt, and prints --stats.
void sv_cli_run(SvCli *cli, SvJob *job, SvResultHandler *handle, gpointer data);

// Reports the job's failure, or else commits the output, and gives the exit status.
SvExit sv_cli_finish(SvJob *job, SvOutput *output, const char *file);
