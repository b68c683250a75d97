// What the tests of the membrane engine share.
#pragma once

#include "engine/enps/check.h"
#include "engine/enps/formats.h"
#include "engine/enps/problem.h"
#include "tests/support.h"

SvEnpsModel *model_of(const char *text);
// A model of one membrane "m" with these items.
SvEnpsModel *model_with(const char *items);
// The text of a model with random structure, enzymes and formulas.
char *random_model(guint32 seed, int programs, gboolean uses_library);

SvEnpsOptions options_for(gint64 steps);

// A finished job and its rows.
typedef struct {
    SvJob *job;
    GByteArray *bytes;
    gsize row_bytes, count;
} Outcome;

// Takes over the problem.
Outcome run_with(const SvSolver *solver, SvEnpsProblem *problem, SvJobOptions common,
                 SvEnpsOptions options);
Outcome run_model(SvEnpsModel *model, SvBackend backend, SvEnpsOptions options);
const SvEnpsRow *row_at(const Outcome *outcome, gsize index);
void outcome_clear(Outcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, outcome_clear)

// `expected` is a part of "line:column: message".
void assert_error_has(const GError *error, const char *expected);

void add_arena_tests(void);
void add_editing_tests(void);
void add_format_tests(void);
void add_step_tests(void);
void add_tuning_tests(void);
