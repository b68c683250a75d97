// The run bar: the page as the client of a job, and the timeline of its snapshots.
#include "ui/page_private.h"

#include "kernels/runtime/cpu.h"
#include "kernels/runtime/device.h"
#include "ui/experiment.h"

#include <math.h>

enum {
    POLL_MILLISECONDS = 15,
    MOST_SNAPSHOTS = 5000,
    MOST_SNAPSHOT_BYTES = 128 << 20,
    FASTEST_EASED_PACE = 8
};

// The scale holds the pace's logarithm, and its very end is full speed.
constexpr double FULL_SPEED = 6.5;
constexpr double RESULT_SECONDS = 0.004;

SvJob *sv_page_job(SvPage *page) {
    return page->run.is_experiment ? NULL : page->run.job;
}
gboolean sv_page_has_job(SvPage *page) {
    return page->run.job != NULL;
}
gboolean sv_page_can_step(SvPage *page) {
    return !sv_page_shows_experiment(page) && sv_page_job(page) == page->run.job;
}
double sv_page_pace(SvPage *page) {
    return page->run.skips_pace ? 0 : page->run.pace;
}
gboolean sv_page_is_running(SvPage *page) {
    return page->run.job && !page->run.is_paused;
}
gboolean sv_page_is_live(SvPage *page) {
    return page->run.position + 1 >= page->run.snapshots.length;
}
gboolean sv_page_can_go_back(SvPage *page) {
    return page->run.position > 0;
}

gboolean sv_page_animates(SvPage *page) {
    gboolean is_slow = !sv_page_is_running(page) ||
                       (sv_page_pace(page) > 0 && sv_page_pace(page) <= FASTEST_EASED_PACE);
    return is_slow && adw_get_enable_animations(GTK_WIDGET(page));
}

void sv_page_say(SvPage *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!page->is_closed)
        gtk_label_set_text(GTK_LABEL(page->run.sentence), sentence);
}

static void update_buttons(SvPage *page) {
    SvRunBar *run = &page->run;
    gboolean running = sv_page_is_running(page);
    g_object_set(gtk_button_get_child(GTK_BUTTON(run->run_button)), "icon-name",
                 running ? "media-playback-pause-symbolic" : "media-playback-start-symbolic",
                 "label", running ? _("Pause") : _("Run"), NULL);
    if (run->job)
        sv_page_set_result(page, running ? SV_RESULT_RUNNING : SV_RESULT_PAUSED, NULL);
    sv_page_notify(page);
}

static void show_position(SvPage *page, guint position) {
    SvRunBar *run = &page->run;
    GBytes *snapshot = g_queue_peek_nth(&run->snapshots, position);
    gboolean could_go_back = sv_page_can_go_back(page);
    run->position = position;
    gtk_adjustment_configure(gtk_range_get_adjustment(GTK_RANGE(run->timeline)), position, 0,
                             MAX(run->snapshots.length, 2) - 1, 1, 10, 0);
    gtk_widget_set_sensitive(run->timeline, run->snapshots.length > 1);
    if (snapshot != run->shown) {
        g_autoptr(GBytes) old = run->shown;
        run->shown = snapshot ? g_bytes_ref(snapshot) : NULL;
        page->workbench->show(page->self, snapshot);
    }
    if (could_go_back != sv_page_can_go_back(page))
        sv_page_notify(page);
}

static void free_job(GTask *task, gpointer source, gpointer job, GCancellable *cancellable) {
    sv_job_free(job);
}

void sv_job_discard(SvJob *job) {
    sv_job_stop(job);
    g_autoptr(GTask) task = g_task_new(NULL, NULL, NULL, NULL);
    g_task_set_task_data(task, job, NULL);
    g_task_run_in_thread(task, free_job);
}

static SvJob *release_job(SvRunBar *run) {
    g_clear_handle_id(&run->poll, g_source_remove);
    SvLastRun *last = &run->last[run->is_experiment];
    if (run->job && last->journal) {
        sv_journal_free(last->journal);
        last->journal = sv_job_journal(run->job);
    }
    return g_steal_pointer(&run->job);
}

void sv_run_abandon(SvPage *page) {
    SvRunBar *run = &page->run;
    SvJob *job = release_job(run);
    g_clear_pointer(&job, sv_job_discard);
    g_queue_clear_full(&run->snapshots, (GDestroyNotify)g_bytes_unref);
    run->snapshot_bytes = 0;
    if (page->is_closed) {
        g_clear_pointer(&run->shown, g_bytes_unref);
        return;
    }
    gtk_label_set_text(GTK_LABEL(run->sentence), "");
    show_position(page, 0);
    update_buttons(page);
}

