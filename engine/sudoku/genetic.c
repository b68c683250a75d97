#include "engine/sudoku/genetic.h"

#include "engine/sudoku/snapshot.h"

#include <math.h>

// A watched run reports about this many generations each time its age doubles.
enum { HISTORY_DENSITY = 1000 };

// A hard puzzle takes the CPU about so long.
static const double EXPECTED_CPU_SECONDS = 0.1;

void sv_genetic_clear(SvGenetic *genetic) {
    g_clear_pointer(&genetic->populations, sv_populations_free);
}

// The time to a solution has no memory, so the longer it has been, the longer it is likely to be.
static SvStream *ask_for_gpu(const SvGenetic *genetic) {
    return sv_job_gpu(genetic->job, EXPECTED_CPU_SECONDS + genetic->cpu_seconds);
}

static gboolean prepare(SvGenetic *genetic, const SvSudokuShape *shape, GError **error) {
    const SvSudokuOptions *options = sv_job_options(genetic->job);
    if (genetic->populations && genetic->shape == shape)
        return TRUE;
    sv_job_begin_phase(genetic->job, "prepare");
    sv_genetic_clear(genetic);
    genetic->shape = shape;
    genetic->populations = sv_populations_new(genetic->job, ask_for_gpu(genetic), shape,
                                              options->populations, options->individuals, error);
    return genetic->populations != NULL;
}

static void apply_options(SvEvolution *run, const SvSudokuOptions *options, int size) {
    double mutation = options->mutation * (options->scale_mutation && size > 9 ? 9.0 / size : 1);
    run->mutation = lround(mutation * SV_CERTAIN);
    run->crossover = lround(options->crossover * SV_CERTAIN);
    run->tournament = options->tournament;
    run->mutants = options->mutants;
    run->patience = options->restart;
}

static guint64 last_generation(const SvSudokuOptions *options) {
    return options->generations ? options->generations : G_MAXUINT32 - 1;
}

// A slice ends where migration is due.
static guint next_slice_length(const SvGenetic *genetic, gboolean is_step) {
    const SvSudokuOptions *options = sv_job_options(genetic->job);
    guint64 next = genetic->populations->run.end;
    guint64 length = is_step ? 1 : sv_populations_slice_length(genetic->populations);
    if (sv_job_is_watched(genetic->job))
        length = MIN(length, MAX(next / HISTORY_DENSITY, 1));
    if (options->migration)
        length = MIN(length, options->migration - next % options->migration);
    return MIN(length, last_generation(options) + 1 - next);
}

// The earliest generation wins, and then the lowest index.
static const SvIsland *find_winner(const SvEvolution *run, const SvSudokuShape *shape) {
    const SvIsland *winner = NULL;
    for (const SvIsland *island = run->islands; island < run->islands + run->populations; island++)
        if (island->best == (guint)SV_SIDES * shape->cell_count &&
            (!winner || island->generation < winner->generation))
            winner = island;
    return winner;
}

static void show(SvGenetic *genetic, const guint8 *givens, guint followed, gboolean is_last) {
    if (!sv_job_is_watched(genetic->job))
        return;
    const guint32 *matrices = sv_populations_fetch(genetic->populations, followed);
    g_autoptr(GBytes) bytes = sv_sudoku_snapshot_new(
        genetic->shape, givens, &genetic->populations->run, followed, matrices);
    const SvSudokuSnapshot *snapshot = g_bytes_get_data(bytes, NULL);
    sv_job_emit(genetic->job, sv_vitals_to_event(&snapshot->vitals));
    if (is_last || sv_job_wants_snapshot(genetic->job))
        sv_job_publish(genetic->job, g_steal_pointer(&bytes));
}

static gboolean run_slice(SvGenetic *genetic, gboolean is_step) {
    const SvSudokuOptions *options = sv_job_options(genetic->job);
    SvPopulations *populations = genetic->populations;
    SvStream *stream = populations->stream ? NULL : ask_for_gpu(genetic);
    if (stream)
        sv_populations_move_to_gpu(populations, stream);
    apply_options(&populations->run, options, genetic->shape->size);
    guint next = populations->run.end;
    gboolean migrates = options->migration && next && next % options->migration == 0;
    double start = sv_now();
    gboolean ran =
        sv_populations_evolve(populations, next_slice_length(genetic, is_step), migrates);
    genetic->cpu_seconds += populations->stream ? 0 : sv_now() - start;
    return ran;
}

static void take_winner(SvGenetic *genetic, const SvIsland *winner, SvSudokuRecord *record) {
    const SvEvolution *run = &genetic->populations->run;
    record->status = SV_SUDOKU_SOLVED;
    record->winner = winner - run->islands;
    record->generation = winner->generation;
    record->count = 1;
    const guint32 *matrix = sv_populations_fetch(genetic->populations, record->winner) +
                            winner->generation % 2 * SV_GENOME_ROWS(run->layout) * run->stride;
    sv_genome_decode(genetic->shape, matrix + winner->champion, run->stride, genetic->solution);
    record->solution = genetic->solution;
}

static gboolean evolve(SvGenetic *genetic, const guint8 *givens, SvSudokuRecord *record) {
    SvJob *job = genetic->job;
    const SvSudokuOptions *options = sv_job_options(job);
    const SvEvolution *run = &genetic->populations->run;
    record->status = SV_SUDOKU_UNSOLVED;
    record->populations = run->populations;
    while (record->status == SV_SUDOKU_UNSOLVED) {
        gboolean is_step = sv_job_is_followed(job);
        if (!(is_step ? sv_job_await_step(job) : sv_job_checkpoint(job)) ||
            run->end > last_generation(options))
            break;
        if (!run_slice(genetic, is_step))
            return FALSE;
        record->generation = run->end - 1;
        const SvIsland *winner = find_winner(run, genetic->shape);
        if (winner)
            take_winner(genetic, winner, record);
        guint followed = winner ? record->winner : MIN(options->follow, run->populations) - 1;
        show(genetic, givens, followed, winner || run->end > last_generation(options));
    }
    return TRUE;
}

gboolean sv_genetic_solve(SvGenetic *genetic, SvSudokuRecord *record, GError **error) {
    SvJob *job = genetic->job;
    const SvSudokuOptions *options = sv_job_options(job);
    const SvSudokuShape *shape = record->entry->shape;
    SvSudokuState start;
    if (!sv_sudoku_state_init(&start, shape, record->givens) ||
        (options->fill_singles && !sv_sudoku_state_settle(&start))) {
        record->status = SV_SUDOKU_UNSOLVABLE;
        return TRUE;
    }
    if (!prepare(genetic, shape, error))
        return FALSE;
    sv_job_begin_phase(job, "evolve");
    double began = sv_job_progress(job).seconds;
    sv_populations_reset(genetic->populations, shape, start.grid.cells,
                         sv_job_common(job)->seed + record->index);
    gboolean ran = evolve(genetic, start.grid.cells, record);
    record->seconds = sv_job_progress(job).seconds - began;
    return ran;
}
