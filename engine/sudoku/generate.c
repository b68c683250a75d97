// The generating job. Candidate i depends only on the seed and i, and those of the wanted
// difficulty are kept in order, so neither the device nor the size of a batch changes the result.
#include "engine/sudoku/batch.h"
#include "engine/sudoku/dig.h"
#include "engine/sudoku/report.h"
#include "kernels/runtime/pool.h"

#include <string.h>

// Small grids have no hard puzzles, so the search for a first one ends here.
enum { MOST_BARREN_CANDIDATES = 50000, FEW_GRIDS = 256 };

typedef struct {
    SvJob *job;
    const SvSudokuOptions *options;
    SvSudokuEntry entry; // the same for every puzzle
    SvOrbits orbits;
    SvOrbit orbit_cells[81];
    SvBatchRunner *runner;
    guint64 tried, made;

    // For each candidate of the batch.
    SvPlanes *planes;
    guint8 *cells, *is_wanted;
    GArray *kept;
} Generating;

static SvDice dice_of(const Generating *generating, guint i, int purpose) {
    guint64 key = sv_random_at(sv_job_common(generating->job)->seed, generating->tried + i);
    return (SvDice){sv_random_at(key, purpose)};
}

// The boxes of a diagonal do not constrain each other, and any filling of them can be completed.
static void sow_range(void *data, size_t begin, size_t end, int worker) {
    const Generating *generating = data;
    for (size_t i = begin; i < end; i++) {
        SvDice dice = dice_of(generating, i, 0);
        guint8 cells[81] = {};
        for (int box = 0; box < 9; box += 4) {
            int digits[9];
            sv_dice_order(&dice, digits, 9);
            for (int k = 0; k < 9; k++)
                cells[generating->entry.shape->houses[SV_HOUSE_BOX * 9 + box][k]] = digits[k] + 1;
        }
        sv_sudoku_pack(cells, &generating->planes[i]);
    }
}

static SvLevel wanted_level(const SvSudokuOptions *options) {
    return options->technique ? sv_technique_level(options->technique) : options->difficulty;
}

static gboolean is_wanted(const SvSudokuShape *shape, const guint8 *cells,
                          const SvSudokuOptions *options) {
    SvLevel level = options->difficulty;
    if (options->technique)
        return sv_sudoku_rate(shape, cells, options->technique) == options->technique;
    return level == SV_LEVEL_ANY ||
           sv_technique_level(sv_sudoku_rate(shape, cells, sv_level_hardest(level))) == level;
}

static void harvest_range(void *data, size_t begin, size_t end, int worker) {
    const Generating *generating = data;
    const SvSudokuShape *shape = generating->entry.shape;
    SvLevel level = wanted_level(generating->options);
    for (size_t i = begin; i < end && !sv_job_should_stop(generating->job); i++) {
        guint8 *cells = generating->cells + i * shape->cell_count;
        SvDice dice = dice_of(generating, i, 1);
        if (shape->size == 9) {
            sv_sudoku_unpack(&generating->planes[i], cells);
            // The search that completed the grid favours high digits.
            sv_sudoku_relabel(shape, cells, &dice);
        } else {
            SvSudokuGrid puzzle =
                sv_sudoku_dig(generating->job, shape, &generating->orbits, level, &dice);
            memcpy(cells, puzzle.cells, shape->cell_count);
        }
        generating->is_wanted[i] = is_wanted(shape, cells, generating->options);
    }
}

static gboolean dig_on_kernels(Generating *generating, guint count) {
    generating->planes = g_renew(SvPlanes, generating->planes, count);
    sv_job_begin_phase(generating->job, "sow");
    sv_pool_for(sv_job_threads(generating->job), count, FEW_GRIDS, sow_range, generating);
    SvExactBatch batch = {generating->planes,
                          count,
                          .orbits = generating->orbit_cells,
                          .orbit_count = generating->orbits.count,
                          .seed = ~(guint64)sv_job_common(generating->job)->seed,
                          .first = generating->tried};
    return sv_batch_runner_run(generating->runner, &batch, "dig");
}

static guint plan_batch(Generating *generating) {
    guint64 wanted = generating->options->generate, left = wanted - generating->made;
    int threads = sv_job_threads(generating->job), size = generating->entry.shape->size;
    double needed = (double)left * (double)(generating->tried + 1) / (double)(generating->made + 1);
    guint most = size < 9 ? threads * FEW_GRIDS : size > 9 ? threads : 0;
    if (size == 9)
        most = sv_batch_runner_plan(generating->runner, (double)generating->made / (double)wanted);
    // Digging takes far longer than solving, which the runner's batches are cut for.
    if (size == 9 && !sv_batch_runner_stream(generating->runner))
        most /= 4;
    return MIN(needed, most);
}

