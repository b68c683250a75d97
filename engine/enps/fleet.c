#include "engine/enps/fleet.h"

#include "engine/enps/wiring.h"

#include <string.h>

enum { FEWEST_ROBOTS_ON_GPU = 1000 };
constexpr double SECONDS_FOR_A_BODY = 1e-7;

static gboolean compile_group(SvEnpsFleet *fleet, guint index, GError **error) {
    const SvEnpsOptions *options = fleet->options;
    const SvEnpsGroup *source = sv_enps_scene_group(fleet->scene, index);
    const SvEnpsModel *model = source->model;
    SvEnpsFleetGroup *group = &fleet->groups[index];
    fleet->values += (double)source->robot_count * model->variable_count;
    fleet->programs += (double)source->robot_count * model->program_count * source->steps_per_tick;
    if (fleet->values + (double)SV_ENPS_TILE * model->variable_count > SV_ENPS_MOST_VALUES)
        return sv_fail(error, SV_ERROR_LIMIT, "the robots may have %u variables at most in all",
                       SV_ENPS_MOST_VALUES);
    if ((double)options->steps * source->steps_per_tick > SV_ENPS_MOST_STEPS)
        return sv_fail(error, SV_ERROR_LIMIT, "a controller may take %g steps at most",
                       SV_ENPS_MOST_STEPS);
    if (!sv_enps_holds(options->rules.precision, source->initial, model->variable_count, error) ||
        !(group->code = sv_enps_compile(model, options->rules, NULL, error)))
        return FALSE;
    group->wiring = sv_enps_wire(fleet->scene, index);
    sv_enps_instances_init(&group->retaken, fleet->host, group->code, 1,
                           sv_job_common(fleet->job)->seed);
    return TRUE;
}

SvEnpsFleet *sv_enps_fleet_new(SvJob *job, GError **error) {
    const SvEnpsProblem *problem = sv_job_problem(job);
    guint count = problem->scene->groups->len;
    g_autoptr(SvEnpsFleet) fleet = g_new(SvEnpsFleet, 1);
    *fleet =
        (SvEnpsFleet){job,
                      problem->scene,
                      sv_job_options(job),
                      g_new0(SvEnpsFleetGroup, count),
                      .host = sv_enps_space_new(NULL, 1),
                      .swarm = {.groups = g_new0(SvEnpsSwarmGroup, count), .group_count = count}};
    for (guint i = 0; i < count; i++)
        if (!compile_group(fleet, i, error))
            return NULL;
    return g_steal_pointer(&fleet);
}

void sv_enps_fleet_free(SvEnpsFleet *fleet) {
    g_clear_pointer(&fleet->swarm.space, sv_enps_space_free);
    sv_enps_space_free(fleet->host);
    for (guint i = 0; i < fleet->swarm.group_count; i++) {
        g_clear_pointer(&fleet->groups[i].code, sv_enps_code_free);
        sv_enps_wiring_clear(&fleet->groups[i].wiring);
    }
    g_free(fleet->groups);
    g_free(fleet->swarm.groups);
    g_free(fleet->copy_of);
    g_free(fleet);
}

SvStream *sv_enps_fleet_gpu(const SvEnpsFleet *fleet, double copies, double ticks) {
    double robots = fleet->scene->robot_count;
    double tick_seconds =
        fleet->timed_ticks
            ? fleet->timed_seconds / fleet->timed_ticks
            : (robots * SECONDS_FOR_A_BODY + fleet->programs * SV_ENPS_SECONDS_IN_TILES) /
                  sv_job_threads(fleet->job);
    return sv_job_gpu(fleet->job,
                      copies * robots >= FEWEST_ROBOTS_ON_GPU ? tick_seconds * copies * ticks : 0);
}

void sv_enps_fleet_move(SvEnpsFleet *fleet, SvStream *stream) {
    sv_enps_space_move(fleet->swarm.space, stream);
    fleet->timed_ticks = fleet->timed_seconds = 0;
}

