// IDA* on a batch: each pass takes every open board one bound further. A node remembers only its
// first 24 moves, so a longer solution is completed by further passes from where those lead, which
// are small because the length is known.
#include "engine/tiles/run.h"

#include "kernels/tiles/estimate.h"

// How many times more nodes a pass takes than the one before.
constexpr double GROWTH = 6;

typedef struct {
    SvTileResult *result;
    SvTileBoard board; // after the moves that are known
    guint known;
    SvTileNode root;
} Open;

typedef struct {
    SvTileRun *run;
    Open *open;
    guint count;
    double nodes_ahead;
} Batch;

static guint bound_of(const Open *open) {
    return open->result->length - open->known;
}

// Every solution has the parity of the blank's distance.
static void plant_root(const SvTileRun *run, Open *open) {
    open->root = sv_tiles_node_of(run->estimator, &open->board);
    guint least = sv_tiles_estimate(&open->root);
    least += (least ^ sv_tiles_count_parity(&open->board, &run->goal).blank_steps) & 1;
    open->result->length = MAX(open->result->length, open->known + least);
}

// Two more moves save a tenth of the nodes or so, and take ten times as long to list.
static guint pruned_length(double seconds_ahead) {
    return seconds_ahead > 1.5 ? 12 : seconds_ahead > 0.15 ? 10 : seconds_ahead > 0.015 ? 8 : 6;
}

static void begin_pass(const Batch *batch) {
    SvTileRun *run = batch->run;
    sv_job_begin_phase(run->job, "prepare search");
    if (!run->search)
        run->search = sv_tiles_search_new(run->estimator, sv_job_threads(run->job), run->gpu);
    guint length = pruned_length(sv_tiles_run_seconds(run, batch->nodes_ahead));
    if (!run->pruning || run->pruning->length < length) {
        g_clear_pointer(&run->pruning, sv_tiles_pruning_free);
        run->pruning = sv_tiles_pruning_new(run->goal.width, run->goal.height, length);
    }
    sv_tiles_search_prune(run->search, run->pruning);
    sv_job_begin_phase(run->job, "search");
    g_autofree SvTileNode *roots = g_new(SvTileNode, batch->count);
    g_autofree guint8 *bounds = g_new(guint8, batch->count);
    for (guint i = 0; i < batch->count; i++) {
        roots[i] = batch->open[i].root;
        bounds[i] = bound_of(&batch->open[i]);
    }
    sv_tiles_search_begin(run->search, roots, bounds, batch->count);
}

static void show_next(const Batch *batch) {
    SvTileNode node = sv_tiles_search_peek(batch->run->search);
    const Open *open = &batch->open[node.route >> 2 * SV_TILES_ROUTE_MOVES];
    node.depth += open->known;
    if (!sv_tiles_search_is_over(batch->run->search))
        sv_tiles_run_show(batch->run, open->result, &node);
}

// Whether every length is known, and what is left only settles the moves. That has no steps.
static gboolean is_settling(const Batch *batch) {
    const guint64 *routes = sv_tiles_search_routes(batch->run->search);
    guint i = 0;
    while (i < batch->count && (batch->open[i].known || routes[i] != SV_TILES_NO_ROUTE))
        i++;
    return i == batch->count;
}

// Gives FALSE when it was stopped. It starts afresh when the GPU joins.
static gboolean run_pass(const Batch *batch, guint64 *expanded) {
    SvTileRun *run = batch->run;
    const Open *first = &batch->open[0];
    begin_pass(batch);
    while (!sv_tiles_search_is_over(run->search)) {
        gboolean is_quiet = sv_job_is_followed(run->job) && is_settling(batch);
        gboolean is_followed = sv_job_is_followed(run->job) && !is_quiet;
        if (!(is_followed ? sv_job_await_step(run->job)
              : is_quiet  ? !sv_job_should_stop(run->job)
                          : sv_job_checkpoint(run->job)))
            return FALSE;
        if (sv_job_wants_snapshot(run->job) && !is_settling(batch))
            show_next(batch);
        guint64 more = sv_tiles_search_advance(run->search, is_followed);
        sv_tiles_run_count(run, first->result->length, more);
        *expanded += more;
        if (!is_followed && sv_tiles_run_moves_to_gpu(run, (double)*expanded))
            begin_pass(batch);
    }
    return !run->gpu || !sv_stream_error(run->gpu);
}

static void take_route(const SvTileRun *run, Open *open, guint64 route) {
    for (guint i = 1, count = MIN(bound_of(open), SV_TILES_ROUTE_MOVES); i <= count; i++) {
        char letter = SV_TILES_MOVE_LETTERS[route >> 2 * (SV_TILES_ROUTE_MOVES - i) & 3];
        open->result->moves[open->known++] = letter;
        sv_tiles_slide(&open->board, letter);
    }
    open->root = sv_tiles_node_of(run->estimator, &open->board);
}

static gboolean close_solved(Batch *batch, GError **error) {
    guint kept = 0;
    for (const Open *open = batch->open; open < batch->open + batch->count; open++) {
        if (bound_of(open))
            batch->open[kept++] = *open;
        else if (!sv_tiles_run_conclude(batch->run, open->result, error))
            return FALSE;
    }
    batch->count = kept;
    return TRUE;
}

static gboolean end_pass(Batch *batch, guint64 expanded, GError **error) {
    const guint64 *routes = sv_tiles_search_routes(batch->run->search);
    guint searching = 0, failed = 0;
    for (guint i = 0; i < batch->count; i++) {
        Open *open = &batch->open[i];
        searching += !open->known;
        if (routes[i] != SV_TILES_NO_ROUTE) {
            take_route(batch->run, open, routes[i]);
            continue;
        }
        failed++;
        open->result->length += 2;
        if (open->known || open->result->length > SV_TILES_MOST_MOVES)
            return sv_fail(error, SV_ERROR_CHECK, "the search lost the route of board %u",
                           open->result->index + 1);
    }
    batch->nodes_ahead = GROWTH * (double)expanded * failed / MAX(searching, 1);
    return close_solved(batch, error);
}

gboolean sv_tiles_solve_by_deepening(SvTileRun *run, GError **error) {
    g_autofree Open *open = g_new(Open, run->count);
    Batch batch = {run, open};
    for (SvTileResult *result = run->results; result < run->results + run->count; result++)
        if (result->status == SV_TILES_UNSOLVED)
            open[batch.count++] = (Open){result, run->puzzles->items[result->index].board};
    for (SvTileTableSize planted_for = SV_TILES_TABLES_AUTO; batch.count;) {
        sv_tiles_run_moves_to_gpu(run, batch.nodes_ahead);
        if (!sv_tiles_run_equip(run, batch.nodes_ahead, error))
            return FALSE;
        sv_job_begin_phase(run->job, "search");
        for (guint i = 0; i < batch.count && planted_for != run->size; i++)
            plant_root(run, &open[i]);
        planted_for = run->size;
        guint64 expanded = 0;
        if (!run_pass(&batch, &expanded) || !end_pass(&batch, expanded, error))
            return FALSE;
    }
    return TRUE;
}
