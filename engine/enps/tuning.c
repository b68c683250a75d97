// A trial is one set of weights with one seed. Trials run in batches, and the last step of one
// controller in each batch is checked.
#include "engine/enps/tuning.h"

#include "engine/enps/fleet.h"
#include "engine/enps/wiring.h"
#include "kernels/runtime/cpu.h"

#include <string.h>

enum { CPU_ROBOTS_PER_THREAD = 2048, GPU_ROBOTS = 1 << 19, MOST_BATCH_VALUES = 1 << 25 };

const char *const sv_enps_measure_names[SV_ENPS_MEASURES] = {
    "collisions", "seconds bumping", "distance", "arrived", "seconds to goal"};

typedef struct {
    SvJob *job;
    const SvEnpsProblem *problem;
    const SvEnpsOptions *options;
    const SvEnpsGroup *group;
    SvEnpsFleet *fleet;
    SvEnpsMap map;
    SvEnpsCopies batch;
    guint64 trials;
    SvEnpsScore *scores; // in the swarm's space
    SvEnpsVerdict sums;  // of the set under way
    SvEnpsSummary *summary;
} Tuning;

guint sv_enps_measure_count(const SvEnpsProblem *problem) {
    const SvEnpsGroup *group = sv_enps_scene_group(problem->scene, problem->group);
    return group->has_target || group->leaders != SV_ENPS_NONE ? SV_ENPS_MEASURES
                                                               : SV_ENPS_MEASURE_ARRIVED;
}

static gboolean can_tune(const SvEnpsProblem *problem, const SvEnpsOptions *options,
                         GError **error) {
    const SvEnpsScene *scene = problem->scene;
    if (!scene->groups->len || !sv_enps_scene_group(scene, problem->group)->robot_count)
        return sv_fail(error, SV_ERROR_INPUT, "the group to tune has no robots");
    if (options->rules.method != SV_ENPS_FIRE_ALL)
        return sv_fail(error, SV_ERROR_UNSUPPORTED,
                       "tuning takes controllers whose plain programs all fire");
    if (options->rank == SV_ENPS_RANK_TIME && sv_enps_measure_count(problem) < SV_ENPS_MEASURES)
        return sv_fail(error, SV_ERROR_INPUT,
                       "ranking by time needs a group with a target or leaders");
    if (problem->axes->len > SV_ENPS_MOST_WEIGHTS ||
        sv_enps_problem_points(problem) > SV_ENPS_MOST_TUNED_SETS)
        return sv_fail(error, SV_ERROR_LIMIT, "tuning takes %d sets of %d weights at most",
                       SV_ENPS_MOST_TUNED_SETS, SV_ENPS_MOST_WEIGHTS);
    if (options->repeats * scene->robot_count > SV_ENPS_MOST_ROBOTS || options->steps > G_MAXINT32)
        return sv_fail(error, SV_ERROR_LIMIT,
                       "tuning takes %d robots over all its seeds, and %d ticks, at most",
                       SV_ENPS_MOST_ROBOTS, G_MAXINT32);
    for (guint i = 0; i < problem->axes->len; i++) {
        const SvEnpsAxis *axis = &g_array_index(problem->axes, SvEnpsAxis, i);
        if (!sv_enps_holds(options->rules.precision, axis->values, axis->count, error))
            return FALSE;
    }
    return TRUE;
}

// The first seed's layout, with the poses of every seed.
static SvEnpsLayout *lay_out_seeds(SvJob *job, const SvEnpsScene *scene, GError **error) {
    const SvEnpsOptions *options = sv_job_options(job);
    guint64 seed = sv_job_common(job)->seed;
    gsize robots = scene->robot_count;
    g_autoptr(SvEnpsLayout) all = sv_enps_lay_out(scene, seed, options->jitter, error);
    if (!all)
        return NULL;
    all->poses = g_renew(SvEnpsPose, all->poses, options->repeats * robots);
    for (gint64 i = 1; i < options->repeats && !sv_job_should_stop(job); i++) {
        g_autoptr(SvEnpsLayout) one = sv_enps_lay_out(scene, seed + i, options->jitter, error);
        if (!one)
            return NULL;
        memcpy(all->poses + i * robots, one->poses, robots * sizeof *one->poses);
    }
    return g_steal_pointer(&all);
}

