// Robots in an arena. One robot's controller is checked on the first tick and on each that is
// shown.
#include "engine/enps/layout.h"
#include "engine/enps/simulation.h"
#include "engine/enps/wiring.h"
#include "kernels/enps/swarm.h"
#include "kernels/runtime/cpu.h"

#include <string.h>

enum { FEWEST_ROBOTS_ON_GPU = 1000, ROBOTS_AT_ONCE = 1 << 16 };
static const double SECONDS_FOR_A_BODY = 1e-7;

typedef struct {
    SvEnpsCode *code;
    SvEnpsWiring wiring; // as on the host
    GArray *recorded;
    SvEnpsInstances copy; // takes the inspected robot's steps again, to show their products
} Group;

typedef struct {
    SvJob *job;
    const SvEnpsProblem *problem;
    const SvEnpsScene *scene;
    const SvEnpsOptions *options;
    Group *groups;
    SvEnpsSwarm swarm;
    SvEnpsSpace *host;
    SvEnpsRows rows;
    double programs;                   // that step in a tick
    double timed_ticks, timed_seconds; // on the present backend
} Arena;

static gboolean compile_groups(Arena *arena, GError **error) {
    const SvEnpsOptions *options = arena->options;
    double values = 0;
    for (guint i = 0; i < arena->swarm.group_count; i++) {
        const SvEnpsGroup *source = sv_enps_scene_group(arena->scene, i);
        const SvEnpsModel *model = source->model;
        guint32 lanes = SV_ROUND_UP(source->robot_count, SV_ENPS_TILE);
        values += (double)lanes * model->variable_count;
        if (values > SV_ENPS_MOST_VALUES)
            return sv_fail(error, SV_ERROR_LIMIT, "the robots may have %u variables at most in all",
                           SV_ENPS_MOST_VALUES);
        if ((double)options->steps * source->steps_per_tick > SV_ENPS_MOST_STEPS)
            return sv_fail(error, SV_ERROR_LIMIT, "a controller may take %g steps at most",
                           SV_ENPS_MOST_STEPS);
        if (!sv_enps_holds(options->rules.precision, source->initial, model->variable_count,
                           error) ||
            !(arena->groups[i].code = sv_enps_compile(model, options->rules, NULL, error)))
            return FALSE;
        arena->groups[i].wiring = sv_enps_wire(arena->scene, i);
        arena->groups[i].recorded = sv_enps_problem_recorded(arena->problem, model);
        arena->programs +=
            (double)source->robot_count * model->program_count * source->steps_per_tick;
    }
    return TRUE;
}

static SvStream *gpu_to_join(Arena *arena) {
    double robots = arena->scene->robot_count;
    double tick_seconds =
        arena->timed_ticks
            ? arena->timed_seconds / arena->timed_ticks
            : (robots * SECONDS_FOR_A_BODY + arena->programs * SV_ENPS_SECONDS_IN_TILES) /
                  sv_job_threads(arena->job);
    double left = tick_seconds * (double)(arena->options->steps - arena->swarm.ticks);
    return sv_job_gpu(arena->job, robots >= FEWEST_ROBOTS_ON_GPU ? left : 0);
}

static void start_swarm(Arena *arena, const SvEnpsLayout *layout) {
    const SvEnpsScene *scene = arena->scene;
    SvEnpsSwarm *swarm = &arena->swarm;
    guint64 seed = sv_job_common(arena->job)->seed;
    swarm->space = sv_enps_space_new(gpu_to_join(arena), sv_job_threads(arena->job));
    swarm->world = (SvEnpsWorld){layout->map, .tick_seconds = (float)scene->tick_seconds,
                                 .count = scene->robot_count};
    for (guint i = 0; i < swarm->group_count; i++) {
        const SvEnpsGroup *source = sv_enps_scene_group(scene, i);
        SvEnpsSwarmGroup *group = &swarm->groups[i];
        *group =
            (SvEnpsSwarmGroup){arena->groups[i].wiring, .steps_per_tick = source->steps_per_tick};
        sv_enps_instances_init(&group->controllers, swarm->space, arena->groups[i].code,
                               source->robot_count, seed);
        sv_enps_instances_start(&group->controllers, source->first_robot, source->robot_count,
                                source->initial, 0);
        sv_enps_instances_init(&arena->groups[i].copy, arena->host, arena->groups[i].code, 1, seed);
    }
    sv_enps_swarm_init(swarm, scene->size, layout->poses,
                       sv_job_is_watched(arena->job) &&
                           scene->robot_count <= SV_ENPS_MOST_ROBOTS_WITH_RAYS);
}

