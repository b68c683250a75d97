// What an experiment found: its trials, their statistics by setting, and both as tables.
#pragma once

#include "engine/core/experiment.h"

typedef struct {
    SvDesign *design;
    GPtrArray *trials; // of GBytes, as the experiment delivered them
    guint successes;
    const char *unit;       // of work; NULL before the first trial, and if the trials differ in it
    const char *score_name; // NULL if no trial has a score
    gboolean work_varies;
} SvFindings;

SvFindings *sv_findings_new(const SvDesign *design);
SvFindings *sv_findings_copy(const SvFindings *findings);
void sv_findings_free(SvFindings *findings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvFindings, sv_findings_free)

void sv_findings_add(SvFindings *findings, GBytes *trial);

typedef enum { SV_COST_WORK, SV_COST_SECONDS } SvCost;

// A figure that the trials do not bound is infinite: a failure might have needed any amount more.
typedef struct {
    guint runs, successes;
    double rate, rate_low, rate_high; // with Wilson's 95% interval
    double mean;                      // of all runs, each failure at what it spent
    double expected;                  // all that was spent, for each success
    double quartiles[3];
    double most; // that a run spent
} SvStatistics;

SvStatistics sv_findings_statistics(const SvFindings *findings, guint setting, SvCost cost);

// What each of the setting's successes cost, as doubles from the least up.
GArray *sv_findings_successes(const SvFindings *findings, guint setting, SvCost cost);

// The quartiles of the best score after so much work, over the setting's first `most` runs. FALSE
// until all of those that ever had a score have one.
gboolean sv_findings_scores_at(const SvFindings *findings, guint setting, guint most, guint64 work,
                               double quartiles[3]);

// CSV has a heading and a line for each row; JSON has an object on each line.
typedef enum { SV_TABLE_AS_CSV, SV_TABLE_AS_JSON } SvTableFormat;

void sv_findings_write_heading(GString *out, const SvDesign *design, SvTableFormat format);
void sv_findings_write_trial(GString *out, const SvDesign *design, const SvTrial *trial,
                             SvTableFormat format);
// With its heading, and a row for each setting.
void sv_findings_write_summary(GString *out, const SvFindings *findings, SvTableFormat format);
