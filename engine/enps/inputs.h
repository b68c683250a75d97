// Values that a host gives a model as it runs, from CSV with a column for each variable.
#pragma once

#include "engine/enps/model.h"

// Row k is assigned just before step k, unless a column "step" numbers the rows. Step 0 is the
// initial state. An empty cell leaves its variable alone.
typedef struct {
    guint64 step;
    guint32 first, count; // of its assignments
} SvEnpsInputRow;

typedef struct {
    GArray *rows;
    GArray *variables, *values; // guint32 and double
} SvEnpsInputs;

// A NUL must follow the bytes.
SvEnpsInputs *sv_enps_read_inputs(GBytes *bytes, const SvEnpsModel *model, GError **error);
void sv_enps_inputs_free(SvEnpsInputs *inputs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvEnpsInputs, sv_enps_inputs_free)

// The same, some whole lines at a time.
typedef struct SvEnpsInputReader SvEnpsInputReader;

SvEnpsInputs *sv_enps_inputs_new(void);
void sv_enps_inputs_empty(SvEnpsInputs *inputs);
SvEnpsInputReader *sv_enps_input_reader_new(const SvEnpsModel *model);
void sv_enps_input_reader_free(SvEnpsInputReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvEnpsInputReader, sv_enps_input_reader_free)
gboolean sv_enps_input_reader_read(SvEnpsInputReader *reader, GBytes *lines, SvEnpsInputs *inputs,
                                   GError **error);
// The last step whose inputs are all known, or -1 while even the initial state may change.
gint64 sv_enps_input_reader_step(const SvEnpsInputReader *reader);
// Fails if the header never came.
gboolean sv_enps_input_reader_end(const SvEnpsInputReader *reader, GError **error);
