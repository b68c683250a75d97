#include "tests/ui/harness.h"
#include "ui/bonds/bench.h"

static SvMolBench *bench(void) {
    return sv_page_self(sv_ui_page());
}

static const SvMolecule *shown(void) {
    return sv_mol_bench_shown(bench());
}

static void wait_for(SvResult result) {
    SV_UI_WAIT(sv_page_result(sv_ui_page()) == result);
}

static void open_example(const char *title) {
    sv_ui_click(title);
    SV_UI_WAIT(sv_ui_page());
}

static void run_at_full_speed(void) {
    sv_page_set_pace(sv_ui_page(), 0);
    sv_ui_click("Run");
    wait_for(SV_RESULT_SOLVED);
}

static guint64 double_bonds(const SvMolecule *molecule) {
    guint64 set = 0;
    for (guint32 i = 0; i < molecule->bond_count; i++)
        set |= (guint64)(molecule->bonds[i].order == SV_ORDER_DOUBLE) << i;
    return set;
}

static SvVector place_of(guint32 atom) {
    return sv_camera_project(&bench()->camera, shown()->atoms[atom].position);
}

static void click_bond(guint32 bond) {
    SvVector both = sv_vector_add(place_of(shown()->bonds[bond].atoms[0]),
                                  place_of(shown()->bonds[bond].atoms[1]));
    sv_ui_click_at("Molecule", both.x / 2, both.y / 2, 1, 1);
}

static void click_atom(guint32 atom) {
    sv_ui_click_at("Molecule", place_of(atom).x, place_of(atom).y, 1, 1);
}

static SvMolecule *read_back(const char *path) {
    g_autofree char *text = sv_test_read(path);
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
    g_autoptr(GPtrArray) molecules = sv_molecules_read(bytes, path, NULL);
    return g_ptr_array_steal_index(molecules, 0);
}

static void test_naphthalene(void) {
    sv_ui_click("New Molecules");
    sv_ui_click("Draw Rings");
    sv_ui_click_at("Molecule", -60, 0, 1, 1);
    click_bond(4);
    g_assert_cmpuint(shown()->atom_count, ==, 10);
    run_at_full_speed();
    guint64 before = double_bonds(shown());
    g_assert_cmpint(__builtin_popcountll(before), ==, 5);
    g_assert_cmpstr(sv_ui_text("Structure Number"), ==, "1 of 3");
    sv_ui_click("Next Structure");
    g_assert_cmpuint(double_bonds(shown()), !=, before);
    sv_ui_click("Previous Structure");

    guint32 single = __builtin_ctzll(~before);
    sv_ui_click("Select and Turn");
    click_bond(single);
    sv_ui_keys("2");
    SV_UI_WAIT(sv_mol_bench_outcome(bench()));
    guint64 after = double_bonds(shown());
    g_assert_cmpint(__builtin_popcountll(after), ==, 5);
    g_assert_true(after >> single & 1);
    g_assert_cmpint(__builtin_popcountll(after & ~before), >=, 3);

    sv_ui_click("Add H");
    SV_UI_WAIT(sv_mol_bench_outcome(bench()) && shown()->atom_count == 18);
    const char *path = sv_test_path("naphthalene.sdf");
    sv_ui_keys("ctrl+s");
    sv_ui_choose_file(path);
    SV_UI_WAIT(!sv_page_is_modified(sv_ui_page()));
    g_autoptr(SvMolecule) saved = read_back(path);
    g_assert_true(saved->is_flat && saved->bonds[single].flags & SV_BOND_PINNED);
}

static void test_drawing_by_hand(void) {
    sv_ui_click("New Molecules");
    sv_ui_drag("Molecule", -80, 0, -20, -35);
    sv_ui_drag("Molecule", place_of(1).x, place_of(1).y, place_of(1).x + 50, place_of(1).y + 30);
    sv_ui_click("Select and Turn");
    click_atom(1);
    sv_ui_keys("Return o");
    click_atom(2);
    sv_ui_keys("o minus");
    SvVector start = place_of(0);
    sv_ui_drag("Molecule", start.x, start.y, start.x - 90, start.y + 60);
    g_assert_cmpfloat(place_of(0).x, <, start.x - 80);
    sv_ui_click("Tidy");
    g_assert_cmpfloat_with_epsilon(
        sv_vector_length(sv_molecule_bond_vector(shown(), &shown()->bonds[0], 0)), 1.4, 0.03);
    run_at_full_speed();
    const char *path = sv_test_path("acetate.smi");
    sv_ui_export("Molecule as SMILES", NULL, path);
    g_autofree char *smiles = sv_test_read(path);
    g_assert_cmpstr(smiles, ==, "CC([O-])=O\n");
    click_atom(0);
    sv_ui_keys("Delete");
    g_assert_cmpuint(shown()->atom_count, ==, 3);
    sv_ui_keys("ctrl+z");
    g_assert_cmpuint(shown()->atom_count, ==, 4);
}

