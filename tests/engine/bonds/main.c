#include "engine/bonds/build.h"
#include "tests/engine/bonds/shared.h"

SvMolecule *read_text(const char *text, const char *name) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
    g_autoptr(GPtrArray) molecules = sv_molecules_read(bytes, name, &error);
    g_assert_no_error(error);
    return g_ptr_array_steal_index(molecules, 0);
}

SvMolecule *build_shape(const char *shape) {
    SvBuildOptions options;
    g_assert_true(sv_build_parse(shape, &options, NULL));
    return sv_build_molecule(&options, NULL);
}

void perceive(SvMolecule *molecule) {
    g_autoptr(GError) error = NULL;
    sv_perceive(molecule, &(SvPerception){&(SvBondsOptions){}}, &error);
    g_assert_no_error(error);
}

char *write_text(SvMolecule *molecule, SvChemFormat format) {
    GString *text = g_string_new(sv_write_opening(format));
    g_assert_true(sv_write_molecule(molecule, format, SV_RINGS_AS_USUAL, text, NULL));
    return g_string_free(g_string_append(text, sv_write_closing(format)), FALSE);
}

guint count_order(const SvMolecule *molecule, guint order) {
    guint count = 0;
    for (guint32 i = 0; i < molecule->bond_count; i++)
        count += molecule->bonds[i].order == order;
    return count;
}

int main(int count, char **arguments) {
    sv_test_init(&count, &arguments);
    add_matching_tests();
    add_chemistry_tests();
    add_format_tests();
    return g_test_run();
}
