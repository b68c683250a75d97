// Exact search, against brute force and published counts.
#include "engine/csp/solve.h"
#include "engine/sudoku/constraints.h"
#include "engine/sudoku/general.h"
#include "tests/engine/sudoku/common.h"

// Puzzles with none, one and many solutions.
static SvSudokuList *mixed_puzzles(int size, int count, int percent) {
    SvSudokuList *list = sv_sudoku_list_new();
    for (int i = 0; i < count; i++) {
        SvSudokuGrid grid = random_puzzle(size, percent + i % 20, i);
        if (i % 3 == 0)
            grid.cells[i * 7 % grid.shape->cell_count] = i % size + 1;
        sv_sudoku_list_add_grid(list, &grid, NULL);
    }
    return list;
}

static void check_counts(SvBackend backend, int size, int puzzle_count, int percent) {
    g_autoptr(SvSudokuList) list = mixed_puzzles(size, puzzle_count, percent);
    SvSudokuOptions options = default_options();
    options.count = TRUE;
    options.limit = 20;
    g_autoptr(GArray) answers = run_job(list, backend, &options, size == 9 ? "solve" : NULL);
    g_assert_cmpuint(answers->len, ==, puzzle_count);
    guint statuses = 0;
    for (guint i = 0; i < answers->len; i++) {
        Answer *answer = ANSWER(answers, i);
        g_assert_cmpuint(answer->count, ==, count_by_brute_force(&answer->givens, options.limit));
        statuses |= 1 << answer->status;
    }
    g_assert_cmphex(statuses, ==,
                    1 << SV_SUDOKU_UNSOLVABLE | 1 << SV_SUDOKU_UNIQUE | 1 << SV_SUDOKU_MULTIPLE);
}

static void test_counts(SvBackend backend) {
    check_counts(backend, 9, 400, 34);
    check_counts(backend, 4, 60, 20);
    check_counts(backend, 6, 60, 30);
    check_counts(backend, 12, 30, 55);
}

static void test_empty_grids(SvBackend backend) {
    g_autoptr(SvSudokuList) list = sv_sudoku_list_new();
    for (int i = 0; i < SV_SUDOKU_SIZE_COUNT - 1; i++)
        sv_sudoku_list_add_grid(list, &(SvSudokuGrid){sv_sudoku_shape(sv_sudoku_sizes[i])}, NULL);
    SvSudokuOptions options = default_options();
    options.count = TRUE;
    options.limit = 3000;
    g_autoptr(GArray) answers = run_job(list, backend, &options, "solve");
    for (guint i = 0; i < answers->len; i++)
        g_assert_cmpuint(ANSWER(answers, i)->count, ==, i == 0 ? 288 : options.limit);
}

static void test_large_counts(SvBackend backend) {
    g_autoptr(SvSudokuList) list = mixed_puzzles(9, 9, 24);
    SvSudokuOptions options = default_options();
    options.count = TRUE;
    options.limit = 60000;
    g_autoptr(GArray) answers = run_job(list, backend, &options, "count");
    guint large = 0, at_limit = 0;
    for (guint i = 0; i < answers->len; i++) {
        const Answer *answer = ANSWER(answers, i);
        SvSudokuCount count = {options.limit};
        g_assert_true(sv_sudoku_count(answer->givens.shape, answer->givens.cells, &count));
        g_assert_cmpuint(answer->count, ==, count.count);
        large += count.count > 5000;
        at_limit += count.count == options.limit;
    }
    g_assert_true(large > at_limit && at_limit > 0);
}

// Enough hard puzzles to need several slices, each of which must find the CPU's first solution.
static void test_backends_agree(SvBackend backend) {
    g_autoptr(SvSudokuList) list = mixed_puzzles(9, 300, 15);
    SvSudokuGrid escargot = grid_of(ESCARGOT), solution = grid_of(ESCARGOT_SOLUTION);
    sv_sudoku_list_add_grid(list, &escargot, NULL);
    SvSudokuOptions options = default_options();
    options.first = TRUE;
    g_autoptr(GArray) firsts = run_job(list, SV_BACKEND_CPU, &options, NULL);
    options = default_options();
    options.count = TRUE;
    options.limit = 2000;
    g_autoptr(GArray) answers = run_job(list, backend, &options, "solve");
    for (guint i = 0; i < answers->len; i++)
        g_assert_cmpmem(ANSWER(answers, i)->solution.cells, 81, ANSWER(firsts, i)->solution.cells,
                        81);
    g_assert_cmpint(ANSWER(firsts, 300)->status, ==, SV_SUDOKU_SOLVED);
    g_assert_cmpint(ANSWER(answers, 300)->status, ==, SV_SUDOKU_UNIQUE);
    g_assert_cmpmem(ANSWER(answers, 300)->solution.cells, 81, solution.cells, 81);
}

// Four digits must share three cells of the last box, which guessing elsewhere never notices.
static void test_late_contradiction(SvBackend backend) {
    g_autoptr(SvSudokuList) list = parse("......1..\n......2..\n.........\n......3..\n......4..\n"
                                         ".........\n12..34...\n.........\n........5\n");
    SvSudokuOptions options = default_options();
    g_autoptr(GArray) answers = run_job(list, backend, &options, "solve");
    g_assert_cmpint(ANSWER(answers, 0)->status, ==, SV_SUDOKU_UNSOLVABLE);
}

