// The slices of a search, and the CPU threads' part in them.
#include "engine/csp/search.h"

#include "engine/csp/check.h"
#include "kernels/csp/teams.h"
#include "kernels/runtime/pool.h"

enum { SINK_BYTES = 1 << 16, FIRST_BUDGET = 256 };

// A search that ends within its first slice never wakes a thread.
constexpr double SOLO_SECONDS = 0.001;
constexpr double CHUNK_SECONDS = 50e-6;
constexpr double BEGGING_SECONDS = 0.0005;

guint sv_csp_sink_capacity(const SvCspSearch *search, gsize bytes) {
    return search->goal == SV_CSP_ALL
               ? MAX(bytes / sizeof(guint16) / (search->plan.network.variable_count + 1), 1)
               : 1;
}

void sv_csp_worker_init(SvCspWorker *worker, const SvCspSearch *search, const SvCspPlan *plan) {
    if (!worker->team)
        *worker = (SvCspWorker){sv_csp_team_new(plan), g_malloc0(plan->item_bytes),
                                g_new(guint16, SINK_BYTES + plan->network.variable_count),
                                .budget = FIRST_BUDGET};
}

static void clear_worker(SvCspWorker *worker) {
    free(worker->team);
    g_free(worker->item);
    g_free(worker->solutions);
}

void sv_csp_search_init(SvCspSearch *search, SvCspRun *run, const float *weights) {
    const SvCspOptions *options = &run->options;
    SvCspLook look = options->method == SV_CSP_METHOD_BT   ? SV_LOOK_BACK
                     : options->method == SV_CSP_METHOD_FC ? SV_LOOK_FORWARD
                                                           : SV_LOOK_AHEAD;
    *search = (SvCspSearch){run, sv_csp_general_plan(run->compiled, look),
                            .lock = PTHREAD_MUTEX_INITIALIZER};
    search->plan.by_size = options->order != SV_CSP_ORDER_GIVEN;
    search->plan.learns = options->order == SV_CSP_ORDER_DOMWDEG;
    search->general_plan = search->plan;
    if (look != SV_LOOK_BACK && !search->plan.learns && sv_csp_fits_dense(run->compiled))
        sv_csp_make_plan_dense(&search->plan, run->compiled, weights);
    search->advance = SV_ISA_PICK(sv_csp_cpu_kernels)->advance_for(&search->plan);
    search->worker_count =
        sv_job_common(run->job)->backend == SV_BACKEND_GPU ? 0 : sv_job_threads(run->job);
    search->witness = g_new0(guint16, run->problem->variables->len + 1);
    search->workers = g_new0(SvCspWorker, search->worker_count);
}

void sv_csp_search_clear(SvCspSearch *search) {
    for (int i = 0; i < search->worker_count; i++)
        clear_worker(&search->workers[i]);
    clear_worker(&search->follower);
    g_clear_pointer(&search->gpu, sv_csp_gpu_free);
    g_free(search->workers);
    g_free(search->witness);
    free((void *)search->plan.rows);
    g_free((void *)search->plan.scales);
    pthread_mutex_destroy(&search->lock);
}

gint64 *sv_csp_values_of(const SvCspSearch *search, const guint16 *solutions, guint count) {
    const SvCspNetwork *network = &search->run->compiled->network;
    gint64 *values = g_new(gint64, (gsize)count * network->variable_count + 1), *next = values;
    while (count-- > 0)
        for (guint i = 0; i < network->variable_count; i++)
            *next++ = network->values[network->variables[i].first_value + *solutions++];
    return values;
}

void sv_csp_accept(SvCspSearch *search, const guint16 *solutions, guint count) {
    SvCspRun *run = search->run;
    gsize length = run->problem->variables->len;
    g_autoptr(SvCspChecker) checker = sv_csp_checker_new(run->problem);
    g_autofree gint64 *values =
        search->goal == SV_CSP_ALL ? sv_csp_values_of(search, solutions, count) : NULL;
    for (guint i = 0; values && i < count; i++) {
        if (!sv_csp_is_solution(checker, values + i * length)) {
            run->is_unsound = true;
            sv_exchange_call_off(search->exchange);
            return;
        }
    }
    pthread_mutex_lock(&search->lock);
    for (gsize i = 0; i < length && !search->has_witness; i++)
        search->witness[i] = search->is_outside[i] ? search->witness[i] : solutions[i];
    search->has_witness = true;
    pthread_mutex_unlock(&search->lock);
    if (search->goal == SV_CSP_ALL)
        sv_job_deliver(run->job,
                       g_bytes_new_take(g_steal_pointer(&values), count * length * sizeof *values));
    else
        sv_exchange_call_off(search->exchange);
}