void sv_page_reset(SvPage *page) {
    sv_run_abandon(page);
    sv_last_run_clear(&page->run.last[FALSE]);
    sv_page_set_result(page, SV_RESULT_NONE, NULL);
}

static void take_snapshots(SvPage *page) {
    SvRunBar *run = &page->run;
    gboolean was_live = sv_page_is_live(page);
    guint position = run->position;
    for (GBytes *snapshot; (snapshot = sv_job_take_snapshot(run->job));) {
        if (page->workbench->record)
            page->workbench->record(page->self, snapshot);
        for (; run->snapshots.length >= MOST_SNAPSHOTS || run->snapshot_bytes > MOST_SNAPSHOT_BYTES;
             position -= position > 0) {
            g_autoptr(GBytes) oldest = g_queue_pop_head(&run->snapshots);
            run->snapshot_bytes -= g_bytes_get_size(oldest);
        }
        g_queue_push_tail(&run->snapshots, snapshot);
        run->snapshot_bytes += g_bytes_get_size(snapshot);
    }
    show_position(page, was_live ? MAX(run->snapshots.length, 1) - 1 : position);
}

// Whether it took all that were waiting.
static gboolean take_results(SvPage *page) {
    for (double deadline = sv_now() + RESULT_SECONDS; sv_now() < deadline;) {
        g_autoptr(GBytes) result = sv_job_take_result(page->run.job, 0);
        if (!result)
            return TRUE;
        if (page->run.is_experiment)
            sv_experiment_take_trial(page->experiment, result);
        else if (page->workbench->take_result)
            page->workbench->take_result(page->self, result);
    }
    return FALSE;
}

static void finish(SvPage *page) {
    SvRunBar *run = &page->run;
    run->is_paused = TRUE;
    if (sv_job_error(run->job)) {
        g_autofree char *message = sv_error_describe(sv_job_error(run->job), NULL);
        *message = g_ascii_toupper(*message);
        sv_page_set_result(page, SV_RESULT_FAILED, message);
    } else {
        sv_page_set_result(page,
                           sv_job_outcome(run->job) == SV_OUTCOME_DONE ? SV_RESULT_FINISHED
                                                                       : SV_RESULT_STOPPED,
                           NULL);
    }
    // The workbench may start another job from here.
    SvJob *ended = release_job(run);
    if (run->is_experiment)
        sv_experiment_finish(page->experiment, ended);
    else if (!sv_job_error(ended))
        page->workbench->finish(page->self, ended);
    sv_job_discard(ended);
    update_buttons(page);
}

static gboolean poll_job(gpointer data) {
    SvPage *page = data;
    SvRunBar *run = &page->run;
    SvJobState state = sv_job_state(run->job);
    g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(SvEvent));
    sv_job_take_events(run->job, events);
    if (events->len && page->workbench->take_events)
        page->workbench->take_events(page->self, (SvEvent *)events->data, events->len);
    gboolean is_drained = take_results(page);
    take_snapshots(page);
    gboolean used_gpu = sv_job_progress(run->job).used_gpu;
    gtk_label_set_text(GTK_LABEL(run->device_label), used_gpu ? _("GPU") : _("CPU"));
    gtk_widget_set_tooltip_text(run->device_label, used_gpu ? sv_device_info(0)->name : NULL);
    if (state == SV_JOB_RUNNING || !is_drained)
        return G_SOURCE_CONTINUE;
    run->poll = 0;
    if (state == SV_JOB_ENDED)
        finish(page);
    return G_SOURCE_REMOVE;
}

// Polling rests with the job, and runs below drawing so that neither starves the other.
static void after_command(SvPage *page) {
    if (!page->run.poll)
        page->run.poll =
            g_timeout_add_full(G_PRIORITY_DEFAULT_IDLE, POLL_MILLISECONDS, poll_job, page, NULL);
    update_buttons(page);
}

// The job that the workbench makes, or the experiment on it. It becomes the last run of its kind.
static SvJob *make_job(SvPage *page, gboolean as_experiment, GError **error) {
    if (page->source.is_ahead) {
        sv_error_set(error, SV_ERROR_INPUT, (SvPlace){},
                     _("The source has a mistake to mend first."));
        return NULL;
    }
    g_autoptr(SvDesign) design =
        as_experiment ? sv_design_form_read(page->experiment, error) : NULL;
    SvJob *job = design || !as_experiment
                     ? page->workbench->start(page->self, &page->common, page->options, error)
                     : NULL;
    if (!job)
        return NULL;
    job = design ? sv_experiment_job_new(job, design) : job;
    sv_last_run_begin(page, &page->run.last[as_experiment], job, design);
    return job;
}

