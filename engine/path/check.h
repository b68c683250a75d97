// Checks answers against the map and the options, with none of the searches' code.
#pragma once

#include "engine/path/path.h"
#include "engine/path/regions.h"

// Walks a found route step by step, and sets its length and its steps.
gboolean sv_path_check_route(const SvPathMap *map, const SvPathOptions *options,
                             SvPathRoute *route);

// Whether a unit of this size is clear of the walls at every cell of a route.
gboolean sv_path_check_clearance(const SvPathMap *map, int size, const GArray *turns);

// Whether the region is all that a flood from one of its cells reaches.
gboolean sv_path_check_region(const SvPathMap *map, const SvPathRegions *regions, guint32 region);

// Whether, in these rows, every distance is the least that a step allows and the arrow takes such a
// step. If that holds everywhere, and only goals are at 0, all distances are shortest.
gboolean sv_path_check_field(const SvPathField *field, const SvPathOptions *options, int first_row,
                             int end_row);
