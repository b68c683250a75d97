// The workbench as the client of a job, and the export of what that found.
#include "engine/core/output.h"
#include "ui/tiles/bench.h"

static gboolean uses_astar(const SvTileBench *bench) {
    return ((const SvTileOptions *)sv_page_options(bench->page))->method == SV_TILES_ASTAR;
}

static void show_figures(SvTileBench *bench, const SvTileSnapshot *snapshot) {
    const char *captions[] = {_("nodes expanded"), _("nodes a second"),
                              bench->solves_all ? _("boards answered") : _("f bound"),
                              uses_astar(bench) ? _("nodes held") : _("moves deep")};
    for (guint i = 0; i < G_N_ELEMENTS(captions) && !snapshot; i++)
        sv_page_set_figure(bench->page, i, captions[i], NULL);
    if (!snapshot)
        return;
    double values[] = {(double)snapshot->expanded,
                       (double)snapshot->expanded / MAX(snapshot->seconds, 1e-6),
                       bench->solves_all ? bench->solved_count : snapshot->bound,
                       uses_astar(bench) ? (double)snapshot->held : snapshot->depth};
    for (guint i = 0; i < G_N_ELEMENTS(captions); i++)
        sv_page_set_quantity(bench->page, i, captions[i], values[i]);
}

void sv_tiles_forget_results(SvTileBench *bench) {
    g_clear_pointer(&bench->results, g_free);
    g_clear_pointer(&bench->answer, g_free);
    show_figures(bench, NULL);
}

SvJob *sv_tiles_start(gpointer self, const SvJobOptions *common, gconstpointer options,
                      GError **error) {
    SvTileBench *bench = self;
    const SvTilePuzzles *all = sv_tiles_document(bench);
    bench->solves_all = bench->wants_all;
    bench->solved_count = 0;
    if (bench->solves_all)
        sv_tiles_forget_results(bench);
    if (!bench->results)
        bench->results = g_new0(SvTileResult, all->count);
    bench->results[bench->current].status = SV_TILES_UNSOLVED;
    g_clear_pointer(&bench->answer, g_free);
    sv_tiles_show_current(bench);
    SvTilePuzzles *puzzles = bench->solves_all
                                 ? sv_tiles_puzzles_copy(all)
                                 : sv_tiles_puzzles_new(sv_tiles_current(bench), 1, all->goal);
    return sv_job_new(&sv_tiles_solver, puzzles, (GDestroyNotify)sv_tiles_puzzles_free, common,
                      options);
}

void sv_tiles_solve_all(SvTileBench *bench) {
    bench->wants_all = TRUE;
    sv_page_restart(bench->page, TRUE);
    bench->wants_all = FALSE;
}

static void tell_step(SvTileBench *bench, const SvTileSnapshot *snapshot) {
    guint g = snapshot->depth, h = snapshot->shares.estimate;
    if (!h)
        sv_page_say(bench->page, _("Reached the goal in %u moves"), g);
    else if (uses_astar(bench))
        sv_page_say(bench->page,
                    _("Expanding %" PRIu64 " of the open boards with the lowest f, such as "
                      "this: g %u + h %u = f %u"),
                    snapshot->round, g, h, g + h);
    else if (!g)
        sv_page_say(bench->page,
                    _("No solution is shorter, so the search starts with the bound %u"),
                    snapshot->bound);
    else
        sv_page_say(bench->page, _("Expanding this board: g %u + h %u = f %u, within the bound %u"),
                    g, h, g + h, snapshot->bound);
}

// The tile that differs, when the search went just one move on or back.
static guint moved_tile(const SvTileBoard *before, const SvTileBoard *after) {
    SvTileBoard moved = *before;
    guint blank = sv_tiles_cell_of(before, 0);
    sv_tiles_swap(&moved, blank, sv_tiles_cell_of(after, 0));
    return sv_tiles_equal(&moved, after) ? after->tiles[blank] : 0;
}

void sv_tiles_describe(gpointer self, SvRecipe *recipe) {
    SvTileBench *bench = self;
    const SvTilePuzzles *all = sv_tiles_document(bench);
    if (!bench->solves_all && all->count > 1)
        recipe->part = sv_tiles_puzzles_new(sv_tiles_current(bench), 1, all->goal);
}

void sv_tiles_show(gpointer self, GBytes *bytes) {
    SvTileBench *bench = self;
    const SvTileSnapshot *snapshot = bench->snapshot = bytes ? g_bytes_get_data(bytes, NULL) : NULL;
    sv_canvas_redraw(bench->bounds_plot);
    show_figures(bench, snapshot);
    if (!snapshot) {
        sv_tiles_show_current(bench);
    } else if (snapshot->table_share >= 0) {
        sv_page_say(bench->page, _("Building pattern tables, which are kept for next time: %.0f%%"),
                    100 * snapshot->table_share);
    } else if (bench->solves_all) {
        sv_page_say(bench->page, _("Searching board %u with the bound %u"), snapshot->index + 1,
                    snapshot->bound);
    } else {
        guint moved = moved_tile(&bench->scene.board, &snapshot->board);
        g_autofree char *title = g_strdup_printf(
            ngettext("Search: %u move deep", "Search: %u moves deep", snapshot->depth),
            snapshot->depth);
        sv_tiles_play(bench, FALSE);
        bench->replay.position = -1;
        sv_tiles_show_board(bench, &snapshot->board, &snapshot->shares, title);
        bench->scene.in_hand = moved;
        tell_step(bench, snapshot);
    }
}

