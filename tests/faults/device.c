// Makes each CUDA call of every method fail in turn, and runs them on a crowded card and beside
// another job.
#include "tests/faults/scenarios.h"

#include "engine/sudoku/write.h"
#include "kernels/runtime/device.h"

#include <cuda_runtime_api.h>
#include <stdatomic.h>

// Past this many calls a run is in its loop, and ever fewer of them are tried.
enum { CALLS_TRIED_IN_TURN = 150 };

static atomic_int calls, failing_call, held;

// `change` is what a success does to the number of allocations and streams that are held.
#define FAILS_IN_TURN(name, change, parameters, arguments)                                         \
    typeof(name) __real_##name, __wrap_##name;                                                     \
    cudaError_t __wrap_##name parameters {                                                         \
        cudaError_t status = ++calls == failing_call ? cudaErrorUnknown : __real_##name arguments; \
        held += (change) * (status == cudaSuccess);                                                \
        return status;                                                                             \
    }

// clang-format off
FAILS_IN_TURN(cudaStreamCreateWithFlags, 1, (cudaStream_t *stream, unsigned flags), (stream, flags))
FAILS_IN_TURN(cudaStreamSynchronize, 0, (cudaStream_t stream), (stream))
FAILS_IN_TURN(cudaMemGetInfo, 0, (size_t *left, size_t *all), (left, all))
FAILS_IN_TURN(cudaMalloc, 1, (void **memory, size_t bytes), (memory, bytes))
FAILS_IN_TURN(cudaMemsetAsync, 0, (void *to, int byte, size_t bytes, cudaStream_t stream),
              (to, byte, bytes, stream))
FAILS_IN_TURN(cudaMemcpyAsync, 0,
              (void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind, cudaStream_t on),
              (to, from, bytes, kind, on))
FAILS_IN_TURN(cudaFuncSetAttribute, 0, (const void *kernel, enum cudaFuncAttribute name, int value),
              (kernel, name, value))
FAILS_IN_TURN(cudaOccupancyMaxActiveBlocksPerMultiprocessor, 0,
              (int *blocks, const void *kernel, int threads, size_t shared),
              (blocks, kernel, threads, shared))
FAILS_IN_TURN(cudaLaunchKernel, 0,
              (const void *kernel, dim3 grid, dim3 block, void **with, size_t shared, cudaStream_t on),
              (kernel, grid, block, with, shared, on))
// clang-format on

typeof(cudaFree) __real_cudaFree, __wrap_cudaFree;
typeof(cudaStreamDestroy) __real_cudaStreamDestroy, __wrap_cudaStreamDestroy;

cudaError_t __wrap_cudaFree(void *memory) {
    held -= memory != NULL;
    return __real_cudaFree(memory);
}

cudaError_t __wrap_cudaStreamDestroy(cudaStream_t stream) {
    held--;
    return __real_cudaStreamDestroy(stream);
}

// What was written before the failure must be right too.
static gboolean is_sound(const SvScenario *scenario, const SvTestRun *got, const char *whole) {
    if (got->status == 0)
        return scenario->varies || g_str_equal(got->out, whole);
    return got->status == 1 && strstr(got->err, "the GPU failed") && !strstr(got->err, "check") &&
           (scenario->varies || g_str_has_prefix(whole, got->out));
}

static gboolean try(const SvScenario *scenario, const char *options, const char *whole) {
    int held_before = held;
    calls = 0;
    g_auto(SvTestRun) got = sv_scenario_run(scenario, options);
    if (!is_sound(scenario, &got, whole) || held != held_before)
        g_test_fail_printf("%s, call %d: status %d, %d left held\n%s%.300s", scenario->command,
                           failing_call, got.status, held - held_before, got.err, got.out);
    return got.status == 0;
}

static void test_each_call_fails(gconstpointer scenario) {
    if (!sv_test_has_gpu())
        return;
    sv_scenarios_prepare();
    calls = failing_call = 0;
    g_auto(SvTestRun) whole = sv_scenario_run(scenario, "--backend gpu");
    g_assert_cmpint(whole.status, ==, 0);
    int count = calls;
    for (failing_call = 1; failing_call <= count && !g_test_failed();
         failing_call += failing_call < CALLS_TRIED_IN_TURN ? 1 : 1 + failing_call / 16)
        try(scenario, "--backend gpu", whole.out);
    g_test_message("it makes %d calls", count);
    failing_call = 0;
}

// `gpu` may have to give up, but `auto` must answer.
static void test_crowded_card(void) {
    static const gsize megabytes_left[] = {3500, 600, 40, 4};
    if (!sv_test_has_gpu())
        return;
    sv_scenarios_prepare();
    for (gsize i = 0; i < G_N_ELEMENTS(megabytes_left); i++) {
        SvStream *hoarder = sv_stream_new();
        gsize room = sv_stream_free_bytes(hoarder);
        sv_stream_alloc(hoarder, room - MIN(room, megabytes_left[i] << 20));
        g_assert_null(sv_stream_error(hoarder));
        for (const SvScenario *scenario = sv_scenarios; scenario->command; scenario++) {
            g_auto(SvTestRun) whole = sv_scenario_run(scenario, "--backend cpu");
            gboolean is_answered = try(scenario, "--backend gpu", whole.out);
            if ((!is_answered && megabytes_left[i] > 100) ||
                !try(scenario, "--backend auto", whole.out))
                g_test_fail_printf("%s gave up with %zu MiB left", scenario->command,
                                   megabytes_left[i]);
        }
        sv_stream_free(hoarder);
    }
}

// The other job evolves an empty grid without mutation or restarts, and so never ends.
static void test_two_jobs(void) {
    if (!sv_test_has_gpu())
        return;
    sv_scenarios_prepare();
    SvSudokuOptions options;
    SvJobOptions common = sv_test_job_options(SV_BACKEND_GPU);
    SvSudokuList *list = sv_sudoku_list_new();
    sv_options_reset(&sv_sudoku_option_table, &options);
    sv_options_read_all(&sv_sudoku_option_table, &options,
                        "method=ga populations=64 mutation=0 restart=0 generations=0");
    sv_sudoku_list_add_grid(list, &(SvSudokuGrid){sv_sudoku_shape(9)}, &(SvSudokuRules){});
    g_autoptr(SvJob) other = sv_sudoku_solve_job(
        list, NULL, (SvSudokuReporter){sv_sudoku_write_record, NULL, &(SvSudokuStyle){}}, &common,
        &options);
    sv_job_start(other);
    while (sv_job_wait(other, 0.01) == SV_JOB_RUNNING && !held) {
    }
    sv_job_wait(other, 0.5);
    for (const SvScenario *scenario = sv_scenarios; scenario->command; scenario++) {
        g_auto(SvTestRun) whole = sv_scenario_run(scenario, "--backend cpu");
        g_assert_true(try(scenario, "--backend gpu", whole.out));
    }
    g_assert_cmpint(sv_job_state(other), ==, SV_JOB_RUNNING);
}

int main(int count, char **arguments) {
    sv_test_init(&count, &arguments);
    for (const SvScenario *scenario = sv_scenarios; scenario->command; scenario++) {
        g_autofree char *path = g_strdup_printf("/faults/cuda/%td", scenario - sv_scenarios);
        g_test_add_data_func(path, scenario, test_each_call_fails);
    }
    g_test_add_func("/faults/crowded-card", test_crowded_card);
    g_test_add_func("/faults/two-jobs", test_two_jobs);
    g_test_set_nonfatal_assertions();
    return g_test_run();
}
