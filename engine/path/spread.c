// The two ways of making a flow field. They give the same distances.
#include "engine/path/flow.h"

#include "kernels/runtime/cpu.h"

#include <string.h>

enum { ITEMS_IN_A_PART = 1 << 14, ROUNDS_BETWEEN_LOOKS = 16 };

void sv_path_loop(SvJob *job, SvStream *stream, SvPoolRange *range, SvKernel kernel,
                  gpointer argument, gsize count) {
    SvGrid grid = {SV_DIVIDE_UP(count, SV_PATH_FIELD_THREADS), SV_PATH_FIELD_THREADS};
    if (stream)
        sv_stream_launch(stream, kernel, grid, argument);
    else
        sv_pool_for(sv_job_threads(job), count, ITEMS_IN_A_PART, range, argument);
}

static SvPathFlow flow_of(SvJob *job, const SvPathField *field) {
    const SvPathMap *map = field->map;
    return (SvPathFlow){sv_path_grid(map, sv_job_options(job)),
                        map->width,
                        map->height,
                        SV_DIVIDE_UP(map->width, SV_PATH_TILE),
                        SV_DIVIDE_UP(map->height, SV_PATH_TILE),
                        field->distances,
                        field->arrows};
}

static void point_arrows(SvJob *job, SvStream *stream, SvPathFlow *flow, const SvPathMap *map) {
    sv_path_loop(job, stream, sv_path_point_range, SV_KERNEL_OF(sv_path_point_kernel), flow,
                 sv_path_cell_count(map));
}

static gboolean awaits_turn(SvJob *job, gboolean steps) {
    return steps ? sv_job_await_step(job) : sv_job_checkpoint(job);
}

static void show_tiles(SvJob *job, SvStream *stream, const SvPathFlow *flow, SvPathField *field) {
    SvPathSnapshot snapshot = {1, {{SV_PATH_FLOW}}, .ticks = flow->round};
    if (stream)
        sv_stream_download(stream, field->distances, flow->distances,
                           sv_path_cell_count(field->map) * sizeof(guint64));
    sv_path_sight_fill(snapshot.sights, field->map, field->distances, NULL, 0);
    sv_job_publish(job, sv_path_snapshot_wrap(&snapshot));
}

static guint32 *wake_around(const SvPathFlow *flow, const SvPathMap *map,
                            const GArray *goal_cells) {
    guint32 *due = g_new0(guint32, flow->tiles_across * flow->tiles_down + 1);
    for (guint i = 0; i < goal_cells->len; i++) {
        SvPathPoint goal = sv_path_point_of(map, g_array_index(goal_cells, guint32, i));
        for (int y = MAX(goal.y - 1, 0); y <= MIN(goal.y + 1, map->height - 1); y++)
            for (int x = MAX(goal.x - 1, 0); x <= MIN(goal.x + 1, map->width - 1); x++)
                due[y / SV_PATH_TILE * flow->tiles_across + x / SV_PATH_TILE] = 1;
    }
    return due;
}

static void sow(SvStream *stream, SvPathFlow *flow, const SvPathMap *map,
                const GArray *goal_cells) {
    gsize cells = sv_path_cell_count(map), tiles = (gsize)flow->tiles_across * flow->tiles_down;
    if (stream) {
        // One allocation, since each takes about as long as the whole field.
        char *memory = sv_stream_alloc(stream, (cells + tiles + 1) * sizeof(guint64) + 2 * cells);
        if (!memory)
            return;
        sv_stream_upload(stream, memory + cells * sizeof(guint64), flow->due,
                         (tiles + 1) * sizeof(guint32));
        flow->distances = (guint64 *)memory;
        flow->due = (guint32 *)(flow->distances + cells);
        flow->arrows = (guint8 *)(flow->distances + cells + tiles + 1);
        flow->grid.costs = flow->arrows + cells;
        sv_stream_upload(stream, flow->arrows + cells, map->costs, cells);
        sv_stream_fill(stream, flow->distances, 0xff, cells * sizeof(guint64));
    } else {
        memset(flow->distances, 0xff, cells * sizeof(guint64));
    }
    for (guint i = 0; i < goal_cells->len; i++) {
        guint64 *distance = flow->distances + g_array_index(goal_cells, guint32, i);
        if (stream)
            sv_stream_fill(stream, distance, 0, sizeof *distance);
        else
            *distance = 0;
    }
}

