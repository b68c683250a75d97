// Jump point search (Harabor and Grastien, 2011 and 2014), for maps of one cost. Of all equal
// routes it follows only the one that takes its diagonal steps first, and it opens only the cells
// where a wall forces that route to turn. With four directions, east and west play the diagonals'
// part.
#include "engine/path/bits.h"
#include "engine/path/finder.h"

#include "kernels/runtime/cpu.h"
#include "kernels/runtime/pool.h"

#include <string.h>

enum {
    NO_DIRECTION = SV_PATH_DIRECTIONS,
    NODES_BETWEEN_CLOCKS = 256,
    FIRST_TABLE_BITS = 9,
    MEMO_BITS = 14
};

typedef struct {
    guint64 g;
    SvPathPoint point;
    guint32 parent, direction;
} Node;

typedef struct {
    guint64 f;
    guint32 node;
} Open;

// How a slanted run ends if no goal is in its way.
typedef struct {
    guint32 key; // of its cell and direction
    guint16 steps;
    guint16 is_at_jump_point; // rather than before a wall
} Slant;

// One search. Nodes are numbered from 1, and a cell that is reached more cheaply gets a new one.
typedef struct {
    guint32 *table; // the newest node of each cell, hashed: few cells are ever reached
    guint table_bits;
    Node *nodes;
    Open *heap;
    guint32 node_count, open_count, room; // the last for either
    Slant *memo;      // hashed; searches on one map make the same runs again and again
    SvPathTrip *trip; // NULL when it is over
    guint64 expanded;
} __attribute__((aligned(64))) Jumper;

typedef struct {
    SvPathFinder finder;
    SvPathBits stops[SV_PATH_SIDES]; // walls, and cells where a straight run must look aside
    Jumper *jumpers;
    guint jumper_count;
    SvPathTrip *trips;
    guint32 trip_count, next_trip;
    gboolean steps;
} JumpFinder;

static Node *node_at(const Jumper *jumper, guint32 number) {
    return jumper->nodes + number;
}

static guint32 *slot_of(const Jumper *jumper, SvPathPoint point) {
    guint32 at =
        (guint32)(point.y * SV_PATH_MOST_SIDE + point.x) * 0x9e3779b1u >> (32 - jumper->table_bits);
    while (jumper->table[at] && !sv_path_same(node_at(jumper, jumper->table[at])->point, point))
        at = (at + 1) & ((1u << jumper->table_bits) - 1);
    return jumper->table + at;
}

static gboolean is_newest(const Jumper *jumper, guint32 number) {
    return *slot_of(jumper, node_at(jumper, number)->point) == number;
}

static void make_table(Jumper *jumper, guint bits) {
    guint32 slots = 1u << bits;
    if (slots / 2 > jumper->room) {
        jumper->room = slots / 2;
        jumper->table = g_renew(guint32, jumper->table, slots);
        jumper->nodes = g_renew(Node, jumper->nodes, jumper->room);
        jumper->heap = g_renew(Open, jumper->heap, jumper->room);
    }
    memset(jumper->table, 0, slots * sizeof *jumper->table);
    jumper->table_bits = bits;
    for (guint32 number = 1; number < jumper->node_count; number++)
        *slot_of(jumper, node_at(jumper, number)->point) = number;
}

// Of equal f, the newer node goes first: it is the nearer to the goal.
static gboolean goes_before(Open a, Open b) {
    return (a.f < b.f) | ((a.f == b.f) & (a.node > b.node));
}

static void push(Jumper *jumper, Open open) {
    Open *items = jumper->heap;
    guint at = jumper->open_count++;
    for (; at && goes_before(open, items[(at - 1) / 2]); at = (at - 1) / 2)
        items[at] = items[(at - 1) / 2];
    items[at] = open;
}

static void pop(Jumper *jumper) {
    guint at = 0, count = --jumper->open_count;
    Open *items = jumper->heap, last = items[count];
    for (guint child; (child = 2 * at + 1) < count; at = child) {
        child += goes_before(items[child + 1], items[child]);
        if (!goes_before(items[child], last))
            break;
        items[at] = items[child];
    }
    items[at] = last;
}

static gboolean is_wall(const JumpFinder *self, SvPathPoint point, int dx, int dy) {
    return !self->finder.grid
                .costs[sv_path_cell(self->finder.map, point) + dx + dy * self->finder.grid.stride];
}