void sv_tiles_take_result(gpointer self, GBytes *bytes) {
    SvTileBench *bench = self;
    gsize size;
    const SvTileResult *results = g_bytes_get_data(bytes, &size);
    for (gsize i = 0; i < size / sizeof *results; i++) {
        guint index = bench->solves_all ? results[i].index : bench->current;
        bench->results[index] = results[i];
        bench->solved_count += results[i].status != SV_TILES_UNSOLVED;
    }
    sv_table_set_size(bench->table, sv_tiles_document(bench)->count, 2);
}

static void finish_all(SvTileBench *bench, SvJob *job) {
    const SvTileAnswer *answer = sv_job_answer(job);
    guint count = sv_tiles_document(bench)->count, tally[SV_TILES_GIVEN_UP + 1] = {};
    for (guint i = 0; i < count; i++)
        tally[bench->results[i].status]++;
    g_autofree char *detail =
        g_strdup_printf(_("Of %u boards, %u solved and %u unsolvable."), count,
                        tally[SV_TILES_SOLVED], tally[SV_TILES_UNSOLVABLE]);
    sv_page_set_result(bench->page,
                       sv_job_outcome(job) != SV_OUTCOME_DONE ? SV_RESULT_STOPPED
                       : tally[SV_TILES_GIVEN_UP]             ? SV_RESULT_FAILED
                       : tally[SV_TILES_SOLVED]               ? SV_RESULT_SOLVED
                                                              : SV_RESULT_NO_SOLUTION,
                       detail);
    if (answer)
        show_figures(bench, &(SvTileSnapshot){.expanded = answer->expanded,
                                              .held = answer->most_held,
                                              .seconds = sv_job_progress(job).seconds});
    sv_page_say(bench->page, _("Choose a board in the list to replay its solution"));
}

static void finish_one(SvTileBench *bench, SvJob *job) {
    const SvTileResult *result = &bench->results[bench->current];
    const SvTileAnswer *answer = sv_job_answer(job);
    g_autofree char *time = sv_format_seconds(sv_job_progress(job).seconds);
    g_autoptr(GString) detail = g_string_new(NULL);
    if (result->status == SV_TILES_UNSOLVABLE) {
        sv_page_set_result(bench->page, SV_RESULT_NO_SOLUTION, _("Its parity is not the goal's."));
    } else if (result->status == SV_TILES_GIVEN_UP) {
        sv_page_set_result(bench->page, SV_RESULT_FAILED, result->excuse);
    } else if (result->status == SV_TILES_UNSOLVED) {
        g_string_printf(detail, _("It needs at least %u moves."), result->length);
        sv_page_set_result(bench->page, SV_RESULT_STOPPED, result->length ? detail->str : NULL);
    } else if (!result->length) {
        sv_page_set_result(bench->page, SV_RESULT_SOLVED, _("It is the goal already."));
    } else {
        bench->answer = g_memdup2(answer, sizeof *answer);
        g_string_printf(
            detail,
            ngettext("Shortest: %u move, in %s", "Shortest: %u moves, in %s", result->length),
            result->length, time);
        if (strchr(answer->tables, '-'))
            g_string_append_printf(detail, _(" with %s tables"), answer->tables);
        sv_page_set_result(bench->page, SV_RESULT_SOLVED, g_string_append_c(detail, '.')->str);
    }
}

void sv_tiles_finish(gpointer self, SvJob *job) {
    SvTileBench *bench = self;
    if (bench->solves_all)
        finish_all(bench, job);
    else
        finish_one(bench, job);
    sv_tiles_show_current(bench);
    sv_tiles_play(bench, !bench->solves_all);
}

static gboolean has_answers(gpointer self) {
    const SvTileBench *bench = self;
    for (guint i = 0; bench->results && i < sv_tiles_document(bench)->count; i++)
        if (bench->results[i].status != SV_TILES_UNSOLVED)
            return TRUE;
    return FALSE;
}

typedef struct {
    SvTilePuzzles *puzzles;
    SvTileResult *results;
} Answers;

static gpointer take_answers(gpointer self) {
    const SvTileBench *bench = self;
    Answers answers = {sv_tiles_puzzles_copy(sv_tiles_document(bench))};
    answers.results = g_memdup2(bench->results, answers.puzzles->count * sizeof(SvTileResult));
    return g_memdup2(&answers, sizeof answers);
}

static void free_answers(gpointer data) {
    g_autofree Answers *answers = data;
    sv_tiles_puzzles_free(answers->puzzles);
    g_free(answers->results);
}

static gboolean write_answers(const Answers *answers, SvTileFormat format, FILE *file) {
    const SvTilePuzzles *puzzles = answers->puzzles;
    g_autoptr(GString) text = g_string_new(sv_tiles_format_heading(format));
    for (guint i = 0; i < puzzles->count; i++) {
        SvTileResult result = answers->results[i];
        result.index = i;
        sv_tiles_write_result(text, format, &puzzles->items[i], &result);
    }
    fputs(text->str, file);
    return TRUE;
}

static gboolean write_csv(gpointer answers, FILE *file, GError **error) {
    return write_answers(answers, SV_TILES_AS_CSV, file);
}
static gboolean write_json(gpointer answers, FILE *file, GError **error) {
    return write_answers(answers, SV_TILES_AS_JSON, file);
}
static gboolean write_lines(gpointer answers, FILE *file, GError **error) {
    return write_answers(answers, SV_TILES_AS_LINES, file);
}

const SvExport sv_tiles_exports[] = {
    {N_("Moves as CSV"), "-moves.csv", has_answers, write_csv, take_answers, free_answers},
    {N_("Moves as JSON"), "-moves.json", has_answers, write_json, take_answers, free_answers},
    {N_("Moves as Text"), "-moves.txt", has_answers, write_lines, take_answers, free_answers},
    {NULL},
};
