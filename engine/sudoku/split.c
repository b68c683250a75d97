#include "engine/sudoku/split.h"

// Each round cuts the parts further, and counts each up to a share of what the limit leaves.
// Those that reach their share go on to the next round, so a huge part soon has all the lanes.
enum { BATCH_PER_PARTS = 16, FIRST_SHARE = 1 << 10 };

static void cut(const SvPlanes *part, GArray *parts, guint64 *solved) {
    guint8 cells[81];
    SvSudokuState state;
    sv_sudoku_unpack(part, cells);
    if (!sv_sudoku_state_init(&state, sv_sudoku_shape(9), cells))
        return;
    *solved += state.empty_count == 0;
    int cell = sv_sudoku_state_tightest_cell(&state);
    for (SvDigits left = state.candidates[cell]; left; left &= left - 1) {
        SvPlanes lesser;
        cells[cell] = sv_lowest_digit(left);
        sv_sudoku_pack(cells, &lesser);
        g_array_append_val(parts, lesser);
    }
}

// Breadth first.
static void cut_into(GArray *parts, guint wanted, guint64 *solved) {
    guint next = 0;
    while (next < parts->len && parts->len - next < wanted) {
        SvPlanes part = g_array_index(parts, SvPlanes, next++);
        cut(&part, parts, solved);
    }
    g_array_remove_range(parts, 0, next);
}

static gboolean count_undecided(const SvPlanes *part, SvSudokuCount count, guint32 *result) {
    guint8 cells[81];
    sv_sudoku_unpack(part, cells);
    gboolean is_known = sv_sudoku_count(sv_sudoku_shape(9), cells, &count);
    *result = count.count;
    return is_known;
}

// Keeps only the parts that reach `share.limit`.
static gboolean count_round(SvBatchRunner *runner, GArray *parts, SvSudokuCount share,
                            guint64 *solved) {
    SvPlanes *all = (SvPlanes *)parts->data;
    g_autofree SvPlanes *grids = g_memdup2(all, parts->len * sizeof *all);
    g_autofree guint32 *counts = g_new0(guint32, parts->len);
    SvExactBatch batch = {grids, parts->len, .counts = counts, .limit = share.limit};
    if (!sv_batch_runner_run(runner, &batch, "count"))
        return FALSE;
    guint kept = 0;
    for (guint i = 0; i < parts->len; i++) {
        if (counts[i] == SV_COUNT_UNDECIDED && !count_undecided(&all[i], share, &counts[i]))
            return FALSE;
        if (counts[i] == share.limit)
            all[kept++] = all[i];
        else
            *solved += counts[i];
    }
    g_array_set_size(parts, kept);
    return TRUE;
}

gboolean sv_sudoku_count_in_parts(SvBatchRunner *runner, const guint8 *givens,
                                  SvSudokuCount *count) {
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(SvPlanes));
    guint64 solved = 0, at_least = 0, most_share = FIRST_SHARE;
    g_array_set_size(parts, 1);
    sv_sudoku_pack(givens, (SvPlanes *)parts->data);
    while (parts->len && at_least < count->limit) {
        guint wanted = sv_batch_runner_plan(runner, -1) / BATCH_PER_PARTS;
        cut_into(parts, wanted, &solved);
        SvSudokuCount share = *count;
        guint64 left = count->limit - MIN(solved, count->limit);
        share.limit = MIN(left / MAX(parts->len, 1) + 1, most_share);
        if (!count_round(runner, parts, share, &solved))
            return FALSE;
        // Once the large parts are enough to keep the lanes busy, they need a larger share.
        most_share = parts->len > wanted / 2 ? 16 * (guint64)share.limit : most_share;
        at_least = solved + (guint64)parts->len * share.limit;
    }
    count->count = MIN(at_least, count->limit);
    return TRUE;
}
