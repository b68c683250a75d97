// Instances of one model, stepping together on either backend.
#pragma once

#include "kernels/enps/code.h"
#include "kernels/enps/space.h"

// Instances times variables may not pass this.
#define SV_ENPS_MOST_VALUES (1u << 30)

typedef struct {
    SvEnpsSpace *space;
    SvEnpsAdvance work;
    uint32_t count;
    SvGrid tile_grid; // worked out at the first launch
} SvEnpsInstances;

// Makes room for up to `capacity` instances. They may not move, and `code` must outlive the space.
void sv_enps_instances_init(SvEnpsInstances *instances, SvEnpsSpace *space, const SvEnpsCode *code,
                            uint32_t capacity, uint64_t seed);

// Starts `count` instances, numbered from `first_number`, at the same values after `steps` steps.
void sv_enps_instances_start(SvEnpsInstances *instances, uint64_t first_number, uint32_t count,
                             const double *values, uint64_t steps);

// Some variables of some instances. Values come in a row for each instance.
typedef struct {
    uint32_t first, instances;
    const uint32_t *variables; // NULL for the first `columns` cells
    uint32_t columns;
} SvEnpsSelection;

// Halted instances keep their values.
void sv_enps_instances_put(SvEnpsInstances *instances, SvEnpsSelection where, const double *rows);
void sv_enps_instances_put_same(SvEnpsInstances *instances, SvEnpsSelection where,
                                const double *row);
// An instance that is alone also has its last products, in the cells after its variables.
void sv_enps_instances_take(SvEnpsInstances *instances, SvEnpsSelection where, double *rows);
void sv_enps_instances_take_halts(SvEnpsInstances *instances, uint32_t first, uint32_t count,
                                  SvEnpsHalt *halts);

// On the GPU this only queues the work.
void sv_enps_instances_advance(SvEnpsInstances *instances, uint32_t steps);
// Waits for the last advance. A failure may show only after the advance that follows it.
bool sv_enps_instances_any_running(SvEnpsInstances *instances);

static inline uint64_t sv_enps_instances_steps(const SvEnpsInstances *instances) {
    return instances->work.step - 1;
}
