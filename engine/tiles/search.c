#include "engine/tiles/search.h"

#include "kernels/runtime/pool.h"

SV_KERNEL_DECLARE(sv_tiles_round_kernel);

enum {
    FIRST_STEPS = 256,
    MOST_STEPS = 1 << 16,
    CPU_STEPS_WHEN_DRY = 128,
    GPU_STEPS_WHEN_DRY = 12,
    NODES_WORTH_A_THREAD = 8,
};

struct SvTileSearch {
    SvStream *gpu;
    gsize stream_mark;
    GPtrArray *host_blocks;
    SvTileRound round;
    guint most_teams, most_steps, root_count, pruned_length;
    gsize pool_capacity;
    guint64 routes[SV_TILES_MOST_ROOTS];
};

static void *allocate(SvTileSearch *search, gsize bytes) {
    if (search->gpu)
        return sv_stream_alloc(search->gpu, bytes);
    g_ptr_array_add(search->host_blocks, g_aligned_alloc(1, bytes, 64));
    return search->host_blocks->pdata[search->host_blocks->len - 1];
}

static void *put(SvTileSearch *search, const void *to, const void *host, gsize bytes) {
    if (search->gpu)
        sv_stream_upload(search->gpu, (void *)to, host, bytes);
    else
        memcpy((void *)to, host, bytes);
    return (void *)to;
}

static void get(SvTileSearch *search, void *host, const void *from, gsize bytes) {
    if (search->gpu)
        sv_stream_download(search->gpu, host, from, bytes);
    else
        memcpy(host, from, bytes);
}

static void copy_nodes(SvTileSearch *search, const SvTileNode *to, const SvTileNode *from,
                       gsize count) {
    if (search->gpu)
        sv_stream_copy(search->gpu, (void *)to, from, count * sizeof *from);
    else
        memcpy((void *)to, from, count * sizeof *from);
}

static void *clone_of(SvTileSearch *search, const void *host, gsize bytes) {
    return put(search, allocate(search, bytes), host, bytes);
}

SvTileSearch *sv_tiles_search_new(const SvTileEstimator *estimator, int threads, SvStream *gpu) {
    SvTileSearch *search = g_new0(SvTileSearch, 1);
    SvTileRound *round = &search->round;
    search->gpu = gpu;
    search->stream_mark = gpu ? sv_stream_mark(gpu) : 0;
    search->host_blocks = g_ptr_array_new_with_free_func(g_aligned_free);
    search->most_steps = FIRST_STEPS;
    search->most_teams =
        gpu ? SV_BLOCK_TEAMS * sv_stream_resident_blocks(gpu, SV_KERNEL_OF(sv_tiles_round_kernel),
                                                         SV_BLOCK_THREADS, 0)
            : (gsize)threads;
    gsize stack_nodes = (gsize)search->most_teams * SV_TILES_STACK_NODES;
    search->pool_capacity = stack_nodes + SV_TILES_MOST_ROOTS;
    round->guide = gpu ? sv_tiles_estimator_upload(estimator, gpu) : &estimator->guide;
    round->bounds = allocate(search, SV_TILES_MOST_ROOTS);
    round->best_routes = allocate(search, sizeof search->routes);
    round->pool = allocate(search, search->pool_capacity * sizeof(SvTileNode));
    round->stacks = allocate(search, stack_nodes * sizeof(SvTileNode));
    round->spill = allocate(search, stack_nodes * sizeof(SvTileNode));
    round->tally = allocate(search, sizeof *round->tally);
    return search;
}

void sv_tiles_search_free(SvTileSearch *search) {
    if (search->gpu)
        sv_stream_release(search->gpu, search->stream_mark);
    g_ptr_array_unref(search->host_blocks);
    g_free(search);
}

void sv_tiles_search_prune(SvTileSearch *search, const SvTilePruning *pruning) {
    if (pruning->length == search->pruned_length)
        return;
    search->pruned_length = pruning->length;
    search->round.next_states = clone_of(search, pruning->next_states,
                                         sizeof(guint16) * pruning->state_count * SV_TILES_MOVES);
    search->round.useful_moves = clone_of(search, pruning->useful_moves, pruning->state_count);
}

