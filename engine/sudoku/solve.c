// The solving job: takes puzzles a batch at a time, and hands each batch to the method.
#include "engine/sudoku/exact.h"
#include "engine/sudoku/genetic.h"
#include "engine/sudoku/report.h"
#include "engine/sudoku/shuffle.h"
#include "engine/sudoku/trials.h"
#include "kernels/runtime/pool.h"

enum { PLAIN_BATCH = 1 << 15, SHUFFLE_GRAIN = 1024 };

typedef struct {
    SvSudokuList *list;
    SvSudokuReader *reader; // refills the list, if not NULL
    SvSudokuReporter reporter;
} Problem;

typedef struct {
    SvJob *job;
    const SvSudokuOptions *options;
    SvSudokuList *list;
    SvReport report;
    SvExact exact;
    SvGenetic genetic;
    guint first, count; // the batch's part of the list
    guint64 done;       // how many came before it
} Solving;

static void free_problem(gpointer data) {
    Problem *problem = data;
    sv_sudoku_list_free(problem->list);
    g_clear_pointer(&problem->reader, sv_sudoku_reader_close);
    g_free(problem);
}

static void describe(gconstpointer data, guint i, SvSudokuRecord *record, guint8 *room) {
    const Solving *solving = data;
    record->index = solving->done + i;
    record->entry = &solving->list->entries[solving->first + i];
    record->givens = sv_sudoku_list_cells(solving->list, solving->first + i);
    record->status = record->entry->shape ? SV_SUDOKU_AS_GIVEN : SV_SUDOKU_UNREADABLE;
    if (record->entry->shape && solving->options->method == SV_SUDOKU_EXACT)
        sv_exact_describe(&solving->exact, i, record, room);
}

static void copy_record(gconstpointer data, guint i, SvSudokuRecord *record, guint8 *room) {
    *record = *(const SvSudokuRecord *)data;
}

static gboolean evolve_batch(Solving *solving, GError **error) {
    SvSudokuRecord record = {};
    describe(solving, 0, &record, NULL);
    if (record.entry->shape && !sv_genetic_solve(&solving->genetic, &record, error))
        return FALSE;
    if (record.populations) {
        solving->report.summary->populations = record.populations;
        sv_job_note(solving->job, "populations", "%u", record.populations);
        sv_job_note(solving->job, "last generation", "%u", record.generation);
    }
    return sv_report_records(&solving->report, 1, copy_record, &record, error);
}

static void shuffle_range(void *data, size_t begin, size_t end, int worker) {
    const Solving *solving = data;
    for (size_t i = begin; i < end; i++) {
        const SvSudokuEntry *entry = &solving->list->entries[solving->first + i];
        SvDice dice = {sv_random_at(sv_job_common(solving->job)->seed, solving->done + i)};
        if (entry->shape)
            sv_sudoku_shuffle(entry->shape, solving->list->cells + entry->offset, &dice);
    }
}

static gboolean admit(const SvSudokuOptions *options, SvSudokuEntry *entry) {
    gboolean is_genetic = options->method == SV_SUDOKU_GENETIC;
    if (options->diagonal) {
        entry->rules = entry->rules ? entry->rules : g_new0(SvSudokuRules, 1);
        entry->rules->has_diagonals = TRUE;
    }
    const char *refusal =
        is_genetic && entry->shape->size > SV_GENETIC_MOST_DIGITS
            ? "the genetic algorithm takes grids up to 16x16; use exact search"
        : !entry->rules    ? NULL
        : is_genetic       ? "the genetic algorithm knows only the classic rules; use exact search"
        : options->shuffle ? "shuffling would break this puzzle's rules"
        : options->refuses_rules ? "this layout has no place for the puzzle's rules; use sdk"
                                 : NULL;
    if (refusal)
        return sv_fail(&entry->error, SV_ERROR_UNSUPPORTED, "%s", refusal);
    return !entry->rules || sv_rules_are_whole(entry->rules, entry->shape, &entry->error);
}

static void complain(Solving *solving) {
    const SvSudokuReporter *reporter = &solving->report.reporter;
    for (guint i = 0; i < solving->count; i++) {
        SvSudokuEntry *entry = &solving->list->entries[solving->first + i];
        if (entry->shape && !admit(solving->options, entry)) {
            entry->shape = NULL;
            sv_error_move(&entry->error, (SvPlace){entry->line, 1});
        }
        if (entry->error && reporter->complain)
            reporter->complain(entry->error, reporter->data);
    }
}

static gboolean solve_batch(Solving *solving, GError **error) {
    complain(solving);
    if (solving->options->shuffle)
        sv_pool_for(sv_job_threads(solving->job), solving->count, SHUFFLE_GRAIN, shuffle_range,
                    solving);
    if (solving->options->method == SV_SUDOKU_GENETIC)
        return evolve_batch(solving, error);
    if (solving->options->method == SV_SUDOKU_EXACT)
        sv_exact_solve(&solving->exact, solving->list, solving->first, solving->count);
    const SvStream *stream = sv_batch_runner_stream(solving->exact.runner);
    return !(stream && sv_stream_error(stream)) &&
           sv_report_records(&solving->report, solving->count, describe, solving, error);
}

static guint plan_batch(Solving *solving, double share) {
    switch (solving->options->method) {
    case SV_SUDOKU_EXACT: return sv_batch_runner_plan(solving->exact.runner, share);
    case SV_SUDOKU_GENETIC: return 1;
    default: return PLAIN_BATCH;
    }
}