gboolean sv_run_rehearse(SvPage *page, gboolean as_experiment, GError **error) {
    // Making a job would clear the results that the workbench shows.
    if (page->run.last[FALSE].origin)
        return sv_fail(error, SV_ERROR_USAGE, _("Start the experiment first."));
    page->run.skips_pace = TRUE;
    g_autoptr(SvJob) job = make_job(page, as_experiment, error);
    return page->run.last[as_experiment].is_rehearsal = job != NULL;
}

void sv_run_start(SvPage *page, SvStart how) {
    SvRunBar *run = &page->run;
    sv_run_abandon(page);
    run->is_experiment = (how & SV_START_EXPERIMENT) != 0;
    run->skips_pace = (how & (SV_START_AT_FULL_SPEED | SV_START_EXPERIMENT)) != 0;
    run->is_paused = (how & SV_START_BY_A_STEP) != 0;
    g_autoptr(GError) error = NULL;
    if (!(run->job = make_job(page, run->is_experiment, &error))) {
        sv_page_set_result(page, SV_RESULT_FAILED, error ? error->message : NULL);
        return;
    }
    if (run->is_experiment) {
        g_autoptr(SvDesign) design = sv_design_form_read(page->experiment, &error);
        sv_experiment_begin(page->experiment, design);
    }
    sv_job_watch(run->job);
    sv_job_set_pace(run->job, sv_page_pace(page));
    if (run->is_paused)
        sv_job_step(run->job);
    sv_job_start(run->job);
    after_command(page);
}

void sv_page_restart(SvPage *page, gboolean at_full_speed) {
    sv_run_start(page, at_full_speed ? SV_START_AT_FULL_SPEED : SV_START_PACED);
}

static void set_paused(SvPage *page, gboolean paused) {
    if (!page->run.job || page->run.is_paused == paused)
        return;
    page->run.is_paused = paused;
    (paused ? sv_job_pause : sv_job_resume)(page->run.job);
    after_command(page);
}

void sv_page_run(SvPage *page) {
    gboolean is_experiment = sv_page_shows_experiment(page);
    if (!page->run.job || (page->run.is_paused && is_experiment != page->run.is_experiment)) {
        sv_run_start(page, is_experiment ? SV_START_EXPERIMENT : SV_START_PACED);
        return;
    }
    show_position(page, MAX(page->run.snapshots.length, 1) - 1);
    set_paused(page, !page->run.is_paused);
}

void sv_page_step(SvPage *page) {
    SvRunBar *run = &page->run;
    if (!sv_page_can_step(page))
        return;
    if (!sv_page_is_live(page)) {
        show_position(page, run->position + 1);
    } else if (!run->job) {
        sv_run_start(page, SV_START_BY_A_STEP);
    } else {
        run->is_paused = TRUE;
        sv_job_step(run->job);
        after_command(page);
    }
}

void sv_run_show_step(SvPage *page, guint position) {
    set_paused(page, TRUE);
    show_position(page, MIN(position, MAX(page->run.snapshots.length, 1) - 1));
}

void sv_page_go_back(SvPage *page) {
    sv_run_show_step(page, page->run.position - sv_page_can_go_back(page));
}

void sv_page_stop(SvPage *page) {
    if (!page->run.job)
        return;
    sv_job_stop(page->run.job);
    after_command(page);
}

static gboolean on_scrub(GtkRange *range, GtkScrollType scroll, double value, SvPage *page) {
    sv_run_show_step(page, (guint)MAX(round(value), 0));
    return TRUE;
}

void sv_page_set_pace(SvPage *page, double pace) {
    SvRunBar *run = &page->run;
    run->pace = pace;
    run->skips_pace = FALSE;
    sv_page_remember(page);
    g_autofree char *text =
        pace >= 1000 ? g_strdup_printf("%.3g k/s", pace / 1000) : g_strdup_printf("%.3g/s", pace);
    gtk_label_set_text(GTK_LABEL(run->pace_label), pace >= 1e6 ? "1 M/s"
                                                   : pace > 0  ? text
                                                               : _("Full speed"));
    gtk_range_set_value(GTK_RANGE(run->pace_scale), pace > 0 ? log10(pace) : FULL_SPEED);
    if (sv_page_job(page)) {
        sv_job_set_pace(run->job, pace);
        after_command(page);
    }
}

