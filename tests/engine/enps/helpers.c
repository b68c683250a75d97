#include "tests/engine/enps/helpers.h"

SvEnpsModel *model_of(const char *text) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
    SvEnpsModel *model = sv_enps_read_model(bytes, &error);
    if (!model)
        g_error("%s in:\n%s", sv_error_describe(error, NULL), text);
    return model;
}

SvEnpsModel *model_with(const char *items) {
    g_autofree char *text =
        g_strdup_printf("s = { H = {m}; structure = [m ]m; m = { %s }; }", items);
    return model_of(text);
}

typedef struct {
    GString *out;
    GRand *random;
    int variables;
    gboolean uses_library;
} Maker;

static int below(Maker *maker, int bound) {
    return g_rand_int_range(maker->random, 0, bound);
}

static void make_formula(Maker *maker, int depth) {
    static const char *const shapes[] = {
        "(@ + @)",   "(@ - @)",   "(@ * @)", "(@ + @)",  "(@ * @)",      "(@ / (1 + abs(@)))",
        "(@ < @)",   "(@ <= @)",  "(@ > @)", "(@ >= @)", "(@ == @)",     "(@ != @)",
        "min(@, @)", "(@ max @)", "(-@)",    "floor(@)", "sqrt(abs(@))", "(@ % 1.5)",
        "sign(@)"};
    static const char *const smooth_shapes[] = {"(@ + @)",
                                                "(@ * @)",
                                                "sin(@)",
                                                "cosd(@)",
                                                "atan(@)",
                                                "atan2(@, 1 + abs(@))",
                                                "log(1 + abs(@))",
                                                "log2(2 + abs(@))",
                                                "log10(1 + abs(@))",
                                                "exp(-abs(@))",
                                                "((1 + abs(@))^0.7)",
                                                "tan(sin(@))",
                                                "asin(sin(@) / 2)",
                                                "acos(cos(@) / 2)",
                                                "cot(1.5 + sin(@))",
                                                "acotd(1 + abs(@))"};
    if (depth == 0 || below(maker, 4) == 0) {
        if (below(maker, 4))
            g_string_append_printf(maker->out, "v%d", below(maker, maker->variables));
        else
            g_string_append_printf(maker->out, "%d.%d", below(maker, 3), below(maker, 100));
        return;
    }
    const char *shape = maker->uses_library
                            ? smooth_shapes[below(maker, G_N_ELEMENTS(smooth_shapes))]
                            : shapes[below(maker, G_N_ELEMENTS(shapes))];
    for (; *shape; shape++)
        if (*shape == '@')
            make_formula(maker, depth - 1);
        else
            g_string_append_c(maker->out, *shape);
}

// Productions are clamped, so that no run overflows.
static void make_program(Maker *maker) {
    gboolean is_plain_copy = below(maker, 5) == 0;
    g_string_append(maker->out, is_plain_copy ? "pr = {0.1 * " : "pr = {min(3, max(-3, ");
    make_formula(maker, is_plain_copy ? 0 : 3);
    g_string_append(maker->out, is_plain_copy ? "" : "))");
    if (below(maker, 3) && !maker->uses_library)
        g_string_append_printf(maker->out, " [v%d ->] ", below(maker, maker->variables));
    else
        g_string_append(maker->out, " -> ");
    for (int extra = below(maker, 3); extra; extra--)
        g_string_append_printf(maker->out, "%d|v%d + ", below(maker, 4),
                               below(maker, maker->variables));
    g_string_append_printf(maker->out, "1|v%d};\n", below(maker, maker->variables));
}

char *random_model(guint32 seed, int programs, gboolean uses_library) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Maker maker = {
        g_string_new("s = { H = {m2, m0, m3, m1}; structure = [m0 [m1 [m2]m2 ]m1 [m3]m3 ]m0;\n"),
        random, 4 * (programs / 4 + 1), uses_library};
    for (int m = 0; m < 4; m++) {
        g_string_append_printf(maker.out, "m%d = { %s = {", m, m == 1 ? "E" : "var");
        for (int v = m; v < maker.variables; v += 4)
            g_string_append_printf(maker.out, "v%d, ", v);
        g_string_append_printf(maker.out, "}; %s0 = (", m == 1 ? "E" : "var");
        for (int v = m; v < maker.variables; v += 4)
            g_string_append_printf(maker.out, "%d.%d ", below(&maker, 7) - 3, below(&maker, 1000));
        g_string_append(maker.out, ");\n");
        for (int p = m; p < programs; p += 4)
            make_program(&maker);
        g_string_append(maker.out, "};\n");
    }
    return g_string_free(g_string_append(maker.out, "}\n"), FALSE);
}

SvEnpsOptions options_for(gint64 steps) {
    SvEnpsOptions options;
    sv_options_reset(&sv_enps_option_table, &options);
    options.steps = steps;
    return options;
}

Outcome run_with(const SvSolver *solver, SvEnpsProblem *problem, SvJobOptions common,
                 SvEnpsOptions options) {
    Outcome outcome = {
        sv_job_new(solver, problem, (GDestroyNotify)sv_enps_problem_free, &common, &options),
        g_byte_array_new(), sv_enps_row_bytes(problem)};
    g_autoptr(GPtrArray) results = sv_test_run_job(outcome.job);
    for (guint i = 0; i < results->len; i++)
        g_byte_array_append(outcome.bytes, g_bytes_get_data(results->pdata[i], NULL),
                            g_bytes_get_size(results->pdata[i]));
    outcome.count = outcome.bytes->len / outcome.row_bytes;
    if (common.backend == SV_BACKEND_GPU && !sv_job_error(outcome.job))
        sv_test_assert_kernels_ran(outcome.job, "simulate");
    return outcome;
}

Outcome run_model(SvEnpsModel *model, SvBackend backend, SvEnpsOptions options) {
    return run_with(&sv_enps_run_solver, sv_enps_problem_new(model), sv_test_job_options(backend),
                    options);
}

const SvEnpsRow *row_at(const Outcome *outcome, gsize index) {
    g_assert_cmpuint(index, <, outcome->count);
    return (const SvEnpsRow *)(outcome->bytes->data + index * outcome->row_bytes);
}

void outcome_clear(Outcome *outcome) {
    sv_job_free(outcome->job);
    g_byte_array_unref(outcome->bytes);
}

void assert_error_has(const GError *error, const char *expected) {
    if (!error)
        g_error("expected the error \"%s\"", expected);
    g_autofree char *message = sv_error_describe(error, NULL);
    sv_assert_contains(message, expected);
}

int main(int count, char **arguments) {
    sv_test_init(&count, &arguments);
    add_step_tests();
    add_format_tests();
    add_editing_tests();
    add_arena_tests();
    add_tuning_tests();
    return g_test_run();
}
