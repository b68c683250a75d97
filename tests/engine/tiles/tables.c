// The pattern databases and their cache.
#include "engine/tiles/pruning.h"
#include "tests/engine/tiles/shared.h"

#include <sys/stat.h>

enum { WIDTH = 4, HEIGHT = 3, GROUP = 5, UNSEEN = 255 };

static gboolean always_go_on(SvJob *job, double share, gpointer data) {
    g_assert_true(share >= 0 && share <= 1);
    return TRUE;
}

static SvOutcome fill(SvJob *job, GError **error) {
    sv_job_begin_phase(job, "fill");
    return sv_tiles_database_fill(sv_job_problem(job), job, always_go_on, NULL, error)
               ? SV_OUTCOME_DONE
               : SV_OUTCOME_FAILED;
}

static guint32 nibble(guint32 state, guint i) {
    return state >> 4 * i & 15;
}

// A state has a nibble for each tile's cell and one for the blank's. Other tiles move for free.
static guint8 *plain_distances(guint32 goal) {
    guint8 *distances = memset(g_malloc(1 << 24), UNSEEN, 1 << 24);
    GQueue queue = G_QUEUE_INIT;
    distances[goal] = 0;
    for (g_queue_push_head(&queue, GUINT_TO_POINTER(goal)); queue.length;) {
        guint32 state = GPOINTER_TO_UINT(g_queue_pop_head(&queue)), blank = nibble(state, GROUP);
        for (guint32 cell = 0; cell < WIDTH * HEIGHT; cell++) {
            if (sv_tiles_distance(&(SvTileBoard){WIDTH, HEIGHT}, cell, blank) != 1)
                continue;
            guint32 next = state ^ (blank ^ cell) << 4 * GROUP, cost = 0;
            for (guint tile = 0; tile < GROUP; tile++) {
                cost += nibble(state, tile) == cell;
                next ^= nibble(state, tile) == cell ? (blank ^ cell) << 4 * tile : 0;
            }
            if (distances[state] + cost < distances[next]) {
                distances[next] = distances[state] + cost;
                (cost ? g_queue_push_tail : g_queue_push_head)(&queue, GUINT_TO_POINTER(next));
            }
        }
    }
    return distances;
}

static void test_values(SvBackend backend) {
    SvTilePattern pattern =
        sv_tiles_pattern(WIDTH, HEIGHT, 1 << 1 | 1 << 2 | 1 << 4 | 1 << 5 | 1 << 11, 0);
    g_autoptr(SvTileDatabase) database = sv_tiles_database_new(&pattern, NULL);
    SvSolver filler = {&sv_tiles_option_table, fill};
    SvJobOptions common = sv_test_job_options(backend);
    g_autoptr(SvJob) job = sv_job_new(&filler, database, NULL, &common, &(SvTileOptions){});
    g_array_unref(results_of(job));
    if (backend == SV_BACKEND_GPU)
        sv_test_assert_kernels_ran(job, "fill");
    g_autofree guint8 *distances = plain_distances(0x0b5421);
    guint compared = 0;
    for (guint32 state = 0; state < 1 << 24; state += 7) {
        if (distances[state] == UNSEEN)
            continue;
        guint8 cells[GROUP];
        for (guint tile = 0; tile < GROUP; tile++)
            cells[tile] = nibble(state, tile);
        g_assert_cmpuint(sv_tiles_database_value(database, cells, nibble(state, GROUP)), ==,
                         distances[state]);
        compared++;
    }
    g_assert_cmpuint(compared, >, 90000);
}

// Solves a board, and tells whether a table was written to the cache for it.
static gboolean rewrites(const char *path) {
    SvTileBoard goal = sv_tiles_in_order(4, 4, FALSE), board = sv_tiles_shuffled(&goal, 12, 1);
    struct stat before = {}, after = {};
    stat(path, &before);
    g_autoptr(SvJob) job =
        new_job(&board, 1, &goal, (SvTileOptions){.tables = SV_TILES_TABLES_MEDIUM},
                sv_test_job_options(SV_BACKEND_CPU));
    g_autoptr(GArray) results = results_of(job);
    g_assert_cmpuint(g_array_index(results, SvTileResult, 0).length, ==, 12);
    stat(path, &after);
    return before.st_ino != after.st_ino;
}

static void test_cache(void) {
    g_autofree char *path =
        g_build_filename(g_get_user_cache_dir(), "solvarium/tiles/4x4-0000077-3.table", NULL);
    g_assert_true(rewrites(path));
    g_assert_false(rewrites(path));
    g_autofree char *bytes = NULL;
    gsize size;
    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    const struct {
        gsize length, flipped;
    } damages[] = {{0, size}, {size - 4, size}, {size, 30}, {size, size / 2}, {size, size - 1}};
    for (gsize i = 0; i < G_N_ELEMENTS(damages); i++) {
        g_autofree char *damaged = g_memdup2(bytes, size + 1), *rebuilt = NULL;
        gsize rebuilt_size;
        damaged[damages[i].flipped] ^= 4;
        g_assert_true(g_file_set_contents(path, damaged, (gssize)damages[i].length, NULL));
        g_assert_true(rewrites(path));
        g_assert_true(g_file_get_contents(path, &rebuilt, &rebuilt_size, NULL));
        g_assert_cmpmem(rebuilt, rebuilt_size, bytes, size);
    }
}

static void test_cache_that_cannot_be_written(void) {
    g_autofree char *folder = g_build_filename(g_get_user_cache_dir(), "solvarium", NULL);
    g_mkdir_with_parents(g_get_user_cache_dir(), 0700);
    g_assert_true(g_file_set_contents(folder, "", 0, NULL));
    g_assert_false(rewrites(folder));
}

// Marks the boards that routes of exactly `left` more moves reach, and counts the routes.
static guint walk(const SvTilePruning *pruning, guint state, SvTileBoard board, guint left,
                  GHashTable *boards) {
    if (!left) {
        g_hash_table_add(boards, g_bytes_new(&board, sizeof board));
        return 1;
    }
    guint routes = 0;
    for (guint move = 0; move < SV_TILES_MOVES; move++) {
        SvTileBoard next = board;
        if (pruning->useful_moves[state] >> move & 1 &&
            sv_tiles_slide(&next, SV_TILES_MOVE_LETTERS[move]))
            routes += walk(pruning, pruning->next_states[state * SV_TILES_MOVES + move], next,
                           left - 1, boards);
    }
    return routes;
}

// How many boards of the 15-puzzle lie at each distance (Korf and Schultze, 2005).
static void test_pruning(void) {
    const guint published[] = {1,   2,   4,    10,   24,   54,    107,  212,
                               446, 946, 1948, 3938, 7808, 15544, 30821};
    g_autoptr(SvTilePruning) pruning = sv_tiles_pruning_new(4, 4, 12);
    g_autoptr(GHashTable) boards =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (guint depth = 0; depth < G_N_ELEMENTS(published); depth++) {
        guint before = g_hash_table_size(boards);
        guint routes = walk(pruning, 0, sv_tiles_in_order(4, 4, TRUE), depth, boards);
        g_assert_cmpuint(g_hash_table_size(boards) - before, ==, published[depth]);
        g_assert_cmpfloat(routes, <=, 1.02 * published[depth]);
    }
}

void add_table_tests(void) {
    sv_test_add_on_backends("/tiles/table-values", test_values);
    g_test_add_func("/tiles/pruning", test_pruning);
    g_test_add_func("/tiles/cache", test_cache);
    g_test_add_func("/tiles/cache-that-cannot-be-written", test_cache_that_cannot_be_written);
}
