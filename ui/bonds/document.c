#include "ui/bonds/document.h"

#include "kernels/runtime/cpu.h"

#include <glib/gi18n.h>

GBytes *sv_mol_record_new(SvMolecule *molecule) {
    return g_bytes_new_with_free_func(molecule, sizeof *molecule, (GDestroyNotify)sv_molecule_free,
                                      molecule);
}

static GPtrArray *new_document(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
}

GPtrArray *sv_mol_document_of(SvMolecule *molecule) {
    GPtrArray *document = new_document();
    g_ptr_array_add(document, sv_mol_record_new(molecule));
    return document;
}

GPtrArray *sv_mol_document_with(const GPtrArray *document, guint record, SvMolecule *molecule) {
    GPtrArray *changed = new_document();
    for (guint i = 0; i < document->len; i++)
        g_ptr_array_add(changed, i == record ? sv_mol_record_new(molecule)
                                             : g_bytes_ref(document->pdata[i]));
    return changed;
}

gboolean sv_mol_document_recognises(const char *name, GBytes *bytes) {
    SvChemFormat named = sv_chem_format_of_name(name);
    const char *text = g_bytes_get_data(bytes, NULL);
    SvSpan whole = {text, text + g_bytes_get_size(bytes)};
    SvChemFormat seen = sv_chem_format_of_text(whole);
    if (named <= SV_CHEM_CML || named == SV_CHEM_PDB)
        return TRUE;
    // Other kinds of file also start with a number.
    g_autoptr(GPtrArray) molecules =
        seen == SV_CHEM_XYZ ? sv_molecules_read(bytes, name, NULL) : NULL;
    return seen == SV_CHEM_XYZ ? molecules && ((SvMolecule *)molecules->pdata[0])->atom_count
                               : seen != SV_CHEM_UNKNOWN;
}

static GPtrArray *take_molecules(GPtrArray *molecules) {
    GPtrArray *document = new_document();
    for (guint i = 0; i < molecules->len; i++)
        g_ptr_array_add(document, sv_mol_record_new(g_steal_pointer(&molecules->pdata[i])));
    return document;
}

gpointer sv_mol_document_read(const char *name, GBytes *bytes, GError **error) {
    g_autoptr(GPtrArray) molecules = sv_molecules_read_leniently(bytes, name, error);
    return molecules ? take_molecules(molecules) : NULL;
}

gboolean sv_mol_document_read_beside(const char *path, gpointer document, GError **error) {
    const GPtrArray *records = document;
    g_autofree char *folder = g_path_get_dirname(path);
    SvXtbState state;
    if (!sv_xtb_state_read(folder, &state, error))
        return FALSE;
    // Nobody else has seen the document yet.
    for (guint i = 0; i < records->len; i++)
        sv_xtb_state_apply(&state, (SvMolecule *)sv_mol_document_record(records, i));
    return TRUE;
}

gboolean sv_mol_document_comes_in_bulk(const char *path) {
    return sv_chem_file_is_wanted(path) || g_file_test(path, G_FILE_TEST_IS_DIR);
}

// The bytes of the folder that all the files lie in or below, with its slash.
static gsize measure_shared_folder(const GPtrArray *molecules) {
    const char *first = ((const SvMolecule *)molecules->pdata[0])->file;
    gsize length = strlen(first);
    for (guint i = 0; i < molecules->len; i++) {
        const char *file = ((const SvMolecule *)molecules->pdata[i])->file;
        while (length && (first[length - 1] != '/' || strncmp(first, file, length) != 0))
            length--;
    }
    return length;
}

