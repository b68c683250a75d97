// The workbench's jobs, and what it shows of them.
#include "engine/core/output.h"
#include "ui/plot.h"
#include "ui/sudoku/bench.h"
#include "ui/sudoku/telling.h"

#include <math.h>

// Rating takes forty times as long as solving.
enum { MOST_RATED = 20000, MOST_GENERATED = 1000000 };

static void write_answer(GString *out, const SvSudokuRecord *record, gconstpointer unused) {
    const SvSudokuShape *shape = record->entry->shape;
    SvSudokuAnswer answer = {shape,
                             record->index,
                             record->count,
                             record->generation,
                             record->winner,
                             record->status,
                             record->rating,
                             !record->entry->rules,
                             record->analysis != NULL};
    g_string_append_len(out, (const char *)&answer, sizeof answer);
    if (shape)
        g_string_append_len(out,
                            (const char *)(record->solution ? record->solution : record->givens),
                            shape->cell_count);
    if (record->analysis)
        g_string_append_len(out, (const char *)record->analysis, sizeof *record->analysis);
}

const SvSudokuReporter sv_sudoku_answer_reporter = {write_answer};

const guint8 *sv_sudoku_next_answer(GBytes *result, gsize *offset, SvSudokuAnswer *answer) {
    if (*offset == g_bytes_get_size(result))
        return NULL;
    const guint8 *start = (const guint8 *)g_bytes_get_data(result, NULL) + *offset;
    memcpy(answer, start, sizeof *answer);
    *offset += sizeof *answer + (answer->shape ? answer->shape->cell_count : 0) +
               (answer->has_analysis ? sizeof(SvSudokuAnalysis) : 0);
    return start + sizeof *answer;
}

const guint8 *sv_bench_solution(const SvSudokuBench *bench, guint index) {
    if (!bench->outcomes || bench->outcomes[index].status < SV_SUDOKU_SOLVED)
        return NULL;
    return bench->solutions + sv_sudoku_document_entry(sv_bench_document(bench), index)->offset;
}

static void clear_history(SvSudokuBench *bench) {
    const SvSudokuOptions *options = sv_page_options(bench->page);
    static const char *const captions[][4] = {
        {N_("solutions"), N_("time"), N_("difficulty"), N_("givens")},
        {N_("generation"), N_("best fitness"), N_("populations"), N_("diversity")}};
    g_array_set_size(bench->history, 0);
    sv_plot_clear(bench->fitness_plot);
    sv_plot_clear(bench->diversity_plot);
    for (guint i = 0; i < 4; i++)
        sv_page_set_figure(bench->page, i, _(captions[options->method == SV_SUDOKU_GENETIC][i]),
                           NULL);
}

void sv_bench_forget_answers(SvSudokuBench *bench) {
    g_clear_pointer(&bench->outcomes, g_free);
    g_clear_pointer(&bench->solutions, g_free);
    clear_history(bench);
    sv_bench_refresh_collection(bench);
    sv_canvas_redraw(bench->canvas);
}

void sv_bench_run_task(SvSudokuBench *bench, SvSudokuTask task) {
    bench->next_task = task;
    sv_page_restart(bench->page, TRUE);
    bench->next_task = SV_TASK_SOLVE;
}

static SvJob *start_generating(SvSudokuBench *bench, const SvJobOptions *common, GError **error) {
    if (bench->generator.generate < 1 || bench->generator.generate > MOST_GENERATED) {
        sv_error_set(error, SV_ERROR_LIMIT, (SvPlace){},
                     _("The window makes from 1 to %d puzzles; the command line makes more."),
                     MOST_GENERATED);
        return NULL;
    }
    g_clear_pointer(&bench->generated, sv_sudoku_list_free);
    bench->generated = sv_sudoku_list_new();
    // Asking again should give another puzzle.
    SvJobOptions fresh = *common;
    fresh.seed = g_random_int();
    return sv_sudoku_generate_job(sv_sudoku_answer_reporter, &fresh, &bench->generator);
}

static gboolean check_puzzle(const SvSudokuBench *bench, GError **error) {
    if (!sv_sudoku_document_entry(sv_bench_document(bench), bench->current)->shape)
        return sv_fail(error, SV_ERROR_INPUT, _("This puzzle could not be read."));
    if (bench->run_options.method == SV_SUDOKU_GENETIC &&
        bench->game.givens.shape->size > SV_GENETIC_MOST_DIGITS)
        return sv_fail(error, SV_ERROR_UNSUPPORTED,
                       _("The genetic algorithm takes grids up to 16×16. Use exact search."));
    if (bench->run_options.method == SV_SUDOKU_GENETIC && !sv_rules_are_classic(&bench->game.rules))
        return sv_fail(error, SV_ERROR_UNSUPPORTED,
                       _("The genetic algorithm knows only the classic rules. Use exact search."));
    return sv_rules_are_whole(&bench->game.rules, bench->game.givens.shape, error);
}

