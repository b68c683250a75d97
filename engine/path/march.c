// Units in a flow field.
#include "engine/path/flow.h"

#include "kernels/runtime/cpu.h"
#include "kernels/runtime/random.h"

// How many steps of a unit make a slice.
enum { STEPS_FOR_A_THREAD = 1 << 21, STEPS_FOR_THE_GPU = 1 << 28, MOST_TICKS = 1 << 14 };
constexpr double CPU_STEPS_A_SECOND = 1.5e8;

static SvPathUnit *scatter(const SvPathField *field, guint count, guint64 seed, guint *at_goal) {
    g_autofree guint32 *cells = g_new0(guint32, field->reached + 1);
    for (guint32 cell = 0, found = 0; found < field->reached; cell++) {
        cells[found] = cell;
        found += field->arrows[cell] != SV_PATH_NO_WAY;
    }
    SvPathUnit *units = g_new0(SvPathUnit, count);
    for (guint i = 0; i < count; i++) {
        units[i].cell = cells[sv_random_below(sv_random_at(~seed, i), field->reached)];
        *at_goal += field->arrows[units[i].cell] == SV_PATH_AT_GOAL;
    }
    return units;
}

static void move_to_gpu(SvStream *stream, SvPathMarch *march, gsize cells) {
    march->grid.costs = sv_stream_clone(stream, march->grid.costs, cells);
    march->arrows = sv_stream_clone(stream, march->arrows, cells);
    march->units = sv_stream_clone(stream, march->units, march->count * sizeof *march->units);
    march->arrivals = sv_stream_alloc(stream, sizeof *march->arrivals);
    if (march->spots)
        march->spots = sv_stream_alloc(stream, march->count * sizeof *march->spots);
}

static void tick(SvJob *job, SvStream *stream, SvPathMarch *march, SvPathSummary *summary) {
    SvPathArrivals arrivals = {0, G_MAXUINT32};
    if (stream)
        sv_stream_upload(stream, march->arrivals, &arrivals, sizeof arrivals);
    else
        *march->arrivals = arrivals;
    sv_path_loop(job, stream, sv_path_march_range, SV_KERNEL_OF(sv_path_march_kernel), march,
                 march->count);
    if (stream)
        sv_stream_download(stream, &arrivals, march->arrivals, sizeof arrivals);
    else
        arrivals = *march->arrivals;
    summary->arrived += arrivals.arrived;
    gboolean ends = arrivals.arrived && summary->arrived == summary->units;
    summary->ticks += march->ticks - (ends ? arrivals.least_spare : 0);
}

static void show(SvJob *job, SvStream *stream, const SvPathMarch *march,
                 const SvPathSummary *summary) {
    gsize bytes = march->count * sizeof *march->spots;
    SvPathSnapshot snapshot = {.field = sv_path_field_ref(summary->field),
                               .spots = stream ? g_malloc(bytes) : g_memdup2(march->spots, bytes),
                               .units = summary->units,
                               .arrived = summary->arrived,
                               .ticks = summary->ticks};
    if (stream)
        sv_stream_download(stream, snapshot.spots, march->spots, bytes);
    sv_job_publish(job, sv_path_snapshot_wrap(&snapshot));
}

SvOutcome sv_path_march_units(SvJob *job, SvPathSummary *summary) {
    const SvPathField *field = summary->field;
    const SvPathOptions *options = sv_job_options(job);
    guint count = summary->units = options->units;
    guint64 seed = sv_job_common(job)->seed;
    g_autofree SvPathUnit *units = scatter(field, count, seed, &summary->arrived);
    g_autofree SvPathSpot *spots = sv_job_is_watched(job) ? g_new(SvPathSpot, count) : NULL;
    SvPathArrivals arrivals;
    SvPathMarch march = {sv_path_grid(field->map, options),
                         field->arrows,
                         units,
                         spots,
                         &arrivals,
                         count,
                         .side = MAX(field->map->width, field->map->height),
                         .seed = seed};
    double steps = (double)count * (double)field->farthest / SV_PATH_UNIT / 2;
    double cpu_seconds = steps / CPU_STEPS_A_SECOND / sv_job_threads(job);
    SvStream *stream = NULL;
    do {
        gboolean is_followed = sv_job_is_followed(job);
        if (!(is_followed ? sv_job_await_step(job) : sv_job_checkpoint(job)))
            return SV_OUTCOME_STOPPED;
        if (!stream && (stream = sv_job_gpu(job, is_followed ? 0 : cpu_seconds)))
            move_to_gpu(stream, &march, sv_path_cell_count(field->map));
        if (stream && sv_stream_error(stream))
            return SV_OUTCOME_STOPPED;
        guint budget =
            stream ? STEPS_FOR_THE_GPU : STEPS_FOR_A_THREAD * MIN(sv_job_threads(job), 64);
        march.ticks = is_followed ? 1 : CLAMP(budget / count, 1, MOST_TICKS);
        tick(job, stream, &march, summary);
        sv_job_set_share(job, (double)summary->arrived / count);
        if (spots && (sv_job_wants_snapshot(job) || summary->arrived == count))
            show(job, stream, &march, summary);
    } while (summary->arrived < count);
    return SV_OUTCOME_DONE;
}
