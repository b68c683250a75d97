// The methods against a plain breadth-first search, each other, and published lengths.
#include "tests/engine/tiles/shared.h"

enum { BOARDS = 24, MOST_STATES = 30000, HEURISTICS = SV_TILES_MISPLACED + 1 };

typedef struct {
    GArray *boards;       // in the order found
    GHashTable *distance; // from a board's bytes
    gboolean is_whole;
} Ball;

static int distance_in(const Ball *ball, const SvTileBoard *board) {
    g_autoptr(GBytes) key = g_bytes_new_static(board, sizeof *board);
    return GPOINTER_TO_INT(g_hash_table_lookup(ball->distance, key)) - 1;
}

static void add_to(Ball *ball, const SvTileBoard *board, int distance) {
    g_array_append_vals(ball->boards, board, 1);
    g_hash_table_insert(ball->distance, g_bytes_new(board, sizeof *board),
                        GINT_TO_POINTER(distance + 1));
}

static Ball search_around(const SvTileBoard *goal) {
    Ball ball = {
        g_array_new(FALSE, FALSE, sizeof *goal),
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL)};
    add_to(&ball, goal, 0);
    for (guint i = 0; i < ball.boards->len && ball.boards->len < MOST_STATES; i++) {
        SvTileBoard board = g_array_index(ball.boards, SvTileBoard, i);
        for (const char *letter = SV_TILES_MOVE_LETTERS; *letter; letter++) {
            SvTileBoard next = board;
            if (sv_tiles_slide(&next, *letter) && distance_in(&ball, &next) < 0)
                add_to(&ball, &next, distance_in(&ball, &board) + 1);
        }
    }
    ball.is_whole = ball.boards->len < MOST_STATES;
    return ball;
}

static char *first_shortest(const Ball *ball, SvTileBoard board) {
    GString *moves = g_string_new(NULL);
    for (const char *letter = SV_TILES_MOVE_LETTERS; distance_in(ball, &board) > 0; letter++) {
        SvTileBoard next = board;
        if (sv_tiles_slide(&next, *letter) &&
            distance_in(ball, &next) == distance_in(ball, &board) - 1) {
            g_string_append_c(moves, *letter);
            g_autofree char *rest = first_shortest(ball, next);
            g_string_append(moves, rest);
            break;
        }
    }
    return g_string_free(moves, FALSE);
}

static SvTileBoard any_board(guint width, guint height, GRand *random) {
    SvTileBoard board = sv_tiles_in_order(width, height, FALSE);
    for (guint cell = 1; cell < width * height; cell++)
        sv_tiles_swap(&board, cell, g_rand_int_range(random, 0, (int)cell + 1));
    return board;
}

static void compare_with_ball(const Ball *ball, const SvTileBoard *boards, SvTileOptions options,
                              SvBackend backend) {
    const SvTileBoard *goal = &g_array_index(ball->boards, SvTileBoard, 0);
    g_autoptr(SvJob) job = new_job(boards, BOARDS, goal, options, sv_test_job_options(backend));
    g_autoptr(GArray) results = results_of(job);
    g_assert_cmpuint(results->len, ==, BOARDS);
    for (guint i = 0; i < BOARDS; i++) {
        const SvTileResult *result = &g_array_index(results, SvTileResult, i);
        int distance = distance_in(ball, &boards[i]);
        g_assert_cmpint(result->status, ==, distance < 0 ? SV_TILES_UNSOLVABLE : SV_TILES_SOLVED);
        g_assert_cmpuint(result->length, ==, MAX(distance, 0));
        g_autofree char *moves = first_shortest(ball, boards[i]);
        if (options.method == SV_TILES_IDA)
            g_assert_cmpstr(result->moves, ==, moves);
    }
    if (backend == SV_BACKEND_GPU)
        sv_test_assert_kernels_ran(job, "search");
}

static void compare_at_size(guint width, guint height, GRand *random, SvBackend backend) {
    SvTileBoard goal = any_board(width, height, random), boards[BOARDS];
    Ball ball = search_around(&goal);
    for (guint i = 0; i < BOARDS; i++)
        boards[i] = ball.is_whole ? any_board(width, height, random)
                                  : g_array_index(ball.boards, SvTileBoard,
                                                  g_rand_int_range(random, 0, MOST_STATES));
    for (guint i = 0; i < 2 * HEURISTICS; i++)
        compare_with_ball(&ball, boards, (SvTileOptions){i / HEURISTICS, i % HEURISTICS}, backend);
    g_array_unref(ball.boards);
    g_hash_table_unref(ball.distance);
}

static void test_breadth_first(SvBackend backend) {
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (guint width = 2; width <= 5; width++)
        for (guint height = 2; height <= 5; height++)
            compare_at_size(width, height, random, backend);
}

// The blank ends in every cell, and the solutions are longer than a node's route.
static void test_heuristics_agree(SvBackend backend) {
    enum { COUNT = 4 };
    for (guint blank = 0; blank < 16; blank++) {
        SvTileBoard goal = sv_tiles_in_order(4, 4, TRUE), boards[COUNT];
        sv_tiles_swap(&goal, 0, blank);
        for (guint i = 0; i < COUNT; i++)
            boards[i] = sv_tiles_shuffled(&goal, 44, blank * COUNT + i);
        SvJobOptions alone = {SV_BACKEND_CPU, 1}, many = {backend, 3};
        SvTileOptions plain = {SV_TILES_IDA, SV_TILES_CONFLICTS, SV_TILES_TABLES_SMALL};
        SvTileOptions other = {SV_TILES_IDA, blank % 8 ? SV_TILES_PATTERNS : SV_TILES_MANHATTAN,
                               SV_TILES_TABLES_SMALL};
        g_autoptr(SvJob) one = new_job(boards, COUNT, &goal, plain, alone);
        g_autoptr(SvJob) two = new_job(boards, COUNT, &goal, other, many);
        g_autoptr(GArray) expected = results_of(one), results = results_of(two);
        for (guint i = 0; i < COUNT; i++)
            g_assert_cmpstr(g_array_index(results, SvTileResult, i).moves, ==,
                            g_array_index(expected, SvTileResult, i).moves);
    }
}

