// The arena as its loops see it.
#pragma once

#include "kernels/enps/code.h"
#include "kernels/enps/robot.h"

// What a robot knows. A binding's formulas read these as their variables.
typedef enum {
    SV_ENPS_SENSE_READING = 0,
    SV_ENPS_SENSE_DISTANCE = SV_ENPS_RAYS,
    SV_ENPS_SENSE_X = 2 * SV_ENPS_RAYS,
    SV_ENPS_SENSE_Y,
    SV_ENPS_SENSE_HEADING,
    SV_ENPS_SENSE_RANGE,
    SV_ENPS_SENSE_BEARING,
    SV_ENPS_SENSE_BUMPED,
    SV_ENPS_SENSE_TIME,
    SV_ENPS_SENSE_NUMBER,
    SV_ENPS_SENSES
} SvEnpsSense;

enum { SV_ENPS_MOTORS = 2, SV_ENPS_MOST_MOTOR_VARIABLES = 16, SV_ENPS_MOST_WEIGHTS = 32 };
#define SV_ENPS_NOBODY 0xffffffffu

// Square cells over the arena, row by row.
typedef struct {
    float cells_per_metre;
    uint32_t columns, rows;
} SvEnpsGrid;

SV_INLINE uint32_t sv_enps_grid_step(float metres, float cells_per_metre, uint32_t count) {
    return (uint32_t)SV_MIN(SV_MAX(metres * cells_per_metre, 0.0f), (float)(count - 1));
}

SV_INLINE uint32_t sv_enps_grid_cell(SvEnpsGrid grid, SvEnpsVector point) {
    return sv_enps_grid_step(point.y, grid.cells_per_metre, grid.rows) * grid.columns +
           sv_enps_grid_step(point.x, grid.cells_per_metre, grid.columns);
}

// Each cell lists the obstacles that a robot in it could sense.
typedef struct {
    SvEnpsGrid grid;
    SvEnpsObstacle *obstacles;
    uint32_t *starts, *listed;
    uint32_t obstacle_count;
} SvEnpsMap;

typedef struct {
    SvEnpsMap map;
    SvEnpsPose *poses, *wishes;
    uint8_t *bumped;
    float *distances; // for each ray of each robot, or NULL when nobody will draw them
    // Robots hang in a list from the cell of their centre. No result depends on a list's order.
    SvEnpsGrid grid;
    uint32_t *cell_heads, *next_in_cell;
    // Copies of the arena have a grid each, so their robots never meet. Copy a takes its random
    // numbers from the seed plus (first_copy + a) % seeds.
    uint32_t *copy_of; // for each robot, or NULL when there is one copy
    uint32_t copies, seeds;
    uint64_t first_copy, seed;
    float noise; // the standard deviation of a sensed distance
    float tick_seconds;
    size_t count; // of robots
} SvEnpsWorld;

// How a group's controllers are wired to its robots.
typedef struct {
    SvEnpsInstruction *instructions;
    SvEnpsRoutine *routines; // the motors' formulas, then the inputs'
    uint32_t *variables;     // those that the motors' formulas read, then those that inputs set
    uint32_t instruction_count, motor_variable_count, input_count;
    uint32_t senses_read; // a bit for each SvEnpsSense
    // These are as in one copy. In the world, a group's robots lie together, copy after copy.
    uint32_t first_robot, robot_count;
    uint32_t first_leader, leader_count; // robots to follow, in turn
    bool is_chain;                       // each but the first follows the one before
    bool has_target;
    SvEnpsVector target;
    // Values that each copy gives to some variables: at the start or, where `restored` has the
    // weight's bit, at every tick.
    double *weights;
    uint32_t *weight_variables;
    uint32_t weight_count, restored;
} SvEnpsWiring;

// A robot this near to its goal has arrived.
#define SV_ENPS_ARRIVAL_RANGE 0.1f

// What a robot has done so far.
typedef struct {
    double distance;
    uint32_t collisions, bumped_ticks;
    uint32_t arrival; // a tick, or 0
    bool was_bumped;
} SvEnpsScore;
