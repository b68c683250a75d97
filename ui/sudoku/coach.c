// Help for the player: how many solutions the givens have, automatic marks, and hints.
#include "ui/sudoku/bench.h"

enum { POLL_MILLISECONDS = 10, MOST_SECONDS = 10 };

void sv_coach_clear(SvSudokuCoach *coach) {
    g_clear_handle_id(&coach->poll, g_source_remove);
    g_clear_pointer(&coach->job, sv_job_discard);
}

static void append_analysis(GString *text, const SvSudokuCoach *coach) {
    const SvSudokuAnalysis *analysis = &coach->analysis;
    int clues = 0, binding = 0;
    for (int cell = 0; cell < coach->givens.shape->cell_count; cell++) {
        clues += sv_count_digits(analysis->decisive[cell]);
        binding += analysis->is_binding[cell];
    }
    int redundant = sv_sudoku_count_filled(coach->givens.shape, coach->givens.cells) - binding;
    if (analysis->count > 1 && clues)
        g_string_append_printf(
            text,
            ngettext("\n%d clue would make it unique.", "\n%d clues would make it unique.", clues),
            clues);
    else if (analysis->count > 1)
        g_string_append(text, _("\nNo one clue would make it unique."));
    if (analysis->count && !redundant)
        g_string_append(text, _("\nNo given is redundant."));
    else if (analysis->count)
        g_string_append_printf(
            text, ngettext("\n%d given is redundant.", "\n%d givens are redundant.", redundant),
            redundant);
    else
        g_string_append(text, binding ? _("\nTaking away one of the outlined givens would mend it.")
                                      : _("\nNo one given is to blame."));
}

static void show_verdict(SvSudokuCoach *coach, SvTechnique rating) {
    int givens = sv_sudoku_count_filled(coach->givens.shape, coach->givens.cells);
    guint32 count = coach->has_analysis ? coach->analysis.count : 0;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, ngettext("%d given, ", "%d givens, ", givens), givens);
    if (count > 1)
        g_string_append_printf(text,
                               count == SV_ANALYSIS_MOST_SOLUTIONS ? _("%u or more solutions.")
                                                                   : _("%u solutions."),
                               count);
    else
        g_string_append(text, coach->status == SV_SUDOKU_UNIQUE       ? _("one solution.")
                              : coach->status == SV_SUDOKU_MULTIPLE   ? _("several solutions.")
                              : coach->status == SV_SUDOKU_UNSOLVABLE ? _("no solution.")
                              : coach->job ? _("counting solutions…")
                                           : _("too hard to judge at once. Run it to know."));
    if (coach->status == SV_SUDOKU_UNIQUE && sv_rules_are_classic(&coach->rules))
        g_string_append_printf(text, _("\n%s: needs %s."),
                               _(sv_sudoku_levels[sv_technique_level(rating)].label),
                               sv_rating_name(rating));
    if (coach->has_analysis)
        append_analysis(text, coach);
    gtk_label_set_text(GTK_LABEL(coach->label), text->str);
}

static gboolean take_verdict(gpointer self) {
    SvSudokuBench *bench = self;
    SvSudokuCoach *coach = &bench->coach;
    if (sv_job_state(coach->job) != SV_JOB_ENDED)
        return G_SOURCE_CONTINUE;
    g_autoptr(GBytes) result = sv_job_take_result(coach->job, 0);
    SvSudokuAnswer answer = {.status = SV_SUDOKU_UNSOLVED};
    const guint8 *cells = result ? sv_sudoku_next_answer(result, &(gsize){}, &answer) : NULL;
    if (cells)
        coach->solution = sv_sudoku_grid(coach->givens.shape, cells);
    coach->has_analysis = cells && answer.has_analysis;
    if (coach->has_analysis)
        memcpy(&coach->analysis, cells + answer.shape->cell_count, sizeof coach->analysis);
    coach->status = answer.status;
    coach->poll = 0;
    sv_coach_clear(coach);
    show_verdict(coach, answer.rating);
    sv_steps_forget(bench);
    sv_canvas_redraw(bench->canvas);
    return G_SOURCE_REMOVE;
}

