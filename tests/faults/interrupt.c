// Stops, pauses and steps every method at each of its phases, and at seeded moments between them.
// With -m thorough it goes on for many more seeds.
#include "tests/faults/scenarios.h"

#include "engine/core/solver.h"

#include <stdatomic.h>

typedef enum { LEAVE, STOP, PAUSE_AND_STOP, PAUSE_AND_GO_ON, FIDGET, MEDDLINGS } Meddling;

enum { MOST_PHASES_TRIED = 12 };

static struct {
    GThread *client;
    SvJob *job;
    Meddling meddling;
    int phase; // at which to meddle, counted from 1
    atomic_int phases;
    int commands_left;
    GRand *dice;
} plan;

typeof(sv_job_start) __real_sv_job_start, __wrap_sv_job_start;
typeof(sv_job_begin_phase) __real_sv_job_begin_phase, __wrap_sv_job_begin_phase;
typeof(sv_job_take_result) __real_sv_job_take_result, __wrap_sv_job_take_result;

// The window watches its jobs and the command line does not, so both are tried.
void __wrap_sv_job_start(SvJob *job) {
    if (g_thread_self() == plan.client) {
        plan.job = job;
        if (plan.meddling > STOP || (plan.meddling == STOP && g_rand_boolean(plan.dice)))
            sv_job_watch(job);
    }
    __real_sv_job_start(job);
}

void __wrap_sv_job_begin_phase(SvJob *job, const char *name) {
    __real_sv_job_begin_phase(job, name);
    if (++plan.phases == plan.phase)
        (plan.meddling == STOP ? sv_job_stop : sv_job_pause)(plan.job);
}

static void give_any_command(SvJob *job) {
    switch (g_rand_int_range(plan.dice, 0, 4)) {
    case 0: sv_job_pause(job); break;
    case 1: sv_job_resume(job); break;
    case 2: sv_job_step(job); break;
    default: sv_job_set_pace(job, g_rand_boolean(plan.dice) ? 0 : 1e5);
    }
}

static void meddle(SvJob *job) {
    gboolean rests = sv_job_state(job) == SV_JOB_RESTING;
    if (plan.meddling == FIDGET && plan.commands_left > 0) {
        plan.commands_left--;
        give_any_command(job);
    } else if (rests && plan.meddling == PAUSE_AND_GO_ON && plan.commands_left > 0) {
        plan.commands_left /= 2;
        sv_job_step(job);
    } else if (rests && plan.meddling == PAUSE_AND_STOP) {
        sv_job_stop(job);
    } else if (rests || plan.meddling == FIDGET) {
        sv_job_set_pace(job, 0);
        sv_job_resume(job);
    }
}

GBytes *__wrap_sv_job_take_result(SvJob *job, double seconds) {
    if (g_thread_self() != plan.client)
        return __real_sv_job_take_result(job, seconds);
    g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(SvEvent));
    g_autoptr(GBytes) snapshot = sv_job_take_snapshot(job);
    sv_job_take_events(job, events);
    meddle(job);
    return __real_sv_job_take_result(job, g_rand_double_range(plan.dice, 0, 3e-4));
}

static SvTestRun run(const SvScenario *scenario, const char *options, Meddling meddling,
                     int phase) {
    plan.meddling = meddling;
    plan.phase = phase;
    plan.phases = 0;
    plan.commands_left = g_rand_int_range(plan.dice, 1, 30);
    return sv_scenario_run(scenario, options);
}

// A run that is only held up gives its whole answer, and one that is cut short says so.
static void try_meddling(const SvScenario *scenario, const char *options, const char *whole,
                         Meddling meddling, int phase) {
    g_auto(SvTestRun) got = run(scenario, options, meddling, phase);
    gboolean may_stop = meddling == STOP || meddling == PAUSE_AND_STOP;
    if (got.status == 0 ? !scenario->varies && !g_str_equal(got.out, whole)
                        : got.status != 3 || !may_stop)
        g_error("%s, meddling %d at phase %d: status %d\n%s%s", scenario->command, meddling, phase,
                got.status, got.err, got.out);
}

static void test_every_phase(SvBackend backend) {
    const char *options =
        backend == SV_BACKEND_GPU ? "--backend gpu --threads 3" : "--backend cpu --threads 3";
    g_autoptr(GRand) dice = plan.dice = g_rand_new_with_seed(1);
    plan.client = g_thread_self();
    sv_scenarios_prepare();
    for (int round = 0; round < (g_test_thorough() ? 20 : 1); round++) {
        for (const SvScenario *scenario = sv_scenarios; scenario->command; scenario++) {
            g_auto(SvTestRun) whole = run(scenario, options, LEAVE, 0);
            g_assert_cmpint(whole.status, ==, 0);
            for (int phase = MIN(plan.phases, MOST_PHASES_TRIED); phase > 0; phase--)
                for (Meddling meddling = STOP; meddling < MEDDLINGS; meddling++)
                    try_meddling(scenario, options, whole.out, meddling, phase);
        }
    }
}

int main(int count, char **arguments) {
    sv_test_init(&count, &arguments);
    sv_test_add_on_backends("/faults/interrupt", test_every_phase);
    return g_test_run();
}
