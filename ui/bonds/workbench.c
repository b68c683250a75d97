// The Molecules workbench: its records, its runs, and what is in sight.
#include "engine/bonds/kekule.h"
#include "engine/core/output.h"
#include "ui/bonds/bench.h"

extern const SvWorkbench sv_bonds_workbench;

static const GPtrArray *document_of(const SvMolBench *bench) {
    return sv_page_document(bench->page);
}

const SvMolecule *sv_mol_bench_record(const SvMolBench *bench) {
    return sv_mol_document_record(document_of(bench),
                                  MIN(bench->record, document_of(bench)->len - 1));
}

SvMolOutcome *sv_mol_bench_outcome_of(const SvMolBench *bench, guint record) {
    return g_hash_table_lookup(bench->outcomes, document_of(bench)->pdata[record]);
}

SvMolOutcome *sv_mol_bench_outcome(const SvMolBench *bench) {
    return sv_mol_bench_outcome_of(bench, MIN(bench->record, document_of(bench)->len - 1));
}

gboolean sv_mol_bench_is_in_report(const SvMolBench *bench) {
    return gtk_widget_get_child_visible(bench->report.view);
}

const SvMolecule *sv_mol_bench_shown(const SvMolBench *bench) {
    const SvMolOutcome *outcome = sv_mol_bench_outcome(bench);
    return bench->preview    ? bench->preview
           : bench->snapshot ? &bench->step
           : outcome         ? outcome->molecule
                             : sv_mol_bench_record(bench);
}

static void free_outcome(gpointer data) {
    SvMolOutcome *outcome = data;
    sv_molecule_free(outcome->molecule);
    g_clear_pointer(&outcome->rings, g_array_unref);
    g_clear_pointer(&outcome->structures, g_ptr_array_unref);
    g_free(outcome->fault);
    g_free(outcome);
}

static guint count_multiple_bonds(const SvBond *bonds, guint32 count) {
    guint multiple = 0;
    for (guint32 i = 0; i < count; i++)
        multiple += bonds[i].order == SV_ORDER_DOUBLE || bonds[i].order == SV_ORDER_TRIPLE;
    return multiple;
}

static guint count_waiting(const SvAtom *atoms, guint32 count) {
    guint waiting = 0;
    for (guint32 i = 0; i < count; i++)
        waiting += (atoms[i].flags & SV_ATOM_WAITING) != 0;
    return waiting;
}

static void show_figures(const SvMolBench *bench) {
    const SvMolecule *molecule = sv_mol_bench_shown(bench);
    const SvMolOutcome *outcome = sv_mol_bench_outcome(bench);
    guint bonds = 0;
    for (guint32 i = 0; i < molecule->bond_count; i++)
        bonds += molecule->bonds[i].order != SV_ORDER_FORBIDDEN;
    sv_page_set_quantity(bench->page, 0, _("atoms"), molecule->atom_count);
    sv_page_set_quantity(bench->page, 1, _("bonds"), bonds);
    sv_page_set_quantity(bench->page, 2, _("double or triple"),
                         count_multiple_bonds(molecule->bonds, molecule->bond_count));
    int charge = sv_molecule_charge(molecule);
    g_autofree char *total = g_strdup_printf("%s%d",
                                             charge > 0   ? "+"
                                             : charge < 0 ? "−"
                                                          : "",
                                             ABS(charge));
    if (bench->snapshot)
        sv_page_set_quantity(bench->page, 3, _("atoms waiting"),
                             count_waiting(molecule->atoms, molecule->atom_count));
    else
        sv_page_set_figure(bench->page, 3, _("total charge"),
                           (outcome ? !outcome->fault : molecule->lists_bonds) ? total : NULL);
}

void sv_mol_bench_refresh(SvMolBench *bench) {
    guint32 atom_count = sv_mol_bench_shown(bench)->atom_count;
    for (guint i = 0; i < bench->selected->len; i++)
        if (g_array_index(bench->selected, guint32, i) >= atom_count)
            g_array_set_size(bench->selected, 0);
    bench->bond_is_selected &= bench->selected->len == 2;
    if (bench->pressed.kind == SV_PART_ATOM && bench->pressed.number >= atom_count)
        bench->pressed.kind = SV_PART_NONE;
    (sv_mol_bench_is_in_report(bench) ? sv_mol_check_show_figures : show_figures)(bench);
    sv_mol_view_refresh(bench);
    sv_mol_panel_refresh(bench);
}