// Gives whether any tile is due in the next round.
static gboolean relax(SvJob *job, SvStream *stream, SvPathFlow *flow, guint rounds) {
    gsize tiles = (gsize)flow->tiles_across * flow->tiles_down;
    for (guint i = 0; i < rounds; i++) {
        flow->round++;
        if (stream)
            sv_stream_launch(stream, SV_KERNEL_OF(sv_path_relax_kernel),
                             (SvGrid){tiles, SV_PATH_FIELD_THREADS}, flow);
        else
            sv_pool_for(sv_job_threads(job), tiles, flow->tiles_across, sv_path_relax_range, flow);
    }
    guint32 last = stream ? 0 : flow->due[tiles];
    if (stream)
        sv_stream_download(stream, &last, flow->due + tiles, sizeof last);
    return last > flow->round;
}

SvOutcome sv_path_spread_by_tiles(SvJob *job, SvStream *stream, SvPathField *field,
                                  const GArray *goal_cells) {
    SvPathFlow flow = flow_of(job, field);
    g_autofree guint32 *due = flow.due = wake_around(&flow, field->map, goal_cells);
    sow(stream, &flow, field->map, goal_cells);
    for (gboolean goes_on = TRUE; goes_on;) {
        gboolean steps = sv_job_is_followed(job);
        if (!awaits_turn(job, steps))
            return SV_OUTCOME_STOPPED;
        goes_on = relax(job, stream, &flow, stream && !steps ? ROUNDS_BETWEEN_LOOKS : 1);
        if (sv_job_wants_snapshot(job))
            show_tiles(job, stream, &flow, field);
    }
    point_arrows(job, stream, &flow, field->map);
    if (stream) {
        gsize cells = sv_path_cell_count(field->map);
        sv_stream_download(stream, field->arrows, flow.arrows, cells);
        sv_job_begin_phase(job, "fetch the distances");
        sv_stream_download(stream, field->distances, flow.distances, cells * sizeof(guint64));
        sv_stream_drop(stream, flow.distances);
    }
    sv_job_note(job, "rounds", "%u", flow.round);
    return SV_OUTCOME_DONE;
}

static void show_frontier(SvJob *job, SvPathFinder *finder) {
    SvPathSnapshot snapshot = {1, {{SV_PATH_FLOW, .expanded = finder->expanded(finder)}}};
    finder->look(finder, snapshot.sights);
    sv_job_publish(job, sv_path_snapshot_wrap(&snapshot));
}

SvOutcome sv_path_spread_by_dijkstra(SvJob *job, SvStream *stream, SvPathField *field,
                                     const GArray *goal_cells, GError **error) {
    SvPathFlow flow = flow_of(job, field);
    SvPathFinder *finder =
        sv_path_cell_finder_new(&(SvPathFinder){job, field->map, flow.grid, 1}, TRUE);
    SvAstar *astar =
        sv_path_cell_finder_flood(finder, stream, (guint32 *)goal_cells->data, goal_cells->len);
    SvOutcome outcome = SV_OUTCOME_DONE;
    while (outcome == SV_OUTCOME_DONE && !sv_astar_is_done(astar)) {
        gboolean steps = sv_job_is_followed(job);
        if (!awaits_turn(job, steps))
            outcome = SV_OUTCOME_STOPPED;
        else if (!finder->advance(finder, steps, error))
            outcome = SV_OUTCOME_FAILED;
        else if (sv_job_wants_snapshot(job) && !sv_astar_is_done(astar))
            show_frontier(job, finder);
    }
    if (outcome == SV_OUTCOME_DONE) {
        sv_astar_read_costs(astar, field->distances);
        field->distances[0] = SV_PATH_FAR;
        point_arrows(job, NULL, &flow, field->map);
    }
    finder->free(finder);
    return outcome;
}
