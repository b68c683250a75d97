// Generated puzzles have one solution, and the symmetry and difficulty that were asked for.
#include "engine/sudoku/general.h"
#include "tests/engine/sudoku/common.h"

static guint count_solutions(const SvSudokuGrid *grid) {
    SvSudokuCount count = {.limit = 2};
    g_assert_true(sv_sudoku_count(grid->shape, grid->cells, &count));
    return count.count;
}

static void test_minimal(SvBackend backend) {
    SvSudokuOptions options = default_options();
    options.generate = 20;
    g_autoptr(GArray) few = run_job(NULL, SV_BACKEND_CPU, &options, NULL);
    options.generate = 3000;
    g_autoptr(GArray) many = run_job(NULL, backend, &options, "dig");
    g_assert_cmpuint(many->len, ==, 3000);
    for (guint i = 0; i < many->len; i++)
        g_assert_cmpuint(count_solutions(&ANSWER(many, i)->givens), ==, 1);
    for (guint i = 0; i < few->len; i++) {
        const SvSudokuGrid *puzzle = &ANSWER(few, i)->givens;
        g_assert_cmpmem(puzzle->cells, 81, ANSWER(many, i)->givens.cells, 81);
        g_assert_true(memcmp(puzzle->cells, ANSWER(many, i + 1)->givens.cells, 81) != 0);
        for (int cell = 0; cell < 81; cell++) {
            SvSudokuGrid lesser = *puzzle;
            lesser.cells[cell] = 0;
            g_assert_cmpuint(count_solutions(&lesser), ==, puzzle->cells[cell] ? 2 : 1);
        }
    }
}

static void assert_symmetric(const SvSudokuGrid *grid, SvSymmetry symmetry) {
    int size = grid->shape->size, last = size - 1;
    for (int cell = 0; cell < size * size; cell++) {
        int row = cell / size, column = cell % size;
        const int images[] = {cell, size * size - 1 - cell, column * size + last - row,
                              row * size + last - column, column * size + row};
        for (SvSymmetry part = SV_SYMMETRY_NONE; part < SV_SYMMETRY_FULL; part++)
            if (symmetry == part || symmetry == SV_SYMMETRY_FULL)
                g_assert_cmpint(!grid->cells[cell], ==, !grid->cells[images[part]]);
    }
}

static void check_batch(SvBackend backend, int size, SvSymmetry symmetry, SvLevel level,
                        int count) {
    SvSudokuOptions options = default_options();
    options.generate = count;
    options.size = size;
    options.symmetry = symmetry;
    options.difficulty = level;
    options.rate = TRUE;
    g_autoptr(GArray) puzzles = run_job(NULL, backend, &options, size == 2 ? "dig" : NULL);
    g_assert_cmpuint(puzzles->len, ==, count);
    for (guint i = 0; i < puzzles->len; i++) {
        const Answer *puzzle = ANSWER(puzzles, i);
        g_assert_cmpint(puzzle->givens.shape->size, ==, sv_sudoku_sizes[size]);
        g_assert_cmpuint(count_solutions(&puzzle->givens), ==, 1);
        g_assert_true(level == SV_LEVEL_ANY || sv_technique_level(puzzle->rating) == level);
        assert_symmetric(&puzzle->givens, symmetry);
    }
}

static void test_symmetries_and_levels(SvBackend backend) {
    for (SvSymmetry symmetry = SV_SYMMETRY_NONE; symmetry <= SV_SYMMETRY_FULL; symmetry++)
        check_batch(backend, 2, symmetry, SV_LEVEL_ANY, 30);
    for (SvLevel level = SV_LEVEL_EASY; level <= SV_LEVEL_EXTREME; level++)
        check_batch(backend, 2, SV_SYMMETRY_HALF_TURN, level, 5);
}

static void test_sizes(void) {
    for (int size = 0; size < SV_SUDOKU_SIZE_COUNT; size++)
        check_batch(SV_BACKEND_CPU, size, SV_SYMMETRY_QUARTER_TURN, SV_LEVEL_EASY, 2);
    check_batch(SV_BACKEND_CPU, 3, SV_SYMMETRY_MIRROR, SV_LEVEL_MEDIUM, 2);
}

static void test_impossible_level(void) {
    SvSudokuOptions options = default_options();
    options.generate = 1;
    options.size = 0;
    options.symmetry = SV_SYMMETRY_FULL;
    options.difficulty = SV_LEVEL_EXPERT;
    SvJobOptions common = sv_test_job_options(SV_BACKEND_CPU);
    g_autoptr(SvJob) job = new_job(NULL, &common, &options);
    g_autoptr(GPtrArray) results = sv_test_run_job(job);
    g_assert_error(sv_job_error(job), SV_ERROR, SV_ERROR_LIMIT);
}

void add_generator_tests(void) {
    sv_test_add_on_backends("/sudoku/generate/minimal", test_minimal);
    sv_test_add_on_backends("/sudoku/generate/symmetries-and-levels", test_symmetries_and_levels);
    g_test_add_func("/sudoku/generate/sizes", test_sizes);
    g_test_add_func("/sudoku/generate/impossible-level", test_impossible_level);
}
