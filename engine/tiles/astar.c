// The shared A* on a batch. It starts the open boards again when larger tables or the GPU would
// pay.
#include "engine/astar/astar.h"

#include "engine/tiles/run.h"
#include "kernels/tiles/packing.h"

SV_KERNEL_DECLARE(sv_tiles_astar_kernel);
SV_KERNEL_DECLARE(sv_tiles_astar_wide_kernel);

// What a node costs, in nodes of IDA*.
constexpr double NODE_WEIGHT = 5;

typedef struct {
    SvTileRun *run;
    guint words;
    SvTileResult **open; // by query
    guint searches;      // side by side
    guint count, answered;
    guint64 expanded;
    SvAstar *astar;
    GError *error;
} Attempt;

static guint in_moves(guint64 cost) {
    return (cost + SV_TILES_BAND) / SV_TILES_MOVE_COST;
}

static void take_answer(const SvAstarAnswer *answer, const guint64 *route, gpointer data) {
    Attempt *attempt = data;
    const SvTileGuide *guide = &attempt->run->estimator->guide;
    SvTileResult *result = attempt->open[answer->query];
    int before = 0;
    for (guint i = 0; i < MIN(answer->state_count, SV_TILES_MOST_MOVES + 1); i++) {
        SvAstarState state = {{0}};
        memcpy(state.words, route + (gsize)i * attempt->words, attempt->words * sizeof *route);
        int blank = sv_tiles_unpack(state, attempt->words).places[guide->blank];
        for (guint move = 0; move < SV_TILES_MOVES && i; move++)
            if (guide->strides[move] == blank - before)
                result->moves[i - 1] = SV_TILES_MOVE_LETTERS[move];
        before = blank;
    }
    result->length = MIN(answer->cost / SV_TILES_MOVE_COST, SV_TILES_MOST_MOVES);
    attempt->run->answer->most_held = MAX(attempt->run->answer->most_held, answer->stored);
    attempt->answered++;
    if (!attempt->error)
        sv_tiles_run_conclude(attempt->run, result, &attempt->error);
}

static SvAstar *new_astar(Attempt *attempt) {
    const SvTileRun *run = attempt->run;
    const SvTileOptions *options = sv_job_options(run->job);
    gboolean is_wide = attempt->words > 1;
    return sv_astar_new(&(SvAstarSetup){
        .slice = is_wide ? SV_ISA_PICK(sv_tiles_astar_wide) : SV_ISA_PICK(sv_tiles_astar),
        .kernel = is_wide ? SV_KERNEL_OF(sv_tiles_astar_wide_kernel)
                          : SV_KERNEL_OF(sv_tiles_astar_kernel),
        .state_words = attempt->words,
        .most_moves = SV_TILES_MOVES,
        .problem_bytes = sizeof(SvTileAstarProblem),
        .query_bytes = sizeof(SvTileAstarQuery),
        .stream = run->gpu,
        .searches = attempt->searches,
        .most_bytes = (gsize)options->memory * 1000000,
        .answered = take_answer,
        .data = attempt,
    });
}

static void show_round(const Attempt *attempt) {
    const SvAstarSearch *search = sv_astar_search(attempt->astar);
    g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(SvAstarNode));
    if (search->phase == SV_ASTAR_EXPANDING)
        sv_astar_read_pile(attempt->astar, SV_ASTAR_NEAR, 1, nodes);
    if (!nodes->len || sv_astar_is_done(attempt->astar))
        return;
    const SvAstarNode *first = &g_array_index(nodes, SvAstarNode, 0);
    SvTileNode node = sv_tiles_unpack(first->state, attempt->words);
    node.depth = in_moves(first->g);
    attempt->run->snapshot.round = search->take;
    sv_tiles_run_show(attempt->run, attempt->open[search->query], &node);
}

static void take_stock(Attempt *attempt) {
    SvTileRun *run = attempt->run;
    const SvAstarSearch *search = sv_astar_search(attempt->astar);
    SvTileResult *result = attempt->open[search->query];
    guint64 expanded = sv_astar_expanded(attempt->astar);
    sv_tiles_run_count(run, result->length, expanded - attempt->expanded);
    attempt->expanded = expanded;
    if (search->phase == SV_ASTAR_EXPANDING)
        result->length = in_moves(search->bound - SV_TILES_BAND);
    run->snapshot.held = search->tails[SV_ASTAR_TABLE];
    run->answer->most_held = MAX(run->answer->most_held, run->snapshot.held);
    sv_job_set_share(run->job,
                     attempt->count > 1 ? (double)attempt->answered / attempt->count : -1);
}

