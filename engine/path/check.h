// Checks answers against the map and the options, with none of the searches' code.
#pragma once

#include "engine/path/path.h"

// Walks a found route step by step, and sets its length and its steps.
gboolean sv_path_check_route(const SvPathMap *map, const SvPathOptions *options,
                             SvPathRoute *route);

// For each cell, the number of its connected region; 0 for a wall. No route joins two regions.
guint32 *sv_path_regions(const SvPathMap *map);

// Whether, in these rows, every distance is the least that a step allows and the arrow takes such a
// step. If that holds everywhere, and only goals are at 0, all distances are shortest.
gboolean sv_path_check_field(const SvPathField *field, const SvPathOptions *options, int first_row,
                             int end_row);