static void deal_weights(Tuning *tuning) {
    SvEnpsWiring *wiring = &tuning->fleet->groups[tuning->problem->group].wiring;
    guint count = wiring->weight_count = tuning->problem->axes->len;
    wiring->weight_variables = g_renew(guint32, wiring->weight_variables, count);
    wiring->weights = g_renew(double, wiring->weights, (gsize)tuning->batch.count *count);
    for (guint i = 0; i < count; i++) {
        guint32 variable = g_array_index(tuning->problem->axes, SvEnpsAxis, i).variable;
        wiring->weight_variables[i] = variable;
        if (sv_enps_reset_instruction(tuning->group, wiring, variable) != SV_ENPS_NONE)
            wiring->restored |= 1u << i;
        for (gsize copy = 0; copy < tuning->batch.count; copy++)
            wiring->weights[copy * count + i] = sv_enps_problem_point(
                tuning->problem, (tuning->batch.first + copy) / tuning->batch.seeds, i);
    }
}

static SvStream *gpu_to_join(const Tuning *tuning) {
    return sv_enps_fleet_gpu(tuning->fleet, (double)(tuning->trials - tuning->batch.first),
                             (double)tuning->options->steps);
}

static gsize score_bytes(const Tuning *tuning) {
    return (gsize)tuning->batch.count * tuning->group->robot_count * sizeof(SvEnpsScore);
}

static void launch_batch(Tuning *tuning) {
    SvEnpsFleet *fleet = tuning->fleet;
    SvStream *stream = fleet->swarm.space ? sv_enps_space_stream(fleet->swarm.space) : NULL;
    if (!stream && (stream = gpu_to_join(tuning)))
        fleet->timed_ticks = fleet->timed_seconds = 0;
    guint64 robots = stream ? GPU_ROBOTS : CPU_ROBOTS_PER_THREAD * sv_job_threads(tuning->job);
    guint64 most =
        MIN(robots / fleet->scene->robot_count, (guint64)(MOST_BATCH_VALUES / (fleet->values + 1)));
    tuning->batch.count = (guint32)CLAMP(most, 1, tuning->trials - tuning->batch.first);
    deal_weights(tuning);
    sv_enps_fleet_launch(fleet, stream, tuning->map, tuning->batch, FALSE);
    sv_enps_space_add(fleet->swarm.space, &tuning->scores, score_bytes(tuning));
}

static gboolean tick(Tuning *tuning, GError **error) {
    SvEnpsFleet *fleet = tuning->fleet;
    guint32 checked = tuning->group->first_robot;
    gboolean is_last = fleet->swarm.ticks + 1 == (guint64)tuning->options->steps;
    sv_enps_swarm_sense(&fleet->swarm);
    g_autofree SvEnpsStep *step = is_last ? sv_enps_fleet_foresee(fleet, checked) : NULL;
    sv_enps_swarm_act(&fleet->swarm);
    sv_enps_swarm_score(&fleet->swarm, tuning->problem->group, tuning->scores);
    sv_enps_swarm_wait(&fleet->swarm);
    return !step || sv_enps_fleet_check(fleet, checked, step, error);
}

static SvOutcome run_batch(Tuning *tuning, GError **error) {
    SvEnpsFleet *fleet = tuning->fleet;
    guint64 ticks = tuning->options->steps;
    while (fleet->swarm.ticks < ticks) {
        double start = sv_now();
        do {
            if (!tick(tuning, error))
                return SV_OUTCOME_FAILED;
            fleet->timed_ticks += tuning->batch.count;
        } while (fleet->swarm.ticks < ticks && sv_now() < start + SV_SLICE_SECONDS);
        fleet->timed_seconds += sv_now() - start;
        double done = tuning->batch.count * ((double)fleet->swarm.ticks / (double)ticks);
        sv_job_set_share(tuning->job,
                         ((double)tuning->batch.first + done) / (double)tuning->trials);
        SvStream *stream = sv_enps_space_stream(fleet->swarm.space);
        if (!sv_job_checkpoint(tuning->job) || (stream && sv_stream_error(stream)))
            return SV_OUTCOME_STOPPED;
        if (!stream && (stream = gpu_to_join(tuning)))
            sv_enps_fleet_move(fleet, stream);
    }
    return SV_OUTCOME_DONE;
}

