// A file of many puzzles, as a list.
#include "ui/sudoku/bench.h"

enum { COLUMN_NAME, COLUMN_RESULT, COLUMNS };

static const char *result_of(const SvSudokuBench *bench, guint index) {
    if (!sv_sudoku_document_entry(sv_bench_document(bench), index)->shape)
        return "Unreadable";
    switch (bench->outcomes ? bench->outcomes[index].status : SV_SUDOKU_AS_GIVEN) {
    case SV_SUDOKU_UNSOLVED: return "Unsolved";
    case SV_SUDOKU_UNSOLVABLE: return "No solution";
    case SV_SUDOKU_SOLVED: return "Solved";
    case SV_SUDOKU_MULTIPLE: return "Several";
    case SV_SUDOKU_UNIQUE:
        if (!bench->outcomes[index].is_rated)
            return "Unique";
        return sv_sudoku_levels[sv_technique_level(bench->outcomes[index].rating)].label;
    default: return "";
    }
}

static void fill_cell(gpointer self, gint64 row, guint column, GString *text) {
    const SvSudokuBench *bench = self;
    if (row == SV_TABLE_HEADING) {
        // The padding keeps the columns' widths as the results come.
        g_string_append(text, column == COLUMN_NAME ? "Puzzle      " : "Result     ");
    } else if (column == COLUMN_RESULT) {
        gboolean is_solved = sv_bench_solution(bench, row) != NULL;
        g_string_append_printf(text, "%s%s", is_solved ? "✓ " : "", result_of(bench, row));
    } else {
        enum { MOST_LABEL_CHARACTERS = 10 };
        const char *label = sv_sudoku_document_entry(sv_bench_document(bench), row)->label;
        g_autofree char *start =
            g_utf8_substring(label ? label : "", 0,
                             MIN(g_utf8_strlen(label ? label : "", -1), MOST_LABEL_CHARACTERS));
        g_string_append_printf(text, "%" G_GINT64_FORMAT "  %s", row + 1, start);
    }
}

// A run on one puzzle does not carry over to another.
static void on_selected(gpointer self, gint64 row) {
    SvSudokuBench *bench = self;
    if (bench->task == SV_TASK_SOLVE && row != bench->current)
        sv_page_reset(bench->page);
    sv_bench_show_puzzle(bench, row);
}

void sv_bench_build_collection(SvSudokuBench *bench) {
    static const SvTableSource source = {"Puzzles", fill_cell, on_selected};
    bench->table = sv_table_new(&source, bench);
    bench->collection = g_object_ref_sink(gtk_box_new(GTK_ORIENTATION_VERTICAL, 0));
    gtk_box_append(GTK_BOX(bench->collection), GTK_WIDGET(bench->table));
    gtk_box_append(GTK_BOX(bench->collection),
                   g_object_new(GTK_TYPE_BUTTON, "label", "Solve All", "action-name",
                                "page.solve-all", "margin-start", 12, "margin-end", 12,
                                "margin-top", 6, "margin-bottom", 12, NULL));
}

void sv_bench_refresh_collection(SvSudokuBench *bench) {
    guint count = sv_sudoku_document_count(sv_bench_document(bench));
    sv_page_set_list(bench->page, count > 1 ? bench->collection : NULL);
    sv_table_set_size(bench->table, count, COLUMNS);
}
