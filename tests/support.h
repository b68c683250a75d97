// What the test programs share.
#pragma once

#include "engine/core/job.h"

// g_test_init(), with a scratch folder for each test.
void sv_test_init(int *count, char ***arguments);

// GLib 2.74 leaks the names of the scratch folders between tests, so leaks count only within one.
void sv_test_add(const char *path, void (*test)(void));
#define g_test_add_func sv_test_add

// Registers PATH/cpu and PATH/gpu. The second is skipped where there is no GPU.
void sv_test_add_on_backends(const char *path, void (*test)(SvBackend backend));

// Without a GPU, marks the test as skipped.
gboolean sv_test_has_gpu(void);

// Default options for a job on `backend`.
SvJobOptions sv_test_job_options(SvBackend backend);

// Runs a job to its end, and gives its results as an array of GBytes. With SV_BACKEND_GPU, call
// sv_test_assert_kernels_ran() on a job that must have used the device.
GPtrArray *sv_test_run_job(SvJob *job);
void sv_test_assert_kernels_ran(SvJob *job, const char *phase);

// From now on, C's own functions write and read numbers with a decimal comma, as in Germany.
void sv_test_use_decimal_comma(void);

// A path in this test's scratch folder, and a file written there. Both last until the test ends.
const char *sv_test_path(const char *name);
const char *sv_test_write(const char *name, const char *data, gssize length);
char *sv_test_read(const char *path);

typedef struct {
    char *out, *err;
    int status;
} SvTestRun;

// Runs solvarium-cli with a NULL-ended list of arguments and `input`, if any, on standard input.
SvTestRun sv_test_cli(const char *input, ...) G_GNUC_NULL_TERMINATED;
// Runs a shell command with the programs on its path, the scratch folder as its home, and
// $EXAMPLES.
SvTestRun sv_test_shell(const char *command);
void sv_test_run_clear(SvTestRun *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SvTestRun, sv_test_run_clear)

#define sv_assert_contains(text, part)                                    \
    do {                                                                  \
        if (!strstr(text, part))                                          \
            g_error("%s: expected \"%s\" in:\n%s", G_STRLOC, part, text); \
    } while (0)
