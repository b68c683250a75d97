// The loops of one tick: robots enter the grid, sense, and, after their controllers have stepped,
// wish for a move, which they get unless it runs into another robot.
#pragma once

#include "kernels/enps/loop.h"
#include "kernels/enps/step.h"
#include "kernels/enps/world.h"
#include "kernels/runtime/random.h"

typedef struct {
    SvEnpsWorld world;
    SvEnpsWiring wiring;
    SvEnpsState state;
    uint64_t ticks, steps; // done so far
    size_t count;          // of the group's robots, in all copies
} SvEnpsGroupTick;

SV_INLINE uint32_t sv_enps_robot_of(const SvEnpsGroupTick *tick, size_t member) {
    return tick->wiring.first_robot * tick->world.copies + (uint32_t)member;
}

SV_INLINE uint32_t sv_enps_copy_of(const SvEnpsWorld *world, size_t robot) {
    return world->copy_of ? world->copy_of[robot] : 0;
}

SV_INLINE uint32_t *sv_enps_grid_of(const SvEnpsWorld *world, size_t robot) {
    return world->cell_heads +
           (size_t)sv_enps_copy_of(world, robot) * world->grid.columns * world->grid.rows;
}

typedef struct {
    const SvEnpsWorld *world;
    const uint32_t *heads;
    uint32_t first_column, last_column, last_row;
    uint32_t column, row, robot;
} SvEnpsNeighbours;

SV_INLINE SvEnpsNeighbours sv_enps_neighbours(const SvEnpsWorld *world, size_t robot,
                                              SvEnpsVector at, float reach) {
    SvEnpsGrid grid = world->grid;
    uint32_t column = sv_enps_grid_step(at.x - reach, grid.cells_per_metre, grid.columns);
    return (SvEnpsNeighbours){world,
                              sv_enps_grid_of(world, robot),
                              column,
                              sv_enps_grid_step(at.x + reach, grid.cells_per_metre, grid.columns),
                              sv_enps_grid_step(at.y + reach, grid.cells_per_metre, grid.rows),
                              column,
                              sv_enps_grid_step(at.y - reach, grid.cells_per_metre, grid.rows),
                              SV_ENPS_NOBODY};
}

// Moves `robot` on to the next one in the cells within reach.
SV_INLINE bool sv_enps_next_neighbour(SvEnpsNeighbours *near) {
    const SvEnpsWorld *world = near->world;
    if (near->robot != SV_ENPS_NOBODY)
        near->robot = world->next_in_cell[near->robot];
    while (near->robot == SV_ENPS_NOBODY && near->row <= near->last_row) {
        near->robot = near->heads[near->row * world->grid.columns + near->column];
        bool ends_row = near->column == near->last_column;
        near->column = ends_row ? near->first_column : near->column + 1;
        near->row += ends_row;
    }
    return near->robot != SV_ENPS_NOBODY;
}

SV_INLINE void sv_enps_enter_grid(const SvEnpsWorld *world, size_t robot) {
    uint32_t *head =
        &sv_enps_grid_of(world, robot)[sv_enps_grid_cell(world->grid, world->poses[robot].at)];
    world->next_in_cell[robot] = sv_atomic_swap32(head, (uint32_t)robot);
}
SV_ENPS_LOOP(sv_enps_all_enter_grid, SvEnpsWorld, sv_enps_enter_grid)

SV_INLINE void sv_enps_cast_rays(const SvEnpsWorld *world, uint32_t robot, float *distances) {
    const float reach = SV_ENPS_REACH + SV_ENPS_ROBOT_RADIUS;
    SvEnpsPose pose = world->poses[robot];
    SV_UNROLLED_FOR (i, SV_ENPS_RAYS)
        distances[i] = SV_ENPS_SENSOR_RANGE;
    const uint32_t *starts = &world->map.starts[sv_enps_grid_cell(world->map.grid, pose.at)];
    for (uint32_t i = starts[0]; i < starts[1]; i++)
        sv_enps_see_obstacle(distances, pose, world->map.obstacles[world->map.listed[i]]);
    SvEnpsNeighbours near = sv_enps_neighbours(world, robot, pose.at, reach);
    while (sv_enps_next_neighbour(&near)) {
        SvEnpsVector other = sv_enps_seen_from(pose, world->poses[near.robot].at);
        if (near.robot != robot && sv_enps_dot(other, other) < reach * reach)
            sv_enps_see_disc(distances, other, SV_ENPS_ROBOT_RADIUS);
    }
    SV_UNROLLED_FOR (i, SV_ENPS_RAYS)
        distances[i] = distances[i] > 0 ? distances[i] : 0;
}