static gboolean make_batch(Generating *generating) {
    const SvSudokuShape *shape = generating->entry.shape;
    guint count = plan_batch(generating);
    generating->cells = g_realloc_n(generating->cells, count, shape->cell_count);
    generating->is_wanted = g_realloc(generating->is_wanted, count);
    if (shape->size == 9 && !dig_on_kernels(generating, count))
        return FALSE;
    sv_job_begin_phase(generating->job, shape->size == 9 ? "rate" : "dig and rate");
    sv_pool_for(sv_job_threads(generating->job), count, shape->size > 9 ? 1 : FEW_GRIDS / 4,
                harvest_range, generating);
    if (sv_job_should_stop(generating->job))
        return FALSE;
    guint64 left = generating->options->generate - generating->made;
    g_array_set_size(generating->kept, 0);
    for (guint i = 0; i < count && generating->kept->len < left; i++)
        if (generating->is_wanted[i])
            g_array_append_val(generating->kept, i);
    generating->tried += count;
    return TRUE;
}

static void describe(gconstpointer data, guint i, SvSudokuRecord *record, guint8 *room) {
    const Generating *generating = data;
    gsize candidate = g_array_index(generating->kept, guint, i);
    record->index = generating->made + i;
    record->entry = &generating->entry;
    record->givens = generating->cells + candidate * generating->entry.shape->cell_count;
    record->status = SV_SUDOKU_AS_GIVEN;
}

static SvOutcome generate_all(Generating *generating, SvReport *report, GError **error) {
    const SvSudokuOptions *options = generating->options;
    while (generating->made < (guint64)options->generate) {
        if (generating->made == 0 && generating->tried > MOST_BARREN_CANDIDATES) {
            int size = generating->entry.shape->size;
            sv_error_set(error, SV_ERROR_LIMIT, (SvPlace){},
                         "none of %d %dx%d puzzles of this symmetry %s %s; try something easier",
                         MOST_BARREN_CANDIDATES, size, size, options->technique ? "needed" : "was",
                         options->technique ? sv_rating_name(options->technique)
                                            : sv_sudoku_levels[options->difficulty].name);
            return SV_OUTCOME_FAILED;
        }
        if (!sv_job_checkpoint(generating->job) || !make_batch(generating))
            return SV_OUTCOME_STOPPED;
        if (!sv_report_records(report, generating->kept->len, describe, generating, error))
            return SV_OUTCOME_FAILED;
        generating->made += generating->kept->len;
        sv_job_set_share(generating->job, (double)generating->made / (double)options->generate);
    }
    return SV_OUTCOME_DONE;
}

static SvOutcome run(SvJob *job, GError **error) {
    const SvSudokuOptions *options = sv_job_options(job);
    const SvSudokuShape *shape = sv_sudoku_shape(sv_sudoku_sizes[options->size]);
    if (options->difficulty && options->difficulty != wanted_level(options)) {
        sv_error_set(error, SV_ERROR_USAGE, (SvPlace){}, "a puzzle that needs %s is %s, not %s",
                     sv_rating_name(options->technique),
                     sv_sudoku_levels[wanted_level(options)].name,
                     sv_sudoku_levels[options->difficulty].name);
        return SV_OUTCOME_FAILED;
    }
    SvReport report = sv_report_begin(job, *(SvSudokuReporter *)sv_job_problem(job));
    g_autoptr(SvBatchRunner) runner = sv_batch_runner_new(job);
    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(guint));
    Generating generating = {
        job,         options, {shape}, sv_sudoku_orbits(shape, options->symmetry), .runner = runner,
        .kept = kept};
    for (int cell = 0; cell < 81 && shape->size == 9; cell++)
        generating.orbit_cells[generating.orbits.of_cell[cell]].cells[cell / 27] |=
            1u << (cell / 9 % 3 * SV_ROW_BITS + cell % 9);
    SvOutcome outcome = generate_all(&generating, &report, error);
    sv_job_set_work(job, "candidates", generating.tried);
    sv_job_note(job, "candidates", "%" G_GUINT64_FORMAT, generating.tried);
    g_free(generating.planes);
    g_free(generating.cells);
    g_free(generating.is_wanted);
    return outcome;
}

SvJob *sv_sudoku_generate_job(SvSudokuReporter reporter, const SvJobOptions *common,
                              const SvSudokuOptions *options) {
    static const SvSolver solver = {&sv_sudoku_option_table, run};
    return sv_job_new(&solver, g_memdup2(&reporter, sizeof reporter), g_free, common, options);
}
