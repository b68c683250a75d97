// The Experiment view, which every workbench has: a design to fill in, and what its runs found.
// While it is in sight the run bar runs the workbench's job as an experiment.
#pragma once

#include "engine/core/findings.h"
#include "ui/table.h"
#include "ui/workbench.h"

enum { SV_VARIED_ROWS = 2, SV_EXPERIMENT_PLOTS = 3, SV_MOST_CURVES = 12 };

typedef struct {
    GtkWidget *option, *values;
    GPtrArray *choices; // the SvOption of each item; the first is NULL
} SvVariedRow;

typedef struct {
    GtkWidget *runs, *budget, *mistake;
    SvVariedRow varied[SV_VARIED_ROWS];
    gboolean is_filling;
} SvDesignForm;

// What is drawn of one setting.
typedef struct {
    guint setting;
    GArray *successes; // their costs, from the least up
    GArray *scores;    // of SvScorePoint
} SvCurves;

typedef struct {
    double work, quartiles[3];
} SvScorePoint;

typedef struct SvExperiment {
    SvPage *page;
    GtkWidget *view, *cost_choice, *notice;
    SvDesignForm form;
    SvCanvas *plots[SV_EXPERIMENT_PLOTS];
    SvTable *table;
    const SvExample *example; // whose published rates stand beside ours, if the design is still its
    gboolean shows_published;

    SvFindings *findings; // NULL before the first run
    guint refresh;
    // Worked out from the findings, a few times a second.
    SvCost cost;
    GArray *statistics; // of SvStatistics, for each setting that has had a run
    GArray *curves;     // of SvCurves
    int selected;       // a setting, or -1
} SvExperiment;

// Adds the view to the page, which frees it after its widgets.
SvExperiment *sv_experiment_new(SvPage *page);
void sv_experiment_free(SvExperiment *experiment);

// For the run bar.
void sv_experiment_begin(SvExperiment *experiment, const SvDesign *design);
void sv_experiment_take_trial(SvExperiment *experiment, GBytes *trial);
void sv_experiment_finish(SvExperiment *experiment, SvJob *job);
void sv_experiment_outdate(SvExperiment *experiment);

// Their `self` is the experiment.
extern const SvExport sv_experiment_exports[];

// The form, in experiment_form.c. Its text is "runs=100;budget=2000;mutation=0.2,0.3".
GtkWidget *sv_design_form_new(SvExperiment *experiment);
SvDesign *sv_design_form_read(SvExperiment *experiment, GError **error);
char *sv_design_form_text(const SvExperiment *experiment);
void sv_design_form_fill(SvExperiment *experiment, const char *text);
// Offers the options that the side panel shows now.
void sv_design_form_offer(SvExperiment *experiment);

// The plots, in experiment_plots.c.
void sv_experiment_add_plots(SvExperiment *experiment);
// In per cent, or NAN.
double sv_experiment_published(const SvExperiment *experiment, guint setting);