void sv_mol_bench_browse(SvMolBench *bench, int direction) {
    SvMolOutcome *outcome = sv_mol_bench_outcome(bench);
    if (!outcome || !outcome->structures)
        return;
    guint count = outcome->structures->len;
    outcome->structure = (outcome->structure + count + direction) % count;
    sv_kekule_apply(outcome->molecule, outcome->structures->pdata[outcome->structure]);
    bench->snapshot = NULL;
    sv_page_say(bench->page,
                _("Kekulé structure %u: the same atoms and charges, with double bonds moved"),
                outcome->structure + 1);
    sv_mol_bench_refresh(bench);
}

static void tell_outcome(const SvMolBench *bench, const SvMolOutcome *outcome) {
    static const char *const verdicts[] = {"", N_(" No hydrogens are missing."),
                                           N_(" Its missing hydrogens were judged by geometry.")};
    if (outcome->fault) {
        sv_page_set_result(bench->page, SV_RESULT_NO_SOLUTION, outcome->fault);
        return;
    }
    g_autofree char *formula = sv_molecule_formula(outcome->molecule);
    g_autoptr(GString) detail = g_string_new(NULL);
    for (const char *at = formula; *at; at++)
        g_string_append_unichar(detail, g_ascii_isdigit(*at) ? 0x2080 + (*at - '0') : *at);
    guint unpaired = sv_molecule_unpaired(outcome->molecule), resonating = 0;
    for (guint32 i = 0; i < outcome->molecule->bond_count; i++)
        resonating += (outcome->molecule->bonds[i].flags & SV_BOND_RESONATES) != 0;
    if (outcome->rings && outcome->rings->len)
        g_string_append_printf(
            detail, ngettext(", %u aromatic ring", ", %u aromatic rings", outcome->rings->len),
            outcome->rings->len);
    if (unpaired)
        g_string_append_printf(detail, _(", %u unpaired"), unpaired);
    if (outcome->molecule->knows_resonance)
        g_string_append_printf(detail, _(", %u bonds resonate"), resonating);
    g_string_append_printf(
        detail, ".%s", outcome->molecule->verdict ? _(verdicts[outcome->molecule->verdict]) : "");
    sv_page_set_result(bench->page, SV_RESULT_SOLVED, detail->str);
}

static void face_record(SvMolBench *bench) {
    bench->camera = sv_camera_facing(sv_mol_bench_record(bench));
    g_array_set_size(bench->selected, 0);
    sv_canvas_fit(bench->canvas);
}

static gboolean check_is_running(const SvMolBench *bench) {
    return bench->report.is_checking && sv_page_job(bench->page);
}

// The Result row is about all records in the report, and beside the canvas about the one in sight.
// The report keeps no molecules, so one that it has checked is solved again.
static void tell_result(SvMolBench *bench) {
    if (sv_page_job(bench->page))
        return;
    if (sv_mol_bench_is_in_report(bench))
        sv_mol_check_tell(bench);
    else if (sv_mol_bench_outcome(bench))
        tell_outcome(bench, sv_mol_bench_outcome(bench));
    else if (sv_mol_report_review(bench, bench->record) && sv_mol_bench_record(bench)->atom_count)
        sv_page_restart(bench->page, TRUE);
}

void sv_mol_bench_choose_record(SvMolBench *bench, guint record) {
    if (record == bench->record)
        return;
    if (!check_is_running(bench))
        sv_page_reset(bench->page);
    bench->record = record;
    bench->was_flat = sv_mol_bench_record(bench)->is_flat;
    face_record(bench);
    tell_result(bench);
    sv_mol_bench_refresh(bench);
}

static void show_list(const SvMolBench *bench) {
    gboolean is_wanted = document_of(bench)->len > 1 && !sv_mol_bench_is_in_report(bench);
    sv_page_set_list(bench->page, is_wanted ? GTK_WIDGET(bench->report.list) : NULL);
}

static void on_view_shown(SvMolBench *bench) {
    show_list(bench);
    tell_result(bench);
    sv_mol_bench_refresh(bench);
}

