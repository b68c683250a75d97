// Each trial holds one run of the populations until it ends, and the next then takes its place. A
// trial breeds just what a lone run with its seed would.
#include "engine/sudoku/trials.h"

#include "engine/sudoku/genetic.h"

// The time left is guessed from that spent, and at first no trial has ended.
constexpr double FIRST_GUESS = 10;

typedef struct {
    SvTrial trial;
    SvSudokuOptions options;
} Seat;

typedef struct {
    SvJob *job;
    SvTrials *trials;
    const SvDesign *design;
    const SvSudokuShape *shape;
    const guint8 *givens;
    SvPopulations *populations;
    Seat *seats;         // one for each run
    GArray *interrupted; // the indices of trials to start again, as guint
    guint next, ended;
    gint64 automatic; // the number of populations that 0 stands for, once that is known
} Heat;

gboolean sv_sudoku_trials_fit(const SvTrials *trials, const SvSudokuList *list) {
    const SvSudokuEntry *entry = list->entries;
    if (list->count != 1 || entry->rules || entry->shape->size > SV_GENETIC_MOST_DIGITS)
        return FALSE;
    for (guint setting = 0; setting < sv_design_setting_count(sv_trials_design(trials));
         setting++) {
        SvSudokuOptions options;
        SvSudokuGrid start;
        sv_trials_prepare(trials, setting, &options);
        if (options.method != SV_SUDOKU_GENETIC || options.shuffle || options.diagonal ||
            !sv_genetic_find_start(entry->shape, sv_sudoku_list_cells(list, 0), &options, &start))
            return FALSE;
    }
    return TRUE;
}

static void vacate(Heat *heat) {
    for (guint i = 0; heat->populations && i < heat->populations->run_count; i++)
        if (heat->populations->runs[i].populations)
            g_array_append_val(heat->interrupted, heat->seats[i].trial.index);
    g_clear_pointer(&heat->populations, sv_populations_free);
    g_clear_pointer(&heat->seats, g_free);
}

// Every run has room for the largest setting.
static gboolean make_room(Heat *heat, SvStream *stream, GError **error) {
    gint64 fewest = G_MAXINT64, most = 0, individuals = 0;
    for (guint setting = 0; setting < sv_design_setting_count(heat->design); setting++) {
        SvSudokuOptions options;
        sv_trials_prepare(heat->trials, setting, &options);
        fewest = MIN(fewest, options.populations);
        most = MAX(most, options.populations);
        individuals = MAX(individuals, options.individuals);
    }
    vacate(heat);
    if (!fewest && !heat->automatic) {
        heat->automatic = sv_populations_automatic(stream, heat->shape, individuals);
        if (!most)
            sv_job_resolve(heat->job, "populations", (double)heat->automatic);
    }
    heat->populations =
        sv_populations_new(heat->job, stream, heat->shape, MAX(most, heat->automatic), individuals,
                           sv_design_trial_count(heat->design), error);
    heat->seats = heat->populations ? g_new0(Seat, heat->populations->run_count) : NULL;
    return heat->populations != NULL;
}

static void seat_next_trial(Heat *heat, guint run) {
    GArray *again = heat->interrupted;
    if (!again->len && heat->next == sv_design_trial_count(heat->design))
        return;
    guint index = again->len ? g_array_index(again, guint, again->len - 1) : heat->next++;
    g_array_set_size(again, MAX(again->len, 1) - 1);
    Seat *seat = &heat->seats[run];
    seat->trial = sv_trials_prepare(heat->trials, index, &seat->options);
    seat->trial.unit = "generations";
    seat->trial.score_name = "fitness";
    seat->trial.used_gpu = heat->populations->stream != NULL;
    seat->options.populations = seat->options.populations ?: heat->automatic;
    SvSudokuGrid start;
    sv_genetic_find_start(heat->shape, heat->givens, &seat->options, &start);
    sv_populations_start(heat->populations, run, start.cells, seat->trial.seed, &seat->options);
}

static double individuals_bred(const SvEvolution *run) {
    double generations = 0;
    for (guint i = 0; i < run->populations; i++)
        generations += run->islands[i].generation + 1 - run->begin;
    return generations * run->individuals;
}

