// The job: batches, the choice of tables, checking and delivery.
#include "engine/tiles/run.h"

#include <glib/gi18n.h>

static const SvChoice methods[] = {{"auto", N_("IDA*")}, {"astar", "A*"}, {NULL}};
static const SvChoice heuristics[] = {{"patterns", N_("Pattern Tables")},
                                      {"conflict", N_("Linear Conflict")},
                                      {"manhattan", N_("Manhattan")},
                                      {"misplaced", N_("Misplaced Tiles")},
                                      {NULL}};
static const SvChoice sizes[] = {{"auto", N_("To Suit the Job")},
                                 {"small", N_("Small")},
                                 {"medium", N_("Medium")},
                                 {"large", N_("Large")},
                                 {NULL}};

static const SvOption rows[] = {
    {"method", N_("Method"),
     N_("Iterative deepening, or A*, which keeps every node that it has seen"), SV_OPTION_CHOICE,
     offsetof(SvTileOptions, method), .choices = methods},
    {"heuristic", N_("Heuristic"), N_("How the moves still needed are estimated"), SV_OPTION_CHOICE,
     offsetof(SvTileOptions, heuristic), .choices = heuristics},
    {"tables", N_("Tables"), N_("The size of the pattern databases"), SV_OPTION_CHOICE,
     offsetof(SvTileOptions, tables), .choices = sizes},
    {"memory", N_("Memory (MB)"), N_("The most megabytes that A* may take"), SV_OPTION_INTEGER,
     offsetof(SvTileOptions, memory), 0, 0, 1e7, .zero_means = N_("Automatic"),
     .traits = SV_OPTION_ADVANCED},
};

const SvOptionTable sv_tiles_option_table = SV_OPTION_TABLE(rows, SvTileOptions);

// Boards past this size take so long that each is worth delivering alone.
enum { MOST_CELLS_IN_BATCHES = 16 };

// Nodes a second, for guesses. The GPU's is a laptop's.
constexpr double CORE_RATE = 2e7;
constexpr double GPU_RATE = 1e9;
// What a change of tables costs besides the tables.
constexpr double SETTING_UP_SECONDS = 0.01;

static double nodes_in_all(const SvTileRun *run, double nodes_ahead) {
    guint later = run->puzzles->count - run->results[run->count - 1].index - 1;
    double each = run->measured_boards ? (double)run->measured_nodes / run->measured_boards : 0;
    return nodes_ahead + later * MAX(each, nodes_ahead / run->count);
}

static double cpu_seconds(const SvTileRun *run, double nodes) {
    return nodes_in_all(run, nodes) / CORE_RATE / sv_job_threads(run->job);
}

double sv_tiles_run_seconds(const SvTileRun *run, double nodes_ahead) {
    return run->gpu ? nodes_in_all(run, nodes_ahead) / GPU_RATE : cpu_seconds(run, nodes_ahead);
}

static void publish(SvTileRun *run) {
    run->snapshot.seconds = sv_job_progress(run->job).seconds;
    sv_job_publish(run->job, g_bytes_new(&run->snapshot, sizeof run->snapshot));
}

static gboolean show_table_share(SvJob *job, double share, gpointer data) {
    constexpr double QUIET_SECONDS = 0.1;
    SvTileRun *run = data;
    sv_job_set_share(job, share);
    run->snapshot.table_share = share;
    if (sv_job_wants_snapshot(job) && sv_job_progress(job).seconds > QUIET_SECONDS)
        publish(run);
    return sv_job_is_followed(job) ? !sv_job_should_stop(job) : sv_job_checkpoint(job);
}