static void test_clauses(void) {
    g_autoptr(SvSudokuList) list = mixed_puzzles(9, 40, 36);
    for (guint i = 0; i < list->count; i++) {
        SvSudokuGrid grid = sv_sudoku_grid(list->entries[i].shape, sv_sudoku_list_cells(list, i));
        SvSudokuState state;
        SvSudokuCount count = {.limit = 10};
        if (sv_sudoku_state_init(&state, grid.shape, grid.cells))
            g_assert_true(sv_sudoku_count_by_clauses(&state, &count));
        g_assert_cmpuint(count.count, ==, count_by_brute_force(&grid, count.limit));
        g_assert_true(!count.count || sv_sudoku_check(grid.shape, grid.cells, count.first.cells));
    }
}

static void test_as_constraints(void) {
    for (int size = 6; size <= 9; size += 3) {
        SvSudokuGrid puzzle = random_puzzle(size, 33, 4);
        g_autoptr(SvCspProblem) problem = sv_sudoku_as_constraints(&puzzle, NULL);
        SvJobOptions common = sv_test_job_options(SV_BACKEND_CPU);
        g_autoptr(SvJob) job = sv_csp_job_new(problem, &common, &(SvCspOptions){SV_CSP_COUNT});
        g_autoptr(GPtrArray) results = sv_test_run_job(job);
        const SvCspAnswer *answer = sv_job_answer(job);
        g_assert_cmpuint(g_ascii_strtoull(answer->count, NULL, 10), ==,
                         count_by_brute_force(&puzzle, G_MAXUINT));
    }
}

static void test_largest(void) {
    SvSudokuGrid puzzle = random_puzzle(25, 52, 1);
    SvSudokuCount count = {.limit = 1};
    g_assert_true(sv_sudoku_count(puzzle.shape, puzzle.cells, &count));
    g_assert_true(sv_sudoku_check(puzzle.shape, puzzle.cells, count.first.cells));
}

static void test_checker(void) {
    SvSudokuGrid givens = grid_of(ESCARGOT), solution = grid_of(ESCARGOT_SOLUTION);
    const SvSudokuGrid empty = {givens.shape};
    g_assert_true(sv_sudoku_check(givens.shape, givens.cells, solution.cells));
    for (int cell = 0; cell < 81; cell++) {
        SvSudokuGrid wrong = solution;
        wrong.cells[cell] = (wrong.cells[cell] + cell % 9 + 1) % 11;
        g_assert_false(sv_sudoku_check(givens.shape, empty.cells, wrong.cells));
    }
    SvSudokuGrid latin = empty, other = random_puzzle(9, 100, 1);
    for (int cell = 0; cell < 81; cell++)
        latin.cells[cell] = (cell + cell / 9) % 9 + 1;
    g_assert_false(sv_sudoku_check(givens.shape, empty.cells, latin.cells));
    g_assert_true(sv_sudoku_check(givens.shape, empty.cells, other.cells));
    g_assert_false(sv_sudoku_check(givens.shape, givens.cells, other.cells));
}

static void test_stop(SvBackend backend) {
    g_autoptr(SvSudokuList) list = sv_sudoku_list_new();
    sv_sudoku_list_add_grid(list, &(SvSudokuGrid){sv_sudoku_shape(9)}, NULL);
    sv_sudoku_list_add_grid(list, &(SvSudokuGrid){sv_sudoku_shape(16)}, NULL);
    SvSudokuOptions options = default_options();
    options.count = TRUE;
    options.limit = 4e9;
    SvJobOptions common = sv_test_job_options(backend);
    common.timeout = 0.1;
    g_autoptr(SvJob) job = new_job(list, &common, &options);
    g_autoptr(GPtrArray) results = sv_test_run_job(job);
    g_assert_cmpint(sv_job_outcome(job), ==, SV_OUTCOME_STOPPED);
    const SvSudokuSummary *summary = sv_job_answer(job);
    g_assert_cmpuint(summary->counts[SV_SUDOKU_MULTIPLE], ==, 0);
}

void add_exact_tests(void) {
    sv_test_add_on_backends("/sudoku/exact/large-counts", test_large_counts);
    sv_test_add_on_backends("/sudoku/exact/counts", test_counts);
    sv_test_add_on_backends("/sudoku/exact/empty-grids", test_empty_grids);
    sv_test_add_on_backends("/sudoku/exact/backends-agree", test_backends_agree);
    sv_test_add_on_backends("/sudoku/exact/late-contradiction", test_late_contradiction);
    sv_test_add_on_backends("/sudoku/exact/stop", test_stop);
    g_test_add_func("/sudoku/exact/clauses", test_clauses);
    g_test_add_func("/sudoku/exact/as-constraints", test_as_constraints);
    g_test_add_func("/sudoku/exact/largest", test_largest);
    g_test_add_func("/sudoku/exact/checker", test_checker);
}
