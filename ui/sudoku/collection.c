// A file of many puzzles, as a list.
#include "ui/sudoku/bench.h"

enum { COLUMN_NAME, COLUMN_RESULT, COLUMNS };

static const char *result_of(const SvSudokuBench *bench, guint index) {
    if (!sv_sudoku_document_entry(sv_bench_document(bench), index)->shape)
        return _("Unreadable");
    switch (bench->outcomes ? bench->outcomes[index].status : SV_SUDOKU_AS_GIVEN) {
    case SV_SUDOKU_UNSOLVED: return _("Unsolved");
    case SV_SUDOKU_UNSOLVABLE: return _("No solution");
    case SV_SUDOKU_SOLVED: return _("Solved");
    case SV_SUDOKU_MULTIPLE: return _("Several");
    case SV_SUDOKU_UNIQUE:
        if (!bench->outcomes[index].is_rated)
            return _("Unique");
        return _(sv_sudoku_levels[sv_technique_level(bench->outcomes[index].rating)].label);
    default: return "";
    }
}

static void append_name(GString *text, const SvSudokuDocument *document, guint index) {
    // Longer numbers leave no room for the count of givens.
    enum { MOST_CHARACTERS = 10, MOST_DESCRIBED = 99 };
    const SvSudokuEntry *entry = sv_sudoku_document_entry(document, index);
    g_string_append_printf(text, "%u  ", index + 1);
    if (entry->label) {
        glong length = MIN(g_utf8_strlen(entry->label, -1), MOST_CHARACTERS);
        g_string_append_len(text, entry->label,
                            g_utf8_offset_to_pointer(entry->label, length) - entry->label);
    } else if (entry->shape && sv_sudoku_document_count(document) <= MOST_DESCRIBED) {
        SvSudokuGame game;
        sv_sudoku_document_game(document, index, &game);
        g_string_append_printf(text, _("(%d givens)"),
                               sv_sudoku_count_filled(entry->shape, game.givens.cells));
    }
}

static void fill_cell(gpointer self, gint64 row, guint column, GString *text) {
    const SvSudokuBench *bench = self;
    // The heading's padding keeps the column's width as the results come.
    if (row == SV_TABLE_HEADING)
        g_string_append(text, column == COLUMN_NAME ? _("Puzzle") : _("Result   "));
    else if (column == COLUMN_NAME)
        append_name(text, sv_bench_document(bench), row);
    else
        g_string_append_printf(text, "%s%s", sv_bench_solution(bench, row) ? "✓ " : "",
                               result_of(bench, row));
}

// A run on one puzzle does not carry over to another.
static void on_selected(gpointer self, gint64 row) {
    SvSudokuBench *bench = self;
    if (bench->task == SV_TASK_SOLVE && row != bench->current)
        sv_page_reset(bench->page);
    sv_bench_show_puzzle(bench, row);
}

void sv_bench_build_collection(SvSudokuBench *bench) {
    static const SvTableSource source = {N_("Puzzles"), fill_cell, on_selected};
    bench->table = sv_table_new(&source, bench);
    bench->collection = g_object_ref_sink(gtk_box_new(GTK_ORIENTATION_VERTICAL, 0));
    gtk_box_append(GTK_BOX(bench->collection), GTK_WIDGET(bench->table));
    gtk_box_append(GTK_BOX(bench->collection),
                   g_object_new(GTK_TYPE_BUTTON, "label", _("Solve All"), "action-name",
                                "page.solve-all", "margin-start", 12, "margin-end", 12,
                                "margin-top", 6, "margin-bottom", 12, NULL));
}

void sv_bench_refresh_collection(SvSudokuBench *bench) {
    guint count = sv_sudoku_document_count(sv_bench_document(bench));
    sv_page_set_list(bench->page, count > 1 ? bench->collection : NULL);
    sv_table_set_size(bench->table, count, COLUMNS);
}