static void forget_verdict(SvSudokuBench *bench, SvSudokuStatus status) {
    sv_coach_clear(&bench->coach);
    bench->coach.status = status;
    bench->coach.has_analysis = FALSE;
    sv_steps_forget(bench);
}

static void judge(SvSudokuBench *bench) {
    // Nearly every verdict comes within this, and so without a flicker.
    constexpr double AT_ONCE_SECONDS = 0.004;
    SvSudokuCoach *coach = &bench->coach;
    forget_verdict(bench, SV_SUDOKU_UNSOLVED);
    coach->givens = bench->game.givens;
    coach->rules = bench->game.rules;
    coach->analyses = bench->is_setting;
    SvSudokuList *list = sv_sudoku_list_new();
    sv_sudoku_list_add_grid(list, &coach->givens, &coach->rules);
    SvJobOptions common = {SV_BACKEND_CPU, .threads = 1, .timeout = MOST_SECONDS};
    coach->job = sv_sudoku_solve_job(list, NULL, sv_sudoku_answer_reporter, &common,
                                     &(SvSudokuOptions){.rate = TRUE, .analyse = coach->analyses});
    sv_job_start(coach->job);
    sv_job_wait(coach->job, AT_ONCE_SECONDS);
    if (take_verdict(bench)) {
        show_verdict(coach, SV_TECHNIQUE_BEYOND);
        coach->poll = g_timeout_add(POLL_MILLISECONDS, take_verdict, bench);
    }
}

void sv_coach_drop_hint(SvSudokuBench *bench) {
    if (bench->coach.has_hint || bench->shown_step)
        sv_page_say(bench->page, "%s", "");
    bench->shown_step = NULL;
    sv_table_select(bench->path_table, -1);
    bench->coach.has_hint = FALSE;
    gtk_button_set_label(GTK_BUTTON(bench->coach.hint_button), _("Hint"));
}

void sv_coach_follow_game(SvSudokuBench *bench) {
    SvSudokuCoach *coach = &bench->coach;
    const SvSudokuGrid *givens = &bench->game.givens;
    const SvSudokuRules *rules = &bench->game.rules;
    const GError *error = sv_sudoku_document_entry(sv_bench_document(bench), bench->current)->error;
    sv_coach_drop_hint(bench);
    g_autoptr(GError) uneven = NULL;
    if (error || !sv_rules_are_whole(rules, givens->shape, &uneven)) {
        forget_verdict(bench, SV_SUDOKU_UNREADABLE);
        coach->givens.shape = NULL;
        g_autofree char *text =
            error ? g_strdup_printf(_("Line %u: %s."), sv_error_place(error).line, error->message)
                  : g_strdup_printf(_("Not yet a puzzle: %s."), uneven->message);
        gtk_label_set_text(GTK_LABEL(coach->label), text);
        return;
    }
    if (coach->givens.shape != givens->shape || coach->analyses != bench->is_setting ||
        memcmp(coach->givens.cells, givens->cells, givens->shape->cell_count) != 0 ||
        memcmp(&coach->rules, rules, sizeof *rules) != 0)
        judge(bench);
    SvSudokuGrid digits = sv_game_digits(&bench->game);
    if (sv_game_has_progress(&bench->game) &&
        sv_sudoku_check_by_rules(givens->shape, rules, givens->cells, digits.cells))
        sv_page_set_result(bench->page, SV_RESULT_SOLVED, _("You solved it."));
}

// The candidates that the digits leave. Where the player has marked a cell, only those marks.
static void find_candidates(const SvSudokuGame *game, SvSudokuState *state) {
    SvSudokuGrid digits = sv_game_digits(game);
    gboolean is_classic = sv_rules_are_classic(&game->rules);
    sv_sudoku_state_init(state, digits.shape, digits.cells);
    for (int cell = 0; cell < digits.shape->cell_count; cell++) {
        if (!is_classic && !digits.cells[cell])
            state->candidates[cell] = sv_rules_candidates(&game->rules, &digits, cell);
        state->candidates[cell] &= game->marks[cell] ? game->marks[cell] : ~0u;
    }
}

