// One genetic run at a time, in slices or in single generations, and what it shows of itself.
#include "engine/sudoku/genetic.h"

#include "engine/sudoku/snapshot.h"

// A watched run reports about this many generations each time its age doubles.
enum { HISTORY_DENSITY = 1000 };

// A hard puzzle takes the CPU about so long.
constexpr double EXPECTED_CPU_SECONDS = 0.1;

void sv_genetic_clear(SvGenetic *genetic) {
    g_clear_pointer(&genetic->populations, sv_populations_free);
}

gboolean sv_genetic_find_start(const SvSudokuShape *shape, const guint8 *givens,
                               const SvSudokuOptions *options, SvSudokuGrid *start) {
    SvSudokuState state;
    if (!sv_sudoku_state_init(&state, shape, givens) ||
        (options->fill_singles && !sv_sudoku_state_settle(&state)))
        return FALSE;
    *start = state.grid;
    return TRUE;
}

// The time to a solution has no memory, so the longer it has been, the longer it is likely to be.
static SvStream *ask_for_gpu(const SvGenetic *genetic) {
    return sv_job_gpu(genetic->job, EXPECTED_CPU_SECONDS + genetic->cpu_seconds);
}

// Every puzzle of a list has as many populations as the first, so that one number repeats the job.
static gboolean prepare(SvGenetic *genetic, const SvSudokuShape *shape, GError **error) {
    const SvSudokuOptions *options = sv_job_options(genetic->job);
    if (genetic->populations && genetic->populations->shape == shape)
        return TRUE;
    sv_job_begin_phase(genetic->job, "prepare");
    SvStream *stream = ask_for_gpu(genetic);
    guint count = genetic->populations ? genetic->populations->room.populations
                  : options->populations ?: sv_populations_automatic(stream, shape, options->individuals);
    sv_genetic_clear(genetic);
    sv_job_resolve(genetic->job, "populations", count);
    genetic->populations =
        sv_populations_new(genetic->job, stream, shape, count, options->individuals, 1, error);
    return genetic->populations != NULL;
}

static void show(SvGenetic *genetic, const guint8 *givens, guint followed, gboolean is_last) {
    SvPopulations *populations = genetic->populations;
    if (!sv_job_is_watched(genetic->job))
        return;
    g_autoptr(GBytes) bytes =
        sv_sudoku_snapshot_new(populations->shape, givens, populations->runs, followed,
                               sv_populations_fetch(populations, 0, followed));
    const SvSudokuSnapshot *snapshot = g_bytes_get_data(bytes, NULL);
    sv_job_emit(genetic->job, sv_vitals_to_event(&snapshot->vitals));
    if (is_last || sv_job_wants_snapshot(genetic->job))
        sv_job_publish(genetic->job, g_steal_pointer(&bytes));
}

static gboolean run_slice(SvGenetic *genetic, gboolean is_step) {
    SvJob *job = genetic->job;
    SvPopulations *populations = genetic->populations;
    SvStream *stream = populations->stream ? NULL : ask_for_gpu(genetic);
    if (stream)
        sv_populations_move_to_gpu(populations, stream);
    guint64 next = populations->runs->end,
            last = MAX(sv_job_next_change(job), genetic->generations) - genetic->generations;
    if (sv_job_is_watched(job))
        last = MIN(last, next + MAX(next / HISTORY_DENSITY, 1) - 1);
    sv_populations_plan(populations, 0, sv_job_options(job), is_step ? next : last);
    double start = sv_now();
    gboolean ran = sv_populations_evolve(populations);
    genetic->cpu_seconds += populations->stream ? 0 : sv_now() - start;
    return ran;
}

static void take_winner(SvGenetic *genetic, const SvIsland *winner, SvSudokuRecord *record) {
    record->status = SV_SUDOKU_SOLVED;
    record->winner = winner - genetic->populations->runs->islands;
    record->generation = winner->generation;
    record->count = 1;
    sv_populations_decode(genetic->populations, 0, winner, genetic->solution);
    record->solution = genetic->solution;
}

static gboolean evolve(SvGenetic *genetic, const guint8 *givens, SvSudokuRecord *record) {
    SvJob *job = genetic->job;
    const SvSudokuOptions *options = sv_job_options(job);
    const SvEvolution *run = genetic->populations->runs;
    record->status = SV_SUDOKU_UNSOLVED;
    record->populations = run->populations;
    while (record->status == SV_SUDOKU_UNSOLVED) {
        gboolean is_step = sv_job_is_followed(job);
        if (!(is_step ? sv_job_await_step(job) : sv_job_checkpoint(job)) ||
            sv_populations_are_spent(run, options))
            break;
        if (!run_slice(genetic, is_step))
            return FALSE;
        record->generation = run->end - 1;
        const SvIsland *winner = sv_populations_winner(genetic->populations, 0);
        if (winner)
            take_winner(genetic, winner, record);
        sv_job_set_work(job, "generations", genetic->generations + record->generation);
        guint followed = winner ? record->winner : MIN(options->follow, run->populations) - 1;
        show(genetic, givens, followed, winner || sv_populations_are_spent(run, options));
    }
    genetic->generations += record->generation;
    return TRUE;
}

gboolean sv_genetic_solve(SvGenetic *genetic, SvSudokuRecord *record, GError **error) {
    SvJob *job = genetic->job;
    const SvSudokuShape *shape = record->entry->shape;
    SvSudokuGrid start;
    if (!sv_genetic_find_start(shape, record->givens, sv_job_options(job), &start)) {
        record->status = SV_SUDOKU_UNSOLVABLE;
        return TRUE;
    }
    if (!prepare(genetic, shape, error))
        return FALSE;
    sv_job_begin_phase(job, "evolve");
    double began = sv_job_progress(job).seconds;
    sv_populations_start(genetic->populations, 0, start.cells,
                         sv_job_common(job)->seed + record->index, sv_job_options(job));
    gboolean ran = evolve(genetic, start.cells, record);
    record->seconds = sv_job_progress(job).seconds - began;
    return ran;
}