static void test_c60(void) {
    open_example("Buckminsterfullerene");
    sv_page_set_pace(sv_ui_page(), 50);
    sv_ui_click("Step");
    SV_UI_WAIT(bench()->snapshot);
    g_assert_true(shown()->bond_count > 0 && shown()->bond_count < 90);
    sv_ui_click("Run");
    SV_UI_WAIT(strstr(sv_ui_text("Sentence"), "double bond"));
    wait_for(SV_RESULT_SOLVED);
    SvVector before = place_of(0);
    sv_ui_drag("Molecule", -200, -190, -120, -170);
    g_assert_cmpfloat(sv_vector_length(sv_vector_subtract(place_of(0), before)), >, 1);
    const char *path = sv_test_path("c60.sdf");
    sv_ui_export("Molecule as SDF", NULL, path);
    g_autoptr(SvMolecule) molecule = read_back(path);
    guint orders = 0;
    for (guint32 i = 0; i < molecule->bond_count; i++)
        orders += molecule->bonds[i].order;
    g_assert_true(molecule->atom_count == 60 && molecule->bond_count == 90 && orders == 120);
    sv_ui_export("Molecule", "SVG", sv_test_path("c60.svg"));
    sv_ui_click("Back");
    g_assert_nonnull(bench()->snapshot);
}

static void test_nanotube(void) {
    open_example("Nanotube by Rabin–Vazirani");
    sv_page_set_pace(sv_ui_page(), 50);
    sv_ui_click("Run");
    SV_UI_WAIT(bench()->snapshot && bench()->snapshot->number > 65);
    sv_ui_keys("F5");
    sv_ui_idle(300);
    sv_assert_contains(sv_ui_text("Sentence"), "updated the inverse");
    g_assert_cmpuint(bench()->snapshot->matrix_size, ==, 192);
    sv_ui_screenshot("bonds-nanotube", FALSE);
    run_at_full_speed();
    g_assert_true(shown()->knows_resonance);
}

static void test_augmenting_path(void) {
    open_example("Buckminsterfullerene");
    sv_page_set_pace(sv_ui_page(), 100);
    sv_ui_click("Run");
    wait_for(SV_RESULT_SOLVED);
    while (!strstr(sv_ui_text("Sentence"), "augmenting path") && sv_page_can_go_back(sv_ui_page()))
        sv_page_go_back(sv_ui_page());
    guint in_hand = 0;
    for (guint32 i = 0; i < shown()->bond_count; i++)
        in_hand += (shown()->bonds[i].flags & SV_BOND_IN_HAND) != 0;
    g_autofree char *sentence = g_strdup_printf("augmenting path of %u bonds", in_hand);
    sv_assert_contains(sv_ui_text("Sentence"), sentence);
}

static void test_drug(void) {
    open_example("Imatinib");
    run_at_full_speed();
    g_assert_cmpuint(sv_mol_bench_outcome(bench())->rings->len, ==, 4);
    sv_ui_screenshot("bonds-drug", FALSE);
}

// XYZ cannot hold a pin, so the draft is in another format.
static void test_recovery(void) {
    open_example("Imatinib");
    run_at_full_speed();
    click_atom(0);
    sv_ui_keys("l");
    sv_ui_keys("plus");
    sv_ui_idle(2000);
    sv_ui_restart();
    SV_UI_WAIT(sv_ui_page());
    g_assert_cmpuint(shown()->atoms[0].element, ==, SV_CL);
    g_assert_true(shown()->atoms[0].flags & SV_ATOM_PINNED);
    g_assert_cmpint(shown()->total_charge, ==, 0);
}

// Its own bonds are wrong, and its second record has no sound assignment.
static void test_records(void) {
    sv_ui_open(sv_test_write(
        "two.sdf",
        "oxygen\n                    3D\n\n  2  1\n    0.0000    0.0000    0.0000 O\n    1.2100    "
        "0.0000    0.0000 O\n  1  2  1\nM  END\n$$$$\n"
        "clash\n                    3D\n\n  3  0\n    0.0000    0.0000    0.0000 O\n    0.3000    "
        "0.3000    0.0000 N\n    1.6000    0.4000    0.0000 C\nM  END\n$$$$\n",
        -1));
    g_assert_cmpuint(shown()->bonds[0].order, ==, 1);
    run_at_full_speed();
    g_assert_cmpuint(shown()->bonds[0].order, ==, 2);
    sv_ui_click_at("Records", 60, 70, 1, 1);
    g_assert_cmpuint(bench()->record, ==, 1);
    sv_ui_click("Run");
    wait_for(SV_RESULT_NO_SOLUTION);
    sv_assert_contains(sv_mol_bench_outcome(bench())->fault, "O1, N2");
}

