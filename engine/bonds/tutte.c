// Drives the Rabin-Vazirani kernels in slices, and moves to the GPU when that pays.
#include "engine/bonds/matching.h"

#include "engine/core/solver.h"

#include <string.h>
#include <unistd.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvTutteRun, sv_tutte_run_free)

enum { MOST_DRAWS = 8, WHOLE_PANEL = SV_TUTTE_WINDOW / 2, MOST_PANELS_IN_SLICE = 64 };
enum { SHOWN_INVERSION_STEPS = 12 };

// Products in a second, for guesses. The GPU's is a laptop's.
constexpr double CORE_RATE = 1e10;
constexpr double GPU_RATE = 5e11;

typedef struct {
    const SvAdjacency *graph;
    const SvMatchContext *context;
    SvJob *job; // NULL off the job's thread
    SvTutteRun *run;
    int threads;
} Driver;

// The GPU, if it would pay and has room.
static SvStream *roomy_gpu(const Driver *driver, double share_left) {
    double count = driver->graph->count;
    double seconds = share_left * count * count * count / 3 / (CORE_RATE * driver->threads);
    SvStream *gpu = driver->job ? sv_job_gpu(driver->job, seconds) : NULL;
    return gpu && sv_stream_free_bytes(gpu) > sv_tutte_bytes(driver->graph->count) * 1.05 ? gpu
                                                                                          : NULL;
}

static gboolean refuse_size(const Driver *driver, const char *where, gsize room, GError **error) {
    g_autofree char *needed = g_format_size(sv_tutte_bytes(driver->graph->count));
    g_autofree char *at_hand = g_format_size(room);
    return sv_fail(error, SV_ERROR_LIMIT,
                   "the Tutte matrix of %u atoms needs %s, and %s can spare %s; the default method "
                   "needs no matrix",
                   driver->graph->count, needed, where, at_hand);
}

static gboolean start(Driver *driver, guint64 seed, GError **error) {
    const SvAdjacency *graph = driver->graph;
    SvStream *gpu = roomy_gpu(driver, 1);
    if (!gpu && driver->job && sv_job_common(driver->job)->backend == SV_BACKEND_GPU)
        return refuse_size(driver, "the GPU", sv_stream_free_bytes(sv_job_gpu(driver->job, 0)),
                           error);
    gsize room = (gsize)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 2;
    if (gpu || sv_tutte_bytes(graph->count) <= room)
        driver->run =
            sv_tutte_run_new(graph->count, graph->first, graph->links, seed, driver->threads, gpu);
    return driver->run || refuse_size(driver, "this computer", room, error);
}

static guint32 panels_in_slice(const Driver *driver, guint32 open_count) {
    double count = driver->graph->count, panel_work = count * count / 2 * SV_TUTTE_WINDOW;
    double rate = sv_tutte_run_is_on_gpu(driver->run) ? GPU_RATE : CORE_RATE * driver->threads;
    double most = MIN(MOST_PANELS_IN_SLICE, open_count / SV_TUTTE_WINDOW + 1);
    return (guint32)CLAMP(SV_SLICE_SECONDS * rate / panel_work, 1, most);
}

static gboolean show(const Driver *driver, SvMatchStepKind kind) {
    const SvMatchContext *context = driver->context;
    if (!context->show)
        return sv_match_may_go_on(context);
    const SvTutte *tutte = sv_tutte_run_look(driver->run, TRUE);
    SvMatchStep step = {kind, tutte->panel->pivots, tutte->panel->pivot_count, tutte->mates, tutte};
    return context->show(context->data, &step);
}

// Gives how many vertices have been left out by the end, or SV_NOBODY if it was stopped.
static guint32 run_pass(Driver *driver, gboolean matching) {
    guint32 count = driver->graph->count, closed = 0;
    if (driver->job)
        sv_job_begin_phase(driver->job, matching ? "fix pairs" : "invert");
    for (;;) {
        guint32 panels = panels_in_slice(driver, count - closed), pairs = WHOLE_PANEL;
        if (driver->job && driver->context->show && sv_job_is_followed(driver->job)) {
            panels = matching ? 1 : 1 + count / SV_TUTTE_WINDOW / SHOWN_INVERSION_STEPS;
            pairs = matching ? 1 : WHOLE_PANEL;
        }
        const SvTuttePanel *panel = sv_tutte_run_panels(driver->run, panels, pairs);
        gboolean is_over = panel->first_open >= count;
        guint32 left_out = panel->left_out_count;
        closed = panel->closed_count;
        if (panel->pivot_count && !show(driver, matching ? SV_MATCH_FIXED : SV_MATCH_INVERTING))
            return SV_NOBODY;
        if (is_over)
            return left_out;
        double share = (double)closed / count;
        if (driver->job)
            sv_job_set_share(driver->job, share);
        SvStream *gpu = sv_tutte_run_is_on_gpu(driver->run)
                            ? NULL
                            : roomy_gpu(driver, 1 - (matching + share) / 2);
        if (gpu)
            sv_tutte_run_move_to_gpu(driver->run, gpu);
    }
}

// An edge at a vertex that can be left out can always be swapped in.
static void take_answer(const Driver *driver, guint32 *mates, const SvMatchClasses *classes) {
    const SvAdjacency *graph = driver->graph;
    const SvTutte *tutte = sv_tutte_run_look(driver->run, FALSE);
    for (guint32 vertex = 0; vertex < graph->count; vertex++) {
        mates[vertex] = tutte->mates[vertex];
        classes->missable[vertex] = tutte->missable[vertex];
        SV_FOR_LINKS (link, graph, vertex)
            classes->usable[link->edge] = tutte->link_allowed[link - graph->links] ||
                                          tutte->missable[vertex] || tutte->missable[link->to];
    }
}

static gboolean has_failed(const Driver *driver) {
    return sv_tutte_run_is_on_gpu(driver->run) && sv_stream_error(sv_job_gpu(driver->job, 1));
}

gboolean sv_match_by_tutte(const SvAdjacency *graph, guint32 *mates, const SvMatchClasses *classes,
                           const SvMatchContext *context, GError **error) {
    SvJob *job = context->on_job_thread ? context->job : NULL;
    guint64 seed = context->job ? sv_job_common(context->job)->seed : 1;
    if (!graph->count)
        return TRUE;
    if (job)
        sv_job_begin_phase(job, "invert");
    for (guint64 draw = 0; draw < MOST_DRAWS; draw++) {
        Driver driver = {graph, context, job, .threads = job ? sv_job_threads(job) : 1};
        if (!start(&driver, seed + (draw << 32), error))
            return FALSE;
        g_autoptr(SvTutteRun) run = driver.run;
        guint32 left_out = run_pass(&driver, FALSE);
        if (left_out == SV_NOBODY)
            return FALSE;
        sv_tutte_run_begin_matching(run);
        guint32 left_single =
            show(&driver, SV_MATCH_INVERTED) ? run_pass(&driver, TRUE) : SV_NOBODY;
        if (left_single == SV_NOBODY)
            return FALSE;
        take_answer(&driver, mates, classes);
        if (has_failed(&driver))
            return FALSE;
        if (left_single == left_out)
            return TRUE;
    }
    return sv_fail(error, SV_ERROR_CHECK, "no random Tutte matrix gave a matching of its own rank");
}