gboolean sv_csp_slice_is_over(const SvCspSearch *search) {
    return sv_exchange_is_called_off(search->exchange) || sv_now() >= search->deadline;
}

static void flush_solutions(SvCspSearch *search, SvCspWorker *worker, guint capacity) {
    if (worker->solution_count)
        sv_csp_accept(search, worker->solutions, MIN(worker->solution_count, capacity));
    worker->solution_count = 0;
}

static void advance_once(SvCspSearch *search, SvCspWorker *worker) {
    SvCspSink sink = {worker->solutions, &worker->solution_count,
                      sv_csp_sink_capacity(search, SINK_BYTES)};
    double start = sv_now();
    search->advance(&search->plan, worker->team, &sink, worker->budget);
    double seconds = sv_now() - start;
    if (worker->solution_count >= sink.capacity)
        flush_solutions(search, worker, sink.capacity);
    else if (((SvCspTeam *)worker->team)->busy)
        worker->budget = CLAMP(
            seconds < CHUNK_SECONDS ? worker->budget * 2 : worker->budget * 3 / 4, 16, 1 << 20);
}

static void work_on_cpu(SvCspSearch *search, SvCspWorker *worker) {
    const SvCspPlan *plan = &search->plan;
    sv_csp_worker_init(worker, search, plan);
    const SvCspTeam *team = worker->team;
    bool dense = plan->planes != 0;
    do {
        if (!team->busy) {
            if (!sv_exchange_take(search->exchange, worker->item, 1, search->deadline))
                break;
            sv_csp_load(plan, dense, worker->team, worker->item);
        }
        advance_once(search, worker);
        if (!team->busy) {
            sv_csp_tally(plan, dense, worker->team, &worker->tally);
            sv_exchange_rest(search->exchange);
        } else if ((search->is_begging || sv_exchange_demand(search->exchange)) &&
                   sv_csp_can_split(plan, dense, worker->team)) {
            sv_csp_split(plan, dense, worker->team, worker->item);
            sv_exchange_give(search->exchange, worker->item, 1);
        }
    } while (!search->is_begging && !sv_csp_slice_is_over(search));
    sv_csp_tally(plan, dense, worker->team, &worker->tally);
    flush_solutions(search, worker, sv_csp_sink_capacity(search, SINK_BYTES));
}

// The GPU is driven from the job's own thread, which is worker 0.
static void work(void *data, int number) {
    SvCspSearch *search = data;
    if (search->gpu && number == 0)
        sv_csp_gpu_work(search->gpu);
    else
        work_on_cpu(search, &search->workers[number - (search->gpu != NULL)]);
}

void sv_csp_add_tally(SvCspTally *sum, SvCspTally *emptied) {
    sum->nodes += emptied->nodes;
    sum->solutions += emptied->solutions;
    for (int i = 0; i < SV_MAP_BINS; i++)
        sum->map[i] += emptied->map[i];
    for (int i = 0; i < SV_DEPTH_BINS; i++)
        sum->depths[i] += emptied->depths[i];
    *emptied = (SvCspTally){};
}

static void publish_sample(SvCspSearch *search) {
    const SvCspPlan *plan = &search->plan;
    g_autofree SvCspItem *item = g_malloc0(plan->item_bytes);
    gboolean found = search->gpu && sv_csp_gpu_peek(search->gpu, item);
    for (int i = 0; i < search->worker_count && !found; i++) {
        found = search->workers[i].team && ((SvCspTeam *)search->workers[i].team)->busy;
        if (found)
            sv_csp_peek(plan, plan->planes != 0, search->workers[i].team, item);
    }
    if (!found)
        return;
    SvCspSnapshot *snapshot =
        sv_csp_snapshot_new(search->run, SV_CSP_STEP_SAMPLE, sv_item_domains(item), 0, 0);
    for (guint i = 0; i < snapshot->variable_count; i++)
        sv_csp_snapshot_assigned(snapshot)[i] =
            sv_item_closed(&plan->network, item)[i] && !search->is_outside[i];
    sv_csp_publish(search->run, snapshot);
}

