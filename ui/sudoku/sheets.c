// Several puzzles to a page, for a printer or as a PDF.
#include "ui/sudoku/bench.h"
#include "ui/widgets.h"

#include <cairo-pdf.h>

// In points. Lines are drawn as on a screen of two pixels to the point.
constexpr double MARGIN = 36;
constexpr double GAP = 28;
constexpr double CAPTION = 16;
constexpr double PIXELS_PER_POINT = 2;
constexpr double MOST_SECONDS_FOR_AN_ANSWER = 10;

typedef struct {
    SvSudokuList *puzzles;
    int per_page;
    gboolean has_answers;
    SvTheme theme;
    double width, height; // of the default paper
} Sheets;

gpointer sv_sheets_prepare(gpointer self) {
    const SvSudokuBench *bench = self;
    GtkPaperSize *paper = gtk_paper_size_new(NULL);
    Sheets *sheets = g_new(Sheets, 1);
    *sheets = (Sheets){sv_sudoku_document_puzzles(sv_bench_document(bench)),
                       bench->puzzles_per_page,
                       bench->prints_answers,
                       sv_theme_current(),
                       gtk_paper_size_get_width(paper, GTK_UNIT_POINTS),
                       gtk_paper_size_get_height(paper, GTK_UNIT_POINTS)};
    gtk_paper_size_free(paper);
    sheets->theme.dark = FALSE;
    sheets->theme.high_contrast = TRUE; // a printer would drop the screen's faint lines
    if (sheets->puzzles->count <= 2)
        sheets->per_page = MIN(sheets->per_page, (int)sheets->puzzles->count);
    return sheets;
}

void sv_sheets_free(gpointer data) {
    sv_sudoku_list_free(((Sheets *)data)->puzzles);
    g_free(data);
}

static int count_puzzle_pages(const Sheets *sheets) {
    return ((int)sheets->puzzles->count + sheets->per_page - 1) / sheets->per_page;
}

static int count_pages(const Sheets *sheets) {
    return count_puzzle_pages(sheets) * (sheets->has_answers ? 2 : 1);
}

// Gives the words for its caption.
static const char *find_answer(SvSudokuGrid *grid, const SvSudokuRules *rules) {
    SvSudokuList *list = sv_sudoku_list_new();
    sv_sudoku_list_add_grid(list, grid, rules);
    SvJobOptions common = {SV_BACKEND_CPU, .threads = 1, .timeout = MOST_SECONDS_FOR_AN_ANSWER};
    g_autoptr(SvJob) job =
        sv_sudoku_solve_job(list, NULL, sv_sudoku_answer_reporter, &common, &(SvSudokuOptions){});
    sv_job_start(job);
    g_autoptr(GBytes) result = sv_job_take_result(job, 2 * MOST_SECONDS_FOR_AN_ANSWER);
    SvSudokuAnswer answer = {};
    const guint8 *cells = result ? sv_sudoku_next_answer(result, &(gsize){}, &answer) : NULL;
    if (!cells || answer.status < SV_SUDOKU_SOLVED)
        return answer.status == SV_SUDOKU_UNSOLVABLE ? _("No solution") : _("No answer was found");
    *grid = sv_sudoku_grid(grid->shape, cells);
    return answer.status == SV_SUDOKU_MULTIPLE ? _("One of several answers") : _("Answer");
}

static void draw_puzzle(SvPaint *paint, const SvSudokuList *puzzles, guint index,
                        gboolean is_answer, SvRect slot) {
    const SvSudokuEntry *entry = &puzzles->entries[index];
    const guint8 *givens = sv_sudoku_list_cells(puzzles, index);
    double side = MIN(slot.width, slot.height - CAPTION);
    SvBoardPlace board = {entry->shape, slot.x + (slot.width - side) / 2, slot.y + CAPTION, side,
                          entry->rules};
    const char *words = _("could not be read");
    if (entry->shape) {
        SvSudokuGrid digits = sv_sudoku_grid(entry->shape, givens);
        words = is_answer ? find_answer(&digits, entry->rules) : entry->label;
        sv_board_draw_plain(paint, &board, givens, digits.cells);
    }
    g_autofree char *caption = g_strdup_printf("%u   %s", index + 1, words ? words : "");
    sv_paint_text_within(paint, board.x, slot.y + CAPTION / 3, 9, side, SV_ROLE_INK, SV_TEXT_LEFT,
                         caption);
}

