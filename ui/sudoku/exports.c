// The workbench's items in the Export menu.
#include "engine/sudoku/write.h"
#include "ui/sudoku/bench.h"
#include "ui/sudoku/telling.h"

// Of a list, every puzzle has its record, so that the lines match.
typedef struct {
    SvSudokuList *puzzles;
    SvSudokuOutcome *outcomes;
    guint8 *solutions;
} Answers;

static gboolean has_solutions(gpointer self) {
    const SvSudokuBench *bench = self;
    for (guint i = 0; bench->outcomes && i < sv_sudoku_document_count(sv_bench_document(bench));
         i++)
        if (sv_bench_solution(bench, i))
            return TRUE;
    return FALSE;
}

static gpointer copy_answers(gpointer self) {
    const SvSudokuBench *bench = self;
    Answers *answers = g_new(Answers, 1);
    answers->puzzles = sv_sudoku_document_puzzles(sv_bench_document(bench));
    answers->outcomes =
        g_memdup2(bench->outcomes, answers->puzzles->count * sizeof *bench->outcomes);
    answers->solutions = g_memdup2(bench->solutions, answers->puzzles->cell_count);
    return answers;
}

static void free_answers(gpointer data) {
    Answers *answers = data;
    sv_sudoku_list_free(answers->puzzles);
    g_free(answers->outcomes);
    g_free(answers->solutions);
    g_free(answers);
}

static gboolean write_answers(const Answers *answers, SvSudokuLayout layout, FILE *file) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < answers->puzzles->count; i++) {
        const SvSudokuEntry *entry = &answers->puzzles->entries[i];
        SvSudokuOutcome outcome = answers->outcomes ? answers->outcomes[i] : (SvSudokuOutcome){};
        SvSudokuStatus status = MAX(outcome.status, SV_SUDOKU_UNSOLVED);
        SvSudokuRecord record = {i,
                                 entry,
                                 sv_sudoku_list_cells(answers->puzzles, i),
                                 status >= SV_SUDOKU_SOLVED ? answers->solutions + entry->offset
                                                            : NULL,
                                 entry->shape ? status : SV_SUDOKU_UNREADABLE,
                                 .rating = outcome.rating};
        SvSudokuStyle style = {layout, {.rate = layout == SV_LAYOUT_CSV && outcome.is_rated}};
        sv_sudoku_write_record(g_string_truncate(text, 0), &record, &style);
        fputs(text->str, file);
    }
    return TRUE;
}

static gboolean write_lines(gpointer answers, FILE *file, GError **error) {
    return write_answers(answers, SV_LAYOUT_LINE, file);
}
static gboolean write_grids(gpointer answers, FILE *file, GError **error) {
    return write_answers(answers, SV_LAYOUT_GRID, file);
}
static gboolean write_table(gpointer answers, FILE *file, GError **error) {
    return write_answers(answers, SV_LAYOUT_CSV, file);
}

static gboolean has_history(gpointer bench) {
    return ((SvSudokuBench *)bench)->history->len > 0;
}

static gboolean write_history(gpointer bench, FILE *file, GError **error) {
    g_autoptr(GString) text = g_string_new(NULL);
    sv_sudoku_append_history(text, ((SvSudokuBench *)bench)->history);
    fputs(text->str, file);
    return TRUE;
}

const SvExport sv_sudoku_exports[] = {
    {N_("Solutions as Lines"), "-solved.txt", has_solutions, write_lines, copy_answers,
     free_answers},
    {N_("Solutions as Grids"), "-solved.ss", has_solutions, write_grids, copy_answers,
     free_answers},
    {N_("Solutions as CSV"), "-solved.csv", has_solutions, write_table, copy_answers, free_answers},
    {N_("Fitness History as CSV"), "-fitness.csv", has_history, write_history},
    {N_("Sheets to Print as PDF"), ".pdf", NULL, sv_sheets_write_pdf, sv_sheets_prepare,
     sv_sheets_free},
    {NULL},
};
