// A* and Dijkstra's algorithm on the cells themselves.
#include "engine/path/finder.h"

#include "kernels/path/problems.h"

typedef struct {
    SvPathAstarFinder base;
    SvPathCells cells;
    SvPathCellQuery *queries;
} CellFinder;

static void begin_queries(CellFinder *self, SvStream *stream, SvPathTrip *trips, guint count) {
    const SvPathMap *map = self->base.finder.map;
    if (sv_path_astar_begin(&self->base, stream, trips))
        self->cells.grid.costs =
            sv_astar_share(self->base.astar, map->costs, sv_path_cell_count(map), FALSE);
    self->cells.sources = sv_astar_share(self->base.astar, self->cells.sources,
                                         self->cells.source_count * sizeof(guint32), TRUE);
    sv_astar_begin(self->base.astar, &self->cells, self->queries, count);
}

static void begin(SvPathFinder *finder, SvStream *stream, SvPathTrip *trips, guint count) {
    CellFinder *self = (CellFinder *)finder;
    self->queries = g_renew(SvPathCellQuery, self->queries, count);
    for (guint i = 0; i < count; i++)
        self->queries[i] = (SvPathCellQuery){sv_path_cell(finder->map, trips[i].route->query.start),
                                             sv_path_cell(finder->map, trips[i].route->query.goal)};
    self->cells.sources = NULL;
    begin_queries(self, stream, trips, count);
}

SvAstar *sv_path_cell_finder_flood(SvPathFinder *finder, SvStream *stream, const guint32 *sources,
                                   guint count) {
    CellFinder *self = (CellFinder *)finder;
    self->queries = g_renew(SvPathCellQuery, self->queries, 1);
    self->queries[0] = (SvPathCellQuery){SV_PATH_SOURCES, G_MAXUINT32};
    self->cells.sources = sources;
    self->cells.source_count = count;
    begin_queries(self, stream, NULL, 1);
    return self->base.astar;
}

static void unfold(SvPathFinder *finder, SvPathTrip *trip) {
    for (guint i = 0; i < trip->states->len; i++)
        sv_path_turn_to(trip->route->turns,
                        sv_path_point_of(finder->map, g_array_index(trip->states, guint64, i)));
}

static void look(SvPathFinder *finder, SvPathSight *sight) {
    sv_path_astar_look((SvPathAstarFinder *)finder, sight, NULL, sv_path_cell_count(finder->map));
}

static void clear(SvPathFinder *finder) {
    g_free(((CellFinder *)finder)->queries);
}

SvPathFinder *sv_path_cell_finder_new(const SvPathFinder *base, gboolean is_blind) {
    static const SvPathAstarKind kind = {
        sizeof(CellFinder), .cpu_band = 1, .gpu_band = 16, begin, unfold, look, clear};
    CellFinder *self = sv_path_astar_new(base, &kind);
    self->cells = (SvPathCells){base->grid, is_blind};
    self->base.setup = (SvAstarSetup){sv_path_cells_slice,
                                      SV_KERNEL_OF(sv_path_cells_kernel),
                                      .numbered_states = sv_path_cell_count(base->map),
                                      .most_moves = base->grid.directions,
                                      .problem_bytes = sizeof self->cells,
                                      .query_bytes = sizeof *self->queries,
                                      .block_threads = SV_ASTAR_MOST_THREADS};
    return &self->base.finder;
}
