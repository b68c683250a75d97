// What a job did: enough to repeat it, and to compare it with other runs.
#pragma once

#include "engine/core/options.h"

typedef enum { SV_BACKEND_AUTO, SV_BACKEND_CPU, SV_BACKEND_GPU } SvBackend;

// The options of every solver.
typedef struct {
    SvBackend backend;
    gint64 threads; // 0 is one for each core
    gint64 seed;
    double timeout; // seconds, pauses left out; 0 is none
} SvJobOptions;

extern const SvOptionTable sv_job_option_table;

typedef enum { SV_OUTCOME_DONE, SV_OUTCOME_STOPPED, SV_OUTCOME_FAILED } SvOutcome;

// A value that is given in mid-run, once so much work is done.
typedef struct {
    guint64 work;
    const SvOption *option; // NULL for a variable of the problem
    const char *name;       // interned
    double value;
} SvChange;

// Reads "WORK:NAME=VALUE". A name that is not one of the table's live options is a variable's.
gboolean sv_change_parse(const SvOptionTable *table, const char *text, SvChange *change,
                         GError **error);

// The best that a run had found after so much work.
typedef struct {
    guint64 work;
    double value;
} SvScore;

typedef struct {
    const SvOptionTable *table;
    gpointer options; // at the start, with those that the solver resolved
    SvJobOptions common;
    GArray *changes; // of SvChange, as they were applied

    const char *unit; // of work, such as "nodes"
    guint64 work;
    const char *score_name; // NULL for a method without one
    GArray *scores;         // of SvScore, ever better
    double seconds;
    gboolean used_gpu;
    gboolean has_missed; // it ended without reaching what it was after
    SvOutcome outcome;   // stopped, until the job has ended
} SvJournal;

SvJournal *sv_journal_new(const SvOptionTable *table, gconstpointer options,
                          const SvJobOptions *common);
SvJournal *sv_journal_copy(const SvJournal *journal);
void sv_journal_free(SvJournal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvJournal, sv_journal_free)

// Adds a word to a shell command, in quotes if it needs them.
void sv_command_add(GString *command, const char *word);
// The flag that gives an option this value; nothing for a switch that is as it starts.
void sv_command_add_option(GString *command, const SvOption *option, double value);
// The flags that repeat the run: its seed, the options that are not the defaults, and its changes.
void sv_command_add_journal(GString *command, const SvJournal *journal);

// A run record: the version, the command, the seed, every option and the changes, as JSON.
char *sv_journal_record(const SvJournal *journal, const char *command);