// Korf (1985) gives 57 moves for his first board.
static const SvTileBoard korf_1 = {4, 4, {14, 13, 15, 7, 11, 12, 9, 5, 6, 0, 2, 1, 4, 8, 10, 3}};

static void test_published(SvBackend backend) {
    SvTileBoard goal = sv_tiles_in_order(4, 4, TRUE);
    for (SvTileMethod method = SV_TILES_IDA; method <= SV_TILES_ASTAR; method++) {
        SvTileOptions options = {method, .tables = SV_TILES_TABLES_MEDIUM};
        g_autoptr(SvJob) job = new_job(&korf_1, 1, &goal, options, sv_test_job_options(backend));
        g_autoptr(GArray) results = results_of(job);
        g_assert_cmpuint(g_array_index(results, SvTileResult, 0).length, ==, 57);
        if (backend == SV_BACKEND_GPU && method == SV_TILES_IDA)
            sv_test_assert_kernels_ran(job, "build tables");
    }
}

static void test_steps(SvBackend backend) {
    SvTileBoard goal = sv_tiles_in_order(3, 3, FALSE), board = sv_tiles_shuffled(&goal, 14, 5);
    SvTileOptions options = {SV_TILES_IDA, SV_TILES_MISPLACED};
    g_autoptr(SvJob) job = new_job(&board, 1, &goal, options, sv_test_job_options(backend));
    sv_job_watch(job);
    sv_job_pause(job);
    sv_job_start(job);
    SvTileSnapshot last = {};
    guint steps = 0;
    for (; sv_job_wait(job, 30) != SV_JOB_ENDED; sv_job_step(job))
        for (GBytes *bytes; (bytes = sv_job_take_snapshot(job)); g_bytes_unref(bytes), steps++) {
            const SvTileSnapshot *now = g_bytes_get_data(bytes, NULL);
            if (now->table_share >= 0)
                continue;
            g_assert_cmpuint(now->depth + now->shares.estimate, <=, now->bound);
            g_assert_cmpuint(now->depth, <=, last.depth + 1);
            g_assert_cmpuint(now->expanded, <=, last.expanded + 1);
            if (!now->depth)
                g_assert_true(sv_tiles_equal(&now->board, &board));
            last = *now;
        }
    g_assert_cmpint(sv_job_outcome(job), ==, SV_OUTCOME_DONE);
    g_assert_cmpuint(steps, >, 14);
}

static void test_stopping(SvBackend backend) {
    SvTileBoard goal = sv_tiles_in_order(5, 5, FALSE);
    SvTileBoard boards[] = {sv_tiles_shuffled(&goal, 0, 1), goal};
    SvTileOptions ways[] = {{SV_TILES_IDA, SV_TILES_MISPLACED},
                            {SV_TILES_ASTAR, SV_TILES_MISPLACED},
                            {SV_TILES_IDA, SV_TILES_PATTERNS, SV_TILES_TABLES_LARGE}};
    for (guint i = 0; i < G_N_ELEMENTS(ways); i++) {
        g_autoptr(SvJob) job =
            new_job(boards, 2, &goal, ways[i], (SvJobOptions){backend, .timeout = 0.05});
        g_autoptr(GArray) results = results_of(job);
        g_assert_cmpint(sv_job_outcome(job), ==, SV_OUTCOME_STOPPED);
        g_assert_cmpint(g_array_index(results, SvTileResult, 0).status, ==, SV_TILES_UNSOLVED);
        g_assert_cmpint(g_array_index(results, SvTileResult, 1).status, ==, SV_TILES_SOLVED);
    }
}

// Row 0 holds 3 2 1, so two of them must step aside; 12 is above 8 in their column.
static void test_shares(void) {
    SvTileBoard goal = sv_tiles_in_order(4, 4, FALSE);
    SvTileBoard board = {4, 4, {3, 2, 1, 4, 5, 6, 7, 12, 9, 10, 11, 8, 13, 14, 15, 0}};
    const guint expected[] = {0, 12, 6, 4};
    for (SvTileHeuristic heuristic = SV_TILES_CONFLICTS; heuristic <= SV_TILES_MISPLACED;
         heuristic++) {
        g_autoptr(SvTileEstimator) estimator = sv_tiles_estimator_new(&goal, heuristic, 0);
        SvTileShares shares = sv_tiles_shares(estimator, &board);
        guint sum = 0;
        for (guint cell = 0; cell < 16; cell++)
            sum += shares.shares[cell];
        g_assert_cmpuint(shares.estimate, ==, expected[heuristic]);
        g_assert_cmpuint(sum, ==, shares.estimate);
    }
}

void add_solve_tests(void) {
    sv_test_add_on_backends("/tiles/breadth-first", test_breadth_first);
    sv_test_add_on_backends("/tiles/heuristics-agree", test_heuristics_agree);
    sv_test_add_on_backends("/tiles/published", test_published);
    sv_test_add_on_backends("/tiles/steps", test_steps);
    sv_test_add_on_backends("/tiles/stopping", test_stopping);
    g_test_add_func("/tiles/shares", test_shares);
}