// For each robot of the scene, copy after copy.
static SvEnpsHalt *take_halts(Tuning *tuning) {
    SvEnpsSwarm *swarm = &tuning->fleet->swarm;
    gsize robots = tuning->fleet->scene->robot_count;
    SvEnpsHalt *halts = g_new0(SvEnpsHalt, swarm->world.count);
    for (SvEnpsSwarmGroup *group = swarm->groups; group < swarm->groups + swarm->group_count;
         group++) {
        guint32 count = group->wiring.robot_count;
        g_autofree SvEnpsHalt *own = g_new(SvEnpsHalt, group->controllers.count);
        sv_enps_instances_take_halts(&group->controllers, 0, group->controllers.count, own);
        for (guint32 i = 0; i < group->controllers.count; i++)
            halts[i / count * robots + group->wiring.first_robot + i % count] = own[i];
    }
    return halts;
}

static void add_trial(Tuning *tuning, guint32 repeat, const SvEnpsScore *scores,
                      const SvEnpsHalt *halts) {
    const SvEnpsScene *scene = tuning->problem->scene;
    SvEnpsVerdict *sums = &tuning->sums;
    for (const SvEnpsScore *score = scores; score < scores + tuning->group->robot_count; score++) {
        sums->measures[SV_ENPS_MEASURE_COLLISIONS] += score->collisions;
        sums->measures[SV_ENPS_MEASURE_BUMPING] += score->bumped_ticks;
        sums->measures[SV_ENPS_MEASURE_DISTANCE] += score->distance;
        sums->measures[SV_ENPS_MEASURE_ARRIVED] += score->arrival > 0;
        sums->measures[SV_ENPS_MEASURE_TIME] += score->arrival ?: (double)tuning->options->steps;
    }
    for (guint32 robot = 0; robot < scene->robot_count && sums->halt == SV_ENPS_RUNNING; robot++) {
        sums->halt = halts[robot];
        sums->halted_robot = robot;
        sums->halted_seed = sv_job_common(tuning->job)->seed + repeat;
    }
}

static SvEnpsVerdict conclude_set(Tuning *tuning) {
    SvEnpsVerdict verdict = tuning->sums;
    tuning->sums = (SvEnpsVerdict){verdict.point + 1, .halt = SV_ENPS_RUNNING};
    verdict.measures[SV_ENPS_MEASURE_BUMPING] *= tuning->problem->scene->tick_seconds;
    verdict.measures[SV_ENPS_MEASURE_TIME] *= tuning->problem->scene->tick_seconds;
    // Poses are floats, which hold no more than micrometres.
    for (int i = 0; i < SV_ENPS_MEASURES; i++)
        verdict.measures[i] =
            round(verdict.measures[i] / tuning->batch.seeds / tuning->group->robot_count * 1e6) /
            1e6;
    if (verdict.halt != SV_ENPS_RUNNING && sv_enps_summary_count_failure(tuning->summary))
        g_ptr_array_add(tuning->summary->first_failures,
                        sv_enps_explain_verdict(tuning->problem, &verdict));
    return verdict;
}

static void collect(Tuning *tuning) {
    SvEnpsSpace *space = tuning->fleet->swarm.space;
    g_autofree SvEnpsScore *scores = g_malloc(score_bytes(tuning));
    g_autofree SvEnpsHalt *halts = take_halts(tuning);
    sv_enps_space_read(space, scores, tuning->scores, score_bytes(tuning));
    if (sv_enps_space_stream(space) && sv_stream_error(sv_enps_space_stream(space)))
        return;
    GByteArray *verdicts = g_byte_array_new();
    for (gsize copy = 0; copy < tuning->batch.count; copy++) {
        guint32 repeat = (tuning->batch.first + copy) % tuning->batch.seeds;
        add_trial(tuning, repeat, scores + copy * tuning->group->robot_count,
                  halts + copy * tuning->problem->scene->robot_count);
        if (repeat + 1 == tuning->batch.seeds) {
            SvEnpsVerdict verdict = conclude_set(tuning);
            g_byte_array_append(verdicts, (const guint8 *)&verdict, sizeof verdict);
        }
    }
    sv_job_deliver(tuning->job, g_byte_array_free_to_bytes(verdicts));
}

