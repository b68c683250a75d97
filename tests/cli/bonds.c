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

#define RULE " ---------------------------------------------------------------------\n"
#define GAUSSIAN_START " Entering Gaussian System, Link 0=g16\n"
#define ORIENTATION                          \
    "          Standard orientation:\n" RULE \
    " Center Atomic Atomic Coordinates\n Number Number Type X Y Z\n" RULE
#define GAUSSIAN_OH(length) \
    ORIENTATION " 1 8 0 0.0 0.0 0.0\n 2 -1 0 1.0 1.0 0.0\n 3 1 0 " length " 0.0 0.0\n" RULE
#define GAUSSIAN_END " Normal termination of Gaussian 16\n"
#define ORCA_START "\n      *****************\n      * O   R   C   A *\n"
#define ORCA_O2                                                                                 \
    "CARTESIAN COORDINATES (A.U.)\n-----\n  NO LB ZA FRAG MASS X Y Z\n"                         \
    " 0 O 8.0000 0 15.999 0.0 0.0 0.0\n 1 O 8.0000 0 15.999 2.28 0.0 0.0\n 2 H 0.0000 0 0.000 " \
    "0.0 1.8 0.0\n\n"
#define ORCA_END "   ****ORCA TERMINATED NORMALLY****\n"

static void test_calculations(void) {
    static const char *const cases[][2] = {
        // The last geometry counts, and the charge of the whole.
        {GAUSSIAN_START " Charge = -1 Multiplicity = 1 in supermolecule\n"
                        " Charge =  0 Multiplicity = 2 in fragment 1.\n" GAUSSIAN_OH("3.0")
                            GAUSSIAN_OH("0.97") GAUSSIAN_END,
         "ok,HO,-1,1,1,[OH-],"},
        {GAUSSIAN_START " Charge =  0 Multiplicity = 2\n" GAUSSIAN_OH("0.97") ORIENTATION
         " 1 8 0 0.",
         "unfinished,HO,0,2,1,[OH],,,,,the calculation did not end normally"},
        {GAUSSIAN_START
         " Charge =  0 Multiplicity = 2\n Optimization stopped.\n" GAUSSIAN_OH("0.97"),
         "did not converge"},
        {GAUSSIAN_START " Charge =  0 Multiplicity = 2\n" GAUSSIAN_OH(
             "0.97") " ****** 1 imaginary frequencies (negative Signs) ******\n" GAUSSIAN_END,
         "doubtful,HO,0,2,1,[OH],,the calculation found an imaginary frequency"},
        {GAUSSIAN_START " Error termination\n", "1:1: the output has no whole table"},
        {GAUSSIAN_START GAUSSIAN_OH("*****"), "9:8: expected a coordinate"},
        {ORCA_START ORCA_O2 " Total Charge           Charge          ....    0\n"
                            " Multiplicity           Mult            ....    3\n" ORCA_END,
         "ok,O2,0,3,1,[O][O],"},
        {GAUSSIAN_START " Charge =  0 Multiplicity = 2\n" GAUSSIAN_OH(
             "0.97") " Forces in standard orientation:\n" RULE "\n\n" RULE
                     " 1 8 0.0 0.0 0.0\n 2 1 0.0 0.0 0.0\n" RULE GAUSSIAN_END,
         "ok,HO,0,2,1,[OH],"},
        {ORCA_START "CARTESIAN COORDINATES (A.U.)\n--\nNO\n 0 Ne 10.0 0 20.1 0.0 0.0 0.0\n"
                    " 1 Cl> -0.9 0 0.0 5.0 0.0 0.0\n> coreless ECP center\n\n" ORCA_END,
         "ok,Ne,0,"},
        {"1\n energy: -1.7 gnorm: 0.0092 xtb: 6.7.1\nHe 0 0 0\n",
         "doubtful,He,0,,1,[He],,the gradient"},
        {ORCA_START "|  2> *xyzfile -1 2 o2.xyz\n" ORCA_O2 ORCA_END, "ok,O2,-1,2,1,"}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *path = sv_test_write("job.log", cases[i][0], -1);
        g_auto(SvTestRun) run = sv_test_cli(NULL, "bonds", path, "--report", NULL);
        sv_assert_contains(run.out, cases[i][1]);
    }
}

