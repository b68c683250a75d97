// Help for the player: how many solutions the givens have, automatic marks, and hints.
#include "ui/sudoku/bench.h"

enum { POLL_MILLISECONDS = 10, MOST_SECONDS = 10 };

void sv_coach_clear(SvSudokuCoach *coach) {
    g_clear_handle_id(&coach->poll, g_source_remove);
    g_clear_pointer(&coach->job, sv_job_discard);
}

static void show_verdict(SvSudokuCoach *coach, SvTechnique rating) {
    int givens = sv_sudoku_count_filled(coach->givens.shape, coach->givens.cells);
    g_autofree char *unique =
        g_strdup_printf("one solution.\n%s: needs %s.",
                        sv_sudoku_levels[sv_technique_level(rating)].label, sv_rating_name(rating));
    g_autofree char *text =
        g_strdup_printf("%d given%s, %s", givens, givens == 1 ? "" : "s",
                        coach->status == SV_SUDOKU_UNIQUE       ? unique
                        : coach->status == SV_SUDOKU_MULTIPLE   ? "several solutions."
                        : coach->status == SV_SUDOKU_UNSOLVABLE ? "no solution."
                        : coach->job                            ? "counting solutions…"
                                     : "too hard to judge at once. Run it to know.");
    gtk_label_set_text(GTK_LABEL(coach->label), text);
}

static gboolean take_verdict(gpointer data) {
    SvSudokuCoach *coach = data;
    if (sv_job_state(coach->job) != SV_JOB_ENDED)
        return G_SOURCE_CONTINUE;
    g_autoptr(GBytes) result = sv_job_take_result(coach->job, 0);
    SvSudokuAnswer answer = {.status = SV_SUDOKU_UNSOLVED};
    if (result)
        coach->solution = sv_sudoku_grid(coach->givens.shape,
                                         sv_sudoku_next_answer(result, &(gsize){0}, &answer));
    coach->status = answer.status;
    coach->poll = 0;
    sv_coach_clear(coach);
    show_verdict(coach, answer.rating);
    return G_SOURCE_REMOVE;
}

static void judge(SvSudokuCoach *coach, const SvSudokuGrid *givens) {
    // Nearly every verdict comes within this, and so without a flicker.
    const double AT_ONCE_SECONDS = 0.004;
    sv_coach_clear(coach);
    coach->givens = *givens;
    coach->status = SV_SUDOKU_UNSOLVED;
    SvSudokuList *list = sv_sudoku_list_new();
    sv_sudoku_list_add_grid(list, givens);
    SvJobOptions common = {SV_BACKEND_CPU, .threads = 1, .timeout = MOST_SECONDS};
    coach->job = sv_sudoku_solve_job(list, NULL, sv_sudoku_answer_reporter, &common,
                                     &(SvSudokuOptions){.rate = TRUE});
    sv_job_start(coach->job);
    sv_job_wait(coach->job, AT_ONCE_SECONDS);
    if (take_verdict(coach)) {
        show_verdict(coach, SV_TECHNIQUE_BEYOND);
        coach->poll = g_timeout_add(POLL_MILLISECONDS, take_verdict, coach);
    }
}

void sv_coach_drop_hint(SvSudokuBench *bench) {
    if (bench->coach.has_hint)
        sv_page_say(bench->page, "%s", "");
    bench->coach.has_hint = FALSE;
    gtk_button_set_label(GTK_BUTTON(bench->coach.hint_button), "Hint");
}

void sv_coach_follow_game(SvSudokuBench *bench) {
    SvSudokuCoach *coach = &bench->coach;
    const SvSudokuGrid *givens = &bench->game.givens;
    const GError *error = sv_sudoku_document_entry(sv_bench_document(bench), bench->current)->error;
    sv_coach_drop_hint(bench);
    if (error) {
        sv_coach_clear(coach);
        coach->givens.shape = NULL;
        coach->status = SV_SUDOKU_UNREADABLE;
        g_autofree char *text =
            g_strdup_printf("Line %u: %s.", sv_error_place(error).line, error->message);
        gtk_label_set_text(GTK_LABEL(coach->label), text);
    } else if (coach->givens.shape != givens->shape ||
               memcmp(coach->givens.cells, givens->cells, givens->shape->cell_count) != 0) {
        judge(coach, givens);
    }
    SvSudokuGrid digits = sv_game_digits(&bench->game);
    if (sv_game_has_progress(&bench->game) &&
        sv_sudoku_check(givens->shape, givens->cells, digits.cells))
        sv_page_set_result(bench->page, SV_RESULT_SOLVED, "You solved it.");
}

// The candidates that the digits leave. Where the player has marked a cell, only those marks.
static void find_candidates(const SvSudokuGame *game, SvSudokuState *state) {
    SvSudokuGrid digits = sv_game_digits(game);
    sv_sudoku_state_init(state, digits.shape, digits.cells);
    for (int cell = 0; cell < digits.shape->cell_count; cell++)
        state->candidates[cell] &= game->marks[cell] ? game->marks[cell] : ~0u;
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
                    game->entries[cell] ? "The entry in %s is wrong"
                                        : "The marks in %s leave out its digit",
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
    sv_bench_commit(bench, &game, "Apply Hint");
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
        sv_page_say(bench->page, "Hints need a puzzle with exactly one solution");
        return;
    }
    if (point_out_mistake(bench))
        return;
    find_candidates(&bench->game, &coach->state);
    coach->has_hint = sv_sudoku_find_hint(&coach->state, 0, SV_TECHNIQUE_BEYOND, &coach->hint);
    if (!coach->has_hint) {
        sv_page_say(bench->page,
                    coach->state.empty_count
                        ? "No technique up to XY-wing helps here: it takes chains or trial"
                        : "Nothing is left to do");
        return;
    }
    g_autofree char *name = g_strdup(sv_technique_name(coach->hint.technique));
    g_autofree char *sentence = sv_sudoku_explain_hint(&coach->state, &coach->hint);
    *name = g_ascii_toupper(*name);
    sv_page_say(bench->page, "%s. %s", name, sentence);
    gtk_button_set_label(GTK_BUTTON(coach->hint_button), "Apply");
    sv_bench_select(bench, -1);
}
