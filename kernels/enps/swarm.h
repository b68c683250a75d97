// Robots in an arena, each driven by its own instance of its group's model, on either backend.
#pragma once

#include "kernels/enps/instances.h"
#include "kernels/enps/world.h"

typedef struct {
    SvEnpsWiring wiring;
    SvEnpsInstances controllers;
    uint32_t steps_per_tick;
} SvEnpsSwarmGroup;

typedef struct {
    SvEnpsSpace *space;
    SvEnpsWorld world;
    SvEnpsPose *moved;
    SvEnpsSwarmGroup *groups;
    uint32_t group_count;
    uint64_t ticks;
} SvEnpsSwarm;

// The caller has set the space, the groups, and all of the world but its grid and robots, with
// arrays on the host that outlive the space. The swarm and its groups may not move afterwards.
void sv_enps_swarm_init(SvEnpsSwarm *swarm, SvEnpsVector size, const SvEnpsPose *poses,
                        bool keeps_distances);

// The two halves of a tick. Between them the controllers hold what they are about to step from.
void sv_enps_swarm_sense(SvEnpsSwarm *swarm);
void sv_enps_swarm_act(SvEnpsSwarm *swarm);
// Adds the last move to the scores, in the space, of a group's robots.
void sv_enps_swarm_score(SvEnpsSwarm *swarm, uint32_t group, SvEnpsScore *scores);
// Until the GPU has done what was asked of it.
void sv_enps_swarm_wait(SvEnpsSwarm *swarm);

// Cells no narrower than `narrowest`, and about `most_cells` of them at most.
SvEnpsGrid sv_enps_grid_over(SvEnpsVector size, float narrowest, size_t most_cells);
