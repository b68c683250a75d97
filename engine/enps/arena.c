// Robots in an arena. One robot's controller is checked on the first tick and on each that is
// shown.
#include "engine/enps/fleet.h"
#include "engine/enps/wiring.h"
#include "kernels/runtime/cpu.h"

#include <string.h>

enum { ROBOTS_AT_ONCE = 1 << 16 };

typedef struct {
    SvJob *job;
    const SvEnpsProblem *problem;
    const SvEnpsScene *scene;
    const SvEnpsOptions *options;
    SvEnpsFleet *fleet;
    SvEnpsSwarm *swarm;
    GPtrArray *recorded; // each group's variables
    SvEnpsRows rows;
} Arena;

static SvStream *gpu_to_join(Arena *arena) {
    return sv_enps_fleet_gpu(arena->fleet, 1,
                             (double)(arena->options->steps - arena->swarm->ticks));
}

static void record_robots(Arena *arena, guint index, guint32 first, guint32 count) {
    SvEnpsSwarmGroup *group = &arena->swarm->groups[index];
    const GArray *recorded = arena->recorded->pdata[index];
    guint32 robot = group->wiring.first_robot + first;
    g_autofree SvEnpsPose *poses = g_new(SvEnpsPose, count);
    g_autofree SvEnpsHalt *halts = g_new(SvEnpsHalt, count);
    g_autofree double *columns = g_new(double, (gsize)count * recorded->len);
    sv_enps_space_read(arena->swarm->space, poses, arena->swarm->world.poses + robot,
                       count * sizeof *poses);
    sv_enps_instances_take_halts(&group->controllers, first, count, halts);
    const guint32 *variables = (guint32 *)recorded->data;
    for (guint c = 0; c < recorded->len; c++)
        if (variables[c] != SV_ENPS_NONE)
            sv_enps_instances_take(&group->controllers,
                                   (SvEnpsSelection){first, count, &variables[c], 1},
                                   columns + (gsize)c * count);
    for (guint32 i = 0; i < count; i++) {
        double *values =
            sv_enps_rows_add(&arena->rows, arena->swarm->ticks, robot + i, halts[i])->values;
        *values++ = poses[i].at.x;
        *values++ = poses[i].at.y;
        *values++ = sv_enps_angle_of(poses[i].facing);
        for (guint c = 0; c < recorded->len; c++)
            values[c] = variables[c] == SV_ENPS_NONE || SV_ENPS_HALT_FAULT(halts[i])
                            ? NAN
                            : columns[(gsize)c * count + i];
    }
}

static void record(Arena *arena) {
    for (guint i = 0; i < arena->swarm->group_count; i++) {
        guint32 count = arena->fleet->groups[i].wiring.robot_count;
        for (guint32 first = 0; first < count; first += ROBOTS_AT_ONCE)
            record_robots(arena, i, first, MIN(count - first, ROBOTS_AT_ONCE));
    }
}

static void publish(Arena *arena) {
    const SvEnpsWorld *world = &arena->swarm->world;
    g_autofree SvEnpsStep *step =
        sv_enps_fleet_foresee(arena->fleet, (guint32)arena->options->inspected);
    gsize head_bytes = SV_ROUND_UP(sizeof(SvEnpsArenaView), sizeof(SvEnpsPose));
    gsize pose_bytes = world->count * sizeof(SvEnpsPose),
          step_bytes = step ? sv_enps_step_bytes(step) : 0;
    gsize ray_bytes = world->distances ? world->count * SV_ENPS_RAYS * sizeof(float) : 0;
    gsize bytes = head_bytes + pose_bytes + ray_bytes + step_bytes + world->count;
    char *head = g_malloc(bytes), *poses = head + head_bytes, *rays = poses + pose_bytes;
    char *steps = rays + ray_bytes, *bumped = steps + step_bytes;
    sv_enps_space_read(arena->swarm->space, poses, world->poses, pose_bytes);
    sv_enps_space_read(arena->swarm->space, rays, world->distances, ray_bytes);
    sv_enps_space_read(arena->swarm->space, bumped, world->bumped, world->count);
    SvEnpsArenaView view = {arena->swarm->ticks,
                            (guint32)world->count,
                            0,
                            (guint32)arena->options->inspected,
                            (SvEnpsPose *)poses,
                            ray_bytes ? (float *)rays : NULL,
                            (guint8 *)bumped,
                            step ? memcpy(steps, step, step_bytes) : NULL};
    for (gsize i = 0; i < world->count; i++)
        view.bumping += view.bumped[i];
    sv_enps_rows_flush(&arena->rows);
    sv_job_publish(arena->job, g_bytes_new_take(memcpy(head, &view, sizeof view), bytes));
}

