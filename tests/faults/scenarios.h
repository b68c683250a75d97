// A small run of every method, as a command that runs within the test's own process. There the
// linker lets a test come between the engine and its job, or its device.
#pragma once

#include "tests/support.h"

typedef struct {
    const char *command;
    gboolean varies; // its output may differ from one run to the next
} SvScenario;

// Ends with a NULL command.
extern const SvScenario sv_scenarios[];

// Writes the files that they read into the test's scratch folder, and goes there.
void sv_scenarios_prepare(void);
SvTestRun sv_scenario_run(const SvScenario *scenario, const char *more_options);
