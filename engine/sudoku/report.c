#include "engine/sudoku/report.h"

#include "kernels/runtime/pool.h"
#include "kernels/runtime/portable.h"

enum { MOST_PIECE = 2048, PIECES_PER_THREAD = 4, LINE_BYTES = 82 };

typedef struct {
    GString *text;
    guint counts[SV_SUDOKU_MULTIPLE + 1];
    const SvSudokuEntry *wrong;
} Piece;

typedef struct {
    const SvReport *report;
    SvRecordSource *source;
    gconstpointer data;
    Piece *pieces;
    guint grain;
} Writing;

SvReport sv_report_begin(SvJob *job, SvSudokuReporter reporter) {
    SvReport report = {job, reporter, g_new0(SvSudokuSummary, 1)};
    sv_job_set_answer(job, report.summary, g_free);
    return report;
}

static void analyse(SvJob *job, SvSudokuRecord *record, SvSudokuAnalysis *room) {
    SvSudokuGrid puzzle = sv_sudoku_grid(record->entry->shape, record->givens);
    SvSudokuCount search = {0, sv_sudoku_job_should_stop, job, record->entry->rules};
    if (sv_sudoku_analyse(&puzzle, search, room))
        record->analysis = room;
    else
        *record = (SvSudokuRecord){record->index, record->entry, record->givens,
                                   .status = SV_SUDOKU_UNSOLVED};
}

static void write_piece(void *data, size_t begin, size_t end, int worker) {
    const Writing *writing = data;
    const SvSudokuReporter *reporter = &writing->report->reporter;
    const SvSudokuOptions *options = sv_job_options(writing->report->job);
    Piece piece = {g_string_sized_new((end - begin) * LINE_BYTES)};
    for (size_t i = begin; i < end; i++) {
        SvSudokuRecord record = {.rating = SV_TECHNIQUE_BEYOND};
        guint8 room[SV_SUDOKU_MOST_CELLS];
        writing->source(writing->data, i, &record, room);
        const SvSudokuShape *shape = record.entry->shape;
        if (record.solution &&
            !sv_sudoku_check_by_rules(shape, record.entry->rules, record.givens, record.solution))
            piece.wrong = record.entry;
        if (options->rate && shape && !record.entry->rules)
            record.rating = sv_sudoku_rate(shape, record.givens, SV_TECHNIQUE_BEYOND);
        SvSudokuAnalysis analysis;
        if (options->analyse && shape)
            analyse(writing->report->job, &record, &analysis);
        piece.counts[record.status]++;
        reporter->write(piece.text, &record, reporter->data);
    }
    writing->pieces[begin / writing->grain] = piece;
}

gboolean sv_report_records(SvReport *report, guint count, SvRecordSource *source,
                           gconstpointer data, GError **error) {
    int threads = sv_job_threads(report->job);
    guint grain = CLAMP(count / (threads * PIECES_PER_THREAD), 16, MOST_PIECE);
    guint piece_count = SV_DIVIDE_UP(count, grain);
    g_autofree Piece *pieces = g_new0(Piece, piece_count);
    sv_job_begin_phase(report->job, "check and format");
    sv_pool_for(threads, count, grain, write_piece,
                &(Writing){report, source, data, pieces, grain});

    const SvSudokuEntry *wrong = NULL;
    for (guint i = 0; i < piece_count && !wrong; i++)
        wrong = pieces[i].wrong;
    sv_job_begin_phase(report->job, "write");
    for (guint i = 0; i < piece_count; i++) {
        for (int status = 0; status <= SV_SUDOKU_MULTIPLE; status++)
            report->summary->counts[status] += pieces[i].counts[status];
        if (wrong)
            g_string_free(pieces[i].text, TRUE);
        else
            sv_job_deliver(report->job, g_string_free_to_bytes(pieces[i].text));
    }
    return !wrong || sv_fail_at(error, SV_ERROR_CHECK, ((SvPlace){wrong->line, 1}),
                                "the solution found for this puzzle failed its check");
}