static void start_group(SvEnpsFleet *fleet, guint index, SvEnpsCopies copies, SvEnpsPose *poses) {
    const SvEnpsGroup *source = sv_enps_scene_group(fleet->scene, index);
    SvEnpsSwarmGroup *group = &fleet->swarm.groups[index];
    guint32 count = source->robot_count * copies.count, robot = source->first_robot * copies.count;
    *group =
        (SvEnpsSwarmGroup){fleet->groups[index].wiring, .steps_per_tick = source->steps_per_tick};
    sv_enps_instances_init(&group->controllers, fleet->swarm.space, fleet->groups[index].code,
                           count, fleet->swarm.world.seed);
    sv_enps_instances_start(&group->controllers, source->first_robot, count, source->initial, 0);
    for (guint32 copy = 0; copy < copies.count; copy++) {
        gsize first =
            (copies.first + copy) % copies.seeds * fleet->scene->robot_count + source->first_robot;
        for (guint32 i = 0; i < source->robot_count; i++, robot++) {
            poses[robot] = copies.poses[first + i];
            fleet->copy_of[robot] = copy;
        }
    }
}

void sv_enps_fleet_launch(SvEnpsFleet *fleet, SvStream *stream, SvEnpsMap map, SvEnpsCopies copies,
                          gboolean keeps_distances) {
    SvEnpsSwarm *swarm = &fleet->swarm;
    gsize robots = (gsize)fleet->scene->robot_count * copies.count;
    g_autofree SvEnpsPose *poses = g_new(SvEnpsPose, robots);
    g_clear_pointer(&swarm->space, sv_enps_space_free);
    fleet->copy_of = g_renew(guint32, fleet->copy_of, robots);
    swarm->space = sv_enps_space_new(stream, sv_job_threads(fleet->job));
    swarm->ticks = 0;
    swarm->world = (SvEnpsWorld){map,
                                 .copy_of = copies.count > 1 ? fleet->copy_of : NULL,
                                 .copies = copies.count,
                                 .seeds = copies.seeds,
                                 .first_copy = copies.first,
                                 .seed = sv_job_common(fleet->job)->seed,
                                 .noise = (float)(fleet->options->noise / 1000),
                                 .tick_seconds = (float)fleet->scene->tick_seconds,
                                 .count = robots};
    for (guint i = 0; i < swarm->group_count; i++)
        start_group(fleet, i, copies, poses);
    sv_enps_swarm_init(swarm, fleet->scene->size, poses, keeps_distances);
}

SvEnpsStep *sv_enps_fleet_foresee(SvEnpsFleet *fleet, guint32 robot) {
    if (robot >= fleet->scene->robot_count)
        return NULL;
    guint index = sv_enps_scene_group_of(fleet->scene, robot);
    SvEnpsSwarmGroup *group = &fleet->swarm.groups[index];
    SvEnpsInstances *retaken = &fleet->groups[index].retaken;
    SvEnpsSelection own = {robot - group->wiring.first_robot, 1, NULL,
                           retaken->work.code.variable_count};
    SvEnpsHalt halt;
    sv_enps_instances_take_halts(&group->controllers, own.first, 1, &halt);
    if (halt != SV_ENPS_RUNNING)
        return NULL;
    g_autofree double *values = g_new(double, own.columns);
    sv_enps_instances_take(&group->controllers, own, values);
    sv_enps_instances_start(retaken, robot, 1, values,
                            sv_enps_instances_steps(&group->controllers));
    sv_enps_instances_advance(retaken, group->steps_per_tick - 1);
    SvEnpsStep *step = sv_enps_step_begin(retaken);
    sv_enps_step_take(step, retaken);
    return step;
}

gboolean sv_enps_fleet_check(SvEnpsFleet *fleet, guint32 robot, const SvEnpsStep *step,
                             GError **error) {
    guint index = sv_enps_scene_group_of(fleet->scene, robot);
    SvEnpsSwarmGroup *group = &fleet->swarm.groups[index];
    SvEnpsChecker checker = {sv_enps_scene_group(fleet->scene, index)->model, fleet->options->rules,
                             group->controllers.work.seed, robot,
                             sv_enps_space_stream(fleet->swarm.space) != NULL};
    // The earlier steps of this tick were taken again on the CPU, perhaps with other last bits.
    if (step->halt != SV_ENPS_RUNNING || (checker.on_gpu && group->steps_per_tick > 1))
        return TRUE;
    g_autofree double *after = g_new(double, step->variable_count);
    sv_enps_instances_take(
        &group->controllers,
        (SvEnpsSelection){robot - group->wiring.first_robot, 1, NULL, step->variable_count}, after);
    return sv_enps_check_step(&checker, step->step, step->cells, after, error);
}
