// The design of an experiment: the options to vary, how many runs each setting gets, and the budget
// of a run. A setting is one combination of the varied values.
#pragma once

#include "engine/core/journal.h"

enum { SV_MOST_SETTINGS = 10000, SV_MOST_TRIALS = 10000000 };

typedef struct {
    const SvOption *option;
    gboolean is_common; // a row of sv_job_option_table
    GArray *values;     // of double
} SvAxis;

typedef struct {
    const SvOptionTable *table;
    GArray *axes; // of SvAxis; the last varies fastest
    guint runs;
    guint64 most_work;   // 0 is no limit
    double most_seconds; // likewise
} SvDesign;

// `varied` holds texts such as "mutation=0.2,0.3" or "mutation=0.1:0.5:9", and `budget` is an
// amount of work such as "2000" or a time such as "1.5s". Either may be NULL.
SvDesign *sv_design_new(const SvOptionTable *table, gint64 runs, const char *const *varied,
                        const char *budget, GError **error);
SvDesign *sv_design_ref(const SvDesign *design);
void sv_design_unref(SvDesign *design);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvDesign, sv_design_unref)

// Whether an experiment may vary this row of a solver's table, or of the common one.
gboolean sv_design_can_vary(const SvOption *option);

guint sv_design_setting_count(const SvDesign *design);
guint sv_design_trial_count(const SvDesign *design);

static inline const SvAxis *sv_design_axis(const SvDesign *design, guint axis) {
    return &g_array_index(design->axes, SvAxis, axis);
}

double sv_design_value(const SvDesign *design, guint setting, guint axis);
// Gives the varied options the setting's values.
void sv_design_apply(const SvDesign *design, guint setting, SvJobOptions *common, gpointer options);
// Its values, such as "0.3, 64", or with names, "mutation=0.3 populations=64".
char *sv_design_describe(const SvDesign *design, guint setting, gboolean with_names);

// The flags that ask for this experiment.
void sv_command_add_design(GString *command, const SvDesign *design);