static GPtrArray *read_all_files(char *const *paths, GError **error) {
    g_autoptr(SvFeed) feed = sv_feed_of_files(paths, sv_cpu_count());
    g_autoptr(GPtrArray) molecules =
        g_ptr_array_new_with_free_func((GDestroyNotify)sv_molecule_free);
    gsize atoms = 0;
    SvEntry *entries;
    for (guint count; atoms <= SV_MOST_ATOMS && (count = sv_feed_take_read(feed, &entries));)
        for (guint i = 0; i < count; i++) {
            SvMolecule *molecule = sv_entry_take_molecule(&entries[i]);
            g_ptr_array_add(molecules, molecule);
            atoms += molecule->atom_count;
        }
    const SvMolecule *first = molecules->len ? molecules->pdata[0] : NULL;
    if (atoms > SV_MOST_ATOMS)
        sv_error_set(error, SV_ERROR_LIMIT, (SvPlace){},
                     _("these files hold more than %'d atoms, which is the limit of the window; "
                       "solvarium-cli has none"),
                     SV_MOST_ATOMS);
    else if (!first || (molecules->len == 1 && first->unreadable))
        sv_error_set(error, SV_ERROR_INPUT, (SvPlace){}, "%s",
                     first ? first->unreadable : _("found no file of molecules there"));
    else
        return g_steal_pointer(&molecules);
    return NULL;
}

gpointer sv_mol_document_read_bulk(char *const *paths, GError **error) {
    g_autoptr(GPtrArray) molecules = read_all_files(paths, error);
    if (!molecules)
        return NULL;
    gsize shared = measure_shared_folder(molecules);
    for (guint i = 0; i < molecules->len; i++) {
        char *file = ((SvMolecule *)molecules->pdata[i])->file;
        memmove(file, file + shared, strlen(file + shared) + 1);
    }
    return take_molecules(molecules);
}

static gboolean fits_xyz(const SvMolecule *molecule) {
    gboolean fits = !molecule->bond_count && !molecule->is_flat && !molecule->fields &&
                    !molecule->file && !molecule->ending && !molecule->unreadable;
    for (guint32 i = 0; i < molecule->atom_count; i++)
        fits &= !molecule->atoms[i].flags && !molecule->atoms[i].isotope;
    return fits;
}

// Only SDF holds all that can be drawn and pinned. The other formats are for Export.
GBytes *sv_mol_document_write(const char *name, gconstpointer document, GError **error) {
    const GPtrArray *records = document;
    SvChemFormat format = sv_chem_format_of_name(name);
    format = format == SV_CHEM_UNKNOWN ? SV_CHEM_SDF : format;
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < records->len; i++) {
        SvMolecule *molecule =
            (SvMolecule *)sv_mol_document_record(records, i); // Kekulé output changes nothing
        if (format != SV_CHEM_SDF && !(format == SV_CHEM_XYZ && fits_xyz(molecule))) {
            sv_error_set(error, SV_ERROR_UNSUPPORTED, (SvPlace){},
                         _("only an .sdf file can hold this document's bonds and pins; Export has "
                           "the other formats"));
            return NULL;
        }
        if (!sv_write_molecule(molecule, format, SV_RINGS_KEKULE, text, error))
            return NULL;
    }
    return g_string_free_to_bytes(g_steal_pointer(&text));
}

gpointer sv_mol_document_create(void) {
    SvMolecule *molecule = sv_molecule_new();
    molecule->is_flat = molecule->lists_bonds = TRUE;
    return sv_mol_document_of(molecule);
}

// A molfile has the four decimals that we write, but an XYZ file may have more.
gboolean sv_mol_document_loses_nothing(const char *name, gconstpointer document) {
    const GPtrArray *records = document;
    gboolean is_whole = sv_chem_format_of_name(name) == SV_CHEM_SDF;
    for (guint i = 0; i < records->len && is_whole; i++) {
        const SvMolecule *molecule = sv_mol_document_record(records, i);
        is_whole = !molecule->lost_detail;
        for (guint32 k = 0; k < 3 * molecule->atom_count; k++)
            is_whole &=
                fabs(remainder(molecule->atoms[k / 3].position.axis[k % 3] * 1e4, 1)) < 1e-3;
    }
    return is_whole;
}

const char *sv_mol_document_language(const char *name) {
    return sv_chem_format_of_name(name) == SV_CHEM_SDF ? "" : NULL;
}