SvJob *sv_bench_start(gpointer self, const SvJobOptions *common, gconstpointer options,
                      GError **error) {
    SvSudokuBench *bench = self;
    const SvSudokuDocument *document = sv_bench_document(bench);
    gboolean is_all = bench->next_task == SV_TASK_SOLVE_ALL;
    bench->task = bench->next_task;
    bench->answer_count = 0;
    sv_coach_drop_hint(bench);
    clear_history(bench);
    if (bench->task == SV_TASK_GENERATE)
        return start_generating(bench, common, error);

    SvSudokuOptions *run = &bench->run_options;
    *run = *(const SvSudokuOptions *)options;
    run->method = is_all ? SV_SUDOKU_EXACT : run->method;
    run->count &= run->method == SV_SUDOKU_EXACT;
    run->first &= !run->count;
    run->rate = run->method == SV_SUDOKU_EXACT &&
                (!is_all || sv_sudoku_document_count(document) <= MOST_RATED);
    if (!is_all && !check_puzzle(bench, error))
        return NULL;
    if (!bench->outcomes || is_all) {
        sv_bench_forget_answers(bench);
        bench->outcomes = g_new0(SvSudokuOutcome, sv_sudoku_document_count(document));
        bench->solutions = g_malloc((*document->list)->cell_count);
    }
    bench->outcomes[bench->current].status = SV_SUDOKU_AS_GIVEN;
    bench->run_first = is_all ? 0 : bench->current;
    SvSudokuList *list = is_all ? sv_sudoku_document_puzzles(document) : sv_sudoku_list_new();
    if (!is_all)
        sv_sudoku_list_add_grid(list, &bench->game.givens, &bench->game.rules);
    return sv_sudoku_solve_job(list, NULL, sv_sudoku_answer_reporter, common, run);
}

void sv_bench_describe(gpointer self, SvRecipe *recipe) {
    const SvSudokuBench *bench = self;
    recipe->reads_nothing = bench->task == SV_TASK_GENERATE;
    if (bench->task != SV_TASK_SOLVE || sv_sudoku_document_count(sv_bench_document(bench)) == 1)
        return;
    SvSudokuList *list = sv_sudoku_list_new();
    sv_sudoku_list_add_grid(list, &bench->game.givens, &bench->game.rules);
    recipe->part = sv_sudoku_document_new(list);
}

static G_GNUC_PRINTF(4, 5) void set_figure(SvSudokuBench *bench, guint index, const char *caption,
                                           const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    sv_page_set_figure(bench->page, index, caption, text);
}

void sv_bench_show(gpointer self, GBytes *snapshot) {
    SvSudokuBench *bench = self;
    bench->snapshot = snapshot ? g_bytes_get_data(snapshot, NULL) : NULL;
    const SvVitals *vitals = snapshot ? &bench->snapshot->vitals : NULL;
    double cursor = vitals && !sv_page_is_live(bench->page) ? vitals->generation : NAN;
    sv_plot_set_cursor(bench->fitness_plot, cursor);
    sv_plot_set_cursor(bench->diversity_plot, cursor);
    sv_canvas_redraw(bench->canvas);
    if (!vitals)
        return;
    if (sv_page_animates(bench->page) || vitals->best == bench->snapshot->perfect)
        adw_animation_play(bench->motion);
    else
        adw_animation_skip(bench->motion);
    g_autofree char *sentence = sv_sudoku_tell_generation(bench->snapshot);
    sv_page_say(bench->page, "%s", sentence);
    set_figure(bench, 0, _("generation"), "%u", vitals->generation);
    set_figure(bench, 1, _("best fitness"), "%u / %u", vitals->best_of_all,
               bench->snapshot->perfect);
    set_figure(bench, 2, _("populations"), "%u", bench->snapshot->populations);
    set_figure(bench, 3, _("diversity"), "%.0f%%", 100 * vitals->diversity);
    sv_bench_describe_selection(bench);
}

void sv_bench_take_events(gpointer self, const SvEvent *events, guint count) {
    SvSudokuBench *bench = self;
    for (guint i = 0; i < count; i++) {
        SvVitals vitals = sv_vitals_from_event(&events[i]);
        g_array_append_val(bench->history, vitals);
        sv_plot_append(bench->fitness_plot, 0, vitals.generation, vitals.best_of_all);
        sv_plot_append(bench->fitness_plot, 1, vitals.generation, vitals.best);
        sv_plot_append(bench->fitness_plot, 2, vitals.generation, vitals.mean);
        sv_plot_append(bench->diversity_plot, 0, vitals.generation, 100 * vitals.diversity);
    }
}