static void add_views(SvMolBench *bench) {
    GtkWidget *canvas = sv_mol_view_new(bench), *report = sv_mol_report_new(bench);
    sv_page_add_view(bench->page, _("Canvas"), "sv-ring-symbolic", canvas);
    sv_page_add_view(bench->page, _("Report"), "view-list-symbolic", report);
    sv_page_set_list(bench->page, GTK_WIDGET(bench->report.list));
    if (document_of(bench)->len > 1 && sv_mol_bench_record(bench)->file)
        sv_page_show_view(bench->page, _("Report"));
    g_signal_connect_swapped(canvas, "map", G_CALLBACK(on_view_shown), bench);
    g_signal_connect_swapped(report, "map", G_CALLBACK(on_view_shown), bench);
}

static gpointer open_bench(SvPage *page) {
    SvMolBench *bench = g_new0(SvMolBench, 1);
    bench->page = page;
    bench->outcomes =
        g_hash_table_new_full(NULL, NULL, (GDestroyNotify)g_bytes_unref, free_outcome);
    bench->selected = g_array_new(FALSE, FALSE, sizeof(guint32));
    add_views(bench);
    sv_mol_panel_add(bench);
    face_record(bench);
    bench->was_flat = sv_mol_bench_record(bench)->is_flat;
    if (!sv_mol_bench_record(bench)->atom_count)
        sv_canvas_choose_tool(bench->canvas, SV_MOL_DRAW);
    return bench;
}

static void close_bench(gpointer self) {
    SvMolBench *bench = self;
    g_hash_table_unref(bench->outcomes);
    g_array_unref(bench->selected);
    sv_mol_rows_clear(&bench->report.rows);
    g_free(bench->report.reference);
    sv_molecule_free(bench->preview);
    g_bytes_unref(bench->frozen);
    g_free(bench);
}

static void document_changed(gpointer self) {
    SvMolBench *bench = self;
    const GPtrArray *document = document_of(bench);
    g_autoptr(GHashTable) before = bench->outcomes;
    bench->outcomes =
        g_hash_table_new_full(NULL, NULL, (GDestroyNotify)g_bytes_unref, free_outcome);
    gpointer key, outcome;
    for (guint i = 0; i < document->len && g_hash_table_size(before); i++)
        if (g_hash_table_steal_extended(before, document->pdata[i], &key, &outcome))
            g_hash_table_insert(bench->outcomes, key, outcome);
    bench->record = MIN(bench->record, document->len - 1);
    bench->snapshot = NULL;
    g_clear_pointer(&bench->preview, sv_molecule_free);
    if (bench->was_flat != sv_mol_bench_record(bench)->is_flat) {
        face_record(bench);
        sv_canvas_choose_tool(bench->canvas, SV_MOL_SELECT);
    }
    bench->was_flat = sv_mol_bench_record(bench)->is_flat;
    show_list(bench);
    sv_mol_report_refresh(bench);
    sv_mol_bench_refresh(bench);
}

static void option_changed(gpointer self, const SvOption *option) {
    sv_mol_bench_refresh(self);
}

static SvJob *start(gpointer self, const SvJobOptions *common, gconstpointer options,
                    GError **error) {
    SvMolBench *bench = self;
    bench->report.is_checking = sv_mol_bench_is_in_report(bench);
    if (bench->report.is_checking)
        return sv_mol_check_start(bench, common, options);
    if (!sv_mol_bench_record(bench)->atom_count) {
        sv_error_set(error, SV_ERROR_INPUT, (SvPlace){}, _("Draw or build a molecule first."));
        return NULL;
    }
    g_hash_table_remove(bench->outcomes, document_of(bench)->pdata[bench->record]);
    return sv_job_new(&sv_bonds_solver, sv_molecule_copy(sv_mol_bench_record(bench)),
                      (GDestroyNotify)sv_molecule_free, common, options);
}

static void describe(gpointer self, SvRecipe *recipe) {
    SvMolBench *bench = self;
    if (bench->report.is_checking)
        sv_mol_check_describe(bench, recipe);
    else if (document_of(bench)->len > 1)
        recipe->part = sv_mol_document_of(sv_molecule_copy(sv_mol_bench_record(bench)));
}

