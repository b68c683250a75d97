// What every subcommand shares: its options, running its job, and how it ends.
#pragma once

#include "engine/core/design.h"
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

    SvDesign *design; // if an experiment was asked for
    gboolean summarises;
    GArray *changes;
    char *record_path, *command; // for the run record
    gboolean lacks_record;       // it could not be written
} SvCli;

void sv_cli_clear(SvCli *cli);

typedef struct {
    const char *name, *operands, *summary;
    // `arguments` starts with the subcommand's name.
    SvExit (*run)(SvCli *cli, char **arguments);
} SvCommand;

// Runs the subcommand that `arguments` starts with.
SvExit sv_cli_dispatch(SvCli *cli, char **arguments);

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
// stops on an interrupt, makes the changes of --change, prints --stats and writes the run record.
void sv_cli_run(SvCli *cli, SvJob *job, SvResultHandler *handle, gpointer data);

// For a job that opens its files itself: lets every run of an experiment read those that are pipes.
gboolean sv_cli_keep_streams(SvCli *cli, GError **error);
// In place of running a job, when there is a design. It takes over the job.
SvExit sv_cli_experiment(SvCli *cli, SvJob *model, const char *file);

// Reports the job's failure, or else commits the output, and gives the exit status.
SvExit sv_cli_finish(SvJob *job, SvOutput *output, const char *file);
