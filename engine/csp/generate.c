#include "engine/csp/generate.h"

#include "kernels/runtime/random.h"

#include <math.h>

static SvCspProblem *new_array(const char *name, guint length, guint values) {
    SvCspProblem *problem = sv_csp_problem_new();
    g_autoptr(SvDomain) domain = sv_domain_new_range(1, values);
    int array = sv_csp_add_array(problem, name, &length, 1);
    for (guint i = 0; i < length; i++)
        sv_csp_add_cell(problem, array, i, domain);
    return problem;
}

SvCspProblem *sv_csp_queens(guint size) {
    SvCspProblem *problem = new_array("q", size, size);
    for (guint i = 0; i < size; i++) {
        for (guint j = i + 1; j < size; j++) {
            const SvCspNode nodes[] = {
                {SV_OP_VARIABLE, 0, i}, {SV_OP_VARIABLE, 0, j},     {SV_OP_DIST, 2},
                {SV_OP_CONSTANT, 0, 0}, {SV_OP_CONSTANT, 0, j - i}, {SV_OP_NOTIN, 3}};
            sv_csp_add_constraint(problem, sv_csp_constraint_new((SvCspDraft){
                                               SV_CSP_EXPRESSION, nodes, G_N_ELEMENTS(nodes)}));
        }
    }
    return problem;
}

// Selection sampling (Knuth's algorithm S): takes exactly `wanted` of the `left` things offered.
typedef struct {
    guint64 seed, left, wanted;
} Sampler;

static Sampler sample(guint64 seed, guint64 count, double share) {
    return (Sampler){seed, count, (guint64)round(share * (double)count)};
}

static gboolean takes_next(Sampler *sampler) {
    gboolean takes = sv_random_at(sampler->seed, sampler->left) % sampler->left < sampler->wanted;
    sampler->left--;
    sampler->wanted -= takes;
    return takes;
}

SvCspProblem *sv_csp_random(guint variables, guint values, double density, double tightness,
                            guint64 seed) {
    SvCspProblem *problem = new_array("x", variables, values);
    g_autofree gint64 *tuples = g_new(gint64, 2 * (gsize)values * values);
    Sampler edges = sample(seed, (guint64)variables * (variables - 1) / 2, density);
    for (guint i = 0; i < variables; i++) {
        for (guint j = i + 1; j < variables; j++) {
            if (!takes_next(&edges))
                continue;
            Sampler conflicts =
                sample(sv_random_at(~seed, edges.left), (guint64)values * values, tightness);
            gsize rows = 0;
            for (guint pair = 0; pair < values * values; pair++) {
                tuples[2 * rows] = 1 + pair / values;
                tuples[2 * rows + 1] = 1 + pair % values;
                rows += takes_next(&conflicts);
            }
            g_autoptr(SvCspTable) table = sv_csp_table_new(tuples, rows, 2, TRUE);
            sv_csp_add_constraint(problem, sv_csp_constraint_on_list((guint[]){i, j}, 2, table));
        }
    }
    return problem;
}
