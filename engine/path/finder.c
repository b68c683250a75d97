// What the finders on kernels/astar share.
#include "engine/path/finder.h"

// On a map this small, a followed search for a route takes only the nodes of the lowest f, as the
// books do.
enum { MOST_CELLS_FOLLOWED_EXACTLY = 200 * 200 };

static void take_answer(const SvAstarAnswer *answer, const guint64 *route, gpointer data) {
    SvPathAstarFinder *self = data;
    if (!self->trips)
        return;
    SvPathTrip *trip = self->trips + answer->query;
    trip->route->is_found = answer->cost != SV_ASTAR_NONE;
    trip->route->cost = answer->cost;
    trip->route->expanded = answer->expanded;
    trip->states =
        g_array_append_vals(g_array_sized_new(FALSE, FALSE, sizeof *route, answer->state_count),
                            route, answer->state_count);
    trip->is_searched = TRUE;
}

static guint64 count_expanded(SvPathFinder *finder) {
    SvPathAstarFinder *self = (SvPathAstarFinder *)finder;
    return self->expanded_elsewhere + (self->astar ? sv_astar_expanded(self->astar) : 0);
}

gboolean sv_path_astar_begin(SvPathAstarFinder *self, SvStream *stream, SvPathTrip *trips) {
    self->trips = trips;
    if (self->astar && self->setup.stream == stream)
        return FALSE;
    self->expanded_elsewhere = count_expanded(&self->finder);
    g_clear_pointer(&self->astar, sv_astar_free);
    const SvPathOptions *options = sv_job_options(self->finder.job);
    self->setup.state_words = 1;
    self->setup.stream = stream;
    self->setup.searches = MIN(self->finder.most_at_once,
                               stream ? G_MAXUINT : (guint)sv_job_threads(self->finder.job));
    self->setup.most_bytes = options->megabytes * 1000 * 1000;
    self->setup.answered = take_answer;
    self->setup.data = self;
    self->astar = sv_astar_new(&self->setup);
    return TRUE;
}

static gboolean advance(SvPathFinder *finder, gboolean steps, GError **error) {
    SvPathAstarFinder *self = (SvPathAstarFinder *)finder;
    const SvPathOptions *options = sv_job_options(finder->job);
    guint64 band = self->setup.stream ? self->gpu_band : self->cpu_band;
    if (steps)
        band =
            self->trips && finder->map->width * finder->map->height <= MOST_CELLS_FOLLOWED_EXACTLY
                ? 0
                : self->cpu_band;
    if (options->band > 0)
        band = (guint64)(options->band * SV_PATH_UNIT);
    return sv_astar_advance(self->astar, band, steps, error);
}

static void free_finder(SvPathFinder *finder) {
    SvPathAstarFinder *self = (SvPathAstarFinder *)finder;
    g_clear_pointer(&self->astar, sv_astar_free);
    self->kind->clear(finder);
    g_free(self);
}

gpointer sv_path_astar_new(const SvPathFinder *base, const SvPathAstarKind *kind) {
    SvPathAstarFinder *self = g_malloc0(kind->bytes);
    self->kind = kind;
    self->finder =
        (SvPathFinder){base->job, base->map,    base->grid, base->most_at_once, kind->begin,
                       advance,   kind->unfold, kind->look, count_expanded,     free_finder};
    self->cpu_band = (guint64)(kind->cpu_band * (double)SV_PATH_UNIT * base->grid.cheapest);
    self->gpu_band = (guint64)(kind->gpu_band * (double)SV_PATH_UNIT * base->grid.cheapest);
    return self;
}

void sv_path_astar_look(SvPathAstarFinder *self, SvPathSight *sight, const SvPathPoint *points,
                        gsize count) {
    const SvPathMap *map = self->finder.map;
    g_autofree guint64 *costs = g_new(guint64, self->setup.numbered_states);
    sv_astar_read_costs(self->astar, costs);
    sv_path_sight_fill(sight, map, costs, points, count);
    g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(SvAstarNode));
    sv_astar_read_pile(self->astar, SV_ASTAR_NEAR, G_MAXUINT, nodes);
    const SvAstarSearch *search = sv_astar_search(self->astar);
    guint in_hand = search->phase == SV_ASTAR_EXPANDING ? search->take : 0;
    sv_astar_read_pile(self->astar, SV_ASTAR_FAR, G_MAXUINT, nodes);
    for (guint i = 0; i < nodes->len; i++) {
        const SvAstarNode *node = &g_array_index(nodes, SvAstarNode, i);
        guint32 state = (guint32)node->state.words[0];
        if (state < count && (points || state))
            sv_path_sight_open(sight, points ? points[state] : sv_path_point_of(map, state),
                               node->g, node->h, i < in_hand);
    }
}

void sv_path_turn_to(GArray *turns, SvPathPoint point) {
    if (turns->len >= 2) {
        SvPathPoint *last = &g_array_index(turns, SvPathPoint, turns->len - 1);
        SvPathPoint came = {last->x - last[-1].x, last->y - last[-1].y};
        SvPathPoint goes = {point.x - last->x, point.y - last->y};
        if (came.x * goes.y == came.y * goes.x && came.x * goes.x + came.y * goes.y >= 0) {
            *last = point;
            return;
        }
    }
    if (!turns->len || !sv_path_same(g_array_index(turns, SvPathPoint, turns->len - 1), point))
        g_array_append_val(turns, point);
}
