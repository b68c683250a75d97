// The solving path: every step of a human solution, in the drawer.
#include "ui/sudoku/bench.h"

enum { COLUMN_NUMBER, COLUMN_TECHNIQUE, COLUMN_REASON, COLUMNS };

static const SvSudokuStep *step_at(const SvSudokuBench *bench, gint64 row) {
    return &g_array_index(bench->path, SvSudokuStep, row);
}

static void fill_cell(gpointer self, gint64 row, guint column, GString *text) {
    static const char *const headings[COLUMNS] = {N_("Step"), N_("Technique                "),
                                                  N_("Reason")};
    const SvSudokuBench *bench = self;
    if (row == SV_TABLE_HEADING) {
        g_string_append(text, _(headings[column]));
        return;
    }
    const SvSudokuStep *step = step_at(bench, row);
    int left = step->state.empty_count;
    if (column == COLUMN_NUMBER) {
        g_string_append_printf(text, "%" G_GINT64_FORMAT, row + 1);
    } else if (column == COLUMN_TECHNIQUE) {
        g_string_append(text, left ? sv_technique_name(step->hint.technique) : _("solved"));
    } else if (step->hint.technique != SV_TECHNIQUE_BEYOND) {
        g_autofree char *reason = sv_sudoku_explain_hint(&step->state, &step->hint);
        g_string_append(text, reason);
    } else if (left) {
        g_string_append_printf(text, _("Our techniques end here, with %d cells left."), left);
    } else {
        g_string_append(text, _("Every cell is filled."));
    }
}

static void on_selected(gpointer self, gint64 row) {
    SvSudokuBench *bench = self;
    g_autoptr(GString) reason = g_string_new(NULL);
    sv_coach_drop_hint(bench);
    sv_bench_select(bench, -1);
    bench->shown_step = step_at(bench, row);
    sv_table_select(bench->path_table, row);
    fill_cell(bench, row, COLUMN_REASON, reason);
    sv_page_say(bench->page, _("Step %" PRId64 ". %s"), row + 1, reason->str);
}

// Only while it is in sight, since a large grid has hundreds of steps.
static void find_path(SvSudokuBench *bench) {
    if (!bench->is_path_stale || !gtk_widget_get_mapped(GTK_WIDGET(bench->path_table)))
        return;
    bench->is_path_stale = FALSE;
    if (bench->coach.status != SV_SUDOKU_UNIQUE || !sv_rules_are_classic(&bench->coach.rules))
        return;
    SvSudokuStep step;
    sv_sudoku_state_init(&step.state, bench->coach.givens.shape, bench->coach.givens.cells);
    while (sv_sudoku_find_hint(&step.state, 0, SV_TECHNIQUE_BEYOND, &step.hint)) {
        g_array_append_val(bench->path, step);
        sv_sudoku_apply_hint(&step.state, &step.hint);
    }
    step.hint = (SvHint){SV_TECHNIQUE_BEYOND};
    g_array_append_val(bench->path, step);
    sv_table_set_size(bench->path_table, bench->path->len, COLUMNS);
}

void sv_steps_forget(SvSudokuBench *bench) {
    bench->shown_step = NULL;
    bench->is_path_stale = TRUE;
    g_array_set_size(bench->path, 0);
    sv_table_set_size(bench->path_table, 0, 0);
    find_path(bench);
}

void sv_steps_build(SvSudokuBench *bench) {
    static const SvTableSource source = {N_("Steps"), fill_cell, on_selected};
    bench->path = g_array_new(FALSE, FALSE, sizeof(SvSudokuStep));
    bench->path_table = sv_table_new(&source, bench);
    sv_table_set_placeholder(bench->path_table,
                             _("A solving path needs one solution and the classic rules"));
    g_signal_connect_data(bench->path_table, "map", G_CALLBACK(find_path), bench, NULL,
                          G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    sv_page_add_drawer(bench->page, _("Path"), GTK_WIDGET(bench->path_table));
}