// The steps to the next jump point on a straight run, or 0.
SV_INLINE int run_straight(const JumpFinder *self, SvPathPoint from, guint direction,
                           SvPathPoint goal) {
    int steps = sv_path_bits_look(&self->stops[direction % SV_PATH_SIDES], from, direction);
    int dx = sv_path_dx(direction), dy = sv_path_dy(direction);
    int to_goal = (goal.x - from.x) * dx + (goal.y - from.y) * dy;
    if ((dx ? goal.y == from.y : goal.x == from.x) && to_goal > 0 && to_goal <= steps)
        return to_goal;
    return is_wall(self, from, steps * dx, steps * dy) ? 0 : steps;
}

// The straight direction so many right turns on.
static guint turned(guint direction, int turns) {
    return (direction + turns) % SV_PATH_SIDES;
}

static gboolean has_wall(const JumpFinder *self, SvPathPoint point, guint direction) {
    return is_wall(self, point, sv_path_dx(direction), sv_path_dy(direction));
}

// The directions that only a wall beside `point` opens up, as bits.
static guint forced_directions(const JumpFinder *self, SvPathPoint point, guint direction) {
    const SvPathGrid *grid = &self->finder.grid;
    gboolean cuts = grid->open_sides == 1 && grid->directions == SV_PATH_DIRECTIONS;
    guint right = turned(direction, 1), back = turned(direction, 2), left = turned(direction, 3);
    if (direction >= SV_PATH_SIDES)
        return cuts ? has_wall(self, point, back) << (SV_PATH_SIDES + right) |
                          has_wall(self, point, left) << (SV_PATH_SIDES + left)
                    : 0;
    guint ahead_right = 1u << (SV_PATH_SIDES + direction),
          ahead_left = 1u << (SV_PATH_SIDES + left);
    if (cuts)
        return has_wall(self, point, right) * ahead_right |
               has_wall(self, point, left) * ahead_left;
    return has_wall(self, point, SV_PATH_SIDES + right) * (1u << right | ahead_right) |
           has_wall(self, point, SV_PATH_SIDES + back) * (1u << left | ahead_left);
}

static gboolean has_way_among(const JumpFinder *self, SvPathPoint point, guint directions) {
    for (; directions; directions &= directions - 1)
        if (sv_path_step(&self->finder.grid, sv_path_cell(self->finder.map, point),
                         sv_lowest_bit32(directions)))
            return TRUE;
    return FALSE;
}

static gboolean is_slanted(const JumpFinder *self, guint direction) {
    return self->finder.grid.directions == SV_PATH_SIDES ? !(direction & 1)
                                                         : direction >= SV_PATH_SIDES;
}

// One of the two straight runs that leave each cell of a slanted one.
static guint branch(guint direction, int which) {
    return direction >= SV_PATH_SIDES ? turned(direction, which) : turned(direction, 1 + 2 * which);
}

SV_INLINE Slant walk_slanted(const JumpFinder *self, SvPathPoint point, guint direction) {
    const SvPathGrid *grid = &self->finder.grid;
    const SvPathPoint nowhere = {-1, -1};
    gboolean may_be_forced = direction >= SV_PATH_SIDES && grid->open_sides == 1;
    Slant slant = {};
    while (!slant.is_at_jump_point &&
           sv_path_step(grid, sv_path_cell(self->finder.map, point), direction)) {
        point = sv_path_moved(point, direction, 1);
        slant.steps++;
        slant.is_at_jump_point =
            run_straight(self, point, branch(direction, 0), nowhere) ||
            run_straight(self, point, branch(direction, 1), nowhere) ||
            (may_be_forced &&
             has_way_among(self, point, forced_directions(self, point, direction)));
    }
    return slant;
}

// The goal can be seen only from where the run first comes level with it.
SV_INLINE int run_slanted(const JumpFinder *self, Jumper *jumper, SvPathPoint from, guint direction,
                          SvPathPoint goal) {
    guint32 key = sv_path_cell(self->finder.map, from) * SV_PATH_DIRECTIONS + direction;
    Slant *slant = jumper->memo + (key * 0x9e3779b1u >> (32 - MEMO_BITS));
    if (slant->key != key) {
        *slant = walk_slanted(self, from, direction);
        slant->key = key;
    }
    int level = (goal.x - from.x) * sv_path_dx(direction);
    if (direction >= SV_PATH_SIDES)
        level = MIN(level, (goal.y - from.y) * sv_path_dy(direction));
    SvPathPoint point = sv_path_moved(from, direction, level);
    if (level > 0 && level <= slant->steps &&
        (sv_path_same(point, goal) || run_straight(self, point, branch(direction, 0), goal) ||
         run_straight(self, point, branch(direction, 1), goal)))
        return level;
    return slant->is_at_jump_point ? slant->steps : 0;
}

