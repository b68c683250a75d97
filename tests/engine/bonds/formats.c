// Readers, writers and periodic cells.
#include "tests/engine/bonds/shared.h"

static const char flat_acetate[] =
    "acetate\n          2D\n\n  4  3  0  0  0  0  0  0  0  0999 V2000\n"
    "    0.0000    0.0000    0.0000 C   0  0\n    1.0000    0.0000    0.0000 C   0  0\n"
    "    1.5000    1.0000    0.0000 O   0  0\n    1.5000   -1.0000    0.0000 O   0  5\n"
    "  1  2  1\n  2  3  2\n  2  4  1\nM  ISO  1   1  13\nM  END\n> <price>\n3\n> 2\n\n$$$$\n";

static void test_round_trips(void) {
    for (const char *const *shape = (const char *const[]){"ring:5", "tube:8,3,120", NULL}; *shape;
         shape++) {
        g_autoptr(SvMolecule) molecule = build_shape(*shape);
        sv_molecule_set_title(molecule, "$$$$ <a> & \"b\"", 14);
        perceive(molecule);
        for (SvChemFormat format = SV_CHEM_SDF; format <= SV_CHEM_CML; format++) {
            g_autofree char *text = write_text(molecule, format);
            g_autoptr(SvMolecule) copy = read_text(text, "-");
            g_assert_true(g_str_has_prefix(copy->title, molecule->title));
            g_assert_cmpuint(copy->bond_count, ==,
                             format == SV_CHEM_XYZ ? 0 : molecule->bond_count);
            g_assert_cmpfloat_with_epsilon(copy->atoms[3].position.y, molecule->atoms[3].position.y,
                                           6e-5);
            perceive(copy);
            g_assert_cmpuint(count_order(copy, 2), ==, count_order(molecule, 2));
            g_assert_cmpint(sv_molecule_charge(copy), ==, sv_molecule_charge(molecule));
        }
    }
}

static void test_drawing(void) {
    g_autoptr(SvMolecule) molecule = read_text(flat_acetate, "a.sdf");
    molecule->bonds[1].flags = SV_BOND_PINNED;
    sv_molecule_add_bond(molecule, 2, 3, SV_ORDER_FORBIDDEN)->flags = SV_BOND_PINNED;
    perceive(molecule);
    g_autofree char *smiles = write_text(molecule, SV_CHEM_SMILES),
                    *sdf = write_text(molecule, SV_CHEM_SDF);
    sv_assert_contains(smiles, "[13CH3]");
    sv_assert_contains(sdf, "M  CHG  1   4  -1\n");
    sv_assert_contains(sdf, "> <price>\n3\n> 2\n\n");
    g_autoptr(SvMolecule) copy = read_text(sdf, "a.sdf");
    g_autofree char *again = write_text(copy, SV_CHEM_SDF);
    g_assert_cmpstr(again, ==, sdf);
    g_assert_cmpuint(count_order(copy, SV_ORDER_FORBIDDEN), ==, 1);
}

static void test_water_in_many_forms(void) {
    static const char *const texts[] = {
        "\xef\xbb\xbf"
        "3\r\n\r\no\t0 0 0 7\r\n1 9.6E-1 0 0\r\nH2 -0.24 0.93D0 0\r\n\r\n",
        "4\nProperties=id:I:1:pos:R:3:species:S:1 Lattice='5 0 0 0 5 0 0 0 5'\n1 0 0 0 O\n2 10.96 "
        "0 0 H\n3 4.76 -4.07 0 H\n4 5 0 5 O\n",
        "HETATM    1  O  AHOH A   1       0.000   0.000   0.000\nHETATM    2  O  BHOH A   1       "
        "0.100   0.000   0.000\n"
        "HETATM    3 HO11 HOH A   1       0.960   0.000   0.000\nHETATM    4 2H   HOH A   1      "
        "-0.240   0.930   0.000\nEND\n",
        "@<TRIPOS>MOLECULE\nw\n3 0\nSMALL\n@<TRIPOS>ATOM\n5 O 0 0 0 os\n7 H 0.96 0 0 ho\n9 H -0.24 "
        "0.93 0 H\n",
        "<molecule><atomArray atomID='a b c' elementType='O H H' x3='0 0.96 -0.24' y3='0 0 0.93' "
        "z3='0 0 0'/></molecule>",
        "\n\n\n  0  0  0     0  0            999 V3000\nM  V30 BEGIN CTAB\nM  V30 COUNTS 3 1 0 0 "
        "0\nM  V30 BEGIN ATOM\nM  V30 4 O 0 0 0 0\n"
        "M  V30 9 H 0.96 -\nM  V30 0 0 0\nM  V30 2 H -0.24 0.93 0.01 0\nM  V30 END ATOM\nM  V30 "
        "BEGIN BOND\nM  V30 1 1 4 9\nM  V30 END BOND\nM  V30 END CTAB\nM  END\n"};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(SvMolecule) molecule = read_text(texts[i], "-");
        perceive(molecule);
        g_autofree char *formula = sv_molecule_formula(molecule);
        g_assert_cmpstr(formula, ==, "H2O");
        g_assert_cmpuint(count_order(molecule, 1), ==, 2);
        g_assert_cmpfloat_with_epsilon(molecule->atoms[1].position.x, 0.96, 1e-9);
    }
}