static void draw_page(const Sheets *sheets, cairo_t *cr, int page, double width, double height) {
    int across = sheets->per_page > 2 ? 2 : 1, down = sheets->per_page / across;
    if (width > height) {
        down = across;
        across = sheets->per_page / down;
    }
    double step_x = (width - 2 * MARGIN + GAP) / across,
           step_y = (height - 2 * MARGIN + GAP) / down;
    SvPaint paint;
    sv_paint_begin(&paint, cr, &sheets->theme, PIXELS_PER_POINT, (SvRect){0, 0, width, height});
    paint.is_export = TRUE;
    for (int i = 0; i < sheets->per_page; i++) {
        guint index = page % count_puzzle_pages(sheets) * sheets->per_page + i;
        int row = i / across;
        if (index < sheets->puzzles->count)
            draw_puzzle(&paint, sheets->puzzles, index, page >= count_puzzle_pages(sheets),
                        (SvRect){MARGIN + i % across * step_x, MARGIN + row * step_y, step_x - GAP,
                                 step_y - GAP});
    }
    sv_paint_end(&paint);
}

static cairo_status_t write_bytes(void *file, const unsigned char *bytes, unsigned length) {
    return fwrite(bytes, 1, length, file) == length ? CAIRO_STATUS_SUCCESS
                                                    : CAIRO_STATUS_WRITE_ERROR;
}

gboolean sv_sheets_write_pdf(gpointer data, FILE *file, GError **error) {
    const Sheets *sheets = data;
    cairo_surface_t *surface =
        cairo_pdf_surface_create_for_stream(write_bytes, file, sheets->width, sheets->height);
    cairo_t *cr = cairo_create(surface);
    for (int page = 0; page < count_pages(sheets); page++) {
        draw_page(sheets, cr, page, sheets->width, sheets->height);
        cairo_show_page(cr);
    }
    cairo_destroy(cr);
    cairo_surface_finish(surface);
    cairo_status_t status = cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    return !status || sv_fail(error, SV_ERROR_INPUT, _("the PDF could not be written: %s"),
                              cairo_status_to_string(status));
}

static void on_draw_page(GtkPrintOperation *operation, GtkPrintContext *context, int page,
                         const Sheets *sheets) {
    draw_page(sheets, gtk_print_context_get_cairo_context(context), page,
              gtk_print_context_get_width(context), gtk_print_context_get_height(context));
}

static void on_done(GtkPrintOperation *operation, GtkPrintOperationResult result,
                    GtkWidget *window) {
    g_autoptr(GError) error = NULL;
    if (result == GTK_PRINT_OPERATION_RESULT_ERROR)
        gtk_print_operation_get_error(operation, &error);
    if (error)
        sv_show_failure(window, _("Could Not Print"), error->message);
}

void sv_sheets_print(SvSudokuBench *bench) {
    GtkRoot *window = gtk_widget_get_root(GTK_WIDGET(bench->page));
    Sheets *sheets = sv_sheets_prepare(bench);
    g_autoptr(GtkPrintSettings) settings = gtk_print_settings_new();
    g_autofree char *stem = g_strdup(sv_page_name(bench->page));
    stem[(strrchr(stem + 1, '.') ?: stem + strlen(stem)) - stem] = '\0';
    gtk_print_settings_set(settings, GTK_PRINT_SETTINGS_OUTPUT_BASENAME, stem);
    g_autoptr(GtkPrintOperation) operation = g_object_new(
        GTK_TYPE_PRINT_OPERATION, "n-pages", count_pages(sheets), "unit", GTK_UNIT_POINTS,
        "use-full-page", TRUE, "embed-page-setup", TRUE, "show-progress", TRUE, "allow-async", TRUE,
        "print-settings", settings, "job-name", sv_page_name(bench->page), NULL);
    g_object_set_data_full(G_OBJECT(operation), "sheets", sheets, sv_sheets_free);
    g_signal_connect(operation, "draw-page", G_CALLBACK(on_draw_page), sheets);
    g_signal_connect_object(operation, "done", G_CALLBACK(on_done), window, 0);
    gtk_print_operation_run(operation, GTK_PRINT_OPERATION_ACTION_PRINT_DIALOG, GTK_WINDOW(window),
                            NULL);
}