static double nodes_ahead(const Attempt *attempt) {
    return NODE_WEIGHT * (double)attempt->expanded * (attempt->count - attempt->answered) /
           (attempt->answered + 1);
}

// Boards that shared the memory try again one at a time, and one that had it all is given up.
static void make_room(Attempt *attempt, const char *excuse) {
    const SvAstarSearch *search = sv_astar_search(attempt->astar);
    if (attempt->searches == 1)
        sv_tiles_run_give_up(attempt->run, attempt->open[search->query], excuse);
    attempt->searches = 1;
}

// Gives FALSE when it was stopped or failed, and TRUE when it is done or should start again.
static gboolean search(Attempt *attempt) {
    SvTileRun *run = attempt->run;
    while (!sv_astar_is_done(attempt->astar)) {
        gboolean is_followed = sv_job_is_followed(run->job);
        if (!(is_followed ? sv_job_await_step(run->job) : sv_job_checkpoint(run->job)))
            return FALSE;
        g_autoptr(GError) error = NULL;
        sv_astar_advance(attempt->astar, SV_TILES_BAND, is_followed, &error);
        take_stock(attempt);
        gboolean is_full = error && error->code == SV_ERROR_LIMIT;
        if (error && !is_full && !attempt->error)
            attempt->error = g_steal_pointer(&error);
        if (attempt->error)
            return FALSE;
        if (is_full) {
            make_room(attempt, error->message);
            break;
        }
        if (sv_job_wants_snapshot(run->job))
            show_round(attempt);
        if (!is_followed && (sv_tiles_run_moves_to_gpu(run, nodes_ahead(attempt)) ||
                             !sv_tiles_run_is_equipped(run, nodes_ahead(attempt))))
            break;
    }
    return TRUE;
}

static gboolean make_attempt(Attempt *attempt) {
    SvTileRun *run = attempt->run;
    SvStream *gpu = run->gpu;
    sv_job_begin_phase(run->job, "prepare search");
    gsize mark = gpu ? sv_stream_mark(gpu) : 0;
    SvTileNode goal = sv_tiles_node_of(run->estimator, &run->goal);
    SvTileAstarProblem problem = {gpu ? sv_tiles_estimator_upload(run->estimator, gpu)
                                      : &run->estimator->guide,
                                  sv_tiles_pack(&goal, attempt->words)};
    g_autofree SvTileAstarQuery *queries = g_new(SvTileAstarQuery, attempt->count);
    for (guint i = 0; i < attempt->count; i++) {
        SvTileResult *result = attempt->open[i];
        SvTileNode root =
            sv_tiles_node_of(run->estimator, &run->puzzles->items[result->index].board);
        queries[i] =
            (SvTileAstarQuery){sv_tiles_pack(&root, attempt->words), sv_tiles_pack_estimate(&root)};
        result->length = sv_tiles_estimate(&root);
    }
    attempt->searches = gpu ? 1 : MIN(attempt->searches, attempt->count);
    attempt->astar = new_astar(attempt);
    sv_astar_begin(attempt->astar, &problem, queries, attempt->count);
    sv_job_begin_phase(run->job, "search");
    gboolean goes_on = search(attempt);
    sv_astar_free(attempt->astar);
    if (gpu)
        sv_stream_release(gpu, mark);
    return goes_on;
}

gboolean sv_tiles_solve_by_astar(SvTileRun *run, GError **error) {
    g_autofree SvTileResult **open = g_new(SvTileResult *, run->count);
    sv_tiles_run_moves_to_gpu(run, 0);
    guint searches = sv_job_threads(run->job);
    for (double nodes = 0;;) {
        Attempt attempt = {run, SV_DIVIDE_UP(sv_tiles_cells(&run->goal), SV_TILES_CELLS_IN_A_WORD),
                           open, searches};
        for (SvTileResult *result = run->results; result < run->results + run->count; result++)
            if (result->status == SV_TILES_UNSOLVED)
                open[attempt.count++] = result;
        if (!attempt.count)
            return TRUE;
        if (!sv_tiles_run_equip(run, nodes, error) || !make_attempt(&attempt)) {
            if (attempt.error)
                g_propagate_error(error, attempt.error);
            return FALSE;
        }
        nodes = nodes_ahead(&attempt);
        searches = attempt.searches;
    }
}