static void test_smallest_graphene(void) {
    g_autoptr(SvMolecule) molecule = read_text(
        "2\nLattice=\"2.13 -1.23 0 2.13 1.23 0 0 0 0\" pbc=\"T T F\"\nC 0 0 0\nC 1.42 0 0\n",
        "a.xyz");
    perceive(molecule);
    g_assert_cmpuint(count_order(molecule, 1), ==, 2);
    g_assert_cmpuint(count_order(molecule, 2), ==, 1);
    g_autoptr(GString) text = g_string_new(NULL);
    g_assert_false(sv_write_molecule(molecule, SV_CHEM_SDF, SV_RINGS_AS_USUAL, text, NULL));
}

static void test_bad_input(void) {
    static const char *const cases[][3] = {
        {"a.xyz", "1\n\nC 0 x 0\n", "a.xyz:3:5: expected a coordinate"},
        {"a.xyz", "2\n\nC 0 0 0\n", "a.xyz:1:1: the frame announces 2 atoms"},
        {"a.xyz", "1\n\nQq 0 0 0\n", "a.xyz:3:1: expected an element"},
        {"a.xyz", "1\nLattice=\"1 0 0 2 0 0 0 0 1\"\nC 0 0 0\n", "one angstrom thick"},
        {"a.xyz", "1\ncharge=0.5\nC 0 0 0\n", "whole total charge"},
        {"a.mol", "\n\n\n  1  0\n    0.0000    0.0000    0.0000 R#\nM  END\n", "not supported"},
        {"a.cml", "<molecule>\n<atomArray><atom elementType='Xx'/></atomArray></molecule>",
         "a.cml:2:1: expected an elementType"},
        {"a.txt", "hello\n", "not an XYZ"},
        {"a.sdf", "", "no molecule"}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(GBytes) bytes = g_bytes_new_static(cases[i][1], strlen(cases[i][1]));
        g_assert_null(sv_molecules_read(bytes, cases[i][0], &error));
        g_autofree char *message = sv_error_describe(error, cases[i][0]);
        sv_assert_contains(message, cases[i][2]);
    }
}

static void test_every_truncation(void) {
    g_autoptr(SvMolecule) molecule = read_text(flat_acetate, "a.sdf");
    for (SvChemFormat format = SV_CHEM_SDF; format <= SV_CHEM_CML; format++) {
        g_autofree char *text = write_text(molecule, format);
        for (gsize length = 0; text[length]; length++) {
            g_autoptr(GError) error = NULL;
            g_autoptr(GBytes) bytes = g_bytes_new(text, length);
            g_autoptr(GPtrArray) read = sv_molecules_read(bytes, "-", &error);
            g_assert_true(error || ((SvMolecule *)read->pdata[0])->atom_count == 4);
        }
    }
}

void add_format_tests(void) {
    g_test_add_func("/bonds/round-trips", test_round_trips);
    g_test_add_func("/bonds/drawing", test_drawing);
    g_test_add_func("/bonds/water-in-many-forms", test_water_in_many_forms);
    g_test_add_func("/bonds/smallest-graphene", test_smallest_graphene);
    g_test_add_func("/bonds/bad-input", test_bad_input);
    g_test_add_func("/bonds/every-truncation", test_every_truncation);
}
