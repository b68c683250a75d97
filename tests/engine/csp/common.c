#include "tests/engine/csp/common.h"

guint count_and_optimise(const SvCspProblem *problem, gint64 *best) {
    g_autoptr(SvCspChecker) checker = sv_csp_checker_new(problem);
    guint indices[16] = {};
    gint64 values[16];
    for (guint count = 0;;) {
        guint i = 0;
        for (guint v = 0; v < problem->variables->len; v++)
            values[v] = sv_domain_value(sv_csp_variable(problem, v)->domain, indices[v]);
        if (sv_csp_is_solution(checker, values)) {
            gint64 cost = problem->objective ? sv_csp_cost(checker, values) : 0;
            *best = !count++ ? cost : problem->maximises ? MAX(*best, cost) : MIN(*best, cost);
        }
        while (i < problem->variables->len &&
               ++indices[i] == sv_csp_variable(problem, i)->domain->size)
            indices[i++] = 0;
        if (i == problem->variables->len)
            return count;
    }
}

guint count_by_brute_force(const SvCspProblem *problem) {
    return count_and_optimise(problem, &(gint64){});
}

Solved solve(const SvCspProblem *problem, SvBackend backend, SvCspOptions options) {
    SvJobOptions common = sv_test_job_options(backend);
    common.threads = 3;
    SvJob *job = sv_csp_job_new(problem, &common, &options);
    g_autoptr(GPtrArray) results = sv_test_run_job(job);
    g_assert_no_error(sv_job_error(job));
    g_autoptr(GHashTable) seen =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    gsize each = problem->variables->len * sizeof(gint64);
    for (guint i = 0; i < results->len; i++)
        for (gsize at = 0; at < g_bytes_get_size(results->pdata[i]); at += each)
            g_assert_true(
                g_hash_table_add(seen, g_bytes_new_from_bytes(results->pdata[i], at, each)));
    return (Solved){
        job, sv_job_answer(job), g_hash_table_size(seen),
        problem->objective && results->len
            ? sv_csp_score(problem, g_bytes_get_data(results->pdata[results->len - 1], NULL))
            : 0};
}

void assert_solves(const SvCspProblem *problem, SvBackend backend, SvCspOptions options,
                   guint expected) {
    g_auto(Solved) solved = solve(problem, backend, options);
    g_assert_cmpint(solved.answer->status, ==,
                    expected ? SV_CSP_SATISFIABLE : SV_CSP_UNSATISFIABLE);
    g_assert_cmpuint(solved.solutions, ==,
                     options.goal == SV_CSP_ALL ? expected : MIN(expected, 1));
    if (options.goal != SV_CSP_FIRST)
        g_assert_cmpuint(g_ascii_strtoull(solved.answer->count, NULL, 10), ==, expected);
}

SvCspProblem *read_text(const char *text) {
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
    g_autoptr(GError) error = NULL;
    SvCspProblem *problem = sv_csp_read(bytes, &error);
    g_assert_no_error(error);
    return problem;
}

SvCspProblem *read_model(const char *variables, const char *constraints) {
    g_autofree char *text = g_strdup_printf(
        "<instance><variables>%s</variables><constraints>%s</constraints></instance>", variables,
        constraints);
    return read_text(text);
}
