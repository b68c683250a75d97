// Made-up maps.
#pragma once

#include "engine/core/options.h"
#include "engine/path/world.h"

typedef enum {
    SV_PATH_MAZE,
    SV_PATH_ROOMS,
    SV_PATH_CAVES,
    SV_PATH_TERRAIN,
    SV_PATH_NOISE,
    SV_PATH_EMPTY
} SvPathKind;

typedef struct {
    SvPathKind kind;
    gint64 width, height;
    gint64 scale; // the width of a corridor or a door, and the size of other features to match
} SvPathRecipe;

extern const SvOptionTable sv_path_recipe_table;

// A start and a goal far apart in the largest region.
SvPathQuery sv_path_pick_ends(const SvPathMap *map);

// With such ends.
SvPathWorld *sv_path_generate(const SvPathRecipe *recipe, guint64 seed);