// Under `auto`, a search for one solution that learns stays on the CPU: thousands of teams would
// each learn too little.
static void consider_gpu(SvCspSearch *search, double seconds_spent) {
    SvJob *job = search->run->job;
    if (search->gpu || (search->plan.restarts && sv_job_common(job)->backend != SV_BACKEND_GPU))
        return;
    double share = sv_csp_share_done(search->run);
    // The share misleads at first, so the guess is kept within sight of the time spent.
    double guess =
        CLAMP(seconds_spent * (1 - share) / MAX(share, 1e-9), seconds_spent, 30 * seconds_spent);
    SvStream *stream = sv_job_gpu(job, search->plan.planes ? guess : guess / 10);
    if (stream)
        search->gpu = sv_csp_gpu_new(search, stream);
}

static gboolean run_slice(SvCspSearch *search, double seconds, int cpu_workers) {
    SvCspRun *run = search->run;
    search->deadline = sv_now() + seconds;
    sv_exchange_open_slice(search->exchange);
    sv_pool_run(cpu_workers + (search->gpu != NULL), work, search);
    guint64 earlier_nodes = run->tally.nodes;
    for (int i = 0; i < cpu_workers; i++)
        sv_csp_add_tally(&run->tally, &search->workers[i].tally);
    guint64 cpu_nodes = run->tally.nodes;
    if (search->gpu && !sv_csp_gpu_report(search->gpu, &run->tally))
        return FALSE;
    run->gpu_nodes += run->tally.nodes - cpu_nodes;
    sv_job_add_work(run->job, "nodes", run->tally.nodes - earlier_nodes);
    sv_job_set_share(run->job, sv_csp_share_done(run));
    if (!search->is_begging && sv_csp_wants_snapshot(run))
        publish_sample(search);
    return TRUE;
}

static gboolean is_over(SvCspSearch *search) {
    return search->run->is_unsound || (search->goal == SV_CSP_FIRST && search->has_witness) ||
           sv_exchange_is_finished(search->exchange);
}

static SvOutcome run_slices(SvCspSearch *search) {
    SvCspRun *run = search->run;
    double start = sv_now();
    for (gboolean is_first = TRUE; !is_over(search); is_first = FALSE) {
        search->plan.lists = search->general_plan.lists =
            search->goal == SV_CSP_ALL || !search->has_witness;
        search->is_begging = sv_csp_is_followed(run);
        if (search->is_begging && !sv_csp_follow(search))
            return SV_OUTCOME_STOPPED;
        if (is_over(search))
            break;
        sv_csp_dismiss_follower(search);
        if (!sv_csp_checkpoint(run))
            return SV_OUTCOME_STOPPED;
        consider_gpu(search, sv_now() - start);
        gboolean is_solo = is_first && !search->gpu && !search->is_begging;
        if (!run_slice(search,
                       search->is_begging ? BEGGING_SECONDS
                       : is_solo          ? SOLO_SECONDS
                                          : SV_SLICE_SECONDS,
                       is_solo ? 1 : search->worker_count))
            return SV_OUTCOME_FAILED;
    }
    return run->is_unsound ? sv_csp_fail_check(run) : SV_OUTCOME_DONE;
}

SvOutcome sv_csp_explore(SvCspSearch *search, const SvCspItem *root) {
    search->plan.restarts = search->general_plan.restarts =
        search->plan.learns && search->goal == SV_CSP_FIRST;
    search->is_outside = sv_item_closed(&search->plan.network, root);
    search->has_witness = false;
    search->exchange = sv_exchange_new(search->plan.item_bytes);
    sv_csp_clear_map(search->run);
    sv_exchange_give(search->exchange, root, 1);
    SvOutcome outcome = run_slices(search);
    for (int i = -1; i < search->worker_count; i++) {
        SvCspTeam *team = (i < 0 ? &search->follower : &search->workers[i])->team;
        if (team)
            team->busy = false;
    }
    if (search->gpu)
        sv_csp_gpu_abandon(search->gpu);
    g_clear_pointer(&search->exchange, sv_exchange_free);
    return outcome;
}
