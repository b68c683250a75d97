// Diagonal, jigsaw and killer puzzles, as a job of the constraint engine.
#include "engine/csp/solve.h"
#include "engine/sudoku/constraints.h"
#include "engine/sudoku/general.h"

constexpr double POLL_SECONDS = 0.02;

static void count_result(const SvSudokuShape *shape, GBytes *result, SvSudokuCount *count) {
    gsize bytes;
    const gint64 *values = g_bytes_get_data(result, &bytes), *end = values + bytes / sizeof *values;
    SvSudokuGrid solution = {shape};
    for (; values < end && count->count < count->limit; values += shape->cell_count) {
        for (int cell = 0; cell < shape->cell_count; cell++)
            solution.cells[cell] = values[cell];
        sv_sudoku_count_one(count, &solution);
    }
}

gboolean sv_sudoku_count_by_constraints(const SvSudokuGrid *puzzle, SvSudokuCount *count) {
    guint8 clashes[SV_SUDOKU_MOST_CELLS];
    if (sv_rules_find_clashes(count->rules, puzzle->shape, puzzle->cells, clashes))
        return TRUE;
    g_autoptr(SvCspProblem) problem = sv_sudoku_as_constraints(puzzle, count->rules);
    sv_sudoku_add_implied_sums(problem, puzzle->shape, count->rules);
    SvCspOptions options;
    sv_options_reset(&sv_csp_option_table, &options);
    options.goal = count->limit == 1 ? SV_CSP_FIRST : SV_CSP_ALL;
    g_autoptr(SvJob) job =
        sv_csp_job_new(problem, &(SvJobOptions){SV_BACKEND_CPU, .threads = 1, .seed = 1}, &options);
    sv_job_start(job);
    while (count->count < count->limit && !sv_job_is_drained(job)) {
        g_autoptr(GBytes) result = sv_job_take_result(job, POLL_SECONDS);
        if (result)
            count_result(puzzle->shape, result, count);
        if (count->should_stop && count->should_stop(count->stop_data))
            return FALSE;
    }
    return count->count == count->limit || sv_job_outcome(job) == SV_OUTCOME_DONE;
}
