// A unit larger than a cell is a square around the cell where it stands. With an even side, that is
// the top left of its middle four.
#pragma once

#include "engine/path/world.h"

static inline SvPathPoint sv_path_footprint_corner(SvPathPoint point, int size) {
    return (SvPathPoint){point.x - (size - 1) / 2, point.y - (size - 1) / 2};
}

// The map on which one cell moves as the unit does on this one: a cell is a wall unless the unit
// fits there, and costs as much as the dearest ground under it. A size up to 1 gives `map` again.
SvPathMap *sv_path_map_for_unit(const SvPathMap *map, int size);

// From a value for each cell where the unit may stand, the greatest that covers each cell.
guint8 *sv_path_cover(const SvPathMap *map, const guint8 *values, int size);

// The cells from which the unit would cover some of an area.
SvPathArea sv_path_area_around(SvPathArea area, int size);