// More work is ahead than the next pass shows, so tables are worth twice the time of that.
static SvTileTableSize choose_size(const SvTileRun *run, double nodes_ahead) {
    const SvTileOptions *options = sv_job_options(run->job);
    if (options->tables != SV_TILES_TABLES_AUTO)
        return options->tables;
    double budget = 2 * sv_tiles_run_seconds(run, nodes_ahead) - SETTING_UP_SECONDS;
    SvTileTableSize least = MAX(run->size, SV_TILES_TABLES_SMALL);
    SvTileTableSize size =
        budget > 0 && options->heuristic == SV_TILES_PATTERNS ? SV_TILES_TABLES_LARGE : least;
    for (; size > least; size--) {
        g_autoptr(SvTileEstimator) larger =
            sv_tiles_estimator_new(&run->goal, options->heuristic, size);
        if (sv_tiles_estimator_cost(larger, sv_job_threads(run->job), run->gpu != NULL) < budget)
            break;
    }
    return size;
}

gboolean sv_tiles_run_is_equipped(const SvTileRun *run, double nodes_ahead) {
    return choose_size(run, nodes_ahead) == run->size;
}

gboolean sv_tiles_run_moves_to_gpu(SvTileRun *run, double nodes_ahead) {
    SvStream *gpu = run->gpu ? NULL : sv_job_gpu(run->job, cpu_seconds(run, nodes_ahead));
    if (gpu) {
        g_clear_pointer(&run->search, sv_tiles_search_free);
        run->gpu = gpu;
    }
    return gpu != NULL;
}

static void drop_equipment(SvTileRun *run) {
    g_clear_pointer(&run->search, sv_tiles_search_free);
    g_clear_pointer(&run->estimator, sv_tiles_estimator_free);
    run->size = SV_TILES_TABLES_AUTO;
    run->measured_nodes = run->measured_boards = 0;
}

gboolean sv_tiles_run_equip(SvTileRun *run, double nodes_ahead, GError **error) {
    const SvTileOptions *options = sv_job_options(run->job);
    SvTileTableSize size = choose_size(run, nodes_ahead);
    if (size == run->size)
        return TRUE;
    drop_equipment(run);
    run->size = size;
    run->estimator = sv_tiles_estimator_new(&run->goal, options->heuristic, size);
    g_strlcpy(run->answer->tables, run->estimator->partition.name, sizeof run->answer->tables);
    return sv_tiles_estimator_load(run->estimator, run->job, show_table_share, run, error);
}

void sv_tiles_run_show(SvTileRun *run, const SvTileResult *result, const SvTileNode *node) {
    SvTileSnapshot *snapshot = &run->snapshot;
    snapshot->table_share = -1;
    snapshot->index = result->index;
    snapshot->board = sv_tiles_board_of_node(run->estimator, node);
    snapshot->shares = sv_tiles_shares(run->estimator, &snapshot->board);
    snapshot->depth = node->depth;
    snapshot->bound = result->length;
    publish(run);
}

void sv_tiles_run_count(SvTileRun *run, guint bound, guint64 expanded) {
    run->answer->expanded = run->snapshot.expanded += expanded;
    sv_job_set_work(run->job, "nodes", run->answer->expanded);
    run->snapshot.by_bound[bound] += run->puzzles->count == 1 ? expanded : 0;
}

static void deliver(SvTileRun *run, gboolean unsolved_too) {
    guint end = run->delivered;
    while (end < run->count && (unsolved_too || run->results[end].status != SV_TILES_UNSOLVED))
        end++;
    if (end > run->delivered)
        sv_job_deliver(run->job, g_bytes_new(run->results + run->delivered,
                                             (end - run->delivered) * sizeof *run->results));
    run->delivered = end;
}

static void show_solution(SvTileRun *run, const SvTileResult *result) {
    SvTileBoard board = run->puzzles->items[result->index].board;
    for (guint i = 0; i <= result->length; i++) {
        run->answer->shares[i] = sv_tiles_shares(run->estimator, &board);
        sv_tiles_slide(&board, result->moves[i]);
    }
    SvTileNode goal = sv_tiles_node_of(run->estimator, &board);
    goal.depth = result->length;
    sv_tiles_run_show(run, result, &goal);
}