void sv_bench_take_result(gpointer self, GBytes *result) {
    SvSudokuBench *bench = self;
    SvSudokuAnswer *answer = &bench->last_answer;
    gsize offset = 0;
    for (const guint8 *cells; (cells = sv_sudoku_next_answer(result, &offset, answer));) {
        guint index = bench->run_first + answer->index;
        bench->answer_count++;
        if (bench->task == SV_TASK_GENERATE) {
            memcpy(sv_sudoku_list_add(bench->generated, answer->shape, 0, NULL), cells,
                   answer->shape->cell_count);
        } else if (answer->shape) {
            const SvSudokuEntry *entry = sv_sudoku_document_entry(sv_bench_document(bench), index);
            bench->outcomes[index] = (SvSudokuOutcome){
                answer->status, answer->rating, bench->run_options.rate && answer->is_classic};
            memcpy(bench->solutions + entry->offset, cells, answer->shape->cell_count);
        }
    }
    if (bench->task != SV_TASK_SOLVE)
        set_figure(bench, 0, _("puzzles"), "%u", bench->answer_count);
    sv_bench_refresh_collection(bench);
    sv_bench_describe_selection(bench);
    sv_canvas_redraw(bench->canvas);
}

static void finish_all(SvSudokuBench *bench, SvJob *job) {
    const SvSudokuSummary *summary = sv_job_answer(job);
    const guint64 *counts = summary->counts;
    guint64 solved =
        counts[SV_SUDOKU_SOLVED] + counts[SV_SUDOKU_UNIQUE] + counts[SV_SUDOKU_MULTIPLE];
    set_figure(bench, 2, _("with several"), "%" G_GUINT64_FORMAT, counts[SV_SUDOKU_MULTIPLE]);
    set_figure(bench, 3, _("with none"), "%" G_GUINT64_FORMAT, counts[SV_SUDOKU_UNSOLVABLE]);
    if (bench->run_options.first && !bench->run_options.count)
        sv_page_set_figure(bench->page, 2, _("with several"), NULL);
    g_autoptr(GString) detail = g_string_new(NULL);
    g_string_printf(detail, _("%" PRIu64 " of %u puzzles solved."), solved,
                    sv_sudoku_document_count(sv_bench_document(bench)));
    if (counts[SV_SUDOKU_UNREADABLE])
        g_string_append_printf(detail, _(" %" PRIu64 " could not be read."),
                               counts[SV_SUDOKU_UNREADABLE]);
    sv_page_set_result(bench->page,
                       sv_job_outcome(job) != SV_OUTCOME_DONE ? SV_RESULT_STOPPED
                       : solved                               ? SV_RESULT_SOLVED
                                                              : SV_RESULT_NO_SOLUTION,
                       detail->str);
}

static void finish_exact(SvSudokuBench *bench) {
    const SvSudokuAnswer *answer = &bench->last_answer;
    const SvSudokuOptions *options = &bench->run_options;
    gboolean is_whole = options->count ? answer->count < options->limit
                                       : answer->count == 0 || answer->status == SV_SUDOKU_UNIQUE;
    set_figure(bench, 0, _("solutions"), "%s%u", is_whole ? "" : "≥ ", answer->count);
    set_figure(bench, 3, _("givens"), "%d",
               sv_sudoku_count_filled(answer->shape, bench->game.givens.cells));
    if (answer->status == SV_SUDOKU_UNIQUE && answer->is_classic)
        set_figure(bench, 2, _("difficulty"), "%s",
                   _(sv_sudoku_levels[sv_technique_level(answer->rating)].label));
    sv_page_set_result(bench->page, answer->count ? SV_RESULT_SOLVED : SV_RESULT_NO_SOLUTION,
                       answer->status == SV_SUDOKU_UNIQUE ? _("This is the only solution.")
                       : answer->status == SV_SUDOKU_MULTIPLE
                           ? _("This is one of several solutions.")
                           : NULL);
}

static void finish_genetic(SvSudokuBench *bench, const char *time) {
    const SvSudokuAnswer *answer = &bench->last_answer;
    g_autofree char *detail = g_strdup_printf(_("By population %u in generation %u, after %s."),
                                              answer->winner + 1, answer->generation, time);
    sv_page_set_result(bench->page, answer->count ? SV_RESULT_SOLVED : SV_RESULT_NO_SOLUTION,
                       answer->count ? detail : _("The givens contradict each other."));
}

void sv_bench_finish(gpointer self, SvJob *job) {
    SvSudokuBench *bench = self;
    g_autofree char *time = sv_format_seconds(sv_job_progress(job).seconds);
    gboolean is_genetic =
        bench->task == SV_TASK_SOLVE && bench->run_options.method == SV_SUDOKU_GENETIC;
    if (!is_genetic)
        set_figure(bench, 1, _("time"), "%s", time);
    if (bench->answer_count == 0)
        return;
    if (bench->task == SV_TASK_GENERATE)
        sv_bench_adopt(bench, sv_sudoku_document_new(g_steal_pointer(&bench->generated)),
                       _("Generated"), FALSE);
    else if (bench->task == SV_TASK_SOLVE_ALL)
        finish_all(bench, job);
    else if (bench->last_answer.status == SV_SUDOKU_UNSOLVED)
        sv_page_set_result(bench->page, SV_RESULT_STOPPED, _("No answer was reached."));
    else if (is_genetic)
        finish_genetic(bench, time);
    else
        finish_exact(bench);
}