static gboolean apply_change(Arena *arena, SvEnpsChange change, GError **error) {
    if (!sv_enps_holds(arena->options->rules.precision, &change.value, 1, error))
        return FALSE;
    SvEnpsSwarmGroup *group = &arena->swarm->groups[change.group];
    SvEnpsInstances *controllers = &group->controllers;
    guint32 reset =
        sv_enps_reset_instruction(sv_enps_scene_group(arena->scene, change.group),
                                  &arena->fleet->groups[change.group].wiring, change.variable);
    if (reset != SV_ENPS_NONE)
        sv_enps_space_write(arena->swarm->space, &group->wiring.instructions[reset].constant,
                            &change.value, sizeof change.value);
    sv_enps_instances_put_same(
        controllers, (SvEnpsSelection){0, controllers->count, &change.variable, 1}, &change.value);
    return TRUE;
}

static gboolean apply_changes(Arena *arena, GError **error) {
    SvEnpsChange change;
    sv_job_set_work(arena->job, "ticks", arena->swarm->ticks);
    for (SvChange named; sv_job_take_change(arena->job, &named);)
        if (!sv_enps_change_from_job(arena->problem, named, &change, error) ||
            !apply_change(arena, change, error))
            return FALSE;
    return TRUE;
}

// The robots have sensed. Afterwards they have again, unless that was the last tick.
static gboolean tick(Arena *arena, gboolean is_checked, GError **error) {
    SvEnpsSwarm *swarm = arena->swarm;
    guint32 robot = (guint32)arena->options->inspected;
    g_autofree SvEnpsStep *step = is_checked ? sv_enps_fleet_foresee(arena->fleet, robot) : NULL;
    double start = sv_now();
    sv_enps_swarm_act(swarm);
    if (step && !sv_enps_fleet_check(arena->fleet, robot, step, error))
        return FALSE;
    if (swarm->ticks == sv_enps_next_recorded(arena->options, swarm->ticks - 1)) {
        double recording_start = sv_now();
        record(arena);
        start += sv_now() - recording_start;
    }
    if (swarm->ticks < (guint64)arena->options->steps)
        sv_enps_swarm_sense(swarm);
    sv_enps_swarm_wait(swarm);
    arena->fleet->timed_ticks++;
    arena->fleet->timed_seconds += sv_now() - start;
    return TRUE;
}

static void count_failures(Arena *arena, SvEnpsSummary *summary) {
    for (guint g = 0; g < arena->swarm->group_count; g++) {
        SvEnpsSwarmGroup *group = &arena->swarm->groups[g];
        g_autofree SvEnpsHalt *halts = g_new(SvEnpsHalt, group->controllers.count);
        sv_enps_instances_take_halts(&group->controllers, 0, group->controllers.count, halts);
        for (guint32 i = 0; i < group->controllers.count; i++)
            if (SV_ENPS_HALT_FAULT(halts[i]) && sv_enps_summary_count_failure(summary))
                g_ptr_array_add(summary->first_failures,
                                sv_enps_explain_robot_fault(
                                    arena->scene, group->wiring.first_robot + i, halts[i]));
    }
}

