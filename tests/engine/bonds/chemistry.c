// Known substances from their coordinates, and the jobs.
#include "engine/bonds/kekule.h"
#include "engine/bonds/tidy.h"
#include "engine/bonds/watch.h"
#include "engine/core/input.h"
#include "tests/engine/bonds/shared.h"

static const char *const expected_groups[] = {"O=[N+]([O-])c1ccccc1",
                                              "[NH3+][C@@H](C)C(=O)[O-]",
                                              "C=CC#N",
                                              "CS(C)(=O)=O",
                                              "C[S+](C)C",
                                              "O=P([O-])([O-])OC",
                                              "F[B-](F)(F)F",
                                              "[Na+].O=C([O-])C",
                                              "C=C[CH2]",
                                              "CN=[N+]=[N-]",
                                              "C[n+]1ccccc1",
                                              "C\\C=C/C",
                                              "O.[Fe+3]",
                                              "[cH-]1cccc1",
                                              "O=c1n(C)c(=O)n(C)c2ncn(C)c12",
                                              "O=C(C)Oc1ccccc1C(O)=O",
                                              "ClC(Cl)(Cl)Cl",
                                              "O=[O+][O-]",
                                              "CN(C)[O]"};

static GPtrArray *read_groups(void) {
    g_autoptr(GBytes) bytes =
        sv_input_load(g_test_get_filename(G_TEST_DIST, "data", "bonds", "groups.xyz", NULL), NULL);
    GPtrArray *groups = sv_molecules_read(bytes, "groups.xyz", NULL);
    g_assert_cmpuint(groups->len, ==, G_N_ELEMENTS(expected_groups));
    return groups;
}

static char *smiles_of(SvMolecule *molecule) {
    perceive(molecule);
    return g_strdelimit(write_text(molecule, SV_CHEM_SMILES), "\t\n", '\0');
}

// What does not depend on the resonance form or the order of the atoms.
static char *summary_of(SvMolecule *molecule) {
    perceive(molecule);
    g_autofree char *formula = sv_molecule_formula(molecule);
    int charged = 0;
    for (guint32 i = 0; i < molecule->atom_count; i++)
        charged += ABS(molecule->atoms[i].charge) * molecule->atoms[i].element +
                   100 * molecule->atoms[i].unpaired;
    return g_strdup_printf("%s %d %d %u %u", formula, sv_molecule_charge(molecule), charged,
                           count_order(molecule, 2), count_order(molecule, 3));
}

static void test_groups(void) {
    g_autoptr(GPtrArray) groups = read_groups();
    for (guint i = 0; i < groups->len; i++) {
        g_autofree char *smiles = smiles_of(groups->pdata[i]);
        g_assert_cmpstr(smiles, ==, expected_groups[i]);
    }
}

static void test_shuffled_without_charge(void) {
    g_autoptr(GPtrArray) groups = read_groups();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint i = 0; i < groups->len; i++) {
        g_autoptr(SvMolecule) shuffled = sv_molecule_copy(groups->pdata[i]);
        shuffled->has_total_charge = g_str_has_prefix(shuffled->title, "iron");
        for (guint32 k = 1; k < shuffled->atom_count; k++) {
            SvAtom *other = &shuffled->atoms[g_rand_int_range(random, 0, (int)k + 1)],
                   moved = *other;
            *other = shuffled->atoms[k];
            shuffled->atoms[k] = moved;
        }
        g_autofree char *one = summary_of(groups->pdata[i]), *other = summary_of(shuffled);
        g_assert_cmpstr(one, ==, other);
    }
}

static void test_stripped(void) {
    g_autoptr(GPtrArray) groups = read_groups();
    for (const int *i = (const int[]){0, 2, 3, 10, 11, 14, 15, 16, -1}; *i >= 0; i++) {
        SvMolecule *whole = groups->pdata[*i];
        g_autoptr(SvMolecule) stripped = sv_molecule_copy(whole);
        g_autofree guint8 *marks = g_new(guint8, whole->atom_count);
        for (guint32 k = 0; k < whole->atom_count; k++)
            marks[k] = whole->atoms[k].element == SV_H;
        sv_molecule_remove_atoms(stripped, marks);
        g_autofree char *one = summary_of(whole), *other = summary_of(stripped);
        g_assert_cmpstr(one, ==, other);
        g_assert_cmpint(stripped->verdict, ==,
                        stripped->atom_count < whole->atom_count ? SV_HYDROGENS_STRIPPED
                                                                 : SV_HYDROGENS_COMPLETE);
        sv_add_hydrogens(stripped);
        g_autofree char *again = summary_of(stripped);
        g_assert_cmpstr(again, ==, one);
    }
}

