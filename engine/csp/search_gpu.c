// The GPU as one searcher: it takes subtrees from the exchange, shares them out among its own teams
// launch by launch, and gives some back when the CPU runs dry.
#include "engine/csp/search.h"

#include "kernels/runtime/pool.h"

enum {
    SINK_BYTES = 4 << 20,
    CHECKED_AT_ONCE = 2048,
    MOST_TRADED = 64,
    ROUND_NANOSECONDS = 8000000,
    DENSE_BUDGET = 384,
    GENERAL_BUDGET = 64
};

static const gsize MOST_TEAM_BYTES = (gsize)4 << 30;

struct SvCspGpu {
    SvCspSearch *search;
    SvStream *stream;
    gsize mark;
    SvKernel kernel;
    SvCspRound round;
    SvCspItem *peeked;
    char *traded;
    guint16 *solutions;
    guint busy_teams;
    gboolean has_work; // as the exchange sees it
};

static guint count_teams(SvStream *stream, SvKernel kernel, const SvCspPlan *plan) {
    gsize resident =
        sv_stream_resident_blocks(stream, kernel, SV_BLOCK_THREADS, 0) * SV_BLOCK_TEAMS;
    gsize room = MIN(sv_stream_free_bytes(stream) / 4, MOST_TEAM_BYTES);
    return MAX(MIN(resident, room / (plan->team_bytes + 4 * plan->item_bytes)), 1);
}

SvCspGpu *sv_csp_gpu_new(SvCspSearch *search, SvStream *stream) {
    const SvCspPlan *plan = &search->plan;
    SvCspGpu *gpu = g_new0(SvCspGpu, 1);
    *gpu = (SvCspGpu){search, stream, sv_stream_mark(stream), sv_csp_round_kernel(plan), {*plan}};
    SvCspRound *round = &gpu->round;
    if (plan->planes) {
        round->plan.rows = sv_stream_clone(stream, plan->rows, sv_csp_dense_row_bytes(plan));
        round->plan.scales =
            sv_stream_clone(stream, plan->scales, plan->stride * sizeof *plan->scales);
    } else {
        round->plan.network = sv_csp_upload(search->run->compiled, stream);
    }
    round->team_count = count_teams(stream, gpu->kernel, plan);
    round->ring_capacity = 1u << g_bit_storage(MAX(2 * round->team_count, 2 * MOST_TRADED) - 1);
    round->budget = !plan->planes                 ? GENERAL_BUDGET
                    : plan->look == SV_LOOK_AHEAD ? DENSE_BUDGET / 2
                                                  : DENSE_BUDGET;
    round->teams = sv_stream_alloc(stream, round->team_count * plan->team_bytes);
    round->ring = sv_stream_alloc(stream, round->ring_capacity * plan->item_bytes);
    round->traffic = sv_stream_alloc(stream, sizeof *round->traffic);
    round->tally = sv_stream_alloc(stream, sizeof *round->tally);
    gpu->peeked = sv_stream_alloc(stream, plan->item_bytes);
    gsize sink_bytes = SINK_BYTES + plan->network.variable_count * sizeof(guint16);
    round->sink.solutions = sv_stream_alloc(stream, sink_bytes);
    round->sink.count = round->traffic ? &round->traffic->solution_count : NULL;
    gpu->solutions = g_malloc(sink_bytes);
    gpu->traded = g_malloc(MOST_TRADED * plan->item_bytes);
    sv_stream_fill(stream, round->teams, 0, round->team_count * plan->team_bytes);
    sv_stream_fill(stream, round->tally, 0, sizeof *round->tally);
    sv_job_note(search->run->job, "teams on the GPU", "%u", round->team_count);
    return gpu;
}

void sv_csp_gpu_free(SvCspGpu *gpu) {
    sv_stream_release(gpu->stream, gpu->mark);
    g_free(gpu->traded);
    g_free(gpu->solutions);
    g_free(gpu);
}

void sv_csp_gpu_abandon(SvCspGpu *gpu) {
    if (gpu->busy_teams)
        sv_stream_fill(gpu->stream, gpu->round.teams, 0,
                       gpu->round.team_count * gpu->round.plan.team_bytes);
    gpu->round.head = gpu->round.tail;
    gpu->busy_teams = gpu->has_work = 0;
}

