// The genetic algorithm: it solves, it repeats, and what it shows is what it did.
#include "engine/sudoku/snapshot.h"
#include "tests/engine/sudoku/common.h"

static SvSudokuOptions genetic_options(int populations) {
    SvSudokuOptions options = default_options();
    options.method = SV_SUDOKU_GENETIC;
    options.populations = populations;
    return options;
}

static SvSudokuList *list_of(SvSudokuGrid grid) {
    SvSudokuList *list = sv_sudoku_list_new();
    sv_sudoku_list_add_grid(list, &grid, NULL);
    return list;
}

static void assert_repeats(const SvSudokuList *list, SvBackend backend,
                           const SvSudokuOptions *options) {
    SvJobOptions alone = sv_test_job_options(SV_BACKEND_CPU);
    alone.threads = 1;
    g_autoptr(SvJob) job = new_job(list, &alone, options);
    g_autoptr(GPtrArray) results = sv_test_run_job(job);
    g_autoptr(GArray) answers = run_job(list, backend, options, "evolve");
    g_assert_cmpuint(answers->len, ==, list->count);
    for (guint i = 0; i < answers->len; i++) {
        const Answer *answer = ANSWER(answers, i),
                     *same = g_bytes_get_data(results->pdata[i], NULL);
        g_assert_cmpint(answer->status, ==, SV_SUDOKU_SOLVED);
        g_assert_cmpuint(answer->generation, ==, same->generation);
        g_assert_cmpuint(answer->winner, ==, same->winner);
        g_assert_cmpmem(answer->solution.cells, SV_SUDOKU_MOST_CELLS, same->solution.cells,
                        SV_SUDOKU_MOST_CELLS);
    }
}

static void test_solves_and_repeats(SvBackend backend) {
    static const int percents[] = {25, 30, 45, 60, 70};
    g_autoptr(SvSudokuList) list = sv_sudoku_list_new();
    for (gsize i = 0; i < G_N_ELEMENTS(percents); i++) {
        SvSudokuGrid grid = random_puzzle(sv_sudoku_sizes[i], percents[i], 5);
        sv_sudoku_list_add_grid(list, &grid, NULL);
    }
    SvSudokuOptions options = genetic_options(5);
    assert_repeats(list, backend, &options);
    options.individuals = 333;
    options.migration = 7;
    options.restart = 20;
    options.mutants = 3;
    assert_repeats(list, backend, &options);
    options.individuals = 77;
    assert_repeats(list, backend, &options);
}

static void test_gives_up(SvBackend backend) {
    g_autoptr(SvSudokuList) list = parse(ESCARGOT "\n" ESCARGOT_SOLUTION "\n11..............\n");
    sv_sudoku_list_add_grid(list, &(SvSudokuGrid){sv_sudoku_shape(25)}, NULL);
    SvSudokuOptions options = genetic_options(0);
    options.generations = 10;
    g_autoptr(GArray) answers = run_job(list, backend, &options, "evolve");
    g_assert_cmpint(ANSWER(answers, 0)->status, ==, SV_SUDOKU_UNSOLVED);
    g_assert_cmpuint(ANSWER(answers, 0)->generation, ==, 10);
    g_assert_cmpint(ANSWER(answers, 1)->status, ==, SV_SUDOKU_SOLVED);
    g_assert_cmpuint(ANSWER(answers, 1)->generation, ==, 0);
    g_assert_cmpint(ANSWER(answers, 2)->status, ==, SV_SUDOKU_UNSOLVABLE);
    g_assert_cmpint(ANSWER(answers, 3)->status, ==, SV_SUDOKU_UNREADABLE);
}

static void test_fills_singles_only_when_asked(void) {
    g_autoptr(SvSudokuList) list = list_of(random_puzzle(9, 65, 2));
    SvSudokuOptions options = genetic_options(1);
    for (options.fill_singles = FALSE; options.fill_singles <= TRUE; options.fill_singles++) {
        g_autoptr(GArray) answers = run_job(list, SV_BACKEND_CPU, &options, NULL);
        g_assert_cmpint(ANSWER(answers, 0)->generation == 0, ==, options.fill_singles);
    }
}

static int lines_score(const SvSudokuShape *shape, const guint8 *cells, int first, int count) {
    int score = 0;
    for (int house = first; house < first + count; house++)
        score += sv_sudoku_house_score(shape, cells, house);
    return score;
}