// One batch is solved while the next is read, since reading takes one thread as long as solving
// takes many.
typedef struct {
    Solving *solving;
    SvSudokuReader *reader; // NULL if nothing is to be read
    SvSudokuList *next;
    guint wanted;
    gboolean is_solved;
    GError *solving_error, *reading_error;
} Turn;

static void take_turn(void *data, int worker) {
    Turn *turn = data;
    if (worker == 0)
        turn->is_solved = !turn->solving->count || solve_batch(turn->solving, &turn->solving_error);
    else if (turn->reader)
        sv_sudoku_reader_read(turn->reader, turn->next, turn->wanted, &turn->reading_error);
}

static gboolean run_turn(Turn *turn, GError **error) {
    SvJob *job = turn->solving->job;
    if (turn->reader && turn->solving->count > 1 && sv_job_threads(job) > 1) {
        sv_pool_run(2, take_turn, turn);
    } else {
        take_turn(turn, 0);
        if (turn->reader)
            sv_job_begin_phase(job, "parse");
        take_turn(turn, 1);
    }
    GError **cause = turn->is_solved ? &turn->reading_error : &turn->solving_error;
    gboolean is_well = turn->is_solved && !turn->reading_error;
    if (*cause)
        g_propagate_error(error, g_steal_pointer(cause));
    g_clear_error(&turn->reading_error);
    return is_well;
}

static SvOutcome solve_all(Solving *solving, SvSudokuReader *reader, SvSudokuList *spare,
                           GError **error) {
    for (;;) {
        SvSudokuList *list = solving->list;
        reader = reader && !sv_sudoku_reader_is_done(reader) ? reader : NULL;
        if (!reader && solving->first == list->count)
            break;
        // The genetic algorithm takes the client's steps for its generations.
        if (solving->options->method == SV_SUDOKU_GENETIC ? sv_job_should_stop(solving->job)
                                                          : !sv_job_checkpoint(solving->job))
            return SV_OUTCOME_STOPPED;
        double share = solving->first / MAX(list->count, 1.0);
        if (reader)
            share =
                sv_sudoku_reader_share(reader) * solving->done / (solving->done + list->count + 1);
        sv_job_set_share(solving->job, share);
        guint wanted = plan_batch(solving, share), left = list->count - solving->first;
        solving->count = MIN(left, wanted);
        Turn turn = {solving, left <= wanted ? reader : NULL, spare, wanted};
        if (!run_turn(&turn, error))
            return SV_OUTCOME_FAILED;
        solving->first += solving->count;
        solving->done += solving->count;
        if (solving->options->method != SV_SUDOKU_GENETIC)
            sv_job_set_work(solving->job, "puzzles", solving->done);
        if (turn.reader) {
            sv_sudoku_list_empty(list);
            solving->list = spare;
            solving->first = 0;
            spare = list;
        }
    }
    return solving->report.summary->counts[SV_SUDOKU_UNSOLVED] ? SV_OUTCOME_STOPPED
                                                               : SV_OUTCOME_DONE;
}

static SvOutcome run(SvJob *job, GError **error) {
    Problem *problem = sv_job_problem(job);
    Solving solving = {job,
                       sv_job_options(job),
                       problem->list,
                       sv_report_begin(job, problem->reporter),
                       {job, sv_batch_runner_new(job)},
                       {job}};
    g_autoptr(SvSudokuList) spare = sv_sudoku_list_new();
    SvOutcome outcome = solve_all(&solving, problem->reader, spare, error);
    sv_job_note(job, "puzzles", "%" G_GUINT64_FORMAT, solving.done);
    if (solving.report.summary->counts[SV_SUDOKU_UNREADABLE])
        sv_job_miss(job);
    sv_exact_clear(&solving.exact);
    sv_genetic_clear(&solving.genetic);
    return outcome;
}

static gboolean load_problem(gpointer data, GError **error) {
    Problem *problem = data;
    while (problem->reader && !sv_sudoku_reader_is_done(problem->reader))
        if (!sv_sudoku_reader_read(problem->reader, problem->list,
                                   problem->list->count + PLAIN_BATCH, error))
            return FALSE;
    for (guint i = 0; i < problem->list->count; i++) {
        if (problem->list->entries[i].error) {
            g_propagate_error(error, g_error_copy(problem->list->entries[i].error));
            return FALSE;
        }
    }
    return TRUE;
}

// A run marks the puzzles that it refuses, and may shuffle them.
static gpointer copy_problem(gconstpointer data) {
    const Problem *problem = data;
    Problem copy = {sv_sudoku_list_copy(problem->list), NULL, problem->reporter};
    return g_memdup2(&copy, sizeof copy);
}

static gboolean runs_side_by_side(const SvTrials *trials) {
    return sv_sudoku_trials_fit(trials, ((Problem *)sv_trials_problem(trials))->list);
}

static SvOutcome run_side_by_side(SvJob *job, SvTrials *trials, GError **error) {
    return sv_sudoku_evolve_trials(job, trials, ((Problem *)sv_trials_problem(trials))->list,
                                   error);
}

SvJob *sv_sudoku_solve_job(SvSudokuList *list, SvSudokuReader *reader, SvSudokuReporter reporter,
                           const SvJobOptions *common, const SvSudokuOptions *options) {
    static const SvSolver solver = {
        &sv_sudoku_option_table, run, .load_problem = load_problem, copy_problem, runs_side_by_side,
        run_side_by_side};
    Problem *problem = g_new(Problem, 1);
    *problem = (Problem){list ? list : sv_sudoku_list_new(), reader, reporter};
    return sv_job_new(&solver, problem, free_problem, common, options);
}