// Each title comes back from each format, and the molecule with it.
static void test_titles_stay_text(void) {
    static const char *const titles[] = {"M  END",
                                         "@<TRIPOS>ATOM",
                                         "<a&b\">\x01\xef\xbf\xbf\xfc",
                                         "12",
                                         "Lattice=\"1 2\" Properties=x",
                                         "charge=x charge=y"};
    static const char *const names[] = {"é.sdf", "é.mol2", "é.cml", "é.xyz"};
    for (gsize i = 0; i < G_N_ELEMENTS(titles) * G_N_ELEMENTS(names); i++) {
        g_autofree char *text =
            g_strdup_printf(" %s\n\n\n  1  0  0  0  0  0  0  0  0  0999 V2000\n    0.0000    "
                            "0.0000    1.0000 Ne\nM  END\n",
                            titles[i / G_N_ELEMENTS(names)]);
        const char *path = sv_test_path(names[i % G_N_ELEMENTS(names)]);
        g_auto(SvTestRun) written = sv_test_cli(text, "bonds", "-", "-o", path, NULL);
        g_auto(SvTestRun) read = sv_test_cli(NULL, "bonds", path, "--report", NULL);
        sv_assert_contains(read.out, ",ok,Ne,0,");
    }
}

static void test_input_is_not_lost(void) {
    const char *text = WATER "2\n\nO 0 0\n", *path = sv_test_write("own.xyz", text, -1);
    g_auto(SvTestRun) run = sv_test_cli(NULL, "bonds", path, "-o", path, NULL);
    g_autofree char *kept = sv_test_read(path);
    g_assert_cmpstr(kept, ==, text);
    g_assert_cmpint(run.status, ==, 1);
}

static void test_as_people_save_them(void) {
#define NEON                                                                                    \
    "neon\n\n\n  1  0  0  0  0  0  0  0  0  0999 V2000\n    0.0000    0.0000    1.0000 Ne\nM  " \
    "END\n"
    static const char *const cases[][2] = {
        {"2\n\nH \u22120,37 0 0\nH 0.37, 0, 0\n", ",ok,H2,"},
        {NEON "$$$$\n\n \n" NEON, "2,neon,ok,Ne,"},
        {NEON "> <a> \nb \n \n> <solvarium_multiplicity> \n1 \n \n$$$$ \n", ",ok,Ne,0,1,"},
        {"@<TRIPOS>MOLECULE\na\n3 2\n@<TRIPOS>ATOM\n1 O 0 0 0 O\n2 H 1 0 0 H\n3 H 0 1 0 H\n"
         "@<TRIPOS>BOND\n1 1 2 1\n",
         "1 more bonds than it has"}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(SvTestRun) run = sv_test_cli(cases[i][0], "bonds", "-", "--report", NULL);
        sv_assert_contains(run.out, cases[i][1]);
    }
}

static void write_below(const char *name, const char *text) {
    g_autofree char *folder = g_path_get_dirname(sv_test_path(name));
    g_mkdir_with_parents(folder, 0700);
    sv_test_write(name, text, -1);
}

#define HCN "3\n\nC 0 0 0\nN 1.16 0 0\nH -1.07 0 0\n"
#define HNC "3\n\nC 0 0 0\nN 1.17 0 0\nH 2.17 0 0\n"

// The whole job: a folder of runs against their starting geometries.
static void test_triage(void) {
    write_below("runs/m2/xtbopt.xyz", HYDROXYL);
    write_below("runs/m2/.CHRG", "0\r\n");
    write_below("runs/m2/.UHF", " 1\n");
    write_below("runs/m2/xtbopt.log", HYDROXYL);
    write_below("runs/m10/xtbopt.xyz", HNC);
    write_below("runs/m11.xyz", "2\n=SUM(A1)\nCl 0 0 0\nCl 2.55 0 0\n");
    write_below("runs/m12.xyz", "2\n\nO 0 0\n");
    write_below("runs/m13.xyz", WATER);
    write_below("runs/slurm-1.out", "done\n");
    write_below("start/m2.xyz", HYDROXYL);
    write_below("start/m10.xyz", HCN);
    write_below("start/m11.xyz", "2\n\nCl 0 0 0\nCl 2.55 0 0\n");
    const char *runs = sv_test_path("runs"), *start = sv_test_path("start");
    g_auto(SvTestRun) run = sv_test_cli(NULL, "bonds", runs, "--reference", start, NULL);
    g_auto(GStrv) rows = g_strsplit(run.out, "\n", -1);
    g_assert_cmpuint(g_strv_length(rows), ==, 7);
    sv_assert_contains(rows[1], "m2/xtbopt.xyz,1,hydroxyl,ok,HO,0,2,1,[OH],,,,,");
    sv_assert_contains(rows[2], ",changed,CHN,0,,1,");
    sv_assert_contains(rows[2], ",N2-H3,C1-H3,");
    sv_assert_contains(rows[3], "\"'=SUM(A1)\",doubtful,Cl2,");
    sv_assert_contains(rows[3], "nearly bonded Cl1-Cl2 at 2.55");
    sv_assert_contains(rows[4], ",unreadable,");
    sv_assert_contains(rows[5], ",unmatched,");
    sv_assert_contains(run.err, "2 .log or .out files");
    g_assert_cmpint(run.status, ==, 1);
    g_auto(SvTestRun) few = sv_test_cli(NULL, "bonds", sv_test_path("runs/*/xtbopt.xyz"),
                                        "--reference", start, "--problems", "--json", NULL);
    sv_assert_contains(few.out, "\"bonds_made\": \"N2-H3\"");
    g_assert_null(strstr(few.out, "hydroxyl"));
    g_assert_cmpint(few.status, ==, 0);
}