// A sum of four uniform draws is nearly normal, and has the same bits on every backend.
SV_INLINE void sv_enps_add_noise(const SvEnpsGroupTick *tick, uint32_t copy, uint32_t number,
                                 float *distances) {
    const SvEnpsWorld *world = &tick->world;
    const float mean = 2 * 0xffff, deviation = 37837;
    uint64_t seed = world->seed + (world->first_copy + copy) % world->seeds;
    uint64_t key =
        sv_random_at(sv_random_at(~seed, tick->wiring.first_robot + number), tick->ticks);
    SV_UNROLLED_FOR (i, SV_ENPS_RAYS) {
        uint64_t bits = sv_random_at(key, i);
        uint32_t sum = (uint32_t)((bits & 0xffff) + (bits >> 16 & 0xffff) + (bits >> 32 & 0xffff) +
                                  (bits >> 48));
        float distance = distances[i] + ((float)sum - mean) * (world->noise / deviation);
        distances[i] = SV_MAX(0.0f, SV_MIN(distance, SV_ENPS_SENSOR_RANGE));
    }
}

// In the robot's frame; nought when it has neither leader nor target.
SV_INLINE SvEnpsVector sv_enps_goal_of(const SvEnpsGroupTick *tick, uint32_t member) {
    const SvEnpsWiring *wiring = &tick->wiring;
    const SvEnpsWorld *world = &tick->world;
    uint32_t robot = sv_enps_robot_of(tick, member), copy = sv_enps_copy_of(world, robot);
    uint32_t number = member - copy * wiring->robot_count;
    const SvEnpsPose *own = &world->poses[robot];
    if (wiring->is_chain && number > 0)
        return sv_enps_seen_from(*own, own[-1].at);
    if (wiring->leader_count) {
        uint32_t first = wiring->first_leader * world->copies + copy * wiring->leader_count;
        return sv_enps_seen_from(*own, world->poses[first + number % wiring->leader_count].at);
    }
    return wiring->has_target ? sv_enps_seen_from(*own, wiring->target) : (SvEnpsVector){0, 0};
}

// A fault, or a value too large for the controller's precision, halts the controller.
SV_INLINE double sv_enps_evaluate_wire(const SvEnpsGroupTick *tick, size_t member, uint32_t wire,
                                       double *cells, SvEnpsHalt place) {
    const SvEnpsInstruction *instructions = tick->wiring.instructions;
    const SvEnpsRoutine *routine = &tick->wiring.routines[wire];
    double value = sv_enps_evaluate(instructions, routine, (SvEnpsCells){cells, 1}, false).value;
    if (SV_ENPS_SELDOM(!(fabs(value) <= (tick->state.is_single ? FLT_MAX : DBL_MAX)))) {
        uint32_t fault = sv_enps_find_faults(instructions, routine, (SvEnpsCells){cells, 1});
        sv_enps_halt(&tick->state.halts[member],
                     place | (fault ? fault : (uint32_t)SV_ENPS_OVERFLOW));
    }
    return value;
}