static void record_robots(Arena *arena, guint index, guint32 first, guint32 count) {
    SvEnpsSwarmGroup *group = &arena->swarm.groups[index];
    const GArray *recorded = arena->groups[index].recorded;
    guint32 robot = group->wiring.first_robot + first;
    g_autofree SvEnpsPose *poses = g_new(SvEnpsPose, count);
    g_autofree SvEnpsHalt *halts = g_new(SvEnpsHalt, count);
    g_autofree double *columns = g_new(double, (gsize)count * recorded->len);
    sv_enps_space_read(arena->swarm.space, poses, arena->swarm.world.poses + robot,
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
            sv_enps_rows_add(&arena->rows, arena->swarm.ticks, robot + i, halts[i])->values;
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
    for (guint i = 0; i < arena->swarm.group_count; i++) {
        guint32 count = arena->groups[i].wiring.robot_count;
        for (guint32 first = 0; first < count; first += ROBOTS_AT_ONCE)
            record_robots(arena, i, first, MIN(count - first, ROBOTS_AT_ONCE));
    }
}

// The last step of the coming tick, for a robot that has sensed; NULL if it has halted.
static SvEnpsStep *foresee(Arena *arena, guint32 robot) {
    if (robot >= arena->scene->robot_count)
        return NULL;
    guint index = sv_enps_scene_group_of(arena->scene, robot);
    SvEnpsSwarmGroup *group = &arena->swarm.groups[index];
    SvEnpsInstances *copy = &arena->groups[index].copy;
    SvEnpsSelection own = {robot - group->wiring.first_robot, 1, NULL,
                           copy->work.code.variable_count};
    SvEnpsHalt halt;
    sv_enps_instances_take_halts(&group->controllers, own.first, 1, &halt);
    if (halt != SV_ENPS_RUNNING)
        return NULL;
    g_autofree double *values = g_new(double, own.columns);
    sv_enps_instances_take(&group->controllers, own, values);
    sv_enps_instances_start(copy, robot, 1, values, sv_enps_instances_steps(&group->controllers));
    sv_enps_instances_advance(copy, group->steps_per_tick - 1);
    SvEnpsStep *step = sv_enps_step_begin(copy);
    sv_enps_step_take(step, copy);
    return step;
}

static gboolean check_robot(Arena *arena, guint32 robot, const SvEnpsStep *step, GError **error) {
    guint index = sv_enps_scene_group_of(arena->scene, robot);
    SvEnpsSwarmGroup *group = &arena->swarm.groups[index];
    SvEnpsChecker checker = {sv_enps_scene_group(arena->scene, index)->model, arena->options->rules,
                             group->controllers.work.seed, robot,
                             sv_enps_space_stream(arena->swarm.space) != NULL};
    // The earlier steps of this tick were taken again on the CPU, perhaps with other last bits.
    if (step->halt != SV_ENPS_RUNNING || (checker.on_gpu && group->steps_per_tick > 1))
        return TRUE;
    g_autofree double *after = g_new(double, step->variable_count);
    sv_enps_instances_take(
        &group->controllers,
        (SvEnpsSelection){robot - group->wiring.first_robot, 1, NULL, step->variable_count}, after);
    return sv_enps_check_step(&checker, step->step, step->cells, after, error);
}

static void publish(Arena *arena) {
    const SvEnpsWorld *world = &arena->swarm.world;
    g_autofree SvEnpsStep *step = foresee(arena, (guint32)arena->options->inspected);
    gsize head_bytes = SV_ROUND_UP(sizeof(SvEnpsArenaView), sizeof(SvEnpsPose));
    gsize pose_bytes = world->count * sizeof(SvEnpsPose),
          step_bytes = step ? sv_enps_step_bytes(step) : 0;
    gsize ray_bytes = world->distances ? world->count * SV_ENPS_RAYS * sizeof(float) : 0;
    gsize bytes = head_bytes + pose_bytes + ray_bytes + step_bytes + world->count;
    char *head = g_malloc(bytes), *poses = head + head_bytes, *rays = poses + pose_bytes;
    char *steps = rays + ray_bytes, *bumped = steps + step_bytes;
    sv_enps_space_read(arena->swarm.space, poses, world->poses, pose_bytes);
    sv_enps_space_read(arena->swarm.space, rays, world->distances, ray_bytes);
    sv_enps_space_read(arena->swarm.space, bumped, world->bumped, world->count);
    SvEnpsArenaView view = {arena->swarm.ticks,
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

static gboolean apply_changes(Arena *arena, GError **error) {
    for (;;) {
        g_autofree SvEnpsChange *change = g_async_queue_try_pop(arena->problem->changes);
        if (!change || !sv_enps_holds(arena->options->rules.precision, &change->value, 1, error))
            return !change;
        SvEnpsSwarmGroup *group = &arena->swarm.groups[change->group];
        SvEnpsInstances *controllers = &group->controllers;
        guint32 reset =
            sv_enps_reset_instruction(sv_enps_scene_group(arena->scene, change->group),
                                      &arena->groups[change->group].wiring, change->variable);
        if (reset != SV_ENPS_NONE)
            sv_enps_space_write(arena->swarm.space, &group->wiring.instructions[reset].constant,
                                &change->value, sizeof change->value);
        sv_enps_instances_put_same(controllers,
                                   (SvEnpsSelection){0, controllers->count, &change->variable, 1},
                                   &change->value);
    }
}

// The robots have sensed. Afterwards they have again, unless that was the last tick.
static gboolean tick(Arena *arena, gboolean is_checked, GError **error) {
    SvEnpsSwarm *swarm = &arena->swarm;
    guint32 robot = (guint32)arena->options->inspected;
    g_autofree SvEnpsStep *step = is_checked ? foresee(arena, robot) : NULL;
    double start = sv_now();
    sv_enps_swarm_act(swarm);
    if (step && !check_robot(arena, robot, step, error))
        return FALSE;
    if (swarm->ticks == sv_enps_next_recorded(arena->options, swarm->ticks - 1)) {
        double recording_start = sv_now();
        record(arena);
        start += sv_now() - recording_start;
    }
    if (swarm->ticks < (guint64)arena->options->steps)
        sv_enps_swarm_sense(swarm);
    guint8 unused; // reading waits for the GPU
    sv_enps_space_read(swarm->space, &unused, swarm->world.bumped, MIN(swarm->world.count, 1));
    arena->timed_ticks++;
    arena->timed_seconds += sv_now() - start;
    return TRUE;
}

static void count_failures(Arena *arena, SvEnpsSummary *summary) {
    for (guint g = 0; g < arena->swarm.group_count; g++) {
        SvEnpsSwarmGroup *group = &arena->swarm.groups[g];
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
    SvEnpsSwarm *swarm = &arena->swarm;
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
            if (!stream && (stream = gpu_to_join(arena))) {
                sv_enps_space_move(swarm->space, stream);
                arena->timed_ticks = arena->timed_seconds = 0;
            }
            slice_end = sv_now() + SV_SLICE_SECONDS;
        }
        if (!apply_changes(arena, error) || !tick(arena, is_shown || !arena->timed_ticks, error))
            return SV_OUTCOME_FAILED;
    }
    return SV_OUTCOME_DONE;
}

static SvOutcome run_swarm(Arena *arena, const SvEnpsLayout *layout, GError **error) {
    SvJob *job = arena->job;
    const SvEnpsOptions *options = arena->options;
    start_swarm(arena, layout);
    if (!options->last || !options->steps)
        record(arena);
    sv_job_begin_phase(job, "simulate");
    SvOutcome outcome = simulate(arena, error);
    if (outcome == SV_OUTCOME_STOPPED && (options->last || arena->swarm.ticks % options->every))
        record(arena);
    sv_enps_rows_flush(&arena->rows);
    SvEnpsSummary *summary = sv_enps_summary_new(job);
    summary->steps = arena->swarm.ticks;
    count_failures(arena, summary);
    if (sv_job_is_watched(job) && outcome != SV_OUTCOME_FAILED) {
        sv_enps_swarm_sense(&arena->swarm);
        publish(arena);
    }
    sv_job_note(job, "robots", "%u", arena->scene->robot_count);
    if (arena->timed_ticks)
        sv_job_note(job, "tick", "%.6f s", arena->timed_seconds / arena->timed_ticks);
    sv_enps_note_rate(job, arena->programs * arena->timed_ticks, arena->timed_seconds);
    sv_enps_space_free(arena->swarm.space);
    return outcome;
}

static SvOutcome run_arena(SvJob *job, GError **error) {
    const SvEnpsProblem *problem = sv_job_problem(job);
    guint count = problem->scene->groups->len;
    g_autofree Group *groups = g_new0(Group, count);
    g_autofree SvEnpsSwarmGroup *swarm_groups = g_new0(SvEnpsSwarmGroup, count);
    Arena arena = {job,
                   problem,
                   problem->scene,
                   sv_job_options(job),
                   groups,
                   {.groups = swarm_groups, .group_count = count},
                   sv_enps_space_new(NULL, 1),
                   {job, sv_enps_row_bytes(problem)}};
    sv_job_begin_phase(job, "prepare");
    g_autoptr(SvEnpsLayout) layout =
        compile_groups(&arena, error)
            ? sv_enps_lay_out(problem->scene, sv_job_common(job)->seed, error)
            : NULL;
    SvOutcome outcome = layout ? run_swarm(&arena, layout, error) : SV_OUTCOME_FAILED;
    sv_enps_space_free(arena.host);
    for (guint i = 0; i < count; i++) {
        g_clear_pointer(&groups[i].code, sv_enps_code_free);
        g_clear_pointer(&groups[i].recorded, g_array_unref);
        sv_enps_wiring_clear(&groups[i].wiring);
    }
    return outcome;
}

const SvSolver sv_enps_arena_solver = {&sv_enps_option_table, run_arena};