static SvOutcome simulate(Arena *arena, GError **error) {
    SvJob *job = arena->job;
    SvEnpsSwarm *swarm = arena->swarm;
    double slice_end = 0;
    sv_enps_swarm_sense(swarm);
    while (swarm->ticks < (guint64)arena->options->steps) {
        gboolean is_shown = sv_job_wants_snapshot(job);
        if (is_shown)
            publish(arena);
        if (sv_job_is_followed(job) || sv_now() >= slice_end) {
            sv_enps_rows_flush(&arena->rows);
            sv_job_set_share(job, (double)swarm->ticks / (double)arena->options->steps);
            SvStream *stream = sv_enps_space_stream(swarm->space);
            if (!(sv_job_is_followed(job) ? sv_job_await_step(job) : sv_job_checkpoint(job)) ||
                (stream && sv_stream_error(stream)))
                return SV_OUTCOME_STOPPED;
            if (!stream && (stream = gpu_to_join(arena)))
                sv_enps_fleet_move(arena->fleet, stream);
            slice_end = sv_now() + SV_SLICE_SECONDS;
        }
        if (!apply_changes(arena, error) ||
            !tick(arena, is_shown || !arena->fleet->timed_ticks, error))
            return SV_OUTCOME_FAILED;
    }
    return SV_OUTCOME_DONE;
}

static SvOutcome run_swarm(Arena *arena, GError **error) {
    SvJob *job = arena->job;
    const SvEnpsOptions *options = arena->options;
    if (!options->last || !options->steps)
        record(arena);
    sv_job_begin_phase(job, "simulate");
    SvOutcome outcome = simulate(arena, error);
    if (outcome == SV_OUTCOME_STOPPED && (options->last || arena->swarm->ticks % options->every))
        record(arena);
    sv_enps_rows_flush(&arena->rows);
    SvEnpsSummary *summary = sv_enps_summary_new(job);
    summary->steps = arena->swarm->ticks;
    sv_job_set_work(job, "ticks", summary->steps);
    count_failures(arena, summary);
    if (summary->failures)
        sv_job_miss(job);
    if (sv_job_is_watched(job) && outcome != SV_OUTCOME_FAILED) {
        sv_enps_swarm_sense(arena->swarm);
        publish(arena);
    }
    sv_job_note(job, "robots", "%u", arena->scene->robot_count);
    if (arena->fleet->timed_ticks)
        sv_job_note(job, "tick", "%.6f s", arena->fleet->timed_seconds / arena->fleet->timed_ticks);
    sv_enps_note_rate(job, arena->fleet->programs * arena->fleet->timed_ticks,
                      arena->fleet->timed_seconds);
    return outcome;
}

static SvOutcome run_arena(SvJob *job, GError **error) {
    const SvEnpsProblem *problem = sv_job_problem(job);
    const SvEnpsScene *scene = problem->scene;
    const SvEnpsOptions *options = sv_job_options(job);
    sv_job_begin_phase(job, "prepare");
    g_autoptr(SvEnpsFleet) fleet = sv_enps_fleet_new(job, error);
    g_autoptr(SvEnpsLayout) layout =
        fleet ? sv_enps_lay_out(scene, sv_job_common(job)->seed, options->jitter, error) : NULL;
    if (!layout)
        return SV_OUTCOME_FAILED;
    g_autoptr(GPtrArray) recorded = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < scene->groups->len; i++)
        g_ptr_array_add(recorded,
                        sv_enps_problem_recorded(problem, sv_enps_scene_group(scene, i)->model));
    Arena arena = {job,   problem,       scene,    options,
                   fleet, &fleet->swarm, recorded, {job, sv_enps_row_bytes(problem)}};
    sv_enps_fleet_launch(
        fleet, gpu_to_join(&arena), layout->map, (SvEnpsCopies){0, 1, 1, layout->poses},
        sv_job_is_watched(job) && scene->robot_count <= SV_ENPS_MOST_ROBOTS_WITH_RAYS);
    for (guint i = 0; i < problem->weights->len; i++)
        if (!apply_change(&arena, g_array_index(problem->weights, SvEnpsChange, i), error))
            return SV_OUTCOME_FAILED;
    return run_swarm(&arena, error);
}

const SvSolver sv_enps_arena_solver = {&sv_enps_option_table, run_arena, .has_variables = TRUE};