SV_INLINE void sv_enps_sense(const SvEnpsGroupTick *tick, size_t member) {
    const SvEnpsWorld *world = &tick->world;
    const SvEnpsWiring *wiring = &tick->wiring;
    uint32_t robot = sv_enps_robot_of(tick, member), copy = sv_enps_copy_of(world, robot);
    uint32_t number = (uint32_t)member - copy * wiring->robot_count;
    float distances[SV_ENPS_RAYS];
    double senses[SV_ENPS_SENSES];
    sv_enps_cast_rays(world, robot, distances);
    if (world->noise > 0)
        sv_enps_add_noise(tick, copy, number, distances);
    SV_UNROLLED_FOR (i, SV_ENPS_RAYS) {
        senses[SV_ENPS_SENSE_READING + i] = sv_enps_reading_at(distances[i]);
        senses[SV_ENPS_SENSE_DISTANCE + i] = distances[i];
        if (world->distances)
            world->distances[robot * SV_ENPS_RAYS + i] = distances[i];
    }
    senses[SV_ENPS_SENSE_X] = world->poses[robot].at.x;
    senses[SV_ENPS_SENSE_Y] = world->poses[robot].at.y;
    if (wiring->senses_read >> SV_ENPS_SENSE_HEADING & 1)
        senses[SV_ENPS_SENSE_HEADING] = sv_enps_angle_of(world->poses[robot].facing);
    if (wiring->senses_read & (1 << SV_ENPS_SENSE_RANGE | 1 << SV_ENPS_SENSE_BEARING)) {
        SvEnpsVector goal = sv_enps_goal_of(tick, (uint32_t)member);
        senses[SV_ENPS_SENSE_RANGE] = sqrtf(sv_enps_dot(goal, goal));
        senses[SV_ENPS_SENSE_BEARING] = sv_enps_angle_of(goal);
    }
    senses[SV_ENPS_SENSE_BUMPED] = world->bumped[robot];
    senses[SV_ENPS_SENSE_TIME] = (double)tick->ticks * world->tick_seconds;
    senses[SV_ENPS_SENSE_NUMBER] = number;
    if (tick->state.halts[member] != SV_ENPS_RUNNING)
        return;
    for (uint32_t i = 0; i < wiring->input_count; i++) {
        double value =
            sv_enps_evaluate_wire(tick, member, SV_ENPS_MOTORS + i, senses,
                                  SV_ENPS_HALT(tick->steps + 1, SV_ENPS_IN_SENSOR, i, 0));
        sv_enps_state_set(&tick->state, member, wiring->variables[wiring->motor_variable_count + i],
                          value);
    }
    for (uint32_t i = 0; i < wiring->weight_count; i++)
        if (tick->ticks == 0 || wiring->restored >> i & 1)
            sv_enps_state_set(&tick->state, member, wiring->weight_variables[i],
                              wiring->weights[copy * wiring->weight_count + i]);
}
SV_ENPS_LOOP(sv_enps_group_sense, SvEnpsGroupTick, sv_enps_sense)

// A robot slides along an obstacle. Wedged between two, it stays where it was.
SV_INLINE SvEnpsVector sv_enps_slide(const SvEnpsMap *map, SvEnpsVector from, SvEnpsVector to) {
    const uint32_t *starts = &map->starts[sv_enps_grid_cell(map->grid, from)];
    int touches = 0;
    for (int round = 0; round < 2 && touches == round; round++) {
        for (uint32_t i = starts[0]; i < starts[1]; i++) {
            SvEnpsObstacle obstacle = map->obstacles[map->listed[i]];
            SvEnpsVector outward = sv_enps_minus(to, sv_enps_nearest_on(obstacle, to));
            float apart = sqrtf(sv_enps_dot(outward, outward));
            float depth = SV_ENPS_ROBOT_RADIUS + obstacle.radius - apart;
            const float slack = 2e-4f; // more than rounding moves a point in the largest arena
            if (depth <= (round ? slack : 0))
                continue;
            if (round || apart == 0)
                return from;
            to = sv_enps_along(to, outward, depth / apart);
            touches = 1;
        }
    }
    return to;
}

// Robots that were put down on each other may still move apart.
SV_INLINE bool sv_enps_runs_into(SvEnpsVector from, SvEnpsVector to, SvEnpsVector other) {
    float after = sv_enps_apart_squared(to, other);
    return after < 4 * SV_ENPS_ROBOT_RADIUS * SV_ENPS_ROBOT_RADIUS &&
           after < sv_enps_apart_squared(from, other);
}

// Keeps only the part of a move that goes past the robot most in its way.
SV_INLINE SvEnpsVector sv_enps_sidestep(const SvEnpsWorld *world, uint32_t robot, SvEnpsVector to) {
    SvEnpsVector from = world->poses[robot].at;
    uint32_t blocker = SV_ENPS_NOBODY;
    float nearest = INFINITY;
    SvEnpsNeighbours near = sv_enps_neighbours(world, robot, to, 2 * SV_ENPS_ROBOT_RADIUS);
    while (sv_enps_next_neighbour(&near)) {
        SvEnpsVector other = world->poses[near.robot].at;
        float apart = sv_enps_apart_squared(to, other);
        if (near.robot != robot && sv_enps_runs_into(from, to, other) &&
            (apart < nearest || (apart == nearest && near.robot < blocker))) {
            nearest = apart;
            blocker = near.robot;
        }
    }
    if (blocker == SV_ENPS_NOBODY)
        return to;
    SvEnpsVector toward = sv_enps_minus(world->poses[blocker].at, from);
    return sv_enps_along(
        to, toward, -sv_enps_dot(sv_enps_minus(to, from), toward) / sv_enps_dot(toward, toward));
}

