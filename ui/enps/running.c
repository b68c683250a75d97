// Starting the three kinds of job, and showing what they send.
#include "engine/core/input.h"
#include "engine/core/output.h"
#include "ui/enps/bench.h"
#include "ui/enps/telling.h"
#include "ui/plot.h"

enum {
    MOST_HISTORY_BYTES = 64 << 20,
    MOST_HISTORY_STEPS = 100000,
    MOST_SWEEP_POINTS = 2000000,
    TRAIL_SPACING = 5, // ticks
    MOST_TRAIL_POINTS = 6000,
    LONGEST_TRAIL = 400,
    SHORTEST_TRAIL = 10,
    MOST_ROBOTS_WITH_TRAILS = 1 << 17,
};

static gboolean is_sweep(const SvEnpsBench *self) {
    return self->history && self->history->is_sweep;
}

const SvEnpsArenaView *sv_enps_shown_arena(const SvEnpsBench *self) {
    return self->snapshot && self->document->scene ? g_bytes_get_data(self->snapshot, NULL) : NULL;
}

static const SvEnpsStep *step_in(const SvEnpsBench *self, GBytes *snapshot) {
    const SvEnpsScene *scene = self->document->scene;
    if (!snapshot || is_sweep(self))
        return NULL;
    if (!scene)
        return g_bytes_get_data(snapshot, NULL);
    const SvEnpsArenaView *view = g_bytes_get_data(snapshot, NULL);
    const SvEnpsOptions *options = sv_page_options(self->page);
    return view->step && view->inspected == options->inspected &&
                   sv_enps_scene_group_of(scene, view->inspected) == self->group
               ? view->step
               : NULL;
}

const SvEnpsStep *sv_enps_shown_step(const SvEnpsBench *self) {
    return step_in(self, self->snapshot);
}

static gboolean apply_note(SvEnpsBench *self, SvEnpsProblem *problem, SvEnpsNote note,
                           gboolean (*apply)(SvEnpsProblem *, const char *, GError **),
                           GError **error) {
    if (!*sv_enps_note(self, note) || apply(problem, sv_enps_note(self, note), error))
        return TRUE;
    g_prefix_error(error, "%s: ", gtk_widget_get_name(self->settings.entries[note]));
    return FALSE;
}

static gboolean record_shown(SvEnpsProblem *problem, const char *name, GError **error) {
    return g_str_equal(name, "step") || sv_enps_problem_record(problem, name, error);
}

static gboolean set_up_sweep(SvEnpsBench *self, SvEnpsProblem *problem, GError **error) {
    if (!*sv_enps_note(self, SV_ENPS_NOTE_ACROSS) || !*sv_enps_note(self, SV_ENPS_NOTE_SHOW))
        return sv_fail(error, SV_ERROR_USAGE, _("Fill in Across and Show first."));
    return sv_enps_problem_record(problem, "", error) &&
           apply_note(self, problem, SV_ENPS_NOTE_ACROSS, sv_enps_problem_sweep, error) &&
           apply_note(self, problem, SV_ENPS_NOTE_UP, sv_enps_problem_sweep, error) &&
           apply_note(self, problem, SV_ENPS_NOTE_SHOW, record_shown, error) &&
           (sv_enps_problem_points(problem) <= MOST_SWEEP_POINTS ||
            sv_fail(error, SV_ERROR_LIMIT,
                    _("The window sweeps %d points at most; the command line takes more."),
                    MOST_SWEEP_POINTS));
}

static SvEnpsProblem *make_problem(SvEnpsBench *self, gboolean sweeps, GError **error) {
    if (self->document->scene)
        return sv_enps_problem_new_arena(self->document->scene);
    g_autoptr(SvEnpsProblem) problem = sv_enps_problem_new(self->document->model);
    if (self->settings.inputs &&
        !(problem->inputs = sv_enps_read_inputs(self->settings.inputs, problem->model, error))) {
        g_prefix_error(error, _("Inputs, line %u: "), sv_error_place(*error).line);
        return NULL;
    }
    return apply_note(self, problem, SV_ENPS_NOTE_UNTIL, sv_enps_problem_stop_when, error) &&
                   (!sweeps || set_up_sweep(self, problem, error))
               ? g_steal_pointer(&problem)
               : NULL;
}

