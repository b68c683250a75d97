// Cutting a file into records, each of which can then be read on any thread.
#pragma once

#include "engine/bonds/lines.h"
#include "engine/core/xml.h"

typedef enum {
    SV_CHEM_SDF,
    SV_CHEM_XYZ,
    SV_CHEM_MOL2,
    SV_CHEM_CML,
    SV_CHEM_SMILES,
    SV_CHEM_JSON,
    SV_CHEM_PDB, // this and those below are only read
    SV_CHEM_GAUSSIAN,
    SV_CHEM_ORCA,
    SV_CHEM_UNKNOWN
} SvChemFormat;

static inline gboolean sv_chem_format_is_calculation(SvChemFormat format) {
    return format == SV_CHEM_GAUSSIAN || format == SV_CHEM_ORCA;
}

// By the suffix, less that of any compression.
SvChemFormat sv_chem_format_of_name(const char *path);
// By the first lines.
SvChemFormat sv_chem_format_of_text(SvSpan text);

typedef struct {
    SvChemFormat format;
    SvSpan text;
    const SvXml *element; // for CML
    guint line;
    const char *untitled; // the title for a calculation, or a PDB record that has none
} SvRecord;

typedef struct SvRecords SvRecords;

// Streams a file, except CML, which is read whole.
SvRecords *sv_records_open(const char *path, GError **error);
SvRecords *sv_records_from_bytes(GBytes *bytes, const char *name, GError **error);
void sv_records_free(SvRecords *records);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvRecords, sv_records_free)

SvChemFormat sv_records_format(const SvRecords *records);
// Whether the first take will have every record, as of a short file or a calculation.
gboolean sv_records_come_at_once(const SvRecords *records);

// Replaces the SvRecord array with the next records, about `bytes` of them and at least one, which
// last until the next call. It is empty at the end. A file with no record is an error.
gboolean sv_records_take(SvRecords *records, gsize bytes, GArray *taken, GError **error);

SvMolecule *sv_record_read(const SvRecord *record, GError **error);

// Every record of a file in memory, as an array of SvMolecule.
GPtrArray *sv_molecules_read(GBytes *bytes, const char *name, GError **error);

// The same, but in a file of more than ten records a bad one gets a stand-in, so that it does not
// keep the rest from being seen.
GPtrArray *sv_molecules_read_leniently(GBytes *bytes, const char *name, GError **error);

// The readers of each format.
gboolean sv_read_xyz(SvLines *lines, SvMolecule *molecule);
gboolean sv_read_molfile(SvLines *lines, SvMolecule *molecule);
gboolean sv_is_counts_line(const SvLines *lines); // of a molfile
gboolean sv_read_pdb(SvLines *lines, SvMolecule *molecule);
gboolean sv_read_mol2(SvLines *lines, SvMolecule *molecule);
gboolean sv_read_calculation(const SvLines *whole, SvChemFormat format, SvMolecule *molecule);
gboolean sv_read_cml(const SvXml *element, SvMolecule *molecule, GError **error);
// Refuses bonds that a file lists twice, or by the dozen at one atom.
gboolean sv_check_bond_table(const SvAdjacency *graph, guint line, GError **error);
// Nine numbers, and three flags if `flags` is not empty.
gboolean sv_read_lattice(const SvLines *lines, SvSpan numbers, SvSpan flags, SvMolecule *molecule);
