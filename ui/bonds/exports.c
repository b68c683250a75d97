// The Export menu's molecules. A record that has not been run is solved on the way.
#include "ui/bonds/bench.h"

typedef struct {
    GPtrArray *records;
    SvMolecule *answer; // of the record `answered`, or NULL
    guint answered, first, end;
    SvBondsOptions options;
} Work;

static gpointer prepare_one(gpointer self) {
    const SvMolBench *bench = self;
    const SvMolOutcome *outcome = sv_mol_bench_outcome(bench);
    Work work = {g_ptr_array_ref((GPtrArray *)sv_page_document(bench->page)),
                 outcome && !outcome->fault ? sv_molecule_copy(outcome->molecule) : NULL,
                 bench->record,
                 bench->record,
                 bench->record + 1,
                 *(const SvBondsOptions *)sv_page_options(bench->page)};
    return g_memdup2(&work, sizeof work);
}

static gpointer prepare_all(gpointer self) {
    Work *work = prepare_one(self);
    work->first = 0;
    work->end = work->records->len;
    return work;
}

static void free_work(gpointer data) {
    Work *work = data;
    g_ptr_array_unref(work->records);
    sv_molecule_free(work->answer);
    g_free(work);
}

static gboolean write_records(Work *work, SvChemFormat format, FILE *file, GError **error) {
    fputs(sv_write_opening(format), file);
    for (guint record = work->first; record < work->end; record++) {
        gboolean is_solved = record == work->answered && work->answer;
        g_autoptr(SvMolecule) molecule = sv_molecule_copy(
            is_solved ? work->answer : sv_mol_document_record(work->records, record));
        g_autoptr(GString) text = g_string_new(NULL);
        if ((!is_solved && !sv_perceive(molecule, &(SvPerception){&work->options}, error)) ||
            !sv_write_molecule(molecule, format, SV_RINGS_AS_USUAL, text, error)) {
            g_prefix_error(error, _("Record %u: "), record + 1);
            return FALSE;
        }
        fwrite(text->str, 1, text->len, file);
    }
    fputs(sv_write_closing(format), file);
    return TRUE;
}

#define DEFINE_WRITER(name, format)                                   \
    static gboolean name(gpointer work, FILE *file, GError **error) { \
        return write_records(work, format, file, error);              \
    }

DEFINE_WRITER(write_sdf, SV_CHEM_SDF)
DEFINE_WRITER(write_mol2, SV_CHEM_MOL2)
DEFINE_WRITER(write_cml, SV_CHEM_CML)
DEFINE_WRITER(write_xyz, SV_CHEM_XYZ)
DEFINE_WRITER(write_smiles, SV_CHEM_SMILES)

static gboolean has_atoms(gpointer self) {
    return sv_mol_bench_record(self)->atom_count > 0;
}

static gboolean is_in_space(gpointer self) {
    return has_atoms(self) && !sv_mol_bench_record(self)->is_flat;
}

static gboolean has_many(gpointer self) {
    return ((const GPtrArray *)sv_page_document(((SvMolBench *)self)->page))->len > 1;
}

const SvExport sv_mol_exports[] = {
    {N_("Molecule as SDF"), ".sdf", has_atoms, write_sdf, prepare_one, free_work},
    {N_("Molecule as MOL2"), ".mol2", has_atoms, write_mol2, prepare_one, free_work},
    {N_("Molecule as CML"), ".cml", has_atoms, write_cml, prepare_one, free_work},
    {N_("Molecule as XYZ"), ".xyz", is_in_space, write_xyz, prepare_one, free_work},
    {N_("Molecule as SMILES"), ".smi", has_atoms, write_smiles, prepare_one, free_work},
    {N_("All Records as SDF"), ".sdf", has_many, write_sdf, prepare_all, free_work},
    {N_("All Records as SMILES"), ".smi", has_many, write_smiles, prepare_all, free_work},
    {NULL},
};