static char *ring_place(const SvCspRound *round, guint32 ticket) {
    return round->ring + (ticket & (round->ring_capacity - 1)) * round->plan.item_bytes;
}

static gboolean take_items(SvCspGpu *gpu) {
    SvCspRound *round = &gpu->round;
    gsize count =
        sv_exchange_take(gpu->search->exchange, gpu->traded, MOST_TRADED, gpu->search->deadline);
    round->head = 0;
    round->tail = count;
    sv_stream_upload(gpu->stream, round->ring, gpu->traded, count * round->plan.item_bytes);
    return gpu->has_work = count > 0;
}

static void give_items(SvCspGpu *gpu, guint wanted) {
    SvCspRound *round = &gpu->round;
    guint before_wrap = round->ring_capacity - (round->head & (round->ring_capacity - 1));
    guint count = MIN(MIN(wanted, MOST_TRADED), MIN(round->tail - round->head, before_wrap));
    if (count && sv_stream_download(gpu->stream, gpu->traded, ring_place(round, round->head),
                                    count * round->plan.item_bytes))
        sv_exchange_give(gpu->search->exchange, gpu->traded, count);
    round->head += count;
}

static void accept_range(void *data, size_t first, size_t end, int worker) {
    SvCspGpu *gpu = data;
    sv_csp_accept(gpu->search, gpu->solutions + first * gpu->round.plan.network.variable_count,
                  end - first);
}

static gboolean run_round(SvCspGpu *gpu) {
    SvCspSearch *search = gpu->search;
    SvCspRound *round = &gpu->round;
    guint wanted = search->is_begging + sv_exchange_demand(search->exchange);
    round->plan.lists = search->plan.lists;
    round->plan.restarts = search->plan.restarts;
    round->sink.capacity = sv_csp_sink_capacity(search, SINK_BYTES);
    round->least_stock = wanted;
    round->nanoseconds = (guint32)CLAMP((search->deadline - sv_now()) * 1e9, 0, ROUND_NANOSECONDS);
    round->peeked = sv_job_is_watched(search->run->job) ? gpu->peeked : NULL;
    SvCspTraffic traffic = {round->head, round->tail};
    sv_stream_upload(gpu->stream, round->traffic, &traffic, sizeof traffic);
    sv_stream_launch(gpu->stream, gpu->kernel, sv_grid_of_teams(round->team_count), round);
    if (!sv_stream_download(gpu->stream, &traffic, round->traffic, sizeof traffic))
        return FALSE;
    // Teams that came too late have pushed the counters past what they could take or give.
    guint32 taken = MIN(traffic.head - round->head, round->tail - round->head);
    round->tail = round->head + MIN(traffic.tail - round->head, round->ring_capacity);
    round->head += taken;
    gpu->busy_teams = traffic.busy;
    guint found = MIN(traffic.solution_count, round->sink.capacity);
    if (found &&
        sv_stream_download(gpu->stream, gpu->solutions, round->sink.solutions,
                           (gsize)found * round->plan.network.variable_count * sizeof(guint16)))
        sv_pool_for(sv_job_threads(search->run->job), found, CHECKED_AT_ONCE, accept_range, gpu);
    give_items(gpu, wanted);
    return TRUE;
}

void sv_csp_gpu_work(SvCspGpu *gpu) {
    do {
        if ((!gpu->has_work && !take_items(gpu)) || !run_round(gpu))
            return;
        gpu->has_work = gpu->busy_teams || gpu->round.head != gpu->round.tail;
        if (!gpu->has_work)
            sv_exchange_rest(gpu->search->exchange);
    } while (!gpu->search->is_begging && !sv_csp_slice_is_over(gpu->search));
}

gboolean sv_csp_gpu_report(SvCspGpu *gpu, SvCspTally *tally) {
    SvCspTally counted;
    gboolean downloaded =
        sv_stream_download(gpu->stream, &counted, gpu->round.tally, sizeof counted);
    sv_stream_fill(gpu->stream, gpu->round.tally, 0, sizeof counted);
    sv_csp_add_tally(tally, &counted);
    return downloaded;
}

gboolean sv_csp_gpu_peek(SvCspGpu *gpu, SvCspItem *item) {
    return gpu->busy_teams &&
           sv_stream_download(gpu->stream, item, gpu->peeked, gpu->round.plan.item_bytes);
}