void sv_tiles_search_begin(SvTileSearch *search, const SvTileNode *roots, const guint8 *bounds,
                           guint count) {
    SvTileRound *round = &search->round;
    g_autofree SvTileNode *pool = g_new(SvTileNode, count);
    for (guint i = 0; i < count; i++) {
        pool[count - 1 - i] = roots[i];
        pool[count - 1 - i].route = (guint64)i << 2 * SV_TILES_ROUTE_MOVES;
        search->routes[i] = SV_TILES_NO_ROUTE;
    }
    put(search, round->pool, pool, count * sizeof *pool);
    put(search, round->bounds, bounds, count);
    put(search, round->best_routes, search->routes, count * sizeof *search->routes);
    round->pool_count = search->root_count = count;
}

gboolean sv_tiles_search_is_over(const SvTileSearch *search) {
    return !search->round.pool_count || (search->gpu && sv_stream_error(search->gpu));
}

SvTileNode sv_tiles_search_peek(SvTileSearch *search) {
    SvTileNode node;
    get(search, &node, search->round.pool + search->round.pool_count - 1, sizeof node);
    return node;
}

static void plan_round(SvTileSearch *search, gboolean by_one_node) {
    SvTileRound *round = &search->round;
    guint worth = SV_DIVIDE_UP(round->pool_count, search->gpu ? 1 : NODES_WORTH_A_THREAD);
    round->teams = by_one_node ? 1 : MIN(search->most_teams, worth);
    round->width = by_one_node ? 1 : SV_TILES_WIDEST_STEP;
    round->share = MIN(SV_DIVIDE_UP(round->pool_count, round->teams), round->width);
    round->most_steps = by_one_node ? 1 : search->most_steps;
    round->steps_when_dry = search->gpu              ? GPU_STEPS_WHEN_DRY
                            : search->most_teams > 1 ? CPU_STEPS_WHEN_DRY
                                                     : MOST_STEPS;
}

static void run_team(void *round, int team) {
    SV_ISA_PICK(sv_tiles_cpu_round)(round, team);
}

static int first_route_last(const void *one, const void *other) {
    guint64 route = ((const SvTileNode *)one)->route, rival = ((const SvTileNode *)other)->route;
    return (route < rival) - (route > rival);
}

// Threads that keep to the order of routes skip all that lies after the first solution. The GPU has
// too many nodes in flight to gain from that.
static void return_spill(SvTileSearch *search, guint32 count) {
    SvTileRound *round = &search->round;
    if (round->pool_count + count > search->pool_capacity) {
        search->pool_capacity *= 2;
        SvTileNode *larger = allocate(search, search->pool_capacity * sizeof *larger);
        copy_nodes(search, larger, round->pool, round->pool_count);
        round->pool = larger;
    }
    if (!search->gpu && round->teams > 1)
        qsort(round->spill, count, sizeof *round->spill, first_route_last);
    copy_nodes(search, round->pool + round->pool_count, round->spill, count);
    round->pool_count += count;
}

guint64 sv_tiles_search_advance(SvTileSearch *search, gboolean by_one_node) {
    SvTileRound *round = &search->round;
    SvTileTally tally = {};
    plan_round(search, by_one_node);
    put(search, round->tally, &tally, sizeof tally);
    double start = sv_now();
    if (search->gpu)
        sv_stream_launch(search->gpu, SV_KERNEL_OF(sv_tiles_round_kernel),
                         sv_grid_of_teams(round->teams), round);
    else
        sv_pool_run((int)round->teams, run_team, round);
    get(search, &tally, round->tally, sizeof tally);
    double seconds = sv_now() - start;
    if (seconds > SV_SLICE_SECONDS)
        search->most_steps = MAX(search->most_steps / 2, GPU_STEPS_WHEN_DRY);
    else if (seconds < SV_SLICE_SECONDS / 3 &&
             tally.expanded > (guint64)round->teams * search->most_steps * SV_TILES_WIDEST_STEP / 2)
        search->most_steps = MIN(2 * search->most_steps, MOST_STEPS);
    round->pool_count -= MIN(tally.taken, round->pool_count);
    return_spill(search, tally.spilled);
    return tally.expanded;
}

const guint64 *sv_tiles_search_routes(SvTileSearch *search) {
    get(search, search->routes, search->round.best_routes,
        search->root_count * sizeof *search->routes);
    return search->routes;
}
