// How the tiles are split into groups, and which database each group reads.
#pragma once

#include "engine/tiles/board.h"
#include "engine/tiles/database.h"

typedef enum {
    SV_TILES_TABLES_AUTO,
    SV_TILES_TABLES_SMALL,
    SV_TILES_TABLES_MEDIUM,
    SV_TILES_TABLES_LARGE,
} SvTileTableSize;

typedef struct {
    guint group_count, pattern_count;
    SvTilePattern patterns[SV_TILES_VIEWS * SV_TILES_MOST_GROUPS]; // each once
    guint8 pattern_of[SV_TILES_VIEWS][SV_TILES_MOST_GROUPS];
    char name[2 * SV_TILES_MOST_GROUPS]; // such as "6-6-3"
} SvTilePartition;

// Also fills in the guide's views and groups, all but their tables.
SvTilePartition sv_tiles_partition(const SvTileBoard *goal, SvTileTableSize size,
                                   SvTileGuide *guide);
