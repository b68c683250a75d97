#include "tests/engine/tiles/shared.h"

SvJob *new_job(const SvTileBoard *boards, guint count, const SvTileBoard *goal,
               SvTileOptions options, SvJobOptions common) {
    return sv_job_new(&sv_tiles_solver,
                      sv_tiles_puzzles_new(boards, count, (SvTileGoal){.board = *goal}),
                      (GDestroyNotify)sv_tiles_puzzles_free, &common, &options);
}

GArray *results_of(SvJob *job) {
    g_autoptr(GPtrArray) parcels = sv_test_run_job(job);
    g_assert_no_error(sv_job_error(job));
    GArray *results = g_array_new(FALSE, FALSE, sizeof(SvTileResult));
    for (guint i = 0; i < parcels->len; i++)
        g_array_append_vals(results, g_bytes_get_data(parcels->pdata[i], NULL),
                            g_bytes_get_size(parcels->pdata[i]) / sizeof(SvTileResult));
    for (guint i = 0; i < results->len; i++)
        g_assert_cmpuint(g_array_index(results, SvTileResult, i).index, ==, i);
    return results;
}

int main(int count, char **arguments) {
    sv_test_init(&count, &arguments);
    add_format_tests();
    add_solve_tests();
    add_table_tests();
    return g_test_run();
}
