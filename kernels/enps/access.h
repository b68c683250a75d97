// Loops that put values into instances and take them out.
#pragma once

#include "kernels/enps/code.h"
#include "kernels/enps/loop.h"

typedef struct {
    SvEnpsState state;
    const uint32_t *variables; // NULL for all, in order
    double *values;
    uint32_t first, instances, columns;
    bool is_one_row; // every instance is given the same values
    size_t count;    // instances times columns
} SvEnpsAccess;

typedef struct {
    size_t instance, value;
    uint32_t variable;
} SvEnpsAccessItem;

// Items follow the order of the tiles, so that neighbours touch neighbouring memory.
SV_INLINE SvEnpsAccessItem sv_enps_access_item(const SvEnpsAccess *access, uint32_t item) {
    uint32_t tile_items = SV_ENPS_TILE * access->columns, row = item / tile_items * SV_ENPS_TILE;
    uint32_t width = SV_MIN((uint32_t)SV_ENPS_TILE, access->instances - row);
    uint32_t column = item % tile_items / width;
    row += item % tile_items % width;
    return (SvEnpsAccessItem){access->first + row,
                              (access->is_one_row ? 0 : (size_t)row * access->columns) + column,
                              access->variables ? access->variables[column] : column};
}

SV_INLINE void sv_enps_put_value(const SvEnpsAccess *access, size_t index) {
    SvEnpsAccessItem item = sv_enps_access_item(access, (uint32_t)index);
    if (access->state.halts[item.instance] == SV_ENPS_RUNNING)
        sv_enps_state_set(&access->state, item.instance, item.variable, access->values[item.value]);
}
SV_ENPS_LOOP(sv_enps_put_values, SvEnpsAccess, sv_enps_put_value)

SV_INLINE void sv_enps_take_value(const SvEnpsAccess *access, size_t index) {
    SvEnpsAccessItem item = sv_enps_access_item(access, (uint32_t)index);
    access->values[item.value] = sv_enps_state_get(&access->state, item.instance, item.variable);
}
SV_ENPS_LOOP(sv_enps_take_values, SvEnpsAccess, sv_enps_take_value)