// The run bar runs the sweep while its view is in sight.
SvJob *sv_enps_start(gpointer data, const SvJobOptions *common, gconstpointer given,
                     GError **error) {
    SvEnpsBench *self = data;
    self->task = self->next_task;
    if (self->task == SV_ENPS_TASK_RANK)
        return sv_enps_start_ranking(self, common, given, error);
    gboolean sweeps = self->document->model && gtk_widget_get_child_visible(self->sweep.view);
    g_autoptr(SvEnpsProblem) problem = make_problem(self, sweeps, error);
    if (!problem ||
        (self->task == SV_ENPS_TASK_REPLAY && !sv_enps_replay_weights(self, problem, error)))
        return NULL;
    SvEnpsOptions options = *(const SvEnpsOptions *)given;
    options.repeats = 1;
    gsize step_bytes =
        sv_enps_row_bytes(problem) * (problem->scene ? MAX(problem->scene->robot_count, 1) : 1);
    options.every = MAX(options.every,
                        SV_DIVIDE_UP(options.steps, (gint64)CLAMP(MOST_HISTORY_BYTES / step_bytes,
                                                                  1, MOST_HISTORY_STEPS)));
    // The command line refuses the options that a run has no use for.
    options.rank = SV_ENPS_RANK_AUTO;
    options.every = sweeps ? 1 : options.every;
    if (!problem->scene)
        options.noise = options.jitter.metres = options.jitter.degrees = 0;
    self->was_held_back = FALSE;
    sv_enps_begin_history(self, make_problem(self, sweeps, error), sweeps);
    const SvSolver *solver = sv_enps_solver_for(problem, sweeps);
    return sv_job_new(solver, g_steal_pointer(&problem), (GDestroyNotify)sv_enps_problem_free,
                      common, &options);
}

static void describe_note(const SvEnpsBench *self, GString *arguments, const char *flag,
                          SvEnpsNote note) {
    if (*sv_enps_note(self, note))
        sv_command_add(g_string_append(arguments, flag), sv_enps_note(self, note));
}

void sv_enps_describe(gpointer data, SvRecipe *recipe) {
    const SvEnpsBench *self = data;
    const SvEnpsOptions *options = sv_page_options(self->page);
    GString *arguments = recipe->arguments;
    g_string_append_printf(arguments, " --steps %" G_GINT64_FORMAT, options->steps);
    if (self->document->scene) {
        sv_enps_describe_ranking(self, arguments);
        return;
    }
    describe_note(self, arguments, " --until", SV_ENPS_NOTE_UNTIL);
    if (self->settings.inputs) {
        g_string_append(arguments, " --inputs " SV_ATTACHMENT);
        recipe->attachment = sv_input_decode(self->settings.inputs, NULL);
    }
    if (!is_sweep(self))
        return;
    describe_note(self, arguments, " --sweep", SV_ENPS_NOTE_ACROSS);
    describe_note(self, arguments, " --sweep", SV_ENPS_NOTE_UP);
    if (!g_str_equal(sv_enps_note(self, SV_ENPS_NOTE_SHOW), "step"))
        describe_note(self, arguments, " --record", SV_ENPS_NOTE_SHOW);
}

static void lengthen_trails(SvEnpsBench *self, GBytes *snapshot) {
    GPtrArray *trails = self->arena.trails;
    const SvEnpsArenaView *view = g_bytes_get_data(snapshot, NULL);
    const SvEnpsArenaView *last =
        trails->len ? g_bytes_get_data(trails->pdata[trails->len - 1], NULL) : NULL;
    if (view->robot_count > MOST_ROBOTS_WITH_TRAILS ||
        (last && view->ticks < last->ticks + TRAIL_SPACING))
        return;
    // A line between snapshots that are far apart would be a path that nobody took.
    if (last && view->ticks > last->ticks + 8 * TRAIL_SPACING)
        g_ptr_array_set_size(trails, 0);
    if (trails->len >=
        CLAMP(MOST_TRAIL_POINTS / MAX(view->robot_count, 1), SHORTEST_TRAIL, LONGEST_TRAIL))
        g_ptr_array_remove_index(trails, 0);
    g_ptr_array_add(trails, g_bytes_ref(snapshot));
}

// An input is plotted as it was sensed, before the step consumed it.
static gboolean is_sensed(const SvEnpsBench *self, guint32 variable) {
    const GArray *inputs = sv_enps_scene_group(self->document->scene, self->group)->inputs;
    for (guint i = 0; i < inputs->len; i++)
        if (g_array_index(inputs, SvEnpsWire, i).variable == variable)
            return TRUE;
    return FALSE;
}

void sv_enps_record(gpointer data, GBytes *snapshot) {
    SvEnpsBench *self = data;
    if (!self->document->scene)
        return;
    lengthen_trails(self, snapshot);
    const SvEnpsStep *step = step_in(self, snapshot);
    const SvEnpsArenaView *view = g_bytes_get_data(snapshot, NULL);
    for (guint i = 0; step && i < self->plotted->len; i++) {
        guint32 variable = g_array_index(self->plotted, guint32, i);
        const double *values = is_sensed(self, variable) ? step->cells : sv_enps_step_after(step);
        sv_plot_append(self->plot, i, (double)view->ticks, values[variable]);
    }
}

static void set_count(SvEnpsBench *self, guint index, const char *caption, guint64 count) {
    g_autofree char *text =
        count < 100000 ? g_strdup_printf("%u", (guint)count) : sv_format_quantity((double)count);
    sv_page_set_figure(self->page, index, caption, text);
}