void sv_coach_marks(const SvSudokuBench *bench, SvDigits *marks) {
    const SvSudokuCoach *coach = &bench->coach;
    gboolean hint_needs_them =
        coach->has_hint && coach->hint.technique != SV_TECHNIQUE_HIDDEN_SINGLE;
    SvSudokuState state;
    find_candidates(&bench->game, &state);
    for (int cell = 0; cell < state.grid.shape->cell_count; cell++)
        marks[cell] = hint_needs_them ? coach->state.candidates[cell]
                      : coach->marks_automatically && !bench->game.marks[cell]
                          ? state.candidates[cell]
                          : bench->game.marks[cell];
}

// A hint that built on a mistake would mislead.
static gboolean point_out_mistake(SvSudokuBench *bench) {
    const SvSudokuGame *game = &bench->game;
    for (int cell = 0; cell < game->givens.shape->cell_count; cell++) {
        int digit = bench->coach.solution.cells[cell];
        if (game->entries[cell] ? game->entries[cell] == digit
                                : !game->marks[cell] || game->marks[cell] & sv_digit_bit(digit))
            continue;
        g_autoptr(GString) name = g_string_new(NULL);
        sv_sudoku_append_cell_name(name, game->givens.shape, cell);
        sv_page_say(bench->page,
                    game->entries[cell] ? _("The entry in %s is wrong")
                                        : _("The marks in %s leave out its digit"),
                    name->str);
        sv_bench_select(bench, cell);
        return TRUE;
    }
    return FALSE;
}

static void apply_hint(SvSudokuBench *bench) {
    SvSudokuCoach *coach = &bench->coach;
    const SvHint *hint = &coach->hint;
    SvSudokuGame game = bench->game;
    sv_sudoku_apply_hint(&coach->state, hint);
    if (hint->removal_count == 0)
        sv_game_set_entry(&game, hint->cells[0], sv_lowest_digit(hint->digits));
    for (int i = 0; i < hint->removal_count; i++)
        game.marks[hint->removals[i].cell] = coach->state.candidates[hint->removals[i].cell];
    sv_bench_commit(bench, &game, _("Apply Hint"), SV_EDIT_PLAIN);
}

void sv_coach_hint(SvSudokuBench *bench) {
    SvSudokuCoach *coach = &bench->coach;
    if (coach->has_hint) {
        apply_hint(bench);
        return;
    }
    if (bench->snapshot || sv_bench_solution(bench, bench->current)) {
        sv_page_reset(bench->page);
        sv_bench_forget_answers(bench);
    }
    if (coach->status != SV_SUDOKU_UNIQUE) {
        sv_page_say(bench->page, _("Hints need a puzzle with exactly one solution"));
        return;
    }
    sv_coach_drop_hint(bench);
    if (point_out_mistake(bench))
        return;
    if (!sv_rules_are_classic(&coach->rules)) {
        sv_page_say(bench->page,
                    _("No mistake so far. Further hints know only the classic rules."));
        return;
    }
    find_candidates(&bench->game, &coach->state);
    coach->has_hint = sv_sudoku_find_hint(&coach->state, 0, SV_TECHNIQUE_BEYOND, &coach->hint);
    if (!coach->has_hint) {
        sv_page_say(bench->page,
                    coach->state.empty_count
                        ? _("No technique up to XY-wing helps here: it takes chains or trial")
                        : _("Nothing is left to do"));
        return;
    }
    g_autofree char *name = g_strdup(sv_technique_name(coach->hint.technique));
    g_autofree char *sentence = sv_sudoku_explain_hint(&coach->state, &coach->hint);
    *name = g_ascii_toupper(*name);
    sv_page_say(bench->page, "%s. %s", name, sentence);
    gtk_button_set_label(GTK_BUTTON(coach->hint_button), _("Apply"));
    sv_bench_select(bench, -1);
}