static void show(gpointer self, GBytes *bytes) {
    SvMolBench *bench = self;
    const SvBondsSnapshot *snapshot = bytes ? g_bytes_get_data(bytes, NULL) : NULL;
    bench->snapshot = snapshot && snapshot->atom_count ? snapshot : NULL;
    if (snapshot)
        sv_page_say(bench->page, "%s", snapshot->sentence);
    if (bench->snapshot) {
        const SvMolecule *record = sv_mol_bench_record(bench);
        bench->step = (SvMolecule){(SvAtom *)snapshot->atoms,
                                   sv_bonds_snapshot_bonds(snapshot),
                                   NULL,
                                   snapshot->atom_count,
                                   snapshot->bond_count,
                                   .is_flat = record->is_flat};
        memcpy(bench->step.lattice, record->lattice, sizeof record->lattice);
        memcpy(bench->step.periodic, record->periodic, sizeof record->periodic);
    }
    sv_mol_bench_refresh(bench);
}

static void finish(gpointer self, SvJob *job) {
    SvMolBench *bench = self;
    if (bench->report.is_checking) {
        sv_mol_check_tell(bench);
        sv_mol_report_refresh(bench);
        sv_mol_bench_refresh(bench);
        return;
    }
    const SvBondsAnswer *answer = sv_job_answer(job);
    if (!answer || sv_job_outcome(job) != SV_OUTCOME_DONE)
        return;
    SvMolOutcome *outcome = g_new(SvMolOutcome, 1);
    *outcome = (SvMolOutcome){sv_molecule_copy(answer->molecule),
                              .has_all_structures = answer->has_all_structures};
    if (answer->fault) {
        outcome->fault = g_strconcat(answer->fault->message, ".", NULL);
        *outcome->fault = g_ascii_toupper(*outcome->fault);
    } else {
        outcome->structures = g_ptr_array_ref(answer->structures);
        outcome->rings = g_array_ref(answer->rings);
    }
    g_hash_table_insert(bench->outcomes, g_bytes_ref(document_of(bench)->pdata[bench->record]),
                        outcome);
    sv_table_redraw(bench->report.list);
    tell_outcome(bench, outcome);
    sv_mol_bench_refresh(bench);
}

const SvWorkbench sv_bonds_workbench = {
    .id = "bonds",
    .title = N_("Molecules"),
    .summary = N_("Bonds, orders and charges from coordinates"),
    .explanation =
        N_("Atoms that are near enough are <b>bonded</b>. Many then still need a double "
           "bond, and each double bond serves two: "
           "placing them is a <b>matching</b>.\n\n<b>Blossom</b> pairs atoms greedily, "
           "then mends each gap along a path on which single and "
           "double bonds swap. <b>Rabin–Vazirani</b> inverts a matrix of random numbers, "
           "whose entries tell which bonds can be double.\n\n"
           "Atoms that are left over become ions or radicals, whichever is likeliest.\n\n"
           "Select a bond and press <b>1</b>, <b>2</b> or <b>3</b> to pin its order, "
           "<b>X</b> to forbid it or <b>0</b> to free it. "
           "On an atom, a letter sets the element, <b>+</b> and <b>−</b> pin the charge, "
           "<b>Enter</b> adds a neighbour and <b>R</b> a ring."),
    .examples = sv_mol_examples,
    .draw_card = sv_mol_draw_card,
    .recognises = sv_mol_document_recognises,
    .read = sv_mol_document_read,
    .read_beside = sv_mol_document_read_beside,
    .comes_in_bulk = sv_mol_document_comes_in_bulk,
    .read_bulk = sv_mol_document_read_bulk,
    .write = sv_mol_document_write,
    .create = sv_mol_document_create,
    .free_document = (GDestroyNotify)g_ptr_array_unref,
    .suffix = ".sdf",
    .loses_nothing = sv_mol_document_loses_nothing,
    .source_language = sv_mol_document_language,
    .options = &sv_bonds_option_table,
    .pace = 0,
    .open = open_bench,
    .close = close_bench,
    .document_changed = document_changed,
    .option_changed = option_changed,
    .start = start,
    .describe = describe,
    .show = show,
    .take_result = sv_mol_check_take_result,
    .finish = finish,
    .exports = sv_mol_exports,
};