static void test_shapes(void) {
    static const struct {
        const char *shape, *formula;
        guint doubles, structures;
    } cases[] = {{"ring:6", "C6H6", 3, 2},         {"flake:2,1", "C10H8", 5, 3},
                 {"flake:3,3", "C30H14", 15, 20},  {"hexagon:2", "C24H12", 12, 20},
                 {"fullerene:1,0", "C20", 10, 36}, {"fullerene:1,1", "C60", 30, 12500},
                 {"fullerene:9,2", "C2060", 1030}, {"triangle:3", "C22H12", 10},
                 {"tube:5,5,12.2", "C100H20", 50}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(SvMolecule) molecule = build_shape(cases[i].shape);
        perceive(molecule);
        g_autofree char *formula = sv_molecule_formula(molecule);
        g_assert_cmpstr(formula, ==, cases[i].formula);
        g_assert_cmpuint(count_order(molecule, 2), ==, cases[i].doubles);
        g_assert_cmpint(sv_molecule_charge(molecule), ==, 0);
        gboolean is_all;
        g_autoptr(GPtrArray) structures =
            sv_kekule_list(molecule, MAX(cases[i].structures, 1), &(SvMatchContext){}, &is_all);
        g_assert_true(!cases[i].structures || (is_all && structures->len == cases[i].structures));
    }
}

static void test_highly_charged_cage(void) {
    g_autoptr(SvMolecule) molecule = build_shape("fullerene:2,2");
    molecule->has_total_charge = TRUE;
    molecule->total_charge = -20;
    perceive(molecule);
    g_assert_cmpuint(count_order(molecule, 2), ==, 110);
}

static void test_pins(void) {
    g_autoptr(SvMolecule) molecule = build_shape("ring:6");
    sv_molecule_add_bond(molecule, 1, 2, SV_ORDER_DOUBLE)->flags = SV_BOND_PINNED;
    g_autofree char *benzene = smiles_of(molecule);
    g_assert_cmpstr(benzene, ==, "c1ccccc1");
    g_assert_cmpuint(molecule->bonds[0].order, ==, 2);
    molecule->bonds[0].order = SV_ORDER_FORBIDDEN;
    molecule->atoms[1].flags = SV_ATOM_PINNED;
    molecule->atoms[1].charge = -1;
    g_autofree char *opened = smiles_of(molecule);
    g_assert_null(strchr(opened, '1'));
    g_assert_true(molecule->atoms[1].charge == -1);
}

static void test_faults(void) {
    static const char *const cases[][2] = {
        {"6\n\nC 0 0 0\nH 1.1 0 0\nH -1.1 0 0\nH 0 1.1 0\nH 0 -1.1 0\nH 0 0 1.1\n",
         "too many neighbours: C1"},
        {"3\n\nO 0 0 0\nH 1 0 0\nO 0 0 0.1\n", "overlap: O1, O3"},
        {"6\nethane less two hydrogens\nC 0 0 0\nC 1.53 0 0\nH -.37 1.02 0\nH -.37 -.51 .88\nH 1.9 "
         "-1.02 0\nH 1.9 .51 -.88\n",
         "have theirs: C1, C2"},
        {"5\ncharge=1\nC 0 0 0\nH .63 .63 .63\nH -.63 -.63 .63\nH -.63 .63 -.63\nH .63 -.63 -.63\n",
         "total charge 1"},
        {"2\ncharge=0 multiplicity=1\nO 0 0 0\nH .97 0 0\n", "an odd number of electrons"},
        {"2\ncharge=0 multiplicity=3\nH 0 0 0\nH .74 0 0\n", "with the multiplicity 3"}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(SvMolecule) molecule = read_text(cases[i][0], "a.xyz");
        g_autoptr(GError) error = NULL;
        g_assert_false(sv_perceive(molecule, &(SvPerception){&(SvBondsOptions){}}, &error));
        sv_assert_contains(error->message, cases[i][1]);
    }
}

