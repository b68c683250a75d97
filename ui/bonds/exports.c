// The Export menu's molecules and report. A record that has not been run is solved on the way.
#include "ui/bonds/bench.h"

typedef struct {
    GPtrArray *document;
    GArray *records;    // the numbers of those to write
    GPtrArray *reviews; // or NULL
    SvMolecule *answer; // of the record `answered`, or NULL
    guint answered;
    SvBondsOptions options;
} Work;

static Work *new_work(const SvMolBench *bench) {
    const SvMolOutcome *outcome = sv_mol_bench_outcome(bench);
    GPtrArray *reviews = bench->report.rows.reviews;
    Work work = {g_ptr_array_ref((GPtrArray *)sv_page_document(bench->page)),
                 g_array_new(FALSE, FALSE, sizeof(guint)),
                 reviews ? g_ptr_array_ref(reviews) : NULL,
                 outcome && !outcome->fault ? sv_molecule_copy(outcome->molecule) : NULL,
                 bench->record,
                 *(const SvBondsOptions *)sv_page_options(bench->page)};
    return g_memdup2(&work, sizeof work);
}

static gpointer prepare_one(gpointer self) {
    Work *work = new_work(self);
    g_array_append_val(work->records, work->answered);
    return work;
}

static gpointer prepare_all(gpointer self) {
    Work *work = new_work(self);
    for (guint record = 0; record < work->document->len; record++)
        g_array_append_val(work->records, record);
    return work;
}

static gpointer prepare_passed(gpointer self) {
    Work *work = new_work(self);
    for (guint record = 0; record < work->document->len; record++) {
        const SvReview *review = sv_mol_report_review(self, record);
        if (review && review->status == SV_STATUS_OK)
            g_array_append_val(work->records, record);
    }
    return work;
}

// As the table shows them.
static gpointer prepare_rows(gpointer self) {
    const GArray *rows = ((const SvMolBench *)self)->report.rows.records;
    Work *work = new_work(self);
    for (guint i = 0; i < rows->len; i++)
        if (sv_mol_report_review(self, g_array_index(rows, guint, i)))
            g_array_append_val(work->records, g_array_index(rows, guint, i));
    return work;
}

static void free_work(gpointer data) {
    Work *work = data;
    g_ptr_array_unref(work->document);
    g_array_unref(work->records);
    g_clear_pointer(&work->reviews, g_ptr_array_unref);
    sv_molecule_free(work->answer);
    g_free(work);
}

static gboolean write_record(Work *work, guint record, SvChemFormat format, GString *text,
                             GError **error) {
    gboolean is_solved = record == work->answered && work->answer;
    g_autoptr(SvMolecule) molecule =
        sv_molecule_copy(is_solved ? work->answer : sv_mol_document_record(work->document, record));
    if (molecule->unreadable && !molecule->atom_count)
        return sv_fail(error, SV_ERROR_INPUT, "%s", molecule->unreadable);
    return (is_solved || sv_perceive(molecule, &(SvPerception){&work->options}, error)) &&
           sv_write_molecule(molecule, format, SV_RINGS_AS_USUAL, text, error);
}

static gboolean write_records(Work *work, SvChemFormat format, FILE *file, GError **error) {
    g_autoptr(GString) text = g_string_new(NULL);
    fputs(sv_write_opening(format), file);
    for (guint i = 0; i < work->records->len; i++) {
        guint record = g_array_index(work->records, guint, i);
        if (!write_record(work, record, format, g_string_truncate(text, 0), error)) {
            g_prefix_error(error, _("Record %u: "), record + 1);
            return FALSE;
        }
        fwrite(text->str, 1, text->len, file);
    }
    fputs(sv_write_closing(format), file);
    return TRUE;
}

static gboolean write_report(gpointer data, FILE *file, GError **error) {
    const Work *work = data;
    g_autoptr(GString) text = g_string_new(NULL);
    sv_review_append_csv_header(text);
    for (guint i = 0; i < work->records->len; i++)
        sv_review_append_csv(work->reviews->pdata[g_array_index(work->records, guint, i)], text);
    fwrite(text->str, 1, text->len, file);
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

static gboolean is_checked(gpointer self) {
    const SvMolBench *bench = self;
    const SvMolRows *rows = &bench->report.rows;
    return rows->reviews && rows->reviewed == sv_page_document(bench->page) &&
           rows->reviews->len == rows->reviewed->len;
}

const SvExport sv_mol_exports[] = {
    {N_("Molecule as SDF"), ".sdf", has_atoms, write_sdf, prepare_one, free_work},
    {N_("Molecule as MOL2"), ".mol2", has_atoms, write_mol2, prepare_one, free_work},
    {N_("Molecule as CML"), ".cml", has_atoms, write_cml, prepare_one, free_work},
    {N_("Molecule as XYZ"), ".xyz", is_in_space, write_xyz, prepare_one, free_work},
    {N_("Molecule as SMILES"), ".smi", has_atoms, write_smiles, prepare_one, free_work},
    {N_("All Records as SDF"), ".sdf", has_many, write_sdf, prepare_all, free_work},
    {N_("All Records as SMILES"), ".smi", has_many, write_smiles, prepare_all, free_work},
    {N_("Records Without a Problem as SDF"), ".sdf", is_checked, write_sdf, prepare_passed,
     free_work},
    {N_("Report as CSV"), ".csv", is_checked, write_report, prepare_rows, free_work},
    {NULL},
};