static guint64 cost_between(const JumpFinder *self, SvPathPoint a, SvPathPoint b) {
    return sv_path_least_cost(&self->finder.grid, a.x - b.x, a.y - b.y);
}

static void reach(const JumpFinder *self, Jumper *jumper, Node node) {
    if (jumper->node_count >> (jumper->table_bits - 1))
        make_table(jumper, jumper->table_bits + 2);
    guint32 *known = slot_of(jumper, node.point);
    if (*known && node_at(jumper, *known)->g <= node.g)
        return;
    *known = jumper->node_count;
    jumper->nodes[jumper->node_count++] = node;
    push(jumper,
         (Open){node.g + cost_between(self, node.point, jumper->trip->route->query.goal), *known});
}

static void expand(const JumpFinder *self, Jumper *jumper, guint32 number) {
    Node node = *node_at(jumper, number);
    SvPathPoint goal = jumper->trip->route->query.goal;
    guint ways = (1u << self->finder.grid.directions) - 1, came = node.direction;
    if (came != NO_DIRECTION)
        ways &= 1u << came | forced_directions(self, node.point, came) |
                (is_slanted(self, came) ? 1u << branch(came, 0) | 1u << branch(came, 1) : 0);
    SV_UNROLLED_FOR (direction, SV_PATH_DIRECTIONS) {
        if (!(ways >> direction & 1))
            continue;
        int steps = is_slanted(self, direction)
                        ? run_slanted(self, jumper, node.point, direction, goal)
                        : run_straight(self, node.point, direction, goal);
        SvPathPoint point = sv_path_moved(node.point, direction, steps);
        if (steps)
            reach(self, jumper,
                  (Node){node.g + cost_between(self, node.point, point), point, number, direction});
    }
    jumper->trip->route->expanded++;
    jumper->expanded++;
}

static void start_trip(const JumpFinder *self, Jumper *jumper, SvPathTrip *trip) {
    jumper->node_count = 1;
    jumper->open_count = 0;
    make_table(jumper, FIRST_TABLE_BITS);
    jumper->trip = trip;
    reach(self, jumper, (Node){0, trip->route->query.start, 0, NO_DIRECTION});
}

static void end_trip(Jumper *jumper, guint32 last) {
    SvPathTrip *trip = g_steal_pointer(&jumper->trip);
    trip->route->is_found = last != 0;
    trip->route->cost = last ? node_at(jumper, last)->g : 0;
    trip->states = g_array_sized_new(FALSE, FALSE, sizeof(SvPathPoint), 32);
    for (; last; last = node_at(jumper, last)->parent)
        g_array_append_val(trip->states, node_at(jumper, last)->point);
    trip->is_searched = TRUE;
}

static void take_step(const JumpFinder *self, Jumper *jumper) {
    guint32 number = jumper->open_count ? jumper->heap->node : 0;
    if (!number || sv_path_same(node_at(jumper, number)->point, jumper->trip->route->query.goal)) {
        end_trip(jumper, number);
        return;
    }
    pop(jumper);
    expand(self, jumper, number);
    while (jumper->open_count && !is_newest(jumper, jumper->heap->node))
        pop(jumper);
}

static void work(gpointer data, int worker) {
    JumpFinder *self = data;
    Jumper *jumper = self->jumpers + worker;
    double end = sv_now() + SV_SLICE_SECONDS;
    for (guint done = 1; done % NODES_BETWEEN_CLOCKS || sv_now() < end; done++) {
        if (jumper->trip) {
            take_step(self, jumper);
        } else {
            guint32 next = sv_atomic_add32(&self->next_trip, 1);
            if (next >= self->trip_count)
                return;
            start_trip(self, jumper, self->trips + next);
        }
        if (self->steps)
            return;
    }
}

static void begin(SvPathFinder *finder, SvStream *stream, SvPathTrip *trips, guint count) {
    JumpFinder *self = (JumpFinder *)finder;
    self->trips = trips;
    self->trip_count = count;
    self->next_trip = 0;
}

static gboolean advance(SvPathFinder *finder, gboolean steps, GError **error) {
    JumpFinder *self = (JumpFinder *)finder;
    self->steps = steps;
    sv_pool_run((int)self->jumper_count, work, self);
    return TRUE;
}

static void unfold(SvPathFinder *finder, SvPathTrip *trip) {
    for (guint i = trip->states->len; i--;)
        sv_path_turn_to(trip->route->turns, g_array_index(trip->states, SvPathPoint, i));
}