static void expect_smiles(const char *const (*cases)[2], gsize count) {
    for (gsize i = 0; i < count; i++) {
        g_autoptr(SvMolecule) molecule = read_text(cases[i][0], "a.xyz");
        g_autofree char *smiles = smiles_of(molecule);
        g_assert_cmpstr(smiles, ==, cases[i][1]);
    }
}

// The lengths and angles are those measured in the gas phase.
static void test_small_radicals(void) {
    static const char *const cases[][2] = {
        {"2\n\nN 0 0 0\nO 1.15 0 0\n", "[N]=O"},
        {"2\n\nN 0 0 0\nO 1.26 0 0\n", "[N-]=O"},
        {"2\n\nN 0 0 0\nO 1.06 0 0\n", "N#[O+]"},
        {"2\ncharge=-1\nN 0 0 0\nO 1.15 0 0\n", "[N-]=O"},
        {"3\n\nN 0 0 0\nO 1.099 .465 0\nO -1.099 .465 0\n", "O=N[O]"},
        {"3\n\nN 0 0 0\nO 1.06 .67 0\nO -1.06 .67 0\n", "O=N[O-]"},
        {"3\n\nN 0 0 0\nO 1.12 0 0\nO -1.12 0 0\n", "O=[N+]=O"},
        {"3\n\nO 0 0 0\nO 1.33 0 0\nH -.24 .94 0\n", "O[O]"}};
    expect_smiles(cases, G_N_ELEMENTS(cases));
}

#define METHYL "C 0 0 0\nH -.36 1.03 0\nH -.36 -.51 .89\nH -.36 -.51 -.89\n"

static void test_organometals(void) {
    static const char *const cases[][2] = {
        {"6\n\n" METHYL "Hg 2.06 0 0\nCl 4.34 0 0\n", "C[Hg]Cl"},
        {"5\n\n" METHYL "Hg 2.06 0 0\n", "C[Hg+]"},
        {"8\n\n" METHYL "Sn 2.14 0 0\nCl 2.9 -2.2 0\nCl 2.9 1.1 1.9\nH 2.7 .8 -1.4\n",
         "Cl[SnH](Cl)C"},
        {"3\n\nHg 0 0 0\nCl 2.25 0 0\nCl -2.25 0 0\n", "[Cl-].[Cl-].[Hg+2]"}};
    expect_smiles(cases, G_N_ELEMENTS(cases));
}

static void test_multiplicity(void) {
    static const char *const cases[][2] = {
        {"2\nmultiplicity=3\nO 0 0 0\nO 1.21 0 0\n", "[O][O]"},
        {"2\nmultiplicity=1\nO 0 0 0\nO 1.21 0 0\n", "O=O"},
        {"2\nmultiplicity=2\nO 0 0 0\nH .97 0 0\n", "[OH]"},
        {"2\nmultiplicity=1\nO 0 0 0\nH .97 0 0\n", "[OH-]"},
        {"1\nmultiplicity=4\nN 0 0 0\n", "[N]"},
        {"5\ncharge=0 multiplicity=3\n" METHYL "Cl 3.5 0 0\n", "[Cl].[CH3]"},
        {"1\ncharge=3 multiplicity=6\nFe 0 0 0\n", "[Fe+3]"}};
    expect_smiles(cases, G_N_ELEMENTS(cases));
    g_autoptr(SvMolecule) benzene = build_shape("ring:6");
    benzene->multiplicity = 3;
    perceive(benzene);
    g_assert_cmpuint(count_order(benzene, 2), ==, 2);
    g_autofree char *saved = write_text(benzene, SV_CHEM_SDF);
    g_autoptr(SvMolecule) again = read_text(saved, "a.sdf");
    g_assert_cmpint(again->multiplicity, ==, 3);
}