gboolean sv_tiles_run_conclude(SvTileRun *run, SvTileResult *result, GError **error) {
    if (strlen(result->moves) != result->length ||
        !sv_tiles_moves_reach(&run->puzzles->items[result->index].board, result->moves, &run->goal))
        return sv_fail(error, SV_ERROR_CHECK, "the moves found for board %u do not reach the goal",
                       result->index + 1);
    result->status = SV_TILES_SOLVED;
    if (run->puzzles->count == 1 && sv_job_is_watched(run->job))
        show_solution(run, result);
    deliver(run, FALSE);
    return TRUE;
}

void sv_tiles_run_give_up(SvTileRun *run, SvTileResult *result, const char *excuse) {
    result->status = SV_TILES_GIVEN_UP;
    sv_job_miss(run->job);
    g_strlcpy(result->excuse, excuse, sizeof result->excuse);
    deliver(run, FALSE);
}

static SvTileStatus first_status(const SvTileBoard *board, const SvTileBoard *goal) {
    return sv_tiles_equal(board, goal)         ? SV_TILES_SOLVED
           : sv_tiles_is_solvable(board, goal) ? SV_TILES_UNSOLVED
                                               : SV_TILES_UNSOLVABLE;
}

// Gives how many of its boards need a search.
static guint take_batch(SvTileRun *run, guint first) {
    guint open = 0;
    run->count = run->delivered = 0;
    for (guint index = first; index < run->puzzles->count && run->count < SV_TILES_MOST_ROOTS;
         index++) {
        const SvTileBoard *board = &run->puzzles->items[index].board;
        SvTileResult result = {index, SV_TILES_UNREADABLE};
        if (board->width) {
            gboolean is_alike = sv_tiles_same_size(board, &run->goal);
            if (open && (!is_alike || sv_tiles_cells(board) > MOST_CELLS_IN_BATCHES))
                break;
            if (!is_alike) {
                drop_equipment(run);
                g_clear_pointer(&run->pruning, sv_tiles_pruning_free);
                run->goal = sv_tiles_goal_for(&run->puzzles->goal, board);
            }
            result.status = first_status(board, &run->goal);
        }
        if (result.status == SV_TILES_UNREADABLE)
            sv_job_miss(run->job);
        open += result.status == SV_TILES_UNSOLVED;
        run->results[run->count++] = result;
    }
    return open;
}

static gboolean solve_batch(SvTileRun *run, guint open, GError **error) {
    const SvTileOptions *options = sv_job_options(run->job);
    guint64 before = run->answer->expanded;
    SvTileTableSize size = run->size;
    if (!(options->method == SV_TILES_ASTAR ? sv_tiles_solve_by_astar
                                            : sv_tiles_solve_by_deepening)(run, error))
        return FALSE;
    if (size == run->size || !size) {
        run->measured_nodes += run->answer->expanded - before;
        run->measured_boards += open;
    }
    return TRUE;
}

static SvOutcome solve(SvJob *job, GError **error) {
    g_autofree SvTileResult *results = g_new(SvTileResult, SV_TILES_MOST_ROOTS);
    SvTileRun run = {job, sv_job_problem(job), g_new0(SvTileAnswer, 1), .results = results};
    sv_job_set_answer(job, run.answer, g_free);
    sv_job_set_work(job, "nodes", 0);
    gboolean goes_on = TRUE;
    for (guint first = 0; first < run.puzzles->count && !*error; first += run.count) {
        guint open = take_batch(&run, first);
        deliver(&run, FALSE);
        goes_on = goes_on && (!open || solve_batch(&run, open, error));
        deliver(&run, !*error);
    }
    drop_equipment(&run);
    g_clear_pointer(&run.pruning, sv_tiles_pruning_free);
    if (*run.answer->tables)
        sv_job_note(job, "tables", "%s", run.answer->tables);
    if (run.answer->most_held)
        sv_job_note(job, "most nodes held", "%" G_GUINT64_FORMAT, run.answer->most_held);
    sv_job_note(job, "nodes expanded", "%" G_GUINT64_FORMAT, run.answer->expanded);
    return *error ? SV_OUTCOME_FAILED : goes_on ? SV_OUTCOME_DONE : SV_OUTCOME_STOPPED;
}

const SvSolver sv_tiles_solver = {&sv_tiles_option_table, solve};