SV_INLINE void sv_enps_wish(const SvEnpsGroupTick *tick, size_t member) {
    const SvEnpsWorld *world = &tick->world;
    uint32_t robot = sv_enps_robot_of(tick, member);
    double cells[SV_ENPS_MOST_MOTOR_VARIABLES];
    cells[0] = 0;
    for (uint32_t i = 0; i < tick->wiring.motor_variable_count; i++)
        cells[i] = sv_enps_state_get(&tick->state, member, tick->wiring.variables[i]);
    float speeds[SV_ENPS_MOTORS];
    SV_UNROLLED_FOR (i, SV_ENPS_MOTORS)
        speeds[i] = (float)sv_enps_evaluate_wire(tick, member, i, cells,
                                                 SV_ENPS_HALT(tick->steps, SV_ENPS_IN_MOTOR, i, 0));
    SvEnpsPose pose = world->poses[robot], wish = pose;
    if (tick->state.halts[member] == SV_ENPS_RUNNING)
        wish = sv_enps_drive(pose, speeds[0], speeds[1], world->tick_seconds);
    // Only a robot that was hindered looks for a way past, which spares the others a search.
    SvEnpsVector slid =
        sv_enps_slide(&world->map, pose.at,
                      world->bumped[robot] ? sv_enps_sidestep(world, robot, wish.at) : wish.at);
    world->bumped[robot] = slid.x != wish.at.x || slid.y != wish.at.y;
    world->wishes[robot] = (SvEnpsPose){slid, wish.facing};
}
SV_ENPS_LOOP(sv_enps_group_wish, SvEnpsGroupTick, sv_enps_wish)

typedef struct {
    SvEnpsWorld world;
    SvEnpsPose *moved;
    size_t count;
} SvEnpsMoves;

// A move must clear each neighbour both where it is and where it wishes to be, so no robot needs to
// know whose wish is granted. A blocked robot still turns.
SV_INLINE void sv_enps_move(const SvEnpsMoves *moves, size_t robot) {
    const SvEnpsWorld *world = &moves->world;
    SvEnpsVector from = world->poses[robot].at;
    SvEnpsPose wish = world->wishes[robot];
    float longest_move = 2 * SV_ENPS_WHEEL_RADIUS * SV_ENPS_FASTEST_WHEEL * world->tick_seconds;
    SvEnpsNeighbours near =
        sv_enps_neighbours(world, robot, wish.at, 2 * SV_ENPS_ROBOT_RADIUS + longest_move);
    bool is_blocked = false;
    while (!is_blocked && sv_enps_next_neighbour(&near))
        is_blocked =
            near.robot != robot && (sv_enps_runs_into(from, wish.at, world->poses[near.robot].at) ||
                                    sv_enps_runs_into(from, wish.at, world->wishes[near.robot].at));
    if (is_blocked)
        world->bumped[robot] = true;
    moves->moved[robot] = (SvEnpsPose){is_blocked ? from : wish.at, wish.facing};
}
SV_ENPS_LOOP(sv_enps_all_move, SvEnpsMoves, sv_enps_move)

typedef struct {
    SvEnpsGroupTick tick;
    const SvEnpsPose *before;
    SvEnpsScore *scores;
    size_t count;
} SvEnpsScoring;

// After a move. A run of hindered ticks is one collision.
SV_INLINE void sv_enps_score(const SvEnpsScoring *scoring, size_t member) {
    const SvEnpsWorld *world = &scoring->tick.world;
    uint32_t robot = sv_enps_robot_of(&scoring->tick, member);
    SvEnpsScore score = scoring->scores[member];
    SvEnpsVector goal = sv_enps_goal_of(&scoring->tick, (uint32_t)member);
    bool is_bumped = world->bumped[robot];
    score.distance +=
        sqrtf(sv_enps_apart_squared(scoring->before[robot].at, world->poses[robot].at));
    score.collisions += is_bumped && !score.was_bumped;
    score.bumped_ticks += is_bumped;
    score.was_bumped = is_bumped;
    if (!score.arrival && sv_enps_dot(goal, goal) <= SV_ENPS_ARRIVAL_RANGE * SV_ENPS_ARRIVAL_RANGE)
        score.arrival = (uint32_t)scoring->tick.ticks;
    scoring->scores[member] = score;
}
SV_ENPS_LOOP(sv_enps_group_score, SvEnpsScoring, sv_enps_score)
