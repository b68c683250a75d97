#include "engine/sudoku/exact.h"

#include "engine/sudoku/split.h"
#include "kernels/runtime/pool.h"

#include <string.h>

// A puzzle with more solutions than this is worth all the lanes.
enum { MOST_FOR_ONE_LANE = 1 << 12, PACKING_GRAIN = 4096 };
#define NOT_REACHED (SV_COUNT_UNDECIDED - 1)

void sv_exact_clear(SvExact *exact) {
    g_clear_pointer(&exact->runner, sv_batch_runner_free);
    g_clear_pointer(&exact->others, g_array_unref);
    g_free(exact->grids);
    g_free(exact->counts);
    g_free(exact->other_solutions);
}

static gboolean is_nine(const SvSudokuEntry *entry) {
    return entry->shape && entry->shape->size == 9 && !entry->rules;
}

// Other entries keep their place with a grid that fails at once.
static void pack_range(void *data, size_t begin, size_t end, int worker) {
    const SvExact *exact = data;
    for (size_t i = begin; i < end; i++) {
        exact->counts[i] = NOT_REACHED;
        if (is_nine(&exact->list->entries[exact->first + i]))
            sv_sudoku_pack(sv_sudoku_list_cells(exact->list, exact->first + i), &exact->grids[i]);
        else
            memset(&exact->grids[i], 0xff, sizeof(SvPlanes));
    }
}

static void solve_other(void *data, size_t begin, size_t end, int worker) {
    const SvExact *exact = data;
    guint i = g_array_index(exact->others, guint, begin);
    const SvSudokuEntry *entry = &exact->list->entries[exact->first + i];
    SvSudokuCount count = {exact->limit, sv_sudoku_job_should_stop, exact->job, entry->rules};
    gboolean is_known = !sv_job_should_stop(exact->job) &&
                        sv_sudoku_count(entry->shape, exact->list->cells + entry->offset, &count);
    exact->counts[i] = is_known ? count.count : NOT_REACHED;
    if (is_nine(entry))
        sv_sudoku_pack(count.first.cells, &exact->grids[i]);
    else
        memcpy(exact->other_solutions + entry->offset, count.first.cells, entry->shape->cell_count);
}

static void solve_others(SvExact *exact, guint count) {
    g_array_set_size(exact->others, 0);
    for (guint i = 0; i < count; i++) {
        const SvSudokuEntry *entry = &exact->list->entries[exact->first + i];
        if (entry->shape && (!is_nine(entry) || exact->counts[i] == SV_COUNT_UNDECIDED))
            g_array_append_val(exact->others, i);
    }
    if (exact->others->len == 0)
        return;
    sv_job_begin_phase(exact->job, "backtrack and learn clauses");
    exact->other_solutions = g_realloc(exact->other_solutions, exact->list->cell_count);
    sv_pool_for(sv_job_threads(exact->job), exact->others->len, 1, solve_other, exact);
}

static void count_large(SvExact *exact, guint count) {
    for (guint i = 0; i < count; i++) {
        if (exact->counts[i] != MOST_FOR_ONE_LANE)
            continue;
        SvSudokuCount whole = {exact->limit, sv_sudoku_job_should_stop, exact->job};
        const guint8 *givens = sv_sudoku_list_cells(exact->list, exact->first + i);
        gboolean is_known = !sv_job_should_stop(exact->job) &&
                            sv_sudoku_count_in_parts(exact->runner, givens, &whole);
        exact->counts[i] = is_known ? whole.count : NOT_REACHED;
    }
}

void sv_exact_solve(SvExact *exact, const SvSudokuList *list, guint first, guint count) {
    const SvSudokuOptions *options = sv_job_options(exact->job);
    exact->list = list;
    exact->first = first;
    exact->limit = options->count ? options->limit : options->first ? 1 : 2;
    if (!exact->others)
        exact->others = g_array_new(FALSE, FALSE, sizeof(guint));
    if (count > exact->capacity) {
        exact->capacity = count;
        exact->grids = g_renew(SvPlanes, exact->grids, count);
        exact->counts = g_renew(guint32, exact->counts, count);
    }
    sv_job_begin_phase(exact->job, "pack");
    sv_pool_for(sv_job_threads(exact->job), count, PACKING_GRAIN, pack_range, exact);
    guint end = count;
    while (end > 0 && !is_nine(&list->entries[first + end - 1]))
        end--;
    SvExactBatch batch = {exact->grids, end, .counts = exact->counts,
                          .limit = MIN(exact->limit, MOST_FOR_ONE_LANE)};
    if (end > 0)
        sv_batch_runner_run(exact->runner, &batch, "solve");
    if (exact->limit > MOST_FOR_ONE_LANE)
        count_large(exact, end);
    solve_others(exact, count);
}

void sv_exact_describe(const SvExact *exact, guint i, SvSudokuRecord *record, guint8 *room) {
    guint32 count = exact->counts[i];
    if (count == NOT_REACHED || count == 0) {
        record->status = count ? SV_SUDOKU_UNSOLVED : SV_SUDOKU_UNSOLVABLE;
        return;
    }
    record->count = count;
    record->status = count > 1           ? SV_SUDOKU_MULTIPLE
                     : exact->limit == 1 ? SV_SUDOKU_SOLVED
                                         : SV_SUDOKU_UNIQUE;
    if (is_nine(record->entry))
        sv_sudoku_unpack(&exact->grids[i], room);
    record->solution =
        is_nine(record->entry) ? room : exact->other_solutions + record->entry->offset;
}
