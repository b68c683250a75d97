#include "engine/sudoku/shuffle.h"
#include "tests/engine/sudoku/common.h"

SvSudokuOptions default_options(void) {
    SvSudokuOptions options;
    sv_options_reset(&sv_sudoku_option_table, &options);
    return options;
}

SvSudokuList *parse(const char *text) {
    g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
    g_autoptr(GError) error = NULL;
    SvSudokuList *list = sv_sudoku_parse(bytes, &error);
    g_assert_no_error(error);
    return list;
}

SvSudokuGrid grid_of(const char *text) {
    g_autoptr(SvSudokuList) list = parse(text);
    g_assert_no_error(list->entries[0].error);
    g_assert_cmpuint(list->count, ==, 1);
    return sv_sudoku_grid(list->entries[0].shape, list->cells);
}

char *text_of(const SvSudokuShape *shape, const guint8 *cells, SvSudokuLayout layout) {
    GString *text = g_string_new(NULL);
    sv_sudoku_append_grid(text, layout, shape, cells);
    return g_string_free(text, FALSE);
}

SvSudokuGrid random_puzzle(int size, int percent, guint64 seed) {
    SvDice dice = {seed};
    SvSudokuGrid grid = sv_sudoku_random_solution(sv_sudoku_shape(size), &dice);
    for (int cell = 0; cell < size * size; cell++)
        grid.cells[cell] *= sv_dice_below(&dice, 100) < percent;
    return grid;
}

static guint32 digits_seen_from(const SvSudokuGrid *grid, int cell) {
    int size = grid->shape->size, tall = grid->shape->box_rows, wide = grid->shape->box_columns;
    int row = cell / size, column = cell % size;
    guint32 seen = 0;
    for (int i = 0; i < size; i++) {
        int in_box = (row / tall * tall + i / wide) * size + column / wide * wide + i % wide;
        const int others[] = {row * size + i, i * size + column, in_box};
        for (int k = 0; k < 3; k++)
            seen |= others[k] == cell ? 0 : 1u << grid->cells[others[k]];
    }
    return seen & ~1u;
}

guint count_by_brute_force(SvSudokuGrid *grid, guint limit) {
    int tightest = -1;
    guint32 tightest_seen = 0;
    for (int cell = 0; cell < grid->shape->cell_count; cell++) {
        guint32 seen = digits_seen_from(grid, cell);
        if (seen >> grid->cells[cell] & 1)
            return 0;
        if (!grid->cells[cell] && __builtin_popcount(seen) >= __builtin_popcount(tightest_seen)) {
            tightest = cell;
            tightest_seen = seen;
        }
    }
    if (tightest < 0)
        return 1;
    guint count = 0;
    for (int digit = 1; digit <= grid->shape->size && count < limit; digit++) {
        grid->cells[tightest] = digit;
        count += tightest_seen >> digit & 1 ? 0 : count_by_brute_force(grid, limit - count);
    }
    grid->cells[tightest] = 0;
    return count;
}

static void write_answer(GString *out, const SvSudokuRecord *record, gconstpointer data) {
    Answer answer = {record->status, .count = record->count, .generation = record->generation,
                     .winner = record->winner, .rating = record->rating};
    if (record->entry->shape)
        answer.givens = sv_sudoku_grid(record->entry->shape, record->givens);
    if (record->solution)
        answer.solution = sv_sudoku_grid(record->entry->shape, record->solution);
    g_string_append_len(out, (const char *)&answer, sizeof answer);
}

SvJob *new_job(const SvSudokuList *list, const SvJobOptions *common,
               const SvSudokuOptions *options) {
    SvSudokuReporter reporter = {write_answer};
    return list ? sv_sudoku_solve_job(sv_sudoku_list_copy(list), NULL, reporter, common, options)
                : sv_sudoku_generate_job(reporter, common, options);
}

GArray *run_job(const SvSudokuList *list, SvBackend backend, const SvSudokuOptions *options,
                const char *phase) {
    SvJobOptions common = sv_test_job_options(backend);
    g_autoptr(SvJob) job = new_job(list, &common, options);
    g_autoptr(GPtrArray) results = sv_test_run_job(job);
    g_assert_no_error(sv_job_error(job));
    if (backend == SV_BACKEND_GPU && phase)
        sv_test_assert_kernels_ran(job, phase);
    GArray *answers = g_array_new(FALSE, FALSE, sizeof(Answer));
    for (guint i = 0; i < results->len; i++)
        g_array_append_vals(answers, g_bytes_get_data(results->pdata[i], NULL),
                            g_bytes_get_size(results->pdata[i]) / sizeof(Answer));
    return answers;
}

int main(int count, char **arguments) {
    sv_test_init(&count, &arguments);
    add_format_tests();
    add_exact_tests();
    add_logic_tests();
    add_setting_tests();
    add_generator_tests();
    add_genetic_tests();
    return g_test_run();
}
