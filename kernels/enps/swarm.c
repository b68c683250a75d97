#include "kernels/enps/swarm.h"

#include "kernels/enps/tick.h"

enum { CELLS_PER_ROBOT = 4 };

SvEnpsGrid sv_enps_grid_over(SvEnpsVector size, float narrowest, size_t most_cells) {
    float side = fmaxf(narrowest, sqrtf(size.x * size.y / (float)most_cells));
    return (SvEnpsGrid){1 / side, (uint32_t)ceilf(size.x / side), (uint32_t)ceilf(size.y / side)};
}

static size_t cell_count(SvEnpsGrid grid) {
    return (size_t)grid.columns * grid.rows;
}

static void borrow_map(SvEnpsSpace *space, SvEnpsMap *map) {
    size_t cells = cell_count(map->grid);
    sv_enps_space_borrow(space, &map->listed, map->starts[cells] * sizeof *map->listed);
    sv_enps_space_borrow(space, &map->starts, (cells + 1) * sizeof *map->starts);
    sv_enps_space_borrow(space, &map->obstacles, map->obstacle_count * sizeof *map->obstacles);
}

static size_t grid_bytes(const SvEnpsWorld *world) {
    return world->copies * cell_count(world->grid) * sizeof *world->cell_heads;
}

static void borrow_wiring(SvEnpsSpace *space, SvEnpsWiring *wiring, size_t copies) {
    if (wiring->weight_count) {
        sv_enps_space_borrow(space, &wiring->weights,
                             copies * wiring->weight_count * sizeof *wiring->weights);
        sv_enps_space_borrow(space, &wiring->weight_variables,
                             wiring->weight_count * sizeof(uint32_t));
    }
    sv_enps_space_borrow(space, &wiring->instructions,
                         wiring->instruction_count * sizeof *wiring->instructions);
    sv_enps_space_borrow(space, &wiring->routines,
                         (SV_ENPS_MOTORS + wiring->input_count) * sizeof *wiring->routines);
    sv_enps_space_borrow(space, &wiring->variables,
                         (wiring->motor_variable_count + wiring->input_count) * sizeof(uint32_t));
}

void sv_enps_swarm_init(SvEnpsSwarm *swarm, SvEnpsVector size, const SvEnpsPose *poses,
                        bool keeps_distances) {
    SvEnpsSpace *space = swarm->space;
    SvEnpsWorld *world = &swarm->world;
    size_t robots = world->count;
    // With cells twice as wide as a robot senses others, it looks into four at most.
    world->grid = sv_enps_grid_over(size, 2 * (SV_ENPS_REACH + SV_ENPS_ROBOT_RADIUS),
                                    CELLS_PER_ROBOT * (robots / world->copies + 1));
    if (world->copy_of)
        sv_enps_space_borrow(space, &world->copy_of, robots * sizeof *world->copy_of);
    borrow_map(space, &world->map);
    for (uint32_t i = 0; i < swarm->group_count; i++)
        borrow_wiring(space, &swarm->groups[i].wiring, world->copies);
    sv_enps_space_add(space, &world->poses, robots * sizeof *poses);
    sv_enps_space_add(space, &world->wishes, robots * sizeof *poses);
    sv_enps_space_add(space, &swarm->moved, robots * sizeof *poses);
    sv_enps_space_add(space, &world->bumped, robots);
    sv_enps_space_add(space, &world->next_in_cell, robots * sizeof(uint32_t));
    sv_enps_space_add(space, &world->cell_heads, grid_bytes(world));
    if (keeps_distances)
        sv_enps_space_add(space, &world->distances, robots * SV_ENPS_RAYS * sizeof(float));
    sv_enps_space_write(space, world->poses, poses, robots * sizeof *poses);
}

static SvEnpsGroupTick tick_of(const SvEnpsSwarm *swarm, const SvEnpsSwarmGroup *group) {
    return (SvEnpsGroupTick){swarm->world,
                             group->wiring,
                             group->controllers.work.state,
                             swarm->ticks,
                             sv_enps_instances_steps(&group->controllers),
                             group->controllers.count};
}

void sv_enps_swarm_sense(SvEnpsSwarm *swarm) {
    SvEnpsWorld *world = &swarm->world;
    sv_enps_space_fill(swarm->space, world->cell_heads, 0xff, grid_bytes(world));
    sv_enps_all_enter_grid(swarm->space, *world);
    for (uint32_t i = 0; i < swarm->group_count; i++)
        sv_enps_group_sense(swarm->space, tick_of(swarm, &swarm->groups[i]));
}

void sv_enps_swarm_act(SvEnpsSwarm *swarm) {
    SvEnpsWorld *world = &swarm->world;
    for (uint32_t i = 0; i < swarm->group_count; i++) {
        SvEnpsSwarmGroup *group = &swarm->groups[i];
        sv_enps_instances_advance(&group->controllers, group->steps_per_tick);
        sv_enps_group_wish(swarm->space, tick_of(swarm, group));
    }
    sv_enps_all_move(swarm->space, (SvEnpsMoves){*world, swarm->moved, world->count});
    SvEnpsPose *before = world->poses;
    world->poses = swarm->moved;
    swarm->moved = before;
    swarm->ticks++;
}

void sv_enps_swarm_score(SvEnpsSwarm *swarm, uint32_t group, SvEnpsScore *scores) {
    SvEnpsGroupTick tick = tick_of(swarm, &swarm->groups[group]);
    sv_enps_group_score(swarm->space, (SvEnpsScoring){tick, swarm->moved, scores, tick.count});
}

void sv_enps_swarm_wait(SvEnpsSwarm *swarm) {
    uint8_t unused;
    sv_enps_space_read(swarm->space, &unused, swarm->world.bumped, SV_MIN(swarm->world.count, 1));
}