// Works the crossover out again from the parents, as the paper states it, and replays the swaps.
static void check_breeding(const SvSudokuSnapshot *snapshot, const guint8 *givens) {
    const SvSudokuShape *shape = snapshot->shape;
    const SvBreeding *breeding = &snapshot->breeding;
    int lines = breeding->side == SV_SIDE_ROWS ? shape->box_rows : shape->box_columns;
    guint8 cells[SV_GENETIC_MOST_CELLS] = {};
    for (int cell = 0; cell < shape->cell_count; cell++) {
        int first = shape->houses_of[cell][breeding->side] / lines * lines;
        int from = breeding->crossed && lines_score(shape, breeding->parents[1], first, lines) >
                                            lines_score(shape, breeding->parents[0], first, lines);
        g_assert_cmpint(breeding->taken >> first % shape->size / lines & 1, ==, from);
        cells[cell] = breeding->parents[from][cell];
    }
    g_assert_cmpmem(cells, shape->cell_count, breeding->child, shape->cell_count);
    for (guint i = 0; i < breeding->swap_count; i++) {
        int one = breeding->swaps[i][0], other = breeding->swaps[i][1];
        g_assert_true(one != other && !givens[one] && !givens[other]);
        cells[one] = breeding->child[other];
        cells[other] = breeding->child[one];
    }
    g_assert_cmpmem(cells, shape->cell_count, snapshot->champion, shape->cell_count);
}

static GBytes *step(SvJob *job) {
    sv_job_step(job);
    while (sv_job_wait(job, 1) == SV_JOB_RUNNING) {
    }
    return sv_job_take_snapshot(job);
}

static void check_steps(SvBackend backend, SvSudokuGrid puzzle) {
    enum { STEPS = 25, CHANGE = 20 };
    const SvSudokuShape *shape = puzzle.shape;
    g_autoptr(SvSudokuList) list = list_of(puzzle);
    SvSudokuOptions options = genetic_options(3);
    options.crossover = 0.7;
    options.migration = 4;
    SvJobOptions common = sv_test_job_options(backend);
    g_autoptr(SvJob) job = new_job(list, &common, &options);
    sv_job_watch(job);
    sv_job_pause(job);
    sv_job_start(job);
    guint taken = 0, swaps = 0;
    for (guint generation = 0; generation < STEPS; generation++) {
        if (generation == CHANGE) {
            sv_job_set_option(job, sv_options_find(&sv_sudoku_option_table, "mutation"), 0);
            sv_job_set_option(job, sv_options_find(&sv_sudoku_option_table, "follow"), 3);
        }
        g_autoptr(GBytes) bytes = step(job);
        const SvSudokuSnapshot *snapshot = g_bytes_get_data(bytes, NULL);
        const SvVitals *vitals = &snapshot->vitals;
        g_assert_cmpuint(vitals->generation, ==, generation);
        g_assert_cmpuint(vitals->followed, ==, generation < CHANGE ? 0 : 2);
        g_assert_cmpint(vitals->best, ==,
                        lines_score(shape, snapshot->champion, 0, 2 * shape->size));
        g_assert_cmpint(lines_score(shape, snapshot->champion, 2 * shape->size, shape->size), ==,
                        shape->cell_count);
        g_assert_true(vitals->mean <= vitals->best && vitals->best <= vitals->best_of_all);
        for (int cell = 0; cell < shape->cell_count; cell++)
            g_assert_true(!puzzle.cells[cell] ||
                          (snapshot->consensus[cell] == puzzle.cells[cell] &&
                           snapshot->agreement[cell] == options.individuals));
        if (generation > 0)
            check_breeding(snapshot, puzzle.cells);
        g_assert_true(generation < CHANGE || snapshot->breeding.swap_count == 0);
        taken += snapshot->breeding.taken;
        swaps += snapshot->breeding.swap_count;
    }
    g_assert_true(taken && swaps);

    g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(SvEvent));
    sv_job_take_events(job, events);
    g_assert_cmpuint(events->len, ==, STEPS);
    SvVitals first = sv_vitals_from_event(&g_array_index(events, SvEvent, 0));
    SvVitals last = sv_vitals_from_event(&g_array_index(events, SvEvent, STEPS - 1));
    g_assert_true(last.mean > first.mean && last.diversity < first.diversity);
}

static void test_steps(SvBackend backend) {
    check_steps(backend, grid_of(ESCARGOT));
    check_steps(backend, random_puzzle(12, 30, 1));
}

void add_genetic_tests(void) {
    sv_test_add_on_backends("/sudoku/genetic/solves-and-repeats", test_solves_and_repeats);
    sv_test_add_on_backends("/sudoku/genetic/gives-up", test_gives_up);
    sv_test_add_on_backends("/sudoku/genetic/steps", test_steps);
    g_test_add_func("/sudoku/genetic/fills-singles", test_fills_singles_only_when_asked);
}
