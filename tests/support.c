#include "tests/support.h"

#include "kernels/runtime/device.h"

#include <gio/gio.h>
#include <locale.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

static void count_leaks(gboolean counts) {
#ifdef __SANITIZE_ADDRESS__
    (counts ? __lsan_enable : __lsan_disable)();
#endif
}

void sv_test_init(int *count, char ***arguments) {
    count_leaks(FALSE);
    g_test_init(count, arguments, G_TEST_OPTION_ISOLATE_DIRS, NULL);
}

static void run_plainly(gconstpointer test) {
    count_leaks(TRUE);
    ((void (*)(void))test)();
    count_leaks(FALSE);
}

void sv_test_add(const char *path, void (*test)(void)) {
    g_test_add_data_func(path, (gconstpointer)test, run_plainly);
}

static void run_on_cpu(gconstpointer test) {
    count_leaks(TRUE);
    ((void (*)(SvBackend))test)(SV_BACKEND_CPU);
    count_leaks(FALSE);
}

gboolean sv_test_has_gpu(void) {
    gboolean is_ready = sv_device_wait(60) == SV_DEVICE_READY;
    if (!is_ready)
        g_test_skip(sv_device_absence());
    return is_ready;
}

static void run_on_gpu(gconstpointer test) {
    if (sv_test_has_gpu())
        ((void (*)(SvBackend))test)(SV_BACKEND_GPU);
}

void sv_test_add_on_backends(const char *path, void (*test)(SvBackend backend)) {
    g_autofree char *cpu = g_strconcat(path, "/cpu", NULL);
    g_autofree char *gpu = g_strconcat(path, "/gpu", NULL);
    g_test_add_data_func(cpu, (gconstpointer)test, run_on_cpu);
    g_test_add_data_func(gpu, (gconstpointer)test, run_on_gpu);
}

SvJobOptions sv_test_job_options(SvBackend backend) {
    SvJobOptions options;
    sv_options_reset(&sv_job_option_table, &options);
    options.backend = backend;
    return options;
}

GPtrArray *sv_test_run_job(SvJob *job) {
    GPtrArray *results = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    sv_job_start(job);
    while (!sv_job_is_drained(job)) {
        GBytes *result = sv_job_take_result(job, 1);
        if (result)
            g_ptr_array_add(results, result);
    }
    return results;
}

void sv_test_assert_kernels_ran(SvJob *job, const char *phase) {
    gsize count, launches = 0;
    const SvPhase *phases = sv_job_phases(job, &count);
    for (gsize i = 0; i < count; i++)
        launches += g_str_equal(phases[i].name, phase) ? phases[i].launches : 0;
    g_assert_cmpuint(launches, >, 0);
}

const char *sv_test_path(const char *name) {
    g_assert_cmpint(g_mkdir_with_parents(g_get_home_dir(), 0700), ==, 0);
    char *path = g_build_filename(g_get_home_dir(), name, NULL);
    g_test_queue_free(path);
    return path;
}

const char *sv_test_write(const char *name, const char *data, gssize length) {
    const char *path = sv_test_path(name);
    g_assert_true(
        g_file_set_contents_full(path, data, length, G_FILE_SET_CONTENTS_CONSISTENT, 0666, NULL));
    return path;
}

// Few systems have a German locale installed, so this compiles the part that matters.
void sv_test_use_decimal_comma(void) {
    const char *source = sv_test_write(
        "comma.txt",
        "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3;3\nEND LC_NUMERIC\n", -1);
    g_autoptr(GSubprocess) compiler =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDERR_SILENCE, NULL, "localedef", "--force", "-i",
                         source, sv_test_path("comma"), NULL);
    g_subprocess_wait(compiler, NULL, NULL);
    g_autofree char *folders = g_strconcat(g_get_home_dir(), ":/usr/lib/locale", NULL);
    g_setenv("LOCPATH", folders, TRUE);
    g_assert_nonnull(setlocale(LC_NUMERIC, "comma"));
    g_assert_cmpstr(localeconv()->decimal_point, ==, ",");
}

char *sv_test_read(const char *path) {
    char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static SvTestRun run_process(GSubprocessLauncher *launcher, const char *const *words,
                             const char *input) {
    g_autoptr(GError) error = NULL;
    g_subprocess_launcher_set_flags(launcher, G_SUBPROCESS_FLAGS_STDIN_PIPE |
                                                  G_SUBPROCESS_FLAGS_STDOUT_PIPE |
                                                  G_SUBPROCESS_FLAGS_STDERR_PIPE);
    g_autoptr(GSubprocess) process = g_subprocess_launcher_spawnv(launcher, words, &error);
    g_assert_no_error(error);
    SvTestRun run = {};
    g_subprocess_communicate_utf8(process, input ? input : "", NULL, &run.out, &run.err, &error);
    g_assert_no_error(error);
    if (!g_subprocess_get_if_exited(process))
        g_error("%s crashed: %s", words[0], run.err);
    run.status = g_subprocess_get_exit_status(process);
    return run;
}

SvTestRun sv_test_shell(const char *command) {
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_NONE);
    g_autofree char *path = g_strjoin(":", g_test_get_filename(G_TEST_BUILT, "..", "app", NULL),
                                      g_getenv("PATH"), NULL);
    g_subprocess_launcher_setenv(launcher, "PATH", path, TRUE);
    g_subprocess_launcher_setenv(launcher, "HOME", sv_test_path(""), TRUE);
    g_subprocess_launcher_setenv(
        launcher, "EXAMPLES", g_test_get_filename(G_TEST_DIST, "..", "resources", "examples", NULL),
        TRUE);
    return run_process(launcher, (const char *[]){"sh", "-c", command, NULL}, NULL);
}

SvTestRun sv_test_cli(const char *input, ...) {
    g_autoptr(GPtrArray) words = g_ptr_array_new_null_terminated(8, NULL, TRUE);
    g_ptr_array_add(words,
                    (char *)g_test_get_filename(G_TEST_BUILT, "..", "app", "solvarium-cli", NULL));
    va_list arguments;
    va_start(arguments, input);
    for (char *word; (word = va_arg(arguments, char *));)
        g_ptr_array_add(words, word);
    va_end(arguments);
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_NONE);
    return run_process(launcher, (const char *const *)words->pdata, input);
}

void sv_test_run_clear(SvTestRun *run) {
    g_free(run->out);
    g_free(run->err);
}