static void test_stated_spin(void) {
    const char *path = sv_test_write("a.xyz", HYDROXYL, -1);
    g_auto(SvTestRun) stated =
        sv_test_cli(NULL, "bonds", path, "--multiplicity", "2", "--format", "smi", NULL);
    g_assert_cmpstr(stated.out, ==, "[OH]\thydroxyl\n");
    sv_test_write(".CHRG", "minus one\n", -1);
    g_auto(SvTestRun) spoilt = sv_test_cli(NULL, "bonds", path, NULL);
    sv_assert_contains(spoilt.err, "the .CHRG beside this file should hold a whole number");
    g_assert_cmpint(spoilt.status, ==, 1);
}

// Frames without names are paired in order, and a lone reference serves them all.
static void test_reference_in_order(void) {
    const char *frames = sv_test_write("after.xyz", HNC HNC, -1);
    g_auto(SvTestRun) paired = sv_test_cli(NULL, "bonds", frames, "--reference",
                                           sv_test_write("before.xyz", HNC HCN, -1), NULL);
    sv_assert_contains(paired.err, "2 records: 1 ok, 1 changed");
    g_auto(SvTestRun) lone =
        sv_test_cli(NULL, "bonds", frames, "--reference", sv_test_write("one.xyz", HCN, -1), NULL);
    sv_assert_contains(lone.err, "2 records: 2 changed");
    g_auto(SvTestRun) lost =
        sv_test_cli(NULL, "bonds", frames, "--reference", sv_test_path("none.xyz"), NULL);
    sv_assert_contains(lost.err, "cannot use the reference");
    g_assert_cmpint(lost.status, ==, 1);
}

// More files than are opened at once, with a long one among them.
static void test_many_files(SvBackend backend) {
    g_autoptr(GString) expected = g_string_new(NULL);
    for (int i = 0; i < 300; i++) {
        g_autoptr(GString) frames = g_string_new(NULL);
        for (int k = 0; k < (i == 150 ? 3000 : 1); k++) {
            g_string_append_printf(frames, "3\n%d-%d\nO 0 0 0\nH 0.96 0 0\nH -0.24 0.93 0\n", i, k);
            g_string_append_printf(expected, "O\t%d-%d\n", i, k);
        }
        g_autofree char *name = g_strdup_printf("all/%d.xyz", i);
        write_below(name, frames->str);
    }
    g_auto(SvTestRun) run =
        sv_test_cli(NULL, "bonds", sv_test_path("all"), "--format", "smi", "--threads", "2",
                    "--backend", backend == SV_BACKEND_GPU ? "gpu" : "cpu", NULL);
    g_assert_true(g_str_equal(run.out, expected->str));
}

int main(int count, char **arguments) {
    sv_test_init(&count, &arguments);
    g_test_add_func("/cli/bonds/batch-goes-on", test_batch_goes_on);
    g_test_add_func("/cli/bonds/charge-and-suffix", test_charge_and_suffix);
    sv_test_add_on_backends("/cli/bonds/streaming", test_streaming);
    g_test_add_func("/cli/bonds/build-and-match", test_build_and_match);
    g_test_add_func("/cli/bonds/matrix-too-large", test_matrix_too_large);
    g_test_add_func("/cli/bonds/calculations", test_calculations);
    g_test_add_func("/cli/bonds/titles-stay-text", test_titles_stay_text);
    g_test_add_func("/cli/bonds/as-people-save-them", test_as_people_save_them);
    g_test_add_func("/cli/bonds/input-is-not-lost", test_input_is_not_lost);
    g_test_add_func("/cli/bonds/triage", test_triage);
    g_test_add_func("/cli/bonds/stated-spin", test_stated_spin);
    g_test_add_func("/cli/bonds/reference-in-order", test_reference_in_order);
    sv_test_add_on_backends("/cli/bonds/many-files", test_many_files);
    return g_test_run();
}