static SvJob *new_job(const char *shape, SvBondsMethod method, SvBackend backend) {
    SvJobOptions common = sv_test_job_options(backend);
    return sv_job_new(&sv_bonds_solver, build_shape(shape), (GDestroyNotify)sv_molecule_free,
                      &common, &(SvBondsOptions){method});
}

static char *answer_of(SvJob *job) {
    g_ptr_array_unref(sv_test_run_job(job));
    return write_text(((const SvBondsAnswer *)sv_job_answer(job))->molecule, SV_CHEM_SDF);
}

static void test_steps_change_nothing(SvBackend backend) {
    for (SvBondsMethod method = 0; method <= SV_BONDS_METHOD_TUTTE; method++) {
        g_autoptr(SvJob) fast = new_job("fullerene:2,1", method, SV_BACKEND_CPU);
        g_autoptr(SvJob) paced = new_job("fullerene:2,1", method, backend);
        sv_job_watch(paced);
        sv_job_set_pace(paced, 1e6);
        g_autofree char *one = answer_of(fast), *other = answer_of(paced);
        g_assert_cmpstr(one, ==, other);
        g_autoptr(GBytes) snapshot = sv_job_take_snapshot(paced);
        g_assert_nonnull(snapshot);
        if (backend == SV_BACKEND_GPU)
            sv_test_assert_kernels_ran(paced, method ? "invert" : "neighbours");
    }
}

// Pairs of a group and how many of its bonds resonate.
static void test_resonance(void) {
    g_autoptr(GPtrArray) groups = read_groups();
    for (const int *pair = (const int[]){0, 8, 2, 0, 8, 2, 15, 6, -1}; *pair >= 0; pair += 2) {
        SvMolecule *molecule = groups->pdata[pair[0]];
        g_assert_true(
            sv_perceive(molecule, &(SvPerception){&(SvBondsOptions){SV_BONDS_METHOD_TUTTE}}, NULL));
        int resonating = 0;
        for (guint32 i = 0; i < molecule->bond_count; i++)
            resonating += (molecule->bonds[i].flags & SV_BOND_RESONATES) != 0;
        g_assert_cmpint(resonating, ==, pair[1]);
    }
}

static void test_stop_at_every_step(void) {
    for (int steps = 0; steps < 120; steps += 3) {
        g_autoptr(SvJob) job = new_job("triangle:3", steps % 2, SV_BACKEND_CPU);
        sv_job_watch(job);
        sv_job_pause(job);
        for (int i = 0; i < steps / 3; i++)
            sv_job_step(job);
        sv_job_start(job);
        gboolean had_ended = sv_job_wait(job, 30) == SV_JOB_ENDED;
        sv_job_stop(job);
        g_assert_cmpint(sv_job_wait(job, 30), ==, SV_JOB_ENDED);
        const SvBondsAnswer *answer = sv_job_answer(job);
        g_assert_cmpint(sv_job_outcome(job), ==,
                        answer->structures ? SV_OUTCOME_DONE : SV_OUTCOME_STOPPED);
        g_assert_true(steps > 30 || (!had_ended && !answer->structures));
    }
}

void add_chemistry_tests(void) {
    g_test_add_func("/bonds/groups", test_groups);
    g_test_add_func("/bonds/shuffled-without-charge", test_shuffled_without_charge);
    g_test_add_func("/bonds/stripped", test_stripped);
    g_test_add_func("/bonds/shapes", test_shapes);
    g_test_add_func("/bonds/highly-charged-cage", test_highly_charged_cage);
    g_test_add_func("/bonds/small-radicals", test_small_radicals);
    g_test_add_func("/bonds/organometals", test_organometals);
    g_test_add_func("/bonds/multiplicity", test_multiplicity);
    g_test_add_func("/bonds/pins", test_pins);
    g_test_add_func("/bonds/faults", test_faults);
    g_test_add_func("/bonds/resonance", test_resonance);
    g_test_add_func("/bonds/stop-at-every-step", test_stop_at_every_step);
    sv_test_add_on_backends("/bonds/steps-change-nothing", test_steps_change_nothing);
}
