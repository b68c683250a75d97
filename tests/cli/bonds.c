#include "tests/support.h"

#define WATER "3\nwater\nO 0 0 0\nH 0.96 0 0\nH -0.24 0.93 0\n"
#define HYDROXYL "2\nhydroxyl\nO 0 0 0\nH 0.96 0 0\n"

static void test_batch_goes_on(void) {
    g_auto(SvTestRun) run =
        sv_test_cli(WATER "5\nshort\nC 0 0 0\n" HYDROXYL, "bonds", "-", "--format", "smi", NULL);
    g_assert_cmpstr(run.out, ==, "O\twater\nerror\n[OH-]\thydroxyl\n");
    sv_assert_contains(run.err, "<stdin>:6:1: the frame announces 5 atoms");
    g_assert_cmpint(run.status, ==, 1);
}

static void test_charge_and_suffix(void) {
    const char *path = sv_test_path("out.smi");
    g_auto(SvTestRun) run = sv_test_cli(HYDROXYL, "bonds", "-", "--charge", "0", "-o", path, NULL);
    g_auto(SvTestRun) failed = sv_test_cli("1\n\nC\n", "bonds", "-", "-o", path, NULL);
    g_autofree char *text = sv_test_read(path);
    g_assert_cmpstr(text, ==, "[OH]\thydroxyl\n");
    g_assert_cmpint(run.status, ==, 0);
    g_assert_cmpint(failed.status, ==, 1);
    g_auto(SvTestRun) misused =
        sv_test_cli(WATER, "bonds", "-", "-o", sv_test_path("out.pdb"), NULL);
    g_assert_cmpint(misused.status, ==, 2);
}

// Long enough for several rounds, so that records straddle the reads.
static void test_streaming(SvBackend backend) {
    g_autoptr(GString) frames = g_string_new(NULL);
    g_autoptr(GString) expected = g_string_new(NULL);
    for (int i = 0; i < 40000; i++) {
        g_string_append_printf(frames, "3\n%d\nO 0 0 0\nH 0.96 0 0\nH -0.24 0.93 0\n", i);
        g_string_append_printf(expected, "O\t%d\n", i);
    }
    g_auto(SvTestRun) run =
        sv_test_cli(NULL, "bonds", sv_test_write("a.xyz", frames->str, -1), "--format", "smi",
                    "--threads", "2", "--backend", backend == SV_BACKEND_GPU ? "gpu" : "cpu", NULL);
    g_assert_true(g_str_equal(run.out, expected->str));
}

static void test_build_and_match(void) {
    g_auto(SvTestRun) built = sv_test_cli(NULL, "bonds", "--build", "fullerene:1,1", NULL);
    g_auto(SvTestRun) run = sv_test_cli(built.out, "bonds", "-", "--method", "tutte", NULL);
    sv_assert_contains(run.out, " 60 90  0");
    sv_assert_contains(run.out, "<solvarium_hydrogens>\ncomplete");
    sv_assert_contains(run.out, "<solvarium_fixed_multiple_bonds>\nnone");
    g_auto(SvTestRun) json = sv_test_cli(built.out, "bonds", "-", "--json", NULL);
    sv_assert_contains(json.out, "\"formula\": \"C60\"");
}

static void test_matrix_too_large(void) {
    const char *path = sv_test_path("tube.xyz");
    g_auto(SvTestRun) built =
        sv_test_cli(NULL, "bonds", "--build", "tube:10,10,60000", "-o", path, NULL);
    g_auto(SvTestRun) run =
        sv_test_cli(NULL, "bonds", path, "--method", "tutte", "--backend", "cpu", NULL);
    sv_assert_contains(run.err, "needs 1.9");
    g_assert_cmpint(run.status, ==, 1);
}

int main(int count, char **arguments) {
    sv_test_init(&count, &arguments);
    g_test_add_func("/cli/bonds/batch-goes-on", test_batch_goes_on);
    g_test_add_func("/cli/bonds/charge-and-suffix", test_charge_and_suffix);
    sv_test_add_on_backends("/cli/bonds/streaming", test_streaming);
    g_test_add_func("/cli/bonds/build-and-match", test_build_and_match);
    g_test_add_func("/cli/bonds/matrix-too-large", test_matrix_too_large);
    return g_test_run();
}