// Paces go 1, 2, 5, 10 and so on.
static gboolean on_pace(GtkRange *range, GtkScrollType scroll, double value, SvPage *page) {
    static const double digits[] = {1, 2, 5};
    int notch = (int)round(MAX(value, 0) * 3), decade = notch / 3;
    sv_page_set_pace(page, notch > 18 ? 0 : digits[notch % 3] * pow(10, decade));
    return TRUE;
}

void sv_page_nudge_pace(SvPage *page, int direction) {
    on_pace(NULL, GTK_SCROLL_NONE,
            (page->run.pace > 0 ? log10(page->run.pace) : 19 / 3.0) + direction / 3.0, page);
}

static GtkWidget *new_scale(SvPage *page, const char *name, double most, double step,
                            GCallback changed) {
    GtkWidget *scale = gtk_scale_new_with_range(GTK_ORIENTATION_HORIZONTAL, 0, most, step);
    g_object_set(scale, "tooltip-text", name, "round-digits", -1, "focus-on-click", FALSE, NULL);
    sv_widget_name(scale, name);
    g_signal_connect(scale, "change-value", changed, page);
    return scale;
}

GtkWidget *sv_run_bar_new(SvPage *page) {
    SvRunBar *run = &page->run;
    run->sentence = g_object_new(GTK_TYPE_LABEL, "name", "Sentence", "xalign", 0.0F, "ellipsize",
                                 PANGO_ELLIPSIZE_END, "max-width-chars", 1, "accessible-role",
                                 GTK_ACCESSIBLE_ROLE_STATUS, NULL);
    run->run_button = g_object_new(
        GTK_TYPE_BUTTON, "child",
        g_object_new(ADW_TYPE_BUTTON_CONTENT, "icon-name", "media-playback-start-symbolic", "label",
                     _("Run"), "halign", GTK_ALIGN_CENTER, NULL),
        "action-name", "win.run", "width-request", 96, "focus-on-click", FALSE, "tooltip-text",
        _("Run or Pause (F5)"), "name", "Run", NULL);
    gtk_widget_add_css_class(run->run_button, "suggested-action");
    run->timeline = new_scale(page, _("Timeline"), 1, 1, G_CALLBACK(on_scrub));
    // A press would take the focus from an entry, whose edit then disables the timeline under GTK's
    // hands. Step and Back are its keys.
    g_object_set(run->timeline, "hexpand", TRUE, "sensitive", FALSE, "can-focus", FALSE, NULL);
    run->pace_scale =
        new_scale(page, _("Pace, in steps a second"), FULL_SPEED, 1 / 3.0, G_CALLBACK(on_pace));
    g_object_set(run->pace_scale, "width-request", 130, "has-origin", FALSE, NULL);
    run->pace_label = g_object_new(GTK_TYPE_LABEL, "width-chars", 9, "xalign", 0.0F, "css-classes",
                                   (const char *[]){"numeric", "caption", NULL}, NULL);
    run->device_label =
        g_object_new(GTK_TYPE_LABEL, "label", _("CPU"), "name", "Device", "valign",
                     GTK_ALIGN_CENTER, "css-classes", (const char *[]){"badge", NULL}, NULL);
    page->drawer_toggle = g_object_new(GTK_TYPE_TOGGLE_BUTTON, "icon-name", "sv-drawer-symbolic",
                                       "tooltip-text", _("Plots and Results"), "has-frame", FALSE,
                                       "visible", FALSE, "focus-on-click", FALSE, NULL);
    sv_widget_name(page->drawer_toggle, _("Plots and Results"));

    GtkWidget *parts[] = {run->run_button,
                          sv_icon_button_new("media-skip-backward-symbolic", _("Back"), "win.back"),
                          sv_icon_button_new("media-skip-forward-symbolic", _("Step"), "win.step"),
                          sv_icon_button_new("media-playback-stop-symbolic", _("Stop"), "win.stop"),
                          run->timeline,
                          gtk_image_new_from_icon_name("sv-pace-symbolic"),
                          run->pace_scale,
                          run->pace_label,
                          run->device_label,
                          page->drawer_toggle};
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 4),
              *bar = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        gtk_box_append(GTK_BOX(row), parts[i]);
    gtk_widget_add_css_class(bar, "run-bar");
    gtk_box_append(GTK_BOX(bar), run->sentence);
    gtk_box_append(GTK_BOX(bar), row);
    return bar;
}
