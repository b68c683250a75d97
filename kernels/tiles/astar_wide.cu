#define SV_ASTAR_WORDS 2
#include "kernels/tiles/astar.h"

SV_ASTAR_DEFINE(sv_tiles_astar_wide_kernel)