static void look(SvPathFinder *finder, SvPathSight *sight) {
    const Jumper *jumper = ((JumpFinder *)finder)->jumpers;
    guint count = jumper->node_count;
    g_autofree guint64 *costs = g_new(guint64, count);
    g_autofree SvPathPoint *points = g_new(SvPathPoint, count);
    for (guint i = 0; i < count; i++) {
        points[i] = i ? node_at(jumper, i)->point : (SvPathPoint){};
        costs[i] = i && is_newest(jumper, i) ? node_at(jumper, i)->g : SV_PATH_FAR;
    }
    sv_path_sight_fill(sight, finder->map, costs, points, count);
    for (guint i = 0; i < jumper->open_count; i++) {
        Open open = jumper->heap[i];
        const Node *node = node_at(jumper, open.node);
        sv_path_sight_open(sight, node->point, node->g, open.f - node->g, i == 0 && jumper->trip);
    }
}

static guint64 count_expanded(SvPathFinder *finder) {
    JumpFinder *self = (JumpFinder *)finder;
    guint64 expanded = 0;
    for (guint i = 0; i < self->jumper_count; i++)
        expanded += self->jumpers[i].expanded;
    return expanded;
}

static void free_finder(SvPathFinder *finder) {
    JumpFinder *self = (JumpFinder *)finder;
    for (guint i = 0; i < SV_PATH_SIDES; i++)
        g_free(self->stops[i].words);
    for (Jumper *jumper = self->jumpers; jumper < self->jumpers + self->jumper_count; jumper++) {
        g_free(jumper->table);
        g_free(jumper->nodes);
        g_free(jumper->heap);
        g_free(jumper->memo);
    }
    g_aligned_free(self->jumpers);
    g_free(self);
}

// A run stops just past the end of a wall beside it, or if it may cut the corner, at that end.
static SvPathBits mark_stops(const SvPathBits *walls, int way, gboolean cuts) {
    SvPathBits stops = sv_path_bits_copy(walls);
    for (int line = 1; line < walls->lines - 2; line++)
        for (int side = line - 1; side <= line + 1; side += 2)
            for (int word = side == 0; word < walls->line_words; word++)
                stops.words[line * stops.line_words + word] |=
                    sv_path_bits_word(walls, side, word, cuts ? 0 : -way) &
                    ~sv_path_bits_word(walls, side, word, cuts ? way : 0);
    return stops;
}

SvPathFinder *sv_path_jump_finder_new(const SvPathFinder *base) {
    JumpFinder *self = g_new0(JumpFinder, 1);
    self->finder = *base;
    self->finder.begin = begin;
    self->finder.advance = advance;
    self->finder.unfold = unfold;
    self->finder.look = look;
    self->finder.expanded = count_expanded;
    self->finder.free = free_finder;
    SvPathBits walls[2] = {sv_path_bits_of_walls(base->map)};
    walls[1] = sv_path_bits_transposed(&walls[0]);
    gboolean cuts = base->grid.open_sides == 1 && base->grid.directions == SV_PATH_DIRECTIONS;
    for (guint i = 0; i < SV_PATH_SIDES; i++)
        self->stops[i] = mark_stops(&walls[i & 1], i & 2 ? -1 : 1, cuts);
    g_free(walls[0].words);
    g_free(walls[1].words);
    self->jumper_count = MIN(base->most_at_once, (guint)sv_job_threads(base->job));
    self->jumpers = g_aligned_alloc0(self->jumper_count, sizeof(Jumper), _Alignof(Jumper));
    for (guint i = 0; i < self->jumper_count; i++)
        self->jumpers[i] = (Jumper){.node_count = 1, .memo = g_new0(Slant, 1 << MEMO_BITS)};
    return &self->finder;
}

gboolean sv_path_jumps_are_few(SvPathFinder *finder, const GArray *queries, guint most_for_one) {
    enum { SAMPLES = 12 };
    JumpFinder *self = (JumpFinder *)finder;
    Jumper *jumper = self->jumpers;
    guint64 most = 0;
    for (guint64 i = 0; i < SAMPLES; i++) {
        SvPathRoute route = {
            g_array_index(queries, SvPathQuery, (2 * i + 1) * queries->len / (2 * SAMPLES))};
        SvPathTrip trip = {&route};
        if (is_wall(self, route.query.start, 0, 0) || is_wall(self, route.query.goal, 0, 0))
            continue;
        most += most_for_one;
        for (start_trip(self, jumper, &trip);
             jumper->trip && jumper->expanded <= SAMPLES * most_for_one;)
            take_step(self, jumper);
        jumper->trip = NULL;
        g_clear_pointer(&trip.states, g_array_unref);
    }
    gboolean are_few = jumper->expanded < most;
    jumper->expanded = 0;
    return are_few;
}
