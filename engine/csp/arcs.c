// Arc consistency: at full speed on either backend, or one arc at a time as in Mackworth's AC-3.
#include "engine/csp/run.h"
#include "kernels/csp/propagate.h"

enum {
    CPU_BUDGET = 1 << 18,
    GPU_BUDGET = 1 << 10,
    MOST_GPU_BYTES = 1 << 28,
    MOST_SHOWN_WAITING = 4096
};

static void keep_domains(SvCspRun *run, const SvGeneral *general) {
    for (guint word = 0; word < run->compiled->network.domain_words; word++)
        run->compiled->domains[word] = SV_STATE(general)[word];
}

static SvOutcome enforce_on_cpu(SvCspRun *run, const SvCspPlan *plan, void *team) {
    SvGeneral general = sv_general_open(plan, team, 0);
    sv_general_reset(&general, run->compiled->domains);
    sv_enqueue_every(&general, 0, 1);
    sv_general_close(&general);
    while (general.team->cursor.queue_length) {
        if (sv_job_should_stop(run->job))
            return SV_OUTCOME_STOPPED;
        run->compiled->is_refuted =
            !SV_ISA_PICK(sv_csp_cpu_kernels)->propagate(plan, team, CPU_BUDGET);
    }
    keep_domains(run, &general);
    return SV_OUTCOME_DONE;
}

static SvOutcome enforce_on_gpu(SvCspRun *run, const SvCspPlan *plan, SvStream *stream) {
    gsize mark = sv_stream_mark(stream), bytes = plan->network.domain_words * sizeof(guint64);
    gsize teams =
        CLAMP(MOST_GPU_BYTES / plan->team_bytes, 1,
              MIN(plan->network.variable_count, (guint)sv_device_info(0)->processors * 8));
    guint64 *domains = sv_stream_alloc(stream, bytes);
    SvCspArcPass pass = {*plan,
                         sv_stream_alloc(stream, teams * plan->team_bytes),
                         domains,
                         sv_stream_clone(stream, run->compiled->domains, bytes),
                         sv_stream_alloc(stream, sizeof(guint32)),
                         teams,
                         GPU_BUDGET};
    pass.plan.network = sv_csp_upload(run->compiled, stream);
    guint32 news = SV_ARC_CHANGED;
    while (news == SV_ARC_CHANGED && !sv_job_should_stop(run->job)) {
        sv_stream_copy(stream, domains, pass.next_domains, bytes);
        sv_stream_fill(stream, pass.news, 0, sizeof news);
        sv_stream_launch(stream, SV_KERNEL_OF(sv_csp_arc_pass_kernel), sv_grid_of_teams(teams),
                         &pass);
        sv_stream_download(stream, &news, pass.news, sizeof news);
    }
    run->compiled->is_refuted = (news & SV_ARC_WIPED_OUT) != 0;
    gboolean downloaded =
        sv_stream_download(stream, run->compiled->domains, pass.next_domains, bytes);
    sv_stream_release(stream, mark);
    return !downloaded              ? SV_OUTCOME_FAILED
           : news == SV_ARC_CHANGED ? SV_OUTCOME_STOPPED
                                    : SV_OUTCOME_DONE;
}

// The queue of AC-3. An entry is an arc's index, or after the arcs a wide constraint's.
typedef struct {
    SvCspRun *run;
    SvGeneral general;
    guint arc_count;
    guint *sources; // of the arcs
    GQueue queue;
    gboolean *is_waiting;
} Stepper;

static void add_waiting(Stepper *stepper, guint entry) {
    if (!stepper->is_waiting[entry])
        g_queue_push_tail(&stepper->queue, GUINT_TO_POINTER(entry));
    stepper->is_waiting[entry] = TRUE;
}

static guint find_arc(const SvCspNetwork *network, guint source, guint target) {
    const SvCspVariable *from = &network->variables[source];
    for (guint arc = from->first_arc; arc < from->first_arc + from->arcs; arc++)
        if (network->arcs[arc].target == target)
            return arc;
    return SV_NONE;
}

// What relies on a variable that lost values, other than what caused the loss.
static void wake_neighbours(Stepper *stepper, guint index, guint cause) {
    const SvCspNetwork *network = &stepper->run->compiled->network;
    const SvCspVariable *variable = &network->variables[index];
    for (guint arc = variable->first_arc; arc < variable->first_arc + variable->arcs; arc++)
        if (cause >= stepper->arc_count || network->arcs[arc].target != stepper->sources[cause])
            add_waiting(stepper, arc);
    for (guint use = variable->first_use; use < variable->first_use + variable->uses; use++)
        if (stepper->arc_count + network->uses[use] != cause)
            add_waiting(stepper, stepper->arc_count + network->uses[use]);
}

// The arc that the user picked, if it is new; otherwise the oldest.
static guint take_waiting(Stepper *stepper, gint64 *last_choice) {
    const SvCspNetwork *network = &stepper->run->compiled->network;
    gint64 choice = ((const SvCspOptions *)sv_job_options(stepper->run->job))->chosen_arc;
    guint target = (choice - 1) / SV_CSP_MOST_VARIABLES,
          source = (choice - 1) % SV_CSP_MOST_VARIABLES;
    guint entry = choice && choice != *last_choice && source < network->variable_count
                      ? find_arc(network, source, target)
                      : SV_NONE;
    *last_choice = choice;
    if (entry == SV_NONE)
        entry = GPOINTER_TO_UINT(g_queue_peek_head(&stepper->queue));
    g_queue_remove(&stepper->queue, GUINT_TO_POINTER(entry));
    stepper->is_waiting[entry] = FALSE;
    return entry;
}

