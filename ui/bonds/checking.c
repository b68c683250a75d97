// The run over all records, which fills the report.
#include "ui/bonds/bench.h"

typedef struct {
    SvBondsBatch batch;
    GPtrArray *document; // which keeps the batch's molecules alive
} Problem;

static void free_problem(gpointer data) {
    Problem *problem = data;
    g_ptr_array_unref(problem->batch.molecules);
    g_free(problem->batch.name);
    g_strfreev(problem->batch.reference);
    g_ptr_array_unref(problem->document);
    g_free(problem);
}

SvJob *sv_mol_check_start(SvMolBench *bench, const SvJobOptions *common, gconstpointer options) {
    SvMolReport *report = &bench->report;
    GPtrArray *document = (GPtrArray *)sv_page_document(bench->page);
    Problem *problem = g_new(Problem, 1);
    *problem = (Problem){
        {.molecules = g_ptr_array_sized_new(document->len),
         .name = g_strdup(sv_page_name(bench->page)),
         .product = SV_BONDS_REVIEWS,
         .reference = report->reference ? g_strdupv((char *[]){report->reference, NULL}) : NULL},
        g_ptr_array_ref(document)};
    for (guint i = 0; i < document->len; i++)
        g_ptr_array_add(problem->batch.molecules, (gpointer)sv_mol_document_record(document, i));
    // What single runs found may have had other options.
    g_hash_table_remove_all(bench->outcomes);
    sv_mol_rows_restart(&report->rows, document);
    memset(report->counts, 0, sizeof report->counts);
    sv_mol_report_refresh(bench);
    return sv_job_new(&sv_bonds_batch_solver, problem, free_problem, common, options);
}

void sv_mol_check_describe(const SvMolBench *bench, SvRecipe *recipe) {
    sv_command_add(recipe->arguments, "--report");
    if (bench->report.reference) {
        sv_command_add(recipe->arguments, "--reference");
        sv_command_add(recipe->arguments, bench->report.reference);
    }
}

void sv_mol_check_show_figures(const SvMolBench *bench) {
    const gsize *counts = bench->report.counts;
    sv_page_set_quantity(bench->page, 0, _("OK"), (double)counts[SV_STATUS_OK]);
    sv_page_set_quantity(bench->page, 1, _("doubtful"),
                         (double)(counts[SV_STATUS_DOUBTFUL] + counts[SV_STATUS_UNMATCHED]));
    sv_page_set_quantity(bench->page, 2, _("changed"), (double)counts[SV_STATUS_CHANGED]);
    sv_page_set_quantity(bench->page, 3, _("failed"),
                         (double)(counts[SV_STATUS_UNFINISHED] + counts[SV_STATUS_FAILED] +
                                  counts[SV_STATUS_UNREADABLE]));
}

void sv_mol_check_take_result(gpointer self, GBytes *result) {
    SvMolBench *bench = self;
    SvMolReport *report = &bench->report;
    GPtrArray *reviews = (GPtrArray *)g_bytes_get_data(result, NULL);
    for (guint i = 0; i < reviews->len; i++) {
        SvReview *review = g_steal_pointer(&reviews->pdata[i]);
        report->counts[review->status]++;
        g_ptr_array_add(report->rows.reviews, review);
    }
    sv_table_redraw(report->table);
    if (sv_mol_bench_is_in_report(bench))
        sv_mol_check_show_figures(bench);
}

void sv_mol_check_tell(const SvMolBench *bench) {
    const SvMolReport *report = &bench->report;
    if (!report->rows.reviews || report->rows.reviewed != sv_page_document(bench->page)) {
        sv_page_say(bench->page, "%s", _("Run checks every record."));
        return;
    }
    guint checked = report->rows.reviews->len;
    g_autoptr(GString) detail = g_string_new(NULL);
    for (int status = 0; status < SV_STATUS_COUNT; status++) {
        g_autofree char *label = g_utf8_strdown(sv_mol_status_label(status), -1);
        if (report->counts[status])
            g_string_append_printf(detail, "%s%'zu %s", detail->len ? ", " : "",
                                   report->counts[status],
                                   status ? label : sv_mol_status_label(status));
    }
    g_string_append(detail, detail->len ? "." : "");
    gboolean is_whole = checked == report->rows.reviewed->len;
    sv_page_set_result(bench->page, is_whole ? SV_RESULT_FINISHED : SV_RESULT_STOPPED, detail->str);
    sv_page_say(bench->page, _("Checked %'u of %'u records. Double-click one to see it."), checked,
                report->rows.reviewed->len);
}