static void share_time(Heat *heat, double seconds) {
    const SvPopulations *populations = heat->populations;
    double all = 0;
    for (guint i = 0; i < populations->run_count; i++)
        all += individuals_bred(&populations->runs[i]);
    for (guint i = 0; i < populations->run_count; i++)
        heat->seats[i].trial.seconds += seconds * individuals_bred(&populations->runs[i]) / all;
}

// A fitness is on the curve if nothing higher came as early.
static GArray *list_scores(const SvEvolution *run, guint perfect) {
    GArray *scores = g_array_new(FALSE, FALSE, sizeof(SvScore));
    for (guint fitness = perfect, earliest = G_MAXUINT32; fitness > 0; fitness--)
        if (run->reached_at[fitness] < earliest)
            g_array_prepend_vals(scores, &(SvScore){earliest = run->reached_at[fitness], fitness},
                                 1);
    return scores;
}

static gboolean judge(Heat *heat, guint index, GError **error) {
    SvEvolution *run = &heat->populations->runs[index];
    SvTrial *trial = &heat->seats[index].trial;
    const SvDesign *design = heat->design;
    const SvIsland *winner = sv_populations_winner(heat->populations, index);
    trial->work = winner ? winner->generation : run->end - 1;
    if (!winner && !sv_populations_are_spent(run, &heat->seats[index].options) &&
        !(design->most_work && trial->work >= design->most_work) &&
        !(design->most_seconds && trial->seconds >= design->most_seconds))
        return TRUE;
    guint8 cells[SV_SUDOKU_MOST_CELLS];
    if (winner)
        sv_populations_decode(heat->populations, index, winner, cells);
    if (winner && !sv_sudoku_check_by_rules(heat->shape, NULL, heat->givens, cells))
        return sv_fail(error, SV_ERROR_CHECK, "the solution found by a run failed its check");
    trial->is_success = winner != NULL;
    g_autoptr(GArray) scores = list_scores(run, SV_SIDES * heat->shape->cell_count);
    sv_trials_report(heat->trials, *trial, scores);
    run->populations = 0;
    heat->ended++;
    return TRUE;
}

static gboolean run_slice(Heat *heat, GError **error) {
    SvPopulations *populations = heat->populations;
    double start = sv_now();
    for (guint i = 0; i < populations->run_count; i++) {
        if (!populations->runs[i].populations)
            seat_next_trial(heat, i);
        if (populations->runs[i].populations)
            sv_populations_plan(populations, i, &heat->seats[i].options,
                                heat->design->most_work ?: G_MAXUINT64);
    }
    if (!sv_populations_evolve(populations))
        return FALSE;
    share_time(heat, sv_now() - start);
    for (guint i = 0; i < populations->run_count; i++)
        if (populations->runs[i].populations && !judge(heat, i, error))
            return FALSE;
    return TRUE;
}

// The GPU, if the trials are not there yet and should be. Those under way start again there.
static SvStream *gpu_to_join(const Heat *heat) {
    if (heat->populations && heat->populations->stream)
        return NULL;
    double spent = MAX(sv_job_progress(heat->job).seconds, SV_SLICE_SECONDS),
           left = sv_design_trial_count(heat->design) - heat->ended;
    return sv_job_gpu(heat->job, spent * (heat->ended ? left / heat->ended : FIRST_GUESS));
}

SvOutcome sv_sudoku_evolve_trials(SvJob *job, SvTrials *trials, const SvSudokuList *list,
                                  GError **error) {
    g_autoptr(GArray) interrupted = g_array_new(FALSE, FALSE, sizeof(guint));
    Heat heat = {job,
                 trials,
                 sv_trials_design(trials),
                 list->entries->shape,
                 sv_sudoku_list_cells(list, 0),
                 .interrupted = interrupted};
    SvOutcome outcome = SV_OUTCOME_DONE;
    sv_job_begin_phase(job, "evolve");
    while (outcome == SV_OUTCOME_DONE && heat.ended < sv_design_trial_count(heat.design)) {
        SvStream *stream = gpu_to_join(&heat);
        if (!sv_job_checkpoint(job))
            outcome = SV_OUTCOME_STOPPED;
        else if (((stream || !heat.populations) && !make_room(&heat, stream, error)) ||
                 !run_slice(&heat, error))
            outcome = SV_OUTCOME_FAILED;
    }
    if (heat.populations)
        sv_job_note(job, "runs side by side", "%u", heat.populations->run_count);
    vacate(&heat);
    return outcome;
}