static void name_entry(const Stepper *stepper, guint entry, guint32 *target, guint32 *cause) {
    const SvCspCompiled *compiled = stepper->run->compiled;
    gboolean is_arc = entry < stepper->arc_count;
    *target = is_arc ? compiled->network.arcs[entry].target : SV_NONE;
    *cause = is_arc ? stepper->sources[entry]
                    : g_array_index(compiled->wide_origins, guint, entry - stepper->arc_count);
}

static void show_revision(const Stepper *stepper, guint entry, guint mark) {
    const SvGeneral *general = &stepper->general;
    gboolean is_arc = entry < stepper->arc_count;
    guint shown = MIN(stepper->queue.length, MOST_SHOWN_WAITING);
    SvCspSnapshot *snapshot = sv_csp_snapshot_new(
        stepper->run, is_arc ? SV_CSP_STEP_ARC : SV_CSP_STEP_WIDE, SV_STATE(general), shown, 0);
    name_entry(stepper, entry, &snapshot->variable,
               is_arc ? &snapshot->other : &snapshot->constraint);
    snapshot->node = stepper->run->compiled->is_refuted ? SV_CSP_NODE_FAILURE : SV_CSP_NODE_BRANCH;
    sv_removed_since(general, mark, sv_csp_snapshot_removed(snapshot));
    guint32 *waiting = sv_csp_snapshot_waiting(snapshot);
    for (const GList *link = stepper->queue.head; shown--; link = link->next, waiting += 2)
        name_entry(stepper, GPOINTER_TO_UINT(link->data), &waiting[0], &waiting[1]);
    sv_csp_publish(stepper->run, snapshot);
}

static void revise_entry(Stepper *stepper, guint entry) {
    SvGeneral *general = &stepper->general;
    SvCspRun *run = stepper->run;
    guint mark = sv_trail_mark(general);
    if (entry < stepper->arc_count) {
        SvCspArc arc = run->compiled->network.arcs[entry];
        SvCspSource source = sv_source_of(general, stepper->sources[entry]);
        run->checks += sv_textbook_checks(general, arc, &source);
        sv_revise(general, arc, &source);
        run->compiled->is_refuted = SV_SIZES(general)[arc.target] == 0;
    } else {
        run->checks++;
        run->compiled->is_refuted = !sv_filter_wide(general, entry - stepper->arc_count, false);
    }
    for (guint i = mark; i < sv_trail_mark(general); i++)
        if (SV_TRAIL(general)[i].word < run->compiled->network.domain_words)
            wake_neighbours(stepper, SV_TRAIL(general)[i].variable, entry);
    if (sv_csp_wants_snapshot(run))
        show_revision(stepper, entry, mark);
}

// Steps for as long as the run is followed. Whether the queue ran out.
static gboolean step_arcs(SvCspRun *run, const SvCspPlan *plan, void *team) {
    const SvCspNetwork *network = &plan->network;
    guint arc_count = run->compiled->arcs->len, entries = arc_count + run->compiled->wides->len;
    g_autofree guint *sources = g_new0(guint, arc_count);
    g_autofree gboolean *is_waiting = g_new0(gboolean, entries);
    Stepper stepper = {run,       sv_general_open(plan, team, 0), arc_count, sources, G_QUEUE_INIT,
                       is_waiting};
    sv_general_reset(&stepper.general, run->compiled->domains);
    for (guint i = 0; i < network->variable_count; i++) {
        for (guint arc = network->variables[i].first_arc;
             arc < network->variables[i].first_arc + network->variables[i].arcs; arc++) {
            sources[arc] = i;
            add_waiting(&stepper, find_arc(network, network->arcs[arc].target, i));
        }
    }
    for (guint entry = arc_count; entry < entries; entry++)
        add_waiting(&stepper, entry);
    gint64 last_choice = 0;
    while (stepper.queue.length && !run->compiled->is_refuted && sv_csp_is_followed(run) &&
           sv_csp_await_step(run))
        revise_entry(&stepper, take_waiting(&stepper, &last_choice));
    keep_domains(run, &stepper.general);
    gboolean finished = !stepper.queue.length || run->compiled->is_refuted;
    g_queue_clear(&stepper.queue);
    return finished;
}

SvOutcome sv_csp_enforce_arcs(SvCspRun *run, gboolean shows_steps) {
    sv_job_begin_phase(run->job, "arc consistency");
    SvCspPlan plan = sv_csp_general_plan(run->compiled, SV_LOOK_AHEAD);
    g_autofree void *team = sv_csp_team_new(&plan);
    if (plan.network.variable_count == 0 ||
        ((shows_steps || run->options.counts_checks) && sv_csp_is_followed(run) &&
         step_arcs(run, &plan, team)))
        return SV_OUTCOME_DONE;
    run->missed_checks |= shows_steps;
    // The CPU needs about a nanosecond for each word of the matrices, so this rarely pays.
    SvStream *stream = sv_job_gpu(run->job, run->compiled->bits->len * 1e-9);
    return stream ? enforce_on_gpu(run, &plan, stream) : enforce_on_cpu(run, &plan, team);
}