static void test_builder(void) {
    sv_ui_click("New Molecules");
    sv_ui_click("Build");
    sv_ui_choose("Shape", "Fullerene");
    sv_ui_click("Build Molecule");
    g_assert_cmpuint(shown()->atom_count, ==, 2160);
    run_at_full_speed();
    g_assert_cmpuint(shown()->bond_count, ==, 3240);
}

static void write_run(const char *name, const char *text) {
    g_autofree char *folder = g_path_get_dirname(sv_test_path(name));
    g_mkdir_with_parents(folder, 0700);
    sv_test_write(name, text, -1);
}

#define HCN "3\n\nC 0 0 0\nN 1.16 0 0\nH -1.07 0 0\n"

// The whole job: open a folder, check it against a reference, find the problems and mend one.
static void test_triage(void) {
    write_run("runs/a.xyz", HCN);
    write_run("runs/b <i>.xyz", "3\n\nC 0 0 0\nN 1.17 0 0\nH 2.17 0.1 0\n");
    write_run("runs/c/xtbopt.xyz", HCN);
    write_run("runs/c/.CHRG", "1\n");
    write_run("runs/c/.UHF", "0\n");
    write_run("runs/d.xyz", "3\n\nC 0 0\n");
    sv_window_open(sv_ui_window(), sv_test_path("runs"), FALSE);
    sv_ui_find("Report Table");
    sv_ui_click("Reference");
    sv_ui_click("A File…");
    sv_ui_choose_file(sv_test_write("start.xyz", HCN, -1));
    wait_for(SV_RESULT_FINISHED);
    sv_ui_click("Problems Only");
    g_assert_cmpstr(sv_ui_text("Record Count"), ==, "3 of 4 records");
    sv_ui_click_at("Report Table", 235, 12, 1, 1);
    sv_ui_export("Report as CSV", NULL, sv_test_path("report.csv"));
    g_autofree char *report = sv_test_read(sv_test_path("report.csv"));
    g_auto(GStrv) rows = g_strsplit(report, "\n", -1);
    g_assert_cmpuint(g_strv_length(rows), ==, 5);
    sv_assert_contains(rows[1], "d.xyz,4,,unreadable,");
    sv_assert_contains(rows[2], "c/xtbopt.xyz,3,,failed,CHN,1,1,");
    sv_assert_contains(rows[3], "N2-H3,C1-H3");

    sv_ui_click_at("Report Table", 100, 84, 1, 2);
    wait_for(SV_RESULT_SOLVED);
    sv_assert_contains(sv_ui_text("Review"), "b <i>.xyz");
    sv_ui_keys("Up");
    wait_for(SV_RESULT_NO_SOLUTION);
    sv_ui_click("Total Charge");
    sv_ui_keys("ctrl+a 0 Return");
    sv_ui_click("Report");
    sv_ui_click("Run");
    SV_UI_WAIT(g_str_equal(sv_ui_text("Record Count"), "2 of 4 records"));
    sv_ui_export("Records Without a Problem as SDF", NULL, sv_test_path("good.sdf"));
    g_autofree char *good = sv_test_read(sv_test_path("good.sdf"));
    sv_assert_contains(good, "<solvarium_file>\nc/xtbopt.xyz");
    g_assert_null(strstr(good, "b <i>"));

    sv_ui_open(sv_test_path("runs/c/xtbopt.xyz"));
    g_assert_cmpint(shown()->total_charge, ==, 1);
}

int main(int count, char **arguments) {
    sv_ui_init(&count, &arguments);
    sv_ui_add_test("/ui/bonds/naphthalene", test_naphthalene);
    sv_ui_add_test("/ui/bonds/drawing-by-hand", test_drawing_by_hand);
    sv_ui_add_test("/ui/bonds/c60", test_c60);
    sv_ui_add_test("/ui/bonds/nanotube", test_nanotube);
    sv_ui_add_test("/ui/bonds/augmenting-path", test_augmenting_path);
    sv_ui_add_test("/ui/bonds/drug", test_drug);
    sv_ui_add_test("/ui/bonds/records", test_records);
    sv_ui_add_test("/ui/bonds/builder", test_builder);
    sv_ui_add_test("/ui/bonds/recovery", test_recovery);
    sv_ui_add_test("/ui/bonds/triage", test_triage);
    return g_test_run();
}