// The rate of a run that is paced or stepped would say nothing of the solver.
static void show_rate(SvEnpsBench *self, SvJob *job, double program_steps) {
    double seconds = job ? sv_job_progress(job).seconds : 0;
    self->was_held_back |=
        job && !is_sweep(self) &&
        (sv_page_pace(self->page) > 0 || sv_page_result(self->page) == SV_RESULT_PAUSED);
    if (!self->snapshot || self->was_held_back)
        sv_page_set_figure(self->page, 3, _("programs a second"), NULL);
    else if (seconds > 0 && sv_page_is_live(self->page))
        sv_page_set_quantity(self->page, 3, _("programs a second"), program_steps / seconds);
}

static void show_arena(SvEnpsBench *self, SvJob *job) {
    const SvEnpsScene *scene = self->document->scene;
    const SvEnpsArenaView *view = sv_enps_shown_arena(self);
    guint64 ticks = view ? view->ticks : 0;
    double programs = 0;
    for (guint i = 0; i < scene->groups->len; i++) {
        const SvEnpsGroup *group = sv_enps_scene_group(scene, i);
        programs +=
            (double)group->robot_count * group->model->program_count * group->steps_per_tick;
    }
    set_count(self, 0, _("tick"), ticks);
    set_count(self, 1, _("robots"), scene->robot_count);
    set_count(self, 2, _("bumping"), view ? view->bumping : 0);
    show_rate(self, job, programs * (double)ticks);
    g_autofree char *lead =
        self->task == SV_ENPS_TASK_REPLAY
            ? g_strdup_printf(_("Replaying rank %" PRId64 ", tick"), self->ranking.chosen + 1)
            : g_strdup(_("Tick"));
    if (view)
        sv_page_say(self->page,
                    _("%s %" PRIu64 ", after %.1f s: %u of %u robots bumping into something"), lead,
                    ticks, (double)ticks * scene->tick_seconds, view->bumping, scene->robot_count);
    sv_plot_set_cursor(self->plot, view ? (double)ticks : NAN);
}

static void show_sweep(SvEnpsBench *self, SvJob *job) {
    const SvEnpsSweepProgress *progress = g_bytes_get_data(self->snapshot, NULL);
    set_count(self, 0, _("instances done"), progress->done);
    set_count(self, 1, _("instances"), progress->instances);
    set_count(self, 2, _("programs"), self->document->model->program_count);
    show_rate(self, job, progress->program_steps);
    sv_page_say(self->page, _("Ran %" PRIu64 " of %" PRIu64 " instances"), progress->done,
                progress->instances);
}

static void show_model(SvEnpsBench *self, SvJob *job) {
    const SvEnpsModel *model = self->document->model;
    const SvEnpsStep *step = sv_enps_shown_step(self);
    gboolean by_phase = sv_enps_membrane_picture(self).by_phase;
    set_count(self, 0, _("step"), step ? step->step : 0);
    sv_page_set_figure(self->page, 1, _("phase"),
                       step && step->phase ? _(sv_enps_phase_names[step->phase]) : NULL);
    set_count(self, 2, _("programs"), model->program_count);
    show_rate(self, job, step ? (double)step->step * model->program_count : 0);
    g_autofree char *sentence =
        step ? sv_enps_tell_step(model, step, by_phase)
        : model->warnings->len
            ? g_strconcat(_("Note: "), ((GError *)model->warnings->pdata[0])->message, NULL)
            : NULL;
    sv_page_say(self->page, "%s", sentence ?: "");
    sv_plot_set_cursor(self->plot, step ? (double)step->step : NAN);
    if (step && step->phase == SV_ENPS_PHASE_SHARE && sv_page_animates(self->page))
        adw_animation_play(self->membranes.flow);
}

static void show_figures(SvEnpsBench *self, SvJob *job) {
    (self->document->scene              ? show_arena
     : self->snapshot && is_sweep(self) ? show_sweep
                                        : show_model)(self, job);
}

void sv_enps_show(gpointer data, GBytes *snapshot) {
    SvEnpsBench *self = data;
    self->snapshot = snapshot;
    show_figures(self, sv_page_job(self->page));
    sv_enps_update_table(self);
    sv_canvas_invalidate(self->membranes.canvas);
    sv_canvas_invalidate(self->arena.canvas);
    sv_canvas_redraw(self->arena.inset);
    sv_canvas_redraw(self->sweep.canvas);
}

void sv_enps_finish(gpointer data, SvJob *job) {
    SvEnpsBench *self = data;
    const SvEnpsSummary *summary = sv_job_answer(job);
    if (!summary)
        return;
    show_figures(self, job);
    sv_enps_update_table(self);
    if (self->task == SV_ENPS_TASK_RANK)
        sv_enps_finish_ranking(self);
    g_autoptr(GString) detail = g_string_new(NULL);
    g_string_printf(detail, "%s %" G_GUINT64_FORMAT " %s.",
                    summary->met_condition && !is_sweep(self)
                        ? _("The stop condition was met after")
                        : _("Ran for"),
                    summary->steps, self->document->scene ? _("ticks") : _("steps"));
    if (summary->failures)
        g_string_append_printf(detail, _(" %" PRIu64 " failed, first %s."), summary->failures,
                               ((GError *)summary->first_failures->pdata[0])->message);
    sv_page_set_result(self->page, sv_page_result(self->page), detail->str);
}