static SvOutcome run_tuning(SvJob *job, GError **error) {
    const SvEnpsProblem *problem = sv_job_problem(job);
    const SvEnpsOptions *options = sv_job_options(job);
    sv_job_begin_phase(job, "prepare");
    g_autoptr(SvEnpsFleet) fleet =
        can_tune(problem, options, error) ? sv_enps_fleet_new(job, error) : NULL;
    g_autoptr(SvEnpsLayout) layout = fleet ? lay_out_seeds(job, problem->scene, error) : NULL;
    if (!layout)
        return SV_OUTCOME_FAILED;
    Tuning tuning = {job,
                     problem,
                     options,
                     sv_enps_scene_group(problem->scene, problem->group),
                     fleet,
                     layout->map,
                     {.seeds = (guint32)options->repeats, .poses = layout->poses},
                     sv_enps_problem_points(problem) * options->repeats,
                     .sums.halt = SV_ENPS_RUNNING,
                     .summary = sv_enps_summary_new(job)};
    tuning.summary->steps = options->steps;
    for (; tuning.batch.first < tuning.trials; tuning.batch.first += tuning.batch.count) {
        if (!sv_job_checkpoint(job))
            return SV_OUTCOME_STOPPED;
        sv_job_begin_phase(job, "prepare");
        launch_batch(&tuning);
        sv_job_begin_phase(job, "simulate");
        SvOutcome outcome = run_batch(&tuning, error);
        if (outcome != SV_OUTCOME_DONE)
            return outcome;
        sv_job_begin_phase(job, "collect");
        collect(&tuning);
    }
    sv_job_set_work(job, "arenas", tuning.trials);
    if (tuning.summary->failures)
        sv_job_miss(job);
    sv_job_note(job, "arenas", "%" G_GUINT64_FORMAT, tuning.trials);
    sv_enps_note_rate(job, fleet->programs * fleet->timed_ticks, fleet->timed_seconds);
    return SV_OUTCOME_DONE;
}

const SvSolver sv_enps_tuning_solver = {&sv_enps_option_table, run_tuning};

typedef struct {
    SvEnpsRank first;
    gboolean has_goal;
} Order;

// Lower is better. A robot that stays pressed against a wall has only one collision, so the time
// spent bumping comes before their number.
static int compare_by(SvEnpsRank rank, const SvEnpsVerdict *one, const SvEnpsVerdict *other) {
    const double *a = one->measures, *b = other->measures;
    SvEnpsMeasure measure = rank == SV_ENPS_RANK_TIME       ? SV_ENPS_MEASURE_TIME
                            : rank == SV_ENPS_RANK_DISTANCE ? SV_ENPS_MEASURE_DISTANCE
                            : a[SV_ENPS_MEASURE_BUMPING] != b[SV_ENPS_MEASURE_BUMPING]
                                ? SV_ENPS_MEASURE_BUMPING
                                : SV_ENPS_MEASURE_COLLISIONS;
    int sign = (a[measure] > b[measure]) - (a[measure] < b[measure]);
    return rank == SV_ENPS_RANK_DISTANCE ? -sign : sign;
}

static int compare_verdicts(gconstpointer one, gconstpointer other, gpointer data) {
    const SvEnpsVerdict *a = one, *b = other;
    const Order *order = data;
    return (a->halt != SV_ENPS_RUNNING) - (b->halt != SV_ENPS_RUNNING)
        ?: compare_by(order->first, a, b)
        ?: compare_by(SV_ENPS_RANK_COLLISIONS, a, b)
        ?: (order->has_goal ? compare_by(SV_ENPS_RANK_TIME, a, b) : 0)
        ?: compare_by(SV_ENPS_RANK_DISTANCE, a, b)
        ?: (a->point > b->point) - (a->point < b->point);
}

void sv_enps_rank(const SvEnpsProblem *problem, GArray *verdicts, SvEnpsRank rank) {
    gboolean has_goal = sv_enps_measure_count(problem) == SV_ENPS_MEASURES;
    if (rank == SV_ENPS_RANK_AUTO || rank == SV_ENPS_RANK_TIME)
        rank = has_goal ? SV_ENPS_RANK_TIME : SV_ENPS_RANK_COLLISIONS;
    g_array_sort_with_data(verdicts, compare_verdicts, &(Order){rank, has_goal});
}

GError *sv_enps_explain_verdict(const SvEnpsProblem *problem, const SvEnpsVerdict *verdict) {
    GError *error =
        sv_enps_explain_robot_fault(problem->scene, verdict->halted_robot, verdict->halt);
    g_prefix_error(&error, "seed %" G_GUINT64_FORMAT ", ", verdict->halted_seed);
    return error;
}
