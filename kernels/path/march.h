// Units follow the arrows, each at its own speed and on its own line within the cells. They pass
// through one another.
#pragma once

#include "kernels/path/field.h"
#include "kernels/runtime/random.h"

SV_INLINE SvPathSpot sv_path_spot(const SvPathMarch *march, SvPathUnit unit, uint64_t traits) {
    uint32_t arrow = march->arrows[unit.cell], stride = march->grid.stride;
    uint32_t column = unit.cell % stride - 1, row = unit.cell / stride - 1;
    float x = (float)column + 0.1f + (float)(traits & 0xff) * (0.8f / 255);
    float y = (float)row + 0.1f + (float)(traits >> 8 & 0xff) * (0.8f / 255);
    if (arrow < SV_PATH_DIRECTIONS) {
        float share = (float)unit.progress / (float)sv_path_step(&march->grid, unit.cell, arrow);
        x += share * (float)sv_path_dx(arrow);
        y += share * (float)sv_path_dy(arrow);
    }
    float scale = 65535.f / (float)march->side;
    SvPathSpot spot = {(uint16_t)(x * scale), (uint16_t)(y * scale)};
    return spot;
}

// In a tick, a unit covers from a half to one length on the cheapest ground.
SV_INLINE void sv_path_march(const SvPathMarch *march, uint32_t index) {
    uint64_t traits = sv_random_at(march->seed, index);
    uint64_t speed = (uint64_t)march->grid.cheapest *
                     (SV_PATH_STRAIGHT + sv_random_below(traits, SV_PATH_STRAIGHT));
    SvPathUnit unit = march->units[index];
    uint64_t budget = unit.progress + speed * march->ticks;
    for (uint32_t arrow = march->arrows[unit.cell]; arrow < SV_PATH_DIRECTIONS;) {
        uint32_t step = sv_path_step(&march->grid, unit.cell, arrow);
        if (budget < step) {
            unit.progress = (uint32_t)budget;
            break;
        }
        budget -= step;
        unit.cell += sv_path_offset(&march->grid, arrow);
        arrow = march->arrows[unit.cell];
        if (arrow == SV_PATH_AT_GOAL) {
            sv_atomic_add32(&march->arrivals->arrived, 1);
            sv_atomic_min32(&march->arrivals->least_spare, (uint32_t)(budget / speed));
        }
    }
    march->units[index] = unit;
    if (march->spots)
        march->spots[index] = sv_path_spot(march, unit, traits);
}
